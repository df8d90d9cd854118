"""One-step actor–critic: the critic's TD error tells the actor, after every step, how its action turned out.

The critic is a table, so ∇ v̂ picks out one entry. The book's two step sizes are α for θ, and β for the critic.
"""

import numpy as np

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target, Task, When
from ..defaults import prize_of
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..policies import follow_softmax
from ..policy_gradient import (
    ENTROPY,
    Actor,
    actor_for,
    chances_before_and_after,
    improve,
    improvement_by_error,
    policy_of,
    preferences,
    staying_put_is_a_trap,
    to_one_figure,
    weight_of_step,
)
from ..setting import ALPHA, BETA, DECAY, MANY_EPISODES
from ..updates import nudge, show_step


@kernel
def actor_critic(env: Environment, v: Floats, settings: Record, actor: Actor) -> None:
    while next_episode(env):
        while running(env):
            state = env.now.state
            taken = step(env, follow_softmax(env, actor.policy, state))
            onward = 0.0 if taken.terminal else v[taken.next_state]
            target = taken.reward + env.mdp.gamma * onward
            delta = target - v[state]
            nudge(env, v, state, target, settings.beta)
            improve(env, settings, actor, (state, taken.action), weight_of_step(env, settings, taken.t) * delta)
            show_step(env, taken, onward)


def equation(terms: Terms) -> tuple[str, str]:
    return improvement_by_error(terms, f"r + γ {terms.v}(s′)", terms.one_step_target)


def step_size(task: Task) -> float:
    """An α at which the largest reward, coming as a surprise, moves θ by about 2."""
    return to_one_figure(2 / float(np.abs(task.mdp.reward).max(initial=2)))


def hopeful_critic(task: Task, duration: When) -> dict[str, float]:
    """A critic that expects the prize everywhere is soon disappointed in a corner, and sends the actor on."""
    return {"initial": prize_of(task.mdp, share=1)} if staying_put_is_a_trap(task.mdp) else {}


ACTOR_CRITIC = Algorithm(
    name="actor-critic",
    label="Actor–critic",
    section=(13, 5),
    target=Target.OPTIMAL_VALUES,
    settings=(ALPHA, BETA, ENTROPY, DECAY, MANY_EPISODES),
    learn=actor_critic,
    equation=equation,
    details=chances_before_and_after,
    memory=lambda task, settings: actor_for(task),
    policy=policy_of,
    insides=lambda moment: preferences(moment, "Critic"),
    default_alpha=step_size,
    other_defaults=hopeful_critic,
)
