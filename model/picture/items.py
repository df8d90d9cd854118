"""How coins, keys and doors look. Each colour has a mark too, which is a key's bow and the lock of its door."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ..basics.numbers import short
from ..world import Kind
from ..world.cells import Item
from .art import centred
from .colours import WHITE, Colour, Theme
from .kinds import colour_of, waves
from .medium import Font
from .plane import Point, Rect, on_circle, points
from .shapes import MIDDLE, Drawing, Fill, Group, Line, Pen, Polygon, Rectangle, Text, circle
from .tile import tile


class Paint(NamedTuple):
    face: Colour
    edge: Colour


_PAINTS = {
    "red": Paint(Colour("#f0524f", "#ff6b66"), Colour("#8f1717", "#6e1010", "#000000")),
    "blue": Paint(Colour("#3d8bf2", "#5aa2ff"), Colour("#123f85", "#0d2f66", "#000000")),
    "green": Paint(Colour("#3dbb5e", "#4fd173"), Colour("#11592a", "#0b451f", "#000000")),
    "yellow": Paint(Colour("#ffdf3d", "#ffe45c"), Colour("#756000", "#5c4b00", "#000000")),
}
_GOLD = Paint(Colour("#ffc83d", "#f7bd30"), Colour("#a86a00", "#8a5600", "#000000"))
_TOLL = Paint(Colour(WHITE, "#f4f6fa"), Colour("#d12f2f", "#e5484d", "#000000"))
_LETTERING = Colour("#3d2600", "#2b1a00", "#000000")


def _star(corners: int, radius_of: Callable[[int], float]) -> tuple[Point, ...]:
    """With its first corner straight up."""
    return tuple(on_circle(corner / corners - 0.25) * radius_of(corner) for corner in range(corners))


# Round (0, 0), and about as large as a circle of radius 1.
_MARKS = {
    "red": tuple(corner + Point(0, 0.15) for corner in _star(3, lambda _: 1.3)),
    "blue": points((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    "green": _star(32, lambda _: 1.0),
    "yellow": _star(10, lambda corner: 0.66 if corner % 2 else 1.3),
}


def colour_of_item(theme: Theme, item: Item) -> str:
    """For cells that are too small for a drawing."""
    if theme.black_and_white:
        return theme.line
    if item.kind == "coin":
        return (_TOLL.edge if item.amount < 0 else _GOLD.face)(theme)
    return _PAINTS[item.colour].face(theme)


@lru_cache(maxsize=512)
def whole(theme: Theme, font: Font, item: Item) -> Drawing:
    """A coin or key that has yet to be taken, or a locked door. It has the cell to itself."""
    if item.kind == "door":
        return _locked_door(theme, item.colour)
    if item.kind == "key":
        return (centred(key(theme, item.colour), MIDDLE, 86, turn=-45),)
    if item.amount < 0:
        return *_barrier(theme), centred(coin(theme, font, item.amount), Point(50, 43), 56)
    return (centred(coin(theme, font, item.amount), MIDDLE, 60),)


def swatch(theme: Theme, font: Font, item: Item) -> Drawing:
    """As large as will fit, for the palette and for tiny cells."""
    if item.kind == "coin":
        return coin(theme, font, item.amount)
    return (centred(whole(theme, font, item), MIDDLE, 125 if item.kind == "key" else 100),)


@lru_cache(maxsize=512)
def small(theme: Theme, font: Font, item: Item, centre: Point, side: float) -> Drawing:
    """The same, in a corner of a cell that has figures."""
    return (centred(whole(theme, font, item), centre, side if item.kind == "door" else 1.35 * side),)


@lru_cache(maxsize=512)
def ghost(theme: Theme, item: Item, centre: Point, side: float) -> Drawing:
    """What is left in a corner of the cell once the item is taken, or the door is open."""
    if item.kind == "coin":
        return (circle(centre, 0.36 * side, pen=Pen(theme.muted, 1.7, 0.8, dashes=(1.2, 1.9))),)
    if item.kind == "key":
        return (Group((centred(key(theme, item.colour), centre, side, turn=-45),), opacity=0.4),)
    face, edge = (colour(theme) for colour in _PAINTS[item.colour])
    lock = _mark(item.colour, centre, 0.27 * side, Fill(WHITE), Pen(edge if theme.black_and_white else face, 2.2))
    return lock, circle(centre, 0.07 * side, Fill(edge))


@lru_cache
def doorway(theme: Theme, colour: str, among_q: bool) -> Drawing:
    """An open door: its frame, which leaves the number and the arrows their room."""
    face = theme.line if theme.black_and_white else _PAINTS[colour].face(theme)
    frame = _arch(Rect(3.5, 3.5, 93, 93), rise=16) if among_q else _arch(Rect(6, 5, 88, 90), rise=34)
    width = 2.5 if among_q else 4
    return Line(frame, Pen(_PAINTS[colour].edge(theme), width + 2, 0.35)), Line(frame, Pen(face, width))


@lru_cache
def ripples(theme: Theme) -> Drawing:
    """Above and below an item that lies on water, so that the water still shows in print."""
    return waves(theme, heights=(11, 90))


@lru_cache
def key(theme: Theme, colour: str) -> Drawing:
    """It lies across the square, with its bow on the left."""
    face, edge = (colour(theme) for colour in _PAINTS[colour])
    blade = points((30, 45), (94, 45), (94, 69), (85, 69), (85, 55), (77, 55), (77, 65), (68, 65), (68, 55), (30, 55))
    pen = Pen(edge, 3)
    bow = _mark(colour, Point(), 20, Fill(face), pen), circle(Point(), 5, Fill(edge))
    return Polygon(blade, Fill(face), pen), Group(bow, Point(26, 50), turn=45)  # upright when the key slants


@lru_cache(maxsize=512)
def coin(theme: Theme, font: Font, amount: float) -> Drawing:
    """It fills the square. One that costs is the sign of a toll."""
    text = short(amount, 3, signed=True)
    label = Text(MIDDLE, text, min(42, 68 / font.width(text, True)), _LETTERING(theme), bold=True)
    if amount < 0:
        return circle(MIDDLE, 44, Fill(_TOLL.face(theme)), Pen(_TOLL.edge(theme), 11)), label
    face, edge = (colour(theme) for colour in _GOLD)
    shine = tuple(MIDDLE + on_circle(0.55 + step / 60) * 39 for step in range(10))
    return (
        circle(Point(50, 54), 47, Fill(edge)),
        circle(MIDDLE, 46, Fill(face), Pen(edge, 3.5)),
        circle(MIDDLE, 39, pen=Pen(edge, 1.8, 0.45)),
        Line(shine, Pen(WHITE, 4, 0.85)),
        label,
    )


def _barrier(theme: Theme) -> Drawing:
    face, edge = (colour(theme) for colour in _TOLL)
    post = Line(points((50, 66), (50, 76)), Pen(theme.muted, 4))
    stripes = (Polygon(points((x, 83), (x + 5, 75), (x + 14, 75), (x + 9, 83)), Fill(edge)) for x in (25, 43, 61))
    return post, Rectangle(Rect(21, 75, 58, 8), 2, Fill(face), Pen(edge, 1.6)), *stripes


def _locked_door(theme: Theme, colour: str) -> Drawing:
    """Set in a wall, which is what it is to an agent with no key."""
    face, edge = (colour(theme) for colour in _PAINTS[colour])
    planks = (Line(points((x, 17), (x, 93)), Pen(edge, 1.6, 0.35)) for x in (38, 62))
    keyhole = circle(Point(50, 53), 4.2, Fill(edge)), Line(points((50, 54), (50, 62)), Pen(edge, 3.6))
    return (
        *tile(theme, colour_of(Kind.WALL, theme)),
        Polygon(_arch(Rect(15, 11, 70, 84), rise=32), Fill(face), Pen(edge, 3)),
        *planks,
        _mark(colour, Point(50, 56), 19, Fill(WHITE), Pen(edge, 2.6)),
        *keyhole,
    )


def _arch(rect: Rect, rise: float) -> tuple[Point, ...]:
    """From its left foot, over the top, to its right foot."""
    ways = (on_circle(0.5 + step / 40) for step in range(21))
    top = (Point(rect.centre.x + way.x * rect.width / 2, rect.top + rise * (1 + way.y)) for way in ways)
    return Point(rect.left, rect.bottom), *top, Point(rect.right, rect.bottom)


def _mark(colour: str, centre: Point, radius: float, fill: Fill, pen: Pen) -> Polygon:
    return Polygon(tuple(centre + corner * radius for corner in _MARKS[colour]), fill, pen)
