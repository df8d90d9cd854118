"""The Bellman equations and the dynamics of one state, written out with its own numbers.

They are plain data, which the inspector and the exports each set in their own way.
"""

from typing import NamedTuple

import numpy as np

from ..basics.notation import Book, Notation, Symbol
from ..basics.numbers import counted, factor, short
from ..mdp import Outcome
from ..world import TableWorld, as_table_world
from ..world.table_terms import term_in, value_of
from .explain import Successor, expected_reward, merged_outcomes, successors
from .figures import Figures

_MOST_LINES = 40
_LONGEST_ACTION = 24
_LONGEST_NAME = 48  # room for a puzzle's boxes


class Step(NamedTuple):
    term: str  # begins with "=" or "+"; or is empty, if the note is for all the terms
    note: str = ""  # the state or action that the term is for


class Name(str):
    """An action's, which may come from a file. It is a word, and not mathematics."""


class Equation(NamedTuple):
    left: tuple[str | Symbol, ...]  # in symbols
    right: tuple[str | Symbol, ...]  # begins with "="
    steps: list[Step]  # in numbers
    result: str  # begins with "=" or "≈"
    names_actions: bool = False  # its result does, in place of a number

    @property
    def head(self) -> tuple[str | Symbol, ...]:
        return self.left + self.right


class Listing(NamedTuple):
    """A table of an action's outcomes."""

    headers: tuple[str, str, str]
    rows: list[tuple[str, str, str]]
    total: str = ""  # of the last column


def likeliest_action(figures: Figures, state: int) -> int:
    """The policy's, and of those that are alike in that, a best one."""
    offered: list[int] = np.flatnonzero(figures.problem.mdp.offered[state]).tolist()
    return max(offered, key=lambda action: (figures.table[state, action], figures.best[state, action]))


class Backup:
    """One state and one of its actions. `decimals` are those that suit the figures, if the notation chooses none."""

    def __init__(self, figures: Figures, state: int, action: int, notation: Notation, decimals: int) -> None:
        self.figures, self.state, self.action, self._decimals = figures, state, action, decimals
        self._mdp, self._actions = figures.problem.mdp, figures.problem.action_names(notation)
        self.notation = figures.notation_for_q(state, notation, decimals)
        self._outcomes = merged_outcomes(self._mdp, state, action)

    @property
    def value(self) -> float:
        """The state's, as this backup finds it. NaN if it is hidden."""
        figures, state = self.figures, self.state
        qs, chances = figures.q[state], figures.table[state]
        if figures.hidden_q is not None and figures.hidden_q[state].any():
            return float(figures.values[state])
        if figures.maximises:
            return float(np.nanmax(qs))
        taken = chances > 0
        return float(chances[taken] @ qs[taken] if np.isfinite(qs[taken]).all() else figures.values[state])

    def equations(self) -> list[Equation]:
        return [self._value()] if self.figures.onward is None else [self._q(), self._value()]

    def dynamics(self) -> list[Listing]:
        outcomes, targets, letters = self._outcomes, successors(self._outcomes), self.notation.letters
        is_sutton_barto = self.notation.book is Book.SUTTON_BARTO
        joint = Listing(
            ("s′", "r", "p(s′, r | s, a)" if is_sutton_barto else "P(s′, r | s, a)"),
            [(self._name(o.target), *self._reward_and_chance(o)) for o in outcomes[:_MOST_LINES]],
            short(sum(o.chance for o in outcomes)),
        )
        by_target = Listing(
            ("s′", letters.transition, f"{letters.reward}(s, a, s′)"),
            [(self._name(t.target), *self._reward_and_chance(t)[::-1]) for t in targets[:_MOST_LINES]],
        )
        # The other books have no joint chance. It is still needed where one next state comes with several rewards.
        return [joint, by_target] if is_sutton_barto or len(outcomes) > len(targets) else [by_target]

    def mean_reward(self) -> tuple[str, str]:
        """In symbols, and as a number."""
        chance, reward = self.notation.letters.chance, self.notation.letters.reward
        in_symbols = f"{reward}(s, {self._action_name(self.action)}) = Σ {chance} · {reward}"
        return in_symbols, short(expected_reward(self._outcomes))

    def _reward_and_chance(self, outcome: Outcome | Successor) -> tuple[str, str]:
        """With the parameters that its row of a table names, as in "1 − α = 0.7". A sum of several rows has none."""
        reward, chance, problem = short(outcome.reward), short(outcome.chance), self.figures.problem
        table = as_table_world(problem.world)
        if table and table.parameters and outcome.target < self._mdp.size:
            source, to = (str(problem.states.key(state)) for state in (self.state, outcome.target))
            if len(entries := table.rows.between(source, self._mdp.actions[self.action], to)) == 1:
                return _named(entries[0].reward, reward, table), _named(entries[0].p, chance, table)
        return reward, chance

    def _q(self) -> Equation:
        figures, notation, gamma = self.figures, self.notation, short(self._mdp.gamma, 12)
        read, outcomes = figures.read_by(self.state), self._outcomes[:_MOST_LINES]
        assert read is not None
        steps: list[Step] = []
        for chance, target, reward, _ in outcomes:
            term = f"{short(chance, 3)} · ({short(reward)} + {gamma} · {factor(self.number(read[target]))})"
            steps.append(Step(f"{'+' if steps else '='} {term}", self._name(target, with_time=False)))
        if len(self._outcomes) > _MOST_LINES:
            steps.append(Step("+ …"))
        if steps_left := figures.problem.states.steps_left(self.state):
            steps.append(Step("", f"then {counted(steps_left - 1, 'step')} left"))
        left = (notation.q(figures.subscript), "(s, ", Name(self._action_name(self.action)), ") ")
        letters = notation.letters
        right = (f"= Σ {letters.chance} · ({letters.reward} + γ · ", notation.v(figures.onward_subscript), "(s′))")
        q = figures.q[self.state, self.action]
        return Equation(left, right, steps, self._result(q, [read[outcome.target] for outcome in outcomes]))

    def _value(self) -> Equation:
        figures, offered = self.figures, np.flatnonzero(self._mdp.offered[self.state])[:_MOST_LINES].tolist()
        qs, chances = figures.q[self.state], figures.table[self.state]
        v, q = self.notation.v(figures.subscript), self.notation.q(figures.subscript)
        terms = ", ".join(self.number(qs[action]) for action in offered)
        if figures.improving:
            best = " or ".join(self._action_name(action) for action in offered if figures.best[self.state, action])
            right = ("= ", Symbol("argmax", "a"), " ", q, "(s, a)")
            return Equation(("π′(s) ",), right, [Step(f"= argmax({terms})")], f"= {best or '?'}", names_actions=True)
        if figures.maximises:
            right = ("= ", Symbol("max", "a"), " ", q, "(s, a)")
            return Equation((v, "(s) "), right, [Step(f"= max({terms})")], f"= {self.number(self.value)}")
        taken, steps = [action for action in offered if chances[action]], list[Step]()
        for action in taken:
            term = f"{short(chances[action], 3)} · {factor(self.number(qs[action]))}"
            steps.append(Step(f"{'+' if steps else '='} {term}", self._action_name(action)))
        result = self._result(self.value, qs[taken].tolist())
        return Equation((v, "(s) "), ("= Σ π(a | s) · ", q, "(s, a)"), steps, result)

    def _result(self, result: float, operands: list[float]) -> str:
        return f"{self.notation.equals(result, *operands)} {self.number(result)}"

    def number(self, number: float) -> str:
        return self.notation.figure(number, self._decimals)

    def _action_name(self, action: int) -> str:
        return self._actions[action][:_LONGEST_ACTION]

    def _name(self, target: int, with_time: bool = True) -> str:
        name = self.figures.problem.next_name(self.state, target, with_time)
        return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _named(typed: float | str, shown: str, table: TableWorld) -> str:
    term = term_in(typed)
    return f"{term.typeset} = {shown}" if term and short(value_of(term, table.parameters)) == shown else shown
