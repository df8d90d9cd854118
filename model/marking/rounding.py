"""Whether fewer decimals than usual still tell right from wrong on a world."""

from collections.abc import Iterator
from dataclasses import replace

from ..basics.progress import Progress
from .answer import Answer, Attempt, attempt_of
from .headings import AnswerKind
from .judging import Judge
from .mistakes import Mistakes
from .sweeps import iterates

_VISIBLE = 10.01  # times the usual rounding: a difference that a coarser rounding must not hide


class CoarseRounding:
    def __init__(self, judge: Judge, mistakes: Mistakes, progress: Progress) -> None:
        self._judge = judge
        self._mistakes = mistakes
        self._progress = progress
        self._known: dict[tuple[AnswerKind, int], bool] = {}

    def tells_apart(self, kind: AnswerKind, decimals: int) -> bool:
        """Whether every well-known mistake would still be caught, if so few decimals were accepted."""
        if not self._judge.tolerance.is_small_world:
            return True  # among so many states, no mistake stays within the rounding of every one
        if (kind, decimals) not in self._known:
            mistake_passes = any(self._would_pass(attempt, decimals) for attempt in self._mistaken_attempts(kind))
            self._known[kind, decimals] = not (mistake_passes or self._too_few_sweeps_would_pass(kind, decimals))
        return self._known[kind, decimals]

    def _mistaken_attempts(self, kind: AnswerKind) -> Iterator[Attempt]:
        """What a student would hand in after each well-known mistake."""
        problem, mistakes = self._judge.problem, self._mistakes
        judges = [mistake.judge for mistake in (*mistakes.with_common_gammas(), *mistakes.of_the_rules)]
        answers = [_exact_answer(judge, kind) for judge in judges if judge]
        right = _exact_answer(self._judge, kind)
        answers += [right.rearranged(places) for places in mistakes.arrangements.values()]
        for answer in answers:
            attempt = attempt_of(problem, answer, kind, problem.mdp.actions)
            yield replace(attempt, covered=attempt.covered & self._judge.choosing)

    def _would_pass(self, mistaken: Attempt, decimals: int) -> bool:
        judge = self._judge
        if judge.judge_numbers(mistaken).is_right:
            return False  # on this world, it makes no difference
        if judge.judge_numbers(mistaken, decimals).is_right:
            return True
        is_visible = judge.errors(mistaken).max() > _VISIBLE * judge.tolerance.half_a_digit
        rounded = replace(mistaken, figures=mistaken.figures.round(decimals))
        return bool(is_visible and judge.judge_numbers(rounded, decimals).is_right)

    def _too_few_sweeps_would_pass(self, kind: AnswerKind, decimals: int) -> bool:
        judge, tolerance = self._judge, self._judge.tolerance
        usual = tolerance.rounding(kind) + tolerance.leftover(kind)
        coarse = tolerance.when_rounded(kind, decimals, usual)
        for in_place in (False, True):
            for figures in iterates(judge, kind, in_place, self._progress):
                errors = judge.errors(Attempt(kind, figures, judge.choosing_in_a_grid))
                is_clearly_wrong = (errors > usual + 2 * tolerance.half_a_digit).any()
                if is_clearly_wrong and (errors <= coarse).all():
                    return True
        return False


def _exact_answer(judge: Judge, kind: AnswerKind) -> Answer:
    solution = judge.solution
    if kind is AnswerKind.VALUES:
        return Answer(solution.values.ravel())
    return Answer(solution.q.reshape(-1, len(solution.actions)), actions=solution.actions)
