"""What lies round a table of cells and may be no part of the map: blank margins, and row and column numbers."""

from string import ascii_lowercase

from ..basics.errors import InputError
from ..world import Kind
from .map_symbols import SYMBOLS, Legend, Row, is_known, kind_of, number_of

NUMBERING_LEFT_OUT = "Left out the numbering of its rows and columns."


def without_edges(rows: list[Row], legend: Legend, *, has_a_title: bool) -> tuple[list[Row], list[str]]:
    """The map itself, and sentences on what was assumed."""
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    if not filled:
        return [], []
    left, right = filled_columns([rows[index] for index in filled])
    box = [Row(rows[index].place, rows[index].cells[left:right]) for index in filled]
    if inside := _inside_both_axes(box, legend):
        return inside, [NUMBERING_LEFT_OUT]
    body = _without_lone_axes(box, legend)
    notices = [] if body is box else [NUMBERING_LEFT_OUT]
    if not leaves_floor_blank(body, legend):
        return body, notices

    if empty := [row for row in rows[filled[0] : filled[-1]] if not any(row.cells)]:
        raise InputError(
            f"{empty[0].place} is empty in a map that leaves floor blank; put a . in it if it is a row, or remove it"
        )
    before = [row.place for row in rows[: filled[0]]] + [f"column {column + 1}" for column in range(left)]
    after = [row.place for row in rows[filled[-1] + 1 :]]
    if any(len(rows[index].cells) > right for index in filled):
        after.append(f"column {right + 1}")
    if not (before or after) or _is_walled(body, legend):
        return body, notices
    # A margin is rarely one line on one side. But sheets often keep blank cells below and to the right of a table.
    if len(before) == 1 and not (after or has_a_title or notices):
        return rows, [f"Took {before[0]}, which is blank, for floor."]
    blank = [*before, *after]
    places = ", ".join(blank if len(blank) <= 4 else [*blank[:2], "…", *blank[-2:]])
    raise InputError(
        f"{places}: a blank edge could be floor or a margin, as this map leaves floor blank; "
        "put a . in each row or column that is floor, and delete the others"
    )


def first_filled(cells: list[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell)


def filled_columns(rows: list[Row]) -> tuple[int, int]:
    """The first column that has something in it, and the one after the last. No row may be blank."""
    left = min(first_filled(row.cells) for row in rows)
    right = max(len(row.cells) - first_filled(row.cells[::-1]) for row in rows)
    return left, right


def leaves_floor_blank(rows: list[Row], legend: Legend) -> bool:
    """Whether it has blank cells, or else nothing that could stand for floor."""
    if any("" in row.cells for row in rows):
        return True
    cells = set().union(*(row.cells for row in rows))
    return not any(kind_of(cell, legend) is Kind.FLOOR or cell == "0" or not is_known(cell, legend) for cell in cells)


def _is_walled(rows: list[Row], legend: Legend) -> bool:
    rim = {*rows[0].cells, *rows[-1].cells, *(row.cells[side] for row in rows for side in (0, -1))}
    return all(kind_of(cell, legend) is Kind.WALL or not is_known(cell, legend) for cell in rim)


def _counts(cells: list[str]) -> bool:
    """Whether they go 0, 1, 2… or 1, 2, 3…, in either direction."""
    if not cells or not {cells[0], cells[-1]} & {"0", "1"}:
        return False
    return any([str(first + step) for step in range(len(cells))] in (cells, cells[::-1]) for first in (0, 1))


def _is_an_axis(cells: list[str]) -> bool:
    return _counts(cells) or cells == list(ascii_lowercase[: len(cells)])


def column_labels(cells: list[str], legend: Legend) -> list[str]:
    """The numbers or letters in a row that labels the columns, without its corners. Of any other row, none."""
    if cells[-1] == "":
        cells = cells[:-1]
    has_a_corner = bool(cells) and (cells[0] == "" or not is_known(cells[0], legend))
    readings = [cells, cells[1:]] if has_a_corner else [cells]
    return next((labels for labels in readings if len(labels) > 1 and _is_an_axis(labels)), [])


def _inside_both_axes(rows: list[Row], legend: Legend) -> list[Row]:
    """The cells of a table that has a label for each row and each column. Of any other table, none."""
    top, bottom = column_labels(rows[0].cells, legend), column_labels(rows[-1].cells, legend)
    if not (top or bottom):
        return []
    # A row of a maze of numbers may count by chance, so labels on one side only are tried too.
    for labels, body in ((top if top == bottom else [], rows[1:-1]), (top, rows[1:]), (bottom, rows[:-1])):
        if not labels or not body:
            continue
        spare = len(body[0].cells) - len(labels)
        on_left, on_right = (_is_an_axis([row.cells[side] for row in body]) for side in (0, -1))
        if spare == 1 and on_left:
            return [Row(row.place, row.cells[1:]) for row in body]
        if spare == 1 and on_right:
            return [Row(row.place, row.cells[:-1]) for row in body]
        if spare == 2 and on_left and on_right:
            return [Row(row.place, row.cells[1:-1]) for row in body]
    return []


def _without_lone_axes(rows: list[Row], legend: Legend) -> list[Row]:
    """Where only the rows or only the columns are numbered, no corner shows that the numbers are not cells."""
    for side, others in ((0, slice(1, None)), (-1, slice(-1))):
        edge = rows[side]
        could_be_an_axis = len(rows) > 1 and len(edge.cells) > 1 and _counts(edge.cells)
        if could_be_an_axis and _is_numbering(edge, rows[others], legend):
            rows = rows[others]
        edge = Row("the last column" if side else "the first column", [row.cells[side] for row in rows if row.cells])
        if len(edge.cells) > 2 and _counts(edge.cells):
            rest = [Row(row.place, row.cells[others]) for row in rows]
            if _is_numbering(edge, rest, legend):
                rows = rest
    return rows


def _is_numbering(edge: Row, rest: list[Row], legend: Legend) -> bool:
    """Whether an edge that counts 1, 2, 3… labels the rest of the map, and is not cells of it."""
    symbols = set().union(*(row.cells for row in rest))
    kinds = {kind_of(symbol, legend) for symbol in symbols}
    has_numbers = any(number_of(symbol) is not None for symbol in symbols)
    is_in_codes = any(map(str.isdigit, legend)) or (has_numbers and Kind.FLOOR not in kinds)
    if is_in_codes or not all(row.cells for row in rest):
        return False  # each number is then a cell, and needs a legend
    if not has_numbers:
        if kinds & {Kind.GOAL, Kind.HOLE} or not symbols <= {*SYMBOLS, *legend}:
            return True  # this map writes its terminal cells as letters
        if "0" not in edge.cells:
            return False  # they are its only terminal cells
    raise InputError(
        f"{edge.place}: {', '.join(edge.cells[:3])} could be numbering or rewards; "
        "delete the numbering, or write each reward with its sign, as +1"
    )
