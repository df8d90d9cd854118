"""What can lead where, whatever the chances. `allowed` is always a mask of the state-action pairs that may be taken."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Ints
from ..basics.jit import kernel
from .sparse_model import Graph, Indices, SparseModel

UNREACHED = -1


class _Reversed(NamedTuple):
    """The predecessors of state s are those from `first[s]` up to `first[s + 1]`."""

    first: Indices
    predecessors: Indices


class _Queue(NamedTuple):
    """For a breadth-first search: room for every state, with the first `length` filled in."""

    states: Indices
    length: int


class _DepthFirst(NamedTuple):
    """Room for a depth-first search. The last four are by state."""

    path: Indices  # the states from the root to the one in hand
    waiting: Indices  # the states that have been found, and have no component yet
    found_at: Indices  # counted from 1
    earliest: Indices  # the least `found_at` of the waiting states that it is known to reach
    pair: Indices  # how far the search has got through its pairs
    outcome: Indices  # and their outcomes


def _queue_of(seeds: Ints, room: int) -> _Queue:
    states = np.empty(room, np.uint32)
    states[: len(seeds)] = seeds
    return _Queue(states, len(seeds))


class Predecessors:
    """For each state, the states that have an allowed pair which can lead to it."""

    def __init__(self, model: SparseModel, allowed: Bools) -> None:
        self._model = model
        self._reversed = _Reversed(np.zeros(model.size + 2, np.uint32), np.empty(len(model.target), np.uint32))
        _reverse(model.graph, allowed, self._reversed, np.empty(model.size, np.int32))

    def search_back(self, seeds: Ints, distance: Ints, seed_distance: int = 0) -> Ints:
        """Search breadth-first over `UNREACHED` states, filling in `distance`; return the states as found."""
        queue = _queue_of(seeds, len(distance))
        distance[seeds] = seed_distance
        found = _search_back(self._reversed, queue, distance)
        return queue.states[:found]

    def reaching(self, goals: Bools) -> Bools:
        """The states that can reach one of `goals`, themselves included."""
        distance = unreached(len(goals))
        self.search_back(np.flatnonzero(goals), distance)
        return np.asarray(distance != UNREACHED)

    def avoid(self, avoided: Bools, allowed: Bools) -> None:
        """Disallow the pairs that can lead to an `avoided` state. A state left with no pair is avoided in turn."""
        queue = _queue_of(np.flatnonzero(avoided), len(avoided))
        allowed[avoided[self._model.state_of_pair]] = False
        _avoid(self._model.graph, self._reversed, queue, avoided.copy(), allowed)


def unreached(size: int) -> Ints:
    """Distances before any search."""
    return np.full(size, UNREACHED, np.int32)


def can_end(model: SparseModel, allowed: Bools) -> Bools:
    """The states from which allowed pairs can lead to a terminal state."""
    return Predecessors(model, allowed).reaching(model.terminal)


def reached_from(model: SparseModel, allowed: Bools, sources: Bools) -> Bools:
    """The states that allowed pairs can lead to from `sources`, those included."""
    reached = sources.copy()
    _search_forward(model.graph, allowed, _queue_of(np.flatnonzero(sources), model.size), reached)
    return reached


def strong_components(model: SparseModel, allowed: Bools) -> tuple[Ints, Bools]:
    """Each state's strongly connected component, and which allowed pairs can leave theirs.

    A component's number is higher than those of the components that it can lead to.
    """
    component, leaving = unreached(model.size), np.zeros(len(allowed), np.bool_)
    search = _DepthFirst(*np.zeros((6, model.size), np.uint32))
    _number_components(model.graph, allowed, search, component)
    _mark_leaving(model.graph, allowed, component, leaving)
    return component, leaving


def end_components(model: SparseModel, allowed: Bools) -> tuple[Ints, Bools]:
    """The maximal end components: the largest sets of states that allowed pairs can wander over for ever.

    Returns a label for each state, and the pairs that stay inside a component.
    """
    inside = allowed & model.offered
    predecessors = Predecessors(model, inside)
    while True:
        predecessors.avoid(~model.states_with(inside), inside)
        if not inside.any():
            return np.arange(model.size), inside
        component, leaving = strong_components(model, inside)
        if not leaving.any():
            return component, inside
        inside &= ~leaving


def sure_to_reach(model: SparseModel, allowed: Bools, goals: Bools) -> tuple[Bools, Bools]:
    """The states from which allowed pairs can reach a goal with probability 1, and the pairs that keep that so.

    No pair of a goal may be allowed.
    """
    safe = allowed.copy()
    while True:
        predecessors = Predecessors(model, safe)
        sure = predecessors.reaching(goals)
        safe_before = np.count_nonzero(safe)
        predecessors.avoid(~sure, safe)
        if np.count_nonzero(safe) == safe_before:
            return sure, safe


@kernel
def _reverse(graph: Graph, allowed: Bools, result: _Reversed, latest_predecessor: Ints) -> None:
    """A counting sort: the first pass counts each state's predecessors, and the second places them.

    Counts are kept two places to the right. Summed, they leave each run's beginning one place to the right, and
    placing moves that on to the run's end, which is where the next state's begins.
    """
    first_pair, first_outcome, target = graph
    first, predecessors = result
    size = len(latest_predecessor)
    for placing in range(2):
        for state in range(size):
            latest_predecessor[state] = -1
        for state in range(size):
            for pair in range(first_pair[state], first_pair[state + 1]):
                if allowed[pair]:
                    for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                        after = target[outcome]
                        if latest_predecessor[after] != state:  # each edge counts once
                            latest_predecessor[after] = state
                            if placing:
                                predecessors[first[after + 1]] = state
                                first[after + 1] += 1
                            else:
                                first[after + 2] += 1
        if not placing:
            for state in range(size):
                first[state + 2] += first[state + 1]


@kernel
def _search_back(edges: _Reversed, seeds: _Queue, distance: Ints) -> int:
    first, predecessors = edges
    queue, length = seeds
    done = 0
    while done < length:
        state = queue[done]
        done += 1
        for edge in range(first[state], first[state + 1]):
            before = predecessors[edge]
            if distance[before] == UNREACHED:
                distance[before] = distance[state] + 1
                queue[length] = before
                length += 1
    return length


@kernel
def _search_forward(graph: Graph, allowed: Bools, seeds: _Queue, reached: Bools) -> None:
    first_pair, first_outcome, target = graph
    queue, length = seeds
    done = 0
    while done < length:
        state = queue[done]
        done += 1
        for pair in range(first_pair[state], first_pair[state + 1]):
            if allowed[pair]:
                for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                    after = target[outcome]
                    if not reached[after]:
                        reached[after] = True
                        queue[length] = after
                        length += 1


@kernel
def _avoid(graph: Graph, edges: _Reversed, seeds: _Queue, avoided: Bools, allowed: Bools) -> None:
    first_pair, first_outcome, target = graph
    first, predecessors = edges
    queue, length = seeds
    # A state may have very many pairs, so they are gone through again only if the queue has moved past what was known.
    known = np.zeros(len(avoided), np.uint32)
    done = 0
    while done < length:
        state = queue[done]
        done += 1
        for edge in range(first[state], first[state + 1]):
            before = predecessors[edge]
            if avoided[before] or done <= known[before]:
                continue
            known[before] = length
            has_no_pair = True
            for pair in range(first_pair[before], first_pair[before + 1]):
                if allowed[pair]:
                    for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                        if avoided[target[outcome]]:
                            allowed[pair] = False
                    has_no_pair = has_no_pair and not allowed[pair]
            if has_no_pair:
                avoided[before] = True
                queue[length] = before
                length += 1


@kernel
def _number_components(graph: Graph, allowed: Bools, search: _DepthFirst, component: Ints) -> None:
    """Tarjan's algorithm (1972), with a path of its own in place of recursion."""
    first_pair, first_outcome, target = graph
    path, waiting, found_at, earliest, next_pair, next_outcome = search
    found = components = waiting_count = 0
    for root in range(len(component)):
        path[0], depth = root, 0 if found_at[root] else 1
        while depth:
            state = path[depth - 1]
            if not found_at[state]:
                found += 1
                found_at[state] = earliest[state] = found
                next_pair[state], next_outcome[state] = first_pair[state], first_outcome[first_pair[state]]
                waiting[waiting_count] = state
                waiting_count += 1

            # Go on to the first successor that has not been found. On coming back, it is looked at again.
            pair, outcome, goes_deeper = np.int64(next_pair[state]), np.int64(next_outcome[state]), False
            while pair < first_pair[state + 1] and not goes_deeper:
                if not allowed[pair] or outcome == first_outcome[pair + 1]:
                    pair += 1
                    outcome = np.int64(first_outcome[pair])
                    continue
                after = target[outcome]
                if found_at[after]:
                    if component[after] == UNREACHED:
                        earliest[state] = min(earliest[state], earliest[after])
                    outcome += 1
                else:
                    next_pair[state], next_outcome[state], path[depth], goes_deeper = pair, outcome, after, True
            depth += 1 if goes_deeper else -1

            if not goes_deeper and earliest[state] == found_at[state]:  # it was the first of its component
                while component[state] == UNREACHED:
                    waiting_count -= 1
                    component[waiting[waiting_count]] = components
                components += 1


@kernel
def _mark_leaving(graph: Graph, allowed: Bools, component: Ints, leaving: Bools) -> None:
    first_pair, first_outcome, target = graph
    for state in range(len(component)):
        for pair in range(first_pair[state], first_pair[state + 1]):
            if allowed[pair]:
                for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                    leaving[pair] |= component[target[outcome]] != component[state]
