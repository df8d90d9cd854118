"""Answers that are laid out like the map, with a cell for each cell."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..reading import Block
from ..reading.entries import text_of
from .places import PlacedRows, Places, Placing

_PANDAS_OBJECTION = "its outer keys seem to be rows, and pandas writes columns there; save it as CSV"


def as_grid(block: Block, places: Places) -> Iterator[PlacedRows]:
    """With or without numbers for the rows."""
    shape = places.layout.shape
    grids = [] if block.keyed else [block.cells]
    if block.cells[:, 1:].shape in (shape, shape[::-1]):
        grids += _without_row_labels(block, places)
    for grid in grids:
        for placed in _cell_by_cell(grid[..., None], None, places):
            yield placed._replace(objection=_PANDAS_OBJECTION if block.against_pandas else "")


def as_grid_of_actions(block: Block, places: Places) -> Iterator[PlacedRows]:
    """With a last or a first axis over actions."""
    yield from _cell_by_cell(block.cells, block.header, places)
    if not block.header:
        yield from _cell_by_cell(np.moveaxis(block.cells, 0, -1), None, places)
        if block.cells.shape[1:] == places.layout.shape:  # or the values after each sweep
            for placed in _cell_by_cell(block.cells[-1, ..., None], None, places):
                guess = "it may be a history of values, or a Q table with too few or too many actions"
                yield placed._replace(placing=placed.placing._replace(guess=guess))


def _cell_by_cell(cells: NDArray[Any], header: tuple[str, ...] | None, places: Places) -> Iterator[PlacedRows]:
    shape, size = places.layout.shape, places.layout.size
    if cells.shape[:2] == shape:
        yield PlacedRows(cells.reshape(size, -1), header, Placing(np.arange(size)))
    elif cells.shape[:2] == shape[::-1] and min(shape) > 1:
        yield PlacedRows(cells.swapaxes(0, 1).reshape(size, -1), header, Placing(np.arange(size), transposed=True))


def _without_row_labels(block: Block, places: Places) -> list[NDArray[Any]]:
    """The grid beside the first column, with its rows in order, if that column numbers or letters the rows."""
    grid, labels = block.cells[:, 1:], block.cells[:, :1]
    if block.keyed and block.header and all(name.isdecimal() for name in block.header[1:]):
        grid = grid[:, np.argsort([int(name[:9]) for name in block.header[1:]])]  # keys may be sorted as text
    numbers = places.whole_numbers(labels)
    if numbers is None or numbers.shape[1] != 1:
        is_lettered = "".join(map(text_of, labels[:, 0])).lower() == ascii_lowercase[: len(labels)]
        return [grid] if is_lettered else []
    numbers = numbers[:, 0]
    # Row numbers go up by 1. With state numbers for labels, each row has the number of its first cell.
    steps = set(np.diff(np.sort(numbers)).tolist())
    if steps and steps != {1} and steps != {grid.shape[1]}:
        return []
    if len(numbers) > 1 and (np.diff(numbers) < 0).all():
        return [grid, grid[::-1]]  # the rows are numbered from the bottom, as y is, or are listed backwards
    return [grid[np.argsort(numbers)]]
