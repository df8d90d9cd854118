"""What the states of an MDP stand for: one adapter for each kind of world."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np

from ..arrays import Ints
from ..world import AnyWorld, Position, TableWorld, World
from ..world.policies import StateKey


class States(ABC):
    """Gives states their names and places, so that nothing else needs to know what kind of world it is.

    A place is what a file can point at: a cell, numbered row × columns + column, or a table's state.
    """

    world: AnyWorld

    @abstractmethod
    def name(self, state: int) -> str:
        """The state in the user's own labels."""

    @abstractmethod
    def key(self, state: int) -> StateKey:
        """How a file refers to the state's place."""

    @abstractmethod
    def place(self, key: StateKey) -> int:
        """The number of a place, or −1 if there is none such."""

    @abstractmethod
    def layout(self, near: int | None = None) -> Ints:
        """The state at each place, or −1, shaped as results are shown. Of several, the one most like `near`."""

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

    def find(self, key: StateKey, near: int | None = None) -> int | None:
        """The state that `layout` has at this place."""
        state = -1 if (place := self.place(key)) < 0 else int(self.layout(near).flat[place])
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
