"""The episode that a view's rollout settings stand for, the clicks that lead through it, and what is known of it."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ..analysis.study import Study
from ..basics.notation import Notation
from ..basics.numbers import factor, short, subscript
from ..mdp import Problem
from ..picture.scene import Playhead
from ..sampling import Episode, sample_episode
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .settings import RolloutSettings

MOST_PLAYED_STEPS = 100_000
ONE_BY_ONE = 3  # returns that are worked out slowly, before the rest follow in a run


def start_state(problem: Problem, key: StateKey | None, layer: Layer) -> int | None:
    """The state there, if an episode can start in it."""
    states = problem.states
    state = None if key is None else states.find(key, states.near(layer.fitted_to(problem.world)))
    return state if state is not None and problem.mdp.acting[state] else None


def with_a_possible_start(settings: RolloutSettings, problem: Problem) -> RolloutSettings:
    if start_state(problem, settings.start, settings.layer) is None:
        return replace(settings, start=None, layer=BEGINNING)
    return replace(settings, layer=settings.layer.fitted_to(problem.world))


def episode_for(study: Study, settings: RolloutSettings, most_steps: int | None = None) -> Episode:
    mdp, actions = study.problem.mdp, None
    if settings.driven is not None:
        actions = [mdp.actions.index(name) for name in takewhile(mdp.actions.__contains__, settings.driven)]
    start = start_state(study.problem, settings.start, settings.layer)
    return sample_episode(mdp, study.figures.table, settings.seed, settings.episode, start, actions, most_steps)


def at_the_start(settings: RolloutSettings) -> RolloutSettings:
    """With nothing of the episode seen yet."""
    return replace(settings, step=0, choosing=False, rewound=0, returns=0)


def playhead_for(problem: Problem, episode: Episode, settings: RolloutSettings) -> Playhead:
    """Standing still where the settings say, as far as the episode allows."""
    step = min(settings.step, len(episode))
    rewound = min(settings.rewound, len(episode) - step)
    returns = min(settings.returns, returns_in(episode)) if step + rewound == len(episode) else 0
    choosing = settings.choosing and step < len(episode)
    return Playhead(problem, episode, step, choosing=choosing, rewound=rewound, returns=returns)


def standing_at(head: Playhead, settings: RolloutSettings) -> RolloutSettings:
    return replace(settings, step=head.step, choosing=head.choosing, rewound=head.rewound, returns=head.returns)


def returns_in(episode: Episode) -> int:
    """How many there are to work out: none, while it can go on."""
    return len(episode) if episode.ending else 0


def at_step(head: Playhead, step: int) -> Playhead:
    """What has been seen is not forgotten."""
    step = min(max(step, 0), len(head.episode))
    return replace(head, step=step, phase=1.0, choosing=False, rewound=max(head.step + head.rewound - step, 0))


def click_after(head: Playhead, two_beats: bool) -> Playhead | None:
    """Where one click forward leads: to a first beat, a step, or more of the returns. `None` after the last."""
    if head.at_end:
        further = [count for count in _stops(head.episode) if count > head.returns]
        return replace(head, phase=1.0, returns=further[0]) if further else None
    if two_beats and not head.choosing:
        return replace(head, phase=1.0, choosing=True)
    return at_step(head, head.step + 1)


def click_before(head: Playhead) -> Playhead | None:
    """From a first beat, to before its action was chosen. `None` at the start."""
    if head.working_on is not None:
        return replace(head, phase=1.0, returns=max(count for count in _stops(head.episode) if count < head.returns))
    return at_step(head, head.step if head.choosing else head.step - 1) if head.has_begun else None


def _stops(episode: Episode) -> list[int]:
    """How many returns are known after each click. A few show the rule, and one more click does all the rest."""
    count = returns_in(episode)
    return list(range(count + 1)) if count <= ONE_BY_ONE + 2 else [*range(ONE_BY_ONE + 1), count]


class Known(NamedTuple):
    """What the class may see of an episode."""

    steps: int
    returns: int  # counted from the end

    @classmethod
    def at(cls, head: Playhead, see_ahead: bool, hidden: bool) -> "Known":
        """An episode's length can tell a hidden value, so then there are only the steps that lead up to this one."""
        if hidden:
            return cls(head.step, head.returns if head.at_end else 0)
        if see_ahead:
            return cls(len(head.episode), returns_in(head.episode))
        return cls(head.step + head.rewound, head.returns)


def return_equation(episode: Episode, t: int, notation: Notation) -> str:
    returns, now, later = episode.returns_to_go, subscript(t), subscript(t + 1)
    terms = f"{short(episode.rewards[t])} + {short(episode.mdp.gamma, 12)} · {factor(notation.value(returns[t + 1]))}"
    equals = notation.equals(returns[t], returns[t + 1])
    return f"G{now} = R{later} + γG{later} = {terms} {equals} {notation.value(returns[t])}"
