"""The only module that knows pyqtgraph."""

from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ...model.basics.arrays import Floats
from ...model.basics.numbers import short
from ...model.picture.colours import Theme
from ..canvas import pens
from .plot import Plot, Series


class _Axis(pg.AxisItem):  # type: ignore[misc]
    """Ticks in the product's own style of number. On a log axis, positions are powers of ten."""

    powers = whole = False

    def tickValues(self, low: float, high: float, size: float) -> Any:
        levels = super().tickValues(low, high, size)[:2]
        if self.whole and not self.powers:
            return [(spacing, [tick for tick in ticks if abs(tick - round(tick)) < 1e-9]) for spacing, ticks in levels]
        if not self.powers or high - low < 1.2:
            return levels
        every = int(np.ceil((high - low) * 30 / max(size, 1)))
        return [(every, [power for power in range(int(np.ceil(low)), int(high // 1) + 1) if power % every == 0])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.powers:
            return [short(10.0**value, 2) for value in values]
        return [short(round(value / spacing) * spacing, 7) for value in values]


def plot_widget() -> Any:
    view = pg.PlotWidget(
        background=None, enableMenu=False, axisItems={side: _Axis(side) for side in ("left", "bottom")}
    )
    view.setAntialiasing(True)
    view.setMouseEnabled(False, False)
    view.hideButtons()
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.getPlotItem().setContentsMargins(0, 4, 8, 0)
    return view


def draw(view: Any, plot: Plot, theme: Theme, pixels: int) -> Any:
    """Returns a hidden vertical line, for a cursor."""
    item, size = view.getPlotItem(), f"{round(pixels * 0.92)}px"
    item.clear()
    # The legend stands above the plot, where it covers nothing.
    keys = [
        f"<span style='color:{_colour(s, theme)}'>{'-&nbsp;-' if s.dashed else '━'}&nbsp;{escape(s.name)}</span>"
        for s in plot.series
        if plot.legend
    ]
    lines = ["&nbsp; ".join(keys[index : index + 3]) for index in range(0, len(keys), 3)]
    item.setTitle("<br>".join(lines) or None, size=size)
    item.titleLabel.setMinimumWidth(0)
    item.titleLabel.setMaximumHeight(1.5 * pixels * len(lines))
    item.layout.setRowFixedHeight(0, 1.5 * pixels * len(lines))
    for side, text, powers in (("bottom", plot.x_label, plot.log_x), ("left", plot.y_label, plot.log_y)):
        axis = item.getAxis(side)
        axis.powers = powers
        axis.whole = side == "bottom" and all(s.bar_width is None and not (s.x % 1).any() for s in plot.series)
        axis.enableAutoSIPrefix(False)
        axis.setPen(theme.line)
        axis.setTextPen(theme.muted)
        axis.setStyle(tickFont=pens.font(round(pixels * 0.88)), tickLength=4)
        axis.setLabel(text, color=theme.muted, **{"font-size": size})
    for series in plot.series:
        _add(item, series, plot, _colour(series, theme))
    for guide in plot.guides:
        if np.isfinite(guide.at):
            pen = pg.mkPen(pens.colour(theme.text, 0.3 if guide.faint else 0.9), width=1.2, style=Qt.PenStyle.DashLine)
            options = {
                "color": theme.text,
                "position": 0.98,
                "anchors": [(1, 1), (1, 1)],
                "fill": pens.colour(theme.window, 0.6),
            }
            line = pg.InfiniteLine(
                guide.at, 90 if guide.vertical else 0, pen, label=guide.name or None, labelOpts=options
            )
            if guide.name:
                line.label.setFont(pens.font(round(pixels * 0.92)))
            item.addItem(line)
    cursor = pg.InfiniteLine(0, 90, pg.mkPen(theme.lit, width=2))
    cursor.hide()
    item.addItem(cursor, ignoreBounds=True)
    item.enableAutoRange()
    if plot.x_range:
        item.setXRange(*plot.x_range)
    if plot.y_range:
        item.setYRange(*plot.y_range)
    return cursor


def _colour(series: Series, theme: Theme) -> str:
    return theme.series[series.colour % len(theme.series)]


def _add(item: Any, series: Series, plot: Plot, colour: str) -> None:
    x, y = _placed(series.x, plot.log_x), _placed(series.y, plot.log_y)
    if not (np.isfinite(x) & np.isfinite(y)).any():
        return
    if series.bar_width is not None:
        item.addItem(pg.BarGraphItem(x=x, height=y, width=series.bar_width * 0.9, brush=colour, pen=pg.mkPen(None)))
        return
    if series.margin is not None and (known := np.isfinite(series.margin)).sum() > 1:
        edges = (pg.PlotCurveItem(x[known], (y + sign * series.margin)[known]) for sign in (-1, 1))
        item.addItem(pg.FillBetweenItem(*edges, brush=pens.colour(colour, 0.2)), ignoreBounds=True)
    pen = pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine)
    item.addItem(pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True))
    if series.dots or len(x) == 1:
        item.addItem(pg.ScatterPlotItem(x, y, size=6, brush=colour, pen=None))


def _placed(numbers: Floats, logarithmic: bool) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        placed = np.log10(numbers) if logarithmic else np.asarray(numbers, np.float64)
    return np.where(np.isfinite(placed), placed, np.nan)
