"""Expected sums along a Markov chain, by Gaussian elimination of its states, one at a time.

Eliminating a state hands its chances on to the states that lead to it. Each pivot is a sum of chances of
leaving, never 1 minus a chance of staying (Grassmann, Taksar and Heyman, 1985). Nothing is subtracted, so
every factor is right to its last digits even if the chain takes 1e100 steps to end. Answers are kept as two
floats, so that neighbouring values can still be told apart when they agree to sixteen digits.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.jit import kernel
from ..basics.progress import Progress
from .sparse_model import Indices, SparseModel

_WORK_A_CHUNK = 10_000_000
_LEAST_PIVOT = 1e-280
TOO_RARE = (
    "These values depend on events too rare to compute with (a chance below 1e-280). "
    "Lower γ a little, or make the world smaller."
)


class DoubleDouble(NamedTuple):
    """Numbers of about 32 digits, each the sum of two floats: `low` is what rounding took from `high`."""

    high: Floats
    low: Floats

    def at(self, indices: Ints) -> "DoubleDouble":
        return DoubleDouble(self.high[indices], self.low[indices])


class _Equations(NamedTuple):
    """v = r + γPv, with a row and a column for each state."""

    first_outcome: Indices
    target: Indices
    chance: Floats
    gamma: float
    one_minus_gamma: float
    stops: Bools  # by state
    state_of_row: Ints
    row_of_state: Indices


class _Factors(NamedTuple):
    """A sparse LU factorisation. Row i has its entries of L from bounds[2i], and those of U from bounds[2i + 1]."""

    bounds: Ints
    columns: Indices
    weights: Floats  # in L, the row's share of an earlier row; in U, its chance of going on to a later one
    pivots: Floats  # by row: the chance of ending, or reaching a later row, before coming back
    ending_chances: Floats  # by row: the share of the pivot that is ending. A discount counts as ending.


class _Scratch(NamedTuple):
    """Room for the row in hand."""

    dense_row: Floats  # all zeros between rows
    earlier: Indices  # a heap of its columns that are yet to be eliminated
    later: Indices  # its columns to the right of the diagonal


class Factorisation:
    """Of a chain that ends for certain, or is discounted, or reaches a state in `stop_at`."""

    def __init__(self, chain: SparseModel, order: Ints, stop_at: Bools, progress: Progress) -> None:
        self._chain, self._order = chain, order
        self._stops = stop_at | chain.terminal
        size = chain.size
        row_of_state = np.empty(size, np.uint32)
        row_of_state[order] = np.arange(size)
        transitions = (chain.first_outcome, chain.target, chain.chance)
        equations = _Equations(*transitions, chain.gamma, chain.one_minus_gamma, self._stops, order, row_of_state)
        self._factors = factors = _Factors(
            bounds=np.zeros(2 * size + 1, np.int64),
            columns=np.empty(12 * size, np.uint32),
            weights=np.empty(12 * size),
            pivots=np.empty(size),
            ending_chances=np.empty(size),
        )
        scratch = _Scratch(np.zeros(size), np.empty(size, np.uint32), np.empty(size, np.uint32))
        row = 0
        while row < size:
            progress(row / size)
            may_not_fit = factors.bounds[2 * row] + size > len(factors.columns)
            if may_not_fit:
                for array in (factors.columns, factors.weights):
                    array.resize(len(array) * 3 // 2, refcheck=False)
            row = _eliminate(equations, factors, scratch, row)
        if not (factors.pivots > _LEAST_PIVOT).all():
            raise AccuracyError(TOO_RARE)

    def expected_sum(self, rewards: Floats) -> Floats:
        """From each state, the expected discounted sum of the rewards of the states visited, the last included."""
        return self._solve(rewards).high

    def precise_expected_sum(self, rewards: Floats) -> DoubleDouble:
        """With one step of iterative refinement, so that the differences between neighbours are right too."""
        high, low = self._solve(rewards)
        residual, _ = self._chain.advantages(high, low, rewards)
        correction = self._solve(np.where(self._stops, 0.0, residual))
        high, rounding = _two_sum(high, correction.high)
        return _two_sum(high, rounding + low + correction.low)

    def _solve(self, rewards: Floats) -> DoubleDouble:
        high, low = np.zeros(len(rewards)), np.zeros(len(rewards))
        if rewards.any():
            high_by_row, low_by_row = rewards[self._order], low.copy()
            _substitute(self._factors, high_by_row, low_by_row)
            high[self._order], low[self._order] = high_by_row, low_by_row
        if not np.isfinite(high).all():
            raise AccuracyError(TOO_RARE)
        return DoubleDouble(high, low)


def _two_sum(a: Floats, b: Floats) -> DoubleDouble:
    """a + b exactly (Knuth's TwoSum)."""
    total = a + b
    from_b = total - a
    return DoubleDouble(total, (a - (total - from_b)) + (b - from_b))


@kernel
def _push(heap: Indices, count: int, item: int) -> None:
    """Add to a binary heap of `count` items."""
    while count and heap[(count - 1) // 2] > item:
        heap[count] = heap[(count - 1) // 2]
        count = (count - 1) // 2
    heap[count] = item


@kernel
def _pop(heap: Indices, count: int) -> int:
    """Take the least of `count` items."""
    least, last, hole = heap[0], heap[count - 1], 0
    while 2 * hole + 1 < count - 1:
        child = 2 * hole + 1
        if child + 1 < count - 1 and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = last
    return int(least)


@kernel
def _eliminate(equations: _Equations, factors: _Factors, scratch: _Scratch, row: int) -> int:
    """Work out rows from `row` on, while there is room and for one chunk; return the next row."""
    first_outcome, target, chance, gamma, one_minus_gamma, stops, state_of_row, row_of_state = equations
    bounds, columns, weights, pivots, ending_chances = factors
    dense_row, earlier, later = scratch
    size, work = len(state_of_row), 0
    while row < size and work < _WORK_A_CHUNK and bounds[2 * row] + size <= len(columns):
        state, used = state_of_row[row], bounds[2 * row]
        if stops[state]:
            discount, ending = 0.0, 1.0
        elif state == size - 1:  # `restart`
            discount, ending = 1.0, 0.0
        else:
            discount, ending = gamma, one_minus_gamma

        # Begin with the state's own transitions.
        earlier_count = later_count = 0
        for outcome in range(first_outcome[state], first_outcome[state + 1]):
            column, weight = row_of_state[target[outcome]], discount * chance[outcome]
            if dense_row[column] == 0 and weight > 0:
                if column < row:
                    _push(earlier, earlier_count, column)
                    earlier_count += 1
                elif column > row:
                    later[later_count] = column
                    later_count += 1
            dense_row[column] += weight

        # Replace each move to an eliminated state by the moves that it goes on to make.
        while earlier_count:
            eliminated = _pop(earlier, earlier_count)
            earlier_count -= 1
            share, dense_row[eliminated] = dense_row[eliminated], 0.0
            columns[used], weights[used] = eliminated, share
            used += 1
            ending += share * ending_chances[eliminated]
            work += 8 + bounds[2 * eliminated + 2] - bounds[2 * eliminated + 1]
            for entry in range(np.uint64(bounds[2 * eliminated + 1]), np.uint64(bounds[2 * eliminated + 2])):
                column, weight = columns[entry], share * weights[entry]
                if dense_row[column] == 0 and weight > 0:
                    if column < row:
                        _push(earlier, earlier_count, column)
                        earlier_count += 1
                    elif column > row:
                        later[later_count] = column
                        later_count += 1
                dense_row[column] += weight

        # Drop the chance of coming back, and scale the rest to sum to 1.
        dense_row[row], pivot = 0.0, ending
        for index in range(later_count):
            pivot += dense_row[later[index]]
            if dense_row[later[index]] > dense_row[later[0]]:  # the likeliest goes first
                later[0], later[index] = later[index], later[0]
        bounds[2 * row + 1] = used
        for index in range(later_count):
            column = later[index]
            columns[used], weights[used], dense_row[column] = column, dense_row[column] / pivot, 0.0
            used += 1
        bounds[2 * row + 2], pivots[row], ending_chances[row] = used, pivot, ending / pivot
        row += 1
    return row


@kernel
def _substitute(factors: _Factors, high: Floats, low: Floats) -> None:
    """Turn the rewards in `high` into their expected sums, by forward and then back substitution."""
    bounds, columns, weights, pivots, ending_chances = factors
    for row in range(len(high)):
        paid = high[row]
        for entry in range(np.uint64(bounds[2 * row]), np.uint64(bounds[2 * row + 1])):
            paid += weights[entry] * high[columns[entry]]
        high[row] = paid / pivots[row]
    for row in range(len(high) - 1, -1, -1):
        begin, end = bounds[2 * row + 1], bounds[2 * row + 2]
        # Each value is found as a step from that of its likeliest successor.
        base = base_low = 0.0
        if begin < end and weights[begin] > ending_chances[row]:
            base, base_low = high[columns[begin]], low[columns[begin]]
        step = high[row] - ending_chances[row] * base
        for entry in range(np.uint64(begin), np.uint64(end)):
            step += weights[entry] * ((high[columns[entry]] - base) + (low[columns[entry]] - base_low))
        total = base + step  # `_two_sum` from here on
        from_step = total - base
        rounding = (base - (total - from_step)) + (step - from_step) + base_low
        high[row] = total + rounding
        low[row] = rounding - (high[row] - total)
