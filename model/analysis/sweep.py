"""Vary one parameter, and find every point where the optimal policy changes.

The search walks from left to right. Between two points with different policies it closes in on the first
change. Between two with the same policy there can be none if the parameter is a reward, since the rewards for
which a policy is optimal are convex. For γ and slip it looks half-way, and goes on halving wherever some
action's shortfall bends enough that it might touch zero, which finds a change and a change back close together.

A horizon is a whole number, so each is tried, and the policy that counts is the one with all the steps left.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError
from ..basics.notation import PLAIN, Notation
from ..basics.numbers import fixed, quoted
from ..basics.progress import Progress, part, unwatched
from ..mdp import Problem, build
from ..mdp.movement import SLIP_WORDS
from ..solvers import Result, solve_mdp
from ..world import AnyWorld
from ..world.sweepable import COINS, HORIZON, MOST_HORIZONS, Parameter, Quantity
from ..world.table_terms import GROUP, symbol
from .fates import Fates, fates

_INTERVALS = 40
_PRECISION = 2e-8
_MOST_CORNERS = 30  # breakpoints that the curves are sampled on both sides of
_NEEDS = {HORIZON: "this world has no horizon to vary", COINS: "that needs coins which all pay the same"}


class Change(NamedTuple):
    state: str
    at: object  # the state's position, or its name
    before: str
    after: str


class Breakpoint(NamedTuple):
    at: float  # a whole number, if it is a horizon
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
    return [parameter.name for parameter in world.sweepable()]


def parameter_of(world: AnyWorld, name: str) -> Parameter[AnyWorld]:
    for parameter in world.sweepable():
        if parameter.name == name:
            return parameter
    lack = f", since {_NEEDS[name]}" if name in _NEEDS else ""
    raise InputError(f"there is no parameter {quoted(name)}{lack}; choose from {', '.join(parameters(world))}")


def title_of(parameter: str) -> str:
    group, _, name = parameter.partition(".")
    if parameter.startswith(GROUP):
        return "parameter γ" if symbol(name) == "γ" else symbol(name)
    titles = {"gamma": "γ", "rewards": f"{name} reward", "slip": f"{SLIP_WORDS.get(name)} chance"}
    return (titles | {HORIZON: "horizon", COINS: "coin reward"}).get(group, "shaping bonus")


def title_in_a_sentence(parameter: str) -> str:
    """As in "the step reward", but "γ"."""
    is_a_symbol = parameter == "gamma" or parameter.startswith(GROUP)
    return title_of(parameter) if is_a_symbol else f"the {title_of(parameter)}"


def value_of(world: AnyWorld, parameter: str) -> float:
    return float(parameter_of(world, parameter).value)


def varied(world: AnyWorld, parameter: str, value: float) -> AnyWorld:
    return parameter_of(world, parameter).world_with(value)


def sweep(world: AnyWorld, parameter: str, begin: float, end: float, *, progress: Progress = unwatched) -> Sweep:
    """Where the optimal policy changes between two values of a parameter such as "gamma" or "parameters.alpha"."""
    swept = parameter_of(world, parameter)
    low, high = sorted((float(begin), float(end)))
    for value in (low, high):
        swept.world_with(value)  # this refuses a value that the parameter cannot have
    if low == high:
        raise InputError(f"the range from {begin:g} to {end:g} is empty")
    is_whole, evenly_spaced = swept.quantity is Quantity.STEPS, np.linspace(low, high, _INTERVALS + 1)
    breakpoints = breakpoints_between(world, parameter, low, high, part(progress, 0, 0.7))
    xs = set((evenly_spaced.round() if is_whole else evenly_spaced).tolist())
    if len(breakpoints) <= _MOST_CORNERS:
        either_side = (
            found.at + offset for found in breakpoints for offset in ((-1, 0) if is_whole else (-1e-6, 1e-6))
        )
        xs.update(x for x in either_side if low < x < high)
    return Sweep(parameter, breakpoints, _curves(swept, sorted(xs), part(progress, 0.7, 1)))


def breakpoints_between(
    world: AnyWorld, parameter: str, low: float, high: float, progress: Progress
) -> list[Breakpoint]:
    """Those of a sweep, without the work of its curves."""
    swept = parameter_of(world, parameter)
    if swept.quantity is Quantity.STEPS:
        return _along_horizons(swept, range(int(low), int(high) + 1), progress)
    return _Search(swept, np.linspace(low, high, _INTERVALS + 1).tolist(), progress).run()


def _along_horizons(swept: Parameter[AnyWorld], horizons: range, progress: Progress) -> list[Breakpoint]:
    """Each is at the least horizon that has the new policy."""
    if len(horizons) > MOST_HORIZONS:
        raise InputError(f"that is {len(horizons):,} horizons, and one sweep tries at most {MOST_HORIZONS:,}")
    build(swept.world_with(horizons[-1]), part(progress, 0, 0))  # if that is too large, say so at once
    found, held = [], None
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
    return found


def _change(problem: Problem, state: int, before: int, after: int) -> Change:
    states, actions = problem.states, problem.mdp.actions
    return Change(states.name(state), states.key(state), actions[before], actions[after])


def _curves(swept: Parameter[AnyWorld], xs: list[float], progress: Progress) -> list[Point]:
    points, known_fates = [], {}
    for index, x in enumerate(xs):
        step = part(progress, index / len(xs), (index + 1) / len(xs))
        mdp = build(swept.world_with(x)).mdp
        result = solve_mdp(mdp, progress=part(step, 0, 0.2))
        # How episodes end depends only on the transition chances and the policy.
        key = x if swept.quantity in (Quantity.CHANCE, Quantity.STEPS) else hash(result.action.tobytes())
        if key not in known_fates:
            known_fates[key] = fates(mdp, result.table, part(step, 0.2, 1))
        points.append(Point(x, result.start_value, known_fates[key]))
    return points


@dataclass(eq=False)
class _Probe:
    x: float
    smooth: bool = False  # nothing can hide between the probe before and this one
    solved: tuple[Problem, Result] | None = None


class _Search:
    """Probes are values of the parameter. `_left` is the last one dealt with, and `_ahead` is a stack of the rest."""

    def __init__(self, swept: Parameter[AnyWorld], grid: list[float], progress: Progress) -> None:
        self._swept, self._grid, self._progress = swept, grid, progress
        self._convex = swept.quantity is Quantity.REWARD
        # Policies can be compared only over the same states.
        inset = _PRECISION if swept.can_cut_off_states else 0
        self._left = _Probe(grid[0] + inset)
        self._ahead = [_Probe(min(x, grid[-1] - inset)) for x in reversed(grid[1:])]
        first = self._result(self._left)
        self._held: Ints = first.action.copy()  # each state's optimal action since its last change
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
            problem = build(self._swept.world_with(probe.x), report)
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
        """Whether some action's shortfall v* − q* may touch zero between three evenly spaced probes."""

        def bends_to_zero(shortfalls: Floats, noise: Floats | float) -> Bools:
            bend = shortfalls[0] - 2 * shortfalls[1] + shortfalls[2]  # the second difference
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
        at, states = float(np.clip(at, self._grid[0], self._grid[-1])), np.flatnonzero(changed).tolist()
        changes = [_change(problem, state, self._held[state], result.action[state]) for state in states]
        same = next((other for other in found[-8:] if abs(other.at - at) < 1e-7), None)
        if same:
            same.changes.extend(changes)
        else:
            found.append(Breakpoint(round(at, 10) + 0.0, changes))
            found.sort(key=lambda breakpoint: breakpoint.at)


def point_text(found: Breakpoint) -> str:
    return str(found.at) if isinstance(found.at, int) else fixed(found.at, 6)


def changes_text(found: Breakpoint, notation: Notation = PLAIN) -> str:
    listed = []
    for state, at, before, after in found.changes[:4]:
        name = str if isinstance(at, str) else notation.direction  # a table's states and actions have their own names
        colon = ":" if before[:1].isdigit() else ""  # or a state and an action that are numbers would run together
        listed.append(f"{state}{colon} {name(before)} → {name(after)}")
    return "; ".join(listed) + (f"; and {len(found.changes) - 4:,} more" if len(found.changes) > 4 else "")
