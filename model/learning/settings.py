"""A learner together with a value for each of its settings."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

from ..basics.errors import InputError
from ..basics.numbers import quoted, short
from .algorithm import Algorithm, Task, When
from .setting import STEP_SIZES


class Preference(NamedTuple):
    """A starting θ, for one action in every state at one place."""

    at: tuple[int, int] | str
    action: str
    theta: float


@dataclass(frozen=True, init=False, repr=False)
class Settings:
    algorithm: Algorithm
    _values: tuple[tuple[str, Any], ...]
    preferences: tuple[Preference, ...] = ()  # for a learner that `takes_preferences`; the rest are 0
    cell_only: bool = False  # it sees nothing of what the world remembers

    def __init__(self, algorithm: Algorithm, /, **given: float | None) -> None:
        """What is left out, or `None`, takes its default. `lambda_` stands for `lambda`, which Python reserves."""
        given = {name.removesuffix("_"): value for name, value in given.items()}
        known = [setting.name for setting in algorithm.accepted_settings]
        if unknown := given.keys() - known:
            raise InputError(
                f"there is no setting {quoted(min(unknown))} for {algorithm.name}; choose from {', '.join(known)}"
            )
        values = {}
        for setting in algorithm.accepted_settings:
            if (value := given.get(setting.name)) is None:
                value = setting.default
            else:
                setting.check(value)
            values[setting.name] = value
        object.__setattr__(self, "algorithm", algorithm)
        object.__setattr__(self, "_values", tuple(values.items()))

    def __repr__(self) -> str:
        values = (*self._values, ("cell_only", True)) if self.cell_only else self._values
        return f"Settings({self.algorithm.name}, {', '.join(f'{name}={value}' for name, value in values)})"

    @property
    def label(self) -> str:
        return f"{self.algorithm.label} (cell only)" if self.cell_only else self.algorithm.label

    @property
    def values(self) -> Mapping[str, Any]:
        return MappingProxyType(dict(self._values))

    @property
    def alpha(self) -> float | None:
        """`None` until `for_task` has chosen one. It stays so for a learner that averages its samples."""
        alpha: float | None = self.values["alpha"]
        return alpha

    @property
    def step_size_in_words(self) -> str:
        """Once `for_task` has chosen it. Whatever else it may have chosen is named too, unless that is 0."""
        words = self.algorithm.without_alpha if self.alpha is None else f"α = {self.alpha:g}"
        if initial := self.values["initial"]:
            words += f" from estimates of {short(initial)}"
        if entropy := self.values.get("entropy"):
            words += f" with {'an' if self.values['decay'] == 1 else 'a fading'} entropy bonus of {entropy:g} and no γᵗ"
        elif any(each.name == "epsilon" and each.default is None for each in self.algorithm.settings):
            words += f" with ε {'=' if self.values['decay'] == 1 else 'fading from'} {self.values['epsilon']:g}"
        return words

    @property
    def episodes(self) -> int:
        return int(self.values["episodes"])

    @property
    def timesteps(self) -> int:
        """0 if a run lasts for its `episodes`."""
        return int(self.values["timesteps"])

    @property
    def duration(self) -> When:
        """When each run is over."""
        return When(self.timesteps, in_steps=True) if self.timesteps else When(self.episodes)

    @property
    def runs(self) -> int:
        return int(self.values["runs"])

    @property
    def seed(self) -> int:
        return int(self.values["seed"])

    def for_task(self, task: Task) -> "Settings":
        """With a step size, and whatever else was left to the learner.

        Whoever gives a step size, or drives, is following the book. Then the rest take their usual values.
        """
        if self.cell_only and task.seen_as is None:  # there is nothing else to see
            return self.seeing_only_its_cell(False).for_task(task)
        algorithm, values = self.algorithm, self.values
        left_open = [setting for setting in algorithm.accepted_settings if values[setting.name] is None]
        if not left_open:
            return self
        chosen = {"alpha": algorithm.default_alpha(task) if self.alpha is None else self.alpha}
        if task.driven is None and all(values.get(setting.name) is None for setting in STEP_SIZES):
            chosen.update(algorithm.other_defaults(task, self.duration))
        if any(algorithm.uses(name) and values[name] is not None for name in ("epsilon", "entropy")):
            chosen.pop("decay", None)  # what was given stays as it was given
        return self.changed(**{setting.name: chosen.get(setting.name, setting.usual) for setting in left_open})

    def changed(self, **values: float | None) -> "Settings":
        settings = Settings(self.algorithm, **{**self.values, **values})
        return settings.preferring(self.preferences).seeing_only_its_cell(self.cell_only)

    def seeing_only_its_cell(self, cell_only: bool) -> "Settings":
        if not isinstance(cell_only, bool):
            raise InputError(f"cell_only is {quoted(cell_only)}; it must be true or false")
        settings = copy(self)
        object.__setattr__(settings, "cell_only", cell_only)
        return settings

    def preferring(self, preferences: Iterable[Preference]) -> "Settings":
        """Of two for one place and action, the later counts."""
        latest = {(each.at, each.action): each for each in preferences}
        kept = tuple(sorted((each for each in latest.values() if each.theta), key=str))
        if kept and not self.algorithm.takes_preferences:
            raise InputError(f"{self.algorithm.name} has no table of preferences")
        settings = copy(self)
        object.__setattr__(settings, "preferences", kept)
        return settings
