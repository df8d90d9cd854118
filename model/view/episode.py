"""The episode that a view's rollout settings stand for."""

from itertools import takewhile

from ..analysis.study import Study
from ..mdp import Problem
from ..sampling import Episode, sample_episode
from ..world.policies import StateKey
from .settings import RolloutSettings


def start_state(problem: Problem, key: StateKey | None) -> int | None:
    """The state there, if an episode can start in it."""
    state = None if key is None else problem.states.find(key)
    return state if state is not None and problem.mdp.acting[state] else None


def episode_for(study: Study, settings: RolloutSettings, most_steps: int | None = None) -> Episode:
    mdp, actions = study.problem.mdp, None
    if settings.driven is not None:
        actions = [mdp.actions.index(name) for name in takewhile(mdp.actions.__contains__, settings.driven)]
    start = start_state(study.problem, settings.start)
    return sample_episode(mdp, study.figures.table, settings.seed, settings.episode, start, actions, most_steps)
