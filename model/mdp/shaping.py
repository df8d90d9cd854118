"""Add a world's shaping to the rewards of its MDP."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..basics.arrays import Ints
from ..world import World
from ..world.kinds import GOALS, among
from .finite import ENDS, MDP, Tag


def shaped(world: World, mdp: MDP, places: Ints) -> MDP:
    """`places` has the cell of each state."""
    if world.shaping.kind == "none" or not world.has(*GOALS):
        return mdp
    from scipy.ndimage import distance_transform_cdt

    metric: Literal["taxicab", "chessboard"] = "chessboard" if world.moves == 8 else "taxicab"
    distance = np.ravel(distance_transform_cdt(~among(world.grid, GOALS), metric)).astype(np.float64)[places]
    # `before` and `after` are the distances to a goal on either side of each outcome.
    outcomes_by_state = np.diff(mdp.first[:: len(mdp.actions)])
    before = np.repeat(distance, outcomes_by_state)
    if world.shaping.kind == "closer":
        after = np.append(distance, (np.inf, np.inf))[mdp.target]  # an exit or a fall is never closer
        progress = ((after < before) & (mdp.tags & Tag.CLIFF.value == 0)).astype(np.float64)
    else:
        # A fall has the mean over the starts, which gives the same values as that of the start that is drawn.
        after = np.where(mdp.tags & ENDS.value, 0.0, mdp.extended(distance)[mdp.target])
        progress = before - mdp.gamma * after
    return replace(mdp, reward=mdp.reward + world.shaping.bonus * progress)
