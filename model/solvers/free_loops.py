"""Merge the states that can reach each other for free at γ = 1.

They all have one value: that of the best way out, or 0 for staying. Merged, a safe region of a frozen lake is
one state, where policy iteration would chase ever smaller risks for many rounds.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Ints
from .graph import end_components
from .system import System


@dataclass(frozen=True, eq=False)
class Merged:
    system: System
    leader: Ints  # the state that stands for each original one
    origin: Ints  # each pair's original
    inner: Bools  # the original pairs that move for free within a merged set


def can_pay_for_ever(system: System) -> bool:
    """Whether some loop might pay. Then the time spent within a set counts, and sets cannot be merged."""
    return bool(((system.reward > 0) & (system.expected(~system.acting * 1.0) == 0)).any())


def merge_free_loops(system: System) -> Merged:
    component, inner = end_components(system, system.reward == 0)
    if not inner.any():
        return Merged(system, np.arange(system.size), np.arange(len(inner)), inner)
    leader = np.unique(component, return_index=True)[1][component]
    # One inner pair of each set becomes its way to stay for ever: an ending that pays nothing.
    inner_pairs = np.flatnonzero(inner)
    stays = inner_pairs[np.unique(leader[system.owner[inner_pairs]], return_index=True)[1]]
    origin = np.concatenate([np.flatnonzero(system.offered & ~inner), stays])
    origin = origin[np.argsort(leader[system.owner[origin]], kind="stable")]
    merged = system.select(origin, leader[system.owner[origin]])
    target = np.where(np.repeat(inner[origin], np.diff(merged.first)), system.end, leader[merged.target])
    return Merged(replace(merged, target=target.astype(np.uint32)), leader, origin, inner)
