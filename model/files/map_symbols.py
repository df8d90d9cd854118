"""The symbols that maps are written in, and the legends that add to them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..basics.errors import InputError
from ..basics.numbers import MINUS, parse_number, quoted
from ..world import Kind
from ..world.limits import MAX_SIDE

Legend = Mapping[str, Kind]

MOST_SYMBOLS = 12  # that a map may need a legend for; a file with more is something else
SYMBOLS = {kind.letter.lower(): kind for kind in Kind} | {kind.noun: kind for kind in Kind}
SYMBOLS |= dict.fromkeys(["f", "_", ""], Kind.FLOOR)


class Row(NamedTuple):
    place: str  # for messages
    cells: list[str]


class NeedsLegend(InputError):
    """A map with symbols that could mean anything."""

    def __init__(self, message: str, symbols: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.symbols = tuple(symbols)


def parse_legend(text: str) -> Legend:
    """Read `0=floor,1=wall`."""
    entries = []
    for entry in text.split(","):
        symbol, equals, name = entry.rpartition("=")
        if not equals:
            raise InputError(f"{quoted(entry)} should be like 1=wall")
        entries.append((symbol, name))
    return checked_legend(entries)


def checked_legend(entries: Iterable[tuple[object, object]]) -> Legend:
    """A legend from symbols, each with a kind or its name. Maps are read in either case, and so are these."""
    legend: dict[str, Kind] = {}
    for given, meaning in entries:
        symbol, name = str(given).strip().lower(), str(meaning).strip().lower()
        kind = meaning if isinstance(meaning, Kind) else SYMBOLS.get(name)
        if kind is None or not name:
            raise InputError(f"{quoted(meaning)} is not one of {', '.join(known.noun for known in Kind)}")
        if legend.setdefault(symbol, kind) is not kind:
            raise InputError(f"{quoted(given)} has two meanings; upper and lower case are the same symbol")
    return legend


@lru_cache(maxsize=4096)
def number_of(symbol: str) -> float | None:
    try:
        return None if "%" in symbol else float(parse_number(symbol))
    except InputError:
        return None


def kind_of(symbol: str, legend: Legend) -> Kind | None:
    return legend.get(symbol) or SYMBOLS.get(symbol)


def is_signed_number(symbol: str) -> bool:
    return symbol.startswith(("+", "-", MINUS)) and number_of(symbol) is not None


def split_plain(line: str) -> list[str]:
    """The cells of a row with no commas or tabs: its words or, if it is one word, its letters."""
    words = line.split()
    if len(words) != 1 or words[0] in SYMBOLS or is_signed_number(words[0]):
        return words
    return list(words[0][: MAX_SIDE + 1])


def is_known(symbol: str, legend: Legend) -> bool:
    return symbol in SYMBOLS or symbol in legend or number_of(symbol) is not None


def is_prose(line: str, legend: Legend) -> bool:
    """Whether a line in lower case has a word that cannot be a run of cells, even with one unknown symbol."""
    words = set(re.findall(r"[^\W\d_]{3,}", line[:2000]))
    return any(
        not is_known(word, legend) and sum(not is_known(letter, legend) for letter in set(word)) > 1 for word in words
    )
