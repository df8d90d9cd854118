"""A few fields on a card, by the part of the graph that they are for."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from ....model.basics.errors import InputError
from ...widgets.basics import label, set_role
from ...widgets.typed_field import TypedField

_KEYS = "Enter keeps it. Esc cancels."
_NUMBERS = ("Chance", "Reward")
_GAP, _STRIDE = 6, 24  # pixels from the edge, and between the places that are tried
_WORTH_A_DETOUR = 50  # pixels, for each thing that is not hidden


class _Field(TypedField):
    def __init__(self, form: "Form", name: str, text: str) -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self._form = form
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * (7 if name in _NUMBERS else 11)) + 8)

    def commit(self) -> bool:
        return self._form.commit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        is_only_away = event.reason() in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
        if not (is_only_away or self._form.isAncestorOf(self.window().focusWidget() or self)):
            self._form.leave()


class Form(QFrame):
    """`attempt` is given the texts as they change. It returns a remark on them, or raises `InputError`."""

    finished = Signal(bool)  # whether what was typed is to be kept
    abandoned = Signal(str)  # it was left with something wrong in it

    def __init__(self, parent: QWidget, title: str, texts: Mapping[str, str], attempt: Callable[["Form"], str]) -> None:
        super().__init__(parent)
        self.setObjectName("card")
        self._attempt, self._is_open, self._fault = attempt, True, ""
        self.fields = {name: _Field(self, name, text) for name, text in texts.items()}
        self.remark = label(role="muted", wrap=True)
        self.setAccessibleName(title)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 8, 10, 8)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(3)
        grid.addWidget(label(title, "strong"), 0, 0, 1, len(texts))
        for place, (name, field) in enumerate(self.fields.items()):
            if len(texts) > 1:
                grid.addWidget(label(name, "muted"), 1, place)
            else:
                field.setFixedWidth(2 * field.width() + 30)
            grid.addWidget(field, 2, place)
            field.textEdited.connect(self._try)
        grid.addWidget(self.remark, 3, 0, 1, len(texts))

    def text(self, name: str) -> str:
        return self.fields[name].text().strip()

    def open(self, first: str) -> None:
        self._try()
        self.show()
        self.fields[first].setFocus()
        self.fields[first].selectAll()

    def stand_by(self, subject: Sequence[QRect], others: Sequence[QRect]) -> None:
        """As near as it can be without hiding the subject, and hiding little else."""
        parent, size = self.parentWidget(), self.size()
        assert parent
        middle = reduce(QRect.united, subject, QRect()).center()
        lefts = range(_GAP, max(parent.width() - size.width(), _GAP + 1), _STRIDE)
        tops = range(_GAP, max(parent.height() - size.height(), _GAP + 1), _STRIDE)

        def cost(card: QRect) -> float:
            hidden = 10 * sum(map(card.intersects, subject)) + sum(map(card.intersects, others))
            return _WORTH_A_DETOUR * hidden + (card.center() - middle).manhattanLength()

        self.move(min((QRect(QPoint(left, top), size) for left in lefts for top in tops), key=cost).topLeft())

    def commit(self) -> bool:
        if not self._fault:
            self.finish(True)
        return not self._fault

    def leave(self) -> None:
        """The keyboard has gone elsewhere."""
        if self._is_open and not self.commit():
            self.finish(False)
            self.abandoned.emit(self._fault)

    def finish(self, is_kept: bool) -> None:
        if self._is_open:
            self._is_open = False
            if (parent := self.parentWidget()) and self.isAncestorOf(self.window().focusWidget() or parent):
                parent.setFocus()
            self.hide()
            self.deleteLater()
            self.finished.emit(is_kept)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on to the graph."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        elif event.key() == Qt.Key.Key_Escape:
            self.finish(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Nor does a click."""

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab goes round the fields."""
        fields = list(self.fields.values())
        now = next((place for place, field in enumerate(fields) if field.hasFocus()), 0)
        fields[(now + (1 if forward else -1)) % len(fields)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _try(self) -> None:
        try:
            self._fault, remark = "", self._attempt(self)
        except InputError as error:
            self._fault = str(error)
            remark = f"{self._fault[0].upper()}{self._fault[1:]}."
        self.remark.setText(remark or _KEYS)
        set_role(self.remark, "warning" if self._fault else "muted")
        self.ensurePolished()
        width = self.minimumSizeHint().width()
        self.resize(width, self.heightForWidth(width))
