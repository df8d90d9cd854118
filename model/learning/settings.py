"""A learner together with a value for each of its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from ..basics.errors import InputError
from ..basics.numbers import quoted
from .algorithm import Algorithm, Task


@dataclass(frozen=True, init=False, repr=False)
class Settings:
    algorithm: Algorithm
    _values: tuple[tuple[str, Any], ...]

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
        return f"Settings({self.algorithm.name}, {', '.join(f'{name}={value}' for name, value in self._values)})"

    @property
    def values(self) -> Mapping[str, Any]:
        return MappingProxyType(dict(self._values))

    @property
    def alpha(self) -> float | None:
        """`None` until `for_task` has chosen one."""
        alpha: float | None = self.values["alpha"]
        return alpha

    @property
    def episodes(self) -> int:
        return int(self.values["episodes"])

    @property
    def runs(self) -> int:
        return int(self.values["runs"])

    @property
    def seed(self) -> int:
        return int(self.values["seed"])

    def for_task(self, task: Task) -> "Settings":
        """With a step size."""
        if self.alpha is not None:
            return self
        return Settings(self.algorithm, **{**self.values, "alpha": self.algorithm.default_alpha(task)})
