"""Vary one parameter: curves of the start's value and of how episodes end, and where the optimal policy changes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..basics.errors import InputError
from ..basics.notation import PLAIN, Notation
from ..basics.numbers import fixed, quoted
from ..basics.progress import Progress, part, unwatched
from ..mdp import build
from ..mdp.movement import SLIP_WORDS
from ..solvers import solve_mdp
from ..world import AnyWorld
from ..world.sweepable import COINS, HORIZON, Parameter, Quantity
from ..world.table_terms import GROUP, symbol
from .breakpoints import INTERVALS, Breakpoint, search
from .fates import Fates, fates

_MOST_CORNERS = 30  # breakpoints that the curves are sampled on both sides of
_NEEDS = {HORIZON: "this world has no horizon to vary", COINS: "that needs coins which all pay the same"}


class Point(NamedTuple):
    x: float
    start_value: float | None
    fates: Fates


@dataclass(frozen=True)
class Sweep:
    parameter: str
    breakpoints: list[Breakpoint]
    points: list[Point]
    searched_to: float | None = None  # of a sweep that is part-way: how far the changes have been looked for

    @property
    def is_finished(self) -> bool:
        return self.searched_to is None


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
    return deque(sweep_in_stages(world, parameter, begin, end, progress), maxlen=1).pop()


def sweep_in_stages(world: AnyWorld, parameter: str, begin: float, end: float, progress: Progress) -> Iterator[Sweep]:
    """Ever more of a sweep, and last the whole: the curves from coarse to fine, and then the changes from the left.

    Each point and each change is exact from the stage that first has it.
    """
    swept = parameter_of(world, parameter)
    low, high = sorted((float(begin), float(end)))
    for value in (low, high):
        swept.world_with(value)  # this refuses a value that the parameter cannot have
    if low == high:
        raise InputError(f"the range from {begin:g} to {end:g} is empty")
    is_whole, evenly_spaced = swept.quantity is Quantity.STEPS, np.linspace(low, high, INTERVALS + 1)
    steps, curves = search(swept, low, high, part(progress, 0.1, 0.95)), _Curves(swept)
    xs = _coarse_to_fine(np.unique(evenly_spaced.round() if is_whole else evenly_spaced).tolist())
    for points in curves.through(xs, part(progress, 0, 0.1)):
        if len(points) > 1:  # the first two are the ends of the range
            yield Sweep(parameter, [], points, searched_to=low)
    for up_to, breakpoints in steps:
        yield Sweep(parameter, breakpoints.copy(), points, searched_to=up_to)
    if len(breakpoints) <= _MOST_CORNERS:
        either_side = {
            found.at + offset for found in breakpoints for offset in ((-1, 0) if is_whole else (-1e-6, 1e-6))
        }
        corners = [x for x in sorted(either_side.difference(xs)) if low < x < high]
        for points in curves.through(corners, part(progress, 0.95, 1)):
            yield Sweep(parameter, breakpoints, points, searched_to=high)
    yield Sweep(parameter, breakpoints, points)


def breakpoints_between(
    world: AnyWorld, parameter: str, low: float, high: float, progress: Progress
) -> list[Breakpoint]:
    """Those of a sweep, without the work of its curves."""
    return deque(search(parameter_of(world, parameter), low, high, progress), maxlen=1).pop().breakpoints


def _coarse_to_fine(xs: list[float]) -> list[float]:
    """The two ends, and then the middle of each gap in turn."""
    ordered, gaps = [xs[0], xs[-1]], deque([(0, len(xs) - 1)])
    while gaps:
        first, last = gaps.popleft()
        if (middle := (first + last) // 2) > first:
            ordered.append(xs[middle])
            gaps += [(first, middle), (middle, last)]
    return ordered


class _Curves:
    def __init__(self, swept: Parameter[AnyWorld]) -> None:
        self._swept = swept
        self._points: list[Point] = []
        self._known_fates: dict[float, Fates] = {}

    def through(self, xs: list[float], progress: Progress) -> Iterator[list[Point]]:
        """Add a point at each, and after each, give all that there are from left to right."""
        for index, x in enumerate(xs):
            self._points.append(self._point_at(x, part(progress, index / len(xs), (index + 1) / len(xs))))
            yield sorted(self._points, key=lambda point: point.x)

    def _point_at(self, x: float, progress: Progress) -> Point:
        mdp = build(self._swept.world_with(x), part(progress, 0, 0.1)).mdp
        result = solve_mdp(mdp, progress=part(progress, 0.1, 0.3))
        # How episodes end depends only on the transition chances and the policy.
        key = x if self._swept.quantity in (Quantity.CHANCE, Quantity.STEPS) else hash(result.action.tobytes())
        if key not in self._known_fates:
            self._known_fates[key] = fates(mdp, result.table, part(progress, 0.3, 1))
        return Point(x, result.start_value, self._known_fates[key])


def point_text(found: Breakpoint) -> str:
    return str(found.at) if isinstance(found.at, int) else fixed(found.at, 6)


def changes_text(found: Breakpoint, notation: Notation = PLAIN) -> str:
    listed = []
    for state, at, before, after in found.changes[:4]:
        name = str if isinstance(at, str) else notation.direction  # a table's states and actions have their own names
        colon = ":" if before[:1].isdigit() else ""  # or a state and an action that are numbers would run together
        listed.append(f"{state}{colon} {name(before)} → {name(after)}")
    return "; ".join(listed) + (f"; and {len(found.changes) - 4:,} more" if len(found.changes) > 4 else "")
