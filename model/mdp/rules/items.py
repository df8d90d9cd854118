"""Coins and keys."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...world import World
from ...world.cells import COLOURS
from ..finite import Tag
from ..from_grid import entry_states
from .rule import Landing, Move, Variety

_TOOK_COIN, _TOOK_KEY = Tag.COIN.value, Tag.KEY.value  # numba takes plain integers as constants
_BITS = 31  # that each number of the memory holds
_FIRST_COIN = len(COLOURS)
_ALL_KEYS = (1 << _FIRST_COIN) - 1
_NOTHING = -1


class ItemRule(NamedTuple):
    """The agent takes what it stops on. The memory has a bit for each colour of key, and then one for each coin."""

    initial: Ints
    bit_of: Ints  # by cell: the bit for what lies there, or `_NOTHING`
    amounts: Floats  # by bit: what taking it pays
    coin_places: Ints
    stops_at_first: bool = False  # for finding where the agent can go without taking anything

    @classmethod
    def of(cls, world: World) -> "ItemRule":
        entries, places = world.cells.columns, entry_states(world)
        coins = np.flatnonzero(entries.has["coin"])
        coins = coins[np.argsort(places[coins])]  # in reading order, whichever was painted first
        bit_of = np.full(world.grid.size, _NOTHING, np.int32)
        bit_of[places[entries.has["key"]]] = entries.colour[entries.has["key"]]
        bit_of[places[coins]] = _FIRST_COIN + np.arange(len(coins))
        amounts = np.append(np.zeros(_FIRST_COIN), entries.coin[coins])
        return cls(np.zeros(math.ceil(len(amounts) / _BITS), np.int32), bit_of, amounts, places[coins])

    @property
    def has_items(self) -> bool:
        return bool(self.bit_of.max() != _NOTHING)

    def unpacked(self, memories: Ints) -> tuple[Bools, Bools]:
        """Of many memories: which colours of key each holds, and which coins it has taken."""
        words, bits = np.divmod(np.arange(len(self.amounts), dtype=np.int32), _BITS)
        taken = np.column_stack([memories[:, word] >> bit & 1 == 1 for word, bit in zip(words, bits, strict=True)])
        return taken[:, :_FIRST_COIN], taken[:, _FIRST_COIN:]

    def keys_in(self, memory: Ints) -> list[str]:
        return [colour for bit, colour in enumerate(COLOURS) if memory[0] >> bit & 1]

    def coins_in(self, memory: Ints) -> list[int]:
        """The places of those that have been taken."""
        words, bits = np.divmod(_FIRST_COIN + np.arange(len(self.coin_places)), _BITS)
        return list(self.coin_places[memory[words] >> bits & 1 == 1].tolist())

    def memory_with(self, keys: Iterable[str], places: Iterable[int]) -> Ints | None:
        """That of holding these keys and having taken the coins at these places. `None` if one has no coin."""
        coins = [int(self.bit_of[place]) if place >= 0 else _NOTHING for place in places]
        if any(bit < _FIRST_COIN for bit in coins):
            return None
        memory = self.initial.copy()
        for bit in [*map(COLOURS.index, keys), *coins]:
            memory[bit // _BITS] |= 1 << bit % _BITS
        return memory

    def allows_start(self, places: Ints) -> Bools:
        return np.asarray(self.bit_of[places] == _NOTHING)

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        taken = [f"{colour} key" for colour in self.keys_in(memory)]
        if coins := self.coins_in(memory):
            taken.append(f"{'coin' if len(coins) == 1 else 'coins'} {', '.join(map(name_of, coins))}")
        return ", ".join(taken) or ("nothing taken" if self.has_items else "")

    def variety(self) -> Variety:
        items = len(np.unique(self.bit_of[self.bit_of != _NOTHING]))
        return Variety(2**items, f"sets of its {items:,} items", "take away a coin or a key")

    def is_over(self, memory: Ints) -> bool:
        taken = 0
        for bits in memory:
            taken |= bits
        return self.stops_at_first and taken != 0

    def keys_held(self, memory: Ints) -> int:
        return int(memory[0] & _ALL_KEYS)

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        stops_on_a_cell = landing.place < len(self.bit_of)  # an exit or a fall does not
        item = self.bit_of[landing.place] if stops_on_a_cell else _NOTHING
        if item == _NOTHING:
            return landing
        word, bit = item // _BITS, 1 << item % _BITS
        if memory[word] & bit:
            return landing
        memory[word] |= bit
        took = _TOOK_KEY if item < _FIRST_COIN else _TOOK_COIN
        return Landing(landing.place, landing.reward + self.amounts[item], landing.tags | took)
