"""A world's values under one policy, laid out like the world."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.numbers import exact_text, quoted, short
from ..basics.progress import Progress, part, unwatched
from ..mdp import Problem
from ..solvers import Result, solve_mdp
from ..world import AnyWorld, PolicyChoice, PolicyKind, Position
from ..world.display import ShownInNotebooks
from ..world.layer import BEGINNING, Layer
from . import tables as policies
from .given import given_table

# A built-in or own policy by name; a table of chances or of actions; or a function from state to either.
PolicyLike = str | PolicyChoice | ArrayLike | Callable[[int], Any]
GIVEN = "given"  # the name of a policy that came as a table or a function


@dataclass(frozen=True, eq=False, repr=False)
class Solution(ShownInNotebooks):
    """On a grid, each array is rows × columns. For a table world it has one entry a state."""

    problem: Problem
    result: Result  # the same figures by state
    policy_name: str = PolicyKind.OPTIMAL
    sweeps: int | None = None
    layer: Layer = BEGINNING  # which the arrays are for, in a world that has several

    @property
    def world(self) -> AnyWorld:
        return self.problem.world

    @property
    def actions(self) -> tuple[str, ...]:
        return self.problem.mdp.actions

    @property
    def is_given(self) -> bool:
        """Whether its policy came from outside, and is none of the world's."""
        return self.policy_name == GIVEN

    @cached_property
    def values(self) -> Floats:
        """NaN where there is no value."""
        return self.laid_out(self.result.values, np.nan)

    @cached_property
    def q(self) -> Floats:
        """With a last axis over `actions`; NaN where the action is not offered."""
        return self.laid_out(self.result.q, np.nan)

    @cached_property
    def policy(self) -> NDArray[Any]:
        """The name of the action that is followed (of a stochastic policy, the likeliest), or `None`."""
        return np.array([*self.actions, None], object).take(self.laid_out(self.result.action, -1))

    @cached_property
    def best_actions(self) -> NDArray[Any]:
        """Lists of the actions with the highest Q, or `None`."""
        best = self.laid_out(self.result.best, False)
        rows = best.reshape(-1, len(self.actions))
        # A large world has few different ties. Each row's bits become one value, so that each list is made once.
        packed = np.packbits(rows, axis=-1)
        _, examples, which = np.unique(
            packed.view(f"V{packed.shape[-1]}").ravel(), return_index=True, return_inverse=True
        )
        lists = np.empty(len(examples), object)
        for index, row in enumerate(rows[examples]):
            lists[index] = [action for action, tied in zip(self.actions, row, strict=True) if tied] or None
        return lists[which].reshape(best.shape[:-1])

    @property
    def start_value(self) -> float | None:
        """The expected return of an episode; `None` if there is nowhere to start."""
        return self.result.start_value

    @cached_property
    def remarks(self) -> list[str]:
        """Sentences that explain infinite values."""
        remarks = []
        for sign, verb, limit in ((1, "pays", "∞"), (-1, "costs", "−∞")):
            if loops := [loop for loop in self.result.loops if loop.rate * sign > 0]:
                loop = max(loops, key=lambda loop: abs(loop.rate))
                others = f" (one of {len(loops):,} such loops)" if len(loops) > 1 else ""
                remarks.append(
                    f"The loop through {self.problem.mention(int(loop.states[0]))}{others} {verb} "
                    f"{short(abs(loop.rate))} a step for ever, so at γ = 1 its value is {limit}."
                )
        return remarks

    def on_layer(
        self, keys: Iterable[str] | str = (), coins: Iterable[Position] = (), steps_left: int | None = None
    ) -> "Solution":
        """The same, laid out for an agent that holds these keys, has taken these coins and has so many steps left."""
        layer = Layer.of(keys, coins, steps_left)
        self.problem.check_occurs(layer)
        return replace(self, layer=layer.fitted_to(self.world))

    def __repr__(self) -> str:
        layer = f" with {words}" if (words := self.layer.in_words(self.world)) else ""
        return f"<Solution for the {policy_phrase(self.policy_name)}{layer}, start value {self.start_value}>"

    def laid_out(self, by_state: NDArray[Any], missing: object) -> NDArray[Any]:
        """An array whose first axis is over states, with that axis shaped like the world."""
        states = self.problem.states
        layout = states.layout(states.near(self.layer))
        shown = by_state.take(layout, axis=0)
        shown[layout < 0] = missing
        return np.asarray(shown)


def policy_phrase(name: str) -> str:
    """What follows "the": `uniform policy`, `softmax policy (temperature 2)` or `policy "Keep left"`."""
    choice = PolicyChoice.parse(name)
    if choice.kind is None and name != GIVEN:
        return f"policy {quoted(name)}"
    if choice.parameter is None:
        return f"{name} policy"
    parameter = "temperature" if choice.kind is PolicyKind.SOFTMAX else "ε ="
    return f"{choice.name} policy ({parameter} {exact_text(choice.parameter)})"


def solve_problem(
    problem: Problem,
    policy: PolicyLike = "optimal",
    sweeps: int | None = None,
    progress: Progress = unwatched,
    optimum: Result | None = None,
) -> Solution:
    """The values of a policy, converged or after so many sweeps. An `optimum` that is at hand saves solving for it."""
    policy = PolicyChoice.parse(policy) if isinstance(policy, str) else policy
    name = str(policy) if isinstance(policy, PolicyChoice) else GIVEN
    if name == PolicyKind.OPTIMAL:
        known = optimum if sweeps is None else None
        return Solution(problem, known or solve_mdp(problem.mdp, None, sweeps, progress), name, sweeps)
    table = policy_table(problem, policy, part(progress, 0, 0.5), optimum)
    return Solution(problem, solve_mdp(problem.mdp, table, sweeps, part(progress, 0.5, 1)), name, sweeps)


def policy_table(
    problem: Problem, policy: PolicyLike, progress: Progress = unwatched, optimum: Result | None = None
) -> Floats:
    """π(a|s), states × actions, of any kind of policy."""
    mdp = problem.mdp
    policy = PolicyChoice.parse(policy) if isinstance(policy, str) else policy
    if not isinstance(policy, PolicyChoice):
        return given_table(problem, policy, mdp.actions)
    if policy.kind in policies.NEEDS_OPTIMUM:
        return policies.from_optimum(problem, policy, optimum or solve_mdp(mdp, progress=progress))
    if policy.kind is PolicyKind.UNIFORM:
        return policies.uniform(mdp)
    if own := problem.world.own_policy(policy.name):
        return policies.own_table(problem, own)
    names = ", ".join([*PolicyKind, *(own.name for own in problem.world.policies)])
    raise InputError(f"there is no policy {quoted(policy.name)}; choose from {names}")
