"""Small animations. Each takes a `phase` from 0 to 1, and leaves something to see at 1, for those who step."""

import math

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPolygonF

from ...model.picture.colours import Theme
from . import pens


def _around(centre: QPointF, turn: float, radius: float) -> QPointF:
    return centre + QPointF(math.cos(turn * math.tau), math.sin(turn * math.tau)) * radius


def spark(painter: QPainter, theme: Theme, at: QPointF, size: float, phase: float) -> None:
    radius = size * (0.3 + 0.12 * math.sin(math.pi * phase) + 0.1 * phase)
    pens.fill(painter, "#ffd43b")
    painter.setPen(pens.pen(theme.loss, size / 22))
    painter.drawPolygon(QPolygonF([_around(at, i / 14, radius * (0.5 if i % 2 else 1)) for i in range(14)]))


def ripples(painter: QPainter, colour: str, at: QPointF, size: float, phase: float, squash: float = 1) -> None:
    for ring in (0.62, 0.9):
        radius = size * ring * (0.5 + 0.5 * phase)
        pens.stroke(painter, colour, size / 14, 1.35 - ring)
        painter.drawEllipse(at, radius, radius * squash)


def splash(painter: QPainter, theme: Theme, at: QPointF, size: float, phase: float) -> None:
    ripples(painter, theme.wave, at + QPointF(0, size * 0.3), size, phase, squash=0.4)
    pens.fill(painter, theme.wave)
    for turn in (0.55, 0.62, 0.69, 0.81, 0.88, 0.95):
        painter.drawEllipse(_around(at, turn, size * (0.4 + 0.5 * phase)), size * 0.06, size * 0.09)


def confetti(painter: QPainter, theme: Theme, at: QPointF, size: float, phase: float) -> None:
    for piece in range(14):
        turn, radius = piece / 14, size * (0.4 + phase * (0.45 + 0.3 * (piece % 2)))
        pens.stroke(painter, theme.series[piece % 5], size / 9)
        painter.drawLine(_around(at, turn, radius), _around(at, turn + 0.012, radius + size * 0.13))
