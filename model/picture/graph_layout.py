"""Where the states, actions and lines of a table's graph go in an area."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..world import TableWorld
from .graph_figures import GraphFigures
from .graph_parts import Dot, Part, Parts, is_drawn_whole, parts_of
from .graph_plane import Points, as_complex, as_point, compass, distance_to_line, kept_in, on_curve, shortfall, unit
from .graph_positions import Position, positions_of
from .graph_routes import Fork, Routes, routes
from .plane import Point, Rect, bezier
from .scene import Scene

Arc = tuple[Point, Point, Point]  # the begin, bend and end of a `Curve`

_LEAST_APART = 2.4  # radii, between the middles of two states
_WAITING_PLACES = 1.17 * compass(12)[[4, 2, 8, 10, 3, 5, 1, 7, 11, 9]]  # in radii; the first are preferred
_ALONG = np.linspace(0, 1, 17)


@dataclass(frozen=True, eq=False)
class GraphLayout:
    parts: Parts
    positions: tuple[Position, ...]  # of each state, as the file has them
    area: Rect

    @cached_property
    def radius(self) -> float:
        return self._largest_radius * min(1.0, math.sqrt(3.5 / len(self.parts.states)))

    @property
    def dot_radius(self) -> float:
        return min(max(self.radius / 8, 3.5), 5.5)

    @property
    def head_size(self) -> float:
        """Of an arrow."""
        return min(max(self.radius / 4.5, 6), 9)

    @property
    def margin(self) -> float:
        """Along the top and the bottom, where no state reaches."""
        return 0.7 * self._largest_radius

    @property
    def agent_side(self) -> float:
        return 0.75 * self.radius

    @cached_property
    def states(self) -> dict[str, Point]:
        """States that would cover each other are pushed apart."""
        field = self._field
        wished = as_complex((field.left + x * field.width, field.top + y * field.height) for x, y in self.positions)
        points, room = wished, _LEAST_APART * self.radius
        for turn in range(80):
            apart = points[:, None] - points
            lacking = shortfall(np.abs(apart), room) - np.eye(len(points))
            if lacking.max() < 0.02:
                break
            nudge = compass(len(points)) * np.exp(1j * turn)  # for those at the very same point, or in a row
            points = kept_in(points + 0.5 * room * (unit(apart + nudge[:, None] - nudge) * lacking).sum(axis=1), field)
        return dict(zip(self.parts.states, map(as_point, points), strict=True))

    @cached_property
    def spokes(self) -> dict[Part, Arc]:
        """From a state's rim to an action's dot. Actions that share a dot go by the first of them."""
        return dict(zip((dot.part for dot in self.parts.dots), self._arcs(self._routes.spokes), strict=True))

    @cached_property
    def dots(self) -> dict[Part, Point]:
        return {action: spoke[-1] for action, spoke in self.spokes.items()}

    @cached_property
    def arcs(self) -> dict[Part, Arc]:
        """From an action's dot to the rim of an outcome's state."""
        outcomes = (dot.part._replace(row=outcome.row) for dot in self.parts.dots for outcome in dot.outcomes)
        return dict(zip(outcomes, self._arcs(self._routes.arcs), strict=True))

    @cached_property
    def lines(self) -> Points:
        """Points along each spoke, and then along each arc."""
        begin, bend, end = self.radius * np.vstack([self._routes.spokes, self._routes.arcs]).T
        return on_curve(begin, bend, end, _ALONG)

    @cached_property
    def spoke_lines(self) -> dict[Part, tuple[Point, ...]]:
        lines = self.lines[: len(self.spokes)].tolist()
        return {action: tuple(map(as_point, line)) for action, line in zip(self.spokes, lines, strict=True)}

    def dot_of(self, state: str, action: str) -> Dot | None:
        return self._by_action.get((state, action))

    def route(self, state: str, action: str, target: str | None = None) -> tuple[Point, ...]:
        """To the action's dot, and on to the target. It has only what is on show."""
        if (dot := self.dot_of(state, action)) is None:
            return ()
        rows = [outcome.row for outcome in dot.outcomes if outcome.to == target]
        onward = bezier(*self.arcs[dot.part._replace(row=rows[0])])[1:] if rows else ()
        return (*self.spoke_lines[dot.part], *onward)

    def agent_spot(self, state: str) -> Point:
        """On the state's rim, clear of its name, and as far as can be from lines and arrowheads."""
        return self._agent_spots[state]

    def state_at(self, point: Point, reach: float = 0) -> str | None:
        nearest = min(self.states, key=lambda state: math.dist(self.states[state], point), default=None)
        return nearest if nearest and math.dist(self.states[nearest], point) <= self.radius + reach else None

    def dot_at(self, point: Point, reach: float) -> Part | None:
        nearest = min(self.dots, key=lambda action: math.dist(self.dots[action], point), default=None)
        return nearest if nearest and math.dist(self.dots[nearest], point) <= reach else None

    def line_at(self, point: Point, reach: float) -> Part | None:
        if not self.spokes:
            return None
        begin, end = self.lines[:, :-1], self.lines[:, 1:]
        distances = distance_to_line(as_complex([point]), begin, end).min(axis=1)
        return [*self.spokes, *self.arcs][int(distances.argmin())] if distances.min() <= reach else None

    def position_at(self, point: Point) -> Position:
        """What the file would say of a state that stood here."""
        field, (x, y) = self._field, self._field.nearest(point)
        return round((x - field.left) / field.width, 3), round((y - field.top) / field.height, 3)

    @property
    def placed(self) -> Mapping[str, Position]:
        return dict(zip(self.parts.states, self.positions, strict=True))

    @property
    def _largest_radius(self) -> float:
        return max(min(self.area.width / 15, self.area.height / 9, 68), 1)

    @cached_property
    def _field(self) -> Rect:
        """Where the middles of states can be. It is the same however many there are, so a new one moves no other."""
        return self.area.inset(min(self._largest_radius * 1.7, 0.3 * min(self.area.width, self.area.height)))

    @cached_property
    def _routes(self) -> Routes:
        number = {state: index for index, state in enumerate(self.parts.states)}
        forks = [Fork(number[dot.state], tuple(number[each.to] for each in dot.outcomes)) for dot in self.parts.dots]
        inner = Rect(*(length / self.radius for length in self.area.inset(0.6 * self._largest_radius)))
        return routes(as_complex(self.states.values()) / self.radius, forks, inner)

    def _arcs(self, curves: Points) -> list[Arc]:
        return [(as_point(one), as_point(bend), as_point(end)) for one, bend, end in (curves * self.radius).tolist()]

    @cached_property
    def _by_action(self) -> dict[tuple[str, str], Dot]:
        return {(dot.state, action): dot for dot in self.parts.dots for action in dot.actions}

    @cached_property
    def _agent_spots(self) -> dict[str, Point]:
        spots = as_complex(self.states.values())[:, None] + self.radius * _WAITING_PLACES
        near_rims = np.append(self.lines[: len(self.spokes), :4:3], self.lines[len(self.spokes) :, -4::3])
        room = np.abs(spots[..., None] - near_rims).min(axis=2, initial=0.7 * self.radius)
        return {
            state: as_point(own[best]) for state, own, best in zip(self.states, spots, room.argmax(axis=1), strict=True)
        }


_remembered = lru_cache(maxsize=4)(GraphLayout)  # the agent moves, and the mouse, far more often than the graph


def table_layout(table: TableWorld, area: Rect, focus: str | None = None) -> GraphLayout | None:
    """A large table is drawn round `focus`. A draft in which no state has a name yet has no graph."""
    if not table.states:
        return None
    first = next(iter(table.start or table.states))
    is_whole = is_drawn_whole(table)
    centre = focus if focus in table.states and focus and not is_whole else first
    parts = parts_of(table, centre)
    return _remembered(parts, positions_of(parts, table.positions if is_whole else {}, centre), area)


def graph_layout(scene: Scene, area: Rect, focus: int | None = None) -> GraphLayout | None:
    """`focus` is a state of the MDP."""
    name = state_in_focus(scene, GraphFigures(scene).name(focus))
    return table_layout(scene.table, area, name) if scene.table else None


def state_in_focus(scene: Scene, otherwise: str | None) -> str | None:
    """The one that is being backed up, or else the caller's, or else the one that a question is about."""
    if (current := GraphFigures(scene).name(scene.marks.current)) is not None:
        return current
    if otherwise is not None or (asked := scene.asked) is None:
        return otherwise
    moves = (place for place, _ in asked.pointers.moves)
    places = (asked.cursor, *moves, *asked.pointers.places, *asked.numbers, *asked.actions)
    return next((place for place in places if isinstance(place, str)), None)
