"""The value of one action in one place."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field

from ...basics.notation import Notation
from ...basics.progress import Progress
from ...marking.few import Entries, FewNumbers
from ...mdp import Problem
from ...world.policies import StateKey
from ..forms import Numbers
from ..layered import LayeredQuestion
from ..numeric import NumericQuestion
from ..phrases import as_they_start, precision
from ..places import Moving, acting_state_at, action_in, action_name, place_name
from ..question import Pointers
from ..solving import (
    MOST_SWEEPS,
    OPTIMAL,
    about_infinity,
    after_sweeps,
    check_policy,
    is_too_long_to_list,
    mark_of,
    policy_sentence,
    solved,
    sure_moves,
)


@dataclass(frozen=True, kw_only=True)
class QQuestion(NumericQuestion, LayeredQuestion):
    ask: ClassVar[str] = "q"
    title: ClassVar[str] = "One Q"

    at: StateKey
    action: str
    sweeps: Annotated[int, Field(ge=1, le=MOST_SWEEPS)] | None = None
    policy: str = OPTIMAL

    def check(self, problem: Problem) -> None:
        problem = self.about(problem)
        check_policy(problem, self.policy)
        action_in(problem, acting_state_at(problem, self.at), self.action)

    def wording(self, problem: Problem, notation: Notation) -> str:
        problem = self.about(problem)
        place = place_name(problem, acting_state_at(problem, self.at))
        taking = f"the value of taking {action_name(problem, self.action, notation)} at {place}{as_they_start(problem)}"
        if self.sweeps is not None:
            before = notation.v(str(self.sweeps - 1))
            then = f"{after_sweeps(self.policy, self.sweeps)}. It is the backup of {before} for that action"
        else:
            then = "and then acting optimally" if self.policy == OPTIMAL else "and then following π"
        task = f"Find {self.form(problem, notation).labels[0]}: {taking}, {then}."
        policy = policy_sentence(problem, self.policy, notation)
        return f"{task}{policy} {precision(problem.mdp.reward)}{about_infinity(problem, self.sweeps)}"

    def form(self, problem: Problem, notation: Notation) -> Numbers:
        problem = self.about(problem)
        place = problem.states.place_name(acting_state_at(problem, self.at))
        symbol = notation.q(mark_of(self.policy, self.sweeps))
        return Numbers((f"{symbol}({place}, {action_name(problem, self.action, notation)})",))

    def truth(self, problem: Problem, progress: Progress) -> FewNumbers:
        problem = self.about(problem)
        solution = solved(problem, self.policy, self.sweeps, progress)
        return Entries(solution, np.array([acting_state_at(problem, self.at)]), self.action, progress).few_numbers()

    def pointers(self, problem: Problem) -> Pointers:
        problem = self.about(problem)
        if is_too_long_to_list(problem, self.policy):
            return Pointers(places=(self.at,), moves=sure_moves(problem, self.policy))
        return Pointers(places=(self.at,), moves=((self.at, self.action),))

    def moved(self, moving: Moving) -> Self:
        return replace(
            self, at=moving.place(self.at), action=moving.action(self.action), layer=moving.layer(self.layer)
        )


KIND = QQuestion
