"""Q as four triangles, as two halves, or with king's moves as a three by three grid. The best are underlined."""

import math
from collections.abc import Iterator

from ...basics.numbers import fixed
from ...world import DIRECTIONS, EXIT
from ..kinds import shade_colours
from ..plane import Point
from ..shapes import Fill, Line, Pen, Polygon, Shape, Text
from ..sheet import Sheet, grouped
from ..tile import border, half, ninth, triangle

_SHADE_STEP = 4  # only every fourth shade is used, so that there are fewer different stamps


def shapes(sheet: Sheet) -> Iterator[Shape]:
    figures, shading, theme = sheet.scene.figures, sheet.scene.shading, sheet.theme
    if not (sheet.shows_q and sheet.figures and figures and shading):
        return
    moving, actions = sheet.where(sheet.figures.moving), sheet.figures.actions
    cells, states = sheet.cells(moving), sheet.states[moving]
    kings_moves = "up-right" in actions
    sector = ninth if kings_moves else triangle if "up" in actions else half
    shades = shading.scale.shades(figures.q[states]) // _SHADE_STEP * _SHADE_STEP
    colours, seam = shade_colours(theme), Pen(theme.line if theme.on_paper else theme.canvas, 1)
    for action, by_cell in zip(actions, shades.T.tolist(), strict=True):
        if action != EXIT:
            for shade, alike in grouped(zip(cells, by_cell, strict=True)).items():
                yield sheet.stamps(alike, (Polygon(sector(DIRECTIONS[action]), Fill(colours[shade]), seam),))
    if kings_moves:
        yield sheet.stamps(cells, border(theme.muted, 1.2))
    if not sheet.text_size:
        return
    usual_spots, usual_decimals = [_spot(action, kings_moves) for action in actions], sheet.scene.decimals
    for at, qs, bests in zip(cells, figures.q[states].tolist(), figures.best[states].tolist(), strict=True):
        spots = usual_spots
        if share := sheet.aside.get(at):
            spots = [_spot(name, kings_moves).towards(_spot_aside(name, kings_moves), share) for name in actions]
        decimals_by_action = sheet.scene.q_decimals(qs, bests)
        for action, spot, q, is_best, decimals in zip(actions, spots, qs, bests, decimals_by_action, strict=True):
            if math.isnan(q):  # the action is not offered here
                continue
            point, text = sheet.placement.point(at, *spot), fixed(q, decimals)
            size = sheet.text_size if decimals == usual_decimals else _size_to_fit(sheet, text)
            if action == EXIT:
                yield from sheet.font.pill(Text(point, text, size * 0.85, theme.text), theme.window)
            else:
                yield Text(point, text, size, theme.text)
            if is_best:
                yield _underline(sheet, point, text, size)


def _spot(action: str, kings_moves: bool) -> Point:
    """Where an action's number goes, in shares of the cell."""
    if action == EXIT:
        return Point(0.5, 0.5 if kings_moves else 0.67)
    down, across = DIRECTIONS[action]
    return Point(0.5 + across * (0.32 if kings_moves else 0.285), 0.5 + down * 0.33)


def _spot_aside(action: str, kings_moves: bool) -> Point:
    """Where it goes while the agent has the middle of the cell."""
    if action == EXIT:
        return Point(0.5, 0.72) if kings_moves else Point(0.2, 0.28)
    down, across = DIRECTIONS[action]
    if kings_moves:
        return Point(0.5 + across * 0.335, 0.5 + down * 0.39)
    return Point(0.5 + across * 0.3, 0.75) if across else Point(0.5, 0.5 + down * 0.385)


def _size_to_fit(sheet: Sheet, text: str) -> float:
    """For a number that has more decimals than the rest."""
    return min(sheet.text_size, 0.29 * sheet.cell / sheet.font.width(text, False))


def _underline(sheet: Sheet, at: Point, text: str, size: float) -> Line:
    half, y = sheet.font.width(text, False) * size / 2, at.y + 0.62 * size
    return Line((Point(at.x - half, y), Point(at.x + half, y)), Pen(sheet.theme.text, max(size / 9, 1)))
