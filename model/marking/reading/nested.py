"""Lists, dictionaries and arrays, from Python itself or from a file, as blocks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...basics.errors import InputError
from .block import Block
from .entries import is_number
from .finds import Finds
from .literals import key_text

_DEEPEST_PART = 3
_MOST_PARTS = 2000
_MOST_AXES = 3  # rows, columns and actions
# A table that is made from dictionaries may have only so many cells, or it would be almost all blanks.
_MOST_CELLS_AN_ENTRY = 20
_CELLS_TO_SPARE = 1000
_SHORTENED = 'the print-out is shortened with "..."; save the array with np.save or np.savetxt'


def search_nested(
    content: Any, finds: Finds, heading: str = "", lines: range | None = None, depth: int = 0, pandas: bool = False
) -> bool:
    """Offer the whole as one answer, or else each of its parts, as in `{"V": […], "policy": […]}`."""
    finds.pause()
    content = _plain(content)
    try:
        if finds.offer([replace(block, heading=heading) for block in blocks_of(content, pandas)], lines):
            return True
    except InputError as error:
        finds.complain(str(error))
    if isinstance(content, Mapping):
        parts = [(key_text(key), part) for key, part in content.items() if not _is_label(key, finds)]
    elif isinstance(content, tuple):  # as a function returns `V, policy`
        parts = [(heading, part) for part in content]
    else:
        parts = []
    if depth == _DEEPEST_PART or len(parts) > _MOST_PARTS:
        return False
    found = [search_nested(part, finds, name, None, depth + 1) for name, part in parts if _is_nested(part)]
    return any(found)


def _is_label(key: Any, finds: Finds) -> bool:
    """A lone V is also an arrow, but as a key it names the values."""
    return finds.knows(key_text(key)) and key_text(key).lower() not in ("v", "u", "v*", "x")


def blocks_of(content: Any, pandas: bool = False) -> list[Block]:
    """The ways to see nested lists or dictionaries as one array."""
    if not isinstance(content, Mapping):
        if isinstance(content, list | tuple) and content and all(isinstance(row, Mapping) for row in content):
            header, cells = _from_records(content)
            return [Block(cells, header=header)]
        return [Block(_array(content))]
    if content.keys() >= {"index", "data"}:  # pandas' "split"
        columns = content.get("columns")
        names = tuple(map(key_text, columns)) if isinstance(columns, list) else None
        labels = [key_text(label) for label in content["index"]] if isinstance(content["index"], list) else []
        return [_keyed(labels, _array(content["data"]), names)]
    keys = tuple(map(key_text, content))
    parts = [_plain(part) for part in content.values()]
    if parts and all(isinstance(part, Mapping) for part in parts):
        inner_keys, cells = _from_records(parts)
        by_rows = replace(_keyed(keys, cells, inner_keys), against_pandas=pandas)
        return [by_rows, _keyed(inner_keys, cells.T, keys)]
    cells = _array(parts)
    # The keys may name rows, as states do, or columns, as actions do.
    blocks = []
    if cells.ndim < _MOST_AXES:
        blocks.append(_keyed(keys, cells, None))
    if cells.ndim > 1:
        blocks.append(Block(np.moveaxis(cells, 0, -1), header=keys))
    return blocks


def _keyed(keys: Any, cells: NDArray[Any], header: tuple[str, ...] | None) -> Block:
    """A block with the keys as its first column."""
    if len(keys) != len(cells) or not cells.size or (header and cells.shape[1:] != (len(header),)):
        raise InputError("the rows are not all of one length")
    rows = np.column_stack([np.array(keys, object), cells.reshape(len(keys), -1).astype(object)])
    return Block(rows, header=header and ("", *header), keyed=True)


def _from_records(records: Any) -> tuple[tuple[str, ...], NDArray[Any]]:
    """The keys of some dictionaries, and a row for each dictionary."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    entries = sum(map(len, records))
    if not keys or len(keys) * len(records) > _MOST_CELLS_AN_ENTRY * entries + _CELLS_TO_SPARE:
        raise InputError("its inner dictionaries have hardly any keys in common")
    cells = [[_cell(record.get(key)) for key in keys] for record in records]
    return tuple(map(key_text, keys)), np.array(cells, object)


def _plain(content: Any) -> Any:
    """A pandas table as dictionaries, and a tensor as lists."""
    if isinstance(content, np.ndarray | Mapping | str):
        return content
    if hasattr(content, "to_dict"):
        return content.to_dict("split") if hasattr(content, "columns") else content.to_dict()
    return content.tolist() if hasattr(content, "tolist") else content


def _is_nested(content: Any) -> bool:
    return isinstance(_plain(content), Mapping | list | tuple | np.ndarray)


def _array(content: Any) -> NDArray[Any]:
    if isinstance(content, np.ndarray) and np.iscomplexobj(content):
        raise InputError("it holds complex numbers")
    try:
        with np.errstate(all="ignore"):
            cells = np.array(content, np.float64, ndmin=1)
    except (ValueError, TypeError, OverflowError, RuntimeError):
        try:
            cells = np.array(content.tolist() if isinstance(content, np.ndarray) else content, object, ndmin=1)
        except ValueError:
            raise InputError("the rows are not all of one length") from None
        if cells.ndim <= _MOST_AXES:
            cells = np.array([_cell(cell) for cell in cells.flat], object).reshape(cells.shape)
    if cells.ndim > _MOST_AXES:
        raise InputError(f"the array has {cells.ndim} axes")
    return cells


def _cell(item: Any) -> str | float:
    """One cell's number or text. A list of words is the actions that tie there."""
    if isinstance(item, float):
        return item
    item = item.tolist() if hasattr(item, "tolist") else item
    if isinstance(item, Mapping):
        raise InputError("it mixes dictionaries with other entries")
    if isinstance(item, list | tuple | set | frozenset):
        if "..." in item:
            raise InputError(_SHORTENED)
        if isinstance(item, tuple):  # a label, or a value with its action
            return key_text(item)
        if not all(isinstance(word, str) and not is_number(word) for word in item):
            raise InputError("the rows are not all of one length")
        return "/".join(item)
    if item == "...":
        raise InputError(_SHORTENED)
    if item is None:
        return ""
    text = item.decode(errors="replace") if isinstance(item, bytes) else str(item)
    return text.strip()
