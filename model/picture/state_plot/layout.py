"""Where the panels of a plot go, and the states, actions and values in them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...basics.arrays import Floats
from ...basics.numbers import MINUS
from ..axes import Axis
from ..medium import Medium
from ..plane import Point, Rect
from ..scene import Scene
from .numbering import Ruler, numbered_states
from .plotted import Plotted

# In units of the type size.
_HEADING, _LANE, _FOOT, _RIGHT = 2.2, 4.0, 3.9, 1.8
_LEAST_LEFT, _MOST_LEFT = 4.0, 10.0
_ROW = 3.0  # of an action, where there are few
_EDGE = 1.5  # of the upper panel, for a label over the highest value
_INFINITY = 2.6  # and more, where there are values that no scale can hold


@dataclass(frozen=True, eq=False)
class ValueAxis:
    """It runs upwards, and has a place beyond each end for an infinite value."""

    top: float
    bottom: float
    extremes: Floats
    type_size: float

    @cached_property
    def reach(self) -> tuple[float, float]:
        """It takes in 0, unless that would flatten the curve."""
        low, high = Axis().reach(self.extremes)
        finite = self.extremes[np.isfinite(self.extremes)]
        is_flat = not finite.size or low < finite.min()
        if is_flat and finite.any():
            return min(float(finite[0]), 0.0), max(float(finite[0]), 0.0)
        return (0.0 if 0 < low < high - low else low), (0.0 if low - high < high < 0 else high)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        """Where the lowest and the highest finite values stand."""
        most = (self.bottom - self.top) / 4
        below, above = (bool((self.extremes == infinity).any()) for infinity in (-np.inf, np.inf))
        return (
            self.bottom - min((0.8 + _INFINITY * below) * self.type_size, most),
            self.top + min((_EDGE + _INFINITY * above) * self.type_size, most),
        )

    def of(self, values: Floats) -> Floats:
        (low, high), (lowest, highest), inset = self.reach, self._ends, 0.9 * self.type_size
        with np.errstate(over="ignore", invalid="ignore"):
            at = lowest + (values / 2 - low / 2) / (high / 2 - low / 2 or 1.0) * (highest - lowest)
        return np.where(values == np.inf, self.top + inset, np.where(values == -np.inf, self.bottom - inset, at))

    @cached_property
    def ticks(self) -> dict[float, str]:
        """None where there is no number, so that none seems to be hinted at."""
        labels = {}
        if np.isfinite(self.extremes).any():
            lowest, highest = self._ends
            labels = Axis().ticks(*self.reach, most=int((lowest - highest) / (2.4 * self.type_size)))
        labels |= {end: text for end, text in ((np.inf, "∞"), (-np.inf, MINUS + "∞")) if (self.extremes == end).any()}
        return dict(zip(self.of(np.array([*labels])).tolist(), labels.values(), strict=True))


@dataclass(frozen=True, eq=False)
class PlotLayout:
    """From the top: the values, the lane or a crowd's piles, and the policy. All share the axis of the states."""

    plotted: Plotted
    area: Rect
    medium: Medium

    @property
    def scene(self) -> Scene:
        return self.plotted.scene

    @property
    def size(self) -> float:
        """Of the type."""
        return self.medium.type_size

    @cached_property
    def _bands(self) -> list[tuple[float, float]]:
        """The top and the bottom of each of the three. One that has nothing to show has no height."""
        plotted, scene, size = self.plotted, self.scene, self.size
        work, asked = scene.marks.learner, scene.asked
        has_actions = plotted.shows_policy or work or (asked and (asked.actions or asked.pointers.moves))
        has_lower = bool(has_actions or not (plotted.has_values or scene.crowd))
        headings = [_HEADING * size * has for has in (plotted.has_values, scene.crowd is not None, has_lower)]
        top = self.area.top + size * (2.2 if work and work.has_key else 0.3)
        lane = 0.0 if scene.crowd else _LANE * size
        room = max(self.area.bottom - _FOOT * size - top - lane - sum(headings), 3.0)
        shares = np.array([1.25 * plotted.has_values, 1.25 * (scene.crowd is not None), has_lower])
        heights = room * shares / shares.sum()
        if has_lower and shares[:2].any():  # a few actions need little room
            lower = min(heights[2], _ROW * size * len(plotted.actions.names))
            heights = np.append((room - lower) * shares[:2] / shares[:2].sum(), lower)
        heights[1] += lane
        bottoms = top + np.cumsum(heights + headings)
        return list(zip((bottoms - heights).tolist(), bottoms.tolist(), strict=True))

    @cached_property
    def value_axis(self) -> ValueAxis:
        return ValueAxis(*self._bands[0], self.plotted.extremes, self.size)

    @cached_property
    def actions(self) -> Ruler:
        top, bottom = self._bands[2]
        spare = min(0.5 * self.size, (bottom - top) / 4)
        return Ruler(self.plotted.actions, bottom - spare, top + spare, 1.6 * self.size)

    @cached_property
    def action_ticks(self) -> dict[float, str]:
        top, bottom = self._bands[2]
        return self.actions.ticks(1.25 * self.size) if bottom > top else {}

    @cached_property
    def _left(self) -> float:
        labels = [*self.value_axis.ticks.values(), *self.action_ticks.values()]
        widest = max((self.medium.font.width(label[:40], False) for label in labels), default=0.0)
        return self.area.left + self.size * min(max(widest + 1.4, _LEAST_LEFT), _MOST_LEFT)

    @cached_property
    def _right(self) -> float:
        return max(self.area.right - _RIGHT * self.size, self._left + 10)

    @cached_property
    def places(self) -> Ruler:
        spare = min(0.6 * self.size, (self._right - self._left) / 4)
        return Ruler(self.plotted.places, self._left + spare, self._right - spare, 4.5 * self.size)

    @cached_property
    def state_ticks(self) -> dict[float, str]:
        ruler, numbering, size, font = self.places, self.plotted.places, self.size, self.medium.font
        longest = max(len(numbering.names[place]) for place in numbering.numbered[[0, 1, -2, -1]].tolist())
        numbers = ruler.ticks(size * (0.62 * longest + 1.0)).items()
        ticks = {x: font.shortened(label, size, 12 * size) for x, label in numbers if x < ruler.divide}
        for place in numbering.named.tolist():
            ticks[self.x(place)] = font.shortened(numbering.names[place], size, 0.7 * ruler.slot)
        return ticks

    def _panel(self, index: int) -> Rect:
        top, bottom = self._bands[index]
        return Rect(self._left, top, self._right - self._left, bottom - top)

    @property
    def upper(self) -> Rect | None:
        return panel if (panel := self._panel(0)).height else None

    @property
    def lane(self) -> Rect:
        return self._panel(1)

    @property
    def lower(self) -> Rect | None:
        return panel if (panel := self._panel(2)).height else None

    @property
    def panels(self) -> list[Rect]:
        return [panel for panel in (self.upper, self.lane if self.scene.crowd else None, self.lower) if panel]

    @property
    def bottom(self) -> float:
        return self._bands[2][1]

    @property
    def dot_radius(self) -> float:
        """Of a sure action."""
        return min(max(0.42 * min(self.places.spacing, 2 * self.actions.spacing), 0.2 * self.size), 0.6 * self.size)

    def x(self, place: int) -> float:
        return float(self.places.at[place])

    def on_curve(self, place: int) -> Point | None:
        """Where a place's value is drawn, if it is."""
        value = self.plotted.values[[place]]
        return None if np.isnan(value[0]) else Point(self.x(place), float(self.value_axis.of(value)[0]))

    def on_action(self, place: int, action: int) -> Point:
        return Point(self.x(place), float(self.actions.at[action]))

    def place_at(self, point: Point) -> int | None:
        """Anywhere above or below it will do, down to its label."""
        top = min(self.panels[0].top, self.lane.top)
        is_within = self._left <= point.x <= self._right and top <= point.y <= self.bottom + 2 * self.size
        return self.places.nearest(point.x) if is_within else None

    def name_at(self, point: Point) -> str | None:
        place = self.place_at(point)
        return None if place is None else self.plotted.places.names[place]

    def action_at(self, point: Point) -> int | None:
        """The nearest that the place under a point offers, if the point is about on it."""
        place = self.place_at(point)
        if place is None or not (self.lower and self.lower.holds(point)):
            return None
        distances = np.where(self.plotted.offered[place], np.abs(self.actions.at - point.y), np.inf)
        action = int(distances.argmin())
        return action if distances[action] <= max(self.actions.room_of(action) / 2, self.size) else None


@lru_cache(maxsize=2)  # the agent moves, and the mouse, far more often than the plot
def plot_layout(scene: Scene, area: Rect, medium: Medium) -> PlotLayout | None:
    """`None` until there is a table of numbered states to draw."""
    problem = scene.drawn_problem
    places = problem and numbered_states(problem.world)
    return PlotLayout(Plotted(scene, problem, places), area, medium) if problem and places else None
