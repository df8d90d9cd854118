"""Rules that remember something, such as where the boxes stand.

A state is then a pair: the agent's place, and a memory, which is a row of whole numbers. `product.py` finds the pairs
that can be reached. A rule is a `NamedTuple` of numbers and arrays with the methods of `Rule`. Its `is_over` and
`revise` are compiled, and may make no new array. Rules belong in this file, which the cache of kernels watches.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..world import World
from ..world.kinds import WALKABLE, among
from .finite import SLIPPED, Tag
from .from_grid import cell_rewards

# Numba takes plain integers as constants.
_SLIPPED, _BUMPED, _PUSHED, _SOLVED = SLIPPED.value, Tag.BUMP.value, Tag.PUSH.value, Tag.GOAL.value


class Move(NamedTuple):
    origin: int  # a place
    action: int


class Landing(NamedTuple):
    """One outcome of a move. A rule may change it, but not its chance."""

    place: int  # or the `end` or `restart` of the MDP that has no memory
    reward: float
    tags: int


class CompiledRule(Protocol):
    """The part of a rule that the explorer uses."""

    @property
    def initial(self) -> Ints:
        """The memory that an episode starts with. Every memory has its length."""

    def is_over(self, memory: Ints) -> bool:
        """Whether the states with this memory are terminal."""

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        """The outcome under this rule, given that without it. It changes `memory` to what is remembered afterwards."""


class Rule(CompiledRule, Protocol):
    def allows_start(self, places: Ints) -> Bools:
        """Which of these places an episode may start in."""

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        """A few words for a state's name, which differ from one memory to another. `name_of` names a place."""


def rules_of(world: World) -> list[Rule]:
    """In the order in which they revise an outcome."""
    return [BoxRule.of(world)] if world.boxes else []


class BoxRule(NamedTuple):
    """Walking into a box pushes it. The memory is the boxes' cells, kept sorted because all boxes are alike."""

    initial: Ints
    columns: int
    can_hold_a_box: Bools  # by cell, as are the next two
    is_target: Bools
    bump_reward: Floats
    targets: int
    goal_reward: float

    @classmethod
    def of(cls, world: World) -> "BoxRule":
        columns = world.shape[1]
        is_target = np.zeros(world.grid.size, np.bool_)
        is_target[[row * columns + column for row, column in world.targets]] = True
        return cls(
            initial=np.array(sorted(row * columns + column for row, column in world.boxes), np.int32),
            columns=columns,
            can_hold_a_box=among(world.grid, WALKABLE).ravel(),
            is_target=is_target,
            bump_reward=cell_rewards(world) + world.rewards.bump,
            targets=len(world.targets),
            goal_reward=float(world.rewards.goal),
        )

    def allows_start(self, places: Ints) -> Bools:
        return ~np.isin(places, self.initial)

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        noun = "box" if len(memory) == 1 else "boxes"
        return f"{noun} {', '.join(map(name_of, memory.tolist()))}"

    def is_over(self, memory: Ints) -> bool:
        filled = 0
        for box in memory:
            filled += self.is_target[box]
        return self.targets > 0 and filled == self.targets

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        pushed = -1
        for index in range(len(memory)):
            if memory[index] == landing.place:
                pushed = index
        if pushed < 0:
            return landing

        beyond = landing.place + (landing.place - move.origin)
        row = move.origin // self.columns
        wraps_round = landing.place // self.columns == row and beyond // self.columns != row
        has_room = not wraps_round and 0 <= beyond < len(self.can_hold_a_box) and self.can_hold_a_box[beyond]
        for box in memory:
            has_room = has_room and box != beyond
        if not has_room:
            return Landing(move.origin, self.bump_reward[move.origin], (landing.tags & _SLIPPED) | _BUMPED)

        # One step of an insertion sort, in either direction.
        while pushed > 0 and memory[pushed - 1] > beyond:
            memory[pushed] = memory[pushed - 1]
            pushed -= 1
        while pushed + 1 < len(memory) and memory[pushed + 1] < beyond:
            memory[pushed] = memory[pushed + 1]
            pushed += 1
        memory[pushed] = beyond
        if self.is_over(memory):
            return Landing(landing.place, self.goal_reward, landing.tags | _PUSHED | _SOLVED)
        return Landing(landing.place, landing.reward, landing.tags | _PUSHED)


class _Both(NamedTuple):
    """One rule and then another. The memory is theirs, end to end."""

    first: CompiledRule
    second: CompiledRule
    initial: Ints

    def is_over(self, memory: Ints) -> bool:
        split = len(self.first.initial)
        return self.first.is_over(memory[:split]) or self.second.is_over(memory[split:])

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        split = len(self.first.initial)
        landing = self.first.revise(memory[:split], move, landing)
        return self.second.revise(memory[split:], move, landing)


def combined(rules: list[Rule]) -> CompiledRule:
    whole: CompiledRule = rules[0]
    for rule in rules[1:]:
        whole = _Both(whole, rule, np.concatenate([whole.initial, rule.initial]))
    return whole
