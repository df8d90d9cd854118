"""A table world's MDP."""

import numpy as np

from ..basics.errors import InputError
from ..world import TableWorld
from .finite import MDP, Tag

# Results are states × actions, so a table whose every state has its own action names grows as a square.
MAX_PAIRS = 10_000_000


def table_mdp(world: TableWorld) -> MDP:
    world.refuse_draft()
    states, actions = world.states, world.actions
    if len(states) * len(actions) > MAX_PAIRS:
        raise InputError(
            f"transitions: {len(states):,} states × {len(actions):,} action names is past the limit of "
            f"{MAX_PAIRS:,}; let states share action names"
        )
    rows, (chance, reward, _) = world.rows, world.numbers
    # The outcomes that can happen, grouped by state-action pair.
    order = rows.by_pair[chance[rows.by_pair] > 0]
    pair, target = (rows.source_states * len(actions) + rows.choices.codes)[order], rows.target_states[order]
    first = np.zeros(len(states) * len(actions) + 1, np.int32)
    np.cumsum(np.bincount(pair, minlength=len(first) - 1), out=first[1:])

    acting = np.arange(len(states)) < len(rows.sources.entries)
    weights = np.zeros(len(states)) if world.start else acting.astype(np.float64)
    weights[[states[name] for name in world.start]] = list(world.start.values())
    weights = weights / weights.max()
    return MDP(
        actions=tuple(actions),
        first=first,
        target=target.astype(np.int32, copy=False),
        chance=chance[order],
        reward=reward[order],
        tags=np.where(acting[target], 0, Tag.EXIT.value).astype(np.uint16),
        start=weights / weights.sum(),
        exists=np.ones(len(states), np.bool_),
        gamma=float(world.gamma),
        max_steps=world.max_steps,
    )
