"""The picture's drawings as functions of a painter, for the icons and previews that tools and editors put together."""

from collections.abc import Callable, Hashable

from PySide6.QtGui import QPainter

from ...model.picture import art, items, kinds, shapes, tile
from ...model.picture.colours import Theme
from ...model.picture.layers import arrows
from ...model.picture.plane import Point
from .backend import draw
from .pens import FONT
from .surface import Drawing


def _painted(drawing: Callable[..., shapes.Drawing]) -> Drawing:
    def paint(painter: QPainter, theme: Theme, *details: Hashable) -> None:
        draw(painter, drawing(theme, *details))

    return paint


agent = _painted(art.agent)
crate = _painted(art.crate)
door = _painted(art.door)
emblem = _painted(art.emblem)
item = _painted(lambda theme, item: items.swatch(theme, FONT, item))
moves = _painted(arrows.drawing)
outline = _painted(lambda theme, colour, width: tile.border(colour, width))
portal = _painted(art.portal)
snowflake = _painted(lambda theme, x, y, radius: art.snowflake(theme, Point(x, y), radius))
target = _painted(art.target)
whole = _painted(kinds.swatch)
wind = _painted(lambda theme, push, x, y, size: art.wind(theme, push, Point(x, y), size))
