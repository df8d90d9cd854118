"""Box puzzles in the text format of .xsb and .sok files, as version 0.17 of the Sokoban file format describes it."""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world import Kind, Rewards, World
from ..world.edits import Edited, flood
from ..world.geometry import positions
from ..world.limits import MAX_SIDE, check_size

_PLAYER, _BOX, _TARGET, _FLOOR = "@+pP", "$*bB", ".+*PB", " _-"
_UNKNOWN = re.compile(r"[^#@+$*.pPbB _-]")
_ALL_SIGNS = re.compile(r"[#@+$*.pPbB _\t|\d()-]+")
# A row begins with a wall, or with a box on its target, and may be run-length encoded.
_BEGINS_A_ROW = re.compile(r"[ \t_\d(-]*[#*B]")
_EMPTY_ROW = re.compile(r"[ \t\d]*[_-][ \t_\d|-]*")
_WORD = re.compile(r"[^\W\d_pPbB]{2}[^\W\d_]|:")
_NUMBERED_TITLE = re.compile(r"\s*#\s*\d+[^#]*")
_PROPERTY = re.compile(
    r"(?:author|collection|comment|comment-end|date[ \w]*|copyright|solution|set)\s*:", re.IGNORECASE
)
_MOVES = re.compile(r"[udlrUDLR\d()\[\]{}* ]{5,}")
_RUN = re.compile(r"(\d*)(\D)")
_LONGEST_LINE = MAX_SIDE * (MAX_SIDE + 1)


class Level(NamedTuple):
    title: str
    rows: list[tuple[int, str]]  # each with its line's number


def find_levels(text: str) -> list[Level]:
    """None, if this is some other kind of map. A faulty level is listed too, so the others keep their numbers."""
    if not all(any(sign in text for sign in signs) for signs in ("#", _PLAYER, _BOX)):
        return []
    lines = [line.rstrip() for line in text.splitlines()]
    boards = [line if line.lstrip().startswith(";") else line.partition(";")[0].rstrip() for line in lines]
    levels: list[Level] = []
    notes: list[str] = []
    in_a_board = _board_lines(boards)
    for is_board, run in groupby(range(len(lines)), in_a_board.__getitem__):
        numbers = list(run)
        signs = "".join(boards[number] for number in numbers)
        if is_board and _has_any(signs, _PLAYER + _BOX + _TARGET):  # and is no mere banner of #
            own_title, next_title = _titles_in(notes, follows_a_level=bool(levels))
            if own_title:
                levels[-1] = levels[-1]._replace(title=own_title)
            levels.append(Level(next_title, [(number + 1, boards[number]) for number in numbers]))
            notes = []
        elif not is_board:
            notes += [lines[number] for number in numbers]
    if levels and (last_title := next(filter(None, map(_title_property, notes)), "")):
        levels[-1] = levels[-1]._replace(title=last_title)
    return levels if any(map(_is_a_puzzle, levels)) else []


def _has_any(text: str, signs: str) -> bool:
    return any(sign in text for sign in signs)


def _is_a_puzzle(level: Level) -> bool:
    signs = "".join(row for _, row in level.rows)
    return _has_any(signs, _PLAYER) and _has_any(signs, _BOX) and not ("S" in signs and "G" in signs)


def _board_lines(lines: list[str]) -> list[bool]:
    is_row = [_is_row(line) for line in lines]
    # Between two rows may stand empty ones, written with - or _, or one with a typing error at its start.
    for is_gap, run in groupby(range(len(lines)), lambda number: not is_row[number]):
        gap = list(run)
        is_inside = is_gap and gap[0] > 0 and gap[-1] < len(lines) - 1
        if is_inside and all(_EMPTY_ROW.fullmatch(lines[n]) or _is_a_mistyped_row(lines[n]) for n in gap):
            is_row[gap[0] : gap[-1] + 1] = [True] * len(gap)
    return is_row


def _is_row(line: str) -> bool:
    if not _BEGINS_A_ROW.match(line) or _NUMBERED_TITLE.fullmatch(line) or _WORD.search(line):
        return False
    is_well_formed = _ALL_SIGNS.fullmatch(line) and not line[-1].isdigit() and line.strip() != "B"
    return bool(is_well_formed) or line.count("#") > 1 or "|" in line


def _is_a_mistyped_row(line: str) -> bool:
    return line.endswith("#") and not _WORD.search(line)


def _title_property(line: str) -> str:
    key, _, title = line.strip(" ;\t").partition(":")
    return title.strip() if key.strip().lower() == "title" else ""


def _titles_in(notes: list[str], follows_a_level: bool) -> tuple[str, str]:
    """Of the lines between two levels: the title that they give to the one before, and to the one after."""
    notes = [line for line in notes if not line.lstrip().startswith("::")]
    paragraphs = [list(run) for is_text, run in groupby(notes, lambda line: bool(line.strip())) if is_text]
    if not paragraphs:
        return "", ""
    # Text straight under a level is its own notes, unless it is a lone line with no key.
    last, under_a_level = paragraphs[-1], follows_a_level and len(paragraphs) == 1 and bool(notes[0].strip())
    next_title = "" if under_a_level else next(filter(None, map(_title_property, last)), "")
    is_title_line = len(last) == 1 and not (_title_property(last[0]) or _PROPERTY.match(last[0].strip(" ;\t")))
    if is_title_line and not _MOVES.fullmatch(last[0]):
        next_title = last[0].strip(" ;\t")
    own_notes = [line for paragraph in (paragraphs[:-1] if next_title else paragraphs) for line in paragraph]
    own_title = next(filter(None, map(_title_property, own_notes)), "") if follows_a_level else ""
    return own_title, next_title


def import_level(levels: list[Level], number: int | None) -> Edited:
    chosen = 1 if number is None else number
    if not 1 <= chosen <= len(levels):
        raise InputError(f"there is no level {number}; the file has {len(levels)}")
    level = levels[chosen - 1]
    with located(f"level {chosen}"):
        world = _world(level)
    which = f"level {chosen} of {len(levels)}" if len(levels) > 1 else "a box puzzle"
    other = " Choose another with --level." if len(levels) > 1 and number is None else ""
    return Edited(
        world, f"Imported {which}. Every move costs 1 and γ is 1, so a value is minus the fewest moves.{other}"
    )


def _world(level: Level) -> World:
    rows = []
    for number, line in level.rows:
        with located(f"line {number}"):
            for row in _expanded(line.expandtabs()).removesuffix("|").split("|"):
                if unknown := _UNKNOWN.search(row):
                    raise InputError(f"{quoted(unknown.group())} is not one of # @ + $ * . p P b B - _ and space")
                rows.append(row.rstrip(_FLOOR))
                check_size(len(rows), len(row) or 1)
    margin = min(len(row) - len(row.lstrip(_FLOOR)) for row in rows if row)
    width = max(map(len, rows))
    signs = np.array([list(row.ljust(width)[margin:]) for row in rows])
    players, boxes, targets = (positions(np.argwhere(np.isin(signs, list(some)))) for some in (_PLAYER, _BOX, _TARGET))
    if len(players) != 1:
        raise InputError(f"line {level.rows[0][0]}: a level needs one player (@), and this has {len(players)}")
    if len(boxes) < len(targets) or not targets:
        raise InputError(
            f"line {level.rows[0][0]}: a level needs a box for each target; this has {len(boxes)} for {len(targets)}"
        )
    grid = np.where(signs == "#", Kind.WALL, Kind.FLOOR).astype(np.uint8)
    inside = flood(World(grid=grid), players[0]) | np.isin(signs, list(_BOX + _TARGET))
    grid = np.where(inside, grid, np.uint8(Kind.WALL))
    grid[players[0]] = Kind.START
    rewards = Rewards(step=-1, goal=-1)
    return World(name=level.title, grid=grid, gamma=1, rewards=rewards, boxes=tuple(boxes), targets=tuple(targets))


def _expanded(line: str) -> str:
    """`3#` is `###`, and `2(#-)` is `#-#-`. Groups may be nested."""
    if line[-1].isdigit():
        raise InputError("a count has nothing after it to repeat")
    pieces: list[str] = []
    groups: list[tuple[int, int]] = []  # for each open bracket, its count and where its pieces begin
    length = 0
    for digits, sign in _RUN.findall(line):
        count = int(digits[:9] or 1)
        if sign == "(":
            groups.append((count, len(pieces)))
            continue
        if sign == ")":
            if not groups:
                raise InputError("a bracket is closed that was never opened")
            count, begin = groups.pop()
            sign, pieces[begin:] = "".join(pieces[begin:]), []
            length -= len(sign)
        length += count * len(sign)
        if length > _LONGEST_LINE or len(groups) > 20:
            raise InputError(f"it is longer than the limit of {MAX_SIDE} × {MAX_SIDE} allows")
        pieces.append(sign * count)
    if groups:
        raise InputError("a bracket is never closed")
    if not (row := "".join(pieces)).strip(_FLOOR + "|") and "#" in line:
        raise InputError("a count of 0 leaves nothing of it")
    return row
