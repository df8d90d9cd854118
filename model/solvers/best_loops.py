"""The best way to go on for ever at γ = 1, for when policy iteration cannot find it.

Where staying alive pays, a good policy huddles in safe spots that it leaves once in 1e40 steps. Its bias is then so
large that rounding decides the next policy, and the gain can fall. But an infinite value needs no bias. So the best
loop of each end component is found with a slight discount, and then the best way to those loops.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from .chain import ZERO_GAIN, chain_value
from .free_loops import merge_components
from .gain_bounds import BEST_LOOP_UNKNOWN, GAIN_ACCURACY, may_be_beaten
from .graph import end_components
from .look_ahead import greedy_pairs, with_a_slight_discount
from .policy_iteration import Aim, policy_iteration
from .routes import nearest_first
from .sparse_model import NO_PAIR, SparseModel, by_state

_DISCOUNTS = (1 - 1e-6, 1 - 1e-8, 1 - 1e-10, 1 - 1e-12, 1 - 1e-14)


class _Loops(NamedTuple):
    """The best of each end component. Outside those components, the figures are 0."""

    gain: Floats  # by state
    pairs: Ints  # that the loops take
    negligible: Floats  # by state: a gain too small to be worth looking for


def pairs_left_to_choose(model: SparseModel, progress: Progress) -> Ints | None:
    """Every pair of the states of finite value, and an optimal one of each other state.

    `None` if no value is infinite, or if infinite ones may cancel: what is left of them depends on their bias.
    """
    component, inside = end_components(model, model.offered)
    if not model.reward[inside].any():
        return None
    inside_pairs = np.flatnonzero(inside)
    loops = _best_loops(model.restricted_to(inside_pairs), component, part(progress, 0, 0.8))

    # Each component becomes one state, which can end the episode for the gain of its best loop. Nothing else pays.
    paid_once = model.with_rewards(np.where(inside, loops.gain[model.state_of_pair], 0.0))
    merged = merge_components(paid_once, component, inside)
    first_policy = nearest_first(merged.model, merged.model.offered).policy
    policy, value, _ = policy_iteration(merged.model, first_policy, part(progress, 0.8, 1), Aim.NO_LOOP_PAYS)
    gain, scale = value.bias.high[merged.representative], value.bias_scale[merged.representative]
    may_cancel = np.abs(model.expected(gain)) < 10 * GAIN_ACCURACY * model.expected(scale)
    if not gain.any() or may_cancel.any():
        return None

    # In each component, head for its best loop or for its best way out.
    taken = model.pairs_taken(by_state(merged.original_pair, policy, NO_PAIR))
    stays = np.isin(component, component[model.states_with(taken & inside)])
    chosen = np.where(stays[model.state_of_pair], model.pairs_taken(inside_pairs[loops.pairs]), taken)
    has_chosen = model.states_with(chosen)
    on_the_way = model.pairs_taken(nearest_first(model, inside, has_chosen).policy)
    optimal = np.where(has_chosen[model.state_of_pair], chosen, on_the_way)
    return np.flatnonzero(np.where(gain[model.state_of_pair] == 0, model.offered, optimal))


def _best_loops(endless: SparseModel, component: Ints, progress: Progress) -> _Loops:
    """`endless` has only the pairs that stay in their component. The discount shrinks until no loop could do better."""
    share = 1 / (len(_DISCOUNTS) + 1)
    policy = nearest_first(endless, greedy_pairs(*with_a_slight_discount(endless, part(progress, 0, share)))).policy
    for done, gamma in enumerate(_DISCOUNTS, 1):
        this_round = part(progress, done * share, (done + 1) * share)
        policy, discounted, _ = policy_iteration(replace(endless, gamma=gamma), policy, this_round, Aim.GAIN)
        loops = _best_loops_of(endless, component, policy, part(this_round, 1, 1))
        to_beat = loops.gain + loops.negligible
        if not may_be_beaten(endless, (component, endless.offered), to_beat, discounted.bias).any():
            return _with_the_right_signs(endless, component, loops)
    raise AccuracyError(BEST_LOOP_UNKNOWN)


def _with_the_right_signs(endless: SparseModel, component: Ints, loops: _Loops) -> _Loops:
    """A loop that costs next to nothing may hide one that is free, or that pays, and that would change the value."""

    def in_component_of(pairs: Bools) -> Bools:
        return np.isin(component, component[endless.states_with(pairs)])

    can_be_free = in_component_of(end_components(endless, endless.reward == 0)[1])
    gain = np.where(can_be_free, np.maximum(loops.gain, 0.0), loops.gain)
    if ((gain < 0) & (gain + loops.negligible > 0) & in_component_of(endless.reward > 0)).any():
        raise AccuracyError(BEST_LOOP_UNKNOWN)
    return loops._replace(gain=gain)


def _best_loops_of(endless: SparseModel, component: Ints, policy: Ints, progress: Progress) -> _Loops:
    """Of the recurrent classes of one policy."""
    value, _ = chain_value(endless.chain_of(policy), progress)

    def highest_in_component(states: Bools, amounts: Floats) -> Floats:
        highest = np.full(endless.size, -np.inf)
        np.maximum.at(highest, component[states], amounts[states])
        return np.where(endless.acting, highest[component], 0.0)

    class_gain = value.class_gains[value.recurrent_class]
    gain = highest_in_component(value.recurrent, class_gain)
    is_best = value.recurrent & (class_gain == gain)
    largest_reward = highest_in_component(is_best, np.abs(by_state(endless.reward, policy, 0.0)))
    return _Loops(gain, policy[is_best], ZERO_GAIN * largest_reward)
