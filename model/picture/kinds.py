"""How each kind of cell looks. Every kind has a drawing as well as a colour, so that it survives a photocopier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..basics.arrays import Letters
from ..world import Kind
from .colours import LEVELS, Colour, Theme, rgb
from .plane import Point, bezier, points
from .shapes import MIDDLE, Drawing, Ellipse, Fill, Line, Pen, Polygon, Text
from .tile import border, tile

_PIT = Colour("#131926", "#05070b", "#000000")
_MORTAR = Colour("#66728b", "#414b61")


def _start(theme: Theme) -> Drawing:
    return border(theme.start, 4.5)


def _lettered_start(theme: Theme) -> Drawing:
    return *border(theme.start, 9), Text(MIDDLE, "S", 52, theme.start, bold=True)


def _flag(theme: Theme) -> Drawing:
    shadow = Ellipse(Point(38, 79), (15, 4.5), Fill(theme.text, 0.16))
    pole = Line(points((38, 27), (38, 78)), Pen(theme.text, 4))
    top, bottom = bezier((40, 29), (52, 22), (60, 37), (74, 30)), bezier((74, 54), (60, 61), (52, 46), (40, 53))
    return shadow, pole, Polygon(top + bottom, Fill(theme.flag))


def _pit(theme: Theme) -> Drawing:
    rim = Ellipse(Point(50, 54), (33, 26), Fill(_PIT(theme), 0.45))
    return rim, Ellipse(Point(50, 57.5), (30, 22), Fill(_PIT(theme)))


def _bricks(theme: Theme) -> Drawing:
    pen = Pen(_MORTAR(theme), 2)
    lines = [Line(points((3, y), (97, y)), pen) for y in (26, 50, 74)]
    for top, bottom, joints in ((3, 26, [50]), (26, 50, [27, 73]), (50, 74, [50]), (74, 97, [27, 73])):
        lines += [Line(points((x, top), (x, bottom)), pen) for x in joints]
    return tuple(lines)


def waves(theme: Theme, heights: tuple[int, ...] = (28, 74)) -> Drawing:
    def wave(y: float) -> Line:
        swells = (bezier((x, y), (x + 6, y - 7), (x + 10, y + 7), (x + 16, y)) for x in (26, 42, 58))
        return Line(tuple(point for swell in swells for point in swell), Pen(theme.wave, 2.8, 0.7))

    return tuple(map(wave, heights))


def _rocks(theme: Theme) -> Drawing:
    far, near = Fill(theme.rock, 0.5), Fill(theme.rock)
    return (
        Polygon(points((22, 88), (38, 34), (54, 88)), far),
        Polygon(points((54, 88), (68, 42), (82, 88)), far),
        Polygon(points((9, 88), (22, 54), (35, 88), (51, 47), (66, 88), (78, 60), (91, 88)), near),
    )


@dataclass(frozen=True)
class KindLook:
    colour: Colour | None  # `None` is the floor's colour, which gives way to that of the cell's value
    drawing: Callable[[Theme], Drawing]
    in_palette: Callable[[Theme], Drawing] | None = None  # if `drawing` is too faint for an icon
    among_q: Callable[[Theme], Drawing] | None = None  # if `drawing` is in the way of the Q-values


LOOKS = {
    Kind.FLOOR: KindLook(None, lambda theme: (), in_palette=lambda theme: border(theme.line, 4)),
    Kind.START: KindLook(None, _start, in_palette=_lettered_start),
    Kind.GOAL: KindLook(Colour("#ffe083", "#7d6116"), _flag),
    Kind.HOLE: KindLook(Colour("#d5dae3", "#3d4557"), _pit),
    Kind.WALL: KindLook(Colour("#4a556c", "#5d6982", "#333333"), _bricks),
    Kind.WATER: KindLook(
        Colour("#a3d5fa", "#1b5485"),
        waves,
        in_palette=lambda theme: waves(theme, (32, 50, 68)),
        among_q=lambda theme: border(theme.wave, 4),
    ),
    Kind.CLIFF: KindLook(Colour("#d8c8b8", "#40342c"), _rocks),
}
SHADED_BY_VALUE = tuple(kind for kind, look in LOOKS.items() if look.colour is None)

# The shade of each kind, by its letter. They follow those of the value scale.
KIND_SHADES = np.zeros(256, np.uint8)
KIND_SHADES[list(Kind)] = 2 * LEVELS + 1 + np.arange(len(Kind))


def colour_of(kind: Kind, theme: Theme) -> str:
    colour = LOOKS[kind].colour
    return colour(theme) if colour else theme.floor


@lru_cache
def drawing_of(kind: Kind, theme: Theme, among_q: bool = False) -> Drawing:
    look = LOOKS[kind]
    return look.among_q(theme) if among_q and look.among_q else look.drawing(theme)


@lru_cache
def swatch(theme: Theme, kind: Kind) -> Drawing:
    """A cell on its own, as in the palette."""
    look = LOOKS[kind]
    return tile(theme, colour_of(kind, theme)) + (look.in_palette or look.drawing)(theme)


@lru_cache
def palette(theme: Theme) -> Letters:
    """Red, green, blue and opacity for each shade."""
    colours = np.vstack([theme.value_colours(), *(rgb(colour_of(kind, theme)) for kind in Kind)])
    return np.column_stack([colours.round(), np.full(len(colours), 255)]).astype(np.uint8)


@lru_cache
def shade_colours(theme: Theme) -> tuple[str, ...]:
    """The palette, as shapes name their colours."""
    return tuple(f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue, _ in palette(theme).tolist())
