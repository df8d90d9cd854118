"""The number in each cell."""

import numpy as np

from ....model.basics.numbers import fixed
from ....model.world.kinds import TERMINAL, WALKABLE, among
from .. import pens
from ..surface import Surface


def paint(surface: Surface) -> None:
    scene, size, board, painter = surface.scene, surface.text_size, surface.board, surface.painter
    if not (scene.figures and scene.shading and size):
        return
    mdp, states = scene.figures.problem.mdp, surface.states
    numbered = (states >= 0) & mdp.acting[states] & ~np.isnan(scene.shading.numbers[states])
    if surface.shows_q:
        numbered &= ~mdp.offered[states, 0]
    ending = among(surface.kinds, TERMINAL)
    painter.setOpacity(0.3 if scene.faded else 1)
    for where, height in ((numbered & ~ending, 0.5), (numbered & ending, 0.76)):
        for at, number in zip(surface.cells(where), scene.shading.numbers[states[where]].tolist(), strict=True):
            text = fixed(number, scene.shading.decimals)
            pens.write(
                painter, board.point(at, down=height), text, size * (1.3 if "∞" in text else 1), scene.theme.text
            )
    painter.setOpacity(1)
    if scene.revealed is not None:
        for at in surface.cells(among(surface.kinds, WALKABLE)):
            if at not in scene.revealed:
                pens.write(painter, board.point(at), "?", board.cell * 0.28, scene.theme.muted, bold=True)
