"""Reads values, Q and a policy as they are given, with no solution to judge them by."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from ..basics.errors import InputError
from ..basics.progress import Progress, unwatched
from ..mdp import Problem
from ..world import EXIT
from .answer import Answer, Attempt, attempt_of, first_action_number
from .collection import Part, collect
from .fitting import Fitter
from .headings import AnswerKind, kind_suggested
from .names import Order, action_order, usual_orders
from .policies import fits_far_better

_MOST_ACTIONS_NAMED = 9


@dataclass(frozen=True)
class Given:
    attempt: Attempt
    notes: tuple[str, ...] = ()  # what had to be assumed


@dataclass(frozen=True)
class Reader:
    problem: Problem
    actions: Sequence[str] | None = None  # what action numbers stand for; `None` for our own order
    progress: Progress = unwatched

    @property
    def order(self) -> Order:
        return usual_orders(self.problem)[0] if self.actions is None else action_order(self.problem, self.actions)

    def one(self, source: Any, kind: AnswerKind) -> Given:
        """From anything that `check` reads. Of several, as in a log, the last that is not headed as another kind."""
        fitting = [
            answer
            for part in self._parts(source)
            if (answer := self._best([each for reading in part.readings for each in reading], kind))
        ]
        if (answer := self._best(fitting[::-1], kind)) is None:
            raise InputError(self._what_is_needed(kind))
        return self._given(answer, kind)

    def all(self, source: Any, file_name: str = "") -> list[Given]:
        """The last of each kind. Where the entries could be of two kinds, a heading or the file's name decides."""
        parts, file_hint = self._parts(source), kind_suggested(PurePath(file_name).stem)
        by_kind: dict[AnswerKind, Answer] = {}
        for part in [part for part in parts if part.is_sure] or parts:
            for answer in max(part.readings, key=lambda reading: _soundness(reading[0])):
                kinds, hint = answer.possible_kinds(self.problem), kind_suggested(answer.heading) or file_hint
                by_kind[hint if hint and hint in kinds else kinds[0]] = answer
        return [self._given(answer, kind) for kind, answer in by_kind.items()]

    def _parts(self, source: Any) -> list[Part]:
        """What is mostly blank is the last resort, but it is what a learner leaves when it has diverged."""
        try:
            parts = collect(self.problem, Fitter(self.problem), source, self.progress).parts
            if any(part.is_sure for part in parts):
                return parts
        except InputError:
            pass  # if blanks are not the cause, it is raised again
        return collect(self.problem, Fitter(self.problem, allows_blanks=True), source, self.progress).parts

    def _best(self, answers: list[Answer], kind: AnswerKind) -> Answer | None:
        """Of equally good ones, the first."""

        def suitability(answer: Answer) -> tuple[bool, ...]:
            hint, kinds = kind_suggested(answer.heading), answer.possible_kinds(self.problem)
            return *_soundness(answer), hint is kind, hint is None, kinds[0] is kind

        return max((answer for answer in answers if self._can_be(answer, kind)), key=suitability, default=None)

    def _can_be(self, answer: Answer, kind: AnswerKind) -> bool:
        kinds = answer.possible_kinds(self.problem)
        return kind in kinds or (kind is AnswerKind.POLICY and AnswerKind.Q in kinds)

    def _what_is_needed(self, kind: AnswerKind) -> str:
        count = len(self.problem.mdp.actions)
        return {
            AnswerKind.VALUES: "it holds no values, which are one number for each state",
            AnswerKind.Q: f"it holds no Q table, which has {count} numbers for each state",
            AnswerKind.POLICY: f"it holds no policy, which has for each state an action's name, its number from 0 to "
            f"{count - 1}, or {count} chances",
        }[kind]

    def _given(self, answer: Answer, kind: AnswerKind) -> Given:
        if answer.transposed:
            raise InputError("its rows and columns are swapped")
        # A learner's dictionary has only the states that it has seen. Any other doubt could misplace the numbers.
        is_only_sparse = not answer.complete and answer.guess.startswith("no entry")
        if doubt := answer.objection or ("" if is_only_sparse else answer.guess):
            raise InputError(doubt)
        attempt = attempt_of(self.problem, answer, kind, self.order)
        notes = [answer.note, *self._order_notes(answer, attempt)]
        if attempt.q is not None:
            notes.append("The policy's rows are not chances that sum to 1, so it is taken as greedy for them.")
        if not attempt.covered[self.problem.mdp.acting].all():
            notes.append(
                f"It goes by the agent's {self.problem.world.place_noun} alone, whatever else the state holds."
            )
        return Given(attempt, tuple(filter(None, notes)))

    def _order_notes(self, answer: Answer, attempt: Attempt) -> list[str]:
        problem, notes = self.problem, []
        if attempt.order is None:
            return []
        if self.actions is None:
            notes.append(f"Actions are taken in the order {order_in_words(attempt.order)}.")
        if answer.numbers.ndim == 1:
            choosing = attempt.covered & problem.states.has_a_choice(problem.mdp)
            if first_action_number(problem, answer.for_states(problem)[choosing]):
                notes.append("They are counted from 1.")
        elif self.actions is None and (better := self._better_order(answer, attempt)):
            notes.append(f"But the Q table fits the order {order_in_words(better)} far better.")
        return notes

    def _better_order(self, answer: Answer, attempt: Attempt) -> Order | None:
        q = attempt.figures if attempt.kind is AnswerKind.Q else attempt.q
        if q is None or not np.isfinite(q).any():
            return None
        for order in usual_orders(self.problem)[1:]:
            other = attempt_of(self.problem, answer, AnswerKind.Q, order).figures
            if fits_far_better(self.problem, other, q, attempt.covered):
                return order
        return None


def order_in_words(order: Order) -> str:
    names = order[:-1] if order[-1] == EXIT and len(order) > 1 else order
    return ", ".join(names[:_MOST_ACTIONS_NAMED]) + (" and so on" if len(names) > _MOST_ACTIONS_NAMED else "")


def _soundness(answer: Answer) -> tuple[bool, ...]:
    return not answer.transposed, not answer.objection, not answer.guess, answer.complete
