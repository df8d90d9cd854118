"""An answer as it was read, and what it comes to once its kind and its order of actions are chosen."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, normalised
from ..mdp import Problem
from ..policies.tables import greedy, with_stand_ins
from .headings import AnswerKind
from .names import Order

_CHANCES_SUM_WITHIN = 0.021  # four chances, each rounded to two decimals
_NO_ACTION = -1  # what many programs put in a terminal cell of a policy
HUGE = 1e100  # arithmetic on larger numbers may overflow
_FLOAT32_ERROR = 1e-7  # relative


@dataclass(frozen=True, eq=False)
class Answer:
    """The first axis is over places. A second one, if there is one, is over the answer's own actions."""

    numbers: Floats  # NaN where there is none
    arrows: bool = False  # `numbers` is 1 for each action that a word or an arrow names
    actions: Order | None = None  # what its columns or numbers stand for, if the file says
    heading: str = ""
    by_state: bool = False  # the first axis is over all the states of a world that remembers
    complete: bool = True  # it has a row for every state that needs one
    guess: str = ""  # why this may not be what the student meant; then it is not simply wrong
    objection: str = ""  # why it cannot be called right, even if its entries are
    transposed: bool = False  # it fits only with its rows and columns swapped
    note: str = ""  # what was assumed, for the teacher to know
    only: Bools | None = None  # the places that are marked, if not all are

    def rearranged(self, places: Ints) -> "Answer":
        return replace(self, numbers=self.numbers[places])

    def for_states(self, problem: Problem) -> Floats:
        return self.numbers if self.by_state else self.numbers[problem.states.places()]

    def covered(self, problem: Problem) -> Bools:
        """The states that it speaks of. One grid is for one layer, with the boxes as they start."""
        covered = problem.states.in_layout() | self.by_state
        return covered if self.only is None else covered & self.only[problem.states.places()]

    def possible_kinds(self, problem: Problem) -> list[AnswerKind]:
        """What the entries can be, likeliest first. Small whole numbers may be values or actions."""
        if self.arrows:
            return [AnswerKind.POLICY]
        numbers = self.for_states(problem)[self.covered(problem) & problem.states.has_a_choice(problem.mdp)]
        known = numbers[~np.isnan(numbers)]
        if numbers.ndim == 2:
            rows = numbers[~np.isnan(numbers).all(axis=1)]
            sums_to_one = np.allclose(np.nansum(rows.clip(-HUGE, HUGE), axis=1), 1, rtol=0, atol=_CHANCES_SUM_WITHIN)
            if sums_to_one and (known >= 0).all():
                return [AnswerKind.POLICY, AnswerKind.Q]
            return [AnswerKind.Q]
        actions = problem.mdp.actions
        known = known - first_action_number(problem, known)
        is_action = np.isin(known, [*range(len(actions)), *_numbers_of(actions)])
        # In an answer that is upside down, a −1 for a terminal cell may stand anywhere.
        if not (is_action | (known == _NO_ACTION)).all() or is_action.sum() < len(known) / 2:
            return [AnswerKind.VALUES]
        if not known.any():  # nothing but zeros
            return [AnswerKind.VALUES, AnswerKind.POLICY]
        return [AnswerKind.POLICY, AnswerKind.VALUES]


@dataclass(frozen=True, eq=False)
class Attempt:
    """An answer by state, with its actions in the MDP's order."""

    kind: AnswerKind
    figures: Floats  # states × 1 of values, or states × actions of Q or of chances
    covered: Bools
    order: Order | None = None  # what its action numbers were taken for, if it has any
    q: Floats | None = None  # the Q table that a policy is greedy for

    def is_rounded_to(self, decimals: int) -> bool:
        numbers = self.figures[np.abs(self.figures) < HUGE]
        return bool((np.abs(numbers.round(decimals) - numbers) <= _FLOAT32_ERROR * np.abs(numbers)).all())


def attempt_of(problem: Problem, answer: Answer, kind: AnswerKind, order: Order) -> Attempt:
    """`order` counts only if the answer does not name its actions."""
    numbers, covered = answer.for_states(problem), answer.covered(problem)
    if kind is AnswerKind.VALUES:
        return Attempt(kind, numbers[:, None], covered)
    assumed_order = None if answer.actions else order
    order = answer.actions or order
    if numbers.ndim == 1:
        first = first_action_number(problem, numbers[covered & problem.states.has_a_choice(problem.mdp)])
        return Attempt(kind, _numbered_policy(problem, numbers - first, order), covered, assumed_order)
    table = _in_our_order(problem, numbers, order)
    if kind is AnswerKind.Q:
        return Attempt(kind, table, covered, assumed_order)
    if AnswerKind.POLICY in answer.possible_kinds(problem):
        chances = np.nan_to_num(table, posinf=0, neginf=0).clip(0)
        if assumed_order:
            chances = with_stand_ins(problem.mdp, chances)
        return Attempt(kind, normalised(chances), covered, assumed_order)
    return Attempt(kind, greedy(problem.mdp, table), covered, assumed_order, q=table)


def first_action_number(problem: Problem, numbers: Floats) -> int:
    """1 if the choosing states' numbers can only be actions that are counted from 1, as in MATLAB and R; else 0."""
    mdp = problem.mdp
    action_count = np.count_nonzero(mdp.offered[problem.states.has_a_choice(mdp)].any(axis=0))
    counts_from_one = (numbers == action_count).any() and (numbers >= 1).all() and not _numbers_of(mdp.actions)
    return 1 if counts_from_one else 0


def _numbers_of(actions: Order) -> list[int]:
    """The actions' names, if all of them are numbers."""
    try:
        return [int(name) for name in actions]
    except ValueError:
        return []


def _in_our_order(problem: Problem, table: Floats, order: Order) -> Floats:
    """The table's columns in the MDP's order of actions, with NaN for an action that it lacks."""
    given = order[: table.shape[1]]
    padded = np.column_stack([table, np.full(len(table), np.nan)])
    blank_column = table.shape[1]
    return padded[:, [given.index(name) if name in given else blank_column for name in problem.mdp.actions]]


def _numbered_policy(problem: Problem, numbers: Floats, order: Order) -> Floats:
    """π(a|s) from one action number for each state."""
    names = _numbers_of(order)
    # Where actions are named by numbers, and the order is theirs, a number is the action of that name.
    goes_by_name = names and names == sorted(names) and np.isin(numbers, names).any()
    codes = names if goes_by_name else range(len(order))
    taken = np.asarray(numbers[:, None] == np.array(codes), np.float64)
    return with_stand_ins(problem.mdp, np.nan_to_num(_in_our_order(problem, taken, order)))
