"""Tell a file's format by its first bytes, and hand it to the reader for that. Pickles are never read."""

import html
import io
import math
import re
import warnings
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...basics.disk import decode
from ...basics.errors import InputError, located
from ...files.archives import OLD_OFFICE_START, ZIP_STARTS, is_workbook, open_zip, read_workbook, reading_zip
from .finds import Finds
from .nested import search_nested
from .rows import RowSearch
from .text import search_text

_SAVE_AGAIN = "save the answer as CSV, .xlsx or .npy"
# Of the exported arrays, those whose names could pass for an answer's. `headings` rules out the others.
_HANDED_OUT = {"P", "R", "actions", "gamma"}
_NUMBERS_OR_STRINGS = "biufUS"  # numpy's codes for those kinds of array
_REFUSED = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "pickles are never read, because they can run code",
    (OLD_OFFICE_START,): "the old Office formats are not read",
    (b"%PDF",): "a PDF is not read",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture is not read",
}


def search(source: Any, finds: Finds, most_bytes: int) -> None:
    """Offer all the arrays in a file's bytes, in a text, or in arrays and dictionaries."""
    if not isinstance(source, bytes | str):
        search_nested(source, finds)
    elif len(source) > most_bytes:
        raise InputError(f"at {len(source):,} bytes it is far too large to be an answer for this world")
    elif isinstance(source, str):
        search_text(_without_markup(source), finds)
    elif source.startswith(b"\x93NUMPY"):
        search_nested(_array_in(source), finds)
    elif source.startswith(ZIP_STARTS):
        _search_zip(source, finds, most_bytes)
    else:
        for starts, cause in _REFUSED.items():
            if source.startswith(starts):
                raise InputError(f"{cause}; {_SAVE_AGAIN}")
        search_text(_without_markup(decode(source)), finds)


def _search_zip(data: bytes, finds: Finds, most_bytes: int) -> None:
    archive = open_zip(io.BytesIO(data), most_bytes)
    if is_workbook(archive):
        for name, rows in read_workbook(data).items():
            lines = [" ".join(row).strip() for row in rows]
            taken = list(RowSearch(rows, lines, finds, spaced=False, title=name).search())
            if not taken and len(rows[0]) == 1:
                search_text("\n".join(lines), finds)  # whole lines, pasted into the first column
        return
    arrays = [name for name in archive.namelist() if name.endswith(".npy")]
    if not arrays:
        raise InputError(f"this kind of document is not read; {_SAVE_AGAIN}")
    if "offered.npy" in arrays:  # the arrays that were handed out, perhaps with an answer added
        arrays = [name for name in arrays if name.removesuffix(".npy") not in _HANDED_OUT]
    for name in arrays:
        try:
            with located(name), reading_zip():
                search_nested(_array_in(archive.read(name)), finds, name.removesuffix(".npy"))
        except InputError as error:
            finds.complain(str(error))


def _array_in(data: bytes) -> NDArray[Any]:
    """The array in a .npy file."""
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            version = np.lib.format.read_magic(file)
            read = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
            shape, _, dtype = read(file)
            if dtype.kind not in _NUMBERS_OR_STRINGS:
                raise InputError("the array holds Python objects, which are never read; save numbers or strings")
            # An empty axis or an empty string must not hide how long the other axes are.
            claimed_bytes = math.prod(side or 1 for side in shape) * max(dtype.itemsize, 1)
            if claimed_bytes > len(data):
                raise InputError(f"the array's header claims the shape {shape}, which the file cannot hold")
            return np.asarray(np.load(io.BytesIO(data), allow_pickle=False))
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError) as error:
        raise InputError(f"the .npy file is damaged ({str(error)[:80]})") from None


def _without_markup(text: str) -> str:
    """What was typed into a course system's text box comes as HTML."""
    if not re.match(r"\s*<(?:!doctype|html|p|div|table|pre|h\d)\b", text, re.IGNORECASE):
        return text
    # A tab goes between the cells of a row and a line break after each row or paragraph; other tags are dropped.
    text = re.sub(r"(<tr[^<>]*>)\s*", r"\1", text)
    text = re.sub(r"</t[dh]>\s*(?=<t[dh])", "\t", text)
    text = re.sub(r"<br[^<>]*>|</(?:p|div|tr|pre|title|h\d)>", "\n", text)
    return html.unescape(re.sub(r"</?[a-zA-Z!][^<>]*>", "", text))
