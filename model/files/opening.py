"""Open whatever the user names, and save world files."""

import difflib
import hashlib
import io
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..basics.disk import MAX_FILE_BYTES, PathLike, decode, decode_sheet, read_bytes, without_fences, write_atomically
from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world import AnyWorld
from .archives import OLD_OFFICE_START, ZIP_STARTS, is_workbook, open_zip
from .gallery import gallery, lessons
from .json_in import parse_json, world_from_dict, world_from_json
from .json_out import world_to_json
from .map_sheets import import_workbook
from .map_symbols import Legend
from .maps import import_map
from .sokoban import find_levels, import_level
from .table_sheets import import_table, import_table_workbook

_MOST_TEXT, _MOST_LINES = 20_000_000, 200_000  # of an import; a collection of box puzzles has many lines


class Opened(NamedTuple):
    world: AnyWorld
    path: Path | None = None  # the world file that Save may write to: never a built-in or an imported one
    notice: str = ""  # what was assumed, for the user to know
    imported: Path | None = None
    fingerprint: str = ""  # of what `path` held
    levels: tuple[str, ...] = ()  # the titles of all the box puzzles in the file


class IsALesson(InputError):
    """What was opened as a world. A built-in lesson comes with no content."""

    def __init__(self, content: object = None) -> None:
        super().__init__("this is a lesson, and a single world is needed here")
        self.content = content
        self.data: bytes | None = None  # of its file


def open_world(source: PathLike, legend: Legend | None = None, level: int | None = None) -> Opened:
    """Open a world file or a map, or else the built-in world of that name."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{quoted(source)} is not a file's path or a world's name; `make` takes the rows of a map")
    name = os.fspath(source)
    with located(name):
        if name in gallery() and not os.path.isfile(name):  # noqa: PTH113 - this one never raises
            return Opened(built_in(name))
        if name in lessons() and not os.path.isfile(name):  # noqa: PTH113
            raise IsALesson
        if not os.path.lexists(name):
            close = difflib.get_close_matches(name[:60], [*gallery(), *lessons()], 1)
            hint = f'; did you mean "{close[0]}"?' if close else ""
            raise InputError(f"there is no such file or built-in world{hint}")
        data, path = read_bytes(name), Path(name).absolute()
        try:
            opened = open_content(data, legend, level)
        except IsALesson as found:
            found.data = data
            raise
        return (
            opened._replace(imported=path)
            if opened.notice
            else opened._replace(path=path, fingerprint=fingerprint(data))
        )


def open_content(data: bytes | str, legend: Legend | None = None, level: int | None = None) -> Opened:
    """Open the content of a file, or pasted text. Only an import has a notice."""
    if isinstance(data, bytes) and data.startswith((*ZIP_STARTS, OLD_OFFICE_START)):
        return _open_workbook(data, legend)
    try:
        content = parse_json(data)
    except InputError:
        text = _as_text(data)
        if (bare := without_fences(text)) != text:
            return open_content(bare, legend, level)
        if text.lstrip().startswith("{") or re.search(r'"(version|map|transitions)"\s*:', text):
            raise
        content = None
    if is_a_lesson(content):
        raise IsALesson(content)
    if isinstance(content, dict):
        return Opened(world_from_dict(content))
    if not legend and (table := import_table(data if isinstance(data, str) else decode_sheet(data))):
        return Opened(table.world, notice=table.notice)
    text = _as_text(data)
    if len(text) > _MOST_TEXT or text.count("\n") > _MOST_LINES:
        raise InputError("it is far too large for a map, whose limit is 1000 × 1000")
    if not legend and (levels := find_levels(text)):
        world, notice = import_level(levels, level)
        return Opened(world, notice=notice, levels=tuple(found.title for found in levels))
    if level not in (None, 1):
        raise InputError(f"there is no level {level}; this is one map, and no collection of box puzzles")
    world, notice = import_map(text, legend)
    return Opened(world, notice=notice)


def is_a_lesson(content: object) -> bool:
    return isinstance(content, dict) and ("slides" in content or "worlds" in content)


def _open_workbook(data: bytes, legend: Legend | None) -> Opened:
    if not data.startswith(ZIP_STARTS) or not is_workbook(open_zip(io.BytesIO(data), MAX_FILE_BYTES)):
        raise InputError(
            "this kind of file is not a map; save a sheet as .xlsx or CSV, or copy its cells and paste them"
        )
    if not legend and (table := import_table_workbook(data)):
        return Opened(table.world, notice=table.notice)
    world, notice = import_workbook(data, legend)
    return Opened(world, notice=notice)


def _as_text(data: bytes | str) -> str:
    return data.removeprefix("\ufeff") if isinstance(data, str) else decode(data)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def built_in(name: str) -> AnyWorld:
    return world_from_json(read_bytes(gallery()[name]))


def load(source: PathLike, *, legend: Legend | None = None, level: int | None = None) -> AnyWorld:
    """The world in a world file, a map or a CSV of transitions, or the built-in one of that name."""
    return open_world(source, legend, level).world


def save(world: AnyWorld, path: PathLike) -> None:
    """Write a world file. If that fails, any file that was there is left as it was."""
    write_atomically(path, world_to_json(world))
