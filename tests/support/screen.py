"""Every text that the window has on screen."""

import re
from contextlib import contextmanager

from gridworld_lab.gui.canvas import pens
from gridworld_lab.gui.charts.chart import Chart
from gridworld_lab.gui.widgets.tables import Table
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser, QWidget

from .teacher import rows_of


@contextmanager
def painted_texts():
    texts, write = [], pens.write

    def spy(painter, at, text, *style, **named):
        texts.append(text)
        write(painter, at, text, *style, **named)

    pens.write = spy
    try:
        yield texts
    finally:
        pens.write = write


def texts_on_screen(teacher):
    """With tooltips, what a screen reader is told, and the numbers that charts are drawn from."""
    teacher.settle()
    with painted_texts() as texts:
        for view in (teacher.canvas, teacher.window.centre.pinned):
            view._picture = None
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible():
                widget.grab()
    for widget in teacher.window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        texts += [widget.toolTip(), widget.accessibleDescription()]
        if isinstance(widget, QLabel):
            texts.append(widget.text())
        elif isinstance(widget, QTextBrowser):
            texts.append(widget.toPlainText())
        elif isinstance(widget, Table):
            texts += [text for row in rows_of(widget) for text in row]
        elif isinstance(widget, Chart) and widget.plot:
            texts.append(widget.plot.csv().decode())
    return [text for text in texts if text]


def numbers_in(text):
    """Each with half a unit of its last digit."""
    for match in re.finditer(r"(?<![\w.])[-−]?\d+\.(\d+)", text):
        yield float(match[0].replace("−", "-")), 0.5 * 10.0 ** -len(match[1])
