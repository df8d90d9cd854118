"""Small animations. Each takes a `phase` from 0 to 1, and leaves something to see at 1, for those who step."""

import math
from collections.abc import Iterator

from .colours import Theme
from .plane import Point, on_circle, points
from .shapes import Ellipse, Fill, Group, Line, Pen, Polygon, Shape, arrow


def edged_arrow(begin: Point, end: Point, pen: Pen, edging: str) -> Iterator[Shape]:
    """On a ground of its own, which hides whatever it lies across."""
    parts = arrow(begin, end, pen)
    yield Line((begin, end - (end - begin).unit * (2 * pen.width)), Pen(edging, 2.4 * pen.width))
    yield Polygon(parts[-1].points, Fill(edging), Pen(edging, 1.2 * pen.width))
    yield from parts


def spark(theme: Theme, at: Point, size: float, phase: float) -> Iterator[Shape]:
    radius = size * (0.3 + 0.12 * math.sin(math.pi * phase) + 0.1 * phase)
    star = tuple(at + on_circle(corner / 14) * (radius / 2 if corner % 2 else radius) for corner in range(14))
    yield Polygon(star, Fill("#ffd43b"), Pen(theme.loss, size / 22))


def ripples(colour: str, at: Point, size: float, phase: float, squash: float = 1) -> Iterator[Shape]:
    for ring in (0.62, 0.9):
        radius = size * ring * (0.5 + 0.5 * phase)
        yield Ellipse(at, (radius, radius * squash), pen=Pen(colour, size / 14, 1.35 - ring))


def splash(theme: Theme, at: Point, size: float, phase: float) -> Iterator[Shape]:
    yield from ripples(theme.wave, at + Point(0, size * 0.3), size, phase, squash=0.4)
    for turns in (0.55, 0.62, 0.69, 0.81, 0.88, 0.95):
        drop = at + on_circle(turns) * (size * (0.4 + 0.5 * phase))
        yield Ellipse(drop, (size * 0.06, size * 0.09), Fill(theme.wave))


def hourglass(theme: Theme, at: Point, size: float, phase: float) -> Iterator[Shape]:
    """It turns over, and shows that its sand has run out."""
    glass = points((-7, -10), (7, -10), (1, 0), (7, 10), (-7, 10), (-1, 0))
    sand = Polygon(points((0, 3), (6, 10), (-6, 10)), Fill(theme.warning))
    parts = Polygon(glass, Fill(theme.window)), sand, Polygon(glass, pen=Pen(theme.text, 1.8))
    yield Group(parts, at, size / 22, turn=180 * (1 - phase))


def confetti(theme: Theme, at: Point, size: float, phase: float) -> Iterator[Shape]:
    for piece in range(12):  # of 14 round the circle: the gap is for the badge of the reward
        turns, radius = piece / 14, size * (0.4 + phase * (0.75 if piece % 2 else 0.45))
        ends = at + on_circle(turns) * radius, at + on_circle(turns + 0.012) * (radius + size * 0.13)
        yield Line(ends, Pen(theme.series[piece % 5], size / 9))
