"""What the painting tools put down: a kind of cell, a setting, or something that stands on it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ....model.basics.numbers import short
from ....model.picture.colours import Theme
from ....model.world import Kind, Position, Slip, World
from ....model.world.cells import Item
from ....model.world.edits import Edited, Region, erase, paint, set_cells, set_pieces
from ....model.world.item_edits import put_item, remove_items
from .. import art, pens
from ..surface import Drawing


@dataclass(frozen=True)
class Ink:
    name: str
    apply: Callable[[World, Region], Edited]
    remove: Callable[[World, Region], Edited]  # what the right button does
    drawing: Drawing
    details: tuple[Hashable, ...] = ()


def kind_ink(kind: Kind) -> Ink:
    return Ink(kind.noun, lambda world, region: paint(world, region, kind), erase, art.whole, (kind,))


def setting_ink(name: str, setting: str, value: Hashable) -> Ink:
    return Ink(
        name,
        lambda world, region: set_cells(world, region, **{setting: value}),
        lambda world, region: set_cells(world, region, **{setting: None}),
        _swatch,
        (setting, value),
    )


def piece_ink(name: str, key: str) -> Ink:
    """For "boxes" or "targets"."""
    return Ink(
        name,
        lambda world, region: set_pieces(world, region, key),
        lambda world, region: set_pieces(world, region, key, present=False),
        *((art.crate, (False,)) if key == "boxes" else (art.target, ())),
    )


def item_ink(item: Item) -> Ink:
    return Ink(item.kind, lambda world, region: put_item(world, region, item), remove_items, art.item, (item,))


def _swatch(painter: QPainter, theme: Theme, setting: str, value: float | Position | Slip | None) -> None:
    art.whole(painter, theme, Kind.FLOOR)
    if setting == "slip":
        art.snowflake(painter, theme, 50, 50, 32)
    elif setting == "teleport":
        art.outline(painter, theme, theme.portal, 9)
        pens.arrow(painter, QPointF(28, 72), QPointF(74, 26), theme.portal, 9)
    elif isinstance(value, tuple):
        art.wind(painter, theme, value, 50, 50, 3)
    elif isinstance(value, float | int):
        if setting == "exit":
            art.outline(painter, theme, theme.muted, 5)
            art.door(painter, theme)
        text = short(value, 2, signed=True)
        size = min(36, 62 / pens.text_width(text, True))
        pens.pill(painter, QPointF(50, 50), text, size, theme.loss if value < 0 else theme.gain, "#ffffff")


ERASER = Ink("floor", erase, erase, art.whole, (Kind.FLOOR,))
