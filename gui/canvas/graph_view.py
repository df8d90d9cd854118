"""The transition graph on screen."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, Qt, Slot
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...model.picture import graph_handles
from ...model.picture.crowd.on_graph import agent_under
from ...model.picture.graph import Graph
from ...model.picture.graph_figures import GraphFigures
from ...model.picture.graph_layout import state_in_focus, table_layout
from ...model.picture.graph_parts import Part
from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Point, heading
from ...model.world import DIRECTIONS
from ..lab import Lab
from ..widgets.typed_field import commit_typing
from . import pens
from .announcing import announce
from .backend import draw
from .board import plain
from .canvas import ARROW_KEYS
from .graph_editing.editor import GraphEditor
from .graph_editing.gestures import Gestures
from .graph_editing.menu import menu_for
from .toolbox import Toolbox

_NUDGE = 12  # pixels


class GraphView(QWidget):
    def __init__(self, lab: Lab, toolbox: Toolbox) -> None:
        super().__init__()
        self._lab, self.type_size = lab, TYPE_SIZE
        self.editor = GraphEditor(self, lab, toolbox, lambda: self.graph.layout if self.graph else None)
        self._gestures = Gestures(self.editor)
        self._graph: Graph | None = None
        self._pointed_at: str | None = None  # the last state that was, so that the pointer can reach its labels
        self._clicked: Part | None = None  # a click may redraw a large table before the second of a double-click
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 140)
        self.setAccessibleName("Transition graph")
        self.setAccessibleDescription("Arrow keys go between states, and with Shift they move one.")
        for signal in (lab.stage.changed, lab.stage.moved, lab.stage.focused, self.editor.changed):
            signal.connect(self._redraw)
        for signal in (lab.document.changed, lab.document.interrupted, toolbox.changed):
            signal.connect(self._forget_the_gesture)

    @property
    def graph(self) -> Graph | None:
        area, kept = plain(QRectF(self.rect())), self._graph
        if kept and kept.layout.area == area and kept.medium.type_size == self.type_size:
            return kept
        stage, scene, pending = self._lab.stage, self._lab.stage.scene, self.editor.pending
        if pending and pending.same_dynamics(self._lab.document.world):
            scene = replace(scene, world=scene.world.placed_like(pending))
        elif pending:  # the figures are those of the table as it still is
            scene = replace(scene, world=pending, faded=True)
        near = GraphFigures(scene).name(stage.near)
        focus = state_in_focus(scene, self._pinned or near)
        self._graph = None
        if scene.table and (layout := table_layout(scene.table, area, focus)):
            head, medium = None if near is None else stage.playhead, Medium(pens.FONT, self.type_size)
            hovered = stage.hovered if isinstance(stage.hovered, str) and not pending else None
            self._graph = Graph(scene, layout, medium, head, stage.crowd, self._pinned, self._pointed_at, hovered)
        return self._graph

    @property
    def _pinned(self) -> str | None:
        pinned = self._lab.stage.pinned
        return pinned if isinstance(pinned, str) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._lab.stage.scene.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), pens.colour(theme.canvas))
            if graph := self.graph:
                if part := self.editor.in_hand:
                    draw(painter, graph_handles.in_hand(graph.layout, part, theme))
                draw(painter, graph.shapes(self._gestures.hint(graph)))
                draw(painter, self._gestures.shapes(graph))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._gestures.move(at := _point(event))
        if graph := self.graph:
            self.setCursor(self._gestures.cursor(graph))
            if not self._gestures.is_dragging:
                state = self._state_at(at)
                self._pointed_at = state or self._pointed_at
                self._lab.stage.hover(state)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._gestures.pointer = self._pointed_at = None
        self._lab.stage.hover(None)
        self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked = None
        if self._gestures.is_dragging:  # with another button
            self._cancel_drag()
        elif event.button() == Qt.MouseButton.LeftButton and commit_typing() and (graph := self.graph):
            self._gestures.press(graph, _point(event), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (graph := self.graph):
            if self._gestures.release(graph, _point(event)):
                self._click(graph, _point(event))
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        graph, table = self.graph, self.editor.table
        part = self._clicked or (graph and graph.part_at(_point(event)))
        if event.button() == Qt.MouseButton.LeftButton and table and part and table.contains(part.state):
            self.editor.retype(part)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.editor.table is None or self.editor.form or (graph := self.graph) is None:
            return
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        part = graph.part_at(Point(event.x(), event.y())) if is_by_mouse else self.editor.subject
        self.editor.take(part if part and part.action is not None else None)
        menu_for(self, self.editor, part).popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stage, key = self._lab.stage, Qt.Key(event.key())
        if self._gestures.is_dragging:
            if key == Qt.Key.Key_Escape:
                self._cancel_drag()
            return
        if stage.driver and stage.driver(event):
            return
        if key in ARROW_KEYS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if self._pinned:
                self.editor.nudge(self._pinned, heading(DIRECTIONS[ARROW_KEYS[key]]) * _NUDGE)
        elif key in ARROW_KEYS:
            self._pin_next(1 if key in (Qt.Key.Key_Right, Qt.Key.Key_Down) else -1)
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Return):
            self._choose(self._pinned if key == Qt.Key.Key_Return else None)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and (part := self.editor.subject):
            self.editor.delete(part)
        else:
            event.ignore()
            return
        if stage.pinned is not None:
            announce(self, stage.scene, stage.pinned)

    def _pin_next(self, step: int) -> None:
        if (table := self._lab.stage.scene.table) and table.states:
            now = table.states.get(self._pinned or "")
            self._pointed_at = None
            self.editor.take(None)
            self._lab.stage.select(list(table.states)[0 if now is None else (now + step) % len(table.states)])

    def _click(self, graph: Graph, at: Point) -> None:
        stage = self._lab.stage
        if stage.crowd and stage.click_agent(agent_under(graph.layout, stage.crowd, at)):
            return
        self._clicked = part = graph.part_at(at)
        if part and part.action is not None and self.editor.table:
            self.editor.take(part)
        else:
            self._choose(part.state if part and part.action is None else None)

    def _choose(self, name: str | None) -> None:
        self.editor.take(None)
        if not self._lab.stage.click(name):
            self._lab.stage.select(name)

    def _state_at(self, at: Point) -> str | None:
        """One that is still being drawn is not yet in the world."""
        state = self.graph.layout.state_at(at) if self.graph else None
        return state if state is not None and self._lab.document.world.contains(state) else None

    @Slot()
    def _forget_the_gesture(self) -> None:
        self._gestures.cancel()
        self._clicked = None

    def _cancel_drag(self) -> None:
        self._forget_the_gesture()
        self.editor.cancel()

    @Slot()
    def _redraw(self) -> None:
        self._graph = None
        self.update()


def _point(event: QMouseEvent) -> Point:
    return Point(event.position().x(), event.position().y())
