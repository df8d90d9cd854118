"""The kinds of cell, and maps as rows of their letters."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from ..basics.arrays import Bools, Letters
from ..basics.errors import InputError
from ..basics.numbers import quoted
from .limits import check_size


class Kind(IntEnum):
    """A kind of cell. Its value is its letter's code, so a grid is its map's own bytes."""

    FLOOR = ord(".")
    START = ord("S")
    GOAL = ord("G")
    HOLE = ord("H")
    WALL = ord("#")
    WATER = ord("W")
    CLIFF = ord("C")

    @property
    def letter(self) -> str:
        return chr(self)

    @property
    def noun(self) -> str:
        return self.name.lower()


TERMINAL = (Kind.GOAL, Kind.HOLE)
UNOCCUPIED = (Kind.WALL, Kind.CLIFF)
WALKABLE = (Kind.FLOOR, Kind.START, Kind.WATER)

_LETTERS = "".join(kind.letter for kind in Kind)
_UNKNOWN_LETTER = re.compile(f"[^{_LETTERS}{_LETTERS.lower()}Ff]")


def among(grid: Letters, kinds: Sequence[Kind]) -> Bools:
    """Where the grid holds one of these kinds."""
    found = np.zeros(grid.shape, np.bool_)
    for kind in kinds:
        found |= grid == kind.value
    return found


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
