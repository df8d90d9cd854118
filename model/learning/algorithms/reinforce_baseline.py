"""REINFORCE with baseline: a return counts by how far it is above the state's estimated value.

The baseline is a table, so ∇ v̂ picks out one entry. The book's two step sizes are α for θ, and β for the baseline.
"""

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
    improvement_by_error,
    policy_of,
    preferences,
    step_size_for,
    weight_of_step,
)
from ..setting import ALPHA, BETA, CHOSEN_DECAY, MOST_EPISODES
from ..updates import nudge, show_kept_step


@kernel
def reinforce_baseline(env: Environment, v: Floats, settings: Record, actor: Actor) -> None:
    while next_episode(env):
        while running(env):
            step_and_keep(env, follow_softmax(env, actor.policy, env.now.state))
        # If the episode was only cut off, the estimate stands for what would have followed.
        work_out_returns(env, 0.0 if env.now.terminal else v[env.now.state])
        for t in range(env.now.t):
            visit = env.trajectory[t]
            delta = visit.G - v[visit.state]
            nudge(env, v, visit.state, visit.G, settings.beta)
            improve(env, settings, actor, (visit.state, visit.action), weight_of_step(env, settings, t) * delta)
            show_kept_step(env, t)


def equation(terms: Terms) -> tuple[str, str]:
    return improvement_by_error(terms, f"G{subscript(terms.update.step)}", terms.value(terms.update.target))


REINFORCE_BASELINE = Algorithm(
    name="reinforce-baseline",
    label="REINFORCE with baseline",
    section=(13, 4),
    target=Target.OPTIMAL_VALUES,
    settings=(ALPHA, BETA, ENTROPY, CHOSEN_DECAY, MOST_EPISODES),
    learn=reinforce_baseline,
    equation=equation,
    details=chances_before_and_after,
    memory=lambda task, settings: actor_for(task),
    policy=policy_of,
    insides=lambda moment: preferences(moment, "Baseline"),
    default_alpha=lambda task: step_size_for(task, first_change=0.5),
    other_defaults=partial(fading_bonus, first_change=0.4),
)
