"""Tries a block as a grid, as labelled rows and as a list.

Where an answer labels its rows, the labels decide. One whose labels are not this world's does not fit.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...basics.errors import InputError
from ...mdp import Problem
from ..answer import Answer
from ..names import ActionNames
from ..reading import Block
from ..reading.entries import is_number, is_placeholder, text_of, value_and_word
from .columns import BlankColumns, Columns, Reading
from .grids import as_grid, as_grid_of_actions
from .labelled import LabelledRows, state_and_action
from .layers import first_layers
from .places import NOWHERE, PlacedRows, places_of

_TRAJECTORY_HEADERS = {"next_state", "next state", "episode"}
_SAMPLED_ROWS = 12
_NO_ROW = -1


class WrongShape(InputError):
    """A block that has no entry for each state, however it is taken."""


class Fitter:
    def __init__(self, problem: Problem, allows_blanks: bool = False) -> None:
        """With `allows_blanks`, a block fits however few of its cells are filled in."""
        self._problem = problem
        self._columns = BlankColumns if allows_blanks else Columns
        self._names = ActionNames(problem)
        self._places = places_of(problem)
        self._labelled = LabelledRows(problem, self._places, self._names)
        self.rows_needed = int(self._places.needed.sum())

    def knows(self, word: str) -> bool:
        """Whether the word can be an entry or a label."""
        if is_number(word) or is_placeholder(word) or self._names.tied(word) or self._places.is_label(word):
            return True
        if (entries := value_and_word(word)) and self._names.tied(entries[1]):
            return True
        pair = state_and_action(word)
        return bool(pair and self._names.one(pair[1]) and self._places.is_label(pair[0]))

    def readings(self, block: Block) -> list[Reading]:
        """Every way in which the block is an answer for this world. If there is none, the error says why."""
        if _TRAJECTORY_HEADERS & {name.lower() for name in block.header or ()}:
            raise InputError("it lists steps of episodes, and not values or a policy")
        causes: list[str] = []
        readings = [reading for framed in block.framings() for reading in self._readings(framed, causes)]
        if not readings and self._header_may_be_a_title(block):
            untitled = replace(block, header=None, guess=causes[0] if causes else "its header is not understood")
            readings = self._readings(untitled, [])
        if not readings:
            if causes:
                raise InputError(causes[0])
            raise WrongShape(self._misfit(block))
        return [reading for reading in readings if reading[0].complete] or readings

    def _readings(self, block: Block, causes: list[str]) -> list[Reading]:
        """Adds to `causes` why a block that has the right shape is still no answer."""
        readings: list[Reading] = []
        try:
            for placed in self._placements(block):
                try:
                    readings += self._read(block, placed)
                except InputError as error:
                    causes.append(str(error))
        except InputError as error:
            causes.append(str(error))
        return readings

    def _placements(self, block: Block) -> Iterator[PlacedRows]:
        """Each way of giving the block's entries their places."""
        cells = block.cells
        if not cells.size:
            return
        if cells.ndim == 1:
            yield from self._places.in_order(cells[:, None], None)
            return
        if cells.ndim == 3:
            for placed in as_grid_of_actions(block, self._places):
                if not block.header:
                    yield from first_layers(self._problem, placed, list(range(placed.cells.shape[1])))
                yield placed
            return
        if not self._names_actions(block):
            yield from as_grid(block, self._places)
        yield from self._labelled.placements(block)
        if self._labelled.columns_of_labels(block):
            return
        if block.keyed:
            if not self._places.is_label(text_of(cells[0, 0])):  # a row for each action, or for each kind of answer
                yield from self._with_rows_as_columns(block)
            return
        if self._has_a_row_for_each_action(block):
            yield from self._with_rows_as_columns(block)
        yield from self._places.in_order(cells, block.header)
        if not self._names_actions(block):
            yield from self._places.in_order(cells.T, None)

    def _has_a_row_for_each_action(self, block: Block) -> bool:
        cells = block.cells
        if len(cells) < 2:
            return False
        start_with_actions = all(self._names.one(text_of(cell)) for cell in cells[:_SAMPLED_ROWS, 0])
        return start_with_actions and is_number(text_of(cells[0, -1]))

    def _with_rows_as_columns(self, block: Block) -> list[PlacedRows]:
        """The block transposed, with its first column as the header."""
        header = tuple(map(text_of, block.cells[:, 0]))
        return self._places.in_order(block.cells[:, 1:].T, header)

    def _header_may_be_a_title(self, block: Block) -> bool:
        """A title such as "Optimal state action values" may have as many words as the table has columns."""
        if not block.header or block.cells.ndim != 2 or block.keyed or self._names_actions(block):
            return False
        labels = self._labelled.columns_of_labels(block)
        return labels is not None and labels.axes is None and labels.columns != [0]

    def _names_actions(self, block: Block) -> bool:
        """Whether its header names several actions. Single letters are more likely to name a sheet's columns."""
        actions = [name for name in block.header or () if len(name) > 1 and self._names.one(name) is not None]
        return len(actions) > 1

    def _read(self, block: Block, placed: PlacedRows) -> list[Reading]:
        placing = placed.placing
        needed = self._problem.states.has_a_choice(self._problem.mdp) if placing.by_state else self._places.needed
        rows = np.flatnonzero(placing.places != NOWHERE)
        row_of = np.full(len(needed), _NO_ROW)  # by place
        row_of[placing.places[rows]] = rows
        if np.count_nonzero(row_of != _NO_ROW) < len(rows):
            twice = int(np.bincount(placing.places[rows]).argmax())
            if block.keyed or block.header:
                raise InputError(f"it has more than one row for {self._places.name(twice, placing.by_state)}")
            return []

        guess = block.guess or placing.guess
        missing = np.flatnonzero(needed & (row_of == _NO_ROW))
        # A learner sees only a small share of all the layers' states, so one grid's worth is the measure.
        is_fragment = np.count_nonzero(needed) - len(missing) < self.rows_needed / 2
        if is_fragment and not (block.keyed or self._labelled.columns_of_labels(block)):
            return []  # a few small numbers are too likely to be states by chance
        if len(missing) and (is_fragment or not block.alone):
            guess = guess or f"no entry was found for {self._places.name(int(missing[0]), placing.by_state)}"

        template = Answer(
            np.zeros(0),
            actions=self._names.legend_in(block.heading),
            heading=block.heading,
            by_state=placing.by_state,
            complete=not len(missing),
            guess=guess,
            objection=placed.objection,
            transposed=placing.transposed,
            note=placing.note,
        )
        cells = placed.cells[row_of]
        cells[row_of == _NO_ROW] = "" if cells.dtype == object else np.nan
        columns = self._columns(self._problem, self._names, template, placed.is_labelled)
        return list(columns.readings(cells, placed.header))

    def _misfit(self, block: Block) -> str:
        layout = self._places.layout
        actions = len(self._problem.mdp.actions)
        shape = block.cells[:, 1:].shape if block.keyed else block.cells.shape
        return block.guess or (
            f"the answer is {' × '.join(map(str, shape))}, but this world needs {' × '.join(map(str, layout.shape))} "
            f"values or actions, or {layout.size} × {actions} for Q or chances; any labels must be its states"
        )
