"""First-visit Monte Carlo prediction: a state's estimate is the average of the returns after its first visits."""

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..averages import Visits, average_equation, average_in, no_visits, visit_insides
from ..environment import Environment, Record, next_episode, running, step_and_keep, work_out_returns
from ..policies import follow_policy
from ..setting import ALPHA, MOST_EPISODES
from ..updates import show_kept_step


@kernel
def first_visit_monte_carlo(env: Environment, v: Floats, settings: Record, visits: Visits) -> None:
    while next_episode(env):
        while running(env):
            step_and_keep(env, follow_policy(env))
        # If the episode was only cut off, the estimate stands for what would have followed.
        work_out_returns(env, 0.0 if env.now.terminal else v[env.now.state])
        backwards = range(env.now.t - 1, -1, -1)
        for t in backwards:
            visits.first[env.trajectory[t].state] = t  # the earliest is written last
        for t in backwards:
            visit = env.trajectory[t]
            if visits.first[visit.state] == t:
                average_in(env, visits, visit.state, visit.G, settings.alpha)
                show_kept_step(env, t)


FIRST_VISIT_MONTE_CARLO = Algorithm(
    name="first-visit-monte-carlo",
    label="First-visit Monte Carlo",
    section=(5, 1),
    target=Target.POLICY_VALUES,
    settings=(ALPHA, MOST_EPISODES),
    learn=first_visit_monte_carlo,
    equation=lambda terms: average_equation(terms, f"{terms.v}(s)", terms.v_entry),
    memory=lambda task, settings: no_visits(task.mdp.size),
    more_tables=lambda visits: (visits.counts,),
    details=lambda moment: (int(moment.memory.counts[moment.update.state]),),
    insides=visit_insides,
    default_alpha=lambda task: None,
)
