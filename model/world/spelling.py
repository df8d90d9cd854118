"""Names that were probably meant to be the same."""

import re
import unicodedata
from collections.abc import Iterable

_FEWEST_LETTERS = 3  # for capitals not to count: "a" and "A" may well be two states, and so may the genes "Aa" and "aa"
_IDLE_SPACE = re.compile(r"(?<!\d)\s|\s(?!\d)")  # one between digits parts two numbers


def gist(name: str) -> str:
    """Without its capitals, its spaces and a full stop."""
    plain = _IDLE_SPACE.sub("", unicodedata.normalize("NFKC", name)).removesuffix(".")
    return plain.casefold() if sum(map(str.isalpha, plain)) >= _FEWEST_LETTERS else plain


def other_spelling(name: str, names: Iterable[str]) -> str | None:
    wanted = gist(name)
    return next((other for other in names if other != name and gist(other) == wanted), None)
