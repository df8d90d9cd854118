"""Maps as people have them: rows of letters, a Python list, cells from a spreadsheet, a CS188 grid."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world import Cell, Cells, Kind, Position, World
from ..world.edits import Edited
from ..world.limits import check_entries, check_size
from .frozen_lake import Arguments, as_frozen_lake, mentioned_arguments
from .map_keys import check_key, split_off_key, with_key
from .map_rows import text_rows
from .map_symbols import (
    MOST_SYMBOLS,
    SYMBOLS,
    Legend,
    NeedsLegend,
    Row,
    checked_legend,
    is_known,
    is_prose,
    kind_of,
    number_of,
)
from .pasted_code import pasted_map

_NOT_A_MAP = "it is not a map or a world file"
_WHAT_A_MAP_IS = "a map is rows of letters such as S . # G"


def import_map(text: str, legend: Legend | None = None) -> Edited:
    """The world, and sentences on what was assumed."""
    legend = checked_legend((legend or {}).items())
    if re.match(r"\s*<[?!a-zA-Z]", text) or "\x00" in text:
        raise InputError(f"{_NOT_A_MAP}, but {'binary data' if chr(0) in text else 'XML or HTML'}; {_WHAT_A_MAP_IS}")
    if pasted := pasted_map(text, legend):
        rows = [Row(f"row {number}", cells) for number, cells in enumerate(pasted.rows, 1)]
        return _imported(rows, legend, [], pasted.arguments, is_a_lake="FrozenLake" in text)
    text, key = split_off_key(text)
    legend = with_key(legend, key)
    _refuse_prose(text, legend)
    rows, notices = text_rows(text, legend)
    if key and rows:
        check_key(key, {cell for row in rows for cell in row.cells}, legend)
        notices.append(f"Took line {key[0].line} for a key.")
    return _imported(rows, legend, notices, mentioned_arguments(text), is_a_lake=False)


def _imported(rows: list[Row], legend: Legend, notices: list[str], arguments: Arguments, *, is_a_lake: bool) -> Edited:
    if not rows:
        raise InputError("there is no map in it")
    symbols = Counter(chain.from_iterable(row.cells for row in rows))
    _refuse_other_tables(rows, symbols, legend)
    check_size(len(rows), len(rows[0].cells))
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise InputError(
                f"{row.place} has {len(row.cells)} cells but {rows[0].place} has {len(rows[0].cells)}; "
                "rows must be of equal length"
            )
    world, notice = _world(rows, symbols, legend)
    if ("f" in symbols and "f" not in legend) or is_a_lake:
        world, lake_notice = as_frozen_lake(world, arguments)
        notice = f"{notice} {lake_notice}".strip()
    return Edited(world, " ".join(filter(None, [f"Imported a {world.size_text} map.", notice, *notices])))


def map_from_rows(rows: Iterable[Any]) -> World:
    """From rows as Python has them: texts, or lists or arrays of letters, like FrozenLake's `desc`."""

    def text(row: Any) -> str:
        if isinstance(row, str | bytes):
            return row if isinstance(row, str) else row.decode(errors="replace")
        if not isinstance(row, Iterable):
            raise InputError(f"a map's rows are made of letters, and {quoted(row)} is none")
        return "".join(map(text, row))

    texts = [text(row) for row in rows]
    world = World.from_map(texts)
    return as_frozen_lake(world, {}).world if any("F" in row.upper() for row in texts) else world


def _refuse_prose(text: str, legend: Legend) -> None:
    """A map may have a title above it, and remarks in brackets. This is words to its end."""
    lines = [line for line in text[-5000:].splitlines() if line.strip()][-20:]
    prose = [is_prose(line.lower().partition("(")[0] or line.lower(), legend) for line in lines]
    if not any(prose[-2:]):
        return
    is_mostly_prose = sum(prose) / len(prose) >= 2 / 3
    ends_with_no_row = prose[-1] or len(lines[-1].strip()) < 2
    if is_mostly_prose and ends_with_no_row:
        raise InputError(
            f"{_NOT_A_MAP}: it has lines like {quoted(lines[prose.index(True)].strip())}; {_WHAT_A_MAP_IS}"
        )


def _refuse_other_tables(rows: list[Row], symbols: Counter[str], legend: Legend) -> None:
    unknown = [symbol for symbol in symbols if not is_known(symbol, legend)]
    is_all_numbers = not (symbols.keys() & {*SYMBOLS, *legend}) - {""}
    if len(unknown) > MOST_SYMBOLS or (is_all_numbers and len(symbols) > MOST_SYMBOLS):
        raise InputError(f"{_NOT_A_MAP}: it has {len(symbols):,} different entries; {_WHAT_A_MAP_IS}")
    is_ragged = len({len(row.cells) for row in rows}) > 1
    if is_ragged and len(unknown) > 2 and 2 * sum(symbols[symbol] for symbol in unknown) > symbols.total():
        raise InputError(f"{_NOT_A_MAP}: most of its entries are no kind of cell; {_WHAT_A_MAP_IS}")


def _world(rows: list[Row], symbols: Counter[str], legend: Legend) -> Edited:
    kinds = {symbol: kind for symbol in symbols if (kind := kind_of(symbol, legend))}
    numbers = {
        symbol: number for symbol in symbols if symbol not in kinds and (number := number_of(symbol)) is not None
    }
    codes = sorted(numbers, key=numbers.__getitem__) if _are_codes(symbols, kinds, numbers, legend) else []
    _ask_for_a_legend(rows, [symbol for symbol in symbols if symbol not in kinds and symbol not in numbers], codes)
    if "f" in kinds and "f" not in legend and "." in kinds and Kind.GOAL not in kinds.values():
        raise NeedsLegend("F could be frozen floor or a finish; give a legend, such as --legend F=goal", ["f"])

    letters = {symbol: kind.letter for symbol, kind in kinds.items()}
    letters |= {symbol: (Kind.HOLE if number < 0 else Kind.GOAL).letter for symbol, number in numbers.items()}
    world = World.from_map(["".join(map(letters.__getitem__, row.cells)) for row in rows])
    if not numbers:
        return Edited(world)
    check_entries("the map's numbers", sum(symbols[symbol] for symbol in numbers))
    cells: dict[Position, Cell] = {}
    for r, row in enumerate(rows):
        with located(row.place):
            cells |= {(r, c): Cell(reward=numbers[cell]) for c, cell in enumerate(row.cells) if cell in numbers}
    world = world.replace(cells=Cells(cells))
    if {Kind.GOAL, Kind.HOLE} & set(kinds.values()):  # CS188 has no such letters
        return Edited(world, "Each number is a terminal cell with that reward, paid on entering.")
    notice = "Each number is a terminal cell with that reward, paid on leaving, as in CS188."
    return Edited(world.replace(reward_on="leave"), notice)


def _are_codes(symbols: Counter[str], kinds: dict[str, Kind], numbers: dict[str, float], legend: Legend) -> bool:
    """Whether the numbers may stand for kinds of cell, as in a maze of 0 and 1, and not for rewards."""
    if not numbers:
        return False
    if not kinds.keys() - {""} or any(number_of(symbol) is not None for symbol in legend):
        return all(symbol.isdigit() for symbol in numbers) or not (kinds.keys() - {""})
    if Kind.FLOOR not in kinds.values() and (0 in numbers.values() or sum(map(symbols.__getitem__, numbers)) > 2):
        return True
    are_digits = all(len(symbol) == 1 for symbol in numbers)
    return are_digits and (Kind.GOAL in kinds.values() or max(map(symbols.__getitem__, numbers)) > 2)


def _ask_for_a_legend(rows: list[Row], unknown: list[str], codes: list[str]) -> None:
    if unknown:
        row = next(row for row in rows if unknown[0] in row.cells)
        may_be_a_title = row is rows[0] and len(unknown[0]) > 1
        or_delete = "; if the row is a title, delete it" if may_be_a_title else ""
        raise NeedsLegend(
            f"{row.place}, cell {row.cells.index(unknown[0]) + 1}: {quoted(unknown[0].upper())} is not a kind of cell; "
            f"use {' '.join(kind.letter for kind in Kind)}, or give a legend, such as --legend X=wall{or_delete}",
            [*unknown, *codes],
        )
    if codes:
        raise NeedsLegend(
            f"nothing says what {', '.join(codes[:6])} stand for; give a legend, such as "
            "--legend 0=floor,1=wall,2=start,3=goal, or write a reward with its sign, as +1",
            codes,
        )
