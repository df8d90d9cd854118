"""Layers side by side: the scene of each pane, where the panes go, and what they share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools
from ..basics.numbers import counted
from ..world.layer import BEGINNING, Layer, has_layers
from ..world.policies import StateKey
from . import grid
from .colours import Theme
from .medium import Medium
from .plane import Margins, Point, Rect
from .scene import Overlay, Panes, Playhead, Scene
from .shapes import LEFT, Pen, Rectangle, Shape, Text

# In units of the type size.
_LEGEND_WIDTH, _KEY_HEIGHT = 5.4, 2.0
_TABLE_SHAPE = (620.0, 360.0)  # the width and height that suit a graph or a plot


def on_layers(scene: Scene, layers: Sequence[Layer], current: int, followed: int | None = None) -> Scene:
    """The scene of the current layer, with the others as its panes.

    A state that is followed takes the pane in which the same things are held, so that the agent is seen to cross over.
    """
    if followed is not None and scene.problem:
        held = scene.problem.states.layer(followed).at_any_time
        alike = [index for index, layer in enumerate(layers) if layer.at_any_time == held]
        current = current if current in alike or not alike else alike[0]
    shown = scene.on_layer(layers[current]) if followed is None else scene.on_layer_of(followed)
    if len(layers) == 1:
        return shown
    scenes = [shown if index == current else scene.on_layer(layer) for index, layer in enumerate(layers)]
    is_pointing_out_more = scene.marks.lit is not None and (scene.panes is None or scene.panes.differing is None)
    differing = None if is_pointing_out_more else _differing(scenes)
    if differing is None:
        return replace(shown, panes=Panes(tuple(layers), current))
    lit, count = differing
    return replace(shown, panes=Panes(tuple(layers), current, count), marks=replace(scene.marks, lit=lit))


def following(scene: Scene, state: int) -> Scene:
    """For a later frame of an animation."""
    panes = scene.panes
    if panes is None:
        return scene.on_layer_of(state)
    return pointing_at(on_layers(scene, panes.layers, panes.current, state), panes.pinned)


def agents_pane(scene: Scene, head: Playhead | None) -> int:
    """The one most like the agent's layer, whichever the controls change."""
    if scene.panes is None or head is None:
        return scene.pane_index
    own, panes = head.problem.states.layer(head.state_in_hand), pane_scenes(scene)

    def unlikeness(index: int) -> tuple[bool, int, bool]:
        layer = panes[index].layer
        steps_apart = abs((layer.steps_in(scene.world) or 0) - (own.steps_in(scene.world) or 0))
        return layer.at_any_time != own.at_any_time, steps_apart, index != scene.pane_index

    return min(range(len(panes)), key=unlikeness)


def pointing_at(scene: Scene, pinned: StateKey | None) -> Scene:
    return replace(scene, panes=replace(scene.panes, pinned=pinned)) if scene.panes else scene


def _differing(scenes: Sequence[Scene]) -> tuple[Bools, int] | None:
    """The states at the places where no action is best on every layer, and the number of those places.

    `None` if the picture shows no actions, since then the marks would tell of them.
    """
    figures, overlays = scenes[0].figures, scenes[0].overlays
    if figures is None or not overlays & (Overlay.POLICY | Overlay.Q):
        return None
    states = np.stack([scene.layout.ravel() for scene in scenes])  # layers × places
    states = states[:, np.count_nonzero(states >= 0, axis=0) > 1]
    best = figures.best[states] if figures.maximises else figures.table[states] > 0
    has_a_say = (states >= 0) & best.any(axis=2)
    best_on_all = np.asarray((best | ~has_a_say[..., None]).all(axis=0))  # places × actions
    differs = ~best_on_all.any(axis=1)
    lit = np.zeros(figures.problem.mdp.size, np.bool_)
    lit[states[has_a_say & differs]] = True
    return lit, int(np.count_nonzero(differs))


@lru_cache(maxsize=1)
def pane_scenes(scene: Scene) -> tuple[Scene, ...]:
    """A scene that has no panes is its own only one."""
    if (panes := scene.panes) is None:
        return (scene,)
    other = scene
    if learner := scene.marks.learner:  # there is only one of it
        other = replace(scene, marks=replace(scene.marks, learner=replace(learner, agent=None, updated=None)))
    scenes = (scene if index == panes.current else other.on_layer(layer) for index, layer in enumerate(panes.layers))
    return tuple(replace(each, panes=None, is_a_pane=True, title=each.layer.title(each.world)) for each in scenes)


def titled(scene: Scene) -> Scene:
    """For a picture that stands alone, and so has to say which layer it shows."""
    says_nothing_of_it = scene.asked or (not scene.figures_go_by_layer and scene.layer == BEGINNING)
    if scene.panes or scene.title or says_nothing_of_it or not has_layers(scene.world):
        return scene
    return replace(scene, title=scene.layer.title(scene.world))


class Arrangement(NamedTuple):
    rows: int
    columns: int

    def rooms(self, area: Rect, count: int) -> list[Rect]:
        """All of one size, and a whole number of pixels apart, so that each is as sharp as the first."""
        width, height = math.floor(area.width / self.columns), math.floor(area.height / self.rows)
        corners = (divmod(index, self.columns) for index in range(count))
        return [Rect(area.left + column * width, area.top + row * height, width, height) for row, column in corners]


def shared_margins(scene: Scene, type_size: float) -> Margins:
    """The room for the one legend, and for the key to the marks."""
    return Margins(0, 0, _LEGEND_WIDTH * type_size if scene.grid else 0, _KEY_HEIGHT * type_size)


def arrangement(scene: Scene, area: Rect, type_size: float) -> Arrangement:
    """The one that leaves the world largest. Of two that are nearly as good, that with fewer rows."""
    scenes, inner = pane_scenes(scene), area.within(shared_margins(scene, type_size))

    def merit(way: Arrangement) -> float:
        room, (width, height) = way.rooms(inner, 1)[0], _TABLE_SHAPE
        if world := scene.grid:
            room, (height, width) = room.within(grid.margins(scenes[0], type_size, legend=False)), world.shape
        return float(min(room.width / width, room.height / height) * 0.95**way.rows)

    return max((Arrangement(rows, math.ceil(len(scenes) / rows)) for rows in range(1, len(scenes) + 1)), key=merit)


def rooms_in(scene: Scene, area: Rect, type_size: float) -> list[Rect]:
    """For each pane, with its title and its labels."""
    if scene.panes is None:
        return [area]
    inner = area.within(shared_margins(scene, type_size))
    return arrangement(scene, area, type_size).rooms(inner, len(scene.panes.layers))


def shared(scene: Scene, cells: Rect, area: Rect, medium: Medium) -> Iterator[Shape]:
    """The legend and the key. `cells` is the rectangle round those of all the panes."""
    size = medium.type_size
    if scene.grid:
        yield from grid.legend(scene, cells, area, medium)
    if words := key_in_words(scene):
        below = grid.margins(scene, size).bottom if scene.grid else 0
        y = min(cells.bottom + below, area.bottom - _KEY_HEIGHT * size) + 0.5 * _KEY_HEIGHT * size
        left = cells.centre.x - (medium.font.width(words, False) + 1.6) * size / 2
        yield Rectangle(Rect(left, y - size / 2, size, size), size / 5, pen=Pen(scene.theme.lit, 2))
        yield Text(Point(left + 1.6 * size, y), words, size, scene.theme.text, align=LEFT)


def current_pane_mark(title: Text, theme: Theme, medium: Medium) -> Iterator[Shape]:
    """In the window, the title of the pane that the controls change."""
    rect, _ = medium.font.pill(title, theme.accent_soft)
    yield rect
    yield replace(title, colour=theme.accent)


def key_in_words(scene: Scene) -> str:
    if scene.panes is None or scene.panes.differing is None or scene.figures is None:
        return ""
    count, noun = scene.panes.differing, scene.world.place_noun
    if not count and scene.revealed is not None:
        return ""
    what = "best action" if scene.figures.maximises else "policy's action"
    return f"The {what} differs in {counted(count, noun) if count else f'no {noun}'}"


def around(rects: Sequence[Rect]) -> Rect:
    left, top = min(rect.left for rect in rects), min(rect.top for rect in rects)
    return Rect(left, top, max(rect.right for rect in rects) - left, max(rect.bottom for rect in rects) - top)
