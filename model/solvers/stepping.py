"""Dynamic programming as a textbook does it, one backup at a time."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from ..basics.arrays import Bools, Floats, normalised
from ..basics.progress import Progress
from ..mdp import MDP
from . import solve_mdp
from .result import Result

SWEEPS_A_ROUND = 3  # that policy iteration shows before it finishes an evaluation exactly
_KEPT_FLOATS = 20_000_000  # in the starts of passes that are kept for stepping back


class Method(Enum):
    VALUE_ITERATION = "Value iteration"
    POLICY_EVALUATION = "Policy evaluation"
    POLICY_ITERATION = "Policy iteration"


class Pass(Enum):
    SWEEP = "sweep"
    EXACT = "finish the evaluation exactly"
    IMPROVE = "improve the policy"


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


@dataclass(frozen=True, eq=False)
class _Start:
    """What a pass begins with."""

    values: Floats
    table: Floats | None
    evaluated: Result | None = None


class Stepper:
    """Frames are asked for by position, in any order. One thread at a time may use it."""

    def __init__(self, mdp: MDP, method: Method, in_place: bool, table: Floats, truth: Floats) -> None:
        self.mdp, self.method, self.in_place = mdp, method, in_place
        self.states = np.flatnonzero(mdp.acting)
        self._truth, self._finite = truth, np.isfinite(truth)
        zeros = np.where(mdp.exists, 0.0, np.nan)
        self._starts = {1: _Start(zeros, None if method is Method.VALUE_ITERATION else table)}
        self._errors = [self._error(zeros)]

    def kind(self, number: int) -> Pass:
        if self.method is not Method.POLICY_ITERATION or number == 0:
            return Pass.SWEEP
        return [*[Pass.SWEEP] * SWEEPS_A_ROUND, Pass.EXACT, Pass.IMPROVE][(number - 1) % (SWEEPS_A_ROUND + 2)]

    def length(self, number: int) -> int:
        """How many steps a pass has."""
        return 1 if number == 0 or self.kind(number) is Pass.EXACT else max(len(self.states), 1)

    def frame(self, number: int, cells: int, progress: Progress) -> Frame:
        known = max(kept for kept in self._starts if kept <= max(number, 1))
        start = self._starts[known]
        for passed in range(known, number):
            progress((passed - known) / (number - known))
            start = self._finish(passed, start, progress)
        if number == 0:
            return self._frame(0, 1, start, start, start.values)
        after, read = self._run(number, start, cells, progress)
        if cells == self.length(number):
            self._record(number, after)
        return self._frame(number, cells, start, after, read)

    def _finish(self, number: int, start: _Start, progress: Progress) -> _Start:
        after = self._run(number, start, self.length(number), progress)[0]
        self._record(number, after)
        return after

    def _record(self, number: int, after: _Start) -> None:
        self._errors[number : number + 1] = [self._error(after.values)]
        self._starts[number + 1] = after
        if len(self._starts) > 3 and len(self._starts) * self.mdp.offered.size > _KEPT_FLOATS:
            for dropped in sorted(self._starts)[1:-1:2]:
                del self._starts[dropped]

    def _run(self, number: int, start: _Start, cells: int, progress: Progress) -> tuple[_Start, Floats]:
        """Part of a pass; also the values that it began with."""
        from .horizon import back_up_states

        done = self.states[:cells]
        if self.kind(number) is Pass.EXACT:
            result = solve_mdp(self.mdp, start.table, progress=progress)
            return _Start(result.values, start.table, result), result.values
        if self.kind(number) is Pass.IMPROVE:
            assert start.table is not None and start.evaluated is not None
            table, best = start.table.copy(), start.evaluated.best
            beaten = done[((table[done] > 0) & ~best[done]).any(axis=1)]
            table[beaten] = normalised(best[beaten])
            return replace(start, table=table), start.values
        before = np.where(np.isinf(start.values), 0.0, start.values)
        values = before.copy()
        back_up_states(self.mdp, start.table, done, values if self.in_place else before, values)
        return _Start(values, start.table), before

    def _frame(self, number: int, cells: int, start: _Start, after: _Start, read: Floats) -> Frame:
        from .backups import TIE
        from .horizon import back_up_states, q_from

        mdp, kind, whole = self.mdp, self.kind(number), cells == self.length(number)
        q, best, onward, swept = np.where(mdp.offered, 0.0, np.nan), mdp.offered, None, None
        if exact := after.evaluated:
            q, best, onward = exact.q, exact.best, mdp.extended(read, exact.start_value or 0.0)
        elif number and self.in_place:
            onward, swept = mdp.extended(read), read.copy()
            back_up_states(mdp, start.table, self.states, swept, swept, q)
            top = np.max(q, axis=1, keepdims=True, where=mdp.offered, initial=-np.inf)
            best = q >= top - TIE * np.abs(top)
        elif number:
            onward = mdp.extended(read)
            q, best = q_from(mdp, onward)
        if self.method is Method.POLICY_ITERATION:
            finished = kind is Pass.IMPROVE and np.array_equal(start.table, after.table)  # type: ignore[arg-type]
        else:
            change = np.nanmax(np.abs(after.values - start.values), initial=0.0)
            finished = number > 0 and change <= 1e-10 * np.nanmax(np.abs(after.values), initial=0.0)
        ahead = q_from(mdp, mdp.extended(after.values))[1] if self.method is Method.POLICY_EVALUATION else best
        greedy = normalised(ahead)
        stepped = number > 0 and kind is not Pass.EXACT and len(self.states) > 0
        return Frame(
            number,
            cells,
            kind,
            int(self.states[cells - 1]) if stepped else None,
            after.values,
            onward,
            swept,
            q,
            best,
            greedy if after.table is None else after.table,
            greedy,
            tuple(self._errors[: number + whole]),
            bool(whole and finished),
        )

    def _error(self, values: Floats) -> float:
        return float(np.abs(values[self._finite] - self._truth[self._finite]).max(initial=0.0))
