"""A finite MDP written out as a table of transitions between named states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, Self

from ..basics.arrays import Ints
from ..basics.errors import InputError, located
from ..basics.numbers import counted, quoted, short
from .base import BaseWorld
from .chances import Chance, as_typed, exact, scaled_to_one, sums_to_one
from .limits import check_entries, check_reward
from .policies import PolicyChoice, StateKey


@dataclass(frozen=True, slots=True)
class Transition:
    source: str
    action: str
    to: str
    p: Chance = 1
    reward: float = 0

    def __post_init__(self) -> None:
        check_reward("reward", self.reward)

    @property
    def blanks(self) -> list[str]:
        """The names that have yet to be typed."""
        names = {"a state to go from": self.source, "an action": self.action, "a state to go to": self.to}
        return [what for what, name in names.items() if not name.strip()]


class Lack(NamedTuple):
    """Something that a draft still needs."""

    rows: list[int]
    sentence: str


@dataclass(frozen=True, kw_only=True, eq=False)
class TableWorld(BaseWorld):
    """Each state offers the actions listed for it, and one with none is terminal."""

    place_noun = "state"

    transitions: tuple[Transition, ...]
    # Weights. With none, an episode starts in any state that offers an action, all equally likely.
    start: Mapping[str, float] = field(default_factory=dict)
    # A table that is still being typed may lack names, and have chances that do not sum to 1. It can be saved, but
    # not solved. One that lacks nothing is no draft, whatever it is made with.
    draft: bool = False
    # Where states stand in the graph: (x, y), as shares of the way across and down. The graph places any others.
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.transitions:
            raise InputError("transitions is empty; it needs at least one entry")
        check_entries("transitions", len(self.transitions))
        if self.draft:
            object.__setattr__(self, "draft", bool(self.lacks))
        else:
            self._check_finished()
        for state, weight in self.start.items():
            if state not in self.states:
                raise InputError(f"start: no transition mentions the state {quoted(state)}")
            if not 0 < weight < inf:
                raise InputError(f"start: the weight of {quoted(state)} is {weight:g}; it must be above 0")
        for state, position in self.positions.items():
            if state not in self.states:
                raise InputError(f"positions: no transition mentions the state {quoted(state)}")
            if not all(0 <= share <= 1 for share in position):
                raise InputError(f"positions: x and y of {quoted(state)} must each be from 0 to 1")
        for own in self.policies:
            if own.arrows:
                raise InputError(f"policy {quoted(own.name)}: arrows need a map")
            if strangers := [state for state in own.chances if state not in self.states]:
                raise InputError(f"policy {quoted(own.name)}: there is no state {quoted(strangers[0])}")

    def in_miniature(self) -> Self:
        least = (Transition("a", "go", "b"),)
        return self.replace(transitions=least, start={}, positions={}, policies=(), policy=PolicyChoice())

    def refuse_draft(self) -> None:
        if self.draft:
            raise InputError(f"This table is a draft: {self.lacks[0].sentence}.")

    def _check_finished(self) -> None:
        for index, entry in enumerate(self.transitions):
            if entry.blanks:
                raise InputError(f"transitions[{index}]: states and actions need names")
        self.chances  # noqa: B018 - working them out checks them

    @cached_property
    def lacks(self) -> list[Lack]:
        lacks, rows_of = [], dict[tuple[str, str], list[int]]()
        for index, entry in enumerate(self.transitions):
            with located(f"transitions[{index}].p"):
                exact(entry.p)
            if blanks := entry.blanks:
                lacks.append(Lack([index], f"row {index + 1} needs {' and '.join(blanks)}"))
            if entry.source.strip() and entry.action.strip():
                rows_of.setdefault((entry.source, entry.action), []).append(index)
        for (state, action), rows in rows_of.items():
            total = sum((exact(self.transitions[row].p) for row in rows), Fraction())
            if not sums_to_one(total):
                gap = f"so {_text(1 - total)} is missing" if total < 1 else f"which is {_text(total - 1)} too much"
                lacks.append(
                    Lack(rows, f"the chances of {quoted(action)} in {quoted(state)} sum to {_text(total)}, {gap}")
                )
        return lacks

    @property
    def size_text(self) -> str:
        return counted(len(self.states), "state")

    @property
    def _state_space(self) -> object:
        return self.states, self.actions

    def place_names(self) -> dict[str, StateKey]:
        return {name: name for name in self.states}

    def place_columns(self, places: Ints) -> dict[str, list[Any]]:
        names = list(self.states)
        return {"state": [names[place] for place in places.tolist()]}

    def place_arrays(self, places: Ints) -> dict[str, Any]:
        return {"states": list(self.states)}

    def entries_of(self, laid_out: Any) -> list[Any] | None:
        if isinstance(laid_out, dict) and any(name in self.states for name in laid_out):
            return [laid_out.get(name) for name in self.states]
        return list(laid_out) if isinstance(laid_out, list | tuple) and len(laid_out) == len(self.states) else None

    @property
    def layout_in_words(self) -> str:
        return "have an entry under the name of each state"

    def by_place(self, laid_out: list[Any]) -> Any:
        return dict(zip(self.states, laid_out, strict=True))

    def spread_out(self, entries: Mapping[Any, Any]) -> Any:
        return {state: entries.get(state) for state in self.states}

    def outlines(self) -> Iterator[object]:
        yield frozenset((entry.source, entry.action, entry.to) for entry in self.transitions)

    def contains(self, at: StateKey) -> bool:
        return at in self.states

    @cached_property
    def states(self) -> dict[str, int]:
        """Each state's index: those with actions in the order listed, then the terminal ones."""
        names = [entry.source for entry in self.transitions] + [entry.to for entry in self.transitions]
        return {name: index for index, name in enumerate(dict.fromkeys(filter(str.strip, names)))}

    @cached_property
    def actions(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(dict.fromkeys(t.action for t in self.transitions))}

    @cached_property
    def chances(self) -> tuple[float, ...]:
        """The chance of each transition for use: those of one state and action sum to exactly 1."""
        groups: dict[tuple[str, str], dict[str, Chance]] = {}
        for index, entry in enumerate(self.transitions):
            groups.setdefault((entry.source, entry.action), {})[f"p[{index}]"] = entry.p
        scaled = {
            key: chance
            for (state, action), group in groups.items()
            for key, chance in scaled_to_one(f"transitions from {quoted(state)} by {quoted(action)}", group).items()
        }
        return tuple(float(scaled[f"p[{index}]"]) for index in range(len(self.transitions)))


def _text(chance: Fraction) -> str:
    typed = as_typed(chance)
    return typed if isinstance(typed, str) else short(typed)
