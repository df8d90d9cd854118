"""What every kind of world has."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ..basics.arrays import Ints
from ..basics.errors import InputError
from ..basics.numbers import quoted
from .display import ShownInNotebooks
from .limits import MAX_POLICIES, MAX_STEPS
from .policies import OwnPolicy, PolicyChoice, StateKey
from .sweepable import HORIZON, Parameter, Quantity

SomeWorld = TypeVar("SomeWorld", bound="BaseWorld")

_PRESENTATION = ("name", "notes", "labels", "policy", "policies", "positions", "schema")


@dataclass(frozen=True, kw_only=True, eq=False)
class BaseWorld(ShownInNotebooks, ABC):
    place_noun: ClassVar[str]  # what the user calls one place of it: "cell" or "state"

    name: str = ""
    notes: str = ""
    gamma: float = 0.9
    horizon: int | None = None  # the episode ends after so many steps, and the agent knows how many are left
    max_steps: int = 1000
    policy: PolicyChoice = field(default_factory=PolicyChoice)  # the one that the window shows
    policies: tuple[OwnPolicy, ...] = ()
    schema: str = ""  # the file's "$schema", by which text editors check it

    def __post_init__(self) -> None:
        if not 0 <= self.gamma <= 1:
            shown = "NaN" if math.isnan(self.gamma) else self.gamma
            raise InputError(f"gamma is {shown}; it must be from 0 to 1")
        if not 1 <= self.max_steps <= MAX_STEPS:
            raise InputError(f"max_steps is {self.max_steps}; it must be from 1 to {MAX_STEPS:,}")
        if self.horizon is not None:
            self._check_horizon(self.horizon)
        if len(self.policies) > MAX_POLICIES:
            raise InputError(f"policies: there are more than the limit of {MAX_POLICIES:,}")
        names: set[str] = set()
        for own in self.policies:
            if own.name in names:
                raise InputError(f"policies: two are named {quoted(own.name)}")
            names.add(own.name)
        if self.policy.kind is None and self.policy.name not in names:
            raise InputError(f"policy: there is none named {quoted(self.policy.name)}")

    @staticmethod
    def _check_horizon(horizon: int) -> None:
        is_whole = isinstance(horizon, Integral) and not isinstance(horizon, bool)
        if not (is_whole and 1 <= horizon <= MAX_STEPS):
            raise InputError(f"horizon is {horizon}; it must be a whole number from 1 to {MAX_STEPS:,}, or left out")

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed, such as `world.replace(gamma=0.99)`."""
        return replace(self, **changes)

    @property
    @abstractmethod
    def size_text(self) -> str:
        """Such as "4 × 4" or "3 states"."""

    @property
    @abstractmethod
    def _state_space(self) -> object:
        """The settings that decide which states there are."""

    @abstractmethod
    def contains(self, at: StateKey) -> bool:
        """Whether this is one of its places."""

    @abstractmethod
    def place_names(self) -> dict[str, StateKey]:
        """The places that the user has named, by those names."""

    @abstractmethod
    def place_columns(self, places: Ints) -> dict[str, list[Any]]:
        """By their headings, the columns of a CSV file that say which place each row is for."""

    @abstractmethod
    def place_arrays(self, places: Ints) -> dict[str, Any]:
        """The arrays of an .npz file that say what the states are, given each state's place."""

    @abstractmethod
    def by_place(self, laid_out: list[Any]) -> Any:
        """Results as JSON has them: a grid's rows, or an object with a key for each state."""

    @abstractmethod
    def spread_out(self, entries: Mapping[Any, Any]) -> Any:
        """The same, from the entries of some places. The others get `None`."""

    @abstractmethod
    def outlines(self) -> Iterator[object]:
        """What it is whatever its numbers are: as it stands, and then turned and mirrored in each way."""

    @abstractmethod
    def in_miniature(self) -> Self:
        """A tiny world that has the same parameters and refuses the same ones, for trying many quickly."""

    @abstractmethod
    def entries_of(self, laid_out: Any) -> list[Any] | None:
        """One for each place, if it is laid out as `by_place` has it."""

    @property
    @abstractmethod
    def layout_in_words(self) -> str:
        """What follows "it should"."""

    @property
    @abstractmethod
    def typed_names(self) -> Iterable[str]:
        """What the user has called places."""

    def label(self, at: StateKey) -> str:
        return str(at)

    @property
    def remembers(self) -> bool:
        """Whether a state is more than a place: it also holds the steps left, what has been taken, or the boxes."""
        return self.horizon is not None

    # A world with no map has no directions, arrows, slip or reward timing.

    @property
    def directions(self) -> tuple[str, ...]:
        """The actions that are moves on a map."""
        return ()

    @property
    def glyphs(self) -> Mapping[str, str]:
        """The actions that can be written as an arrow or a sign."""
        return {}

    @property
    def blank_arrows(self) -> tuple[str, ...]:
        """The `arrows` of an own policy that has nothing painted."""
        return ()

    @property
    def step_reward(self) -> float:
        """What an ordinary move pays."""
        return 0.0

    def uses_reward(self, name: str) -> bool:
        return False

    def without_slip(self) -> Self:
        return self

    def other_timings(self) -> dict[str, Self]:
        """The same world under each other `reward_on` that it can have."""
        return {}

    def sweepable(self) -> list[Parameter[Self]]:
        parameters = [Parameter("gamma", Quantity.DISCOUNT, self.gamma, lambda gamma: self.replace(gamma=gamma))]
        if self.horizon is not None:
            parameters.append(Parameter(HORIZON, Quantity.STEPS, self.horizon, self._with_horizon))
        return parameters

    def _with_horizon(self, steps: float) -> Self:
        if not (1 <= steps <= MAX_STEPS and steps == int(steps)):
            raise InputError(f"horizon is {steps:g}; it must be a whole number from 1 to {MAX_STEPS:,}")
        return self.replace(horizon=int(steps))

    def same_states(self, other: "BaseWorld") -> bool:
        """Whether figures for the one can be laid over the other."""
        return type(self) is type(other) and self._state_space == other._state_space

    def same_dynamics(self, other: "BaseWorld", but_for: str = "") -> bool:
        """Whether the two differ at most in what they are called, how they are shown, and their policies."""
        if type(self) is not type(other):
            return False
        settings = (setting.name for setting in fields(self) if setting.name not in _PRESENTATION)
        return all(_equal(getattr(self, name), getattr(other, name)) for name in settings if name != but_for)

    def placed_like(self, other: "BaseWorld") -> Self:
        """With its states where the other world's graph has them."""
        return self

    def refuse_draft(self) -> None:
        """Raise if the world is unfinished, and so cannot be solved."""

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


def _equal(one: Any, other: Any) -> bool:
    if one is other:
        return True
    return bool(np.array_equal(one, other) if isinstance(one, np.ndarray) else one == other)
