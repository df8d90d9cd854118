"""The rows of a map that is written as a Python list: `["SFFF", "FHFG"]`, or `[["_", "#", 1], …]`."""

import re
from collections.abc import Container

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..world.limits import check_size
from .map_drawings import quoted_rows
from .map_symbols import Legend, is_known

_ITEM = re.compile(r"""[br]?'([^'\n]*)'|[br]?"([^"\n]*)"|([\[\]])|#[^\n]*|([^\s,\[\]'"#]+)""")


def list_rows(literal: str, legend: Legend, variables: Container[str | None] = ()) -> list[list[str]]:
    """From a list that is closed, and at most two deep. The `variables`, in lower case, must not pass for cells."""
    texts: list[str] = []
    lists: list[list[str]] = []
    is_in_a_row = False
    for match in _ITEM.finditer(literal[1:-1].lower()):
        single, double, bracket, bare = match.groups()
        if bracket:
            if is_in_a_row := bracket == "[":
                lists.append([])
        elif not match.lastindex:  # a comment
            continue
        elif is_in_a_row and bare not in variables:
            lists[-1].append(match[match.lastindex])
        elif bare:
            raise InputError(f"{quoted(bare)} in the list is code, which is not run; write each row out in full")
        else:
            texts.append(single or double or "")
    if texts and lists:
        raise InputError("some rows are texts and some are lists; write them all in one way")
    check_size(len(texts or lists) or 1, max(map(len, lists), default=1) or 1)
    each_holds_a_whole_row = all(len(row) == 1 for row in lists) and not all(
        is_known(row[0].strip(), legend) for row in lists
    )
    if texts or each_holds_a_whole_row:
        return quoted_rows(texts or [row[0] for row in lists], legend)
    return [list(map(str.strip, row)) for row in lists]
