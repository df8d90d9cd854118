"""A search for the places of a graph's labels, so that none covers another, a state, a dot or an arrowhead.

Each label has a few dozen spots by what it belongs to, and each spot has a cost: for being far off, and for the lines
that it would hide. A label takes its cheapest free spot. If it has none, it takes one from a label that can move.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from .graph_layout import GraphLayout
from .graph_parts import Part
from .graph_plane import Points, as_complex, as_point, compass, on_curve, unit
from .plane import Point, Rect

_GAP = 2.0  # between two labels
_RING = 4.0  # round a state, for its rim and the ring of a pin
_GRAIN = 3.0  # the side of the squares in which lines and dots are counted
_ALONG = np.array([0.5, 0.43, 0.57, 0.36, 0.64, 0.29, 0.71, 0.22, 0.78, 0.15])
_NEAR, _FAR = 3 * len(_ALONG), 48  # how many spots are by the thing itself, and how many need a line to it
_COST_OF_A_LEADER = 6.0
_MOST_TRIED, _LONGEST_CHAIN = 4, 2  # spots that a label tries to take from others, and labels that move for it


class Wanted(NamedTuple):
    """Room for a label."""

    part: Part
    width: float
    height: float


class Spot(NamedTuple):
    rect: Rect
    anchor: Point | None  # what a line must lead to, if the label is too far off to tell


class Search:
    """Labels go by their places in `wanted`. Nothing is put on what is `reserved`."""

    def __init__(self, layout: GraphLayout, wanted: Sequence[Wanted], reserved: Sequence[Rect]) -> None:
        self._halves = as_complex((label.width / 2, label.height / 2) for label in wanted)[:, None]
        self._spots, self._anchors, cost, own_line = _spots(layout, [label.part for label in wanted], self._halves)
        self._x, self._y = self._spots.real.copy(), self._spots.imag.copy()
        self._across, self._down = self._halves.real + _GAP / 2, self._halves.imag + _GAP / 2
        lines, marks = _ground(layout)
        hidden = np.maximum(lines.within(self._spots, self._halves) - own_line, 0)
        is_barred = self._is_barred(layout, reserved) | (marks.within(self._spots, self._halves) > 0)
        self._cost = np.where(is_barred, np.inf, cost + 0.7 * hidden / self._halves.imag.clip(6, 12))
        self._blockers: Ints = np.zeros(self._spots.shape, np.int16)  # how many labels are in the way of each spot
        self._taken: dict[int, tuple[int, Bools]] = {}  # by label: its spot, and all the spots that it is in the way of

    @property
    def spots(self) -> dict[int, Spot]:
        found = {}
        for label, (spot, _) in self._taken.items():
            half = complex(self._halves[label, 0])
            rect = Rect(*as_point(self._spots[label, spot] - half), *as_point(2 * half))
            found[label] = Spot(rect, as_point(self._anchors[label]) if spot >= _NEAR else None)
        return found

    def place(self, label: int, may_stray: bool = False) -> bool:
        """Whether there was room."""
        return self._place(label, _LONGEST_CHAIN, ()) or (may_stray and self._take_cheapest(label, _NEAR + _FAR))

    def place_all(self, labels: Iterable[int]) -> bool:
        """All of them, or none."""
        placed: list[int] = []
        for label in labels:
            if not self.place(label):
                for each in placed:
                    self._lift(each)
                return False
            placed.append(label)
        return True

    def _place(self, label: int, chain: int, moving: tuple[int, ...]) -> bool:
        if self._take_cheapest(label, _NEAR):
            return True
        costs = np.where(self._blockers[label, :_NEAR] == 1, self._cost[label, :_NEAR], np.inf)
        for spot in costs.argsort()[: _MOST_TRIED if chain else 0].tolist():
            if costs[spot] == np.inf:
                break
            other = next(other for other, (_, blocked) in self._taken.items() if blocked[label, spot])
            if other in moving:
                continue
            was = self._lift(other)
            self._take(label, spot)
            if self._place(other, chain - 1, (*moving, label)):
                return True
            self._lift(label)
            self._take(other, was)
        return False

    def _take_cheapest(self, label: int, among: int) -> bool:
        costs = np.where(self._blockers[label, :among], np.inf, self._cost[label, :among])
        if costs[spot := int(costs.argmin())] == np.inf:
            return False
        self._take(label, spot)
        return True

    def _take(self, label: int, spot: int) -> None:
        blocked = np.abs(self._x - self._x[label, spot]) < self._across + self._across[label]
        blocked &= np.abs(self._y - self._y[label, spot]) < self._down + self._down[label]
        self._blockers += blocked
        self._taken[label] = (spot, blocked)

    def _lift(self, label: int) -> int:
        spot, blocked = self._taken.pop(label)
        self._blockers -= blocked
        return spot

    def _is_barred(self, layout: GraphLayout, reserved: Sequence[Rect]) -> Bools:
        def gaps(point: Point) -> tuple[Floats, Floats]:
            return np.abs(self._x - point.x) - self._across, np.abs(self._y - point.y) - self._down

        area, (across, down) = layout.area, self._halves.view(np.float64).T[:, :, None]
        barred = np.abs(self._x - area.centre.x) + across > area.width / 2 - _GAP
        barred |= np.abs(self._y - area.centre.y) + down > area.height / 2 - _GAP
        for rect in reserved:
            across, down = gaps(rect.centre)
            barred |= (across < rect.width / 2) & (down < rect.height / 2)
        for centre in layout.states.values():
            across, down = gaps(centre)
            barred |= np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2 < (layout.radius + _RING) ** 2
        return np.asarray(barred)


def _spots(layout: GraphLayout, parts: list[Part], halves: Points) -> tuple[Points, Points, Floats, Floats]:
    """For each label: its spots' middles, what it belongs to, each spot's cost, and its own line's length there."""
    shape = (len(parts), _NEAR + _FAR)
    spots, anchors = np.empty(shape, complex), np.empty(len(parts), complex)
    cost, own_line, clearance = np.zeros(shape), np.zeros(shape), np.zeros((len(parts), 1))

    # A state's label or an action's stands round it, and best straight above or below.
    if round_it := [index for index, part in enumerate(parts) if part.row is None]:
        for index in round_it:
            is_a_state = parts[index].action is None
            anchors[index] = complex(*(layout.states[parts[index].state] if is_a_state else layout.dots[parts[index]]))
            clearance[index] = layout.radius + _RING + 2 if is_a_state else layout.dot_radius + _GRAIN + 1
        ways = np.concatenate([compass(16), compass(_NEAR - 16) * 1j])
        farther = np.where(np.arange(_NEAR) < 16, 0, 0.7)
        gap = clearance[round_it] + 10 * farther
        spots[round_it, :_NEAR] = anchors[round_it, None] + _beside(ways, halves[round_it], gap)
        cost[round_it, :_NEAR] = 1.5 * farther + 0.3 * np.abs(ways.real) + 0.1 * ways.imag

    # An outcome's lies on its line, where it cannot be taken for another's, or else just beside it.
    if on_it := [index for index, part in enumerate(parts) if part.row is not None]:
        begin, bend, end = np.array([as_complex(layout.arcs[parts[index]]) for index in on_it]).T
        along, half = on_curve(begin, bend, end, _ALONG), halves[on_it]
        way = unit((bend - begin)[:, None] * (1 - _ALONG) + (end - bend)[:, None] * _ALONG)
        aside = way * 1j * (np.abs(way.imag) * half.real + np.abs(way.real) * half.imag + 1)
        anchors[on_it], spots[on_it, :_NEAR] = along[:, 0], np.hstack([along, along + aside, along - aside])
        covered = 2 / np.maximum(np.abs(way.real) / half.real, np.abs(way.imag) / half.imag).clip(1e-3)
        is_swallowed = covered > 0.6 * np.abs(end - begin)[:, None]  # too little of the line would be left
        own_line[on_it, : len(_ALONG)] = covered + 2 * _GRAIN
        cost[on_it, :_NEAR] = np.hstack([2.0 * is_swallowed, np.ones((len(on_it), 2 * len(_ALONG)))])
        cost[on_it, :_NEAR] += np.tile(2 * np.abs(_ALONG - 0.5), 3)

    distances = np.repeat([18, 36, 60, 90], _FAR // 4)
    spots[:, _NEAR:] = anchors[:, None] + _beside(np.tile(compass(_FAR // 4), 4), halves, clearance + distances)
    cost[:, _NEAR:] = _COST_OF_A_LEADER + distances / 8
    return spots, anchors, cost, own_line


def _beside(ways: Points, halves: Points, gap: Floats) -> Points:
    """From a point to the middle of a label that lies this way from it, with such a gap."""
    corner = (1.8 * ways.real).clip(-1, 1) * halves.real + 1j * (1.8 * ways.imag).clip(-1, 1) * halves.imag
    return np.asarray(corner + ways * gap)


class _Tally:
    """A summed-area table: how much of something lies in any rectangle, from four look-ups."""

    def __init__(self, area: Rect, points: Points, amounts: Floats | None = None) -> None:
        self._corner, self._grain = complex(area.left, area.top), max(_GRAIN, max(area.width, area.height) / 320)
        self._rows, self._columns = (int(side / self._grain) + 2 for side in (area.height, area.width))
        rows, columns = self._squares(points, 1)
        squares = np.bincount(rows * self._columns + columns, amounts, self._rows * self._columns)
        self._sums = squares.reshape(self._rows, self._columns).cumsum(axis=0).cumsum(axis=1)

    def within(self, middles: Points, halves: Points) -> Floats:
        (top, left), (bottom, right) = self._squares(middles - halves, 0), self._squares(middles + halves, 1)
        sums = self._sums
        return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])

    def _squares(self, points: Points, beyond: int) -> tuple[Ints, Ints]:
        at = (points - self._corner) / self._grain + complex(beyond, beyond)
        return at.imag.clip(0, self._rows - 1).astype(int), at.real.clip(0, self._columns - 1).astype(int)


@lru_cache(maxsize=2)
def _ground(layout: GraphLayout) -> tuple[_Tally, _Tally]:
    """What a label had better not hide, by its length: lines, and where the agent waits. Then what it must not."""
    begin, step = layout.lines[:, :-1, None], np.diff(layout.lines)[..., None] / 3
    along = (begin + step * np.arange(3)).ravel()
    waiting = as_complex(map(layout.agent_spot, layout.states))[:, None] + 0.3 * layout.agent_side * compass(8)
    lengths = np.append(np.abs(step).repeat(3), np.full(waiting.size, 6.0))

    arcs = layout.lines[len(layout.spokes) :]
    heads = arcs[:, -1] + 0.6 * layout.head_size * unit(arcs[:, -2] - arcs[:, -1])
    dots = as_complex(layout.dots.values())
    rims = np.append(dots[:, None] + 0.8 * layout.dot_radius * compass(4), heads[:, None] + 3 * compass(4))
    return _Tally(layout.area, np.append(along, waiting), lengths), _Tally(layout.area, rims)
