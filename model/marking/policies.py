"""A policy from a file or from dictionaries, for the commands and functions that take one."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.errors import InputError
from ..basics.progress import unwatched
from ..mdp import Problem
from ..policies.tables import checked_table, is_q_table, uniform
from .answer import HUGE, Answer, Attempt, attempt_of
from .bellman import implied_values
from .collection import collect
from .fitting import Fitter
from .headings import AnswerKind, kind_suggested
from .names import action_order, usual_orders


def policy_from(
    problem: Problem, source: Any, actions: Sequence[str] | None = None, tell: Callable[[str], None] | None = None
) -> Floats:
    """π(a|s) from anything that `check` reads. A Q table gives its greedy policy. `tell` hears what was assumed."""
    answer = _likeliest_policy(problem, source)
    if answer.transposed:
        raise InputError("its rows and columns are swapped")
    orders = [action_order(problem, actions)] if actions else usual_orders(problem)
    attempt, *others = (attempt_of(problem, answer, AnswerKind.POLICY, order) for order in orders)
    for other in others:
        if attempt.q is None or other.q is None:
            continue
        if fits_far_better(problem, other.q, attempt.q, attempt.covered):
            attempt = other
    if tell and others and attempt.order:
        tell(f"Took the policy's action numbers for {','.join(attempt.order)}; --actions sets another order.")
    if attempt.q is None:
        return checked_table(problem, attempt.figures)
    if not is_q_table(attempt.q[problem.states.has_a_choice(problem.mdp)]):
        return checked_table(problem, np.nan_to_num(attempt.q))  # chances with a slip in them, which this names
    # A state that a learner never saw has no row, and there all its actions tie.
    return np.where(attempt.figures.any(axis=1, keepdims=True), attempt.figures, uniform(problem.mdp))


def _likeliest_policy(problem: Problem, source: Any) -> Answer:
    sure: list[Answer] = []
    guesses = []
    for part in collect(problem, Fitter(problem), source, unwatched).parts:
        for reading in part.readings:
            policies = [answer for answer in reading if _can_be_policy(problem, answer)]
            if policies and reading[0].guess:
                guesses.append(reading[0].guess)
            else:
                sure += policies
    if not sure:
        raise InputError(guesses[0] if guesses else "it holds no policy and no Q table")
    return max(sure, key=lambda answer: _suitability(problem, answer))


def fits_far_better(problem: Problem, q: Floats, other_q: Floats, covered: Bools) -> bool:
    """Even a half-learned Q table has far more Bellman error in the wrong order."""
    return _bellman_error(problem, q, covered) < _bellman_error(problem, other_q, covered) / 2


def _bellman_error(problem: Problem, q: Floats, covered: Bools) -> float:
    from ..solvers.horizon import q_from

    mdp = problem.mdp
    q = q.clip(-HUGE, HUGE)
    values = implied_values(problem, None, Attempt(AnswerKind.Q, q, mdp.acting))
    backed_up, _ = q_from(mdp, mdp.extended(values))
    errors = np.abs(backed_up - q)[covered & problem.states.has_a_choice(mdp)]
    return float(np.nansum(errors))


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
