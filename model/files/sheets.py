"""Answers as students hand them in: CSV, JSON, .npy, Python or numpy print-out, or a grid of arrows or words.

This module finds the arrays in a file, and knows nothing of worlds. Text can often be split in more than one
way (is `0,5` one number or two?), so it gives every sensible reading, and the caller keeps the one that fits.
"""

import ast
import csv
import io
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from tokenize import TokenError
from typing import Any

import numpy as np

from ..errors import InputError, located
from ..numbers import MINUS, quoted
from .disk import decode, without_fences
from .json_in import parse_json
from .sheet import Sheet, kind_named

_BYTES_AN_ENTRY, _BYTES_TO_SPARE = 120, 20_000
_BRACKETED = re.compile(r"""[\[\]]|'[^'\n]*'|"[^"\n]*"|[^\s,\[\]]+""")
_WRAPPER = re.compile(r"(?:np\.|numpy\.)\w{1,12}\(([^()\[\]]{0,60})\)")
_HEADING = re.compile(r"(?m)^[ \t]*([^\W\d][\w *-]{0,40}?)[ \t]*[:=][ \t]*(?=\r?$|[\[{]|array|tensor)")
_LABELLED = re.compile(r"([^:=]{1,80}?)\s*(?:[:=]|->)\s*([^:=]+)")
_RULE = re.compile(r"[\s,;]*|[\s|+:]*[=-]{3}[\s|+:=-]*")
_NO_ANSWERS = ("best_actions", "remarks")  # lists in the output of `solve --json`


def read_sheets(data: bytes | str, most_entries: int) -> list[list[Sheet]]:
    """For each answer in the file, its possible readings."""
    if len(data) > _BYTES_AN_ENTRY * most_entries + _BYTES_TO_SPARE:
        raise InputError(f"at {len(data):,} bytes it is far too large to be an answer for this world")
    if isinstance(data, bytes) and data.startswith(b"\x93NUMPY"):
        return [[_from_npy(data)]]
    if isinstance(data, bytes) and data.startswith((b"PK\x03\x04", b"\x80\x04", b"\x80\x05")):
        raise InputError("spreadsheets, archives and pickles are not read; save the answer as CSV or .npy")
    text = without_fences(data if isinstance(data, str) else decode(data)).strip().replace(MINUS, "-")
    headings = [match for match in _HEADING.finditer(text) if kind_named(match.group(1))]
    if not headings:
        return _from_text(text)
    ends = [match.start() for match in headings[1:]] + [len(text)]
    before = text[: headings[0].start()]
    # What stands before the first heading is a title, unless it is a table too.
    answers = _from_text(before.strip()) if "[" in before or before.strip().count("\n") > 3 else []
    for match, end in zip(headings, ends, strict=True):
        with located(match.group(1)):
            parts = _from_text(text[match.end() : end].strip())
        answers += [[replace(sheet, kind=sheet.kind or kind_named(match.group(1))) for sheet in part] for part in parts]
    return answers


def _from_text(text: str) -> list[list[Sheet]]:
    text = _WRAPPER.sub(r"\1", text)
    try:
        content = parse_json(text)
    except InputError as error:
        if text.startswith(("{", "defaultdict(")):
            content = _python_dict(text, error)
        elif "[" in text and len(list(_labelled_tail(text.splitlines()))) < 2:
            return [[Sheet.of(_from_brackets(text))]]
        else:
            return [list(_from_lines(text))]
    return [[sheet] for sheet in sheets_of(content)]


def sheets_of(content: Any) -> list[Sheet]:
    """The answers in lists and dictionaries."""
    if not isinstance(content, dict):
        return [Sheet.of(content)]
    content = {str(key): part for key, part in content.items()}
    arrays = {key: part for key, part in content.items() if isinstance(part, list | dict) and key not in _NO_ANSWERS}
    if not any(map(kind_named, arrays)):
        return [_from_dict(content)]
    if unknown := [key for key in arrays if not kind_named(key)]:
        raise InputError(f'{quoted(unknown[0])} could be anything; call it "values", "q" or "policy"')
    parts = {key: _from_dict(part) if isinstance(part, dict) else Sheet.of(part) for key, part in arrays.items()}
    return [replace(sheet, kind=kind_named(key)) for key, sheet in parts.items()]


def _python_dict(text: str, not_json: InputError) -> Any:
    literal = re.sub(
        r"(?:array|tensor)\((\[[^\[\]]*\])[^()]{0,40}\)", r"\1", text[text.find("{") : text.rfind("}") + 1]
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(re.sub(r"(?<![\w'\"])(-?inf|nan)\b", r"'\1'", literal))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise not_json from None


def _from_dict(content: dict[Any, Any]) -> Sheet:
    names, parts = tuple(map(str, content)), list(content.values())
    if not parts or not all(isinstance(part, dict) for part in parts):
        return replace(Sheet.of(parts), names=names)
    columns = list(dict.fromkeys(key for part in parts for key in part))
    if len(columns) * len(names) > 20 * sum(map(len, parts)) + 1000:
        raise InputError("its inner dictionaries have hardly any keys in common")
    table = Sheet.of([[part.get(key) for key in columns] for part in parts])
    return replace(table, names=names, columns=tuple(map(str, columns)))


def _from_npy(data: bytes) -> Sheet:
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            version = np.lib.format.read_magic(file)
            read = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
            shape, _, dtype = read(file)
            if dtype.kind not in "biufUS":
                raise InputError("the array holds Python objects, which are never read; save numbers or strings")
            if math.prod(side or 1 for side in shape) * max(dtype.itemsize, 1) > len(data):
                raise InputError(f"the array's header claims the shape {shape}, which the file cannot hold")
            return Sheet.of_array(np.load(io.BytesIO(data), allow_pickle=False))
    except InputError:
        raise
    except (ValueError, EOFError, SyntaxError, TypeError, OverflowError, TokenError) as error:
        raise InputError(f"the .npy file is damaged ({str(error)[:80]})") from None


def _from_brackets(text: str) -> list[Any]:
    if "..." in text:
        raise InputError('the print-out is shortened with "..."; save the array with np.save or np.savetxt')
    stack: list[list[Any]] = [[]]
    for match in _BRACKETED.finditer(text):
        token = match.group()
        if token == "[":
            if len(stack) > 4:
                raise InputError("the brackets are nested too deeply")
            stack.append([])
        elif token == "]" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif len(stack) > 1:  # what stands around the brackets, such as `array(`, is no entry
            stack[-1].append(token.strip("'\""))
    if len(stack) > 1:
        raise InputError("a bracket is never closed")
    return stack[0] if len(stack[0]) != 1 else list(stack[0][0])


def _from_lines(text: str) -> Iterator[Sheet]:
    lines = [line for line in text.splitlines() if not _RULE.fullmatch(line)]
    if not lines:
        raise InputError("there is no answer in it")
    if labelled := list(_labelled_tail(lines)):
        entries = [re.split(r",?\s+", match.group(2).strip(" \t[],")) for match in reversed(labelled)]
        names = tuple(match.group(1) for match in reversed(labelled))
        if len(set(map(len, entries))) == 1:
            yield replace(Sheet.of([row[0] if len(row) == 1 else row for row in entries]), names=names)
    for rows in _splits(text, lines):
        # Title lines are shorter than the rows of the table. So is a header with nothing in its corner.
        width = len(rows[-1])
        top = next(index for index, row in enumerate(rows) if len(row) == width)
        if all(len(row) == width for row in rows[top:]):
            if top and len(rows[top - 1]) == width - 1:
                yield from _trimmed(Sheet.of([["", *rows[top - 1]], *rows[top:]]))
            yield from _trimmed(Sheet.of(rows[top:]))
    if len({len(line.split()) for line in lines}) > 1:  # perhaps a grid with gaps for its walls
        yield Sheet.of(" ".join(lines).split())


def _labelled_tail(lines: list[str]) -> Iterator[re.Match[str]]:
    """The last lines, backwards, as long as they are like `V(3) = 0.5`."""
    for line in reversed(lines):
        if not (match := _LABELLED.fullmatch(line.strip())):
            return
        yield match


def _splits(text: str, lines: list[str]) -> Iterator[list[list[str]]]:
    yield [line.split() for line in lines]
    for mark in "\t;,|":
        if mark in text:
            try:
                yield list(csv.reader([line.strip("| ") for line in lines], delimiter=mark))
            except csv.Error:
                continue
    if not re.search(r"[\d,;]", lines[-1]):
        yield [list(line.replace(" ", "")) for line in lines]


def _trimmed(sheet: Sheet) -> Iterator[Sheet]:
    """The table as it is, then without each number of top rows that might be titles and a header."""
    yield sheet
    if sheet.shape[1] > 1 and not any(sheet.words[:, -1]) and any(sheet.words[:, -2]):  # lines end with a separator
        yield from _trimmed(sheet[:, :-1])
    for top in range(1, min(sheet.shape[0], 6)):
        header = sheet.numbers[top - 1]
        counted = header[~np.isnan(header)]
        if len(counted) and not (counted[0] in (0, 1) and (np.diff(counted) == 1).all()):
            break
        yield replace(sheet[top:], columns=tuple(sheet.words[top - 1]))
