"""The well-known mistakes. Each is another problem, whose exact answer is what a student who made it hands in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.errors import LabError
from ..basics.numbers import exact_text
from ..basics.progress import Progress
from ..mdp import Problem, Tag
from ..mdp.counterparts import counterparts
from ..mdp.finite import SLIPPED
from ..policies import tables as policies
from ..policies.solution import GIVEN, Solution
from ..solvers import solve_mdp
from ..world import AnyWorld, PolicyKind
from .forgetting import forgettings, rebuilt
from .judging import Judge

COMMON_GAMMAS = (1.0, 0.99, 0.95, 0.9, 0.8, 0.5)
TRANSPOSED = "It is transposed: rows and columns are swapped."
CONVERGED = "for sweeps that go on until nothing changes"
_TIMINGS = {"enter": "entering", "leave": "leaving"}


class Cause(NamedTuple):
    sentences: str
    label: str  # a few words that are the same for all who made the mistake
    is_layout: bool = False  # the entries are right, but stand in other places or under other actions


@dataclass(frozen=True, eq=False)
class Mistake:
    label: str  # a few words, for counting who made it
    phrase: str  # completes "It is right …"
    problem: Problem
    table: Floats | None  # the policy that is evaluated; `None` for the optimal one
    sweeps: int | None
    tolerance: float | None
    progress: Progress

    @cached_property
    def judge(self) -> Judge | None:
        """For the answer that the mistake leads to, if that can be solved."""
        try:
            result = solve_mdp(self.problem.mdp, self.table, self.sweeps, self.progress)
            name = PolicyKind.OPTIMAL if self.table is None else GIVEN
            return Judge(Solution(self.problem, result, name, self.sweeps), self.tolerance, self.progress)
        except LabError:
            return None


class Mistakes:
    """Those that can be made on one problem. Each is solved once at most, for a whole class."""

    def __init__(self, solution: Solution, tolerance: float | None, progress: Progress) -> None:
        self._tolerance = tolerance
        self._solution = solution
        self._problem = solution.problem
        self._progress = progress
        self._by_gamma: dict[float, Mistake] = {}

    def with_gamma(self, gamma: float) -> Mistake:
        if gamma not in self._by_gamma:
            problem = self._problem
            phrase = "with no discount (γ = 1)" if gamma == 1 else f"for γ = {exact_text(gamma)}"
            changed = Problem(problem.world.replace(gamma=gamma), replace(problem.mdp, gamma=gamma), problem.states)
            self._by_gamma[gamma] = self._mistake("no discount" if gamma == 1 else "another discount", phrase, changed)
        return self._by_gamma[gamma]

    def with_common_gammas(self) -> list[Mistake]:
        return [self.with_gamma(gamma) for gamma in COMMON_GAMMAS if gamma != self._problem.mdp.gamma]

    @cached_property
    def arrangements(self) -> dict[str, Ints]:
        """For each way of laying a grid out wrongly, where the student has each cell."""
        layout = self._problem.states.layout()
        if layout.ndim != 2:
            return {}
        cells = np.arange(layout.size)
        return {
            TRANSPOSED: cells.reshape(layout.shape[::-1]).T.ravel(),
            "It is upside down: row 0 is the top one.": cells.reshape(layout.shape)[::-1].ravel(),
            "It is mirrored: column 0 is the left one.": cells.reshape(layout.shape)[:, ::-1].ravel(),
        }

    @cached_property
    def of_the_rules(self) -> list[Mistake]:
        """The mistakes about the world's rules, apart from the discount."""
        return [
            *self._no_slip(),
            *self._other_policy(),
            *self._other_timing(),
            *self._terminal_reward_twice(),
            *self._all_sweeps(),
            *(self._mistake(*each) for each in forgettings(self._problem, self._progress)),
        ]

    def _no_slip(self) -> Iterator[Mistake]:
        if (self._problem.mdp.tags & SLIPPED.value).any():
            yield self._mistake("no slip", "with no slip", self._rebuilt(self._problem.world.without_slip()))

    def _other_policy(self) -> Iterator[Mistake]:
        for name, table in ((PolicyKind.UNIFORM, policies.uniform(self._problem.mdp)), (PolicyKind.OPTIMAL, None)):
            if name != self._solution.policy_name:
                yield replace(self._mistake(f"the {name} policy", f"for the {name} policy", self._problem), table=table)

    def _other_timing(self) -> Iterator[Mistake]:
        for timing, world in self._problem.world.other_timings().items():
            phrase = f"for the other reward timing, paid on {_TIMINGS[timing]} a cell"
            yield self._mistake("the other reward timing", phrase, self._rebuilt(world))

    def _terminal_reward_twice(self) -> Iterator[Mistake]:
        """Paid on entering, and again as the terminal state's value, which is discounted; or simply doubled."""
        mdp, world = self._problem.mdp, self._problem.world
        on_arrival = self._problem.states.terminal_rewards(mdp)
        is_paid_by_an_exit = (mdp.acting & ~self._problem.states.has_a_choice(mdp)).any()
        if is_paid_by_an_exit:
            on_exit = np.where(mdp.tags & (Tag.GOAL | Tag.HOLE).value, mdp.reward, 0.0)
            # On entering, it may come on top of the step's reward or in its place.
            in_place_of_the_step = np.where(on_arrival != 0, on_arrival - world.step_reward, 0.0)
            extras = [on_arrival, in_place_of_the_step, on_exit]
        else:
            extras = [mdp.gamma * on_arrival, on_arrival]
        for extra in extras:
            if extra.any():
                twice = Problem(world, replace(mdp, reward=mdp.reward + extra), self._problem.states)
                yield self._mistake("terminal rewards twice", "with each terminal reward counted twice", twice)

    def _all_sweeps(self) -> Iterator[Mistake]:
        if self._solution.sweeps is not None:
            yield replace(self._mistake("too many sweeps", CONVERGED, self._problem), sweeps=None)

    def _rebuilt(self, world: AnyWorld) -> Problem:
        return rebuilt(self._problem, world, self._progress)

    def _mistake(self, label: str, phrase: str, problem: Problem) -> Mistake:
        return Mistake(
            label, phrase, problem, self._policy_on(problem), self._solution.sweeps, self._tolerance, self._progress
        )

    def _policy_on(self, problem: Problem) -> Floats | None:
        """The policy that is being evaluated, carried over to a changed problem.

        The other timing has an `exit` more or less. Where the problem has a state that ours has not, it acts as in
        another state at that place.
        """
        own = self._problem
        table = self._solution.result.given
        if table is None or problem.states is own.states:
            return table
        ours = counterparts(problem, own)
        ours = np.where(ours >= 0, ours, own.states.one_at_each_place(own.mdp).ravel()[problem.states.places()])
        by_state = table[ours] * (ours >= 0)[:, None]
        adapted: Floats = np.zeros(problem.mdp.offered.shape)
        shared = min(adapted.shape[1], table.shape[1])
        adapted[:, :shared] = by_state[:, :shared] * problem.mdp.offered[:, :shared]
        return np.where(adapted.any(axis=1, keepdims=True), adapted, policies.uniform(problem.mdp))
