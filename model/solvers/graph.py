"""What can lead where, whatever the chances."""

import numpy as np

from ..basics.arrays import Bools, Ints
from ..basics.jit import kernel
from .system import Indices, System

UNREACHED = -1


class Backlinks:
    """For each state, the states that have an allowed pair which can lead to it."""

    def __init__(self, system: System, allowed: Bools) -> None:
        self._system = system
        self._bounds = np.zeros(system.size + 2, np.uint32)
        self._sources = np.empty(len(system.target), np.uint32)
        _link_back(*system.links, allowed, self._bounds, self._sources, np.empty(system.size, np.int32))

    def spread(self, seeds: Ints, distance: Ints, base: int = 0) -> Ints:
        """Search back from `seeds` over `UNREACHED` states, filling in `distance`; return them as found."""
        queue = np.empty(len(distance), np.uint32)
        queue[: len(seeds)], distance[seeds] = seeds, base
        return queue[: _spread(self._bounds, self._sources, queue, len(seeds), distance)]

    def reaching(self, goals: Bools) -> Bools:
        """The states that can reach one of `goals`, themselves included."""
        distance = unreached(len(goals))
        self.spread(np.flatnonzero(goals), distance)
        return np.asarray(distance != UNREACHED)

    def avoid(self, lost: Bools, allowed: Bools) -> None:
        """Disallow pairs that can lead to a `lost` state. States left with no pair are lost in turn."""
        queue = np.empty(len(lost), np.uint32)
        count = int(np.count_nonzero(lost))
        queue[:count] = np.flatnonzero(lost)
        allowed[lost[self._system.owner]] = False
        _avoid(*self._system.links, self._bounds, self._sources, queue, count, lost.copy(), allowed)


def unreached(size: int) -> Ints:
    return np.full(size, UNREACHED, np.int32)


def reached_from(system: System, allowed: Bools, sources: Bools) -> Bools:
    """The states that allowed pairs can lead to from `sources`, those included."""
    queue, reached = np.empty(system.size, np.uint32), sources.copy()
    count = int(np.count_nonzero(sources))
    queue[:count] = np.flatnonzero(sources)
    _advance(*system.links, allowed, queue, count, reached)
    return reached


def components(system: System, allowed: Bools) -> tuple[Ints, Bools]:
    """Each state's strongly connected component, and which allowed pairs can leave theirs."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    kept = np.flatnonzero(allowed)
    part = system.select(kept)
    bounds = part.first[part.pairs].astype(np.int32)
    links = csr_array((np.ones(len(part.target)), part.target.astype(np.int32), bounds), (system.size,) * 2)
    links.sum_duplicates()
    component = connected_components(links, connection="strong")[1]
    pair = np.repeat(kept, np.diff(part.first))
    leaving = np.zeros(len(allowed), np.bool_)
    leaving[pair[component[part.target] != component[system.owner[pair]]]] = True
    return component, leaving


def end_components(system: System, allowed: Bools) -> tuple[Ints, Bools]:
    """The largest sets that allowed pairs can wander in for ever: a label for each state, and those pairs."""
    inner = allowed & system.offered
    backlinks = Backlinks(system, inner)
    while True:
        backlinks.avoid(np.bincount(system.owner[inner], minlength=system.size) == 0, inner)
        if not inner.any():
            return np.arange(system.size), inner
        component, leaving = components(system, inner)
        if not leaving.any():
            return component, inner
        inner &= ~leaving


def sure_to_end(system: System, allowed: Bools) -> tuple[Bools, Bools]:
    """The states from which allowed pairs can end the episode for certain, and the pairs that keep that so."""
    safe = allowed.copy()
    while True:
        backlinks = Backlinks(system, safe)
        sure = backlinks.reaching(~system.acting)
        before = np.count_nonzero(safe)
        backlinks.avoid(~sure, safe)
        if np.count_nonzero(safe) == before:
            return sure, safe


@kernel
def _link_back(
    pairs: Indices, first: Indices, target: Indices, allowed: Bools, bounds: Indices, sources: Indices, seen: Ints
) -> None:
    """A counting sort: the first pass counts each state's sources, and the second places them."""
    for placing in range(2):
        for state in range(len(seen)):
            seen[state] = -1
        for state in range(len(seen)):
            for pair in range(pairs[state], pairs[state + 1]):
                if allowed[pair]:
                    for outcome in range(first[pair], first[pair + 1]):
                        to = target[outcome]
                        if seen[to] != state:
                            seen[to] = state
                            if placing:
                                sources[bounds[to + 1]] = state
                            bounds[to + 2 - placing] += 1
        if not placing:
            for state in range(len(seen)):
                bounds[state + 2] += bounds[state + 1]


@kernel
def _spread(bounds: Indices, sources: Indices, queue: Indices, count: int, distance: Ints) -> int:
    done = 0
    while done < count:
        state = queue[done]
        done += 1
        for link in range(bounds[state], bounds[state + 1]):
            if distance[sources[link]] == UNREACHED:
                distance[sources[link]], queue[count] = distance[state] + 1, sources[link]
                count += 1
    return count


@kernel
def _advance(
    pairs: Indices, first: Indices, target: Indices, allowed: Bools, queue: Indices, count: int, reached: Bools
) -> None:
    done = 0
    while done < count:
        state = queue[done]
        done += 1
        for pair in range(pairs[state], pairs[state + 1]):
            if allowed[pair]:
                for outcome in range(first[pair], first[pair + 1]):
                    if not reached[target[outcome]]:
                        reached[target[outcome]], queue[count] = True, target[outcome]
                        count += 1


@kernel
def _avoid(
    pairs: Indices,
    first: Indices,
    target: Indices,
    bounds: Indices,
    sources: Indices,
    queue: Indices,
    count: int,
    lost: Bools,
    allowed: Bools,
) -> None:
    done = 0
    while done < count:
        state = queue[done]
        done += 1
        for link in range(bounds[state], bounds[state + 1]):
            source = sources[link]
            if lost[source]:
                continue
            stuck = True
            for pair in range(pairs[source], pairs[source + 1]):
                if allowed[pair]:
                    for outcome in range(first[pair], first[pair + 1]):
                        if lost[target[outcome]]:
                            allowed[pair] = False
                    stuck = stuck and not allowed[pair]
            if stuck:
                lost[source], queue[count] = True, source
                count += 1
