"""How far off a right answer may be. That depends on the world alone, never on how the answer was typed.

Each state has its own allowance on both sides of the truth, so a more accurate number is never worse.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress
from ..policies.solution import Solution
from ..solvers import solve_mdp
from .headings import AnswerKind

THETA = 1e-4  # value iteration may stop once no value changes by this much in a sweep
DECIMALS = 2

_TINY_REWARD, _TINY_VALUE = 0.02, 0.05  # below these, θ and the decimals are scaled to the world
SINGLE_PRECISION = 5e-6  # of a number's size: what float32, or printing six digits, leaves
_SMALL_WORLD = 100_000  # outcomes, up to which value iteration is cheap enough to run for any wrong answer
# With one decimal fewer, a typical figure must still have two digits, like the textbook's 3.3. With two fewer it must
# be larger still, or the allowance would hide real slips.
_LEAST_TYPICAL_UNITS = {1: 10, 2: 20}


class Tolerance:
    def __init__(self, solution: Solution, progress: Progress) -> None:
        self._solution, self._mdp, self._result = solution, solution.problem.mdp, solution.result
        self._progress = progress
        reward = self._largest_reward()
        size = max(reward, float(_finite_sizes(self._result.values).max(initial=0.0)))
        self.theta = THETA * (reward if reward < _TINY_REWARD else 1)
        self.decimals = DECIMALS - (math.floor(math.log10(size)) if size < _TINY_VALUE else 0)
        self.half_a_digit = 0.5 * 10.0**-self.decimals

    @property
    def is_small_world(self) -> bool:
        return len(self._mdp.chance) <= _SMALL_WORLD

    def exact(self, kind: AnswerKind) -> Floats:
        return self._result.values[:, None] if kind is AnswerKind.VALUES else self._result.q

    def rounding(self, kind: AnswerKind) -> Floats:
        return self.half_a_digit * (1 + 1e-6) + SINGLE_PRECISION * _finite_sizes(self.exact(kind))

    def allowed(self, kind: AnswerKind, errors: Floats) -> Floats:
        """Rounding, and what value iteration leaves.

        On a large world, value iteration is run only if the verdict hangs on it, which `errors` tells.
        """
        rounding = self.rounding(kind)
        beyond = float((errors - rounding).max(initial=0.0))
        if beyond <= 0:
            return rounding
        if not self.is_small_world and beyond > self.most_leftover:
            return rounding + self.most_leftover
        return rounding + self.leftover(kind)

    def fewer_decimals(self, kind: AnswerKind) -> list[int]:
        """The coarser roundings that these figures are large enough for."""
        choosing = self._solution.problem.states.has_a_choice(self._mdp)
        sizes = _finite_sizes(self.exact(kind)[choosing])
        typical = float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0
        return [
            self.decimals - fewer
            for fewer, units in _LEAST_TYPICAL_UNITS.items()
            if typical >= units * 10.0 ** (fewer - self.decimals)
        ]

    def when_rounded(self, kind: AnswerKind, decimals: int, allowed: Floats) -> Floats:
        """The allowance that admits a right answer rounded to so few decimals, and nothing further off than that."""
        exact = np.nan_to_num(self.exact(kind), posinf=0, neginf=0)
        below, above = (np.abs(np.round(exact + side * allowed, decimals) - exact) for side in (-1, 1))
        return np.asarray(np.maximum(allowed, np.maximum(below, above) * (1 + 1e-6)))

    def leftover(self, kind: AnswerKind) -> Floats:
        """How far from the truth plain value iteration may be when it stops."""
        by_state = self._leftover_values[:, None]
        if kind is AnswerKind.VALUES:
            return by_state
        from ..solvers.horizon import q_from

        unpaid = replace(self._mdp, reward=np.zeros_like(self._mdp.reward))
        return np.fmax(by_state, q_from(unpaid, self._mdp.extended(self._leftover_values))[0])

    @cached_property
    def shortfall_left(self) -> Floats:
        """By state, the most that an action falls short of the best, if it is greedy when value iteration stops."""
        from ..solvers.horizon import q_from

        largest = np.zeros(self._mdp.size)
        for values in self._when_stopped:
            greedy = q_from(self._mdp, self._mdp.extended(values))[1]
            largest = np.fmax(largest, np.where(greedy, self._result.values[:, None] - self._result.q, 0).max(axis=1))
        return largest * (1 + 1e-9)

    @cached_property
    def most_leftover(self) -> float:
        """θ for each step that still matters: a bound on `leftover` that takes no sweeps."""
        mdp = self._mdp
        if self._solution.sweeps is not None:
            return 0.0
        if mdp.gamma <= 0.9999:
            return self.theta / (1 - mdp.gamma)
        counting = replace(mdp, reward=np.ones_like(mdp.reward))
        steps = solve_mdp(counting, self._result.table, progress=self._progress).values
        return 2 * self.theta * float(np.nanmax(steps)) if self._converges else 0.0

    @property
    def _converges(self) -> bool:
        return self._solution.sweeps is None and not np.isinf(self._result.values).any()

    @cached_property
    def _when_stopped(self) -> list[Floats]:
        """The values on each side of the last sweep, synchronous and in place: programs return either."""
        from ..solvers.horizon import sweep_until

        if not self._converges:
            return []
        runs = (
            sweep_until(self._mdp, self._result.given, self.theta, in_place, self._progress)
            for in_place in (False, True)
        )
        return [values for last_two in runs for values in last_two]

    @cached_property
    def _leftover_values(self) -> Floats:
        largest = np.zeros(self._mdp.size)
        for values in self._when_stopped:
            largest = np.fmax(largest, np.abs(values - self._result.values))
        return largest

    def _largest_reward(self) -> float:
        """Of those that the policy can be paid. A hole that it never enters says nothing of the values' size."""
        mdp = self._mdp
        paid = np.repeat(self._result.table.ravel() > 0, np.diff(mdp.first))
        sizes = np.abs(mdp.reward)
        return float(sizes.max(where=paid, initial=0.0) or sizes.max(initial=0.0)) or 1.0


def _finite_sizes(figures: Floats) -> Floats:
    return np.abs(np.nan_to_num(figures, posinf=0, neginf=0))
