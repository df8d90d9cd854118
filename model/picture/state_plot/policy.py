"""The lower panel: a dot for each action that is taken, whose area is its chance, and a faint one for each tie."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...basics.arrays import Floats
from ...basics.numbers import short
from ...world.policies import StateKey
from ..plane import Point, Rect
from ..shapes import LEFT, Fill, Group, Rectangle, Shape, Text
from ..sheet import FADED
from .layout import PlotLayout
from .marks import KeyEntry, dot_entry, dots, heading, note
from .plotted import Pairs

_SURE = 1 - 1e-9


def policy_panel(layout: PlotLayout, panel: Rect) -> Iterator[Shape]:
    plotted, scene = layout.plotted, layout.scene
    key: list[KeyEntry] = []
    shapes = list(_policy(layout, key) if plotted.shows_policy else _choices(layout, key))
    yield Group(shapes, opacity=FADED if scene.faded else 1)
    title = "action" if not plotted.shows_policy else "policy" if scene.marks.greedy is None else "greedy policy"
    yield from heading(layout, panel, (title,), key)
    if plotted.shows_policy and plotted.hidden.any() and not plotted.shown.any():
        yield note(layout, panel, "?")


def _policy(layout: PlotLayout, key: list[KeyEntry]) -> Iterator[Shape]:
    """It adds to the key whatever it draws."""
    plotted, scene, theme = layout.plotted, layout.scene, layout.scene.theme
    assert scene.figures
    table = scene.figures.table if scene.marks.greedy is None else scene.marks.greedy
    is_taken = plotted.flags(table > 0)
    taken = Pairs.where(is_taken)
    chances = table[plotted.states[taken.places], taken.actions]
    is_random = bool((chances < _SURE).any())
    if not is_random:
        yield from _bars(layout, taken)
    if len(chances):
        key.append(dot_entry(Fill(theme.accent), "area is chance" if is_random else "followed"))
    if scene.figures.maximises and len((tied := Pairs.where(plotted.flags(scene.figures.best) & ~is_taken)).places):
        faint = Fill(theme.muted, 0.4)
        yield from _dots(layout, tied, faint, np.full(len(tied.places), 0.7))
        key.append(dot_entry(faint, "as good", 19))
    yield from _dots(layout, taken, Fill(theme.accent), chances)
    if scene.marks.mistakes is not None:  # of a random choice, no single action is coloured as one
        is_wrong = scene.marks.mistakes[plotted.states[taken.places], taken.actions] & (chances >= _SURE)
        if is_wrong.any():
            yield from _dots(layout, Pairs(taken.places[is_wrong], taken.actions[is_wrong]), Fill(theme.warning))
            key.append(dot_entry(Fill(theme.warning), "not a best action"))
    yield from _chance_labels(layout, taken, chances)


def _choices(layout: PlotLayout, key: list[KeyEntry]) -> Iterator[Shape]:
    """With no policy on show: the actions that each state offers, and those that a question names or is given."""
    plotted, asked, theme = layout.plotted, layout.scene.asked, layout.scene.theme
    offered, faint = Pairs.where(plotted.offered), Fill(theme.muted, 0.3)
    yield from _dots(layout, offered, faint, np.full(len(offered.places), 0.7))
    key.append(dot_entry(faint, "offered", 19))
    if asked is None:
        return
    for moves, colour, words in (
        (asked.pointers.moves, theme.text, "in the question"),
        ([move for move in asked.actions.items() if move[0] not in asked.wrong], theme.accent, "chosen"),
        ([move for move in asked.actions.items() if move[0] in asked.wrong], theme.warning, "wrong"),
    ):
        if len((pairs := _pairs_of(layout, moves)).places):
            yield from _dots(layout, pairs, Fill(colour))
            key.append(dot_entry(Fill(colour), words))


def _pairs_of(layout: PlotLayout, moves: Iterable[tuple[StateKey, str]]) -> Pairs:
    plotted = layout.plotted
    actions = {name: action for action, name in enumerate(plotted.actions.names)}
    pairs = [(place, actions[name]) for key, name in moves if name in actions for place in plotted.places_of([key])]
    return Pairs(*np.array(pairs, np.int64).reshape(-1, 2).T)


def _dots(layout: PlotLayout, pairs: Pairs, fill: Fill, weights: Floats | None = None) -> Iterator[Shape]:
    return dots(layout.places.at[pairs.places], layout.actions.at[pairs.actions], layout.dot_radius, fill, weights)


def _bars(layout: PlotLayout, taken: Pairs) -> Iterator[Shape]:
    """From 0 to each action that is an amount, such as a stake, where the axis reaches about to 0."""
    actions, width = layout.plotted.actions, 0.8 * min(layout.places.spacing, 2 * layout.size)
    if len(actions.numbered) < 3 or width < 2:
        return
    low, high = actions.reach
    if low - actions.gap <= 0 <= high + actions.gap:
        zero = float(layout.actions.of(np.array(0.0).clip(low, high)))
        for place, action in zip(taken.places.tolist(), taken.actions.tolist(), strict=True):
            if not np.isnan(actions.numbers[action]):
                x, y = layout.on_action(place, action)
                bar = Rect(x - width / 2, min(y, zero), width, abs(y - zero))
                yield Rectangle(bar, fill=Fill(layout.scene.theme.accent, 0.16))


def _chance_labels(layout: PlotLayout, taken: Pairs, chances: Floats) -> Iterator[Shape]:
    """Beside their dots, where there is room."""
    size, beside = 0.9 * layout.size, Point(layout.dot_radius + 2, 0)
    if layout.places.spacing < 2 * beside.x + 3 * size or layout.actions.spacing < 1.1 * size:
        return
    for place, action, chance in zip(taken.places.tolist(), taken.actions.tolist(), chances.tolist(), strict=True):
        if chance < _SURE:
            text = "<0.01" if chance < 0.01 else ">0.99" if chance > 0.99 else short(round(chance, 2))
            yield Text(layout.on_action(place, action) + beside, text, size, layout.scene.theme.muted, align=LEFT)
