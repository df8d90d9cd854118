"""A scene as a still picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from ...model.picture import grid
from ...model.picture.fitted import Focus, grid_at, table_in, world_in
from ...model.picture.graph import leaves_numbers_out
from ...model.picture.medium import Medium
from ...model.picture.placement import Placement
from ...model.picture.plane import Margins, Point, Rect
from ...model.picture.scene import Playhead, Scene
from ...model.picture.shapes import Shape, Text
from ...model.picture.side_by_side import arrangement, pane_scenes, shared_margins, titled
from ...model.world import World
from ...model.world.geometry import Box
from ..canvas import pens
from ..canvas.backend import draw
from .pages import to_bytes, to_image

TYPE = 14.0
_LARGEST_CELL = 96
_CAPTION_HEIGHT, _CAPTION_WIDTH = 34.0, 560.0
_GRAPH_WIDTH, _GRAPH_HEIGHT = 700.0, 520.0
_TITLE_WIDTH = 360.0
_SLIDE = Rect(0, 0, 1600, 900)


@dataclass(frozen=True)
class Picture:
    scene: Scene
    playhead: Playhead | None = None
    caption: str | None = None
    longest_side: float = 2000

    def __post_init__(self) -> None:
        object.__setattr__(self, "scene", titled(self.scene))

    @cached_property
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
        return leaves_numbers_out(self.scene, Rect(0, 0, _GRAPH_WIDTH, _GRAPH_HEIGHT), Medium(pens.FONT, TYPE))

    def shapes(self, vector: bool = False) -> Iterator[Shape]:
        medium, area = Medium(pens.FONT, TYPE, vector), self.area
        if self.scene.panes:
            pinned = self.scene.panes.pinned
            selection = Box.between(pinned, pinned) if isinstance(pinned, tuple) else None
            yield from world_in(self.scene, area, medium, Focus(self.playhead, pinned, selection))
        elif self.scene.grid:
            yield from grid_at(self.scene, self.centred(self.scene.grid, area), area, medium, self.playhead)
        else:
            yield from table_in(self.scene, area, medium, self.playhead)
        yield from self.caption_under(area)

    @property
    def area(self) -> Rect:
        """All but the caption."""
        size = self.size
        return Rect(0, 0, size.width(), size.height() - (0 if self.caption is None else _CAPTION_HEIGHT))

    def caption_under(self, area: Rect) -> Iterator[Shape]:
        if self.caption:
            text = pens.FONT.shortened(self.caption, TYPE, area.width - 16)
            yield Text(Point(area.centre.x, area.bottom + _CAPTION_HEIGHT * 0.4), text, TYPE, self.scene.theme.text)

    def _size_of_panes(self) -> tuple[float, float]:
        """As they would stand on a slide."""
        rows, columns = arrangement(self.scene, _SLIDE, TYPE)
        one = Picture(pane_scenes(self.scene)[0], longest_side=self.longest_side / max(rows, columns)).size
        beside = shared_margins(self.scene, TYPE)
        return columns * math.ceil(one.width()) + beside.right + 1, rows * math.ceil(one.height()) + beside.bottom + 1

    def centred(self, world: World, area: Rect) -> Placement:
        inner, placement = area.within(self._margins), self._placement(world)
        return replace(placement, x=round(inner.centre.x - placement.bounds.width / 2), y=round(inner.top))

    def _placement(self, world: World) -> Placement:
        return Placement(world.shape, max(min(_LARGEST_CELL, int(self.longest_side / max(world.shape))), 1))

    @property
    def _margins(self) -> Margins:
        return grid.margins(self.scene, TYPE, legend=self.scene.has_legend)

    def paint(self, painter: QPainter, vector: bool) -> None:
        painter.fillRect(QRectF(QPointF(), self.size), pens.colour(self.scene.theme.canvas))
        draw(painter, self.shapes(vector), vector)

    def image(self, ratio: float = 2) -> QImage:
        return to_image(self.size, self.paint, ratio)

    def file(self, ending: str) -> bytes:
        return to_bytes(ending, self.size, self.paint, self.scene.world.name)
