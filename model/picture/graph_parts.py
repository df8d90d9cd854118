"""Which states, actions and outcomes a table's graph has.

They come from the table's rows and not from its MDP. So a draft has a graph, a chance keeps the name of its parameter,
and with a horizon a state is still one circle, however many steps are left.
"""

from typing import NamedTuple

import numpy as np

from ..world import TableWorld

MOST_STATES, MOST_ACTIONS = 12, 8
_MOST_IF_SPARSE, _SPARSE = 16, 64  # states, in a table of up to so many rows
_MOST_PLACED = 30  # states, if the teacher has said where they stand
_MOST_OUTCOMES = 12  # of one action
_MOST_COMPARED = 32  # actions of one state, in the search for those that are alike


class Part(NamedTuple):
    """A state, one of its actions, or one of that action's outcomes."""

    state: str
    action: str | None = None
    row: int | None = None  # of the table

    @property
    def whole_action(self) -> "Part":
        return Part(self.state, self.action)


class Outcome(NamedTuple):
    row: int
    to: str


class Dot(NamedTuple):
    """An action. Where a state has too many for a dot each, those with the same outcomes share one."""

    state: str
    actions: tuple[str, ...]
    outcomes: tuple[Outcome, ...]  # of the first of them

    @property
    def part(self) -> Part:
        return Part(self.state, self.actions[0])


class Parts(NamedTuple):
    states: tuple[str, ...]
    dots: tuple[Dot, ...]
    terminal: frozenset[str]
    omits_rows: bool  # of these states, because they have too many


def is_drawn_whole(table: TableWorld) -> bool:
    count, most = len(table.states), _MOST_IF_SPARSE if len(table.transitions) <= _SPARSE else MOST_STATES
    return count <= _MOST_PLACED and count - len(table.positions) <= most


def parts_of(table: TableWorld, focus: str) -> Parts:
    """Of a large table, only those nearest to `focus`."""
    states = tuple(table.states) if is_drawn_whole(table) else _neighbourhood(table, focus)
    dots, terminal, omits_rows = list[Dot](), set(), False
    for state in states:
        rows = _rows_by_action(table, state)
        own = _dots(table, state, rows)
        drawn = sum(len(dot.actions) * len(dot.outcomes) for dot in own)
        omits_rows |= drawn < sum(map(len, rows.values()))
        dots += [dot._replace(outcomes=tuple(each for each in dot.outcomes if each.to in states)) for dot in own]
        if not rows:
            terminal.add(state)
    return Parts(states, tuple(dots), frozenset(terminal), omits_rows)


def _rows_by_action(table: TableWorld, state: str) -> dict[str, list[int]]:
    by_action: dict[str, list[int]] = {}
    for row in np.flatnonzero(table.rows.source_states == table.states[state]).tolist():
        by_action.setdefault(table.transitions[row].action, []).append(row)
    return by_action


def _dots(table: TableWorld, state: str, rows_by_action: dict[str, list[int]]) -> list[Dot]:
    alike: dict[object, list[str]] = {}
    for action, rows in list(rows_by_action.items())[:_MOST_COMPARED]:
        entries = (table.transitions[row] for row in rows)
        must_share = len(rows_by_action) > MOST_ACTIONS
        key = tuple((entry.to, entry.p, entry.reward) for entry in entries) if must_share else action
        alike.setdefault(key, []).append(action)
    groups = list(alike.values())[:MOST_ACTIONS]
    return [Dot(state, tuple(actions), _likeliest(table, rows_by_action[actions[0]])) for actions in groups]


def _likeliest(table: TableWorld, rows: list[int]) -> tuple[Outcome, ...]:
    if len(rows) > _MOST_OUTCOMES:
        rows = sorted(sorted(rows, key=lambda row: -table.numbers.chance[row])[:_MOST_OUTCOMES])
    return tuple(Outcome(row, table.transitions[row].to) for row in rows)


def _neighbourhood(table: TableWorld, focus: str) -> tuple[str, ...]:
    shown = [focus]
    for state in shown:
        dots = _dots(table, state, _rows_by_action(table, state))
        targets = dict.fromkeys(outcome.to for dot in dots for outcome in dot.outcomes)
        shown += [target for target in targets if target not in shown and target in table.states]
        if len(shown) >= MOST_STATES // 2:
            break
    return tuple(shown[:MOST_STATES])
