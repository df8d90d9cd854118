"""Plain Bellman sweeps, and the values with a fixed number of steps to go."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..jit import kernel
from ..mdp import MDP
from ..progress import Progress
from .backups import back_up
from .chain import ROUNDING
from .result import Result
from .routes import nearest_first
from .system import System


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
