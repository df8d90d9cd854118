"""A `Placement` as a widget needs it: in Qt's points and rectangles, and fitted, zoomed and panned."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF

from ...model.picture.placement import Placement
from ...model.picture.plane import Point, Rect
from ...model.world import Position
from ...model.world.geometry import Box

LARGEST_CELL = 400.0


@dataclass(frozen=True)
class Board:
    shape: Position
    cell: float
    x: float = 0.0
    y: float = 0.0

    @classmethod
    def fitted(cls, shape: Position, area: QRectF, ratio: float = 1.0, largest: float = 170) -> "Board":
        cell = max(min(area.height() / shape[0], area.width() / shape[1], largest), 0.01)
        if cell * ratio >= 8:
            cell = math.floor(cell * ratio) / ratio
        centre = area.center()
        return cls(shape, cell, centre.x() - cell * shape[1] / 2, centre.y() - cell * shape[0] / 2).snapped(ratio)

    def snapped(self, ratio: float) -> "Board":
        """On whole device pixels, so that lines are sharp."""
        cell = round(self.cell * ratio) / ratio if self.cell * ratio >= 8 else self.cell
        return Board(self.shape, cell, round(self.x * ratio) / ratio, round(self.y * ratio) / ratio)

    def zoomed(self, cell: float, about: QPointF) -> "Board":
        factor = cell / self.cell
        x, y = about.x() + (self.x - about.x()) * factor, about.y() + (self.y - about.y()) * factor
        return Board(self.shape, cell, x, y)

    def shifted(self, by: QPointF) -> "Board":
        return replace(self, x=self.x + by.x(), y=self.y + by.y())

    def panned(self, by: QPointF, area: QRectF) -> "Board":
        """Moved, but never out of sight."""
        keep = 60
        x = min(max(self.x + by.x(), area.left() + keep - self.cell * self.shape[1]), area.right() - keep)
        y = min(max(self.y + by.y(), area.top() + keep - self.cell * self.shape[0]), area.bottom() - keep)
        return replace(self, x=x, y=y)

    @cached_property
    def placement(self) -> Placement:
        return Placement(self.shape, self.cell, self.x, self.y)

    @property
    def bounds(self) -> QRectF:
        return QRectF(*self.placement.bounds)

    def point(self, at: tuple[float, float], across: float = 0.5, down: float = 0.5) -> QPointF:
        return QPointF(*self.placement.point(at, across, down))

    def rect(self, at: Position) -> QRectF:
        return QRectF(*self.placement.rect(at))

    def span(self, box: Box) -> QRectF:
        return QRectF(*self.placement.span(box))

    def locate(self, point: QPointF) -> tuple[float, float]:
        return self.placement.locate(Point(point.x(), point.y()))


def plain(rect: QRectF) -> Rect:
    return Rect(rect.x(), rect.y(), rect.width(), rect.height())
