"""The number in each cell."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...basics.numbers import fixed
from ...world import Position
from ...world.kinds import TERMINAL, WALKABLE, among
from ..crowd.on_grid import NUMBER_DOWN, number_size
from ..shapes import Group, Shape, Text
from ..sheet import SMALLEST_TEXT, Sheet


def shapes(sheet: Sheet) -> Iterator[Shape]:
    figures, shading, revealed = sheet.figures, sheet.scene.shading, sheet.scene.revealed
    if not (figures and shading and sheet.text_size):
        return
    point, theme, numbers = sheet.placement.point, sheet.theme, shading.numbers[sheet.states]
    numbered = sheet.where(figures.acting) & ~np.isnan(numbers)
    if sheet.shows_q:
        numbered &= ~sheet.where(figures.moving)
    ending = among(sheet.kinds, TERMINAL)  # there the number goes below the drawing
    texts, decimals = [], sheet.scene.decimals
    for where, down in ((numbered & ~ending, 0.5), (numbered & ending, 0.76)):
        for at, number in zip(sheet.cells(where), numbers[where].tolist(), strict=True):
            text = fixed(number, decimals)
            size = 1.3 * sheet.text_size if "∞" in text else sheet.text_size
            texts.append(_making_way(sheet, at, Text(point(at, 0.5, down), text, size, theme.text)))
    yield Group(texts, opacity=sheet.figures_opacity)
    if revealed is not None:
        for at in sheet.cells(among(sheet.kinds, WALKABLE) & ~sheet.vacant):
            if at not in revealed and at not in sheet.filled:
                yield _making_way(sheet, at, Text(point(at), "?", sheet.cell * 0.28, theme.muted, bold=True))


def _making_way(sheet: Sheet, at: Position, text: Text) -> Text:
    """In the agent's cell, a number shrinks a little and goes under its feet."""
    if sheet.scene.crowd:  # which may come to any cell
        return replace(text, at=sheet.placement.point(at, 0.5, NUMBER_DOWN), size=min(text.size, number_size(sheet)))
    share = sheet.aside.get(at)
    if not share:
        return text
    size = min(text.size, max(sheet.cell * 0.2, SMALLEST_TEXT))
    below = sheet.placement.point(at, 0.5, 0.78 if sheet.text_size else 0.9)
    return replace(text, at=text.at.towards(below, share), size=text.size + (size - text.size) * share)
