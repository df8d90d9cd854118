"""Typed episodes as they are when a table's names are changed, or a map is turned or resized."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...world import Position, World
from .names import MEMORY, action_field, as_field, cell_labelled, unquoted
from .text import fields_of, rewritten

_REMEMBERED_CELLS = re.compile(r"\b(coins?|box(?:es)?)\s*([^;\]]+)")


def with_names(line: str, states: Mapping[str, str], actions: Mapping[str, str]) -> str:
    """With new names for some of a table's states and actions."""
    return rewritten(
        line,
        lambda field: as_field(states[name]) if (name := unquoted(field)) in states else field,
        lambda field: action_field(actions[name]) if (name := unquoted(field)) in actions else field,
    )


@dataclass(frozen=True)
class Relabelling:
    """A cell's name goes with it, but its label is that of its new place."""

    before: World
    after: World
    placing: Callable[[Position], Position]
    action: Callable[[str], str]

    def line(self, line: str) -> str:
        return rewritten(line, self._state, self.action)

    def _state(self, field: str) -> str:
        text = unquoted(field)
        memory = MEMORY.search(text)
        if memory is None or text in self.before.place_names():
            return field if (moved := self._cell(text)) == text else moved
        return f"{self._cell(text[: memory.start()])} {_REMEMBERED_CELLS.sub(self._remembered, memory[1])}"

    def _cell(self, text: str) -> str:
        named = self.before.place_names().get(text)
        at = cell_labelled(text, self.before)
        if at is None or (isinstance(named, tuple) and text != self.before.label(named)):
            return text
        to, labels = self.placing(at), self.after.labels
        if not self.after.contains(to) and labels.numbers_states:  # its number would be another cell's
            return str(to)
        return self.after.label(to) if named and self.after.contains(to) else labels.cell(to, self.after.shape)

    def _remembered(self, listed: re.Match[str]) -> str:
        """A state lists its coins and boxes in the order of reading."""
        found = [cell_labelled(label, self.before) for label in fields_of(listed[2])]
        cells = sorted(self.placing(at) for at in found if at)
        if len(cells) < len(found) or not all(map(self.after.contains, cells)):
            return listed[0]
        return f"{listed[1]} {', '.join(map(self.after.label, cells))}"
