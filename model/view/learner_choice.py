"""Choosing among the learners."""

from ..learning import Algorithm, Setting, Settings, all_algorithms
from .learning_study import fitted
from .settings import LearnSettings

_PREDICTING, _ACTING = "Predict a policy", "Learn to act"
_BY_CHAPTER = {8: "Plan with a model", 9: "Approximate", 10: "Approximate", 13: "Policy gradient"}
_READS_EPSILON = "expected-sarsa"  # in its update, and not only to choose its actions


def by_purpose() -> dict[str, list[Algorithm]]:
    """Within each group, in the order of the book."""
    groups: dict[str, list[Algorithm]] = {purpose: [] for purpose in (_PREDICTING, _ACTING, *_BY_CHAPTER.values())}
    for algorithm in all_algorithms():
        groups[_PREDICTING if algorithm.predicts else _BY_CHAPTER.get(algorithm.section[0], _ACTING)].append(algorithm)
    return {purpose: algorithms for purpose, algorithms in groups.items() if algorithms}


def matters(name: str, settings: LearnSettings) -> bool:
    """Whether this setting makes a difference to what is being done with the learner."""
    if settings.mode == "given":
        return name in ("alpha", "initial", "seed")
    if settings.mode == "study":
        varied = fitted(settings.varied, settings.learner)
        if name in (varied.setting, varied.family):
            return False
    if settings.mode == "drive" and name in ("episodes", "timesteps", "runs"):
        return False
    if settings.mode == "drive" and name in ("epsilon", "decay") and settings.learner.algorithm.name != _READS_EPSILON:
        return False
    return settings.learner.algorithm.uses(name)


def symbol_of(setting: Setting, settings: LearnSettings) -> str:
    """Given episodes have their own choice between V and Q."""
    if settings.mode == "given":
        return setting.symbol_for(settings.estimates_q)
    return setting.symbol_for(settings.learner.algorithm.learns_q)


def for_another(settings: Settings, algorithm: Algorithm) -> Settings:
    """What has been typed carries over, so that the two can be compared. What has not takes the new default."""
    defaults = {setting.name: setting.default for setting in settings.algorithm.accepted_settings}
    typed = {name: value for name, value in settings.values.items() if value != defaults[name]}
    chosen = Settings(algorithm, **{setting.name: typed.get(setting.name) for setting in algorithm.accepted_settings})
    chosen = chosen.seeing_only_its_cell(settings.cell_only)
    return chosen.preferring(settings.preferences if algorithm.takes_preferences else ())
