"""A box puzzle's MDP: the moves of its grid, for each arrangement of the boxes that can come about."""

import numpy as np

from ..basics.errors import InputError
from ..basics.progress import Progress
from ..world import World
from ..world.kinds import WALKABLE, among
from ..world.limits import MAX_PUZZLE_STATES
from .finite import MDP
from .from_grid import cell_rewards
from .states import PuzzleStates


def puzzle_mdp(world: World, plain: MDP, progress: Progress) -> tuple[MDP, PuzzleStates]:
    """`plain` is the MDP of the same grid with no boxes."""
    from .puzzle_rules import explore

    boxes = np.sort(np.array(world.boxes) @ (world.shape[1], 1)).astype(np.int32)
    starts = np.setdiff1d(plain.starts, boxes)
    is_target = np.zeros(plain.size, np.bool_)
    is_target[[row * world.shape[1] + column for row, column in world.targets]] = True
    grid = (among(world.grid, WALKABLE).ravel(), world.shape[1], is_target, len(world.targets))
    pay = (cell_rewards(world) + world.rewards.bump, float(world.rewards.goal))
    moves = (plain.first, plain.target, plain.chance, plain.reward, plain.tags)
    most_outcomes = int(np.diff(plain.first[::4]).max())

    # Small puzzles should not pay for the tables of a large one, so room is made in steps.
    for room in (4_000, 60_000, MAX_PUZZLE_STATES):
        progress(room / MAX_PUZZLE_STATES / 2)
        cell, arrangement = np.empty(room, np.int32), np.empty(room, np.int32)
        arrangements = np.empty((room + 1, len(boxes)), np.int32)
        arrangements[0] = boxes
        slots = np.full((2, 1 << (2 * room).bit_length()), -1, np.int32)
        first, target = np.empty(4 * room + 1, np.int32), np.empty(room * most_outcomes, np.int32)
        chance, reward, tags = np.empty(len(target)), np.empty(len(target)), np.empty(len(target), np.uint16)
        found = (cell, arrangement, arrangements, slots[0], slots[1])
        size = explore(*moves, *grid, *pay, starts, *found, first, target, chance, reward, tags)
        if size >= 0:
            break
    else:
        raise InputError(
            f"This puzzle has more than the limit of {MAX_PUZZLE_STATES:,} states. Take away a box, or some floor."
        )
    if size == 0:
        raise InputError("This puzzle leaves the agent nowhere to start.")
    count, start = first[4 * size], np.zeros(size)
    start[: len(starts)] = plain.start[starts] / plain.start[starts].sum()
    outcomes = (target[:count], chance[:count], reward[:count], tags[:count])
    mdp = MDP(
        plain.actions, first[: 4 * size + 1], *outcomes, start, np.ones(size, np.bool_), plain.gamma, plain.max_steps
    )
    return mdp, PuzzleStates(world, cell[:size], arrangement[:size], arrangements)
