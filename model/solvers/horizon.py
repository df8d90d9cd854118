"""Plain Bellman sweeps, and the values with a fixed number of steps to go."""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from ..basics.progress import Progress
from ..mdp import MDP
from .backups import back_up
from .chain import ROUNDING
from .result import Result
from .routes import nearest_first
from .system import System

_MOST_SWEEPS = 200_000
_OUTCOMES_AT_A_TIME = 20_000_000  # between two reports of progress


def back_up_states(
    mdp: MDP, table: Floats | None, states: Ints, source: Floats, values: Floats, q: Floats | None = None
) -> None:
    """Write the backups of `states`, in order, into `values`, and their Qs into `q`.

    With `values` as `source`, they are made in place.
    """
    restart = float(mdp.start[mdp.starts] @ source[mdp.starts])
    moving = mdp.start if source is values else np.zeros(0)
    policy = np.zeros(0) if table is None else table.ravel()
    rules = (mdp.first, mdp.target, mdp.chance, mdp.reward, mdp.gamma)
    _back_up_states(*rules, policy, states, source, restart, moving, values, np.zeros(0) if q is None else q.ravel())


def sweep_until(mdp: MDP, table: Floats | None, theta: float, in_place: bool, progress: Progress) -> list[Floats]:
    """Sweep from zero until no value changes by `theta`, as the textbook's algorithms do.

    Returns the values before and after the last sweep; or nothing, if `_MOST_SWEEPS` are not enough.
    """
    states, before, values = np.flatnonzero(mdp.acting), np.zeros(mdp.size), np.zeros(mdp.size)
    rules = (mdp.first, mdp.target, mdp.chance, mdp.reward, mdp.gamma)
    policy = np.zeros(0) if table is None else table.ravel()
    at_a_time = min(max(_OUTCOMES_AT_A_TIME // max(len(mdp.chance), 1), 1), _MOST_SWEEPS)
    for done in range(0, _MOST_SWEEPS, at_a_time):
        progress(done / _MOST_SWEEPS)
        if _sweep_until(*rules, policy, states, mdp.start, before, values, theta, in_place, at_a_time):
            return [before, values]
    return []


def q_from(mdp: MDP, onward: Floats) -> tuple[Floats, Bools]:
    """Q and the best actions, states × actions, from finite values of targets."""
    backup = back_up(System.of(mdp), onward, np.abs(onward), 1e-14, 0.0)
    return backup.q[:-1].reshape(mdp.offered.shape), backup.best[:-1].reshape(mdp.offered.shape)


def after_sweeps(mdp: MDP, table: Floats | None, sweeps: int, progress: Progress) -> Result:
    states = np.flatnonzero(mdp.acting)
    previous = values = np.where(mdp.exists, 0.0, np.nan)
    for done in range(sweeps):
        progress(done / sweeps)
        previous, values = values, values.copy()
        back_up_states(mdp, table, states, previous, values)
        if np.array_equal(previous[states], values[states]):
            break
    # With no step to go, nothing is paid, whatever is done.
    q, best = q_from(mdp if sweeps else replace(mdp, reward=0 * mdp.reward), mdp.extended(previous))
    routes = nearest_first(System.of(mdp), np.append(best, len(mdp.starts) > 0))[0]
    action = routes[: mdp.size] % len(mdp.actions) if table is None else table.argmax(axis=1)
    return Result(
        values=values,
        q=q,
        best=best,
        action=np.where(mdp.acting, action, -1),
        start_value=float(mdp.extended(values)[mdp.restart]) if len(mdp.starts) else None,
        error_bound=ROUNDING * float(np.abs(q[mdp.offered]).max(initial=0.0)) * sweeps,
        given=table,
    )


@kernel
def _back_up_states(
    first: Ints,
    target: Ints,
    chance: Floats,
    reward: Floats,
    gamma: float,
    policy: Floats,  # empty to maximise
    states: Ints,
    source: Floats,
    restart: float,
    start: Floats,  # empty unless the value of a restart follows the backups
    values: Floats,
    kept: Floats,  # for the Qs; empty if they are not wanted
) -> None:
    size = len(values)
    actions = (len(first) - 1) // size
    for index in range(len(states)):
        state = states[index]
        value = 0.0 if len(policy) else -np.inf
        for pair in range(state * actions, (state + 1) * actions):
            q = 0.0
            for outcome in range(first[pair], first[pair + 1]):
                to = target[outcome]
                onward = source[to] if to < size else 0.0 if to == size else restart
                q += chance[outcome] * (reward[outcome] + gamma * onward)
            if first[pair] < first[pair + 1]:
                value = value + policy[pair] * q if len(policy) else max(value, q)
                if len(kept):
                    kept[pair] = q
        if len(start):
            restart += start[state] * (value - values[state])
        values[state] = value


@kernel
def _sweep_until(
    first: Ints,
    target: Ints,
    chance: Floats,
    reward: Floats,
    gamma: float,
    policy: Floats,
    states: Ints,
    start: Floats,
    before: Floats,
    values: Floats,
    theta: float,
    in_place: bool,
    most_sweeps: int,
) -> bool:
    """Whether the values settled within so many sweeps."""
    nothing = np.zeros(0)
    for _ in range(most_sweeps):
        restart = 0.0
        for state in range(len(values)):
            before[state] = values[state]
            restart += start[state] * values[state]
        source, moving = (values, start) if in_place else (before, nothing)
        _back_up_states(first, target, chance, reward, gamma, policy, states, source, restart, moving, values, nothing)
        change = 0.0
        for state in range(len(values)):
            change = max(change, abs(values[state] - before[state]))
        if change < theta:
            return True
    return False
