"""Optimal values and the values of a given policy, each vouched for or refused.

Where no episode can come back to a state, as under a horizon, backward induction does it in one pass.

Otherwise sweeps come first. Values whose Bellman residual is ρ are within ρ / (1 − γ) of the truth, or at γ = 1, within
ρ for each step of a good episode. If that is accurate enough they are the answer. If not, sweeps only suggest a policy,
and policy iteration finishes the job by elimination. docs/solving.md has the argument for its accuracy.
"""

import math

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.progress import Progress, part
from ..mdp import MDP
from .backups import ROUNDING
from .certificates import Certified, back_up_swept, certified_by_sweeps, certify_chain, certify_induction
from .chain import chain_value, net_gain
from .fast_sweeps import sweeps_suit_chain
from .graph import can_end, end_components
from .optimal_policy import by_policy_iteration
from .result import Result
from .routes import shortest_routes
from .span_sweeps import mixes_fast
from .sparse_model import SparseModel, actions_of, as_table

_NEAR_UNDERFLOW = 1e-200


def optimal(mdp: MDP, progress: Progress, guess: Floats | None = None) -> Result:
    model = SparseModel.of(mdp)
    answer, swept = certify_induction(mdp, model), None
    if answer is None and (model.is_discounted or _sweeps_suit_no_discount(model)):
        guess = None if guess is None else np.append(guess, (0.0, np.nan))  # for `end` and `restart`
        answer, swept = certified_by_sweeps(mdp, model, part(progress, 0, 0.6), guess)
        progress = part(progress, 0.6, 1)
    if answer is None:
        answer, policy = by_policy_iteration(mdp, model, swept, progress)
    else:
        policy = shortest_routes(model, _pairs_worth_taking(model, answer), progress)
    return _result(mdp, answer, actions_of(mdp, policy))


def evaluate(mdp: MDP, table: Floats, progress: Progress) -> Result:
    model = SparseModel.of(mdp)
    chain = model.chain_of_stochastic(np.append(table.ravel(), 1.0))  # `restart` always takes its one pair
    likeliest_action = np.where(mdp.acting, table.argmax(axis=1), -1)
    if induced := certify_induction(mdp, model, chain):
        return _result(mdp, induced, likeliest_action, table)
    if sweeps_suit_chain(chain) or (mixes_fast(chain) and (chain.is_discounted or _sweeps_suit_no_discount(chain))):
        certified, swept = certified_by_sweeps(mdp, chain, part(progress, 0, 0.5))
        if certified:
            # The chain has one pair for each state, but Q is wanted for every action.
            return _result(mdp, certified._replace(backup=back_up_swept(model, swept)), likeliest_action, table)
    value, _ = chain_value(chain, progress)
    return _result(mdp, certify_chain(mdp, model, value, ROUNDING * value.bias_scale), likeliest_action, table)


def _sweeps_suit_no_discount(model: SparseModel) -> bool:
    """Whether good episodes are likely to be short: every state can end, and no loop is free."""
    most_steps_cost = 2 * np.count_nonzero(model.reward < 0) > np.count_nonzero(model.offered)
    if not (mixes_fast(model) or (most_steps_cost and not model.is_small)):  # elimination is quick on a small grid
        return False
    return not end_components(model, model.reward >= 0)[1].any() and bool(can_end(model, model.offered).all())


def _pairs_worth_taking(model: SparseModel, answer: Certified) -> Bools:
    """The greedy pairs.

    Very far from a goal its discounted reward underflows to 0, and a jump into a hole that pays nothing seems as
    good as walking on. There, only the greedy pairs least likely to end the episode are kept.
    """
    greedy, near_zero = answer.backup.within_margin, np.abs(answer.bias) < _NEAR_UNDERFLOW
    if not (near_zero & (answer.bias > 0)).any():
        return greedy
    risk = np.where(greedy, model.chance_of_entering(model.terminal), np.inf)
    least_risk = -model.highest(-risk)
    is_safest = risk == least_risk[model.state_of_pair]
    return np.asarray(greedy & (is_safest | ~near_zero[model.state_of_pair]))


def _result(mdp: MDP, answer: Certified, action: Ints, given: Floats | None = None) -> Result:
    values = answer.bias[: mdp.size] + 0.0  # a copy, in which −0 has become 0
    start_chances = mdp.start[mdp.starts]
    start_value = float(start_chances @ values[mdp.starts]) if len(mdp.starts) else None
    if answer.gain is not None:
        gain = answer.gain[: mdp.size]
        values = np.where(gain != 0, np.copysign(np.inf, gain), values)
        start_gain = float(net_gain(start_chances @ gain[mdp.starts], start_chances @ np.abs(gain[mdp.starts])))
        if start_gain != 0:
            start_value = math.copysign(math.inf, start_gain)
    values[~mdp.exists] = np.nan
    q, best = as_table(mdp, answer.backup.q), as_table(mdp, answer.backup.best)
    if given is not None and start_value:
        taken = given[mdp.starts]
        size_of_terms = start_chances @ (taken * np.abs(np.where(taken > 0, q[mdp.starts], 0))).sum(axis=1)
        if abs(start_value) < 1e-15 * size_of_terms < math.inf:  # gains and losses cancel, but for rounding
            start_value = 0.0
    return Result(values, q, best, action, start_value, answer.error_bound, given, answer.loops)
