"""Points and rectangles in a picture, where x runs to the right and y runs down."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Point(NamedTuple):
    """A point, or the vector from one point to another."""

    x: float = 0.0
    y: float = 0.0

    def __add__(self, other: "Point") -> "Point":  # type: ignore[override]
        return Point(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Point") -> "Point":
        return Point(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: float) -> "Point":  # type: ignore[override]
        return Point(self.x * factor, self.y * factor)

    @property
    def length(self) -> float:
        return math.hypot(self.x, self.y)

    @property
    def unit(self) -> "Point":
        return self * (1 / (self.length or 1.0))

    @property
    def leftwards(self) -> "Point":
        """Turned a quarter, to the left of someone walking along it."""
        return Point(self.y, -self.x)

    def towards(self, other: "Point", share: float) -> "Point":
        return Point(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)


def points(*pairs: tuple[float, float]) -> tuple[Point, ...]:
    return tuple(map(Point._make, pairs))


def on_circle(turns: float) -> Point:
    """On the unit circle, clockwise from the right."""
    return Point(math.cos(turns * math.tau), math.sin(turns * math.tau))


def heading(way: tuple[int, int]) -> Point:
    """The unit vector along a move of so many rows and columns."""
    down, across = way
    longest = max(abs(down), abs(across), 1)  # a file's wind may be too large for a float
    return Point(across / longest, down / longest).unit


def bezier_point(controls: Iterable[Point], share: float) -> Point:
    """By de Casteljau's algorithm."""
    row = list(controls)
    while len(row) > 1:
        row = [one.towards(other, share) for one, other in pairwise(row)]
    return row[0]


def bezier(*controls: tuple[float, float], pieces: int = 16) -> tuple[Point, ...]:
    """A Bézier curve as short straight pieces."""
    return tuple(bezier_point(points(*controls), step / pieces) for step in range(pieces + 1))


class Margins(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Rect(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return Point(self.left + self.width / 2, self.top + self.height / 2)

    def within(self, margins: Margins) -> "Rect":
        left, top, right, bottom = margins
        return Rect(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def inset(self, margin: float) -> "Rect":
        return self.within(Margins(margin, margin, margin, margin))

    def overlap(self, other: "Rect") -> "Rect":
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    def holds(self, point: Point) -> bool:
        return self.left <= point.x <= self.right and self.top <= point.y <= self.bottom

    def covers(self, other: "Rect") -> bool:
        return self.holds(Point(other.left, other.top)) and self.holds(Point(other.right, other.bottom))

    def nearest(self, point: Point) -> Point:
        return Point(min(max(point.x, self.left), self.right), min(max(point.y, self.top), self.bottom))
