"""Tabular TD(0), for estimating the values of a policy."""

from functools import partial

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..defaults import slow_where_noisy
from ..environment import Environment, Record, next_episode, running, step
from ..equations import Terms
from ..policies import follow_policy
from ..setting import ALPHA, MOST_EPISODES
from ..updates import nudge, show_step


@kernel
def td0(env: Environment, v: Floats, settings: Record, memory: tuple[()]) -> None:
    alpha, gamma = settings.alpha, env.mdp.gamma
    while next_episode(env):
        while running(env):
            state = env.now.state
            taken = step(env, follow_policy(env))
            onward = 0.0 if taken.terminal else v[taken.next_state]
            nudge(env, v, state, taken.reward + gamma * onward, alpha)
            show_step(env, taken, onward)


def equation(terms: Terms) -> tuple[str, str]:
    v = terms.v
    return f"{v}(s) ← {v}(s) + α [r + γ {v}(s′) − {v}(s)]", terms.nudged(terms.v_entry, terms.one_step_target)


TD0 = Algorithm(
    name="td0",
    label="TD(0)",
    section=(6, 1),
    target=Target.POLICY_VALUES,
    settings=(ALPHA, MOST_EPISODES),
    learn=td0,
    equation=equation,
    other_defaults=partial(slow_where_noisy, alpha=0.02),
)
