"""Cut a map's text into rows of cells: a Python list, letters, words or cells from a spreadsheet."""

import csv
import re
from string import ascii_lowercase
from typing import NamedTuple

from ..basics.errors import InputError
from ..world.limits import MAX_SIDE, check_size
from .map_drawings import EDGES_LEFT_OUT, drawn_rows
from .map_symbols import SYMBOLS, Legend, is_known, is_prose, number_of

_LIST_ITEM = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|([\[\]])|#[^\n]*|([^\s,\[\]'"#]+)""")
_RULE, _REMARK = re.compile(r"[|+: ]*---[|+: -]*"), re.compile(r"(?<=\S)[ \t]{1,40}\([^()]*\) *$")
_MOST_LINES = 3 * MAX_SIDE
_SIZE = re.compile(r"\s*(\d{1,4})(?:\s*[ ,;x×\t]\s*(\d{1,4}))?[,;\s]*")


class Row(NamedTuple):
    place: str  # for messages
    cells: list[str]


def list_rows(text: str) -> list[Row]:
    """From `["SFFF", "FHFG"]`, or `[["_", "#", 1], …]`."""
    rows: list[list[str]] = []
    depth = 0
    for match in _LIST_ITEM.finditer(text):
        single, double, bracket, bare = match.groups()
        depth += {"[": 1, "]": -1}.get(bracket, 0)
        item = next((part for part in (single, double, bare) if part is not None and part != "b"), None)
        if depth == 0:
            break
        if depth > 2:
            raise InputError("the lists are nested too deeply for a map")
        if bracket == "[" and depth == 2:
            rows.append([])
        elif item is not None and depth == 2:
            rows[-1].append(item.strip().lower())
        elif item is not None:
            rows.append(_split_plain(item.lower()))
        if rows:
            check_size(len(rows), len(rows[-1]) or 1)
    else:
        raise InputError("the list is never closed with ]")
    # A list of lists that each hold one row.
    rows = [
        list(row[0]) if len(row) == 1 and row[0] not in SYMBOLS and number_of(row[0]) is None else row for row in rows
    ]
    return [Row(f"row {index + 1}", cells) for index, cells in enumerate(rows)]


def _split_plain(line: str) -> list[str]:
    words = line.split()
    alone = len(words) == 1 and (words[0] in SYMBOLS or (words[0][0] in "+-" and number_of(words[0]) is not None))
    return list(words[0][: MAX_SIDE + 1]) if len(words) == 1 and not alone else words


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
        rows, notices = _rows_in({number: line for number, line in lines.items() if number != first}, legend)
        if rows and _is_size_of(rows, [int(side) for side in size.groups() if side]):
            return rows, [f"Took line {first} for the map's size.", *notices]
    return _rows_in(lines, legend)


def _is_size_of(rows: list[Row], sides: list[int]) -> bool:
    """Above a narrow map of numbers, it could as well be the first row."""
    could_be_a_row = len(sides) == len(rows[0].cells) and all(number_of(cell) is not None for cell in rows[0].cells)
    return not could_be_a_row and set(sides) == {len(rows), len(rows[-1].cells)}


def _rows_in(lines: dict[int, str], legend: Legend) -> tuple[list[Row], list[str]]:
    last = next((line for line in reversed(lines.values()) if line.strip("\t;,| ")), "")
    mark = next((mark for mark in "\t;|," if mark in last.strip("|") and mark not in legend), None)
    if mark is None and (drawing := drawn_rows(lines, legend)):
        drawn, notices = drawing
        return [Row(f"line {number}", cells) for number, cells in drawn.items()], notices
    rows = [Row(f"line {number}", _split(line, mark)) for number, line in lines.items() if line.strip(" ")]
    width = next((len(row.cells) for row in reversed(rows) if any(row.cells)), 0)
    top = next((index for index, row in enumerate(rows) if _is_row(row, width, legend)), 0)
    titles = [row.place for row in rows[:top] if any(row.cells)]
    trimmed, blank_edges = _without_margins(rows[top:])
    body, numbered = _without_numbering(trimmed)
    possible = {
        f"Took {' and '.join(titles[:3])} for a title.": bool(titles),
        "Left out the numbering of its rows and columns.": numbered,
        EDGES_LEFT_OUT: blank_edges,
    }
    return body, [notice for notice, applies in possible.items() if applies]


def _is_row(row: Row, width: int, legend: Legend) -> bool:
    """Anything before the first row is a title. A row with a typing error must not pass for one."""

    def known(cell: str) -> bool:
        return is_known(cell, legend)

    cells = [cell for cell in row.cells if cell]
    count = sum(map(known, cells))
    if len(cells) != width and all(len(cell) == 1 for cell in cells) and is_prose("".join(cells), legend):
        return False
    if not cells or (len(cells[0]) == width > 1 and all(map(known, cells[0]))):
        return bool(cells)
    full_width = len(cells) == width and all(len(cell) == 1 or known(cell) for cell in cells)
    is_one_symbol = len(set(cells)) == 1 < width and cells[0] not in "=~"  # a wall that needs a legend
    return count >= 0.75 * len(cells) or (full_width and (count > 0 or is_one_symbol)) or _numbers_columns(row.cells)


def _width(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row.cells) if cell), default=0)


def _split(line: str, mark: str | None) -> list[str]:
    if mark is None:
        return _split_plain(line.strip().strip('"')) if line.strip('\t;,|" ') else []
    try:
        (cells,) = csv.reader([line.strip(" ").strip("|")], delimiter=mark, skipinitialspace=True)
    except (csv.Error, ValueError):
        cells = [line]
    cells = [cell.strip() for cell in cells]
    # Whole rows of letters, pasted into the first column of a sheet.
    packed = cells and len(cells[0]) > 1 and not any(cells[1:]) and set(cells[0]) <= SYMBOLS.keys()
    return _split_plain(cells[0]) if packed else cells


def _without_margins(rows: list[Row]) -> tuple[list[Row], bool]:
    """Also whether something was left out that could have been floor."""
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return [], False
    left = min(next(place for place, cell in enumerate(rows[index].cells) if cell) for index in filled)
    right = max(_width(rows[index]) for index in filled)
    kept = [Row(rows[index].place, rows[index].cells[left:right]) for index in filled]
    # A blank top left corner is only where a sheet's row and column numbers meet.
    leaves_floor_blank = "" in kept[0].cells[1:] or any("" in row.cells for row in kept[1:])
    if not leaves_floor_blank:
        return kept, False
    if empty := [row for row in rows[filled[0] : filled[-1]] if row.cells and not any(row.cells)]:
        raise InputError(
            f"{empty[0].place} is empty in a map that leaves floor blank; put a . in it if it is a row, or remove it"
        )
    return kept, sum(len(row.cells) for row in kept) < sum(len(row.cells) for row in rows)


def _counts(cells: list[str]) -> bool:
    """Whether they go 0, 1, 2… or 1, 2, 3…"""
    return len(cells) > 1 and any(cells == [str(n) for n in range(first, first + len(cells))] for first in (0, 1))


def _numbers_columns(cells: list[str]) -> bool:
    lettered = len(cells) > 2 and cells[1:] == list(ascii_lowercase[: len(cells) - 1])
    return _counts(cells) or (cells[:1] == [""] and (lettered or _counts(cells[1:])))


def _without_numbering(rows: list[Row]) -> tuple[list[Row], bool]:
    """A sheet's own row and column numbers must not become terminal cells."""
    if len(rows) < 2 or not any(cell and cell in SYMBOLS for row in rows for cell in row.cells):
        return rows, False
    columns_are_numbered = _numbers_columns(rows[0].cells)
    if columns_are_numbered:
        rows = rows[1:]
    side = [row.cells[0] if row.cells else "" for row in rows]
    rows_are_numbered = (_counts(side) or _counts(side[::-1])) and (columns_are_numbered or len(side) > 2)
    if rows_are_numbered:
        rows = [Row(row.place, row.cells[1:]) for row in rows]
    return rows, columns_are_numbered or rows_are_numbered
