"""Compare an attempt with the exact answer."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, normalised
from ..basics.notation import PLAIN, Notation
from ..basics.numbers import short
from ..basics.progress import Progress
from ..policies.solution import Solution
from ..solvers import Result, solve_mdp
from .answer import Attempt
from .headings import AnswerKind
from .tolerance import RELATIVE_NOISE, Tolerance

_NEGLIGIBLE_CHANCE = 0.005  # it would be written as 0.00
_NEAR_TIE = 1e-6  # of a value's size: single precision cannot tell such actions apart
_FLOAT_NOISE = 1e-12


class Finding(NamedTuple):
    """Which states were checked, and which of them are wrong."""

    checked: Bools
    wrong: Bools
    worst: str = ""  # a sentence on the worst entry

    @property
    def is_right(self) -> bool:
        return not self.wrong.any()


class Judge:
    """Holds one answer key. `tolerance` replaces the default allowance."""

    def __init__(
        self, solution: Solution, tolerance: float | None, progress: Progress, notation: Notation = PLAIN
    ) -> None:
        self.solution = solution
        self._action_names = dict(zip(solution.actions, solution.problem.action_names(notation), strict=True))
        self.problem = solution.problem
        self.fixed_tolerance = tolerance
        self.tolerance = Tolerance(solution, progress)
        self._mdp = solution.problem.mdp
        self._result = solution.result
        self._progress = progress
        self.choosing = self.problem.states.has_a_choice(self._mdp)
        self.choosing_in_a_grid = self.choosing & self.problem.states.in_layout()

    def named(self, actions: Iterable[str]) -> list[str]:
        """As remarks call them."""
        return [self._action_names[action] for action in actions]

    def judge(self, attempt: Attempt) -> Finding:
        return self._judge_policy(attempt) if attempt.kind is AnswerKind.POLICY else self.judge_numbers(attempt)

    def judge_numbers(self, attempt: Attempt, decimals: int | None = None) -> Finding:
        """With `decimals`, a right answer may have been rounded to so few."""
        asked, errors = self._asked(attempt), self.errors(attempt)
        allowed = self.allowed(attempt.kind, errors, decimals)
        beyond = errors > allowed
        finding = Finding(np.asarray(asked.any(axis=1)), np.asarray(beyond.any(axis=1)))
        if finding.is_right:
            return finding
        state, action = np.unravel_index(np.argmax(np.where(beyond, errors, -1)), errors.shape)
        place = self.problem.mention(int(state))
        if attempt.kind is AnswerKind.Q:
            place += f", {self._action_names[self._mdp.actions[action]]},"
        given, exact = attempt.figures[state, action], self.tolerance.exact(attempt.kind)[state, action]
        if np.isnan(given):
            return finding._replace(worst=f"At {place} there is no number for {short(exact, 6)}.")
        digits = _digits_to_tell_apart(given, exact)
        worst = f"The worst is at {place} with {short(given, digits)} for {short(exact, digits)}"
        return finding._replace(worst=f"{worst}, where {short(allowed[state, action], 2)} off is allowed.")

    def fits(self, attempt: Attempt) -> bool:
        """Whether it is right, as precisely as it was given. That is enough to name a cause, but not to pass."""
        if attempt.kind is AnswerKind.POLICY:
            return self.judge(attempt).is_right
        return self.judge_numbers(attempt, self.coarsest_rounding(attempt)).is_right

    def coarsest_rounding(self, attempt: Attempt) -> int | None:
        """The fewest decimals that it was rounded to, if that is fewer than usual and its figures are large enough."""
        usual = self.tolerance.decimals
        for decimals in (usual - 2, usual - 1):
            if attempt.is_rounded_to(decimals) and decimals in self.tolerance.fewer_decimals(attempt.kind):
                return decimals
        return None

    def errors(self, attempt: Attempt) -> Floats:
        """How far off each number is: 0 where none is asked for, and ∞ where it is missing."""
        given, exact = attempt.figures, self.tolerance.exact(attempt.kind)
        with np.errstate(invalid="ignore", over="ignore"):
            distance = np.abs(given - exact)
        distance[np.isnan(distance)] = np.inf
        return np.where(self._asked(attempt) & (given != exact), distance, 0.0)

    def allowed(self, kind: AnswerKind, errors: Floats, decimals: int | None = None) -> Floats:
        if self.fixed_tolerance is not None:
            fixed = self.fixed_tolerance * (1 + RELATIVE_NOISE) + self._result.error_bound + _FLOAT_NOISE
            return np.full(errors.shape, fixed)
        allowed = self.tolerance.allowed(kind, errors)
        return allowed if decimals is None else self.tolerance.when_rounded(kind, decimals, allowed)

    def evaluate(self, attempt: Attempt) -> Result:
        """The exact values of the student's policy. Where it gives no action, it acts at random."""
        mdp = self._mdp
        chances = attempt.figures * mdp.offered
        table = normalised(np.where(chances.any(axis=1, keepdims=True), chances, mdp.offered))
        # Where it is not asked, all the best actions share: any one of them alone might lead back into a loop.
        elsewhere = self._result.table if self._result.given is not None else normalised(self._result.best)
        table[~attempt.covered] = elsewhere[~attempt.covered]
        if not self.problem.states.boxes(None):  # no step leads back from another layer, so there one action will do
            later = ~attempt.covered & ~self.problem.states.in_layout()
            table[later] = self._result.table[later]
        if self.solution.sweeps is None and np.array_equal(table[attempt.covered], self._result.table[attempt.covered]):
            return self._result
        return solve_mdp(mdp, table, progress=self._progress)

    def _asked(self, attempt: Attempt) -> Bools:
        """Which of its entries must be right."""
        asked = (attempt.covered & self._mdp.acting)[:, None] & ~np.isnan(self.tolerance.exact(attempt.kind))
        # What stands in a goal or hole is a matter of habit, so there a blank will do, or for Q anything.
        excused = np.isnan(attempt.figures) | (attempt.kind is AnswerKind.Q)
        return np.asarray(asked & (self.choosing[:, None] | ~excused))

    def _judge_policy(self, attempt: Attempt) -> Finding:
        checked = attempt.covered & (self._mdp.offered.sum(axis=1) > 1)
        taken = (attempt.figures > _NEGLIGIBLE_CHANCE) & checked[:, None]
        if self._result.given is not None:
            return self._judge_copy_of_policy(checked, taken)
        takes_none = ~taken.any(axis=1)
        takes_a_bad_one = (taken & ~self._good_actions(taken)).any(axis=1)
        wrong = checked & (takes_none | takes_a_bad_one)
        if wrong.any() and self._is_greedy_after_the_sweeps(checked, taken):
            return Finding(checked, np.zeros_like(wrong))
        if wrong.any():
            state = int(wrong.argmax())
            best = " or ".join(self.named(np.array(self._mdp.actions)[self._result.best[state]]))
            return Finding(checked, wrong, f"At {self.problem.mention(state)} the best is {best}.")
        if self.solution.sweeps is not None:
            return Finding(checked, wrong)
        return self._judge_as_a_whole(attempt, checked)

    def _is_greedy_after_the_sweeps(self, checked: Bools, taken: Bools) -> bool:
        """The arrows that go with V_K are those of its last backup, or of the next one: books show both."""
        if self.solution.sweeps is None or not taken[checked].any(axis=1).all():
            return False
        return not (taken & ~self._after_one_more_sweep.best).any()

    def _judge_copy_of_policy(self, checked: Bools, taken: Bools) -> Finding:
        """Whether it takes the actions of the policy that is being evaluated."""
        return Finding(checked, checked & (taken != (self._result.table > _NEGLIGIBLE_CHANCE)).any(axis=1))

    def _good_actions(self, taken: Bools) -> Bools:
        """The best, and those that are as near to it as value iteration can tell."""
        result, tolerance = self._result, self.tolerance
        with np.errstate(invalid="ignore"):
            shortfall = result.values[:, None] - result.q
        if self.fixed_tolerance is not None:
            return np.asarray(result.best | (shortfall <= self.fixed_tolerance))
        sizes = np.abs(np.nan_to_num(result.values, posinf=0, neginf=0))
        good = np.asarray(result.best | (shortfall < _NEAR_TIE * sizes[:, None]))
        doubtful = shortfall[taken & ~good]
        # On a large world, value iteration is run only if it could excuse every doubtful action.
        if len(doubtful) and (tolerance.is_small_world or (doubtful <= 2 * tolerance.most_leftover).all()):
            good |= shortfall <= tolerance.shortfall_left[:, None]
        return good

    def _judge_as_a_whole(self, attempt: Attempt, checked: Bools) -> Finding:
        """At γ = 1, walking into a wall for ever can tie with finishing."""
        earned, optimal = self.evaluate(attempt).values, self._result.values
        with np.errstate(invalid="ignore"):
            loss = np.where(checked & (earned < optimal), optimal - earned, 0.0)[:, None]
        # An error in the values can cost a greedy policy twice as much.
        losing = loss[:, 0] > 2 * self.allowed(AnswerKind.VALUES, loss / 2)[:, 0]
        wrong = losing & (attempt.figures != self._result.table).any(axis=1)
        if not wrong.any():
            return Finding(checked, wrong)
        state = int(wrong.argmax())
        return Finding(
            checked,
            wrong,
            "Each action is as good as the best for one step, but not together: "
            f"from {self.problem.mention(state)} they earn {short(earned[state])}, not {short(optimal[state])}.",
        )

    @cached_property
    def _after_one_more_sweep(self) -> Result:
        return solve_mdp(self._mdp, None, (self.solution.sweeps or 0) + 1, self._progress)


def _digits_to_tell_apart(given: float, exact: float) -> int:
    for digits in (6, 9, 12):
        if short(given, digits) != short(exact, digits):
            return digits
    return 16
