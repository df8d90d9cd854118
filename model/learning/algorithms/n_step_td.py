"""n-step TD, for estimating the values of a policy."""

from functools import partial

from ...basics.arrays import Floats
from ...sampling.compiled import helper, kernel
from ..algorithm import Algorithm, Target
from ..defaults import slow_where_noisy
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..policies import follow_policy
from ..recent_steps import (
    RecentSteps,
    n_step_return,
    return_in_numbers,
    return_in_symbols,
    return_insides,
    room_for_steps,
    show_stored_step,
    steps_of_return,
    store,
    stored,
)
from ..setting import ALPHA, MOST_EPISODES, N
from ..updates import nudge


@kernel
def n_step_td(env: Environment, v: Floats, settings: Record, recent: RecentSteps) -> None:
    alpha, n = settings.alpha, settings.n
    while next_episode(env):
        while running(env):
            taken = step(env, follow_policy(env))
            store(recent, taken, env.mdp.gamma)
            tau = taken.t - n + 1  # the time whose state's estimate is being updated
            if tau >= 0:
                update(env, v, recent, tau, alpha)
        # The last n − 1 states have fewer than n steps after them.
        for tau in range(max(env.now.t - n + 1, 0), env.now.t):
            update(env, v, recent, tau, alpha)


@helper
def update(env: Environment, v: Floats, recent: RecentSteps, tau: int, alpha: float) -> None:
    onward = 0.0 if env.now.terminal else v[env.now.state]
    nudge(env, v, stored(recent, tau).state, n_step_return(env, recent, tau, onward), alpha)
    show_stored_step(env, recent, tau, onward)


def equation(terms: Terms) -> tuple[str, str]:
    v = terms.v
    target = return_in_symbols(terms, v + "(S{0})")
    return f"{v}(s) ← {v}(s) + α [{target} − {v}(s)]", terms.nudged(terms.v_entry, return_in_numbers(terms))


N_STEP_TD = Algorithm(
    name="n-step-td",
    label="n-step TD",
    section=(7, 1),
    target=Target.POLICY_VALUES,
    settings=(ALPHA, MOST_EPISODES, N),
    learn=n_step_td,
    equation=equation,
    memory=lambda task, settings: room_for_steps(settings["n"]),
    details=lambda moment: tuple(steps_of_return(moment, moment.memory)["reward"].tolist()),
    insides=lambda moment: return_insides(moment, moment.memory),
    other_defaults=partial(slow_where_noisy, alpha=0.005),
)
