"""On-policy first-visit Monte Carlo control. The policy is ε-greedy in Q, which changes only between episodes."""

from ...basics.arrays import Floats
from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target, Task, When
from ..averages import Visits, average_equation, average_in, no_visits, visit_insides
from ..defaults import fading_to, is_long, is_random, prize_of
from ..environment import Environment, Record, next_episode, running, step_and_keep, work_out_returns
from ..policies import decayed_epsilon, epsilon_greedy, expected_q
from ..setting import ALPHA, CHOSEN_DECAY, EPISODES, EPSILON
from ..updates import show_kept_step


@kernel
def monte_carlo_control(env: Environment, q: Floats, settings: Record, visits: Visits) -> None:
    while next_episode(env):
        epsilon = decayed_epsilon(env, settings)
        while running(env):
            step_and_keep(env, epsilon_greedy(env, q, env.now.state, epsilon))
        # If the episode was only cut off, the estimate stands for what would have followed.
        work_out_returns(env, 0.0 if env.now.terminal else expected_q(q, env.now.state, epsilon))
        backwards = range(env.now.t - 1, -1, -1)
        for t in backwards:
            visit = env.trajectory[t]
            visits.first[visit.state, visit.action] = t  # the earliest is written last
        for t in backwards:
            visit = env.trajectory[t]
            if visits.first[visit.state, visit.action] == t:
                average_in(env, visits, (visit.state, visit.action), visit.G, settings.alpha)
                show_kept_step(env, t)


def forgetting(task: Task, duration: When) -> dict[str, float]:
    """For a long run in a random world, where an average would never get over the first, aimless episodes.

    A constant α forgets them. And ε fades, since the best route for an agent that explores is not the best route.
    """
    if not (is_long(duration) and is_random(task.mdp) and task.mdp.gamma < 1):
        return {}
    return {"alpha": 0.01, "initial": prize_of(task.mdp, 0.5), "epsilon": 1.0, "decay": fading_to(0.05, duration)}


MONTE_CARLO_CONTROL = Algorithm(
    name="monte-carlo-control",
    label="Monte Carlo control",
    section=(5, 4),
    target=Target.OPTIMAL_Q,
    settings=(ALPHA, EPISODES._replace(default=20_000), EPSILON._replace(default=None, usual=0.4), CHOSEN_DECAY),
    learn=monte_carlo_control,
    equation=lambda terms: average_equation(terms, "Q(s, a)", terms.q_entry),
    memory=lambda task, settings: no_visits(task.mdp.offered.shape),
    more_tables=lambda visits: (visits.counts,),
    details=lambda moment: (int(moment.memory.counts[moment.update.state, moment.update.action]),),
    insides=visit_insides,
    default_alpha=lambda task: None,
    other_defaults=forgetting,
)
