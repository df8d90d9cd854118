"""Where a row of a spreadsheet leads, which is not always to the state that it names."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, count

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..world.spelling import gist
from .counted_tables import END

_TRUTHS = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(("false", "no", "0", "0.0", ""), False)
_WHOLE_NUMBER = re.compile(r"(-?\d+)(\.0)?")


class Targets:
    """Of a table in which these states have actions."""

    def __init__(self, acting: Iterable[str]) -> None:
        self._acting = dict.fromkeys(acting)

    def of(self, to: str, done: str) -> str:
        """`done` is the cell that says whether the step ends its episode, as in Gymnasium's tables."""
        if (is_done := _TRUTHS.get(done.lower())) is None:
            raise InputError(f"{quoted(done)} should say whether the episode ends there, with true or false")
        if is_done:
            names = chain([to, END], (f"{END} {number}" for number in count(2)))
            return next(name for name in names if name not in self._acting)
        return to if to in self._acting else self._spelt_as_listed(to)

    def _spelt_as_listed(self, to: str) -> str:
        """A state that is reached under one spelling and left under another would end the episode."""
        if whole := _WHOLE_NUMBER.fullmatch(to):  # pandas writes 1.0 for 1, in a column with a gap in it
            return next((name for name in (whole[1], f"{whole[1]}.0") if name in self._acting), to)
        if twin := self._by_gist.get(gist(to)):
            raise InputError(
                f"{quoted(to)} has no actions, but {quoted(twin)} has; "
                "spell them alike, or rename one if they are two states"
            )
        return to

    @cached_property
    def _by_gist(self) -> dict[str, str]:
        return {gist(name): name for name in self._acting}
