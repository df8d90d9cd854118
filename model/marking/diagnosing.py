"""Name the cause of a wrong answer. A cause is named only if the answer is right once it is allowed for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.progress import Progress
from ..mdp import Problem
from ..world import FROZEN_LAKE_ORDER
from ..world.geometry import LEFT_FIRST
from .answer import Answer, Attempt, attempt_of
from .bellman import implied_values, residual, sample_of_states
from .discounts import likely_discounts
from .forgetting import ANOTHER_HORIZON, MOST_OUTCOMES
from .headings import AnswerKind
from .judging import Judge
from .mistakes import CONVERGED, Cause, Mistake, Mistakes
from .names import Order
from .screening import Screen
from .sweeps import other_sweeps

_MOST_TIED = 0.6  # the share of actions that may be optimal, for a policy to be optimal by more than chance
_RESIDUAL_IN_ROUNDINGS = 3  # rounding shifts both sides of a Bellman equation, and value iteration adds a little


class Diagnosis:
    def __init__(self, judge: Judge, mistakes: Mistakes, orders: list[Order], progress: Progress) -> None:
        """`orders` are those in which an answer may number the actions."""
        self._judge = judge
        self._problem = judge.problem
        self._mistakes = mistakes
        self._orders = orders
        self._progress = progress

    def cause(self, answer: Answer, attempt: Attempt, wrong: Bools) -> Cause | None:
        """Where two mistakes lead to the same answer, both are named."""
        if not (wrong & self._judge.choosing).any():
            return Cause(
                "Only the terminal cells are off: this world pays on leaving, so each is worth its own reward.",
                "terminal cells",
            )
        # An answer that is only rounded too coarsely also fits a symmetric world's mirror image, and the late sweeps.
        is_only_coarse = self._judge.fits(attempt)
        if not is_only_coarse:
            layout = self._other_arrangement(answer, attempt.kind) or self._other_order(answer, attempt)
            if layout:
                return Cause(layout, "another layout", is_layout=True)
        for attempt_in_order in self._in_each_order(answer, attempt.kind):
            phrases = {each.phrase: each.label for each in self._other_problems(answer, attempt_in_order, wrong)}
            causes = [Cause(f"It is right {', or '.join(phrases)}.", next(iter(phrases.values())))] if phrases else []
            # On a large world the search through the sweeps is slow, so one cause is enough.
            has_enough_causes = bool(phrases) and not self._judge.tolerance.is_small_world
            is_about_steps = CONVERGED in phrases or ANOTHER_HORIZON in phrases.values()
            is_explained = is_only_coarse or is_about_steps or has_enough_causes
            if not is_explained and (sweeps := other_sweeps(self._judge, attempt_in_order, self._progress)):
                causes.append(sweeps)
            if causes:
                return Cause(" ".join(cause.sentences for cause in causes), causes[0].label)
        return None

    def _in_each_order(self, answer: Answer, kind: AnswerKind) -> list[Attempt]:
        is_numbered = kind is not AnswerKind.VALUES and not answer.actions
        orders = self._orders if is_numbered else self._orders[:1]
        return [attempt_of(self._problem, answer, kind, order) for order in orders]

    def _other_arrangement(self, answer: Answer, kind: AnswerKind) -> str:
        if answer.by_state:
            return ""
        causes: list[str] = []
        for cause, places in self._mistakes.arrangements.items():
            self._progress(0.5)
            attempts = self._in_each_order(answer.rearranged(places), kind)
            if any(self._judge.fits(attempt) for attempt in attempts):
                causes.append(cause.replace("It is", "Or it is") if causes else cause)
        return " ".join(causes)

    def _other_order(self, answer: Answer, attempt: Attempt) -> str:
        if attempt.order is None:
            return ""
        # Only the first four actions are permuted; any others keep their numbers.
        moves, rest = self._problem.mdp.actions[:4], self._problem.mdp.actions[4:]
        orders = [moves]
        if sorted(moves) == sorted(FROZEN_LAKE_ORDER):
            orders.append(FROZEN_LAKE_ORDER)
        elif set(self._problem.world.directions) == set(LEFT_FIRST):
            orders.append((*LEFT_FIRST, *moves[2:]))
        # A policy of one or two actions is right for some order by chance, so only the well-known ones say anything.
        actions_used = np.count_nonzero(attempt.figures[self._judge.choosing].any(axis=0))
        if attempt.kind is AnswerKind.Q or actions_used > 2:
            orders += permutations(moves)
        for order in dict.fromkeys((*first, *rest) for first in orders):
            self._progress(0.5)
            if not self._is_worth_trying(attempt, order):
                continue
            if self._judge.fits(attempt_of(self._problem, answer, attempt.kind, order)):
                return f"It is right for another order of actions: {','.join(self._judge.named(order))}."
        return ""

    def _is_worth_trying(self, attempt: Attempt, order: Order) -> bool:
        """On a large world, a look at a few states rules out most of the 24 orders."""
        tolerance, result = self._judge.tolerance, self._judge.solution.result
        if tolerance.is_small_world or attempt.order is None:
            return True
        actions = self._problem.mdp.actions
        states = sample_of_states(self._judge, attempt)
        columns = [actions.index(attempt.order[order.index(action)]) for action in actions]
        figures = attempt.figures[states][:, columns]
        slack = 2 * (tolerance.half_a_digit + tolerance.most_leftover)  # two Qs may each be off by the allowance
        with np.errstate(invalid="ignore"):
            if attempt.kind is AnswerKind.Q:
                return not (np.abs(figures - result.q[states]) > slack).any()
            shortfall = result.values[states, None] - result.q[states]
            return not ((figures > 0) & (shortfall > slack)).any()

    def _other_problems(self, answer: Answer, attempt: Attempt, wrong: Bools) -> Iterator[Mistake]:
        """Each mistake that explains the answer: one discount at most, then the other rules."""
        screen = Screen(self._judge, attempt)
        for mistake in likely_discounts(self._judge, self._mistakes, attempt, screen):
            if self._explains(mistake, answer, attempt, wrong):
                # A policy is optimal for a whole range of discounts, so it cannot tell which was used.
                if attempt.kind is AnswerKind.POLICY and mistake.problem.mdp.gamma < 1:
                    yield replace(mistake, phrase=mistake.phrase.replace("for ", "for another discount, such as "))
                else:
                    yield mistake
                break
        for mistake in self._mistakes.of_the_rules:
            if screen.rules_out(mistake.problem, mistake.table, mistake.sweeps):
                continue
            if self._explains(mistake, answer, attempt, wrong):
                yield mistake

    def _explains(self, mistake: Mistake, answer: Answer, attempt: Attempt, wrong: Bools) -> bool:
        """Whether the answer is right for the problem that the mistake leads to."""
        self._progress(0.5)
        problem = mistake.problem
        if answer.by_state and problem.states is not self._problem.states:
            return False
        if attempt.kind is AnswerKind.POLICY and not self._is_worth_solving(mistake, attempt, attempt):
            return False  # which is known without reading the policy again for that problem
        order = tuple(name for name in attempt.order or () if name in problem.mdp.actions)
        theirs = attempt_of(problem, answer, attempt.kind, order or problem.mdp.actions)
        # What stands in the terminal cells depends on habit as much as on the mistake.
        covered = theirs.covered & problem.states.has_a_choice(problem.mdp)
        if not answer.by_state:  # nor is anything asked of a cell that only the mistake lets the agent be in
            covered &= self._problem.states.layout().ravel()[problem.states.places()] >= 0
        theirs = replace(theirs, covered=covered)
        if not covered.any():
            return False
        if not self._is_worth_solving(mistake, theirs, attempt):
            return False
        their_judge = mistake.judge
        if their_judge is None or not their_judge.fits(theirs):
            return False
        if self._judge.fits(attempt) and their_judge.errors(theirs).max() > their_judge.tolerance.half_a_digit:
            return False  # the truth, rounded as coarsely, explains it as well
        if attempt.kind is AnswerKind.POLICY and their_judge.solution.result.given is None:
            return self._is_no_coincidence(their_judge, wrong)
        return True

    def _is_worth_solving(self, mistake: Mistake, theirs: Attempt, ours: Attempt) -> bool:
        """On a large world, one backup shows whether the numbers can be that problem's at all."""
        tolerance = self._judge.tolerance
        if tolerance.is_small_world or mistake.sweeps is not None:
            return True
        if not ours.covered[self._problem.mdp.acting].all():  # one layer's numbers are no backup of each other
            return len(self._problem.mdp.chance) <= MOST_OUTCOMES
        if theirs.kind is AnswerKind.POLICY:
            return False  # a policy has no such test, and a dozen large solves would take too long
        their_residual = _residual_of(theirs, mistake.problem, mistake.table)
        our_residual = _residual_of(ours, self._problem, self._judge.solution.result.given)
        rounding = float(tolerance.rounding(AnswerKind.VALUES).max())
        return their_residual < min(our_residual, _RESIDUAL_IN_ROUNDINGS * rounding)

    def _is_no_coincidence(self, other: Judge, wrong: Bools) -> bool:
        """Where most actions tie, a policy with one stray arrow is optimal too, and that explains nothing."""
        ours, theirs = self._judge.solution, other.solution
        wrong_places = np.isin(self._problem.states.layout(), np.flatnonzero(wrong))
        shared_actions = min(len(ours.actions), len(theirs.actions))
        our_best = ours.laid_out(ours.result.best, False)[wrong_places, :shared_actions]
        their_best = theirs.laid_out(theirs.result.best, False)[wrong_places, :shared_actions]
        if not (our_best & their_best).any(axis=1).all():
            return True  # the mistake forces a wrong action
        tied = theirs.result.best[other.choosing_in_a_grid].sum()
        offered = theirs.problem.mdp.offered[other.choosing_in_a_grid].sum()
        has_several_wrong = len(our_best) > 1
        return has_several_wrong and tied <= _MOST_TIED * offered


def _residual_of(attempt: Attempt, problem: Problem, table: Floats | None) -> float:
    states = np.flatnonzero(attempt.covered & problem.mdp.acting)
    return residual(problem.mdp, table, implied_values(problem, table, attempt), states)
