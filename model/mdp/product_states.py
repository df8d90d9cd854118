"""The states of a world that remembers: each is a place with a memory."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats, Ints
from ..world import AnyWorld, Position, as_grid
from ..world.kinds import TERMINAL, among
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .finite import MDP
from .from_grid import cell_rewards
from .rules.boxes import BoxRule
from .rules.clock import ClockRule
from .rules.items import ItemRule
from .rules.rule import Rule
from .states import NO_LAYER, Held, States

_KEPT_LAYOUTS = 8  # enough for the layers that stand side by side


class ProductStates(States):
    """Each is a place with a memory. Memory 0 is the one that episodes start with."""

    def __init__(self, places: States, rules: list[Rule], place: Ints, memory: Ints, memories: Ints) -> None:
        self.world = places.world
        self._places, self._rules = places, rules
        self._place, self._memory, self._memories = place, memory, memories[: memory.max() + 1]
        self._descriptions: dict[int, str] = {}  # by memory, since many states share one
        self._layouts: dict[int, Ints] = {}  # the latest, by memory
        self._nears: dict[Layer, int | None] = {}

    def name(self, state: int) -> str:
        """Such as "(1, 2) [box (1, 3)]"."""
        memory = self._memory_of(state)
        if memory not in self._descriptions:
            words = (rule.describe(part, self._places.name) for rule, part in self._parts(memory))
            self._descriptions[memory] = "; ".join(filter(None, words))
        description = self._descriptions[memory]  # doors with no key leave nothing to remember
        return f"{self.place_name(state)} [{description}]" if description else self.place_name(state)

    def identities(self) -> list[Hashable]:
        """With nothing taken a state is just its place, as it was before the first coin or key was painted."""
        places = self._places.identities()

        def remembered(memory: int) -> str:
            parts = ((rule, part) for rule, part in self._parts(memory) if part.any() or not isinstance(rule, ItemRule))
            return "".join(rule.describe(part, lambda place: str(places[place])) for rule, part in parts)

        memories = {memory: remembered(memory) for memory in np.unique(self._memory).tolist()}
        states = zip(self._place.tolist(), self._memory.tolist(), strict=True)
        return [(places[place], memories[memory]) if memories[memory] else places[place] for place, memory in states]

    def place_name(self, state: int) -> str:
        return self._places.name(int(self._place[state]))

    def key(self, state: int) -> StateKey:
        return self._places.key(int(self._place[state]))

    def place(self, key: StateKey) -> int:
        return self._places.place(key)

    def places(self) -> Ints:
        return self._place

    def memories(self) -> Ints:
        return self._memory

    def layout(self, near: int | None = None) -> Ints:
        near = self.near(self.first_layer) if near is None else near
        if near == NO_LAYER:
            return np.full(self._places.layout().shape, -1)
        memory = self._memory_of(near)
        if (layout := self._layouts.get(memory)) is None:
            states = np.flatnonzero(self._memory == memory)
            layout = np.full(self._places.layout().shape, -1)
            layout.flat[self._place[states]] = states
            layout.setflags(write=False)
            self._layouts = dict([*self._layouts.items(), (memory, layout)][-_KEPT_LAYOUTS:])
        return layout

    def alike(self, one: int | None, other: int | None) -> bool:
        return one == other if NO_LAYER in (one, other) else self._memory_of(one) == self._memory_of(other)

    def near(self, layer: Layer) -> int | None:
        """A layer does not say where the boxes are. They are where they start, or else as few moves away as can be."""
        if layer not in self._nears:
            self._nears[layer] = self._first_state_in(layer)
        return self._nears[layer]

    def nearest_layer(self, layer: Layer, at: StateKey | None = None) -> Layer | None:
        memories = np.arange(len(self._memories)) if at is None else self._memory[self._place == self.place(at)]
        if not len(memories):
            return None
        if (taken := self._taken_in(layer)) is not None:
            lacking = _bits_set(taken & ~self._columns(ItemRule)[memories])
            memories = memories[lacking == lacking.min()]
            besides = _bits_set(~taken & self._columns(ItemRule)[memories])
            memories = memories[besides == besides.min()]
        if (horizon := self.steps_left(None)) is not None:
            steps = self._columns(ClockRule)[memories, 0]
            wanted = horizon if layer.steps_left is None else layer.steps_left
            # With no steps left there is nothing to see, so that comes last.
            distance = np.where((steps == 0) & (wanted > 0), horizon + 1, np.abs(steps - wanted))
            memories = memories[distance == distance.min()]
        return self._layer_of(int(memories.min()))

    def roomiest_layer(self, layer: Layer) -> Layer | None:
        memories = np.flatnonzero(self._holding(layer))
        if not len(memories):
            return None
        has_time = (self._columns(ClockRule)[memories] > 0).all(axis=1)  # with none there is nothing to see
        # Memories are numbered as they are found, so of those that tie, the first has the most steps left.
        return self._layer_of(int(memories[(self._sizes[memories] * has_time).argmax()]))

    def through_time(self, key: StateKey, layer: Layer) -> Ints:
        states = np.flatnonzero(self._place == self.place(key))
        return np.asarray(states[self._holding(layer)[self._memory[states]]])  # they were found in order of time

    def layer_numbers(self, states: Ints) -> Ints:
        return self._memory[states]

    def memory_arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {}
        for rule in self._rules:
            if isinstance(rule, ItemRule) and rule.has_items:
                keys, coins = rule.unpacked(self._columns(ItemRule))
                arrays |= {"keys": keys[self._memory], "coins": coins[self._memory]}
        if self.world.horizon:
            arrays["steps_left"] = self._columns(ClockRule)[self._memory, 0]
        return arrays

    def dangers(self) -> Bools:
        return self._places.dangers()[self._place]

    def has_a_choice(self, mdp: MDP) -> Bools:
        return self._places.has_a_choice(mdp)

    def terminal_rewards(self, mdp: MDP) -> Floats:
        grid = as_grid(self.world)
        if grid is None or grid.boxes:
            return super().terminal_rewards(mdp)
        by_cell = np.where(among(grid.grid, TERMINAL).ravel(), cell_rewards(grid), 0.0)
        return mdp.extended(by_cell[self._place], start_value=0.0)[mdp.target]

    def remembered(self, kind_of_rule: type[Rule], state: int | None) -> list[int]:
        """What one rule remembers in a state, or at the start; nothing, if the world has no such rule."""
        return list(self._columns(kind_of_rule)[self._memory_of(state)].tolist())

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

    def seen_by_place(self, mdp: MDP) -> States:
        return _SeenByPlace.of(self, self.one_at_each_place(mdp))

    def renamed(self, world: AnyWorld) -> Self:
        return type(self)(self._places.renamed(world), self._rules, self._place, self._memory, self._memories)

    def _memory_of(self, state: int | None) -> int:
        return 0 if state is None or state == NO_LAYER else int(self._memory[state])

    def _first_state_in(self, layer: Layer) -> int | None:
        if layer == BEGINNING:
            return None
        fits, horizon = self._holding(layer), self.steps_left(None)
        if horizon is None and layer.steps_left is not None:
            return NO_LAYER
        if horizon is not None:
            fits &= self._columns(ClockRule)[:, 0] == (horizon if layer.steps_left is None else layer.steps_left)
        memories = np.flatnonzero(fits)
        if not len(memories):
            return NO_LAYER
        boxes = self._columns(BoxRule)
        unmoved = (boxes[memories] == boxes[0]).all(axis=1)
        return int(np.argmax(self._memory == memories[unmoved.argmax()]))

    def _layer_of(self, memory: int) -> Layer:
        return self.layer(int(np.argmax(self._memory == memory)))

    def _holding(self, layer: Layer) -> Bools:
        """By memory: whether it has taken just what the layer has."""
        if (taken := self._taken_in(layer)) is None:
            return np.zeros(len(self._memories), np.bool_)
        return np.asarray((self._columns(ItemRule) == taken).all(axis=1))

    @cached_property
    def _sizes(self) -> Ints:
        """By memory: how many states have it."""
        return np.bincount(self._memory)

    def _taken_in(self, layer: Layer) -> Ints | None:
        """The items' part of the layer's memories. `None` if it has something that the world has not."""
        for rule in self._rules:
            if isinstance(rule, ItemRule):
                return rule.memory_with(layer.keys, map(self.place, layer.coins))
        return None if layer.holds_something else np.empty(0, np.int32)

    def _columns(self, kind_of_rule: type[Rule]) -> Ints:
        """One rule's part of every memory."""
        return self._memories[:, self._spans.get(kind_of_rule, slice(0))]

    @cached_property
    def _spans(self) -> dict[type[Rule], slice]:
        """Where in a memory each rule's part is."""
        spans, begin = {}, 0
        for rule in self._rules:
            spans[type(rule)] = slice(begin, begin + len(rule.initial))
            begin += len(rule.initial)
        return spans

    def _parts(self, memory: int) -> list[tuple[Rule, Ints]]:
        """Each rule, with its own part of a memory."""
        return [(rule, self._columns(type(rule))[memory]) for rule in self._rules]


class _SeenByPlace(ProductStates):
    """Whatever is held, each place shows the one state that stands for it, under the name of the place alone."""

    is_seen_by_place = True
    _shown: Ints

    @classmethod
    def of(cls, states: ProductStates, shown: Ints) -> Self:
        seen = cls.__new__(cls)
        vars(seen).update(vars(states), _shown=shown)
        return seen

    def name(self, state: int) -> str:
        return self.place_name(state)

    def layout(self, near: int | None = None) -> Ints:
        return self._shown

    def renamed(self, world: AnyWorld) -> Self:
        return self.of(super().renamed(world), self._shown)


def _bits_set(rows: Ints) -> Ints:
    return np.asarray(np.bitwise_count(rows).sum(axis=1))
