"""What is special about single cells: ice, wind, exits, teleports, names, start weights and rewards."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from ....model.basics.numbers import short
from ....model.picture.scene import Overlay
from ....model.world import Kind, Position
from ....model.world.kinds import TERMINAL, WALKABLE, among
from .. import art, pens
from ..surface import LABELS_FROM, SHAPES_FROM, Surface

_MOST_ARCS = 200


def paint(surface: Surface) -> None:
    if surface.board.cell < SHAPES_FROM:
        return
    cells = surface.world.cells
    surface.stamp(surface.entries("slip"), art.ice)
    surface.stamp(surface.entries("exit"), art.door)
    surface.stamp(surface.entries("teleport"), art.portal)
    for at in surface.entries("wind"):
        if any(wind := cells[at].wind or ()):
            surface.stamp([at], art.wind, wind, *((66, 76) if cells[at].slip or surface.world.moves == 8 else ()))
    _paint_teleports(surface)
    crowded = surface.shows_q and surface.world.moves == 8  # eight numbers leave no corner free
    if surface.board.cell >= LABELS_FROM and not crowded:
        # Diagonal arrows need the corners.
        inset = 10 if surface.world.moves == 8 and Overlay.POLICY in surface.scene.overlays else 0
        _paint_names(surface, inset)
        _paint_rewards(surface, inset)


def _paint_teleports(surface: Surface) -> None:
    painter, board, colour = surface.painter, surface.board, surface.theme.portal
    columns = surface.world.cells.columns
    jumps = columns.has["teleport"]
    ends = np.stack([columns.at[jumps], columns.teleport_to[jumps]])
    box = surface.box
    in_sight = ((ends.max(axis=0) >= box.corner) & (ends.min(axis=0) <= (box.bottom, box.right))).all(axis=1)
    for source, target in ends[:, in_sight][:, :_MOST_ARCS].swapaxes(0, 1).tolist():
        begin, end = (board.point(source, 0.8, 0.74), board.point(target, 0.8, 0.3 if source == target else 0.74))
        along = end - begin
        # It bows out to the right or downwards, along the edge between cells, clear of their numbers.
        side = QPointF(abs(along.y()), abs(along.x()) * (-1 if along.x() * along.y() > 0 else 1))
        bend = (begin + end) / 2 + side * (0.45 * board.cell / math.hypot(along.x(), along.y()))
        arc = QPainterPath(begin)
        arc.quadTo(bend, end)
        width = max(board.cell * 0.028, 1.2)
        pens.stroke(painter, colour, width, 0.85, dashes=(2, 2.2))
        painter.drawPath(arc)
        pens.fill(painter, colour)
        painter.drawEllipse(begin, 2 * width, 2 * width)
        heading = end - bend
        pens.arrow_head(painter, end + heading * (2 * width / math.hypot(heading.x(), heading.y())), heading, 5 * width)


def _paint_names(surface: Surface, inset: float) -> None:
    world, theme = surface.world, surface.theme
    weighted = world.cells.uses("start_weight")
    for at in surface.cells(surface.kinds == Kind.START.value):
        cell = world.cells.at(at)
        if not cell.name:
            surface.stamp([at], art.caption, "S", theme.start, inset)
        if weighted:
            weight = "×" + short(cell.start_weight or 1, 3)
            size = surface.board.cell * 0.14
            pens.write(surface.painter, surface.board.point(at, 0.91, 0.76), weight, size, theme.start, True, align=1)
    for at in surface.entries("name"):
        if name := (world.cells[at].name or "").strip():
            surface.stamp([at], art.caption, name[:40], theme.text, inset)
    if world.labels.numbers_states and not surface.shows_q and surface.board.cell >= 48:
        size = surface.board.cell * 0.125
        for at in surface.cells(surface.kinds != Kind.WALL.value):
            beside = world.kind(at) is Kind.START
            if not world.cells.at(at).name:
                point = surface.board.point(at, 0.1 + inset / 100 + 0.15 * beside, 0.18)
                pens.write(surface.painter, point, world.labels.cell(at, world.shape), size, theme.muted, align=0)


def _paint_rewards(surface: Surface, inset: float) -> None:
    world = surface.world
    everywhere = Overlay.REWARDS in surface.scene.overlays
    marked = surface.kinds != Kind.WALL.value if everywhere else among(surface.kinds, TERMINAL)
    rewards: dict[Position, float] = {at: world.reward(at) for at in surface.cells(marked)}
    rewards = {at: reward for at, reward in rewards.items() if reward or everywhere}
    if everywhere or not surface.shows_q:
        rewards |= {at: world.reward(at) for at in surface.entries("reward")}
        rewards |= {at: teleport.reward for at in surface.entries("teleport") if (teleport := world.cells[at].teleport)}
        rewards |= {at: world.cells[at].exit or 0 for at in surface.entries("exit")}
    for at, reward in rewards.items():
        moved = 0 if world.kind(at) in TERMINAL else inset
        surface.stamp(
            [at],
            art.badge,
            short(reward, 3, signed=True),
            int(np.sign(reward)),
            moved,
            surface.shows_q and world.kind(at) in WALKABLE,
        )
