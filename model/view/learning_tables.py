"""The tables of a learner's insides, and of its starting preferences."""

import math
from collections.abc import Sequence

import numpy as np

from ..basics.notation import Notation
from ..basics.numbers import exact_text, short
from ..learning import Preference, Settings, Update
from ..learning import insides as inside
from ..mdp import Problem
from ..world.policies import StateKey
from .listing import Listing, Row
from .view import View

MOST_TABLES = 2
_MOST_ROWS = 200


def insides_listings(problem: Problem, insides: inside.Insides, update: Update, view: View) -> list[Listing]:
    """Those that the learner has made, or else the numbers of what is drawn. Hidden states have no rows."""
    listings = insides.listings or _numbers_of(insides, update)
    return [_in_words(problem, listing, view) for listing in listings[:MOST_TABLES]]


def _numbers_of(insides: inside.Insides, update: Update) -> list[inside.Listing]:
    if tables := insides.tables:
        first = next(iter(tables.values()))
        states = dict.fromkeys(state for state in (update.state, update.next_state) if state is not None)
        pairs = [(state, int(action)) for state in states for action in np.flatnonzero(np.isfinite(first[state]))]
        rows = [
            inside.Row(pair, [table[pair] for table in tables.values()], pair == (update.state, update.action))
            for pair in pairs
        ]
        return [inside.Listing("", ("state, action", *tables), rows)]
    if amounts := insides.amounts:
        sizes = np.nan_to_num(np.abs(amounts.numbers), posinf=0.0)
        drawn = np.argwhere(sizes)
        largest = drawn[np.argsort(-sizes[sizes != 0], kind="stable")[:_MOST_ROWS]].tolist()
        is_of_pairs = amounts.numbers.ndim == 2
        updated = (update.state, update.action) if is_of_pairs else update.state
        entries = [tuple(entry) if is_of_pairs else entry[0] for entry in largest]
        rows = [inside.Row(entry, [amounts.numbers[entry]], entry == updated) for entry in entries]
        return [inside.Listing("", ("state, action" if is_of_pairs else "state", amounts.meaning), rows)]
    return []


def _in_words(problem: Problem, listing: inside.Listing, view: View) -> Listing:
    states, actions = problem.states, problem.action_names(view.notation)

    def is_shown(row: inside.Row) -> bool:
        if isinstance(row.about, str):  # such as a weight, which tells of every state
            return not view.hidden
        return not view.hides(states.key(row.about[0] if isinstance(row.about, tuple) else row.about))

    def written(row: inside.Row) -> Row:
        about = row.about
        if isinstance(about, tuple):
            about = f"{states.name(about[0])}, {actions[about[1]]}"
        elif not isinstance(about, str):
            about = states.name(about)
        if row.leads_to is not None and 0 <= row.leads_to < problem.mdp.size:
            # Under a horizon, the same place can be the end or not.
            is_the_end = problem.mdp.horizon and not problem.mdp.acting[row.leads_to]
            about += " → the end" if is_the_end else f" → {states.name(row.leads_to)}"
        return about, *("" if math.isnan(number) else short(float(number), 4) for number in row.numbers)

    rows = list(filter(is_shown, listing.rows[:_MOST_ROWS]))
    marked = next((index for index, row in enumerate(rows) if row.marked), None)
    headers = (listing.title or listing.headings[0], *listing.headings[1:])
    return Listing(headers, len(rows), lambda index: written(rows[index]), marked)


class PreferenceSheet:
    """A row for each place that has a choice, and a column for each action."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem, self._settings = problem, settings
        choosing = np.flatnonzero(problem.states.has_a_choice(problem.mdp))
        self._places, firsts = np.unique(problem.states.places()[choosing], return_index=True)
        self._states = choosing[firsts]
        self._given = {(each.at, each.action): each.theta for each in settings.preferences}

    def listing(self, notation: Notation, pinned: StateKey | None) -> Listing:
        headers = ("starting θ", *self._problem.action_names(notation))
        rows = np.flatnonzero(self._places == (-1 if pinned is None else self._problem.states.place(pinned)))
        return Listing(headers, len(self._states), self._row, int(rows[0]) if len(rows) else None)

    def key(self, row: int) -> StateKey:
        return self._problem.states.key(int(self._states[row]))

    def is_offered(self, row: int, action: int) -> bool:
        return bool(self._problem.mdp.offered[self._states[row], action])

    def with_typed(self, row: int, action: int, theta: float) -> Settings:
        typed = Preference(self.key(row), self._problem.mdp.actions[action], theta)
        return self._settings.preferring([*self._settings.preferences, typed])

    def _row(self, row: int) -> Sequence[str]:
        key, actions = self.key(row), enumerate(self._problem.mdp.actions)
        numbers = (
            exact_text(self._given.get((key, name), 0.0)) if self.is_offered(row, action) else ""
            for action, name in actions
        )
        return self._problem.states.place_name(int(self._states[row])), *numbers
