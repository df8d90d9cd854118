"""Everything that the editor keeps live for a world: the optimum, the chosen policy, and what to point out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.cores import meanwhile
from ..basics.progress import Progress, part
from ..mdp import Problem, build
from ..policies.solution import PolicyLike, Solution, solve_problem
from ..solvers import Result, solve_mdp
from ..world import AnyWorld, as_grid
from ..world.kinds import GOALS, among
from .figures import Figures
from .reach import Reach, access_of, reach_of

_MANY_STATES = 5000


@dataclass(frozen=True, eq=False)
class Loss:
    """A policy against the optimum."""

    by_state: Floats
    at_start: float | None
    mistakes: Bools  # states × actions: what the policy does that costs it


@dataclass(frozen=True, eq=False)
class Study:
    solution: Solution  # of the world's chosen policy
    optimum: Result
    figures: Figures
    loss: Loss | None  # `None` when the optimum itself is chosen
    reach: Reach

    @property
    def problem(self) -> Problem:
        return self.solution.problem

    @property
    def world(self) -> AnyWorld:
        return self.problem.world

    def renamed(self, problem: Problem) -> "Study":
        """For a problem with the same dynamics."""
        solution, figures = replace(self.solution, problem=problem), replace(self.figures, problem=problem)
        return replace(self, solution=solution, figures=figures)

    def acts_like(self, other: "Study") -> bool:
        """Whether at most names differ, so that both give the same episodes."""
        return self.problem.mdp is other.problem.mdp and self.figures.table is other.figures.table


def study(world: AnyWorld, progress: Progress, earlier: Study | None = None) -> Study:
    """Solve a world. An `earlier` study saves what a change of names, of policy or of γ leaves true."""
    if not (earlier and world.same_dynamics(earlier.world, but_for="gamma")):
        return study_of(build(world, part(progress, 0, 0.1)), world.policy, part(progress, 0.1, 1))
    if world.gamma != earlier.world.gamma:
        problem = earlier.problem.discounted_by(world.gamma, part(progress, 0, 0.1)).renamed(world)
        return study_of(problem, world.policy, part(progress, 0.1, 1), alike=earlier.reach)
    problem = earlier.problem.renamed(world)
    if world.same_policy(earlier.world):
        return earlier.renamed(problem)
    return study_of(problem, world.policy, progress, earlier.optimum, alike=earlier.reach)


def study_after_edit(world: AnyWorld, progress: Progress, earlier: Study | None) -> Study:
    """A stroke of the brush leaves most values of a large map as they were, so sweeps start from those.

    The last digits then depend on the edits that led here, so what must be repeatable uses `study`.
    """
    if not (earlier and _is_repainted(world, earlier.world)):
        return study(world, progress, earlier)
    problem = build(world, part(progress, 0, 0.1))
    return study_of(problem, world.policy, part(progress, 0.1, 1), guess=earlier.optimum.values)


def _is_repainted(world: AnyWorld, earlier: AnyWorld) -> bool:
    """Only the map differs, and not in its goals. Another goal, γ or reward moves every value, and is no help."""
    now, then = as_grid(world), as_grid(earlier)
    if not (now and then and now.same_states(then)) or now.remembers or np.array_equal(now.grid, then.grid):
        return False
    goals = among(now.grid, GOALS)
    return bool(goals.any() and (goals == among(then.grid, GOALS)).all() and now.same_dynamics(then, but_for="grid"))


def study_of(
    problem: Problem,
    policy: PolicyLike,
    progress: Progress,
    optimum: Result | None = None,
    guess: Floats | None = None,
    alike: Reach | None = None,
) -> Study:
    """`alike` is the reach of any policy in a problem with the same moves."""
    # What can be reached at all needs no values, so a second core finds it meanwhile.
    with meanwhile(partial(access_of, problem.mdp, alike), is_worth_a_thread=problem.mdp.size > _MANY_STATES) as access:
        optimum = optimum or solve_mdp(problem.mdp, progress=part(progress, 0, 0.8), guess=guess)
        solution = solve_problem(problem, policy, None, part(progress, 0.8, 1), optimum)
        result = solution.result
        reach = reach_of(problem.mdp, result.table, access())
    loss = None if result is optimum else loss_of(optimum, result)
    return Study(solution, optimum, Figures.exact(problem, result), loss, reach)


def loss_of(optimum: Result, result: Result) -> Loss:
    def shortfall(best: Floats, actual: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            lost = np.where(best == actual, 0.0, best - actual)
        noise = 1e-9 * np.abs(np.nan_to_num(best, posinf=0, neginf=0)) + optimum.error_bound + result.error_bound
        return np.where(lost <= noise, 0.0, lost)

    by_state = shortfall(optimum.values, result.values)
    taken = (result.table > 0) & (by_state > 0)[:, None]
    mistakes = taken & ~optimum.best
    if not mistakes.any():  # at γ = 1, moves can tie with finishing and yet never finish
        mistakes = taken & (optimum.table == 0)
    starts = np.array([optimum.start_value, result.start_value], np.float64)
    return Loss(by_state, None if optimum.start_value is None else float(shortfall(*starts)), mistakes)
