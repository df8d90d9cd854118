"""The cells of a world alone, for dialogs and previews."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...model.picture import grid
from ...model.picture.fitted import table_in
from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Rect
from ...model.picture.scene import Scene
from ...model.picture.shapes import Fill, Group, Rectangle
from ...model.picture.sheet import Sheet
from .backend import blank_image, draw
from .board import Board, plain
from .pens import FONT

__all__ = ["TYPE_SIZE", "paint_cells", "thumbnail"]

_SMALL_GRAPH = 0.3  # a thumbnail's graph is laid out large, and shrunk by this


def paint_cells(painter: QPainter, scene: Scene, board: Board, area: QRectF) -> None:
    if sheet := Sheet.of(scene, board.placement, plain(area), Medium(FONT)):
        draw(painter, grid.cells(sheet))


def thumbnail(scene: Scene, width: int, height: int, ratio: float) -> QImage:
    """On a rounded card."""
    image, area = blank_image(width, height, ratio), QRectF(0, 0, width, height)
    with QPainter(image) as painter:
        draw(painter, [Rectangle(plain(area), 8, Fill(scene.theme.canvas))])
        if scene.grid:
            paint_cells(painter, scene, Board.fitted(scene.grid.shape, area.adjusted(5, 5, -5, -5), ratio, 60), area)
        else:
            graph = table_in(scene, Rect(0, 0, width / _SMALL_GRAPH, height / _SMALL_GRAPH), Medium(FONT))
            draw(painter, [Group(list(graph), scale=_SMALL_GRAPH)])
    return image
