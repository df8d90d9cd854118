"""Painting: pure edits that cannot make an invalid world."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Bools, Letters
from ..basics.errors import InputError
from ..basics.numbers import counted
from .cells import ITEMS, PLAIN, SETTINGS, TAKES, Cell
from .geometry import Box, Position, positions
from .grid import STANDS_ON, World
from .kinds import GROUND, Kind, among, nouns
from .limits import MAX_BOXES, check_entries, check_size

# Cells to act on: their positions, a box, or a rows × columns mask.
Region = Iterable[Position] | Box | Bools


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
    if isinstance(region, Box):
        mask[region.slices] = True
        return mask
    for row, column in region:
        if not world.contains((row, column)):
            raise InputError(f"[{row}, {column}] is off the {world.shape[0]} × {world.shape[1]} grid")
        mask[row, column] = True
    return mask


def flood(world: World, at: Position) -> Bools:
    """The cells of one kind that are joined to this one by their sides."""
    same = world.grid == world.grid[at]
    # Work on the runs of each row: there are far fewer of them than of cells.
    begins = same & ~np.pad(same, ((0, 0), (1, 0)))[:, :-1]
    run = np.cumsum(begins, dtype=np.int32).reshape(world.shape)
    touching = same[:-1] & same[1:] & (begins[:-1] | begins[1:])
    upper, lower = run[:-1][touching], run[1:][touching]
    # Union-find on the runs that touch: each points to a lower one of its group, and then on to the lowest.
    group = np.arange(run[-1, -1] + 1, dtype=np.int32)
    while len(upper):
        group[np.maximum(upper, lower)] = np.minimum(upper, lower)
        while not np.array_equal(group, jumped := group[group]):
            group = jumped
        upper, lower = group[upper], group[lower]
        upper, lower = upper[upper != lower], lower[upper != lower]
    return np.asarray(same & (group[run] == group[run[at]]))


def paint(world: World, region: Region, kind: Kind) -> Edited:
    """Change the kind of some cells. They lose their own reward, and whatever the new kind does not take.

    Floor also sweeps away a coin, key or door, or painting it over a door would do nothing.
    """
    mask = mask_of(world, region)
    changed = mask & (world.grid != kind.value)
    settings = {at: replace(world.cells[at], reward=None).fitted_to(kind) for at in _entries(world, changed)}
    if kind is Kind.FLOOR:
        settings |= {at: _emptied(settings.get(at, world.cells[at])) for at in _items_in(world, mask)}
    if not (settings or changed.any()):
        return Edited(world)
    return with_cells(world, _filled(world, changed, kind), settings)


def erase(world: World, region: Region) -> Edited:
    """Make some cells plain floor."""
    mask = mask_of(world, region)
    for key in STANDS_ON:
        world = set_pieces(world, mask, key, present=False).world
    world = world.replace(cells=world.cells.updated(dict.fromkeys(_entries(world, mask), PLAIN)))
    return with_cells(world, _filled(world, mask, Kind.FLOOR), {})


def set_cells(world: World, region: Region, **settings: Any) -> Edited:
    """Give settings such as `wind=(-1, 0)` to those cells that take them; `None` clears one."""
    if (teleport := settings.get("teleport")) and (item := world.cells.at(teleport.to).item):
        return Edited(world, f"A teleport cannot land on a {item}.")
    mask = mask_of(world, region) & among(world.grid, [k for k in Kind if settings.keys() <= set(TAKES[k])])
    changes: dict[Position, Cell] = {}
    if (fresh := Cell(**settings)) != PLAIN:
        check_entries("cells", int(np.count_nonzero(mask)))
        changes = dict.fromkeys(positions(np.argwhere(mask)), fresh)
    changes |= {at: replace(world.cells[at], **settings) for at in _entries(world, mask)}
    return Edited(world.replace(cells=world.cells.updated(changes)))


def set_pieces(world: World, region: Region, key: str, present: bool = True) -> Edited:
    """Put "boxes" or "targets" on those cells that can hold them, or take them off. A box replaces an item."""
    mask, old = mask_of(world, region), getattr(world, key)
    if not present:
        return Edited(world.replace(**{key: tuple(at for at in old if not mask[at])}))
    mask = mask & among(world.grid, STANDS_ON[key])
    if not mask.any():
        return Edited(world, f"{key.capitalize()} stand only on {nouns(GROUND, 'and')}.")
    enough_to_be_refused = 2 * MAX_BOXES + 1
    fresh = [at for at in positions(np.argwhere(mask)[:enough_to_be_refused]) if at not in old]
    covered = _items_in(world, mask) if key == "boxes" else []
    cells = world.cells.updated({at: _emptied(world.cells[at]) for at in covered})
    return Edited(world.replace(cells=cells, **{key: (*old, *fresh)}), items_removed(world, covered))


def shared_settings(world: World, box: Box) -> tuple[set[Kind], Cell, set[str]]:
    """The kinds in a box; the settings that all its cells share, of those that take them; and the rest."""
    counts = np.bincount(world.grid[box.slices].ravel(), minlength=128)
    entries = [world.cells[at] for at in _entries(world, mask_of(world, box))]
    shared, mixed = {}, set()
    for setting in SETTINGS:
        values = [value for cell in entries if (value := getattr(cell, setting)) is not None]
        takers = sum(counts[kind] for kind in Kind if setting in TAKES[kind])
        if len(set(values)) == 1 and len(values) == takers:
            shared[setting] = values[0]
        elif values:
            mixed.add(setting)
    return {kind for kind in Kind if counts[kind]}, Cell(**shared), mixed


def with_cells(world: World, grid: Letters, settings: dict[Position, Cell]) -> Edited:
    """Put in a grid of the same size and some settings, and remove the teleports and boxes that lose their place."""
    cells = world.cells.updated(settings)
    stranded = positions(cells.columns.at[cells.stranded(grid) | cells.aimed_at_items(grid.shape[1])])
    cells = cells.updated({at: replace(cells[at], teleport=None) for at in stranded})
    pieces = {key: tuple(at for at in getattr(world, key) if grid[at] in kinds) for key, kinds in STANDS_ON.items()}
    displaced = [at for at in pieces["boxes"] if cells.at(at).item]
    pieces["boxes"] = tuple(at for at in pieces["boxes"] if at not in displaced)
    lost = [at for at, cell in settings.items() if world.cells.at(at).item not in (None, cell.item)]
    notices = [teleports_removed(world, stranded), items_removed(world, lost)]
    if displaced:
        notices.append(f"Removed the {'box that was' if len(displaced) == 1 else 'boxes that were'} in the way.")
    return Edited(world.replace(grid=grid, cells=cells, **pieces), " ".join(filter(None, notices)))


def items_removed(world: World, places: list[Position]) -> str:
    if len(places) == 1:
        return f"Removed the {world.cells[places[0]].holds} at {world.label(places[0])}."
    counts = Counter(str(world.cells[at].item) for at in places)
    return f"Removed {', '.join(counted(count, kind) for kind, count in counts.items())}." if places else ""


def teleports_removed(world: World, sources: list[Position]) -> str:
    if len(sources) > 1:
        return f"Removed {len(sources):,} teleports, because their targets are gone."
    return f"Removed the teleport from {world.label(sources[0])}, because its target is gone." if sources else ""


def _filled(world: World, mask: Bools, kind: Kind) -> Letters:
    grid = world.grid.copy()
    np.copyto(grid, kind.value, where=mask)
    return grid


def _emptied(cell: Cell) -> Cell:
    return replace(cell, **dict.fromkeys(ITEMS))


def _items_in(world: World, mask: Bools) -> list[Position]:
    at = world.cells.columns.at[world.cells.columns.has_item]
    return positions(at[mask[tuple(at.T)]])


def _entries(world: World, mask: Bools) -> list[Position]:
    at = world.cells.columns.at
    return positions(at[mask[tuple(at.T)]])
