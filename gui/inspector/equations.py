"""The Bellman equations and the dynamics of one state, written out with its own numbers."""

from html import escape

import numpy as np

from ...model.analysis.explain import expected_reward, merged_outcomes, successors
from ...model.analysis.figures import Figures
from ...model.basics.numbers import factor, fixed, short
from ...model.picture.colours import Theme

_MOST_LINES = 40
_LONGEST_NAME = 48  # room for a puzzle's boxes; a long name wraps
_TABLE = "<table width='100%' cellspacing='1' style='margin-bottom:6px'>{}</table>"


class Writer:
    """Makes rich text. Names of states and actions come from files, and are escaped."""

    def __init__(self, figures: Figures, theme: Theme, decimals: int, state: int, action: int) -> None:
        self._figures, self._decimals, self._muted = figures, decimals, f"style='color:{theme.muted}'"
        self._mdp, self._state, self._action = figures.problem.mdp, state, action
        self._outcomes = merged_outcomes(self._mdp, state, action)
        self._action_name = escape(self._mdp.actions[action][:24])

    def bellman(self) -> str:
        figures = self._figures
        return self._value() if figures.onward is None else self._q() + self._value()

    def dynamics(self) -> str:
        outcomes, targets = self._outcomes, successors(self._outcomes)
        joint = [(self._name(o.target), short(o.reward), short(o.chance)) for o in outcomes[:_MOST_LINES]]
        joint.append(("<b>sum</b>", "", f"<b>{short(sum(o.chance for o in outcomes))}</b>"))
        marginal = [(self._name(t.target), short(t.chance), short(t.reward)) for t in targets[:_MOST_LINES]]
        return (
            self._table(("s′", "r", "p(s′, r | s, a)"), joint)
            + self._table(("s′", "p(s′ | s, a)", "r(s, a, s′)"), marginal)
            + f"<div>r(s, {self._action_name}) = Σ p · r = <b>{short(expected_reward(outcomes))}</b></div>"
        )

    def _q(self) -> str:
        figures, gamma = self._figures, short(self._mdp.gamma, 12)
        read = figures.read_by(self._state)
        assert read is not None
        lines: list[tuple[str, str]] = []
        for chance, target, reward, _ in self._outcomes[:_MOST_LINES]:
            term = f"{short(chance, 3)} · ({short(reward)} + {gamma} · {factor(self._number(read[target]))})"
            lines.append((f"{'+' if lines else '='} {term}", self._name(target)))
        if len(self._outcomes) > _MOST_LINES:
            lines.append(("+ …", ""))
        q, onward = _symbol("q", figures.subscript), _symbol("v", figures.onward_subscript)
        head = f"{q}(s, {self._action_name}) = Σ p · (r + γ · {onward}(s′))"
        return self._sum(head, lines, figures.q[self._state, self._action])

    def _value(self) -> str:
        figures, offered = self._figures, np.flatnonzero(self._mdp.offered[self._state])[:_MOST_LINES]
        qs, chances = figures.q[self._state], figures.table[self._state]
        v, q = _symbol("v", figures.subscript), _symbol("q", figures.subscript)
        terms = ", ".join(self._number(qs[action]) for action in offered)
        if figures.improving:
            best = " or ".join(escape(self._mdp.actions[a][:16]) for a in offered if figures.best[self._state, a])
            return self._sum(f"π′(s) = argmax<sub>a</sub> {q}(s, a)", [(f"= argmax({terms})", "")], best)
        if figures.maximises:
            is_partly_hidden = figures.hidden_q is not None and figures.hidden_q[self._state].any()
            highest = figures.values[self._state] if is_partly_hidden else np.nanmax(qs)
            return self._sum(f"{v}(s) = max<sub>a</sub> {q}(s, a)", [(f"= max({terms})", "")], float(highest))
        taken = [action for action in offered if chances[action]]
        lines = [
            (
                f"{'+' if index else '='} {short(chances[a], 3)} · {factor(self._number(qs[a]))}",
                escape(self._mdp.actions[a][:16]),
            )
            for index, a in enumerate(taken)
        ]
        finite = np.isfinite(qs[taken]).all()
        value = float(chances[taken] @ qs[taken]) if finite else figures.values[self._state]
        return self._sum(f"{v}(s) = Σ π(a | s) · {q}(s, a)", lines, value)

    def _sum(self, head: str, lines: list[tuple[str, str]], result: float | str) -> str:
        result = result if isinstance(result, str) else self._number(result)
        body = "".join(
            f"<tr><td style='white-space:pre'>{term}</td><td align='right' {self._muted}>{note}</td></tr>"
            if note
            else f"<tr><td colspan='2'>{term}</td></tr>"
            for term, note in [*lines, (f"<b>= {result}</b>", "")]
        )
        return _TABLE.format(f"<tr><td colspan='2' {self._muted}>{head}</td></tr>{body}")

    def _table(self, headers: tuple[str, ...], rows: list[tuple[str, str, str]]) -> str:
        head = "".join(f"<td align='center' width='33%' {self._muted}>{text}</td>" for text in headers)
        body = "".join("<tr>" + "".join(f"<td align='center'>{text}</td>" for text in row) + "</tr>" for row in rows)
        return _TABLE.format(f"<tr>{head}</tr>{body}")

    def _name(self, target: int) -> str:
        name = self._figures.problem.target_name(target)
        return escape(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…")

    def _number(self, number: float) -> str:
        return precise(number, self._decimals)


def precise(number: float, decimals: int) -> str:
    """To the shared decimals, unless that would show a small number as 0. NaN is a hidden answer."""
    if np.isnan(number):
        return "?"
    # Anything smaller still is within the solver's rounding of 0.
    small = 1e-9 < abs(number) * 10.0**decimals < 5
    return short(number, 2) if small else fixed(number, decimals)


def _symbol(letter: str, subscript: str) -> str:
    return f"{letter}*" if subscript == "*" else f"{letter}<sub>{subscript}</sub>"
