"""The curves of some runs of a training, a row for each run. A batch is one job for one core."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress
from .algorithm import Estimates, Task
from .checkpoints import CHECKED, Examiner, Schedule
from .run import Run, marks_for, most_episodes
from .settings import Settings

_MOST_EPISODES_A_BATCH = 250_000  # of all its runs together, which bounds its memory
_MOST_RUNS_A_BATCH = 250
_ENOUGH_BATCHES = 8  # to keep the cores evenly busy


@dataclass(frozen=True, eq=False)
class Batch:
    """Each curve goes as far as the shortest run. Once a run has diverged, its error is ∞ and the rest is NaN."""

    returns: Floats  # runs × episodes, like the next four
    discounted_returns: Floats
    lengths: Floats
    first_mistakes: Floats  # 1 where the first action was not optimal, and otherwise 0
    errors: Floats  # the root of the mean squared error after each episode
    cumulative_rewards: Floats  # runs × marks
    checked: Floats  # the runs that are checked × checkpoints × the fields of `CHECKED`
    changed_at: Floats  # runs × changes × (episodes, steps); NaN for a change that never came
    lasted_for_steps: bool
    steps: int
    diverged_runs: int
    learned: Estimates | None  # what run 0 ended with, if it is one of them


def batches_of(settings: Settings, among: int = 1) -> list[range]:
    """The numbers of the runs in each batch, for a training that shares the cores `among` so many.

    They must not depend on the machine, or the rounding of sums would.
    """
    wanted = math.ceil(_ENOUGH_BATCHES / among)
    fitting = max(_MOST_EPISODES_A_BATCH // most_episodes(settings), 1)
    size = min(math.ceil(settings.runs / wanted), fitting, _MOST_RUNS_A_BATCH)
    return [range(first, min(first + size, settings.runs)) for first in range(0, settings.runs, size)]


def play_batch(task: Task, settings: Settings, numbers: range, schedule: Schedule, progress: Progress) -> Batch:
    """`settings` has its step size."""
    count, run, examiner = len(numbers), Run(task, settings), Examiner(schedule)
    # A lone run may have millions of episodes, and its own record of them will do.
    by_episode = run.room_for_episodes[None] if count == 1 else np.empty((count, *run.room_for_episodes.shape))
    by_mark = np.full((count, len(marks_for(settings.timesteps)) - 1), np.nan)
    checked = np.empty(
        (len(range(numbers.start, min(numbers.stop, schedule.runs))), len(schedule.points), len(CHECKED))
    )
    changed_at = np.full((count, len(task.changes), 2), np.nan)
    diverged, steps, learned = np.zeros(count, np.bool_), 0, None
    episodes, marks = by_episode.shape[1], by_mark.shape[1]

    def report(share_of_run: float) -> None:
        progress((row + share_of_run) / count)

    for row, number in enumerate(numbers):
        if number > 0:
            run.begin(number)
        if row < len(checked):
            checked[row] = examiner.follow(run, report)
        run.play(report)
        its_episodes, its_marks = run.by_episode, run.cumulative_rewards
        by_episode[row, : len(its_episodes)], by_mark[row, : len(its_marks)] = its_episodes, its_marks
        if run.diverged:
            diverged[row], by_episode[row, len(its_episodes) :] = True, np.nan
        else:
            episodes, marks = min(episodes, len(its_episodes)), min(marks, len(its_marks))
        if run.changed_at:
            changed_at[row, : len(run.changed_at)] = run.changed_at
        if number == 0:
            learned = run.estimates()
        steps += run.steps

    returns, discounted_returns, lengths, first_mistakes, squared_errors = np.moveaxis(by_episode[:, :episodes], 2, 0)
    errors = _root_mean(squared_errors, task, changed_at)
    errors[np.isnan(errors)] = np.inf
    curves = (returns, discounted_returns, lengths, first_mistakes, errors, by_mark[:, :marks])
    return Batch(*curves, checked, changed_at, settings.duration.in_steps, steps, int(diverged.sum()), learned)


def _root_mean(squared_errors: Floats, task: Task, changed_at: Floats) -> Floats:
    """Runs × episodes, over the entries of the table that count in the world where the episode ended."""
    episodes = squared_errors.shape[1]

    def in_force(figure_of: Callable[[Task], float]) -> Floats:
        figures = np.full((len(changed_at), episodes if task.changes else 1), figure_of(task))
        for number, change in enumerate(task.changes):
            figures[np.arange(episodes) >= changed_at[:, number, :1]] = figure_of(change.task)
        return figures

    counted = in_force(lambda each: float(np.count_nonzero(~np.isnan(each.truth)) or 1))
    errors: Floats = np.maximum(squared_errors, 0)
    errors += in_force(lambda each: each.least_squared_error)
    errors /= counted
    return np.sqrt(errors, out=errors)
