"""A section that folds away."""

from PySide6.QtCore import QSize, Slot
from PySide6.QtWidgets import QWidget

from ..styling import Styling
from .basics import STRETCH, Button, column, row


class Fold(QWidget):
    def __init__(self, styling: Styling, title: str, tip: str, content: QWidget) -> None:
        super().__init__()
        self._styling, self._content = styling, content
        self.button = Button(title, tip, role="fold").checkable().with_icon(styling, "forward", beside_text=True)
        self.button.setIconSize(QSize(12, 12))
        self.button.toggled.connect(self._show)
        self.setLayout(column(row(self.button, STRETCH), content, spacing=2))
        content.hide()

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)

    @Slot(bool)
    def _show(self, is_open: bool) -> None:
        self._content.setVisible(is_open)
        self._styling.give_icon(self.button, "down" if is_open else "forward")
