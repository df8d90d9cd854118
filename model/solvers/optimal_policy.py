"""An optimal policy by policy iteration: a good policy to start from, and a sensible one among the ties at the end."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from ..mdp import MDP
from .backups import ROUNDING
from .best_loops import pairs_left_to_choose
from .certificates import Certified, certify_chain, tolerance
from .chain import ChainValue, chain_value
from .fast_sweeps import Swept, sweep, sweep_budget, sweep_precision, sweep_to_convergence
from .free_loops import can_pay_for_ever, merge_free_loops, merge_plateaus
from .gain_bounds import GAIN_ACCURACY
from .graph import can_end, end_components
from .look_ahead import greedy_pairs, looked_ahead, with_a_slight_discount
from .policy_iteration import Aim, Optimum, policy_iteration, rank
from .result import TIE
from .routes import nearest_first, shortest_routes
from .span_sweeps import mixes_fast
from .sparse_model import NO_PAIR, SparseModel, by_state

_HURRY = 1e-13  # a cost for each step, as a share of the largest reward
_STEPS_OF_HURRY = 1000  # a long episode
_LEVEL = 4e-10  # values on a plateau differ by less than this share
_MOST_PLATEAUS = 30


class _Solved(NamedTuple):
    value: ChainValue  # of an optimal policy
    errors: Floats  # a bound for each state
    optimal_pairs: Bools  # state-action pairs that are known to be optimal
    recurrent_pairs: Ints  # the policy in its recurrent classes, and `NO_PAIR` elsewhere
    routed: Bools | None = None  # the states whose optimal pair is on a short route already


def by_policy_iteration(
    mdp: MDP, model: SparseModel, swept: Swept | None, progress: Progress
) -> tuple[Certified, Ints]:
    """The optimal values, and a policy that earns them. `swept` is what sweeps have found so far, if any were made."""
    try:
        solved = _solve_from_a_good_start(mdp, model, swept, part(progress, 0, 0.7))
        answer = certify_chain(mdp, model, solved.value, solved.errors)
    except AccuracyError:
        kept = None if model.is_discounted else pairs_left_to_choose(model, part(progress, 0.7, 0.9))
        if kept is None:
            raise
        narrowed = model.restricted_to(kept)
        solved = _solve_from_a_good_start(mdp, narrowed, None, part(progress, 0.9, 0.95))
        answer = certify_chain(mdp, model, solved.value, solved.errors)
        policy = _break_ties(mdp, narrowed, solved, answer.backup.best[kept], part(progress, 0.95, 1))
        return answer, by_state(kept, policy, NO_PAIR)
    return answer, _break_ties(mdp, model, solved, answer.backup.best, part(progress, 0.7, 1))


def _solve_from_a_good_start(mdp: MDP, model: SparseModel, swept: Swept | None, progress: Progress) -> _Solved:
    if swept is None and not can_pay_for_ever(model):
        return _solve_merged(mdp, model, progress)
    first_policy = nearest_first(model, _promising_pairs(model, swept, part(progress, 0, 0.6))).policy
    return _solve(model, first_policy, part(progress, 0.6, 1))


def _is_large_and_flat(model: SparseModel) -> bool:
    return not (model.is_small or mixes_fast(model))


def _promising_pairs(model: SparseModel, swept: Swept | None, progress: Progress) -> Bools:
    if not _is_large_and_flat(model) or (swept and swept.converged):
        return greedy_pairs(model, (swept or sweep_to_convergence(model, progress)).values)
    if swept:
        return greedy_pairs(model, looked_ahead(model, swept.values, progress))
    return greedy_pairs(*with_a_slight_discount(model, progress))


def _solve(model: SparseModel, first_policy: Ints, progress: Progress) -> _Solved:
    policy, value, errors = policy_iteration(model, first_policy, progress, Aim.GAIN_AND_BIAS)
    return _Solved(value, errors, model.pairs_taken(policy), np.where(value.recurrent, policy, NO_PAIR))


def _solve_merged(mdp: MDP, model: SparseModel, progress: Progress) -> _Solved:
    """For γ = 1 when no loop pays: merge the free loops, solve, and give each state its representative's value."""
    merged = merge_free_loops(model)
    # Where values agree to the last digit, a slight cost for each step makes sweeps suggest a policy that gets on.
    largest_reward = float(np.abs(model.reward).max())
    hurry = _HURRY * largest_reward
    hurried = merged.model.with_rewards(merged.model.reward - hurry)
    precision, budget = sweep_precision(model), sweep_budget(model)
    swept = sweep(hurried, precision, part(progress, 0, 0.3), budget, ceiling=-100 * largest_reward)
    values = swept.values
    squeezed = None if model.is_small else _squeezed(mdp, merged.model, values, part(progress, 0.3, 0.4))
    if (
        not (squeezed or swept.converged)
        and _is_large_and_flat(merged.model)
        and can_end(hurried, hurried.offered).all()
    ):
        values = looked_ahead(hurried, values, part(progress, 0.4, 0.6))
        squeezed = _squeezed(mdp, merged.model, values, part(progress, 0.6, 0.7))
    if not squeezed and _is_large_and_flat(merged.model) and _is_swamped(merged.model, values, hurry):
        values = looked_ahead(merged.model, values, part(progress, 0.7, 0.8))
    optimum = squeezed or _when_no_loop_pays(merged.model, values, part(progress, 0.8, 1))

    representative, policy = merged.representative, by_state(merged.original_pair, optimum.policy, NO_PAIR)
    stays_for_free = by_state(merged.free_pairs, policy, False)[representative]
    recurrent_pairs = np.where(optimum.value.recurrent, policy, NO_PAIR)
    return _Solved(
        value=optimum.value.at(representative),
        errors=optimum.errors[representative],
        optimal_pairs=model.pairs_taken(policy) | merged.free_pairs,
        recurrent_pairs=np.where(stays_for_free, model.first_among(merged.free_pairs), recurrent_pairs),
        routed=~model.states_with(merged.free_pairs) if squeezed else None,
    )


def _is_swamped(model: SparseModel, values: Floats, hurry: float) -> bool:
    """Whether many values are so small that the hurry outweighs them. There it advises jumping into a hole."""
    is_outweighed = model.acting & (np.abs(values) < _STEPS_OF_HURRY * hurry)
    return bool(10 * np.count_nonzero(is_outweighed) > np.count_nonzero(model.acting))


def _when_no_loop_pays(model: SparseModel, guess: Floats, progress: Progress) -> Optimum:
    return policy_iteration(model, _first_policy_when_no_loop_pays(model, guess), progress, Aim.NO_LOOP_PAYS)


def _squeezed(mdp: MDP, model: SparseModel, lower: Floats, progress: Progress) -> Optimum | None:
    """The optimum between two bounds, with no need to eliminate the whole model; `None` if they are too far apart.

    On a large lake there is nearly always a way round, so that most states have one value to ten digits, or one of a
    few if holes divide it. With those plateaus merged, little is left to eliminate, and the values are an upper bound.
    The hurried values are a lower one if each state has a pair that does better than them: a policy of those pairs
    ends, and earns at least as much.
    """
    plateaus = _plateaus(model, lower)
    if 2 * sum(np.count_nonzero(plateau) for plateau in plateaus) < np.count_nonzero(model.acting):
        return None
    advantage, scale = model.advantages(lower, np.zeros(model.size))
    policy = model.best_pairs(advantage)
    if not by_state(advantage > ROUNDING * scale, policy, True).all():
        return None

    flattened = merge_plateaus(model, plateaus)
    if can_pay_for_ever(flattened.model):
        return None
    merged = merge_free_loops(flattened.model)
    bound, representative = (
        _when_no_loop_pays(merged.model, lower, progress),
        merged.representative[flattened.representative],
    )
    upper = bound.value.at(representative)
    errors = np.abs(upper.bias.high - lower) + bound.errors[representative]
    shortfall = -by_state(model.advantages(upper.bias.high, upper.bias.low)[0], policy, 0.0)
    policy_ties_with_the_best = (shortfall <= TIE / 2 * np.abs(upper.bias.high)).all()
    is_close = upper.finite.all() and errors.max() <= tolerance(mdp, lower) / 2
    return Optimum(policy, upper, errors) if is_close and policy_ties_with_the_best else None


def _plateaus(model: SparseModel, values: Floats) -> list[Bools]:
    """The large sets of states that have nearly one value."""
    plateaus, left = [], np.sort(values[model.acting])
    least_size = len(left) // _MOST_PLATEAUS + 1
    while len(left) >= least_size:
        samples = left[:: least_size // 10 + 1]
        begins, ends = np.searchsorted(left, [samples * (1 - _LEVEL), samples * (1 + _LEVEL)])
        largest = (ends - begins).argmax()
        if ends[largest] - begins[largest] < least_size:
            break
        level = left[(begins[largest] + ends[largest]) // 2]
        plateaus.append(model.acting & (np.abs(values - level) <= _LEVEL * level))
        left = left[np.abs(left - level) > 1000 * _LEVEL * level]  # its slopes are no plateau of their own
    return plateaus


def _first_policy_when_no_loop_pays(model: SparseModel, values: Floats) -> Ints:
    """Greedy for `values`. But where nothing can end, sweeps have no advice: head for the cheapest loops there are."""
    greedy, endless = greedy_pairs(model, values), ~can_end(model, model.offered)
    if not endless.any():
        return nearest_first(model, greedy).policy
    endless_pairs = endless[model.state_of_pair] & model.offered
    is_cheapest = model.reward >= model.reward[endless_pairs].max() * (1 + 1e-14)
    _, on_cheapest_loop = end_components(model, endless_pairs & is_cheapest)
    staying = model.states_with(on_cheapest_loop)
    allowed = np.where(staying[model.state_of_pair], on_cheapest_loop, greedy | endless_pairs)
    return nearest_first(model, allowed, staying).policy


def _break_ties(mdp: MDP, model: SparseModel, solved: _Solved, best: Bools, progress: Progress) -> Ints:
    """Of the optimal policies, one that takes short routes. `best` marks the pairs that are shown as tied."""
    value, ranking = solved.value, rank(model, solved.value)
    tied = (ranking.tied & best) | solved.optimal_pairs
    if solved.routed is not None:
        tied = np.where(solved.routed[model.state_of_pair], solved.optimal_pairs, tied)
        return shortest_routes(model, tied, progress, solved.recurrent_pairs)
    # At γ = 1 even a tie may hide a long shot, unless its reward is too large to be had so many times.
    is_seldom_taken = np.abs(model.reward) > 1e-9 * value.bias_scale[model.state_of_pair]
    known_to_be_harmless = tied if model.is_discounted else solved.optimal_pairs | (tied & is_seldom_taken)
    # The strictly best policy may loiter for 1e11 steps to gain 1e-15, or prefer the further of two goals for
    # its rounding. Overlook that much, if it proves harmless.
    for overlooked in (1e-11, 1e-13, 0):
        nearly_tied = (ranking.shortfall <= overlooked * value.bias_scale[model.state_of_pair]) & best
        policy = shortest_routes(model, tied | nearly_tied, progress, solved.recurrent_pairs)
        is_harmless = not (model.pairs_taken(policy) & ~known_to_be_harmless).any()
        if is_harmless or _earns_as_much(mdp, model.chain_of(policy), value, progress):
            return policy
    return shortest_routes(model, known_to_be_harmless, progress, solved.recurrent_pairs)


def _earns_as_much(mdp: MDP, chain: SparseModel, best: ChainValue, progress: Progress) -> bool:
    try:
        value, _ = chain_value(chain, progress)
    except AccuracyError:
        return False
    loss = np.abs(best.bias.high - value.bias.high)[best.finite].max()
    has_the_gain = np.allclose(value.gain.high, best.gain.high, rtol=GAIN_ACCURACY, atol=0)
    return bool(has_the_gain and loss <= tolerance(mdp, best.bias.high[best.finite]) / 4)
