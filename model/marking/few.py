"""Marks a few numbers, such as one Q or the values of chosen cells, by the rules for a whole table.

A few numbers are easily right by chance. So a coarse answer must be the truth rounded, and not merely as near to it,
and no other discount is tried but 1: some γ fits any one number.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.numbers import DECIMALS
from ..basics.progress import Progress
from ..policies.solution import Solution
from .answer import HUGE
from .headings import AnswerKind
from .judging import Judge
from .mistakes import Cause, Mistake, Mistakes
from .sweeps import after_phrase, iterates, sweeps_label
from .tolerance import TINY_VALUE, coarser_decimals, more_decimals, rounding_of

TOO_COARSE = "too few decimals"
_MOST_SWEEPS_TRIED = 6  # more than were asked for. Among many sweeps, one would fit by chance.
_MOST_CAUSES = 2


class Mistaken(NamedTuple):
    """The numbers that a well-known mistake leads to."""

    label: str
    phrase: str  # completes "It is right …"
    numbers: Floats


@dataclass(frozen=True, eq=False)
class FewNumbers:
    exact: Floats
    decimals: int
    mistakes: Callable[[], Iterable[Mistaken]]  # worked out only for an answer that is not right
    leftover: Callable[[], Floats | float] = lambda: 0.0  # what value iteration may leave
    explains_zero: bool = False  # zeros fit many a mistake, and are usually no attempt at all

    @property
    def is_zero(self) -> Bools:
        """Those for which 0 is a right answer."""
        return ~_apart(np.zeros(len(self.exact)), self.exact, rounding_of(self.exact, self.decimals))

    def judge(self, given: Floats) -> tuple[Bools, Cause | None]:
        """Which are wrong, and why, if that is known. NaN is a blank, which is wrong and needs no cause."""
        filled = ~np.isnan(given)
        allowed = rounding_of(self.exact, self.decimals)
        if (_apart(given, self.exact, allowed) & filled).any():
            allowed = allowed + self.leftover()
        wrong = _apart(given, self.exact, allowed)
        if not (wrong & filled).any():
            return wrong, None
        mistakes = [each for each in self.mistakes() if _apart(each.numbers, self.exact, allowed)[filled].any()]
        for decimals in coarser_decimals(self.exact, self.decimals):
            rounded_truth = _is_rounded(given, self.exact, decimals)
            could_be_a_mistake = any(_is_rounded(given, each.numbers, decimals)[filled].all() for each in mistakes)
            if not could_be_a_mistake:
                wrong = wrong & ~rounded_truth
        if not (wrong & filled).any():
            return wrong, None
        return wrong, self._cause(given, wrong & filled, mistakes, allowed)

    def _cause(self, given: Floats, wrong: Bools, mistakes: list[Mistaken], allowed: Floats) -> Cause | None:
        filled = ~np.isnan(given)
        if not (given[filled].any() or self.explains_zero):
            return None
        fitting = {
            each.phrase: each.label for each in mistakes if not _apart(given, each.numbers, allowed)[filled].any()
        }
        if fitting:
            return Cause(f"It is right {', or '.join(islice(fitting, _MOST_CAUSES))}.", next(iter(fitting.values())))
        if any(_is_rounded(given, self.exact, self.decimals - fewer)[wrong].all() for fewer in (1, 2)):
            return Cause(more_decimals(self.decimals), TOO_COARSE)
        return None


def _apart(given: Floats, exact: Floats, allowed: Floats) -> Bools:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(~((given == exact) | (np.abs(given - exact) <= allowed)))


def _is_rounded(given: Floats, exact: Floats, decimals: int) -> Bools:
    """Which have no more decimals than these, and are what rounding to so many gives."""
    bounded = given.clip(-HUGE, HUGE)
    return np.asarray((bounded.round(decimals) == bounded) & ~_apart(given, exact, rounding_of(exact, decimals)))


class Entries:
    """Some of a solution's values, or with `action` its Qs for that action."""

    def __init__(self, solution: Solution, states: Ints, action: str | None, progress: Progress) -> None:
        self._solution, self._states, self._action, self._progress = solution, states, action, progress
        self._kind = AnswerKind.VALUES if action is None else AnswerKind.Q
        self._column = 0 if action is None else solution.actions.index(action)
        self._judge = Judge(solution, None, progress)

    def few_numbers(self) -> FewNumbers:
        tolerance = self._judge.tolerance
        exact = self._of(tolerance.exact(self._kind))
        decimals = DECIMALS if np.abs(exact).max() >= TINY_VALUE else tolerance.decimals
        return FewNumbers(exact, decimals, self._mistaken, lambda: self._of(tolerance.leftover(self._kind)))

    def _of(self, table: Floats) -> Floats:
        return np.asarray(table[self._states, self._column])

    def _mistaken(self) -> Iterator[Mistaken]:
        if not self._judge.tolerance.is_small_world:
            return  # a dozen large solves would take too long
        mistakes = Mistakes(self._solution, None, self._progress)
        no_discount = [mistakes.with_gamma(1.0)] if self._solution.problem.mdp.gamma < 1 else []
        yield from self._of_other_problems([*no_discount, *mistakes.of_the_rules])
        yield from self._of_other_sweeps()
        if self._action is not None:
            values = self._solution.result.values[self._states]
            yield Mistaken("the state's value", "as the value of the state, and not of this action", values)

    def _of_other_problems(self, mistakes: list[Mistake]) -> Iterator[Mistaken]:
        places = self._solution.problem.states.places()[self._states]
        for mistake in mistakes:
            states, actions = mistake.problem.states.layout().ravel()[places], mistake.problem.mdp.actions
            if mistake.judge is None or (states < 0).any() or self._action not in (None, *actions):
                continue
            column = 0 if self._action is None else actions.index(self._action)
            yield Mistaken(mistake.label, mistake.phrase, mistake.judge.tolerance.exact(self._kind)[states, column])

    def _of_other_sweeps(self) -> Iterator[Mistaken]:
        wanted = self._solution.sweeps
        for in_place in (False, True) if wanted else (False,):
            run = iterates(self._judge, self._kind, in_place, self._progress)
            for sweeps, table in enumerate(islice(run, (wanted or 0) + _MOST_SWEEPS_TRIED), 1):
                is_plausible = sweeps == wanted if in_place else wanted is None or abs(sweeps - wanted) <= 2
                if is_plausible:
                    label = sweeps_label(sweeps, in_place, wanted)
                    yield Mistaken(label, after_phrase(sweeps, in_place), self._of(table))
