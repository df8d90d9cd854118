"""A slide as a thumbnail: its world, its first chart, and a word on what it is doing."""

from collections.abc import Iterator

from ...picture import grid
from ...picture.agent import agent_at
from ...picture.crowd.on_grid import crowd_on_grid
from ...picture.fitted import Focus, world_in
from ...picture.medium import Font, Medium
from ...picture.placement import Placement
from ...picture.plane import Margins, Point, Rect
from ...picture.scene import Playhead, Scene
from ...picture.shapes import LEFT, RIGHT, Fill, Group, Rectangle, Shape, Text
from ...picture.sheet import Sheet
from ...picture.side_by_side import agents_pane, arrangement, pane_scenes
from ...view.plot_picture import Frame
from ...view.still import Still
from ...view.view import TabName

_MARGIN, _TYPE, _ENLARGED = 5, 10, 3


def miniature(still: Still, card: Rect, font: Font) -> Iterator[Shape]:
    theme, display, activity = still.theme, still.display, still.activity
    yield Rectangle(card, 8, Fill(theme.canvas))
    area = card.inset(_MARGIN)
    left, right = area.within(Margins(0, 0, area.width / 2 + 2, 0)), area.within(Margins(area.width / 2 + 2, 0, 0, 0))
    if display.beside:
        yield from _world(display.beside, left, font)
        yield from _world(display.scene, right, font)
    elif activity.plots and still.view.panels.drawer:
        yield from _world(display.scene, left, font)
        yield Rectangle(right, 3, Fill(theme.floor))
        yield Frame(activity.plots[0], right.inset(3), theme, stroke=1.2).curves()
    else:
        yield from _world(display.scene, area, font, activity.showing.playhead)
    if word := _word_for(still):
        label = Text(Point(card.left + 3, card.bottom - _TYPE), word, _TYPE, theme.window, align=LEFT)
        yield from font.pill(label, theme.muted)
    if still.view.hidden:
        label = Text(Point(card.right - 3, card.top + _TYPE + 2), "?", _TYPE + 2, theme.on_accent, align=RIGHT)
        yield from font.pill(label, theme.accent)


def _world(scene: Scene, area: Rect, font: Font, head: Playhead | None = None) -> Iterator[Shape]:
    """It is laid out larger and shrunk, since agents and labels have a least size."""
    larger, scenes = Rect(0, 0, area.width * _ENLARGED, area.height * _ENLARGED), pane_scenes(scene)
    rooms = [larger]
    if scene.panes:
        rooms = [room.inset(2 * _ENLARGED) for room in arrangement(scene, larger, 0).rooms(larger, len(scenes))]
    for index, (pane, room) in enumerate(zip(scenes, rooms, strict=True)):
        shapes = _filling(pane, room, Medium(font, vector=True), head if index == agents_pane(scene, head) else None)
        yield Group(list(shapes), Point(area.left, area.top), 1 / _ENLARGED)


def _filling(scene: Scene, area: Rect, medium: Medium, head: Playhead | None) -> Iterator[Shape]:
    if scene.grid is None:
        yield from world_in(scene, area, medium, Focus(head))
        return
    rows, columns = scene.grid.shape
    cell = min(area.width / columns, area.height / rows, 100)
    cell = cell if cell < 4 else int(cell)
    corner = area.centre - Point(columns, rows) * (cell / 2)
    if sheet := Sheet.of(scene, Placement((rows, columns), cell, round(corner.x), round(corner.y)), area, medium):
        yield from grid.cells(sheet)
        if scene.crowd:
            yield from crowd_on_grid(sheet, scene.crowd)
        if head and head.has_begun:
            yield from agent_at(sheet, head)


def _word_for(still: Still) -> str:
    view = still.view
    match view.tab:
        case TabName.ITERATE:
            return f"sweep {view.iterate.sweep:,}"
        case TabName.CROWD:
            return f"crowd, t = {view.crowd.step:,}"
        case TabName.COMPARE:
            return "A and B" if view.compare.design_a else ""
        case TabName.ROLLOUT if view.rollout.step:
            return f"t = {view.rollout.step:,}"
        case TabName.ROLLOUT | TabName.CHECK:
            return "backup" if view.inspector.large or view.panels.inspector else ""
    return view.tab.value
