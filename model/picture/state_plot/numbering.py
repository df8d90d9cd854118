"""Names that are numbers, and where they stand along an axis."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.numbers import MINUS
from ...world import AnyWorld, as_table_world
from ..axes import Axis

DrawnAs = Literal["graph", "plot"]

_MOST_NAMED = 4  # states such as "end", among those that are numbers
_GRAPH_STATES, _GRAPH_TRANSITIONS = 12, 48  # with more of either, a graph is a tangle
# With no comma, since "1,2" names a pair of numbers.
_NUMBER = re.compile(r"([+-]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,2})?)(?:/([1-9]\d{0,14}))?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Numbering:
    """Of states or of actions. Each is known by its index in `names`."""

    names: tuple[str, ...]
    numbers: Floats  # NaN for a name that is no number

    @cached_property
    def numbered(self) -> Ints:
        """From the lowest to the highest."""
        return np.argsort(self.numbers)[: np.count_nonzero(~np.isnan(self.numbers))]

    @cached_property
    def named(self) -> Ints:
        return np.flatnonzero(np.isnan(self.numbers))

    @cached_property
    def order(self) -> Ints:
        return np.append(self.numbered, self.named)

    @cached_property
    def gap(self) -> float:
        """The usual one, between a number and the next."""
        return float(np.median(np.diff(self.numbers[self.numbered]))) if len(self.numbered) > 1 else 1.0

    @cached_property
    def reach(self) -> tuple[float, float]:
        """With half a gap to spare at each end."""
        low, high = self.numbers[self.numbered[[0, -1]]].tolist()
        return low - self.gap / 2, high + self.gap / 2

    def beside(self, index: int | None, steps: int) -> int:
        """So many further along the axis, and round from its end to its beginning. From nowhere, the first."""
        rank = 0 if index is None else int(np.flatnonzero(self.order == index)[0]) + steps
        return int(self.order[rank % len(self.order)])


@lru_cache(maxsize=8)  # a table's numbers are edited far more often than its names
def numbering_of(names: tuple[str, ...]) -> Numbering:
    """Of "1" and "1.0", only the first stands at 1, so that neither hides the other."""
    numbers, taken = np.full(len(names), np.nan), set()
    for index, name in enumerate(names):
        if match := _NUMBER.fullmatch(name.strip().replace(MINUS, "-")):
            number = float(match[1]) / int(match[2] or 1)
            if number not in taken:
                numbers[index] = number
                taken.add(number)
    return Numbering(names, numbers)


def numbered_states(world: AnyWorld) -> Numbering | None:
    """`None` unless it is a finished table whose states are numbers, all but a few."""
    table = as_table_world(world)
    if table is None or table.draft:
        return None
    states = numbering_of(table.rows.state_names)
    return states if len(states.named) <= _MOST_NAMED and len(states.numbered) > max(len(states.named), 1) else None


def is_plotted(world: AnyWorld, choice: DrawnAs | None = None) -> bool:
    """With no choice, it is wherever a graph would be a tangle that no one has arranged."""
    table = as_table_world(world)
    if table is None or choice == "graph":
        return False
    is_large = len(table.states) > _GRAPH_STATES or len(table.transitions) > _GRAPH_TRANSITIONS
    return (choice == "plot" or (is_large and not table.positions)) and numbered_states(table) is not None


@dataclass(frozen=True, eq=False)
class Ruler:
    """A numbering laid along a line of the picture: first the numbers, to scale, and then a slot for each name."""

    numbering: Numbering
    begin: float
    end: float  # less than `begin`, for an axis that runs upwards
    least_slot: float  # of a name, while that leaves the numbers half of the line

    @cached_property
    def slot(self) -> float:
        numbering, length = self.numbering, abs(self.end - self.begin)
        if not numbering.named.size:
            return 0.0
        even = length / len(numbering.names)
        return max(even, min(self.least_slot, length / 2 / len(numbering.named))) if numbering.numbered.size else even

    @cached_property
    def divide(self) -> float:
        """Where the numbers end and the names begin."""
        return self.end - float(np.sign(self.end - self.begin)) * self.slot * len(self.numbering.named)

    @cached_property
    def spacing(self) -> float:
        """The usual room that each has."""
        if not self.numbering.numbered.size:
            return self.slot
        low, high = self.numbering.reach
        return abs(self.divide - self.begin) * self.numbering.gap / (high - low or 1.0)

    @cached_property
    def at(self) -> Floats:
        """By index. Names read from left to right, or from the top down."""
        numbering = self.numbering
        at = self.of(numbering.numbers) if numbering.numbered.size else np.empty(len(numbering.names))
        at[numbering.named] = min(self.divide, self.end) + self.slot * (np.arange(len(numbering.named)) + 0.5)
        return at

    def of(self, numbers: Floats) -> Floats:
        low, high = self.numbering.reach
        return self.begin + (numbers - low) / (high - low or 1.0) * (self.divide - self.begin)

    def room_of(self, index: int) -> float:
        return self.slot if np.isnan(self.numbering.numbers[index]) else self.spacing

    def nearest(self, position: float) -> int:
        return int(np.abs(self.at - position).argmin())

    def ticks(self, room: float) -> dict[float, str]:
        """Labels by position, at least `room` apart. Where each number has that room, each has its own."""
        numbering, ticks = self.numbering, {}
        labelled = numbering.named[:: int(np.ceil(room / self.slot))] if self.slot else numbering.named
        if numbering.numbered.size and np.abs(np.diff(self.at[numbering.numbered])).min(initial=room) < room:
            numbers = numbering.numbers[numbering.numbered]
            axis = Axis(whole=bool((numbers == numbers.round()).all()))
            round_ones = axis.ticks(*numbering.reach, most=int(abs(self.divide - self.begin) / room / 1.5))
            ticks = dict(zip(self.of(np.array([*round_ones])).tolist(), round_ones.values(), strict=True))
        else:
            labelled = np.append(numbering.numbered, labelled)
        return ticks | {float(self.at[index]): numbering.names[index] for index in labelled.tolist()}
