"""Where a grid's cells are in a picture."""

import math
from dataclasses import dataclass

from ..world import Position
from ..world.geometry import Box
from .plane import Point, Rect


@dataclass(frozen=True)
class Placement:
    shape: Position  # rows and columns
    cell: float  # the side of one
    x: float = 0.0  # of the top left corner
    y: float = 0.0

    @property
    def bounds(self) -> Rect:
        return Rect(self.x, self.y, self.cell * self.shape[1], self.cell * self.shape[0])

    def point(self, at: tuple[float, float], across: float = 0.5, down: float = 0.5) -> Point:
        """A point in a cell, by default its middle."""
        return Point(self.x + (at[1] + across) * self.cell, self.y + (at[0] + down) * self.cell)

    def rect(self, at: Position) -> Rect:
        return Rect(*self.point(at, 0, 0), self.cell, self.cell)

    def span(self, box: Box) -> Rect:
        rows, columns = box.shape
        return Rect(*self.point(box.corner, 0, 0), columns * self.cell, rows * self.cell)

    def locate(self, point: Point) -> tuple[float, float]:
        """The row and column under a point, with their fractions; perhaps off the grid."""
        return (point.y - self.y) / self.cell, (point.x - self.x) / self.cell

    def visible(self, area: Rect) -> Box | None:
        corners = (*self.locate(Point(area.left, area.top)), *self.locate(Point(area.right, area.bottom)))
        return Box(*map(math.floor, corners)).within(self.shape)
