"""Random draws that depend only on the seed, the episode and the step.

So any episode of a million can be replayed alone, work can stop and go on anywhere, and a person who drives
the agent meets the same slips as the policy would. The generator is SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from ..basics.arrays import Floats
from .compiled import helper

# Each step has one draw for each of these purposes.
_PURPOSES = 4
START, ACTION, OUTCOME, TIE = range(_PURPOSES)
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)


@helper
def _scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def random_stream(seed: int, episode: int) -> np.uint64:
    """What all the draws of one episode are made from."""
    return _scrambled(_scrambled(np.uint64(seed) + _INCREMENT) + np.uint64(episode) * _INCREMENT)


@helper
def uniform(stream: np.uint64, t: int, purpose: int) -> float:
    """A number from 0 up to 1."""
    bits = _scrambled(stream + np.uint64(_PURPOSES * t + purpose + 1) * _INCREMENT)
    return float(np.int64(bits >> np.uint64(11))) / 2.0**53  # a float holds 53 bits


@helper
def pick(chances: Floats, begin: int, end: int, drawn: float) -> int:
    """An index from `begin` up to `end`, by its chance: the first at which the chances add up to more than `drawn`."""
    # Counting has no branch to mispredict, and unsigned indices need no test for negative ones.
    picked, total = np.uint64(begin), 0.0
    for index in range(np.uint64(begin), np.uint64(end - 1)):
        total += chances[index]
        picked += np.uint64(total <= drawn)
    while chances[picked] == 0:  # rounding has carried it past the last that can happen
        picked -= np.uint64(1)
    return np.int64(picked)  # type: ignore[return-value]
