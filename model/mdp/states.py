"""What the states of an MDP stand for: one adapter for each kind of world."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats, Ints
from ..world import DIRECTIONS, AnyWorld, Kind, Position, TableWorld, World
from ..world.kinds import HAZARDS, among
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .finite import ENDS, MDP, Tag
from .from_grid import cell_rewards

NO_LAYER = -1  # as a `near`, it stands for a layer that cannot occur, and so has no states


class Held(NamedTuple):
    """What the agent has taken."""

    keys: tuple[str, ...] = ()  # their colours
    coins: tuple[Position, ...] = ()  # where they lay


class States(ABC):
    """Gives states their names and places, so that nothing else needs to know what kind of world it is.

    A place is what a file can point at: a cell, numbered row × columns + column, or a table's state.
    """

    world: AnyWorld
    first_layer = BEGINNING  # the one that `layout` and `find` give, unless they are asked for another
    is_seen_by_place = False  # then every layer has the same `layout`

    @abstractmethod
    def name(self, state: int) -> str:
        """The state in the user's own labels. It tells apart the states that share a place."""

    @abstractmethod
    def key(self, state: int) -> StateKey:
        """How a file refers to the state's place."""

    @abstractmethod
    def place(self, key: StateKey) -> int:
        """The number of a place, or −1 if there is none such."""

    @abstractmethod
    def layout(self, near: int | None = None) -> Ints:
        """The state at each place, or −1, shaped as results are shown. Of several, the one most like `near`."""

    def dangers(self) -> Bools:
        """States × sides: whether there is a hazard next to the state. Only cells have sides."""
        return np.zeros((len(self.places()), 0), np.bool_)

    def identities(self) -> list[Hashable]:
        """For each state, what it can be known by in another world, where it may have another number."""
        return [self.key(state) for state in range(len(self.places()))]

    def place_name(self, state: int) -> str:
        """The name of the state's place alone, for whatever goes by place."""
        return self.name(state)

    def has_a_choice(self, mdp: MDP) -> Bools:
        """The states in which the agent decides. A goal or hole that only offers its exit is none."""
        return mdp.acting

    def terminal_rewards(self, mdp: MDP) -> Floats:
        """For each outcome, the reward of the terminal state that it arrives in, or 0."""
        return np.where(mdp.tags & (ENDS & ~Tag.HORIZON).value, mdp.reward, 0.0)

    def cell(self, state: int) -> Position:
        """The agent's cell. Only for a world that has cells."""
        key = self.key(state)
        assert not isinstance(key, str)
        return key

    def held(self, state: int | None) -> Held:
        """In a state, or at the start."""
        return Held()

    def steps_left(self, state: int | None) -> int | None:
        """In a state, or at the start; `None` if there is no horizon."""
        return None

    def layer(self, state: int | None) -> Layer:
        """That of a state, or of the start."""
        steps_left = self.steps_left(state)
        return Layer(*self.held(state), None if steps_left == self.steps_left(None) else steps_left)

    def near(self, layer: Layer) -> int | None:
        """What `layout` and `find` take as `near` to give this layer's states. `NO_LAYER` if it cannot occur."""
        return None if layer == BEGINNING else NO_LAYER

    def nearest_layer(self, layer: Layer, at: StateKey | None = None) -> Layer | None:
        """The one most like it that can occur, perhaps with the agent at a place; `None` if it is never there.

        It lacks as little as can be of what the layer holds, then holds the least besides, and then is nearest in time.
        """
        return BEGINNING

    def roomiest_layer(self, layer: Layer) -> Layer | None:
        """With the same things held, and the most steps left that let the agent be in the most places."""
        return BEGINNING

    def through_time(self, key: StateKey, layer: Layer) -> Ints:
        """The states at a place with what a layer holds, from the most steps left to the fewest."""
        state = self.find(key, self.near(layer))
        return np.array([] if state is None else [state], np.int64)

    def layer_numbers(self, states: Ints) -> Ints:
        """For each of many states, a number that it shares with those that have the same `layout`."""
        return np.zeros(len(states), np.int64)

    def memory_arrays(self) -> dict[str, NDArray[Any]]:
        """What each state holds, and its steps left, under the names that an export gives them."""
        return {}

    def boxes(self, state: int | None) -> tuple[Position, ...]:
        """Where the boxes stand in a state, or at the start."""
        return ()

    def box_places(self, states: Ints) -> Ints:
        """For each of many states, the places where its boxes stand."""
        return np.empty((len(states), 0), np.int64)

    def memories(self) -> Ints:
        """For each state, a number that it shares with the states that differ from it only in their place."""
        return np.zeros(len(self.places()), np.int64)

    def in_layout(self) -> Bools:
        """The states that one grid of results speaks of."""
        layout, is_in = self.layout(), np.zeros(len(self.places()), np.bool_)
        is_in[layout[layout >= 0]] = True
        return is_in

    def seen_from(self, layer: Layer) -> Self:
        """The same states, with that layer as the one that results are laid out for."""
        states = copy(self)
        states.first_layer = layer
        return states

    def renamed(self, world: AnyWorld) -> Self:
        """The same states under the names that a world with the same dynamics gives them."""
        states = copy(self)
        states.world = world
        return states

    def alike(self, one: int | None, other: int | None) -> bool:
        """Whether the two have the same `layout`."""
        return True

    def places(self) -> Ints:
        """Each state's place."""
        return self.layout().ravel()

    def one_at_each_place(self, mdp: MDP) -> Ints:
        """Like a `layout`, but whatever is remembered: the first state there that acts, or else the first."""
        places, states = self.places(), np.arange(mdp.size)
        ranks = np.full(self.layout().shape, 2 * mdp.size)
        np.minimum.at(ranks.ravel(), places, np.where(mdp.acting, states, mdp.size + states))
        return np.where(ranks < 2 * mdp.size, ranks % mdp.size, -1)

    def seen_by_place(self, mdp: MDP) -> "States":
        """As they look to an agent that knows only where it is."""
        return self

    def find(self, key: StateKey, near: int | None = None) -> int | None:
        """The state that `layout` has at this place."""
        place = self.place(key)
        if place < 0:
            return None
        state = int(self.layout(near).flat[place])
        return None if state < 0 else state


class GridStates(States):
    """One state a cell."""

    world: World

    def __init__(self, world: World) -> None:
        self.world = world
        self._layout = np.arange(world.grid.size).reshape(world.shape)

    def name(self, state: int) -> str:
        return self.world.label(self.key(state))

    def key(self, state: int) -> Position:
        return divmod(int(state), self.world.shape[1])

    def place(self, key: StateKey) -> int:
        if isinstance(key, str) or not self.world.contains(key):
            return -1
        return key[0] * self.world.shape[1] + key[1]

    def layout(self, near: int | None = None) -> Ints:
        return self._layout

    def has_a_choice(self, mdp: MDP) -> Bools:
        return mdp.offered[:, 0]  # a cell that offers one move offers them all

    def terminal_rewards(self, mdp: MDP) -> Floats:
        is_terminal = mdp.exists & ~self.has_a_choice(mdp)
        return mdp.extended(np.where(is_terminal, cell_rewards(self.world), 0.0), start_value=0.0)[mdp.target]

    def dangers(self) -> Bools:
        return among(self._neighbours(), HAZARDS)

    def _neighbours(self) -> NDArray[np.uint8]:
        """States × sides: the kind of cell that is there. The edge counts as a wall."""
        grid = np.pad(self.world.grid, 1, constant_values=Kind.WALL)
        rows, columns = np.divmod(self.places(), self.world.shape[1])
        sides = list(DIRECTIONS.values())[:4]
        return np.column_stack([grid[rows + 1 + step[0], columns + 1 + step[1]] for step in sides])


class TableStates(States):
    def __init__(self, world: TableWorld) -> None:
        self.world = world
        self._indices = world.states
        self._names = list(world.states)

    def name(self, state: int) -> str:
        return self._names[state]

    def key(self, state: int) -> str:
        return self._names[state]

    def place(self, key: StateKey) -> int:
        return self._indices.get(key, -1) if isinstance(key, str) else -1

    def layout(self, near: int | None = None) -> Ints:
        return np.arange(len(self._names))
