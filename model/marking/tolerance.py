"""How far off a right answer may be. That depends on the world alone, never on how the answer was typed.

Each state has its own allowance on both sides of the truth, so a more accurate number is never worse.
Its two parts are rounding, and the "leftover": the error that value iteration still has when it stops at θ.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats
from ..basics.numbers import DECIMALS, counted
from ..basics.progress import Progress
from ..policies.solution import Solution
from ..solvers import solve_mdp
from .headings import AnswerKind

THETA = 1e-4  # value iteration may stop once no value changes by this much in a sweep

_TINY_REWARD = 0.02  # below this, θ is scaled to the world
TINY_VALUE = 0.05  # below this, more decimals are needed
# An error that is exactly at a limit must pass, however floating point rounds the two.
RELATIVE_NOISE = 1e-9
_JUST_OVER = 1 + 1e-6
WITH_MARGIN = 1.001  # wider, for naming a cause
_LARGEST_BOUNDING_GAMMA = 0.9999  # above this, the bound θ / (1 − γ) is too loose to be of use
SINGLE_PRECISION = 5e-6  # of a number's size: what float32, or printing six digits, leaves
_SMALL_WORLD = 100_000  # outcomes, up to which value iteration is cheap enough to run for any wrong answer
# With one decimal fewer, a typical figure must still have two digits, like the textbook's 3.3. With two fewer it must
# be larger still, or the allowance would hide real slips.
_LEAST_TYPICAL_UNITS = {1: 10, 2: 20}


def rounding_error(decimals: int) -> float:
    """The most that rounding to so many decimals changes a number: half a unit of the last digit."""
    return 0.5 * 10.0**-decimals


def rounding_of(exact: Floats, decimals: int) -> Floats:
    """What rounding and single precision may do to each of these figures."""
    return rounding_error(decimals) * _JUST_OVER + SINGLE_PRECISION * _finite_sizes(exact)


def decimals_for(size: float) -> int:
    """Of figures whose largest has this size: two, or enough for three digits if it is tiny."""
    if not 0 < size < TINY_VALUE:
        return DECIMALS
    first_digit_at = -math.floor(math.log10(size))  # 3 for 0.004
    return DECIMALS + first_digit_at


def coarser_decimals(exact: Floats, usual: int) -> list[int]:
    """The coarser roundings that these figures are large enough for."""
    sizes = _finite_sizes(exact)
    typical = float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0
    enough = []
    for fewer, least_units in _LEAST_TYPICAL_UNITS.items():
        decimals = usual - fewer
        last_digit = 10.0**-decimals
        if typical >= least_units * last_digit:
            enough.append(decimals)
    return enough


def more_decimals(usual: int) -> str:
    return f"So few decimals cannot tell right from wrong here; give {counted(usual, 'decimal')}."


class Tolerance:
    def __init__(self, solution: Solution, progress: Progress) -> None:
        self._solution = solution
        self._mdp = solution.problem.mdp
        self._result = solution.result
        self._progress = progress
        reward = self._largest_reward()
        size = max(reward, float(_finite_sizes(self._result.values).max(initial=0.0)))
        self.theta = THETA * reward if reward < _TINY_REWARD else THETA
        self.decimals = decimals_for(size)
        self.half_a_digit = rounding_error(self.decimals)

    @property
    def is_small_world(self) -> bool:
        return len(self._mdp.chance) <= _SMALL_WORLD

    def exact(self, kind: AnswerKind) -> Floats:
        return self._result.values[:, None] if kind is AnswerKind.VALUES else self._result.q

    def rounding(self, kind: AnswerKind) -> Floats:
        return rounding_of(self.exact(kind), self.decimals)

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
        states = self._solution.problem.states
        return coarser_decimals(self.exact(kind)[states.has_a_choice(self._mdp) & states.in_layout()], self.decimals)

    def when_rounded(self, kind: AnswerKind, decimals: int, allowed: Floats) -> Floats:
        """The allowance that admits a right answer rounded to so few decimals, and nothing further off than that."""
        exact = np.nan_to_num(self.exact(kind), posinf=0, neginf=0)
        below = np.abs(np.round(exact - allowed, decimals) - exact)
        above = np.abs(np.round(exact + allowed, decimals) - exact)
        return np.asarray(np.maximum(allowed, np.maximum(below, above) * _JUST_OVER))

    def leftover(self, kind: AnswerKind) -> Floats:
        """How far from the truth plain value iteration may be when it stops."""
        by_state = self._leftover_values[:, None]
        if kind is AnswerKind.VALUES:
            return by_state
        from ..solvers.horizon import q_from

        # With no rewards, a backup of the values' errors gives the errors of Q.
        unpaid = replace(self._mdp, reward=np.zeros_like(self._mdp.reward))
        return np.fmax(by_state, q_from(unpaid, self._mdp.extended(self._leftover_values))[0])

    @cached_property
    def shortfall_left(self) -> Floats:
        """By state, the most that an action falls short of the best, if it is greedy when value iteration stops."""
        from ..solvers.horizon import q_from

        largest = np.zeros(self._mdp.size)
        for values in self._when_stopped:
            _, is_greedy = q_from(self._mdp, self._mdp.extended(values))
            shortfall = np.where(is_greedy, self._result.values[:, None] - self._result.q, 0)
            largest = np.fmax(largest, shortfall.max(axis=1))
        return largest * (1 + RELATIVE_NOISE)

    @cached_property
    def most_leftover(self) -> float:
        """θ for each step that still matters: a bound on `leftover` that takes no sweeps."""
        mdp = self._mdp
        if self._solution.sweeps is not None:
            return 0.0
        if mdp.gamma <= _LARGEST_BOUNDING_GAMMA:
            return self.theta / (1 - mdp.gamma)
        # With a reward of 1 for each step, a state's value is the expected number of steps from it.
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
        stopped: list[Floats] = []
        for in_place in (False, True):
            stopped += sweep_until(self._mdp, self._result.given, self.theta, in_place, self._progress)
        return stopped

    @cached_property
    def _leftover_values(self) -> Floats:
        largest = np.zeros(self._mdp.size)
        for values in self._when_stopped:
            largest = np.fmax(largest, np.abs(values - self._result.values))
        return largest

    def _largest_reward(self) -> float:
        """Of those that the policy can be paid. A hole that it never enters says nothing of the values' size."""
        mdp = self._mdp
        outcomes_of_each_action = np.diff(mdp.first)
        can_be_paid = np.repeat(self._result.table.ravel() > 0, outcomes_of_each_action)
        sizes = np.abs(mdp.reward)
        largest = float(sizes.max(where=can_be_paid, initial=0.0))
        if largest == 0:  # the policy is paid nothing, so go by all the world's rewards
            largest = float(sizes.max(initial=0.0))
        return largest or 1.0


def _finite_sizes(figures: Floats) -> Floats:
    return np.where(np.isfinite(figures), np.abs(figures), 0.0)
