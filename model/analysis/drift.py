"""Sums over very many steps of a walk that favours some ways, as wind, cliffs and patches of ice make it do.

As in `diffusion`, the chances are a sum of modes. But the matrix is not symmetric, so they are found by Arnoldi's
method, and may oscillate. Nothing says beforehand that a few will do. So they are accepted only once they follow the
walk's own equation at every time from the first step to the last (Botchev, Grimm and Hochbruck, 2013).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, eye_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import splu
from scipy.special import expm1, log1p

from ..basics.arrays import Floats
from .diffusion import Unsettled

_MOST_MODES = 100
_SETTLED = 1e-11  # the share of the chances that may go astray, over all the steps
_SHIFT = 100.0  # over the number of steps
_MOST_CANCELLING = 1e4  # modes that are so much larger than their sum would lose it too many digits
_MOST_TURNING = 1e3  # radians. The phase of a mode that lasts, and turns further, is lost in rounding.


class _Modes(NamedTuple):
    shapes: Any  # a complex column for each, in the coordinates of the basis, at its size before the first step
    logs: Any  # of the factor by which each changes in a step

    def after(self, steps: Floats) -> Any:
        """A column of factors for each number of steps."""
        return np.exp(np.outer(self.logs, steps))

    def summed(self, steps: int, gamma: float) -> Floats:
        logs = self.logs + np.log(max(gamma, 1e-300))
        series = np.where(logs == 0, steps, expm1(steps * logs) / expm1(logs))
        return np.asarray((self.shapes @ series).real)


def is_flat(moves: Any) -> bool:
    """Whether the states are linked about as a map's cells are. Eliminating those of a tangle would take too long."""
    place = np.argsort(reverse_cuthill_mckee(moves))
    origins, targets = moves.nonzero()
    return bool(np.abs(place[origins] - place[targets]).max(initial=0) <= 8 * np.sqrt(len(place)))


def drifted(
    moves: Any, endings: Floats, here: Floats, gamma: float, steps: int, check: Callable[[], None]
) -> tuple[Floats, Floats, Floats]:
    """Σ here · movesᵏ for k below `steps`, the same with γᵏ, and here · moves to the `steps`."""
    size, shift = float(np.linalg.norm(here)), _SHIFT / steps
    shifted = csc_array((1 + shift) * eye_array(len(here)) - moves.T)
    solve = _conserving_solver(shifted, moves, endings, shift)
    basis, projected = np.empty((_MOST_MODES + 1, len(here))), np.zeros((_MOST_MODES + 1, _MOST_MODES))
    basis[0] = here / size
    for count in range(1, _MOST_MODES + 1):
        check()
        following, known = solve(basis[count - 1]), basis[:count]
        length = np.linalg.norm(following)
        for _ in range(2):  # once leaves too much rounding
            projected[:count, count - 1] += (overlaps := known @ following)
            following -= overlaps @ known
        projected[count, count - 1] = remainder = np.linalg.norm(following)
        has_all = remainder <= 1e-14 * length
        if has_all or count % 5 == 0:
            left_out = 0.0 if has_all else size * np.abs(shifted @ following).sum() / here.sum()
            with np.errstate(all="ignore"):  # a mode that is not yet true may grow without bound
                if modes := _true_modes(projected[:count, :count], shift, left_out, steps):
                    last = (modes.shapes @ np.exp(steps * modes.logs)).real
                    sums = np.array([modes.summed(steps, 1.0), modes.summed(steps, gamma), last])
                    visits, discounted_visits, cut_off = np.maximum(size * sums @ known, 0)
                    # The modes have few true digits for a state that is seldom visited. What flows into it has more.
                    visits = np.maximum(solve(here - cut_off + shift * visits), 0)
                    return visits, visits if gamma == 1 else discounted_visits, cut_off
        if has_all:
            break
        basis[count] = following / remainder
    raise Unsettled


def _true_modes(projected: Floats, shift: float, left_out: float, steps: int) -> _Modes | None:
    """`None` if they stray. A step never enlarges an error in the chances, so the sum of the residuals bounds it."""
    inverses, vectors = np.linalg.eig(projected)
    shapes = vectors * np.linalg.lstsq(vectors, np.eye(len(vectors))[0], rcond=0)[0]
    modes = _Modes(shapes, log1p(shift - 1 / inverses.astype(complex)))
    times = np.unique(np.geomspace(1, steps + 1, 200).round()) - 1
    residuals = left_out * np.abs((shapes[-1] / inverses) @ modes.after(times))
    astray = np.maximum(residuals[:-1], residuals[1:]) @ np.diff(times)
    sizes = np.linalg.norm(shapes, axis=0)
    turning = sizes @ (np.abs(np.exp(steps * modes.logs)) * (steps * np.abs(modes.logs.imag) > _MOST_TURNING))
    return modes if astray + turning <= _SETTLED and sizes.sum() <= _MOST_CANCELLING else None


def _conserving_solver(shifted: Any, moves: Any, endings: Floats, shift: float) -> Callable[[Floats], Floats]:
    """Solves with `shifted`, and then balances what enters and leaves each part of the walk.

    Rounding alone would lose or gain 1e-16 of the chances a step, which a billion steps make much of.
    """
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    _, part = connected_components(moves, connection="strong")
    origins, targets = moves.nonzero()
    crossing = part[origins] != part[targets]
    is_open = (np.bincount(part, endings) > 0)[part] | np.isin(part, part[origins[crossing]])
    is_closed = ~is_open
    leaks = is_open * (shift + endings + moves @ is_closed)
    # The error lies along the slowest modes, which are what an even spread turns into. After one solution,
    # too much of that spread would still be on its way out.
    slow = factors.solve(factors.solve(np.ones(len(part))))
    slow_open, slow_closed = is_open * slow, is_closed * slow / np.bincount(part, slow)[part]
    if is_open.any():
        slow_open /= slow_open @ leaks

    def solve(given: Floats) -> Floats:
        found = np.asarray(factors.solve(given))
        found += (given @ is_open - found @ leaks) * slow_open
        entering = given + (is_open * found) @ moves
        return np.asarray(found + np.bincount(part, entering / shift - found)[part] * slow_closed)

    return solve
