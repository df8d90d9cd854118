"""Expected sums along a Markov chain, by Gaussian elimination of its states, one at a time.

Eliminating a state hands its chances on to the states that lead to it. Each pivot is a sum of chances of
leaving, never 1 minus a chance of staying (Grassmann, Taksar and Heyman, 1985). Nothing is subtracted, so
every factor is right to its last digits even if the chain takes 1e100 steps to end. Answers are kept as two
floats, so that neighbouring values can still be told apart when they agree to sixteen digits.

Elimination suits flat graphs. In a tangled one every state comes to lead to every other, so such a component is left
to `iteration`, unless that fails.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.jit import borrowing_helper, borrowing_kernel, kernel
from ..basics.progress import Progress
from .iteration import IteratedBlock, NotConvergedError
from .ordering import elimination_order
from .sparse_model import Indices, SparseModel

_WORK_A_CHUNK = 10_000_000
# Eliminating a block of n states is worth it up to the first of these, plus the second times n¹·⁵, as on a flat grid.
_QUICK_WORK, _FLAT_WORK = 2e7, 30
_USUAL_ROW = 40  # entries, on a large grid. Room that is not written to takes no memory.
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
    block_begin: Ints  # by row: the first row of its block. The values of the rows before that are known.
    is_iterated: Bools  # by row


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
    most_entries: int


class Factorisation:
    """Of a chain that ends for certain, or is discounted, or reaches a state in `stop_at`."""

    def __init__(self, chain: SparseModel, stop_at: Bools, progress: Progress) -> None:
        self._chain, self._progress = chain, progress
        self._stops = stop_at | chain.terminal
        self._order, self._block_bounds, work = elimination_order(chain)
        is_tangled = work > _QUICK_WORK + _FLAT_WORK * np.diff(self._block_bounds) ** 1.5
        self._iterated = {
            block: IteratedBlock(chain, self._order[self._rows_of(block)], self._stops, work[block], progress)
            for block in np.flatnonzero(is_tangled).tolist()
        }
        self._factors = self._factorised()
        self._last: tuple[Floats, DoubleDouble] | None = None

    def _rows_of(self, block: int) -> slice:
        return slice(*self._block_bounds[block : block + 2])

    def _factorised(self) -> _Factors:
        chain, size = self._chain, self._chain.size
        row_of_state, is_iterated = np.empty(size, np.uint32), np.zeros(size, np.bool_)
        row_of_state[self._order] = np.arange(size)
        for block in self._iterated:
            is_iterated[self._rows_of(block)] = True
        block_begin = np.repeat(self._block_bounds[:-1], np.diff(self._block_bounds))
        transitions = (chain.first_outcome, chain.target, chain.chance, chain.gamma, chain.one_minus_gamma)
        equations = _Equations(*transitions, self._stops, self._order, row_of_state, block_begin, is_iterated)
        # One row has an entry for each outcome that leaves its block, and at most one for each state.
        longest_row = size + int(np.diff(chain.first_outcome).max())
        factors = _Factors(
            bounds=np.zeros(2 * size + 1, np.int64),
            columns=np.empty(_USUAL_ROW * longest_row, np.uint32),
            weights=np.empty(_USUAL_ROW * longest_row),
            pivots=np.empty(size),
            ending_chances=np.empty(size),
        )
        scratch = _Scratch(np.zeros(size), np.empty(size, np.uint32), np.empty(size, np.uint32), longest_row)
        row = 0
        while row < size:
            self._progress(row / size)
            may_not_fit = factors.bounds[2 * row] + longest_row > len(factors.columns)
            if may_not_fit:
                for array in (factors.columns, factors.weights):
                    array.resize(len(array) * 5 // 4, refcheck=False)
            row = _eliminate(equations, factors, scratch, row)
        if not (factors.pivots > _LEAST_PIVOT).all():
            raise AccuracyError(TOO_RARE)
        return factors

    def expected_sum(self, rewards: Floats, wanted: Bools | None = None) -> Floats:
        """From each state, the expected discounted sum of the rewards of the states visited, the last included.

        If only some states are `wanted`, which lead to no others, the sums of the others may be anything.
        """
        return (self._remembered_solve(rewards) if wanted is None else self._solve(rewards, wanted)).high

    def precise_expected_sum(self, rewards: Floats) -> DoubleDouble:
        """With one step of iterative refinement, so that the differences between neighbours are right too."""
        high, low = self._remembered_solve(rewards)
        if not rewards.any():
            return DoubleDouble(high, low)
        residual, _ = self._chain.advantages(high, low, rewards)
        correction = self._solve(np.where(self._stops, 0.0, residual), roughly=True)
        high, rounding = _two_sum(high, correction.high)
        return _two_sum(high, rounding + low + correction.low)

    def _remembered_solve(self, rewards: Floats) -> DoubleDouble:
        """A sum and its scale are asked for in turn, and differ at most in sign unless the rewards have both."""
        for sign in (1, -1):
            if self._last and np.array_equal(sign * rewards, self._last[0]):
                return DoubleDouble(sign * self._last[1].high, sign * self._last[1].low)
        self._last = rewards, self._solve(rewards)
        return self._last[1]

    def _solve(self, rewards: Floats, wanted: Bools | None = None, roughly: bool = False) -> DoubleDouble:
        high, low = np.zeros(len(rewards)), np.zeros(len(rewards))
        if not rewards.any():
            return DoubleDouble(high, low)
        high_by_row, low_by_row, done = rewards[self._order], low.copy(), 0
        for block, iterated in self._iterated.items():
            # This leaves each row of the block with its reward, and what it expects of the blocks before.
            _substitute(self._factors, self._block_bounds[done : block + 2], high_by_row, low_by_row)
            rows, done = self._rows_of(block), block + 1
            try:
                if wanted is None or wanted[self._order[rows.start]]:
                    high_by_row[rows] = iterated.expected_sum(high_by_row[rows], roughly)
            except NotConvergedError:
                del self._iterated[block]
                self._factors = self._factorised()
                return self._solve(rewards, wanted, roughly)
        _substitute(self._factors, self._block_bounds[done:], high_by_row, low_by_row)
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
    (
        first_outcome,
        target,
        chance,
        gamma,
        one_minus_gamma,
        stops,
        state_of_row,
        row_of_state,
        block_begin,
        is_iterated,
    ) = equations
    bounds, columns, weights, pivots, ending_chances = factors
    dense_row, earlier, later, most_entries = scratch
    size, work = len(state_of_row), 0
    while row < size and work < _WORK_A_CHUNK and bounds[2 * row] + most_entries <= len(columns):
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
            if column < block_begin[row]:  # leaving the block is as good as ending, with a known value
                columns[used], weights[used] = column, weight
                used += 1
                ending += weight
                continue
            if is_iterated[row]:
                continue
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
        dense_row[row], pivot = 0.0, 1.0 if is_iterated[row] else ending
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


@borrowing_kernel
def _substitute(factors: _Factors, block_bounds: Ints, high: Floats, low: Floats) -> None:
    """Turn the rewards in `high` into their expected sums, a block at a time."""
    for block in range(len(block_bounds) - 1):
        _substitute_in_block(factors, block_bounds[block], block_bounds[block + 1], high, low)


@borrowing_helper
def _substitute_in_block(factors: _Factors, first_row: int, end_row: int, high: Floats, low: Floats) -> None:
    """Forward, and then back."""
    bounds, columns, weights, pivots, ending_chances = factors
    for row in range(first_row, end_row):
        paid = high[row]
        for entry in range(np.uint64(bounds[2 * row]), np.uint64(bounds[2 * row + 1])):
            paid += weights[entry] * high[columns[entry]]
        high[row] = paid / pivots[row]
    for row in range(end_row - 1, first_row - 1, -1):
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
