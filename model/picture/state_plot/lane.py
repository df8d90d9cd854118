"""The line of states between the panels: where episodes start and end, and the agent as it hops along."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ...analysis.explain import merged_outcomes
from ...basics.arrays import Ints
from ...basics.numbers import short
from .. import art
from ..colours import WHITE
from ..plane import Point, bezier, bezier_point, points
from ..scene import Playhead
from ..shapes import Fill, Line, Pen, Shape, Text, circle
from ..stride import eased
from ..trail import return_label
from .layout import PlotLayout
from .marks import dots, within

_TRAIL = 12  # steps
_MOST_OUTCOMES = 12
_UNDER_GROUND = 1.4  # in units of the type size, for a reward, a chance or a return


def on_ground(layout: PlotLayout, place: int) -> Point:
    lane = layout.lane
    return Point(layout.x(place), lane.bottom - (0 if layout.scene.crowd else _UNDER_GROUND * layout.size))


def hop(layout: PlotLayout, origin: int, target: int) -> tuple[Point, ...]:
    """The controls of a Bézier curve, which is a small loop for a step that stays."""
    begin, end, size = on_ground(layout, origin), on_ground(layout, target), layout.size
    up = Point(0, -min(0.9 * size + 0.25 * abs(end.x - begin.x), 3.0 * size))
    out = Point(0.8 * size, 0) if origin == target else (begin - end) * 0.2
    return begin, begin + up + out, end + up - out, end


def hops(layout: PlotLayout, steps: Iterable[tuple[int, int]], pen: Pen) -> Iterator[Shape]:
    """From place to place."""
    return (Line(bezier(*hop(layout, *step)), pen) for step in dict.fromkeys(steps))


def ring(layout: PlotLayout, at: Point, pen: Pen) -> Shape:
    return circle(at, max(layout.dot_radius, 0.3 * layout.size) + 0.3 * layout.size, pen=pen)


def agent(layout: PlotLayout, feet: Point) -> Shape:
    side = 2.1 * layout.size
    return art.centred(art.agent(layout.scene.theme), feet - Point(0, 0.48 * side), side)


def lane(layout: PlotLayout) -> Iterator[Shape]:
    """A terminal state is a ring, and a start is green unless every state is one."""
    plotted, theme, size, at = layout.plotted, layout.scene.theme, layout.size, layout.places.at
    y, problem = on_ground(layout, 0).y, plotted.problem
    yield Line(points((layout.lane.left, y), (layout.lane.right, y)), Pen(theme.muted, 1, 0.5))
    starts = np.unique(problem.states.places()[problem.mdp.starts])
    marked: list[tuple[Ints, float, str]] = []  # places, with the radius and the colour of their dots
    if layout.places.spacing > 0.5 * size:
        marked.append((np.arange(len(at)), 0.13, theme.muted))
    if len(starts) < np.count_nonzero(~plotted.terminal):
        marked.append((starts, 0.33, theme.start))
    ends = np.flatnonzero(plotted.terminal)
    marked += [(ends, 0.36, theme.muted), (ends, 0.26, theme.floor), (ends, 0.15, theme.muted)]
    for places, radius, colour in marked:
        xs = at[places][np.unique(at[places] // 2, return_index=True)[1]]
        yield from dots(xs, np.full(len(xs), y), radius * size, Fill(colour))
    if asked := layout.scene.asked:
        for trail in asked.pointers.trails:
            yield from hops(layout, pairwise(plotted.places_of(trail)), Pen(theme.accent, size / 6, 0.6))


def episode(layout: PlotLayout, head: Playhead) -> Iterator[Shape]:
    """The latest hops, the action of the step on show, and the agent."""
    theme, size, states = layout.scene.theme, layout.size, head.problem.states

    def place_after(steps: int) -> int:
        return states.place(states.key(head.state_after(steps)))

    t = head.working_on if head.working_on is not None else head.step if head.choosing else head.step - 1
    for earlier in range(max(t - _TRAIL, 0), t):
        pen = Pen(theme.accent, size / 8, 0.6 * (1 - (t - earlier) / (_TRAIL + 1)))
        yield from hops(layout, [(place_after(earlier), place_after(earlier + 1))], pen)
    feet, labels = on_ground(layout, place_after(head.step)), list[Shape]()
    if head.has_begun and 0 <= t < len(head.episode):
        origin, action = place_after(t), int(head.episode.actions[t])
        if layout.lower:
            yield ring(layout, layout.on_action(origin, action), Pen(theme.lit, size / 5))
        if head.choosing:
            yield from _outcomes(layout, head.state_after(t), action)
        else:
            yield from hops(layout, [(origin, place_after(t + 1))], Pen(theme.lit, size / 4, 0.8))
            if head.phase < 1:
                way = bezier_point(hop(layout, origin, place_after(t + 1)), eased(head.phase))
                feet = feet._replace(x=way.x).towards(way, 0.4)
            elif head.working_on is not None:
                at = on_ground(layout, origin) + Point(0, size)
                labels = list(return_label(layout.scene, layout.medium.font, head, t, at, 1.1 * size))
            elif reward := float(head.episode.rewards[t]):
                label = Text(feet + Point(0, size), short(reward, 3, signed=True), size, WHITE)
                labels = list(layout.medium.font.pill(label, theme.reward_colour(reward)))
    yield agent(layout, feet)
    if labels:
        yield within(layout.lane, labels)


def _outcomes(layout: PlotLayout, state: int, action: int) -> Iterator[Shape]:
    """Where the chosen action may lead. The likeliest have their chances written, as far as there is room."""
    plotted, theme, size = layout.plotted, layout.scene.theme, layout.size
    chances: dict[int, float] = {}
    for chance, target, _, _ in merged_outcomes(plotted.problem.mdp, state, action):
        place = plotted.place_of(target)
        chances[place] = chances.get(place, 0.0) + chance
    labelled: list[float] = []
    for place in sorted(chances, key=lambda place: -chances[place])[:_MOST_OUTCOMES]:
        pen = Pen(theme.lit, size * (0.08 + 0.25 * chances[place]), 0.7)
        yield from hops(layout, [(plotted.place_of(state), place)], pen)
        if all(abs(layout.x(place) - x) > 3.4 * size for x in labelled):
            labelled.append(layout.x(place))
            label = Text(on_ground(layout, place) + Point(0, size), short(chances[place], 2), 0.9 * size, theme.window)
            yield within(layout.lane, layout.medium.font.pill(label, theme.lit))
