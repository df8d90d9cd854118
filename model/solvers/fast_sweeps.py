"""Value iteration, arranged for speed. It promises nothing: its callers check what it returns.

States are swept in place, nearest to the best reward first, starting from the value of collecting the
commonest reward for ever. Only blocks of states whose inputs have moved are swept, and only in a window that
slides outwards as the states behind it converge. A backup solves for its own self-loop, as if it were repeated
for ever.

Two bold steps save most of the sweeps. A backup goes a little further than it should (successive over-relaxation).
And where the agent lingers, so that a value creeps towards its limit at a steady rate, it jumps there (Aitken, 1926).
Both can overshoot. A value that is too low is soon put right. But neighbours that are too high hold each other up, and
sink only by what it costs to wait a step, (1 − γ) V − r, in each pass. So that cost limits every bold step up.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import borrowing_helper, fused_kernel
from ..basics.progress import Progress, part
from .four_at_once import highest_q
from .sparse_model import Indices, SparseModel
from .sweep_layout import (
    BLOCK,
    ROW_LENGTH,
    Layout,
    Listed,
    best_and_usual,
    lay_out,
    sweep_order,
)

ADVANCE = 0.75  # the window's top speed, in layers of the breadth-first order a pass. Values settle no faster.
BACKUPS_A_CHUNK = 4_000_000  # between chances to cancel

_PASSES_A_ROUND = 5  # over the window, between chances to jump
_SLOW_RATE, _STEADY = 0.2, 0.1  # for a jump: the least rate, and its greatest drift as a share of 1 − rate
_MOST_WAITS = 30  # a bold step up is never worth more than so many steps of waiting
_NEARLY_UNDISCOUNTED = 1e-3  # for 1 − γ
_NEGLIGIBLE = 1e-300


class Swept(NamedTuple):
    values: Floats
    order: Indices  # the states that act, as they were swept
    converged: bool


class _Boldness(NamedTuple):
    """A bold step up from the value V must be below |`share` · V + `amount`|."""

    is_allowed: bool
    share: float
    amount: float


class _Settings(NamedTuple):
    """For one chunk of sweeping."""

    blocks: int  # how many, from the front, are to converge
    precision: float
    boldness: _Boldness
    window_layers: int
    most_backups: int
    most_late_passes: int  # a pass over the window is late if that has reached the last block


class _Estimate(NamedTuple):
    """By position, but for `stale`."""

    values: Floats
    stale: Bools  # by block: whether its inputs have moved
    before: Floats  # the values as this round began
    last_change: Floats  # over the round before
    last_rate: Floats  # that change, as a share of the one before it

    @classmethod
    def starting_at(cls, values: Floats, layout: Layout) -> "_Estimate":
        count, all_blocks = len(layout.order), np.ones(len(layout.readers), np.bool_)
        return cls(values, all_blocks, values.copy(), np.zeros(count), np.zeros(count))


def sweep_budget(model: SparseModel) -> int:
    """The number of full sweeps that cost about as much as solving by elimination."""
    return 400 + 4 * math.isqrt(model.size)


def sweeps_suit_chain(chain: SparseModel) -> bool:
    """Whether they are sure to reach about eleven digits within their budget."""
    budget, one_minus_gamma = sweep_budget(chain), chain.one_minus_gamma
    if budget * one_minus_gamma > 12:
        return True
    return not chain.is_small and budget * math.sqrt(one_minus_gamma) > 60 and chain.is_symmetric_walk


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
    best_reward, usual_reward = best_and_usual(model, model.reward)
    lured_by = (best_reward, usual_reward) if lure is None else best_and_usual(model, lure)
    order, hopeful, connected = sweep_order(model, *lured_by)
    (layout, listed), count = lay_out(model, order), len(order)

    # At γ = 1, states that lead to no ending and no high reward may never converge, and are left to the caller.
    blocks = math.ceil((count if model.is_discounted else connected) / BLOCK)
    # At γ = 1 the first guess is far below the answer, since it must not be above it.
    first_guess = usual_reward / model.one_minus_gamma if model.is_discounted else min(usual_reward * 1e6, ceiling)
    by_position = np.append(np.full(count, first_guess), 0.0)
    if guess is not None:  # a state that has been cut off from the reward would take long to forget it
        by_position[:hopeful] = np.nan_to_num(guess[order[:hopeful]], nan=first_guess)
    estimate, boldness = _Estimate.starting_at(by_position, layout), _boldness(model, usual_reward)
    low = high = backups = late_passes = 0  # the window is the blocks from `low` up to `high`
    while low < blocks and backups < budget * count and late_passes < budget:
        progress(low / blocks)
        # The window and the bold steps can both stall, so the second half of the budget goes without them.
        in_first_half = 2 * backups < budget * count and 2 * late_passes < budget
        settings = _Settings(
            blocks=blocks,
            precision=precision,
            boldness=boldness._replace(is_allowed=in_first_half),
            # In a window too narrow for the grid, changes ahead keep disturbing the states behind it.
            window_layers=40 + math.isqrt(count) // 5,
            most_backups=min(BACKUPS_A_CHUNK, budget * count // 4),
            most_late_passes=budget // 4,
        )
        # A given policy may lead away from the reward as often as towards it, and then no window helps.
        window = (low, high if in_first_half and not model.is_chain else blocks)
        low, high, new_backups, new_passes = _sweep(layout, listed, settings, estimate, window)
        backups, late_passes = backups + new_backups, late_passes + new_passes
    is_nonzero = np.abs(by_position) > 1e10 * _NEGLIGIBLE  # anything smaller is what is left of the first guess
    values[order] = np.where(is_nonzero, by_position, 0.0)[:count]
    return Swept(values, order, converged=low == blocks and blocks * BLOCK >= count)


def sweep_plainly(model: SparseModel, values: Floats, sweeps: int, progress: Progress) -> Floats:
    """So many sweeps' work, from these values, the highest first. Values below the optimum stay below it."""
    acting = np.flatnonzero(model.acting)
    order = acting[np.argsort(-values[acting], kind="stable")].astype(np.uint32)
    (layout, listed), blocks = lay_out(model, order), math.ceil(len(order) / BLOCK)
    estimate = _Estimate.starting_at(np.append(values[order], 0.0), layout)
    most_backups = min(BACKUPS_A_CHUNK, sweeps * len(order))
    settings = _Settings(blocks, sweep_precision(model), _Boldness(False, 0.0, 0.0), blocks, most_backups, 10 * sweeps)
    low, chunks = 0, sweeps * len(order) // most_backups
    for done in range(chunks):
        progress(done / chunks)
        low, *_ = _sweep(layout, listed, settings, estimate, (low, blocks))
    return estimate.values[layout.position]


def _boldness(model: SparseModel, usual_reward: float) -> _Boldness:
    if model.is_chain:  # which has no choice of waiting
        return _Boldness(True, 0.0, 1 / _NEGLIGIBLE)
    # With a low γ, so many steps of waiting would cost a value all that it has.
    waits = min(_MOST_WAITS, 0.5 / model.one_minus_gamma) if model.is_discounted else _MOST_WAITS
    return _Boldness(True, waits * model.one_minus_gamma, -waits * usual_reward)


@fused_kernel
def _sweep(
    layout: Layout, listed: Listed, settings: _Settings, estimate: _Estimate, window: tuple[int, int]
) -> tuple[int, int, int, int]:
    """Sweep the window as it slides. Return where it is now, and how many backups and late passes were made."""
    first_pair, first_term, neighbour, weight, reward = listed
    order, position, neighbours, tables, relaxations, readers = layout
    blocks, precision, boldness, window_layers, most_backups, most_late_passes = settings
    values, stale = estimate.values, estimate.stale
    low, high = window
    block_of_restart = int(position[-1]) // BLOCK
    backups = passes = late_passes = 0
    while low < blocks and backups < most_backups and late_passes < most_late_passes:
        edge = min(high, blocks - 1)
        layer = max(1, readers[edge, 1] - edge)  # the blocks in one layer of the breadth-first order
        high = min(blocks, max(high + 1, min(high + round(ADVANCE * layer), low + window_layers * layer)))
        late_passes += high == blocks
        next_low = high
        for block in range(low, high):
            if not stale[block]:
                continue
            stale[block], most_excess = False, 0.0
            backups += BLOCK
            for i in range(np.uint32(block * BLOCK), np.uint32(min(len(order), block * BLOCK + BLOCK))):
                old, relaxation = values[i], relaxations[i]
                if relaxation > 0:
                    a, b = values[neighbours[i, 0]], values[neighbours[i, 1]]
                    c, d = values[neighbours[i, 2]], values[neighbours[i, 3]]
                    new = highest_q(tables, np.int64(i) * ROW_LENGTH, (a, b, c, d))
                else:
                    new, relaxation = -np.inf, -relaxation
                    for pair in range(first_pair[i], first_pair[i + 1]):
                        q = reward[pair]
                        for term in range(first_term[pair], first_term[pair + 1]):
                            q += weight[term] * values[neighbour[term]]
                        new = max(new, q)
                # With no branch, which the processor would often guess wrong.
                change = new - old
                excess = abs(change) - (precision * abs(new) + _NEGLIGIBLE)
                most_excess = max(most_excess, excess)
                is_bold = boldness.is_allowed & (excess > 0) & (change < abs(boldness.share * new + boldness.amount))
                values[i] = new + ((relaxation - 1) * change if is_bold else 0.0)
            if most_excess > 0:
                next_low = min(next_low, _mark_readers(stale, readers, block, block_of_restart))
        low, passes = next_low, passes + 1
        if boldness.is_allowed and passes % _PASSES_A_ROUND == 0:
            for block in range(next_low, high):
                if stale[block] and _jump_to_limits(estimate, block, precision, boldness):
                    low = min(low, _mark_readers(stale, readers, block, block_of_restart))
    return low, high, backups, late_passes


@borrowing_helper
def _mark_readers(stale: Bools, readers: Ints, block: int, block_of_restart: int) -> int:
    """The blocks that read one that has moved must be swept again. Returns the first of them."""
    for reader in range(readers[block, 0], readers[block, 1] + 1):
        stale[reader] = True
    stale[block_of_restart] = True  # the starts can be anywhere
    return int(min(readers[block, 0], block_of_restart))


@borrowing_helper
def _jump_to_limits(estimate: _Estimate, block: int, precision: float, boldness: _Boldness) -> bool:
    """End a round. Where the changes of the last three shrank at one rate, add the rest of that geometric series."""
    values, _, before, last_change, last_rate = estimate
    has_jumped = False
    for i in range(np.uint32(block * BLOCK), np.uint32(min(len(last_rate), block * BLOCK + BLOCK))):
        value, change = values[i], values[i] - before[i]
        rate = change / last_change[i] if last_change[i] != 0 else 0.0
        is_steady = (rate > _SLOW_RATE) & (abs(rate - last_rate[i]) < _STEADY * (1 - rate))
        rest = change * rate / (1 - rate) if is_steady else 0.0
        is_moving = abs(change) > precision * abs(value)
        jumps = is_steady & is_moving & (rest < abs(boldness.share * value + boldness.amount))
        values[i] = before[i] = value + rest if jumps else value
        last_change[i], last_rate[i] = (0.0, 0.0) if jumps else (change, rate)
        has_jumped |= jumps
    return has_jumped
