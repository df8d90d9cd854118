"""Value iteration, arranged for speed. It promises nothing: its callers check what it returns.

States are swept in place, nearest to the best reward first, starting from the value of collecting the
commonest reward for ever. Only blocks of states whose inputs have moved are swept, and only in a window that
slides outwards as the states behind it converge. A backup solves for its own self-loop, as if it were repeated
for ever, and goes a little further than it should (successive over-relaxation).
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import fused_kernel, kernel
from ..basics.progress import Progress, part
from .four_at_once import aligned_rows, highest_q
from .graph import UNREACHED, Predecessors, unreached
from .sparse_model import Dynamics, Graph, Indices, SparseModel

BLOCK = 32  # states that are swept or skipped together
ADVANCE = 3  # the window's top speed, in layers of the breadth-first order
BACKUPS_A_CHUNK = 4_000_000  # between chances to cancel

# Most grid states are regular: they have at most four actions and four neighbours. Each gets a row of numbers that
# is quick to apply: the weight of neighbour n in action a at 4n + a, and then each action's reward.
_REWARDS, _ROW_LENGTH = 16, 20
_IRREGULAR = -1.0  # in place of a factor to over-relax by: the state is backed up from the model itself
_MUCH_SLIP, _FOR_MUCH_SLIP = 0.67, 1.33  # at most this weight is on earlier states; and the factor then, by trial
_LEAST_CHANCE_OF_LEAVING = 1e-9  # keeps a self-loop at γ = 1 finite
_NEARLY_UNDISCOUNTED = 1e-3  # for 1 − γ
_NEGLIGIBLE = 1e-300


class Swept(NamedTuple):
    values: Floats
    order: Indices  # the states that act, as they were swept
    converged: bool


class _Layout(NamedTuple):
    """The states in the order of the sweep. A state's position is its place in that order."""

    order: Indices  # the state at each position
    position: Indices  # of each state. Terminal states share one after the last, whose value stays 0.
    neighbours: Indices  # by position: those of a regular state's four neighbours
    tables: Floats  # by position: a regular state's row of numbers
    relaxations: Floats  # by position: the factor to over-relax by
    readers: Ints  # by block: the first and last block whose backups read it


class _Settings(NamedTuple):
    """For one chunk of sweeping."""

    blocks: int  # how many, from the front, are to converge
    precision: float
    boldness: float  # 1 to over-relax, or 0 not to
    window_layers: int
    most_backups: int
    most_late_passes: int  # a pass over the window is late if that has reached the last block


def sweep_budget(model: SparseModel) -> int:
    """The number of full sweeps that cost about as much as solving by elimination."""
    return 400 + 4 * math.isqrt(model.size)


def sweep_precision(model: SparseModel) -> float:
    """The change at which a value has converged. It is relative, so that ties come out right among 1e-30s too."""
    finest, coarsest = 2e-15, 2e-12
    return finest if model.is_small else min(max(2e-10 * model.one_minus_gamma, finest), coarsest)


def sweep_to_convergence(model: SparseModel, progress: Progress, guess: Floats | None = None) -> Swept:
    """Or until elimination would have been quicker. A `guess` is given up if it does not soon lead there."""
    precision, budget = sweep_precision(model), sweep_budget(model)
    if guess is not None and not model.is_small and model.one_minus_gamma >= _NEARLY_UNDISCOUNTED:
        swept = sweep(model, precision, part(progress, 0, 0), budget // 5, guess=guess)
        if swept.converged:
            return swept
    return sweep(model, precision, progress, budget)


def sweep(
    model: SparseModel,
    precision: float,
    progress: Progress,
    budget: int,
    ceiling: float = 0.0,
    lure: Floats | None = None,
    guess: Floats | None = None,
) -> Swept:
    """Sweep until no value moves by more than `precision` of itself, or for `budget` full sweeps' work.

    At γ = 1, values start no higher than `ceiling`. `lure` has, by pair, the rewards that the policy heads for, if
    those are not the model's own. `guess` has the values to start from, with NaN where it knows none.
    """
    values = np.zeros(model.size)
    if not model.acting.any():
        return Swept(values, np.zeros(0, np.uint32), True)
    best_reward, usual_reward = _best_and_usual(model, model.reward)
    lured_by = (best_reward, usual_reward) if lure is None else _best_and_usual(model, lure)
    order, hopeful, connected = _sweep_order(model, *lured_by)
    layout, count = _lay_out(model, order), len(order)

    # Near γ = 1, a value that is too high comes down very slowly. So there is no over-relaxing, which overshoots;
    # and states that lead to no ending and no high reward are left to the caller.
    nearly_undiscounted = model.one_minus_gamma < _NEARLY_UNDISCOUNTED
    blocks = math.ceil((connected if nearly_undiscounted else count) / BLOCK)
    # For the same reason, at γ = 1 the first guess is far below the answer.
    first_guess = usual_reward / model.one_minus_gamma if model.is_discounted else min(usual_reward * 1e6, ceiling)
    by_position = np.append(np.full(count, first_guess), 0.0)
    if guess is not None:  # a state that has been cut off from the reward would take long to forget it
        by_position[:hopeful] = np.nan_to_num(guess[order[:hopeful]], nan=first_guess)
    stale = np.ones(len(layout.readers), np.bool_)  # the blocks whose inputs have moved
    low = high = backups = late_passes = 0  # the window is the blocks from `low` up to `high`
    while low < blocks and backups < budget * count and late_passes < budget:
        progress(low / blocks)
        # The window and over-relaxation can both stall, so the second half of the budget goes without them.
        in_first_half = 2 * backups < budget * count and 2 * late_passes < budget
        settings = _Settings(
            blocks=blocks,
            precision=precision,
            boldness=float(in_first_half and not nearly_undiscounted),
            # In a window too narrow for the grid, changes ahead keep disturbing the states behind it.
            window_layers=25 + math.isqrt(count) // 8,
            most_backups=min(BACKUPS_A_CHUNK, budget * count // 4),
            most_late_passes=budget // 4,
        )
        window = (low, high if in_first_half else blocks)
        low, high, new_backups, new_passes = _sweep(model.dynamics, layout, settings, (by_position, stale), window)
        backups, late_passes = backups + new_backups, late_passes + new_passes
    is_nonzero = np.abs(by_position) > 1e10 * _NEGLIGIBLE  # anything smaller is what is left of the first guess
    values[order] = np.where(is_nonzero, by_position, 0.0)[:count]
    return Swept(values, order, converged=low == blocks and blocks * BLOCK >= count)


def _best_and_usual(model: SparseModel, rewards: Floats) -> tuple[Floats, float]:
    """Each state's highest reward, and the median of those."""
    best = np.empty(model.size)
    _highest_offered(model.graph, rewards, best)
    sample = np.sort(best[model.acting][:: 1 + model.size // 500])
    return best, float(sample[len(sample) // 2])


def _sweep_order(model: SparseModel, best_reward: Floats, usual_reward: float) -> tuple[Indices, int, int]:
    """The states that act; how many of them, at the front, can reach a high reward; and how many that or an ending."""
    predecessors, distance = Predecessors(model, model.offered), unreached(model.size)
    has_high_reward = best_reward > (usual_reward + best_reward.max()) / 2
    by_distance_to_reward = predecessors.search_back(np.flatnonzero(has_high_reward), distance)
    by_distance_to_ending = predecessors.search_back(np.flatnonzero(model.terminal), distance)
    the_rest = np.flatnonzero(distance == UNREACHED)
    order = np.concatenate([by_distance_to_reward, by_distance_to_ending, the_rest], dtype=np.uint32, casting="unsafe")
    connected = int(np.count_nonzero(model.acting & (distance != UNREACHED)))
    return order[model.acting[order]], len(by_distance_to_reward), connected


def _lay_out(model: SparseModel, order: Indices) -> _Layout:
    count = len(order)
    position = np.full(model.size, count, np.uint32)
    position[order] = np.arange(count, dtype=np.uint32)
    readers = np.repeat(np.arange(count // BLOCK + 2), 2).reshape(-1, 2)  # so far, each block reads only itself
    neighbours, tables = np.empty((count, 4), np.uint32), aligned_rows(count, _ROW_LENGTH)
    layout = _Layout(order, position, neighbours, tables, np.empty(count), readers)
    _tabulate(model.dynamics, layout)
    return layout


@kernel
def _highest_offered(graph: Graph, rewards: Floats, highest: Floats) -> None:
    first_pair, first_outcome, _ = graph
    for state in range(len(highest)):
        best = -np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            best = max(best, rewards[pair] if first_outcome[pair] < first_outcome[pair + 1] else -np.inf)
        highest[state] = best


@kernel
def _tabulate(dynamics: Dynamics, layout: _Layout) -> None:
    """Fill in the layout's neighbours, tables and readers."""
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    order, position, neighbours, tables, relaxations, readers = layout
    count = len(order)
    for state in range(len(position)):
        index = position[state]
        if index == count:
            continue
        neighbour_count = action = 0
        regular = state != len(position) - 1  # `restart` is not discounted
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
                if slot == neighbour_count:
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
                    # The action is taken again and again until it leaves the state.
                    visits = 1 / max(1 - stay, _LEAST_CHANCE_OF_LEAVING)
                    earlier *= visits
                    for slot in range(5):  # the four weights and the reward
                        tables[index, 4 * slot + action] *= visits
            most_on_earlier = max(most_on_earlier, earlier)
            action += 1
        # Any more, and an error could grow as it is handed down the order. With much slip, it spreads out instead.
        safe = max(2 / (1 + most_on_earlier), 1.0)
        relaxations[index] = (_FOR_MUCH_SLIP if most_on_earlier < _MUCH_SLIP else safe) if regular else _IRREGULAR


@fused_kernel
def _sweep(
    dynamics: Dynamics, layout: _Layout, settings: _Settings, estimate: tuple[Floats, Bools], window: tuple[int, int]
) -> tuple[int, int, int, int]:
    """Sweep the window as it slides. Return where it is now, and how many backups and late passes were made."""
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    order, position, neighbours, tables, relaxations, readers = layout
    blocks, precision, boldness, window_layers, most_backups, most_late_passes = settings
    values, stale = estimate
    low, high = window
    backups = late_passes = 0
    while low < blocks and backups < most_backups and late_passes < most_late_passes:
        edge = min(high, blocks - 1)
        layer = max(1, readers[edge, 1] - edge)  # the blocks in one layer of the breadth-first order
        high = min(blocks, max(high + 1, min(high + ADVANCE * layer, low + window_layers * layer)))
        late_passes += high == blocks
        next_low = high
        for block in range(low, high):
            if not stale[block]:
                continue
            stale[block], most_excess = False, 0.0
            backups += BLOCK
            for i in range(np.uint32(block * BLOCK), np.uint32(min(len(order), block * BLOCK + BLOCK))):
                old, relaxation = values[i], relaxations[i]
                if relaxation != _IRREGULAR:
                    a, b = values[neighbours[i, 0]], values[neighbours[i, 1]]
                    c, d = values[neighbours[i, 2]], values[neighbours[i, 3]]
                    new = highest_q(tables, np.int64(i) * _ROW_LENGTH, (a, b, c, d))
                else:
                    # Q = r + γ (onward + stay · Q), solved for Q.
                    state, new, relaxation = order[i], -np.inf, 1.0
                    discount = 1.0 if state == len(position) - 1 else gamma
                    for pair in range(first_pair[state], first_pair[state + 1]):
                        onward = stay = 0.0
                        for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                            if target[outcome] == state:
                                stay += chance[outcome]
                            else:
                                onward += chance[outcome] * values[position[target[outcome]]]
                        if first_outcome[pair] < first_outcome[pair + 1]:
                            q = (reward[pair] + discount * onward) / max(1 - discount * stay, _LEAST_CHANCE_OF_LEAVING)
                            new = max(new, q)
                # With no branch, which the processor would often guess wrong.
                change = new - old
                excess = abs(change) - (precision * abs(new) + _NEGLIGIBLE)
                most_excess = max(most_excess, excess)
                values[i] = new + (boldness * (relaxation - 1) * change if excess > 0 else 0.0)
            if most_excess > 0:  # the blocks that read this one must be swept again
                for reader in range(readers[block, 0], readers[block, 1] + 1):
                    stale[reader] = True
                next_low = min(next_low, readers[block, 0])
        low = next_low
    return low, high, backups, late_passes
