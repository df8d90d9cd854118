"""Numbers that stand above or beside a table in a spreadsheet, each after its name."""

import re
from collections.abc import Callable, Iterable, Sequence

from ..basics.errors import InputError, located
from ..basics.numbers import parse_number, quoted

# In one cell or in two. A number with another right after it is part of a list, or has lost its decimal comma.
_NAMED_NUMBER = re.compile(
    r"(?P<name>[^\W\d]\w*(?: [Ff]actor)?)[) ]*[:=\t][:=\s]*"
    r"(?P<number>(?>[-+−]?[.,]?\d+(?:[.,/]\d+)?(?:[eE][-+]?\d+)?%?))(?!\t\d)"
)


def named_numbers(rows: Iterable[Sequence[str]], known_as: Callable[[str], str | None]) -> dict[str, float]:
    """Those whose names are known, as in "γ = 0.95"."""
    found: dict[str, float] = {}
    for cells in rows:
        for match in _NAMED_NUMBER.finditer("\t".join(cells)):
            if name := known_as(match["name"]):
                with located(name):
                    amount = float(parse_number(match["number"]))
                if found.setdefault(name, amount) != amount:
                    raise InputError(f"{quoted(name)} is given as both {found[name]:g} and {amount:g}")
    return found
