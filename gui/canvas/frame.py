"""What surrounds the grid: row and column labels, and the legend."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from ...model.basics.numbers import fixed
from ...model.picture.scene import Scene
from ...model.world import Labels, World
from . import pens
from .board import Board


def margins(scene: Scene, type_size: float, legend: bool = True) -> QMarginsF:
    """The room that the frame needs. It does not depend on the values, or the grid would jump as they change."""
    world = scene.world
    digits = (
        len(str(world.grid.size if world.labels.numbers_states else world.shape[0])) if isinstance(world, World) else 0
    )
    below = isinstance(world, World) and world.labels is Labels.XY_BOTTOM
    top, bottom = (0.7, 1.9) if below else (1.9, 0.7)
    return QMarginsF(1.3 + 0.65 * digits, top, 6.4 if legend else 1, bottom) * type_size


def paint_labels(painter: QPainter, scene: Scene, board: Board, inner: QRectF, type_size: float) -> None:
    world, box = scene.world, board.visible(inner)
    if box is None or not isinstance(world, World):
        return
    grid, colour = board.bounds.intersected(inner), scene.theme.muted
    below = world.labels is Labels.XY_BOTTOM
    y = grid.bottom() + type_size * 0.9 if below else grid.top() - type_size * 0.85
    every = _spacing(type_size * (0.7 * len(str(world.shape[1])) + 1.4) / board.cell)
    for column in range(box.left + -world.labels.column(box.left) % every, box.right + 1, every):
        number, x = world.labels.column(column), board.point((0, column)).x()
        if grid.left() <= x <= grid.right():
            text = f"+{number}" if world.labels.numbers_states else str(number)
            pens.write(painter, QPointF(x, y), text, type_size, colour)
    every = _spacing(type_size * 1.5 / board.cell)
    counted = (lambda row: row) if world.labels.numbers_states else (lambda row: world.labels.row(row, world.shape))
    first = next((row for row in range(box.top, box.top + every) if counted(row) % every == 0), box.top)
    for row in range(first, box.bottom + 1, every):
        number, y = world.labels.row(row, world.shape), board.point((row, 0)).y()
        if grid.top() <= y <= grid.bottom():
            pens.write(painter, QPointF(grid.left() - type_size * 0.6, y), str(number), type_size, colour, align=1)


def paint_legend(painter: QPainter, scene: Scene, beside: QRectF, area: QRectF, type_size: float) -> None:
    shading, theme = scene.shading, scene.theme
    if shading is None or scene.revealed is not None or shading.scale.low == shading.scale.high:
        return
    height = min(max(beside.height() * 0.7, 6 * type_size), 24 * type_size, area.height() - 4.5 * type_size)
    bar = QRectF(
        beside.right() + 1.1 * type_size, beside.center().y() - height / 2 + 0.7 * type_size, 0.9 * type_size, height
    )
    bar.moveTop(min(max(bar.top(), area.top() + 2.6 * type_size), area.bottom() - height - type_size))
    low, high = sorted((shading.sign * shading.scale.low, shading.sign * shading.scale.high))
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    stops = np.linspace(0, 1, 33)
    for stop, shade in zip(stops, shading.scale.shades(shading.sign * (low + stops * (high - low))), strict=True):
        gradient.setColorAt(stop, QColor(*theme.shades[shade].tolist()))
    painter.setPen(pens.pen(theme.line, 1))
    painter.setBrush(gradient)
    painter.drawRoundedRect(bar, 3, 3)
    pens.write(
        painter, bar.topLeft() - QPointF(0, 1.4 * type_size), shading.title, type_size * 1.1, theme.muted, True, 0
    )
    zero = -low / (high - low)
    ticks = {0.0: fixed(low, shading.decimals), 1.0: fixed(high, shading.decimals)}
    if min(zero, 1 - zero) * height > 1.2 * type_size:
        ticks[zero] = "0"
    size = min(type_size, 3.9 * type_size / max(map(pens.text_width, ticks.values())))
    for share, text in ticks.items():
        at = QPointF(bar.right() + 0.4 * type_size, bar.bottom() - share * height)
        pens.write(painter, at, text, size, theme.muted, align=0)


def _spacing(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least this."""
    power = 10 ** max(math.floor(math.log10(max(least, 1))), 0)
    return int(next(step * power for step in (1, 2, 5, 10) if step * power >= least))
