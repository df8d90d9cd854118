"""Cut a map's text into rows of cells: letters, words or cells from a spreadsheet."""

import csv
import re
from contextlib import suppress

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..world import Kind
from ..world.limits import MAX_SIDE
from .map_drawings import drawn_rows
from .map_edges import column_labels, filled_columns, first_filled, leaves_floor_blank, without_edges
from .map_symbols import SYMBOLS, Legend, Row, is_known, is_prose, is_signed_number, kind_of, number_of, split_plain

_FRAMED = re.compile(r"\s*\|.*\|\s*")
_FIRST_WORD = re.compile(r"[+\-−]?\w*")
_RULE, _REMARK = re.compile(r"[|+: ]*---[|+: -]*"), re.compile(r"(?<=\S)[ \t]{1,40}\([^()]*\) *$")
_MOST_LINES = 3 * MAX_SIDE
_SIZE = re.compile(r"\s*(\d{1,4})(?:\s*[ ,;x×\t]\s*(\d{1,4}))?[,;\s]*")


def text_rows(text: str, legend: Legend) -> tuple[list[Row], list[str]]:
    """The rows, and sentences on what was left out."""
    lines = dict(enumerate(text.lower().replace("\xa0", " ").replace("\x1a", "").splitlines(), 1))
    if sum(map(bool, lines.values())) > _MOST_LINES or any(len(line) > 50 * MAX_SIDE for line in lines.values()):
        raise InputError(f"the map is larger than the limit of {MAX_SIDE} × {MAX_SIDE}")
    # Rules between rows are not part of the map, nor is a remark in brackets after one, as in FrozenLake's docs.
    lines = {
        number: _REMARK.sub("", line) for number, line in lines.items() if "-" in legend or not _RULE.fullmatch(line)
    }
    first = next((number for number, line in lines.items() if line.strip()), 0)
    if first and (size := _SIZE.fullmatch(lines[first])):
        with suppress(InputError):  # the map may need that line to make sense
            rows, notices = _rows_in({number: line for number, line in lines.items() if number != first}, legend)
            if rows and _is_size_of(rows, [int(side) for side in size.groups() if side]):
                return rows, [f"Took line {first} for the map's size.", *notices]
    return _rows_in(lines, legend)


def _is_size_of(rows: list[Row], sides: list[int]) -> bool:
    """Above a narrow map of numbers, it could as well be the first row."""
    could_be_a_row = len(sides) == len(rows[0].cells) and all(number_of(cell) is not None for cell in rows[0].cells)
    return not could_be_a_row and set(sides) == {len(rows), len(rows[-1].cells)}


def _rows_in(lines: dict[int, str], legend: Legend) -> tuple[list[Row], list[str]]:
    filled = [number for number, line in lines.items() if line.strip("\t;,| ")]
    if not filled:
        return [], []
    last = lines[filled[-1]]
    if len(filled) > 1 and _is_a_caption(last, lines[filled[-2]], legend):
        raise InputError(
            f"line {filled[-1]}: {quoted(last.strip())} is not a map's row; delete it, or move it above the map"
        )
    mark = _mark_in(last, legend)
    if mark is None and (drawing := drawn_rows(lines, legend)):
        drawn, notices = drawing
        return [Row(f"line {number}", cells) for number, cells in drawn.items()], notices
    if mark == "|" and all(_FRAMED.fullmatch(line) for line in lines.values() if "|" in line):  # as in Markdown
        lines = {number: line.strip().removeprefix("|").removesuffix("|") for number, line in lines.items()}
    rows = [Row(f"line {number}", cells) for number, line in lines.items() if (cells := _split(line, mark))]
    top = _end_of_title(rows, legend, is_a_table=mark is not None)
    titles = [row.place for row in rows[:top] if any(row.cells)]
    body, notices = without_edges(rows[top:], legend, has_a_title=bool(titles))
    if titles:
        notices.insert(0, f"Took {' and '.join(titles[:3])} for a title.")
    return body, notices


def _mark_in(line: str, legend: Legend) -> str | None:
    """What parts the cells, if it is not spaces."""
    inside = line[1:-1] if line.startswith("|") and line.endswith("|") else line
    return next((mark for mark in "\t;|," if mark in inside and mark not in legend), None)


def _is_a_caption(last: str, above: str, legend: Legend) -> bool:
    """Whether the last line is words, and not cut into cells as the line above it is."""
    if not is_prose(last, legend) or is_prose(above, legend):
        return False
    return len(_split(last, _mark_in(last, legend))) != len(_split(above, _mark_in(above, legend)))


def _end_of_title(rows: list[Row], legend: Legend, *, is_a_table: bool) -> int:
    """How many rows are titles, or blank rows above a title. A row with a typing error must not pass for one."""
    width = next((len(row.cells) for row in reversed(rows) if any(row.cells)), 0)
    first = next((index for index, row in enumerate(rows) if _is_row(row, width, legend)), 0)
    titles = [index for index in range(first) if any(rows[index].cells)]
    if not titles:
        return 0
    body = [row for row in rows[first:] if any(row.cells)]
    left, right = filled_columns(body)
    floor_is_blank = is_a_table and leaves_floor_blank([Row(row.place, row.cells[left:right]) for row in body], legend)
    while titles and len(cells := rows[titles[-1]].cells) == width:
        if not (_holds_a_cell(cells, legend) or (floor_is_blank and _is_an_odd_cell_in_floor(cells, left, legend))):
            break
        titles.pop()
    return titles[-1] + 1 if titles else 0


def _is_row(row: Row, width: int, legend: Legend) -> bool:
    """Whether it is plainly a row of the map, or of its numbering."""

    def known(cell: str) -> bool:
        return is_known(cell, legend)

    cells = [cell for cell in row.cells if cell]
    if not cells:
        return False
    are_letters = all(len(cell) == 1 for cell in cells)
    if len(cells) != width and are_letters and is_prose("".join(cells), legend):
        return False
    if len(cells[0]) == width > 1 and all(map(known, cells[0])):
        return True
    if are_letters and any(kind_of(cell, legend) in (Kind.START, Kind.GOAL) for cell in cells):
        return True
    count = sum(map(known, cells))
    full_width = len(cells) == width and all(len(cell) == 1 or known(cell) for cell in cells)
    is_one_symbol = len(set(cells)) == 1 < width and cells[0] not in "=~"  # a wall that needs a legend
    is_mostly_cells = count >= 0.75 * len(cells) or (full_width and (count > 0 or is_one_symbol))
    return is_mostly_cells or bool(column_labels(row.cells, legend))


def _holds_a_cell(cells: list[str], legend: Legend) -> bool:
    """Whether it has something that titles do not: they have words and numbers, and may begin with #."""
    if cells[0] == "#" and all(cells):
        cells = cells[1:]
    return any((len(cell) == 1 and kind_of(cell, legend)) or is_signed_number(cell) for cell in cells)


def _is_an_odd_cell_in_floor(cells: list[str], left: int, legend: Legend) -> bool:
    """Whether text among blanks may be a cell. A title is several words, and begins in the first column."""
    column = first_filled(cells)
    text = cells[column]
    first_word = _FIRST_WORD.findall(text)[0]
    is_one_word = len(text) == 1 or text.isalpha()
    begins_as_a_cell = bool(first_word and kind_of(first_word, legend)) or is_signed_number(first_word)
    return "" in cells[left:] and (column > left or is_one_word or begins_as_a_cell)


def _split(line: str, mark: str | None) -> list[str]:
    if mark is None:
        return split_plain(line.strip().strip('"')) if line.strip('\t;,|" ') else []
    try:
        (cells,) = csv.reader([line.strip(" ")], delimiter=mark, skipinitialspace=True)
    except (csv.Error, ValueError):
        cells = [line]
    cells = list(map(str.strip, cells))
    # Whole rows of letters, pasted into the first column of a sheet.
    packed = cells and len(cells[0]) > 1 and not any(cells[1:]) and set(cells[0]) <= SYMBOLS.keys()
    return split_plain(cells[0]) if packed else cells
