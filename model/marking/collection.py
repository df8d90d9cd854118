"""Collects the parts of one file that fit the world, and picks out those that are its answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..basics.errors import InputError
from ..basics.progress import Progress
from ..mdp import Problem
from .answer import Answer
from .fitting import Fitter, Reading, WrongShape
from .headings import last_line, names_something_else
from .names import ActionNames
from .reading import Block, search

# The room that a file may take: for each entry of a Q table with its labels, and for titles and a log.
_BYTES_AN_ENTRY = 240
_BYTES_TO_SPARE = 900_000
_MOST_OFFERS = 20_000
_FEWEST_CELLS = 3  # of anything that could be taken for an answer
_WORD_OR_ARROW = re.compile(r"[\w-]+|[↑→↓←]")


@dataclass(eq=False)
class Part:
    """One part of a file, with each way of reading it."""

    readings: list[Reading]
    lines: range | None = None

    @property
    def first_answer(self) -> Answer:
        """Of its likeliest reading."""
        return self.readings[0][0]

    @property
    def is_sure(self) -> bool:
        """Whether some reading covers every state, and needs no guess."""
        return any(reading[0].complete and not reading[0].guess for reading in self.readings)

    def overlaps(self, lines: range | None) -> bool:
        if not lines or not self.lines:
            return False
        return lines.start < self.lines.stop and self.lines.start < lines.stop


@dataclass(frozen=True)
class Misfit:
    """A part that looks like an answer, and does not fit."""

    cause: str
    size: int = 0
    heading: str = ""
    lines: range | None = None
    has_the_shape: bool = False  # then its cause names an entry


@dataclass(eq=False)
class Collection:
    """The `Finds` that the readers report to."""

    fitter: Fitter
    progress: Progress
    parts: list[Part] = field(default_factory=list)
    misfits: list[Misfit] = field(default_factory=list)
    _offers: int = 0

    def knows(self, word: str) -> bool:
        return self.fitter.knows(word)

    def pause(self) -> None:
        self.progress(0.3)

    def complain(self, cause: str) -> None:
        self.misfits.append(Misfit(cause))

    def offer(self, blocks: Sequence[Block], lines: range | None = None) -> bool:
        self._offers += 1
        if self._offers > _MOST_OFFERS:
            raise InputError("it has thousands of separate tables or lists; hand in the answer alone")
        if names_something_else(blocks[0].heading):
            return True
        part = Part([], lines)
        misfits = []
        for block in blocks:
            try:
                part.readings += self.fitter.readings(block)
            except InputError as error:
                has_the_shape = not isinstance(error, WrongShape)
                misfits.append(Misfit(str(error), block.cells.size, block.heading, lines, has_the_shape))
        if not part.readings:
            self.misfits += misfits[:1]
            return False
        part.readings = [reading for reading in part.readings if reading[0].complete] or part.readings
        settled = part.is_sure and not _could_be_decimal_commas(blocks[0])
        self._add(part)
        return settled

    def _add(self, part: Part) -> None:
        """The same lines, cut in another way, are the same part."""
        for other in [other for other in self.parts if other.overlaps(part.lines)]:
            self.parts.remove(other)
            if other.is_sure and not part.is_sure:
                part = other
            elif other.is_sure == part.is_sure and part.lines and other.lines:
                lines = range(min(part.lines.start, other.lines.start), max(part.lines.stop, other.lines.stop))
                part = Part(other.readings + part.readings, lines)
        self.parts.append(part)

    def large_misfits(self) -> list[Misfit]:
        """The parts that have about the size of an answer, and were not read in any way."""
        least_size = max(self.fitter.rows_needed / 2, _FEWEST_CELLS)
        large = [misfit for misfit in self.misfits if misfit.size >= least_size]
        return [misfit for misfit in large if not any(part.overlaps(misfit.lines) for part in self.parts)]

    def why_nothing_fits(self) -> str:
        """A fault of the file itself; or else of the first part that has the right shape, or of the largest."""
        if not self.misfits:
            return "there is no answer in it: no numbers or actions for this world's states"
        for misfit in self.misfits:
            if misfit.size == 0:
                return misfit.cause
        for misfit in self.misfits:
            if misfit.has_the_shape:
                return misfit.cause
        return max(self.misfits, key=lambda misfit: misfit.size).cause


def collect(problem: Problem, fitter: Fitter, source: Any, progress: Progress) -> Collection:
    """All that fits the world in a file's bytes, a text, or arrays and dictionaries. If nothing does, it says why."""
    collection = Collection(fitter, progress)
    rows = max(problem.states.layout().size, problem.mdp.size)
    entries = rows * (len(problem.mdp.actions) + 2)  # a Q table, with values and a policy beside it
    search(source, collection, _BYTES_AN_ENTRY * entries + _BYTES_TO_SPARE)
    if not collection.parts:
        raise InputError(collection.why_nothing_fits())
    if all(part.lines for part in collection.parts):  # tables are found after printed lists, wherever they stand
        collection.parts.sort(key=lambda part: part.lines.start if part.lines else 0)
    collection.parts = _with_actions_joined(collection.parts, ActionNames(problem), len(problem.mdp.actions))
    return collection


def _with_actions_joined(parts: list[Part], names: ActionNames, action_count: int) -> list[Part]:
    """Grids under "Q for action up", "Q for action right" and so on are one Q table, and none of them is values."""
    columns: dict[str, Part] = {}
    for part in parts:
        action = _action_headed(part.first_answer.heading, names)
        if action and part.first_answer.numbers.ndim == 1:
            columns[action] = part
    if len(columns) < 2:
        return parts
    is_numbered = all(action.isdigit() for action in columns)
    order = tuple(sorted(columns, key=int) if is_numbered else columns)
    answers = [columns[action].first_answer for action in order]
    # One may be missing, since `exit` needs no grid.
    guess = "" if len(order) >= action_count - 1 else "it has figures for only some of the actions"
    numbers = np.column_stack([answer.numbers for answer in answers if answer.by_state == answers[0].by_state])
    table = replace(answers[0], numbers=numbers, actions=None if is_numbered else order, heading="Q", guess=guess)
    return [part for part in parts if part not in columns.values()] + [Part([[table]])]


def _action_headed(heading: str, names: ActionNames) -> str | None:
    """The action that a heading ends with: its number, as in "Action 2", or its name."""
    words: list[str] = _WORD_OR_ARROW.findall(last_line(heading).replace("_", " ").lower())
    if not words or words[-1] in ("v", "u"):  # these name values, and not down and up
        return None
    if len(words) > 1 and words[-2] in ("action", "a") and words[-1].isdigit():
        return words[-1]
    return names.one(words[-1])


def _could_be_decimal_commas(block: Block) -> bool:
    """Two columns of whole numbers may be one of numbers like 6,13."""
    cells = block.cells
    return (
        cells.ndim == 2
        and cells.shape[1] == 2
        and not block.keyed
        and all(str(cell).lstrip("-").isdigit() for cell in cells.flat)
    )
