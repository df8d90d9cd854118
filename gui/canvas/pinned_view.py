"""Design A, beside the canvas."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from ...model.picture.fitted import table_in
from ...model.picture.medium import Medium
from ...model.picture.scene import Scene
from ..lab import Lab
from . import pens
from .backend import draw
from .board import plain
from .view import GridView


class PinnedView(GridView):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._scene: Scene | None = None
        self.setAccessibleName("Design A")

    @property
    def scene(self) -> Scene:
        return self._scene or self.lab.stage.scene

    def show_scene(self, scene: Scene | None) -> None:
        self._scene = scene
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene.grid:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), pens.colour(self.scene.theme.canvas))
            draw(painter, table_in(self.scene, plain(QRectF(self.rect())), Medium(pens.FONT, self.type_size)))
