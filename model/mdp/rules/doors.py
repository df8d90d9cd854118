"""Doors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Ints, Letters
from ...world import World
from ...world.cells import COLOURS
from ...world.kinds import Effect
from ..finite import SLIPPED, Tag
from ..from_grid import actions_of, entry_states, ground_of, settings_of
from ..grid_rules import Actions, CellSettings, Ground, land
from .rule import Landing, Move, Variety

_SLIPPED, _BLOWN = SLIPPED.value, Tag.WIND.value  # numba takes plain integers as constants


def locks_of(world: World) -> Letters:
    """By cell: the bit of the key that opens its door, or 0 if it has none."""
    entries, locks = world.cells.columns, np.zeros(world.grid.size, np.uint8)
    locks[entry_states(world)[entries.has["door"]]] = 1 << entries.colour[entries.has["door"]]
    return locks


def effects_with(world: World, keys: int | Letters) -> Letters:
    """The world's `effects` for an agent that holds these keys: the doors that it cannot open are walls."""
    is_locked = locks_of(world).reshape(world.shape) | keys != keys
    return np.where(is_locked, np.uint8(Effect.BLOCKS), world.effects)


class DoorRule(NamedTuple):
    """A locked door is a wall. The outcomes that are revised have every door open. `ItemRule` remembers the keys."""

    initial: Ints
    locks: Letters
    effects: Letters  # for each set of keys
    ground: Ground
    actions: Actions
    settings: CellSettings

    @classmethod
    def of(cls, world: World) -> "DoorRule":
        key_sets = np.arange(2 ** len(COLOURS) if world.cells.uses("door") else 0, dtype=np.uint8)
        effects = np.ascontiguousarray(effects_with(world, key_sets[:, None, None]))
        no_memory = np.zeros(0, np.int32)
        return cls(no_memory, locks_of(world), effects, ground_of(world), actions_of(world), settings_of(world))

    def allows_start(self, places: Ints) -> Bools:
        return np.asarray(self.locks[places] == 0)

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        return ""

    def variety(self) -> Variety:
        return Variety(1, "", "")

    def is_over(self, memory: Ints) -> bool:
        return False

    def keys_held(self, memory: Ints) -> int:
        return 0

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        stops_in_a_door = landing.place < len(self.locks) and self.locks[landing.place] != 0
        may_pass_a_door = len(self.effects) > 0 and landing.tags & _BLOWN != 0
        if not (stops_in_a_door or may_pass_a_door):
            return landing

        # Walk the same way again, among the walls that this agent meets.
        slip = 0
        while self.actions.slip_tags[slip] != landing.tags & _SLIPPED:
            slip += 1
        step = self.actions.steps[self.actions.slipped[move.action, slip]]
        wind = self.settings.winds[self.settings.entry_of[move.origin]]
        _, cell_reward, bump_reward, pay_on_leaving = self.ground
        ground = Ground(self.effects[move.keys], cell_reward, bump_reward, pay_on_leaving)
        row, column = divmod(move.origin, self.effects.shape[2])
        place, reward, tags = land(ground, row, column, step[0] + wind[0], step[1] + wind[1])
        return Landing(place, reward, tags | landing.tags & (_SLIPPED | _BLOWN))
