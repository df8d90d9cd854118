"""The one field for numbers. It takes fractions and either decimal mark, and reports only what was edited."""

import math
from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip

from ...model.basics.errors import InputError
from ...model.basics.numbers import MINUS, exact_text, parse_number
from ...model.world.chances import Chance
from .basics import describe, leave_field, plain_tip, set_role
from .typed_field import TypedField


class NumberField(TypedField):
    """`accept` gets each new value, and refuses one by raising `InputError`."""

    def __init__(
        self,
        name: str,
        tip: str = "",
        accept: Callable[[float], object] | None = None,
        *,
        value: Chance | None = None,
        bounds: tuple[float, float] = (-math.inf, math.inf),
        step: float | None = None,
        whole: bool = False,
        digits: int = 5,
        cleared: Callable[[], object] | None = None,  # lets the field be left empty
    ) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, maxLength=90)
        describe(self, name, tip)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._accept, self._cleared = accept, cleared
        self._bounds, self._step, self._whole, self._digits = bounds, 1 if whole else step, whole, digits
        self._shown: Chance | None = None
        self.show_value(value)

    @property
    def value(self) -> float:
        return float(self._exact)

    @property
    def count(self) -> int:
        return int(self._exact)

    @property
    def chance(self) -> Chance:
        """The value as it was typed: a fraction stays one."""
        return 0 if self._shown is None else self._shown

    def on_edit(self, accept: Callable[[float], object], cleared: Callable[[], object] | None = None) -> None:
        self._accept, self._cleared = accept, cleared

    def show_number(self, number: float | None) -> None:
        """`show_value`, which leaves a typed fraction as it is if it is that number."""
        if number is None or self._shown is None or number != self.value:
            self.show_value(number)

    def show_value(self, value: Chance | None) -> None:
        """Show the model's value. What the user is typing stays, unless that value has changed."""
        if value != self._shown or not self.isModified():
            self._shown = value
            self._restore()

    def commit(self) -> bool:
        """Take what was typed, or say what is wrong with it."""
        if not self.isModified():
            return True
        before, text = self._shown, self.text().strip()
        try:
            if not text and self._cleared:
                self._shown = None
                self._restore()
                self._cleared()
            else:
                self._take(parse_number(text), keep_fraction="/" in text)
        except InputError as error:
            self._shown = before
            self.setText(text)
            self.setModified(True)
            set_role(self, "wrong")
            # After any change of focus, which would hide it.
            at, message = self.mapToGlobal(QPoint(0, self.height() - 10)), plain_tip(f"{error}.")
            QTimer.singleShot(20, self, lambda: QToolTip.showText(at, message, self.window()))
            return False
        return True

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * self._digits) + 16, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A number that is cut short must not pass for another."""
        super().paintEvent(event)
        metrics = self.fontMetrics()
        if not self.hasFocus() and metrics.horizontalAdvance(self.text()) > self.width() - 12:
            end = self.rect().adjusted(self.width() - metrics.horizontalAdvance("…") - 6, 3, -3, -3)
            with QPainter(self) as painter:
                painter.fillRect(end, self.palette().base())
                painter.drawText(end, Qt.AlignmentFlag.AlignCenter.value, "…")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.commit():
                self.selectAll()
                super().keyPressEvent(event)
                leave_field(self)
        elif event.key() == Qt.Key.Key_Escape and (self.isModified() or self.window().focusProxy()):
            self._restore()
            leave_field(self)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._nudge(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason and not self.commit():
            self._restore()
        super().focusOutEvent(event)
        self.setCursorPosition(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus() and event.angleDelta().y():
            self._nudge(1 if event.angleDelta().y() > 0 else -1)
        else:
            event.ignore()

    @property
    def _exact(self) -> Fraction:
        return parse_number(self._shown) if isinstance(self._shown, str) else Fraction(str(self._shown or 0))

    def _take(self, number: Fraction, keep_fraction: bool = False) -> None:
        low, high = self._bounds
        if not low <= number <= high:
            raise InputError(f"{self.accessibleName()} must be from {low:,.12g} to {high:,.12g}")
        if self._whole and number.denominator != 1:
            raise InputError(f"{self.accessibleName()} must be a whole number")
        if self._whole:
            self._shown = int(number)
        elif keep_fraction and 1 < number.denominator < 10**9:
            self._shown = str(number)
        else:
            self._shown = float(number)
        self._restore()
        if self._accept:
            self._accept(int(number) if self._whole else float(number))

    def _nudge(self, direction: int) -> None:
        if self.commit():
            size = abs(self.value)
            step = self._step or (10.0 ** min(math.floor(math.log10(size)), 9) if size else 0.1)
            nudged = min(max(float(self._exact + direction * Fraction(str(step))), self._bounds[0]), self._bounds[1])
            self.setText(exact_text(nudged))
            self.setModified(True)
            self.commit()

    def _restore(self) -> None:
        if (text := _text_of(self._shown)) != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self.setModified(False)
        if self.property("role") == "wrong":
            set_role(self, "")


def _text_of(value: Chance | None) -> str:
    if value is None:
        return ""
    text = str(value) if isinstance(value, str | int) else exact_text(value)
    return text.replace("-", MINUS)
