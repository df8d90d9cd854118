"""A learner on a plot. Its steps and its model are hops along the lane, and what belongs to an action is at its dot."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..learner import looks
from ..learner.at_work import AtWork
from ..plane import Point, Rect
from ..shapes import Shape, Text
from .lane import agent, hops, on_ground
from .layout import PlotLayout
from .plotted import Pairs

_MOST_NUMBERED = 8  # steps of a window
_MOST_HOPS, _MOST_AMOUNTS = 150, 200


def learner_on_plot(layout: PlotLayout, work: AtWork) -> Iterator[Shape]:
    plotted, theme, size, font = layout.plotted, layout.scene.theme, layout.size, layout.medium.font
    if work.insides.model:
        yield from hops(layout, _remembered(layout, work), looks.model_pen(theme, size / 12)._replace(opacity=0.4))
    if window := work.insides.window:
        states = [state for state, _ in window.pairs[-_MOST_HOPS:]] + [window.then] * (window.then is not None)
        places = [plotted.place_of(int(state)) for state in states if state is not None]
        yield from hops(layout, pairwise(places), looks.window_pen(theme, size / 2))
    yield from _amounts(layout, work)
    for (state, action), text in looks.step_numbers(work, _MOST_NUMBERED).items():
        label = Text(layout.on_action(plotted.place_of(state), action), text, 0.85 * size, theme.window)
        yield from font.pill(label, theme.accent)
    if work.updated and work.has_arrow:
        tip = layout.on_action(plotted.place_of(work.updated[0]), work.updated[1]) - Point(0, layout.dot_radius)
        yield from looks.update_arrow(theme, tip - Point(0, 2 * size), tip, size / 4, work.is_planned)
    if work.agent is not None:
        yield agent(layout, on_ground(layout, plotted.place_of(work.agent)))
    if work.has_key:
        area = layout.area
        yield from looks.key(
            work, theme, Rect(area.left, area.top, area.width, looks.KEY_HEIGHT * size).inset(2), layout.medium
        )


def _remembered(layout: PlotLayout, work: AtWork) -> list[tuple[int, int]]:
    """Transitions of the model, from place to place: of many, those from nearest to the update."""
    assert work.insides.model
    next_states, place_of = work.insides.model.next_states, layout.plotted.problem.states.places()
    states, actions = np.nonzero((next_states >= 0) & (next_states < len(place_of)))
    origins, targets = place_of[states], place_of[next_states[states, actions]]
    middle = layout.x(int(place_of[work.updated[0]])) if work.updated else 0.0
    nearest = np.argsort(np.abs(layout.places.at[origins] - middle), kind="stable")[:_MOST_HOPS]
    return list(zip(origins[nearest].tolist(), targets[nearest].tolist(), strict=True))


def _amounts(layout: PlotLayout, work: AtWork) -> Iterator[Shape]:
    """Of many, the largest."""
    if work.insides.amounts is None:
        return
    plotted, theme, size = layout.plotted, layout.scene.theme, layout.size
    shares = work.shares[plotted.states].reshape(len(plotted.states), -1) * (plotted.states >= 0)[:, None]
    pairs = Pairs.where(shares != 0)
    for index in np.argsort(-np.abs(shares[pairs]), kind="stable")[:_MOST_AMOUNTS].tolist():
        place, action = int(pairs.places[index]), int(pairs.actions[index])
        share = float(shares[place, action])
        if work.shares.ndim == 1:
            yield from looks.amount_disc(theme, on_ground(layout, place), 1.2 * size, share)
        else:
            yield from looks.amount_arrow(theme, layout.on_action(place, action), Point(0, -1.6 * size), share)
