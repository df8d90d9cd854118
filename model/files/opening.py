"""Open whatever the user names, and save world files."""

import difflib
import os
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, located
from ..world import AnyWorld
from .disk import PathLike, read_bytes, write_atomically
from .gallery import gallery
from .json_in import world_from_json
from .json_out import world_to_json


class Opened(NamedTuple):
    world: AnyWorld
    path: Path | None = None  # the world file that Save may write to: never a built-in or an imported one
    notice: str = ""  # what was assumed, for the user to know


def open_world(source: PathLike) -> Opened:
    """Open a file, or else the built-in world of that name."""
    name = os.fspath(source)
    with located(name):
        if name in gallery() and not os.path.isfile(name):  # noqa: PTH113 - this one never raises
            return Opened(built_in(name))
        if not os.path.lexists(name):
            close = difflib.get_close_matches(name[:60], gallery(), 1)
            hint = f'; did you mean "{close[0]}"?' if close else ""
            raise InputError(f"there is no such file or built-in world{hint}")
        return Opened(world_from_json(read_bytes(name)), Path(name).absolute())


def built_in(name: str) -> AnyWorld:
    return world_from_json(read_bytes(gallery()[name]))


def load(source: PathLike) -> AnyWorld:
    """The world in a file, or the built-in one of that name."""
    return open_world(source).world


def save(world: AnyWorld, path: PathLike) -> None:
    """Write a world file. If that fails, any file that was there is left as it was."""
    write_atomically(path, world_to_json(world))
