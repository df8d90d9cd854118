"""Collects the parts of one file that fit the world, and picks out those that are its answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..basics.errors import InputError
from ..basics.progress import Progress
from ..mdp import Problem
from .fitting import Fitter, Reading, WrongShape
from .headings import last_line, names_something_else
from .names import ActionNames
from .reading import Block, search

# The room that a file may take: for each entry of a Q table with its labels, and for titles and a log.
_BYTES_AN_ENTRY, _BYTES_TO_SPARE = 240, 900_000
_MOST_OFFERS = 20_000


@dataclass(eq=False)
class Part:
    """One part of a file, with each way of reading it."""

    readings: list[Reading]
    lines: range | None = None

    @property
    def is_sure(self) -> bool:
        return any(reading[0].complete and not reading[0].guess for reading in self.readings)

    def overlaps(self, lines: range | None) -> bool:
        return bool(lines and self.lines and lines.start < self.lines.stop and self.lines.start < lines.stop)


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
        part, misfits = Part([], lines), []
        for block in blocks:
            try:
                part.readings += self.fitter.readings(block)
            except InputError as error:
                misfits.append(
                    Misfit(str(error), block.cells.size, block.heading, lines, not isinstance(error, WrongShape))
                )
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
        return [
            misfit
            for misfit in self.misfits
            if misfit.size >= max(self.fitter.rows_needed / 2, 3)
            and not any(part.overlaps(misfit.lines) for part in self.parts)
        ]

    def why_nothing_fits(self) -> str:
        """A fault of the file itself; or else of the first part that has the right shape, or of the largest."""
        if not self.misfits:
            return "there is no answer in it: no numbers or actions for this world's states"
        faults = [misfit for misfit in self.misfits if misfit.size == 0]
        near_fits = [misfit for misfit in self.misfits if misfit.has_the_shape]
        return (faults or near_fits or [max(self.misfits, key=lambda misfit: misfit.size)])[0].cause


def collect(problem: Problem, fitter: Fitter, source: Any, progress: Progress) -> Collection:
    """All that fits the world in a file's bytes, a text, or arrays and dictionaries. If nothing does, it says why."""
    collection = Collection(fitter, progress)
    entries = max(problem.states.layout().size, problem.mdp.size) * (len(problem.mdp.actions) + 2)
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
        answer = part.readings[0][0]
        words = re.findall(r"[\w-]+|[↑→↓←]", last_line(answer.heading).replace("_", " ").lower())
        is_numbered = len(words) > 1 and words[-2] in ("action", "a") and words[-1].isdigit()
        action = words[-1] if is_numbered else names.one(words[-1]) if words and words[-1] not in ("v", "u") else None
        if action and answer.numbers.ndim == 1:
            columns[action] = part
    if len(columns) < 2:
        return parts
    is_numbered = all(action.isdigit() for action in columns)
    order = tuple(sorted(columns, key=int) if is_numbered else columns)
    answers = [columns[action].readings[0][0] for action in order]
    guess = "" if len(order) >= action_count - 1 else "it has figures for only some of the actions"
    numbers = np.column_stack([answer.numbers for answer in answers if answer.by_state == answers[0].by_state])
    table = replace(answers[0], numbers=numbers, actions=None if is_numbered else order, heading="Q", guess=guess)
    return [part for part in parts if part not in columns.values()] + [Part([[table]])]


def _could_be_decimal_commas(block: Block) -> bool:
    """Two columns of whole numbers may be one of numbers like 6,13."""
    cells = block.cells
    return (
        cells.ndim == 2
        and cells.shape[1] == 2
        and not block.keyed
        and all(str(cell).lstrip("-").isdigit() for cell in cells.flat)
    )
