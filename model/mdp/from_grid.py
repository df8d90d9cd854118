"""A gridworld's MDP: its settings laid out as arrays for `grid_rules`."""

from typing import TYPE_CHECKING

import numpy as np

from ..basics.arrays import Floats, Ints
from ..world import DIRECTIONS, EXIT, Kind, World
from ..world.geometry import veered
from ..world.kinds import TERMINAL, UNOCCUPIED, WALKABLE, among
from ..world.parameters import SLIPS
from .finite import MDP, SLIP_TAGS, OutcomeArrays

if TYPE_CHECKING:
    from .grid_rules import Actions, CellSettings, Ground

# The moves, and standing still last.
_STEPS = [*DIRECTIONS.values(), (0, 0)]
_SLIP_TAGS = np.array([SLIP_TAGS[slip] for slip in SLIPS])


def grid_actions(world: World) -> tuple[str, ...]:
    has_exit = world.cells.uses("exit") or (world.reward_on == "leave" and world.has(*TERMINAL))
    return (*world.directions, EXIT) if has_exit else world.directions


def cell_rewards(world: World) -> Floats:
    """What each cell pays, by state."""
    by_kind = np.zeros(128)
    for kind in Kind:
        by_kind[kind] = world.rewards.of_kind(kind)
    rewards = by_kind.take(world.grid.ravel())
    entries = world.cells.columns
    rewards[entry_states(world)[entries.has["reward"]]] = entries.reward[entries.has["reward"]]
    return rewards


def start_chances(world: World) -> Floats:
    """Each cell's chance to be the start, by state."""
    starts = among(world.grid, [Kind.START] if world.has(Kind.START) else WALKABLE)
    weights = starts.ravel().astype(np.float64)
    if not starts.any():
        return weights
    entries = world.cells.columns
    weights[entry_states(world)[entries.has["start_weight"]]] = entries.start_weight[entries.has["start_weight"]]
    weights /= weights.max()  # or the sum could overflow
    weights /= weights.sum()
    return weights


def ground_of(world: World) -> "Ground":
    from .grid_rules import Ground

    return Ground(world.effects, cell_rewards(world), float(world.rewards.bump), world.reward_on == "leave")


def actions_of(world: World) -> "Actions":
    from .grid_rules import Actions

    slipped = [[_STEPS.index(veered(DIRECTIONS[move], slip)) for slip in SLIPS] for move in world.directions]
    return Actions(np.array(_STEPS), np.array(slipped), _SLIP_TAGS, has_exit=EXIT in grid_actions(world))


def settings_of(world: World) -> "CellSettings":
    from .grid_rules import CellSettings

    entries = world.cells.columns
    # Row 0 of each table of settings is for the cells that have no entry.
    entry_of = np.zeros(world.grid.size, np.int32)
    entry_of[entry_states(world)] = np.arange(1, len(entries.at) + 1)
    world_slip = np.array(world.slip.chances)
    return CellSettings(
        entry_of,
        slips=np.vstack([world_slip, np.where(entries.has["slip"][:, None], entries.slip, world_slip)]),
        winds=np.vstack([(0, 0), entries.wind]),
        teleports=np.append(-1, np.where(entries.has["teleport"], _states_at(world, entries.teleport_to), -1)),
        teleport_rewards=np.append(0.0, entries.teleport_reward),
        exits=np.append(np.nan, np.where(entries.has["exit"], entries.exit, np.nan)),
    )


def grid_mdp(world: World) -> MDP:
    """With nothing remembered: doors are open, and there are no coins, keys, boxes or horizon."""
    from .grid_rules import write_outcomes

    actions, settings, size = grid_actions(world), settings_of(world), world.grid.size
    # A move has an outcome for each slip that can happen, and an exit has one.
    slip_counts = np.count_nonzero(settings.slips, axis=1)
    slips_in_all_cells = int(slip_counts[0] * (size - len(world.cells)) + slip_counts[1:].sum())
    out = OutcomeArrays.with_room(size * len(actions), world.moves * slips_in_all_cells + size)
    write_outcomes(ground_of(world), actions_of(world), settings, out)
    return MDP(
        actions=actions,
        **out.trimmed(size * len(actions))._asdict(),
        start=start_chances(world),
        exists=~among(world.grid, UNOCCUPIED).ravel(),
        gamma=float(world.gamma),
        max_steps=world.max_steps,
    )


def entry_states(world: World) -> Ints:
    """The state of each row of `world.cells.columns`."""
    return _states_at(world, world.cells.columns.at)


def _states_at(world: World, positions: Ints) -> Ints:
    rows, columns = positions.T
    return np.asarray(rows * world.shape[1] + columns)
