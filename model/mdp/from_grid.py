"""A gridworld's MDP: its settings laid out as arrays for `grid_rules`."""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..world import DIRECTIONS, EXIT, Kind, World
from ..world.geometry import veered
from ..world.kinds import TERMINAL, UNOCCUPIED, WALKABLE, among
from ..world.parameters import SLIPS
from .finite import MDP, SLIP_TAGS

# The moves, and standing still last.
_STEPS = [*DIRECTIONS.values(), (0, 0)]
_SLIPPED = np.array([[_STEPS.index(veered(move, slip)) for slip in SLIPS] for move in DIRECTIONS.values()])


def grid_actions(world: World) -> tuple[str, ...]:
    exits = world.cells.uses("exit") or (world.reward_on == "leave" and among(world.grid, TERMINAL).any())
    return (*list(DIRECTIONS)[: world.moves], *([EXIT] if exits else []))


def cell_rewards(world: World) -> Floats:
    """What each cell pays, by state."""
    by_kind = np.zeros(128)
    for kind in Kind:
        by_kind[kind] = world.rewards.of_kind(kind)
    rewards = by_kind.take(world.grid.ravel())
    entries = world.cells.columns
    rewards[_entry_states(world)[entries.has["reward"]]] = entries.reward[entries.has["reward"]]
    return rewards


def start_chances(world: World) -> Floats:
    """Each cell's chance to be the start, by state."""
    starts = among(world.grid, [Kind.START] if world.has(Kind.START) else WALKABLE)
    weights = starts.ravel().astype(np.float64)
    if not starts.any():
        return weights
    entries = world.cells.columns
    weights[_entry_states(world)[entries.has["start_weight"]]] = entries.start_weight[entries.has["start_weight"]]
    weights /= weights.max()  # or the sum could overflow
    weights /= weights.sum()
    return weights


def grid_mdp(world: World) -> MDP:
    from .grid_rules import write_outcomes

    actions, entries, size = grid_actions(world), world.cells.columns, world.grid.size
    # Row 0 of each table of settings is for the cells that have no entry.
    entry_of = np.zeros(size, np.int32)
    entry_of[_entry_states(world)] = np.arange(1, len(entries.at) + 1)
    world_slip = np.array(world.slip.chances)
    slips = np.vstack([world_slip, np.where(entries.has["slip"][:, None], entries.slip, world_slip)])
    teleports = np.where(entries.has["teleport"], entries.teleport_to @ (world.shape[1], 1), -1)

    slip_counts = np.count_nonzero(slips, axis=1)
    room = size + world.moves * int(slip_counts[0] * (size - len(entries.at)) + slip_counts[1:].sum())
    first = np.empty(size * len(actions) + 1, np.int32)
    target, tags = np.empty(room, np.int32), np.empty(room, np.uint16)
    chance, reward = np.empty(room), np.empty(room)
    count = write_outcomes(
        world.grid.copy(),  # one type for the compiler, whatever array the world was made from
        cell_rewards(world),
        float(world.rewards.bump),
        world.reward_on == "leave",
        np.array(_STEPS),
        _SLIPPED[: world.moves],
        np.array([SLIP_TAGS[slip] for slip in SLIPS]),
        len(actions) > world.moves,
        entry_of,
        slips,
        np.vstack([(0, 0), entries.wind]),
        np.append(-1, teleports),
        np.append(0.0, entries.teleport_reward),
        np.append(np.nan, np.where(entries.has["exit"], entries.exit, np.nan)),
        first,
        target,
        chance,
        reward,
        tags,
    )
    return MDP(
        actions=actions,
        first=first,
        target=target[:count],
        chance=chance[:count],
        reward=reward[:count],
        tags=tags[:count],
        start=start_chances(world),
        exists=~among(world.grid, UNOCCUPIED).ravel(),
        gamma=float(world.gamma),
        max_steps=world.max_steps,
    )


def _entry_states(world: World) -> Ints:
    return np.asarray(world.cells.columns.at @ (world.shape[1], 1))
