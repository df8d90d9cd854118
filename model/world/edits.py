"""Painting: pure edits that cannot make an invalid world."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Letters
from ..errors import InputError
from .cells import PLAIN, Cell
from .geometry import Position
from .grid import World
from .kinds import Kind
from .limits import check_size

# Cells to act on: their positions, or a rows × columns mask.
Region = Iterable[Position] | Bools


class Edited(NamedTuple):
    """A new world, and a sentence on anything that had to change with it."""

    world: World
    notice: str = ""


def blank(rows: int, columns: int) -> World:
    """Open floor, with a start and a goal in opposite corners."""
    check_size(rows, columns)
    grid = np.full((rows, columns), Kind.FLOOR, np.uint8)
    grid[-1, -1] = Kind.GOAL
    grid[0, 0] = Kind.START
    return World(grid=grid)


def mask_of(world: World, region: Region) -> Bools:
    if isinstance(region, np.ndarray) and region.dtype == np.bool_:
        return region
    mask = np.zeros(world.shape, np.bool_)
    for row, column in region:
        if not world.contains((row, column)):
            raise InputError(f"[{row}, {column}] is off the {world.shape[0]} × {world.shape[1]} grid")
        mask[row, column] = True
    return mask


def paint(world: World, region: Region, kind: Kind) -> Edited:
    """Change the kind of some cells. They lose their own reward, and whatever the new kind does not take."""
    changed = mask_of(world, region) & (world.grid != kind.value)
    if not changed.any():
        return Edited(world)
    settings = {at: replace(world.cells[at], reward=None).fitted_to(kind) for at in _entries(world, changed)}
    return with_cells(world, _filled(world, changed, kind), settings)


def erase(world: World, region: Region) -> Edited:
    """Make some cells plain floor."""
    mask = mask_of(world, region)
    return with_cells(world, _filled(world, mask, Kind.FLOOR), dict.fromkeys(_entries(world, mask), PLAIN))


def set_cells(world: World, region: Region, **settings: Any) -> Edited:
    """Give settings such as `wind=(-1, 0)` to those cells that take them; `None` clears one."""
    positions = [(row, column) for row, column in np.argwhere(mask_of(world, region)).tolist()]
    changes = {at: replace(world.cells.at(at), **settings).fitted_to(world.kind(at)) for at in positions}
    return Edited(world.replace(cells=world.cells.updated(changes)))


def with_cells(world: World, grid: Letters, settings: dict[Position, Cell]) -> Edited:
    """Put in a grid of the same size and some settings, and remove teleports that lose their target."""
    cells = world.cells.updated(settings)
    stranded = [(row, column) for row, column in cells.columns.at[cells.stranded(grid)].tolist()]
    cells = cells.updated({at: replace(cells[at], teleport=None) for at in stranded})
    return Edited(world.replace(grid=grid, cells=cells), teleports_removed(world, stranded))


def teleports_removed(world: World, sources: list[Position]) -> str:
    if len(sources) > 1:
        return f"Removed {len(sources):,} teleports, because their targets are gone."
    return f"Removed the teleport from {world.label(sources[0])}, because its target is gone." if sources else ""


def _filled(world: World, mask: Bools, kind: Kind) -> Letters:
    return np.where(mask, np.uint8(kind), world.grid)


def _entries(world: World, mask: Bools) -> list[Position]:
    at = world.cells.columns.at
    return [(row, column) for row, column in at[mask[tuple(at.T)]].tolist()]
