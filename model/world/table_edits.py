"""Pure edits of a table world. Each changes only what it is told to, so the result may be a draft."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..basics.errors import InputError
from .chances import Chance, as_typed, exact
from .policies import OwnPolicy
from .table import TableWorld
from .table_rows import Transition, Transitions, number_of
from .table_terms import check_parameters, name_among, symbol, term_in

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
    as another state's name, leaves no trace once it is corrected. A new name as a chance or a reward makes that
    parameter.
    """
    if any(not changes[name].strip() for name in changes.keys() & {"source", "action", "to"}):
        raise InputError("states and actions need names")
    is_new = index == len(world.transitions)
    entries = (Transitions((*world.transitions, BLANK)) if is_new else world.rows).with_changes(index, changes)
    since = since or world
    rows = list(zip(since.transitions, entries, strict=False))  # each as it was, and as it is
    states = _new_state_names([(was, now) for was, now in rows if was is not now], entries)
    actions = _new_action_names(rows) if since.policies else {}
    policies = tuple(_with_names_followed(own, states, actions) for own in since.policies)
    start, positions = _renamed(since.start, states), _renamed(since.positions, states)
    # A parameter that was made on the way, and is named no longer, was a slip too.
    used = entries.chances.symbols | entries.rewards.symbols
    kept = {name: value for name, value in world.parameters.items() if name in since.parameters or symbol(name) in used}
    parameters = _with_new_parameters(kept, world, index, [changes])
    return world.replace(
        transitions=entries, parameters=parameters, start=start, positions=positions, policies=policies, draft=True
    )


def with_block(
    world: TableWorld,
    replaced: range,
    changes: Sequence[Mapping[str, Any]],
    weights: Mapping[int, float],
    values: Mapping[str, float],
) -> TableWorld:
    """Some rows give way to as many as there are `changes`, each of which is made to the row that stood in its place.

    `weights` are those of starting in the state of some of the new rows, and `values` are those of parameters.
    """
    old = world.transitions[replaced.start : replaced.stop]
    new = [replace(old[row] if row < len(old) else BLANK, **each) for row, each in enumerate(changes)]
    # A row with nothing but a start weight or a parameter is no transition.
    filled = [entry for entry in new if entry.action or entry.to or (entry.source and not weights)]
    entries = Transitions((*world.transitions[: replaced.start], *filled, *world.transitions[replaced.stop :]))
    given = {name_among(name, world.parameters) or name: value for name, value in values.items()}
    parameters = _with_new_parameters({**world.parameters, **given}, world, replaced.start, changes)
    # A weight need stand beside only one of its state's rows.
    start = {**world.start, **{new[row].source: 0.0 for row in weights}}
    start |= {new[row].source: weight for row, weight in weights.items() if weight}
    return _with_rows(world, entries, {state: weight for state, weight in start.items() if weight}, parameters)


def remove_entry(world: TableWorld, index: int, count: int = 1) -> TableWorld:
    """And those that follow it, to make up the `count`."""
    return with_entries(world, (*world.transitions[:index], *world.transitions[index + count :]))


def with_entries(world: TableWorld, entries: Sequence[Transition]) -> TableWorld:
    """In place of all its rows."""
    return _with_rows(world, Transitions(entries), world.start, world.parameters)


def set_parameter(world: TableWorld, name: str, value: float) -> TableWorld:
    return world.replace(parameters={**world.parameters, name: value}, draft=True)


def _with_rows(
    world: TableWorld, entries: Transitions, start: Mapping[str, float], parameters: Mapping[str, float]
) -> TableWorld:
    """A state that no row mentions any more takes its start weight, its position and its chances with it."""

    def surviving(by_state: Mapping[Key, Item]) -> dict[Key, Item]:
        return {state: item for state, item in by_state.items() if state in entries.states}

    return world.replace(
        transitions=entries,
        parameters=parameters,
        start=surviving(start),
        positions=surviving(world.positions),
        policies=tuple(replace(own, chances=surviving(own.chances)) for own in world.policies),
        draft=True,
    )


def _with_new_parameters(
    known: Mapping[str, float], world: TableWorld, first: int, changes: Sequence[Mapping[str, Any]]
) -> dict[str, float]:
    """A new name takes the value that leaves its cell's number as it was, so that naming a number changes nothing."""
    parameters = dict(known)
    for row, each in enumerate(changes, first):
        was = world.transitions[row] if row < len(world.transitions) else BLANK
        for field in ("p", "reward"):
            if (term := term_in(each.get(field, 0))) and name_among(term.name, parameters) is None:
                number = number_of(field, getattr(was, field), world.parameters)
                # A certain outcome that gets a name is about to be given another beside it.
                parameters[term.name] = 0.5 if field == "p" and number >= 1 else term.at(number)
                check_parameters(parameters)
    return parameters


def set_start_weight(world: TableWorld, state: str, weight: float) -> TableWorld:
    if not state.strip():
        raise InputError("this row needs a state to go from first")
    weights = {**world.start, state: weight}
    return world.replace(start={name: share for name, share in weights.items() if share})


def _new_state_names(rows: list[tuple[Transition, Transition]], entries: Transitions) -> dict[Any, str]:
    """A state that has lost all its rows takes the name in the first of them; a terminal one, in its first mention."""
    sources, mentioned = set(entries.sources.entries), entries.states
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
