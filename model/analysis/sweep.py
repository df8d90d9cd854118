"""Vary one parameter, and find every point where the optimal policy changes.

The search walks from left to right. Between two points with different policies it closes in on the first
change. Between two with the same policy there can be none if the parameter is a reward, since the rewards for
which a policy is optimal are convex. For γ and slip it looks half-way, and goes on halving wherever some
action's shortfall bends enough that it might touch zero, which finds a change and a change back close together.
"""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..basics.progress import Progress, part, unwatched
from ..mdp import Problem, build
from ..solvers import Result, solve_mdp
from ..world import AnyWorld, Rewards, World
from ..world.chances import exact
from ..world.parameters import SLIPS
from .fates import Fates, fates

_INTERVALS = 40
_PRECISION = 2e-8
_MOST_CORNERS = 30  # breakpoints that the curves are sampled on both sides of


class Change(NamedTuple):
    state: str
    at: object  # the state's position, or its name
    before: str
    after: str


class Breakpoint(NamedTuple):
    at: float
    changes: list[Change]


class Point(NamedTuple):
    x: float
    start_value: float | None
    fates: Fates


@dataclass(frozen=True)
class Sweep:
    parameter: str
    breakpoints: list[Breakpoint]
    points: list[Point]


def parameters(world: AnyWorld) -> list[str]:
    if not isinstance(world, World):
        return ["gamma"]
    shaping = ["shaping.bonus"] if world.shaping.kind != "none" else []
    return ["gamma", *(f"rewards.{name}" for name in vars(Rewards())), *(f"slip.{name}" for name in SLIPS), *shaping]


def value_of(world: AnyWorld, parameter: str) -> float:
    value = attrgetter(parameter)(world)
    return float(exact(value) if parameter.startswith("slip") else value)


def varied(world: AnyWorld, parameter: str, value: float) -> AnyWorld:
    if parameter not in parameters(world):
        raise InputError(f"there is no parameter {quoted(parameter)}; choose from {', '.join(parameters(world))}")
    group, _, name = parameter.partition(".")
    if group == "slip" and isinstance(world, World):
        with located(parameter):
            return world.replace(slip=world.slip.with_chance(name, value, in_proportion=True))
    return world.replace(**{group: replace(getattr(world, group), **{name: value}) if name else value})


def sweep(world: AnyWorld, parameter: str, begin: float, end: float, *, progress: Progress = unwatched) -> Sweep:
    """Where the optimal policy changes between two values of a parameter such as "gamma" or "rewards.step"."""
    low, high = sorted((float(begin), float(end)))
    for value in (low, high):
        varied(world, parameter, value)
    if low == high:
        raise InputError(f"the range from {begin:g} to {end:g} is empty")
    grid = np.linspace(low, high, _INTERVALS + 1).tolist()
    breakpoints = _Search(world, parameter, grid, part(progress, 0, 0.7)).run()
    corners = [found.at + side * 1e-6 for found in breakpoints for side in (-1, 1)] * (
        len(breakpoints) <= _MOST_CORNERS
    )
    xs = sorted({*grid, *(x for x in corners if low < x < high)})
    points, known = [], {}
    for index, x in enumerate(xs):
        step = part(progress, 0.7 + 0.3 * index / len(xs), 0.7 + 0.3 * (index + 1) / len(xs))
        mdp = build(varied(world, parameter, x)).mdp
        result = solve_mdp(mdp, progress=part(step, 0, 0.2))
        key = x if parameter.startswith("slip") else hash(result.action.tobytes())
        if key not in known:
            known[key] = fates(mdp, result.table, part(step, 0.2, 1))
        points.append(Point(x, result.start_value, known[key]))
    return Sweep(parameter, breakpoints, points)


@dataclass(eq=False)
class _Probe:
    x: float
    smooth: bool = False  # nothing can hide between the probe before and this one
    solved: tuple[Problem, Result] | None = None


class _Search:
    def __init__(self, world: AnyWorld, parameter: str, grid: list[float], progress: Progress) -> None:
        self._world, self._parameter, self._grid, self._progress = world, parameter, grid, progress
        self._convex = not parameter.startswith(("gamma", "slip"))
        # With no chance to move at all, a box puzzle has fewer states, so the ends of a slip's range are left out.
        inset = _PRECISION if parameter.startswith("slip") and isinstance(world, World) and world.boxes else 0
        self._left = _Probe(grid[0] + inset)
        self._ahead = [_Probe(min(x, grid[-1] - inset)) for x in reversed(grid[1:])]
        first = self._result(self._left)
        self._held: Ints = first.action.copy()
        self._tied: Bools = first.best.copy()  # the actions that have been best all the while since then

    def run(self) -> list[Breakpoint]:
        found: list[Breakpoint] = []
        last_width = np.inf
        while self._ahead:
            left, right = self._left, self._ahead[-1]
            width, changed = right.x - left.x, self._changed(right)
            precision = max(_PRECISION, 1e-14 * abs(right.x))
            if changed.any() and width > precision:
                # Interpolation is quick, but can creep up from one side.
                guess = self._crossing(changed) if width < 0.7 * last_width else np.nan
                x = left.x + width / 2 if np.isnan(guess) else guess
                self._ahead.append(_Probe(float(np.clip(x, left.x + 0.45 * precision, right.x - 0.45 * precision))))
                right.smooth, last_width = False, width
            elif not (changed.any() or self._convex or right.smooth or width <= 16 * precision):
                middle = _Probe(left.x + width / 2)
                middle.smooth = right.smooth = not self._may_dip(left, middle, right)
                self._ahead.append(middle)
            else:
                if changed.any():
                    self._record(found, changed)
                    last_width = np.inf
                self._advance(changed)
        return found

    def _result(self, probe: _Probe) -> Result:
        def report(_: float) -> None:
            self._progress((self._left.x - self._grid[0]) / (self._grid[-1] - self._grid[0]))

        if probe.solved is None:
            problem = build(varied(self._world, self._parameter, probe.x), report)
            probe.solved = problem, solve_mdp(problem.mdp, progress=report)
        return probe.solved[1]

    def _changed(self, probe: _Probe) -> Bools:
        """An action that drops out of a tie, in favour of one that was as good all along, is no change."""
        result, states = self._result(probe), np.arange(len(self._held))
        return np.asarray((self._held >= 0) & ~result.best[states, self._held] & ~self._tied[states, result.action])

    def _advance(self, changed: Bools) -> None:
        self._left = self._ahead.pop()
        result = self._result(self._left)
        self._held = np.where(result.best[np.arange(len(changed)), self._held], self._held, result.action)
        self._tied = np.where(changed[:, None], result.best, self._tied & result.best)

    def _crossings(self, changed: Bools) -> Floats:
        """For each changed state, where the lines through its old and its new action's Q cross."""
        left, right = self._left, self._ahead[-1]
        states = np.flatnonzero(changed)
        old, new = self._held[states], self._result(right).action[states]
        with np.errstate(all="ignore"):
            before, after = (q[states, new] - q[states, old] for q in (self._result(left).q, self._result(right).q))
            crossings = left.x + (right.x - left.x) * before / (before - after)
        return np.asarray(crossings[np.isfinite(crossings) & np.isfinite(after)])

    def _crossing(self, changed: Bools) -> float:
        return float(min(self._crossings(changed), default=np.nan))

    def _may_dip(self, *probes: _Probe) -> bool:
        def bends_to_zero(shortfalls: Floats, noise: Floats | float) -> Bools:
            bend = shortfalls[0] - 2 * shortfalls[1] + shortfalls[2]
            return np.asarray((bend > noise) & (shortfalls.min(axis=0) < bend) & (shortfalls[1] > noise))

        values = np.array([self._result(probe).values for probe in probes])[..., None]
        q = np.array([self._result(probe).q for probe in probes])
        with np.errstate(all="ignore"):
            sizes = np.abs(values) + np.abs(q)
            # Far from a goal all values bend like γ to a high power. As shares of their size they do not.
            shares = (values - q) / sizes
            signs_differ = (shares > 0.999).any(axis=0)
            return bool(
                (bends_to_zero(values - q, 1e-9 * sizes[1]) & (signs_differ | bends_to_zero(shares, 1e-9))).any()
            )

    def _record(self, found: list[Breakpoint], changed: Bools) -> None:
        right = self._ahead[-1]
        assert right.solved
        problem, result = right.solved
        # The actions stop tying a little after their Qs cross, and it is the crossing that is wanted.
        at = self._crossing(changed)
        at = at if abs(at - right.x) < 1e-3 * max(1.0, abs(right.x)) else (self._left.x + right.x) / 2
        at, names = float(np.clip(at, self._grid[0], self._grid[-1])), problem.mdp.actions
        changes = [
            Change(
                problem.states.name(state),
                problem.states.key(state),
                names[self._held[state]],
                names[result.action[state]],
            )
            for state in np.flatnonzero(changed).tolist()
        ]
        same = next((other for other in found[-8:] if abs(other.at - at) < 1e-7), None)
        if same:
            same.changes.extend(changes)
        else:
            found.append(Breakpoint(round(at, 10) + 0.0, changes))
            found.sort(key=lambda breakpoint: breakpoint.at)
