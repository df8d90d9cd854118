"""Which γ a student may have used."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .answer import Attempt
from .bellman import implied_values, residual, sample_of_states
from .headings import AnswerKind
from .judging import Judge
from .mistakes import Mistake, Mistakes
from .tolerance import WITH_MARGIN, rounding_error

_MOST_DECIMALS = 4
_FEW_STATES = 150  # up to which the world is solved anew for each γ that is tried
_USUAL_LONG_GAMMAS = (0.995, 0.999)
_FAR_OFF = 4  # times the rounding
_VERY_CLOSE = 0.1  # times the rounding
_UNROUNDED = 9  # the decimals that numbers count as having, if they show no rounding


def likely_discounts(judge: Judge, mistakes: Mistakes, attempt: Attempt) -> list[Mistake]:
    """Other discounts to try, the likeliest first."""
    mdp, solution = judge.problem.mdp, judge.solution
    is_small = judge.tolerance.is_small_world
    common = mistakes.with_common_gammas()
    if attempt.kind is AnswerKind.POLICY:
        return common
    if solution.sweeps is None and attempt.covered[mdp.acting].all() and mdp.size > _FEW_STATES:
        table = solution.result.given
        states = sample_of_states(judge, attempt)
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
    gamma = mistake.problem.mdp.gamma
    if gamma == 0:
        return bool(np.nan_to_num(attempt.figures).any())
    if gamma == round(gamma, 2) or gamma in _USUAL_LONG_GAMMAS:
        return True
    rounding = float(judge.tolerance.rounding(attempt.kind).max())
    is_far_off = judge.errors(attempt)[judge.choosing].max() > _FAR_OFF * rounding
    if gamma == round(gamma, 3) and is_far_off:
        return True
    return _distance(mistake, attempt) < _VERY_CLOSE * rounding


def _best_gammas(misfit: Callable[[float], float]) -> list[float]:
    """The γ that fits best with one decimal, then with two, and so on."""
    best = 0.5
    found = []
    for decimals in range(1, _MOST_DECIMALS + 1):
        # Up to nine steps of the new last digit, on each side of the best so far.
        near = sorted({round(best + step * 10.0**-decimals, decimals) for step in range(-9, 10)})
        best = min((gamma for gamma in near if 0 <= gamma <= 1), key=misfit)
        found.append(best)
    return list(dict.fromkeys(found))


def _distance(mistake: Mistake, attempt: Attempt) -> float:
    """The attempt's largest error, if the mistake's answer were the right one."""
    judge = mistake.judge
    return float(judge.errors(attempt)[judge.choosing].max(initial=0.0)) if judge else np.inf


def _excess(mistake: Mistake, attempt: Attempt) -> float:
    """The part of the distance that is not down to the numbers' own rounding, or to value iteration."""
    if mistake.judge is None:
        return np.inf
    tolerance = mistake.judge.tolerance
    tried = range(tolerance.decimals + _MOST_DECIMALS)
    decimals = next((places for places in tried if attempt.is_rounded_to(places)), _UNROUNDED)
    explained = rounding_error(decimals) + float(tolerance.leftover(attempt.kind).max())
    return max(_distance(mistake, attempt) - WITH_MARGIN * explained, 0.0)
