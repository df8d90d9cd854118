"""Improvements that are too small to see in one step, but can be tried for ever, at γ = 1.

A combination lock opens once in 1e40 tries. Trying then beats giving up by 1e-40, which is lost in rounding, and yet
trying until it opens wins the whole prize. So where values are level, this follows the graph to where they begin to
rise. That is only a guess, and it is taken only where its evaluation is really better.
"""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.progress import Progress
from .chain import ChainValue, chain_value
from .gain_bounds import has_more_gain
from .graph import strong_components, sure_to_reach
from .routes import nearest_first
from .sparse_model import SparseModel

# As shares of a value's scale. A slope begins gently, so some state on it can rise by this much and not fall by that.
_A_RISE, _A_FALL = 1e-13, 1e-10


def with_long_shots(model: SparseModel, policy: Ints, value: ChainValue, in_gain: Bools, progress: Progress) -> Ints:
    """A better policy, or the same one. `in_gain` has the pairs that seem to lose no gain."""
    if value.gain_scale.any():
        guess = _heading_uphill(model, policy, in_gain, value.gain.high, value.gain_scale)
        if not np.array_equal(guess, policy):
            earned, _ = chain_value(model.chain_of(guess), progress)
            is_better = has_more_gain(earned, value)
            if is_better.any():
                return np.where(is_better, guess, policy)

    is_free = in_gain & (model.reward == 0) & value.finite[model.state_of_pair]
    guess = _heading_uphill(model, policy, is_free, value.bias.high, value.bias_scale)
    if np.array_equal(guess, policy):
        return policy
    earned, _ = chain_value(model.chain_of(guess), progress)
    is_better = earned.bias.high - value.bias.high > _A_FALL * (earned.bias_scale + value.bias_scale)
    return np.where((is_better & earned.finite & value.finite) | has_more_gain(earned, value), guess, policy)


def _heading_uphill(model: SparseModel, policy: Ints, allowed: Bools, values: Floats, scale: Floats) -> Ints:
    """The policy, changed in the states that can be sure of a rise in value before any fall."""
    taken = model.pairs_taken(policy)
    if not (allowed & ~taken).any():
        return policy
    lowest, highest = _range_of_next_values(model, values)
    own_value, own_scale = values[model.state_of_pair], scale[model.state_of_pair]
    is_level = allowed & (lowest >= own_value - _A_FALL * own_scale)
    rises = is_level & (highest > own_value + _A_RISE * own_scale)

    # Only the highest rise from each plateau, since another may just lead back to it from a dip.
    plateau = strong_components(model, is_level)[0][model.state_of_pair]
    top = np.full(model.size, -np.inf)
    np.maximum.at(top, plateau[rises], highest[rises])
    climbs = rises & (highest == top[plateau])
    at_the_foot = model.states_with(climbs)

    on_the_way = is_level & ~at_the_foot[model.state_of_pair]
    gets_there, safe = sure_to_reach(model, on_the_way, at_the_foot)
    does_already, _ = sure_to_reach(model, on_the_way & taken, at_the_foot)
    guess = np.where(gets_there & ~does_already, nearest_first(model, safe, at_the_foot).policy, policy)
    return np.where(at_the_foot & ~model.states_with(climbs & taken), model.first_among(climbs), guess)


def _range_of_next_values(model: SparseModel, values: Floats) -> tuple[Floats, Floats]:
    """By pair, the lowest and the highest; 0 for one that is not offered."""
    next_values, begins = values[model.target], model.first_outcome[:-1][model.offered]
    lowest, highest = np.zeros((2, model.pair_count))
    lowest[model.offered] = np.minimum.reduceat(next_values, begins)
    highest[model.offered] = np.maximum.reduceat(next_values, begins)
    return lowest, highest
