"""Coins, keys and doors, as the agent of the layer on show finds them."""

from collections.abc import Iterator

import numpy as np

from ...basics.arrays import Bools
from ...world import Kind
from ...world.cells import COLOURS, Item
from .. import items
from ..colours import rgb
from ..plane import Point, Rect
from ..scene import Overlay
from ..shapes import Pixels, Raster, Shape, Stamps
from ..sheet import DRAWINGS_FROM, NAMES_FROM, Sheet, grouped

_MOST_ENLARGED = 60
_ENLARGED = 14  # pixels
_TINTED = (Item("coin", 1), Item("coin", -1), *(Item("key", colour=colour) for colour in COLOURS))


def shapes(sheet: Sheet) -> Iterator[Shape]:
    if not sheet.world.has_items:
        return
    if sheet.cell < DRAWINGS_FROM:
        yield from _on_tiny_cells(sheet)
        return
    theme, corner = sheet.theme, _corner(sheet)
    has_room = sheet.cell >= NAMES_FROM and not sheet.crowded and not sheet.scene.crowd
    if wet := [at for at in sheet.filled if sheet.world.kind(at) is Kind.WATER]:
        yield sheet.stamps(sorted(wet), items.ripples(theme))
    for item, cells in grouped(sheet.items.items()).items():
        if filled := [at for at in cells if at in sheet.filled]:
            yield sheet.stamps(filled, items.whole(theme, sheet.font, item))
        if shared := [at for at in cells if at in sheet.untouched and at not in sheet.filled]:
            yield sheet.stamps(shared, items.small(theme, sheet.font, item, *corner))
        spent = [at for at in cells if at not in sheet.untouched]
        if spent and item.kind == "door":
            yield sheet.stamps(spent, items.doorway(theme, item.colour, sheet.shows_q))
        if spent and has_room:  # but not under the agent, whose number goes down there
            yield sheet.stamps([at for at in spent if not sheet.aside.get(at)], items.ghost(theme, item, *corner))


def _corner(sheet: Sheet) -> tuple[Point, float]:
    """The middle and the side of the room that figures leave at the bottom left. No agent waits on an item."""
    if sheet.shows_q:
        return Point(15, 85), 22
    if sheet.world.moves == 8 and Overlay.POLICY in sheet.scene.overlays:
        return Point(32, 79), 22
    return Point(21, 80), 27


def _on_tiny_cells(sheet: Sheet) -> Iterator[Shape]:
    """A few are drawn larger than their cells, or they would be lost. Many just colour them."""
    columns, box = sheet.world.cells.columns, sheet.box
    shown = sheet.untouched_entries
    if np.count_nonzero(shown) > _MOST_ENLARGED:
        yield Raster(sheet.placement.span(box), _tints(sheet, shown), Rect(0, 0, box.shape[1], box.shape[0]))
        return
    for row, column in columns.at[shown].tolist():
        if item := sheet.world.cells[row, column].holds:
            corner = sheet.placement.point((row, column)) - Point(_ENLARGED, _ENLARGED) * 0.5
            yield Stamps(items.swatch(sheet.theme, sheet.font, item), _ENLARGED, [corner])


def _tints(sheet: Sheet, shown: Bools) -> Pixels:
    """A pixel for each cell in sight, which is clear unless one of these entries is there."""
    columns = sheet.world.cells.columns
    palette = [(0, 0, 0, 0), *((*rgb(items.colour_of_item(sheet.theme, item)), 255) for item in _TINTED)]
    tints = 1 + np.where(columns.has["coin"], columns.coin < 0, 2 + columns.colour)
    indices = np.zeros(sheet.box.shape, np.uint8)
    indices[tuple((columns.at[shown] - sheet.box.corner).T)] = tints[shown]
    return Pixels(indices, np.array(palette, np.uint8))
