"""The rounded tile that every cell is, and its parts."""

from functools import lru_cache

from ..world import Position
from .colours import Theme
from .plane import Point, Rect, points
from .shapes import MIDDLE, SIDE, SQUARE, Drawing, Fill, Pen, Polygon, Rectangle

ROUNDING = 9.0
TILE = SQUARE.inset(1.6)
_RIM = Rectangle(TILE, ROUNDING).points


def tile(theme: Theme, colour: str) -> Drawing:
    return (Rectangle(TILE, ROUNDING, Fill(colour), Pen(theme.line, 1.2) if theme.on_paper else None),)


def border(colour: str, width: float, dashed: bool = False) -> Drawing:
    """A line just inside the tile's rim."""
    pen = Pen(colour, width, dashes=(1.5, 2) if dashed else None)
    return (Rectangle(TILE.inset(width / 2), ROUNDING - width / 2, pen=pen),)


def grout(theme: Theme, lined: bool) -> Drawing:
    """What lies between the tiles. Laid over a square of plain colour, it leaves a tile."""
    square = points((SIDE, SIDE), (SIDE, 0), (0, 0), (0, SIDE), (SIDE, SIDE))
    between = Polygon((*square, *_RIM, _RIM[0]), Fill(theme.canvas))  # once round the square, and back round the tile
    return (between, Rectangle(TILE, ROUNDING, pen=Pen(theme.line, 1.2))) if lined else (between,)


@lru_cache
def triangle(way: Position) -> tuple[Point, ...]:
    """The quarter of the tile that lies up, right, down or left of its middle."""
    down, across = way

    def ahead(point: Point) -> float:
        return (point.x - MIDDLE.x) * across + (point.y - MIDDLE.y) * down

    def aside(point: Point) -> float:
        return (point.x - MIDDLE.x) * down - (point.y - MIDDLE.y) * across

    return MIDDLE, *sorted((point for point in _RIM if ahead(point) >= abs(aside(point)) - 1e-6), key=aside)


@lru_cache
def half(way: Position) -> tuple[Point, ...]:
    """The half of the tile that lies right or left of its middle."""
    side = Rect(MIDDLE.x if way[1] > 0 else 0, 0, SIDE / 2, SIDE)
    return tuple(dict.fromkeys(map(side.nearest, _RIM)))


@lru_cache
def ninth(way: Position) -> tuple[Point, ...]:
    """The square of a three by three grid on the tile that lies this way from its middle."""
    (down, across), third = way, SIDE / 3
    square = Rect(third * (1 + across), third * (1 + down), third, third)
    return tuple(dict.fromkeys(map(square.nearest, _RIM)))
