"""A marked answer as figures for the canvas, and in words for the inspector."""

from dataclasses import replace

import numpy as np

from ..basics.notation import Notation
from ..basics.numbers import short
from ..marking import AnswerKind, Mark
from ..policies.solution import Solution
from .figures import Figures
from .own_figures import figures_of

_MOST_ACTIONS_NAMED = 9


def students_figures(solution: Solution, mark: Mark) -> Figures | None:
    """The student's own numbers or arrows. What the answer does not give is blank."""
    if (attempt := mark.attempt) is None:
        return None
    blank = 0.0 if attempt.kind is AnswerKind.POLICY else np.nan
    given = np.where(attempt.covered[:, None], attempt.figures, blank)
    return figures_of(solution.problem, [replace(attempt, figures=given)])


def state_remark(solution: Solution, mark: Mark, notation: Notation, state: int) -> str:
    """What the student gave for a state, beside the exact answer, with the digits that the verdict rests on."""
    attempt, result, mdp = mark.attempt, solution.result, solution.problem.mdp
    if attempt is None or mark.wrong is None or not (attempt.covered[state] and mdp.acting[state]):
        return "Nothing is asked for here."
    verdict = "Wrong." if mark.wrong[state] else "Right."
    given, actions = attempt.figures[state], np.array(solution.problem.action_names(notation))
    if attempt.kind is AnswerKind.VALUES:
        gave = "no number" if np.isnan(given[0]) else short(given[0], 6)
        return f"{verdict} The answer has {gave}, and the exact value is {short(result.values[state], 6)}."
    if attempt.kind is AnswerKind.Q:
        offered = np.flatnonzero(mdp.offered[state])[:_MOST_ACTIONS_NAMED]
        exact = [f"{actions[action]} {short(result.q[state, action])}" for action in offered]
        return f"{verdict} The exact Qs are {', '.join(exact)}."
    taken = " or ".join(actions[given > 0][:_MOST_ACTIONS_NAMED])
    best = " or ".join(actions[result.best[state]][:_MOST_ACTIONS_NAMED])
    return f"{verdict} The answer has {taken or 'no action'}, and the best is {best}."
