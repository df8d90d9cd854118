"""Policy iteration that is right at γ = 1. `chain` explains gain and bias, and `stepping` has the plain algorithm.

It improves the gain first and the bias among actions of equal gain (Howard, 1960). That can stop at a policy
which ends at a loss where a tied action would have waited for ever for free, so last it looks for a loop of
tied actions on which the bias averages below 0, and takes it (Veinott, 1966).
"""

from enum import Enum, auto
from itertools import count
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from .backups import ROUNDING, UNDERFLOWING
from .chain import ZERO_GAIN, ChainValue, chain_value
from .elimination import Factorisation
from .gain_bounds import BEST_LOOP_UNKNOWN, has_more_gain, may_be_beaten
from .graph import end_components
from .long_shots import with_long_shots
from .sparse_model import SparseModel, by_state

# A difference between two advantages is real if it is more than this share of their scales ...
_REAL_IN_BIAS = 1e-14
_REAL_IN_GAIN = 1e-11  # (more, since each recurrent class's gain is rounded apart)
_RESOLUTION = 1e-28  # ... plus this share of the values' own scale: they are held to about 32 digits
_MAY_BE_ROUNDING = 1e-13  # as a share of a value's scale


class Aim(Enum):
    GAIN_AND_BIAS = auto()  # an optimal policy
    GAIN = auto()  # only its gain is sure to be optimal
    NO_LOOP_PAYS = auto()  # an optimal policy, given that every loop costs something


class Optimum(NamedTuple):
    policy: Ints
    value: ChainValue
    errors: Floats  # a bound for each state


class Ranking(NamedTuple):
    """Each state-action pair against the best of its state."""

    shortfall: Floats  # in bias; ∞ for a pair that is not offered or has less gain
    slack: Floats  # the shortfall that may be rounding

    @property
    def tied(self) -> Bools:
        return self.shortfall <= self.slack


class _Round(NamedTuple):
    policy: Ints
    value: ChainValue
    ranking: Ranking


def policy_iteration(model: SparseModel, policy: Ints, progress: Progress, aim: Aim) -> Optimum:
    """Improve `policy` until it meets the aim."""
    history, rounds = _History(model), count()
    while True:
        history.note_policy(policy)
        done = next(rounds)
        this_round = part(progress, 1 - 0.8**done, 1 - 0.8 ** (done + 1))

        # Policy evaluation.
        value, factorisation = chain_value(model.chain_of(policy), this_round)
        history.note_value(value)

        # Policy improvement.
        ranking = rank(model, value, history.resolution)
        shortfall = by_state(ranking.shortfall, policy, 0.0)
        improvable = ~by_state(ranking.tied, policy, True)
        if np.isinf(shortfall).any():  # gain comes first
            improvable = np.isinf(shortfall)
        elif history.has_stalled or _is_near_enough(model, value, shortfall):
            improvable[:] = False
        elif aim is Aim.NO_LOOP_PAYS and not model.is_small:
            improvable &= ~_has_least_possible_cost(model, value)
        if improvable.any():
            policy = np.where(improvable, model.best_pairs(-ranking.shortfall), policy)
            del factorisation, ranking  # or there would be two of each during the next evaluation
            continue

        stable = policy
        if aim is Aim.GAIN_AND_BIAS:
            policy = _with_better_loops(model, _Round(stable, value, ranking), this_round)
        if np.array_equal(policy, stable) and not model.is_discounted:
            policy = with_long_shots(model, stable, value, np.isfinite(ranking.shortfall), this_round)
        if np.array_equal(policy, stable):
            _check_best_loops(model, policy, value)
            return Optimum(policy, value, _errors(model, policy, value, shortfall, factorisation))


def rank(model: SparseModel, value: ChainValue, resolution: float = _RESOLUTION) -> Ranking:
    """By gain, and among the pairs of the best gain, by bias."""

    def among(allowed: Bools, advantages: tuple[Floats, Floats], real: float, value_scale: Floats) -> Ranking:
        advantage, scale = advantages
        advantage[~allowed] = -np.inf
        best = model.best_pairs(advantage)[model.state_of_pair]
        shortfall = np.subtract(advantage[best], advantage, where=allowed, out=np.full(model.pair_count, np.inf))
        too_small_to_see = resolution * value_scale + UNDERFLOWING
        return Ranking(shortfall, real * (scale + scale[best]) + too_small_to_see[model.state_of_pair])

    candidates = model.offered
    if value.gain_scale.any():
        in_gain = model.advantages(value.gain.high, value.gain.low, reward=np.zeros(model.pair_count))
        candidates = among(candidates, in_gain, _REAL_IN_GAIN, value.gain_scale).tied
    return among(candidates, model.advantages(value.bias.high, value.bias.low), _REAL_IN_BIAS, value.bias_scale)


class _History:
    """With exact arithmetic every round would improve the policy. This notices when rounding has taken over."""

    def __init__(self, model: SparseModel) -> None:
        self.resolution = _RESOLUTION
        # A round is idle if it raises no value by the least rise, as a share of its scale.
        self._least_rise, self._most_idle_rounds = (_MAY_BE_ROUNDING, 3) if model.is_small else (1e-10, 2)
        self._idle_rounds = 0
        self._policies_seen: set[int] = set()
        self._last_value: ChainValue | None = None

    @property
    def has_stalled(self) -> bool:
        return self._idle_rounds >= self._most_idle_rounds

    def note_policy(self, policy: Ints) -> None:
        fingerprint = hash(policy.tobytes())
        if fingerprint in self._policies_seen and self._idle_rounds == 0:
            # Rounding has closed a loop whose rewards cancel, and the next round has undone it. Look less closely.
            self._policies_seen.clear()
            self.resolution = max(100 * self.resolution, 1e-15)
            if self.resolution > 2e-11:
                raise AccuracyError("The best policy cannot be told from the next best. Lower γ a little.")
        self._policies_seen.add(fingerprint)

    def note_value(self, value: ChainValue) -> None:
        last, self._last_value = self._last_value, value
        if last and has_more_gain(last, value).any():
            raise AccuracyError(BEST_LOOP_UNKNOWN)
        has_risen = (
            last is None
            or (value.gain.high - last.gain.high > _MAY_BE_ROUNDING * value.gain_scale).any()
            or (value.bias.high - last.bias.high > self._least_rise * value.bias_scale).any()
        )
        self._idle_rounds = 0 if has_risen else self._idle_rounds + 1


def _check_best_loops(model: SparseModel, policy: Ints, value: ChainValue) -> None:
    """The rounds may have stalled on a bias that is all rounding. That must not pass for the best gain."""
    if value.finite.all():
        return
    component, inside = end_components(model, ~value.finite[model.state_of_pair])
    has_a_choice = np.isin(component, component[model.states_with(inside & ~model.pairs_taken(policy))])
    if (has_a_choice & may_be_beaten(model, (component, inside), value.gain.high, value.bias)).any():
        raise AccuracyError(BEST_LOOP_UNKNOWN)


def _has_least_possible_cost(model: SparseModel, value: ChainValue) -> Bools:
    """The states worth −∞ whose gain no loop could beat, since no step beats it. Their bias does not matter."""
    best_step = float(model.reward[model.offered & ~value.finite[model.state_of_pair]].max(initial=-np.inf))
    return ~value.finite & (value.gain.high >= best_step * (1 + 1e-12))


def _is_near_enough(model: SparseModel, value: ChainValue, shortfall: Floats) -> bool:
    """Whether no episode worth having is long enough for the shortfalls to add up to 1e-11 of the values."""
    if model.is_discounted:
        return bool((shortfall <= 1e-11 * model.one_minus_gamma * value.bias_scale).all())
    # If every step that cannot end the episode costs something, the values limit how long a good episode is.
    ending_chance = model.chance_of_entering(model.terminal)
    cannot_end = model.offered & (ending_chance == 0)
    cannot_end[model.first_pair[model.restart] :] = False  # a restart takes no step, and follows one that counts
    least_cost = -model.reward[cannot_end].max(initial=-np.inf)
    if least_cost <= 0:
        return False
    tries_to_end = 1 / ending_chance[ending_chance > 0].min(initial=1.0)
    largest_value = np.abs(value.bias.high).max()
    affordable_steps = (largest_value + tries_to_end * model.reward.max(initial=0.0)) / least_cost
    most_steps = 2 * (tries_to_end + affordable_steps)
    return bool(shortfall.max() * most_steps <= 1e-11 * largest_value)


def _with_better_loops(model: SparseModel, stable: _Round, progress: Progress) -> Ints:
    """Veinott's step: the policy, changed to stay in each loop of tied pairs on which its bias averages below 0."""
    policy, value, ranking = stable
    losing = value.bias.high < -ZERO_GAIN * value.bias_scale
    gains_can_cancel = value.class_gains.min(initial=0) < 0 < value.class_gains.max(initial=0)
    if not gains_can_cancel:
        losing &= value.finite  # no finite value is made of infinite ones
    if model.is_discounted or not losing.any():
        return policy
    rounding = _MAY_BE_ROUNDING * value.bias_scale[model.state_of_pair] * (model.reward == 0)
    component, inside = end_components(model, ranking.shortfall <= ranking.slack + rounding)
    has_a_losing_state = np.isin(component, component[losing])
    kept = np.flatnonzero(inside & has_a_losing_state[model.state_of_pair])
    if model.pairs_taken(policy)[kept].all():
        return policy
    # If each step pays minus its state's bias, the loops that we want are those of positive gain.
    loops = model.restricted_to(kept)
    loops = loops.with_rewards(
        np.where(loops.state_of_pair == model.restart, 0.0, -value.bias.high[loops.state_of_pair])
    )
    best = policy_iteration(loops, loops.best_pairs(loops.reward), progress, Aim.GAIN)
    is_better = best.value.recurrent & (best.value.gain.high > ZERO_GAIN * value.bias_scale)
    return np.where(is_better, kept[best.policy], policy)


def _errors(
    model: SparseModel, policy: Ints, value: ChainValue, shortfall: Floats, factorisation: Factorisation
) -> Floats:
    """Rounding, plus what the improvements left undone and those too small to see could add up to."""
    is_paid = by_state(model.reward, policy, 0.0) != 0
    too_small_to_see = _RESOLUTION * value.bias_scale * is_paid
    lost_a_step = (shortfall + too_small_to_see) * ~value.recurrent
    return ROUNDING * value.bias_scale + factorisation.expected_sum(lost_a_step)
