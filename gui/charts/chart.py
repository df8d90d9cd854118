"""The widget that shows a `Plot`. It loads pyqtgraph when the first one is needed."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from ...model.export.formats import CSV, PICTURE
from ..canvas import pens
from ..dialogs.files import save_export
from ..export.pages import to_bytes
from ..lab import Lab
from ..widgets.basics import Button, describe, label
from .plot import Plot


class Chart(QWidget):
    pointed = Signal(float)  # the x of a click, or of a drag if `draggable`
    nudged = Signal(int)  # by the left or right key

    def __init__(self, lab: Lab, name: str, prompt: str = "", draggable: bool = False) -> None:
        super().__init__()
        self._lab, self._draggable = lab, draggable
        self.plot: Plot | None = None
        self.view: Any = None
        self._cursor: Any = None
        self._prompt_text = prompt
        self._prompt = label(prompt, "muted", wrap=True)
        self._prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._prompt)
        self._save = Button(f"Export {name}", "Save this chart as a picture or as CSV", self.export, role="")
        self._save.with_icon(lab.styling, "export").setParent(self)
        self._save.hide()
        self.setMinimumSize(150, 90)
        describe(self, name)
        self.setToolTip("")
        lab.styling.changed.connect(self._draw)

    def show_plot(self, plot: Plot | None) -> None:
        self.plot = plot
        self._draw()

    def show_prompt(self, shown: bool) -> None:
        """Whether an empty chart says how to fill it."""
        self._prompt.setText(self._prompt_text if shown else "")

    def show_cursor(self, x: float | None) -> None:
        if self._cursor:
            self._cursor.setPos(x or 0.0)
            self._cursor.setVisible(x is not None)

    def file(self, ending: str) -> bytes:
        assert self.plot
        if ending == ".csv":
            return self.plot.csv()
        size = QSizeF(self.view.size())

        def paint(painter: QPainter, vector: bool) -> None:
            painter.fillRect(QRectF(QPointF(), size), pens.colour(self._lab.styling.theme.window))
            self.view.scene().render(painter, QRectF(QPointF(), size), QRectF(QPointF(), size))

        return to_bytes(ending, size, paint, self.accessibleName())

    def export(self) -> None:
        if self.plot:
            save_export(self._lab, self.accessibleName(), PICTURE | CSV, self.file)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self._save.sizeHint()
        self._save.setGeometry(self.width() - size.width(), self.height() - size.height(), size.width(), size.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            if self._draggable or event.type() != QEvent.Type.MouseMove:
                self.setFocus()
                self.pointed.emit(self.view.getViewBox().mapSceneToView(event.position()).x())
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key()):
            self.nudged.emit(step)
        else:
            event.ignore()

    @Slot()
    def _draw(self) -> None:
        self._save.setVisible(self.plot is not None)
        if self.plot is None:
            self._stack.setCurrentWidget(self._prompt)
            return
        from .plotting import draw, plot_widget

        if self.view is None:
            self.view = plot_widget()
            self.view.viewport().installEventFilter(self)
            self._stack.addWidget(self.view)
        self._cursor = draw(self.view, self.plot, self._lab.styling.theme, self.fontInfo().pixelSize())
        self._stack.setCurrentWidget(self.view)
        self._save.raise_()
