"""Charts, described as data and drawn by pyqtgraph, which is loaded when the first one is needed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from ...model.basics.arrays import Floats
from ...model.files.tables import to_csv
from ..canvas import pens
from ..dialogs.files import save_export
from ..export.pages import FORMATS, to_bytes
from ..lab import Lab
from ..widgets.basics import Button, describe, label


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Floats
    y: Floats
    colour: int = 0
    margin: Floats | None = None  # half the height of a band around it
    bar_width: float | None = None  # makes it bars
    dots: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Guide:
    """A straight line right across."""

    name: str
    at: float
    vertical: bool = False
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    x_label: str
    y_label: str
    series: Sequence[Series]
    guides: Sequence[Guide] = ()
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None
    x_range: tuple[float, float] | None = None
    legend: bool = False

    def csv(self) -> bytes:
        def rows() -> Iterator[Sequence[object]]:
            for series in self.series:
                margin = np.full(len(series.x), np.nan) if series.margin is None else series.margin
                for point in np.column_stack([series.x, series.y, series.y - margin, series.y + margin]).tolist():
                    yield series.name, *point
            for guide in self.guides:
                yield guide.name or "change", *((guide.at, "") if guide.vertical else ("", guide.at)), "", ""

        return to_csv(["series", self.x_label, self.y_label, "low 95%", "high 95%"], rows())


class Chart(QWidget):
    pointed = Signal(float)  # the x of a click, or of a drag if `draggable`
    nudged = Signal(int)  # by the left or right key

    def __init__(self, lab: Lab, name: str, prompt: str = "", draggable: bool = False) -> None:
        super().__init__()
        self._lab, self._draggable = lab, draggable
        self.plot: Plot | None = None
        self.view: Any = None
        self._cursor: Any = None
        self._prompt = label(prompt, "muted", wrap=True)
        self._prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._prompt)
        self._save = Button(f"Export {name}", "Save this chart as a picture or as CSV", self.export, role="")
        self._save.with_icon(lab.look, "export").setParent(self)
        self._save.hide()
        self.setMinimumSize(150, 90)
        describe(self, name)
        self.setToolTip("")
        lab.look.changed.connect(self._draw)

    def show_plot(self, plot: Plot | None) -> None:
        self.plot = plot
        self._draw()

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
            painter.fillRect(QRectF(QPointF(), size), pens.colour(self._lab.look.theme.window))
            self.view.scene().render(painter, QRectF(QPointF(), size), QRectF(QPointF(), size))

        return to_bytes(ending, size, paint, self.accessibleName())

    def export(self) -> None:
        if self.plot:
            save_export(self._lab, self.accessibleName(), FORMATS | {".csv": "CSV table"}, self.file)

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
        self._cursor = draw(self.view, self.plot, self._lab.look.theme, self.fontInfo().pixelSize())
        self._stack.setCurrentWidget(self.view)
        self._save.raise_()
