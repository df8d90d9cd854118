"""Random draws that depend only on the seed, the episode and the step.

So any episode of a million can be replayed alone, work can stop and go on anywhere, and a person who drives
the agent meets the same slips as the policy would. The generator is SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.jit import inlined_kernel, kernel

START, ACTION, OUTCOME, TIE = range(4)  # what a draw is for
_STRIDE = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def stream(seed: int, episode: int) -> np.uint64:
    return _scrambled(_scrambled(np.uint64(seed) + _STRIDE) + np.uint64(episode) * _STRIDE)


@kernel
def draw(source: np.uint64, step: int, purpose: int) -> float:
    """A number from 0 up to 1."""
    bits = _scrambled(source + np.uint64(4 * step + purpose + 1) * _STRIDE)
    return float(np.int64(bits >> np.uint64(11))) / 2.0**53


@inlined_kernel
def pick(chances: Floats, begin: int, end: int, luck: float) -> int:
    """An index from `begin` up to `end`, by its chance."""
    # Counting has no branch to mispredict, and unsigned indices need no test for negative ones.
    picked, total = np.uint64(begin), 0.0
    for index in range(np.uint64(begin), np.uint64(end - 1)):
        total += chances[index]
        picked += np.uint64(total <= luck)
    while chances[picked] == 0:  # rounding has carried it past the last that can happen
        picked -= np.uint64(1)
    return np.int64(picked)  # type: ignore[return-value]


@inlined_kernel
def pick_start(starts: Ints, cumulative: Floats, luck: float) -> int:
    low, high = 0, len(starts) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if cumulative[middle] <= luck else (low, middle)
    return int(starts[low])
