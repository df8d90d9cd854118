"""A policy from a file or from dictionaries, for the commands and functions that take one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..mdp import Problem
from ..policies import checked_table, uniform
from ..progress import Progress, unwatched
from .answer import Answer, attempt_of
from .collection import collect
from .fitting import Fitter
from .headings import AnswerKind, kind_suggested
from .names import action_order, usual_orders


def policy_from(
    problem: Problem, source: Any, actions: Sequence[str] | None = None, progress: Progress = unwatched
) -> Floats:
    """π(a|s) from anything that `check` reads. A Q table gives its greedy policy."""
    parts = collect(problem, Fitter(problem), source, progress).parts
    readings = [
        reading for part in parts for reading in part.readings if any(_can_be_policy(problem, a) for a in reading)
    ]
    sure = [[a for a in reading if _can_be_policy(problem, a)] for reading in readings if not reading[0].guess]
    if not sure:
        raise InputError(readings[0][0].guess if readings else "it holds no policy and no Q table")
    answer = max((answer for reading in sure for answer in reading), key=lambda answer: _suitability(problem, answer))
    if answer.transposed:
        raise InputError("its rows and columns are swapped")
    order = action_order(problem, actions) if actions else usual_orders(problem)[0]
    attempt = attempt_of(problem, answer, AnswerKind.POLICY, order)
    if attempt.q is None:
        return checked_table(problem, attempt.figures)
    # A state that a learner never saw has no row, and there all its actions tie.
    return np.where(attempt.figures.any(axis=1, keepdims=True), attempt.figures, uniform(problem.mdp))


def _can_be_policy(problem: Problem, answer: Answer) -> bool:
    kinds = answer.possible_kinds(problem)
    if AnswerKind.VALUES in kinds:
        return AnswerKind.POLICY in kinds and kind_suggested(answer.heading) is not AnswerKind.VALUES
    return True


def _suitability(problem: Problem, answer: Answer) -> tuple[bool, ...]:
    """Chances go before the likeliest action beside them, and both before a Q table."""
    is_policy = AnswerKind.POLICY in answer.possible_kinds(problem)
    are_chances = answer.numbers.ndim == 2 and not answer.arrows and kind_suggested(answer.heading) is AnswerKind.POLICY
    return not answer.transposed, not answer.objection, is_policy, are_chances
