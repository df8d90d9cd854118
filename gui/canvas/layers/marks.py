"""Cells that are pointed out: mistakes, changes, a backup's inputs, a loop."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainterPath

from ....model.analysis.explain import merged_outcomes
from ....model.basics.arrays import Bools, Ints
from ....model.picture.colours import rgb
from .. import art, pens
from ..pens import unit
from ..surface import SHAPES_FROM, Surface

_MOST_LOOP_ARROWS = 60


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
        _ring(surface, np.isin(surface.states, marks.loop), theme.slip, 4, dashed=True)
        _paint_loop(surface, marks.loop)
    if marks.current is not None:
        layout = figures.problem.states.layout(surface.scene.near)[surface.box.slices]
        _ring(surface, np.isin(layout, list(marks.read - {marks.current})), theme.accent, 3, dashed=True)
        _ring(surface, layout == marks.current, theme.lit, 5)


def _paint_loop(surface: Surface, loop: Ints) -> None:
    """An arrow for each likeliest step round a loop, curved so that there and back do not overlap."""
    figures, board, painter = surface.scene.figures, surface.board, surface.painter
    assert figures
    for state in loop[:_MOST_LOOP_ARROWS].tolist() if board.cell >= SHAPES_FROM else ():
        target = merged_outcomes(figures.problem.mdp, state, int(figures.table[state].argmax()))[0].target
        if target != state and target < figures.problem.mdp.size:
            begin, end = (board.point(figures.problem.states.cell(s)) for s in (state, target))
            along = unit(end - begin) * board.cell
            side, width = QPointF(along.y(), -along.x()), max(board.cell * 0.045, 1.5)
            arc = QPainterPath(begin + along * 0.15 + side * 0.22)
            bend, tip = (begin + end) / 2 + side * 0.5, end - along * 0.15 + side * 0.22
            arc.quadTo(bend, tip)
            pens.stroke(painter, surface.theme.slip, width)
            painter.drawPath(arc)
            pens.fill(painter, surface.theme.slip)
            pens.arrow_head(painter, tip + unit(tip - bend) * width, tip - bend, 3.5 * width)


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
