"""Q from values, and which actions tie."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.jit import kernel
from .system import SMALL, Indices, System

TIE = 1e-9  # of the larger Q's size


class Backup(NamedTuple):
    """By pair."""

    q: Floats  # NaN if not offered
    best: Bools
    sound: Bools  # the best that are also within the given margin of the very best
    residual: float  # the largest difference between a value and its state's highest Q
    largest: float  # the largest sum of the sizes of a Q's terms


def back_up(
    system: System, values: Floats, sizes: Floats, noise: float, margin: float, order: Indices | None = None
) -> Backup:
    """One Bellman backup of finite values.

    `sizes` is what was summed to get each value, and `noise` the share of it that may be error: 1e-17 and
    −1e-17 tie if they are both what is left of 1 − 1. Sizes are handed on in `order`, if there is one.
    """
    count = len(system.reward)
    q, best, sound = np.full(count, np.nan), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    if order is None:
        order = np.flatnonzero(system.acting).astype(np.uint32)
    model = (*system.links, system.chance, system.reward, system.gamma)
    terms = np.empty(int(np.diff(system.pairs).max()))
    # A tiny value may be what is left of a large sum some steps away, against the order.
    suspect = system.size <= SMALL and ((sizes > 0) & (sizes < 1e-12 * sizes.max())).any()
    sizes = sizes.copy()
    for _ in range(20 if suspect else 1):
        residual, largest = _back_up(*model, order, values, sizes, noise, margin, terms, q, best, sound)
    return Backup(q, best, sound, residual, largest)


@kernel
def _back_up(
    pairs: Indices,
    first: Indices,
    target: Indices,
    chance: Floats,
    reward: Floats,
    gamma: float,
    order: Indices,
    values: Floats,
    sizes: Floats,
    noise: float,
    margin: float,
    terms: Floats,
    q: Floats,
    best: Bools,
    sound: Bools,
) -> tuple[float, float]:
    residual = largest = 0.0
    for index in range(len(order)):
        state = order[index]
        discount = 1.0 if state == len(values) - 1 else gamma
        top, top_terms = -np.inf, 0.0
        for pair in range(pairs[state], pairs[state + 1]):
            if first[pair] < first[pair + 1]:
                onward = size = 0.0
                for outcome in range(first[pair], first[pair + 1]):
                    onward += chance[outcome] * values[target[outcome]]
                    size += chance[outcome] * sizes[target[outcome]]
                q[pair] = reward[pair] + discount * onward
                terms[pair - pairs[state]] = size = abs(reward[pair]) + discount * size
                if q[pair] > top:
                    top, top_terms = q[pair], size
        for pair in range(pairs[state], pairs[state + 1]):
            width = max(TIE * max(abs(top), abs(q[pair])), noise * max(top_terms, terms[pair - pairs[state]]))
            best[pair] = top - q[pair] <= width
            sound[pair] = top - q[pair] <= min(width, margin)
            if best[pair]:
                sizes[state] = max(sizes[state], terms[pair - pairs[state]])
        residual, largest = max(residual, abs(top - values[state])), max(largest, top_terms)
    return residual, largest
