"""An optimal policy."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...basics.arrays import Bools, Ints
from ...basics.errors import InputError
from ...basics.notation import Notation
from ...basics.progress import Progress
from ...marking.answer import Answer as Table
from ...marking.answer import attempt_of
from ...marking.headings import AnswerKind
from ...marking.mistakes import Cause
from ...marking.verdicts import Rules, Verdicts
from ...mdp import Problem
from ...policies.solution import Solution
from ..credit import Tally, unanswered, unreadable
from ..forms import Answer, ArrowsInPlaces
from ..layered import LayeredQuestion
from ..phrases import in_places
from ..places import Chosen, Moving, asked_states, keys_of, offered_in, place_name
from ..question import Pointers, Verdict
from ..reading import Read, is_blank, read_arrows
from ..solving import OPTIMAL, solved

_NEVER_FINISHES = Cause(
    "Some arrows are as good as the best for one step, but together they go round and never finish.", "never finishes"
)


@dataclass(frozen=True, kw_only=True)
class PolicyQuestion(LayeredQuestion):
    ask: ClassVar[str] = "policy"
    title: ClassVar[str] = "The optimal policy"

    at: Chosen = ()

    def check(self, problem: Problem) -> None:
        problem = self.about(problem)
        for state in self._states(problem):
            if len(offered_in(problem, state)) < 2:
                raise InputError(f"there is only one action at {place_name(problem, state)}, so nothing to choose")

    def wording(self, problem: Problem, notation: Notation) -> str:
        problem = self.about(problem)
        where = in_places(problem, self._states(problem) if self.at else None)
        together = ", so long as together they earn the optimal values" if _may_go_round(problem) else ""
        return f"Give an optimal action {where}. Where actions tie, any one of them will do{together}."

    def form(self, problem: Problem, notation: Notation) -> ArrowsInPlaces:
        problem = self.about(problem)
        states = self._states(problem).tolist()
        return ArrowsInPlaces({problem.states.key(state): offered_in(problem, state) for state in states})

    def key(self, problem: Problem, progress: Progress) -> Answer:
        problem = self.about(problem)
        policy = solved(problem, OPTIMAL, None, progress).policy
        if self.at:
            policy = policy.copy()
            policy[~np.isin(problem.states.layout(), self._states(problem))] = None
        return problem.world.by_place(policy.tolist())

    def mark(self, problem: Problem, answer: Answer, notation: Notation, progress: Progress) -> Verdict:
        problem = self.about(problem)
        if is_blank(answer):
            return unanswered()
        states = self._states(problem)
        try:
            read = read_arrows(problem, answer, states)
        except InputError as error:
            return unreadable(error)
        tally = _tally(solved(problem, OPTIMAL, None, progress), read, states, progress)
        return tally.verdict([place_name(problem, state) for state in states], keys_of(problem, states))

    def warning(self, problem: Problem, progress: Progress) -> str:
        problem = self.about(problem)
        all_tie = _all_tie(solved(problem, OPTIMAL, None, progress), self._states(problem))
        return "Every action is as good as any other." if all_tie.all() and not _may_go_round(problem) else ""

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers(places=self.at)

    def moved(self, moving: Moving) -> Self:
        return replace(self, at=tuple(map(moving.place, self.at)), layer=moving.layer(self.layer))

    def _states(self, problem: Problem) -> Ints:
        return asked_states(problem, self.at, problem.mdp.offered.sum(axis=1) > 1)


def _may_go_round(problem: Problem) -> bool:
    """Whether actions can each be as good as the best, and yet together never finish."""
    return problem.mdp.gamma == 1 and problem.world.horizon is None


def _all_tie(solution: Solution, states: Ints) -> Bools:
    return np.asarray((solution.result.best[states] == solution.problem.mdp.offered[states]).all(axis=1))


def _tally(solution: Solution, read: Read, states: Ints, progress: Progress) -> Tally:
    problem, best = solution.problem, solution.result.best[states]
    places = problem.states.places()[states]
    taken = read.numbers[places] > 0
    empty = np.asarray(~taken.any(axis=1))
    verdicts = Verdicts(solution, Rules(), progress)

    def judged(among: Bools) -> tuple[Table, Bools]:
        only = np.zeros(len(read.numbers), bool)
        only[places[among]] = True
        table = Table(read.numbers, arrows=True, actions=solution.actions, only=only)
        return table, verdicts.finding(attempt_of(problem, table, AnswerKind.POLICY, solution.actions)).wrong

    table, wrong_states = judged(~empty)
    wrong, cause = wrong_states[states], None
    if wrong.any() and not (taken & ~best)[wrong].any():
        cause = _NEVER_FINISHES
    elif wrong.any():
        if not empty.any():
            cause = verdicts.cause(table, attempt_of(problem, table, AnswerKind.POLICY, solution.actions), wrong_states)
        if problem.mdp.gamma == 1:  # the other arrows have so far been judged only one by one
            wrong = wrong | judged(~empty & ~wrong)[1][states]
    return Tally(wrong | empty, empty, _all_tie(solution, states), cause, read.complaint)


KIND = PolicyQuestion
