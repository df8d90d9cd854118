"""Cells that are pointed out: mistakes, changes, a backup's inputs, a loop."""

import numpy as np
from PySide6.QtGui import QImage

from ....model.arrays import Bools
from ....model.colours import rgb
from .. import art, pens
from ..surface import SHAPES_FROM, Surface


def paint(surface: Surface) -> None:
    figures, marks, theme = surface.scene.figures, surface.scene.marks, surface.theme
    if figures is None:
        return
    if marks.mistakes is not None and surface.board.cell >= SHAPES_FROM:
        surface.stamp(
            surface.cells((surface.states >= 0) & marks.mistakes[surface.states].any(axis=2)), art.corner_flag
        )
    if marks.lit is not None:
        _ring(surface, (surface.states >= 0) & marks.lit[surface.states], theme.lit, 5)
    if marks.loop is not None:
        _ring(surface, np.isin(surface.states, marks.loop), theme.lit, 4, dashed=True)
    if marks.current is not None:
        layout = figures.problem.states.layout(surface.scene.near)[surface.box.slices]
        _ring(surface, np.isin(layout, list(marks.read - {marks.current})), theme.accent, 3, dashed=True)
        _ring(surface, layout == marks.current, theme.lit, 5)


def _ring(surface: Surface, where: Bools, colour: str, width: float, dashed: bool = False) -> None:
    if surface.board.cell >= SHAPES_FROM:
        surface.stamp(surface.cells(where), art.outline, colour, width, dashed)
    elif np.count_nonzero(where) <= 20:
        pens.stroke(surface.painter, colour, 2)
        for at in surface.cells(where):
            surface.painter.drawRect(surface.board.rect(at))
    else:
        pixels = where[..., None] * np.append(rgb(colour), 200).astype(np.uint8)
        image = QImage(pixels.data, where.shape[1], where.shape[0], QImage.Format.Format_RGBA8888)
        surface.painter.drawImage(surface.board.span(surface.box), image.copy())
