"""The cells that the agent cannot be in on the layer on show. They are hatched, or they would look unsolved."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ..colours import Theme, rgb
from ..plane import Point, Rect
from ..shapes import SIDE, Drawing, Fill, Line, Pen, Pixels, Raster, Rectangle, Shape
from ..sheet import DRAWINGS_FROM, Sheet
from ..tile import ROUNDING, TILE

_STRIPES = 4  # that meet each side
_EDGE = 5.0  # is left clear, since the tile's corners are round


def shapes(sheet: Sheet) -> Iterator[Shape]:
    vacant = sheet.vacant
    if not vacant.any():
        return
    if sheet.cell >= DRAWINGS_FROM:  # an item that fills its cell says enough
        yield sheet.stamps([at for at in sheet.cells(vacant) if at not in sheet.filled], hatching(sheet.theme))
        return
    clear_or_grey = np.array([(0, 0, 0, 0), (*rgb(sheet.theme.muted), 60)], np.uint8)
    rows, columns = vacant.shape
    tint = Pixels(vacant.astype(np.uint8, order="C"), clear_or_grey)
    yield Raster(sheet.placement.span(sheet.box), tint, Rect(0, 0, columns, rows))


@lru_cache
def hatching(theme: Theme) -> Drawing:
    pen, side = Pen(theme.muted, 1.4, 0.4), SIDE - 2 * _EDGE
    lines = []
    for stripe in range(2 * _STRIPES):
        along = side * (stripe + 0.5) / _STRIPES  # round two sides, from the top left corner
        x, y = _EDGE + min(along, side), _EDGE + max(along - side, 0)
        lines.append(Line((Point(x, y), Point(y, x)), pen))
    return Rectangle(TILE, ROUNDING, Fill(theme.canvas, 0.55)), *lines
