"""The picture of a grid: its cells, the labels of its rows and columns, and the legend."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..basics.numbers import fixed
from ..world import Labels
from ..world.geometry import Box
from .agent import agent_at, making_room
from .colours import Theme
from .crowd.chance import ChanceScale
from .kinds import shade_colours
from .layers import LAYERS
from .learner.looks import KEY_HEIGHT, key
from .medium import Medium
from .placement import Placement
from .plane import Margins, Point, Rect
from .scene import Playhead, Scene
from .shapes import LEFT, RIGHT, ColourBar, Fill, Group, Pen, Rectangle, Shape, Text
from .sheet import DRAWINGS_FROM, Sheet

TITLE_HEIGHT = 1.9  # in units of the type size


def cells(sheet: Sheet) -> list[Shape]:
    return [shape for layer in LAYERS for shape in layer(sheet)]


def framed(
    scene: Scene, placement: Placement, area: Rect, medium: Medium, head: Playhead | None = None
) -> Iterator[Shape]:
    """The cells that are in the area, with their labels and the legend, and perhaps the agent."""
    yield from cells_in(scene, placement, area, medium, head)
    yield from axis_labels(scene, placement, area, medium)
    yield from surroundings(scene, placement, area, medium)
    if head and (sheet := Sheet.of(scene, placement, room_for_cells(scene, area, medium), medium)):
        yield from agent_at(sheet, head)


def room_for_cells(scene: Scene, area: Rect, medium: Medium) -> Rect:
    return area.within(margins(scene, medium.type_size, legend=scene.has_legend))


def cells_in(
    scene: Scene, placement: Placement, area: Rect, medium: Medium, head: Playhead | None = None
) -> Iterator[Shape]:
    inner = room_for_cells(scene, area, medium)
    if sheet := Sheet.of(scene, placement, inner, medium):
        fits = inner.inset(-1).covers(placement.bounds)
        yield Group(cells(making_room(sheet, head) if head else sheet), clip=None if fits else inner)


def axis_labels(scene: Scene, placement: Placement, area: Rect, medium: Medium) -> Iterator[Shape]:
    """Of the rows and columns."""
    inner = room_for_cells(scene, area, medium)
    if sheet := Sheet.of(scene, placement, inner, medium):
        in_sight = placement.bounds.overlap(inner)
        yield from _column_labels(sheet, in_sight)
        yield from _row_labels(sheet, in_sight)


def surroundings(scene: Scene, placement: Placement, area: Rect, medium: Medium) -> Iterator[Shape]:
    """The title, the legend and the key."""
    inner = room_for_cells(scene, area, medium)
    in_sight = placement.bounds.overlap(inner)
    if scene.title:
        yield title_over_cells(scene, placement, area, medium)
    if not scene.can_occur:
        label = Text(in_sight.centre, "This cannot occur", 1.2 * medium.type_size, scene.theme.window)
        yield from medium.font.pill(label, scene.theme.muted)
    if not scene.is_a_pane:
        yield from legend(scene, in_sight, area, medium)
    if (learner := scene.marks.learner) and learner.has_key:
        height = KEY_HEIGHT * medium.type_size
        top = in_sight.bottom + area.bottom - inner.bottom - height - 0.2 * medium.type_size
        half = min(in_sight.centre.x - area.left, area.right - in_sight.centre.x) - 4
        yield from key(learner, scene.theme, Rect(in_sight.centre.x - half, top, 2 * max(half, 1), height), medium)


def title_over_cells(scene: Scene, placement: Placement, area: Rect, medium: Medium) -> Text:
    room = margins(scene, medium.type_size, legend=scene.has_legend)
    in_sight = placement.bounds.overlap(area.within(room))
    half = min(in_sight.centre.x - area.left, area.right - in_sight.centre.x)
    return title_over(scene, Rect(in_sight.centre.x - half, in_sight.top - room.top, 2 * half, 0), medium)


def title_over(scene: Scene, area: Rect, medium: Medium) -> Text:
    """At the top of the area. It shrinks a little before it is cut short."""
    size, room = medium.type_size, area.width - medium.type_size
    fitting = min(max(room / medium.font.width(scene.title, True), 0.85 * size), 1.15 * size)
    text = medium.font.shortened(scene.title, fitting, room, bold=True)
    return Text(Point(area.centre.x, area.top + TITLE_HEIGHT * size * 0.6), text, fitting, scene.theme.text, bold=True)


def cells_round_agent(sheet: Sheet, head: Playhead, on_whole_pixels: bool = False) -> Iterator[Shape]:
    """The few cells that make room for the agent, to lay over a finished picture of them all."""
    roomy = making_room(sheet, head)
    if sheet.cell < DRAWINGS_FROM and not roomy.lifted:
        return
    changed = [at for at, share in roomy.aside.items() if share] + list(roomy.lifted)
    if not changed:
        return
    together = Box(*np.min(changed, axis=0).tolist(), *np.max(changed, axis=0).tolist())
    for box in [together] if max(together.shape) <= 3 else [Box.between(at, at) for at in changed]:
        span = sheet.placement.span(box)
        # Their neighbours are drawn too, if they share a pixel or something may reach in from one.
        is_apart = on_whole_pixels and not _has_lines_across_cells(sheet)
        if near := box if is_apart else sheet.placement.visible(span.inset(-sheet.cell / 2)):
            yield Group([Rectangle(span, fill=Fill(sheet.theme.canvas)), *cells(replace(roomy, box=near))], clip=span)


def _has_lines_across_cells(sheet: Sheet) -> bool:
    scene = sheet.scene
    is_marked = scene.asked or scene.marks.learner or scene.marks.loop is not None
    return bool(is_marked or sheet.cell < DRAWINGS_FROM or sheet.world.cells.uses("teleport"))


def selected(box: Box, placement: Placement, theme: Theme) -> Rectangle:
    tint = None if box.shape == (1, 1) else Fill(theme.accent, 0.12)
    return Rectangle(placement.span(box), placement.cell * 0.09, tint, Pen(theme.accent, 2.5))


def margins(scene: Scene, type_size: float, legend: bool = True) -> Margins:
    """The room for labels and legend. It does not depend on the values, or the grid would jump as they change."""
    world, digits, top, bottom = scene.grid, 0, 1.9, 0.7
    if world:
        digits = len(str(world.grid.size if world.labels.numbers_states else world.shape[0]))
        if world.labels is Labels.XY_BOTTOM:
            top, bottom = bottom, top
    if scene.marks.learner and scene.marks.learner.has_key:
        bottom += KEY_HEIGHT
    if scene.title:
        top += TITLE_HEIGHT
    left, right = 1.3 + 0.65 * digits, 6.4 if legend else 1
    return Margins(left * type_size, top * type_size, right * type_size, bottom * type_size)


def _column_labels(sheet: Sheet, in_sight: Rect) -> Iterator[Shape]:
    labels, box, size = sheet.world.labels, sheet.box, sheet.medium.type_size
    y = in_sight.bottom + size * 0.9 if labels is Labels.XY_BOTTOM else in_sight.top - size * 0.85
    widest = size * (0.7 * len(str(sheet.world.shape[1])) + 1.4)
    every = _round_step(widest / sheet.cell)
    first = box.left + -labels.column(box.left) % every
    for column in range(first, box.right + 1, every):
        number, x = labels.column(column), sheet.placement.point((0, column)).x
        if in_sight.left <= x <= in_sight.right:
            yield Text(Point(x, y), f"+{number}" if labels.numbers_states else str(number), size, sheet.theme.muted)


def _row_labels(sheet: Sheet, in_sight: Rect) -> Iterator[Shape]:
    labels, shape, box, size = sheet.world.labels, sheet.world.shape, sheet.box, sheet.medium.type_size
    every = _round_step(size * 1.5 / sheet.cell)

    def is_round(row: int) -> bool:
        return (row if labels.numbers_states else labels.row(row, shape)) % every == 0

    first = next(filter(is_round, range(box.top, box.top + every)), box.top)
    for row in range(first, box.bottom + 1, every):
        at = Point(in_sight.left - size * 0.6, sheet.placement.point((row, 0)).y)
        if in_sight.top <= at.y <= in_sight.bottom:
            yield Text(at, str(labels.row(row, shape)), size, sheet.theme.muted, align=RIGHT)


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least this."""
    power = 10 ** math.floor(math.log10(max(least, 1)))
    return int(next(step * power for step in (1, 2, 5, 10) if step * power >= least))


def legend(scene: Scene, beside: Rect, area: Rect, medium: Medium) -> Iterator[Shape]:
    shading, theme, size = scene.shading, scene.theme, medium.type_size
    height = min(max(beside.height * 0.7, 6 * size), 24 * size, area.height - 4.5 * size)
    top = max(beside.centre.y - height / 2 + 0.7 * size, area.top + 2.6 * size)
    bar = Rect(beside.right + 1.1 * size, min(top, area.bottom - height - size), 0.9 * size, height)
    if scene.crowd and scene.shows_chances:
        yield from ChanceScale.of(scene.crowd.step, theme).legend(bar, size)
    if shading is None or scene.revealed is not None or shading.scale.low == shading.scale.high:
        return
    low, high = sorted((shading.sign * shading.scale.low, shading.sign * shading.scale.high))
    if fixed(low, scene.decimals) == fixed(high, scene.decimals):  # it would have one label twice
        return
    shades, colours = shading.scale.shades(shading.sign * np.linspace(low, high, 33)), shade_colours(theme)
    yield ColourBar(bar, tuple(colours[shade] for shade in shades.tolist()), Pen(theme.line, 1))
    yield from _legend_title(scene, Point(bar.left, bar.top - 1.4 * size), medium)
    ticks = {0.0: fixed(low, scene.decimals), 1.0: fixed(high, scene.decimals)}  # by share of the bar's height
    zero = -low / (high - low)
    if min(zero, 1 - zero) * height > 1.2 * size:
        ticks[zero] = "0"
    tick_size = min(size, 3.9 * size / max(medium.font.width(text, False) for text in ticks.values()))
    for share, text in ticks.items():
        yield Text(Point(bar.right + 0.4 * size, bar.bottom - share * height), text, tick_size, theme.muted, align=LEFT)


def _legend_title(scene: Scene, at: Point, medium: Medium) -> Iterator[Shape]:
    title, size, colour = scene.legend_title, medium.type_size * 1.1, scene.theme.muted
    if title.raised and title.mark == "π":  # Unicode has no raised π
        yield Text(at, title.letter, size, colour, True, LEFT)
        beside = Point(medium.font.width(title.letter, True) * size + 1, -0.4 * size)
        yield Text(at + beside, title.mark, 0.8 * size, colour, True, LEFT)
    else:
        yield Text(at, str(title), size, colour, True, LEFT)
