"""The values, after some sweeps or converged, of the optimal policy or another."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...basics.arrays import Ints
from ...basics.errors import InputError
from ...basics.notation import Notation
from ...basics.numbers import strict
from ...basics.progress import Progress
from ...marking.answer import Answer as Table
from ...marking.answer import attempt_of
from ...marking.few import TOO_COARSE, Entries
from ...marking.headings import AnswerKind
from ...marking.mistakes import Cause
from ...marking.verdicts import Rules, Verdicts
from ...mdp import Problem
from ...policies.solution import Solution
from ..credit import ZEROS_WILL_DO, Tally, unanswered, unreadable
from ..forms import Answer, NumbersInPlaces
from ..layered import LayeredQuestion
from ..phrases import in_places, precision
from ..places import Chosen, Moving, asked_states, keys_of, place_name
from ..question import Pointers, Verdict
from ..reading import Read, is_blank, read_values
from ..solving import (
    OPTIMAL,
    Sweeps,
    about_infinity,
    after_sweeps,
    check_policy,
    mark_of,
    policy_sentence,
    solved,
    sure_moves,
)


@dataclass(frozen=True, kw_only=True)
class ValuesQuestion(LayeredQuestion):
    ask: ClassVar[str] = "values"
    title: ClassVar[str] = "Values"

    sweeps: Sweeps | None = None
    policy: str = OPTIMAL
    at: Chosen = ()

    def check(self, problem: Problem) -> None:
        problem = self.about(problem)
        check_policy(problem, self.policy)
        self._states(problem)

    def wording(self, problem: Problem, notation: Notation) -> str:
        problem = self.about(problem)
        symbol = notation.v(mark_of(self.policy, self.sweeps))
        where = in_places(problem, self._states(problem) if self.at else None)
        if self.sweeps is not None:
            task = f"Find {symbol} {where}: the value {after_sweeps(self.policy, self.sweeps)}."
        else:
            task = f"Find the {'optimal ' if self.policy == OPTIMAL else ''}value {symbol} {where}."
        policy = policy_sentence(problem, self.policy, notation)
        return f"{task}{policy} {precision(problem.mdp.reward)}{about_infinity(problem, self.sweeps)}"

    def form(self, problem: Problem, notation: Notation) -> NumbersInPlaces:
        problem = self.about(problem)
        return NumbersInPlaces(keys_of(problem, self._states(problem)))

    def key(self, problem: Problem, progress: Progress) -> Answer:
        problem = self.about(problem)
        values = solved(problem, self.policy, self.sweeps, progress).values
        if self.at:
            values = np.where(np.isin(problem.states.layout(), self._states(problem)), values, np.nan)
        return problem.world.by_place(strict(values))

    def mark(self, problem: Problem, answer: Answer, notation: Notation, progress: Progress) -> Verdict:
        problem = self.about(problem)
        if is_blank(answer):
            return unanswered()
        states = self._states(problem)
        try:
            read = read_values(problem, answer, states)
        except InputError as error:
            return unreadable(error)
        solution = solved(problem, self.policy, self.sweeps, progress)
        given = read.numbers[problem.states.places()[states]]
        if self.at or np.isnan(given).any():
            truth = Entries(solution, states, None, progress).few_numbers()
            tally = Tally.of_numbers(truth, read._replace(numbers=given))
        else:
            tally, states = _tally_of_all(solution, read, progress)
        return tally.verdict([place_name(problem, state) for state in states], keys_of(problem, states))

    def warning(self, problem: Problem, progress: Progress) -> str:
        problem = self.about(problem)
        solution = solved(problem, self.policy, self.sweeps, progress)
        is_zero = Entries(solution, self._states(problem), None, progress).few_numbers().is_zero
        return ZEROS_WILL_DO if is_zero.all() else ""

    def pointers(self, problem: Problem) -> Pointers:
        problem = self.about(problem)
        return Pointers(places=self.at, moves=sure_moves(problem, self.policy))

    def moved(self, moving: Moving) -> Self:
        return replace(self, at=tuple(map(moving.place, self.at)), layer=moving.layer(self.layer))

    def _states(self, problem: Problem) -> Ints:
        return asked_states(problem, self.at, problem.states.has_a_choice(problem.mdp))


def _tally_of_all(solution: Solution, read: Read, progress: Progress) -> tuple[Tally, Ints]:
    """Just as `check` marks a grid. A goal or hole is not asked for, so it counts only if its number is wrong."""
    verdicts, table = Verdicts(solution, Rules(), progress), Table(read.numbers)
    attempt = attempt_of(solution.problem, table, AnswerKind.VALUES, solution.actions)
    finding = verdicts.finding(attempt)
    states = np.flatnonzero(finding.checked & verdicts.judge.choosing | finding.wrong)
    cause = None
    if not finding.is_right and attempt.figures[states].any():
        coarse = verdicts.too_coarse(attempt)
        cause = Cause(coarse, TOO_COARSE) if coarse else verdicts.cause(table, attempt, finding.wrong)
    is_zero = np.abs(solution.result.values[states]) <= verdicts.judge.tolerance.half_a_digit
    return Tally(finding.wrong[states], np.zeros(len(states), bool), is_zero, cause), states


KIND = ValuesQuestion
