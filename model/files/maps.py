"""Maps as people have them: rows of letters, a Python list, cells from a spreadsheet, a CS188 grid."""

import csv
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from ..errors import InputError, located
from ..numbers import parse_number, quoted
from ..world import Cell, Cells, Kind, Position, Rewards, World
from ..world.edits import Edited
from ..world.limits import MAX_SIDE, check_entries, check_size
from ..world.parameters import ICE, NO_SLIP

Legend = Mapping[str, Kind]

_KINDS = {kind.letter.lower(): kind for kind in Kind} | {kind.noun: kind for kind in Kind}
_KINDS |= dict.fromkeys(["f", "_", ""], Kind.FLOOR)
_LIST_ITEM = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|([\[\]])|#[^\n]*|([^\s,\[\]'"#]+)""")
_RULE, _REMARK = re.compile(r"[|+: ]*---[|+: -]*"), re.compile(r"(?<=\S)[ \t]{1,40}\([^()]*\) *$")
_MOST_LINES = 3 * MAX_SIDE


class NeedsLegend(InputError):
    """A grid of bare numbers, which could mean anything."""

    symbols: tuple[str, ...] = ()


class _Row(NamedTuple):
    place: str  # for messages
    cells: list[str]


def parse_legend(text: str) -> Legend:
    """Read `0=floor,1=wall`."""
    legend = {}
    for entry in text.split(","):
        symbol, _, name = (part.strip().lower() for part in entry.partition("="))
        if not name or name not in _KINDS:
            raise InputError(f"{quoted(entry)} should be like 1=wall, with {', '.join(k.noun for k in Kind)}")
        legend[symbol] = _KINDS[name]
    return legend


def import_map(text: str, legend: Legend | None = None) -> Edited:
    """The world, and a sentence on what was assumed."""
    legend = legend or {}
    is_list = re.search(r"\[\s*(?:#[^\n]*\s*)?(?:b?['\"]|\[)", text)
    rows, notices = (_list_rows(text[is_list.start() :]), []) if is_list else _text_rows(text, legend)
    if not rows:
        raise InputError("there is no map in it")
    check_size(len(rows), len(rows[0].cells))
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise InputError(
                f"{row.place} has {len(row.cells)} cells but {rows[0].place} has {len(rows[0].cells)}; "
                "rows must be of equal length"
            )
    world, notice = _world(rows, legend, slippery=not re.search(r"is_slippery\s*=\s*False", text))
    return Edited(world, " ".join(["Imported a {} × {} map.".format(*world.shape), notice, *notices]).strip())


def _world(rows: list[_Row], legend: Legend, slippery: bool) -> Edited:
    symbols = {cell for row in rows for cell in row.cells}
    kinds = {symbol: kind for symbol in symbols if (kind := legend.get(symbol) or _KINDS.get(symbol))}
    numbers = {symbol: number for symbol in symbols - kinds.keys() if (number := _number(symbol)) is not None}
    for row in rows if len(kinds) + len(numbers) < len(symbols) else ():
        for index, cell in enumerate(row.cells):
            if cell not in kinds and cell not in numbers:
                raise InputError(
                    f"{row.place}, cell {index + 1}: {quoted(cell.upper())} is not a kind of cell; "
                    f"use {' '.join(kind.letter for kind in Kind)}, or a number for a terminal cell"
                )
    if numbers and not (symbols & _KINDS.keys()) - {""}:
        error = NeedsLegend(
            f"the map is bare numbers, and nothing says what {', '.join(sorted(numbers)[:6])} stand for; "
            "give a legend, such as --legend 0=floor,1=wall,2=start,3=goal"
        )
        error.symbols = tuple(sorted(numbers, key=numbers.__getitem__))
        raise error
    letters = {symbol: kind.letter for symbol, kind in kinds.items()}
    letters |= {symbol: (Kind.HOLE if number < 0 else Kind.GOAL).letter for symbol, number in numbers.items()}
    world = World.from_map(["".join(map(letters.__getitem__, row.cells)) for row in rows])
    notices = []
    if numbers:
        check_entries("the map's numbers", sum(cell in numbers for row in rows for cell in row.cells))
        cells: dict[Position, Cell] = {}
        for r, row in enumerate(rows):
            with located(row.place):
                cells |= {(r, c): Cell(reward=numbers[cell]) for c, cell in enumerate(row.cells) if cell in numbers}
        world = world.replace(cells=Cells(cells))
        notices.append("Each number is a terminal cell with that reward, paid on entering.")
    if "f" in symbols:
        slip = "thirds" if slippery else "none, as is_slippery is False"
        world = world.replace(slip=ICE if slippery else NO_SLIP, rewards=Rewards(hole=0))
        notices.append(f"It is written with F, so it has FrozenLake's slip ({slip}) and rewards (goal 1, hole 0).")
    return Edited(world, " ".join(notices))


@lru_cache(maxsize=4096)
def _number(symbol: str) -> float | None:
    try:
        return None if "%" in symbol else float(parse_number(symbol))
    except InputError:
        return None


def _list_rows(text: str) -> list[_Row]:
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
    rows = [list(row[0]) if len(row) == 1 and row[0] not in _KINDS and _number(row[0]) is None else row for row in rows]
    return [_Row(f"row {index + 1}", cells) for index, cells in enumerate(rows)]


def _split_plain(line: str) -> list[str]:
    words = line.split()
    alone = len(words) == 1 and (words[0] in _KINDS or (words[0][0] in "+-" and _number(words[0]) is not None))
    return list(words[0][: MAX_SIDE + 1]) if len(words) == 1 and not alone else words


def _text_rows(text: str, legend: Legend) -> tuple[list[_Row], list[str]]:
    lines = {number: line for number, line in enumerate(text.lower().splitlines(), 1) if line.strip(" \xa0\x1a")}
    if len(lines) > _MOST_LINES or any(len(line) > 50 * MAX_SIDE for line in lines.values()):
        raise InputError(f"the map is larger than the limit of {MAX_SIDE} × {MAX_SIDE}")
    # Rules between rows are not part of the map, nor is a remark in brackets after one, as in FrozenLake's docs.
    lines = {number: _REMARK.sub("", line) for number, line in lines.items() if not _RULE.fullmatch(line)}
    last = next((line for line in reversed(lines.values()) if line.strip("\t;,| ")), "")
    mark = next((mark for mark in "\t;|," if mark in last.strip("|")), None)
    drawn = mark is None and _is_drawing(last, lines.values())
    rows = [
        _Row(f"line {number}", _drawn(line, last) if drawn else _split(line, mark)) for number, line in lines.items()
    ]
    width = next((len(row.cells) for row in reversed(rows) if any(row.cells)), 0)
    top = next((index for index, row in enumerate(rows) if _is_row(row, width, legend)), 0)
    titles = [row.place for row in rows[:top] if any(row.cells)]
    trimmed, blank_edges = _without_margins(rows[top:])
    body, numbered = _without_numbering(trimmed)
    notices = {
        f"Took {' and '.join(titles[:3])} for a title.": bool(titles),
        "Left out the numbering of its rows and columns.": numbered,
        "Left out empty rows or columns at its edges; put a . in any that is floor.": blank_edges,
    }
    return body, [notice for notice, applies in notices.items() if applies]


def _is_row(row: _Row, width: int, legend: Legend) -> bool:
    """Anything before the first row is a title. A row with a typing error must not pass for one."""

    def known(cell: str) -> bool:
        return cell in _KINDS or cell in legend or _number(cell) is not None

    cells = [cell for cell in row.cells if cell]
    count = sum(map(known, cells))
    if not cells or (len(cells[0]) == width > 1 and all(map(known, cells[0]))):
        return bool(cells)
    full_width = len(cells) == width and all(len(cell) == 1 or known(cell) for cell in cells)
    return count >= 0.75 * len(cells) or (count > 0 and full_width) or _numbers_columns(row.cells)


def _is_drawing(last: str, lines: Iterable[str]) -> bool:
    """Whether this is a maze drawn with spaces for floor: its bottom wall is solid, and its other rows as long."""
    wall = last.strip()
    return (
        len(wall) > 2
        and " " not in wall
        and "#" in wall
        and any(
            " " in line.strip() and line.rstrip().endswith("#") and len(line.rstrip()) == len(last.rstrip())
            for line in lines
        )
    )


def _drawn(line: str, last: str) -> list[str]:
    return list(line.rstrip()[len(last) - len(last.lstrip()) :].replace(" ", "."))


def _width(row: _Row) -> int:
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
    packed = cells and len(cells[0]) > 1 and not any(cells[1:]) and set(cells[0]) <= _KINDS.keys()
    return _split_plain(cells[0]) if packed else cells


def _without_margins(rows: list[_Row]) -> tuple[list[_Row], bool]:
    """Also whether something was left out that could have been floor."""
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return [], False
    left = min(next(place for place, cell in enumerate(rows[index].cells) if cell) for index in filled)
    right = max(_width(rows[index]) for index in filled)
    kept = [_Row(rows[index].place, rows[index].cells[left:right]) for index in filled]
    if not any("" in row.cells[index == 0 :] for index, row in enumerate(kept)):
        return kept, False
    if empty := [row for row in rows[filled[0] : filled[-1]] if row.cells and not any(row.cells)]:
        raise InputError(
            f"{empty[0].place} is empty in a map that leaves floor blank; put a . in it if it is a row, or remove it"
        )
    return kept, sum(len(row.cells) for row in kept) < sum(len(row.cells) for row in rows)


def _counts(cells: list[str]) -> bool:
    return len(cells) > 1 and any(cells == [str(n) for n in range(first, first + len(cells))] for first in (0, 1))


def _numbers_columns(cells: list[str]) -> bool:
    lettered = len(cells) > 2 and cells[1:] == list(ascii_lowercase[: len(cells) - 1])
    return _counts(cells) or (cells[:1] == [""] and (lettered or _counts(cells[1:])))


def _without_numbering(rows: list[_Row]) -> tuple[list[_Row], bool]:
    """A sheet's own row and column numbers must not become terminal cells."""
    if len(rows) < 2 or not any(cell and cell in _KINDS for row in rows for cell in row.cells):
        return rows, False
    across = _numbers_columns(rows[0].cells)
    side = [row.cells[0] if row.cells else "" for row in rows[across:]]
    down = (_counts(side) or _counts(side[::-1])) and (across or len(side) > 2)
    return [_Row(row.place, row.cells[down:]) for row in rows[across:]], across or down
