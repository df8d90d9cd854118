"""Bounds on the error of values. Values that cannot be shown to keep the promise are refused.

The promise: every finite value is within 1e-8 × max(1, largest |reward|, largest finite |value|) of the truth.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AccuracyError
from ..mdp import MDP
from .backups import ROUNDING, Backup, TieRule, back_up, backward_induction
from .chain import ChainValue, net_gain
from .fast_sweeps import Swept, sweep_precision
from .result import TIE, Loop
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
    return back_up(model, swept.values, np.abs(swept.values), ties, swept.order)


def certify_sweeps(mdp: MDP, model: SparseModel, swept: Swept) -> Certified | None:
    """For γ < 1, the error is at most the Bellman residual / (1 − γ). `None` if that is too much."""
    if not swept.converged:
        return None
    allowed_error = tolerance(mdp, swept.values)
    # A policy that gives away `margin` every step loses a quarter of what is allowed. The values get the rest.
    margin = allowed_error * model.one_minus_gamma / 4
    backup = back_up_swept(model, swept, margin)
    backups_a_step = 2 if model.acting[model.restart] else 1
    error = backups_a_step * (backup.residual + ROUNDING * backup.largest_scale) / model.one_minus_gamma
    return Certified(swept.values, backup, error) if error <= allowed_error * 0.75 else None


def certify_induction(mdp: MDP, model: SparseModel, chain: SparseModel | None = None) -> Certified | None:
    """The optimal values, or those of a policy's `chain`, if no episode can come back to a state.

    The only error is the rounding of each step. `None` if episodes can loop, or are so long that it adds up.
    """
    steps = (chain or model).longest_episode
    if steps is None:
        return None
    margin = tolerance(mdp, np.zeros(0)) / (4 * max(steps, 1))  # as in `certify_sweeps`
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
