"""Choose among equally good actions: take the shortest route to an ending."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Ints
from ..basics.jit import kernel
from ..basics.progress import Progress
from .backups import backward_induction
from .fast_sweeps import sweep
from .graph import UNREACHED, Predecessors, can_end, sure_to_reach, unreached
from .sparse_model import NO_PAIR, Dynamics, SparseModel

_SAME_LENGTH = 1e-7  # expected numbers of steps that differ by less are equal
_STEPS_FOR_GETTING_STUCK = 1000  # it is worse than a detour


class Routes(NamedTuple):
    policy: Ints
    can_end: Bools  # by state


def shortest_routes(
    model: SparseModel, allowed: Bools, progress: Progress, recurrent_pairs: Ints | None = None
) -> Ints:
    """A policy that takes only allowed pairs.

    At γ = 1 it can be optimal never to end. `recurrent_pairs` gives the pair of each state in a recurrent class
    of an optimal policy, and `NO_PAIR` for the rest. Such a state keeps that pair unless it can end for certain;
    any other heads for an ending or for one of those classes.
    """
    has_no_ties = np.count_nonzero(allowed) == np.count_nonzero(model.acting)
    if has_no_ties:
        return model.first_among(allowed)
    staying = np.zeros(model.size, np.bool_)
    if recurrent_pairs is not None and (recurrent_pairs != NO_PAIR).any():
        sure, safe = sure_to_reach(model, allowed, model.terminal)
        staying = (recurrent_pairs != NO_PAIR) & ~sure
        allowed = np.where(sure[model.state_of_pair], safe, allowed & ~staying[model.state_of_pair])
    policy, ending = nearest_first(model, allowed, staying)
    # A discount already prefers the quicker of two routes, so fewest cells will do on a large grid.
    many_ties = np.count_nonzero(allowed) > 1.05 * np.count_nonzero(model.acting)
    if model.is_small or (many_ties and not model.is_discounted):
        moving = ending if model.is_discounted else ~staying
        policy = _fewest_expected_steps(model, allowed, moving, policy, progress)
    return policy if recurrent_pairs is None else np.where(staying, recurrent_pairs, policy)


def nearest_first(model: SparseModel, allowed: Bools, staying: Bools | None = None) -> Routes:
    """Go by breadth-first distance: to a terminal state, or where none can be reached, to a `staying` one."""
    predecessors, distance = Predecessors(model, allowed), unreached(model.size)
    predecessors.search_back(np.flatnonzero(model.terminal), distance)
    ending = distance != UNREACHED
    further_than_any_ending = model.size
    if staying is not None:
        predecessors.search_back(np.flatnonzero(staying), distance, seed_distance=further_than_any_ending)
    distance[distance == UNREACHED] = 2 * further_than_any_ending
    policy = np.empty(model.size, np.int64)
    _head_nearer(model.dynamics, allowed, distance, policy)
    return Routes(policy, ending)


def _fewest_expected_steps(
    model: SparseModel, allowed: Bools, moving: Bools, fallback: Ints, progress: Progress
) -> Ints:
    """Solve the MDP in which each step of a `moving` state costs 1. Where sweeps cannot, keep to `fallback`."""
    is_deterministic = (model.chance == 1).all()
    if is_deterministic:
        return fallback
    kept = np.flatnonzero(allowed & moving[model.state_of_pair])
    walk = model.restricted_to(kept)
    if not walk.acting.any():
        return fallback
    steps = 1 + _STEPS_FOR_GETTING_STUCK * walk.chance_of_entering(model.acting & ~moving)
    walk = replace(walk, reward=-steps, gamma=1.0)
    precision, budget = (1e-12, 4000) if walk.is_small else (1e-4, 1200)
    values = (
        backward_induction(walk).values
        if walk.longest_episode
        else sweep(walk, precision, progress, budget, lure=model.reward[kept]).values
    )
    advantage, _ = walk.advantages(values, np.zeros(walk.size))
    greedy = walk.first_among(advantage >= walk.highest(advantage)[walk.state_of_pair] - _SAME_LENGTH)
    # Sweeps that stop short can leave a pocket whose greedy pairs go round for ever.
    ending = can_end(walk, walk.pairs_taken(greedy))
    return np.where(walk.acting & ending, kept[greedy], fallback)


@kernel
def _head_nearer(dynamics: Dynamics, allowed: Bools, distance: Ints, policy: Ints) -> None:
    """Of the pairs that can get nearer, take the one that gets nearest on average."""
    first_pair, first_outcome, target, chance, _, _ = dynamics
    penalty = 4 * len(policy)  # more than any difference in distance
    for state in range(len(policy)):
        policy[state], least_change = NO_PAIR, np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            if allowed[pair]:
                change, can_get_nearer = 0.0, False
                for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                    change += chance[outcome] * (distance[target[outcome]] - distance[state])
                    can_get_nearer |= distance[target[outcome]] < distance[state]
                change += 0 if can_get_nearer else penalty
                if change < least_change - _SAME_LENGTH:
                    policy[state], least_change = pair, change
