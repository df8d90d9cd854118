"""Box puzzles."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, Letters
from ...world import World
from ...world.kinds import WALKABLE, among
from ..finite import SLIPPED, Tag
from ..from_grid import cell_rewards
from .doors import locks_of
from .rule import Landing, Move, Variety

# Numba takes plain integers as constants.
_SLIPPED, _BUMPED, _PUSHED, _SOLVED = SLIPPED.value, Tag.BUMP.value, Tag.PUSH.value, Tag.GOAL.value


class BoxRule(NamedTuple):
    """Walking into a box pushes it. The memory is the boxes' cells, kept sorted because all boxes are alike."""

    initial: Ints
    columns: int
    can_hold_a_box: Bools  # by cell, as are the next three
    locks: Letters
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
            locks=locks_of(world),
            is_target=is_target,
            bump_reward=cell_rewards(world) + world.rewards.bump,
            targets=len(world.targets),
            goal_reward=float(world.rewards.goal),
        )

    def allows_start(self, places: Ints) -> Bools:
        return ~np.isin(places, self.initial)

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        noun = "box" if len(memory) == 1 else "boxes"
        return f"{noun} {', '.join(map(name_of, memory.tolist()))}" if len(memory) else ""

    def variety(self) -> Variety:
        layouts = math.comb(int(np.count_nonzero(self.can_hold_a_box)), len(self.initial))
        return Variety(layouts, "layouts of the boxes", "take away a box")

    def is_over(self, memory: Ints) -> bool:
        filled = 0
        for box in memory:
            filled += self.is_target[box]
        return self.targets > 0 and filled == self.targets

    def keys_held(self, memory: Ints) -> int:
        return 0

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
        has_room = has_room and self.locks[beyond] & ~move.keys == 0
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
