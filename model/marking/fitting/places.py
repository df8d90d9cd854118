"""The places that an answer's rows are for: by their labels, or by their order.

A place is a cell, or a table's state. Where labels can be taken in more than one way, each way is given.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.arrays import Bools, Ints
from ...mdp import Problem
from ...world import Labels, TableWorld, World
from ...world.kinds import TERMINAL, UNOCCUPIED, among
from ..reading.entries import numbers_in, text_of

NOWHERE = -1  # the place of a row for the absorbing state that our arrays append

_LABEL_WORDS = r"[vuqπps]\*?|pi|value|policy|best|state|cell|row|col|column|action|[rcxya]|of|at|for|in"
# Punctuation, those words and whole numbers, in any order: "V(2, 3)", "state 7" or "r1c2".
_GRID_LABEL = re.compile(rf"(?:[\s'\"()\[\],;:=_|-]|(?:{_LABEL_WORDS})(?![a-z])|\d+(?:\.0+)?(?!\d))+", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:\.0+)?")
# As in "V(home)", "state home" and "s3".
_WRAPPED_NAME = re.compile(
    r"(?:[vuqπp]\*?|pi|value|policy)\s*[(\[](.*)[)\]]|(?:state[ _]+|[vu]_)(.*)|s_?(\d+)", re.IGNORECASE
)
_LONGEST_LABEL = 60
_LONGEST_NAME = 300
_NUMBER_LIMIT = 1e9  # as in `_WHOLE_NUMBER`, nine digits


class Axes(Enum):
    """What a header says of a pair of coordinates."""

    ROW_COLUMN = auto()
    X_Y = auto()


class Placing(NamedTuple):
    places: Ints  # of each row
    note: str = ""  # for the teacher, if the rows go by other than the usual numbering
    guess: str = ""  # why this way of numbering is only a guess
    transposed: bool = False  # it takes rows for columns
    by_state: bool = False  # these are the states of a world that remembers, and not places


class PlacedRows(NamedTuple):
    """Rows of cells, each with its place."""

    cells: NDArray[Any]
    header: tuple[str, ...] | None
    placing: Placing
    is_labelled: bool = False
    objection: str = ""  # see `Answer`


class Places(ABC):
    """Get one from `places_of`."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.layout = problem.states.layout()
        states = self.layout.ravel()
        self.needed = (states >= 0) & problem.states.has_a_choice(problem.mdp)[states]  # the places that need an entry
        self.has_end = problem.mdp.has_exits
        names = {name: problem.states.place(key) for name, key in problem.world.place_names().items()}
        self._named = {name.strip().lower(): place for name, place in names.items()} | names

    def name(self, place: int, by_state: bool = False) -> str:
        if by_state:
            return self._problem.states.name(place)
        state = int(self.layout.flat[place])
        return self._problem.states.place_name(state) if state >= 0 else "one cell"

    def is_label(self, word: str) -> bool:
        if self._by_name(word) is not None:
            return True
        return len(word) <= _LONGEST_LABEL and bool(_GRID_LABEL.fullmatch(word) and _WHOLE_NUMBER.search(word))

    def of_labels(self, columns: NDArray[Any], axes: Axes | None = None) -> list[Placing]:
        """The places of rows with these columns of labels."""
        if not all(self.is_label(text_of(cell)) for cell in columns[0]) and columns.shape[1] == 1:
            return []
        if columns.shape[1] == 1 and (named := self._all_by_name(columns[:, 0])) is not None:
            return [Placing(named)]
        by_place, by_state = self._of_numbers(columns, axes), self._of_observations(columns)
        if not (by_place and by_state):
            return by_place or by_state
        # Numbered cells come with a row for each. Numbered states go past the cells, if there are so many.
        has_every_place = np.isin(np.flatnonzero(self.needed), by_place[0].places).all()
        is_by_place = has_every_place or self._problem.mdp.size > self.layout.size
        by_state = [by_state[0]._replace(note="Its numbers are taken as the environment's states, and not as cells.")]
        return by_place + by_state if is_by_place else by_state + by_place

    def _of_observations(self, columns: NDArray[Any]) -> list[Placing]:
        """The numbers that our arrays and environment give the states of a world that remembers."""
        size = self._problem.mdp.size
        numbers = self.whole_numbers(columns) if self._problem.world.remembers else None
        if numbers is None or numbers.shape[1] != 1 or numbers.max() >= size + self.has_end:
            return []
        return [Placing(np.where(numbers[:, 0] < size, numbers[:, 0], NOWHERE), by_state=True)]

    def in_order(self, cells: NDArray[Any], header: tuple[str, ...] | None) -> list[PlacedRows]:
        """Rows with no labels. They may leave out the walls, or the terminal states too."""
        if cells.shape[1] > len(self._problem.mdp.actions) + 2:  # a Q table, with values and a policy beside it
            return []
        return [PlacedRows(cells, header, placing) for placing in self._of_a_list(len(cells))]

    def _of_a_list(self, length: int) -> list[Placing]:
        """Each set of places that a list of this length may be for."""
        mdp = self._problem.mdp
        states = self.layout.ravel()
        found: dict[bytes, Placing] = {}
        for order, note in self._list_orders():
            listed = states[order]
            choices = [order]
            if self.has_end:
                choices.append(np.append(order, NOWHERE))
            for kept in (mdp.exists, mdp.acting, self._problem.states.has_a_choice(mdp)):
                choices.append(order[(listed >= 0) & kept[listed]])
            choices += [order[kept[order]] for kept in self._kept_by_kind()]
            for places in choices:
                if len(places) == length:
                    found.setdefault(places.tobytes(), Placing(places, note))
        if self._problem.world.remembers and length in (mdp.size, mdp.size + self.has_end):  # as our arrays have it
            states = np.append(np.arange(mdp.size), NOWHERE)[:length]
            return [*found.values(), Placing(states, by_state=True)]
        return list(found.values())

    def whole_numbers(self, columns: NDArray[Any]) -> Ints | None:
        """Rows × the numbers in each row's labels, if every row has as many."""
        if all(not isinstance(cell, str) or _WHOLE_NUMBER.fullmatch(cell) for cell in columns[0]):
            numbers = numbers_in(columns)
            are_whole = np.all((numbers >= 0) & (numbers < _NUMBER_LIMIT) & (np.floor(numbers) == numbers))
            return numbers.astype(np.int64) if are_whole else None
        found = []
        for row in columns.tolist():
            label = ",".join(map(text_of, row))
            name, bracket, position = label.rpartition(" (")
            if bracket and self._by_name(name) is not None:  # a cell's name and then its position, as in "A (0, 1)"
                label = position
            if len(label) > _LONGEST_LABEL or not _GRID_LABEL.fullmatch(label):
                return None
            found.append(_WHOLE_NUMBER.findall(label))
        counts = set(map(len, found))
        if len(counts) != 1 or counts == {0}:
            return None
        return np.array(found, np.int64)

    def _by_name(self, word: str) -> int | None:
        if word in self._named:
            return self._named[word]
        if not self._named:
            return None
        if wrapped := _WRAPPED_NAME.fullmatch(word[:_LONGEST_NAME]):
            word = next(filter(None, wrapped.groups()), "")
        # Our own CSV puts an apostrophe before a name that a spreadsheet would run.
        spellings = (word, word.removeprefix("'"), word.strip(" '\""), word.strip(" '\"()[]"), word.removesuffix(".0"))
        for spelling in spellings:
            for name in (spelling, spelling.lower()):
                if name in self._named:
                    return self._named[name]
        return None

    def _all_by_name(self, labels: Sequence[Any] | NDArray[Any]) -> Ints | None:
        places = []
        for label in labels:
            if (place := self._by_name(text_of(label))) is None:
                return None
            places.append(place)
        return np.array(places)

    @abstractmethod
    def _of_numbers(self, columns: NDArray[Any], axes: Axes | None) -> list[Placing]:
        """The places of rows whose labels are not names."""

    def _list_orders(self) -> Iterator[tuple[Ints, str]]:
        yield np.arange(self.layout.size), ""

    def _kept_by_kind(self) -> list[Bools]:
        """The places that a list may have, if it goes by the map and not by where the agent can be."""
        return []


def places_of(problem: Problem) -> Places:
    world = problem.world
    return _TablePlaces(problem) if isinstance(world, TableWorld) else _GridPlaces(problem, world)


class _TablePlaces(Places):
    def _of_numbers(self, columns: NDArray[Any], axes: Axes | None) -> list[Placing]:
        return []

    def _list_orders(self) -> Iterator[tuple[Ints, str]]:
        listed = np.arange(self.layout.size)
        names = list(self._problem.world.place_names())
        numbered = [place for place, name in enumerate(names) if re.fullmatch(r"-?\d{1,9}", name)]
        others = sorted(set(listed.tolist()) - set(numbered))
        if self._problem.mdp.acting[others].any():  # only a terminal "end" may stand beside the numbers
            yield listed, ""
        else:
            yield np.array([*sorted(numbered, key=lambda place: int(names[place])), *others]), ""
            yield listed, "Its states are in the order of the exported arrays, and not by their numbers."


class _GridPlaces(Places):
    def __init__(self, problem: Problem, world: World) -> None:
        super().__init__(problem)
        self._world = world

    def _kept_by_kind(self) -> list[Bools]:
        if not self._world.remembers:
            return []
        grid, entries = self._world.grid, self._world.cells.columns
        is_a_door = np.zeros(grid.shape, np.bool_)
        is_a_door[tuple(entries.at[entries.has["door"]].T)] = True
        left_out = [among(grid, kinds) for kinds in (UNOCCUPIED, (*UNOCCUPIED, *TERMINAL))]
        return [~(cells | doors).ravel() for doors in (False, is_a_door) for cells in left_out]

    def _of_numbers(self, columns: NDArray[Any], axes: Axes | None) -> list[Placing]:
        if (numbers := self.whole_numbers(columns)) is None:
            return []
        if numbers.shape[1] == 1:
            return list(self._of_state_numbers(self._world, numbers[:, 0]))
        return list(self._of_coordinates(self._world, numbers, axes)) if numbers.shape[1] == 2 else []

    def _of_state_numbers(self, world: World, numbers: Ints) -> Iterator[Placing]:
        size = self.layout.size
        number_count = size + 1 if self.has_end else size
        first_numbers = (1, 0) if world.labels is Labels.STATE_1 else (0, 1)  # the likelier first
        for first in first_numbers:
            places = numbers - first
            if places.min() >= 0 and places.max() < number_count:
                yield Placing(np.where(places < size, places, NOWHERE))

    def _of_coordinates(self, world: World, pairs: Ints, axes: Axes | None) -> Iterator[Placing]:
        shown = world.labels if world.labels in (Labels.XY_TOP, Labels.XY_BOTTOM) else Labels.ROW_COLUMN
        expected, possible = _coordinate_systems(shown, pairs, axes)
        found = [Placing(cells) for labels in expected for cells in _cells(world, pairs, labels)]
        yield from found
        for labels in possible:
            would_excuse_a_transposition = bool(found) and labels is Labels.ROW_COLUMN
            if labels not in expected and not would_excuse_a_transposition:
                guess = "it does not say where its coordinates start, and they are not the world's own"
                yield from (Placing(cells, guess=guess) for cells in _cells(world, pairs, labels))
        if not found and not axes:
            yield from (Placing(cells, transposed=True) for cells in _cells(world, pairs[:, ::-1], shown))


def _coordinate_systems(shown: Labels, pairs: Ints, axes: Axes | None) -> tuple[list[Labels], list[Labels]]:
    """Those that the pairs are expected to be in, and those that are only possible. `shown` is the window's own."""
    expected: list[Labels]
    if axes is Axes.ROW_COLUMN:
        return [Labels.ROW_COLUMN], []
    if axes is Axes.X_Y:
        expected = [] if shown is Labels.ROW_COLUMN else [shown]
        return expected, [Labels.XY_BOTTOM, Labels.XY_TOP]
    # Our files count rows and columns from 0, whatever the window shows; CS188 counts from the bottom left.
    expected = [shown]
    if pairs.min() == 0 and shown is not Labels.ROW_COLUMN:
        expected.append(Labels.ROW_COLUMN)
    return expected, [Labels.XY_BOTTOM, Labels.ROW_COLUMN]


def _cells(world: World, pairs: Ints, labels: Labels) -> Iterator[Ints]:
    """The cells that the pairs stand for, counted from 0 and from 1, if all of them are then on the grid."""
    rows, columns = world.shape
    for first in (0, 1):
        one, other = (pairs - first).T
        if labels is Labels.ROW_COLUMN:
            row, column = one, other
        elif labels is Labels.XY_TOP:
            row, column = other, one
        else:
            row, column = rows - 1 - other, one
        if min(row.min(), column.min()) >= 0 and row.max() < rows and column.max() < columns:
            yield row * columns + column
