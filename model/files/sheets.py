"""Answers as students hand them in: CSV, JSON, .npy, numpy print-out, or a grid of arrows or words.

This module finds the array in a file, and knows nothing of worlds. Text can often be split in more than one
way (is `0,5` one number or two?), so it gives every sensible reading, and the caller keeps the one that fits.
"""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InputError
from ..numbers import MINUS
from .disk import decode, without_fences
from .json_in import parse_json

MAX_ITEMS = 10_000_000
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?(\d*)|[.,](\d+))(?:e([+-]?\d{1,3}))?")
_INFINITE = {"inf": math.inf, "+inf": math.inf, "∞": math.inf, "+∞": math.inf, "infinity": math.inf}
_INFINITE |= {"-inf": -math.inf, "-∞": -math.inf, "-infinity": -math.inf}
_BRACKETED = re.compile(r"""[\[\]]|'[^'\n]*'|"[^"\n]*"|[^\s,\[\]]+""")
_WRAPPER = re.compile(r"(?:np\.|numpy\.)\w{1,12}\(([^()\[\]]{0,60})\)")
_PARTS = {"values": "values", "v": "values", "q": "q", "policy": "policy", "pi": "policy", "chances": "policy"}


@dataclass(frozen=True, eq=False)
class Sheet:
    """An array of entries, each a number, a word, or blank."""

    numbers: Floats  # NaN for a word or a blank
    words: NDArray[Any]  # the text of each entry; "" where a file held a number as such
    rounding: Floats  # half a unit of the last digit that was given
    kind: str | None = None  # "values", "q" or "policy", where the file says so
    names: tuple[str, ...] | None = None  # of the first axis, where the file has keys
    columns: tuple[str, ...] | None = None  # of the last axis, where the file has keys or headers

    @property
    def shape(self) -> tuple[int, ...]:
        return self.numbers.shape

    def __getitem__(self, part: Any) -> "Sheet":
        return replace(self, numbers=self.numbers[part], words=self.words[part], rounding=self.rounding[part])


def read_sheets(data: bytes | str) -> list[list[Sheet]]:
    """For each answer in the file (JSON can hold several), its possible readings."""
    if isinstance(data, bytes) and data.startswith(b"\x93NUMPY"):
        return [[_from_npy(data)]]
    if isinstance(data, bytes) and data.startswith((b"PK\x03\x04", b"\x80\x04", b"\x80\x05")):
        raise InputError("spreadsheets, archives and pickles are not read; save the answer as CSV or .npy")
    try:
        content = parse_json(data)
    except InputError:
        text = (data if isinstance(data, str) else decode(data)).strip().replace(MINUS, "-")
        if (bare := without_fences(text)) != text:
            return read_sheets(bare)
        if text.startswith("{"):
            raise
        if "[" in text:
            return [[_sheet(_from_brackets(text))]]
        return [list(_from_lines(text))]
    if isinstance(content, dict):
        named = {_PARTS[key.lower()]: part for key, part in content.items() if key.lower() in _PARTS}
        if named:
            return [[replace(_from_json(part, kind), kind=kind)] for kind, part in named.items()]
    return [[_from_json(content, None)]]


def _from_npy(data: bytes) -> Sheet:
    file = io.BytesIO(data)
    try:
        version = np.lib.format.read_magic(file)
        read = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
        shape, _, dtype = read(file)
        if dtype.kind not in "biufUS":
            raise InputError("the array holds Python objects, which are never read; save numbers or strings")
        if math.prod(shape) > MAX_ITEMS or math.prod(shape) * dtype.itemsize > len(data):
            raise InputError(f"the array's header claims the shape {shape}, which the file cannot hold")
        array = np.load(io.BytesIO(data), allow_pickle=False)
        if dtype.kind in "US":
            return _sheet(array.astype(str).tolist())
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError) as error:
        raise InputError(f"the .npy file is damaged ({error})") from None
    with np.errstate(all="ignore"):
        numbers = np.atleast_1d(array.astype(np.float64))
        finite = numbers[np.isfinite(numbers)]
        decimals = next((d for d in range(7) if np.allclose(finite.round(d), finite, 1e-7, 1e-12)), 16)
    return Sheet(numbers, np.full(numbers.shape, "", object), np.full(numbers.shape, 0.5 * 10.0**-decimals))


def _from_json(content: Any, kind: str | None) -> Sheet:
    if not isinstance(content, dict):
        return _sheet(content)
    keys, parts = tuple(content), list(content.values())
    if parts and all(isinstance(part, dict) for part in parts):
        columns = tuple(dict.fromkeys(key for part in parts for key in part))
        if len(columns) * len(keys) > MAX_ITEMS:
            raise InputError(f"the answer has more than the limit of {MAX_ITEMS:,} entries")
        return replace(_sheet([[part.get(key) for key in columns] for part in parts]), names=keys, columns=columns)
    return replace(_sheet(parts), names=keys)


def _from_brackets(text: str) -> list[Any]:
    if "..." in text:
        raise InputError('the print-out is shortened with "..."; save the array with np.save or np.savetxt')
    stack: list[list[Any]] = [[]]
    for match in _BRACKETED.finditer(_WRAPPER.sub(r"\1", text)):
        token = match.group()
        if token == "[":
            if len(stack) > 4:
                raise InputError("the brackets are nested too deeply")
            stack.append([])
        elif token == "]" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif len(stack) > 1:  # what stands around the brackets, such as `V = array(`, is no entry
            stack[-1].append(token.strip("'\""))
    if len(stack) > 1:
        raise InputError("a bracket is never closed")
    return stack[0] if len(stack[0]) != 1 else list(stack[0][0])


def _from_lines(text: str) -> Iterator[Sheet]:
    # Rules between rows, as in a Markdown table, are no entries.
    lines = [line for line in text.splitlines() if not re.fullmatch(r"[\s,;]*|[\s|+:=-]*[=-]{3}[\s|+:=-]*", line)]
    if not lines:
        raise InputError("there is no answer in it")
    splits = [[line.split() for line in lines]]
    for mark in "\t;,|":
        if mark in text:
            try:
                splits.append(list(csv.reader([line.strip("| ") for line in lines], delimiter=mark)))
            except csv.Error:
                continue
    if not re.search(r"[\d,;]", lines[-1]):
        splits.append([list(line.replace(" ", "")) for line in lines])
    for rows in splits:
        # Title lines are shorter than the rows of the table. So is a header with nothing in its corner.
        width = len(rows[-1])
        top = next(index for index, row in enumerate(rows) if len(row) == width)
        if all(len(row) == width for row in rows[top:]):
            whole = _sheet(rows[top:])
            if top and len(rows[top - 1]) == width - 1:
                yield from _trimmed(_sheet([["", *rows[top - 1]], *rows[top:]]))
            yield from _trimmed(whole)


def _trimmed(sheet: Sheet) -> Iterator[Sheet]:
    """The table as it is, then without each number of top rows that might be titles and a header."""
    yield sheet
    if sheet.shape[1] > 1 and not any(sheet.words[:, -1]):  # each line ends with its separator
        yield from _trimmed(sheet[:, :-1]) if any(sheet.words[:, -2]) else ()
    for top in range(1, min(sheet.shape[0], 6)):
        header = sheet.numbers[top - 1]
        counted = header[~np.isnan(header)]
        if len(counted) and not (counted[0] in (0, 1) and (np.diff(counted) == 1).all()):
            break
        yield replace(sheet[top:], columns=tuple(sheet.words[top - 1]))


def _sheet(nested: Any) -> Sheet:
    try:
        entries = np.array(nested, object, ndmin=1)
    except ValueError:
        entries = None
    if entries is None or entries.ndim > 3 or any(isinstance(entry, list | dict) for entry in entries.flat):
        raise InputError("the rows are not all of one length")
    if entries.size > MAX_ITEMS:
        raise InputError(f"the answer has more than the limit of {MAX_ITEMS:,} entries")
    words = ["" if entry is None else str(entry).strip() for entry in entries.flat]
    parsed = {word: _number(word) for word in set(words)}
    numbers, decimals, scales = np.array([parsed[word] for word in words]).reshape(-1, 3).T
    # Trailing zeros are often dropped, so the entry with the most decimals speaks for all.
    plain = np.isnan(scales)
    rounding = np.where(
        plain, 10.0 ** -decimals[plain].max(initial=0), scales * 10.0 ** -decimals[~plain].max(initial=0)
    )
    if not plain.all() and not numbers[plain & np.isfinite(numbers)].any():
        rounding[plain] = 0
    rounding[(numbers == 0) & ~plain] = 0
    shape = entries.shape
    return Sheet(numbers.reshape(shape), np.array(words, object).reshape(shape), rounding.reshape(shape) / 2)


def _number(word: str) -> tuple[float, int, float]:
    """The value, its decimals, and its power of ten if it is written with one."""
    word = unicodedata.normalize("NFKC", word).lower().replace(MINUS, "-")
    if not (match := _NUMBER.fullmatch(word)):
        return _INFINITE.get(word, math.nan), 0, math.nan
    after_digit, after_mark, exponent = match.groups()
    scale = math.nan if exponent is None else float(f"1e{min(int(exponent), 300)}")
    return float(word.replace(",", ".")), min(len(after_digit or after_mark or ""), 300), scale
