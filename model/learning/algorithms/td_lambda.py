"""TD(λ) with accumulating traces, for estimating the values of a policy. Each state is a feature of its own."""

from functools import partial

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..defaults import slow_where_noisy
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..policies import follow_policy
from ..setting import ALPHA, LAMBDA, MOST_EPISODES
from ..traces import (
    NO_ACTION,
    Traces,
    clear,
    fade_and_mark,
    room_for_traces,
    trace_details,
    trace_insides,
    traced_in_numbers,
)
from ..updates import begin_update, show_change, show_step, write


@kernel
def td_lambda(env: Environment, v: Floats, settings: Record, traces: Traces) -> None:
    alpha, gamma = settings.alpha, env.mdp.gamma
    while next_episode(env):
        while running(env):
            if env.now.t == 0:
                clear(traces)
            state = env.now.state
            taken = step(env, follow_policy(env))
            begin_update(env)
            fade_and_mark(traces, gamma * settings["lambda"], state, NO_ACTION)
            onward = 0.0 if taken.terminal else v[taken.next_state]
            old, target = v[state], taken.reward + gamma * onward
            delta = target - old
            for trace in traces.listed[: traces.length[0]]:
                write(env, v, trace.state, v[trace.state] + alpha * delta * trace.z)
            show_change(env, old, target, v[state])
            show_step(env, taken, onward)


def equation(terms: Terms) -> tuple[str, str]:
    v = terms.v
    in_symbols = f"z ← γλ z;  z(s) ← z(s) + 1;  δ = r + γ {v}(s′) − {v}(s);  {v} ← {v} + α δ z"
    return in_symbols, traced_in_numbers(terms, terms.v_entry)


TD_LAMBDA = Algorithm(
    name="td-lambda",
    label="TD(λ)",
    section=(12, 2),
    target=Target.POLICY_VALUES,
    settings=(ALPHA, MOST_EPISODES, LAMBDA),
    learn=td_lambda,
    equation=equation,
    memory=lambda task, settings: room_for_traces(task.mdp.size),
    details=lambda moment: trace_details(moment.memory),
    insides=lambda moment: trace_insides(moment, moment.memory),
    other_defaults=partial(slow_where_noisy, alpha=0.005),
)
