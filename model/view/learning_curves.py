"""The trainings on the chart, all that their charts need, and whether they have learned, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis.fates import LimitedFates, fates_within_limit
from ..analysis.study import Study
from ..basics.arrays import Floats
from ..basics.notation import Notation
from ..basics.numbers import counted
from ..basics.progress import Progress, part
from ..learning import Checkpoints, Settings, Training, When, train
from ..learning.checkpoints import MOST_CHECKPOINTS
from ..learning.run import Run
from .learning import Learned
from .learning_history import History
from .plot import COLOURS
from .settings import LearnSettings

MOST_CURVES = 2 * COLOURS  # each colour is used solid, and then dashed
_BRIEF = 30  # letters
_LEAST_WATCHED_EPISODES = 3  # fewer make no curve


@dataclass(frozen=True, eq=False)
class Curves:
    trainings: Sequence[Training]
    latest: Training
    study: Study  # of the world in which the latest ended
    optimum: LimitedFates  # what the optimal policy expects there
    snapshots: dict[int, Floats]  # by episode, the estimates of the latest's first run, if it predicts

    @property
    def has_loops(self) -> bool:
        """Whether some of a training's runs end with a policy that loops. Their mean then says little of the rest."""
        checks = (training.checkpoints for training in self.trainings)
        return any(checked.runs > 1 and checked.looping_runs[-1] for checked in checks if checked)


def curves_of(history: History, learners: Sequence[Settings], progress: Progress) -> Curves:
    trainings, share = [], 0.95 / len(learners)
    for done, settings in enumerate(learners):
        task = history.within(settings.duration).task(settings)
        trainings.append(train(task, settings, part(progress, done * share, (done + 1) * share), MOST_CHECKPOINTS))
    latest, rest = trainings[-1], part(progress, 0.95, 1)
    lived = history.within(latest.settings.duration)
    optimum = fates_within_limit(lived.last.problem.mdp, lived.last.optimum.table, rest)
    snapshots = _snapshots(lived, latest, rest) if latest.settings.algorithm.predicts else {}
    return Curves(trainings, latest, lived.last, optimum, snapshots)


def run_so_far(learned: Learned | None) -> Settings | None:
    """The training whose curves are those of a watched learner, through the episodes that are over."""
    if learned is None or (watched := learned.watched) is None:
        return None
    if watched.episodes < (1 if watched.changes else _LEAST_WATCHED_EPISODES):
        return None
    return learned.settings.changed(runs=1, episodes=watched.episodes, timesteps=0)


def _snapshots(history: History, training: Training, progress: Progress) -> dict[int, Floats]:
    """After 0, 1, 10, 100 episodes and so on, as in Example 6.2."""
    episodes = len(training.mean_errors)
    powers = [10**power for power in range(7) if 2 * 10**power <= episodes]
    run, snapshots = Run(history.task(training.settings), training.settings), {}
    for after in (0, *powers[-3:]):
        run.play(progress, until=When(after))
        snapshots[after] = run.estimates().values
    return snapshots


def training_in_words(curves: Curves, view: LearnSettings, notation: Notation) -> str:
    """It goes by what was earned only if that is charted: a long way round may earn as much as the best."""
    training, study = curves.latest, curves.study
    settings, checked = training.settings, training.checkpoints
    if len(view.earlier) > len(training.changes) and view.earlier[-1].end == settings.duration:
        return "The world has changed. Train goes on from what was learned; Clear starts afresh."
    chosen = settings.step_size_in_words
    if training.diverged_runs:
        return f"At {chosen} it diverged in {counted(training.diverged_runs, 'run')}. Try a smaller α."
    if settings.algorithm.predicts or checked is None:
        said = f"its estimates end {notation.value(float(training.mean_errors[-1]), 3)} from the truth (RMS)"
    elif "total" in view.charts and "greedy" not in view.charts:
        last = training.last_returns
        said = f"the last {len(last):,} episodes earned {notation.value(float(last.mean()), 3)} each"
    elif checked.looping_runs[-1]:
        said = _loops_in_words(checked, notation)
    else:
        worth, best, estimate = (
            notation.value(float(curve[-1]), 3)
            for curve in (checked.mean_greedy_values, checked.true_values, checked.mean_start_estimates)
        )
        subject = "its policy is worth" if checked.runs == 1 else "its policies average"
        said = f"{subject} {worth}; the optimum is {best}, and it estimates {estimate}"
    # The line may be cut short, and then it is the settings that can be spared.
    said = f"At {chosen} {said}" if len(chosen) <= _BRIEF else f"{said[0].upper()}{said[1:]}, at {chosen}"
    is_cut_off = training.mean_lengths.mean() > study.problem.mdp.max_steps / 2 and study.reach.hopeful.any()
    return f"{said}. Most episodes were cut off." if is_cut_off else f"{said}."


def _loops_in_words(checked: Checkpoints, notation: Notation) -> str:
    looping = int(checked.looping_runs[-1])
    median, best = (notation.value(float(each[-1]), 3) for each in (checked.median_greedy_values, checked.true_values))
    if checked.runs == 1:
        return f"its policy can loop for ever, and is worth {median}; the optimum is {best}"
    loop = "loops" if looping == 1 else "loop"
    return f"the median policy is worth {median} (optimum {best}); {looping:,} of {checked.runs:,} {loop} for ever"
