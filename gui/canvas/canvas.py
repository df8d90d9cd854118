"""The grid that is edited: it turns mouse and keyboard into gestures of the tool in hand."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt, Signal, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication

from ...model.picture.crowd.on_grid import agent_under, followed_head
from ...model.picture.plane import Point
from ...model.world import DIRECTIONS, Position, World
from ...model.world.geometry import Box
from ..lab import Lab
from ..widgets.basics import describe
from .announcing import announce
from .surface import Surface
from .toolbox import Toolbox
from .tools.base import Pointer, Tool
from .tools.selecting import Stamp
from .view import GridView, paint_focus

ARROW_KEYS = {Qt.Key.Key_Up: "up", Qt.Key.Key_Right: "right", Qt.Key.Key_Down: "down", Qt.Key.Key_Left: "left"}
_SHIFT, _ALT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier


class Canvas(GridView):
    released = Signal()  # a gesture is over

    def __init__(self, lab: Lab, toolbox: Toolbox) -> None:
        super().__init__(lab)
        self._toolbox = toolbox
        self._pointer: Pointer | None = None
        self._active: Tool | None = None
        self._button = Qt.MouseButton.NoButton
        self._grabbed: QPointF | None = None
        self._pressed_at: QPointF | None = None  # with Inspect, until that turns out to be a drag
        self._cursor: Position = (0, 0)  # the keyboard's
        self._pane = 0  # that the pointer is in
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        describe(self, "Grid")
        self.setToolTip("")
        self.setAccessibleDescription("Arrow keys move between cells, and Enter uses the tool in hand.")
        lab.stage.moved.connect(self._follow_agent)
        lab.document.changed.connect(self._stay_if_edited)
        for signal in (lab.stage.focused, toolbox.changed):
            signal.connect(self.update)
        # A gesture is built on the world that it began with, which these take away.
        lab.document.replaced.connect(self._drop_gesture)
        lab.document.interrupted.connect(self._drop_gesture)

    def is_painting(self) -> bool:
        return self._active is not None

    def paint_over(self, surface: Surface) -> None:
        pointer = self._pointer if self._pointer and self._pointer.inside else None
        pointer = pointer if pointer and surface.world.contains(pointer.cell) else None
        paint_focus(surface, self.lab, pointer.cell if pointer else None)
        stage = self.lab.stage
        busy = self._active or stage.picker or (stage.playhead and stage.playhead.choosing)
        if pointer and not busy:
            self._toolbox.tool.preview(surface, pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._button != Qt.MouseButton.NoButton:
            return
        self._button = event.button()
        pointer = self.pointer_at(event)
        is_in_another_pane = self.scene.panes is not None and self._pane != self.scene.pane_index
        if is_in_another_pane and event.button() != Qt.MouseButton.MiddleButton:
            self.lab.stage.choose_pane(self._pane)
        if event.button() == Qt.MouseButton.MiddleButton or not pointer.inside:
            self._grabbed = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            if event.button() == Qt.MouseButton.LeftButton and not is_in_another_pane:
                self.lab.stage.select(None)
        elif self._toolbox.tool is self._toolbox.inspect and not event.modifiers() & _ALT:
            self._pressed_at = event.position()
        elif event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._press(pointer, picking=bool(event.modifiers() & _ALT))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            if (event.position() - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
                return
            self._grabbed, self._pressed_at = self._pressed_at, None
        if self._grabbed is not None:
            if self._button == Qt.MouseButton.MiddleButton or not self.area.contains(self.board.bounds):
                self.pan(event.position() - self._grabbed)
            self._grabbed = event.position()
            return
        before, pointer = self._pointer, self.pointer_at(event)
        fine = self._toolbox.tool is self._toolbox.arrows
        if fine or before is None or replace(before, offset=pointer.offset) != pointer:
            self._drag(pointer)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            if self._pressed_at is not None and not self._click_agent(self._pressed_at):
                self._press(self.pointer_at(event))
            self._release()

    def begin_pinch(self) -> None:
        """The first finger has come down as a press, which was not meant."""
        if self._active:
            self._active.cancel()
        self._active = self._grabbed = self._pressed_at = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow_agent()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.lab.stage.hover(None)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        world, stage = self.lab.document.grid, self.lab.stage
        if world is None or (stage.driver and stage.driver(event)):
            return
        if event.key() == Qt.Key.Key_Escape:
            self._escape()
        elif event.key() in ARROW_KEYS:
            self._step(world, DIRECTIONS[ARROW_KEYS[Qt.Key(event.key())]], event.modifiers())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter(world)
        else:
            event.ignore()

    def pointer_at(self, event: QMouseEvent) -> Pointer:
        if self._active is None:  # a stroke stays in the pane where it began
            self._pane = self.pane_at(event.position())
        board, offsets = self.board, self.offsets
        position = event.position() - offsets[min(self._pane, len(offsets) - 1)]
        row, column = board.locate(position)
        cell = (min(max(math.floor(row), 0), board.shape[0] - 1), min(max(math.floor(column), 0), board.shape[1] - 1))
        inside = cell == (math.floor(row), math.floor(column)) and self.area.adjusted(-1, -1, 1, 1).contains(position)
        offset = (row - cell[0] - 0.5, column - cell[1] - 0.5)
        shift, erasing = bool(event.modifiers() & _SHIFT), self._button == Qt.MouseButton.RightButton
        self._pointer = Pointer(cell, inside, offset, shift, erasing)
        self.lab.stage.hover(cell if inside else None, self._pane)
        return self._pointer

    def _click_agent(self, at: QPointF) -> bool:
        stage, point = self.lab.stage, Point(at.x(), at.y())
        return bool(stage.crowd and stage.click_agent(agent_under(self.board.placement, stage.crowd, point)))

    def _press(self, pointer: Pointer, picking: bool = False) -> None:
        world, stage = self.lab.document.grid, self.lab.stage
        is_looking = stage.picker or self._toolbox.tool in (self._toolbox.inspect, self._toolbox.select)
        if world is None or (is_looking and stage.click(pointer.cell)):
            return
        self.follower.hold(self.follower.board)  # or the grid would glide on under the tool
        tool = self._active = self._toolbox.pick_up if picking and not self._toolbox.is_locked else self._toolbox.tool
        with self.lab.document.refusing():
            tool.begin(world, pointer)

    def _drag(self, pointer: Pointer) -> None:
        if (tool := self._active) and (world := self.lab.document.grid):
            with self.lab.document.refusing():
                tool.drag(world, pointer)

    def _release(self) -> None:
        tool, self._active, self._grabbed, self._button = self._active, None, None, Qt.MouseButton.NoButton
        self._pressed_at = None
        self.unsetCursor()
        if tool:
            tool.finish()
        self.released.emit()
        self.update()

    @Slot()
    def _drop_gesture(self) -> None:
        if self._active:
            self._active.before = None
        self._active = None

    @Slot()
    def _follow_agent(self) -> None:
        stage = self.lab.stage
        head = followed_head(stage.crowd) if stage.crowd else stage.playhead
        if not (self._active and head and head.has_begun):  # the grid must not move under a tool
            self.follow(head)
        self.update()

    @Slot()
    def _stay_if_edited(self) -> None:
        """An edit starts the episode again, but whoever paints in a close view wants to go on there."""
        if self._active:
            self.stay()

    def _escape(self) -> None:
        if tool := self._active:
            self._active = None
            tool.cancel()
        elif isinstance(self._toolbox.tool, Stamp):
            self._toolbox.use(self._toolbox.select)
        elif self.lab.stage.click(None):  # something was waiting for a click
            return
        elif self._toolbox.tool is self._toolbox.inspect:
            self.lab.stage.select(None)
        else:
            if self._toolbox.tool is self._toolbox.select:
                self.lab.stage.select(None)
            self._toolbox.put_down()

    def _step(self, world: World, way: Position, modifiers: Qt.KeyboardModifier) -> None:
        """Move the keyboard's cursor. Shift selects; Alt drags the tool along."""
        stage = self.lab.stage
        here = self._here(world)
        there = (here[0] + way[0], here[1] + way[1])
        if modifiers & _ALT:
            self._press(Pointer(here, offset=(way[0] / 2, way[1] / 2)))
            if world.contains(there):
                self._drag(Pointer(there))
            self._release()
            if self._toolbox.tool is self._toolbox.select:
                return
        self._cursor = there if world.contains(there) and (stage.pinned is not None or modifiers & _ALT) else here
        if modifiers & _SHIFT and isinstance(stage.pinned, tuple):
            stage.select(stage.pinned, Box.between(stage.pinned, self._cursor))
        else:
            stage.select(self._cursor)
        self._pointer = Pointer(self._cursor)
        stage.hover(None)
        self.bring_into_sight(self._cursor)
        announce(self, stage.scene, self._cursor)

    def _here(self, world: World) -> Position:
        stage = self.lab.stage
        if stage.selection and not stage.selection.holds(self._cursor):
            return stage.selection.corner
        return self._cursor if world.contains(self._cursor) else (0, 0)

    def _enter(self, world: World) -> None:
        """Use the tool on the cursor's cell. Paint goes on the whole selection."""
        box, toolbox = self.lab.stage.selection, self._toolbox
        if box and box.shape != (1, 1) and toolbox.inking:
            with self.lab.document.refusing():
                self.lab.document.edit(f"paint {toolbox.ink.name}", toolbox.ink.apply(world, box))
        else:
            self._press(Pointer(self._here(world)))
            self._release()
        self.lab.solver.when_solved(lambda _: announce(self, self.lab.stage.scene, self._cursor))
