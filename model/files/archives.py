"""Zip files, and the formats that are zips inside: workbooks and .npz. None is unpacked past a limit."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ..basics.errors import InputError

MAX_EXPANDED_BYTES = 512 * 2**20
MAX_MEMBERS = 20_000
MAX_WORKBOOK_CELLS = 12_000_000
ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"

# Python bounds the output of these methods only.
_SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1

Sheet = list[tuple[str, ...]]


@contextmanager
def reading_zip() -> Iterator[None]:
    """Turn the many failures of a damaged zip into one message."""
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"the zip is damaged ({str(error)[:80]})") from None


def expanded_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def open_zip(file: IO[bytes], most_bytes: int = MAX_EXPANDED_BYTES) -> zipfile.ZipFile:
    with reading_zip():
        archive = zipfile.ZipFile(file)
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"it holds {len(archive.infolist()):,} files, past the limit of {MAX_MEMBERS:,}")
    if (size := expanded_size(archive)) > most_bytes:
        raise InputError(f"it expands to {size / 2**20:,.1f} MB, past the limit of {most_bytes / 2**20:,.0f} MB")
    if any(member.compress_type not in _SAFE_METHODS or member.flag_bits & _ENCRYPTED for member in archive.infolist()):
        raise InputError("it has a password or an unusual compression; zip it again with the usual settings")
    return archive


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


@contextmanager
def reading_workbook(data: bytes) -> Iterator[Any]:
    """The workbook as openpyxl has it, which reads a sheet only when asked. Check the zip with `open_zip` first."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            yield openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"the workbook is damaged ({str(error)[:80]})") from None


def read_workbook(data: bytes) -> dict[str, Sheet]:
    with reading_workbook(data) as book:
        return sheets_of(book)


def sheets_of(book: Any, with_zeros: bool = False, most_rows: int | None = None) -> dict[str, Sheet]:
    """The text in each visible sheet's cells, by the sheet's name; `with_zeros` that a format puts before a number."""
    sheets: dict[str, Sheet] = {}
    cells = 0
    for page in book.worksheets:
        if page.sheet_state != "visible":
            continue
        page.reset_dimensions()  # some programs record a wrong size
        rows = sheets[page.title] = []
        for row in page.iter_rows(max_row=most_rows, values_only=not with_zeros):
            cells += len(row) + 1
            if cells > MAX_WORKBOOK_CELLS:
                raise InputError(f"the workbook is past the limit of {MAX_WORKBOOK_CELLS:,} cells")
            rows.append(_texts(tuple(map(_with_zeros, row)) if with_zeros else row))
    return {name: _rectangular(rows) for name, rows in sheets.items() if any(rows)}


def _with_zeros(cell: Any) -> Any:
    if isinstance(cell.value, int | float) and cell.value % 1 == 0:
        return str(int(cell.value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return cell.value


def _texts(row: tuple[Any, ...]) -> tuple[str, ...]:
    texts = ["" if cell is None else str(cell).strip() for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return tuple(texts)


def _rectangular(rows: Sheet) -> Sheet:
    while not rows[-1]:
        rows.pop()
    width = max(map(len, rows))
    if width * len(rows) > MAX_WORKBOOK_CELLS:
        raise InputError(f"the workbook is past the limit of {MAX_WORKBOOK_CELLS:,} cells")
    return [row + ("",) * (width - len(row)) for row in rows]
