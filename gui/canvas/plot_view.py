"""A table of numbered states on screen: a cached picture of its plot, and what moves on top of it."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Point
from ...model.picture.state_plot.crowd import agent_under
from ...model.picture.state_plot.layout import PlotLayout, plot_layout
from ...model.picture.state_plot.plot import moving, pointed_at, standing_still
from ...model.world.policies import StateKey
from ..lab import Lab
from . import pens
from .announcing import announce
from .backend import blank_image, draw
from .board import plain

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_LEAP = 10  # states, with Shift


class PlotView(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self.type_size = lab, TYPE_SIZE
        self._drawn: tuple[PlotLayout, float] | None = None  # what `_still` is a picture of, and how finely
        self._still = QImage()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 140)
        self.setAccessibleName("Values and policy, plotted against the state")
        self.setAccessibleDescription("Arrow keys move between states, and with Shift ten at a time.")
        for signal in (lab.stage.changed, lab.stage.moved, lab.stage.focused):
            signal.connect(self.update)

    @property
    def plot(self) -> PlotLayout | None:
        return plot_layout(self._lab.stage.scene, plain(QRectF(self.rect())), Medium(pens.FONT, self.type_size))

    def paintEvent(self, event: QPaintEvent) -> None:
        stage, layout = self._lab.stage, self.plot
        with QPainter(self) as painter:
            if layout is None:
                painter.fillRect(self.rect(), pens.colour(stage.scene.theme.canvas))
                return
            painter.drawImage(0, 0, self._picture_of(layout))
            draw(painter, moving(layout, stage.playhead, stage.crowd))
            draw(painter, pointed_at(layout, stage.crowd, self._place_of(stage.pinned), self._place_of(stage.hovered)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._lab.stage.hover(self._name_at(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._lab.stage.hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        stage, layout, point = self._lab.stage, self.plot, Point(event.position().x(), event.position().y())
        if not (layout and stage.crowd and stage.click_agent(agent_under(layout, stage.crowd, point))):
            self._choose(self._name_at(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stage, layout, key = self._lab.stage, self.plot, Qt.Key(event.key())
        if layout is None or (stage.driver and stage.driver(event)):
            return
        if key in _STEPS:
            places, leaps = layout.plotted.places, event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            stage.select(
                places.names[places.beside(self._place_of(stage.pinned), _STEPS[key] * (_LEAP if leaps else 1))]
            )
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
            self._choose(stage.pinned if key == Qt.Key.Key_Return else None)
        else:
            event.ignore()
            return
        if stage.pinned is not None:
            announce(self, stage.scene, stage.pinned)

    def _picture_of(self, layout: PlotLayout) -> QImage:
        ratio = self.devicePixelRatioF()
        if self._drawn != (layout, ratio):
            self._drawn, self._still = (layout, ratio), blank_image(self.width(), self.height(), ratio)
            self._still.fill(pens.colour(layout.scene.theme.canvas))
            with QPainter(self._still) as painter:
                draw(painter, standing_still(layout))
        return self._still

    def _choose(self, name: StateKey | None) -> None:
        if not self._lab.stage.click(name):
            self._lab.stage.select(name)

    def _place_of(self, name: StateKey | None) -> int | None:
        layout = self.plot
        return next(iter(layout.plotted.places_of([name])), None) if layout and name is not None else None

    def _name_at(self, event: QMouseEvent) -> str | None:
        layout = self.plot
        return layout.name_at(Point(event.position().x(), event.position().y())) if layout else None
