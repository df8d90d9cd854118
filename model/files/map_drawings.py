"""Mazes that are drawn with a space for floor, as opposed to maps that have spaces between their cells."""

from itertools import takewhile

from ..basics.errors import InputError
from ..world import Kind
from .map_symbols import SYMBOLS, Legend, is_known, is_prose, kind_of, split_plain


def drawn_rows(lines: dict[int, str], legend: Legend) -> tuple[dict[int, list[str]], list[str]] | None:
    """The cells by line number, and sentences on what was assumed; or `None` if this is no drawing."""
    numbers = list(takewhile(lambda number: not is_prose(lines[number], legend), reversed(lines)))[::-1]
    filled = [number for number in numbers if lines[number].strip()]
    if not filled or not _is_a_drawing([lines[number] for number in filled], legend):
        return None
    notices = ["Took each space for floor."]
    if titles := [number for number, line in lines.items() if number < numbers[0] and line.strip()]:
        width = max(len(lines[number].rstrip()) for number in filled)
        if any(_is_drawn(lines[number][:width], legend) for number in titles):
            raise InputError(f"line {titles[-1]} has words beside or inside the map; delete them")
        notices.append(f"Took line {titles[0]} for a title.")
    kinds = {**SYMBOLS, **legend}
    ends = {end for number in filled for end in (lines[number].strip()[0], lines[number].strip()[-1])}
    if len(ends) == 1 and kinds.get(ends.pop(), Kind.WALL) is Kind.WALL:  # with walls all round, no edge is floor
        margin = min(_indent(lines[number]) for number in filled)
        rows = {number: lines[number].rstrip()[margin:] for number in filled}
    else:
        rows = _with_open_edges({number: lines[number] for number in numbers}, filled)
    step = 2 if _has_a_gap_after_each_cell(list(rows.values())) else 1
    return {number: [sign.strip() for sign in row[::step]] for number, row in rows.items()}, notices


def quoted_rows(texts: list[str], legend: Legend) -> list[list[str]]:
    """The cells of rows that stand in quotes. These show where each row ends, so no space is a margin."""
    if not any(" " in text for text in texts):
        return [split_plain(text) for text in texts]
    words = {word for text in texts for word in text.split()}
    shows_floor = _shows_floor(words, legend)
    spaced = [split_plain(text) for text in texts]
    cells_touch = any(len(word) > 1 for word in words) and any(" " in text.strip() for text in texts)
    if _has_a_long_cell(words, legend) or (shows_floor and not cells_touch and len(set(map(len, spaced))) == 1):
        return spaced
    if _has_a_gap_after_each_cell(texts):
        raise InputError("the spaces in its rows could be floor or gaps between cells; write . for floor")
    return [[sign.strip() for sign in text] for text in texts]


def _is_drawn(line: str, legend: Legend) -> bool:
    signs = "".join(line.split())
    return len(signs) > 1 and all(kind_of(sign, legend) for sign in signs)


def _has_a_long_cell(words: set[str], legend: Legend) -> bool:
    """A word or a number is one cell, and needs spaces around it."""
    return any(len(word) > 1 and is_known(word, legend) and not set(word) <= {*legend} for word in words)


def _shows_floor(words: set[str], legend: Legend) -> bool:
    return any(kind_of(sign, legend) is Kind.FLOOR or sign.isdigit() for sign in set("".join(words)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_a_drawing(lines: list[str], legend: Legend) -> bool:
    words = {word for line in lines for word in line.split()}
    if _has_a_long_cell(words, legend):
        return False
    has_spaces = any(" " in line.strip() for line in lines) or len(set(map(_indent, lines))) > 1
    shows_floor = _shows_floor(words, legend)
    trimmed_lengths = {len(line.rstrip()) for line in lines}
    if any(len(word) > 1 for word in words):  # some cells touch, so spaces do not part them
        if shows_floor:  # then a space is floor too only if that makes the rows as long as each other
            has_inner_spaces = any(" " in line.strip() for line in lines)
            return has_inner_spaces and len(lines) > 1 and len(trimmed_lengths) == 1
        is_padded_with_spaces = len(trimmed_lengths) > len(set(map(len, lines)))
        return has_spaces or is_padded_with_spaces
    is_evenly_spaced = all(line.split() == list(line.strip()[::2]) for line in lines)
    is_aligned = len({(_indent(line), len(line.strip())) for line in lines}) == 1
    return has_spaces and not shows_floor and not (is_evenly_spaced and is_aligned)


def _has_a_gap_after_each_cell(rows: list[str]) -> bool:
    """As in `# # # #` above `# S   #`."""
    return not any(row[1::2].strip() for row in rows) and any(len(row) > 4 and " " not in row[::2] for row in rows)


def _with_open_edges(lines: dict[int, str], filled: list[int]) -> dict[int, str]:
    """Editors drop the spaces at the ends of lines, so short rows end in floor."""
    lengths = {len(lines[number]) for number in filled}
    width = max(lengths) if len(lengths) == 1 else max(len(lines[number].rstrip()) for number in filled)
    rows = {}
    for number, line in lines.items():
        is_inside = filled[0] <= number <= filled[-1]
        if is_inside and not line:
            raise InputError(
                f"line {number} is empty in a map that leaves floor blank; put a . in it if it is a row, or remove it"
            )
        if is_inside or len(line) == width:
            rows[number] = line.ljust(width)[:width]
    # One blank column is floor. More may be the indent of a quotation.
    if (margin := min(_indent(lines[number]) for number in filled)) > 1:
        raise InputError(
            f"columns 1 to {margin} are blank, and could be floor or an indent; "
            "put a . in the first that is floor, and delete the others"
        )
    return rows
