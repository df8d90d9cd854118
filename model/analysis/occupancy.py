"""How long an episode can expect to spend in each state before it is cut off, however far away that is.

The chance of each state is carried forward a step at a time. An episode that is trapped could take a billion of those,
so there are three short cuts. Once few states are left to visit, their matrix is squared again and again. A walk that
spreads smoothly over a map is summed by its modes. And once a stretch of steps leaves the chances in the
proportions that it found, all the later stretches are like it.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress
from ..mdp import MDP
from .statistics import geometric

_NEGLIGIBLE = 1e-24  # a chance: even for a billion steps, it adds nothing
_SETTLED = 1e-9  # the change that the chances could still make by the limit, at their present rate
_FIRST_STRETCH = 840  # a multiple of every period up to 8
_MOST_TO_SQUARE = 4000  # states
_FEW_STEPS = 5000  # are quicker taken than summed by modes
_SECONDS_FOR_MODES = 0.05  # on a map that is small enough to square
_MOST_FOR_MODES = 400_000  # states


class Occupancy(NamedTuple):
    """By state."""

    visits: Floats  # the expected number of steps that are taken from it
    discounted_visits: Floats  # in which step t counts γᵗ
    cut_off: Floats  # the chance of being there, with the episode not over, when the steps run out


class _Walk(NamedTuple):
    """A Markov chain on the states that an episode can still visit."""

    moves: Any  # a sparse matrix, from × to
    restarts: Floats  # each state's chance of a fall
    start: Floats
    endings: Floats  # each state's chance of ending the episode
    gamma: float


def occupancy(mdp: MDP, table: Floats, progress: Progress) -> Occupancy:
    """Under the policy `table`, for `mdp.max_steps` steps."""
    from scipy.sparse import csr_array

    from ..solvers.graph import reached_from
    from ..solvers.sparse_model import SparseModel

    chain = SparseModel.of(mdp).chain_of_stochastic(np.append(table.ravel(), 1.0))
    bounds, targets = chain.first_outcome.astype(np.int32), chain.target.astype(np.int32)
    moves = csr_array((chain.chance, targets, bounds), (chain.size, chain.size), copy=True)
    moves.sum_duplicates()  # several actions may lead to one state
    endings = chain.chance_of_entering(chain.terminal)
    restarts = chain.chance_of_entering(np.arange(chain.size) == chain.restart)

    visits, discounted_visits, here = np.zeros(mdp.size), np.zeros(mdp.size), mdp.start * mdp.acting
    done = 0
    while done < mdp.max_steps and here.any():
        can_visit = reached_from(chain, chain.offered, np.append(here > 0, (False, False)))
        states = np.flatnonzero(can_visit[: mdp.size] & mdp.acting)
        walk = _Walk(moves[states][:, states], restarts[states], mdp.start[states], endings[states], mdp.gamma)
        steps, stretch = _next_stretch(walk, here[states], done, mdp.max_steps - done, progress)
        visits[states] += stretch.visits
        discounted_visits[states] += mdp.gamma**done * stretch.discounted_visits
        here[states] = np.where(stretch.cut_off > _NEGLIGIBLE, stretch.cut_off, 0.0)
        done += steps
    return Occupancy(visits, discounted_visits, here)


def _next_stretch(walk: _Walk, here: Floats, done: int, left: int, progress: Progress) -> tuple[int, Occupancy]:
    """How many steps it has, and what they come to. It doubles the steps done, unless a short cut is as quick."""
    steps = min(max(done, _FIRST_STRETCH), left)
    seconds_to_step = steps * (1e-5 + 2e-9 * walk.moves.nnz)
    seconds_to_square = min(math.log2(left + 1), 12) * (5e-5 + 2e-11 * len(here) ** 3)
    squaring_pays = seconds_to_square < 4 * seconds_to_step and len(here) <= _MOST_TO_SQUARE

    def check() -> None:
        progress(done / (done + left))

    squaring_is_quickest = squaring_pays and seconds_to_square < _SECONDS_FOR_MODES
    if done and left > _FEW_STEPS and not squaring_is_quickest and (found := _by_modes(walk, here, done, left, check)):
        return found
    if squaring_pays:
        return left, _by_squaring(walk, here, left, progress)

    stretch = _by_stepping(walk, here, steps, lambda share: progress((done + share * steps) / (done + left)))
    repeats, rounding = left // steps, 2e-16 * steps
    loss = min(stretch.visits @ walk.endings / here.sum(), 1.0)  # the share of episodes that have ended in it
    discount = walk.gamma**steps
    (worth, discounted_worth), (lasting, _) = geometric(np.array([loss, 1 - discount + discount * loss]), repeats)
    if np.abs(stretch.cut_off - (1 - loss) * here).sum() > max(_SETTLED / worth, rounding) * here.sum() or loss > 0.99:
        return steps, stretch
    repeated = Occupancy(worth * stretch.visits, discounted_worth * stretch.discounted_visits, lasting * here)
    return repeats * steps, repeated


def _by_stepping(walk: _Walk, here: Floats, steps: int, progress: Progress) -> Occupancy:
    arrivals, falling = walk.moves.T.tocsr(), np.flatnonzero(walk.restarts)
    visits, discounted_visits = np.zeros(len(here)), np.zeros(len(here))
    for step in range(steps):
        if step % 16 == 0:
            progress(step / steps)
            if here.sum() < 1e-18:  # all episodes are over
                return Occupancy(visits, discounted_visits, 0 * here)
        visits += here
        if (discount := walk.gamma**step) > _NEGLIGIBLE:
            discounted_visits += discount * here
        before, here = here, arrivals @ here
        if len(falling):
            here += (before[falling] * walk.restarts[falling]).sum() * walk.start
    return Occupancy(visits, discounted_visits, here)


def _by_modes(
    walk: _Walk, here: Floats, done: int, left: int, check: Callable[[], None]
) -> tuple[int, Occupancy] | None:
    """Some of the steps that are left, and what they come to. `None` if the walk does not suit it."""
    from scipy.sparse import csr_array

    from .modes import is_flat, summed_by_modes  # slow to load

    falls = np.count_nonzero(walk.restarts) * np.count_nonzero(walk.start)
    if len(here) > _MOST_FOR_MODES or falls > 3 * walk.moves.nnz or not is_flat(walk.moves):
        return None
    moves = walk.moves + csr_array(walk.restarts[:, None]) @ csr_array(walk.start[None, :])
    sums = summed_by_modes(moves, walk.endings, here, walk.gamma, done, left, check)
    return sums and (sums.steps, Occupancy(sums.visits, sums.discounted_visits, sums.last))


def _by_squaring(walk: _Walk, here: Floats, steps: int, progress: Progress) -> Occupancy:
    """`power` is the matrix of `span` steps, for spans of 1, 2, 4 and so on. The binary digits of `steps` pick some."""
    power, ending = walk.moves.toarray() + np.outer(walk.restarts, walk.start), walk.endings
    in_span = discounted_in_span = here  # the visits of the first `span` steps
    visits, discounted_visits, is_settled = np.zeros(len(here)), np.zeros(len(here)), False
    for digit in range(steps.bit_length()):
        progress(digit / steps.bit_length())
        span = 2**digit
        discount = walk.gamma**span
        if steps & span:  # put these steps in front of those that have been counted
            visits = in_span + visits @ power
            discounted_visits = discounted_in_span + discount * (discounted_visits @ power)
            here = here @ power
        in_span = in_span + in_span @ power
        discounted_in_span = discounted_in_span + discount * (discounted_in_span @ power)
        if not is_settled and 2 * span <= steps:
            squared, ending = power @ power, ending + power @ ending
            squared[squared < 1e-100] = 0.0  # tinier numbers are very slow to multiply
            total = squared.sum(axis=1) + ending  # which is 1, but for rounding that squaring would double
            squared, ending = squared / total[:, None], ending / total
            is_settled = np.abs(squared - power).sum(axis=1).max() <= _SETTLED * span / steps
            power = squared
    return Occupancy(visits, discounted_visits, here)
