"""Many runs of a learner, summed up."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.cores import share_out
from ..basics.progress import Progress
from .algorithm import Estimates, Task
from .batches import Batch, batches_of, play_batch
from .checkpoints import Schedule, schedule_for
from .run import marks_for
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Checkpoints:
    """Whether it has learned, judged from the start in the world in force. Each curve has one entry a checkpoint."""

    at: Floats  # after how many episodes; or time steps, in a training that has `timesteps`
    runs: int  # the means are over so many of the first runs
    mean_greedy_values: Floats  # the exact value of the policy that it would follow if it did not explore
    greedy_value_variance: Floats
    mean_start_estimates: Floats  # what it takes the start to be worth
    start_estimate_variance: Floats
    true_values: Floats  # what that estimate should be: the optimum, or the value of the policy that is predicted
    looping_runs: Ints  # those whose policy can loop for ever, so that only `max_steps` keeps its value finite
    median_greedy_values: Floats  # a few such runs swamp the mean, but not this


class Changed(NamedTuple):
    """When the world changed, on average over the runs."""

    episodes: float
    steps: float


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """Means and variances over all runs, as far as the shortest run goes.

    From where a run has diverged, the mean error is ∞, and the other curves are NaN.
    """

    settings: Settings
    mean_returns: Floats  # one an episode, like the next nine; undiscounted
    return_variance: Floats
    mean_discounted_returns: Floats
    discounted_return_variance: Floats
    mean_lengths: Floats
    length_variance: Floats
    mean_first_mistakes: Floats  # the share of the runs in which the first action was not optimal
    first_mistake_variance: Floats
    mean_errors: Floats
    error_variance: Floats
    mean_cumulative_rewards: Floats  # one for each of `time_steps`
    cumulative_reward_variance: Floats
    checkpoints: Checkpoints | None  # if they were asked for
    changes: tuple[Changed, ...]  # those that came in some run
    steps: int
    diverged_runs: int
    learned: Estimates  # what the first run ended with, for the states of the last world

    @property
    def time_steps(self) -> Floats:
        return marks_for(self.settings.timesteps)[: len(self.mean_cumulative_rewards)].astype(np.float64)

    @property
    def last_returns(self) -> Floats:
        """Of the last fifth of the episodes: what it earns once it has learned."""
        return self.mean_returns[-max(len(self.mean_returns) // 5, 1) :]

    def __repr__(self) -> str:
        ending = "diverged" if self.diverged_runs else f"last mean return {self.mean_returns[-1]:.6g}"
        return f"<Training with {self.settings}: {self.steps:,} steps, {ending}>"


def train(task: Task, settings: Settings, progress: Progress, checkpoints: int = 0) -> Training:
    """With at most so many `checkpoints` along each run. They take time, and change nothing that is learned."""
    settings = settings.for_task(task)
    schedule = schedule_for(task, settings, checkpoints)
    totals = _Totals()
    jobs = [partial(play_batch, task, settings, numbers, schedule) for numbers in batches_of(settings)]
    share_out(jobs, totals.add, progress)
    return totals.training(settings, schedule)


class MeanCurve:
    """The mean and sample variance of curves, gathered a batch at a time, so that memory stays bounded."""

    def __init__(self) -> None:
        self._sum: Floats = np.zeros(0)
        self._squared_deviations: Floats = np.zeros(0)
        self._count = 0

    def add(self, curves: Floats) -> None:
        """By the rule of Chan, Golub and LeVeque for joining two samples. Infinities give an infinite mean."""
        count, total = len(curves), curves.sum(axis=0)
        if not count:
            return
        with np.errstate(invalid="ignore"):
            squared_deviations = np.square(curves - total / count).sum(axis=0) if count > 1 else _no_spread(total)
            if self._count:
                shared = slice(min(len(total), len(self._sum)))
                gap = total[shared] / count - self.mean[shared]
                between = gap**2 * (count * self._count / (count + self._count))
                squared_deviations = squared_deviations[shared] + self._squared_deviations[shared] + between
                total = total[shared] + self._sum[shared]
        self._sum, self._squared_deviations, self._count = total, squared_deviations, self._count + count

    @property
    def mean(self) -> Floats:
        return self._sum if self._count == 1 else self._sum / self._count

    @property
    def variance(self) -> Floats:
        return self._squared_deviations if self._count <= 2 else self._squared_deviations / (self._count - 1)


def _no_spread(curve: Floats) -> Floats:
    """Zeros that are never written take no memory."""
    zeros = np.zeros(curve.shape)
    zeros[~np.isfinite(curve)] = np.nan
    return zeros


class _Totals:
    def __init__(self) -> None:
        names = ("returns", "discounted_returns", "lengths", "first_mistakes", "errors", "cumulative_rewards")
        self._curves = {name: MeanCurve() for name in names}  # in the order of `Training`
        self._checked: list[Floats] = []  # there are few, since each took an exact evaluation
        self._changed_at: list[Floats] = []
        self._steps = self._diverged_runs = 0
        self._learned: Estimates | None = None

    def add(self, batch: Batch) -> None:
        for name, curve in self._curves.items():
            curve.add(getattr(batch, name))
        self._checked.append(batch.checked)
        self._changed_at.append(batch.changed_at)
        self._steps += batch.steps
        self._diverged_runs += batch.diverged_runs
        self._learned = self._learned or batch.learned

    def training(self, settings: Settings, schedule: Schedule) -> Training:
        assert self._learned is not None
        curves = [part for curve in self._curves.values() for part in (curve.mean, curve.variance)]
        by_change = np.concatenate(self._changed_at).swapaxes(0, 1)
        changes = tuple(Changed(*np.nanmean(at, axis=0).tolist()) for at in by_change if not np.isnan(at).all())
        rest = (self._checkpoints(schedule), changes, self._steps, self._diverged_runs, self._learned)
        return Training(settings, *curves, *rest)  # type: ignore[arg-type, call-arg]

    def _checkpoints(self, schedule: Schedule) -> Checkpoints | None:
        if not schedule.points:
            return None
        at = np.array([point.after for point in schedule.points], np.float64)
        greedy_values, start_estimates, true_values, loops = np.moveaxis(np.concatenate(self._checked), 2, 0)
        greedy, estimates = MeanCurve(), MeanCurve()
        greedy.add(greedy_values)
        estimates.add(start_estimates)
        with np.errstate(invalid="ignore"):  # halfway between −∞ and ∞
            medians = np.median(greedy_values, axis=0)
        means = greedy.mean, greedy.variance, estimates.mean, estimates.variance, true_values.mean(axis=0)
        return Checkpoints(at, schedule.runs, *means, np.count_nonzero(loops == 1, axis=0), medians)
