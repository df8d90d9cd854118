"""What every kind of world has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ..basics.errors import InputError
from ..basics.numbers import quoted
from .limits import MAX_POLICIES, MAX_STEPS
from .policies import OwnPolicy, PolicyChoice

SomeWorld = TypeVar("SomeWorld", bound="BaseWorld")

_PRESENTATION = ("name", "notes", "labels", "policy", "policies", "schema")


@dataclass(frozen=True, kw_only=True, eq=False)
class BaseWorld(ABC):
    place_noun: ClassVar[str]  # what the user calls one place of it: "cell" or "state"

    name: str = ""
    notes: str = ""
    gamma: float = 0.9
    max_steps: int = 1000
    policy: PolicyChoice = field(default_factory=PolicyChoice)  # the one that the window shows
    policies: tuple[OwnPolicy, ...] = ()
    schema: str = ""  # the file's "$schema", by which text editors check it

    def __post_init__(self) -> None:
        if not 0 <= self.gamma <= 1:
            shown = "NaN" if self.gamma != self.gamma else self.gamma
            raise InputError(f"gamma is {shown}; it must be from 0 to 1")
        if not 1 <= self.max_steps <= MAX_STEPS:
            raise InputError(f"max_steps is {self.max_steps}; it must be from 1 to {MAX_STEPS:,}")
        if len(self.policies) > MAX_POLICIES:
            raise InputError(f"policies: there are more than the limit of {MAX_POLICIES:,}")
        names: set[str] = set()
        for own in self.policies:
            if own.name in names:
                raise InputError(f"policies: two are named {quoted(own.name)}")
            names.add(own.name)
        if self.policy.kind is None and self.policy.name not in names:
            raise InputError(f"policy: there is none named {quoted(self.policy.name)}")

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed, such as `world.replace(gamma=0.99)`."""
        return replace(self, **changes)

    @property
    @abstractmethod
    def size_text(self) -> str:
        """Such as "4 × 4" or "3 states"."""

    @abstractmethod
    def same_states(self, other: "BaseWorld") -> bool:
        """Whether figures for the one can be laid over the other."""

    def same_dynamics(self, other: "BaseWorld") -> bool:
        """Whether the two differ at most in what they are called, how they are shown, and their policies."""
        if type(self) is not type(other):
            return False
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self) if f.name not in _PRESENTATION)
        return all(a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b) for a, b in pairs)

    def same_policy(self, other: "BaseWorld") -> bool:
        name = self.policy.name
        return self.policy == other.policy and self.own_policy(name) == other.own_policy(name)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, BaseWorld)
            and self.same_dynamics(other)
            and all(getattr(self, name, None) == getattr(other, name, None) for name in _PRESENTATION)
        )

    def own_policy(self, name: str) -> OwnPolicy | None:
        return next((own for own in self.policies if own.name == name), None)
