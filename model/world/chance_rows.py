"""The chances that an own policy lists, place by place.

A copy of a softmax policy lists every cell. So cells' rows of plain numbers are kept in one array, which all later
edits share, and only the rest are kept as they were typed. No edit has to go through them all.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from .chances import Chance
from .geometry import GLYPHS, Box, Position
from .limits import MAX_SIDE

# A cell's position, or a table state's name. Unlike a state's index, it outlives edits.
StateKey = Position | str
Row = Mapping[str, Chance]
ACTIONS = tuple(GLYPHS)  # the columns of the array
_ANY_GRID = Box(0, 0, MAX_SIDE - 1, MAX_SIDE - 1)
_MOST_BY_HAND = 1000  # rows
_ROWS_AT_A_TIME = 2000  # turned into Python's own numbers, during which no other thread can run


@dataclass(frozen=True, eq=False)
class ChanceRows(Mapping[StateKey, Row]):
    typed: Mapping[StateKey, Row] = field(default_factory=dict)
    _numbers: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # of the array's cells, ascending
    _array: Floats = field(default_factory=lambda: np.zeros((0, len(ACTIONS))))  # 0 where an action is not listed
    _kept: Bools = field(default_factory=lambda: np.zeros(0, np.bool_))  # its rows that no edit has replaced

    @classmethod
    def of_cells(cls, cells: Ints, array: Floats, typed: Mapping[StateKey, Row] | None = None) -> "ChanceRows":
        """From the row and column of each cell, and its chance for each of `ACTIONS`."""
        numbers = cells[:, 0] * MAX_SIDE + cells[:, 1]
        if (np.diff(numbers) < 0).any():
            order = np.argsort(numbers)
            numbers, array = numbers[order], array.take(order, axis=0)
        return cls(typed or {}, numbers, array, np.ones(len(cells), np.bool_))

    @classmethod
    def of(cls, rows: Mapping[StateKey, Row]) -> "ChanceRows":
        if isinstance(rows, ChanceRows):
            return rows

        def may_sort(row: Row) -> bool:
            """A policy that may have been written by hand is saved with its actions in the order that they had."""
            return len(rows) > _MOST_BY_HAND or list(row) == sorted(row, key=ACTIONS.index)

        typed: dict[StateKey, Row] = {}
        cells, array, count = np.empty((len(rows), 2), np.int64), np.empty((len(rows), len(ACTIONS))), 0
        for at, row in rows.items():
            if not isinstance(at, str) and _ANY_GRID.holds(at) and _is_plain(row) and may_sort(row):
                cells[count], array[count] = at, [row.get(action, 0.0) for action in ACTIONS]
                count += 1
            else:
                typed[at] = row
        return cls.of_cells(cells[:count], array[:count].copy(), typed)

    def __getitem__(self, at: StateKey) -> Row:
        index = self._index_of(at)
        return self.typed[at] if index is None else _row(self._array[index].tolist())

    def __iter__(self) -> Iterator[StateKey]:
        return chain((divmod(number, MAX_SIDE) for number in self._numbers[self._kept].tolist()), self.typed)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._kept)) + len(self.typed)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Mapping) or len(self) != len(other):
            return self is other
        theirs = ChanceRows.of(other)
        typed = self.typed.keys() | theirs.typed.keys()
        if any(self.get(at) != theirs.get(at) for at in typed):
            return False
        one, two = self._without(typed), theirs._without(typed)
        if one._array is two._array:
            return np.array_equal(one._kept, two._kept)
        return np.array_equal(one.cells, two.cells) and np.array_equal(one.array, two.array)

    def __repr__(self) -> str:
        return f"ChanceRows({dict(self)})"

    @property
    def cells(self) -> Ints:
        """The row and column of each cell that is not among the `typed`."""
        return np.column_stack(np.divmod(self._numbers[self._kept], MAX_SIDE))

    @property
    def array(self) -> Floats:
        """Their chances."""
        return self._array.compress(self._kept, axis=0)

    @property
    def chance_count(self) -> int:
        """No fewer than there are in all the rows."""
        return int(np.count_nonzero(self._array > 0)) + sum(map(len, self.typed.values()))

    def rows(self) -> Iterator[tuple[StateKey, Row]]:
        """As `items`, but quickly, and in the order of their places."""
        return heapq.merge(self._rows_of_the_array(), sorted(self.typed.items()))

    def _rows_of_the_array(self) -> Iterator[tuple[StateKey, Row]]:
        cells, array = self.cells, self.array
        for begin in range(0, len(cells), _ROWS_AT_A_TIME):
            some = slice(begin, begin + _ROWS_AT_A_TIME)
            yield from zip(map(tuple, cells[some].tolist()), map(_row, array[some].tolist()), strict=True)

    def updated(self, changes: Mapping[StateKey, Row]) -> "ChanceRows":
        """With some rows replaced. An empty one is removed."""
        rest = self._without(changes)
        return replace(rest, typed={**rest.typed, **{at: row for at, row in changes.items() if row}})

    def moved(self, placing: Callable[[Any], Any], box: Box) -> "ChanceRows":
        """Each row at its cell's new position, if that is in the box. `placing` must also take a pair of arrays."""
        cells = np.column_stack(placing(tuple(self.cells.T)))
        placed = {placing(at): row for at, row in self.typed.items() if not isinstance(at, str)}
        inside, typed = _are_in(box, cells), {at: row for at, row in placed.items() if box.holds(at)}
        return ChanceRows.of_cells(cells[inside], self.array.compress(inside, axis=0), typed)

    def overlaid(self, patch: "ChanceRows", box: Box) -> "ChanceRows":
        """With the rows of the patch, which are all in the box, in place of those that were there."""
        inside = _are_in(box, np.column_stack(np.divmod(self._numbers, MAX_SIDE)))
        typed = {at: row for at, row in self.typed.items() if isinstance(at, str) or not box.holds(at)}
        rest = replace(self, typed={**typed, **patch.typed}, _kept=self._kept & ~inside)
        if not patch._kept.any():
            return rest
        return ChanceRows.of_cells(
            np.vstack([rest.cells, patch.cells]), np.vstack([rest.array, patch.array]), rest.typed
        )

    def renamed(self, new_name: Callable[[str], str]) -> "ChanceRows":
        """With the moves changing places, as when a map is turned."""
        old_columns = np.argsort([ACTIONS.index(new_name(action)) for action in ACTIONS])
        typed = {at: {new_name(action): chance for action, chance in row.items()} for at, row in self.typed.items()}
        return replace(self, typed=typed, _array=self._array.take(old_columns, axis=1))

    @property
    def doubtful(self) -> Mapping[StateKey, Row]:
        """The rows whose chances have to be added up exactly. The others surely sum to 1, as nearly as is asked."""
        is_off = np.abs(self._array @ np.ones(len(ACTIONS)) - 1) > 1e-3
        return {**self._rows_where(is_off), **self.typed}

    def needing_a_check(self, shape: Position) -> Mapping[StateKey, Row]:
        """The rows that may not suit a grid of this shape."""
        rows, columns = np.divmod(self._numbers, MAX_SIDE)
        return {**self._rows_where((rows >= shape[0]) | (columns >= shape[1])), **self.typed}

    def _rows_where(self, chosen: Bools) -> dict[StateKey, Row]:
        return dict(replace(self, _kept=self._kept & chosen)._rows_of_the_array())

    def _index_of(self, at: object) -> int | None:
        if not (len(self._numbers) and isinstance(at, tuple) and _ANY_GRID.holds(at)):
            return None
        number = at[0] * MAX_SIDE + at[1]
        index = min(int(self._numbers.searchsorted(number)), len(self._numbers) - 1)
        return index if self._numbers[index] == number and self._kept[index] else None

    def _without(self, places: Iterable[StateKey]) -> "ChanceRows":
        typed, kept = dict(self.typed), self._kept.copy()
        for at in places:
            typed.pop(at, None)
            if (index := self._index_of(at)) is not None:
                kept[index] = False
        return replace(self, typed=typed, _kept=kept)


def _are_in(box: Box, cells: Ints) -> Bools:
    rows, columns = cells.T
    return np.asarray((box.top <= rows) & (rows <= box.bottom) & (box.left <= columns) & (columns <= box.right))


def _is_plain(row: Row) -> bool:
    return all(action in GLYPHS and isinstance(chance, float) and 0 < chance <= 1 for action, chance in row.items())


def _row(chances: list[float]) -> Row:
    return {action: chance for action, chance in zip(ACTIONS, chances, strict=True) if chance}
