"""Sums over very many steps of a walk that is as likely to go one way as back, such as the uniform policy's on a grid.

Such a walk is slow to settle, but its matrix is symmetric. So the chances are a sum of modes, each of which shrinks by
its own factor a step, and a geometric series adds up any number of steps. The few modes that matter are found by
Lanczos's method on an inverse, in which the slowest stand out (van den Eshof and Hochbruck, 2006).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csc_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from ..basics.arrays import Floats
from .statistics import geometric

_MOST_MODES = 120
_NOTHING = 1e-30
_SETTLED = 1e-12  # the share by which five more modes may still change a result
_SHIFT = 10.0  # over the number of steps. It keeps the matrix invertible, and suits the modes that fade in that time.


class Unsettled(Exception):
    """The modes that there is room for do not give every digit."""


def diffused(
    moves: Any, leaks: Floats, here: Floats, gamma: float, count: int, check: Callable[[], None]
) -> tuple[Floats, Floats]:
    """With Q = (γ · moves)², Σ here · Qᵏ for k below `count`, and here · Q to the `count`.

    Two steps at a time, no mode changes its sign. `leaks` has what each state's moves lack of 1.
    """
    # In a part that is never left, the even spread stays for ever. Found as a mode, it would drift by rounding.
    _, part = connected_components(moves, directed=False)
    is_closed, sizes = np.bincount(part, leaks) == 0, np.bincount(part)

    def even_spread(chances: Floats) -> Floats:
        return np.asarray((is_closed * np.bincount(part, chances) / sizes)[part])

    lasting, (series, power) = even_spread(here), geometric(np.array([1 - gamma**2]), count)
    summed, last = _over_modes(gamma**2 * (moves @ moves), here - lasting, count, even_spread, check)

    # The slowest mode's rate has the fewest true digits. That all which has left is accounted for gives the rest.
    is_open = ~is_closed[part]
    lost = (summed * (1 - gamma**2 + gamma**2 * (leaks + moves @ leaks)))[is_open].sum()
    if lost > max(0.5 * here[is_open].sum(), 1e-6 * here.sum()):  # any less would be lost in the subtraction
        summed[is_open] *= (here - last)[is_open].sum() / lost
    return np.maximum(summed + series * lasting, 0), np.maximum(last + power * lasting, 0)


def _over_modes(
    matrix: Any, vector: Floats, count: int, left_out: Callable[[Floats], Floats], check: Callable[[], None]
) -> Floats:
    """The series and the power, in two rows. `left_out` gives what rounding has added of modes that `vector` lacks."""
    vector = vector - left_out(vector)
    size, shift = float(np.linalg.norm(vector)), _SHIFT / count
    if size < _NOTHING:
        return np.zeros((2, len(vector)))
    shifted = csc_array((1 + shift) * eye_array(len(vector)) - matrix)
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    basis, projected = np.empty((_MOST_MODES + 1, len(vector))), np.zeros((_MOST_MODES, _MOST_MODES))
    basis[0], before = vector / size, np.zeros((2, _MOST_MODES))
    for modes in range(1, _MOST_MODES + 1):
        check()
        following, known = factors.solve(basis[modes - 1]), basis[:modes]
        length = np.linalg.norm(following)
        for _ in range(2):  # once leaves too much rounding
            following -= left_out(following)
            projected[modes - 1, :modes] += (overlaps := known @ following)
            following -= overlaps @ known
        has_all = np.linalg.norm(following) <= 1e-14 * length
        if has_all or modes % 5 == 0:
            inverses, vectors = np.linalg.eigh(projected[:modes, :modes])
            losses = np.clip(1 / np.maximum(inverses, 0.5) - shift, 0, 1)
            now = (np.array(geometric(losses, count)) * vectors[0]) @ vectors.T
            series_change, power_change = np.linalg.norm(now - before[:, :modes], axis=1)
            if has_all or max(series_change / np.linalg.norm(now[0]), power_change) <= _SETTLED:
                return np.asarray(size * now @ known)
            before[:, :modes] = now
        basis[modes] = following / np.linalg.norm(following)
    raise Unsettled
