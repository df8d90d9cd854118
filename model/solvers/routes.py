"""Choose among equally good actions: take the shortest route to an ending."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from ..basics.progress import Progress
from .graph import UNREACHED, Backlinks, sure_to_end, unreached
from .sweeps import sweep
from .system import SMALL, Indices, System


def shortest_routes(system: System, allowed: Bools, progress: Progress, homes: Ints | None = None) -> Ints:
    """One allowed pair for each state that acts.

    At γ = 1, `homes` gives the pair of each state on a loop that is worth staying in for ever, and −1 for the
    rest. Such a state leaves only if it can end for certain; any other goes to an ending or to a home.
    """
    if np.count_nonzero(allowed) == np.count_nonzero(system.acting):
        return system.best_pairs(np.where(allowed, 0.0, -np.inf))
    staying = np.zeros(system.size, np.bool_)
    if homes is not None and (homes >= 0).any():
        sure, safe = sure_to_end(system, allowed)
        staying = (homes >= 0) & ~sure
        allowed = np.where(sure[system.owner], safe, allowed & ~staying[system.owner])
    choice, ending = nearest_first(system, allowed, staying)
    # A discount already prefers the quicker of two routes, so fewest cells will do on a large grid.
    many_ties = np.count_nonzero(allowed) > 1.05 * np.count_nonzero(system.acting)
    if system.size <= SMALL or (many_ties and not system.leak):
        choice = _fewest_steps(system, allowed, ending if system.leak else ~staying, choice, progress)
    return choice if homes is None else np.where(staying, homes, choice)


def nearest_first(system: System, allowed: Bools, staying: Bools | None = None) -> tuple[Ints, Bools]:
    """Pairs that can get nearer to an ending, and on average get nearest; and which states can end at all."""
    backlinks, distance = Backlinks(system, allowed), unreached(system.size)
    backlinks.spread(np.flatnonzero(~system.acting), distance)
    ending = distance != UNREACHED
    if staying is not None:
        backlinks.spread(np.flatnonzero(staying), distance, base=system.size)
    distance[distance == UNREACHED] = 2 * system.size
    choice = np.empty(system.size, np.int64)
    _descend(*system.links, system.chance, allowed, distance, choice)
    return choice, ending


def _fewest_steps(system: System, allowed: Bools, moving: Bools, choice: Ints, progress: Progress) -> Ints:
    """The pairs with the fewest expected steps to an ending, and `choice` where sweeps cannot find them."""
    if (system.chance == 1).all():
        return choice
    kept = np.flatnonzero(allowed & moving[system.owner])
    walk = system.select(kept)
    # Getting stuck is worse than a detour.
    steps = 1 + 1000 * walk.expected((system.acting & ~moving) * 1.0)
    walk = replace(walk, reward=-steps, gamma=1.0)
    precision, budget = (1e-12, 4000) if walk.size <= SMALL else (1e-4, 1200)
    values = sweep(walk, precision, progress, budget).values
    gap = walk.gaps(walk.reward, values, np.zeros(walk.size))[0]
    best = walk.highest(gap)
    if not walk.acting.any():
        return choice
    first_best = walk.best_pairs(np.where(gap >= best[walk.owner] - 1e-7, 0.0, -np.inf))
    # Sweeps that stop short can leave a pocket whose greedy pairs go round for ever.
    ending = Backlinks(walk, walk.chosen(first_best)).reaching(~walk.acting)
    return np.where(walk.acting & ending, kept[first_best], choice)


@kernel
def _descend(
    pairs: Indices, first: Indices, target: Indices, chance: Floats, allowed: Bools, distance: Ints, choice: Ints
) -> None:
    for state in range(len(choice)):
        choice[state], least = -1, np.inf
        for pair in range(pairs[state], pairs[state + 1]):
            if allowed[pair]:
                rise, nearer = 0.0, False
                for outcome in range(first[pair], first[pair + 1]):
                    rise += chance[outcome] * (distance[target[outcome]] - distance[state])
                    nearer |= distance[target[outcome]] < distance[state]
                rise += 0 if nearer else 4 * len(choice)
                if rise < least - 1e-7:
                    choice[state], least = pair, rise
