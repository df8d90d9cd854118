"""The shapes that every picture is made of. They are plain data, and a back end needs to know nothing else.

Colours are written "#rrggbb". Later shapes lie over earlier ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..basics.arrays import Letters
from .plane import Point, Rect, bezier, on_circle

SIDE = 100  # of the square that a `Drawing` is made for
SQUARE = Rect(0, 0, SIDE, SIDE)
MIDDLE = SQUARE.centre


class Fill(NamedTuple):
    colour: str
    opacity: float = 1.0


class Pen(NamedTuple):
    """Its ends and corners are round."""

    colour: str
    width: float
    opacity: float = 1.0
    dashes: tuple[float, float] | None = None  # the lengths of a dash and a gap, in widths


@dataclass(frozen=True, slots=True)
class Line:
    points: tuple[Point, ...]
    pen: Pen


@dataclass(frozen=True, slots=True)
class Curve:
    """A quadratic Bézier curve: it sets out towards `bend`, and arrives from there."""

    begin: Point
    bend: Point
    end: Point
    pen: Pen

    @property
    def points(self) -> tuple[Point, ...]:
        return bezier(self.begin, self.bend, self.end, pieces=24)


@dataclass(frozen=True, slots=True)
class Polygon:
    points: tuple[Point, ...]
    fill: Fill | None = None
    pen: Pen | None = None


@dataclass(frozen=True, slots=True)
class Ellipse:
    centre: Point
    radii: tuple[float, float]  # across and down
    fill: Fill | None = None
    pen: Pen | None = None

    @property
    def points(self) -> tuple[Point, ...]:
        (x, y), (across, down) = self.centre, self.radii
        return tuple(Point(x + way.x * across, y + way.y * down) for way in _CIRCLE)


@dataclass(frozen=True, slots=True)
class Rectangle:
    rect: Rect
    rounding: float = 0.0  # the radius of its corners
    fill: Fill | None = None
    pen: Pen | None = None

    @property
    def points(self) -> tuple[Point, ...]:
        """Clockwise, with a point in the very middle of each corner."""
        inner = self.rect.inset(self.rounding)
        centres = (
            Point(inner.right, inner.bottom),
            Point(inner.left, inner.bottom),
            Point(inner.left, inner.top),
            Point(inner.right, inner.top),
        )
        return tuple(
            centre + way * self.rounding for centre, ways in zip(centres, _QUARTERS, strict=True) for way in ways
        )


_CIRCLE = [on_circle(step / 48) for step in range(48)]
_QUARTERS = [[on_circle((quarter + step / 8) / 4) for step in range(9)] for quarter in range(4)]

LEFT, CENTRED, RIGHT = 0.0, 0.5, 1.0  # the share of a text that lies to the left of its point
BASELINE = 0.36  # how far below its point a text's baseline is, in units of its size


@dataclass(frozen=True, slots=True)
class Text:
    at: Point
    text: str
    size: float
    colour: str
    bold: bool = False
    align: float = CENTRED


@dataclass(frozen=True, slots=True)
class ColourBar:
    rect: Rect
    colours: tuple[str, ...]  # evenly spaced, from the bottom up
    pen: Pen


@dataclass(frozen=True, eq=False)
class Pixels:
    """An image. A back end may keep its own copy for as long as this object lives."""

    indices: Letters  # rows × columns, into the palette
    palette: Letters  # red, green, blue and opacity on each line


@dataclass(frozen=True, slots=True)
class Raster:
    """A part of an image, stretched over a rectangle."""

    rect: Rect
    pixels: Pixels
    part: Rect


@dataclass(frozen=True, slots=True)
class Stamps:
    """One drawing in many squares. A back end can draw it once, and copy it."""

    drawing: "Drawing"
    side: float
    corners: Sequence[tuple[float, float]]  # the top left of each square


@dataclass(frozen=True, slots=True)
class Pattern:
    """One drawing in every square of a rectangle."""

    drawing: "Drawing"
    side: float
    rect: Rect


@dataclass(frozen=True, slots=True)
class Group:
    """Shapes that are scaled and turned about their own (0, 0), which is then put at `origin`."""

    shapes: "Sequence[Shape]"
    origin: Point = Point()  # noqa: RUF009 - a point is immutable
    scale: float = 1.0
    turn: float = 0.0  # degrees, clockwise
    opacity: float = 1.0
    clip: Rect | None = None  # nothing shows outside this, which is in the group's own coordinates


Outline = Line | Curve | Polygon | Ellipse | Rectangle
Shape = Outline | Text | ColourBar | Raster | Stamps | Pattern | Group
Drawing = tuple[Shape, ...]  # made for `SQUARE`, and hashable, so that a back end can remember its image


def circle(centre: Point, radius: float, fill: Fill | None = None, pen: Pen | None = None) -> Ellipse:
    return Ellipse(centre, (radius, radius), fill, pen)


def arrow_head(tip: Point, along: Point, size: float, fill: Fill) -> Polygon:
    """A triangle whose first point is its tip."""
    back = along.unit * size
    side = back.leftwards * 0.62
    return Polygon((tip, tip - back + side, tip - back - side), fill)


def arrow(begin: Point, end: Point, pen: Pen) -> tuple[Outline, ...]:
    along = end - begin
    head_size = min(3 * pen.width, along.length)
    head = arrow_head(end, along, head_size, Fill(pen.colour, pen.opacity))
    if along.length <= head_size:
        return (head,)
    return Line((begin, end - along.unit * head_size), pen), head
