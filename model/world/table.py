"""A finite MDP written out as a table of transitions between named states."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from typing import Any, NamedTuple, Self, cast

from ..basics.arrays import Ints
from ..basics.errors import InputError, located
from ..basics.numbers import counted, quoted, short
from .base import BaseWorld
from .chances import as_typed
from .limits import check_entries
from .policies import PolicyChoice, StateKey
from .spelling import other_spelling
from .sweepable import Parameter, Quantity
from .table_rows import Numbers, Transition, Transitions
from .table_terms import GROUP, advice_on_varying, check_parameters, symbol


class Lack(NamedTuple):
    """Something that a draft still needs."""

    rows: list[int]
    sentence: str


@dataclass(frozen=True, kw_only=True, eq=False)
class TableWorld(BaseWorld):
    """Each state offers the actions listed for it, and one with none is terminal."""

    place_noun = "state"

    transitions: tuple[Transition, ...]
    # The numbers that chances and rewards name.
    parameters: Mapping[str, float] = field(default_factory=dict)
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
        if not isinstance(self.transitions, Transitions):
            object.__setattr__(self, "transitions", Transitions(self.transitions))
        check_parameters(self.parameters)
        if self.draft:
            object.__setattr__(self, "draft", bool(self.numbers.unbalanced or self.rows.unnamed))
        else:
            self._check_finished()
        states = self.states
        for state, weight in self.start.items():
            if state not in states:
                raise InputError(f"start: no transition mentions the state {quoted(state)}")
            if not 0 < weight < inf:
                raise InputError(f"start: the weight of {quoted(state)} is {weight:g}; it must be above 0")
        for state, position in self.positions.items():
            if state not in states:
                raise InputError(f"positions: no transition mentions the state {quoted(state)}")
            if not all(0 <= share <= 1 for share in position):
                raise InputError(f"positions: x and y of {quoted(state)} must each be from 0 to 1")
        for own in self.policies:
            if own.arrows:
                raise InputError(f"policy {quoted(own.name)}: arrows need a map")
            if strangers := [state for state in own.chances if state not in states]:
                raise InputError(f"policy {quoted(own.name)}: there is no state {quoted(strangers[0])}")

    @property
    def rows(self) -> Transitions:
        """`transitions`, with what has been worked out from them."""
        return cast(Transitions, self.transitions)

    @cached_property
    def numbers(self) -> Numbers:
        """Each row's chance and reward, for use."""
        return self.rows.numbers(self.parameters)

    def sweepable(self) -> list[Parameter[Self]]:
        parameters = super().sweepable()
        for name, value in self.parameters.items():
            quantity, world_with = self.quantity_of(name), partial(self._with_parameter, name)
            can_cut_off_states = self.remembers and quantity is Quantity.CHANCE
            parameters.append(Parameter(GROUP + name, quantity, value, world_with, can_cut_off_states))
        return parameters

    def quantity_of(self, parameter: str) -> Quantity:
        return Quantity.CHANCE if symbol(parameter) in self.rows.chances.symbols else Quantity.REWARD

    def _with_parameter(self, name: str, value: float) -> Self:
        with located(lambda: f"with {name} = {value:g}"):
            return self.replace(parameters={**self.parameters, name: value})

    def in_miniature(self) -> Self:
        least = (*self.rows.with_every_term, Transition("", "", "")) if self.draft else self.rows.with_every_term
        return self.replace(transitions=least, start={}, positions={}, policies=(), policy=PolicyChoice())

    def placed_like(self, other: BaseWorld) -> Self:
        if not isinstance(other, TableWorld) or other.positions == self.positions:
            return self
        shared = {state: position for state, position in other.positions.items() if state in self.states}
        return self.replace(positions=shared)

    def refuse_draft(self) -> None:
        if self.draft:
            raise InputError(f"This table is a draft: {self.lacks[0].sentence}.")

    def _check_finished(self) -> None:
        if self.rows.unnamed:
            raise InputError(f"transitions[{self.rows.unnamed[0]}]: states and actions need names")
        if self.numbers.unbalanced:
            entry, rows, total = next(self._unbalanced())
            place = f"transitions from {quoted(entry.source)} by {quoted(entry.action)}"
            raise InputError(f"{place}: the chances sum to {float(total):.6g}, not 1{self._likely_cause(rows)}")

    @cached_property
    def lacks(self) -> list[Lack]:
        blanks = {row: " and ".join(self.transitions[row].blanks) for row in self.rows.unnamed}
        lacks = [Lack([row], f"row {row + 1} needs {names}") for row, names in blanks.items()]
        for entry, rows, total in self._unbalanced():
            if entry.source.strip() and entry.action.strip():
                gap = f"so {_text(1 - total)} is missing" if total < 1 else f"which is {_text(total - 1)} too much"
                pair = f"{quoted(entry.action)} in {quoted(entry.source)}"
                cause = "" if lacks else self._likely_cause(rows)  # only the first is told
                lacks.append(Lack(rows, f"the chances of {pair} sum to {_text(total)}, {gap}{cause}"))
        return lacks

    def _unbalanced(self) -> Iterator[tuple[Transition, list[int], Fraction]]:
        """Each pair whose chances do not sum to 1: its first entry, its rows, and their sum."""
        column = self.rows.chances
        numbers = column.numbers(self.parameters)
        for rows in sorted(self.rows.rows_of(pair).tolist() for pair in self.numbers.unbalanced):
            total = sum((column.exact(code, numbers) for code in column.codes[rows].tolist()), Fraction())
            yield self.transitions[rows[0]], rows, total

    def _likely_cause(self, rows: list[int]) -> str:
        """Of chances that do not sum to 1, as the end of a sentence."""
        entries = [self.transitions[row] for row in rows]
        for names, name in ((self.rows.sources.entries, entries[0].source), (self.actions, entries[0].action)):
            if twin := other_spelling(name, names):
                return f"; {quoted(name)} and {quoted(twin)} are spelt differently"
        return advice_on_varying([entry.p for entry in entries])

    @property
    def size_text(self) -> str:
        return counted(len(self.states), "state")

    @property
    def _state_space(self) -> object:
        return self.states, self.actions

    def place_names(self) -> dict[str, StateKey]:
        return {name: name for name in self.states}

    @property
    def typed_names(self) -> list[str]:
        return list(self.states)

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
        yield self.rows.outline

    def contains(self, at: StateKey) -> bool:
        return at in self.states

    @property
    def states(self) -> dict[str, int]:
        """Each state's index: those with actions in the order listed, then the terminal ones."""
        return self.rows.states

    @property
    def actions(self) -> dict[str, int]:
        return self.rows.actions


def _text(chance: Fraction) -> str:
    typed = as_typed(chance)
    return typed if isinstance(typed, str) else short(typed)
