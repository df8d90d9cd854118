"""A table's layers side by side. The graph or plot that answers the pointer stands in the current pane."""

from PySide6.QtCore import QRect, QRectF, Slot
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...model.picture import grid
from ...model.picture.fitted import table_in
from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Margins, Point, Rect
from ...model.picture.side_by_side import around, current_pane_mark, pane_scenes, rooms_in, shared
from ..canvas import pens
from ..canvas.backend import blank_image, draw
from ..canvas.board import plain
from ..lab import Lab


class TablePanes(QWidget):
    def __init__(self, lab: Lab, live: QWidget) -> None:
        super().__init__()
        self._lab, self._live, self.type_size = lab, live, TYPE_SIZE
        self._picture: tuple[tuple[object, ...], QImage] | None = None
        live.setParent(self)
        self.setMinimumSize(200, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for signal in (lab.stage.changed, lab.stage.focused):
            signal.connect(self.arrange)

    @property
    def rooms(self) -> list[Rect]:
        return rooms_in(self._lab.stage.scene, plain(QRectF(self.rect())), self.type_size)

    @Slot()
    def arrange(self) -> None:
        if self._lab.document.grid or (scene := self._lab.stage.scene).grid:
            return
        title_height = grid.TITLE_HEIGHT * self.type_size if scene.panes else 0
        room = self.rooms[scene.pane_index].within(Margins(0, title_height, 0, 0))
        self._live.setGeometry(QRect(*map(round, room)))
        if scene.panes:
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, room in enumerate(self.rooms if self._lab.stage.scene.panes else ()):
            if room.holds(Point(event.position().x(), event.position().y())):
                self._lab.stage.choose_pane(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        stage, ratio = self._lab.stage, self.devicePixelRatioF()
        if stage.scene.panes is None:
            return
        key = (stage.scene, stage.pinned, self.size(), ratio, self.type_size)
        if self._picture is None or self._picture[0] != key:
            image = blank_image(self.width(), self.height(), ratio)
            image.fill(pens.colour(stage.scene.theme.canvas))
            with QPainter(image) as painter:
                self._paint_panes(painter)
            self._picture = (key, image)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture[1])

    def _paint_panes(self, painter: QPainter) -> None:
        scene, pinned, medium = self._lab.stage.scene, self._lab.stage.pinned, Medium(pens.FONT, self.type_size)
        for index, (pane, room) in enumerate(zip(pane_scenes(scene), self.rooms, strict=True)):
            if index == scene.pane_index:
                draw(painter, current_pane_mark(grid.title_over(pane, room, medium), scene.theme, medium))
            else:
                state = pane.problem.states.find(pinned, pane.near) if pane.problem and pinned else None
                draw(painter, table_in(pane, room, medium, None, state))
        draw(painter, shared(scene, around(self.rooms), plain(QRectF(self.rect())), medium))
