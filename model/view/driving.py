"""A learner that is driven by hand: the user chooses the actions, the world their outcomes, and it learns from both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from ..analysis.changing_world import changing_task
from ..analysis.study import Study
from ..basics.errors import InputError
from ..basics.notation import Notation
from ..basics.numbers import counted, short
from ..basics.progress import Progress
from ..learning.driven import driven_learner, updates_from
from ..mdp import MDP
from ..picture.scene import Marks, Overlay, Playhead
from ..sampling import Episode, sample_episode
from .episode import Known
from .episode_table import RETURN_COLUMNS, steps_listing
from .episode_text import how_to_drive, step_in_words
from .learning import Learned, estimates_preview, marks_of
from .listing import Listing
from .settings import LearnSettings


@dataclass(frozen=True, eq=False)
class Drive:
    """How things stand after the driver's latest step."""

    episodes: Sequence[Episode]  # the last is in hand
    head: Playhead
    learned: Learned
    updates: int  # how many that step has made
    update: int  # the one of them on show, from 1

    @property
    def steps(self) -> int:
        """Beginning the next episode counts as one."""
        return sum(map(len, self.episodes)) + len(self.episodes) - 1

    @property
    def is_over(self) -> bool:
        return self.head.episode.ending is not None

    def steps_so_far(self, notation: Notation) -> Listing:
        return steps_listing(self.head, Known(self.head.step, 0), notation, without=RETURN_COLUMNS)

    def story(self, notation: Notation) -> str:
        head, number = self.head, len(self.episodes)
        if head.step:
            return f"{step_in_words(head, notation)} Reward {short(head.episode.rewards[-1])}."
        if number == 1:
            return how_to_drive(head.problem)
        return f"Episode {number:,} starts at {head.problem.mention(head.state)[:44]}."

    @property
    def note(self) -> str:
        if self.updates > 1:
            return f"Update {self.update:,} of {self.updates:,}"
        if self.updates or not self.head.step:
            return ""
        return "No update." if self.is_over else "No update yet."


def driven_episodes(study: Study, settings: LearnSettings) -> list[Episode]:
    """As far as the actions on show can be taken in this world. They meet the luck of the learner's first run."""
    mdp, episodes = study.problem.mdp, []
    for number, names in enumerate(_by_episode(settings.driven[: settings.driven_steps])):
        actions = [mdp.actions.index(name) for name in takewhile(mdp.actions.__contains__, names)]
        episode = sample_episode(mdp, study.figures.table, settings.learner.seed, number, actions=actions)
        refused = np.flatnonzero(episode.actions != actions[: len(episode)])
        if len(refused):
            actions = actions[: refused[0]]
            episode = sample_episode(mdp, study.figures.table, settings.learner.seed, number, actions=actions)
        episodes.append(episode)
        if episode.ending is None or len(episode) < len(names):
            break
    return episodes


def drive_for(study: Study, settings: LearnSettings, progress: Progress) -> Drive:
    episodes, chosen = driven_episodes(study, settings), settings.learner
    head = Playhead(study.problem, episodes[-1], len(episodes[-1]))
    actions = np.concatenate([episode.actions for episode in episodes])
    task = changing_task([study], [], chosen)

    made = updates_from(task, chosen, actions, progress)
    before = updates_from(task, chosen, actions[:-1], progress) if head.step else made
    update = min(settings.driven_update or made, made - before)
    learner = driven_learner(task, chosen, actions, before + update, progress)

    if learner.run.diverged:
        raise InputError("the estimates have grown without bound; take a step back, or choose a smaller α")
    latest = learner.latest() if update else None
    marks = marks_of(learner, latest) if latest else Marks()
    if marks.learner:  # the playhead has the agent
        marks = replace(marks, learner=replace(marks.learner, agent=None))
    when = f"after {counted(len(actions), 'driven step')}"
    preview = estimates_preview(study, learner.settings, learner.estimates(), when, marks)
    if chosen.algorithm.learns_q:
        preview = replace(preview, overlays=Overlay.Q)
    elif chosen.algorithm.predicts:  # it learns the values of the driver's policy, so the chosen one has no place
        preview = replace(preview, overlays=Overlay.VALUES)
    return Drive(episodes, head, Learned(learner.settings, preview, latest), made - before, update)


def moves_alike(one: MDP, other: MDP) -> bool:
    """Whether the same actions take the agent the same way, whatever they pay."""
    arrays = ("first", "target", "chance", "start")
    is_alike = all(np.array_equal(getattr(one, name), getattr(other, name)) for name in arrays)
    return is_alike and one.actions == other.actions


def _by_episode(driven: Sequence[str | None]) -> Iterator[list[str]]:
    names: list[str] = []
    for name in driven:
        if name is None:
            yield names
            names = []
        else:
            names.append(name)
    yield names
