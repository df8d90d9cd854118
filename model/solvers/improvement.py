"""Policy iteration that is right at γ = 1.

It improves the gain first and the bias among actions of equal gain (Howard, 1960). That can stop at a policy
which ends at a loss where a tied action would have waited for ever for free, so last it looks for a loop of
tied actions on which the bias averages below 0, and takes it (Veinott, 1966).
"""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from .chain import ROUNDING, ZERO_RATE, ChainValue, chain_value
from .elimination import Precise
from .graph import end_components
from .system import SMALL, System

_REAL = 1e-14  # a gap is real if it is more than this share of its terms
_REAL_GAIN = 1e-11  # ... more for gains, since each loop's rate is rounded apart
_RESOLUTION = 1e-28  # ... and of the values themselves, which are held to about 32 digits
_NO_BETTER = 1e-13  # a share of a value that may be rounding
# It stops after so many rounds in a row that raise no value by this share; sooner if the system is not small.
_PATIENCE = {True: (_NO_BETTER, 3), False: (1e-10, 2)}


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each pair against the best of its state."""

    shortfall: Floats  # in bias; ∞ for a pair that is not offered or has less gain
    slack: Floats  # the shortfall that does not count

    @property
    def tied(self) -> Bools:
        return self.shortfall <= self.slack


@dataclass(frozen=True, eq=False)
class Optimum:
    choice: Ints
    value: ChainValue
    error: Floats  # for each state


def rank(system: System, value: ChainValue, resolution: float = _RESOLUTION) -> Ranking:
    allowed = system.offered
    if value.gain_size.any():
        allowed = _rank(
            system, np.zeros(len(system.reward)), value.gain, resolution * value.gain_size, allowed, _REAL_GAIN
        ).tied
    return _rank(system, system.reward, value.bias, resolution * value.bias_size, allowed, _REAL)


def _rank(system: System, reward: Floats, values: Precise, unseen: Floats, allowed: Bools, real: float) -> Ranking:
    gap, terms = system.gaps(reward, *values)
    gap[~allowed] = -np.inf
    best = system.best_pairs(gap)[system.owner]
    shortfall = np.subtract(gap[best], gap, where=allowed, out=np.full(len(gap), np.inf))
    return Ranking(shortfall, real * (terms + terms[best]) + unseen[system.owner])


def improve(
    system: System, choice: Ints, order: Ints, progress: Progress, waits: bool = True, settled_by_gain: bool = False
) -> Optimum:
    """Improve `choice` until it is optimal. With `waits` false, only its gain is sure to be."""
    seen: set[int] = set()
    least_rise, idle_rounds = _PATIENCE[system.size <= SMALL]
    previous, idle, resolution, rounds = None, 0, _RESOLUTION, 0
    while True:
        if (fingerprint := hash(choice.tobytes())) in seen and not idle:
            # Rounding has closed a loop whose rewards cancel, and the next round has undone it. Look less closely.
            seen, resolution = set(), max(100 * resolution, 1e-15)
            if resolution > 2e-11:
                raise AccuracyError("The best policy cannot be told from the next best. Lower γ a little.")
        seen.add(fingerprint)
        rounds += 1
        this_round = part(progress, 1 - 0.8 ** (rounds - 1), 1 - 0.8**rounds)
        value = chain_value(system.following(choice), order, this_round)
        idle = idle + 1 if previous and not _rose(previous, value, least_rise) else 0
        previous = value
        ranking = rank(system, value, resolution)
        shortfall = np.append(ranking.shortfall, 0.0)[choice]
        beaten = ~np.append(ranking.tied, True)[choice]
        if np.isinf(shortfall).any():  # gain comes first
            beaten = np.isinf(shortfall)
        elif idle >= idle_rounds or _near_enough(system, value, shortfall):
            beaten[:] = False
        elif settled_by_gain and system.size > SMALL:
            # With no paying loop, a cost for ever that no other loop could lower is all that counts of a state.
            beaten &= value.finite | (value.gain.high < _highest_rate(system, value) * (1 + 1e-12))
        if beaten.any():
            choice = np.where(beaten, system.best_pairs(-ranking.shortfall), choice)
        elif waits and (waiting := _waiting(system, choice, value, ranking, order, this_round)) is not None:
            choice = waiting
        else:
            return Optimum(choice, value, _error(system, choice, value, shortfall))


def _highest_rate(system: System, value: ChainValue) -> float:
    """No loop among the states of infinite value can do better than its best step."""
    return float(system.reward[system.offered & ~value.finite[system.owner]].max(initial=-np.inf))


def _rose(before: ChainValue, after: ChainValue, least: float) -> bool:
    return bool(
        (after.gain.high - before.gain.high > _NO_BETTER * after.gain_size).any()
        or (after.bias.high - before.bias.high > least * after.bias_size).any()
    )


def _near_enough(system: System, value: ChainValue, shortfall: Floats) -> bool:
    """Whether no episode worth having is long enough for the shortfalls to add up to 1e-11 of the values."""
    if system.leak:
        return bool((shortfall <= 1e-11 * system.leak * value.bias_size).all())
    ending = system.expected(~system.acting * 1.0)
    # `restart` takes no step, and is reached by one that counts.
    going_on = (system.offered & (ending == 0))[: system.pairs[-2]]
    least_cost = -system.reward[: len(going_on)][going_on].max(initial=-np.inf)
    if least_cost <= 0:
        return False
    tries = 1 / ending[ending > 0].min(initial=1.0)
    largest = np.abs(value.bias.high).max()
    steps = 2 * (tries + (largest + tries * system.reward.max(initial=0.0)) / least_cost)
    return bool(shortfall.max() * steps <= 1e-11 * largest)


def _waiting(
    system: System, choice: Ints, value: ChainValue, ranking: Ranking, order: Ints, progress: Progress
) -> Ints | None:
    """`choice` with every loop of tied pairs that is better than it, or `None` if there is no such loop."""
    losing = value.bias.high < -ZERO_RATE * value.bias_size
    if not value.rates.min(initial=0) < 0 < value.rates.max(initial=0):
        losing &= value.finite  # no finite value is made of infinite ones
    if system.leak or not losing.any():
        return None
    rounding = _NO_BETTER * value.bias_size[system.owner] * (system.reward == 0)
    component, inner = end_components(system, ranking.shortfall <= ranking.slack + rounding)
    kept = np.flatnonzero(inner & np.isin(component, component[losing])[system.owner])
    if system.chosen(choice)[kept].all():
        return None
    loops = system.select(kept)
    regret = np.where(loops.owner == system.size - 1, 0.0, -value.bias.high[loops.owner])
    loops = replace(loops, reward=regret)
    best = improve(loops, loops.best_pairs(regret), order, progress, waits=False)
    better = (best.value.loop >= 0) & (best.value.gain.high > ZERO_RATE * value.bias_size)
    waiting = np.where(better, kept[best.choice], choice)
    return waiting if (waiting != choice).any() else None


def _error(system: System, choice: Ints, value: ChainValue, shortfall: Floats) -> Floats:
    """Rounding, plus what the last improvements and those too small to see could add up to."""
    paid = np.append(system.reward, 0.0)[choice] != 0
    unseen = _RESOLUTION * value.bias_size * paid
    return ROUNDING * value.bias_size + value.eliminated.total((shortfall + unseen) * (value.loop < 0))
