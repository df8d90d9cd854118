"""Dots, curves and labels. What is too close to tell apart is drawn as one, so the work goes by the room."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...basics.arrays import Floats
from ..colours import rgb
from ..learner.looks import key_line
from ..plane import Point, Rect, points
from ..plate import TYPE, Words, lettered, width_of
from ..shapes import (
    MIDDLE,
    RIGHT,
    SIDE,
    Drawing,
    Fill,
    Group,
    Line,
    Pen,
    Pixels,
    Polygon,
    Raster,
    Rectangle,
    Shape,
    Stamps,
    Text,
    circle,
)
from .layout import PlotLayout

_MOST_CIRCLES = 300  # more dots are stamped from a few drawings
_MOST_STAMPS = 6000  # and more still are an image
_GRAIN = 3  # the side of a dot of that image
_LEVELS = 16  # of its opacity

KeyEntry = tuple[Drawing, str]


def dots(xs: Floats, ys: Floats, radius: float, fill: Fill, weights: Floats | None = None) -> Iterator[Shape]:
    """A dot's area is its weight, from 0 to 1. In an image, its depth of colour is."""
    weights = np.ones(len(xs)) if weights is None else weights
    if len(xs) > _MOST_STAMPS:
        yield _image(xs, ys, fill, weights)
        return
    radii = np.maximum(radius * np.sqrt(weights), 0.8)
    if len(xs) > _MOST_CIRCLES:
        side, radii = 2 * round(radius + 1), (8 * radii).round() / 8
        corners = np.column_stack([xs, ys]) - side / 2
        for each in np.unique(radii).tolist():
            yield Stamps((circle(MIDDLE, SIDE * each / side, fill),), side, corners[radii == each].tolist())
        return
    for x, y, each in zip(xs.tolist(), ys.tolist(), radii.tolist(), strict=True):
        yield circle(Point(x, y), each, fill)


def _image(xs: Floats, ys: Floats, fill: Fill, weights: Floats) -> Raster:
    left, top = round(float(xs.min()) - _GRAIN / 2), round(float(ys.min()) - _GRAIN / 2)
    columns, rows = (((at - least) / _GRAIN).astype(np.intp) for at, least in ((xs, left), (ys, top)))
    indices = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    np.maximum.at(indices, (rows, columns), np.ceil(_LEVELS * np.sqrt(weights)).clip(1, _LEVELS).astype(np.uint8))
    opacities = 255 * fill.opacity * np.append(0, np.linspace(0.2, 1, _LEVELS))
    palette = np.column_stack([np.tile(rgb(fill.colour), (_LEVELS + 1, 1)), opacities]).astype(np.uint8)
    height, width = indices.shape
    return Raster(Rect(left, top, width * _GRAIN, height * _GRAIN), Pixels(indices, palette), Rect(0, 0, width, height))


def curve(layout: PlotLayout, values: Floats, pen: Pen, radius: float = 0.0) -> Iterator[Shape]:
    """Values by place. It breaks where one is missing or infinite, and a state with a name stands alone."""
    numbering, at, heights = layout.plotted.places, layout.places.at, layout.value_axis.of(values)
    order, fill = numbering.numbered, Fill(pen.colour, pen.opacity)
    known = np.isfinite(values[order])
    if len(order) > abs(layout.places.divide - layout.places.begin) / 2:
        yield from _band(at[order][known], heights[order][known], pen)
        alone = numbering.named
    else:
        edges = np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2).tolist()
        runs = [order[begin:end] for begin, end in edges]
        for run in runs:
            if len(run) > 1:
                yield Line(points(*zip(at[run].tolist(), heights[run].tolist(), strict=True)), pen)
        alone = np.concatenate([numbering.named, *(run for run in runs if len(run) == 1 or radius)])
    alone = alone[np.isfinite(values[alone])]
    yield from dots(at[alone], heights[alone], max(radius, 1.3 * pen.width), fill)
    yield from _infinite(at, heights, values, 2.2 * pen.width, fill)


def _band(xs: Floats, ys: Floats, pen: Pen) -> Iterator[Shape]:
    """A curve with several states to a pixel: from the highest to the lowest of each column, so no spike is lost."""
    if not len(xs):
        return
    columns, firsts = np.unique(xs.round(), return_index=True)
    is_joined = np.diff(columns, prepend=-np.inf) <= 3
    joins = np.where(is_joined, ys[firsts - 1], ys[firsts])
    tops = np.minimum(np.minimum.reduceat(ys, firsts), joins) - pen.width / 2
    bottoms = np.maximum(np.maximum.reduceat(ys, firsts), joins) + pen.width / 2
    for run in np.split(np.arange(len(columns)), np.flatnonzero(~is_joined)[1:]):
        run = np.concatenate([run[:1], run, run[-1:]])  # its ends reach out by half the pen's width
        across = columns[run] + np.concatenate([[-1], np.zeros(len(run) - 2), [1]]) * pen.width / 2
        outline = np.concatenate([np.column_stack([across, tops[run]]), np.column_stack([across, bottoms[run]])[::-1]])
        yield Polygon(points(*outline.tolist()), Fill(pen.colour, pen.opacity))


def _infinite(xs: Floats, ys: Floats, values: Floats, size: float, fill: Fill) -> Iterator[Shape]:
    """Triangles that point off the scale."""
    for sign in (1, -1):
        chosen = np.flatnonzero(values == sign * np.inf)
        _, apart = np.unique(xs[chosen] // size, return_index=True)
        for x, y in zip(xs[chosen[apart]].tolist(), ys[chosen[apart]].tolist(), strict=True):
            yield Polygon(points((x, y - sign * size), (x - size, y + sign * size), (x + size, y + sign * size)), fill)


def within(panel: Rect, pill: Sequence[Shape]) -> Group:
    """A label on its ground, moved sideways as far as it must be to stay over the panel."""
    ground = pill[0]
    assert isinstance(ground, Rectangle)
    return Group(pill, Point(max(panel.left - ground.rect.left, 0) + min(panel.right - ground.rect.right, 0), 0))


def frame(layout: PlotLayout, panel: Rect, ticks: dict[float, str]) -> Iterator[Shape]:
    """A panel's ground, with a line and a label for each tick up its side."""
    theme, size, font = layout.scene.theme, layout.size, layout.medium.font
    yield Rectangle(panel, 0.4 * size, Fill(theme.floor), Pen(theme.line, 1))
    for y, label in ticks.items():
        yield Line(points((panel.left, y), (panel.right, y)), Pen(theme.line, 1, 0.6))
        text = font.shortened(label, size, panel.left - layout.area.left - size)
        yield Text(Point(panel.left - 0.5 * size, y), text, size, theme.muted, align=RIGHT)
    if layout.plotted.places.named.size:
        x = layout.places.divide
        yield Line(points((x, panel.top), (x, panel.bottom)), Pen(theme.line, 1.5))


def heading(layout: PlotLayout, panel: Rect, title: Words, key: Iterable[KeyEntry]) -> Iterator[Shape]:
    """Over a panel: what it shows on the left, and its key on the right."""
    theme, size, font = layout.scene.theme, layout.size, layout.medium.font
    scale, y = 1.15 * size / TYPE, panel.top - size
    yield Group(list(lettered(title, Point(), theme.text, font, bold=True)), Point(panel.left, y), scale)
    left = panel.left + scale * width_of(title, font, bold=True) + 2 * size
    if left < panel.right:
        yield from key_line(key, theme, Rect(left, y - size, panel.right - left, 2 * size), layout.medium, RIGHT)


def dot_entry(fill: Fill, words: str, radius: float = 22) -> KeyEntry:
    return (circle(MIDDLE, radius, fill),), words


def line_entry(pen: Pen, words: str) -> KeyEntry:
    return (Line(points((8, 50), (92, 50)), pen._replace(width=5 * pen.width)),), words


def note(layout: PlotLayout, panel: Rect, words: str) -> Text:
    """In a panel that has nothing in it."""
    size = 1.1 * layout.size
    return Text(panel.centre, layout.medium.font.shortened(words, size, panel.width), size, layout.scene.theme.muted)
