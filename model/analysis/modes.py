"""Sums over very many steps of a walk that has spread smoothly over a map, and is slow to settle.

Its chances are a sum of modes, each of which changes by its own factor a step, so a geometric series adds up any number
of steps. The few modes that matter are found by Arnoldi's method on an inverse, in which the slowest stand out
(van den Eshof and Hochbruck, 2006). Nothing says beforehand that a few will do. So they are accepted only for as many
steps as they follow the walk's own equation (Botchev, Grimm and Hochbruck, 2013).
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, eye_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import splu
from scipy.special import expm1, log1p

from ..basics.arrays import Floats

_MOST_MODES = 100
_SETTLED = 1e-11  # the share of the chances that may go astray, over all the steps
_SHIFT = 0.4  # over the steps done. It keeps the matrix invertible, and suits the modes that those have left.
_TRAVELLING = 10_000  # steps, by which a wave has crossed any map, unless it goes round
_ROUNDING = 2e-15  # in the inverse, as a share of its largest eigenvalue

Solver = Callable[[Floats], Floats]


class Sums(NamedTuple):
    steps: int
    visits: Floats  # Σ here · movesᵏ, for k below `steps`
    discounted_visits: Floats  # the same with γᵏ
    last: Floats  # here · moves to the `steps`


class _Modes(NamedTuple):
    shapes: Any  # a complex column for each, in the coordinates of the basis, at its size before the first step
    logs: Any  # of the factor by which each changes in a step
    residuals: Any  # how much of what the basis leaves out each needs, to follow the walk's equation
    blurs: Floats  # the rounding in its log

    def after(self, steps: Floats) -> Any:
        """A column of factors for each number of steps."""
        return np.exp(np.outer(self.logs, steps))

    def astray(self, times: Floats) -> Floats:
        """The sum of the residuals up to each time. No step enlarges an error in the chances, so this bounds it."""
        residuals = np.abs(self.residuals @ self.after(times))
        return np.append(0, np.cumsum(np.maximum(residuals[:-1], residuals[1:]) * np.diff(times)))

    def blurred(self, times: Floats) -> Floats:
        """The most that rounding has done up to each time. Modes much larger than their sum lose it many digits."""
        sizes = np.linalg.norm(self.shapes, axis=0)
        by_factors = (sizes * self.blurs) @ np.abs(self.after(times)) * times
        return np.asarray(np.maximum.accumulate(by_factors) + 1e-15 * sizes.sum())

    def summed(self, steps: int, gamma: float) -> Floats:
        logs = self.logs + np.log(max(gamma, 1e-300))
        series = np.where(logs == 0, steps, expm1(steps * logs) / expm1(logs))
        return np.asarray((self.shapes @ series).real)


def is_flat(moves: Any) -> bool:
    """Whether the states are linked about as a map's cells are. Eliminating those of a tangle would take too long."""
    place = np.argsort(reverse_cuthill_mckee(moves))
    origins, targets = moves.nonzero()
    return bool(np.abs(place[origins] - place[targets]).max(initial=0) <= 8 * np.sqrt(len(place)))


def summed_by_modes(
    moves: Any, endings: Floats, here: Floats, gamma: float, done: int, left: int, check: Callable[[], None]
) -> Sums | None:
    """Over as many of the steps that are `left` as the modes last for. `None` if those are fewer than the `done`."""
    if done < _TRAVELLING and _is_travelling(moves, here, done):
        return None
    pole, least = 1 + _SHIFT / done, min(done, left)
    forward = _solver(pole, moves)
    if not _alternates(moves, here):
        return _summed(moves, endings, here, gamma, (pole - 1, forward), range(least, left + 1), check)
    # Two steps at a time, no mode changes its sign. The two factors of pole² − moves² are sparser than it is.
    backward = _solver(pole, -moves)
    inverse = (pole - 1) * (pole + 1), lambda given: forward(backward(given))
    pairs = range(least // 2, left // 2 + 1)
    even = _summed(moves @ moves, endings + moves @ endings, here, gamma**2, inverse, pairs, check)
    if even is None:
        return None
    discounted_visits = even.discounted_visits + gamma * (even.discounted_visits @ moves)
    return Sums(2 * even.steps, even.visits + even.visits @ moves, discounted_visits, even.last)


def _is_travelling(moves: Any, here: Floats, done: int) -> bool:
    """Whether the chances move as a wave, which takes many modes. Spreading changes them by about 1 / `done` a step."""
    later = here @ moves @ moves
    return bool(np.abs(later - here * (later.sum() / here.sum())).sum() / 2 > 4 / done * here.sum())


def _alternates(moves: Any, here: Floats) -> bool:
    """Whether the chances swing from step to step, as between the black and the white squares of a chessboard."""
    swing = here
    for _ in range(16):  # each leaves a swing as it is, and almost nothing of a slow change
        swing = (swing - swing @ moves) / 2
    return bool(np.abs(swing).sum() > 1e-15 * here.sum())


def _summed(
    moves: Any,
    endings: Floats,
    here: Floats,
    gamma: float,
    inverse: tuple[float, Solver],
    lengths: range,
    check: Callable[[], None],
) -> Sums | None:
    """For the longest of the `lengths` that it can. `inverse` has a shift, and divides by 1 + shift − moves."""
    shift, solve = inverse[0], _conserving(moves, endings, here, *inverse)
    basis, modes, steps = _arnoldi(moves, here, (shift, solve), lengths, check)
    if steps not in lengths:
        return None
    with np.errstate(all="ignore"):
        # Rounding blurs a factor by enough to show in a billion steps. But the slowest mode loses just what ends.
        slowest = solve(solve(modes.shapes[:, 0].real @ basis))
        by_endings = np.log1p(-(slowest @ endings) / slowest.sum())
        if abs(by_endings - modes.logs[0]) < 20 * _ROUNDING * shift:
            modes.logs[0] = by_endings
        last = (modes.shapes @ np.exp(steps * modes.logs)).real
        sums = np.array([modes.summed(steps, 1.0), modes.summed(steps, gamma), last])
    visits, discounted_visits, last = np.maximum(np.linalg.norm(here) * sums @ basis, 0)
    for _ in range(2):  # The modes have few true digits for a state that is seldom visited. What flows in has more.
        visits = np.maximum(solve(here - last + shift * visits), 0)
    return Sums(steps, visits, visits if gamma == 1 else discounted_visits, last)


def _arnoldi(
    moves: Any, here: Floats, inverse: tuple[float, Solver], lengths: range, check: Callable[[], None]
) -> tuple[Floats, _Modes, int]:
    """A basis that begins with the direction of `here`, the modes within it, and the steps that they are true for."""
    shift, solve = inverse
    basis, projected = np.empty((_MOST_MODES + 1, len(here))), np.zeros((_MOST_MODES + 1, _MOST_MODES))
    basis[0], totals = here / np.linalg.norm(here), np.empty(_MOST_MODES)
    times = np.unique(np.geomspace(1, lengths.stop, 200).round()) - 1
    for count in range(1, _MOST_MODES + 1):
        check()
        following, known = solve(basis[count - 1]), basis[:count]
        length, totals[count - 1] = np.linalg.norm(following), known[-1].sum()
        for _ in range(2):  # once leaves too much rounding
            projected[:count, count - 1] += (overlaps := known @ following)
            following -= overlaps @ known
        projected[count, count - 1] = remainder = np.linalg.norm(following)
        if count % 5 == 0 or remainder <= 1e-14 * length:
            left_out = np.abs((1 + shift) * following - following @ moves).sum() / totals[0]
            with np.errstate(all="ignore"):  # a mode that is not yet true may grow without bound
                modes = _modes_of(projected[:count, :count], shift, totals[:count])
                astray = left_out * modes.astray(times)
                steps = int(times[astray + modes.blurred(times) <= _SETTLED].max(initial=0))
            only_blur_is_left = steps in lengths and astray[-1] <= _SETTLED / 2
            if steps == lengths[-1] or only_blur_is_left or not remainder:
                break
        basis[count] = following / remainder
    return known, modes, steps


def _modes_of(projected: Floats, shift: float, totals: Floats) -> _Modes:
    """The slowest comes first. `totals` has the sum of each vector of the basis."""
    inverses, vectors = np.linalg.eig(projected)
    order = np.argsort(-np.abs(inverses))
    inverses, vectors = inverses[order].astype(complex), vectors[:, order]
    shapes = vectors * np.linalg.lstsq(vectors, np.eye(len(vectors))[0], rcond=0)[0]
    blurs = _ROUNDING / (shift * np.abs(inverses) ** 2)
    # The slowest will have its factor from what ends, which is blurred only as far as the other modes end too.
    blurs[0] *= min(abs(1 - totals @ shapes[:, 0] / totals[0]), 1)
    return _Modes(shapes, log1p(shift - 1 / inverses), shapes[-1] / inverses, blurs)


def _solver(pole: float, moves: Any) -> Solver:
    """Divides a row of chances by pole − moves."""
    shifted = csc_array(pole * eye_array(moves.shape[0]) - moves)
    factors: Any = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=2, options={"SymmetricMode": True})
    return lambda given: np.asarray(factors.solve(given, trans="T"))


def _conserving(moves: Any, endings: Floats, here: Floats, shift: float, solve: Solver) -> Solver:
    """Solves, and then balances what enters and leaves each part of the walk.

    Rounding alone would lose or gain 1e-16 of the chances a step, which a billion steps make much of.
    """
    _, part = connected_components(moves, connection="strong")
    origins, targets = moves.nonzero()
    crossing = part[origins] != part[targets]
    is_open = (np.bincount(part, endings) > 0)[part] | np.isin(part, part[origins[crossing]])
    is_closed = ~is_open
    leaks = is_open * (shift + endings + moves @ is_closed)
    slow = solve(solve(here + 1e-100))  # the error lies along the slowest modes, which are what the chances turn into
    slow_open, slow_closed = is_open * slow, is_closed * slow / np.bincount(part, slow)[part]
    if is_open.any():
        slow_open /= slow_open @ leaks

    def balanced(given: Floats) -> Floats:
        found = solve(given)
        found += (given @ is_open - found @ leaks) * slow_open
        if is_closed.any():
            entering = given + (is_open * found) @ moves
            found += np.bincount(part, entering / shift - found)[part] * slow_closed
        return found

    return balanced
