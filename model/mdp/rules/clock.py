"""The horizon."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Ints
from ...basics.numbers import counted
from ..finite import ENDS, Tag
from .rule import Landing, Move, Variety

# Numba takes plain integers as constants.
_ENDS, _OUT_OF_TIME = ENDS.value, Tag.HORIZON.value


class ClockRule(NamedTuple):
    """The memory is the number of steps that are left. With no horizon, it is empty."""

    initial: Ints

    @classmethod
    def of(cls, horizon: int | None) -> "ClockRule":
        return cls(np.array([] if horizon is None else [horizon], np.int32))

    def allows_start(self, places: Ints) -> Bools:
        return np.ones(len(places), np.bool_)

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        return f"{counted(int(memory[0]), 'step')} left" if len(memory) else ""

    def variety(self) -> Variety:
        return Variety(int(self.initial.sum()) + 1, "moments", "shorten the horizon")

    def is_over(self, memory: Ints) -> bool:
        return len(memory) > 0 and memory[0] == 0

    def keys_held(self, memory: Ints) -> int:
        return 0

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        if len(memory) == 0:
            return landing
        memory[0] -= 1
        if memory[0] > 0 or landing.tags & _ENDS:
            return landing
        return Landing(landing.place, landing.reward, landing.tags | _OUT_OF_TIME)
