"""A class list, as a course system exports it: a CSV file or a workbook. Rows are counted as a spreadsheet does."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..basics.disk import PathLike, decode_sheet, read_bytes
from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..files.archives import OLD_OFFICE_START, ZIP_STARTS, is_workbook, open_zip, reading_workbook, sheets_of
from .record import Roster, Student

MOST_STUDENTS = 10_000
_MOST_ROWS_ABOVE = 20  # the headings, such as a title and a date

# Headings are compared without case, spaces or punctuation. These are in order of preference, and equal within a line.
_IDS = (
    ("id",),
    ("studentid", "studentnumber", "studentno", "idnumber", "orgdefinedid", "sisuserid", "userid", "matrikelnummer"),
    ("username", "login", "loginid", "sisloginid", "netid"),
    ("email", "emailaddress"),
    ("identifier",),
)
_FULL_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first", "vorname")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname")
_ANY_ID = frozenset(heading for line in _IDS for heading in line)
_IDENTIFYING = _ANY_ID | {*_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES, "section", "integrationid", "rootaccount"}
_SYSTEMS = {  # each is known by one of these sets of headings
    "canvas": [{"student", "id", "section"}, {"student", "id", "sisloginid"}, {"student", "id", "sisuserid"}],
    "brightspace": [{"orgdefinedid"}, {"endoflineindicator"}],
    "blackboard": [{"username", "lastaccess"}, {"username", "availability"}],
    "moodle": [{"idnumber", "emailaddress"}, {"identifier", "fullname"}],
}
_NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")  # in Canvas
_END = "\n\x1a\x1f"  # put after a text. If it turns up in a cell with more, a quote has swallowed all the rest.

Rows = Sequence[Sequence[str]]


class UnclearIds(InputError):
    """The ids would have to come from another column, or it cannot be told from which."""

    def __init__(self, cause: str, headings: Sequence[str]) -> None:
        super().__init__(cause)
        self.headings = [heading for heading in headings if heading]


class _Table(NamedTuple):
    headings: list[str]
    rows: dict[int, list[str]]  # by their numbers, each as long as the headings

    @property
    def keys(self) -> list[str]:
        return list(map(_key, self.headings))


def read_roster(path: PathLike, id_column: str | None = None) -> Roster:
    with located(os.fspath(path)):
        return roster_from(read_bytes(path), id_column)


def roster_from(data: bytes, id_column: str | None = None) -> Roster:
    table = _table_in(list(_readings(data)), id_column)
    system = next((name for name, signs in _SYSTEMS.items() if any(sign <= {*table.keys} for sign in signs)), "")
    column = _column_of_ids(table, system, id_column)
    students: dict[str, tuple[int, Student]] = {}
    for number, student in _students(table, column, system):
        if not student.id:
            whose = f" ({quoted(student.name)})" if student.name else ""
            raise UnclearIds(f"row {number}{whose} has nothing under {quoted(table.headings[column])}", table.headings)
        if student.id in students:
            cause = f"rows {students[student.id][0]} and {number} have the same id, {quoted(student.id)}"
            raise UnclearIds(cause, table.headings)
        students[student.id] = number, student
    if not 1 <= len(students) <= MOST_STUDENTS:
        raise InputError(f"a roster has from 1 to {MOST_STUDENTS:,} students under its headings, not {len(students):,}")
    return Roster(tuple(student for _, student in students.values()), table.headings[column], system)


def _readings(data: bytes) -> Iterator[Rows]:
    """A workbook's sheets, or a text as each separator divides it."""
    if data.startswith(ZIP_STARTS) and is_workbook(open_zip(io.BytesIO(data))):
        with reading_workbook(data) as book:
            yield from sheets_of(book, with_zeros=True).values()
        return
    if data.startswith((*ZIP_STARTS, OLD_OFFICE_START, b"%PDF")):
        raise InputError("this kind of file is not read; save the roster as CSV or .xlsx")
    text = decode_sheet(data)
    for separator in ",;\t|":
        try:
            yield list(csv.reader(io.StringIO(text + _END, newline=""), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"it cannot be read as CSV ({error})") from None


def _table_in(readings: list[Rows], id_column: str | None) -> _Table:
    """Under the row that has most of the headings that are known. Of sheets that are equal in that, the first."""
    wanted = {_key(id_column)} if id_column else _ANY_ID
    tops = [(rows, top) for rows in readings for top in range(min(len(rows), _MOST_ROWS_ABOVE))]
    if not any(any(map(_tidy, rows[top])) for rows, top in tops):
        raise InputError("the roster is empty")
    headed = [(rows, top) for rows, top in tops if wanted & {*map(_key, rows[top])}]
    if not headed:
        widest = [_tidy(cell) for cell in max((rows[top] for rows, top in tops), key=len)]
        found = ", ".join(map(quoted, islice(filter(None, widest), 8)))
        raise UnclearIds(f"no column is headed {quoted(id_column or 'id')}; the headings are {found}", widest)
    rows, top = max(headed, key=lambda each: len((_IDENTIFYING | wanted) & {*map(_key, each[0][each[1]])}))
    headings, below = list(map(_tidy, rows[top])), {}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if any(cell.endswith(_END) for cell in row):
            raise InputError(f"row {number} opens a quote that is never closed")
        cells = list(map(_tidy, row))
        if any(cells[len(headings) :]):
            raise InputError(f"row {number} has more cells than there are headings; put a name with a comma in quotes")
        if cells != headings:
            below[number] = (cells + [""] * len(headings))[: len(headings)]
    return _Table(headings, below)


def _column_of_ids(table: _Table, system: str, id_column: str | None) -> int:
    if id_column in table.headings:
        return table.headings.index(id_column)
    first_choice = [("username",)] if system == "blackboard" else []  # which is all that it reads back
    lines = [(_key(id_column),)] if id_column else [*first_choice, *_IDS]
    candidates = [[column for column, key in enumerate(table.keys) if key in line] for line in lines]
    for columns in candidates:
        filled = [column for column in columns if any(row[column] for row in table.rows.values())]
        if len(filled) > 1:
            either = " or ".join(quoted(table.headings[column]) for column in filled)
            raise UnclearIds(f"the ids could be those under {either}", table.headings)
        if filled:
            return filled[0]
    return next(columns[0] for columns in candidates if columns)


def _students(table: _Table, id_column: int, system: str) -> Iterator[tuple[int, Student]]:
    keys = table.keys
    identifying = [column for column, key in enumerate(keys) if key in _IDENTIFYING or column == id_column]
    for number, row in table.rows.items():
        name = _name(dict(zip(keys, row, strict=True)))
        is_made_up = (system == "canvas" and _key(name) in _NOT_STUDENTS) or row[id_column].endswith("_previewuser")
        if any(row[column] for column in identifying) and not is_made_up:
            with located(f"row {number}"):
                student_id = _id(row[id_column], system)
            yield number, Student(student_id, name, {table.headings[column]: row[column] for column in identifying})


def _id(cell: str, system: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise InputError(f"a spreadsheet has rounded the id to {cell}; export the roster again, and use it as it comes")
    if not cell.isprintable():
        raise InputError(f"the id {quoted(cell)} holds a line break or an invisible letter")
    return cell.removeprefix("#") if system == "brightspace" else cell


def _name(cells: dict[str, str]) -> str:
    full, first, last = (
        next((cells[key] for key in keys if cells.get(key)), "") for keys in (_FULL_NAMES, _FIRST_NAMES, _LAST_NAMES)
    )
    return " ".join((f"{first} {last}" if first and last else f"{first or full} {last}").split())


def _tidy(cell: str) -> str:
    """Without what keeps a spreadsheet from taking digits for a number, or what shows that it did."""
    cell = cell.strip("\u200b\ufeff\x00\x1a\x1f \t").strip()
    digits = re.fullmatch(r"=\"(\d+)\"|'(\d+)|(\d+)\.0", cell)
    return digits[digits.lastindex or 0] if digits else cell


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()
