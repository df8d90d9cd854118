"""Where a grid's cells are in a picture."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF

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

    def panned(self, by: QPointF, area: QRectF) -> "Board":
        """Moved, but never out of sight."""
        keep = 60
        x = min(max(self.x + by.x(), area.left() + keep - self.cell * self.shape[1]), area.right() - keep)
        y = min(max(self.y + by.y(), area.top() + keep - self.cell * self.shape[0]), area.bottom() - keep)
        return replace(self, x=x, y=y)

    @property
    def bounds(self) -> QRectF:
        return QRectF(self.x, self.y, self.cell * self.shape[1], self.cell * self.shape[0])

    def point(self, at: tuple[float, float], across: float = 0.5, down: float = 0.5) -> QPointF:
        return QPointF(self.x + (at[1] + across) * self.cell, self.y + (at[0] + down) * self.cell)

    def rect(self, at: Position) -> QRectF:
        return QRectF(self.x + at[1] * self.cell, self.y + at[0] * self.cell, self.cell, self.cell)

    def span(self, box: Box) -> QRectF:
        return self.rect(box.corner).united(self.rect((box.bottom, box.right)))

    def locate(self, point: QPointF) -> tuple[float, float]:
        """The row and column under a point, with their fractions; perhaps off the grid."""
        return (point.y() - self.y) / self.cell, (point.x() - self.x) / self.cell

    def visible(self, area: QRectF) -> Box | None:
        corners = (*self.locate(area.topLeft()), *self.locate(area.bottomRight()))
        return Box(*(math.floor(number) for number in corners)).within(self.shape)
