"""What the states of an MDP stand for: one adapter for each kind of world."""

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Ints
from ..world import Position, TableWorld, World
from ..world.policies import StateKey


class States(ABC):
    """Gives states their names and places, so that nothing else needs to know what kind of world it is."""

    @abstractmethod
    def name(self, state: int) -> str:
        """The state in the user's own labels."""

    @abstractmethod
    def key(self, state: int) -> StateKey:
        """How a file refers to the state."""

    @abstractmethod
    def find(self, key: StateKey, near: int | None = None) -> int | None:
        """The state with this key; of several, the one that is otherwise like `near`."""

    def position(self, state: int) -> Position | None:
        """The agent's cell, in a world that has cells."""
        key = self.key(state)
        return None if isinstance(key, str) else key


class GridStates(States):
    """State = row × columns + column."""

    def __init__(self, world: World) -> None:
        self.world = world

    def name(self, state: int) -> str:
        return self.world.label(self.key(state))

    def key(self, state: int) -> Position:
        return divmod(int(state), self.world.shape[1])

    def find(self, key: StateKey, near: int | None = None) -> int | None:
        if isinstance(key, str) or not self.world.contains(key):
            return None
        return key[0] * self.world.shape[1] + key[1]

    def layout(self, near: int | None = None) -> Ints:
        """Rows × columns of what `find` gives for each cell, with −1 for no state."""
        return np.arange(self.world.grid.size).reshape(self.world.shape)


class TableStates(States):
    def __init__(self, world: TableWorld) -> None:
        self._indices = world.states
        self._names = list(world.states)

    def name(self, state: int) -> str:
        return self._names[state]

    def key(self, state: int) -> str:
        return self._names[state]

    def find(self, key: StateKey, near: int | None = None) -> int | None:
        return self._indices.get(key) if isinstance(key, str) else None
