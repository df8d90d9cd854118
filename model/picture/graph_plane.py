"""Geometry on many points at once, for the searches that lay out a graph. A point is a complex number, x + iy."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats
from .plane import Point, Rect

Points = NDArray[np.complex128]


def as_complex(points: Iterable[tuple[float, float]]) -> Points:
    return np.array([complex(x, y) for x, y in points], np.complex128)


def as_point(point: complex) -> Point:
    return Point(float(point.real), float(point.imag))


def compass(count: int) -> Points:
    """Evenly round the unit circle, clockwise from the right."""
    return np.exp(2j * np.pi * np.arange(count) / count)


def unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.maximum(np.abs(vectors), 1e-9))


def kept_in(points: Points, area: Rect) -> Points:
    return np.asarray(points.real.clip(area.left, area.right) + 1j * points.imag.clip(area.top, area.bottom))


def on_curve(begin: Points, bend: Points, end: Points, shares: Floats) -> Points:
    """Along quadratic Bézier curves. The shares become a last axis."""
    rest = 1 - shares
    return np.asarray(begin[..., None] * rest**2 + bend[..., None] * (2 * rest * shares) + end[..., None] * shares**2)


def distance_to_line(points: Points, begin: Points, end: Points) -> Floats:
    """To the nearest point between its two ends."""
    along, away = end - begin, points - begin
    share = (away * (along.conj() / (np.abs(along) ** 2 + 1e-9))).real.clip(0, 1)
    return np.asarray(np.abs(away - share * along))


def cross(begin: Points, end: Points, other_begin: Points, other_end: Points) -> Bools:
    """Whether two straight lines do. Those that only meet at an end do not."""

    def parts(one: Points, other: Points, first: Points, second: Points) -> Bools:
        along = (other - one).conj()
        return np.asarray((along * (first - one)).imag * (along * (second - one)).imag < -1e-6)

    return parts(begin, end, other_begin, other_end) & parts(other_begin, other_end, begin, end)


def shortfall(distances: Floats, wanted: float) -> Floats:
    """The share of the room that is wanted and lacking."""
    return np.asarray(np.maximum(1 - distances / wanted, 0))
