"""Solvers for any finite MDP. `exact` states what they promise.

The modules behind these functions load numba, so they are imported on first use.
"""

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.progress import Progress, unwatched
from ..mdp import MDP
from .result import Loop, Result

__all__ = ["Loop", "Result", "solve_mdp"]


def solve_mdp(
    mdp: MDP, table: Floats | None = None, sweeps: int | None = None, progress: Progress = unwatched
) -> Result:
    """The optimal values, or those of the policy `table`; with `sweeps`, the values with so many steps to go."""
    if sweeps is not None:
        from .horizon import after_sweeps

        if sweeps < 0:
            raise InputError(f"sweeps is {sweeps}; it must be 0 or more")
        return after_sweeps(mdp, table, sweeps, progress)
    from . import exact

    return exact.optimal(mdp, progress) if table is None else exact.evaluate(mdp, table, progress)
