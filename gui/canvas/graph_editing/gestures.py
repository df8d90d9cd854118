"""What the pointer does on a graph that can be edited: a drag moves a state, or from a handle draws a transition."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ....model.picture import graph_handles
from ....model.picture.graph import Graph
from ....model.picture.graph_handles import HANDLE
from ....model.picture.graph_parts import Part
from ....model.picture.plane import Point
from ....model.picture.shapes import Shape
from .editor import GraphEditor

_REACH = HANDLE + 3


@dataclass
class _Press:
    at: Point
    part: Part | None  # what a drag would move, or draw from
    draws: bool
    grip: Point  # from the pointer to the middle of the state
    is_a_drag: bool = False


class Gestures:
    def __init__(self, editor: GraphEditor) -> None:
        self._editor = editor
        self.pointer: Point | None = None
        self._press: _Press | None = None

    @property
    def is_dragging(self) -> bool:
        return self._press is not None and self._press.is_a_drag

    def press(self, graph: Graph, at: Point, with_shift: bool) -> None:
        self.pointer = at
        part, is_on_handle = self._under_pointer(graph)
        grip = graph.layout.states[part.state] - at if part else Point()
        self._press = _Press(at, part, is_on_handle or with_shift or not self._editor.can_move, grip)

    def move(self, at: Point) -> None:
        self.pointer, press = at, self._press
        if press and press.part:
            press.is_a_drag |= math.dist(at, press.at) >= QApplication.startDragDistance()
            if press.is_a_drag and not press.draws:
                self._editor.carry(press.part.state, at + press.grip)

    def release(self, graph: Graph, at: Point) -> bool:
        """Whether it was a plain click."""
        press, self._press = self._press, None
        if press is None or press.part is None or not press.is_a_drag:
            return press is not None
        if not press.draws:
            self._editor.put_down()
        elif graph.layout.area.holds(at):
            self._editor.draw(press.part, graph.layout.state_at(at, HANDLE) or at)
        return False

    def cancel(self) -> None:
        self._press = None

    def shapes(self, graph: Graph) -> Iterator[Shape]:
        layout, theme, press = graph.layout, graph.scene.theme, self._press
        if self.pointer is None or self._editor.form:
            return
        if press and press.part and press.is_a_drag:
            if press.draws and press.part.state in layout.states:
                yield from graph_handles.being_drawn(layout, press.part, self.pointer, theme)
            return
        part, is_on_handle = self._under_pointer(graph)
        if part:
            yield from graph_handles.handle(graph_handles.handle_of(layout, part, self.pointer), theme, is_on_handle)

    def hint(self, graph: Graph) -> str:
        press = self._press
        if self.pointer is None or self._editor.form or self._editor.table is None:
            return ""
        if press and press.is_a_drag:
            return "Let go on a state, or on empty space for a new one. Esc cancels." if press.draws else ""
        part, is_on_handle = self._under_pointer(graph)
        if part and is_on_handle:
            return f"Drag to a state, or to empty space, to add {'an action' if part.action is None else 'an outcome'}."
        if part:
            moving = "Drag it to move it. " if self._editor.can_move else ""
            return f"{moving}Drag + to draw a transition. Double-click to rename."
        if graph.part_at(self.pointer):
            return "Double-click to edit. Click and press Delete to remove."
        return "" if graph.notes else "Point at a state to move it, or to draw a transition from it."

    def cursor(self, graph: Graph) -> Qt.CursorShape:
        if self._press and self._press.is_a_drag:
            return Qt.CursorShape.CrossCursor if self._press.draws else Qt.CursorShape.ClosedHandCursor
        part, is_on_handle = self._under_pointer(graph)
        if is_on_handle:
            return Qt.CursorShape.CrossCursor
        return Qt.CursorShape.OpenHandCursor if part and self._editor.can_move else Qt.CursorShape.ArrowCursor

    def _under_pointer(self, graph: Graph) -> tuple[Part | None, bool]:
        """The state or action that shows its handle, and whether the pointer is on that."""
        layout, pointer = graph.layout, self.pointer
        if pointer is None or self._editor.table is None:
            return None, False
        if action := layout.dot_at(pointer, HANDLE):
            return action, True
        if (state := layout.state_at(pointer, _REACH + 4)) is None:
            return None, False
        from_the_rim = math.dist(pointer, layout.states[state]) - layout.radius
        if from_the_rim > 0 and graph.label_at(pointer):
            return None, False
        return Part(state), from_the_rim > 4 - HANDLE
