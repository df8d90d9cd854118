"""Answers with a labelled row for each state, or for each state and action."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...basics.errors import InputError
from ...basics.numbers import quoted
from ...mdp import Problem
from ..headings import kind_suggested
from ..names import ActionNames
from ..reading import Block
from ..reading.entries import is_number, text_of
from .layers import first_layers
from .places import NOWHERE, Axes, PlacedRows, Places, Placing

_STATE_HEADERS = ("state", "s", "cell", "position", "pos", "label", "name")  # the best first
_INDEX_HEADERS = ("index", "id", "unnamed: 0", "")
_AXIS_HEADERS = {
    ("row", "column"): Axes.ROW_COLUMN,
    ("row", "col"): Axes.ROW_COLUMN,
    ("r", "c"): Axes.ROW_COLUMN,
    ("i", "j"): Axes.ROW_COLUMN,
    ("x", "y"): Axes.X_Y,
}
_ACTION_HEADERS = ("action", "a")
_MOST_LABELS_SEARCHED = 5000  # for the one that a message should name
_MOST_LABEL_COLUMNS = 3  # a row, a column and an action
_SAMPLED_ROWS = 50
_SPARE_COLUMNS = 8  # labels are looked for in so many, beyond a Q and a chance for each action
_LONGEST_LABEL = 300
_STATE_AND_ACTION = re.compile(
    r"""(?:(?:[qπp]\*?|pi)?\s*[(\[])?   # as in Q(
    (?P<state>.*?) (?:,|\]\[|\||\ (?=a\b|action))
    \s* (?:a(?:ction)?\s*=?\s*(?=\d))? (?P<action>[^,\[\]()|]+) [)\]]*""",
    re.IGNORECASE | re.VERBOSE,
)


class LabelColumns(NamedTuple):
    columns: list[int]
    axes: Axes | None = None


def state_and_action(label: str) -> tuple[str, str] | None:
    """The two parts of `Q(3, up)`, `Q[3][0]` or `(0, 3), up`."""
    match = _STATE_AND_ACTION.fullmatch(label[:_LONGEST_LABEL])
    if not match:
        return None
    return match["state"].strip(), match["action"].strip("'\" ")


def _filled_down(labels: NDArray[Any]) -> NDArray[Any]:
    """In a sheet, pandas writes an outer label only where it changes."""
    if labels.shape[1] == 1 or labels.dtype != object:
        return labels
    is_written = labels != ""
    is_written[:, -1] = True
    row_if_written = np.where(is_written, np.arange(len(labels))[:, None], 0)
    last_written_row = np.maximum.accumulate(row_if_written, axis=0)
    return np.take_along_axis(labels, last_written_row, axis=0)


def _repeats_a_place(placing: Placing) -> bool:
    rows_of_each_place = np.bincount(placing.places[placing.places != NOWHERE])
    return bool(rows_of_each_place.max(initial=0) > 1)


class LabelledRows:
    def __init__(self, problem: Problem, places: Places, names: ActionNames) -> None:
        self._problem, self._places = problem, places
        self._names = names
        self._action_count = len(problem.mdp.actions)

    def columns_of_labels(self, block: Block) -> LabelColumns | None:
        """The columns that are labels beyond doubt: the header says so, or they name states in words."""
        header = [name.lower() for name in block.header or ()]
        for pair, axes in _AXIS_HEADERS.items():
            if set(pair) <= set(header) and self._places.layout.ndim == 2:
                return LabelColumns([header.index(name) for name in pair], axes)
        names_actions = all(self._names.one(name) for name in header if name)  # then "s" is south
        for name in _STATE_HEADERS:
            if name in header and not names_actions:
                return LabelColumns([header.index(name)])
        sample = block.cells[:_SAMPLED_ROWS, : 2 * self._action_count + _SPARE_COLUMNS]
        for index, column in enumerate(sample.T):
            words = [text_of(cell) for cell in column]
            are_labels = all(self._is_worded_label(word) for word in words) and len(set(words)) == len(words)
            if are_labels and not (header and kind_suggested(header[index])):
                return LabelColumns([index])
        return None

    def placements(self, block: Block) -> Iterator[PlacedRows]:
        if labels := self.columns_of_labels(block):
            spare = {*_STATE_HEADERS, *_INDEX_HEADERS, "row", "column"} if block.header else set()
            yield from self._by_labels(block, labels, spare, is_certain=True)
        else:
            for count in range(1, min(block.cells.shape[1] - 1, _MOST_LABEL_COLUMNS) + 1):
                yield from self._by_labels(block, LabelColumns(list(range(count))), set(), is_certain=False)

    def _is_worded_label(self, word: str) -> bool:
        return not is_number(word) and self._places.is_label(word) and not self._names.tied(word)

    def _columns_of_entries(self, block: Block, labels: LabelColumns, spare: set[str]) -> list[int]:
        """`spare` are the headers of further labels, which add nothing."""
        header = block.header or ("",) * block.cells.shape[1]
        others = [index for index in range(len(header)) if index not in labels.columns]
        entries = [index for index in others if header[index].lower() not in spare or self._names.one(header[index])]
        if entries:
            return entries
        # A column with no name is usually an index, but if there is nothing else, the last one holds the entries.
        unnamed = [index for index in others if not header[index]]
        return unnamed[-1:]

    def _by_labels(self, block: Block, labels: LabelColumns, spare: set[str], is_certain: bool) -> Iterator[PlacedRows]:
        """The rows, placed by these columns. If those are certainly labels, one that is no state is an error."""
        others = self._columns_of_entries(block, labels, spare)
        if not others:
            if block.header:
                raise InputError("it has labels, but no column of values or actions")
            return
        keys = _filled_down(block.cells[:, labels.columns])
        body = block.columns(others)
        placings = self._places.of_labels(keys, labels.axes)
        repeating = [placing for placing in placings if _repeats_a_place(placing)]
        if repeating and len(others) == 2:
            yield from self._with_a_column_of_actions(body, repeating)
        else:
            yield from (PlacedRows(body.cells, body.header, placing, is_labelled=True) for placing in placings)
        if keys.shape[1] > 1:
            if is_certain and not placings:
                self._refuse_strangers(np.array([", ".join(map(text_of, key)) for key in keys], object))
            return
        if len(others) == 1:
            yield from self._with_actions_in_the_labels(keys[:, 0], body.cells[:, 0])
        if self._may_be_a_mere_index(keys, placings):
            yield from self._places.in_order(body.cells, body.header)
        if not placings and (is_certain or (block.keyed and len(others) == 1)):
            self._refuse_strangers(keys[:, 0])

    def _may_be_a_mere_index(self, keys: NDArray[Any], placings: list[Placing]) -> bool:
        """Pandas numbers the rows of any list, even one that leaves out the walls."""
        layout = self._places.layout
        if placings and layout.ndim == 2 and len(keys) >= layout.size:
            return False  # it comes to the same
        numbers = self._places.whole_numbers(keys)
        if numbers is None or numbers.shape[1] > 1:
            return False
        return bool(numbers[0, 0] in (0, 1) and (np.diff(numbers[:, 0]) == 1).all())

    def _refuse_strangers(self, labels: NDArray[Any]) -> None:
        for label in map(text_of, labels[:_MOST_LABELS_SEARCHED]):
            if not label:
                raise InputError("one of its rows has no label")
            if self._places.of_labels(np.array([[label]], object)):
                continue
            pair = state_and_action(label)
            if not (pair and self._places.is_label(pair[0])):
                raise InputError(f"{quoted(label)} is not a state of this world")

    def _with_a_column_of_actions(self, body: Block, placings: list[Placing]) -> Iterator[PlacedRows]:
        """Of two columns, one names an action and the other has its figure. With no header, the action is first."""
        header = [name.lower() for name in body.header or ()]
        of_actions = next((header.index(name) for name in _ACTION_HEADERS if name in header), 0)
        of_figures = 1 if of_actions == 0 else 0
        yield from self._pivoted(placings, list(map(text_of, body.cells[:, of_actions])), body.cells[:, of_figures])

    def _with_actions_in_the_labels(self, labels: NDArray[Any], figures: NDArray[Any]) -> Iterator[PlacedRows]:
        states, actions = [], []
        for label in labels:
            if not (pair := state_and_action(text_of(label))):
                return
            states.append([pair[0]])
            actions.append(pair[1])
        if len(set(actions)) <= self._action_count:
            yield from self._pivoted(self._places.of_labels(np.array(states, object)), actions, figures)

    def _pivoted(self, placings: list[Placing], actions: list[str], figures: NDArray[Any]) -> Iterator[PlacedRows]:
        """A row for each state and action becomes a row for each state, with a column for each action."""
        header = tuple(dict.fromkeys(actions))
        numbers = tuple(map(str, range(self._action_count)))
        layers = sorted(header, key=lambda name: (len(name), name)) if all(map(str.isdecimal, header)) else []
        if set(header) <= set(numbers):
            header = numbers  # an action that a learner never tried has no row
        are_actions = header == numbers or all(map(self._names.one, header))
        if not (are_actions or (layers and self._problem.world.remembers)):
            return
        column_of = {name: index for index, name in enumerate(header)}
        columns = np.array([column_of[name] for name in actions])
        for placing in placings:
            places, rows = np.unique(placing.places, return_inverse=True)
            flat_indices = rows * len(header) + columns
            if len(np.unique(flat_indices)) < len(rows):
                continue  # a state and action stand twice
            table = np.full((len(places), len(header)), "", object)
            table[rows, columns] = figures
            placed = PlacedRows(table, header, placing._replace(places=places), is_labelled=True)
            if not placing.by_state:  # as in V[row, column, has_key]
                yield from first_layers(self._problem, placed, [column_of[name] for name in layers])
            if are_actions:
                yield placed
