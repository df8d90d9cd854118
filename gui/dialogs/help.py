"""Built-in help: the shortcuts, and a short tour."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QDialog, QFrame, QPushButton, QTextBrowser, QWidget

from ..canvas import pens
from ..lab import Lab
from ..widgets.basics import STRETCH, column, describe, label, row

CANVAS_KEYS = {
    "Drag": "Use the tool in hand",
    "Right-drag": "Erase",
    "Shift+drag": "A straight line; with Rectangle, only the border",
    "Alt+click": "Pick up a cell's paint",
    "Ctrl+wheel": "Zoom",
    "Middle-drag": "Pan",
    "Arrow keys": "Move between cells; with Shift, select",
    "Enter": "Use the tool on that cell, or paint the selection",
    "Alt+arrow": "Drag the tool one cell",
    "Esc": "Cancel, put the tool down, or select nothing",
    "Up or Down in a field": "Nudge its number",
}
GRAPH_KEYS = {
    "Drag a state": "Move it",
    "Drag from +, or Shift+drag": "Draw a transition",
    "Double-click": "Edit a label, or rename a state",
    "Arrow keys": "Go between states; with Shift, move one",
    "Delete": "Remove what was clicked",
}


def shortcuts_of(actions: Sequence[QAction]) -> dict[str, str]:
    native = QKeySequence.SequenceFormat.NativeText
    return {
        action.shortcut().toString(native): action.iconText().strip()
        for action in actions
        if not action.shortcut().isEmpty()
    }


class Shortcuts(QDialog):
    def __init__(self, lab: Lab, sections: Mapping[str, Mapping[str, str]]) -> None:
        super().__init__(lab.window)
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = QTextBrowser()
        describe(self.page, "Shortcuts")
        self.page.setToolTip("")
        columns: list[list[str]] = [[], [], []]
        for title, keys in sections.items():
            rows = [
                f"<tr><td style='white-space:pre'><b>{escape(key)}</b>  </td><td>{escape(deed)}</td></tr>"
                for key, deed in keys.items()
            ]
            min(columns, key=len).extend(
                [f"<tr><td colspan='2' style='color:{lab.styling.theme.accent}'><br><b>{title}</b></td></tr>", *rows]
            )
        cells = "".join(f"<td width='33%'><table cellspacing='3'>{''.join(rows)}</table></td>" for rows in columns)
        self.page.setHtml(f"<table width='100%'><tr>{cells}</tr></table>")
        self.setLayout(column(self.page, margins=(16, 0, 8, 8)))
        self.resize(1080, 680)


class Tour(QWidget):
    """Dims the window but for one part of it at a time, with a few words on that part."""

    def __init__(self, lab: Lab, stops: Sequence[tuple[QWidget, str, str]]) -> None:
        super().__init__(lab.window)
        self._lab, self._stops, self._index = lab, [stop for stop in stops if stop[0].isVisible()], -1
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._card = QFrame(self)
        self._card.setObjectName("card")
        self._card.setFixedWidth(27 * self.fontInfo().pixelSize())
        self.title, self._text, self._count = label(role="strong"), label(wrap=True), label(role="muted")
        self._next, close = QPushButton("Next"), QPushButton("Close")
        self._next.setDefault(True)
        self._next.clicked.connect(self._advance)
        close.clicked.connect(self.close)
        self._card.setLayout(
            column(
                self.title,
                self._text,
                row(self._count, STRETCH, close, self._next),
                spacing=10,
                margins=(16, 14, 16, 12),
            )
        )
        lab.window.installEventFilter(self)
        self.setGeometry(lab.window.rect())
        self.show()
        self._next.setFocus()
        self._advance()

    @property
    def _spot(self) -> QRect:
        widget = self._stops[self._index][0]
        return QRect(widget.mapTo(self._lab.window, QPoint()), widget.size())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.close()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        shade = QPainterPath()
        shade.addRect(QRectF(self.rect()))
        shade.addRoundedRect(QRectF(self._spot), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shade, pens.colour("#05070b", 0.6))

    def _advance(self) -> None:
        if self._index + 1 == len(self._stops):
            self.close()
            return
        self._index += 1
        _, title, text = self._stops[self._index]
        self.title.setText(title)
        self._text.setText(text)
        self._count.setText(f"{self._index + 1} of {len(self._stops)}")
        self._next.setText("Done" if self._index + 1 == len(self._stops) else "Next")
        self._card.resize(self._card.width(), self._card.heightForWidth(self._card.width()))
        spot, size = self._spot, self._card.size()
        beside = (
            QPoint(spot.right() + 12, spot.top() + 8),
            QPoint(spot.left() - size.width() - 12, spot.top() + 8),
            QPoint(spot.center().x() - size.width() // 2, spot.bottom() + 12),
            QPoint(spot.center().x() - size.width() // 2, spot.top() - size.height() - 12),
        )
        self._card.move(next((at for at in beside if self.rect().contains(QRect(at, size))), spot.center()))
        self.update()
