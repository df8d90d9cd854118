"""The whole plot: what stands still, and what moves over it."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..crowd.moment import CrowdMoment
from ..medium import Medium
from ..plane import Point, Rect, points
from ..scene import Playhead, Scene
from ..shapes import Fill, Line, Pen, Rectangle, Shape, Text, circle
from .crowd import chance_label, crowd_panel
from .lane import episode, lane, on_ground, ring
from .layout import PlotLayout, plot_layout
from .learner import learner_on_plot
from .marks import frame, within
from .policy import policy_panel
from .values import label_spot, value_panel, value_text

_MOST_RINGS = 8  # if a backup reads more states, they are shaded instead


def plot_of(
    scene: Scene, area: Rect, medium: Medium, head: Playhead | None = None, pinned: int | None = None
) -> Iterator[Shape]:
    if layout := plot_layout(scene, area, medium):
        yield from standing_still(layout)
        yield from moving(layout, head, scene.crowd)
        yield from pointed_at(layout, scene.crowd, None if pinned is None else layout.plotted.place_of(pinned))


def standing_still(layout: PlotLayout) -> Iterator[Shape]:
    upper, lower = layout.upper, layout.lower
    if upper:
        yield from frame(layout, upper, layout.value_axis.ticks)
    if lower:
        yield from frame(layout, lower, layout.action_ticks)
    yield from _state_axis(layout)
    yield from _marked_columns(layout)
    if upper:
        yield from value_panel(layout, upper)
    if lower:
        yield from policy_panel(layout, lower)
    if not layout.scene.crowd:
        yield from lane(layout)
    yield from _backup(layout)
    yield from _blanks(layout)
    if work := layout.scene.marks.learner:
        yield from learner_on_plot(layout, work)


def moving(layout: PlotLayout, head: Playhead | None, crowd: CrowdMoment | None) -> Iterator[Shape]:
    if crowd and layout.scene.crowd:
        yield from crowd_panel(layout, crowd)
    elif head and head.problem.mdp is layout.plotted.problem.mdp:
        yield from episode(layout, head)


def pointed_at(
    layout: PlotLayout, crowd: CrowdMoment | None, pinned: int | None, hovered: int | None = None
) -> Iterator[Shape]:
    """The pinned and the hovered place, and the labels of the axis that their names leave room for."""
    plotted, theme, size, font = layout.plotted, layout.scene.theme, layout.size, layout.medium.font
    if (asked := layout.scene.asked) and asked.cursor is not None:
        pinned = next(iter(plotted.places_of([asked.cursor])), None)
    colours = {place: colour for place, colour in ((hovered, theme.muted), (pinned, theme.accent)) if place is not None}
    y, taken = layout.bottom + size, []
    for place, colour in colours.items():
        name = font.shortened(plotted.places.names[place], size, 12 * size, bold=True)
        pill = font.pill(Text(Point(layout.x(place), y), name, size, theme.window), colour)
        taken.append(pill[0].rect)
        yield from _pointer(layout, place, colour, crowd)
        yield within(layout.area, pill)
    for x, label in layout.state_ticks.items():
        half = size * font.width(label, False) / 2
        if all(abs(x - rect.centre.x) > half + rect.width / 2 for rect in taken):
            yield Text(Point(x, y), label, size, theme.muted)


def _pointer(layout: PlotLayout, place: int, colour: str, crowd: CrowdMoment | None) -> Iterator[Shape]:
    """A line through the panels, with the place's value and its chance."""
    theme, size, x, labels = layout.scene.theme, layout.size, layout.x(place), []
    for panel in layout.panels:
        yield Line(points((x, panel.top), (x, panel.bottom)), Pen(colour, size / 10, 0.8))
    if layout.upper and (at := layout.on_curve(place)):
        yield circle(at, 0.36 * size, Fill(colour), Pen(theme.floor, size / 10))
        labels.append(
            Text(label_spot(layout, at) - Point(0, 0.2 * size), value_text(layout, place), size, theme.window)
        )
    if crowd and layout.scene.crowd and (chance := chance_label(layout, crowd, place)):
        labels.append(chance)
    for label in labels:
        yield within(layout.area, layout.medium.font.pill(label, colour))


def _state_axis(layout: PlotLayout) -> Iterator[Shape]:
    theme, size = layout.scene.theme, layout.size
    for panel in filter(None, (layout.upper, layout.lower)):
        for x in layout.state_ticks:
            yield Line(points((x, panel.top), (x, panel.bottom)), Pen(theme.line, 1, 0.45))
    yield Text(Point(layout.lane.centre.x, layout.bottom + 2.6 * size), "state", 1.15 * size, theme.text, bold=True)


def _marked_columns(layout: PlotLayout) -> Iterator[Shape]:
    """Behind the states that a tab or a question points out."""
    plotted, theme, marks = layout.plotted, layout.scene.theme, layout.scene.marks
    if marks.lit is not None:
        yield from _columns(layout, np.flatnonzero(plotted.flags(marks.lit)).tolist(), Fill(theme.lit, 0.16))
    if marks.mistakes is not None:
        erring = plotted.flags(np.asarray(marks.mistakes.any(axis=1)))
        yield from _columns(layout, np.flatnonzero(erring).tolist(), Fill(theme.warning, 0.08))
    if len(marks.read) > _MOST_RINGS:
        yield from _columns(layout, map(plotted.place_of, marks.read), Fill(theme.accent, 0.09))
    if marks.current is not None:
        yield from _columns(layout, [plotted.place_of(marks.current)], Fill(theme.lit, 0.22))
    if asked := layout.scene.asked:
        yield from _columns(layout, plotted.places_of(asked.pointers.places), Fill(theme.accent, 0.16))
        yield from _columns(layout, plotted.places_of(asked.wrong), Fill(theme.warning, 0.2))


def _columns(layout: PlotLayout, places: Iterable[int], fill: Fill) -> Iterator[Shape]:
    """Those that touch are one."""
    spans: list[list[float]] = []
    for place in sorted(places, key=layout.x):
        x, half = layout.x(place), max(layout.places.room_of(place), 3) / 2
        if spans and x - half <= spans[-1][1] + 0.01:
            spans[-1][1] = x + half
        else:
            spans.append([x - half, x + half])
    for panel in layout.panels:
        for left, right in spans:
            yield Rectangle(Rect(left, panel.top, right - left, panel.height).overlap(panel), fill=fill)


def _backup(layout: PlotLayout) -> Iterator[Shape]:
    """A ring round the value that has just changed, and dashed ones round those that it was worked out from."""
    plotted, theme, marks = layout.plotted, layout.scene.theme, layout.scene.marks
    read = marks.read if len(marks.read) <= _MOST_RINGS else ()
    pens = {plotted.place_of(state): Pen(theme.accent, 1.2, dashes=(2, 2)) for state in sorted(read)}
    if marks.current is not None:
        pens[plotted.place_of(marks.current)] = Pen(theme.lit, layout.size / 5)
    for place, pen in pens.items():
        yield ring(layout, (layout.upper and layout.on_curve(place)) or on_ground(layout, place), pen)


def _blanks(layout: PlotLayout) -> Iterator[Shape]:
    """A question mark over each state whose answer is hidden or has yet to be given, where there is room."""
    plotted, asked, size = layout.plotted, layout.scene.asked, layout.size
    if layout.scene.crowd or not (asked or layout.places.spacing > size):
        return
    blanks = np.flatnonzero(plotted.hidden).tolist()
    if asked:
        blanks = plotted.places_of(key for key, text in (*asked.numbers.items(), *asked.actions.items()) if not text)
    last = -np.inf
    for place in sorted(blanks, key=layout.x):
        if layout.x(place) - last > 0.6 * size:
            last = layout.x(place)
            yield Text(on_ground(layout, place) - Point(0, size), "?", size, layout.scene.theme.accent, bold=True)
