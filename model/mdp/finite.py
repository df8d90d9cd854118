"""The finite MDP as arrays: the one table that solvers, samplers and the inspector all read."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats, Ints


class Tag(IntFlag):
    """What happened in an outcome. Tags explain and count outcomes; they never change a value."""

    # Which slip was drawn. An outcome with none of these went as intended.
    VEER_LEFT = 1
    VEER_RIGHT = 2
    BACK = 4
    STAY = 8

    BUMP = 16
    WATER = 32  # lands on water
    CLIFF = 64
    TELEPORT = 128
    WIND = 256

    PUSH = 4096  # moves a box
    COIN = 16384  # takes one
    KEY = 32768

    # How the episode ends. Exactly one is set on an outcome that ends it, and none on any other.
    GOAL = 512
    HOLE = 1024
    EXIT = 2048
    HORIZON = 8192  # the last step, if that ends the episode in no other way


SLIP_TAGS = {"forward": Tag(0), "left": Tag.VEER_LEFT, "right": Tag.VEER_RIGHT, "back": Tag.BACK, "stay": Tag.STAY}
ENDING_TAGS = {"goal": Tag.GOAL, "hole": Tag.HOLE, "exit": Tag.EXIT, "horizon": Tag.HORIZON}
SLIPPED = Tag.VEER_LEFT | Tag.VEER_RIGHT | Tag.BACK | Tag.STAY
ENDS = Tag.GOAL | Tag.HOLE | Tag.EXIT | Tag.HORIZON


class Outcome(NamedTuple):
    chance: float
    target: int  # a state, `MDP.end` or `MDP.restart`
    reward: float
    tags: Tag


class OutcomeArrays(NamedTuple):
    """The arrays of an `MDP` that list its outcomes, in a form that kernels can read and fill."""

    first: NDArray[np.int32]
    target: NDArray[np.int32]
    chance: Floats
    reward: Floats
    tags: NDArray[np.uint16]

    @classmethod
    def with_room(cls, pairs: int, outcomes: int) -> "OutcomeArrays":
        return cls(
            first=np.empty(pairs + 1, np.int32),
            target=np.empty(outcomes, np.int32),
            chance=np.empty(outcomes),
            reward=np.empty(outcomes),
            tags=np.empty(outcomes, np.uint16),
        )

    def trimmed(self, pairs: int) -> "OutcomeArrays":
        """Without the room that is left after so many state-action pairs."""
        used = slice(self.first[pairs])
        return OutcomeArrays(
            self.first[: pairs + 1], self.target[used], self.chance[used], self.reward[used], self.tags[used]
        )


@dataclass(frozen=True, eq=False)
class MDP:
    """States 0 to n − 1, and for each state and action a run of outcomes.

    The outcomes of action `a` in state `s` are those from `first[s * len(actions) + a]` up to the next entry
    of `first`. Their chances are above 0 and sum to 1. An empty run means that the action is not offered,
    and a state that offers none is terminal and worth 0. Equal outcomes are not merged.

    A target is a state, or `end` (n) for an exit, or `restart` (n + 1) for a state drawn from `start` at no
    extra step or discount. So `extended(values)[target]` is the value of any target.
    """

    actions: tuple[str, ...]
    first: NDArray[np.int32]
    target: NDArray[np.int32]
    chance: Floats
    reward: Floats
    tags: NDArray[np.uint16]
    start: Floats  # each state's chance; all zero if there is nowhere to start
    exists: Bools  # false for placeholders, such as walls, which no outcome reaches and which have no value
    gamma: float
    max_steps: int
    horizon: int | None = None  # its states then count the steps that are left, so a solver needs no clock

    @property
    def size(self) -> int:
        return len(self.start)

    @property
    def end(self) -> int:
        return self.size

    @property
    def restart(self) -> int:
        return self.size + 1

    @property
    def endings(self) -> dict[str, Tag]:
        """The ways to end that its reports list. Only a world with a horizon is told of that one."""
        return {name: tag for name, tag in ENDING_TAGS.items() if tag is not Tag.HORIZON or self.horizon}

    @property
    def arrays(self) -> OutcomeArrays:
        return OutcomeArrays(self.first, self.target, self.chance, self.reward, self.tags)

    @cached_property
    def offered(self) -> Bools:
        """States × actions."""
        return (self.first[1:] > self.first[:-1]).reshape(self.size, len(self.actions))

    @cached_property
    def acting(self) -> Bools:
        """The states that offer some action."""
        bounds = self.first[:: len(self.actions)]
        return bounds[1:] > bounds[:-1]

    @cached_property
    def has_exits(self) -> bool:
        """Whether some outcome leads to `end`, for which exported arrays need one more state."""
        return bool((self.target == self.end).any())

    @cached_property
    def stand_in(self) -> Ints:
        """Each state's first offered action. Outside programs, which try every action, get it for the others."""
        return np.asarray(self.offered.argmax(axis=1))

    @cached_property
    def starts(self) -> Ints:
        """The states that an episode can start in."""
        return np.flatnonzero(self.start)

    def extended(self, values: Floats, start_value: float | None = None) -> Floats:
        """`values`, then those of `end` and `restart`. Give `start_value` if values can be infinite."""
        if start_value is None:
            start_value = float(self.start[self.starts] @ values[self.starts])
        return np.append(values, (0.0, start_value))

    def run(self, state: int, action: int) -> range:
        """The indices of one state and action's outcomes."""
        pair = state * len(self.actions) + action
        return range(self.first[pair], self.first[pair + 1])

    def outcome(self, index: int) -> Outcome:
        return Outcome(
            float(self.chance[index]), int(self.target[index]), float(self.reward[index]), Tag(int(self.tags[index]))
        )

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [self.outcome(index) for index in self.run(state, action)]
