"""The drawings in a cell, each made for a square of 100 units. Every kind has a shape as well as a colour.

A cell's parts: the number in the middle, arrows at the edges, the name top left, the reward top right, wind
and ice bottom right, and the agent bottom left, on a lane between the number and the arrows.
"""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from ...model.picture.colours import Theme
from ...model.world import Kind, Position
from . import pens
from .pens import fill, polygon, stroke

GAP, ROUNDING = 1.6, 9.0
TILE = QRectF(GAP, GAP, 100 - 2 * GAP, 100 - 2 * GAP)


def tile(painter: QPainter, theme: Theme, colour: str) -> None:
    fill(painter, colour)
    if theme.canvas == theme.floor:  # on paper, nothing else would part the cells
        painter.setPen(pens.pen(theme.line, 1.2))
    painter.drawRoundedRect(TILE, ROUNDING, ROUNDING)


def start(painter: QPainter, theme: Theme) -> None:
    outline(painter, theme, theme.start, 4.5)


def outline(painter: QPainter, theme: Theme, colour: str, width: float, dashed: bool = False) -> None:
    stroke(painter, colour, width, dashes=(1.5, 2) if dashed else None)
    inset = width / 2
    painter.drawRoundedRect(TILE.adjusted(inset, inset, -inset, -inset), ROUNDING - inset, ROUNDING - inset)


def goal(painter: QPainter, theme: Theme) -> None:
    fill(painter, theme.text, 0.16)
    painter.drawEllipse(QPointF(38, 79), 15, 4.5)
    stroke(painter, theme.text, 4)
    painter.drawLine(QPointF(38, 27), QPointF(38, 78))
    flag = QPainterPath(QPointF(40, 29))
    flag.cubicTo(52, 22, 60, 37, 74, 30)
    flag.lineTo(74, 54)
    flag.cubicTo(60, 61, 52, 46, 40, 53)
    fill(painter, theme.flag)
    painter.drawPath(flag)


def hole(painter: QPainter, theme: Theme) -> None:
    fill(painter, theme.pit, 0.45)
    painter.drawEllipse(QPointF(50, 54), 33, 26)
    fill(painter, theme.pit)
    painter.drawEllipse(QPointF(50, 57.5), 30, 22)


def wall(painter: QPainter, theme: Theme) -> None:
    stroke(painter, theme.mortar, 2)
    for y in (26, 50, 74):
        painter.drawLine(QPointF(3, y), QPointF(97, y))
    for row, (top, bottom) in enumerate(((3, 26), (26, 50), (50, 74), (74, 97))):
        for x in (27, 73) if row % 2 else (50,):
            painter.drawLine(QPointF(x, top), QPointF(x, bottom))


def water(painter: QPainter, theme: Theme, heights: tuple[int, ...] = (28, 74)) -> None:
    stroke(painter, theme.wave, 2.8, 0.7)
    for y in heights:
        wave = QPainterPath(QPointF(26, y))
        for x in (26, 42, 58):
            wave.cubicTo(x + 6, y - 7, x + 10, y + 7, x + 16, y)
        painter.drawPath(wave)


def cliff(painter: QPainter, theme: Theme) -> None:
    fill(painter, theme.rock, 0.5)
    painter.drawPolygon(polygon(22, 88, 38, 34, 54, 88))
    painter.drawPolygon(polygon(54, 88, 68, 42, 82, 88))
    fill(painter, theme.rock)
    painter.drawPolygon(polygon(9, 88, 22, 54, 35, 88, 51, 47, 66, 88, 78, 60, 91, 88))


def raised(painter: QPainter, theme: Theme, kind: Kind) -> None:
    """A goal or hole that leaves room for a number below it."""
    painter.translate(14, 0)
    painter.scale(0.66, 0.66)
    KINDS[kind](painter, theme)


KINDS = {Kind.START: start, Kind.GOAL: goal, Kind.HOLE: hole, Kind.WALL: wall, Kind.WATER: water, Kind.CLIFF: cliff}


def whole(painter: QPainter, theme: Theme, kind: Kind) -> None:
    """A cell on its own, as in the palette."""
    tile(painter, theme, theme.fill(kind))
    if kind is Kind.FLOOR:
        outline(painter, theme, theme.line, 4)
    elif kind is Kind.START:
        outline(painter, theme, theme.start, 9)
        pens.write(painter, QPointF(50, 50), "S", 52, theme.start, bold=True)
    elif kind is Kind.WATER:
        water(painter, theme, (32, 50, 68))
    else:
        KINDS[kind](painter, theme)


def snowflake(painter: QPainter, theme: Theme, x: float = 84, y: float = 84, radius: float = 9) -> None:
    painter.translate(x, y)
    painter.scale(radius / 9, radius / 9)
    stroke(painter, theme.wave, 1.7)
    for _ in range(6):
        painter.drawLine(QPointF(0, 0), QPointF(0, 9))
        painter.drawPolyline(polygon(-2.6, 7.4, 0, 5, 2.6, 7.4))
        painter.rotate(60)


def ice(painter: QPainter, theme: Theme) -> None:
    outline(painter, theme, theme.water, 4)
    snowflake(painter, theme)


def wind(painter: QPainter, theme: Theme, push: Position, x: float = 79, y: float = 75, size: float = 1) -> None:
    """One chevron for each cell of the push, or its strength as a number."""
    strength = max(map(abs, push))
    painter.translate(x, y)
    painter.scale(size, size)
    if strength > 3:
        pens.write(painter, QPointF(-9, 2), str(min(strength, 999)), 15, theme.wave, bold=True, align=1)
    painter.rotate(math.degrees(math.atan2(*(max(min(part, 9999), -9999) for part in push))))
    stroke(painter, theme.wave, 3.2)
    count = strength if strength <= 3 else 1
    for index in range(count):
        tip = 3 + 7.5 * (index - (count - 1) / 2)
        painter.drawPolyline(polygon(tip - 6, -7.5, tip, 0, tip - 6, 7.5))


def portal(painter: QPainter, theme: Theme) -> None:
    outline(painter, theme, theme.portal, 4)


def door(painter: QPainter, theme: Theme) -> None:
    """The double frame that lecture slides give a cell with an exit."""
    stroke(painter, theme.text, 1.8, 0.55)
    painter.drawRoundedRect(QRectF(3, 3, 94, 94), 8, 8)
    painter.drawRoundedRect(QRectF(7, 7, 86, 86), 5, 5)


def badge(painter: QPainter, theme: Theme, text: str, sign: int, inset: float = 0, small: bool = False) -> None:
    back = theme.gain if sign > 0 else theme.loss if sign < 0 else "#667085"
    size = min(14.5, max(27 / pens.text_width(text, True), min(11.5, 50 / pens.text_width(text, True))))
    size = min(8.5, 23 / pens.text_width(text, True)) if small else size
    pens.pill(painter, QPointF(97, 9) if small else QPointF(95 - inset, 16), text, size, back, "#ffffff", align=1)


def caption(painter: QPainter, theme: Theme, text: str, colour: str, inset: float = 0) -> None:
    size = min(17, max(11, 32 / pens.text_width(text, True)))
    pens.write(painter, QPointF(10 + inset, 18), pens.shortened(text, size, 34, True), size, colour, True, align=0)


def corner_flag(painter: QPainter, theme: Theme) -> None:
    corner = QPainterPath(QPointF(98.4, 82))
    corner.lineTo(98.4, 89.4)
    corner.quadTo(98.4, 98.4, 89.4, 98.4)
    corner.lineTo(82, 98.4)
    fill(painter, theme.warning)
    painter.drawPath(corner)


def moves(
    painter: QPainter, theme: Theme, arrows: tuple[tuple[Position, float, bool], ...], style: str, stochastic: bool
) -> None:
    """Each arrow is a direction, (0, 0) for exit; its chance, 0 for a tie; and whether it is a mistake."""
    for (down, across), chance, mistaken in arrows:
        colour = theme.warning if mistaken and not stochastic else theme.text
        opacity, size = (0.92, 0.3 + 0.7 * math.sqrt(chance)) if chance else (0.28, 0.9)
        way, centre = QPointF(across, down), QPointF(50, 50)
        if not (down or across):
            stroke(painter, colour, 3.2 if style == "edge" else 6, opacity)
            at, radius = (QPointF(50, 84), 6.5) if style == "edge" else (centre, 9 if style == "hub" else 18)
            painter.drawEllipse(at, radius * size, radius * size)
            fill(painter, colour, opacity)
            painter.drawEllipse(at, radius * size * 0.35, radius * size * 0.35)
        elif style == "edge" and down and across:  # a bare triangle in a corner could point three ways
            pens.arrow(painter, centre + way * (42 - 15 * size), centre + way * 42, colour, 3.8 * size, opacity)
        elif style == "edge":
            fill(painter, colour, opacity)
            pens.arrow_head(painter, centre + way * (34 + 11 * size), way, 12 * size)
        else:
            way /= math.hypot(down, across)
            reach = (14 if style == "hub" else 38) * size
            alone = len(arrows) == 1
            begin, end = (-way * reach * 0.75, way * reach * 0.75) if alone else (QPointF(), way * reach)
            pens.arrow(painter, centre + begin, centre + end, colour, (3 if style == "hub" else 7) * size, opacity)


def agent(painter: QPainter, theme: Theme, gaze: Position = (0, 0), mood: str = "calm") -> None:
    """A round robot that fills the square. Its mood is "calm", "glad" or "hurt"."""
    stroke(painter, theme.accent, 6)
    painter.drawLine(QPointF(50, 14), QPointF(50, -2))
    fill(painter, theme.flag)
    painter.drawEllipse(QPointF(50, -5), 8, 8)
    fill(painter, theme.accent)
    painter.setPen(pens.pen(theme.window, 7))
    painter.drawRoundedRect(QRectF(2, 10, 96, 86), 36, 36)
    painter.translate(5 * gaze[1], 5 * gaze[0])
    fill(painter, theme.on_accent)
    painter.drawRoundedRect(QRectF(17, 31, 66, 40), 19, 19)
    for x in (37, 63):
        stroke(painter, theme.accent, 5.5)
        if mood == "glad":
            painter.drawPolyline(polygon(x - 7, 55, x, 45, x + 7, 55))
        elif mood == "hurt":
            painter.drawLine(QPointF(x - 6, 45), QPointF(x + 6, 57))
            painter.drawLine(QPointF(x + 6, 45), QPointF(x - 6, 57))
        else:
            fill(painter, theme.accent)
            painter.drawEllipse(QPointF(x + 3 * gaze[1], 51 + 3 * gaze[0]), 6.5, 8.5)


def emblem(painter: QPainter, theme: Theme) -> None:
    """The application's icon."""
    tile(painter, theme, theme.positive)
    painter.translate(17, 19)
    painter.scale(0.66, 0.66)
    agent(painter, theme, (0, 1))


def target(painter: QPainter, theme: Theme) -> None:
    stroke(painter, theme.portal, 4.5)
    painter.translate(50, 50)
    for _ in range(4):
        painter.drawPolyline(polygon(-38, -22, -38, -38, -22, -38))
        painter.rotate(90)


def crate(painter: QPainter, theme: Theme, placed: bool) -> None:
    fill(painter, theme.crate)
    painter.setPen(pens.pen(theme.rock, 4))
    painter.drawRoundedRect(QRectF(19, 19, 62, 62), 5, 5)
    stroke(painter, theme.rock, 2.5)
    painter.drawRect(QRectF(28, 28, 44, 44))
    if placed:
        stroke(painter, theme.start, 8)
        painter.drawPolyline(polygon(37, 51, 47, 61, 64, 40))
    else:
        painter.drawLines([QPointF(28, 28), QPointF(72, 72), QPointF(72, 28), QPointF(28, 72)])


def dead_end(painter: QPainter, theme: Theme) -> None:
    stroke(painter, theme.warning, 4)
    painter.drawLines([QPointF(72, 15), QPointF(85, 28), QPointF(85, 15), QPointF(72, 28)])
