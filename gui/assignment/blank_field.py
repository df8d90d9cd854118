"""The field in which a blank's number is typed, whether it lies over a cell or stands in a list."""

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from ...model.questions.entering import beside, following
from ...model.questions.entries import Blank
from ...model.questions.labels import label_of
from ...model.world import DIRECTIONS
from ..canvas.canvas import ARROW_KEYS
from ..widgets.basics import leave_field, set_role
from ..widgets.typed_field import TypedField
from .answering import KEY_IS_ON_SHOW, Answering

Key, Standard = Qt.Key, QKeySequence.StandardKey
ENTER_KEYS, DELETING_KEYS = (Key.Key_Return, Key.Key_Enter), (Key.Key_Delete, Key.Key_Backspace)
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.MenuBarFocusReason)


class BlankField(TypedField):
    def __init__(self, answering: Answering, is_on_a_grid: bool = False) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, maxLength=90)
        self._answering, self._is_on_a_grid = answering, is_on_a_grid
        self.blank: Blank | None = None
        self._was_clicked = False  # since it came to its blank
        self.setInputMethodHints(Qt.InputMethodHint.ImhPreferNumbers | Qt.InputMethodHint.ImhNoPredictiveText)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        answering.left.connect(self._drop_typing)

    def show_blank(self, blank: Blank, text: str, is_mistaken: bool = False) -> None:
        """What is being typed in that same blank stays."""
        if blank == self.blank and self.isModified():
            return
        self._was_clicked &= blank == self.blank
        self.blank, posed = blank, self._answering.posed
        if posed and posed.form:
            self.setAccessibleName(label_of(blank, posed.form, posed.world))
        if text != self.text():
            self.setText(text)
            if self.hasFocus():
                self.selectAll()
            else:
                self.setCursorPosition(0)
        self.setModified(False)
        self.setReadOnly(self._answering.shows_key)
        if is_mistaken:
            set_role(self, "wrong")
        else:
            set_role(self, "" if text else "blank")

    def commit(self) -> bool:
        if not self.isModified() or self.blank is None:
            return True
        self.setModified(False)
        text = self.text()
        if self._answering.type_in(self.blank, text):
            if self.hasFocus():
                self.selectAll()
            return True
        self.setText(text)
        self.selectAll()
        self.setModified(True)
        set_role(self, "wrong")
        return False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # With nothing half typed, these are the window's, and take back whole entries.
            is_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            if is_control and event.key() in (Key.Key_Z, Key.Key_Y) and not self.isModified():
                event.ignore()
                return True
            if event.text().isdigit() and not is_control:  # even where none can be typed, it is not meant for a paint
                event.accept()
                return True
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            is_tab = event.key() in (Key.Key_Tab, Key.Key_Backtab)
            return (is_tab and self._tab(event)) or super().event(event)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_back = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in ENTER_KEYS:
            if self.commit():
                self._go_to(self._following(-1 if is_back else 1))
        elif event.key() == Key.Key_Escape:
            self._escape()
        elif event.key() in ARROW_KEYS and self._leaves_by(Key(event.key()), is_back):
            if self.commit():
                self._go_to(self._beside(ARROW_KEYS[Key(event.key())]))
        elif event.matches(Standard.Paste) and self._is_a_block(text := QGuiApplication.clipboard().text()):
            self._drop_typing()
            assert self.blank is not None
            self._answering.paste(text, self.blank)
        elif self.isReadOnly() and event.text().isprintable() and event.text():
            self._answering.complain(KEY_IS_ON_SHOW)
        else:
            was_whole = not self.isModified() and self.selectedText() == self.text()
            super().keyPressEvent(event)
            if event.key() in DELETING_KEYS and was_whole:
                self.commit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in _PASSING:
            self._answering.point_at(self.blank)
            self.selectAll()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The first click selects the number, so that typing replaces it. The next puts the caret into it."""
        is_first = not (self._was_clicked or self._is_on_a_grid)
        super().mousePressEvent(event)
        self._was_clicked = True
        if is_first:
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """The complaint about a refused entry stays in sight, though the entry goes."""
        if event.reason() not in _PASSING:
            self._was_clicked = False
            if not self.commit():
                self._drop_typing()
        super().focusOutEvent(event)

    def _tab(self, event: QKeyEvent) -> bool:
        """False past the last blank, where Tab goes on to the other controls."""
        if not self.commit():
            return True
        is_back = event.key() == Key.Key_Backtab or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        blank = self._following(-1 if is_back else 1)
        if blank is not None:
            self._answering.go_to(blank)
        return blank is not None

    def _escape(self) -> None:
        if self.isModified():
            self._drop_typing()
            self._answering.complain("")
        else:
            leave_field(self)
            self._answering.point_at(None)

    def _leaves_by(self, key: Qt.Key, is_selecting: bool) -> bool:
        """On a grid, as in a spreadsheet, Left and Right move the caret only after a click into the number."""
        if key in (Key.Key_Up, Key.Key_Down) or (self._is_on_a_grid and not self._was_clicked):
            return True
        at_the_end = self.cursorPosition() == (len(self.text()) if key == Key.Key_Right else 0)
        return not is_selecting and (at_the_end or self.selectedText() == self.text())

    def _following(self, step: int) -> Blank | None:
        posed = self._answering.posed
        return following(posed.blanks, self.blank, step) if posed else None

    def _beside(self, direction: str) -> Blank | None:
        posed, way = self._answering.posed, DIRECTIONS[direction]
        if posed and self._is_on_a_grid and isinstance(self.blank, tuple):
            return beside(posed.blanks, self.blank, way)
        return self._following(sum(way))

    def _go_to(self, blank: Blank | None) -> None:
        self._answering.go_to(self.blank if blank is None else blank)

    @staticmethod
    def _is_a_block(text: str) -> bool:
        return len(text.split()) > 1 or any(mark in text for mark in "\t;[")

    @Slot()
    def _drop_typing(self) -> None:
        if self.isModified() and self.blank is not None:
            self.setModified(False)
            self.show_blank(self.blank, self._answering.written.get(self.blank, ""))
