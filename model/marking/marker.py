"""Marks a file: decides which of its parts are answers, and which way of reading each was meant."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from ..basics.errors import InputError, LabError
from ..basics.progress import Progress, part, unwatched
from ..policies.solution import Solution
from .answer import Answer
from .choosing import candidates, is_numbered
from .collection import Collection, Part, collect
from .fitting import Fitter
from .handins import HandIn
from .headings import AnswerKind, kind_suggested, last_line
from .mark import Mark
from .mistakes import TRANSPOSED
from .verdicts import Rules, Verdicts

_NOUNS = {AnswerKind.VALUES: "values", AnswerKind.Q: "a Q table", AnswerKind.POLICY: "a policy"}
_PLURALS = {AnswerKind.VALUES: "sets of values", AnswerKind.Q: "Q tables", AnswerKind.POLICY: "policies"}
_DEFAULT_RULES = Rules()
_LONGEST_QUOTED_HEADING = 40


class _Marked(NamedTuple):
    answer: Answer
    mark: Mark

    @property
    def plausibility(self) -> tuple[float, ...]:
        """Of two readings, the higher was meant: a misreading is unlikely to be right, or to fit a known mistake."""
        mark = self.mark
        is_right_but_for_doubt = mark.has_cause and mark.attempt is None
        return (
            mark.passed,
            is_right_but_for_doubt,
            mark.has_cause,
            mark.attempt is not None,
            1 - mark.mistakes / max(mark.checked, 1),
        )


class Marker:
    """Marks against a solution: the optimal one or a policy's, converged or after some sweeps."""

    def __init__(self, solution: Solution, rules: Rules = _DEFAULT_RULES, progress: Progress = unwatched) -> None:
        self._solution = solution
        self._problem = solution.problem
        self._wanted = rules.wanted_kind
        self._class_progress = self._file_progress = progress
        self._fitter = Fitter(self._problem)
        self._verdicts = Verdicts(solution, rules, self._report)

    def mark_all(self, hand_ins: Sequence[HandIn]) -> list[Mark]:
        marks = []
        for index, hand_in in enumerate(hand_ins):
            self._file_progress = part(self._class_progress, index / len(hand_ins), (index + 1) / len(hand_ins))
            self._report(0)
            try:
                found = self.mark(hand_in.name, hand_in.read())
            except InputError as error:
                found = [Mark(hand_in.name, remark=str(error))]
            marks += [replace(mark, student=hand_in.student) for mark in found]
        return marks

    def mark(self, name: str, source: Any) -> list[Mark]:
        """A mark for each answer in a file's bytes, a text, or arrays and dictionaries; at least one."""
        try:
            collection = collect(self._problem, self._fitter, source, self._report)
            marks = self._marks_for(collection, kind_suggested(PurePath(name).stem))
        except LabError as error:
            marks = [Mark(remark=str(error))]
        return [replace(mark, name=name) for mark in marks]

    def _report(self, share: float) -> None:
        self._file_progress(share)

    # Which parts of a file are its answers

    def _marks_for(self, collection: Collection, file_hint: AnswerKind | None) -> list[Mark]:
        parts = self._worth_marking(collection.parts)
        marked = [each for found in parts for each in self._best_reading(found, file_hint)]
        read = [each for each in marked if each.mark.attempt]
        if not read:
            return [_why_unreadable(collection, parts, marked)]
        # A stray line of numbers is no answer beside a whole one, nor is a Q table's greedy policy beside a policy.
        read = [each for each in read if each.answer.complete] or read
        read = [each for each in read if each.mark.attempt and each.mark.attempt.q is None] or read
        kinds = [kind for kind in AnswerKind if any(each.mark.kind == kind for each in read)]
        marks = []
        for kind in kinds:
            marks.append(self._one_mark_for(kind, [each for each in read if each.mark.kind == kind]))

        # A part that is headed as one more kind of answer, and cannot be read, gets a row of its own.
        unread = [(each.answer.heading, each.mark.remark) for each in marked if not each.mark.attempt]
        unread += [(misfit.heading, misfit.cause) for misfit in collection.large_misfits()]
        for heading, cause in unread:
            headed_as = kind_suggested(last_line(heading))
            if headed_as and headed_as not in kinds and self._is_asked_for(headed_as):
                kinds.append(headed_as)
                title = last_line(heading).strip(" :")[:_LONGEST_QUOTED_HEADING]
                marks.append(Mark(remark=f"{title}: {cause}"))
        return marks

    def _worth_marking(self, parts: list[Part]) -> list[Part]:
        """A log may hold hundreds of grids, and most of them can be ruled out unread."""
        by_kind: dict[AnswerKind, list[Part]] = {}
        for found in parts:
            if found.is_sure and len(found.readings[0]) == 1:
                by_kind.setdefault(self._apparent_kind(found.first_answer), []).append(found)
        ruled_out: set[Part] = set()
        for alike in by_kind.values():
            kept = candidates(alike, lambda found: found.first_answer, self._solution)
            ruled_out |= set(alike) - set(kept)
        return [found for found in parts if found not in ruled_out]

    def _apparent_kind(self, answer: Answer) -> AnswerKind:
        """What it seems to be, before it is marked."""
        kinds = answer.possible_kinds(self._problem)
        hint = kind_suggested(answer.heading)
        if hint and hint in kinds:
            return hint
        # Whole numbers under "Iteration 1" are more likely to be the first values than a policy.
        if AnswerKind.VALUES in kinds and is_numbered(answer.heading):
            return AnswerKind.VALUES
        return kinds[0]

    def _is_asked_for(self, kind: AnswerKind) -> bool:
        if kind is AnswerKind.POLICY and self._solution.result.given is not None:
            return False
        return self._wanted in (None, kind)

    def _one_mark_for(self, kind: AnswerKind, marked: list[_Marked]) -> Mark:
        marked = candidates(marked, lambda each: each.answer, self._solution)
        all_agree = len({each.mark.passed for each in marked}) == 1
        if all_agree:
            return marked[-1].mark
        several = f"{len(marked)} {_PLURALS[kind]}"
        return Mark(remark=f"it holds {several}, some right and some wrong, and nothing says which is the answer")

    # Which reading of a part was meant

    def _best_reading(self, found: Part, file_hint: AnswerKind | None) -> list[_Marked]:
        tried = []
        for reading in found.readings:
            tried.append([_Marked(answer, self._mark_if_sure(answer, file_hint)) for answer in reading])
            if all(each.mark.passed for each in tried[-1]):
                break
        return max(tried, key=_mean_plausibility)

    def _mark_if_sure(self, answer: Answer, file_hint: AnswerKind | None) -> Mark:
        """A guess at what the student meant is never marked wrong."""
        try:
            mark = self._as_wanted(answer, self._wanted) if self._wanted else self._as_likeliest(answer, file_hint)
        except InputError as error:
            return Mark(remark=str(error))
        if answer.transposed and mark.passed and mark.attempt:
            everywhere = mark.attempt.covered & self._problem.states.has_a_choice(self._problem.mdp)
            checked = int(everywhere.sum())
            return Mark(attempt=mark.attempt, wrong=everywhere, checked=checked, remark=TRANSPOSED, has_cause=True)
        if answer.transposed:
            return Mark(remark="it has the shape of this world with rows and columns swapped")
        if answer.objection:
            return Mark(remark=answer.objection, has_cause=mark.passed)
        if answer.guess and not (mark.passed or mark.has_cause):
            return Mark(remark=answer.guess)
        return mark

    def _as_wanted(self, answer: Answer, wanted: AnswerKind) -> Mark:
        kinds = answer.possible_kinds(self._problem)
        hint = kind_suggested(last_line(answer.heading))
        if wanted is AnswerKind.POLICY and AnswerKind.Q in kinds:
            return self._verdicts.mark(answer, wanted)
        if wanted not in kinds:
            raise InputError(f"it holds {_NOUNS[kinds[0]]}, and not {_NOUNS[wanted]}")
        mark = self._verdicts.mark(answer, wanted)
        if hint and hint in kinds and hint is not wanted and not mark.passed:
            raise InputError(f"its heading says that it is {_NOUNS[hint]}, and not {_NOUNS[wanted]}")
        return mark

    def _as_likeliest(self, answer: Answer, file_hint: AnswerKind | None) -> Mark:
        """Whole numbers may be values or actions, and rows that sum to 1 may be Q or chances."""
        hint = kind_suggested(answer.heading) or file_hint
        kinds = sorted(answer.possible_kinds(self._problem), key=lambda kind: kind is not hint)  # the hinted one first
        is_hinted = hint in kinds
        marks = []
        for kind in kinds:
            try:
                marks.append(self._verdicts.mark(answer, kind))
            except InputError:
                if len(kinds) == 1 or kind is hint:
                    raise
            if is_hinted and marks[0].passed:
                break
        return _mark_that_was_meant(answer, marks[0], marks[-1], is_hinted)


def _mark_that_was_meant(answer: Answer, likelier: Mark, other: Mark, is_hinted: bool) -> Mark:
    """Of the marks that one answer gets as two kinds. `is_hinted` says that a heading names the likelier kind."""
    if likelier.passed == other.passed:
        if other.has_cause and not likelier.has_cause and not is_hinted:
            return other
        return likelier
    right, wrong = (likelier, other) if likelier.passed else (other, likelier)
    if wrong.has_cause and is_hinted:
        return wrong
    # An answer of only one or two different numbers can be right by accident.
    is_no_accident = len(np.unique(answer.numbers[~np.isnan(answer.numbers)])) > 2
    # So many policies tie that a policy's cause proves little, where exactly the right values prove much.
    has_a_rival = wrong.has_cause and wrong.kind != AnswerKind.POLICY
    if not has_a_rival and (is_no_accident or not is_hinted):
        return right
    right_as, wrong_as = _NOUNS[AnswerKind(right.kind)], _NOUNS[AnswerKind(wrong.kind)]
    raise InputError(f"it is right as {right_as} and wrong as {wrong_as}; say which it is, with --kind")


def _mean_plausibility(reading: list[_Marked]) -> list[float]:
    """Each criterion's mean over the reading's answers. Lists compare by their first item, then by the next."""
    return list(np.mean([each.plausibility for each in reading], axis=0))


def _why_unreadable(collection: Collection, parts: list[Part], marked: list[_Marked]) -> Mark:
    """The mark for a file of which no part could be marked: it speaks of the part that is most like an answer."""
    are_all_guesses = not any(found.is_sure for found in parts)
    if are_all_guesses and any(misfit.has_the_shape for misfit in collection.misfits):
        return Mark(remark=collection.why_nothing_fits())
    fullest = max(marked, key=lambda each: (each.answer.complete, each.answer.numbers.size))
    return fullest.mark
