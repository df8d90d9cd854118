"""An array of cells as a file has it, before anything is known of what it means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .entries import is_number, number_in, text_of

_MOST_NAMED_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class Block:
    cells: NDArray[Any]  # floats, or objects that are texts or floats; up to three axes
    heading: str = ""  # the line above it, or its key
    header: tuple[str, ...] | None = None  # the names along its last axis
    keyed: bool = False  # its first column is known to hold labels
    guess: str = ""  # why it may have been cut out of the file wrongly
    alone: bool = True  # nothing else in the file could be more of its rows
    against_pandas: bool = False  # its rows are the outer keys of JSON from pandas, which writes columns there

    def framings(self) -> Iterator["Block"]:
        """The block as it is, and without what may be a margin or a header."""
        if self.cells.ndim != 2:
            yield self
            return
        for block in self._without_margins():
            yield block
            if block._starts_with_header():
                yield replace(block, cells=block.cells[1:], header=tuple(map(text_of, block.cells[0])))
            if not block.keyed and (folded := block._with_names_as_header()):
                yield folded

    def columns(self, kept: list[int]) -> "Block":
        return replace(
            self, cells=self.cells[:, kept], header=self.header and tuple(self.header[index] for index in kept)
        )

    def _without_margins(self) -> Iterator["Block"]:
        """A blank row or column may be a margin, or may be all walls."""
        if self.cells.dtype != object:
            yield self
            return
        filled = self.cells != ""
        rows = np.flatnonzero(filled.any(axis=1)).tolist()
        columns = np.flatnonzero(filled.any(axis=0)).tolist()
        if not len(rows):
            return
        height, width = filled.shape
        if (len(rows), len(columns)) == (height, width):
            yield self
            return
        top, bottom = rows[0], rows[-1] + 1
        left, right = columns[0], columns[-1] + 1
        # Only the filled rows; with the blank ones among them; and with those below, above, or both.
        row_choices: list[Sequence[int]] = [
            tuple(rows),
            range(top, bottom),
            range(top, height),
            range(bottom),
            range(height),
        ]
        column_choices: list[Sequence[int]] = [columns]
        # On each side, all the blank columns may be margin, or only the outermost, or none.
        for begin in (left, min(left, 1), 0):
            for end in (right, max(right, width - 1), width):
                column_choices.append(range(begin, end))
        for kept_rows in dict.fromkeys(map(tuple, row_choices)):
            block = replace(self, cells=self.cells[list(kept_rows)])
            for kept_columns in dict.fromkeys(map(tuple, column_choices)):
                yield block.columns(list(kept_columns))

    def _starts_with_header(self) -> bool:
        """Whether the first row is words, or numbers the columns."""
        if len(self.cells) < 2 or self.keyed:
            return False
        names = [text_of(cell) for cell in self.cells[0]]
        numbers = [number_in(name) for name in names if is_number(name)]
        if numbers:
            return numbers[0] in (0, 1) and numbers == [numbers[0] + step for step in range(len(numbers))]
        words = [name for name in names if name]
        return len(set(words)) == len(words)

    def _with_names_as_header(self) -> "Block | None":
        """In rows like `state 3 value 0.5`, a word that every row repeats names the next column."""
        cells = self.cells
        if cells.dtype != object or len(cells) < 2 or cells.shape[1] > _MOST_NAMED_COLUMNS:
            return None
        names = {}  # by the column that each names
        for index, word in enumerate(map(text_of, cells[0, :-1])):
            if word and not is_number(word) and (cells[:, index] == word).all():
                names[index + 1] = word
        columns_of_names = {named - 1 for named in names}
        kept = [index for index in range(cells.shape[1]) if index not in columns_of_names]
        if not names or not any(is_number(text_of(cell)) for cell in cells[0, kept]):
            return None
        return replace(self, cells=cells[:, kept], header=tuple(names.get(index, "") for index in kept))
