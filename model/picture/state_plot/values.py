"""The upper panel: each state's value, or whatever else would fill the cells of a grid."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.numbers import fixed
from ..learner.looks import table_colour
from ..plane import Point, Rect
from ..shapes import Fill, Group, Pen, Shape, Text
from ..sheet import FADED
from .layout import PlotLayout
from .marks import KeyEntry, curve, dot_entry, dots, heading, line_entry, note
from .plotted import Pairs

_MOST_Q_CURVES = 5  # with more actions, their Qs are a cloud of dots
_FEW, _MOST_LABELS = 20, 60  # values


def value_panel(layout: PlotLayout, panel: Rect) -> Iterator[Shape]:
    plotted, scene, size = layout.plotted, layout.scene, layout.size
    shapes, key = list[Shape](), list[KeyEntry]()
    for values, pen, words in _other_curves(layout):
        shapes += curve(layout, values, pen)
        key.append(line_entry(pen, words))
    if plotted.q is not None and len(plotted.actions.names) > _MOST_Q_CURVES:
        pairs, cloud = Pairs.where(~np.isnan(plotted.q)), Fill(scene.theme.series[1], 0.6)
        heights = layout.value_axis.of(plotted.q[pairs])
        shapes += dots(layout.places.at[pairs.places], heights, 0.7 * layout.dot_radius, cloud)
        key.append(dot_entry(cloud, "each action"))
    pen = Pen(scene.theme.accent, size / 5.5)
    if plotted.q is not None:  # a best action's curve shows through it
        pen = Pen(scene.theme.text, size / 10, dashes=(3, 3) if len(plotted.actions.names) <= _MOST_Q_CURVES else None)
    has_dots = layout.places.spacing > 1.2 * size or np.isfinite(plotted.values).sum() <= _FEW
    shapes += curve(layout, plotted.values, pen, radius=0.28 * size * has_dots)
    if key:
        mark = scene.figures.subscript if scene.figures else ""
        key.append(
            line_entry(pen, f"sweep {mark}" if plotted.earlier and mark.isdigit() else str(scene.notation.v(mark)))
        )
    yield Group([*shapes, *_labels(layout, panel)], opacity=FADED if scene.faded else 1)
    yield from heading(layout, panel, plotted.title, key)
    if plotted.hidden.any() and not plotted.shown.any():
        yield note(layout, panel, "?")


def _other_curves(layout: PlotLayout) -> Iterator[tuple[Floats, Pen, str]]:
    """Earlier sweeps, a learner's several tables, and the Q of each of a few actions."""
    plotted, theme, width = layout.plotted, layout.scene.theme, layout.size / 8

    def pen(number: int) -> Pen:
        """Not the colour of the values. A photocopy has only the dashes."""
        dashes = (0.1 + 1.5 * number, 2.5) if theme.black_and_white else None
        return Pen(theme.series[1 + number % (len(theme.series) - 1)], width, dashes=dashes)

    for number, (sweep, values) in enumerate(plotted.earlier.items()):
        yield values, pen(number)._replace(opacity=0.75), f"sweep {sweep:,}"
    for number, (name, values) in enumerate(plotted.tables.items()):
        yield values, Pen(table_colour(theme, number), width, dashes=(1, 2.5)), f"max {name}"
    if plotted.q is not None and len(plotted.actions.names) <= _MOST_Q_CURVES:
        for number, action in enumerate(plotted.actions.order.tolist()):
            name = layout.medium.font.shortened(plotted.actions.names[action], 1, 9)
            yield plotted.q[:, action], pen(number)._replace(width=1.5 * width), name


def value_text(layout: PlotLayout, place: int) -> str:
    """Empty where there is none."""
    plotted = layout.plotted
    if layout.scene.shading is None:
        return layout.medium.font.shortened(plotted.written.get(place, ""), 1, 8)
    return fixed(float(plotted.values[place]), layout.scene.decimals)


def label_spot(layout: PlotLayout, at: Point) -> Point:
    return at - Point(0, 0.95 * layout.size)


def _labels(layout: PlotLayout, panel: Rect) -> Iterator[Shape]:
    """Every value, if each has room. Where few have been revealed or answered, as many as have."""
    plotted, size, font = layout.plotted, 0.95 * layout.size, layout.medium.font
    order = plotted.places.order
    known = order[np.isfinite(plotted.values[order])].tolist()
    if len(known) > _MOST_LABELS:
        return
    labels, rooms = [], list[Rect]()
    for place in known:
        at, text = layout.on_curve(place), value_text(layout, place)
        assert at
        spot, width = label_spot(layout, at), size * (font.width(text, False) + 0.4)
        spot = Point(min(max(spot.x, panel.left + width / 2), panel.right - width / 2), spot.y)
        room = Rect(spot.x - width / 2, spot.y - size / 2, width, size)
        if not any(room.overlap(other).width and room.overlap(other).height for other in rooms):
            rooms.append(room)
            labels.append(Text(spot, text, size, layout.scene.theme.text))
    are_few = plotted.hidden.any() or layout.scene.asked is not None
    all_fit = len(labels) == len(known) and all(room.width <= layout.places.spacing for room in rooms)
    if are_few or all_fit:
        for label in labels:  # on a ground, since the curve may climb through it
            ground, _ = font.pill(label, layout.scene.theme.floor)
            yield from (replace(ground, rect=ground.rect.inset(0.22 * size), rounding=2), label)
