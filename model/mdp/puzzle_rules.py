"""The rules of pushing boxes, compiled: a breadth-first search over the states that can be reached."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from .finite import SLIPPED, Tag

_SLIPS, _BUMPED = SLIPPED.value, Tag.BUMP.value
_PUSHED, _SOLVED = Tag.PUSH.value, Tag.GOAL.value
_FULL = -1


@kernel
def _stirred(key: np.uint64, number: int) -> np.uint64:
    key = (key ^ np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> np.uint64(29))


@kernel
def _arrangement_of(arrangements: Ints, count: int, slots: Ints) -> int:
    """The number of the arrangement in the spare row `count`, which is `count` itself if it is new."""
    key = np.uint64(0)
    for box in range(arrangements.shape[1]):
        key = _stirred(key, arrangements[count, box])
    slot = np.int64(key & np.uint64(len(slots) - 1))
    while slots[slot] >= 0:
        same = True
        for box in range(arrangements.shape[1]):
            same = same and arrangements[slots[slot], box] == arrangements[count, box]
        if same:
            return int(slots[slot])
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = count
    return count


@kernel
def _state_of(at: int, which: int, cell: Ints, arrangement: Ints, count: int, slots: Ints) -> int:
    """The number of a state, which is `count` if it is new."""
    slot = np.int64(_stirred(_stirred(np.uint64(0), at), which) & np.uint64(len(slots) - 1))
    while slots[slot] >= 0:
        if cell[slots[slot]] == at and arrangement[slots[slot]] == which:
            return int(slots[slot])
        slot = (slot + 1) & (len(slots) - 1)
    if count == len(cell):
        return _FULL
    slots[slot], cell[count], arrangement[count] = count, at, which
    return count


@kernel
def _shove(boxes: Ints, source: int, to: int, moved: Ints) -> None:
    """Write `boxes` with one of them moved, in ascending order again."""
    for index in range(len(boxes)):
        box = to if boxes[index] == source else boxes[index]
        while index and moved[index - 1] > box:
            moved[index] = moved[index - 1]
            index -= 1
        moved[index] = box


@kernel
def explore(
    plain_first: Ints,
    plain_target: Ints,
    plain_chance: Floats,
    plain_reward: Floats,
    plain_tags: Ints,
    holds_box: Bools,
    columns: int,
    is_target: Bools,
    targets: int,
    bump_reward: Floats,  # by cell
    goal_reward: float,
    starts: Ints,
    cell: Ints,
    arrangement: Ints,
    arrangements: Ints,
    state_slots: Ints,
    arrangement_slots: Ints,
    first: Ints,
    target: Ints,
    chance: Floats,
    reward: Floats,
    tags: Ints,
) -> int:
    """Fill in the states and their outcomes, and return their number; or −1 if there is no room for them."""
    known = _arrangement_of(arrangements, 0, arrangement_slots) + 1
    if len(starts) > len(cell):
        return _FULL
    for index in range(len(starts)):
        _state_of(starts[index], 0, cell, arrangement, index, state_slots)
    size, state, count = len(starts), 0, 0
    boxed = np.zeros(len(holds_box), np.bool_)
    while state < size:
        here, boxes, placed = cell[state], arrangements[arrangement[state]], 0
        for box in boxes:
            boxed[box] = True
            placed += is_target[box]
        for action in range(4):
            first[4 * state + action] = count
            if 0 < targets == placed:
                continue
            for plain in range(plain_first[4 * here + action], plain_first[4 * here + action + 1]):
                to, which = plain_target[plain], arrangement[state]
                chance[count], reward[count], tags[count] = plain_chance[plain], plain_reward[plain], plain_tags[plain]
                if boxed[to]:
                    beyond = 2 * to - here
                    straight = to // columns != here // columns or beyond // columns == here // columns
                    if straight and 0 <= beyond < len(boxed) and holds_box[beyond] and not boxed[beyond]:
                        _shove(boxes, to, beyond, arrangements[known])
                        which = _arrangement_of(arrangements, known, arrangement_slots)
                        known += which == known
                        tags[count] |= _PUSHED
                        if 0 < targets == placed + is_target[beyond] - is_target[to]:
                            reward[count], tags[count] = goal_reward, tags[count] | _SOLVED
                    else:
                        to, reward[count], tags[count] = here, bump_reward[here], tags[count] & _SLIPS | _BUMPED
                target[count] = _state_of(to, which, cell, arrangement, size, state_slots)
                if target[count] == _FULL:
                    return _FULL
                size, count = size + (target[count] == size), count + 1
        for box in boxes:
            boxed[box] = False
        state += 1
    first[4 * size] = count
    return size
