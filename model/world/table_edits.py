"""Pure edits of a table world. The chances of each state and action go on summing to 1."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from .chances import Chance, as_typed, exact
from .policy_edits import rebalanced
from .table import TableWorld, Transition


def starter() -> TableWorld:
    """The least table that shows every part of one."""
    entries = (("a", "go", "b", 0.5, 1), ("a", "go", "a", 0.5, 0), ("b", "go", "a", 1, 0), ("b", "stop", "end", 1, 2))
    return TableWorld(transitions=tuple(Transition(*entry) for entry in entries), start={"a": 1})


def set_chance(world: TableWorld, index: int, chance: Chance, keep: tuple[int, ...] = ()) -> TableWorld:
    """The action's other outcomes make room, sparing those in `keep`. If none can, a new row takes what is left."""
    entries = list(world.transitions)
    group = {str(i): entry.p for i, entry in enumerate(entries) if _pair(entry) == _pair(entries[index])}
    spared = [key for key in map(str, keep) if key in group and key != str(index)]
    left = 1 - exact(chance) - sum(exact(group[key]) for key in set(spared))
    if left > 0 and len(set(spared)) == len(group) - 1:
        rest = replace(entries[index], to=entries[index].source, p=as_typed(left), reward=0)
        entries[index] = replace(entries[index], p=chance)
        entries.insert(max(map(int, group)) + 1, rest)
    else:
        for key, p in rebalanced(group, str(index), chance, spared).items():
            entries[int(key)] = replace(entries[int(key)], p=p)
    return world.replace(transitions=tuple(entries))


def change_entry(world: TableWorld, index: int, **changes: Any) -> TableWorld:
    """An entry that joins another action's outcomes has no chance there as yet."""
    entries, old = list(world.transitions), world.transitions[index]
    new = entries[index] = replace(old, **changes)
    if _pair(new) == _pair(old):
        return _rebuilt(world, entries)
    entries[index] = replace(new, p=0 if _pair(new) in map(_pair, world.transitions) else 1)
    return _rebuilt(world, entries, _pair(old))


def add_entry(world: TableWorld) -> TableWorld:
    """A last row, with an action of its own."""
    state = world.transitions[-1].source
    action = next(name for number in count(1) if (name := f"new {number}") not in world.actions)
    return _rebuilt(world, [*world.transitions, Transition(state, action, state)])


def remove_entry(world: TableWorld, index: int) -> TableWorld:
    entries = list(world.transitions)
    return _rebuilt(world, entries, _pair(entries.pop(index)))


def set_start_weight(world: TableWorld, state: str, weight: float) -> TableWorld:
    weights = {**world.start, state: weight}
    return world.replace(start={name: share for name, share in weights.items() if share})


def _pair(entry: Transition) -> tuple[str, str]:
    return entry.source, entry.action


def _rebuilt(world: TableWorld, entries: list[Transition], *unbalanced: tuple[str, str]) -> TableWorld:
    for pair in unbalanced:
        group = [index for index, entry in enumerate(entries) if _pair(entry) == pair]
        total = sum(exact(entries[index].p) for index in group)
        for index in group:
            share = exact(entries[index].p) / total if total else Fraction(1, len(group))
            entries[index] = replace(entries[index], p=as_typed(share))
    states = {name for entry in entries for name in (entry.source, entry.to)}

    def surviving(by_state: Mapping[Any, Any]) -> dict[Any, Any]:
        return {state: item for state, item in by_state.items() if state in states}

    policies = tuple(replace(own, chances=surviving(own.chances)) for own in world.policies)
    return world.replace(transitions=tuple(entries), start=surviving(world.start), policies=policies)
