"""Tables among the rows of a text or a sheet, where there are also titles, remarks and a program's log."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from .block import Block
from .finds import Finds

Row = tuple[str, ...]
TAKEN = "\n"  # stands for a line that has been read, since no real line holds a line break

_WORD = re.compile(r"[A-Za-z][A-Za-z]")
_INDEX_NAMES = ("state", "s", "index", "row")
# As in "state=3 action=up q=0.5" and "The value of state 3 is 0.5". They make a line neither data nor prose.
_FIELD_NAMES = {"state", "action", "value", "best", "q", "the", "of", "is"}
_LOG_WORD = re.compile(r"\b(?:iter|iteration|sweep|episode|epoch|round|step|delta|error|residual)s?\b", re.IGNORECASE)
_SUMMARIES = ("total", "sum", "mean", "average")
_RAGGED = "its rows are not all of one length"


class RowSearch:
    """One way of cutting lines into cells. A row is `None` if its line cannot be cut that way."""

    def __init__(
        self, rows: Sequence[Row | None], lines: Sequence[str], finds: Finds, *, spaced: bool, title: str = ""
    ) -> None:
        """`spaced` says that cells are parted by spaces, so that prose has cells too, and a blank cell cannot show."""
        self._rows, self._lines, self._finds, self._spaced, self._title = rows, lines, finds, spaced, title
        self._data = [False] * len(rows)
        for number, row in enumerate(rows):
            if number % 50_000 == 0:
                finds.pause()
            self._data[number] = bool(row) and self._holds_data(row or (), lines[number])

    def search(self) -> Iterator[range]:
        """Offer every table. Yields the lines of each that was taken."""
        for stretch in self._stretches():
            filled = [number for number in stretch if self._data[number]]
            runs = [list(run) for _, run in groupby(filled, lambda number: len(self._row(number)))]
            # A row of column numbers has nothing above the row numbers, and so is one cell short.
            if len(runs) == 2 and len(runs[0]) == 1 and len(self._row(runs[0][0])) == len(self._row(runs[1][0])) - 1:
                self._data[runs.pop(0)[0]] = False
            if len(runs) > 1:
                self._finds.offer([self._joined(filled)], stretch)
            for run in runs:
                lines = range(run[0], run[-1] + 1) if len(runs) > 1 else range(run[0], stretch.stop)
                is_cut_short = (
                    len(runs) > 1 or self._has_stray_numbers(run[0] - 1) or self._has_stray_numbers(run[-1] + 1)
                )
                yield from self._offer(lines, _RAGGED if is_cut_short else "")

    def _offer(self, lines: range, guess: str) -> Iterator[range]:
        """Offer rows of one width as a whole, or else the tables that blank rows or columns part them into."""
        self._finds.pause()
        block, whole = self._block(lines, guess)
        if self._finds.offer([block], whole):
            yield whole
            return
        paragraphs = [list(run) for is_data, run in groupby(lines, self._data.__getitem__) if is_data]
        if len(paragraphs) > 1:
            for paragraph in paragraphs:
                yield from self._offer(range(paragraph[0], paragraph[-1] + 1), guess)
            return
        filled = (block.cells != "").any(axis=0)
        tables = [list(run) for is_filled, run in groupby(range(len(filled)), filled.__getitem__) if is_filled]
        if len(tables) > 1:
            sides = [replace(block.columns(columns), alone=False) for columns in tables]
            taken = [self._finds.offer([replace(side, heading=" ".join(side.header or ()))]) for side in sides]
            if any(taken):
                yield whole

    def _row(self, number: int) -> Row:
        return self._rows[number] or ()

    def _is_blank(self, number: int) -> bool:
        return not self._lines[number] or (self._rows[number] is not None and not any(self._row(number)))

    def _has_stray_numbers(self, number: int) -> bool:
        """Whether a line next to a table has figures but no words, and so may be a row of it with a slip in it."""
        if not 0 <= number < len(self._rows) or self._rows[number] is None:
            return False
        return bool(re.search(r"\d[.,]\d", self._lines[number])) and not _WORD.search(self._lines[number])

    def _holds_data(self, row: Row, line: str) -> bool:
        if not self._spaced and row[0].lower() in _SUMMARIES:
            return False
        if not self._spaced and row[0] and self._finds.knows(row[0]):
            return True
        if (log_word := _LOG_WORD.search(line[:200])) and not self._finds.knows(log_word[0]):
            return False
        if len(row) > 8 and not _WORD.search(line):  # a long row of a large grid
            return any(row)
        cells = [cell for cell in row if cell and cell.lower() not in _FIELD_NAMES]
        return 2 * sum(map(self._finds.knows, cells)) > len(cells)

    def _stretches(self) -> Iterator[range]:
        """Rows of data, with the blank rows among and after them."""
        begin = None
        for number, is_data in enumerate(self._data):
            if is_data and begin is None:
                begin = number
            elif not is_data and begin is not None and not self._is_blank(number):
                yield range(begin, number)
                begin = None
        if begin is not None:
            yield range(begin, len(self._data))

    def _above(self, number: int) -> list[int]:
        """The last few lines of prose above this one, nearest first."""
        found = []
        for earlier in range(number - 1, max(number - 7, -1), -1):
            if self._data[earlier] or self._lines[earlier] == TAKEN:
                break
            found += [] if self._is_blank(earlier) else [earlier]
        return found

    def _block(self, lines: range, guess: str) -> tuple[Block, range]:
        """The table in these lines, and the lines that it takes up with its header."""
        width, begin = len(self._row(lines.start)), lines.start
        above, header = self._above(begin), None
        if len(above) > 1 and width > 1 and self._lines[above[0]].lower() in _INDEX_NAMES:
            above.pop(0)  # pandas prints the name of its index on a line of its own
        if len(above) > 1 and self._is_a_second_header(self._row(above[0]), self._row(above[1])):
            above.pop(0)
        if above and (names := self._row(above[0])) and len(names) in (width, width - 1):
            header, begin = ("",) * (width - len(names)) + names, above[0]
        # A row with no entries may be all walls.
        top = lines.start
        while top > 0 and len(self._row(top - 1)) == width and self._is_blank(top - 1):
            top -= 1
        cells = [row for row in self._rows[top : lines.stop] if row and len(row) == width]
        block = Block(np.array(cells, object), self._heading(above), header, guess=guess)
        return replace(block, alone=self._is_alone(range(begin, lines.stop))), range(begin, lines.stop)

    def _is_a_second_header(self, row: Row, upper: Row) -> bool:
        """Such as a row of units, which names fewer columns than the header above it."""
        return not self._spaced and len(row) == len(upper) and 0 < sum(map(bool, row)) < sum(map(bool, upper))

    def _heading(self, above: list[int]) -> str:
        return "\n".join([self._title, *(self._lines[number][:200] for number in reversed(above[:2]))]).strip()

    def _is_alone(self, lines: range) -> bool:
        """Whether no line near these could be one more row of their table."""
        near = [
            *range(max(lines.start - 20, 0), lines.start),
            *range(lines.stop, min(lines.stop + 20, len(self._rows))),
        ]
        return not any(self._finds.knows(cell) for number in near for cell in self._row(number)[:10] if cell)

    def _joined(self, numbers: list[int]) -> Block:
        """Rows of several lengths as one table: with gaps for the walls, or with the last blank cells left off."""
        rows, above = [self._row(number) for number in numbers], self._above(numbers[0])
        heading, width = self._heading(above), max(map(len, rows))
        if self._spaced or width * len(rows) > 3 * sum(map(len, rows)):
            return Block(np.array([cell for row in rows for cell in row], object), heading, guess=_RAGGED)
        header = next((self._row(number) for number in above[:1] if len(self._row(number)) >= width), None)
        width = len(header) if header else width
        return Block(
            np.array([row + ("",) * (width - len(row)) for row in rows], object), heading, header, guess=_RAGGED
        )
