"""REINFORCE: Monte Carlo policy gradient, with a softmax over a table or over the features of `features.py`.

It also keeps a running mean of each state's returns. That is what the window shows as its values, and it stands for
the rest of an episode that is cut off. It is not a baseline.
"""

from dataclasses import replace
from functools import partial

from ...basics.arrays import Floats
from ...basics.numbers import subscript
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..environment import Environment, Record, next_episode, running, step_and_keep, work_out_returns
from ..equations import Terms
from ..policies import follow_softmax
from ..policy_gradient import (
    ENTROPY,
    Actor,
    actor_for,
    chances_before_and_after,
    fading_bonus,
    improve,
    improvement,
    policy_of,
    preferences,
    step_size_for,
    weight_of_step,
)
from ..setting import ALPHA, CHOSEN_DECAY, EPISODES, MOST_EPISODES
from ..updates import nudge, show_kept_step

_RUNNING_MEAN_STEP_SIZE = 0.1


@kernel
def reinforce(env: Environment, v: Floats, settings: Record, actor: Actor) -> None:
    while next_episode(env):
        while running(env):
            step_and_keep(env, follow_softmax(env, actor.policy, env.now.state))
        work_out_returns(env, 0.0 if env.now.terminal else v[env.now.state])
        for t in range(env.now.t):
            visit = env.trajectory[t]
            nudge(env, v, visit.state, visit.G, _RUNNING_MEAN_STEP_SIZE)
            improve(env, settings, actor, (visit.state, visit.action), weight_of_step(env, settings, t) * visit.G)
            show_kept_step(env, t)


def equation(terms: Terms) -> tuple[str, str]:
    return improvement(terms, f"G{subscript(terms.update.step)}", terms.update.target)


REINFORCE = Algorithm(
    name="reinforce",
    label="REINFORCE",
    section=(13, 3),
    target=Target.OPTIMAL_VALUES,
    settings=(ALPHA, ENTROPY, CHOSEN_DECAY, MOST_EPISODES),
    learn=reinforce,
    equation=equation,
    details=chances_before_and_after,
    memory=lambda task, settings: actor_for(task),
    policy=policy_of,
    insides=preferences,
    default_alpha=lambda task: step_size_for(task, first_change=0.3),
    other_defaults=partial(fading_bonus, first_change=0.2),
)
REINFORCE_LINEAR = replace(
    REINFORCE,
    name="reinforce-linear",
    label="REINFORCE, linear",
    uses_features=True,
    settings=(ALPHA, ENTROPY, CHOSEN_DECAY, EPISODES._replace(default=20_000)),
    # States share their features, so the updates add up faster.
    default_alpha=lambda task: step_size_for(task, first_change=0.04),
    other_defaults=partial(fading_bonus, first_change=0.04),
)
