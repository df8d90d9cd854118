"""A good start for policy iteration on a large grid. It promises nothing.

Sweeps are slow to find what a loop is worth, and policy iteration is slow to spread the news of a better one: a step in
each round. Taken in turns, each makes up for the other.
"""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.progress import Progress, part
from .chain import chain_value
from .fast_sweeps import sweep, sweep_plainly, sweep_precision
from .routes import nearest_first
from .sparse_model import SparseModel

_SWEEPS_A_ROUND = 100  # which take about half as long as its elimination
_MOST_ROUNDS = 8
_NEAR_ENOUGH = 1e-9  # as a share of each value's scale, since policy iteration improves the smallest values too
_NEARLY_ONE = 0.99999


def greedy_pairs(model: SparseModel, values: Floats) -> Bools:
    advantage, _ = model.advantages(values, np.zeros(model.size))
    good_enough = model.highest(advantage) - 1e-14 * np.abs(values)
    return (advantage >= good_enough[model.state_of_pair]) & model.offered


def looked_ahead(model: SparseModel, values: Floats, progress: Progress) -> Floats:
    """Values nearer the optimum than these. At γ = 1 it gives up on meeting an infinite one."""
    for done in range(_MOST_ROUNDS):
        this_round = part(progress, done / _MOST_ROUNDS, (done + 1) / _MOST_ROUNDS)
        policy = nearest_first(model, greedy_pairs(model, values)).policy
        earned = chain_value(model.chain_of(policy), this_round)[0]
        if not earned.finite.all():
            break
        values = sweep_plainly(model, earned.bias.high, _SWEEPS_A_ROUND, part(this_round, 1, 1))
        if (np.abs(values - earned.bias.high) <= _NEAR_ENOUGH * earned.bias_scale).all():
            break
    return values


def with_a_slight_discount(model: SparseModel, progress: Progress) -> tuple[SparseModel, Floats]:
    """For γ = 1 where a loop may pay, so that sweeps would never end. Its best policies are nearly the same."""
    discounted = replace(model, gamma=_NEARLY_ONE)
    swept = sweep(discounted, sweep_precision(discounted), part(progress, 0, 0.1), 2 * _SWEEPS_A_ROUND)
    return discounted, swept.values if swept.converged else looked_ahead(
        discounted, swept.values, part(progress, 0.1, 1)
    )
