"""Q as four triangles, or with king's moves as a three by three grid."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from ....model.basics.numbers import fixed
from ....model.picture.colours import Theme
from ....model.world import DIRECTIONS, EXIT, Position
from .. import art, pens
from ..surface import Surface
from .tiles import shade_name


def paint(surface: Surface) -> None:
    figures, shading = surface.scene.figures, surface.scene.shading
    if not (surface.shows_q and figures and shading):
        return
    painter, board, theme, mdp = surface.painter, surface.board, surface.theme, figures.problem.mdp
    moving = (surface.states >= 0) & mdp.offered[surface.states, 0]
    cells, states = surface.cells(moving), surface.states[moving]
    square = len(mdp.actions) > 5
    shades = shading.scale.shades(figures.q[states]) // 4 * 4  # fewer different stamps
    for index, action in enumerate(mdp.actions):
        if action != EXIT:
            for shade in set(shades[:, index].tolist()):
                where = [at for at, own in zip(cells, shades[:, index].tolist(), strict=True) if own == shade]
                surface.stamp(where, _sector, DIRECTIONS[action], square, shade_name(theme, shade))
    if square:
        surface.stamp(cells, art.outline, theme.muted, 1.2)
    if not surface.text_size:
        return
    for at, qs, best in zip(cells, figures.q[states].tolist(), figures.best[states].tolist(), strict=True):
        for action, q, is_best in zip(mdp.actions, qs, best, strict=True):
            if math.isnan(q):
                continue
            down, across = DIRECTIONS.get(action, (0, 0))
            point = board.point(at, 0.5 + across * (0.32 if square else 0.285), 0.5 + down * 0.33)
            text = fixed(q, shading.decimals)
            if action == EXIT:
                pens.pill(
                    painter,
                    point + QPointF(0, 0.17 * board.cell * (not square)),
                    text,
                    surface.text_size * 0.85,
                    theme.window,
                    theme.text,
                )
            else:
                pens.write(painter, point, text, surface.text_size, theme.text)
            if is_best:
                half = pens.text_width(text) * surface.text_size / 2
                pens.stroke(painter, theme.text, max(surface.text_size / 9, 1))
                under = point + QPointF(
                    0, 0.62 * surface.text_size + 0.17 * board.cell * (action == EXIT and not square)
                )
                painter.drawLine(under - QPointF(half, 0), under + QPointF(half, 0))


def _sector(painter: QPainter, theme: Theme, way: Position, square: bool, colour: str) -> None:
    down, across = way
    shape, tile = QPainterPath(), QPainterPath()
    if square:
        shape.addRect(QRectF(100 / 3 * (1 + across), 100 / 3 * (1 + down), 100 / 3, 100 / 3))
    else:
        x, y = 50 + 50 * across, 50 + 50 * down
        shape.addPolygon(pens.polygon(50, 50, x - 50 * down, y - 50 * across, x + 50 * down, y + 50 * across, 50, 50))
    tile.addRoundedRect(art.TILE, art.ROUNDING, art.ROUNDING)
    pens.fill(painter, colour)
    painter.setPen(pens.pen(theme.line if theme.canvas == theme.floor else theme.canvas, 1))
    painter.drawPath(shape.intersected(tile))
