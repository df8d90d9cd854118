"""Every-visit Monte Carlo prediction: the average of the returns, or with an α, equation 6.1."""

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..averages import Visits, average_equation, average_in, no_visits
from ..environment import Environment, Record, next_episode, running, step_and_keep, work_out_returns
from ..policies import follow_policy
from ..setting import ALPHA, MOST_EPISODES
from ..updates import show_kept_step


@kernel
def monte_carlo(env: Environment, v: Floats, settings: Record, visits: Visits) -> None:
    while next_episode(env):
        while running(env):
            step_and_keep(env, follow_policy(env))
        # If the episode was only cut off, the estimate stands for what would have followed.
        work_out_returns(env, 0.0 if env.now.terminal else v[env.now.state])
        for t in range(env.now.t):
            visit = env.trajectory[t]
            average_in(env, visits, visit.state, visit.G, settings.alpha)
            show_kept_step(env, t)


MONTE_CARLO = Algorithm(
    name="monte-carlo",
    label="Monte Carlo",
    section=(5, 1),
    target=Target.POLICY_VALUES,
    settings=(ALPHA, MOST_EPISODES),
    learn=monte_carlo,
    equation=lambda terms: average_equation(terms, f"{terms.v}(s)", terms.v_entry),
    memory=lambda task, settings: no_visits(task.mdp.size),
    more_tables=lambda visits: (visits.counts,),
    details=lambda moment: (int(moment.memory.counts[moment.update.state]),),
    default_alpha=lambda task: None,
)
