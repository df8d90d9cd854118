"""Box puzzles in the text format of .xsb and .sok files."""

import re
from typing import NamedTuple

import numpy as np

from ..errors import InputError, located
from ..numbers import quoted
from ..world import Kind, Rewards, World
from ..world.edits import Edited, flood
from ..world.geometry import positions
from ..world.limits import MAX_SIDE, check_size

_PLAYER, _BOX, _TARGET = "@+pP", "$*bB", ".+*PB"
# A row begins with a wall, or with a box on its target, and may be run-length encoded.
_ROW = re.compile(r"[ \t_\d-]*[#*][^;:]*")
_UNKNOWN = re.compile(r"[^#@+$*.pPbB _-]")


class Level(NamedTuple):
    title: str
    rows: list[tuple[int, str]]  # each with its line's number


def find_levels(text: str) -> list[Level]:
    """None, if this is some other kind of map."""
    if not re.search(r"^[ \t_\d-]*#[^\n;:a-z]{0,2000}[@$]", text, re.MULTILINE | re.IGNORECASE):
        return []
    levels: list[Level] = []
    heading, open_level, titled = "", False, False
    for number, line in enumerate(text.splitlines(), 1):
        if _ROW.fullmatch(line) and len(re.findall("[^#@+$*.pPbB _|\\d\t-]", line[:100])) < 3:
            if not open_level:
                levels.append(Level(heading, []))
            levels[-1].rows.append((number, line.rstrip()))
            heading, open_level, titled = "", True, False
            continue
        open_level, words = False, line.strip(" ;\t")
        if not words.lower().startswith("title:"):
            heading = words if words and ":" not in words else heading
            titled = titled or not words
        elif levels and not titled:  # straight under its level
            levels[-1] = levels[-1]._replace(title=words[6:].strip())
        else:
            heading = words[6:].strip()
    return [level for level in levels if len(level.rows) > 1 or "|" in level.rows[0][1] or "@" in level.rows[0][1]]


def import_level(levels: list[Level], number: int | None) -> Edited:
    if not 1 <= (number or 1) <= len(levels) or number == 0:
        raise InputError(f"there is no level {number}; the file has {len(levels)}")
    level = levels[(number or 1) - 1]
    with located(f"level {number or 1}"):
        world = _world(level)
    which = f"level {number or 1} of {len(levels)}" if len(levels) > 1 else "a box puzzle"
    other = " Choose another with --level." if len(levels) > 1 and number is None else ""
    return Edited(
        world, f"Imported {which}. Every move costs 1 and γ is 1, so a value is minus the fewest moves.{other}"
    )


def _world(level: Level) -> World:
    rows = []
    for number, line in level.rows:
        for row in _expanded(number, line.expandtabs()).removesuffix("|").split("|"):
            if unknown := _UNKNOWN.search(row):
                raise InputError(f"line {number}: {quoted(unknown.group())} is not one of # @ + $ * . and space")
            rows.append(row)
            check_size(len(rows), len(row) or 1)
    margin = min(len(row) - len(row.lstrip(" _-")) for row in rows if row)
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


def _expanded(number: int, line: str) -> str:
    """`3#` is `###`."""
    counts = re.findall(r"\d+", line)
    if any(len(count) > 4 for count in counts) or sum(map(int, counts)) + len(line) > MAX_SIDE * (MAX_SIDE + 1):
        raise InputError(f"line {number} is longer than the limit of {MAX_SIDE} × {MAX_SIDE} allows")
    return re.sub(r"(\d+)(\D)", lambda run: run.group(2) * int(run.group(1)), line)
