"""Answering on the grid: numbers are typed in its cells, and arrows and a design's cells are painted.

It is offered the canvas's events first, while no tool but Inspect is in hand. So the teacher can still paint.
"""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from ...model.picture.layers.blanks import number_box
from ...model.picture.medium import TYPE_SIZE
from ...model.questions.entering import beside, following
from ...model.questions.entries import Blank, Entry
from ...model.questions.forms import ArrowsInPlaces, NumbersInPlaces
from ...model.questions.labels import label_of
from ...model.view.posing import Posed
from ...model.world import DIRECTIONS, EXIT, Position, World
from ..canvas.announcing import say
from ..canvas.canvas import ARROW_KEYS, Canvas
from ..canvas.toolbox import Toolbox
from ..canvas.tools.arrows import actions_along, aimed_action, route_to
from ..canvas.tools.base import Pointer
from ..lab import Lab
from ..widgets.typed_field import commit_typing
from .blank_field import DELETING_KEYS, ENTER_KEYS, BlankField

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_TYPED_FROM, _CLICKED_FROM = 40, 22  # the side of a cell that has room for a number, and for aiming an arrow
_LEAST_DIGITS = 6  # that the field has room for
_ACTION_KEYS = {  # as they lie on a number pad
    **{"7": "up-left", "8": "up", "9": "up-right", "4": "left", "6": "right"},
    **{"1": "down-left", "2": "down", "3": "down-right", "5": EXIT, "x": EXIT, "X": EXIT},
}
_NUMBER_BEGINS = "0123456789-−+.,iI∞"
_MOUSE = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class GridAnswering(QObject):
    room_changed = Signal(bool)  # whether the cells are large enough to answer in

    def __init__(self, lab: Lab, canvas: Canvas, toolbox: Toolbox) -> None:
        super().__init__(canvas)
        self._lab, self._answering, self._canvas, self._toolbox = lab, lab.answering, canvas, toolbox
        self._has_room = True
        self._gesture: object = None
        self._last: Position = (0, 0)  # the cell that a drag has come to
        self._is_clearing = False  # the drag is
        self._again: Position | None = None  # a click on an arrow takes it away, unless a drag begins there
        self.field = BlankField(lab.answering, is_on_a_grid=True)
        self.field.setParent(canvas)
        self.field.hide()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._place_field)
        canvas.installEventFilter(self)
        lab.answering.changed.connect(self._place_field)
        lab.answering.moved.connect(self._take_keyboard)
        lab.answering.left.connect(self._end_gesture)
        toolbox.changed.connect(self._make_way_for_tools)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QKeyEvent):
            if event.type() == QEvent.Type.Paint and self._answering.form:  # it may have been zoomed, panned or resized
                self._soon.start()
            return False
        posed, grid = self._answering.posed, self._lab.document.grid
        if not (posed and grid) or self._toolbox.tool is not self._toolbox.inspect:
            return False
        if isinstance(event, QMouseEvent):
            return self._take_mouse(event, posed, grid)
        is_passed_on = self._canvas.window().focusWidget() is self.field  # which has had it already
        if is_passed_on or event.type() == QEvent.Type.KeyRelease or not self._wants(event, posed):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._take_key(event, posed)
        event.accept()
        return True

    # The mouse, or a finger

    def _take_mouse(self, event: QMouseEvent, posed: Posed, grid: World) -> bool:
        if event.type() in _MOUSE and event.button() != Qt.MouseButton.MiddleButton:
            pointer = self._canvas.pointer_at(event)
            if not commit_typing():
                self._answering.go_to(self._answering.cursor)
                return True
            if pointer.inside and (posed.paints or pointer.cell in posed.blanks):
                self._press(pointer, event.button() == Qt.MouseButton.RightButton, posed, grid)
                return True
            self._answering.point_at(None)
        elif self._gesture and event.type() == QEvent.Type.MouseMove:
            self._drag(self._canvas.pointer_at(event), posed, grid)
            return True
        elif self._gesture and event.type() == QEvent.Type.MouseButtonRelease:
            if self._again:
                self._enter({self._again: None}, posed)
            self._end_gesture()
            self._lab.document.end_gesture()
            return True
        return False

    def _press(self, pointer: Pointer, is_clearing: bool, posed: Posed, grid: World) -> None:
        answering, at = self._answering, pointer.cell
        self._lab.stage.select(None)
        answering.go_to(at)
        self._gesture, self._last, self._is_clearing = object(), at, is_clearing
        if posed.paints:
            self._is_clearing |= answering.entries.get(at) == answering.paint
            self._enter({at: answering.paint}, posed)
        elif isinstance(posed.form, ArrowsInPlaces):
            action = aimed_action(grid, pointer)
            self._again = at if answering.entries.get(at) == action else None
            self._enter({at: action}, posed)

    def _drag(self, pointer: Pointer, posed: Posed, grid: World) -> None:
        if isinstance(posed.form, NumbersInPlaces) or not (route := route_to(grid, self._last, pointer)):
            return
        self._last, self._again = pointer.cell, None
        if posed.paints:
            for at in route[1:]:
                self._enter({at: self._answering.paint}, posed)
        else:
            self._enter(dict.fromkeys(route) if self._is_clearing else actions_along(grid, route), posed)
        if posed.paints or pointer.cell in posed.blanks:
            self._answering.point_at(pointer.cell)

    def _enter(self, changes: Mapping[Position, Entry | None], posed: Posed) -> None:
        taken = {at: entry for at, entry in changes.items() if posed.paints or at in posed.blanks}
        self._answering.enter({at: None if self._is_clearing else entry for at, entry in taken.items()}, self._gesture)

    @Slot()
    def _end_gesture(self) -> None:
        self._gesture, self._again, self._is_clearing = None, None, False

    # The keyboard

    def _wants(self, event: QKeyEvent, posed: Posed) -> bool:
        """Until a blank is chosen, the teacher's one-key shortcuts are left alone."""
        key, has_cursor = event.key(), self._answering.cursor is not None
        is_answering = has_cursor or self._lab.document.is_a_handout
        if posed.form is None:
            return False
        if event.matches(QKeySequence.StandardKey.Paste):
            return is_answering and not posed.paints
        if event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier):
            return False
        if key in (Key.Key_Tab, Key.Key_Backtab):
            return has_cursor and self._after_tab(event, posed) is not None
        if key in (Key.Key_Escape, Key.Key_Space, *DELETING_KEYS):
            return has_cursor
        begins = _ACTION_KEYS if isinstance(posed.form, ArrowsInPlaces) else _NUMBER_BEGINS
        return key in (*ARROW_KEYS, *ENTER_KEYS) or (is_answering and event.text() != "" and event.text() in begins)

    def _take_key(self, event: QKeyEvent, posed: Posed) -> None:
        answering, key, cursor = self._answering, event.key(), self._answering.cursor
        is_moving = key in (*ARROW_KEYS, *ENTER_KEYS)
        if key == Key.Key_Escape:
            answering.point_at(None)
        elif posed.paints and (key in ARROW_KEYS or isinstance(cursor, tuple)):
            self._paint_by_key(event, posed, cursor if isinstance(cursor, tuple) else None)
        elif cursor is None and is_moving:
            answering.go_to(self._first_empty(posed))
        elif event.matches(QKeySequence.StandardKey.Paste):
            answering.paste(QGuiApplication.clipboard().text(), posed.blanks[0] if cursor is None else cursor)
        elif isinstance(posed.form, ArrowsInPlaces):
            at = self._first_empty(posed) if cursor is None else cursor
            assert isinstance(at, tuple)
            self._arrow_by_key(event, posed, at)
        else:
            answering.go_to(self._first_empty(posed) if cursor is None else cursor)
            if isinstance(field := self._canvas.window().focusWidget(), BlankField) and not is_moving:
                QApplication.sendEvent(field, event)

    def _arrow_by_key(self, event: QKeyEvent, posed: Posed, at: Position) -> None:
        answering, key, blanks = self._answering, Key(event.key()), posed.blanks
        has_shift = bool(event.modifiers() & Modifier.ShiftModifier)
        if key in DELETING_KEYS:
            answering.enter({at: None})
        elif key in ARROW_KEYS and (has_shift or ARROW_KEYS[key] not in posed.world.directions):
            answering.go_to(beside(blanks, at, DIRECTIONS[ARROW_KEYS[key]]) or at)
        elif action := ARROW_KEYS.get(key) or _ACTION_KEYS.get(event.text()):
            answering.go_to((answering.enter({at: action}) and following(blanks, at, 1)) or at)
        else:
            answering.go_to(self._after_tab(event, posed) or at)

    def _paint_by_key(self, event: QKeyEvent, posed: Posed, at: Position | None) -> None:
        answering, key = self._answering, Key(event.key())
        if at is None:
            answering.go_to((0, 0))
        elif key in ARROW_KEYS:
            down, across = DIRECTIONS[ARROW_KEYS[key]]
            there = (at[0] + down, at[1] + across)
            answering.go_to(there if posed.world.contains(there) else at)
        elif key in (Key.Key_Space, *ENTER_KEYS, *DELETING_KEYS):
            is_clearing = key in DELETING_KEYS or answering.entries.get(at) == answering.paint
            answering.enter({at: None if is_clearing else answering.paint})

    def _after_tab(self, event: QKeyEvent, posed: Posed) -> Blank | None:
        is_back = event.key() == Key.Key_Backtab or event.modifiers() & Modifier.ShiftModifier
        return following(posed.blanks, self._answering.cursor, -1 if is_back else 1)

    def _first_empty(self, posed: Posed) -> Blank:
        entries = self._answering.entries
        return next((blank for blank in posed.blanks if blank not in entries), (*posed.blanks, (0, 0))[0])

    # The field

    @Slot()
    def _place_field(self) -> None:
        answering, canvas, field, grid = self._answering, self._canvas, self.field, self._lab.document.grid
        form, at = answering.form, answering.cursor
        if grid and form:
            least = _TYPED_FROM if isinstance(form, NumbersInPlaces) else _CLICKED_FROM
            if (has_room := canvas.board.cell >= least * (canvas.type_size / TYPE_SIZE) ** 0.5) != self._has_room:
                self._has_room = has_room
                self.room_changed.emit(has_room)
        if not (grid and isinstance(form, NumbersInPlaces) and isinstance(at, tuple) and self._has_room):
            if field.hasFocus():
                canvas.setFocus()
            field.hide()
            return
        size = max(round(0.2 * canvas.board.cell), round(TYPE_SIZE))
        if field.property("type_size") != size:
            field.setProperty("type_size", size)
            field.setStyleSheet(f"QLineEdit {{ font-size: {size}px; padding: 0; }}")
        box = QRectF(*number_box(grid, canvas.board.placement, at))
        room = QRectF(0, 0, max(box.width(), 0.6 * size * _LEAST_DIGITS), max(box.height(), 1.6 * size))
        room.moveCenter(box.center())
        field.setGeometry(room.toAlignedRect())
        field.show_blank(at, answering.written.get(at, ""))
        field.show()

    @Slot()
    def _take_keyboard(self) -> None:
        answering, at, posed = self._answering, self._answering.cursor, self._answering.posed
        if not (isinstance(at, tuple) and posed and posed.form):
            return
        self._canvas.bring_into_sight(at)
        self._place_field()
        if self.field.isVisible():
            self.field.setFocus()
            self.field.selectAll()
        elif not isinstance(posed.form, NumbersInPlaces):
            self._canvas.setFocus()
        mark = ", look again" if at in answering.filling.wrong else ""
        say(self._canvas, f"{label_of(at, posed.form, posed.world)}, {answering.written.get(at, 'empty')}{mark}")

    @Slot()
    def _make_way_for_tools(self) -> None:
        if self._toolbox.tool is not self._toolbox.inspect:
            self._answering.point_at(None)
