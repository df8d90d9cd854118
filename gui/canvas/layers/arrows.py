"""The policy. An arrow's size is its chance, and an action that ties with the one followed is faint."""

import numpy as np

from ....model.picture.scene import Overlay
from ....model.world import DIRECTIONS
from .. import art
from ..surface import SHAPES_FROM, Surface

_SIZES = 12  # chances are drawn in so many steps
_TIED, _MISTAKEN = 16, 32


def paint(surface: Surface) -> None:
    scene, figures = surface.scene, surface.scene.figures
    if figures is None or Overlay.POLICY not in scene.overlays or surface.board.cell < SHAPES_FROM:
        return
    mdp = figures.problem.mdp
    choosing = (surface.states >= 0) & mdp.offered[surface.states, 0]
    cells, states = surface.cells(choosing), surface.states[choosing]
    if not cells:
        return
    table = figures.table if scene.marks.greedy is None else scene.marks.greedy
    codes = np.ceil(table[states] * _SIZES - 0.05).astype(np.uint8)
    if figures.maximises:
        codes[figures.best[states] & (codes == 0)] = _TIED
    if scene.marks.mistakes is not None:
        codes[scene.marks.mistakes[states] & (codes > 0)] |= _MISTAKEN
    style = "hub" if surface.shows_q else "edge" if surface.text_size else "centre"
    ways = [DIRECTIONS.get(action, (0, 0)) for action in mdp.actions]
    patterns, which = np.unique(codes.view(f"V{len(ways)}").ravel(), return_inverse=True)
    surface.painter.setOpacity(0.3 if scene.faded else 1)
    for index, pattern in enumerate(patterns):
        arrows = tuple(
            (way, code % _TIED / _SIZES, code >= _MISTAKEN)
            for way, code in zip(ways, bytes(pattern), strict=True)
            if code
        )
        stochastic = sum(chance > 0 for _, chance, _ in arrows) > 1
        surface.stamp([cells[i] for i in np.flatnonzero(which == index).tolist()], art.moves, arrows, style, stochastic)
    surface.painter.setOpacity(1)
