"""Q from values, with the Bellman residual and the rule for which actions tie.

The scale of a sum is the sum of its terms' absolute values. Rounding error is a share of the scale, not of the
sum: 1e-17 and −1e-17 tie if both are what is left of 1 − 1, but not if each is a far goal's discounted reward.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.jit import kernel
from .result import TIE
from .sparse_model import Dynamics, Indices, SparseModel

ROUNDING = 4 * float(np.finfo(float).eps)  # the rounding error of a sum, as a share of its scale
UNDERFLOWING = 1e-305  # far from any reward, values are too small for a float to keep their digits


class TieRule(NamedTuple):
    noise: float = 1e-14  # the share of a Q's scale that may be error
    margin: float = 0.0  # the most that a policy may give away in one step


_FOR_EXACT_VALUES = TieRule()


class Backup(NamedTuple):
    """The arrays are by state-action pair."""

    q: Floats  # NaN if not offered
    best: Bools  # those that tie for the highest Q of their state
    within_margin: Bools  # the best that are also within the rule's margin of the highest Q
    residual: float  # the largest difference between a value and its state's highest Q
    largest_scale: float  # of a state's highest Q
    is_settled: bool  # whether every such difference is within the noise of its own state's scale


def back_up(
    model: SparseModel, values: Floats, scales: Floats, ties: TieRule = _FOR_EXACT_VALUES, order: Indices | None = None
) -> Backup:
    """One Bellman backup of finite values. The scale of each is handed on to its predecessors, in `order` if given."""
    if order is None:
        order = np.flatnonzero(model.acting).astype(np.uint32)
    work = _Work.for_model(model, scales.copy(), in_place=False)
    # A tiny value may be what is left of a large sum some steps away. Each repeat hands scales on one step further.
    may_have_cancelled = model.is_small and ((scales > 0) & (scales < 1e-12 * scales.max())).any()
    for _ in range(20 if may_have_cancelled else 1):
        residual, largest_scale, is_settled = _back_up(model.dynamics, order, values, ties, work)
    return Backup(work.q, work.best, work.within_margin, residual, largest_scale, is_settled)


class Induced(NamedTuple):
    values: Floats
    scales: Floats
    backup: Backup


def backward_induction(model: SparseModel, ties: TieRule = _FOR_EXACT_VALUES) -> Induced:
    """Where every outcome leads to a later state, one backup of each state, from the last, gives its exact value."""
    last_first = np.flatnonzero(model.acting)[::-1].astype(np.uint32)
    values, work = np.zeros(model.size), _Work.for_model(model, np.zeros(model.size), in_place=True)
    _, largest_scale, _ = _back_up(model.dynamics, last_first, values, ties, work)
    return Induced(values, work.value_scales, Backup(work.q, work.best, work.within_margin, 0.0, largest_scale, True))


class _Work(NamedTuple):
    """The arrays that the kernel writes."""

    q: Floats
    best: Bools
    within_margin: Bools
    value_scales: Floats  # by state
    q_scales: Floats  # by action, for the state in hand
    in_place: bool  # whether it writes the values too

    @classmethod
    def for_model(cls, model: SparseModel, value_scales: Floats, in_place: bool) -> "_Work":
        best, within_margin = np.zeros((2, model.pair_count), np.bool_)
        q, q_scales = np.full(model.pair_count, np.nan), np.empty(model.most_pairs)
        return cls(q, best, within_margin, value_scales, q_scales, in_place)


@kernel
def _back_up(
    dynamics: Dynamics, order: Indices, values: Floats, ties: TieRule, work: _Work
) -> tuple[float, float, bool]:
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    q, best, within_margin, value_scales, q_scales, in_place = work
    noise, margin = ties
    restart = len(values) - 1
    residual, largest_scale, is_settled = 0.0, 0.0, True
    for index in range(len(order)):
        state = order[index]
        discount = 1.0 if state == restart else gamma
        highest, highest_scale = -np.inf, 0.0
        for pair in range(first_pair[state], first_pair[state + 1]):
            if first_outcome[pair] < first_outcome[pair + 1]:
                next_value = next_scale = 0.0
                for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                    next_value += chance[outcome] * values[target[outcome]]
                    next_scale += chance[outcome] * value_scales[target[outcome]]
                q[pair] = reward[pair] + discount * next_value
                scale = abs(reward[pair]) + discount * next_scale
                q_scales[pair - first_pair[state]] = scale
                if q[pair] > highest:
                    highest, highest_scale = q[pair], scale
        for pair in range(first_pair[state], first_pair[state + 1]):
            scale = q_scales[pair - first_pair[state]]
            tie_width = max(TIE * max(abs(highest), abs(q[pair])), noise * max(highest_scale, scale), UNDERFLOWING)
            shortfall = highest - q[pair]  # NaN if the pair is not offered, which fails both tests
            best[pair] = shortfall <= tie_width
            within_margin[pair] = shortfall <= min(tie_width, margin)
            if best[pair]:
                value_scales[state] = max(value_scales[state], scale)
        residual = max(residual, abs(highest - values[state]))
        largest_scale = max(largest_scale, highest_scale)
        is_settled &= abs(highest - values[state]) <= noise * highest_scale
        if in_place:
            values[state] = highest
    return residual, largest_scale, is_settled
