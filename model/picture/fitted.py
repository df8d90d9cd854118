"""A whole world, as large as it goes in an area."""

from collections.abc import Iterator
from typing import NamedTuple

from ..world.geometry import Box
from ..world.policies import StateKey
from . import grid
from .crowd.on_grid import crowd_on_grid
from .graph import graph_of
from .medium import TYPE_SIZE, Medium
from .placement import Placement
from .plane import Point, Rect
from .scene import Playhead, Scene
from .shapes import Group, Shape
from .sheet import Sheet
from .state_plot.numbering import is_plotted
from .state_plot.plot import plot_of

_LARGEST_CELL = 170.0
_GRAPH_WIDTH, _GRAPH_HEIGHT = 620.0, 360.0  # with less room, a graph's labels run into each other
_WIDEST_GRAPH = 2.6  # times its height


class Focus(NamedTuple):
    """What the eye is led to."""

    head: Playhead | None = None
    pinned: StateKey | None = None
    selection: Box | None = None


def scale_in(scene: Scene, area: Rect, type_size: float) -> float:
    """The side of a cell, or how much a graph is enlarged."""
    if scene.grid is None:
        return min(area.width / _GRAPH_WIDTH, area.height / _GRAPH_HEIGHT)
    inner, (rows, columns) = area.within(grid.margins(scene, type_size, scene.has_legend)), scene.grid.shape
    return max(min(inner.width / columns, inner.height / rows, _LARGEST_CELL), 0.01)


def world_in(scene: Scene, area: Rect, medium: Medium, focus: Focus) -> Iterator[Shape]:
    """In the middle, with its labels and its legend."""
    scale = scale_in(scene, area, medium.type_size)
    if scene.grid is None:
        room = Rect(0, 0, min(area.width, _WIDEST_GRAPH * area.height) / scale, min(area.height, area.width) / scale)
        pinned = scene.problem.states.find(focus.pinned) if scene.problem and focus.pinned else None
        graph = table_in(scene, room, Medium(medium.font, TYPE_SIZE + 1, medium.vector), focus.head, pinned)
        yield Group(list(graph), area.centre - room.centre * scale, scale)
        return
    inner, (rows, columns) = area.within(grid.margins(scene, medium.type_size, scene.has_legend)), scene.grid.shape
    cell = scale if scale < 8 else int(scale)
    corner = inner.centre - Point(columns, rows) * (cell / 2)
    placement = Placement((rows, columns), cell, round(corner.x), round(corner.y))
    yield from grid_at(scene, placement, area, medium, focus.head)
    if focus.selection:
        yield grid.selected(focus.selection, placement, scene.theme)


def table_in(
    scene: Scene, area: Rect, medium: Medium, head: Playhead | None = None, pinned: int | None = None
) -> Iterator[Shape]:
    """A table world, as its plot or its graph."""
    picture_of = plot_of if is_plotted(scene.world, scene.drawn_as) else graph_of
    return picture_of(scene, area, medium, head, pinned)


def grid_at(scene: Scene, placement: Placement, area: Rect, medium: Medium, head: Playhead | None) -> Iterator[Shape]:
    """With the agent or the crowd."""
    yield from grid.framed(scene, placement, area, medium, head)
    if scene.crowd and (sheet := Sheet.of(scene, placement, area, medium)):
        yield from crowd_on_grid(sheet, scene.crowd)
