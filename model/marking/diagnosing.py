"""Name the cause of a wrong answer. A cause is named only if the answer is right once it is allowed for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools
from ..basics.progress import Progress
from ..world import FROZEN_LAKE_ORDER
from .answer import Answer, Attempt, attempt_of
from .bellman import implied_values, residual, sample_of_states
from .discounts import likely_discounts
from .headings import AnswerKind
from .judging import Judge
from .mistakes import CONVERGED, Mistake, Mistakes
from .names import Order
from .sweeps import other_sweeps

_MOST_TIED = 0.6  # the share of actions that may be optimal, for a policy to be optimal by more than chance


class Cause(NamedTuple):
    sentences: str
    is_layout: bool = False  # the entries are right, but stand in other places or under other actions


class Diagnosis:
    def __init__(self, judge: Judge, mistakes: Mistakes, orders: list[Order], progress: Progress) -> None:
        """`orders` are those in which an answer may number the actions."""
        self._judge, self._problem = judge, judge.problem
        self._mistakes, self._orders, self._progress = mistakes, orders, progress

    def cause(self, answer: Answer, attempt: Attempt, wrong: Bools) -> Cause | None:
        """Where two mistakes lead to the same answer, both are named."""
        if not (wrong & self._judge.choosing).any():
            return Cause(
                "Only the terminal cells are off: this world pays on leaving, so each is worth its own reward."
            )
        # An answer that is only rounded too coarsely also fits a symmetric world's mirror image, and the late sweeps.
        is_only_coarse = self._judge.fits(attempt)
        if not is_only_coarse and (
            layout := self._other_arrangement(answer, attempt.kind) or self._other_order(answer, attempt)
        ):
            return Cause(layout, is_layout=True)
        for attempt_in_order in self._in_each_order(answer, attempt.kind):
            phrases = dict.fromkeys(self._other_problems(answer, attempt_in_order, wrong))
            sentences = [f"It is right {', or '.join(phrases)}."] if phrases else []
            is_explained = (
                is_only_coarse or CONVERGED in phrases or (bool(phrases) and not self._judge.tolerance.is_small_world)
            )
            if not is_explained and (sweeps := other_sweeps(self._judge, attempt_in_order, self._progress)):
                sentences.append(sweeps)
            if sentences:
                return Cause(" ".join(sentences))
        return None

    def _in_each_order(self, answer: Answer, kind: AnswerKind) -> list[Attempt]:
        is_numbered = kind is not AnswerKind.VALUES and not answer.actions
        orders = self._orders if is_numbered else self._orders[:1]
        return [attempt_of(self._problem, answer, kind, order) for order in orders]

    def _other_arrangement(self, answer: Answer, kind: AnswerKind) -> str:
        if answer.by_state:
            return ""
        causes = []
        for cause, places in self._mistakes.arrangements.items():
            self._progress(0.5)
            if any(map(self._judge.fits, self._in_each_order(answer.rearranged(places), kind))):
                causes.append(cause)
        return " ".join([*causes[:1], *(cause.replace("It is", "Or it is") for cause in causes[1:])])

    def _other_order(self, answer: Answer, attempt: Attempt) -> str:
        if attempt.order is None:
            return ""
        moves, rest = self._problem.mdp.actions[:4], self._problem.mdp.actions[4:]
        orders = [moves, FROZEN_LAKE_ORDER] if sorted(moves) == sorted(FROZEN_LAKE_ORDER) else [moves]
        # A policy of one or two actions is right for some order by chance, so only the well-known ones say anything.
        actions_used = np.count_nonzero(attempt.figures[self._judge.choosing].any(axis=0))
        if attempt.kind is AnswerKind.Q or actions_used > 2:
            orders += permutations(moves)
        for order in dict.fromkeys((*first, *rest) for first in orders):
            self._progress(0.5)
            if self._is_worth_trying(attempt, order) and self._judge.fits(
                attempt_of(self._problem, answer, attempt.kind, order)
            ):
                return f"It is right for another order of actions: {','.join(order)}."
        return ""

    def _is_worth_trying(self, attempt: Attempt, order: Order) -> bool:
        """On a large world, a look at a few states rules out most of the 24 orders."""
        tolerance, result = self._judge.tolerance, self._judge.solution.result
        if tolerance.is_small_world or attempt.order is None:
            return True
        actions, states = self._problem.mdp.actions, sample_of_states(self._judge, attempt)
        columns = [actions.index(attempt.order[order.index(action)]) for action in actions]
        figures, slack = attempt.figures[states][:, columns], 2 * (tolerance.half_a_digit + tolerance.most_leftover)
        with np.errstate(invalid="ignore"):
            if attempt.kind is AnswerKind.Q:
                return not (np.abs(figures - result.q[states]) > slack).any()
            return not ((figures > 0) & (result.values[states, None] - result.q[states] > slack)).any()

    def _other_problems(self, answer: Answer, attempt: Attempt, wrong: Bools) -> Iterator[str]:
        for mistake in likely_discounts(self._judge, self._mistakes, attempt):
            if self._explains(mistake, answer, attempt, wrong):
                # A policy is optimal for a whole range of discounts, so it cannot tell which was used.
                is_one_of_many = attempt.kind is AnswerKind.POLICY and mistake.problem.mdp.gamma < 1
                yield (
                    mistake.phrase.replace("for ", "for another discount, such as ")
                    if is_one_of_many
                    else mistake.phrase
                )
                break
        for mistake in self._mistakes.of_the_rules:
            if self._explains(mistake, answer, attempt, wrong):
                yield mistake.phrase

    def _explains(self, mistake: Mistake, answer: Answer, attempt: Attempt, wrong: Bools) -> bool:
        self._progress(0.5)
        problem = mistake.problem
        if answer.by_state and problem.states is not self._problem.states:
            return False
        order = tuple(name for name in attempt.order or () if name in problem.mdp.actions)
        theirs = attempt_of(problem, answer, attempt.kind, order or problem.mdp.actions)
        # What stands in the terminal cells depends on habit as much as on the mistake.
        theirs = replace(theirs, covered=theirs.covered & problem.states.has_a_choice(problem.mdp))
        if not (self._is_worth_solving(mistake, theirs, attempt) and mistake.judge and mistake.judge.fits(theirs)):
            return False
        if self._judge.fits(attempt) and mistake.judge.errors(theirs).max() > mistake.judge.tolerance.half_a_digit:
            return False  # the truth, rounded as coarsely, explains it as well
        is_optimal_there = attempt.kind is AnswerKind.POLICY and mistake.judge.solution.result.given is None
        return not is_optimal_there or self._is_no_coincidence(mistake.judge, wrong)

    def _is_worth_solving(self, mistake: Mistake, theirs: Attempt, ours: Attempt) -> bool:
        """On a large world, one backup shows whether the numbers can be that problem's at all."""
        tolerance, given = self._judge.tolerance, self._judge.solution.result.given
        if tolerance.is_small_world or mistake.sweeps is not None:
            return True
        if theirs.kind is AnswerKind.POLICY:
            return False  # a policy has no such test, and a dozen large solves would take too long
        their_residual, our_residual = (
            residual(
                problem.mdp,
                table,
                implied_values(problem, table, attempt),
                np.flatnonzero(attempt.covered & problem.mdp.acting),
            )
            for problem, table, attempt in ((mistake.problem, mistake.table, theirs), (self._problem, given, ours))
        )
        return their_residual < min(our_residual, 3 * float(tolerance.rounding(AnswerKind.VALUES).max()))

    def _is_no_coincidence(self, other: Judge, wrong: Bools) -> bool:
        """Where most actions tie, a policy with one stray arrow is optimal too, and that explains nothing."""
        ours, theirs = self._judge.solution, other.solution
        wrong_places = np.isin(self._problem.states.layout(), np.flatnonzero(wrong))
        shared = min(len(ours.actions), len(theirs.actions))
        our_best, their_best = (
            each.laid_out(each.result.best, False)[wrong_places, :shared] for each in (ours, theirs)
        )
        if not (our_best & their_best).any(axis=1).all():
            return True  # the mistake forces a wrong action
        tied, offered = (pairs[other.choosing].sum() for pairs in (theirs.result.best, theirs.problem.mdp.offered))
        return len(our_best) > 1 and tied <= _MOST_TIED * offered
