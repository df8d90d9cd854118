"""A learner on the canvas: its estimates after a training or while it is watched, and its latest update in words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis.cell_only import as_it_is_seen
from ..analysis.figures import Figures
from ..analysis.learning_tasks import equation, preference_table
from ..analysis.study import Study
from ..basics.numbers import short
from ..basics.progress import Progress
from ..learning import Estimates, Learner, Settings, Training, Update, When
from ..learning.insides import Amounts, Insides
from ..picture.learner.at_work import AtWork
from ..picture.scene import Marks
from .hiding import unless_states_hidden
from .learning_history import History
from .learning_tables import insides_listings
from .listing import Listing
from .showing import Preview
from .view import View


class Watched(NamedTuple):
    """How far a watched learner has come."""

    updates: int
    episodes: int  # those that are over
    steps: int
    changes: int  # of the world, which it has come to
    is_finished: bool


class Learned(NamedTuple):
    """The estimates on the canvas."""

    settings: Settings
    preview: Preview
    update: Update | None = None  # the latest, while the learner is watched
    watched: Watched | None = None


def learner_after(updates: int, history: History, settings: Settings, progress: Progress) -> Learner:
    learner = Learner(history.task(settings), settings)
    learner.advance(updates, progress)
    return learner


def watched(history: History, settings: Settings, updates: int, progress: Progress) -> Learned:
    """A learner that has not come to a change yet is shown in the world as it was."""
    learner = learner_after(updates, history, settings, progress)
    run, changes = learner.run, len(learner.run.changed_at)
    while changes < len(history.ends) and run.has_come(history.ends[changes]):
        changes += 1
    study, is_present = history.studies[changes], changes == len(history.ends)
    if not is_present:
        learner = learner_after(updates, history.up_to(changes), settings, progress)
    learned = at_latest_update(study, learner)
    so_far = Watched(run.updates_made, run.episodes, run.steps, changes, run.finished)
    return learned._replace(preview=replace(learned.preview, lies_over=is_present), watched=so_far)


def at_latest_update(study: Study, learner: Learner) -> Learned:
    update, marks, when = learner.latest(), Marks(), "so far"
    if update:
        marks, when = marks_of(learner, update), f"in episode {update.episode + 1:,}, step {update.step + 1:,}"
    return Learned(
        learner.settings, estimates_preview(study, learner.settings, learner.estimates(), when, marks), update
    )


def updates_to_episodes_end(history: History, settings: Settings, updates: int, progress: Progress) -> int:
    """How many there will have been once the episode under way, or else the next, is over."""
    learner = learner_after(updates, history, settings, progress)
    learner.advance_to(When(learner.run.episodes + 1), progress)
    return max(learner.updates, updates + 1)


def trained(study: Study, training: Training) -> Learned:
    settings = training.settings
    preview = estimates_preview(study, settings, training.learned, "after its first run", Marks())
    return Learned(settings, replace(preview, lies_over=True))


def untrained(study: Study, settings: Settings) -> Learned:
    """The policy that the starting preferences make."""
    learner = Learner(History((study,)).task(settings), settings.changed(alpha=0.0))
    estimates, settings = learner.estimates(), settings.seeing_only_its_cell(learner.settings.cell_only)
    theta = preference_table(study.problem, settings.preferences) * study.problem.mdp.offered
    marks = Marks(learner=AtWork(Insides(amounts=Amounts("preference θ", theta, signed=True))))
    return Learned(settings, estimates_preview(study, settings, estimates, "before any update", marks))


def update_in_words(learned: Learned | None, view: View) -> Sequence[str]:
    """In symbols, and then in its own numbers."""
    if learned is None or learned.update is None:
        return ()
    problem, marks = learned.preview.figures.problem, learned.preview.marks
    keys = [problem.states.key(state) for state in (learned.update.state, *marks.read)]
    lines = unless_states_hidden(view, keys, equation(problem, learned.settings, learned.update, view.notation))
    return lines or ("The update is hidden. Click its marked states to reveal it.",)


def tables_of(learned: Learned | None, view: View) -> list[Listing]:
    if learned is None or learned.update is None or (work := learned.preview.marks.learner) is None:
        return []
    return insides_listings(learned.preview.figures.problem, work.insides, learned.update, view)


def marks_of(learner: Learner, update: Update) -> Marks:
    algorithm = learner.settings.algorithm
    read = frozenset() if update.next_state is None else frozenset({update.next_state})
    pair = None if algorithm.predicts else (update.state, update.action)
    return Marks(current=update.state, read=read, learner=AtWork(learner.insides(), learner.run.agent, pair))


def estimates_preview(study: Study, settings: Settings, estimates: Estimates, when: str, marks: Marks) -> Preview:
    algorithm = settings.algorithm
    figures = Figures(
        as_it_is_seen(study.problem, settings), *estimates, subscript="", maximises=algorithm.learns_q, onward=None
    )
    caption = f"These are the estimates of {settings.label} {when}, not the exact values."
    if marks.learner and (initial := settings.values.get("initial")):
        caption += f" They all began at {short(initial)}."
    # The state that stands for a cell says nothing of what the agent holds now.
    return Preview(
        figures, caption, marks, in_focus=marks.learner.agent if marks.learner and settings.cell_only else None
    )
