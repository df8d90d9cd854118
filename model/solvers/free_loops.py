"""Merge the states that can reach each other for free at γ = 1: the end components of the pairs of zero reward.

The states of one such component all have one value: that of the best way out, or 0 for staying. Merged, a safe
region of a frozen lake is one state, where policy iteration would chase ever smaller risks for many rounds.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Ints
from .graph import end_components, strong_components
from .sparse_model import SparseModel


@dataclass(frozen=True, eq=False)
class Merged:
    model: SparseModel
    representative: Ints  # for each original state, the one that stands for its component
    original_pair: Ints  # for each pair of the merged model
    free_pairs: Bools  # the original pairs that move for free within a component


def can_pay_for_ever(model: SparseModel) -> bool:
    """Whether some loop might pay. Then the time spent within a component counts, and it cannot be merged."""
    never_ends = model.chance_of_entering(model.terminal) == 0
    pays_and_goes_on = (model.reward > 0) & never_ends
    if not pays_and_goes_on.any():
        return False
    _, leaving = strong_components(model, model.offered & never_ends)  # as the taking of a coin does
    return bool((pays_and_goes_on & ~leaving).any())


def merge_free_loops(model: SparseModel) -> Merged:
    return merge_components(model, *end_components(model, model.reward == 0))


def merge_plateaus(model: SparseModel, plateaus: list[Bools]) -> Merged:
    """As if the states of each could reach each other for free. That lowers no value, so it gives an upper bound."""
    component, stays_on_one = np.arange(model.size), np.zeros(model.pair_count, np.bool_)
    for plateau in plateaus:
        component[plateau] = plateau.argmax()
        stays_on_one |= plateau[model.state_of_pair] & (model.chance_of_entering(~plateau) == 0)
    return merge_components(model, component, stays_on_one & model.offered & (model.reward <= 0))


def merge_components(model: SparseModel, component: Ints, free_pairs: Bools) -> Merged:
    """`free_pairs` are those that stay within a component."""
    if not free_pairs.any():
        return Merged(model, np.arange(model.size), np.arange(model.pair_count), free_pairs)
    _, firsts, labels = np.unique(component, return_index=True, return_inverse=True)
    representative = firsts[labels]

    def merged_state(pairs: Ints) -> Ints:
        return representative[model.state_of_pair[pairs]]

    # One free pair of each component becomes its way to stay for ever: an ending that pays its reward, once.
    free = np.flatnonzero(free_pairs)
    ways_to_stay = free[_first_of_each(merged_state(free))]
    kept = np.concatenate([np.flatnonzero(model.offered & ~free_pairs), ways_to_stay])
    kept = kept[np.argsort(merged_state(kept), kind="stable")]
    merged = model.restricted_to(kept, merged_state(kept))
    outcome_stays = np.repeat(free_pairs[kept], np.diff(merged.first_outcome))
    target = np.where(outcome_stays, model.end, representative[merged.target])
    return Merged(replace(merged, target=target.astype(np.uint32)), representative, kept, free_pairs)


def _first_of_each(labels: Ints) -> Ints:
    """Where each distinct label first occurs."""
    return np.unique(labels, return_index=True)[1]
