"""The Learn tab's study of a setting: from what is typed to a trial, and its result in words."""

from collections.abc import Sequence
from dataclasses import replace

from ..basics.progress import Progress, part
from ..learning import Settings
from ..learning.tuning import (
    MEASURES,
    MOST_CURVES,
    Trial,
    Tuning,
    Varied,
    default_measure,
    run_trial,
    setting_to_vary,
    variable_settings,
)
from .learning_history import History
from .settings import Studied, VariedSettings
from .tuning import measure_in_words, tuning_in_words

_USUAL_VALUES = {
    "alpha": (0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1),
    "epsilon": (0, 0.05, 0.1, 0.2, 0.4),
    "decay": (0.9, 0.99, 0.999, 1),
    "initial": (-1, 0, 1, 5, 10),
    "n": (1, 2, 4, 8, 16),
    "lambda": (0, 0.4, 0.8, 0.9, 1),
    "planning": (0, 5, 20, 50),
}
_FACTORS = (0.1, 0.3, 1, 3, 10)  # for any other setting, times its default


def usual_values(learner: Settings, name: str) -> tuple[float, ...]:
    if name == "alpha" and learner.algorithm.policy:  # a policy's step size may be far smaller than that of values
        return (0.0001, 0.001, 0.01, 0.1, 1)
    setting = setting_to_vary(learner.algorithm, name)
    low, high = setting.bounds
    scaled = (float(f"{(setting.default or setting.usual or 1) * factor:.3g}") for factor in _FACTORS)
    kept = (min(max(round(value) if setting.whole else value, low), high) for value in scaled)
    return _USUAL_VALUES.get(name) or tuple(dict.fromkeys(kept))


def fitted(varied: VariedSettings, learner: Settings) -> VariedSettings:
    """With only settings and a measure that this learner has, and with the usual values where none are typed."""
    names = [setting.name for setting in variable_settings(learner.algorithm)]
    if varied.setting not in names:
        varied = replace(varied, setting=names[0], values=())
    if varied.family not in names or varied.family == varied.setting:
        varied = replace(varied, family=None, family_values=())
    if varied.measure and learner.timesteps and MEASURES[varied.measure].by_episode:
        varied = replace(varied, measure=None)
    values = varied.values or usual_values(learner, varied.setting)
    family_values = varied.family_values or (usual_values(learner, varied.family) if varied.family else ())
    return replace(varied, values=values, family_values=family_values)


def with_learner(studied: Studied | None, learner: Settings, varied: VariedSettings) -> Studied:
    """Earlier learners stay on the chart while its axes mean the same. When it is full, the oldest makes room."""

    def kind(each: Settings) -> tuple[bool, bool]:
        return each.algorithm.predicts, each.duration.in_steps

    if studied is None or varied.family or fitted(studied.varied, studied.learner) != varied:
        return Studied(learner, varied)
    same = {varied.setting: learner.values[varied.setting]}  # what is varied does not tell two learners apart
    earlier = (*studied.beside, studied.learner)
    beside = [each for each in earlier if kind(each) == kind(learner) and each.changed(**same) != learner]
    return Studied(learner, varied, tuple(beside[1 - MOST_CURVES :]))


def tunings_of(history: History, studied: Studied, progress: Progress) -> list[Tuning]:
    """The latest learner's is the last. All are judged by its measure."""
    varied = fitted(studied.varied, studied.learner)
    family = Varied(varied.family, varied.family_values) if varied.family else None
    learners = [studied.learner] if family else [*studied.beside, studied.learner]
    tasks = [history.within(learner.duration).task(learner) for learner in learners]
    measure = varied.measure or default_measure(tasks[-1], studied.learner)
    trial, share = Trial(Varied(varied.setting, varied.values), family, measure, varied.last), 1 / len(learners)
    return [
        run_trial(task, learner, trial, part(progress, done * share, (done + 1) * share))
        for done, (task, learner) in enumerate(zip(tasks, learners, strict=True))
    ]


def study_in_words(tunings: Sequence[Tuning]) -> str:
    latest = tunings[-1]
    return f"{latest.settings.label}. {tuning_in_words(latest)} {measure_in_words(latest)}."
