"""What a table shows, as data."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..analysis.endings import Endings
from ..basics.numbers import percent

Row = Sequence[str]


class Listing(NamedTuple):
    """There may be a million rows, so each is made as it comes into sight."""

    headers: Row
    length: int
    row: Callable[[int], Row]
    current: int | None = None  # the row to point out

    @classmethod
    def of(cls, headers: Row, rows: Sequence[Row]) -> "Listing":
        return cls(headers, len(rows), rows.__getitem__)


def share_row(name: str, seen: int, count: int, chance: float | None) -> Row:
    """`chance` is `None` while it is hidden. `count` is 0 until there are episodes."""
    sampled = (f"{seen:,}", percent(seen / count)) if count else ("", "")
    return name, *sampled, "?" if chance is None else percent(chance)


def ending_row(endings: Endings, index: int, count: int, is_exact_known: bool = True) -> Row:
    how, _, name, episodes, chance = endings[index]
    return share_row(f"{how} {name}", episodes, count, chance if is_exact_known else None)
