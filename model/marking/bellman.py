"""How well a student's numbers satisfy a Bellman equation. That takes one backup, where solving takes many."""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..mdp import MDP, Problem
from .answer import HUGE, Attempt
from .headings import AnswerKind
from .judging import Judge

_SAMPLE_SIZE = 300


def implied_values(problem: Problem, table: Floats | None, attempt: Attempt) -> Floats:
    """The state values that values or Qs imply, under the policy `table` or the greedy one."""
    from ..solvers.horizon import back_up_states

    mdp = problem.mdp
    figures = attempt.figures.clip(-HUGE, HUGE)
    if attempt.kind is AnswerKind.VALUES:
        values = np.nan_to_num(figures[:, 0])
    elif table is None:
        q = np.where(mdp.offered & ~np.isnan(figures), figures, -np.inf)
        values = np.nan_to_num(q.max(axis=1), neginf=0)
    else:
        values = (np.nan_to_num(figures) * table).sum(axis=1)
    values[~mdp.acting] = 0
    # A goal that only offers its exit is worth what that pays, whatever the student wrote there.
    exit_states = np.flatnonzero(mdp.acting & ~problem.states.has_a_choice(mdp))
    back_up_states(mdp, None, exit_states, values, values)
    return np.asarray(values)


def residual(mdp: MDP, table: Floats | None, values: Floats, states: Ints) -> float:
    """The Bellman residual: the most that one backup changes the value of one of these states."""
    from ..solvers.horizon import back_up_states

    backed_up = np.empty_like(values)
    back_up_states(mdp, table, states, values, backed_up)
    return float(np.abs(backed_up[states] - values[states]).max(initial=0.0))


def sample_of_states(judge: Judge, attempt: Attempt) -> Ints:
    """States from all over the world, and those of the largest values, where a mistake shows most."""
    states = np.flatnonzero(attempt.covered & judge.choosing)
    if len(states) <= 2 * _SAMPLE_SIZE:
        return states
    largest = np.argsort(np.abs(judge.solution.result.values[states]))[-_SAMPLE_SIZE:]
    evenly_spaced = states[:: len(states) // _SAMPLE_SIZE]
    return np.union1d(states[largest], evenly_spaced)
