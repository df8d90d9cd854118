"""Bounds on the error of values. Values that cannot be shown to keep the promise are refused.

The promise: every finite value is within 1e-8 × max(1, largest |reward|, largest finite |value|) of the truth.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from ..mdp import MDP
from .backups import ROUNDING, Backup, TieRule, back_up, backward_induction
from .chain import ChainValue, net_gain
from .fast_sweeps import Swept, sweep, sweep_budget, sweep_precision, sweep_to_convergence
from .result import TIE, Loop
from .span_sweeps import mixes_fast, sweep_and_jump
from .sparse_model import SparseModel

ACCURACY = 1e-8
_NEVER_BEST = -1e300  # a reward


class Certified(NamedTuple):
    """Values that keep the promise, by state of a `SparseModel`: the bias, or ±∞ where there is a gain."""

    bias: Floats
    backup: Backup
    error_bound: float
    gain: Floats | None = None
    loops: tuple[Loop, ...] = ()


def tolerance(mdp: MDP, values: Floats) -> float:
    """The error that the promise allows."""
    largest_reward = max(mdp.reward.max(initial=0.0), -mdp.reward.min(initial=0.0))
    return ACCURACY * float(max(1.0, largest_reward, np.abs(values).max(initial=0.0)))


def back_up_swept(model: SparseModel, swept: Swept, margin: float = 0.0) -> Backup:
    """One backup of values that are only as exact as sweeps left them, which widens the ties."""
    ties = TieRule(noise=50 * sweep_precision(model), margin=margin)
    # Only a value near 0 can be what is left of a sum, and need its scale handed on. The states' own order is quicker.
    scales = np.abs(swept.values)
    may_cancel = model.reward.min() < 0 < model.reward.max()
    needs_order = model.is_small or (may_cancel and ((scales > 0) & (scales < 1e-6 * scales.max())).any())
    return back_up(model, swept.values, scales, ties, swept.order if needs_order else None)


def certified_by_sweeps(
    mdp: MDP, model: SparseModel, progress: Progress, guess: Floats | None = None
) -> tuple[Certified | None, Swept]:
    """The values of a model or a chain, if sweeps can find them well enough; and what the sweeps came to."""
    if mixes_fast(model):
        values = sweep_and_jump(model, 2 * sweep_precision(model), part(progress, 0, 0.2))
        if values is not None:
            swept = Swept(values, np.flatnonzero(model.acting).astype(np.uint32), converged=True)
            certified = _certify_sweeps(mdp, model, swept, part(progress, 0.2, 0.2))
            if certified and certified.backup.is_settled:  # or else some values are too small for it
                return certified, swept
    swept = sweep_to_convergence(model, part(progress, 0.2, 0.9), guess)
    return _certify_sweeps(mdp, model, swept, part(progress, 0.9, 1)), swept


def _certify_sweeps(mdp: MDP, model: SparseModel, swept: Swept, progress: Progress) -> Certified | None:
    """The error is at most the Bellman residual for each step of an episode. `None` if that is too much."""
    if not swept.converged:
        return None
    allowed_error = tolerance(mdp, swept.values)
    if model.is_discounted:
        steps, backups_a_step = 1 / model.one_minus_gamma, 2 if model.acting[model.restart] else 1
    else:
        steps, backups_a_step = _longest_good_episode(model, swept.values, allowed_error, progress), 1
    # A policy that gives away `margin` every step loses a quarter of what is allowed. The values get the rest.
    backup = back_up_swept(model, swept, margin=allowed_error / steps / 4)
    error = backups_a_step * steps * (backup.residual + ROUNDING * backup.largest_scale)
    return Certified(swept.values, backup, error) if error <= allowed_error * 0.75 else None


def _longest_good_episode(model: SparseModel, values: Floats, allowed_error: float, progress: Progress) -> float:
    """At γ = 1, a bound on the expected steps of any policy that never gives away `allowed_error` in one step.

    Let h fall by 1 or more at each such step, and let ρ be the residual. Then a backup lowers `values` + ρh and raises
    `values` − ρh, so the optimum lies between them. The other actions are too poor to spoil that while ρh is allowed.
    """
    advantage, _ = model.advantages(values, np.zeros(model.size))
    good = model.restricted_to(np.flatnonzero(advantage > -allowed_error))
    counting = good.with_rewards(np.ones(good.pair_count))
    steps = sweep_and_jump(counting, 1e-5, progress) if mixes_fast(model) else None
    if steps is None:
        steps = sweep(counting, 1e-5, progress, sweep_budget(counting) // 4, lure=good.reward).values
    least_fall = (steps[good.state_of_pair] - good.expected(steps)).min(initial=1.0)
    is_a_bound = least_fall > 0.5 and steps.min() >= 0
    return 1.01 * max(float(steps.max()), 1.0) / least_fall if is_a_bound else math.inf


def certify_induction(mdp: MDP, model: SparseModel, chain: SparseModel | None = None) -> Certified | None:
    """The optimal values, or those of a policy's `chain`, if no episode can come back to a state.

    The only error is the rounding of each step. `None` if episodes can loop, or are so long that it adds up.
    """
    steps = (chain or model).longest_episode
    if steps is None:
        return None
    margin = tolerance(mdp, np.zeros(0)) / (4 * max(steps, 1))  # as for sweeps
    values, scales, backup = backward_induction(chain or model, TieRule(margin=margin))
    error = steps * ROUNDING * backup.largest_scale
    if error > tolerance(mdp, values) * 0.75:
        return None
    return Certified(values, back_up(model, values, scales) if chain else backup, error)


def certify_chain(mdp: MDP, model: SparseModel, value: ChainValue, errors: Floats) -> Certified:
    """The value of a policy, given a bound on each state's error. Raises if those are too large."""
    bias, error = value.bias.high, float(errors[value.finite].max())
    if not error <= tolerance(mdp, bias[value.finite]):  # NaN is refused too
        raise AccuracyError(
            "These values cannot be vouched for: episodes are so long that rounding could add up to "
            f"{error:.0e}. Lower γ a little."
        )
    backup = back_up(model, bias, value.bias_scale)
    if not value.gain_scale.any():
        return Certified(bias, backup, error)
    return Certified(bias, _with_infinite_qs(model, backup, value), error, value.gain.high, value.loops())


def _with_infinite_qs(model: SparseModel, backup: Backup, value: ChainValue) -> Backup:
    """Make Q infinite where a pair's gain is not 0. Infinite Qs rank by gain, and finite ones as usual."""
    gain = net_gain(model.expected(value.gain.high), model.expected(value.gain_scale))
    gain[~model.offered] = -np.inf
    best_gain = model.highest(gain)[model.state_of_pair]
    has_best_gain = model.offered & (gain >= best_gain - TIE * np.abs(best_gain))
    # A pair that loses for ever must not set the bar for the finite Qs of its state, however high its bias.
    loses_to_finite = (gain != 0) & (best_gain == 0)
    without_losers = model.with_rewards(np.where(loses_to_finite, _NEVER_BEST, model.reward))
    has_best_bias = back_up(without_losers, value.bias.high, value.bias_scale).best
    q = np.where(model.offered & (gain != 0), np.copysign(np.inf, gain), backup.q)
    return backup._replace(q=q, best=has_best_gain & ((gain != 0) | has_best_bias))
