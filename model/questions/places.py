"""The places and actions that a question names, found in the student's world."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from ..basics.arrays import Bools, Ints
from ..basics.errors import InputError
from ..basics.notation import Notation
from ..basics.numbers import quoted
from ..mdp import Problem
from ..world.clips import Placing, Turn
from ..world.layer import Layer
from ..world.policies import StateKey

Item = TypeVar("Item")

MOST_PLACES = 1000

Chosen = Annotated[tuple[StateKey, ...], Field(max_length=MOST_PLACES)]  # none stands for all


def check_place(problem: Problem, at: StateKey) -> None:
    if problem.states.place(at) < 0:
        raise InputError(f"this world has no {f'state {quoted(at)}' if isinstance(at, str) else f'cell {list(at)}'}")


def state_at(problem: Problem, at: StateKey) -> int:
    """On the layer that is asked about, and with the boxes as they start."""
    check_place(problem, at)
    state = problem.states.find(at)
    if state is None or not problem.mdp.exists[state]:
        is_there_otherwise = state is None and (problem.states.places() == problem.states.place(at)).any()
        layer = f" with {problem.layer_in_words}" if is_there_otherwise else ""
        raise InputError(f"the agent can never stand at {as_in_a_file(at)}{layer}")
    return state


def acting_state_at(problem: Problem, at: StateKey) -> int:
    state = state_at(problem, at)
    if not problem.mdp.acting[state]:
        raise InputError(f"the episode is over at {as_in_a_file(at)}, so the agent does nothing there")
    return state


def action_in(problem: Problem, state: int, action: str) -> int:
    offered = offered_in(problem, state)
    if action not in offered:
        choices = f"; choose from {', '.join(offered)}" if offered else ""
        raise InputError(f"there is no action {quoted(action)} at {problem.mention(state)}{choices}")
    return problem.mdp.actions.index(action)


def offered_in(problem: Problem, state: int) -> tuple[str, ...]:
    mdp = problem.mdp
    return tuple(name for name, is_offered in zip(mdp.actions, mdp.offered[state], strict=True) if is_offered)


def asked_states(problem: Problem, chosen: tuple[StateKey, ...], suitable: Bools) -> Ints:
    """Those of the chosen places, or else all the suitable ones that the picture shows."""
    if chosen:
        return np.array([acting_state_at(problem, at) for at in dict.fromkeys(chosen)])
    layout = problem.states.layout().ravel()
    shown = layout[layout >= 0]
    if not suitable[shown].any():
        raise InputError("the agent has no choice to make anywhere in this world")
    return np.asarray(shown[suitable[shown]])


def keys_of(problem: Problem, states: Iterable[int]) -> tuple[StateKey, ...]:
    return tuple(problem.states.key(int(state)) for state in states)


def as_in_a_file(at: StateKey) -> str:
    return quoted(at) if isinstance(at, str) else str(list(at))


def place_name(problem: Problem, state: int) -> str:
    """For a sentence, without what the state remembers."""
    name = problem.states.place_name(state)
    return quoted(name) if isinstance(problem.states.key(state), str) else name


def action_name(problem: Problem, action: str, notation: Notation) -> str:
    return problem.action_names(notation)[problem.mdp.actions.index(action)]


class Moving(NamedTuple):
    """Where places and actions go when a map is resized or turned, or a table's names are changed."""

    placing: Placing
    turn: Turn | None = None
    # New names by the old. A parameter with none has been removed.
    states: Mapping[str, str] = {}
    actions: Mapping[str, str] = {}
    parameters: Mapping[str, str | None] = {}

    def place(self, at: StateKey) -> StateKey:
        return self.states.get(at, at) if isinstance(at, str) else self.placing(at)

    def layer(self, layer: Layer) -> Layer:
        return replace(layer, coins=tuple(map(self.placing, layer.coins)))

    def action(self, name: str) -> str:
        return self.turn.action(name) if self.turn else self.actions.get(name, name)

    def by_parameter(self, entries: Mapping[str, Item]) -> dict[str, Item]:
        return {new: item for name, item in entries.items() if (new := self.parameters.get(name, name))}
