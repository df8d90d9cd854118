"""A crowd as a histogram: agents pile up over their states, against bars of the exact chances on the same scale."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...analysis.crowd import Census
from ...basics.arrays import Floats
from ..axes import Axis
from ..crowd import dots
from ..crowd.chance import WASH, chance_text
from ..crowd.moment import CrowdMoment, CrowdStep
from ..plane import Point, Rect
from ..shapes import Fill, Rectangle, Shape, Text
from .layout import PlotLayout
from .marks import KeyEntry, dot_entry, frame, heading, within

_HEADROOM = 2.0  # in units of the type size, for the count over the tallest pile
_MOST_COUNTS = 8


def crowd_panel(layout: PlotLayout, moment: CrowdMoment) -> Iterator[Shape]:
    panel, theme, size, step = layout.lane, layout.scene.theme, layout.size, moment.step
    ticks = Axis().ticks(0, 100 * _full_share(moment), most=int(panel.height / (3 * size)))
    heights = _heights(layout, moment, np.array([*ticks]) / 100).tolist()
    yield from frame(layout, panel, {y: f"{text}%" for y, text in zip(heights, ticks.values(), strict=True)})
    key: list[KeyEntry] = []
    if step.chances is not None:
        wash = Fill(WASH(theme), 0.45)
        yield from _bars(layout, moment, wash)
        is_hidden = np.isnan(step.chances[1]).any()
        key.append(
            ((Rectangle(Rect(28, 15, 44, 70), fill=wash),), "exact chance" + ", where revealed" * int(is_hidden))
        )
    if step.shows_agents:
        spots = _spots(layout, moment)
        yield from dots.dots(moment, spots, _dot_radius(layout), theme)
        yield from dots.followed_agent(moment, spots, 1.5 * size, theme)
        yield from _counts(layout, moment)
        key.append(dot_entry(Fill(theme.accent), "agents"))
    yield from heading(layout, panel, ("share of the crowd" if step.shows_agents else "chance",), key)


def chance_label(layout: PlotLayout, moment: CrowdMoment, place: int) -> Text | None:
    """Over a place's bar."""
    if moment.chances is None:
        return None
    y = float(_heights(layout, moment, np.nan_to_num(moment.chances[[place]]))[0]) - layout.size
    text = chance_text(moment.chances[place]) or "0%"
    return Text(
        Point(layout.x(place), max(y, layout.lane.top + layout.size)), text, layout.size, layout.scene.theme.window
    )


def agent_under(layout: PlotLayout, moment: CrowdMoment, point: Point) -> int | None:
    if not moment.step.shows_agents:
        return None
    return dots.nearest(_spots(layout, moment), point, _dot_radius(layout) + 3)


@lru_cache(maxsize=2)
def _full_shares(step: CrowdStep) -> list[float]:
    """At the top of the scale, before the step and after it. They go by halves, so the scale seldom changes."""
    shares = []
    for index, census in enumerate((step.before, step.after)):
        tallest = dots.piles_of(census).sizes.max() / len(census.places) if step.shows_agents else 0.0
        if step.chances is not None:
            tallest = max(tallest, np.nan_to_num(step.chances[index]).max())
        shares.append(2.0 ** min(math.ceil(math.log2(max(tallest, 1e-9) if tallest else 1.0)), 0))
    return shares


def _full_share(moment: CrowdMoment) -> float:
    before, after = _full_shares(moment.step)
    return before + (after - before) * moment.flowed


def _heights(layout: PlotLayout, moment: CrowdMoment, shares: Floats) -> Floats:
    panel = layout.lane
    tallest = max(panel.height - _HEADROOM * layout.size, panel.height / 2)
    return np.maximum(panel.bottom - tallest * shares / _full_share(moment), panel.top)


def _pile_width(layout: PlotLayout) -> float:
    return min(max(0.8 * layout.places.spacing, 2.0), 3.5 * layout.size)


def _dot_radius(layout: PlotLayout) -> float:
    return min(max(layout.places.spacing / 8, 0.19 * layout.size), 0.3 * layout.size)


def _bars(layout: PlotLayout, moment: CrowdMoment, fill: Fill) -> Iterator[Shape]:
    """Of several at one pixel, the tallest. They are wider than the piles, so that they show behind them."""
    assert moment.step.chances
    before, after = map(np.nan_to_num, moment.step.chances)
    tops, bottom = _heights(layout, moment, before + (after - before) * moment.flowed), layout.lane.bottom
    seen = np.flatnonzero(tops < bottom - 0.2)
    seen = seen[np.argsort(tops[seen])]
    width = 1.15 * _pile_width(layout)
    for place in seen[np.unique(layout.places.at[seen] // 2, return_index=True)[1]].tolist():
        yield Rectangle(Rect(layout.x(place) - width / 2, tops[place], width, bottom - tops[place]), fill=fill)


def _standing(layout: PlotLayout, moment: CrowdMoment, census: Census) -> Floats:
    """Each agent adds its share of the crowd to the height of its pile."""
    ranks = dots.piles_of(census).ranks
    aside = ((ranks * dots.GOLDEN_RATIO + 0.5) % 1 - 0.5) * max(_pile_width(layout) - 2 * _dot_radius(layout), 0)
    heights = _heights(layout, moment, (ranks + 0.5) / len(ranks))
    return np.column_stack([layout.places.at[census.places] + aside, heights])


def _spots(layout: PlotLayout, moment: CrowdMoment) -> Floats:
    begin, end = (_standing(layout, moment, census) for census in (moment.step.before, moment.step.after))
    return np.asarray(begin + (end - begin) * dots.travelled(moment)[:, None])


def _counts(layout: PlotLayout, moment: CrowdMoment) -> Iterator[Shape]:
    """Over the largest piles of those that have ended, as far as there is room."""
    size, census, labelled = layout.size, moment.census, list[float]()
    for state, tag, count in sorted(dots.counts_of_ended(census), key=lambda pile: -pile[2])[:_MOST_COUNTS]:
        x = layout.x(layout.plotted.place_of(state))
        if all(abs(x - other) > 4 * size for other in labelled):
            labelled.append(x)
            top = float(_heights(layout, moment, np.array([count / len(census.places)]))[0])
            label = Text(Point(x, max(top - 1.1 * size, layout.lane.top + 0.8 * size)), f"{count:,}", size, "")
            yield within(layout.lane, dots.count_label(layout.medium.font, layout.scene.theme, tag, label))
