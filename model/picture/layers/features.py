"""What is special about single cells: ice, wind, exits, teleports, names, start weights and rewards."""

from collections.abc import Iterator

import numpy as np

from ...basics.numbers import short
from ...world import Kind, Position
from ...world.kinds import TERMINAL, WALKABLE, among
from .. import art
from ..plane import Point
from ..scene import Overlay
from ..shapes import LEFT, RIGHT, Curve, Drawing, Fill, Pen, Shape, Text, arrow_head, circle
from ..sheet import DRAWINGS_FROM, NAMES_FROM, SMALLEST_TEXT, Sheet, grouped

_MOST_ARCS = 200
_STATE_NUMBERS_FROM = 48
_CORNER, _CORNER_BESIDE_Q, _SMALLEST_IN_THE_CORNER = 34, 24, 12  # in hundredths of a cell
_OVER_A_NUMBER, _UNDER_A_DRAWING = 32, 87
_WIND_IN_THE_CORNER, _WIND_FURTHER_IN = Point(79, 75), Point(66, 76)


def shapes(sheet: Sheet) -> Iterator[Shape]:
    if sheet.cell < DRAWINGS_FROM:
        return
    for setting, drawing in (("slip", art.ice), ("exit", art.door), ("teleport", art.portal)):
        if cells := sheet.cells_with(setting):
            yield sheet.stamps(cells, drawing(sheet.theme))
    yield from _winds(sheet)
    if sheet.world.cells:
        yield from _teleports(sheet)
    if _has_room_for_writing(sheet):
        inset = 10 if _has_diagonal_arrows(sheet) else 0  # they need the corners
        yield from _starts(sheet, inset)
        yield from _names(sheet, inset)


def _has_room_for_writing(sheet: Sheet) -> bool:
    return sheet.cell >= NAMES_FROM and not sheet.crowded


def _has_diagonal_arrows(sheet: Sheet) -> bool:
    return sheet.world.moves == 8 and Overlay.POLICY in sheet.scene.overlays


def _winds(sheet: Sheet) -> Iterator[Shape]:
    winds = []
    for at in sheet.cells_with("wind"):
        cell = sheet.world.cells[at]
        if cell.wind and any(cell.wind):
            corner_is_taken = cell.slip or sheet.world.moves == 8
            winds.append((at, (cell.wind, _WIND_FURTHER_IN if corner_is_taken else _WIND_IN_THE_CORNER)))
    for (push, centre), cells in grouped(winds).items():
        yield sheet.stamps(cells, art.wind(sheet.theme, push, centre))


def _teleports(sheet: Sheet) -> Iterator[Shape]:
    """A dashed arc from each teleport to its target, if any of it may be in sight."""
    columns, box, point = sheet.world.cells.columns, sheet.box, sheet.placement.point
    sources, targets = columns.at[columns.has["teleport"]], columns.teleport_to[columns.has["teleport"]]
    top_left, bottom_right = np.minimum(sources, targets), np.maximum(sources, targets)
    in_sight = np.flatnonzero(((bottom_right >= box.corner) & (top_left <= (box.bottom, box.right))).all(axis=1))
    drawn = in_sight[:_MOST_ARCS]
    width = max(sheet.cell * 0.028, 1.2)
    pen, fill = Pen(sheet.theme.portal, width, 0.85, dashes=(2, 2.2)), Fill(sheet.theme.portal)
    for source, target in zip(sources[drawn].tolist(), targets[drawn].tolist(), strict=True):
        begin, end = point(source, 0.8, 0.74), point(target, 0.8, 0.3 if source == target else 0.74)
        along = end - begin
        # It bows out to the right or downwards, along the edge between cells, clear of their numbers.
        side = Point(abs(along.y), -abs(along.x) if along.x * along.y > 0 else abs(along.x))
        bend = begin.towards(end, 0.5) + side.unit * (0.45 * sheet.cell)
        yield Curve(begin, bend, end, pen)
        yield circle(begin, 2 * width, fill)
        yield arrow_head(end + (end - bend).unit * (2 * width), end - bend, 5 * width, fill)


def _starts(sheet: Sheet, inset: float) -> Iterator[Shape]:
    cells, colour = sheet.world.cells, sheet.theme.start
    starts = sheet.cells(sheet.kinds == Kind.START.value)
    yield sheet.stamps([at for at in starts if not cells.at(at).name], art.caption(sheet.font, "S", colour, inset))
    if cells.uses("start_weight"):
        for at in starts:
            weight = "×" + short(cells.at(at).start_weight or 1, 3)
            yield Text(sheet.placement.point(at, 0.91, 0.76), weight, sheet.cell * 0.14, colour, True, RIGHT)


def _names(sheet: Sheet, inset: float) -> Iterator[Shape]:
    world, theme = sheet.world, sheet.theme
    for at in sheet.cells_with("name"):
        if name := (world.cells[at].name or "").strip():
            yield sheet.stamps([at], _name(sheet, at, name[:40], inset))
    if world.labels.numbers_states and not sheet.shows_q and sheet.cell >= _STATE_NUMBERS_FROM:
        for at in sheet.cells(sheet.kinds != Kind.WALL.value):
            if not world.cells.at(at).name:
                after_the_s = 0.15 if world.kind(at) is Kind.START else 0
                point = sheet.placement.point(at, 0.1 + inset / 100 + after_the_s, 0.18)
                yield Text(point, world.labels.cell(at, world.shape), sheet.cell * 0.125, theme.muted, align=LEFT)


def _name(sheet: Sheet, at: Position, name: str, inset: float) -> Drawing:
    """In the corner if it fits there, and else across the cell, where that is free."""
    font, colour = sheet.font, sheet.theme.text
    fits = font.width(name, True) * _SMALLEST_IN_THE_CORNER <= (_CORNER_BESIDE_Q if sheet.shows_q else _CORNER)
    down = None if fits else _free_line(sheet, at)
    if down is None:
        return art.caption(font, name, colour, inset)
    return art.name_across(font, name, colour, down, legible=round(100 * SMALLEST_TEXT / sheet.cell))


def _free_line(sheet: Sheet, at: Position) -> float | None:
    """How far down the cell a line of writing is clear of its number and its drawing, if anywhere."""
    cell = sheet.world.cells[at]
    if sheet.aside.get(at) or sheet.scene.crowd:  # agents need the room
        return None
    if sheet.world.kind(at) in TERMINAL:
        return None if sheet.has_numbers and sheet.world.reward_on == "leave" else _UNDER_A_DRAWING
    if at in sheet.filled:
        return _UNDER_A_DRAWING
    if sheet.has_numbers:
        return _OVER_A_NUMBER
    return None if cell.slip or cell.item else _UNDER_A_DRAWING  # their small drawings are down there


def reward_badges(sheet: Sheet) -> Iterator[Shape]:
    if not _has_room_for_writing(sheet):
        return
    diagonal_arrows = _has_diagonal_arrows(sheet)
    badges = ((at, (reward, sheet.world.kind(at))) for at, reward in _rewards_on_show(sheet).items())
    for (reward, kind), cells in grouped(badges).items():
        small = sheet.shows_q and kind in WALKABLE
        badge = art.reward_badge(sheet.theme, sheet.font, reward, diagonal_arrows and kind in WALKABLE, small)
        yield sheet.stamps(cells, badge)


def _rewards_on_show(sheet: Sheet) -> dict[Position, float]:
    """Every one if that is asked for. Else those of goals and holes, and where there is room, of special cells."""
    world = sheet.world
    if Overlay.REWARDS in sheet.scene.overlays:
        rewards = {at: world.reward(at) for at in sheet.cells(sheet.kinds != Kind.WALL.value)}
        if sheet.scene.asked:  # the rules tell what plain floor pays, and a badge on every cell would crowd the blanks
            rewards = {at: reward for at, reward in rewards.items() if world.kind(at) not in (Kind.FLOOR, Kind.START)}
    else:
        rewards = {at: reward for at in sheet.cells(among(sheet.kinds, TERMINAL)) if (reward := world.reward(at))}
        if sheet.shows_q:
            return rewards
    rewards |= {at: world.reward(at) for at in sheet.cells_with("reward")}
    rewards |= {at: teleport.reward for at in sheet.cells_with("teleport") if (teleport := world.cells[at].teleport)}
    rewards |= {at: world.cells[at].exit or 0 for at in sheet.cells_with("exit")}
    return rewards
