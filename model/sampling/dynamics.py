"""An MDP as kernels take it, and the sampling of one step from it."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..mdp import MDP
from ..mdp.finite import ENDS
from .compiled import helper
from .draws import ACTION, OUTCOME, START, pick, uniform

_ENDS = ENDS.value


class Dynamics(NamedTuple):
    """p(s′, r | s, a), in the arrays that `MDP` describes."""

    first: Ints
    target: Ints
    chance: Floats
    reward: Floats
    tags: Ints
    starts: Ints
    cumulative_start: Floats  # the chance of each of `starts` or an earlier one
    state_count: int
    action_count: int
    gamma: float
    max_steps: int


def dynamics_of(mdp: MDP) -> Dynamics:
    outcomes = (mdp.first, mdp.target, mdp.chance, mdp.reward, mdp.tags)
    starts = (mdp.starts, mdp.start[mdp.starts].cumsum())
    return Dynamics(*outcomes, *starts, mdp.size, len(mdp.actions), float(mdp.gamma), mdp.max_steps)


@helper
def is_offered(mdp: Dynamics, state: int, action: int) -> bool:
    pair = state * mdp.action_count + action
    return bool(mdp.first[pair] < mdp.first[pair + 1])


@helper
def is_terminal(mdp: Dynamics, state: int) -> bool:
    """Whether the state offers no action."""
    return bool(mdp.first[state * mdp.action_count] == mdp.first[(state + 1) * mdp.action_count])


@helper
def draw_start(mdp: Dynamics, stream: np.uint64, t: int) -> int:
    """A state from the start distribution, found by bisection."""
    drawn = uniform(stream, t, START)
    low, high = 0, len(mdp.starts) - 1
    while low < high:
        middle = (low + high) // 2
        if mdp.cumulative_start[middle] <= drawn:
            low = middle + 1
        else:
            high = middle
    return int(mdp.starts[low])


@helper
def draw_action(mdp: Dynamics, stream: np.uint64, t: int, policy: Floats, state: int) -> int:
    """A ~ π(· | state). `policy` is the table of states × actions, flattened."""
    row = state * mdp.action_count
    return pick(policy, row, row + mdp.action_count, uniform(stream, t, ACTION)) - row


@helper
def draw_outcome(mdp: Dynamics, stream: np.uint64, t: int, state: int, action: int) -> tuple[int, float, int, int]:
    """S′, R ~ p(·, · | state, action), then the outcome's tags and its index."""
    pair = np.uint64(state * mdp.action_count + action)  # unsigned indices need no test for negative ones
    begin, end = mdp.first[pair], mdp.first[pair + np.uint64(1)]
    outcome = np.uint64(pick(mdp.chance, begin, end, uniform(stream, t, OUTCOME)))
    next_state = mdp.target[outcome]
    if next_state > mdp.state_count:  # `MDP.restart`
        next_state = draw_start(mdp, stream, t + 1)
    return next_state, mdp.reward[outcome], mdp.tags[outcome], np.int64(outcome)  # type: ignore[return-value]


@helper
def ends_episode(tags: int) -> bool:
    return tags & _ENDS != 0
