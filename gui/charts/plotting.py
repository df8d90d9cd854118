"""The only module that knows pyqtgraph."""

from html import escape
from itertools import groupby
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ...model.picture.axes import Axis
from ...model.picture.colours import Theme
from ...model.view.plot import Plot, Series
from ...model.view.plot_legend import BAND_OPACITY
from ...model.view.plot_picture import PADDING, padded
from ..canvas import pens

_MOST_SMOOTH_GUIDES = 12  # antialiased dashes are slow to paint


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    """Takes its ticks from an `Axis`."""

    axis = Axis()
    type_size = 12
    _labels: dict[float, str]

    def tickValues(self, low: float, high: float, length: float) -> Any:
        self._labels = self.axis.ticks(low, high, int(length / (1.7 * self.type_size)))
        if self.orientation == "bottom":  # there the labels stand end to end, so their width counts
            widest = max(map(pens.text_width, self._labels.values()), default=0)
            self._labels = self.axis.ticks(low, high, int(length / ((widest + 2) * self.type_size)))
        return [(1, list(self._labels))]

    def tickStrings(self, positions: list[float], scale: float, spacing: float) -> list[str]:
        return [self._labels[position] for position in positions]


def plot_widget() -> Any:
    view = pg.PlotWidget(
        background=None, enableMenu=False, axisItems={side: _AxisItem(side) for side in ("left", "bottom")}
    )
    view.setAntialiasing(True)
    view.setMouseEnabled(False, False)
    view.hideButtons()
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.getPlotItem().setContentsMargins(0, 5, 12, 2)
    return view


def draw(view: Any, plot: Plot, theme: Theme, type_size: int, pixel_ratio: float = 1) -> Any:
    """All but the legend. Returns a hidden vertical line, for a cursor.

    pyqtgraph measures lines in the screen's own pixels, so on a dense screen they need `pixel_ratio` times as many.
    """
    view.setBackground(theme.window)  # its palette may be that of an earlier theme
    item = view.getPlotItem()
    item.clear()
    for side, text, axis in (("bottom", plot.x_label, plot.x_axis), ("left", plot.y_label, plot.y_axis)):
        drawn = item.getAxis(side)
        drawn.axis, drawn.type_size = axis, type_size
        drawn.enableAutoSIPrefix(False)
        drawn.setPen(theme.line)
        drawn.setTextPen(theme.muted)
        drawn.setStyle(tickFont=pens.font(type_size), tickLength=4, hideOverlappingLabels=False)
        drawn.setLabel(escape(text), color=theme.muted, **{"font-size": f"{type_size}px"})
    for series in plot.series:
        _add(item, series, plot, series.colour_in(theme), 2 * pixel_ratio)
    # Guides that look alike are one item, since each item takes a while to add and there may be dozens.
    for (vertical, opacity), guides in groupby(plot.drawn_guides, lambda guide: (guide.vertical, guide.opacity)):
        at = np.repeat([plot.position_of(guide) for guide in guides], 2)
        ends = np.resize(padded(plot.y_reach if vertical else plot.x_reach), len(at))
        is_smooth = len(at) <= 2 * _MOST_SMOOTH_GUIDES
        width = (1.2 if is_smooth else 1) * pixel_ratio
        pen = pg.mkPen(pens.colour(theme.text, opacity), width=width, style=Qt.PenStyle.DashLine)
        x, y = (at, ends) if vertical else (ends, at)
        item.addItem(pg.PlotCurveItem(x, y, pen=pen, connect="pairs", antialias=is_smooth))
    cursor = pg.InfiniteLine(0, 90, pg.mkPen(theme.lit, width=2 * pixel_ratio))
    cursor.hide()
    item.addItem(cursor)
    item.setRange(xRange=plot.x_reach, yRange=plot.y_reach, padding=PADDING)
    return cursor


def _add(item: Any, series: Series, plot: Plot, colour: str, line_width: float) -> None:
    x, y = plot.x_axis.positions(series.x), plot.y_axis.positions(series.y)
    if not (np.isfinite(x) & np.isfinite(y)).any():
        return
    if series.bar_width is not None:
        item.addItem(pg.BarGraphItem(x=x, height=y, width=series.bar_width * 0.9, brush=colour, pen=pg.mkPen(None)))
        return
    if series.margin is not None and series.has_band:
        known = np.isfinite(series.margin)
        edges = (pg.PlotCurveItem(x[known], edge[known]) for edge in plot.band_of(series))
        item.addItem(pg.FillBetweenItem(*edges, brush=pens.colour(colour, BAND_OPACITY)))
    pen = pg.mkPen(colour, width=line_width, style=Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine)
    item.addItem(pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True))
    if series.dots or len(x) == 1:
        item.addItem(pg.ScatterPlotItem(x, y, size=6, brush=colour, pen=None))
