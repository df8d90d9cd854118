"""Pure edits of a table world. Each changes only what it is told to, so the result may be a draft."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..basics.errors import InputError
from .chances import Chance, as_typed, exact
from .policies import OwnPolicy
from .table import TableWorld
from .table_rows import Transition

Key = TypeVar("Key")
Item = TypeVar("Item")
BLANK = Transition("", "", "")


def starter() -> TableWorld:
    """The least table that shows every part of one."""
    entries = (("a", "go", "b", 0.5, 1), ("a", "go", "a", 0.5, 0), ("b", "go", "a", 1, 0), ("b", "stop", "end", 1, 2))
    return TableWorld(transitions=tuple(Transition(*entry) for entry in entries), start={"a": 1})


def change_entry(world: TableWorld, index: int, since: TableWorld | None = None, **changes: Any) -> TableWorld:
    """Change one row; the one after the last is a new one.

    Retyping a name wherever it stood renames it, so a state keeps its start weight and its place in each policy.
    `since` is the table before a run of such changes. Names are followed from there, so that a slip on the way, such
    as another state's name, leaves no trace once it is corrected.
    """
    if any(not changes[name].strip() for name in changes.keys() & {"source", "action", "to"}):
        raise InputError("states and actions need names")
    entries = list(world.transitions)
    if index == len(entries):
        entries.append(BLANK)
    entries[index] = replace(entries[index], **changes)
    since = since or world
    rows = list(zip(since.transitions, entries, strict=False))  # each as it was, and as it is
    states, actions = _new_state_names(rows, entries), _new_action_names(rows)
    policies = tuple(_with_names_followed(own, states, actions) for own in since.policies)
    start, positions = _renamed(since.start, states), _renamed(since.positions, states)
    return world.replace(transitions=tuple(entries), start=start, positions=positions, policies=policies, draft=True)


def remove_entry(world: TableWorld, index: int) -> TableWorld:
    """A state that no row mentions any more takes its start weight and its chances with it."""
    entries = [entry for number, entry in enumerate(world.transitions) if number != index]
    states = _states_in(entries)

    def surviving(by_state: Mapping[Key, Item]) -> dict[Key, Item]:
        return {state: item for state, item in by_state.items() if state in states}

    policies = tuple(replace(own, chances=surviving(own.chances)) for own in world.policies)
    start, positions = surviving(world.start), surviving(world.positions)
    return world.replace(transitions=tuple(entries), start=start, positions=positions, policies=policies, draft=True)


def set_start_weight(world: TableWorld, state: str, weight: float) -> TableWorld:
    if not state.strip():
        raise InputError("this row needs a state to go from first")
    weights = {**world.start, state: weight}
    return world.replace(start={name: share for name, share in weights.items() if share})


def _states_in(entries: list[Transition]) -> set[str]:
    return {name for entry in entries for name in (entry.source, entry.to)}


def _new_state_names(rows: list[tuple[Transition, Transition]], entries: list[Transition]) -> dict[Any, str]:
    """A state that has lost all its rows takes the name in the first of them; a terminal one, in its first mention."""
    sources, mentioned = {entry.source for entry in entries}, _states_in(entries)
    names: dict[Any, str] = {}
    for was, now in rows:
        if was.source not in sources:
            names.setdefault(was.source, now.source)
    for was, now in rows:
        if was.to not in mentioned:
            names.setdefault(was.to, now.to)
    return names


def _new_action_names(rows: list[tuple[Transition, Transition]]) -> dict[Any, dict[str, str]]:
    """By state, the actions that have been retyped in all their rows."""
    kept = {(was.source, was.action) for was, now in rows if was.action == now.action}
    names: dict[Any, dict[str, str]] = {}
    for was, now in rows:
        if (was.source, was.action) not in kept:
            names.setdefault(was.source, {}).setdefault(was.action, now.action)
    return names


def _renamed(by_state: Mapping[Any, Item], names: Mapping[Any, str]) -> dict[Any, Item]:
    """If a new name has an item of its own, that stays."""
    renamed: dict[Any, Item] = {}
    for state, item in by_state.items():
        if state in names:
            renamed.setdefault(names[state], item)
        else:
            renamed[state] = item
    return renamed


def _with_names_followed(own: OwnPolicy, states: Mapping[Any, str], actions: Mapping[Any, dict[str, str]]) -> OwnPolicy:
    chances = dict(own.chances)
    for state in actions.keys() & chances.keys():
        row: dict[str, Chance] = {}
        for old, chance in chances[state].items():
            new = actions[state].get(old, old)
            row[new] = as_typed(exact(row[new]) + exact(chance)) if new in row else chance
        chances[state] = row
    return replace(own, chances=_renamed(chances, states))
