"""Lists and dictionaries as Python and numpy print them. Nothing in them is ever run."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...basics.errors import InputError
from ...basics.numbers import quoted

# Not the bracket of `Out[7]` or `Q[0][1]`.
_OPENING = re.compile(r"(?<![\w\]])\[|\{")
_TOKEN = re.compile(
    r"""
      \[(?P<plain_list>[^\[\](){}'"<:]*)\]
    | (?:np|numpy)\.(?:float|int|uint)\d*\((?P<scalar>[^()]*)\)
    | \w+=(?:\([^()]*\)|<[^<>]*>|'[^']*'|[^\s,()\[\]{}]+)   # a keyword such as dtype=float32, which is passed over
    | <\w+\.(?P<member>\w+):[^<>]*>                         # a member of an enum
    | <(?:function|class)\b[^,]*>
    | b?'(?P<single>[^'\n]*)' | "(?P<double>[^"\n]*)"
    | (?P<call>[A-Za-z_][\w.]*\() | (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<colon>:)
    | (?P<word>[^\s,:\[\](){}]+)
    """,
    re.VERBOSE,
)
_DEEPEST = 8
_COLON = object()


class Literal(NamedTuple):
    begin: int
    end: int
    content: Any  # lists, tuples and dictionaries of texts


def literals_in(text: str) -> Iterator[Literal]:
    position = 0
    while opening := _OPENING.search(text, position):
        content, position = _parse(text, opening.start())
        yield Literal(opening.start(), position, content)


def _parse(text: str, begin: int) -> tuple[Any, int]:
    """The literal that opens here, and where it ends."""
    items: list[Any] = []
    enclosing: list[tuple[str, list[Any]]] = []  # each open bracket, with the items before it
    for token in _TOKEN.finditer(text, begin):
        kind = token.lastgroup
        if kind in ("open", "call"):
            if len(enclosing) == _DEEPEST:
                raise InputError("the brackets are nested too deeply")
            enclosing.append((token[kind], items))
            items = []
        elif kind == "close":
            bracket, outer = enclosing.pop()
            outer.append(_closed(bracket, items))
            items = outer
        elif kind == "plain_list":
            items.append(_plain_list(token[kind]))
        elif kind == "colon":
            items.append(_COLON)
        elif kind:
            items.append(token[kind])
        if not enclosing:
            return items[0], token.end()
    line = text.count("\n", 0, begin) + 1
    raise InputError(f"the bracket on line {line} is never closed")


def _plain_list(text: str) -> list[Any]:
    """The words of a list with no brackets inside it; or its rows, where semicolons part them as in MATLAB."""
    rows = [row.replace(",", " ").split() for row in text.split(";") if row.strip()]
    return rows[0] if len(rows) == 1 else rows


def _are_keys_and_values(items: list[Any]) -> bool:
    """Whether they come in threes: a key, a colon and a value."""
    return len(items) % 3 == 0 and all(item is _COLON for item in items[1::3])


def _closed(bracket: str, items: list[Any]) -> Any:
    """What the items between this opening bracket and its closing one stand for."""
    if bracket == "{" and _are_keys_and_values(items):
        content = {}
        for key, value in zip(map(key_text, items[::3]), items[2::3], strict=True):
            if key in content:
                raise InputError(f"the key {quoted(key)} is given twice")
            content[key] = "" if value is _COLON else value
        return content
    items = [item for item in items if item is not _COLON]
    if bracket == "(":
        return tuple(items)
    if bracket == "Fraction(" and len(items) == 2:
        return f"{items[0]}/{items[1]}"
    # A call such as `array([1, 2])` stands for its argument.
    return items[0] if bracket.endswith("(") and len(items) == 1 else items


def key_text(key: Any) -> str:
    """A dictionary's key as a label: `((0, 1), "up")` is `0, 1, up`."""
    return ", ".join(map(key_text, key)) if isinstance(key, tuple | list) else str(key)
