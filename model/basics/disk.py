"""Reading and writing bytes, with errors that say what went wrong."""

import contextlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from .errors import InputError
from .progress import Progress, unwatched

PathLike = str | os.PathLike[str]
AnyPath = TypeVar("AnyPath", bound=PathLike)
Content = bytes | Iterable[bytes]  # whole, or in parts that are made as they are written
MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: PathLike, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, most_bytes)
            data = file.read(most_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
    _check_size(len(data), most_bytes)
    return data


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"the file is larger than the limit of {most_bytes // 2**20} MB")


def is_same_file(one: PathLike, other: PathLike) -> bool:
    """Whether both exist and are one file, by any link or spelling."""
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


def decode(data: bytes) -> str:
    """UTF-8, -16 or -32. Guessing at older code pages would misread maps, which look like no language."""
    return data.decode(json.detect_encoding(data), "replace")


def decode_sheet(data: bytes) -> str:
    """The same, or else Windows-1252, in which Excel saves its plain "CSV"."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def without_fences(text: str) -> str:
    """Text that was copied from a chat or a README. The fences become empty lines, so line numbers hold."""
    return re.sub(r"(?m)^```\w*(?=\r?$)", "", text) if "```" in text else text


def parts_of(data: Content) -> Iterable[bytes]:
    return [data] if isinstance(data, bytes) else data


def write_atomically(path: PathLike, data: Content, progress: Progress = unwatched) -> None:
    """Afterwards the file holds all of `data`, or else all that it held before, as it does if this is cancelled."""
    write_all_atomically({path: data}, progress)


def write_all_atomically(files: Mapping[AnyPath, Content], progress: Progress = unwatched) -> None:
    """No file is replaced until all are safely on the disk, under other names."""
    drafts: dict[AnyPath, tuple[Path, Path]] = {}
    try:
        for path, data in files.items():
            target = Path(os.path.realpath(Path(path)))  # so that a symbolic link stays one
            drafts[path] = target.with_name(f".{secrets.token_hex(6)}.saving"), target
            _write_draft(*drafts[path], data)
            progress(len(drafts) / len(files))
        for path in files:
            _replace(*drafts[path])
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from None
    finally:
        for draft, _ in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def _write_draft(draft: Path, target: Path, data: Content) -> None:
    # A rename would replace these too.
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OSError(0, "it is read-only" if target.is_file() else "it is not an ordinary file")
    with draft.open("xb") as file:
        if target.exists():
            with contextlib.suppress(OSError):  # some drives have no permissions
                shutil.copymode(target, draft)
        file.writelines(parts_of(data))
        file.flush()
        os.fsync(file.fileno())


def _replace(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        # The draft could be made beside it, so the folder is not to blame. On Windows, an open file cannot be replaced.
        advice = "if it is open in another program, such as Excel, close it there or choose another name"
        raise OSError(error.errno, f"{error.strerror}; {advice}") from None
