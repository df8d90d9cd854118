"""Expected sums along a Markov chain, by eliminating its states one at a time.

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
from .system import Indices, System

_WORK_A_CHUNK = 10_000_000
_LEAST_PIVOT = 1e-280
TOO_RARE = (
    "These values depend on events too rare to compute with (a chance below 1e-280). "
    "Lower γ a little, or make the world smaller."
)


class Precise(NamedTuple):
    """Numbers as unevaluated sums: `low` is what rounding took from `high`."""

    high: Floats
    low: Floats


class Eliminated:
    """A chain that ends for certain, or is discounted, or reaches a `pinned` state, where it stops."""

    def __init__(self, chain: System, order: Ints, pinned: Bools, progress: Progress) -> None:
        self._chain, self._order = chain, order
        self._stops = pinned | ~chain.acting
        size = chain.size
        rank = np.empty(size, np.uint32)
        rank[order] = np.arange(size)
        # Row i has its shares of earlier rows from bounds[2i], and its chances of later ones from the next.
        self._bounds = np.zeros(2 * size + 1, np.int64)
        self._columns, self._weights = np.empty(12 * size, np.uint32), np.empty(12 * size)
        self._pivots, self._leaks = np.empty(size), np.empty(size)
        model = (chain.first, chain.target, chain.chance, chain.gamma, chain.leak, self._stops, order, rank)
        scratch = (np.zeros(size), np.empty(size, np.uint32), np.empty(size, np.uint32))
        row = 0
        while row < size:
            progress(row / size)
            if self._bounds[2 * row] + size > len(self._columns):
                for array in (self._columns, self._weights):
                    array.resize(len(array) * 3 // 2, refcheck=False)
            row = _eliminate(*model, *self._factors, *scratch, row)
        if not (self._pivots > _LEAST_PIVOT).all():
            raise AccuracyError(TOO_RARE)

    @property
    def _factors(self) -> tuple[Ints, Indices, Floats, Floats, Floats]:
        return self._bounds, self._columns, self._weights, self._pivots, self._leaks

    def total(self, payments: Floats) -> Floats:
        """The expected discounted sum of each visited state's payment; a pinned state pays once."""
        return self._substitute(payments).high

    def precise_total(self, payments: Floats) -> Precise:
        """`total`, corrected once so that the differences between neighbours are right too."""
        high, low = self._substitute(payments)
        residual = np.where(self._stops, 0.0, self._chain.gaps(payments, high, low)[0])
        correction = self._substitute(residual)
        high, lost = _two_sum(high, correction.high)
        return Precise(*_two_sum(high, lost + low + correction.low))

    def _substitute(self, payments: Floats) -> Precise:
        high, low = np.zeros(len(payments)), np.zeros(len(payments))
        if payments.any():
            ranked = Precise(payments[self._order], low.copy())
            _substitute(*self._factors, *ranked)
            high[self._order], low[self._order] = ranked
        if not np.isfinite(high).all():
            raise AccuracyError(TOO_RARE)
        return Precise(high, low)


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@kernel
def _push(heap: Indices, count: int, item: int) -> None:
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
def _eliminate(
    first: Indices,
    target: Indices,
    chance: Floats,
    gamma: float,
    leak: float,
    stops: Bools,
    order: Ints,
    rank: Indices,
    bounds: Ints,
    columns: Indices,
    weights: Floats,
    pivots: Floats,
    leaks: Floats,
    spread: Floats,  # the row being worked on, all zeros between rows
    earlier: Indices,
    later: Indices,
    row: int,
) -> int:
    """Work out rows from `row` on, while there is room and for one chunk; return the next row."""
    size, work = len(order), 0
    while row < size and work < _WORK_A_CHUNK and bounds[2 * row] + size <= len(columns):
        state, used = order[row], bounds[2 * row]
        discount, lost = (0.0, 1.0) if stops[state] else (1.0, 0.0) if state == size - 1 else (gamma, leak)
        pending = found = 0
        for outcome in range(first[state], first[state + 1]):
            column, weight = rank[target[outcome]], discount * chance[outcome]
            if spread[column] == 0 and weight > 0:
                if column < row:
                    _push(earlier, pending, column)
                    pending += 1
                elif column > row:
                    later[found] = column
                    found += 1
            spread[column] += weight
        while pending:
            through = _pop(earlier, pending)
            pending -= 1
            share, spread[through] = spread[through], 0.0
            columns[used], weights[used] = through, share
            used += 1
            lost += share * leaks[through]
            work += 8 + bounds[2 * through + 2] - bounds[2 * through + 1]
            for entry in range(np.uint64(bounds[2 * through + 1]), np.uint64(bounds[2 * through + 2])):
                column, weight = columns[entry], share * weights[entry]
                if spread[column] == 0 and weight > 0:
                    if column < row:
                        _push(earlier, pending, column)
                        pending += 1
                    elif column > row:
                        later[found] = column
                        found += 1
                spread[column] += weight
        spread[row], pivot = 0.0, lost
        for index in range(found):
            pivot += spread[later[index]]
            if spread[later[index]] > spread[later[0]]:  # the likeliest goes first
                later[0], later[index] = later[index], later[0]
        bounds[2 * row + 1] = used
        for index in range(found):
            column = later[index]
            columns[used], weights[used], spread[column] = column, spread[column] / pivot, 0.0
            used += 1
        bounds[2 * row + 2], pivots[row], leaks[row] = used, pivot, lost / pivot
        row += 1
    return row


@kernel
def _substitute(
    bounds: Ints, columns: Indices, weights: Floats, pivots: Floats, leaks: Floats, high: Floats, low: Floats
) -> None:
    """Turn the payments in `high` into their totals."""
    for row in range(len(high)):
        paid = high[row]
        for entry in range(np.uint64(bounds[2 * row]), np.uint64(bounds[2 * row + 1])):
            paid += weights[entry] * high[columns[entry]]
        high[row] = paid / pivots[row]
    for row in range(len(high) - 1, -1, -1):
        begin, end = bounds[2 * row + 1], bounds[2 * row + 2]
        # Each value is found as a step from that of its likeliest successor.
        base = base_low = 0.0
        if begin < end and weights[begin] > leaks[row]:
            base, base_low = high[columns[begin]], low[columns[begin]]
        step = high[row] - leaks[row] * base
        for entry in range(np.uint64(begin), np.uint64(end)):
            step += weights[entry] * ((high[columns[entry]] - base) + (low[columns[entry]] - base_low))
        total = base + step
        from_step = total - base
        lost = (base - (total - from_step)) + (step - from_step) + base_low
        high[row] = total + lost
        low[row] = lost - (high[row] - total)
