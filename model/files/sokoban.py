"""Box puzzles in the text format of .xsb and .sok files, as version 0.17 of the Sokoban file format describes it."""

import re
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world import Kind, Position, Rewards, World
from ..world.edits import Edited, flood
from ..world.geometry import positions
from ..world.limits import MAX_SIDE, check_size

_PLAYER, _BOX, _TARGET, _FLOOR = "@+pP", "$*bB", ".+*PB", " _-"
_UNKNOWN = re.compile(r"[^#@+$*.pPbB _-]")
_ALL_SIGNS = re.compile(r"[#@+$*.pPbB _\t|\d()-]+")
# A row begins with a wall, or with a box on its target, and may be run-length encoded.
_BEGINS_A_ROW = re.compile(r"[ \t_\d(-]*[#*B]")
_EMPTY_ROW = re.compile(r"[ \t\d]*[_-][ \t_\d|-]*")
_STARS = re.compile(r"[ \t\d]*\*[* \t\d]*")  # a decoration, or inside a level a row of boxes on their targets
_COMMENT_MARK = re.compile(r"\s*comment([-_ ]?end)?\s*:", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_pPbB]{2}[^\W\d_]|:")
_NUMBERED_TITLE = re.compile(r"\s*#\s*\d+[^#]*")
_PROPERTY = re.compile(
    r"(?:author|collection|comment|comment-end|date[ \w]*|copyright|solution|set)\s*:", re.IGNORECASE
)
_MOVES = re.compile(r"[udlrUDLR\d()\[\]{}* ]{5,}")
_RUN = re.compile(r"(\d*)(\D)")
_LONGEST_LINE = MAX_SIDE * (MAX_SIDE + 1)


Board = list[tuple[int, str]]  # its rows, each with its line's number


class Level(NamedTuple):
    title: str
    rows: Board


def find_levels(text: str) -> list[Level]:
    """None, if this is some other kind of map. A faulty level is listed too, so the others keep their numbers."""
    if not all(any(sign in text for sign in signs) for signs in ("#", _PLAYER, _BOX)):
        return []
    lines = _without_comment_blocks([line.rstrip() for line in text.splitlines()])
    bare = [line if line.lstrip().startswith(";") else line.partition(";")[0].rstrip() for line in lines]
    boards = [board for board in _boards(bare) if _has_pieces(board)]  # and is no mere banner
    if not any(map(_is_a_puzzle, boards)):
        return []
    ends, starts = [0, *(board[-1][0] for board in boards)], [*(board[0][0] - 1 for board in boards), len(lines)]
    notes = [lines[end:start] for end, start in zip(ends, starts, strict=True)]
    return [Level(title, board) for title, board in zip(_titles(notes), boards, strict=True)]


def _without_comment_blocks(lines: list[str]) -> list[str]:
    """All from `Comment:` to `Comment-End:` becomes remarks, though it may look like a board."""
    begin = None
    for index, line in enumerate(lines):
        if not (mark := _COMMENT_MARK.match(line)):
            continue
        if not mark[1]:
            begin = index
        elif begin is not None:
            lines[begin : index + 1] = ["::"] * (index + 1 - begin)
            begin = None
    return lines


def _boards(lines: list[str]) -> list[Board]:
    """The runs of rows, joined where what parts them is inside a level."""
    boards: list[Board] = []
    for is_board, run in groupby(range(len(lines)), _board_lines(lines).__getitem__):
        if not is_board:
            continue
        board = [(index + 1, lines[index]) for index in run]
        while boards:
            gap = [(index + 1, lines[index]) for index in range(boards[-1][-1][0], board[0][0] - 1)]
            if not _are_one_level(boards[-1], gap, board):
                break
            board = boards.pop() + [(number, line) for number, line in gap if line] + board
        boards.append(board)
    return boards


def _are_one_level(upper: Board, gap: Board, lower: Board) -> bool:
    """A level may have a stray blank line in it, or a row with no walls. Such lines also stand between levels."""
    if not all(not line or _EMPTY_ROW.fullmatch(line) or _STARS.fullmatch(line) for _, line in gap):
        return False
    if len(upper) + len(lower) > MAX_SIDE:
        return False
    upper_has_player = _has_any(_signs_of(upper), _PLAYER)
    if upper_has_player and _has_any(_signs_of(lower), _PLAYER):
        return False
    if all(line for _, line in gap) and not (_has_pieces(upper) and _has_pieces(lower)):
        return True
    return _is_a_fragment(upper) or (not upper_has_player and _is_a_fragment(lower))


def _is_a_fragment(board: Board) -> bool:
    """Whether its walls are open round its player or, if it has none, round its first box or target."""
    if not _has_pieces(board):
        return False
    try:
        signs = _grid_of(board)
    except InputError:
        return False
    pieces = _places(signs, _PLAYER) or _places(signs, "$b.")
    return bool(pieces) and _is_open(signs, pieces[0])


def _signs_of(board: Board) -> str:
    return "".join(row for _, row in board)


def _has_pieces(board: Board) -> bool:
    return _has_any(_signs_of(board), _PLAYER + "$b.")


def _has_any(text: str, signs: str) -> bool:
    return any(sign in text for sign in signs)


def _is_a_puzzle(board: Board) -> bool:
    signs = _signs_of(board)
    return _has_any(signs, _PLAYER) and _has_any(signs, _BOX) and not ("S" in signs and "G" in signs)


def _board_lines(lines: list[str]) -> list[bool]:
    is_row = [_is_row(line) for line in lines]
    # Between two rows may stand one with a typing error at its start.
    for is_gap, run in groupby(range(len(lines)), lambda number: not is_row[number]):
        gap = list(run)
        is_inside = is_gap and gap[0] > 0 and gap[-1] < len(lines) - 1
        if is_inside and all(_is_a_mistyped_row(lines[number]) for number in gap):
            is_row[gap[0] : gap[-1] + 1] = [True] * len(gap)
    return is_row


def _is_row(line: str) -> bool:
    if not _BEGINS_A_ROW.match(line) or _NUMBERED_TITLE.fullmatch(line) or _WORD.search(line):
        return False
    if _STARS.fullmatch(line):
        return False
    is_well_formed = _ALL_SIGNS.fullmatch(line) and not line[-1].isdigit() and line.strip() != "B"
    return bool(is_well_formed) or line.count("#") > 1 or "|" in line


def _is_a_mistyped_row(line: str) -> bool:
    return line.endswith("#") and not _WORD.search(line)


def _title_property(line: str) -> str:
    key, _, title = line.strip(" ;\t").partition(":")
    return title.strip() if key.strip().lower() == "title" else ""


def _title_line(line: str) -> str:
    """The title, if the line can be one with no `Title:` before it."""
    title = line.strip(" ;\t")
    return "" if _title_property(line) or _PROPERTY.match(title) or _MOVES.fullmatch(line) else title


def _titles(notes: list[list[str]]) -> list[str]:
    """Each level's title, from the lines before the first level and those after each."""
    notes = [[line for line in lines if not line.lstrip().startswith("::")] for lines in notes]
    # Rules and banners part paragraphs, as blank lines do.
    notes = [[line if any(map(str.isalnum, line)) else "" for line in lines] for lines in notes]
    before, *after = notes
    titles = [_titles_in(before, follows_a_level=False)[1]]
    under = [_title_line(next(filter(None, lines), "")) for lines in after]
    # Titles are under the levels if the last one has one too, and that is no closing remark after titles above.
    are_under = all(under) and (not titles[0] or (len(after) > 1 and all(lines[0] for lines in after)))
    if are_under:
        return [
            next(filter(None, map(_title_property, lines)), title) for lines, title in zip(after, under, strict=True)
        ]
    for lines in after[:-1]:
        own_title, next_title = _titles_in(lines, follows_a_level=True)
        titles[-1:] = [own_title or titles[-1], next_title]
    titles[-1] = next(filter(None, map(_title_property, after[-1])), titles[-1])
    return titles


def _titles_in(notes: list[str], follows_a_level: bool) -> tuple[str, str]:
    """Of the lines between two levels: the title that they give to the one before, and to the one after."""
    paragraphs = [list(run) for is_text, run in groupby(notes, bool) if is_text]
    if not paragraphs:
        return "", ""
    # Text straight under a level is its own notes, unless it is a lone line with no key.
    last, under_a_level = paragraphs[-1], follows_a_level and len(paragraphs) == 1 and bool(notes[0].strip())
    next_title = "" if under_a_level else next(filter(None, map(_title_property, last)), "")
    if len(last) == 1:
        next_title = _title_line(last[0]) or next_title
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


def _grid_of(board: Board) -> NDArray[np.str_]:
    rows = []
    for number, line in board:
        with located(f"line {number}"):
            for row in _expanded(line.expandtabs()).removesuffix("|").split("|"):
                if unknown := _UNKNOWN.search(row):
                    raise InputError(f"{quoted(unknown.group())} is not one of # @ + $ * . p P b B - _ and space")
                rows.append(row.rstrip(_FLOOR))
                check_size(len(rows), len(row) or 1)
    margin = min((len(row) - len(row.lstrip(_FLOOR)) for row in rows if row), default=0)
    width = max(map(len, rows))
    return np.array([list(row.ljust(width)[margin:]) for row in rows], dtype=np.str_)


def _places(signs: NDArray[np.str_], wanted: str) -> list[Position]:
    return list(positions(np.argwhere(np.isin(signs, list(wanted)))))


def _is_open(signs: NDArray[np.str_], inside: Position) -> bool:
    """Whether one can walk from there to the edge. Some levels are fenced with boxes on their targets."""
    is_closed = (signs == "#") | (signs == "*") | (signs == "B")
    reached = flood(World(grid=np.where(is_closed, Kind.WALL, Kind.FLOOR).astype(np.uint8)), inside)
    return _touches_the_edge(reached)


def _touches_the_edge(cells: NDArray[np.bool_]) -> bool:
    return bool(cells[[0, -1]].any() or cells[:, [0, -1]].any())


def _world(level: Level) -> World:
    signs = _grid_of(level.rows)
    players, boxes, targets = (_places(signs, wanted) for wanted in (_PLAYER, _BOX, _TARGET))
    if len(players) != 1:
        raise InputError(f"line {level.rows[0][0]}: a level needs one player (@), and this has {len(players)}")
    if len(boxes) < len(targets) or not targets:
        raise InputError(
            f"line {level.rows[0][0]}: a level needs a box for each target; this has {len(boxes)} for {len(targets)}"
        )
    grid = np.where(signs == "#", Kind.WALL, Kind.FLOOR).astype(np.uint8)
    reached = flood(World(grid=grid), players[0])
    if len(signs) > 1 and _touches_the_edge(reached) and _is_open(signs, players[0]):
        raise InputError(
            f"lines {level.rows[0][0]} to {level.rows[-1][0]}: the walls do not close round the player; "
            "close the gap, or delete any line that cuts the level in two"
        )
    inside = reached | np.isin(signs, list(_BOX + _TARGET))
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
