"""What a rule is, and how several become one.

A rule is a `NamedTuple` of numbers and arrays with the methods of `Rule`. Those of `CompiledRule` are compiled, and
may make no new array.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ...basics.arrays import Bools, Ints


class Move(NamedTuple):
    origin: int  # a place
    action: int
    keys: int  # those that are held, a bit for each colour


class Landing(NamedTuple):
    """One outcome of a move. A rule may change it, but not its chance."""

    place: int  # or the `end` or `restart` of the MDP that has no memory
    reward: float
    tags: int


class Variety(NamedTuple):
    """How many memories a rule can have, for the message that refuses too many states."""

    memories: int
    of_what: str  # follows their number, as in "256 sets of its 8 items"
    advice: str


class CompiledRule(Protocol):
    """The part of a rule that the explorer uses."""

    @property
    def initial(self) -> Ints:
        """The memory that an episode starts with. Every memory has its length."""

    def is_over(self, memory: Ints) -> bool:
        """Whether the states with this memory are terminal."""

    def keys_held(self, memory: Ints) -> int:
        """The one thing that rules tell each other, as `Move.keys`."""

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        """The outcome under this rule, given that without it. It changes `memory` to what is remembered afterwards."""


class Rule(CompiledRule, Protocol):
    def allows_start(self, places: Ints) -> Bools:
        """Which of these places an episode may start in."""

    def describe(self, memory: Ints, name_of: Callable[[int], str]) -> str:
        """A few words for a state's name, which differ from one memory to another. `name_of` names a place."""

    def variety(self) -> Variety: ...


class _Both(NamedTuple):
    """One rule and then another. The memory is theirs, end to end."""

    first: CompiledRule
    second: CompiledRule
    initial: Ints

    def is_over(self, memory: Ints) -> bool:
        split = len(self.first.initial)
        return self.first.is_over(memory[:split]) or self.second.is_over(memory[split:])

    def keys_held(self, memory: Ints) -> int:
        split = len(self.first.initial)
        return self.first.keys_held(memory[:split]) | self.second.keys_held(memory[split:])

    def revise(self, memory: Ints, move: Move, landing: Landing) -> Landing:
        split = len(self.first.initial)
        landing = self.first.revise(memory[:split], move, landing)
        return self.second.revise(memory[split:], move, landing)


def combined(rules: list[Rule]) -> CompiledRule:
    whole: CompiledRule = rules[0]
    for rule in rules[1:]:
        whole = _Both(whole, rule, np.concatenate([whole.initial, rule.initial]))
    return whole
