"""A whole world, as large as it goes in an area."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..world.geometry import Box
from ..world.policies import StateKey
from . import grid
from .crowd.on_grid import crowd_on_grid
from .graph import graph_of
from .medium import TYPE_SIZE, Medium
from .placement import Placement
from .plane import Margins, Point, Rect
from .scene import Playhead, Scene
from .shapes import Group, Shape
from .sheet import Sheet
from .side_by_side import agents_pane, around, arrangement, pane_scenes, rooms_in, shared, titled
from .state_plot.numbering import is_plotted
from .state_plot.plot import plot_of

_LARGEST_CELL = 170.0
_GRAPH_WIDTH, _GRAPH_HEIGHT = 620.0, 360.0  # with less room, a graph's labels run into each other
_WIDEST_GRAPH = 2.6  # times its height
_LEAST_PANE_WIDTH = 18  # in units of the type size, for its title


class Focus(NamedTuple):
    """What the eye is led to."""

    head: Playhead | None = None
    pinned: StateKey | None = None
    selection: Box | None = None


def scale_in(scene: Scene, area: Rect, type_size: float) -> float:
    """The side of a cell, or how much a graph is enlarged."""
    scene = titled(scene)
    if scene.panes:
        return scale_in(pane_scenes(scene)[0], rooms_in(scene, area, type_size)[0], type_size)
    if scene.grid is None:
        return min(area.width / _GRAPH_WIDTH, area.height / _GRAPH_HEIGHT)
    inner, (rows, columns) = area.within(grid.margins(scene, type_size, scene.has_legend)), scene.grid.shape
    return max(min(inner.width / columns, inner.height / rows, _LARGEST_CELL), 0.01)


def world_in(scene: Scene, area: Rect, medium: Medium, focus: Focus) -> Iterator[Shape]:
    """In the middle, with its labels and its legend."""
    scene = titled(scene)
    if scene.panes:
        yield from _panes_in(scene, area, medium, focus)
        return
    scale = scale_in(scene, area, medium.type_size)
    if scene.grid is None:
        room = Rect(0, 0, min(area.width, _WIDEST_GRAPH * area.height) / scale, min(area.height, area.width) / scale)
        pinned = scene.problem.states.find(focus.pinned, scene.near) if scene.problem and focus.pinned else None
        graph = table_in(scene, room, Medium(medium.font, TYPE_SIZE + 1, medium.vector), focus.head, pinned)
        yield Group(list(graph), area.centre - room.centre * scale, scale)
        return
    placement = _placement_in(scene, area, medium.type_size)
    yield from grid_at(scene, placement, area, medium, focus.head)
    if focus.selection:
        yield grid.selected(focus.selection, placement, scene.theme)


def _placement_in(scene: Scene, area: Rect, type_size: float) -> Placement:
    assert scene.grid
    scale, (rows, columns) = scale_in(scene, area, type_size), scene.grid.shape
    cell = scale if scale < 8 else int(scale)
    corner = area.within(grid.margins(scene, type_size, scene.has_legend)).centre - Point(columns, rows) * (cell / 2)
    return Placement((rows, columns), cell, round(corner.x), round(corner.y))


def _panes_in(scene: Scene, area: Rect, medium: Medium, focus: Focus) -> Iterator[Shape]:
    """What is pinned is marked in each, and the agent is in one."""
    scenes, size = pane_scenes(scene), medium.type_size
    rooms = filled = rooms_in(scene, area, size)
    if scene.grid:  # they close up in the middle
        cells, margins = _placement_in(scenes[0], rooms[0], size).bounds, grid.margins(scenes[0], size, legend=False)
        width = min(max(cells.width + margins.left + margins.right + size, _LEAST_PANE_WIDTH * size), rooms[0].width)
        height, way = (
            min(cells.height + margins.top + margins.bottom + 1, rooms[0].height),
            arrangement(scene, area, size),
        )
        whole = Point(way.columns * math.ceil(width), way.rows * math.ceil(height))
        rooms = way.rooms(Rect(*(around(rooms).centre - whole * 0.5), *whole), len(scenes))
        filled = [_placement_in(scenes[0], room, size).bounds for room in rooms]
    with_agent = agents_pane(scene, focus.head)
    for index, (pane, room) in enumerate(zip(scenes, rooms, strict=True)):
        yield from world_in(pane, room, medium, focus if index == with_agent else focus._replace(head=None))
    yield from shared(scene, around(filled), area, medium)


def table_in(
    scene: Scene, area: Rect, medium: Medium, head: Playhead | None = None, pinned: int | None = None
) -> Iterator[Shape]:
    """A table world, as its plot or its graph."""
    picture_of = plot_of if is_plotted(scene.world, scene.drawn_as) else graph_of
    if scene.title:
        yield grid.title_over(scene, area, medium)
    yield from picture_of(scene, under_title(scene, area, medium), medium, head, pinned)


def under_title(scene: Scene, area: Rect, medium: Medium) -> Rect:
    return area.within(Margins(0, grid.TITLE_HEIGHT * medium.type_size, 0, 0)) if scene.title else area


def grid_at(scene: Scene, placement: Placement, area: Rect, medium: Medium, head: Playhead | None) -> Iterator[Shape]:
    """With the agent or the crowd."""
    yield from grid.framed(scene, placement, area, medium, head)
    if scene.crowd and (sheet := Sheet.of(scene, placement, area, medium)):
        yield from crowd_on_grid(sheet, scene.crowd)
