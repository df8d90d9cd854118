"""Value iteration for models in which every state is a few steps from every other, such as a random table.

There, the differences between values settle in a few dozen sweeps, and what is slow is their common level, which
creeps up by a factor γ a sweep. So it is jumped to. Like `fast_sweeps`, this promises nothing: its callers check.
"""

import math

import numpy as np

from ..basics.arrays import Floats
from ..basics.jit import fused_kernel, kernel
from ..basics.progress import Progress
from .sparse_model import Dynamics, Graph, SparseModel

_STEPS, _MANY_STATES = 6, 250  # a king on a flat grid can reach 169 cells in six steps
_MOST_SWEEPS = 600
_SWEEPS_BETWEEN_CHECKS = 60


def mixes_fast(model: SparseModel) -> bool:
    """Whether a few steps lead to many states. A grid whose cliffs lead to many starts does not count."""
    if model.size < _MANY_STATES or model.acting[model.restart]:
        return False
    samples = [model.size * eighths // 8 for eighths in (1, 4, 7)]
    return sum(_reaches_many(model.graph, state) for state in samples) >= 2


def sweep_and_jump(model: SparseModel, precision: float, progress: Progress) -> Floats | None:
    """Values that a sweep changes by `precision` of the largest at most; `None` if they are too slow to come."""
    values, before = np.zeros(model.size), np.zeros(model.size)
    never_ends = model.is_discounted and model.acting[: model.end].all() and model.target.max() < model.end
    last_total = last_rate = math.nan
    doubt_at_last_check = math.inf
    for done in range(_MOST_SWEEPS):
        progress(done / _MOST_SWEEPS)
        values, before = before, values
        lowest, highest, total, largest_value = _sweep(model.dynamics, before, values)
        # With no ending, every later change lies between these two, times γ for each sweep (MacQueen, 1966).
        doubt = highest - lowest if never_ends else max(-lowest, highest)
        if doubt <= precision * largest_value:
            if never_ends:
                values[: model.end] += (lowest + highest) / 2 * model.gamma / model.one_minus_gamma
            return values
        if done % _SWEEPS_BETWEEN_CHECKS == 0:
            if doubt > doubt_at_last_check / 2:
                return None
            doubt_at_last_check = doubt
        if not never_ends:
            # Endings make the changes shrink faster than γ. Once their rate is steady, sum the series (Aitken, 1926).
            rate = total / last_total if last_total else math.nan
            if 0 < rate < 1 and abs(rate - last_rate) < 1e-3 * (1 - rate):
                values += (values - before) * (rate / (1 - rate))
                total = rate = math.nan
            last_total, last_rate = total, rate
    return None


@kernel
def _reaches_many(graph: Graph, origin: int) -> bool:
    first_pair, first_outcome, target = graph
    found, is_found = np.full(_MANY_STATES, origin), np.zeros(len(first_pair), np.bool_)
    done, count, is_found[origin] = 0, 1, True
    for _ in range(_STEPS):
        for state in found[done:count]:
            done += 1
            for outcome in range(first_outcome[first_pair[state]], first_outcome[first_pair[state + 1]]):
                if not is_found[target[outcome]]:
                    found[count], is_found[target[outcome]] = target[outcome], True
                    count += 1
                    if count == _MANY_STATES:
                        return True
    return False


@fused_kernel
def _sweep(dynamics: Dynamics, before: Floats, values: Floats) -> tuple[float, float, float, float]:
    """One synchronous sweep. Returns the lowest, the highest and the total change, and the largest value."""
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    lowest, highest, total, largest_value = np.inf, -np.inf, 0.0, 0.0
    for state in range(len(values)):
        best = -np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            onward = 0.0
            for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                onward += chance[outcome] * before[target[outcome]]
            if first_outcome[pair] < first_outcome[pair + 1]:
                best = max(best, reward[pair] + gamma * onward)
        if best > -np.inf:
            values[state], change = best, best - before[state]
            lowest, highest, total = min(lowest, change), max(highest, change), total + change
            largest_value = max(largest_value, abs(best))
    return lowest, highest, total, largest_value
