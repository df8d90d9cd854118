"""A student's own values, Q and policy as figures to draw, and the policy that they stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats, normalised
from ..basics.numbers import counted
from ..marking import AnswerKind
from ..marking.answer import Attempt
from ..marking.as_given import Given
from ..marking.bellman import implied_values
from ..mdp import Problem
from ..policies.tables import greedy, uniform
from .figures import Figures

_NOUNS = {AnswerKind.VALUES: "values", AnswerKind.Q: "Q table", AnswerKind.POLICY: "policy"}


def figures_of(problem: Problem, attempts: Sequence[Attempt]) -> Figures:
    """What none of them gives is blank. Q alone also gives its largest number and its greedy policy."""
    given, offered = {attempt.kind: attempt.figures for attempt in attempts}, problem.mdp.offered
    q = np.where(offered, given.get(AnswerKind.Q, np.nan), np.nan)
    greedy_for_q = greedy(problem.mdp, q)
    table = given[AnswerKind.POLICY] * offered if AnswerKind.POLICY in given else greedy_for_q
    best = (greedy_for_q if AnswerKind.Q in given else table) > 0
    # Beside a policy of its own, the best of a Q table are no ties of that policy.
    maximises = not given.keys() >= {AnswerKind.Q, AnswerKind.POLICY}
    if AnswerKind.VALUES in given:
        values = given[AnswerKind.VALUES][:, 0]
    elif maximises:
        values = np.fmax.reduce(q, axis=1)  # the largest Q that is not blank
    else:
        with np.errstate(invalid="ignore"):
            values = np.where(table.any(axis=1), (table * q).sum(axis=1, where=table > 0), np.nan)
    return Figures(problem, values, q, best, table, subscript="", maximises=maximises, onward=None)


@dataclass(frozen=True, eq=False)
class OwnFigures:
    problem: Problem
    parts: Sequence[Given]  # at most one of each kind

    @cached_property
    def figures(self) -> Figures:
        return figures_of(self.problem, [part.attempt for part in self.parts])

    @property
    def kinds(self) -> list[AnswerKind]:
        return [kind for kind in AnswerKind if any(part.attempt.kind is kind for part in self.parts)]

    @property
    def noun(self) -> str:
        """Such as "values and policy"."""
        *others, last = (_NOUNS[kind] for kind in self.kinds)
        return f"{', '.join(others)} and {last}" if others else last

    @property
    def numbers_its_actions(self) -> bool:
        """Whether the order of actions matters."""
        return any(part.attempt.order for part in self.parts)

    @cached_property
    def blanks(self) -> int:
        """How many states lack a number or an action that they should have."""
        blank = np.zeros(self.problem.mdp.size, np.bool_)
        for attempt in (part.attempt for part in self.parts):
            is_policy = attempt.kind is AnswerKind.POLICY
            is_blank = ~attempt.figures.any(axis=1) if is_policy else np.isnan(attempt.figures).all(axis=1)
            blank |= is_blank & attempt.covered
        return int(np.count_nonzero(blank & self.problem.states.has_a_choice(self.problem.mdp)))

    @property
    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(note for part in self.parts for note in part.notes))
        return [*notes, f"It is blank or NaN for {counted(self.blanks, 'state')}."] if self.blanks else notes

    @cached_property
    def policy(self) -> Floats:
        """The one that is given, or else the greedy one. Where it has no action, it acts at random."""
        table = self._looking_ahead() if self.kinds == [AnswerKind.VALUES] else self.figures.table
        return np.where(table.any(axis=1, keepdims=True), normalised(table), uniform(self.problem.mdp))

    def _looking_ahead(self) -> Floats:
        """Greedy for the values, one step ahead. A blank value counts as 0."""
        from ..solvers.horizon import q_from

        mdp = self.problem.mdp
        _, best = q_from(mdp, mdp.extended(implied_values(self.problem, None, self.parts[0].attempt)))
        return normalised(best)
