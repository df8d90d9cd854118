"""Breadth-first search over pairs of a place and a memory, compiled for whichever rule it is given."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from ..basics.arrays import Floats, Ints
from ..basics.jit import borrowing_helper, borrowing_kernel
from .finite import OutcomeArrays
from .rules.rule import CompiledRule, Landing, Move

NO_ROOM, NO_ROOM_FOR_OUTCOMES = -1, -2
END = -1  # stands for `MDP.end`, whose number is not known until the search is over
_EMPTY = -1
_int64: Any = np.int64  # a rule is handed whole numbers of one width, so that all its landings have one type
_AS_A_HELPER = {"_nrt": False, "forceinline": True, "error_model": "numpy"}


# Numba knows only the fields of a `NamedTuple`. These let a kernel call a rule's methods too.
@overload_method(types.BaseNamedTuple, "is_over", strict=False, jit_options=_AS_A_HELPER)  # type: ignore[untyped-decorator]
def _is_over(self: Any, memory: Any) -> Any:
    return self.instance_class.is_over


@overload_method(types.BaseNamedTuple, "keys_held", strict=False, jit_options=_AS_A_HELPER)  # type: ignore[untyped-decorator]
def _keys_held(self: Any, memory: Any) -> Any:
    return self.instance_class.keys_held


@overload_method(types.BaseNamedTuple, "revise", strict=False, jit_options=_AS_A_HELPER)  # type: ignore[untyped-decorator]
def _revise(self: Any, memory: Any, move: Any, landing: Any) -> Any:
    return self.instance_class.revise


class Memoryless(NamedTuple):
    """The MDP that the rule revises. Its states are the places."""

    outcomes: OutcomeArrays
    actions: int
    end: int
    restart: int
    starts: Ints
    start_chances: Floats
    roots: Ints  # where the search begins: the starts, and then any other places
    most_outcomes: int  # that one state can have


class Found(NamedTuple):
    """The states and the memories, numbered as they are found, each with a hash table (linear probing) of numbers."""

    place: Ints  # by state
    memory: Ints  # by state: a row of `memories`
    memories: Ints
    state_slots: Ints
    memory_slots: Ints

    @classmethod
    def with_room(cls, states: int, memory_length: int) -> "Found":
        slots = 1 << (2 * states).bit_length()  # a power of two, and at most half full
        return cls(
            place=np.empty(states, np.int32),
            memory=np.empty(states, np.int32),
            memories=np.empty((states + 1, memory_length), np.int32),
            state_slots=np.full(slots, _EMPTY, np.int32),
            memory_slots=np.full(slots, _EMPTY, np.int32),
        )


@borrowing_kernel
def explore(base: Memoryless, rule: CompiledRule, memory: Ints, found: Found, out: OutcomeArrays) -> int:
    """Fill `found` and `out`, and return the number of states, or what there is no room for. The roots come first.

    `memory` holds the initial memory, and is then the copy that the rule works on.
    """
    if len(base.roots) > len(found.place):
        return NO_ROOM
    _memory_number(found, memory, 0)
    for root in range(len(base.roots)):
        _state_number(found, base.roots[root], 0, root)
    states, memories, written = len(base.roots), 1, 0

    state = 0
    while state < states:  # the states that have no outcomes yet are the search's queue
        here, before = _int64(found.place[state]), _int64(found.memory[state])
        _copy(found.memories[before], memory)
        is_over, keys = rule.is_over(memory), _int64(rule.keys_held(memory))
        if written + base.most_outcomes > len(out.target):
            return NO_ROOM_FOR_OUTCOMES
        for action in range(base.actions):
            out.first[state * base.actions + action] = written
            if is_over:
                continue
            pair = here * base.actions + action
            for index in range(base.outcomes.first[pair], base.outcomes.first[pair + 1]):
                landing = rule.revise(memory, Move(here, action, keys), _landing(base.outcomes, index))
                chance, after = base.outcomes.chance[index], before
                if not _equal(memory, found.memories[before]):
                    if landing.place != base.end:
                        after = _memory_number(found, memory, memories)
                        memories += after == memories
                    _copy(found.memories[before], memory)

                if landing.place == base.end:
                    _write(out, written, END, chance, landing)
                    written += 1
                    continue
                # A fall keeps the memory, so it cannot be a `restart`: it is an outcome for each start.
                falls = landing.place == base.restart
                for start in range(len(base.starts) if falls else 1):
                    place = base.starts[start] if falls else landing.place
                    target = _state_number(found, place, after, states)
                    if target == NO_ROOM:
                        return NO_ROOM
                    states += target == states
                    _write(out, written, target, chance * base.start_chances[start] if falls else chance, landing)
                    written += 1
        state += 1
    out.first[states * base.actions] = written
    return states


@borrowing_helper
def _landing(outcomes: OutcomeArrays, index: int) -> Landing:
    return Landing(_int64(outcomes.target[index]), outcomes.reward[index], _int64(outcomes.tags[index]))


@borrowing_helper
def _write(out: OutcomeArrays, index: int, target: int, chance: float, landing: Landing) -> None:
    out.target[index], out.chance[index] = target, chance
    out.reward[index], out.tags[index] = landing.reward, landing.tags


@borrowing_helper
def _memory_number(found: Found, memory: Ints, unused: int) -> int:
    """The number of a memory. A new one is kept under the number `unused`."""
    hashed, slots = np.uint64(0), found.memory_slots
    for number in memory:
        hashed = _mixed(hashed, number)
    slot = _slot_for(hashed, slots)
    while slots[slot] != _EMPTY:
        if _equal(found.memories[slots[slot]], memory):
            return int(slots[slot])
        slot = _slot_for(np.uint64(slot + 1), slots)
    slots[slot] = unused
    _copy(memory, found.memories[unused])
    return unused


@borrowing_helper
def _state_number(found: Found, place: int, memory: int, unused: int) -> int:
    """The number of a state. A new one is kept under the number `unused`, if there is room."""
    slots = found.state_slots
    slot = _slot_for(_mixed(_mixed(np.uint64(0), place), memory), slots)
    while slots[slot] != _EMPTY:
        if found.place[slots[slot]] == place and found.memory[slots[slot]] == memory:
            return int(slots[slot])
        slot = _slot_for(np.uint64(slot + 1), slots)
    if unused == len(found.place):
        return NO_ROOM
    slots[slot], found.place[unused], found.memory[unused] = unused, place, memory
    return unused


@borrowing_helper
def _mixed(hashed: np.uint64, number: int) -> np.uint64:
    """Multiplicative hashing, by 2⁶⁴ over the golden ratio."""
    hashed = (hashed ^ np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15)
    return hashed ^ (hashed >> np.uint64(29))


@borrowing_helper
def _slot_for(hashed: np.uint64, slots: Ints) -> np.int64:
    """The remainder on division by the table's size, which is a power of two."""
    return np.int64(hashed & np.uint64(len(slots) - 1))


@borrowing_helper
def _equal(one: Ints, other: Ints) -> bool:
    for index in range(len(one)):  # noqa: SIM110 - numba compiles no generator
        if one[index] != other[index]:
            return False
    return True


@borrowing_helper
def _copy(source: Ints, destination: Ints) -> None:
    for index in range(len(source)):
        destination[index] = source[index]
