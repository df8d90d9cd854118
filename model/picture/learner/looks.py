"""The colour and the mark of each part of a learner's insides, and the key that explains them."""

import math
from collections.abc import Iterable, Iterator

from ...basics.numbers import short
from .. import art
from ..colours import Colour, Theme
from ..effects import edged_arrow
from ..medium import Medium
from ..plane import Point, Rect, points
from ..shapes import CENTRED, LEFT, MIDDLE, Drawing, Fill, Group, Line, Pen, Shape, Text, arrow, circle
from .at_work import AtWork

KEY_HEIGHT = 2.0  # in units of the type size
_AMOUNT = Colour("#d9480f", "#c79bff", "#000000")
_TAIL, _TIP = Point(5, 50), Point(95, 50)  # of an arrow in the key


def window_pen(theme: Theme, width: float) -> Pen:
    """A ribbon, pale enough to read numbers through."""
    return Pen(theme.accent, width, 0.3)


def model_pen(theme: Theme, width: float) -> Pen:
    return Pen(theme.wave, width, 0.75)


def amount_colour(theme: Theme, share: float) -> str:
    """Unlike that of the update, in each theme."""
    return _AMOUNT(theme) if share > 0 else theme.muted


def table_colour(theme: Theme, number: int) -> str:
    return theme.series[number % len(theme.series)]


def amount_disc(theme: Theme, centre: Point, full_radius: float, share: float) -> Drawing:
    """Its area is the amount."""
    colour, radius = amount_colour(theme, share), full_radius * math.sqrt(abs(share))
    rim = Pen(colour, full_radius / 16, dashes=None if share > 0 else (1.5, 2))
    return (circle(centre, radius, Fill(colour, 0.24), rim),)


def amount_arrow(theme: Theme, middle: Point, full: Point, share: float) -> Drawing:
    """Its area grows with the amount, up to the length of `full`. A negative one is also fainter."""
    half = full * (0.12 + 0.38 * math.sqrt(abs(share)))
    pen = Pen(amount_colour(theme, share), 0.38 * half.length, 1.0 if share > 0 else 0.6)
    return arrow(middle - half, middle + half, pen)


def update_arrow(theme: Theme, begin: Point, end: Point, width: float, is_planned: bool) -> Drawing:
    pen = Pen(theme.lit, width, dashes=(0.2, 1.6) if is_planned else None)
    return tuple(edged_arrow(begin, end, pen, theme.window))


def key(work: AtWork, theme: Theme, room: Rect, medium: Medium) -> Iterator[Shape]:
    return key_line(_entries(work, theme), theme, room, medium)


def key_line(
    entries: Iterable[tuple[Drawing, str]], theme: Theme, room: Rect, medium: Medium, align: float = CENTRED
) -> Iterator[Shape]:
    """Marks and what they mean, on one line, and smaller if they must be."""
    size, x = medium.type_size * 1.1, 0.0
    shapes: list[Shape] = []
    for mark, words in entries:
        shapes.append(art.centred(mark, Point(x + 0.8 * size, 0), 1.6 * size))
        shapes.append(Text(Point(x + 2 * size, 0), words, size, theme.text, align=LEFT))
        x += size * (medium.font.width(words, False) + 3.3)
    if shapes:
        width = x - 1.3 * size
        scale = min(room.width / width, 1.0)
        yield Group(shapes, Point(room.left + align * (room.width - scale * width), room.centre.y), scale)


def _entries(work: AtWork, theme: Theme) -> Iterator[tuple[Drawing, str]]:
    insides = work.insides
    if window := insides.window:
        yield (Line(points((15, 50), (85, 50)), window_pen(theme, 45)),), window.meaning
    if insides.model:
        yield arrow(_TAIL, _TIP, model_pen(theme, 9)), "in the model"
    if amounts := insides.amounts:
        largest = f", up to {short(work.largest, 3)}" if work.largest else ""
        yield _amount_mark(theme, amounts.numbers.ndim == 2, 1.0), amounts.meaning + largest
        if (work.shares < 0).any():
            yield _amount_mark(theme, amounts.numbers.ndim == 2, -1.0), "below 0"
    for number, name in enumerate(insides.tables or ()):
        yield arrow(_TAIL, _TIP, Pen(table_colour(theme, number), 13)), name
    if work.updated and work.has_arrow:
        unplanned = "real update" if insides.model else "this update"
        kind = "planned update" if work.is_planned else unplanned
        yield update_arrow(theme, _TAIL, _TIP, 13, work.is_planned), kind


def _amount_mark(theme: Theme, is_of_a_pair: bool, share: float) -> Drawing:
    return amount_arrow(theme, MIDDLE, _TIP - _TAIL, share) if is_of_a_pair else amount_disc(theme, MIDDLE, 42, share)


def step_numbers(work: AtWork, most: int) -> dict[tuple[int, int], str]:
    """The place of each pair in the window, from 1. Of a longer window than `most`, none."""
    pairs = work.insides.window.pairs if work.insides.window else ()
    places: dict[tuple[int, int], list[str]] = {}
    for place, (state, action) in enumerate(pairs if len(pairs) <= most else (), 1):
        places.setdefault((int(state), int(action)), []).append(str(place))
    return {pair: ",".join(own) if len(own) < 3 else f"{own[0]}…{own[-1]}" for pair, own in places.items()}
