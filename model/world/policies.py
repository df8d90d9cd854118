"""Policies as a world file keeps them: which one is chosen, and the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from ..basics.errors import InputError
from ..basics.numbers import exact_text, parse_number, quoted
from .chance_rows import ChanceRows, Row
from .chance_rows import StateKey as StateKey
from .chances import scaled_floats
from .limits import check_entries

UNSET = "."


class PolicyKind(StrEnum):
    OPTIMAL = "optimal"
    UNIFORM = "uniform"
    EPSILON_GREEDY = "epsilon-greedy"
    SOFTMAX = "softmax"
    BEST_NEIGHBOUR = "best-neighbour"


DEFAULT_PARAMETERS = {PolicyKind.EPSILON_GREEDY: 0.1, PolicyKind.SOFTMAX: 1.0}


@dataclass(frozen=True)
class PolicyChoice:
    """A `PolicyKind` with its ε or temperature, or the name of an own policy."""

    name: str = PolicyKind.OPTIMAL
    parameter: float | None = None

    def __post_init__(self) -> None:
        if self.parameter is None and self.kind in DEFAULT_PARAMETERS:
            object.__setattr__(self, "parameter", DEFAULT_PARAMETERS[PolicyKind(self.name)])
        if self.parameter is None:
            return
        if self.kind not in DEFAULT_PARAMETERS:
            raise InputError(f"policy: {self.name} takes no parameter")
        if self.kind is PolicyKind.EPSILON_GREEDY and not 0 <= self.parameter <= 1:
            raise InputError(f"policy: ε is {self.parameter:g}; it must be from 0 to 1")
        if self.kind is PolicyKind.SOFTMAX and not 0 < self.parameter < float("inf"):
            raise InputError(f"policy: the temperature is {self.parameter:g}; it must be above 0")

    @classmethod
    def parse(cls, text: str) -> "PolicyChoice":
        """Read `uniform`, `epsilon-greedy:0.2`, `softmax:0.5` or an own policy's name."""
        if not _is_built_in(text):
            return cls(text)
        name, colon, parameter = text.partition(":")
        return cls(name, float(parse_number(parameter)) if colon else None)

    @property
    def kind(self) -> PolicyKind | None:
        """`None` for an own policy."""
        return PolicyKind(self.name) if self.name in tuple(PolicyKind) else None

    def __str__(self) -> str:
        return str(self.name) if self.parameter is None else f"{self.name}:{exact_text(self.parameter)}"


@dataclass(frozen=True)
class OwnPolicy:
    """A painted or typed policy.

    `arrows` has a row of `GLYPHS` or `UNSET` for each map row, or is empty; `chances` overrides it state by
    state. Actions that a state does not offer are left out, and a state with nothing left acts uniformly.
    """

    name: str
    arrows: tuple[str, ...] = ()
    chances: Mapping[StateKey, Row] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("a policy needs a name")
        if _is_built_in(self.name):
            raise InputError(f"the name {quoted(self.name)} belongs to a built-in policy")
        check_entries(f"policy {quoted(self.name)}", len(self.chances))
        object.__setattr__(self, "chances", ChanceRows.of(self.chances))
        place = f"policy {quoted(self.name)}"
        for state, chances in self.listed.doubtful.items():
            scaled_floats(f"{place} at {state}", chances)

    @property
    def listed(self) -> ChanceRows:
        """`chances`, as it is kept."""
        return ChanceRows.of(self.chances)


def _is_built_in(text: str) -> bool:
    return text.partition(":")[0] in tuple(PolicyKind)
