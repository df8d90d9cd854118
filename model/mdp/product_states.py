"""The states of a world that remembers: each is a place with a memory."""

from collections.abc import Hashable
from typing import Self

import numpy as np

from ..basics.arrays import Bools, Ints
from ..world import AnyWorld, Position
from ..world.policies import StateKey
from .finite import MDP
from .rules.boxes import BoxRule
from .rules.clock import ClockRule
from .rules.items import ItemRule
from .rules.rule import Rule
from .states import Held, States


class ProductStates(States):
    """Each is a place with a memory. Memory 0 is the one that episodes start with."""

    def __init__(self, places: States, rules: list[Rule], place: Ints, memory: Ints, memories: Ints) -> None:
        self.world = places.world
        self._places, self._rules = places, rules
        self._place, self._memory, self._memories = place, memory, memories
        self._descriptions: dict[int, str] = {}  # by memory, since many states share one

    def name(self, state: int) -> str:
        """Such as "(1, 2) [box (1, 3)]"."""
        memory = self._memory_of(state)
        if memory not in self._descriptions:
            words = (rule.describe(part, self._places.name) for rule, part in self._parts(memory))
            self._descriptions[memory] = "; ".join(filter(None, words))
        description = self._descriptions[memory]  # doors with no key leave nothing to remember
        return f"{self.place_name(state)} [{description}]" if description else self.place_name(state)

    def identities(self) -> list[Hashable]:
        places = self._places.identities()
        memories = {
            memory: tuple(rule.describe(part, lambda place: str(places[place])) for rule, part in self._parts(memory))
            for memory in np.unique(self._memory).tolist()
        }
        states = zip(self._place.tolist(), self._memory.tolist(), strict=True)
        return [(places[place], memories[memory]) for place, memory in states]

    def place_name(self, state: int) -> str:
        return self._places.name(int(self._place[state]))

    def key(self, state: int) -> StateKey:
        return self._places.key(int(self._place[state]))

    def place(self, key: StateKey) -> int:
        return self._places.place(key)

    def places(self) -> Ints:
        return self._place

    def layout(self, near: int | None = None) -> Ints:
        states = np.flatnonzero(self._memory == self._memory_of(near))
        layout = np.full(self._places.layout().shape, -1)
        layout.flat[self._place[states]] = states
        return layout

    def alike(self, one: int | None, other: int | None) -> bool:
        return self._memory_of(one) == self._memory_of(other)

    def dangers(self) -> Bools:
        return self._places.dangers()[self._place]

    def has_a_choice(self, mdp: MDP) -> Bools:
        return self._places.has_a_choice(mdp)

    def remembered(self, kind_of_rule: type[Rule], state: int | None) -> list[int]:
        """What one rule remembers in a state, or at the start; nothing, if the world has no such rule."""
        parts = self._parts(self._memory_of(state))
        return next((part.tolist() for rule, part in parts if isinstance(rule, kind_of_rule)), [])

    def held(self, state: int | None) -> Held:
        for rule, part in self._parts(self._memory_of(state)):
            if isinstance(rule, ItemRule):
                return Held(tuple(rule.keys_in(part)), tuple(map(self._places.cell, rule.coins_in(part))))
        return Held()

    def steps_left(self, state: int | None) -> int | None:
        return next(iter(self.remembered(ClockRule, state)), None)

    def boxes(self, state: int | None) -> tuple[Position, ...]:
        return tuple(map(self._places.cell, self.remembered(BoxRule, state)))

    def box_places(self, states: Ints) -> Ints:
        if not self.boxes(None):
            return super().box_places(states)
        _, firsts, which = np.unique(self._memory[states], return_index=True, return_inverse=True)
        return np.array([self.remembered(BoxRule, state) for state in states[firsts].tolist()], np.int64)[which]

    def renamed(self, world: AnyWorld) -> Self:
        return type(self)(self._places.renamed(world), self._rules, self._place, self._memory, self._memories)

    def _memory_of(self, state: int | None) -> int:
        return 0 if state is None else int(self._memory[state])

    def _parts(self, memory: int) -> list[tuple[Rule, Ints]]:
        """Each rule, with its own part of a memory."""
        parts, rest = [], self._memories[memory]
        for rule in self._rules:
            parts.append((rule, rest[: len(rule.initial)]))
            rest = rest[len(rule.initial) :]
        return parts
