"""Lets a row of controls fit a narrow place, by giving up what it can best spare."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

_Style = Qt.ToolButtonStyle


class Shedding(QObject):
    """`spare` has groups of widgets, in the order that they go. A button loses only its text; anything else hides."""

    def __init__(self, holder: QWidget, *spare: Sequence[QWidget]) -> None:
        super().__init__(holder)
        self._holder, self._spare = holder, spare
        self._fitted_for: tuple[int, int] | None = None
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        holder.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        changes = (QEvent.Type.Resize, QEvent.Type.LayoutRequest)
        if event.type() in changes and self._fitted_for != (self._holder.width(), self._wanted()):
            self._fit()
        return False

    def _fit(self) -> None:
        for group in self._spare:
            _keep(group, True)
        for group in self._spare:
            if self._wanted() > self._holder.width():
                _keep(group, False)
        self._fitted_for = (self._holder.width(), self._wanted())

    def _wanted(self) -> int:
        layout = self._holder.layout()
        return layout.minimumSize().width() if layout else 0


def _keep(group: Sequence[QWidget], whole: bool) -> None:
    for widget in group:
        if isinstance(widget, QToolButton):
            widget.setToolButtonStyle(_Style.ToolButtonTextBesideIcon if whole else _Style.ToolButtonIconOnly)
        else:
            widget.setVisible(whole)
            if group_holder := widget.parentWidget():  # or the row would go by its old size until the next event
                group_holder.updateGeometry()
