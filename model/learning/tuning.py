"""A study of settings: how well a learner does at each value of one, and perhaps for each value of a second."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.cores import share_out
from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..basics.progress import Progress
from .algorithm import Algorithm, Task, When
from .batches import Batch, batches_of, play_batch
from .checkpoints import CHECKED, Schedule, points_between
from .setting import INITIAL, OF_EVERY_TRAINING, Setting
from .settings import Settings
from .training import MeanCurve

MOST_VALUES, MOST_CURVES = 200, 12
_GREEDY_CHECKPOINTS = 10


class Measure(NamedTuple):
    label: str
    curves: Callable[[Batch], Floats]  # a row for each run
    lower_is_better: bool = False
    by_episode: bool = True


def _all_reward(batch: Batch) -> Floats:
    return batch.cumulative_rewards[:, -1:] if batch.lasted_for_steps else batch.returns.sum(axis=1, keepdims=True)


MEASURES = {
    "error": Measure("RMS error", lambda batch: batch.errors, lower_is_better=True),
    "total": Measure("total reward", lambda batch: batch.returns),
    "return": Measure("discounted return", lambda batch: batch.discounted_returns),
    "steps": Measure("steps an episode", lambda batch: batch.lengths, lower_is_better=True),
    "greedy": Measure("exact value of its policy", lambda batch: batch.checked[:, :, 0], by_episode=False),
    "cumulative": Measure("cumulative reward", _all_reward, by_episode=False),
}


class Varied(NamedTuple):
    name: str  # of a setting
    values: Sequence[float]


class Trial(NamedTuple):
    """What to vary, and what to judge by."""

    along: Varied
    family: Varied | None = None  # a curve for each of its values
    measure: str | None = None  # of `MEASURES`; with none, one that suits the learner
    last: int | None = None  # average over so many last episodes, or time steps; with none, over all


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The arrays have a row for each value of the family, or just one, and a column for each value along the axis."""

    settings: Settings  # for all that is not varied
    along: Varied
    family: Varied | None
    measure: str
    last: int | None
    means: Floats  # over the runs. Where some diverged, an error is ∞, and anything else NaN.
    variances: Floats
    diverged_runs: Ints
    changes: tuple[When, ...]  # of the world, in every run
    # Only by "greedy", and only if some run's policy can loop for ever, which swamps a mean: the median over the runs
    # at each checkpoint, averaged over the checkpoints.
    medians: Floats | None = None

    @property
    def scores(self) -> Floats:
        """What the settings are judged by."""
        return self.means if self.medians is None else self.medians

    @property
    def best(self) -> dict[str, float] | None:
        """The varied settings with the best score; `None` if none is finite."""
        if not np.isfinite(self.scores).any():
            return None
        losses = self.scores if MEASURES[self.measure].lower_is_better else -self.scores
        row, column = divmod(int(np.where(np.isfinite(losses), losses, np.inf).argmin()), losses.shape[1])
        family = {self.family.name: self.family.values[row]} if self.family else {}
        return {self.along.name: self.along.values[column], **family}

    def symbol(self, name: str) -> str:
        return setting_to_vary(self.settings.algorithm, name).symbol_for(self.settings.algorithm.learns_q)

    def __repr__(self) -> str:
        return f"<Tuning of {self.settings.algorithm.name} by {self.measure}: best at {self.best}>"


def variable_settings(algorithm: Algorithm) -> tuple[Setting, ...]:
    of_every_training = {setting.name for setting in OF_EVERY_TRAINING}
    return (*(setting for setting in algorithm.settings if setting.name not in of_every_training), INITIAL)


def setting_to_vary(algorithm: Algorithm, name: str) -> Setting:
    by_name = {setting.name: setting for setting in variable_settings(algorithm)}
    if name not in by_name:
        raise InputError(f"{quoted(name)} cannot be varied for {algorithm.name}; choose from {', '.join(by_name)}")
    return by_name[name]


def default_measure(task: Task, settings: Settings) -> str:
    if settings.timesteps:
        return "cumulative"
    if settings.algorithm.predicts:
        return "error"
    return "total" if task.mdp.gamma == 1 else "return"


def run_trial(task: Task, settings: Settings, trial: Trial, progress: Progress) -> Tuning:
    """Every setting meets the same random draws, episode by episode, so differences are less a matter of luck."""
    name = trial.measure or default_measure(task, settings)
    along = _checked(trial.along, settings.algorithm, MOST_VALUES)
    family = trial.family and _checked(trial.family, settings.algorithm, MOST_CURVES)
    if family and family.name == along.name:
        raise InputError(f"{along.name} cannot be varied twice")
    _check_measure(name, trial.last, settings)
    # A setting that is varied counts as given, so that each result is that of `train` with the same settings.
    varied = {each.name: each.values[0] for each in (along, family) if each}
    settings = settings.changed(**varied).for_task(task)
    rows = [settings.changed(**{family.name: value}) for value in family.values] if family else [settings]
    cells = [row.changed(**{along.name: value}) for row in rows for value in along.values]

    length = settings.duration.after
    points = points_between(length - (trial.last or length), settings.duration, _GREEDY_CHECKPOINTS)
    schedule = Schedule(points, settings.runs) if name == "greedy" else Schedule()
    measure, scores, diverged = MEASURES[name], [MeanCurve() for _ in cells], np.zeros(len(cells), np.int64)
    counted = slice(-trial.last if trial.last and measure.by_episode else None, None)
    checked: list[list[Floats]] = [[] for _ in cells]

    def score(cell: int, numbers: range, its_progress: Progress) -> tuple[int, Floats, int, Floats]:
        batch = play_batch(task, cells[cell], numbers, schedule, its_progress)
        return cell, measure.curves(batch)[:, counted].mean(axis=1, keepdims=True), batch.diverged_runs, batch.checked

    def take(scored: tuple[int, Floats, int, Floats]) -> None:
        cell, by_run, diverged_runs, its_checks = scored
        checked[cell].append(its_checks)
        scores[cell].add(by_run)
        diverged[cell] += diverged_runs

    batches = batches_of(settings, among=len(cells))
    share_out([partial(score, cell, numbers) for cell in range(len(cells)) for numbers in batches], take, progress)
    shape = (len(rows), len(along.values))
    means, variances = np.reshape([s.mean for s in scores], shape), np.reshape([s.variance for s in scores], shape)
    changes = tuple(change.when for change in task.changes)
    figures = (means, variances, diverged.reshape(shape), changes, _medians_if_any_loop(checked, shape))
    return Tuning(settings, along, family, name, trial.last, *figures)


def _medians_if_any_loop(by_setting: Sequence[Sequence[Floats]], shape: tuple[int, int]) -> Floats | None:
    """From each setting's batches of `Batch.checked`."""
    checked = np.array([np.concatenate(batches) for batches in by_setting])  # settings × runs × checkpoints × fields
    values, loops = checked[..., CHECKED.index("greedy_value")], checked[..., CHECKED.index("loops")]
    if checked.shape[1] == 1 or not (loops == 1).any():
        return None
    with np.errstate(invalid="ignore"):  # halfway between −∞ and ∞
        return np.reshape(np.median(values, axis=1).mean(axis=1), shape)


def _checked(varied: Varied, algorithm: Algorithm, most: int) -> Varied:
    """In rising order, with no value twice."""
    setting = setting_to_vary(algorithm, varied.name.removesuffix("_"))
    if not 1 <= len(varied.values) <= most:
        raise InputError(f"{setting.name} has {len(varied.values):,} values; give from 1 to {most}")
    if not all(isinstance(value, Real) for value in varied.values):
        raise InputError(f"the values of {setting.name} must be numbers")
    values = {int(value) if setting.whole and float(value).is_integer() else float(value) for value in varied.values}
    for value in values:
        setting.check(value)
    return Varied(setting.name, tuple(sorted(values)))


def _check_measure(name: str, last: int | None, settings: Settings) -> None:
    if name not in MEASURES:
        raise InputError(f"there is no measure {quoted(name)}; choose from {', '.join(MEASURES)}")
    if settings.timesteps and MEASURES[name].by_episode:
        raise InputError("runs that last for time steps differ in their episodes; measure by cumulative or greedy")
    if last is not None and name == "cumulative":
        raise InputError("cumulative reward is that of a whole run; leave out last, or choose another measure")
    if last is not None and not (isinstance(last, Integral) and 1 <= last <= settings.duration.after):
        raise InputError(f"last is {last}; it must be a whole number from 1 to {settings.duration.after:,}")
