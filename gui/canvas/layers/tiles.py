"""Each cell's colour, and the shape of its kind."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QTransform

from ....model.basics.arrays import Letters
from ....model.mdp import Problem
from ....model.picture.colours import KIND_SHADES, ZERO, Theme
from ....model.picture.scene import Scene, Shading, shown_states
from ....model.world import Kind, World
from ....model.world.kinds import TERMINAL
from ....model.world.policies import StateKey
from .. import art, pens
from ..surface import SHAPES_FROM, Surface, picture

_MOST_BEACONS = 30


def paint(surface: Surface) -> None:
    painter, board, box, theme = surface.painter, surface.board, surface.box, surface.theme
    shades, image = _fills(surface.scene)
    if surface.vector and board.cell >= SHAPES_FROM:
        for shade in np.unique(shades[box.slices]):
            surface.stamp(surface.cells(shades[box.slices] == shade), art.tile, shade_name(theme, shade))
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, board.cell < 1)
    painter.drawImage(board.span(box), image, QRectF(box.left, box.top, box.shape[1], box.shape[0]))
    if board.cell >= 8:
        ratio = painter.device().devicePixelRatioF()
        grout = picture(board.cell * ratio, 1.0, _grout, theme, board.cell < SHAPES_FROM)
        brush = QBrush(grout)
        brush.setTransform(QTransform().translate(board.x, board.y).scale(1 / ratio, 1 / ratio))
        painter.fillRect(board.span(box), brush)
    else:
        pens.stroke(painter, theme.line, 1)
        painter.drawRect(board.bounds)
    painter.restore()


def paint_shapes(surface: Surface) -> None:
    if surface.board.cell < SHAPES_FROM:
        _paint_beacons(surface)
        return
    valued = surface.world.reward_on == "leave" and surface.text_size
    for kind, drawing in art.KINDS.items():
        cells = surface.cells(surface.kinds == kind.value)
        if valued and kind in TERMINAL:
            surface.stamp(cells, art.raised, kind)
        elif kind is Kind.WATER and surface.shows_q:
            surface.stamp(cells, art.outline, surface.theme.wave, 4)
        else:
            surface.stamp(cells, drawing)


def shade_name(theme: Theme, shade: int) -> str:
    return f"#{theme.shades[shade].tobytes().hex()}"


@lru_cache(maxsize=2)  # the canvas, and the design that it is compared with
def _fills(scene: Scene) -> tuple[Letters, QImage]:
    assert isinstance(scene.world, World)
    grid = scene.world.grid
    shades = np.frombuffer(bytearray(grid.data).translate(KIND_SHADES.tobytes()), np.uint8).reshape(grid.shape)
    if scene.shading:
        assert scene.problem
        by_value = _value_shades(scene.shading, scene.problem, scene.near, scene.revealed)
        shades += ((grid == Kind.FLOOR.value) | (grid == Kind.START.value)) * (by_value - shades)
    image = QImage(shades.data, grid.shape[1], grid.shape[0], grid.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable((scene.theme.shades @ (1 << 16, 1 << 8, 1) + (255 << 24)).tolist())
    return shades, image.convertToFormat(QImage.Format.Format_RGB32)


@lru_cache(maxsize=2)  # a brush stroke repaints many times over the same values
def _value_shades(
    shading: Shading, problem: Problem, near: int | None, revealed: frozenset[StateKey] | None
) -> Letters:
    return np.append(shading.shades, np.uint8(ZERO)).take(shown_states(problem, near, revealed))


def _grout(painter: QPainter, theme: Theme, faint: bool) -> None:
    """What lies between the tiles."""
    between = QPainterPath()
    between.addRect(0, 0, 100, 100)
    between.addRoundedRect(art.TILE, art.ROUNDING, art.ROUNDING)
    painter.fillPath(between, pens.colour(theme.canvas))
    if theme.canvas == theme.floor and not faint:
        painter.setPen(pens.pen(theme.line, 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(art.TILE, art.ROUNDING, art.ROUNDING)


def _paint_beacons(surface: Surface) -> None:
    """Rings round the starts and goals, which would otherwise be lost among tiny cells."""
    for kind, colour in ((Kind.START, surface.theme.start), (Kind.GOAL, surface.theme.flag)):
        where = surface.kinds == kind.value
        if np.count_nonzero(where) <= _MOST_BEACONS:
            pens.stroke(surface.painter, colour, 2)
            radius = max(surface.board.cell * 0.42, 4)
            for at in surface.cells(where):
                surface.painter.drawEllipse(surface.board.point(at), radius, radius)
