"""Tables among the rows of a text or a sheet, where there are also titles, remarks and a program's log."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...basics.arrays import Bools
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
_DECIMAL_FRACTION = re.compile(r"\d[.,]\d")

LINES_BETWEEN_PAUSES = 50_000
LINE_START = 200  # characters: as much of a line as counts for a heading
_LONG_ROW = 8  # cells
_LINES_ABOVE = 6  # in which a table's header and heading are looked for
_LINES_NEAR = 20  # on each side, in which more rows of a table are looked for
_FIRST_CELLS = 10  # of each of those lines
_MOST_PADDING = 3  # filling up short rows may make a table so many times as large


class RowSearch:
    """One way of cutting lines into cells. A row is `None` if its line cannot be cut that way."""

    def __init__(
        self, rows: Sequence[Row | None], lines: Sequence[str], finds: Finds, *, spaced: bool, title: str = ""
    ) -> None:
        """`spaced` says that cells are parted by spaces, so that prose has cells too, and a blank cell cannot show."""
        self._rows = rows
        self._lines = lines
        self._finds = finds
        self._spaced = spaced
        self._title = title
        self._is_data = [False] * len(rows)
        for number, row in enumerate(rows):
            if number % LINES_BETWEEN_PAUSES == 0:
                finds.pause()
            if row:
                self._is_data[number] = self._holds_data(row, lines[number])

    def search(self) -> Iterator[range]:
        """Offer every table. Yields the lines of each that was taken."""
        for stretch in self._stretches():
            filled = [number for number in stretch if self._is_data[number]]
            # A run is rows that follow each other and have one width.
            runs = [list(run) for _, run in groupby(filled, self._width)]
            if self._starts_with_column_numbers(runs):
                header_line = runs.pop(0)[0]
                self._is_data[header_line] = False
            if len(runs) > 1:
                self._finds.offer([self._joined(filled)], stretch)
                for run in runs:
                    yield from self._offer(range(run[0], run[-1] + 1), _RAGGED)
            else:
                first, last = runs[0][0], runs[0][-1]
                is_cut_short = self._has_stray_numbers(first - 1) or self._has_stray_numbers(last + 1)
                yield from self._offer(range(first, stretch.stop), _RAGGED if is_cut_short else "")

    def _starts_with_column_numbers(self, runs: list[list[int]]) -> bool:
        """A row of column numbers has nothing above the row numbers, and so is one cell short."""
        if len(runs) != 2:
            return False
        upper, lower = runs
        return len(upper) == 1 and self._width(upper[0]) == self._width(lower[0]) - 1

    def _offer(self, lines: range, guess: str) -> Iterator[range]:
        """Offer rows of one width as a whole, or else the tables that blank rows or columns part them into."""
        self._finds.pause()
        block, whole = self._block(lines, guess)
        if self._finds.offer([block], whole):
            yield whole
            return
        paragraphs = _runs_where(self._is_data, lines)
        if len(paragraphs) > 1:
            for paragraph in paragraphs:
                yield from self._offer(range(paragraph[0], paragraph[-1] + 1), guess)
            return
        filled = (block.cells != "").any(axis=0)
        tables = _runs_where(filled, range(len(filled)))
        if len(tables) > 1:
            sides = [replace(block.columns(columns), alone=False) for columns in tables]
            taken = [self._finds.offer([replace(side, heading=" ".join(side.header or ()))]) for side in sides]
            if any(taken):
                yield whole

    def _row(self, number: int) -> Row:
        return self._rows[number] or ()

    def _width(self, number: int) -> int:
        return len(self._rows[number] or ())

    def _is_blank(self, number: int) -> bool:
        return not self._lines[number] or (self._rows[number] is not None and not any(self._row(number)))

    def _has_stray_numbers(self, number: int) -> bool:
        """Whether a line next to a table has figures but no words, and so may be a row of it with a slip in it."""
        if not 0 <= number < len(self._rows) or self._rows[number] is None:
            return False
        return bool(_DECIMAL_FRACTION.search(self._lines[number])) and not _WORD.search(self._lines[number])

    def _holds_data(self, row: Row, line: str) -> bool:
        """Whether a line is a row of a table, and no prose, log line or total."""
        if not self._spaced and row[0].lower() in _SUMMARIES:
            return False
        if not self._spaced and row[0] and self._finds.knows(row[0]):
            return True
        if (log_word := _LOG_WORD.search(line[:LINE_START])) and not self._finds.knows(log_word[0]):
            return False
        if len(row) > _LONG_ROW and not _WORD.search(line):  # a row of a large grid
            return any(row)
        cells = [cell for cell in row if cell and cell.lower() not in _FIELD_NAMES]
        known_count = sum(map(self._finds.knows, cells))
        return known_count > len(cells) / 2

    def _stretches(self) -> Iterator[range]:
        """Rows of data, with the blank rows among and after them."""
        begin = None
        for number, is_data in enumerate(self._is_data):
            if is_data and begin is None:
                begin = number
            elif not is_data and begin is not None and not self._is_blank(number):
                yield range(begin, number)
                begin = None
        if begin is not None:
            yield range(begin, len(self._is_data))

    def _above(self, number: int) -> list[int]:
        """The last few lines of prose above this one, nearest first."""
        found = []
        for earlier in reversed(range(max(number - _LINES_ABOVE, 0), number)):
            if self._is_data[earlier] or self._lines[earlier] == TAKEN:
                break
            if not self._is_blank(earlier):
                found.append(earlier)
        return found

    def _block(self, lines: range, guess: str) -> tuple[Block, range]:
        """The table in these lines, and the lines that it takes up with its header."""
        width = self._width(lines.start)
        begin = lines.start
        above = self._above(begin)
        header = None
        if len(above) > 1 and width > 1 and self._lines[above[0]].lower() in _INDEX_NAMES:
            above.pop(0)  # pandas prints the name of its index on a line of its own
        if len(above) > 1 and self._is_a_second_header(self._row(above[0]), self._row(above[1])):
            above.pop(0)
        if above and (names := self._row(above[0])) and len(names) in (width, width - 1):
            header = names if len(names) == width else ("", *names)  # the column of labels may have no name
            begin = above[0]
        # A row with no entries may be all walls.
        top = lines.start
        while top > 0 and self._width(top - 1) == width and self._is_blank(top - 1):
            top -= 1
        cells = [row for row in self._rows[top : lines.stop] if row and len(row) == width]
        whole = range(begin, lines.stop)
        block = Block(np.array(cells, object), self._heading(above), header, guess=guess, alone=self._is_alone(whole))
        return block, whole

    def _is_a_second_header(self, row: Row, upper: Row) -> bool:
        """Such as a row of units, which names fewer columns than the header above it."""
        if self._spaced or len(row) != len(upper):
            return False
        names = [cell for cell in row if cell]
        upper_names = [cell for cell in upper if cell]
        return 0 < len(names) < len(upper_names)

    def _heading(self, above: list[int]) -> str:
        """The title, and the two nearest lines above a table."""
        nearest = [self._lines[number][:LINE_START] for number in reversed(above[:2])]
        return "\n".join([self._title, *nearest]).strip()

    def _is_alone(self, lines: range) -> bool:
        """Whether no line near these could be one more row of their table."""
        before = range(max(lines.start - _LINES_NEAR, 0), lines.start)
        after = range(lines.stop, min(lines.stop + _LINES_NEAR, len(self._rows)))
        for number in (*before, *after):
            if any(self._finds.knows(cell) for cell in self._row(number)[:_FIRST_CELLS] if cell):
                return False
        return True

    def _joined(self, numbers: list[int]) -> Block:
        """Rows of several lengths as one table: with gaps for the walls, or with the last blank cells left off."""
        rows = [self._row(number) for number in numbers]
        above = self._above(numbers[0])
        heading = self._heading(above)
        width = max(map(len, rows))
        if self._spaced or width * len(rows) > _MOST_PADDING * sum(map(len, rows)):
            one_list = [cell for row in rows for cell in row]
            return Block(np.array(one_list, object), heading, guess=_RAGGED)
        header = None
        if above and self._width(above[0]) >= width:
            header = self._row(above[0])
            width = len(header)
        padded = [row + ("",) * (width - len(row)) for row in rows]
        return Block(np.array(padded, object), heading, header, guess=_RAGGED)


def _runs_where(is_kept: Sequence[bool] | Bools, indices: range) -> list[list[int]]:
    """The indices at which `is_kept` is true, with those that follow each other in one list."""
    return [list(run) for kept, run in groupby(indices, is_kept.__getitem__) if kept]
