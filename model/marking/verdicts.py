"""The mark for an answer whose kind is settled: its verdict, and the remark that explains it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.errors import InputError
from ..basics.notation import PLAIN, Notation
from ..basics.numbers import short
from ..basics.progress import Progress
from ..policies.solution import Solution, policy_phrase
from .answer import Answer, Attempt, attempt_of
from .diagnosing import Diagnosis
from .headings import AnswerKind
from .judging import Finding, Judge
from .mark import Mark
from .mistakes import Cause, Mistakes
from .names import action_order, usual_orders
from .rounding import CoarseRounding
from .tolerance import RELATIVE_NOISE, more_decimals


@dataclass(frozen=True)
class Rules:
    """What the teacher says of the answers. `None` leaves a thing to the defaults."""

    actions: Sequence[str] | None = None  # what action numbers stand for
    tolerance: float | None = None
    kind: str | None = None
    earns: float | None = None  # the share of the optimum that a policy must earn from the start
    notation: Notation = PLAIN  # for the actions' names in remarks

    def __post_init__(self) -> None:
        if self.tolerance is not None and not self.tolerance >= 0:
            raise InputError(f"tolerance is {self.tolerance:g}; it must be 0 or more")
        if self.kind not in (None, *AnswerKind):
            raise InputError(f"kind is {self.kind}; it must be one of {', '.join(AnswerKind)}")
        if self.earns is not None and not 0 < self.earns <= 1:
            raise InputError(f"earns is {self.earns:g}; it must be a share above 0 and up to 1, such as 0.95")
        if self.earns is not None and self.kind not in (None, AnswerKind.POLICY):
            raise InputError(f"earns is for policies, and kind is {self.kind}")

    @property
    def wanted_kind(self) -> AnswerKind | None:
        if self.earns is not None:
            return AnswerKind.POLICY
        return AnswerKind(self.kind) if self.kind else None


class Verdicts:
    def __init__(self, solution: Solution, rules: Rules, progress: Progress) -> None:
        self._is_optimum = solution.result.given is None and solution.sweeps is None
        if rules.earns is not None and not self._is_optimum:
            raise InputError("earns compares a policy with the optimal one, so it goes with neither policy nor sweeps")
        if rules.earns is not None and solution.start_value is None:
            raise InputError("earns goes by the value of the start, and this world has nowhere to start")
        self._solution = solution
        self._problem = solution.problem
        self._rules = rules
        self._orders = [action_order(self._problem, rules.actions)] if rules.actions else usual_orders(self._problem)
        self.judge = Judge(solution, rules.tolerance, progress, rules.notation)
        mistakes = Mistakes(solution, rules.tolerance, progress)
        self._diagnosis = Diagnosis(self.judge, mistakes, self._orders, progress)
        self._rounding = CoarseRounding(self.judge, mistakes, progress)

    def mark(self, answer: Answer, kind: AnswerKind) -> Mark:
        tried = self._in_each_order(answer, kind)
        if self._rules.earns is not None:
            return self._by_earnings(answer, tried, self._rules.earns)
        attempt, finding = min(tried, key=_states_wrong)
        mark = _mark_of(attempt, finding)
        if finding.is_right:
            return replace(self._with_earnings(mark), remark=_joined(*self._assumptions(answer, attempt)))
        if kind is AnswerKind.POLICY and self._solution.result.given is not None:
            asked_for = policy_phrase(self._solution.policy_name)
            raise InputError(f"it is a policy, but the values of the {asked_for} are asked for")
        cause = self.cause(answer, attempt, finding.wrong)
        if cause and cause.is_layout:
            return replace(mark, remark=cause.sentences, has_cause=True)
        mark = self._with_earnings(mark)
        if cause is None:
            what_is_wrong = finding.worst
        elif kind is AnswerKind.POLICY:
            what_is_wrong = _joined(finding.worst, cause.sentences)
        else:
            what_is_wrong = cause.sentences
        assumptions = [] if cause else self._assumptions(answer, attempt)
        coarse = self.too_coarse(attempt) if cause is None or self.judge.fits(attempt) else ""
        remark = _joined(what_is_wrong, coarse, _earnings(mark), *assumptions)
        return replace(mark, remark=remark, has_cause=cause is not None)

    def cause(self, answer: Answer, attempt: Attempt, wrong: Bools) -> Cause | None:
        return self._diagnosis.cause(answer, attempt, wrong)

    def _in_each_order(self, answer: Answer, kind: AnswerKind) -> list[tuple[Attempt, Finding]]:
        tried = []
        for order in self._orders:
            attempt = attempt_of(self._problem, answer, kind, order)
            finding = self.finding(attempt)
            tried.append((attempt, finding))
            if attempt.order is None or finding.is_right:
                break
        return tried

    def finding(self, attempt: Attempt) -> Finding:
        """The judge's finding, or a milder one where the student's rounding accounts for the difference."""
        finding = self.judge.judge(attempt)
        if finding.is_right:
            return finding
        if attempt.q is not None:
            return self._with_ties_from_rounding(attempt, attempt.q) or finding
        if attempt.kind is AnswerKind.POLICY or self._rules.tolerance is not None:
            return finding
        for decimals in self.judge.tolerance.fewer_decimals(attempt.kind):
            coarser = self.judge.judge_numbers(attempt, decimals)
            matters = coarser.is_right or attempt.is_rounded_to(decimals)
            if matters and self._rounding.tells_apart(attempt.kind, decimals):
                finding = coarser
            if finding.is_right:
                break
        return finding

    def _with_ties_from_rounding(self, attempt: Attempt, q: Floats) -> Finding | None:
        """Rounding a right Q table can tie a worse action with the best. That is no fault of its greedy policy."""
        best_taken = (attempt.figures > 0) & self._solution.result.best
        if not best_taken[attempt.covered & self.judge.choosing].any(axis=1).all():
            return None
        as_q = self.finding(replace(attempt, kind=AnswerKind.Q, figures=q, q=None))
        return as_q if as_q.is_right else None

    def too_coarse(self, attempt: Attempt) -> str:
        """A sentence for an answer that is the truth, but rounded to too few decimals."""
        usual = self.judge.tolerance.decimals
        if attempt.kind is AnswerKind.POLICY or self._rules.tolerance is not None:
            return ""
        for decimals in (usual - 1, usual - 2):
            is_rounded_truth = attempt.is_rounded_to(decimals) and self.judge.judge_numbers(attempt, decimals).is_right
            if is_rounded_truth and np.nan_to_num(attempt.figures).any():
                return more_decimals(usual)
        return ""

    def _assumptions(self, answer: Answer, attempt: Attempt) -> list[str]:
        sentences = [answer.note]
        if attempt.q is not None:
            sentences.append("It is a Q table, marked by its greedy policy.")
        if attempt.order and len(self._orders) > 1:
            sentences.append(f"Its actions are taken in the order {','.join(self.judge.named(attempt.order))}.")
        return sentences

    def _with_earnings(self, mark: Mark) -> Mark:
        attempt = mark.attempt
        if not (self._is_optimum and attempt and attempt.kind is AnswerKind.POLICY):
            return mark
        if not attempt.covered[self._problem.mdp.acting].all():
            return mark
        return replace(mark, earns=self.judge.evaluate(attempt).start_value, optimum=self._solution.start_value)

    def _by_earnings(self, answer: Answer, tried: list[tuple[Attempt, Finding]], share: float) -> Mark:
        marks = [self._with_earnings(_mark_of(*each)) for each in tried]
        mark = max(marks, key=_earnings_then_accuracy)
        if mark.earns is None or mark.optimum is None or mark.attempt is None:
            layer = self._problem.layer_in_words
            raise InputError(f"one grid has only the actions with {layer}, so what it earns is unknown")
        size = abs(mark.optimum) if np.isfinite(mark.optimum) else 0.0
        needed = mark.optimum - (1 - share) * size  # so 0.95 of a negative optimum is 5% worse too
        passed = mark.earns >= needed - RELATIVE_NOISE * size
        shortfall = "" if passed else f"It needs {short(needed)}."
        remark = _joined(_earnings(mark), shortfall, *self._assumptions(answer, mark.attempt))
        return replace(mark, passed=passed, remark=remark)


def _states_wrong(judged: tuple[Attempt, Finding]) -> int:
    _, finding = judged
    return int(finding.wrong.sum())


def _earnings_then_accuracy(mark: Mark) -> tuple[float, int]:
    earns = -np.inf if mark.earns is None else mark.earns
    return earns, -mark.mistakes


def _mark_of(attempt: Attempt, finding: Finding) -> Mark:
    return Mark(attempt=attempt, passed=finding.is_right, wrong=finding.wrong, checked=int(finding.checked.sum()))


def _earnings(mark: Mark) -> str:
    if mark.earns is None or mark.optimum is None:
        return ""
    return f"From the start it earns {short(mark.earns)}, and the optimum is {short(mark.optimum)}."


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
