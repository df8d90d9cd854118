"""The widget that shows a `Plot`. It loads pyqtgraph when the first one is needed."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QRectF, QSizeF, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from ...model.export.formats import CSV, PICTURE
from ...model.picture.colours import PAPER
from ...model.picture.medium import Medium
from ...model.picture.plane import Rect
from ...model.picture.shapes import Fill, Rectangle
from ...model.view.plot import Plot
from ...model.view.plot_legend import Legend, keys_of, legend_of
from ..canvas import backend, pens
from ..dialogs.files import save_export
from ..export.pages import to_bytes
from ..lab import Lab
from ..widgets.basics import Button, describe, label

_PAGE, _PAGE_TYPE = Rect(0, 0, 720, 420), 14  # an exported chart's, however little room the window gives it


class Chart(QWidget):
    pointed = Signal(float)  # the x of a click, or of a drag if `draggable`
    nudged = Signal(int)  # by the left or right key

    def __init__(self, lab: Lab, name: str, prompt: str = "", draggable: bool = False) -> None:
        super().__init__()
        self._lab, self._draggable = lab, draggable
        self.plot: Plot | None = None
        self.view: Any = None
        self._cursor: Any = None
        self.legend: Legend | None = None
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

    @Slot()
    def make_ready(self) -> None:
        """Making the view takes as long as drawing a first plot in it, and can be done while that is awaited."""
        if self.view is None:
            from .plotting import plot_widget

            self.view = plot_widget()
            self.view.viewport().installEventFilter(self)
            self._stack.addWidget(self.view)

    def show_prompt(self, shown: bool, instead: str = "") -> None:
        """Whether an empty chart says how to fill it, or `instead` why it is empty."""
        self._prompt.setText((instead or self._prompt_text) if shown else "")

    def show_cursor(self, x: float | None) -> None:
        if self._cursor:
            self._cursor.setPos(x or 0.0)
            self._cursor.setVisible(x is not None)

    def file(self, ending: str) -> bytes:
        assert self.plot
        if ending == ".csv":
            return self.plot.csv()
        return _picture(self.plot, ending, self.accessibleName())

    def export(self) -> None:
        if self.plot:
            save_export(self._lab, self.accessibleName(), PICTURE | CSV, self.file)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_legend()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.legend:
            with QPainter(self) as painter:
                backend.draw(painter, self.legend.shapes)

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

    @property
    def _type_size(self) -> int:
        return round(0.92 * self.fontInfo().pixelSize())

    def _place_legend(self) -> None:
        """The plot gets the room that it leaves."""
        if self.plot is None:
            self.legend = None
            self.setAccessibleDescription("")
            self.setContentsMargins(0, 0, 0, 0)
        else:
            area, medium = Rect(0, 0, self.width(), self.height()), Medium(pens.FONT, self._type_size)
            self.legend = legend_of(self.plot, self._lab.styling.theme, area, medium)
            self.setContentsMargins(*map(round, self.legend.margins))
            self._save.adjustSize()
            self._save.move(self.contentsRect().bottomRight() - self._save.rect().bottomRight())
        keys = keys_of(self.plot, self._lab.styling.theme) if self.plot else []  # they may name a hidden answer
        self.setAccessibleDescription(", ".join(key.name for key in keys))
        self.update()

    @Slot()
    def _draw(self) -> None:
        self._place_legend()
        self._save.setVisible(self.plot is not None)
        if self.plot is None:
            self._stack.setCurrentWidget(self._prompt)
            return
        from .plotting import draw

        self.make_ready()
        self._cursor = draw(self.view, self.plot, self._lab.styling.theme, self._type_size, self.devicePixelRatioF())
        self._stack.setCurrentWidget(self.view)
        self._save.raise_()


def _picture(plot: Plot, ending: str, title: str) -> bytes:
    from .plotting import draw, plot_widget

    inner = _PAGE.inset(10)
    legend = legend_of(plot, PAPER, inner, Medium(pens.FONT, _PAGE_TYPE))
    area, view = QRectF(*inner.within(legend.margins)), plot_widget()

    def paint(painter: QPainter, vector: bool) -> None:
        draw(view, plot, PAPER, _PAGE_TYPE, pixel_ratio=1 if vector else painter.deviceTransform().m11())
        view.resize(area.size().toSize())
        for _ in range(2):  # an axis learns how wide its labels are only by drawing them
            view.grab()
            view.getPlotItem().layout.activate()
        backend.draw(painter, [Rectangle(_PAGE, fill=Fill(PAPER.canvas)), *legend.shapes], vector)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        view.scene().render(painter, area, QRectF(view.rect()))

    data = to_bytes(ending, QSizeF(_PAGE.width, _PAGE.height), paint, title)
    view.deleteLater()
    return data
