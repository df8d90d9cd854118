"""Dynamic programming as in Sutton and Barto's chapter 4, to be watched one backup at a time.

Each algorithm yields its `Estimate` after every pass over the states, and says when its stopping rule is met.
A `Stepper` turns those into the frames that the window shows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, normalised
from ..basics.progress import Progress
from ..mdp import MDP
from . import solve_mdp
from .replay import Replay
from .result import TIE, Result

SWEEPS_A_ROUND = 3  # that policy iteration shows before it finishes an evaluation exactly
_THETA = 1e-10  # the book's θ, as a share of the largest value
_KEPT_FLOATS = 20_000_000  # in the estimates that are kept for stepping back


@dataclass(frozen=True, eq=False)
class Estimate:
    """What an algorithm holds between two passes."""

    values: Floats  # V(s)
    policy: Floats | None  # π(a|s); value iteration has none
    evaluation: Result | None = None  # if `values` come from an exact evaluation
    finished: bool = False


def value_iteration(mdp: MDP, values: Floats, in_place: bool) -> Iterator[Estimate]:
    """Section 4.4: V(s) ← maxₐ Σ p(s′, r | s, a) [r + γ V(s′)]."""
    while True:
        old_values = values
        values = sweep(mdp, old_values, None, in_place)
        yield Estimate(values, None, finished=has_converged(old_values, values))


def policy_evaluation(mdp: MDP, values: Floats, policy: Floats, in_place: bool) -> Iterator[Estimate]:
    """Section 4.1: V(s) ← Σₐ π(a|s) Σ p(s′, r | s, a) [r + γ V(s′)]."""
    while True:
        old_values = values
        values = sweep(mdp, old_values, policy, in_place)
        yield Estimate(values, policy, finished=has_converged(old_values, values))


def policy_iteration(
    mdp: MDP, values: Floats, policy: Floats, in_place: bool, progress: Progress
) -> Iterator[Estimate]:
    """Section 4.3: evaluate the policy, make it greedy for its own values, and repeat until it is stable."""
    while True:
        # Policy evaluation. A few sweeps show the idea, and the exact solver spares us the rest.
        for _ in range(SWEEPS_A_ROUND):
            values = sweep(mdp, values, policy, in_place)
            yield Estimate(values, policy)
        evaluation = solve_mdp(mdp, policy, progress=progress)
        values = evaluation.values
        yield Estimate(values, policy, evaluation)

        # Policy improvement.
        old_policy = policy
        policy = improved(old_policy, evaluation.best)
        policy_stable = np.array_equal(old_policy, policy)
        yield Estimate(values, policy, evaluation, finished=policy_stable)


def sweep(mdp: MDP, values: Floats, policy: Floats | None, in_place: bool) -> Floats:
    """The values after one Bellman backup of every state: for `policy`, or with none, for the best action.

    A backup in place reads the new values of the states before it. A synchronous one reads only old values.
    """
    from .horizon import back_up_states

    old_values = _without_infinities(values)
    new_values = old_values.copy()
    source = new_values if in_place else old_values
    back_up_states(mdp, policy, np.flatnonzero(mdp.acting), source, new_values)
    return new_values


def has_converged(old_values: Floats, values: Floats) -> bool:
    """The book's Δ < θ."""
    delta = np.nanmax(np.abs(values - old_values), initial=0.0)
    return bool(delta <= _THETA * np.nanmax(np.abs(values), initial=0.0))


def improved(policy: Floats, greedy_actions: Bools) -> Floats:
    """A greedy policy. A state that is greedy already is left alone, or ties could swap for ever (exercise 4.4)."""
    takes_a_worse_action = ((policy > 0) & ~greedy_actions).any(axis=1)
    new_policy = policy.copy()
    new_policy[takes_a_worse_action] = normalised(greedy_actions[takes_a_worse_action])
    return new_policy


def _without_infinities(values: Floats) -> Floats:
    """At γ = 1 a policy can be worth ±∞. No sweep would bring that back, so the next one starts there from 0."""
    return np.where(np.isinf(values), 0.0, values)


class Method(Enum):
    VALUE_ITERATION = "Value iteration"
    POLICY_EVALUATION = "Policy evaluation"
    POLICY_ITERATION = "Policy iteration"


class Pass(Enum):
    SWEEP = "sweep"
    EXACT = "finish the evaluation exactly"
    IMPROVE = "improve the policy"


# What each algorithm yields in one round of its main loop.
_FIRST_SWEEPS = 3  # they are kept to compare later ones with, as in the book's Figure 4.3
_ROUNDS = {
    Method.VALUE_ITERATION: [Pass.SWEEP],
    Method.POLICY_EVALUATION: [Pass.SWEEP],
    Method.POLICY_ITERATION: [Pass.SWEEP] * SWEEPS_A_ROUND + [Pass.EXACT, Pass.IMPROVE],
}


@dataclass(frozen=True, eq=False)
class Frame:
    """The algorithm after `cells` backups of pass `number`. Pass 0 is the beginning."""

    number: int
    cells: int
    kind: Pass
    state: int | None  # the one that was just backed up
    values: Floats
    onward: Floats | None  # the values of targets before this pass; `None` at the beginning
    swept: Floats | None  # in place, the values after it, which a backup reads of the states before its own
    q: Floats  # as each state's backup in this pass finds it
    best: Bools
    table: Floats
    greedy: Floats  # the policy that is greedy for `values`, with ties shared
    errors: tuple[float, ...]  # the largest error of a finite value, after each whole pass from 0
    finished: bool
    first_sweeps: tuple[Floats, ...] = ()  # the values after each, as far as they came before this pass


class _Lookahead(NamedTuple):
    """What the backups of one pass read and find. The fields are as in `Frame`."""

    q: Floats
    best: Bools
    onward: Floats | None = None
    swept: Floats | None = None


class Stepper:
    """Frames are asked for by position, in any order. One thread at a time may use it."""

    def __init__(self, mdp: MDP, method: Method, in_place: bool, table: Floats, truth: Floats) -> None:
        """`table` is the policy to evaluate or to start from, and errors are measured against `truth`."""
        self.mdp, self.method, self.in_place = mdp, method, in_place
        self.states = np.flatnonzero(mdp.acting)
        self._truth, self._finite = truth, np.isfinite(truth)
        zeros = np.where(mdp.exists, 0.0, np.nan)
        beginning = Estimate(zeros, None if method is Method.VALUE_ITERATION else table)
        self._errors = [self._error(zeros)]
        self._first_sweeps: list[Floats] = []
        capacity = max(_KEPT_FLOATS // max(mdp.offered.size, 1), 3)
        self._replay = Replay(beginning, self._resume, len(_ROUNDS[method]), capacity)

    def kind(self, number: int) -> Pass:
        passes = _ROUNDS[self.method]
        return passes[(number - 1) % len(passes)] if number > 0 else Pass.SWEEP

    def length(self, number: int) -> int:
        """How many steps a pass has."""
        return len(self.states) if self._goes_state_by_state(number) else 1

    def frame(self, number: int, cells: int, progress: Progress) -> Frame:
        before = self._replay.after(max(number - 1, 0), progress)
        after = self._replay.after(number, progress)
        is_whole = number == 0 or cells == self.length(number)
        now = after if is_whole else self._part_way(number, cells, before, after)
        lookahead = self._lookahead(number, before, after)
        greedy = self._greedy_policy(now.values, lookahead)
        whole_passes = number if is_whole else number - 1
        return Frame(
            number=number,
            cells=cells if number > 0 else 1,
            kind=self.kind(number),
            state=int(self.states[cells - 1]) if self._goes_state_by_state(number) else None,
            values=now.values,
            onward=lookahead.onward,
            swept=lookahead.swept,
            q=lookahead.q,
            best=lookahead.best,
            table=greedy if now.policy is None else now.policy,
            greedy=greedy,
            errors=tuple(self._errors[: whole_passes + 1]),
            finished=now.finished,
            first_sweeps=tuple(self._first_sweeps[: max(number - 1, 0)]),
        )

    def _goes_state_by_state(self, number: int) -> bool:
        return number > 0 and self.kind(number) is not Pass.EXACT and len(self.states) > 0

    def _resume(self, passes_done: int, start: Estimate, progress: Progress) -> Iterator[Estimate]:
        """Run the algorithm on from `start`, noting its error after each pass."""
        if start.policy is None:
            run = value_iteration(self.mdp, start.values, self.in_place)
        elif self.method is Method.POLICY_EVALUATION:
            run = policy_evaluation(self.mdp, start.values, start.policy, self.in_place)
        else:
            run = policy_iteration(self.mdp, start.values, start.policy, self.in_place, progress)
        for number, estimate in enumerate(run, passes_done + 1):
            if number == len(self._errors):
                self._errors.append(self._error(estimate.values))
                if number <= _FIRST_SWEEPS and self.method is not Method.POLICY_ITERATION:
                    self._first_sweeps.append(estimate.values)
            yield estimate

    def _part_way(self, number: int, cells: int, before: Estimate, after: Estimate) -> Estimate:
        """A pass changes each state once: so the first `cells` states are as after it, and the rest as before."""
        done = self.states[:cells]
        if self.kind(number) is Pass.IMPROVE:
            assert before.policy is not None and after.policy is not None
            policy = before.policy.copy()
            policy[done] = after.policy[done]
            return replace(before, policy=policy)
        values = _without_infinities(before.values)
        values[done] = after.values[done]
        return Estimate(values, before.policy)

    def _lookahead(self, number: int, before: Estimate, after: Estimate) -> _Lookahead:
        from .horizon import back_up_states, q_from

        mdp = self.mdp
        if exact := after.evaluation:
            return _Lookahead(exact.q, exact.best, mdp.extended(exact.values, exact.start_value or 0.0))
        q = np.where(mdp.offered, 0.0, np.nan)
        if number == 0:
            return _Lookahead(q, mdp.offered)
        old_values = _without_infinities(before.values)
        onward = mdp.extended(old_values)
        if not self.in_place:
            q, best = q_from(mdp, onward)
            return _Lookahead(q, best, onward)
        # In place, every state reads other values, so the sweep is made again to see each Q as it was found.
        swept = old_values.copy()
        back_up_states(mdp, before.policy, self.states, swept, swept, q)
        highest = np.max(q, axis=1, keepdims=True, where=mdp.offered, initial=-np.inf)
        return _Lookahead(q, q >= highest - TIE * np.abs(highest), onward, swept)

    def _greedy_policy(self, values: Floats, lookahead: _Lookahead) -> Floats:
        from .horizon import q_from

        if self.method is not Method.POLICY_EVALUATION:
            return normalised(lookahead.best)
        # As in the book's figure 4.1: greedy for the values on show, not for those that they were backed up from.
        _, best = q_from(self.mdp, self.mdp.extended(values))
        return normalised(best)

    def _error(self, values: Floats) -> float:
        return float(np.abs(values[self._finite] - self._truth[self._finite]).max(initial=0.0))
