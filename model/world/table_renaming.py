"""Renaming a table's states, actions and parameters wherever they stand, and removing a parameter."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, TypeVar

from ..basics.errors import InputError
from ..basics.numbers import quoted
from .table import TableWorld
from .table_rows import Transition
from .table_terms import Term, check_name, name_among, symbol, term_in

Item = TypeVar("Item")


class Named(StrEnum):
    STATE = "state"
    ACTION = "action"
    PARAMETER = "parameter"


def names_of(world: TableWorld, kind: Named) -> Collection[str]:
    return {Named.STATE: world.states, Named.ACTION: world.actions, Named.PARAMETER: world.parameters}[kind]


def check_new_name(world: TableWorld, kind: Named, old: str, new: str) -> None:
    """Two things under one name would become one, so a name that is taken is refused."""
    names = names_of(world, kind)
    if old not in names:
        raise InputError(f"there is no {kind} {quoted(old)}")
    if not new.strip():
        raise InputError(f"the {kind} needs a name")
    if kind is Named.PARAMETER:
        check_name(new)
        new = name_among(new, names) or new
    if new != old and new in names:
        raise InputError(f"another {kind} is already named {quoted(new)}")


def renamed(world: TableWorld, kind: Named, old: str, new: str) -> TableWorld:
    check_new_name(world, kind, old, new)
    return {Named.STATE: _with_state, Named.ACTION: _with_action, Named.PARAMETER: _with_parameter}[kind](
        world, old, new
    )


def without_parameter(world: TableWorld, name: str) -> TableWorld:
    """The rows that name it take the numbers that they have now."""
    transitions = _with_terms(world, name, lambda term: term.at(world.parameters[name]))
    others = {other: value for other, value in world.parameters.items() if other != name}
    return world.replace(transitions=transitions, parameters=others)


def with_key(entries: Mapping[Any, Item], old: str, new: str) -> dict[Any, Item]:
    """In the same order."""
    return {new if key == old else key: item for key, item in entries.items()}


def _with_state(world: TableWorld, old: str, new: str) -> TableWorld:
    def row(entry: Transition) -> Transition:
        source, to = (new if name == old else name for name in (entry.source, entry.to))
        return replace(entry, source=source, to=to)

    return world.replace(
        transitions=tuple(row(entry) if old in (entry.source, entry.to) else entry for entry in world.transitions),
        start=with_key(world.start, old, new),
        positions=with_key(world.positions, old, new),
        policies=tuple(replace(own, chances=with_key(own.chances, old, new)) for own in world.policies),
    )


def _with_action(world: TableWorld, old: str, new: str) -> TableWorld:
    def row(chances: Mapping[str, Any]) -> Mapping[str, Any]:
        if new != old and new in chances:  # left from an action that has gone, and about to count again
            raise InputError(f"one of your policies already gives a chance to {quoted(new)}")
        return with_key(chances, old, new)

    policies = (replace(own, chances={at: row(each) for at, each in own.chances.items()}) for own in world.policies)
    transitions = (replace(entry, action=new) if entry.action == old else entry for entry in world.transitions)
    return world.replace(transitions=tuple(transitions), policies=tuple(policies))


def _with_parameter(world: TableWorld, old: str, new: str) -> TableWorld:
    transitions = _with_terms(world, old, lambda term: str(term._replace(name=new)))
    return world.replace(transitions=transitions, parameters=with_key(world.parameters, old, new))


def _with_terms(world: TableWorld, name: str, change: Callable[[Term], float | str]) -> tuple[Transition, ...]:
    """With each chance and reward that names this parameter rewritten."""
    typed = {*world.rows.chances.entries, *world.rows.rewards.entries}
    new = {each: change(term) for each in typed if (term := term_in(each)) and symbol(term.name) == symbol(name)}
    return tuple(
        replace(entry, p=new.get(entry.p, entry.p), reward=new.get(entry.reward, entry.reward))
        if entry.p in new or entry.reward in new
        else entry
        for entry in world.transitions
    )
