"""The figures that a caption can quote. To add one, write its function and give it a line in `FIGURES`."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats
from ..basics.numbers import fixed, percent, short
from ..mdp.finite import ENDING_TAGS
from ..picture.scene import Measure, Playhead
from ..view.episode import Known
from ..view.hiding import unless_states_hidden
from ..view.view import TabName
from ..world.sweepable import Quantity
from .arguments import Arguments
from .sources import HIDDEN, PENDING, Sources, Unquotable

_ROUNDING = 12  # decimals; what lies beyond them is the solver's own
_ESTIMATING = (TabName.ITERATE, TabName.LEARN)


class Quote(NamedTuple):
    """One figure of one caption, as it is asked for."""

    sources: Sources
    arguments: Arguments
    decimals: int | None  # those that the caption fixes

    def value(self, number: float, digits: int = 4) -> str:
        """A value or a return, which follows the notation's decimals."""
        if self.decimals is None:
            return self.sources.view.notation.value(round(float(number), _ROUNDING), digits)
        return fixed(number, self.decimals)

    def number(self, number: float, digits: int = 4) -> str:
        return short(float(number), digits) if self.decimals is None else fixed(number, self.decimals)

    def percentage(self, chance: float) -> str:
        """Never 0% or 100% unless it is so."""
        if self.decimals is None:
            return percent(chance)
        rounded, least = round(100 * chance, self.decimals), 10.0**-self.decimals
        if rounded == 0 and chance > 1e-12:
            return f"<{fixed(least, self.decimals)}%"
        if rounded == 100 and 1 - chance > 1e-12:
            return f">{fixed(100 - least, self.decimals)}%"
        return f"{fixed(rounded, self.decimals)}%"


def _value(quote: Quote) -> str:
    figures, shading = quote.sources.on_show, quote.sources.display.scene.shading
    states, shares = _states_meant(quote)
    if np.isnan(figures.values[states]).any():
        raise Unquotable(HIDDEN if quote.sources.view.hidden else "(no value)")
    value = _mean(figures.values[states], shares)
    if quote.decimals is None and len(states) == 1 and shading and shading.measure is Measure.STATE_VALUE:
        return quote.sources.view.notation.figure(value, shading.decimals)  # as its cell has it
    return quote.value(value, 3)


def _optimal_value(quote: Quote) -> str:
    sources = quote.sources
    if sources.is_varied or not (sources.showing.preview or sources.study.loss or sources.view.tab in _ESTIMATING):
        return _value(quote)  # the optimum is on show, and so is revealed cell by cell
    states, shares = _states_meant(quote)
    return quote.value(_mean(sources.answer(sources.study.optimum).values[states], shares), 3)


def _states_meant(quote: Quote) -> tuple[list[int], list[float]]:
    """With the share of each: `start` is the mean over all the starts."""
    mdp = quote.sources.problem.mdp
    if quote.arguments.names_a_layer or not quote.arguments.keyword("start"):
        return [quote.arguments.state()], [1.0]
    if not len(mdp.starts):
        raise Unquotable("(no start)")
    return mdp.starts.tolist(), mdp.start[mdp.starts].tolist()


def _mean(values: Floats, shares: list[float]) -> float:
    with np.errstate(invalid="ignore"):
        mean = float(values @ shares)
    if math.isnan(mean):  # of ∞ and −∞
        raise Unquotable("(no value)")
    return mean


def _action_value(quote: Quote) -> str:
    figures, state = quote.sources.on_show, quote.arguments.state()
    q = figures.q[state, quote.arguments.action(state)]
    if math.isnan(q):
        raise Unquotable(HIDDEN if figures.has_q(state) else "(no Q)")
    return quote.value(q, 3)


def _best_actions(quote: Quote) -> str:
    figures, state = quote.sources.on_show, quote.arguments.state()
    if not figures.problem.mdp.acting[state]:
        raise Unquotable("(no action)")
    if not figures.best[state].any():
        raise Unquotable(HIDDEN if quote.sources.view.hidden else "(no Q)")
    names = figures.problem.action_names(quote.sources.view.notation)
    *others, last = (names[action] for action in np.flatnonzero(figures.best[state]))
    return f"{', '.join(others)} or {last}" if others else last


def _policy_chance(quote: Quote) -> str:
    sources = quote.sources
    figures, state = sources.on_show, quote.arguments.state()
    action = quote.arguments.action(state)
    if not sources.showing.preview and (chosen := sources.display.chosen_policy):  # one's own is never hidden
        return quote.number(chosen.table[state, action])
    if unless_states_hidden(sources.view, [figures.problem.states.key(state)], figures) is None:
        raise Unquotable(HIDDEN)
    return quote.number(figures.table[state, action])


def _transition_chance(quote: Quote) -> str:
    mdp, states, state = quote.sources.problem.mdp, quote.sources.problem.states, quote.arguments.state()
    outcomes = mdp.run(state, quote.arguments.action(state))
    is_there = states.places() == states.place(quote.arguments.place())
    arrives_there = mdp.extended(is_there.astype(float))[mdp.target[outcomes]]  # a fall may lead to any start
    return quote.number(float(mdp.chance[outcomes] @ arrives_there))


def _chance_of_ending(quote: Quote) -> str:
    if how := quote.arguments.keyword(*ENDING_TAGS, "never"):
        fates = quote.sources.fates
        return quote.percentage(fates.unfinished if how == "never" else fates.endings.get(how, 0.0))
    states = quote.sources.problem.states
    is_there = states.places() == states.place(quote.arguments.place())
    return quote.percentage(float(quote.sources.fates.ended[is_there].sum()))


def _expected_steps(quote: Quote) -> str:
    return quote.number(quote.sources.fates.steps)


def _expected_total(quote: Quote) -> str:
    return quote.value(quote.sources.fates.total)


def _state_count(quote: Quote) -> str:
    return f"{np.count_nonzero(quote.sources.problem.mdp.exists):,}"


def _episode(sources: Sources) -> tuple[Playhead, Known]:
    """The one on show, and how much of it the class has seen."""
    if sources.view.tab is TabName.ROLLOUT and sources.showing.playhead is None and sources.study:
        raise Unquotable("(no episode)")
    head = sources.found(TabName.ROLLOUT, sources.showing.playhead)
    if head.problem.mdp is not sources.study.problem.mdp:
        raise Unquotable(PENDING)
    return head, Known.at(head, sources.view.rollout.see_ahead, sources.view.hidden)


def _return(quote: Quote) -> str:
    t, (head, known) = quote.arguments.number(), _episode(quote.sources)
    length = len(head.episode)
    if known.steps < length or not head.episode.ending or t < length - known.returns:
        raise Unquotable(HIDDEN)
    if t > length:
        raise Unquotable("(past the end)")
    return quote.value(head.episode.returns_to_go[t])


def _episode_length(quote: Quote) -> str:
    head, known = _episode(quote.sources)
    if known.steps < len(head.episode) or not head.episode.ending:
        raise Unquotable(HIDDEN)
    return f"{known.steps:,}"


def _sampled_mean(quote: Quote) -> str:
    sources, settings = quote.sources, quote.sources.view.episodes
    batch = sources.answer(sources.found(TabName.EPISODES, sources.showing.findings.batch, bool(settings.sampled)))
    return quote.value((batch.returns if settings.discounted else batch.totals).mean())


def _switch(quote: Quote) -> str:
    sources, number = quote.sources, quote.arguments.number()
    sweep = sources.answer(sources.found(TabName.VARY, sources.showing.findings.sweep, bool(sources.view.vary.swept)))
    if not 1 <= number <= len(sweep.breakpoints):
        raise Unquotable("(no such change)")
    return quote.number(round(sweep.breakpoints[number - 1].at, 7))  # which is as closely as it is found


def _sweep_number(quote: Quote) -> str:
    return f"{quote.sources.found(TabName.ITERATE, quote.sources.showing.findings.frame).number:,}"


def _largest_error(quote: Quote) -> str:
    sources = quote.sources
    frame = sources.answer(sources.found(TabName.ITERATE, sources.showing.findings.frame))
    return quote.number(round(frame.errors[-1], _ROUNDING), 3)


def _earned(quote: Quote) -> str:
    sources, number = quote.sources, quote.arguments.number()
    trainings = sources.found(TabName.LEARN, sources.showing.findings.trainings, bool(sources.view.learn.curves))
    if not 1 <= number <= len(sources.answer(trainings)):
        raise Unquotable("(no such curve)")
    return quote.value(trainings[number - 1].last_returns.mean(), 3)


def parameter(name: str, quote: Quote) -> str:
    for each in quote.sources.world.sweepable():
        if each.name == name:
            # A chance may be a third, where a γ or a reward is as it was typed.
            return quote.number(each.value, 4 if each.quantity is Quantity.CHANCE else 12)
    raise Unquotable("(no such parameter)")


class Figure(NamedTuple):
    write: Callable[[Quote], str]
    has_arguments: bool = True
    names_places: bool = True  # and not a count, which a state may happen to be named like


FIGURES = {
    "v": Figure(_value),
    "v*": Figure(_optimal_value),
    "q": Figure(_action_value),
    "best": Figure(_best_actions),
    "pi": Figure(_policy_chance),
    "p": Figure(_transition_chance),
    "chance": Figure(_chance_of_ending),
    "steps": Figure(_expected_steps, has_arguments=False),
    "total": Figure(_expected_total, has_arguments=False),
    "states": Figure(_state_count, has_arguments=False),
    "G": Figure(_return, names_places=False),
    "length": Figure(_episode_length, has_arguments=False),
    "mean": Figure(_sampled_mean, has_arguments=False),
    "switch": Figure(_switch, names_places=False),
    "sweep": Figure(_sweep_number, has_arguments=False),
    "error": Figure(_largest_error, has_arguments=False),
    "earned": Figure(_earned, names_places=False),
}
PARAMETER_GROUPS = ("rewards.", "slip.", "shaping.", "parameters.")
