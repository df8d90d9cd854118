"""Add a world's shaping to the rewards of its MDP."""

from dataclasses import replace

import numpy as np

from ..world import Kind, World
from .finite import ENDS, MDP


def shaped(world: World, mdp: MDP) -> MDP:
    if world.shaping.kind == "none" or not world.has(Kind.GOAL):
        return mdp
    from scipy.ndimage import distance_transform_cdt

    elsewhere = world.grid != Kind.GOAL.value
    distance = np.ravel(distance_transform_cdt(elsewhere, "taxicab" if world.moves == 4 else "chessboard")) * 1.0
    before = np.repeat(distance, np.diff(mdp.first[:: len(mdp.actions)]))
    if world.shaping.kind == "closer":
        progress = 1.0 * (np.append(distance, (np.inf, np.inf))[mdp.target] < before)
    else:
        # A fall has the mean over the starts, which gives the same values as that of the start that is drawn.
        progress = before - mdp.gamma * np.where(mdp.tags & ENDS.value, 0.0, mdp.extended(distance)[mdp.target])
    return replace(mdp, reward=mdp.reward + world.shaping.bonus * progress)
