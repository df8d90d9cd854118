"""An array of entries from an answer file, with how precisely each was given."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import InputError
from ..numbers import MINUS

_NUMBER = re.compile(r"[+-]?(?:\d{1,400}(?:[.,](\d{0,400}))?|[.,](\d{1,400}))(?:e([+-]?\d{1,3}))?")
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)")
_KIND_WORDS = {
    "q": {"q", "qs", "qtable", "qvalues"},
    "policy": {"policy", "pi", "π", "action", "chances"},
    "values": {"v", "u", "value", "values", "utility", "utilities"},
}


def kind_named(name: str) -> str | None:
    """What a heading such as "Optimal policy" or "q_table" announces."""
    words = set(re.findall(r"[^\W\d_]+", name[:80].lower()))
    if "action" in words and words & _KIND_WORDS["values"]:
        return "q"
    return next((kind for kind, known in _KIND_WORDS.items() if words & known), None)


@dataclass(frozen=True, eq=False)
class Sheet:
    """Each entry is a number, a word, or blank."""

    numbers: Floats  # NaN for a word or a blank
    words: NDArray[Any]  # the text of each entry; "" where a file held a number as such
    rounding: Floats  # half a unit of the last digit that was given
    kind: str | None = None  # "values", "q" or "policy", where the file says so
    names: tuple[str, ...] | None = None  # of the first axis, where the file has keys
    columns: tuple[str, ...] | None = None  # of the last axis, where the file has keys or headers

    @classmethod
    def of(cls, nested: Any) -> "Sheet":
        try:
            entries = np.array(nested, object, ndmin=1)
        except ValueError:
            entries = None
        if entries is None or entries.ndim > 3 or any(isinstance(entry, list | tuple | dict) for entry in entries.flat):
            raise InputError("the rows are not all of one length")
        words = ["" if entry is None else str(entry).strip() for entry in entries.flat]
        parsed = {word: _number(word) for word in set(words)}
        numbers, decimals, scales = np.array([parsed[word] for word in words]).reshape(-1, 3).T
        # Trailing zeros are often dropped, so the entry with the most decimals speaks for all.
        plain = np.isnan(scales)
        rounding = np.where(
            plain, 10.0 ** -decimals[plain].max(initial=0), scales * 10.0 ** -decimals[~plain].max(initial=0)
        )
        if not plain.all():
            rounding[numbers == 0] = 0
        shape = entries.shape
        return cls(numbers.reshape(shape), np.array(words, object).reshape(shape), rounding.reshape(shape) / 2)

    @classmethod
    def of_array(cls, array: NDArray[Any]) -> "Sheet":
        if array.dtype.kind not in "biuf":
            return cls.of((array.astype(str) if array.dtype.kind == "S" else array).tolist())
        with np.errstate(all="ignore"):
            numbers = np.atleast_1d(array.astype(np.float64))
            finite = numbers[np.isfinite(numbers)]
            decimals = next((d for d in range(7) if np.allclose(finite.round(d), finite, 1e-7, 1e-12)), 16)
        return cls(numbers, np.full(numbers.shape, "", object), np.full(numbers.shape, 0.5 * 10.0**-decimals))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.numbers.shape

    def __getitem__(self, part: Any) -> "Sheet":
        return replace(self, numbers=self.numbers[part], words=self.words[part], rounding=self.rounding[part])

    def gathered(self, entries: Ints) -> "Sheet":
        """A sheet shaped like `entries`, which index this one as if it were flat. −1 makes a blank."""
        numbers, words = np.append(self.numbers, np.nan), np.append(self.words, "")
        return replace(
            self,
            numbers=numbers[entries],
            words=words[entries],
            rounding=np.append(self.rounding, 0)[entries],
            names=None,
        )

    def indices(self) -> Ints:
        return np.arange(self.numbers.size).reshape(self.shape)


def _number(word: str) -> tuple[float, int, float]:
    """The value, its decimals, and its power of ten if it is written with one."""
    word = unicodedata.normalize("NFKC", word[:900]).lower().replace(MINUS, "-")
    if not (match := _NUMBER.fullmatch(word)):
        infinite = _INFINITY.fullmatch(word)
        return float(f"{infinite.group(1)}inf") if infinite else math.nan, 0, math.nan
    after_digit, after_mark, exponent = match.groups()
    scale = math.nan if exponent is None else float(f"1e{min(int(exponent), 300)}")
    return float(word.replace(",", ".")), min(len(after_digit or after_mark or ""), 300), scale
