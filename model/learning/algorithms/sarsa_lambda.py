"""SARSA(λ) with accumulating traces. Each state and action is a feature of its own."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..defaults import slow_and_hopeful
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..policies import decayed_epsilon, epsilon_greedy
from ..setting import ALPHA, DECAY, EPSILON, LAMBDA, MANY_EPISODES, USUAL_ALPHA
from ..traces import (
    Traces,
    clear,
    fade_and_mark,
    room_for_traces,
    trace_details,
    trace_insides,
    traced_in_numbers,
)
from ..updates import begin_update, show_change, show_step, write


class Memory(NamedTuple):
    traces: Traces
    next_action: Ints  # one number: A′ is chosen before the update, and taken after it


@kernel
def sarsa_lambda(env: Environment, q: Floats, settings: Record, memory: Memory) -> None:
    alpha, gamma = settings.alpha, env.mdp.gamma
    traces, next_action = memory
    while next_episode(env):
        epsilon = decayed_epsilon(env, settings)
        while running(env):
            state = env.now.state
            if env.now.t == 0:
                clear(traces)
                next_action[0] = epsilon_greedy(env, q, state, epsilon)
            action = next_action[0]
            taken = step(env, action)
            if taken.terminal:
                onward = 0.0
            else:
                next_action[0] = epsilon_greedy(env, q, taken.next_state, epsilon)
                onward = q[taken.next_state, next_action[0]]
            begin_update(env)
            fade_and_mark(traces, gamma * settings["lambda"], state, action)
            old, target = q[state, action], taken.reward + gamma * onward
            delta = target - old
            for trace in traces.listed[: traces.length[0]]:
                pair = (trace.state, trace.action)
                write(env, q, pair, q[pair] + alpha * delta * trace.z)
            show_change(env, old, target, q[state, action])
            show_step(env, taken, onward)


def equation(terms: Terms) -> tuple[str, str]:
    in_symbols = "z ← γλ z;  z(s, a) ← z(s, a) + 1;  δ = r + γ Q(s′, a′) − Q(s, a);  Q ← Q + α δ z"
    return in_symbols, traced_in_numbers(terms, terms.q_entry)


SARSA_LAMBDA = Algorithm(
    name="sarsa-lambda",
    label="SARSA(λ)",
    section=(12, 7),
    target=Target.OPTIMAL_Q,
    settings=(ALPHA, LAMBDA._replace(default=0.7), MANY_EPISODES, EPSILON, DECAY),
    learn=sarsa_lambda,
    equation=equation,
    memory=lambda task, settings: Memory(room_for_traces(task.mdp.offered.size), np.zeros(1, np.int64)),
    details=lambda moment: trace_details(moment.memory.traces),
    insides=lambda moment: trace_insides(moment, moment.memory.traces),
    default_alpha=lambda task: USUAL_ALPHA / 2,
    other_defaults=partial(slow_and_hopeful, alpha=0.01),
)
