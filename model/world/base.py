"""What every kind of world has."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from ..errors import InputError
from ..numbers import quoted
from .limits import MAX_STEPS
from .policies import OwnPolicy, PolicyChoice


@dataclass(frozen=True, kw_only=True, eq=False)
class BaseWorld:
    name: str = ""
    notes: str = ""
    gamma: float = 0.9
    max_steps: int = 1000
    policy: PolicyChoice = field(default_factory=PolicyChoice)  # the one that the window shows
    policies: tuple[OwnPolicy, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.gamma <= 1:
            shown = "NaN" if self.gamma != self.gamma else self.gamma
            raise InputError(f"gamma is {shown}; it must be from 0 to 1")
        if not 1 <= self.max_steps <= MAX_STEPS:
            raise InputError(f"max_steps is {self.max_steps}; it must be from 1 to {MAX_STEPS:,}")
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

    def own_policy(self, name: str) -> OwnPolicy | None:
        return next((own for own in self.policies if own.name == name), None)
