"""Painting coins, keys and doors."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Bools
from ..basics.errors import InputError
from .cells import ITEMS, TAKES, Item
from .edits import Edited, Region, mask_of, set_cells, with_cells
from .geometry import positions
from .grid import World
from .kinds import GROUND, Kind, among, nouns
from .limits import MAX_COINS, check_entries

_NO_ITEM: dict[str, Any] = dict.fromkeys(ITEMS)
_BECOME_DOORWAYS = (Kind.WALL, Kind.WATER)


def put_item(world: World, region: Region, item: Item) -> Edited:
    """On those cells that can hold it, in place of another item or a box. A door is cut into a wall."""
    setting: dict[str, Any] = _NO_ITEM | {item.kind: item.colour or item.amount}
    wanted = mask_of(world, region)
    holders = [kind for kind in Kind if item.kind in TAKES[kind] or (item.kind == "door" and kind in _BECOME_DOORWAYS)]
    fitting, aimed_at = wanted & among(world.grid, holders), _teleport_targets(world)
    mask = fitting & ~aimed_at
    count = int(np.count_nonzero(mask))
    if item.kind == "coin" and count > MAX_COINS:
        raise InputError(f"{count:,} coins are past the limit of {MAX_COINS:,}")
    check_entries("cells", count)
    grid = np.where(mask, np.uint8(Kind.FLOOR), world.grid) if item.kind == "door" else world.grid
    settings = {at: replace(world.cells.at(at), **setting) for at in positions(np.argwhere(mask))}
    edited = with_cells(world, grid, settings)
    if (fitting & aimed_at).any():
        return Edited(edited.world, f"A {item.kind} cannot stand where a teleport lands.")
    if wanted.any() and not count:
        ground = "floor, or in a wall" if item.kind == "door" else nouns(GROUND, "or")
        return Edited(world, f"A {item.kind} stands on {ground}, and not on a {_a_kind_in(world, wanted).noun}.")
    return edited


def remove_items(world: World, region: Region) -> Edited:
    return set_cells(world, region, **_NO_ITEM)


def _teleport_targets(world: World) -> Bools:
    entries, mask = world.cells.columns, np.zeros(world.shape, np.bool_)
    mask[tuple(entries.teleport_to[entries.has["teleport"]].T)] = True
    return mask


def _a_kind_in(world: World, mask: Bools) -> Kind:
    return Kind(int(world.grid.flat[mask.argmax()]))
