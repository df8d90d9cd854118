"""Optimal values and the values of a given policy, each vouched for or refused.

The promise: every finite value is within 1e-8 × max(1, largest |reward|, largest finite |value|).

For γ < 1, sweeps come first. Values whose Bellman residual is ρ are within ρ / (1 − γ) of the truth, and if
that keeps the promise they are the answer. Otherwise, and always at γ = 1, sweeps only suggest a policy, and
policy iteration finishes the job by elimination. docs/solving.md has the argument for its accuracy.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.progress import Progress, part
from ..mdp import MDP
from .backups import TIE, Backup, back_up
from .chain import ROUNDING, ChainValue, chain_value, net_gain
from .elimination import Precise
from .free_loops import can_pay_for_ever, merge_free_loops
from .graph import Backlinks, end_components
from .improvement import Optimum, improve, rank
from .ordering import elimination_order
from .result import Loop, Result
from .routes import nearest_first, shortest_routes
from .sweeps import Swept, sweep, sweep_budget
from .system import SMALL, System

ACCURACY = 1e-8
_UNDERFLOW = 1e-200


class _Values(NamedTuple):
    """By state of a `System`; the value is the bias, or ±∞ by the sign of the gain."""

    bias: Floats
    backup: Backup
    error: float
    gain: Floats | None = None
    loops: tuple[Loop, ...] = ()


def optimal(mdp: MDP, progress: Progress) -> Result:
    system = System.of(mdp)
    answer = None
    if system.leak:
        swept = _sweep(system, part(progress, 0, 0.6))
        answer = _certified(mdp, system, swept)
    if answer is not None:
        choice = shortest_routes(system, _hopeful(system, answer), part(progress, 0.6, 1))
    elif system.leak:
        answer, choice = _by_iteration(mdp, system, swept, part(progress, 0.6, 1))
    else:
        answer, choice = _by_iteration(mdp, system, None, progress)
    return _result(mdp, answer, np.where(mdp.acting, choice[: mdp.size] % len(mdp.actions), -1))


def evaluate(mdp: MDP, table: Floats, progress: Progress) -> Result:
    system = System.of(mdp)
    chain = system.mixed(np.append(table.ravel(), 1.0))
    answer = None
    if system.leak * sweep_budget(chain) > 12:  # enough for sweeps in place to gain eleven digits
        swept = _sweep(chain, part(progress, 0, 0.5))
        if answer := _certified(mdp, chain, swept):
            backup = back_up(system, swept.values, np.abs(swept.values), _noise(chain), 0.0, swept.order)
            answer = answer._replace(backup=backup)
    if answer is None:
        value = chain_value(chain, elimination_order(chain), progress)
        answer = _from_chain(mdp, system, value, ROUNDING * value.bias_size)
    return _result(mdp, answer, np.where(mdp.acting, table.argmax(axis=1), -1), table)


def _tolerance(mdp: MDP, values: Floats) -> float:
    largest_reward = max(mdp.reward.max(initial=0.0), -mdp.reward.min(initial=0.0))
    return ACCURACY * float(max(1.0, largest_reward, np.abs(values).max(initial=0.0)))


def _precision(system: System) -> float:
    """Relative, so that ties come out right among values of 1e-30 too."""
    return 2e-15 if system.size <= SMALL else min(max(2e-10 * system.leak, 2e-15), 2e-12)


def _noise(system: System) -> float:
    return 50 * _precision(system)


def _sweep(system: System, progress: Progress) -> Swept:
    return sweep(system, _precision(system), progress, sweep_budget(system))


def _certified(mdp: MDP, system: System, swept: Swept) -> _Values | None:
    if not swept.settled:
        return None
    tolerance = _tolerance(mdp, swept.values)
    # A policy that gives away `margin` every step loses a quarter of the tolerance in all.
    margin = tolerance * system.leak / 4
    backup = back_up(system, swept.values, np.abs(swept.values), _noise(system), margin, swept.order)
    backups_a_step = 2 if system.acting[-1] else 1
    error = backups_a_step * (backup.residual + ROUNDING * backup.largest) / system.leak
    return _Values(swept.values, backup, error) if error <= tolerance * 0.75 else None


def _hopeful(system: System, answer: _Values) -> Bools:
    """The sound pairs; but where a goal's pull has underflowed to 0, not those that end with nothing."""
    sound, faint = answer.backup.sound, np.abs(answer.bias) < _UNDERFLOW
    if not (faint & (answer.bias > 0)).any():
        return sound
    risk = np.where(sound, system.expected(~system.acting * 1.0), np.inf)
    return np.asarray(sound & (~faint[system.owner] | (risk == -system.highest(-risk)[system.owner])))


def _iterate(system: System, swept: Swept, progress: Progress, waits: bool) -> Optimum:
    gap = system.gaps(system.reward, swept.values, np.zeros(system.size))[0]
    greedy = gap >= (system.highest(gap) - 1e-14 * np.abs(swept.values))[system.owner]
    greedy, staying = greedy & system.offered, None
    if not waits and (endless := ~Backlinks(system, system.offered).reaching(~system.acting)).any():
        # Where nothing can end, sweeps have no advice. Head for the loops of the least cost there is.
        lost = endless[system.owner] & system.offered
        cheapest = end_components(system, lost & (system.reward >= system.reward[lost].max() * (1 + 1e-14)))[1]
        staying = np.bincount(system.owner[cheapest], minlength=system.size) > 0
        greedy = np.where(staying[system.owner], cheapest, greedy | lost)
    return improve(
        system, nearest_first(system, greedy, staying)[0], elimination_order(system), progress, waits, not waits
    )


def _by_iteration(mdp: MDP, system: System, swept: Swept | None, progress: Progress) -> tuple[_Values, Ints]:
    if swept or can_pay_for_ever(system):
        swept = swept or _sweep(system, part(progress, 0, 0.2))
        optimum = _iterate(system, swept, part(progress, 0.2, 0.8), waits=True)
        value, error, followed = optimum.value, optimum.error, system.chosen(optimum.choice)
        homes = np.where(value.loop >= 0, optimum.choice, -1)
    else:
        value, error, followed, homes = _merged_optimum(system, part(progress, 0, 0.8))
    answer = _from_chain(mdp, system, value, error)

    ranking = rank(system, value)
    tied = (ranking.tied & answer.backup.best) | followed
    # The strictly best policy may loiter for 1e11 steps to gain 1e-15, or prefer the further of two goals for
    # its rounding. Overlook that much, if it proves harmless.
    routing = part(progress, 0.8, 1)
    for overlooked in (1e-11, 1e-13):
        close = (ranking.shortfall <= overlooked * value.bias_size[system.owner]) & answer.backup.best
        choice = shortest_routes(system, tied | close, routing, homes)
        if not (system.chosen(choice) & ~tied).any() or _earns(mdp, system.following(choice), value, routing):
            return answer, choice
    return answer, shortest_routes(system, tied, routing, homes)


def _merged_optimum(system: System, progress: Progress) -> tuple[ChainValue, Floats, Bools, Ints]:
    """The optimum's value, its error, the pairs that it may follow, and its homes."""
    merged = merge_free_loops(system)
    # Where values agree to the last digit, a slight cost for each step makes sweeps suggest a policy that gets on.
    largest = float(np.abs(system.reward).max())
    hurried = replace(merged.system, reward=merged.system.reward - 1e-12 * largest)
    swept = sweep(hurried, _precision(system), part(progress, 0, 0.3), sweep_budget(system), ceiling=-100 * largest)
    optimum = _iterate(merged.system, swept, part(progress, 0.3, 1), waits=False)
    leader, value = merged.leader, optimum.value
    choice = np.append(merged.origin, -1)[optimum.choice]
    stays = np.append(merged.inner, False)[choice][leader]
    wandering = system.best_pairs(np.where(merged.inner, 0.0, -np.inf))
    homes = np.where(stays, wandering, np.where(value.loop >= 0, choice, -1))
    spread_out = replace(
        value,
        gain=Precise(value.gain.high[leader], value.gain.low[leader]),
        gain_size=value.gain_size[leader],
        bias=Precise(value.bias.high[leader], value.bias.low[leader]),
        bias_size=value.bias_size[leader],
    )
    return spread_out, optimum.error[leader], system.chosen(choice) | merged.inner, homes


def _earns(mdp: MDP, chain: System, best: ChainValue, progress: Progress) -> bool:
    try:
        value = chain_value(chain, elimination_order(chain), progress)
    except AccuracyError:
        return False
    loss = np.abs(best.bias.high - value.bias.high)[best.finite].max()
    return bool((value.finite == best.finite).all() and loss <= _tolerance(mdp, best.bias.high[best.finite]) / 4)


def _from_chain(mdp: MDP, system: System, value: ChainValue, errors: Floats) -> _Values:
    bias, error = value.bias.high, float(errors[value.finite].max())
    if not error <= _tolerance(mdp, bias[value.finite]):
        raise AccuracyError(
            "These values cannot be vouched for: episodes are so long that rounding could add up to "
            f"{error:.0e}. Lower γ a little."
        )
    backup = back_up(system, bias, value.bias_size, 1e-14, 0.0)
    if not value.gain_size.any():
        return _Values(bias, backup, error)
    return _Values(bias, _with_gains(system, backup, value), error, value.gain.high, value.loops())


def _with_gains(system: System, backup: Backup, value: ChainValue) -> Backup:
    """Make Q infinite where the gain is not 0. Infinite Qs rank by gain, and finite ones as usual."""
    gain = net_gain(system.expected(value.gain.high), system.expected(value.gain_size))
    gain[~system.offered] = -np.inf
    top = system.highest(gain)[system.owner]
    leading = system.offered & (gain >= top - TIE * np.abs(top))
    finite = replace(system, reward=np.where((gain == 0) | (top != 0), system.reward, -1e300))
    best = leading & ((gain != 0) | back_up(finite, value.bias.high, value.bias_size, 1e-14, 0.0).best)
    q = np.where(system.offered & (gain != 0), np.copysign(np.inf, gain), backup.q)
    return backup._replace(q=q, best=best)


def _result(mdp: MDP, answer: _Values, action: Ints, given: Floats | None = None) -> Result:
    values, start = answer.bias[: mdp.size] + 0.0, mdp.start[mdp.starts]
    start_value = float(start @ values[mdp.starts]) if len(start) else None
    if answer.gain is not None:
        gain = answer.gain[: mdp.size]
        values = np.where(gain != 0, np.copysign(np.inf, gain), values)
        if start_gain := float(net_gain(start @ gain[mdp.starts], start @ np.abs(gain[mdp.starts]))):
            start_value = math.copysign(math.inf, start_gain)
    values[~mdp.exists] = np.nan
    shape = mdp.offered.shape
    q, best = answer.backup.q[:-1].reshape(shape), answer.backup.best[:-1].reshape(shape)
    return Result(values, q, best, action, start_value, answer.error, given, answer.loops)
