"""Small drawing helpers."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

_RULER = 100  # the font size at which text is measured


def colour(name: str, opacity: float = 1.0) -> QColor:
    made = QColor(name)
    made.setAlphaF(min(max(opacity, 0.0), 1.0))
    return made


def pen(name: str, width: float, opacity: float = 1.0, dashes: tuple[float, float] | None = None) -> QPen:
    made = QPen(colour(name, opacity), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(dashes)
    return made


def stroke(
    painter: QPainter, name: str, width: float, opacity: float = 1.0, dashes: tuple[float, float] | None = None
) -> None:
    """Make ready to draw outlines."""
    painter.setPen(pen(name, width, opacity, dashes))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def fill(painter: QPainter, name: str, opacity: float = 1.0) -> None:
    """Make ready to draw shapes with no outline."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(name, opacity))


def polygon(*numbers: float) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)])


@lru_cache(maxsize=256)
def font(pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels, which mean the same on every kind of page."""
    made = QFont()
    made.setPixelSize(max(pixels, 1))
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return made


@lru_cache(maxsize=4096)
def text_width(text: str, bold: bool = False) -> float:
    """In units of the font's size."""
    return QFontMetricsF(font(_RULER, bold)).horizontalAdvance(text) / _RULER


def shortened(text: str, pixels: float, width: float, bold: bool = False) -> str:
    line = " ".join(text[:200].split())
    return QFontMetricsF(font(_RULER, bold)).elidedText(line, Qt.TextElideMode.ElideRight, width * _RULER / pixels + 1)


def write(
    painter: QPainter, at: QPointF, text: str, pixels: float, name: str, bold: bool = False, align: float = 0.5
) -> None:
    """Text centred on a point; with `align` 0 it begins there, and with 1 it ends there."""
    size = round(pixels)
    painter.setFont(font(size, bold))
    painter.setPen(QColor(name))
    painter.drawText(QPointF(at.x() - align * size * text_width(text, bold), at.y() + 0.36 * size), text)


def pill(painter: QPainter, at: QPointF, text: str, pixels: float, back: str, ink: str, align: float = 0.5) -> QRectF:
    width, height = max(round(pixels) * text_width(text, True) + 0.7 * pixels, 1.45 * pixels), 1.45 * pixels
    rect = QRectF(at.x() - align * width, at.y() - height / 2, width, height)
    fill(painter, back)
    painter.drawRoundedRect(rect, height / 2, height / 2)
    write(painter, rect.center(), text, pixels, ink, bold=True)
    return rect


def unit(vector: QPointF) -> QPointF:
    return vector / (math.hypot(vector.x(), vector.y()) or 1.0)


def arrow_head(painter: QPainter, tip: QPointF, along: QPointF, size: float) -> None:
    back = unit(along) * size
    side = QPointF(-back.y(), back.x()) * 0.62
    painter.drawPolygon(QPolygonF([tip, tip - back + side, tip - back - side]))


def arrow(
    painter: QPainter,
    begin: QPointF,
    end: QPointF,
    name: str,
    width: float,
    opacity: float = 1.0,
    dashes: tuple[float, float] | None = None,
) -> None:
    along = end - begin
    length = math.hypot(along.x(), along.y())
    head = min(3.0 * width, length)
    if length > head:
        stroke(painter, name, width, opacity, dashes)
        painter.drawLine(begin, end - along * (head / length))
    fill(painter, name, opacity)
    arrow_head(painter, end, along, head)
