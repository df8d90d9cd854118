"""Semi-gradient Q-learning with linear features: q̂(s, a, w) = w · x(s, a).

It is the box of section 10.1, with Q-learning's target. With the features of `features.py`, q̂ is a sum of four weights.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.numbers import factor, short
from ...sampling.compiled import helper, kernel
from ...sampling.dynamics import is_offered
from ..algorithm import Algorithm, Target, Task
from ..defaults import slow_and_hopeful
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..features import GROUPINGS, feature_count
from ..insides import Amounts, Insides, Listing, Moment, Row
from ..policies import decayed_epsilon, epsilon_greedy, max_q
from ..setting import ALPHA, DECAY, EPSILON, MOST_EPISODES
from ..updates import begin_update, show_change, show_step, write


class Linear(NamedTuple):
    active: Ints  # for each state, its features that are 1
    weights: Floats  # features × actions


@kernel
def linear_q(env: Environment, q: Floats, settings: Record, linear: Linear) -> None:
    """The table `q` only holds what the weights last gave."""
    alpha, gamma = settings.alpha, env.mdp.gamma
    while next_episode(env):
        epsilon = decayed_epsilon(env, settings)
        while running(env):
            state = env.now.state
            work_out_q(env, q, linear, state)
            action = epsilon_greedy(env, q, state, epsilon)
            taken = step(env, action)
            onward = 0.0
            if not taken.terminal:
                work_out_q(env, q, linear, taken.next_state)
                onward = max_q(q, taken.next_state)
            old, target = q[state, action], taken.reward + gamma * onward
            begin_update(env)
            for k in range(linear.active.shape[1]):  # w ← w + α δ x(S, A)
                linear.weights[linear.active[state, k], action] += alpha * (target - old)
            show_change(env, old, target, q_hat(linear, state, action))
            show_step(env, taken, onward)
        for state in range(env.mdp.state_count):  # for the episode's error
            work_out_q(env, q, linear, state)
        env.now.peak_squared_error = np.inf  # so it is summed afresh, whenever the table was last worked out


@helper
def q_hat(linear: Linear, state: int, action: int) -> float:
    """w · x(s, a)"""
    total = 0.0
    for k in range(linear.active.shape[1]):
        total += linear.weights[linear.active[state, k], action]
    return total


@helper
def work_out_q(env: Environment, q: Floats, linear: Linear, state: int) -> None:
    for action in range(env.mdp.action_count):
        if is_offered(env.mdp, state, action):
            write(env, q, (state, action), q_hat(linear, state, action))


@kernel
def work_out_table(env: Environment, q: Floats, linear: Linear) -> None:
    for state in range(env.mdp.state_count):
        work_out_q(env, q, linear, state)


def learn(env: Environment, q: Floats, settings: Record, linear: Linear) -> None:
    """Wherever it stops, the table is left as the weights have it."""
    try:
        linear_q(env, q, settings, linear)
    finally:
        work_out_table(env, q, linear)


def starting_weights(task: Task, settings: Mapping[str, Any]) -> Linear:
    """They add up to Q₀."""
    assert task.features is not None
    shape = (feature_count(task), len(task.mdp.actions))
    return Linear(task.features, np.full(shape, settings["initial"] / len(GROUPINGS)))


def equation(terms: Terms) -> tuple[str, str]:
    update, alpha = terms.update, terms.settings["alpha"]
    old, new, change = terms.value(update.old), terms.value(update.new), alpha * (update.target - update.old)
    equals = terms.notation.equals(update.old, update.onward, update.target, change)
    step_of_w = f"w {'−' if change < 0 else '+'} {short(abs(change))} x"
    return (
        "w ← w + α [r + γ max Q(s′, ·) − Q(s, a)] x(s, a), where Q(s, a) = w · x(s, a)",
        f"w ← w + {short(alpha)} [{terms.one_step_target} − {factor(old)}] x {equals} {step_of_w}, "
        f"so {terms.q_entry} goes from {old} to {new}",
    )


def insides(moment: Moment) -> Insides:
    (features, weights), update = moment.memory, moment.update
    own = features[update.state]
    active = weights[own, update.action].tolist()
    rows = [Row(name, [1, weight], marked=True) for name, weight in zip(GROUPINGS, active, strict=True)]
    rows.append(Row("Q = w · x", [np.nan, sum(active)]))
    shared = np.where(moment.mdp.offered[:, update.action], (features == own).sum(axis=1), np.nan)
    return Insides(
        amounts=Amounts("features shared with s", shared),
        listings=[Listing("Features of s and a; all others are 0", ("feature", "x", "w"), rows)],
    )


LINEAR_Q = Algorithm(
    name="linear-q",
    label="Q-learning, linear",
    section=(10, 1),
    target=Target.OPTIMAL_Q,
    settings=(ALPHA, MOST_EPISODES, EPSILON, DECAY),
    learn=learn,
    equation=equation,
    memory=starting_weights,
    insides=insides,
    uses_features=True,
    default_alpha=lambda task: 0.01,
    other_defaults=partial(slow_and_hopeful, alpha=0.005, hope=1),
)
