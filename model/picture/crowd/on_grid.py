"""A crowd on a grid. In each cell the pile has the middle, the number is under it, and the count is at the top left."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...analysis.crowd import Census
from ...basics.arrays import Floats, Ints
from ...mdp import Tag
from ...world import Position
from ...world.kinds import TERMINAL, Kind, among
from .. import art, items
from ..colours import rgb
from ..placement import Placement
from ..plane import Point, Rect
from ..scene import Playhead
from ..shapes import CENTRED, LEFT, Group, Pixels, Raster, Shape, Text
from ..sheet import DRAWINGS_FROM, SMALLEST_TEXT, Sheet, grouped
from ..tile import border, tile
from ..trail import trail
from . import dots
from .chance import WASH, ChanceScale, chance_text
from .moment import CrowdMoment, CrowdStep

# In sides of a cell:
_PILE_DOWN, _PILE_RADIUS, NUMBER_DOWN = 0.4, 0.225, 0.745
_SMALLEST_ROOM = 40  # pixels; on smaller cells a pile spills over, rather than shrink to nothing
_LEVELS = 60  # of opacity, so that cells can be drawn in a few batches
_MOST_TINY_COUNTS = 12
_POLLED = 200  # agents: enough to judge how faint an item should be


def crowd_on_grid(sheet: Sheet, moment: CrowdMoment) -> Iterator[Shape]:
    step, theme = moment.step, sheet.theme
    yield from _wash(sheet, moment)
    yield from _boxes(sheet, moment)
    yield from _items(sheet, moment)
    if not step.shows_agents:
        yield from _chances(sheet, moment)
        return
    spots = _spots(sheet.placement, moment)
    if step.followed and (head := followed_head(moment)):
        yield from trail(sheet, head, Point(*spots[step.followed[0]].tolist()) if head.phase < 1 else None)
    yield from _chances(sheet, moment)
    yield from dots.dots(moment, spots, _dot_radius(sheet.cell, len(spots)), theme)
    yield from dots.followed_agent(moment, spots, max(sheet.cell * 0.24, 15), theme)
    yield from _counts(sheet, moment.census)


def followed_head(moment: CrowdMoment) -> Playhead | None:
    """The same moment of the followed agent's episode."""
    if moment.step.followed is None:
        return None
    number, episode = moment.step.followed
    phase = moment.phase if moment.step.moving[number] else 1.0
    return Playhead(moment.problem, episode, min(moment.step.after.t, len(episode)), phase)


def number_size(sheet: Sheet) -> int:
    return max(int(sheet.cell * 0.16), SMALLEST_TEXT)


def agent_under(placement: Placement, moment: CrowdMoment, point: Point) -> int | None:
    if not moment.step.shows_agents:
        return None
    spots = _spots(placement, moment)
    return dots.nearest(spots, point, _dot_radius(placement.cell, len(spots)) + 4)


def _dot_radius(cell: float, count: int) -> float:
    return max(cell * min(max(0.38 / math.sqrt(count), 0.032), 0.07), 2.3)


def _spots(placement: Placement, moment: CrowdMoment) -> Floats:
    """Where each agent is, as x and y."""
    step, gone = moment.step, dots.travelled(moment)[:, None]
    begin, end = (_standing(census, placement.shape, placement.cell) for census in (step.before, step.after))
    detours = step.detours[:, ::-1] * placement.cell
    spots = begin + (end - begin) * gone + detours * np.sin(np.pi * gone)
    # One that falls from a cliff goes there first, and is then carried back to a start.
    fallen = step.tags & Tag.CLIFF.value != 0
    to_edge, carried = np.minimum(2 * gone[fallen], 1), np.maximum(2 * gone[fallen] - 1, 0)
    edge = begin[fallen] + detours[fallen] * to_edge
    spots[fallen] = edge + (end[fallen] - edge) * carried
    return np.asarray(spots + np.array([placement.x, placement.y]))


@lru_cache(maxsize=2)
def _standing(census: Census, shape: tuple[int, int], cell: float) -> Floats:
    """From the grid's top left corner. Piles grow ever tighter, until a third of the crowd fills a cell's room."""
    piles, count = dots.piles_of(census), len(census.places)
    spacing, widest = 1.25 * _dot_radius(cell, count), _PILE_RADIUS * max(cell, _SMALLEST_ROOM)
    growth = min(math.log(widest / spacing) / math.log(count / 3 + 2), 0.5)
    radii = np.minimum(spacing * piles.sizes**growth, widest)
    from_middle = radii * np.sqrt((piles.ranks + 0.5 * (piles.sizes > 1)) / piles.sizes)
    rows, columns = np.divmod(census.places, shape[1])
    return np.asarray(np.column_stack([columns + 0.5, rows + _PILE_DOWN]) * cell + piles.ways * from_middle[:, None])


def _wash(sheet: Sheet, moment: CrowdMoment) -> Iterator[Shape]:
    if moment.step.chances is None:
        return
    scale, box = ChanceScale.of(moment.step, sheet.theme), sheet.box
    if sheet.cell < DRAWINGS_FROM:
        for (pixels, part), opacity in zip(
            _images(moment.step, scale), (1 - moment.flowed, moment.flowed), strict=True
        ):
            if opacity and (part_in_sight := part.overlap(Rect(box.left, box.top, *box.shape[::-1]))).width:
                left, top, width, height = part_in_sight
                span = Rect(*sheet.placement.point((top, left), 0, 0), width * sheet.cell, height * sheet.cell)
                yield Group(
                    [Raster(span, pixels, Rect(left - part.left, top - part.top, width, height))], opacity=opacity
                )
        return
    before, after = (scale.opacities(chances[box.slices]) for chances in moment.step.chances)
    levels = np.rint(_LEVELS * (before + (after - before) * moment.flowed))
    # Over a goal's own colour, violet would turn to mud. So where episodes end, it is a frame.
    ending, colour = among(sheet.kinds, TERMINAL), WASH(sheet.theme)
    for where, drawing in ((~ending, tile(sheet.theme, colour)), (ending, border(colour, 9))):
        for level in np.unique(levels[where & (levels > 0)]).tolist():
            yield Group([sheet.stamps(sheet.cells(where & (levels == level)), drawing)], opacity=level / _LEVELS)


@lru_cache(maxsize=1)
def _images(step: CrowdStep, scale: ChanceScale) -> list[tuple[Pixels, Rect]]:
    """Before and after: a pixel for each cell, of only the part of the grid that has any colour."""
    palette = np.column_stack([np.tile(rgb(WASH(scale.theme)), (256, 1)), np.arange(256)]).astype(np.uint8)
    images = []
    for chances in step.chances or ():
        coloured = chances > scale.full / 255**scale.root
        rows, columns = np.flatnonzero(coloured.any(axis=1)), np.flatnonzero(coloured.any(axis=0))
        top, bottom, left, right = (rows[0], rows[-1], columns[0], columns[-1]) if len(rows) else (0, 0, 0, 0)
        opacities = (255 * scale.opacities(chances[top : bottom + 1, left : right + 1])).astype(np.uint8)
        images.append((Pixels(opacities, palette), Rect(int(left), int(top), *opacities.shape[::-1])))
    return images


def _chances(sheet: Sheet, moment: CrowdMoment) -> Iterator[Shape]:
    size = number_size(sheet) if moment.step.shows_agents else max(int(sheet.cell * 0.18), SMALLEST_TEXT)
    if moment.chances is None or sheet.cell < _SMALLEST_ROOM:
        return
    chances = moment.chances[sheet.box.slices]
    written = (chances > 0) | np.isnan(chances)
    theme, is_clear = sheet.theme, not (moment.step.shows_agents or sheet.world.boxes)
    for at, chance in zip(sheet.cells(written), chances[written].tolist(), strict=True):
        kind, text = sheet.world.kind(at), chance_text(chance)
        colour = theme.muted if chance < 0.0005 else theme.text
        if (
            kind in TERMINAL or sheet.world.boxes or sheet.world.cells.at(at).item
        ):  # on a ground of its own, since a drawing may be under it
            label = Text(sheet.placement.point(at, 0.5, 0.82), text, max(int(sheet.cell * 0.15), SMALLEST_TEXT), colour)
            yield from sheet.font.pill(label, theme.floor)
        else:
            down = 0.5 if is_clear and kind != Kind.WATER else NUMBER_DOWN
            yield Text(sheet.placement.point(at, 0.5, down), text, size, colour)


def _counts(sheet: Sheet, census: Census) -> Iterator[Shape]:
    """On tiny cells only the largest piles have theirs, above them, and none that would cover another."""
    is_tiny, size = sheet.cell < _SMALLEST_ROOM, max(sheet.cell * 0.15, 10)
    labelled: list[Point] = []
    for state, tag, count in sorted(dots.counts_of_ended(census), key=lambda pile: -pile[2]):
        cell = census.problem.states.cell(state)
        if not sheet.box.holds(cell):
            continue
        at = sheet.placement.point(cell, 0.04, 0.14)
        if is_tiny:
            at = sheet.placement.point(cell) - Point(0, 13)
            if len(labelled) == _MOST_TINY_COUNTS:
                return
            if any(abs(at.x - other.x) < 3 * size and abs(at.y - other.y) < 1.5 * size for other in labelled):
                continue
            labelled.append(at)
        label = Text(at, f"{count:,}", size, "", align=CENTRED if is_tiny else LEFT)
        yield from dots.count_label(sheet.font, sheet.theme, tag, label)


def _boxes(sheet: Sheet, moment: CrowdMoment) -> Iterator[Shape]:
    """Each agent pushes boxes of its own. So a box is as solid as it is common, unless one agent is followed."""
    if not sheet.world.boxes:
        return
    before, after = _box_shares(moment.step)
    for at in sorted(before.keys() | after.keys()):
        share = before.get(at, 0.0) + (after.get(at, 0.0) - before.get(at, 0.0)) * moment.flowed
        crate = art.crate(sheet.theme, at in sheet.world.targets)
        yield Group([sheet.stamps([at], crate)], opacity=min(share, 1) ** 0.7)


@lru_cache(maxsize=1)
def _box_shares(step: CrowdStep) -> list[dict[tuple[int, int], float]]:
    """Before and after: for each cell, the share of the agents that have a box on it."""
    shares = []
    for census in (step.before, step.after):
        agents = _telling_states(step, census)
        boxes, counts = np.unique(step.problem.states.box_places(agents), return_counts=True)
        cells = (divmod(place, census.chances.shape[1]) for place in boxes.tolist())
        shares.append(dict(zip(cells, (counts / len(agents)).tolist(), strict=True)))
    return shares


def _items(sheet: Sheet, moment: CrowdMoment) -> Iterator[Shape]:
    """Likewise an item fades as the agents take it, and a door as they find its key."""
    if not sheet.world.has_items or sheet.cell < DRAWINGS_FROM:
        return
    before, after = _taken_shares(moment.step)
    for (item, name), cells in grouped((at, (item, item.colour or at)) for at, item in sheet.items.items()).items():
        taken = before.get(name, 0.0) + (after.get(name, 0.0) - before.get(name, 0.0)) * moment.flowed
        if taken < 1:
            yield Group([sheet.stamps(cells, items.whole(sheet.theme, sheet.font, item))], opacity=1 - taken)


@lru_cache(maxsize=1)
def _taken_shares(step: CrowdStep) -> list[dict[str | Position, float]]:
    """Before and after: the share of the agents that hold each colour of key, and the coin of each cell."""
    shares = []
    for census in (step.before, step.after):
        polled = [step.problem.states.held(state) for state in _telling_states(step, census)[:_POLLED].tolist()]
        counts = Counter[str | Position](colour for held in polled for colour in held.keys)
        counts.update(at for held in polled for at in held.coins)
        shares.append({name: count / len(polled) for name, count in counts.items()})
    return shares


def _telling_states(step: CrowdStep, census: Census) -> Ints:
    """Of the agents whose boxes and items are drawn."""
    if not step.shows_agents and step.chances and np.isnan(step.chances[1]).any():
        return step.problem.mdp.starts  # what has become of them would give the hidden chances away
    return census.agents.states[step.followed[0] : step.followed[0] + 1] if step.followed else census.agents.states
