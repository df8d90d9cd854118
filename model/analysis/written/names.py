"""States and actions as they are typed in an episode."""

import json
import re
from contextlib import suppress

import numpy as np

from ...basics.errors import InputError
from ...basics.notation import PLAIN, Notation
from ...basics.numbers import parse_number, quoted
from ...learning.updates import Entry
from ...mdp import Problem
from ...mdp.landings import landings
from ...world import Position, World, as_grid
from ...world.policies import StateKey

_PLAIN_NAME = re.compile(r"[^\W\d][\w′'-]*|\d+")  # it needs no quotes
_CELL = re.compile(r"(?:.*\()?\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?\)?")  # 7, (1, 2), or either after a name
MEMORY = re.compile(r"\s*(\[.*\])$")  # what a product state remembers, such as [box (1, 3)]


class Names:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._places = problem, problem.world.place_names()
        self._name_of = {at: name for name, at in reversed(self._places.items())}  # a cell's name before its label
        self._actions = {name: action for action, name in enumerate(problem.mdp.actions)}
        self._actions |= {name: action for action, name in enumerate(problem.action_names(Notation(compass=True)))}

    def state(self, field: str, before: int | None = None) -> int:
        """Of several at one place, that which can follow the state `before`, unless the field says which."""
        problem, name = self._problem, unquoted(field)
        memory = None if name in self._places else MEMORY.search(name)
        at = self._place(name[: memory.start()] if memory else name)
        state = self._remembering(at, memory[1]) if memory else self._usual_state(at, before)
        if state is None or not problem.mdp.exists[state]:
            raise InputError(f"the agent can never stand at {quoted(name)}")
        return state

    def is_state(self, field: str) -> bool:
        return unquoted(field) in self._places

    def action(self, field: str, state: int) -> int:
        offered = self._problem.mdp.offered[state]
        action = self._actions.get(unquoted(field))
        if action is None or not offered[action]:
            choices = ", ".join(self.of_action(each) for each in np.flatnonzero(offered).tolist())
            place = self._problem.mention(state)
            raise InputError(f"{quoted(unquoted(field))} is neither a reward nor an action at {place} ({choices})")
        return action

    def of_state(self, state: int, before: int | None = None) -> str:
        """The shortest text that reads back as it."""
        states, grid = self._problem.states, as_grid(self._problem.world)
        at = states.key(state)
        text = as_field(self._name_of.get(at, ""))
        if grid and isinstance(at, tuple) and not _PLAIN_NAME.fullmatch(text):
            text = grid.labels.cell(at, grid.shape)
        memory = None if self._usual_state(at, before) == state else MEMORY.search(states.name(state))
        return f"{text} {memory[1]}" if memory else text

    def of_action(self, action: int) -> str:
        return action_field(self._problem.mdp.actions[action])

    def _place(self, name: str) -> StateKey:
        if name in self._places:
            return self._places[name]
        grid = as_grid(self._problem.world)
        if grid is None:
            advice = "; put commas between states and rewards" if " " in name else ""
            raise InputError(f"there is no state {quoted(name)}{advice}")
        at = cell_labelled(name, grid)
        if not at:
            example = grid.labels.cell((0, 0), grid.shape)
            raise InputError(f"there is no cell {quoted(name)}; give its name, or its label such as {example}")
        return at

    def _usual_state(self, at: StateKey, before: int | None) -> int | None:
        mdp, states = self._problem.mdp, self._problem.states
        if before is not None:
            for action in range(len(mdp.actions)):
                for landing in landings(mdp, before, action):
                    if landing.target != mdp.end and states.key(landing.target) == at:
                        return landing.target
        return states.find(at, before)

    def _remembering(self, at: StateKey, memory: str) -> int | None:
        states = self._problem.states
        there = np.flatnonzero(states.places() == states.place(at)).tolist()
        ending = memory.replace(" ", "")
        return next((state for state in there if states.name(state).replace(" ", "").endswith(ending)), None)


def cell_labelled(label: str, grid: World) -> Position | None:
    numbers = _CELL.fullmatch(label)
    return numbers and grid.labels.cell_with([int(each) for each in numbers.groups() if each], grid.shape)


def estimate_name(problem: Problem, entry: Entry, notation: Notation = PLAIN) -> str:
    """Such as V(A), V(0, 3) or Q(A, left)."""
    if isinstance(entry, tuple):
        return f"Q({problem.states.name(entry[0])}, {problem.action_names(notation)[entry[1]]})"
    name = problem.states.name(entry)
    is_in_brackets = name.startswith("(") and name.endswith(")")
    return notation.letters.estimate + (name if is_in_brackets else f"({name})")


def is_number(field: str) -> bool:
    with suppress(InputError):
        parse_number(field)
        return True
    return False


def unquoted(field: str) -> str:
    if not field.startswith('"'):
        return field
    try:
        return str(json.loads(field))
    except ValueError:
        raise InputError(f"a comma is missing after the quotes of {field[:40]}") from None


def action_field(name: str) -> str:
    """One that could be taken for a reward is set in quotes."""
    return json.dumps(name, ensure_ascii=False) if is_number(name) else as_field(name)


def as_field(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)
