"""A chart as shapes, for a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats
from ..picture.colours import Theme
from ..picture.medium import Medium
from ..picture.plane import Margins, Point, Rect, points
from ..picture.shapes import RIGHT, Fill, Group, Line, Pen, Polygon, Rectangle, Shape, Text, circle
from .plot import Plot, Series
from .plot_legend import BAND_OPACITY, legend_of

PADDING = 0.04  # of an axis's reach, at each end
_FAR = 20  # times the frame: what lies further off the chart is drawn as if it were there


@dataclass(frozen=True)
class Frame:
    """The rectangle that a plot's numbers are drawn in."""

    plot: Plot
    rect: Rect
    theme: Theme
    stroke: float = 2.2

    def x_of(self, positions: Floats) -> Floats:
        return self.rect.left + self.rect.width * _shares(positions, self._reaches[0])

    def y_of(self, positions: Floats) -> Floats:
        return self.rect.bottom - self.rect.height * _shares(positions, self._reaches[1])

    @cached_property
    def _reaches(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return padded(self.plot.x_reach), padded(self.plot.y_reach)

    def curves(self) -> Group:
        return Group([shape for series in self.plot.series for shape in self._series(series)], clip=self.rect)

    def across(self, position: float, vertical: bool, pen: Pen) -> Iterator[Line]:
        rect, at = self.rect, float((self.x_of if vertical else self.y_of)(np.array(position)))
        ends = points((at, rect.top), (at, rect.bottom)) if vertical else points((rect.left, at), (rect.right, at))
        if rect.holds(ends[0]):
            yield Line(ends, pen)

    def _series(self, series: Series) -> Iterator[Shape]:
        colour, heights = series.colour_in(self.theme), self.plot.y_axis.positions(series.y)
        x, y = self.x_of(self.plot.x_axis.positions(series.x)), self.y_of(heights)
        if series.bar_width is not None:
            ground = float(self.y_of(np.array(0.0)))
            width = max(0.9 * float(self.x_of(series.x[:1] + series.bar_width)[0] - x[0]), 1.0)
            for middle, top in zip(x[series.y > 0].tolist(), y[series.y > 0].tolist(), strict=True):
                yield Rectangle(Rect(middle - width / 2, top, width, ground - top), fill=Fill(colour))
            return
        if series.has_band:
            lower, upper = (np.column_stack([x, self.y_of(edge)]) for edge in self.plot.band_of(series))
            outline = np.vstack([lower, upper[::-1]])
            yield Polygon(points(*outline[np.isfinite(outline).all(axis=1)].tolist()), Fill(colour, BAND_OPACITY))
        pen = Pen(colour, self.stroke, dashes=series.dashes_in(self.theme))
        places = np.column_stack([x, y])
        for piece in np.split(places, np.flatnonzero(~np.isfinite(x + y))):
            run = points(*piece[np.isfinite(piece).all(axis=1)].tolist())
            if len(run) > 1:
                yield Line(run, pen)
            if series.dots or len(run) == 1:
                yield from (circle(at, 1.6 * self.stroke, Fill(colour)) for at in run)


def plot_in(plot: Plot, area: Rect, theme: Theme, medium: Medium, cursor: float | None = None) -> Iterator[Shape]:
    """With its legend, its axes and its guides."""
    size, legend = medium.type_size, legend_of(plot, theme, area, medium)
    room = area.within(legend.margins).within(Margins(0, 0.4 * size, size, 3 * size))
    y_ticks = plot.y_axis.ticks(*padded(plot.y_reach), int(room.height / (2.2 * size)))
    widest = max((medium.font.width(text, False) for text in y_ticks.values()), default=0)
    rect = room.within(Margins((widest + 2.2) * size, 0, 0, 0))
    frame, rule = Frame(plot, rect, theme), Pen(theme.line, 1)
    yield from legend.shapes
    for position, text in y_ticks.items():
        y = float(frame.y_of(np.array(position)))
        yield from frame.across(position, False, rule._replace(opacity=0.5))
        yield Text(Point(rect.left - 0.4 * size, y), text, size, theme.muted, align=RIGHT)
    for position, text in _x_ticks(plot, rect.width, medium).items():
        x = float(frame.x_of(np.array(position)))
        yield Line(points((x, rect.bottom), (x, rect.bottom + 4)), rule)
        yield Text(Point(x, rect.bottom + size), text, size, theme.muted)
    yield Line(points((rect.left, rect.top), (rect.left, rect.bottom), (rect.right, rect.bottom)), rule)
    yield Text(Point(rect.centre.x, rect.bottom + 2.3 * size), plot.x_label, size, theme.muted)
    y_label = Text(Point(), medium.font.shortened(plot.y_label, size, area.height), size, theme.muted)
    yield Group([y_label], Point(room.left + 0.6 * size, rect.centre.y), turn=-90)
    yield frame.curves()
    for guide in plot.drawn_guides:
        yield from frame.across(plot.position_of(guide), guide.vertical, Pen(theme.text, 1.2, guide.opacity, (4, 3)))
    if cursor is not None:
        yield from frame.across(cursor, True, Pen(theme.lit, 2))


def _x_ticks(plot: Plot, width: float, medium: Medium) -> dict[float, str]:
    """Their labels stand end to end, so how many there is room for depends on the widest."""
    reach = padded(plot.x_reach)
    labels = plot.x_axis.ticks(*reach, int(width / (3 * medium.type_size))).values()
    widest = max((medium.font.width(text, False) for text in labels), default=0)
    return plot.x_axis.ticks(*reach, int(width / ((widest + 2) * medium.type_size)))


def padded(reach: tuple[float, float]) -> tuple[float, float]:
    low, high = reach
    return low - PADDING * (high - low), high + PADDING * (high - low)


def _shares(positions: Floats, reach: tuple[float, float]) -> Floats:
    low, high = reach
    return np.asarray(np.clip((positions - low) / (high - low), -_FAR, _FAR))
