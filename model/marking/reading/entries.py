"""Single entries: numbers as programs and people write them, and the signs that stand for no entry."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Floats

# What people put in a wall or a terminal cell, or where an item is.
_PLACEHOLDERS = re.compile(
    r"[^\w↑→↓←↗↘↙↖^<>⬆➡⬇⬅▲▶►▼◀◄⇧⇨⇩⇦∞]*|_+|[ghxtcofbk]|nan|none|null|n/?a|#n/a|<na>"
    r"|wall|goal|hole|cliff|terminal|term|end|done|exit|stop|pit|trap|block|blocked|obstacle"
    r"|coin(?:[+−-]?\d[\d.e+−-]*)?|(?:(?:red|blue|green|yellow)[-_]?)?(?:key|door)|locked",
    re.IGNORECASE,
)
# With the thousands set apart: 1,234.5 or 1 234,5 in the first, and 1.234,5 in the second.
_GROUPED_WITH_POINT = re.compile(r"[+-]?[1-9]\d{0,2}(?:[,' ]\d{3})+\.\d*|[+-]?[1-9]\d{0,2}(?:[' ]\d{3})+(?:,\d+)?")
_GROUPED_WITH_COMMA = re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+,\d+")
_WRAPPED = re.compile(r"(?:(?:np|numpy)\.\w+|tensor|array)\((.*)\)")  # as in np.float64(0.5)
_LONGEST_NUMBER = 400
_LONGEST_PAIR = 60
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+")


def number_in(word: str) -> float:
    """The value of `0.5`, `0,5`, `5e-1`, `1/2`, `50%` or `−∞`; NaN for anything else."""
    try:
        return float(word)
    except ValueError:
        if len(word) > _LONGEST_NUMBER:
            return math.nan
    word = unicodedata.normalize("NFKC", word).strip("'\" ").replace("∞", "inf")
    word = word.replace("−", "-").replace("–", "-").replace("⁄", "/")
    if wrapped := _WRAPPED.fullmatch(word):
        word = wrapped.group(1)
    if _GROUPED_WITH_POINT.fullmatch(word):
        word = re.sub(r"[,' ]" if "." in word else r"[' ]", "", word)
    elif _GROUPED_WITH_COMMA.fullmatch(word):
        word = word.replace(".", "")
    numerator, slash, denominator = word.replace(",", ".").partition("/")
    try:
        if slash:
            return float(numerator) / float(denominator)
        if numerator.endswith("%"):
            return float(numerator[:-1]) / 100
        return float(numerator)
    except (ValueError, ZeroDivisionError):
        return math.nan


def numbers_in(cells: NDArray[Any]) -> Floats:
    """`number_in` for each of an array's cells, which are texts or numbers."""
    if cells.dtype != object:
        return cells
    try:
        return np.where(cells == "", np.nan, cells).astype(np.float64)
    except ValueError:
        entries = cells.ravel().tolist()
        known = {entry: number_in(entry) if isinstance(entry, str) else entry for entry in set(entries)}
        return np.array([known[entry] for entry in entries], np.float64).reshape(cells.shape)


def text_of(cell: Any) -> str:
    """A cell as text, where the number 3.0 is "3"."""
    if isinstance(cell, str):
        return cell
    is_nan = cell != cell  # only NaN differs from itself
    return "" if is_nan else str(cell).removesuffix(".0")


def is_number(word: str) -> bool:
    return not math.isnan(number_in(word))


def is_placeholder(word: str) -> bool:
    return _PLACEHOLDERS.fullmatch(word) is not None


_NUMBER = r"[-+−]?(?:\d+(?:[.,/]\d*)?(?:e[-+]?\d+)?|\.\d+|inf|∞)"
_BETWEEN = r"[\s,;:/|(\[]*"
_VALUE_FIRST = re.compile(rf"\(?(?P<value>{_NUMBER}){_BETWEEN}(?P<action>[^\d()\[\]]+)[)\]]?")
_ACTION_FIRST = re.compile(rf"\(?(?P<action>[^\d()\[\]]+?){_BETWEEN}(?P<value>{_NUMBER})[)\]]?")


def value_and_word(cell: str) -> tuple[str, str] | None:
    """The two parts of a cell such as `0.64 →` or `right (0.64)`."""
    if len(cell) > _LONGEST_PAIR:
        return None
    match = _VALUE_FIRST.fullmatch(cell) or _ACTION_FIRST.fullmatch(cell)
    if not match:
        return None
    return match["value"], match["action"].strip("'\" ")
