"""What tools draw their previews on, and icons made of the same drawings."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...model.picture.colours import Theme
from ...model.picture.shapes import SIDE
from ...model.picture.sheet import Sheet
from ...model.world import Position, World
from ...model.world.geometry import Box
from .backend import blank_image
from .board import Board

__all__ = ["Drawing", "Surface", "blank_image", "draw_in", "picture"]

Drawing = Callable[..., None]  # takes a painter, a theme and hashable details, and fills a square of 100


@dataclass(frozen=True, eq=False)
class Surface:
    painter: QPainter
    sheet: Sheet
    board: Board
    has_the_agent: bool = True  # of layers side by side, only one does

    @property
    def world(self) -> World:
        return self.sheet.world

    @property
    def theme(self) -> Theme:
        return self.sheet.theme

    @property
    def box(self) -> Box:
        """The cells in sight."""
        return self.sheet.box

    def stamp(self, cells: Iterable[Position], drawing: Drawing, *details: Hashable) -> None:
        for at in cells:
            draw_in(self.painter, self.board.rect(at), drawing, self.theme, *details)


def draw_in(painter: QPainter, square: QRectF, drawing: Drawing, theme: Theme, *details: Hashable) -> None:
    painter.save()
    painter.translate(square.topLeft())
    painter.scale(square.width() / SIDE, square.height() / SIDE)
    drawing(painter, theme, *details)
    painter.restore()


@lru_cache(maxsize=128)
def picture(side: float, ratio: float, drawing: Drawing, theme: Theme, *details: Hashable) -> QImage:
    image = blank_image(side, side, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_in(painter, QRectF(0, 0, side, side), drawing, theme, *details)
    return image
