"""A model laid out for `fast_sweeps`: its states in a good order, each with a row of numbers that is quick to apply."""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.jit import kernel
from .four_at_once import aligned_rows
from .graph import UNREACHED, Predecessors, unreached
from .sparse_model import Dynamics, Graph, Indices, SparseModel

BLOCK = 32  # states that are swept or skipped together

# Most grid states are regular: they have at most four actions and four neighbours. Each gets a row of numbers that
# is quick to apply: the weight of neighbour n in action a at 4n + a, and then each action's reward.
_REWARDS, ROW_LENGTH = 16, 20
_AGAINST_THE_ORDER, _MUCH_SLIP, _FOR_MUCH_SLIP = 0.3, 0.67, 1.33  # two weights and a factor, found by trial
_LEAST_CHANCE_OF_LEAVING = 1e-9  # keeps a self-loop at γ = 1 finite


class Order(NamedTuple):
    states: Indices  # those that act
    hopeful: int  # how many of them, at the front, can reach a high reward
    connected: int  # and how many can reach that or an ending


class Listed(NamedTuple):
    """The backups of the states that are not regular: Q = reward + Σ weight · V[neighbour], with no self-loop left."""

    first_pair: Indices  # by position
    first_term: Indices  # by pair
    neighbour: Indices  # by term: a position
    weight: Floats
    reward: Floats  # by pair


class Layout(NamedTuple):
    """The states in the order of the sweep. A state's position is its place in that order."""

    order: Indices  # the state at each position
    position: Indices  # of each state. Terminal states share one after the last, whose value stays 0.
    neighbours: Indices  # by position: those of a regular state's four neighbours
    tables: Floats  # by position: a regular state's row of numbers
    relaxations: Floats  # by position: the factor to over-relax by; negated if the state is not regular
    readers: Ints  # by block: the first and last block whose backups read it, but for that of `restart`


def best_and_usual(model: SparseModel, rewards: Floats) -> tuple[Floats, float]:
    """Each state's highest reward, and the median of those."""
    best = np.empty(model.size)
    _highest_offered(model.graph, rewards, best)
    sample = np.sort(best[model.acting][:: 1 + model.size // 500])
    return best, float(sample[len(sample) // 2])


def sweep_order(model: SparseModel, best_reward: Floats, usual_reward: float) -> Order:
    """Nearest to a high reward first, and then nearest to an ending."""
    predecessors, distance = Predecessors(model, model.offered), unreached(model.size)
    # Every cliff leads to `restart`, but few good routes do. So it waits its turn until the other routes are known.
    distance[model.restart], best_reward = 0, best_reward[: model.restart]
    has_high_reward = best_reward > (usual_reward + best_reward.max()) / 2
    hopeful = predecessors.search_back(np.flatnonzero(has_high_reward), distance)
    groups = [hopeful, predecessors.search_back(np.flatnonzero(model.terminal[: model.restart]), distance)]
    starts = model.target[model.first_outcome[model.first_pair[model.restart]] :]
    distance[model.restart] = UNREACHED
    if (distance[starts] != UNREACHED).any():
        groups.append(predecessors.search_back(np.array([model.restart]), distance))
    connected = int(np.count_nonzero(model.acting & (distance != UNREACHED)))
    states = np.concatenate([*groups, np.flatnonzero(distance == UNREACHED)], dtype=np.uint32, casting="unsafe")
    return Order(states[model.acting[states]], len(hopeful), connected)


def lay_out(model: SparseModel, order: Indices) -> tuple[Layout, Listed]:
    count = len(order)
    position = np.full(model.size, count, np.uint32)
    position[order] = np.arange(count, dtype=np.uint32)
    readers = np.repeat(np.arange(count // BLOCK + 2), 2).reshape(-1, 2)  # so far, each block reads only itself
    neighbours, tables = np.empty((count, 4), np.uint32), aligned_rows(count, ROW_LENGTH)
    layout = Layout(order, position, neighbours, tables, np.empty(count), readers)
    _tabulate(model.dynamics, layout)
    if model.is_discounted and model.is_symmetric_walk:  # for which the best factor is known (Young, 1950)
        np.copysign(2 / (1 + math.sqrt(1 - model.gamma**2)), layout.relaxations, out=layout.relaxations)
    has_irregular = layout.relaxations.min() < 0
    pairs, terms = (model.pair_count, len(model.target)) if has_irregular else (0, 0)
    first_pair, first_term = np.zeros(count + 1, np.uint32), np.zeros(pairs + 1, np.uint32)
    listed = Listed(first_pair, first_term, np.empty(terms, np.uint32), np.empty(terms), np.empty(pairs))
    if has_irregular:
        _list_irregular(model.dynamics, layout, listed)
    return layout, listed


@kernel
def _highest_offered(graph: Graph, rewards: Floats, highest: Floats) -> None:
    first_pair, first_outcome, _ = graph
    for state in range(len(highest)):
        best = -np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            best = max(best, rewards[pair] if first_outcome[pair] < first_outcome[pair + 1] else -np.inf)
        highest[state] = best


@kernel
def _visits(stay: float) -> float:
    """An action is taken again and again until it leaves the state: so many times, counted with the discount."""
    return 1 / max(1 - stay, _LEAST_CHANCE_OF_LEAVING)


@kernel
def _relaxation(weight_on_earlier: float) -> float:
    """The factor to over-relax by, for a state whose best case puts this weight on those swept before it."""
    if weight_on_earlier < _AGAINST_THE_ORDER:  # it may be going round in a circle, and so would an error
        return 1.0
    if weight_on_earlier < _MUCH_SLIP:  # errors spread out, and fade
        return _FOR_MUCH_SLIP
    return max(2 / (1 + weight_on_earlier), 1.0)  # any more, and an error could grow as it is handed down the order


@kernel
def _tabulate(dynamics: Dynamics, layout: Layout) -> None:
    """Fill in the layout's neighbours, tables and readers."""
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    order, position, neighbours, tables, relaxations, readers = layout
    count, restart = len(order), len(position) - 1
    for state in range(len(position)):
        index = position[state]
        if index == count:
            continue
        neighbour_count = action = 0
        regular = state != restart  # which is not discounted
        most_on_earlier = 0.0  # over the state's actions
        for slot in range(4):
            neighbours[index, slot], tables[index, _REWARDS + slot] = count, -np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            if first_outcome[pair] == first_outcome[pair + 1]:
                continue
            regular = regular and action < 4
            stay = earlier = 0.0  # the action's weight on this state, and on those swept before it
            for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                to, weight = position[target[outcome]], gamma * chance[outcome]
                if to == index:
                    stay += weight
                    continue
                earlier += weight if to < index or to == count else 0.0
                if to == count:  # a terminal state is worth 0, and needs no slot
                    continue
                slot = 0
                while slot < neighbour_count and neighbours[index, slot] != to:
                    slot += 1
                if slot == neighbour_count and state != restart:
                    readers[to // BLOCK, 0] = min(readers[to // BLOCK, 0], index // BLOCK)
                    readers[to // BLOCK, 1] = max(readers[to // BLOCK, 1], index // BLOCK)
                    regular = regular and neighbour_count < 4
                    if regular:
                        neighbours[index, slot] = to
                        neighbour_count += 1
                if regular:
                    tables[index, 4 * slot + action] += weight
            if regular:
                tables[index, _REWARDS + action] = reward[pair]
                if stay > 0:
                    visits = _visits(stay)
                    earlier *= visits
                    for slot in range(5):  # the four weights and the reward
                        tables[index, 4 * slot + action] *= visits
            most_on_earlier = max(most_on_earlier, earlier)
            action += 1
        relaxations[index] = _relaxation(most_on_earlier) if regular else -1.0


@kernel
def _list_irregular(dynamics: Dynamics, layout: Layout, listed: Listed) -> None:
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    order, position, relaxations = layout.order, layout.position, layout.relaxations
    first_listed_pair, first_term, neighbour, weight, listed_reward = listed
    term_of = np.full(len(order) + 1, -1, np.int64)  # by position: the latest that has it as its neighbour
    pairs = terms = 0
    for index, state in enumerate(order):
        discount = 1.0 if state == len(position) - 1 else gamma  # `restart` takes no time
        for pair in range(first_pair[state], first_pair[state + 1]):
            if relaxations[index] > 0 or first_outcome[pair] == first_outcome[pair + 1]:
                continue
            stay = 0.0
            for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                stay += discount * chance[outcome] if target[outcome] == state else 0.0
            visits = _visits(stay)
            for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                to = position[target[outcome]]
                if to == index:
                    continue
                if term_of[to] < first_term[pairs]:  # outcomes that lead to one state share a term
                    term_of[to], neighbour[terms], weight[terms] = terms, to, 0.0
                    terms += 1
                weight[term_of[to]] += visits * discount * chance[outcome]
            listed_reward[pairs] = visits * reward[pair]
            pairs += 1
            first_term[pairs] = terms
        first_listed_pair[index + 1] = pairs
