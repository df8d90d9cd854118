"""Draw a scene with any painter."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ...model.picture.scene import Scene
from ...model.world import World
from . import frame, pens
from .board import Board
from .graph import paint_graph
from .layers import LAYERS
from .surface import Surface, blank_image

TYPE_SIZE = 12.0


def surface_for(painter: QPainter, scene: Scene, board: Board, area: QRectF, vector: bool = False) -> Surface | None:
    box = board.visible(area)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    return Surface(painter, scene, scene.world, board, box, vector) if box and isinstance(scene.world, World) else None


def paint_cells(painter: QPainter, scene: Scene, board: Board, area: QRectF, vector: bool = False) -> None:
    if surface := surface_for(painter, scene, board, area, vector):
        for layer in LAYERS:
            layer(surface)


def paint_grid(
    painter: QPainter, scene: Scene, board: Board, area: QRectF, type_size: float = TYPE_SIZE, vector: bool = False
) -> None:
    """The cells, with their labels and the legend."""
    inner = area.marginsRemoved(frame.margins(scene, type_size, legend=scene.shading is not None))
    painter.fillRect(area, pens.colour(scene.theme.canvas))
    painter.save()
    if not inner.adjusted(-1, -1, 1, 1).contains(board.bounds):
        painter.setClipRect(inner)
    paint_cells(painter, scene, board, inner, vector)
    painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    frame.paint_labels(painter, scene, board, inner, type_size)
    frame.paint_legend(painter, scene, board.bounds.intersected(inner), area, type_size)


def thumbnail(scene: Scene, width: int, height: int, ratio: float) -> QImage:
    """The cells alone, on a rounded card."""
    image, area = blank_image(width, height, ratio), QRectF(0, 0, width, height)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pens.fill(painter, scene.theme.canvas)
        painter.drawRoundedRect(area, 8, 8)
        if isinstance(scene.world, World):
            paint_cells(painter, scene, Board.fitted(scene.world.shape, area.adjusted(5, 5, -5, -5), ratio, 60), area)
        else:
            painter.scale(0.3, 0.3)
            paint_graph(painter, scene, QRectF(0, 0, width / 0.3, height / 0.3), TYPE_SIZE)
    return image
