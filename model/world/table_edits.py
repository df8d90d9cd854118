"""Pure edits of a table world. Each changes only what it is told to, so the result may be a draft."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..basics.errors import InputError
from .chances import as_typed, exact
from .policies import OwnPolicy
from .table import TableWorld, Transition

Key = TypeVar("Key")
Item = TypeVar("Item")
BLANK = Transition("", "", "")


def starter() -> TableWorld:
    """The least table that shows every part of one."""
    entries = (("a", "go", "b", 0.5, 1), ("a", "go", "a", 0.5, 0), ("b", "go", "a", 1, 0), ("b", "stop", "end", 1, 2))
    return TableWorld(transitions=tuple(Transition(*entry) for entry in entries), start={"a": 1})


def change_entry(world: TableWorld, index: int, **changes: Any) -> TableWorld:
    """Change one row; the one after the last is a new one.

    Retyping the last mention of a name renames it, so a state keeps its start weight and its place in each policy.
    """
    if any(not changes[name].strip() for name in changes.keys() & {"source", "action", "to"}):
        raise InputError("states and actions need names")
    entries = list(world.transitions)
    if index == len(entries):
        entries.append(BLANK)
    old = entries[index]
    new = entries[index] = replace(old, **changes)
    start, policies = world.start, world.policies
    for before, after in ((old.source, new.source), (old.to, new.to)):
        if before not in _states_in(entries):
            start = _renamed(start, before, after)
            policies = tuple(replace(own, chances=_renamed(own.chances, before, after)) for own in policies)
    if old.action != new.action and all((entry.source, entry.action) != (old.source, old.action) for entry in entries):
        # A state's own rename may be half done, with its policy still under its old name.
        is_gone = all(entry.action != old.action for entry in entries)
        holders = list(_states_in(entries)) if is_gone else [old.source]
        policies = tuple(_with_action_renamed(own, holders, old.action, new.action) for own in policies)
    return world.replace(transitions=tuple(entries), start=start, policies=policies, draft=True)


def remove_entry(world: TableWorld, index: int) -> TableWorld:
    """A state that no row mentions any more takes its start weight and its chances with it."""
    entries = [entry for number, entry in enumerate(world.transitions) if number != index]
    states = _states_in(entries)

    def surviving(by_state: Mapping[Key, Item]) -> dict[Key, Item]:
        return {state: item for state, item in by_state.items() if state in states}

    policies = tuple(replace(own, chances=surviving(own.chances)) for own in world.policies)
    return world.replace(transitions=tuple(entries), start=surviving(world.start), policies=policies, draft=True)


def set_start_weight(world: TableWorld, state: str, weight: float) -> TableWorld:
    if not state.strip():
        raise InputError("this row needs a state to go from first")
    weights = {**world.start, state: weight}
    return world.replace(start={name: share for name, share in weights.items() if share})


def _states_in(entries: list[Transition]) -> set[str]:
    return {name for entry in entries for name in (entry.source, entry.to)}


def _renamed(by_name: Mapping[Key, Item], old: Key, new: Key) -> dict[Key, Item]:
    """If the new name has an item of its own, that stays."""
    return {new if name == old else name: item for name, item in by_name.items() if name != old or new not in by_name}


def _with_action_renamed(own: OwnPolicy, states: list[str], old: str, new: str) -> OwnPolicy:
    chances = dict(own.chances)
    for state in states:
        if old in (row := chances.get(state, {})):
            merged = {new: as_typed(exact(row[old]) + exact(row[new]))} if new in row else {}
            chances[state] = _renamed(row, old, new) | merged
    return replace(own, chances=chances)
