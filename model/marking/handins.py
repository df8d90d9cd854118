"""The files that a class hands in: loose, in a folder, or in a zip as Moodle and Canvas export them.

A zip is read in memory and never unpacked to disk, so the names in it never become paths.
"""

import io
import os
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from ..basics.disk import PathLike, read_bytes
from ..basics.errors import InputError, located
from ..basics.progress import Progress, unwatched
from ..files.archives import MAX_EXPANDED_BYTES, MAX_MEMBERS, expanded_size, open_zip, reading_zip

MAX_ANSWER_BYTES = 256 * 2**20

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)")
_CANVAS = re.compile(r"(?P<name>[^\W\d_][^_]*)_(?:late_)?(?P<id>\d{2,})_(?:\d{3,}_|text\.html)", re.IGNORECASE)
_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*")
# Code, reports and pictures come with many an answer.
_ATTACHMENT_ENDINGS = ".py .pyc .ipynb .m .r .jl .java .c .cpp .pdf .doc .docx .odt .tex .png .jpg .jpeg .gif .svg .mp4"
_DEEPEST_ZIP = 2
_ATTACHMENT_NAMES = ("readme", "requirements")


@dataclass(frozen=True)
class HandIn:
    name: str
    read: Callable[[], bytes | str]  # may raise `InputError`
    student: str = ""

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))


def hand_ins(paths: Iterable[PathLike], progress: Progress = unwatched) -> list[HandIn]:
    """Every file to mark, each with its student where a name or a folder tells."""
    given = [Path(path) for path in paths]
    found: list[HandIn] = []
    loose = []
    for path in given:
        progress(0)
        with located(str(path)):
            if os.path.isdir(path):  # noqa: PTH112 - this one never raises
                found += _of_a_class(_Unpacker(progress).unpacked(_in_folder(path)))
            elif path.suffix.lower() == ".zip" and os.path.isfile(path):  # noqa: PTH113
                try:
                    found += _of_a_class(_Unpacker(progress).members(_file(path), depth=1))
                except InputError as error:
                    if len(given) == 1:
                        raise
                    found.append(_refused(_file(path), error))
            else:
                loose.append(len(found))
                found.append(_file(path))
    # Where loose files have one name, their folders tell whose each is.
    name_counts = Counter(found[index].path.name for index in loose)
    for index in loose:
        file = found[index]
        folder = file.path.parent.name if name_counts[file.path.name] > 1 else ""
        found[index] = replace(file, student=_named_student(file.path) or folder)
    return found


def _file(path: Path) -> HandIn:
    return HandIn(str(path), partial(read_bytes, path, MAX_ANSWER_BYTES))


def _refused(file: HandIn, error: InputError) -> HandIn:
    """A hand-in that raises the error when it is read, so that it gets an `unreadable` row."""

    def refuse() -> bytes:
        raise error

    return replace(file, read=refuse)


def _in_folder(folder: Path) -> list[HandIn]:
    files: list[HandIn] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _CLUTTER.fullmatch(name))
        paths = [Path(parent, name) for name in sorted(names) if not _CLUTTER.fullmatch(name)]
        files += [_file(path) for path in paths if path.is_file()]
        if len(files) > MAX_MEMBERS:
            raise InputError(f"it holds more than the limit of {MAX_MEMBERS:,} files")
    return files


class _Unpacker:
    """Opens a zip and the students' own zips inside it, all within one limit."""

    def __init__(self, progress: Progress) -> None:
        self._bytes_left = MAX_EXPANDED_BYTES
        self._files_left = MAX_MEMBERS
        self._progress = progress

    def members(self, file: HandIn, depth: int) -> list[HandIn]:
        data = read_bytes(file.name, MAX_EXPANDED_BYTES) if depth == 1 else file.read()
        assert isinstance(data, bytes)
        archive = open_zip(io.BytesIO(data), self._bytes_left)
        self._bytes_left -= expanded_size(archive)
        self._files_left -= len(archive.infolist())
        if self._files_left < 0:
            raise InputError(f"with the other zips, it holds more than the limit of {MAX_MEMBERS:,} files")
        members = []
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            is_folder = member.filename.endswith("/")
            if not is_folder and not any(map(_is_clutter, re.split(r"[/\\]", member.filename))):
                members.append(HandIn(f"{file.name}/{member.filename}", partial(_read_member, archive, member)))
        if not members:
            raise InputError("there are no files in it")
        return self.unpacked(members, depth)

    def unpacked(self, files: list[HandIn], depth: int = 1) -> list[HandIn]:
        """With each zip replaced by its files. One student's bad zip must not stop the class."""
        found = []
        for file in files:
            self._progress(0)
            try:
                is_zip = file.path.suffix.lower() == ".zip" and depth <= _DEEPEST_ZIP
                found += self.members(file, depth + 1) if is_zip else [file]
            except InputError as error:
                found.append(_refused(file, error))
        return found


def _is_clutter(name: str) -> bool:
    return name not in (".", "..") and _CLUTTER.fullmatch(name) is not None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with reading_zip():
        return archive.read(member)


def _of_a_class(files: list[HandIn]) -> list[HandIn]:
    if not files:
        raise InputError("there are no files in it")
    # The folders that all the files share say nothing of whose each is.
    shared = len(PurePosixPath(posixpath.commonpath([file.path.parent for file in files])).parts)
    files = [replace(file, student=_named_student(file.path) or _folder_of(file, shared)) for file in files]
    with_answers = {file.student for file in files if not _is_attachment(file)}
    return list(_without_attachments(files, with_answers))


def _without_attachments(files: list[HandIn], with_answers: set[str]) -> Iterator[HandIn]:
    """A student who handed in nothing but attachments still gets a row."""
    for file in files:
        if not _is_attachment(file):
            yield file
        elif not file.student or file.student not in with_answers:
            with_answers.add(file.student)
            cause = f"a {file.path.suffix} file is not read; the answer must be a table, as text, .xlsx, .npy or .npz"
            yield _refused(file, InputError(cause))


def _is_attachment(file: HandIn) -> bool:
    path = file.path
    return path.suffix.lower() in _ATTACHMENT_ENDINGS.split() or path.stem.lower() in _ATTACHMENT_NAMES


def _folder_of(file: HandIn, shared: int) -> str:
    folders = file.path.parent.parts[shared:]
    return folders[0].removesuffix(".zip") if folders else ""


def own_name(name: str) -> str:
    """A file's name without what a course system put in front of it."""
    match = _MOODLE.match(name) or _CANVAS.match(name)
    if not match:
        return name
    return name[match.end() :].lstrip("_") or name


def _named_student(path: PurePosixPath) -> str:
    """With the course system's number, since two students may have one name."""
    for part in path.parts:
        if match := _MOODLE.match(part) or _CANVAS.match(part):
            return f"{match['name']} ({match['id']})"
    return ""
