"""Cells of the table of transitions, copied to a spreadsheet and pasted from one."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..basics.errors import InputError, located
from ..basics.numbers import counted, parse_number, quoted
from ..world import TableWorld, table_edits
from ..world.limits import check_entries
from ..world.table_terms import name_among
from .table_cells import (
    COLUMNS,
    FIELDS,
    NAMES,
    as_copied,
    cells_of,
    column_headed,
    is_blank,
    is_in_percent,
    number_from,
    split,
    unguarded,
)
from .table_sheets import ROWS_LOOKED_AT, SEPARATORS, columns_under, is_a_heading, refuse_missing
from .table_targets import Targets

SHOWN = (*COLUMNS, "start")  # the columns of the editor
_TAKEN = (*SHOWN, "done", "parameter", "value")


class Block(NamedTuple):
    """Some cells. The row after the table's last is the empty one."""

    rows: range
    columns: range

    @property
    def has_whole_rows(self) -> bool:
        return self.columns.start == 0 and self.columns.stop >= len(COLUMNS)


def copied(world: TableWorld, block: Block) -> str:
    """The whole table comes with its heading."""
    entries = world.transitions[block.rows.start : block.rows.stop]
    rows: list[Sequence[str | float]] = [[*cells_of(entry), world.start.get(entry.source, "")] for entry in entries]
    if block.has_whole_rows and len(entries) == len(world.transitions):
        rows.insert(0, SHOWN)
    return as_copied([row[block.columns.start : block.columns.stop] for row in rows])


def pasted(world: TableWorld, text: str, at: Block) -> tuple[TableWorld, str]:
    """The table, and what to say of it.

    As in a spreadsheet, cells go over those from the selection's corner on, and one cell fills the selection. Whole
    rows take the place of all the whole rows that are selected.
    """
    rows = _rows_in(text)
    above = next((number for number, row in enumerate(rows[:ROWS_LOOKED_AT]) if _heads_whole_rows(row)), 0)
    rows = rows[above:]
    if _has_a_heading(rows, world):
        heading, *rows = rows
        places = columns_under(heading)
        if places.keys() >= set(NAMES):
            unknown = {text: place for place, text in enumerate(heading) if text and not column_headed(text)}
            refuse_missing([column for column in COLUMNS if column not in places], unknown, rows)
    else:
        if len(rows) == len(rows[0]) == 1:
            count = min(at.rows.stop, len(world.transitions)) - at.rows.start
            rows = [rows[0] * len(at.columns)] * max(count, 1)
        heading, places = [], _places_from(at.columns.start, max(map(len, rows)))
    if places.keys() >= set(NAMES):
        rows = _without_terminal_states(rows, places)
    if not rows:
        raise InputError("there is nothing under the heading")
    check_entries("what is pasted", len(rows))
    in_percent = "p" in places and bool(heading) and is_in_percent(heading[places["p"]])
    changes: list[dict[str, Any]] = []
    weights, values, ends = {}, {}, []
    with located(lambda: f"pasted row {len(changes) + 1}"):
        for row in rows:
            cells = {column: row[place] if place < len(row) else "" for column, place in places.items()}
            if "start" in cells:
                weights[len(changes)] = float(parse_number(cells["start"] or "0"))
            if cells.get("parameter"):
                values[cells["parameter"]] = float(parse_number(cells.get("value", "")))
            changes.append(_changes(cells, in_percent, changes[-1] if changes else {}))
            ends.append(cells.get("done", ""))
    is_whole = places.keys() >= set(NAMES)
    replaced = at.rows if is_whole and at.has_whole_rows else range(at.rows.start, at.rows.start + len(changes))
    if is_whole and (heading or at.has_whole_rows):  # nothing stays of the rows that these replace
        changes = [{"p": 1, "reward": 0} | each for each in changes]
    if is_whole:
        kept = (*world.transitions[: replaced.start], *world.transitions[replaced.stop :])
        _settle_targets(changes, ends, (entry.source for entry in kept))
    after = table_edits.with_block(world, replaced, changes, weights, values)
    unused = [text for text in heading if text and column_headed(text) not in _TAKEN]
    left_out = f" Left out {', '.join(map(quoted, unused))}." if unused else ""
    left_out += f" Left out {counted(above, 'row')} above the heading." if above else ""
    return after, f"Pasted {counted(len(changes), 'row')}.{left_out}"


def _rows_in(text: str) -> list[list[str]]:
    """Cells have tabs between them. Commas and semicolons count only between the cells of whole rows."""
    text = text.removeprefix("\ufeff").strip("\r\n")

    def parts_whole_rows(separator: str) -> bool:
        rows = list(islice(split(text, separator), ROWS_LOOKED_AT))
        return not rows or len(rows[0]) >= len(COLUMNS) or any(map(is_a_heading, rows))

    separator = "\t" if "\t" in text else next(filter(parts_whole_rows, SEPARATORS), "\t")
    rows = list(split(text, separator))
    if not any(map(any, rows)):
        raise InputError("the clipboard holds no cells")
    # In a few columns, a blank row stands for cells like any other, and those below must stay in line.
    width = max(map(len, rows))
    return [row for row in rows if any(row)] if width >= len(NAMES) else [row or [""] for row in rows]


def _heads_whole_rows(row: list[str]) -> bool:
    """Beyond doubt, since what is above it is left out."""
    columns = set(map(column_headed, row))
    return columns >= set(NAMES) and "reward" in columns and not any(cell[:1].isdigit() for cell in row)


def _has_a_heading(rows: list[list[str]], world: TableWorld) -> bool:
    """A state may be called "start", an action "move", and a parameter "p"."""
    cells = [cell for cell in rows[0] if cell]
    is_in_use = any(
        cell in world.states or cell in world.actions or name_among(cell, world.parameters) for cell in cells
    )
    are_all_headings = all(column_headed(cell) in SHOWN and (len(cell) > 1 or cell == "p") for cell in cells)
    is_like_a_transition = any(cell[:1].isdigit() for cell in cells)
    if is_a_heading(rows[0]):
        return not is_like_a_transition
    return bool(cells) and len(rows) > 1 and are_all_headings and not is_in_use


def _without_terminal_states(rows: list[list[str]], places: dict[str, int]) -> list[list[str]]:
    """Some tables list each in a row of its own, which has nothing more to say."""
    source, to = places["from"], places["to"]
    reached = {row[to] for row in rows if to < len(row)}

    def only_lists_one(row: list[str]) -> bool:
        others = (cell for place, cell in enumerate(row) if place not in (source, places.get("done")))
        return source < len(row) and bool(row[source]) and row[source] in reached and is_blank(*others)

    return [row for row in rows if not only_lists_one(row)]


def _settle_targets(changes: list[dict[str, Any]], ends: list[str], others_acting: Iterable[str]) -> None:
    targets = Targets([*others_acting, *(each["source"] for each in changes if each["to"])])
    with located(lambda: f"pasted row {number}"):
        for number, (each, done) in enumerate(zip(changes, ends, strict=True), 1):  # noqa: B007
            each["to"] = each["to"] and targets.of(each["to"], done)


def _places_from(first: int, width: int) -> dict[str, int]:
    first = 0 if width >= len(COLUMNS) else first
    if first + width > len(SHOWN):
        raise InputError(
            f'{counted(width, "column")} do not fit from "{SHOWN[first]}" on; paste further left, or with a heading'
        )
    return {column: place for place, column in enumerate(SHOWN[first : first + width])}


def _changes(cells: dict[str, str], in_percent: bool, above: dict[str, Any]) -> dict[str, Any]:
    """By the fields of a `Transition`."""
    changes: dict[str, Any] = {FIELDS[column]: unguarded(cells[column]) for column in NAMES if column in cells}
    if changes.get("to") and changes.get("source") == "":  # as under merged cells
        changes |= {field: above.get(field, "") for field in ("source", "action") if changes.get(field) == ""}
    for column in ("p", "reward"):
        if column in cells:
            lacks_its_sign = in_percent and column == "p" and cells[column][-1:].isdigit()
            with located(column):
                changes[column] = number_from(column, cells[column] + "%" * lacks_its_sign)
    return changes
