"""A set of numbers to show for a world, whether they are exact, half-way through an algorithm, or learned."""

from dataclasses import dataclass

from ..arrays import Bools, Floats
from ..mdp import Problem
from ..solvers import Result


@dataclass(frozen=True, eq=False)
class Figures:
    """By state."""

    problem: Problem
    values: Floats
    q: Floats
    best: Bools  # the actions of the highest Q
    table: Floats  # the policy
    subscript: str  # "*", "π", or a sweep's number
    maximises: bool  # whether a value is its state's highest Q, and not the policy's mean of them
    onward: Floats | None  # the values of targets that `q` was worked out from; `None` if it was learned
    onward_subscript: str = ""  # theirs, if it is another

    @classmethod
    def exact(cls, problem: Problem, result: Result) -> "Figures":
        optimal = result.given is None
        onward = problem.mdp.extended(result.values, result.start_value or 0.0)
        return cls(problem, result.values, result.q, result.best, result.table, "*" if optimal else "π", optimal, onward)
