"""Expected sums in one strongly connected part of a chain, by a Krylov method, for when elimination would fill in.

The equations are ending · v(s) + Σ p · (v(s) − v(s′)) = r(s). BiCGSTAB (van der Vorst, 1992) solves them roughly, and
then again for what is left over, until that changes nothing. What is left over is worked out from differences of
values, as written here, so that a small chance of ending is not lost in 1 − p.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from ..basics.progress import Progress
from .sparse_model import Indices, SparseModel

_ROUGHLY = 1e-9  # the share of its residual that one round leaves
_MOST_ROUNDS = 8
_SETTLED = 2e-15  # an error, as a share of the value
_LONGEST_STAY = 1e11  # in steps. Beyond that, rounding would outweigh the corrections.


class NotConvergedError(Exception):
    pass


class _Block(NamedTuple):
    """The equations, each divided by its state's chance of leaving, so that there are no self-loops."""

    first: Indices  # state s has the moves from first[s] up to first[s + 1]
    target: Indices
    weight: Floats
    ending: Floats  # by state. Leaving the block counts as ending, and so does a discount.


class IteratedBlock:
    def __init__(self, chain: SparseModel, states: Ints, stops: Bools, work: float, progress: Progress) -> None:
        """`work` is what elimination would take, which iterations need not exceed."""
        size, self._progress = len(states), progress
        # A sweep that takes each state after its likeliest successor follows a long path in one go.
        self._order = _successors_first(_likeliest_successors(chain, states))
        states = states[self._order]
        source, target, outcomes = _transitions_within(chain, states)
        is_restart = states == chain.restart
        discount = np.where(stops[states], 0.0, np.where(is_restart, 1.0, chain.gamma))
        discounted_away = np.where(stops[states], 1.0, np.where(is_restart, 0.0, chain.one_minus_gamma))
        weight = discount[source] * chain.chance[outcomes]

        ending = discounted_away + np.bincount(source, weight * (target < 0), size)
        is_a_move = (target >= 0) & (target != source)
        source, target, weight = source[is_a_move], target[is_a_move], weight[is_a_move]
        self._leaving = ending + np.bincount(source, weight, size)
        first = np.searchsorted(source, np.arange(size + 1)).astype(np.uint32)
        self._block = _Block(first, target.astype(np.uint32), weight / self._leaving[source], ending / self._leaving)
        self._most_iterations = 300 + int(min(work / len(source) / 20, 20_000))
        self._shadow = np.random.default_rng(0).random(size)  # any vector will do that is unlike the problem's own
        self._longest_stay: float | None = None

    def expected_sum(self, rewards: Floats, roughly: bool) -> Floats:
        """Until the chain leaves these states. Raises `NotConvergedError` rather than return a doubtful answer."""
        sums, by_visit = np.zeros(len(rewards)), rewards[self._order] / self._leaving
        if rewards.any():
            sums[self._order] = self._rough_sum(by_visit) if roughly else self._refined_sum(by_visit)
        return sums

    def _refined_sum(self, rewards: Floats) -> Floats:
        self._longest_stay = self._longest_stay or self._checked_length_of_stay()
        # With rewards of one sign nothing cancels, and each value is to be right to its own last digits.
        may_cancel = rewards.min() < 0 < rewards.max()
        least_scale = np.abs(rewards).mean() * self._longest_stay if may_cancel else 0.0
        values = self._rough_sum(rewards)
        last_change = np.abs(values).max()
        for _ in range(_MOST_ROUNDS):
            correction = self._rough_sum(_residual(self._block, values, rewards))
            values += correction
            change = np.abs(correction).max()
            next_change = change * (change / last_change)  # if the next round gains as much as this one did
            if (np.minimum(np.abs(correction), next_change) <= _SETTLED * (np.abs(values) + least_scale)).all():
                return values
            last_change = change
        raise NotConvergedError

    def _checked_length_of_stay(self) -> float:
        """If an estimate of the moves to come falls by ½ at every move, no stay is twice as long as its largest."""
        one_a_move = np.ones(len(self._order))
        moves = self._rough_sum(one_a_move, share_left=1e-4)
        if not (_residual(self._block, moves, one_a_move).max() < 0.5 and moves.max() < _LONGEST_STAY):
            raise NotConvergedError
        return float(moves.max())

    def _rough_sum(self, rewards: Floats, share_left: float = _ROUGHLY) -> Floats:
        """BiCGSTAB, for the values that one Gauss–Seidel sweep leaves as they are."""
        values, unpaid = np.zeros(len(rewards)), np.zeros(len(rewards))

        def unsettled(vector: Floats) -> Floats:
            return vector - _swept(self._block, vector, unpaid)

        unit = np.abs(rewards).max() or 1.0  # or the squares of tiny rewards would underflow
        direction = residual = _swept(self._block, values, rewards / unit)
        alignment, small_enough = _dot(self._shadow, residual), share_left**2 * _dot(residual, residual)
        with np.errstate(all="ignore"):  # a breakdown makes NaN, which is never small enough
            for _ in range(self._most_iterations):
                self._progress(1.0)
                if _dot(residual, residual) <= small_enough:
                    return values * unit
                turned = unsettled(direction)
                step = np.divide(alignment, _dot(self._shadow, turned))
                halfway = residual - step * turned
                turned_again = unsettled(halfway)
                second_step = _dot(turned_again, halfway) / (_dot(turned_again, turned_again) or 1.0)
                values += step * direction + second_step * halfway
                residual = halfway - second_step * turned_again
                alignment, last_alignment = _dot(self._shadow, residual), alignment
                kept = np.divide(alignment * step, last_alignment * second_step)
                direction = residual + kept * (direction - second_step * turned)
        raise NotConvergedError


def _transitions_within(chain: SparseModel, states: Ints) -> tuple[Ints, Ints, Indices]:
    """The source, the target and the index of their outcomes. States are numbered as listed, and others are −1."""
    number = np.full(chain.size, -1, np.int32)
    number[states] = np.arange(len(states))
    outcomes = chain.outcomes_of(states)
    return np.repeat(number[states], np.diff(chain.first_outcome)[states]), number[chain.target[outcomes]], outcomes


def _likeliest_successors(chain: SparseModel, states: Ints) -> Ints:
    source, target, outcomes = _transitions_within(chain, states)
    chance = np.where((target >= 0) & (target != source), chain.chance[outcomes], 0.0)
    highest = np.maximum.reduceat(chance, np.searchsorted(source, np.arange(len(states))))
    successors, is_likeliest = np.empty(len(states), np.int64), chance == highest[source]
    successors[source[is_likeliest]] = target[is_likeliest]
    return successors


@kernel
def _successors_first(successors: Ints) -> Ints:
    order, is_listed, count = np.empty_like(successors), np.zeros(len(successors), np.bool_), 0
    for beginning in range(len(successors)):
        state, path_begins = beginning, count
        while not is_listed[state]:
            order[count], is_listed[state] = state, True
            state, count = successors[state], count + 1
        for offset in range((count - path_begins) // 2):  # turn the path round
            early, late = path_begins + offset, count - 1 - offset
            order[early], order[late] = order[late], order[early]
    return order


@kernel
def _swept(block: _Block, before: Floats, rewards: Floats) -> Floats:
    first, target, weight, _ = block
    values = before.copy()
    for state in range(len(values)):
        value = rewards[state]
        for move in range(first[state], first[state + 1]):
            value += weight[move] * values[target[move]]
        values[state] = value
    return values


@kernel
def _residual(block: _Block, values: Floats, rewards: Floats) -> Floats:
    first, target, weight, ending = block
    residual = np.empty(len(values))
    for state in range(len(values)):
        rise = 0.0
        for move in range(first[state], first[state + 1]):
            rise += weight[move] * (values[target[move]] - values[state])
        residual[state] = rewards[state] - ending[state] * values[state] + rise
    return residual


def _dot(one: Floats, other: Floats) -> float:
    """Not `@`, whose threads wait for each other, and take ten times as long when the other cores are busy."""
    return float(np.einsum("i,i", one, other))
