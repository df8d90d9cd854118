"""A grid is an array of its map's letters. Here it is read, checked and made immutable."""

import re
from collections.abc import Sequence

import numpy as np

from ..basics.arrays import Letters
from ..basics.errors import InputError
from ..basics.numbers import quoted
from .kinds import Kind, among
from .limits import check_size

_LETTERS = "".join(kind.letter for kind in Kind)
_UNKNOWN_LETTER = re.compile(f"[^{_LETTERS}{_LETTERS.lower()}Ff]")


class _CheckedLetters(bytes):
    """The memory of a grid that has been checked. No array over `bytes` can be made writable."""


def checked_grid(grid: object) -> Letters:
    """A copy that nobody can write to, once it is found to be rows × columns of `Kind`."""
    if not isinstance(grid, np.ndarray) or not np.issubdtype(grid.dtype, np.integer):
        raise InputError("grid must be an array of `Kind`; `make` takes the rows of a map")
    if grid.ndim != 2:
        raise InputError(f"grid has the shape {grid.shape}; it must be rows × columns")
    if isinstance(grid.base, _CheckedLetters):  # another world's grid, which the two can share
        return grid
    check_size(*grid.shape)
    is_known = among(grid, Kind)
    if not is_known.all():
        row, column = np.argwhere(~is_known)[0]
        raise InputError(f"grid row {row}, column {column}: {grid[row, column]} is no `Kind` of cell")
    return np.ndarray(grid.shape, np.uint8, _CheckedLetters(grid.astype(np.uint8, copy=False).tobytes()))


def grid_from_rows(rows: Sequence[str]) -> Letters:
    """Read a map, in either letter case and with `F` for floor."""
    check_size(len(rows), len(rows[0]) if rows else 0)
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"map row {index} has {len(row)} cells but row 0 has {len(rows[0])}; rows must be of equal length"
            )
        if unknown := _UNKNOWN_LETTER.search(row):
            raise InputError(
                f"map row {index}, column {unknown.start()}: unknown letter {quoted(unknown.group())}; "
                f"the letters are {' '.join(_LETTERS)}"
            )
    letters = "".join(rows).upper().replace("F", Kind.FLOOR.letter).encode("ascii")
    return np.frombuffer(letters, np.uint8).reshape(len(rows), -1)


def rows_from_grid(grid: Letters) -> list[str]:
    return [row.tobytes().decode("ascii") for row in grid]
