"""The key that is typed above or under a map, as in `S = start, G = goal`."""

import re
from typing import NamedTuple

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..world import Kind
from .map_symbols import SYMBOLS, Legend, NeedsLegend

_ENTRY = r"""(?<![^\s,;("])['"]?(space|blank|\S)['"]? {0,9}(?:[=:]| - ) {0,9}(?=[a-z]{3}|a [a-z])"""
_HEADING = r"""[\s,;("]{0,50}(?:(?:key|legend)\b:?\s{0,9})?"""
_KEY_LINE = re.compile(_HEADING + _ENTRY)
_HEADING_LINE = re.compile(r"\s*(?:key|legend):?[\s,;]*")
_MEANING = re.compile(r"(?:an? |the )?([a-z]+?)(?:s|ing)?(?: (?:cell|point|position|space|square|state|surface)s?)?")
_KINDS = {kind.noun: kind for kind in Kind} | {"obstacle": Kind.WALL, "blocked": Kind.WALL, "pit": Kind.HOLE}
_KINDS |= dict.fromkeys(["empty", "free", "open", "path", "frozen"], Kind.FLOOR)


class KeyEntry(NamedTuple):
    line: int
    symbol: str
    meaning: str
    kind: Kind | None  # if the meaning is a word that we know


def split_off_key(text: str) -> tuple[str, list[KeyEntry]]:
    """The text with the key's lines left empty, so that line numbers hold, and the key."""
    if not any(sign in text for sign in ("=", ":", " - ")):
        return text, []
    lines, key = text.splitlines(), []
    for index, line in enumerate(map(str.lower, lines)):
        if _KEY_LINE.match(line):
            _, *parts = re.split(_ENTRY, line)
            key += [_entry(index + 1, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
            lines[index] = ""
        elif _HEADING_LINE.fullmatch(line):
            lines[index] = ""
    return "\n".join(lines), key


def _entry(line: int, symbol: str, words: str) -> KeyEntry:
    meaning = re.split(r'[,;.()"\t]', words)[0].strip()
    noun = _MEANING.fullmatch(meaning)
    kind = _KINDS.get(noun[1]) if noun else None
    if kind and any(map(str.isdigit, words)):
        raise InputError(f"line {line}: a key cannot set a reward; take the number out, and set it after importing")
    return KeyEntry(line, "" if symbol in ("space", "blank") else symbol, meaning, kind)


def with_key(legend: Legend, key: list[KeyEntry]) -> Legend:
    """The legend, and what the key adds to it and to our own symbols."""
    added = {entry.symbol: entry.kind for entry in key if entry.kind and entry.kind is not SYMBOLS.get(entry.symbol)}
    return {**added, **legend}


def check_key(key: list[KeyEntry], symbols: set[str], legend: Legend) -> None:
    """`G = grass` must not be read as a goal, nor a first row of `S = start,,,` as a key."""
    unclear = [entry for entry in key if entry.symbol in symbols and not entry.kind and entry.symbol not in legend]
    if unclear:
        line, symbol, meaning, _ = unclear[0]
        raise NeedsLegend(
            f"line {line}: {quoted(meaning)} is not one of {', '.join(kind.noun for kind in Kind)}; "
            f"use one of those, or give a legend, such as --legend {symbol.upper()}=floor",
            [entry.symbol for entry in unclear],
        )
    for line, symbol, meaning, kind in key:
        if kind in (Kind.START, Kind.GOAL) and symbol not in symbols:
            raise InputError(
                f"line {line} says that {symbol.upper()} is the {meaning}, but no cell of the map is just "
                f"{symbol.upper()}; put one in, or take it out of the key"
            )
