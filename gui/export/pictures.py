"""A scene as a still picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from ...model.picture import grid
from ...model.picture.agent import agent_at
from ...model.picture.fitted import Focus, grid_at, table_in, under_title, world_in
from ...model.picture.graph import Graph, leaves_numbers_out
from ...model.picture.graph_layout import GraphLayout, graph_layout
from ...model.picture.medium import Medium
from ...model.picture.placement import Placement
from ...model.picture.plane import Margins, Point, Rect
from ...model.picture.scene import Playhead, Scene
from ...model.picture.shapes import Shape, Text
from ...model.picture.sheet import Sheet
from ...model.picture.side_by_side import arrangement, pane_scenes, shared_margins, titled
from ...model.picture.state_plot.numbering import is_plotted
from ...model.world import World
from ...model.world.geometry import Box
from ..canvas import pens
from ..canvas.backend import blank_image, draw
from .pages import to_bytes, to_image

_TYPE = 14.0
_LARGEST_CELL = 96
_CAPTION_HEIGHT, _CAPTION_WIDTH = 34.0, 560.0
_GRAPH_WIDTH, _GRAPH_HEIGHT = 700.0, 520.0
_TITLE_WIDTH = 360.0
_SLIDE = Rect(0, 0, 1600, 900)


class StillGraph(NamedTuple):
    """The parts of a table's graph that stay while an agent moves between them."""

    graph: Graph
    ground: QImage
    writing: QImage


@dataclass(frozen=True)
class Picture:
    scene: Scene
    playhead: Playhead | None = None
    caption: str | None = None
    longest_side: float = 2000

    def __post_init__(self) -> None:
        object.__setattr__(self, "scene", titled(self.scene))

    @property
    def size(self) -> QSizeF:
        width, height = _GRAPH_WIDTH, _GRAPH_HEIGHT
        if self.scene.panes:
            width, height = self._size_of_panes()
        elif self.scene.grid:
            cells, (left, top, right, bottom) = self._placement(self.scene.grid).bounds, self._margins
            width, height = left + cells.width + right, top + cells.height + bottom
            width = max(width, _TITLE_WIDTH) if self.scene.title else width
        if self.caption is None:
            return QSizeF(width, height)
        return QSizeF(max(width, _CAPTION_WIDTH), height + _CAPTION_HEIGHT)

    @property
    def leaves_numbers_out(self) -> bool:
        """Of a table's graph, for want of room."""
        return leaves_numbers_out(self.scene, Rect(0, 0, _GRAPH_WIDTH, _GRAPH_HEIGHT), Medium(pens.FONT, _TYPE))

    def shapes(self, vector: bool = False) -> Iterator[Shape]:
        medium, area = Medium(pens.FONT, _TYPE, vector), self._area
        if self.scene.panes:
            pinned = self.scene.panes.pinned
            selection = Box.between(pinned, pinned) if isinstance(pinned, tuple) else None
            yield from world_in(self.scene, area, medium, Focus(self.playhead, pinned, selection))
        elif self.scene.grid:
            yield from grid_at(self.scene, self._centred(self.scene.grid, area), area, medium, self.playhead)
        else:
            yield from table_in(self.scene, area, medium, self.playhead)
        yield from self._caption_under(area)

    @property
    def _area(self) -> Rect:
        """All but the caption."""
        size = self.size
        return Rect(0, 0, size.width(), size.height() - (0 if self.caption is None else _CAPTION_HEIGHT))

    def _caption_under(self, area: Rect) -> Iterator[Shape]:
        if self.caption:
            text = pens.FONT.shortened(self.caption, _TYPE, area.width - 16)
            yield Text(Point(area.centre.x, area.bottom + _CAPTION_HEIGHT * 0.4), text, _TYPE, self.scene.theme.text)

    def _size_of_panes(self) -> tuple[float, float]:
        """As they would stand on a slide."""
        rows, columns = arrangement(self.scene, _SLIDE, _TYPE)
        one = Picture(pane_scenes(self.scene)[0], longest_side=self.longest_side / max(rows, columns)).size
        beside = shared_margins(self.scene, _TYPE)
        return columns * math.ceil(one.width()) + beside.right + 1, rows * math.ceil(one.height()) + beside.bottom + 1

    def _centred(self, world: World, area: Rect) -> Placement:
        inner, placement = area.within(self._margins), self._placement(world)
        return replace(placement, x=round(inner.centre.x - placement.bounds.width / 2), y=round(inner.top))

    def _placement(self, world: World) -> Placement:
        return Placement(world.shape, max(min(_LARGEST_CELL, int(self.longest_side / max(world.shape))), 1))

    @property
    def _margins(self) -> Margins:
        return grid.margins(self.scene, _TYPE, legend=self.scene.has_legend)

    def paint(self, painter: QPainter, vector: bool) -> None:
        painter.fillRect(QRectF(QPointF(), self.size), pens.colour(self.scene.theme.canvas))
        draw(painter, self.shapes(vector), vector)

    def image(self, ratio: float = 2) -> QImage:
        return to_image(self.size, self.paint, ratio)

    def image_over(self, background: QImage) -> QImage:
        """Of a single grid. It is quick, given the same picture with no agent and an empty caption."""
        world, head, area = self.scene.grid, self.playhead, self._area
        assert world and head
        sheet = Sheet.of(self.scene, self._centred(world, area), area, Medium(pens.FONT, _TYPE))
        assert sheet
        image = background.copy()
        with QPainter(image) as painter:
            draw(painter, [*grid.cells_round_agent(sheet, head), *agent_at(sheet, head), *self._caption_under(area)])
        return image

    def layout_round(self, state: int) -> GraphLayout | None:
        """Of a single graph; `None` for any other picture."""
        if self.scene.panes or self.scene.grid or is_plotted(self.scene.world, self.scene.drawn_as):
            return None
        return graph_layout(self.scene, under_title(self.scene, self._area, Medium(pens.FONT, _TYPE)), state)

    def still_graph(self, layout: GraphLayout) -> StillGraph:
        medium, size = Medium(pens.FONT, _TYPE, is_clickable=False), self.size
        graph = Graph(self.scene, layout, medium)
        ground, writing = (blank_image(size.width(), size.height(), 1) for _ in range(2))
        ground.fill(pens.colour(self.scene.theme.canvas))
        with QPainter(ground) as painter:
            draw(painter, [grid.title_over(self.scene, self._area, medium)] if self.scene.title else [])
            draw(painter, graph.ground())
        with QPainter(writing) as painter:
            draw(painter, graph.writing())
        return StillGraph(graph, ground, writing)

    def image_between(self, still: StillGraph) -> QImage:
        """As quick as `image_over`, for a graph. No return may be on show, as that would move the labels."""
        image = still.ground.copy()
        with QPainter(image) as painter:
            draw(painter, [*still.graph.states_and_agent(self.playhead), *self._caption_under(self._area)])
            painter.drawImage(0, 0, still.writing)
        return image

    def file(self, ending: str) -> bytes:
        return to_bytes(ending, self.size, self.paint, self.scene.world.name)
