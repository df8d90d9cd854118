"""Positions and directions on a grid."""

from typing import NamedTuple

from ..basics.arrays import Ints

Position = tuple[int, int]  # (row, column) from 0 at the top left

# In the order that arrays use. Each group of four turns clockwise.
DIRECTIONS: dict[str, Position] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
}
# The directions that a world offers, by its `moves`.
MOVES = {2: ("right", "left"), 4: tuple(DIRECTIONS)[:4], 8: tuple(DIRECTIONS)}
EXIT = "exit"
FROZEN_LAKE_ORDER = ("left", "down", "right", "up")  # Gymnasium's
LEFT_FIRST = ("left", "right")  # as most programs number two moves
GLYPHS = dict(zip([*DIRECTIONS, EXIT], "↑→↓←↗↘↙↖x", strict=True))


def veered(direction: Position, slip: str) -> Position:
    """The way that a move in `direction` really goes under the named slip."""
    rows, columns = direction
    return {
        "forward": (rows, columns),
        "left": (-columns, rows),
        "right": (columns, -rows),
        "back": (-rows, -columns),
        "stay": (0, 0),
    }[slip]


def positions(pairs: Ints) -> list[Position]:
    """From an array with a row and a column on each line."""
    return [(row, column) for row, column in pairs.tolist()]


def line(begin: Position, end: Position) -> list[Position]:
    """The cells of a straight line, both ends included."""
    rows, columns = end[0] - begin[0], end[1] - begin[1]
    steps = max(abs(rows), abs(columns), 1)
    cells = (
        (begin[0] + round(rows * step / steps), begin[1] + round(columns * step / steps)) for step in range(steps + 1)
    )
    return list(dict.fromkeys(cells))


class Box(NamedTuple):
    """A rectangle of cells, all four sides included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def between(cls, one: Position, other: Position) -> "Box":
        (top, bottom), (left, right) = (sorted(pair) for pair in zip(one, other, strict=True))
        return cls(top, left, bottom, right)

    @property
    def corner(self) -> Position:
        return self.top, self.left

    @property
    def shape(self) -> Position:
        return self.bottom - self.top + 1, self.right - self.left + 1

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom + 1), slice(self.left, self.right + 1)

    def holds(self, at: Position) -> bool:
        return self.top <= at[0] <= self.bottom and self.left <= at[1] <= self.right

    def within(self, shape: Position) -> "Box | None":
        """The part that is on a grid."""
        part = Box(max(self.top, 0), max(self.left, 0), min(self.bottom, shape[0] - 1), min(self.right, shape[1] - 1))
        return part if min(part.shape) > 0 else None
