"""The sheets of a workbook as maps. A cell with no value may still show something, and must not pass for floor."""

import csv
import io
import re
from string import digits
from typing import Any

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world.edits import Edited
from ..world.limits import MAX_SIDE
from .archives import Sheet, reading_workbook, sheets_of
from .map_symbols import Legend, NeedsLegend, checked_legend, is_known
from .maps import import_map

# In the mode that is quick enough for a large map, openpyxl tells of neither, so they are found in the sheet's XML.
_CELL_WITH_NO_VALUE = re.compile(rb"<c ([^>]*+)(?:(?<=/)>|>(<f\b[^>]*+>(?:[^<]*+</f>)?)?(?:<v ?/>|<v></v>)?</c>)")
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_WHITE = {("rgb", "FFFFFF"), ("theme", "0"), ("indexed", "1"), ("indexed", "9")}
_FARTHEST = 3 * MAX_SIDE  # row or column, to leave room for margins

Place = tuple[int, int]  # a row and a column, from 1


def import_workbook(data: bytes, legend: Legend | None) -> Edited:
    """The map on the first sheet that has one."""
    legend = checked_legend((legend or {}).items())
    with reading_workbook(data) as book:
        sheets, refusals = sheets_of(book), []
        for name, rows in sheets.items():
            try:
                with located(f"sheet {quoted(name)}"):
                    world, notice = import_map(_as_text(_as_shown(book[name], rows, legend)), legend)
            except InputError as error:
                if any({"S", "s", "G", "g"}.intersection(row) for row in rows):
                    raise  # a map with a fault, for which no later sheet may stand in
                refusals.append(error)
            else:
                which_sheet = f" It is from the sheet {quoted(name)}." if len(sheets) > 1 else ""
                return Edited(world, notice + which_sheet)
    raise refusals[0] if refusals else InputError("there is no map in it")


def refuse_unworked_formulas(page: Any) -> None:
    """They would be read as blanks."""
    for tag, formula in _CELL_WITH_NO_VALUE.findall(_xml_of(page)):
        _check_worked_out(dict(_ATTRIBUTE.findall(tag.decode())), formula)


def _check_worked_out(attributes: dict[str, str], formula: bytes) -> None:
    if formula and attributes.get("t") != "str":  # whose value is the empty text
        raise InputError(
            f"cell {attributes.get('r', '?')} has a formula that was never worked out; "
            "type its value, or open the workbook in a spreadsheet program and save it"
        )


def _xml_of(page: Any) -> bytes:
    with page._get_source() as source:
        return bytes(source.read()).replace(b"<x:", b"<").replace(b"</x:", b"</")


def _as_text(rows: Sheet) -> str:
    # A lone column needs a tab to show that its blanks and spaces are in cells.
    if len(rows[0]) == 1 and any(not cell or " " in cell for (cell,) in rows):
        rows = [(*row, "") for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(rows)
    return text.getvalue()


def _as_shown(page: Any, rows: Sheet, legend: Legend) -> Sheet:
    """With a symbol in each blank cell that is merged with another or coloured."""
    xml = _xml_of(page)
    merged = _merged_cells(xml, rows, legend)
    shown = _formatted_cells(page, xml, merged, legend) | {place: text for place, text in merged.items() if text}
    if not shown:
        return rows
    height = max(len(rows), *(row for row, _ in shown))
    width = max(len(rows[0]), *(column for _, column in shown))
    _check_reach(height, width)
    table = [[*row, *[""] * (width - len(row))] for row in [*rows, *[()] * (height - len(rows))]]
    for (row, column), text in shown.items():
        table[row - 1][column - 1] = text
    return list(map(tuple, table))


def _check_reach(row: int, column: int) -> None:
    if max(row, column) > _FARTHEST:
        raise InputError(f"its formatted cells reach past the limit of {MAX_SIDE} × {MAX_SIDE}; clear those not in use")


def _merged_cells(xml: bytes, rows: Sheet, legend: Legend) -> dict[Place, str]:
    """The cells that a merge hides. A symbol fills them all; a title leaves them blank."""
    from openpyxl.worksheet.cell_range import CellRange

    hidden: dict[Place, str] = {}
    for name in _MERGED.findall(xml):
        area = CellRange(name.decode())
        is_in_the_table = area.min_row <= len(rows) and area.min_col <= len(rows[0])
        if is_in_the_table and (text := rows[area.min_row - 1][area.min_col - 1]):
            _check_reach(area.max_row, area.max_col)
            _, *others = area.cells
            hidden |= dict.fromkeys(others, text if is_known(text.lower(), legend) or len(text) == 1 else "")
    return hidden


def _formatted_cells(page: Any, xml: bytes, merged: dict[Place, str], legend: Legend) -> dict[Place, str]:
    """The cells with no value that have a colour, as the kind that it means, or a box round them, as a blank."""
    from openpyxl.utils import coordinate_to_tuple

    looks: dict[str, tuple[str, bool]] = {}  # by the number of the style
    first_cells: dict[str, str] = {}  # by colour
    last_boxed: dict[str, str] = {}  # by column; they show how far the table reaches
    shown: dict[Place, str] = {}
    for tag, formula in _CELL_WITH_NO_VALUE.findall(xml):
        attributes = dict(_ATTRIBUTE.findall(tag.decode()))
        name, style = attributes.get("r"), attributes.get("s", "0")
        _check_worked_out(attributes, formula)
        if style not in looks:
            looks[style] = _look_of(page, int(style))
        colour, is_boxed = looks[style]
        if name and colour and (place := coordinate_to_tuple(name)) not in merged:
            kind = legend.get(_symbol_of(first_cells.setdefault(colour, name)))
            shown[place] = kind.noun if kind else ""
        elif name and is_boxed:
            last_boxed[name.rstrip(digits)] = name
    shown = dict.fromkeys(map(coordinate_to_tuple, last_boxed.values()), "") | shown
    if unknown := [name for name in first_cells.values() if _symbol_of(name) not in legend]:
        raise NeedsLegend(
            f"cell {unknown[0]} has a colour and no symbol; type # or . in each such cell, "
            f"or say what the colour means with a legend, such as --legend colour-{unknown[0]}=wall",
            map(_symbol_of, unknown),
        )
    return shown


def _symbol_of(cell_name: str) -> str:
    """A legend knows a colour by the first cell that has it."""
    return f"colour-{cell_name.lower()}"


def _look_of(page: Any, style: int) -> tuple[str, bool]:
    """A name for a style's fill, or none if it is white; and whether it has a border all round."""
    from openpyxl.cell.read_only import ReadOnlyCell

    cell: Any = ReadOnlyCell(page, 1, 1, None, style_id=style)
    sides = (cell.border.left, cell.border.right, cell.border.top, cell.border.bottom)
    is_boxed = all(side and side.style for side in sides)
    pattern = getattr(cell.fill, "patternType", "gradient")
    if pattern != "solid":
        return pattern or "", is_boxed
    colour = cell.fill.fgColor
    hue = (colour.type, str(colour.value)[-6:].upper())  # without its opacity, which programs ignore
    return "" if hue in _WHITE and not colour.tint else f"{hue} {colour.tint}", is_boxed
