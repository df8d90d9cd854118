"""Pure edits of a table, as they are made on its graph.

An edit of a row changes only that row. These also change the action's other chances, so that the table can still be
solved.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import count
from string import ascii_lowercase, ascii_uppercase

from ..basics.errors import InputError
from ..basics.numbers import quoted
from .chances import Chance, as_typed, exact, sums_to_one
from .table import TableWorld
from .table_edits import change_entry, with_entries
from .table_rows import Transition
from .table_terms import Term, term_in, value_of

_ACTION_NAMES = ("go", "move", "jump")
_STAYING_NAMES = ("stay", "wait", "rest")


def placed(world: TableWorld, positions: Mapping[str, tuple[float, float]]) -> TableWorld:
    """With these states moved. Those that the table does not have are left out."""
    known = {state: position for state, position in positions.items() if state in world.states}
    return world.replace(positions={**world.positions, **known})


def rows_of(world: TableWorld, state: str, action: str) -> list[int]:
    return [row for row, entry in enumerate(world.transitions) if entry.source == state and entry.action == action]


def new_state_name(world: TableWorld) -> str:
    """The next letter, if the states are letters; or else s1, s2 and so on."""
    for letters in (ascii_lowercase, ascii_uppercase):
        if any(letter in world.states for letter in letters[:2]):
            return _unused([*letters], "s", world.states)
    return _unused([], "s", world.states)


def new_action_name(world: TableWorld, source: str, to: str) -> str:
    offered = {entry.action for entry in world.transitions if entry.source == source}
    return _unused(_STAYING_NAMES if to == source else _ACTION_NAMES, "action ", offered)


def _unused(names: Iterable[str], stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    numbered = (f"{stem}{number}" for number in count(1))
    return next((name for name in names if name not in used), None) or next(n for n in numbered if n not in used)


def usual_chance(world: TableWorld, state: str, action: str) -> Chance:
    """For one more outcome: what the others leave, or else an equal share. Nothing can be taken from a parameter."""
    others = [world.transitions[row].p for row in rows_of(world, state, action)]
    total = _total(world, others)
    if total < 1 and not sums_to_one(total):
        return _opposite(others[0]) if len(others) == 1 else as_typed(1 - total)
    return 0 if any(map(term_in, others)) else as_typed(Fraction(1, len(others) + 1))


def add_transition(world: TableWorld, entry: Transition) -> TableWorld:
    """It goes after the other rows of its action or its state. Their chances shrink to make room."""
    siblings = rows_of(world, entry.source, entry.action)
    world = _with_entry(world, len(world.transitions), entry)
    *entries, entry = world.transitions
    others = [entries[row].p for row in siblings]
    if _total(world, [*others, entry.p]) > 1:
        _set_chances(entries, siblings, _sharing_the_rest(others, entry.p))
    before = siblings or [row for row, other in enumerate(entries) if other.source == entry.source]
    entries.insert(before[-1] + 1 if before else len(entries), entry)
    return with_entries(world, entries)


def change_transition(world: TableWorld, row: int, entry: Transition) -> TableWorld:
    """The action's last outcomes make up for a new chance, so typing each one in turn gives just what was typed."""
    was = world.transitions[row]
    siblings = [other for other in rows_of(world, was.source, was.action) if other != row]
    changed = _with_entry(world, row, replace(entry, action=was.action))
    entries = list(changed.transitions)
    others = [entries[other].p for other in siblings]
    if entry.p != was.p and sums_to_one(_total(world, [*others, was.p])):
        _set_chances(entries, siblings, _making_up(others, entries[row].p))
    return rename_action_here(with_entries(changed, entries), was.source, was.action, entry.action)


def rename_action_here(world: TableWorld, state: str, action: str, name: str) -> TableWorld:
    """In this state alone."""
    if name == action:
        return world
    if rows_of(world, state, name):
        raise InputError(f"{quoted(state)} already has an action named {quoted(name)}")
    renamed = world
    for row in rows_of(world, state, action):
        renamed = change_entry(renamed, row, world, action=name)
    return renamed


def remove_transition(world: TableWorld, row: int) -> TableWorld:
    return _without(world, lambda number, _: number == row)


def remove_action(world: TableWorld, state: str, action: str) -> TableWorld:
    return _without(world, lambda _, entry: (entry.source, entry.action) == (state, action))


def remove_state(world: TableWorld, state: str) -> TableWorld:
    return _without(world, lambda _, entry: state in (entry.source, entry.to))


def _without(world: TableWorld, goes: Callable[[int, Transition], bool]) -> TableWorld:
    """An action's other outcomes share the chance of those that go, if its chances summed to 1."""
    entries = list(world.transitions)
    gone = {row for row, entry in enumerate(entries) if goes(row, entry)}
    if len(gone) == len(entries):
        raise InputError("a table needs at least one transition")
    pairs = {(entries[row].source, entries[row].action): list[int]() for row in gone}
    for row, entry in enumerate(entries):
        pairs.get((entry.source, entry.action), []).append(row)
    for rows in pairs.values():
        if sums_to_one(_total(world, [entries[row].p for row in rows])):
            kept = [row for row in rows if row not in gone]
            _set_chances(entries, kept, _sharing_the_rest([entries[row].p for row in kept], 0))
    world = with_entries(world, [entry for row, entry in enumerate(entries) if row not in gone])
    return _forgetting(world, [pair for pair, rows in pairs.items() if gone.issuperset(rows)])


def _forgetting(world: TableWorld, pairs: list[tuple[str, str]]) -> TableWorld:
    """An own policy that named one of these actions has yet to choose in that state."""
    policies = []
    for own in world.policies:
        undecided = {state for state, action in pairs if action in own.chances.get(state, ())}
        policies.append(replace(own, chances={at: row for at, row in own.chances.items() if at not in undecided}))
    return world.replace(policies=tuple(policies))


def _with_entry(world: TableWorld, row: int, entry: Transition) -> TableWorld:
    return change_entry(world, row, world, **asdict(entry))


def _total(world: TableWorld, chances: Iterable[Chance]) -> Fraction:
    numbers = (value_of(term, world.parameters) if (term := term_in(chance)) else chance for chance in chances)
    return sum(map(exact, numbers), Fraction())


def _opposite(chance: Chance) -> Chance:
    if term := term_in(chance):
        return str(Term(term.name, "" if term.lead else "1-"))
    return as_typed(max(1 - exact(chance), Fraction()))


def _sharing_the_rest(others: list[Chance], chance: Chance) -> list[Chance]:
    """In the proportions that they had. Parameters cannot be scaled, and then the table becomes a draft."""
    if len(others) == 1:
        return [_opposite(chance)]
    if any(map(term_in, [*others, chance])):
        return others
    rest, total = max(1 - exact(chance), Fraction()), sum(map(exact, others))
    return [as_typed(rest * exact(other) / total if total else rest / len(others)) for other in others]


def _making_up(others: list[Chance], chance: Chance) -> list[Chance]:
    if len(others) <= 1 or any(map(term_in, [*others, chance])):
        return _sharing_the_rest(others, chance)
    rest, made_up = max(1 - exact(chance), Fraction()), list[Chance]()
    for other in others[:-1]:
        made_up.append(other if exact(other) <= rest else as_typed(rest))
        rest -= min(exact(other), rest)
    return [*made_up, as_typed(rest)]


def _set_chances(entries: list[Transition], rows: list[int], chances: list[Chance]) -> None:
    for row, chance in zip(rows, chances, strict=True):
        entries[row] = replace(entries[row], p=chance)
