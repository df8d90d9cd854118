"""A scene as a still picture."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from ...model.picture.scene import Marks, Overlay, Playhead, Scene
from ...model.world import World
from ..canvas import frame, pens
from ..canvas.agent import AgentPainter
from ..canvas.board import Board
from ..canvas.graph import paint_graph
from ..canvas.render import paint_grid, surface_for
from .pages import to_bytes, to_image

_TYPE = 14.0
_CAPTION = 34.0
_GRAPH = QSizeF(700, 520)


@dataclass(frozen=True)
class Picture:
    scene: Scene
    playhead: Playhead | None = None
    caption: str | None = None
    longest_side: float = 2000

    @property
    def size(self) -> QSizeF:
        size = _GRAPH
        if isinstance(self.scene.world, World):
            size = self._board.bounds.size().grownBy(frame.margins(self.scene, _TYPE, self.scene.shading is not None))
        return size if self.caption is None else QSizeF(max(size.width(), 560), size.height() + _CAPTION)

    @property
    def _board(self) -> Board:
        assert isinstance(self.scene.world, World)
        shape = self.scene.world.shape
        return Board(shape, max(min(96, int(self.longest_side / max(shape))), 1))

    def paint(self, painter: QPainter, vector: bool) -> None:
        scene, whole = self.scene, QRectF(QPointF(), self.size)
        area = whole.adjusted(0, 0, 0, -_CAPTION * (self.caption is not None))
        painter.fillRect(whole, pens.colour(scene.theme.canvas))
        if isinstance(scene.world, World):
            self._paint_grid(painter, area, vector)
        else:
            paint_graph(painter, scene, area, _TYPE, self.playhead)
        if self.caption:
            text = pens.shortened(self.caption, _TYPE, whole.width() - 16)
            pens.write(
                painter, QPointF(whole.center().x(), area.bottom() + _CAPTION * 0.4), text, _TYPE, scene.theme.text
            )

    def _paint_grid(self, painter: QPainter, area: QRectF, vector: bool) -> None:
        inner = area.marginsRemoved(frame.margins(self.scene, _TYPE, self.scene.shading is not None))
        board = replace(self._board, x=round(inner.center().x() - self._board.bounds.width() / 2), y=round(inner.top()))
        paint_grid(painter, self.scene, board, area, _TYPE, vector)
        if self.playhead and (surface := surface_for(painter, self.scene, board, inner, vector)):
            AgentPainter(surface, self.playhead).paint()

    def image(self, ratio: float = 2) -> QImage:
        return to_image(self.size, self.paint, ratio)

    def file(self, ending: str) -> bytes:
        return to_bytes(ending, self.size, self.paint, self.scene.world.name)


def blank(scene: Scene) -> Scene:
    """The world alone, with its rewards if they were on show."""
    return replace(scene, overlays=scene.overlays & Overlay.REWARDS, shading=None, marks=Marks(), revealed=None)
