"""Value iteration, arranged for speed. It promises nothing: its callers check what it returns.

States are swept in place, nearest to the best reward first, starting from the value of collecting the
commonest reward for ever. Only blocks of states whose inputs have moved are swept, and only in a window that
slides outwards as the states behind it settle. Self-loops are folded into the backup.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import fused_kernel, kernel
from ..basics.progress import Progress
from .graph import UNREACHED, Backlinks, unreached
from .system import Indices, System

BLOCK = 32  # states that are swept or skipped together
ADVANCE = 3  # the window's top speed, in layers of the breadth-first order
BACKUPS_A_CHUNK = 4_000_000  # between chances to cancel

# Most grid states have at most four actions and four neighbours, and get a fixed table that is quick to
# apply: each neighbour's weight in each action, each action's reward, and how far to over-relax.
_REWARDS, _RELAXATION, _TABLE = 16, 20, 21
_IRREGULAR = -1.0  # as a relaxation: the state has no table
_LEAST_LEAK = 1e-9  # keeps a self-loop at γ = 1 finite
_LEAST_LEAK_TO_RELAX = 1e-3  # over-relaxing overshoots, and values come down from above only at the pace of γ
_NEGLIGIBLE = 1e-300


class Swept(NamedTuple):
    values: Floats
    order: Indices  # the states that act, as they were swept
    settled: bool


def sweep_budget(system: System) -> int:
    """The number of full sweeps that cost about as much as solving by elimination."""
    return 400 + 4 * math.isqrt(system.size)


def _window(count: int) -> int:
    """The window's width in layers. In one too narrow for the grid, news from ahead keeps waking settled states."""
    return 25 + math.isqrt(count) // 8


def sweep(system: System, precision: float, progress: Progress, budget: int, ceiling: float = 0.0) -> Swept:
    """Sweep until no value moves by more than `precision` of itself, or for `budget` full sweeps' work.

    At γ = 1, values start no higher than `ceiling`.
    """
    values = np.zeros(system.size)
    if not system.acting.any():
        return Swept(values, np.zeros(0, np.uint32), True)
    best_reward = system.highest(np.where(system.offered, system.reward, -np.inf))
    sample = np.sort(best_reward[system.acting][:: 1 + system.size // 500])
    usual = float(sample[len(sample) // 2])
    order, connected = _order(system, best_reward, usual)
    count, patient = len(order), system.leak < _LEAST_LEAK_TO_RELAX
    # States that lead to no ending and no prize change at the pace of γ, and are left to the caller if that is slow.
    blocks = -(-(connected if patient else count) // BLOCK)

    rank = np.full(system.size, count, np.uint32)  # states that do not act share one slot, which stays 0
    rank[order] = np.arange(count, dtype=np.uint32)
    neighbours, tables = np.empty((count, 4), np.uint32), np.zeros((count, _TABLE))
    readers = np.repeat(np.arange(count // BLOCK + 2), 2).reshape(-1, 2)
    model = (*system.links, system.chance, system.reward, system.gamma, order, rank, neighbours, tables, readers)
    _tabulate(*model)

    # At γ = 1 a start above the answer would come down by one step's cost a sweep.
    start = usual / system.leak if system.leak else min(usual * 1e6, ceiling)
    swept = np.append(np.full(count, start), 0.0)
    dirty = np.ones(len(readers), np.bool_)
    low = high = work = late_passes = 0
    while low < blocks and work < budget * count and late_passes < budget:
        progress(low / blocks)
        # Both tricks can stall, so the second half of the budget goes without them.
        bold = 2 * work < budget * count and 2 * late_passes < budget
        chunk = min(BACKUPS_A_CHUNK, budget * count // 4)
        low, high, backups, passes = _sweep(
            *model,
            swept,
            dirty,
            blocks,
            precision,
            bold and not patient,
            low,
            high if bold else blocks,
            _window(count),
            chunk,
            budget // 4,
        )
        work, late_passes = work + backups, late_passes + passes
    values[order] = np.where(np.abs(swept) > 1e10 * _NEGLIGIBLE, swept, 0.0)[:-1]  # all that is left of `start`
    return Swept(values, order, low == blocks and blocks * BLOCK >= count)


def _order(system: System, best_reward: Floats, usual: float) -> tuple[Indices, int]:
    """The states that act; and how many of them, at the front, can reach an ending or a prize."""
    backlinks, distance = Backlinks(system, system.offered), unreached(system.size)
    top = best_reward.max()
    found = [backlinks.spread(np.flatnonzero(best_reward > (usual + top) / 2), distance)]
    found.append(backlinks.spread(np.flatnonzero(~system.acting), distance))
    order = np.concatenate([*found, np.flatnonzero(distance == UNREACHED)], dtype=np.uint32, casting="unsafe")
    return order[system.acting[order]], int(np.count_nonzero(system.acting & (distance != UNREACHED)))


@kernel
def _tabulate(
    pairs: Indices,
    first: Indices,
    target: Indices,
    chance: Floats,
    reward: Floats,
    gamma: float,
    order: Indices,
    rank: Indices,
    neighbours: Indices,
    tables: Floats,
    readers: Ints,  # for each block, the first and last block that reads it
) -> None:
    count = len(order)
    for state in range(len(rank)):
        index = rank[state]
        if index == count:
            continue
        known = actions = 0
        regular, downhill = state != len(rank) - 1, 0.0
        for slot in range(4):
            neighbours[index, slot], tables[index, _REWARDS + slot] = count, -np.inf
        for pair in range(pairs[state], pairs[state + 1]):
            if first[pair] == first[pair + 1]:
                continue
            regular = regular and actions < 4
            stay = earlier = 0.0
            for outcome in range(first[pair], first[pair + 1]):
                to, weight = rank[target[outcome]], gamma * chance[outcome]
                if to == index:
                    stay += weight
                    continue
                earlier += weight if to < index or to == count else 0.0
                if to == count:
                    continue
                slot = 0
                while slot < known and neighbours[index, slot] != to:
                    slot += 1
                if slot == known:
                    readers[to // BLOCK, 0] = min(readers[to // BLOCK, 0], index // BLOCK)
                    readers[to // BLOCK, 1] = max(readers[to // BLOCK, 1], index // BLOCK)
                    regular = regular and known < 4
                    if regular:
                        neighbours[index, slot] = to
                        known += 1
                if regular:
                    tables[index, 4 * slot + actions] += weight
            if regular:
                tables[index, _REWARDS + actions] = reward[pair]
                if stay > 0:
                    visits = 1 / max(1 - stay, _LEAST_LEAK)
                    earlier *= visits
                    for slot in range(5):
                        tables[index, 4 * slot + actions] *= visits
            downhill = max(downhill, earlier)
            actions += 1
        # Any more, and an error would grow as it is handed down the order.
        tables[index, _RELAXATION] = max(min(2 / (1 + downhill), 1.2), 1.0) if regular else _IRREGULAR


@fused_kernel
def _sweep(
    pairs: Indices,
    first: Indices,
    target: Indices,
    chance: Floats,
    reward: Floats,
    gamma: float,
    order: Indices,
    rank: Indices,
    neighbours: Indices,
    tables: Floats,
    readers: Ints,
    values: Floats,
    dirty: Bools,
    blocks: int,
    precision: float,
    relaxing: bool,
    low: int,
    high: int,
    window: int,
    most_backups: int,
    most_late_passes: int,
) -> tuple[int, int, int, int]:
    """Sweep the blocks from `low` to `high`; return the new window, the backups, and the passes at its end."""
    backups = late_passes = 0
    while low < blocks and backups < most_backups and late_passes < most_late_passes:
        edge = min(high, blocks - 1)
        layer = max(1, readers[edge, 1] - edge)
        high = min(blocks, max(high + 1, min(high + ADVANCE * layer, low + window * layer)))
        late_passes += high == blocks
        next_low = high
        for block in range(low, high):
            if not dirty[block]:
                continue
            dirty[block] = moved = False
            backups += BLOCK
            for i in range(np.uint32(block * BLOCK), np.uint32(min(len(order), block * BLOCK + BLOCK))):
                old, relaxation = values[i], tables[i, _RELAXATION]
                if relaxation != _IRREGULAR:
                    t = tables
                    a, b = values[neighbours[i, 0]], values[neighbours[i, 1]]
                    c, d = values[neighbours[i, 2]], values[neighbours[i, 3]]
                    q0 = t[i, 16] + t[i, 0] * a + t[i, 4] * b + t[i, 8] * c + t[i, 12] * d
                    q1 = t[i, 17] + t[i, 1] * a + t[i, 5] * b + t[i, 9] * c + t[i, 13] * d
                    q2 = t[i, 18] + t[i, 2] * a + t[i, 6] * b + t[i, 10] * c + t[i, 14] * d
                    q3 = t[i, 19] + t[i, 3] * a + t[i, 7] * b + t[i, 11] * c + t[i, 15] * d
                    new = max(max(q0, q1), max(q2, q3))
                else:
                    state, new, relaxation = order[i], -np.inf, 1.0
                    discount = 1.0 if state == len(rank) - 1 else gamma
                    for pair in range(pairs[state], pairs[state + 1]):
                        onward = stay = 0.0
                        for outcome in range(first[pair], first[pair + 1]):
                            if target[outcome] == state:
                                stay += chance[outcome]
                            else:
                                onward += chance[outcome] * values[rank[target[outcome]]]
                        if first[pair] < first[pair + 1]:
                            q = (reward[pair] + discount * onward) / max(1 - discount * stay, _LEAST_LEAK)
                            new = max(new, q)
                moving = abs(new - old) > precision * abs(new) + _NEGLIGIBLE
                moved |= moving
                values[i] = old + relaxation * (new - old) if moving & relaxing else new
            if moved:
                for reader in range(readers[block, 0], readers[block, 1] + 1):
                    dirty[reader] = True
                next_low = min(next_low, readers[block, 0])
        low = next_low
    return low, high, backups, late_passes
