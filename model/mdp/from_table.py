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
    source = np.array([states[entry.source] for entry in world.transitions])
    pair = source * len(actions) + [actions[entry.action] for entry in world.transitions]
    chance = np.array(world.chances)
    # The outcomes that can happen, grouped by state-action pair.
    order = np.argsort(pair, kind="stable")
    order = order[chance[order] > 0]
    target = np.array([states[entry.to] for entry in world.transitions], np.int32)[order]

    acting = np.bincount(source, minlength=len(states)) > 0
    weights = np.array([world.start.get(name, 0.0) for name in states]) if world.start else acting.astype(np.float64)
    weights = weights / weights.max()
    return MDP(
        actions=tuple(actions),
        first=np.searchsorted(pair[order], np.arange(len(states) * len(actions) + 1)).astype(np.int32),
        target=target,
        chance=chance[order],
        reward=np.array([entry.reward for entry in world.transitions], np.float64)[order],
        tags=np.where(acting[target], 0, Tag.EXIT.value).astype(np.uint16),
        start=weights / weights.sum(),
        exists=np.ones(len(states), np.bool_),
        gamma=float(world.gamma),
        max_steps=world.max_steps,
    )
