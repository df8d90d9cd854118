"""A small picture of a world, in which places are chosen by a click or with the keyboard."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ...model.picture import grid
from ...model.picture.fitted import table_in
from ...model.picture.graph_layout import graph_layout
from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Point, Rect
from ...model.picture.scene import Scene
from ...model.picture.shapes import Fill, Group, Pen, Rectangle, Shape
from ...model.picture.state_plot.layout import plot_layout
from ...model.picture.state_plot.numbering import is_plotted
from ...model.world import DIRECTIONS, Position
from ...model.world.policies import StateKey
from ..canvas.backend import draw
from ..canvas.board import Board, plain
from ..canvas.canvas import ARROW_KEYS
from ..canvas.pens import FONT

_LARGEST_CELL = 96
_GRAPH_SCALE = 0.75  # a graph is laid out larger, or its labels would run into each other


class PlacePicker(QWidget):
    picked = Signal(object)

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self._cursor: StateKey | None = None  # the keyboard's place; a large graph is drawn round it
        self.setMinimumSize(500, 330)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("The question's picture")
        self.setAccessibleDescription("Arrow keys move between places, and Space chooses one.")

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.update()

    def board(self, shape: Position) -> Board:
        inner = plain(QRectF(self.rect())).inset(4).within(grid.margins(self.scene, TYPE_SIZE, legend=False))
        return Board.fitted(shape, QRectF(*inner), self.devicePixelRatioF(), _LARGEST_CELL)

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, area, medium = self.scene, plain(QRectF(self.rect())), Medium(FONT)
        shapes: list[Shape] = [Rectangle(area, 8, Fill(scene.theme.canvas))]
        if scene.grid:
            placement = self.board(scene.grid.shape).placement
            shapes += grid.framed(scene, placement, area, medium)
            if self.hasFocus() and isinstance(self._cursor, tuple):
                shapes.append(Rectangle(placement.rect(self._cursor), 4, pen=Pen(scene.theme.text, 2, dashes=(2, 2))))
        else:
            shapes.append(Group(list(table_in(scene, self._graph_area, medium, None, self._state)), scale=_GRAPH_SCALE))
        with QPainter(self) as painter:
            draw(painter, shapes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place_at(event)) is not None:
            self._cursor = place
            self.picked.emit(place)
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_KEYS:
            self._cursor = self._beside_the_cursor(DIRECTIONS[ARROW_KEYS[Qt.Key(event.key())]])
            self.update()
        elif event.key() == Qt.Key.Key_Space and self._cursor is not None:
            self.picked.emit(self._cursor)
        else:
            event.ignore()

    @property
    def _graph_area(self) -> Rect:
        return Rect(0, 0, self.width() / _GRAPH_SCALE, self.height() / _GRAPH_SCALE)

    @property
    def _state(self) -> int | None:
        problem = self.scene.drawn_problem
        return problem.states.find(self._cursor) if problem and self._cursor is not None else None

    def _place_at(self, event: QMouseEvent) -> StateKey | None:
        scene, point = self.scene, event.position()
        if scene.grid:
            row, column = self.board(scene.grid.shape).locate(point)
            at = (int(row // 1), int(column // 1))
            return at if scene.grid.contains(at) else None
        spot = Point(point.x(), point.y()) * (1 / _GRAPH_SCALE)
        if is_plotted(scene.world, scene.drawn_as):
            plot = plot_layout(scene, self._graph_area, Medium(FONT))
            return plot.name_at(spot) if plot else None
        layout = graph_layout(scene, self._graph_area, self._state)
        return layout.state_at(spot) if layout else None

    def _beside_the_cursor(self, way: Position) -> StateKey:
        problem = self.scene.drawn_problem
        assert problem
        if self._cursor is None:
            return problem.states.key(0)
        if isinstance(self._cursor, str):
            names = list(problem.world.place_names())
            return names[(problem.states.place(self._cursor) + sum(way)) % len(names)]
        at = (self._cursor[0] + way[0], self._cursor[1] + way[1])
        return at if problem.world.contains(at) else self._cursor
