"""Find every value of a parameter at which the optimal policy changes.

The search walks from left to right. Between two points with different policies it closes in on the first
change. Between two with the same policy there can be none if the parameter is a reward, since the rewards for
which a policy is optimal are convex. For γ and slip it looks half-way, and goes on halving wherever some
action's shortfall bends enough that it might touch zero, which finds a change and a change back close together.

A horizon is a whole number, so each is tried, and the policy that counts is the one with all the steps left.
"""

import math
from bisect import bisect
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError
from ..basics.progress import Progress, part
from ..mdp import Problem, build
from ..solvers import Result, solve_mdp
from ..solvers.result import TIE
from ..world import AnyWorld
from ..world.sweepable import MOST_HORIZONS, Parameter, Quantity

INTERVALS = 40  # that a range is first cut into
_PRECISION = 2e-8
_NARROW_TIE, _WIDE_TIE = 5e-7, 1e-4  # from where two Qs cross to where they stop tying
_MOST_POLISHING = 1000  # backups


class Change(NamedTuple):
    state: str
    at: object  # the state's position, or its name
    before: str
    after: str


class Breakpoint(NamedTuple):
    at: float  # a whole number, if it is a horizon
    changes: list[Change]


class Searched(NamedTuple):
    """How far a search has come."""

    up_to: float
    breakpoints: list[Breakpoint]  # ascending. The search goes on writing to this list.


def search(swept: Parameter[AnyWorld], low: float, high: float, progress: Progress) -> Iterator[Searched]:
    """Step by step. A range that is too much is refused at once, before the first step is asked for."""
    if swept.quantity is not Quantity.STEPS:
        return _Search(swept, np.linspace(low, high, INTERVALS + 1).tolist(), progress).steps()
    horizons = range(int(low), int(high) + 1)
    if len(horizons) > MOST_HORIZONS:
        raise InputError(f"that is {len(horizons):,} horizons, and one sweep tries at most {MOST_HORIZONS:,}")
    build(swept.world_with(horizons[-1]), part(progress, 0, 0))
    return _along_horizons(swept, horizons, progress)


def _along_horizons(swept: Parameter[AnyWorld], horizons: range, progress: Progress) -> Iterator[Searched]:
    """Each is at the least horizon that has the new policy."""
    found: list[Breakpoint] = []
    held = None
    for done, horizon in enumerate(horizons):
        step = part(progress, done / len(horizons), (done + 1) / len(horizons))
        problem = build(swept.world_with(horizon), part(step, 0, 0.3))
        result, layout = solve_mdp(problem.mdp, progress=part(step, 0.3, 1)), problem.states.layout().ravel()
        states = layout[layout >= 0]  # the same places, whatever the horizon
        best, action = result.best[states], result.action[states]
        if held is None:
            held, tied = action, best
        # An action that drops out of a tie, in favour of one that was as good all along, is no change.
        rows = np.arange(len(states))
        changed = (held >= 0) & ~best[rows, held] & ~tied[rows, action]
        if changed.any():
            changes = map(partial(_change, problem), states[changed], held[changed], action[changed])
            found.append(Breakpoint(horizon, list(changes)))
        held, tied = np.where(best[rows, held], held, action), np.where(changed[:, None], best, tied & best)
        yield Searched(horizon, found)


def _change(problem: Problem, state: int, before: int, after: int) -> Change:
    states, actions = problem.states, problem.mdp.actions
    return Change(states.name(state), states.key(state), actions[before], actions[after])


@dataclass(eq=False)
class _Probe:
    x: float
    smooth: bool = False  # nothing can hide between the probe before and this one
    solved: tuple[Problem, Result] | None = None


class _Search:
    """Probes are values of the parameter. `_left` is the last one dealt with, and `_ahead` is a stack of the rest.

    Each costs a solution of the world, so all the art is in making few of them.
    """

    def __init__(self, swept: Parameter[AnyWorld], grid: list[float], progress: Progress) -> None:
        self._swept, self._grid, self._progress = swept, grid, progress
        self._convex = swept.quantity is Quantity.REWARD
        # Policies can be compared only over the same states.
        inset = _PRECISION if swept.can_cut_off_states else 0
        self._first_x = grid[0] + inset
        self._left = _Probe(self._first_x)
        self._ahead = [_Probe(min(x, grid[-1] - inset)) for x in reversed(grid[1:])]
        self._behind: _Probe | None = None  # one before `_left`, with the same policy
        self._guesses: deque[float] = deque(maxlen=3)  # the latest, of where the next change is
        first = self._result(self._left)
        self._held: Ints = first.action.copy()  # each state's optimal action since its last change
        self._tied: Bools = first.best.copy()  # the actions that have been best all the while since then

    def steps(self) -> Iterator[Searched]:
        found: list[Breakpoint] = []
        while self._ahead:
            left, right = self._left, self._ahead[-1]
            width, changed = right.x - left.x, self._changed(right)
            precision = max(_PRECISION, 1e-14 * abs(right.x))
            if changed.any() and width > precision:
                self._guesses.append(self._guess(changed, least_step=0.45 * precision))
                self._ahead.append(_Probe(self._guesses[-1]))
                right.smooth = False
            elif not (changed.any() or self._convex or right.smooth or width <= 16 * precision or self._is_plain()):
                middle = _Probe(left.x + width / 2)
                middle.smooth = right.smooth = not _may_dip(np.array([self._q(at) for at in (left, middle, right)]))
                self._ahead.append(middle)
            else:
                if changed.any():
                    self._record(found, changed)
                    self._guesses.clear()
                self._advance(changed)
                yield Searched(right.x, found)

    def _report(self, _: float = 0.0) -> None:
        self._progress((self._left.x - self._grid[0]) / (self._grid[-1] - self._grid[0]))

    def _result(self, probe: _Probe) -> Result:
        if probe.solved is None:
            if self._swept.quantity is Quantity.DISCOUNT and self._left.solved:
                problem = self._left.solved[0].discounted_by(probe.x, self._report)
            else:
                problem = build(self._swept.world_with(probe.x), self._report)
            probe.solved = problem, solve_mdp(problem.mdp, progress=self._report, guess=self._values_near(probe.x))
        return probe.solved[1]

    def _values_near(self, x: float) -> Floats | None:
        """A start for the solver, on the line through the values of the two nearest probes."""
        known = {at.x: at.solved[1].values for at in (self._behind, self._left, *self._ahead) if at and at.solved}
        if len(known) < 2:
            return next(iter(known.values()), None)
        near, far = sorted(known, key=lambda other: abs(other - x))[:2]
        with np.errstate(invalid="ignore"):
            on_the_line = known[near] + (known[far] - known[near]) * ((x - near) / (far - near))
        return np.where(np.isfinite(on_the_line), on_the_line, np.nan)

    def _q(self, probe: _Probe) -> Floats:
        """Each state's Qs, and last its value."""
        result = self._result(probe)
        return np.column_stack([result.q, result.values])

    def _changed(self, probe: _Probe) -> Bools:
        """An action that drops out of a tie, in favour of one that was as good all along, is no change."""
        result, states = self._result(probe), np.arange(len(self._held))
        return np.asarray((self._held >= 0) & ~result.best[states, self._held] & ~self._tied[states, result.action])

    def _advance(self, changed: Bools) -> None:
        self._behind, self._left = None if changed.any() else self._left, self._ahead.pop()
        result = self._result(self._left)
        self._held = np.where(result.best[np.arange(len(changed)), self._held], self._held, result.action)
        self._tied = np.where(changed[:, None], result.best, self._tied & result.best)

    def _crossing(self, changed: Bools, one: _Probe, other: _Probe, lead: float = 0.0) -> float:
        """The first point at which a changed state's new action leads its old one by this share of their Qs.

        It goes by straight lines through two probes.
        """
        states = np.flatnonzero(changed)
        old, new = self._held[states], self._result(self._ahead[-1]).action[states]
        with np.errstate(all="ignore"):
            before, after = (
                q[states, new] - q[states, old] - lead * np.abs(q[states, old])
                for q in (self._result(one).q, self._result(other).q)
            )
            crossings = one.x + (other.x - one.x) * before / (before - after)
        return float(min(crossings[np.isfinite(crossings) & np.isfinite(after)], default=np.nan))

    def _guess(self, changed: Bools, least_step: float) -> float:
        """Where the first change shows: a little after two Qs cross, when they stop tying."""
        left, right = self._left, self._ahead[-1]
        guess = self._crossing(changed, left, right, TIE)
        # The Qs have a corner at a change, so two probes on one side of it point at it better than one on each.
        beyond = self._ahead[-2] if len(self._ahead) > 1 and self._ahead[-2].solved else None
        near, far = (left, self._behind) if guess - left.x < right.x - guess else (right, beyond)
        if far and left.x <= (from_one_side := self._crossing(changed, near, far, TIE)) <= right.x:
            guess = from_one_side
        guess = float(np.clip(guess, left.x + least_step, right.x - least_step))
        # As in Brent's method, guesses that do not close in give way to halving.
        tried = self._guesses
        is_creeping = len(tried) == 3 and abs(guess - tried[2]) > abs(tried[1] - tried[0]) / 2
        return (left.x + right.x) / 2 if is_creeping or math.isnan(guess) else guess

    def _is_plain(self) -> bool:
        """Whether three probes that are close together already show that nothing hides before the next one.

        Closing in on a change leaves many such. A parabola through them stands in for a probe half-way.
        """
        left, right, third = self._left, self._ahead[-1], self._behind
        if third is None and len(self._ahead) > 1 and self._ahead[-2].solved:
            third = None if self._changed(self._ahead[-2]).any() else self._ahead[-2]
        if third is None or np.ptp([third.x, left.x, right.x]) > (self._grid[1] - self._grid[0]) / 2:
            return False
        at_left, at_right, width = self._q(left), self._q(right), right.x - left.x
        with np.errstate(all="ignore"):
            slope = (at_right - at_left) / width
            curvature = ((self._q(third) - at_left) / (third.x - left.x) - slope) / (third.x - right.x)
            half_way = (at_left + at_right) / 2 - curvature * width**2 / 4
        is_known = np.isfinite(half_way) | ~np.isfinite(slope)  # the third probe may have Qs that are infinite
        return bool(is_known.all()) and not _may_dip(np.array([at_left, half_way, at_right]))

    def _place_of(self, changed: Bools) -> float:
        """The actions stop tying after their Qs cross, and it is the crossing that is wanted.

        Far from any reward the Qs hardly differ, and then the tie can be a hundredth of the range wide.
        """
        left, right = self._left, self._ahead[-1]
        at, middle = self._crossing(changed, left, right), (left.x + right.x) / 2
        if math.isnan(at) or abs(right.x - at) < _NARROW_TIE:
            return middle if math.isnan(at) else float(np.clip(at, self._grid[0], self._grid[-1]))
        states = np.flatnonzero(changed)
        old, new = self._held[states], self._result(right).action[states]

        @cache
        def lead(x: float) -> float:
            probe = right if x == right.x else _Probe(x)
            q = self._polished_q(probe, right.x - x) if right.x - x > _WIDE_TIE else self._result(probe).q
            with np.errstate(invalid="ignore"):
                return float((q[states, new] - q[states, old]).max())

        reach = min(1.5 * abs(right.x - at), 1e-3)  # a line through two probes so close together is only a hint
        while not lead(before := max(right.x - reach, self._first_x)) <= 0:
            if before == self._first_x or not lead(before) < 2 * lead(right.x):
                return middle  # they part without having crossed
            reach *= 4
        if not (math.isfinite(lead(before)) and 0 < lead(right.x) < math.inf):
            return middle
        from scipy.optimize import brentq  # slow to load

        return float(brentq(lead, before, right.x, xtol=2e-7))

    def _polished_q(self, probe: _Probe, tie: float) -> Floats:
        """Backed up some more, since a large world is solved to too few digits to cross a `tie` so wide."""
        from ..solvers.horizon import back_up_states

        result = self._result(probe)
        assert probe.solved
        mdp, q, values = probe.solved[0].mdp, result.q.copy(), result.values.copy()
        states = np.flatnonzero(mdp.acting)
        settled = max(TIE * (1 - mdp.gamma) * 2e-7 / tie, 2e-15)  # what is then left moves the crossing by 2e-7
        for _ in range(_MOST_POLISHING if mdp.gamma < 1 else 0):
            self._report()
            before = values[states]
            back_up_states(mdp, None, states, values, values, q)
            if (np.abs(values[states] - before) <= settled * np.abs(before)).mean() > 0.99:  # some may be nearly 0
                break
        return q

    def _record(self, found: list[Breakpoint], changed: Bools) -> None:
        right = self._ahead[-1]
        assert right.solved
        problem, result = right.solved
        at, states = self._place_of(changed), np.flatnonzero(changed).tolist()
        changes = [_change(problem, state, self._held[state], result.action[state]) for state in states]
        index = bisect(found, at - 1e-7, key=lambda breakpoint: breakpoint.at)
        if index < len(found) and found[index].at < at + 1e-7:
            found[index] = Breakpoint(found[index].at, found[index].changes + changes)
        else:
            found.insert(index, Breakpoint(round(at, 10) + 0.0, changes))


def _may_dip(probes: Floats) -> bool:
    """Whether some action's shortfall v* − q* may touch zero, given the Qs and values at three evenly spaced points."""

    def bends_to_zero(shortfalls: Floats, noise: Floats | float) -> Bools:
        bend = shortfalls[0] - 2 * shortfalls[1] + shortfalls[2]  # the second difference
        return np.asarray((bend > noise) & (shortfalls.min(axis=0) < bend) & (np.abs(shortfalls[1]) > noise))

    q, values = probes[..., :-1], probes[..., -1:]
    with np.errstate(all="ignore"):
        sizes = np.abs(values) + np.abs(q)
        # Far from a goal all values bend like γ to a high power. As shares of their size they do not.
        shares = (values - q) / sizes
        signs_differ = (shares > 0.999).any(axis=0)
        return bool((bends_to_zero(values - q, 1e-9 * sizes[1]) & (signs_differ | bends_to_zero(shares, 1e-9))).any())
