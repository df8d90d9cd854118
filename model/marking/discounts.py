"""Which γ a student may have used."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .answer import Attempt
from .bellman import implied_values, residual, sample_of_states
from .headings import AnswerKind
from .judging import Judge
from .mistakes import Mistake, Mistakes

_MOST_DECIMALS = 4
_FEW_STATES = 150


def likely_discounts(judge: Judge, mistakes: Mistakes, attempt: Attempt) -> list[Mistake]:
    """Other discounts to try, the likeliest first."""
    mdp, solution, is_small = judge.problem.mdp, judge.solution, judge.tolerance.is_small_world
    common = mistakes.with_common_gammas()
    if attempt.kind is AnswerKind.POLICY:
        return common
    if solution.sweeps is None and attempt.covered[mdp.acting].all() and mdp.size > _FEW_STATES:
        table, states = solution.result.given, sample_of_states(judge, attempt)
        values = implied_values(judge.problem, table, attempt)
        fitted = _best_gammas(lambda gamma: residual(replace(mdp, gamma=gamma), table, values, states))
    elif is_small:  # solving for each γ is surer, and needs no Bellman equation to hold among the numbers
        fitted = _best_gammas(lambda gamma: _distance(mistakes.with_gamma(gamma), attempt))
    else:
        return common[:1]
    candidates = [mistakes.with_gamma(gamma) for gamma in fitted if gamma != mdp.gamma]
    if not is_small:
        return candidates
    candidates = [mistake for mistake in candidates if _is_believable(mistake, judge, attempt)]
    # Several may fit. Unless the numbers are precise enough to choose, the order here puts the roundest first.
    return sorted(dict.fromkeys(common + candidates), key=lambda mistake: _excess(mistake, attempt))


def _is_believable(mistake: Mistake, judge: Judge, attempt: Attempt) -> bool:
    """Some γ of many digits fits almost any small error, and γ = 0 fits an answer that was never begun."""
    gamma, rounding = mistake.problem.mdp.gamma, float(judge.tolerance.rounding(attempt.kind).max())
    if gamma == round(gamma, 2) or gamma in (0.995, 0.999):
        return gamma > 0 or bool(np.nan_to_num(attempt.figures).any())
    is_far_off = judge.errors(attempt)[judge.choosing].max() > 4 * rounding
    return bool(gamma == round(gamma, 3) and is_far_off) or _distance(mistake, attempt) < rounding / 10


def _best_gammas(misfit: Callable[[float], float]) -> list[float]:
    """The γ that fits best with one decimal, then with two, and so on."""
    found = [0.5]
    for decimals in range(1, _MOST_DECIMALS + 1):
        near = sorted({round(found[-1] + step * 10.0**-decimals, decimals) for step in range(-9, 10)})
        found.append(min((gamma for gamma in near if 0 <= gamma <= 1), key=misfit))
    return list(dict.fromkeys(found[1:]))


def _distance(mistake: Mistake, attempt: Attempt) -> float:
    judge = mistake.judge
    return float(judge.errors(attempt)[judge.choosing].max(initial=0.0)) if judge else np.inf


def _excess(mistake: Mistake, attempt: Attempt) -> float:
    """The part of the distance that is not down to the numbers' own rounding, or to value iteration."""
    if mistake.judge is None:
        return np.inf
    tolerance = mistake.judge.tolerance
    decimals = next((places for places in range(tolerance.decimals + 4) if attempt.is_rounded_to(places)), 9)
    explained = 0.5 * 10.0**-decimals + float(tolerance.leftover(attempt.kind).max())
    return max(_distance(mistake, attempt) - 1.001 * explained, 0.0)
