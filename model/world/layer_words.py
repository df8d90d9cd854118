"""Reads a layer as it is typed on the command line or in a caption, such as "red key, coin (0, 3), 4 left"."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..basics.errors import InputError
from ..basics.numbers import quoted
from . import AnyWorld, Position
from .cells import COLOURS
from .layer import BEGINNING, Layer, everything_in

_CELL = re.compile(r"(?P<row>[0-9]{1,9})\s*,\s*(?P<column>[0-9]{1,9})(?![0-9])")
_PART = re.compile(
    r"(?:(?P<steps>[0-9]{1,9})\s*(?:steps?\s+)?left\b"
    rf"|(?P<colour>{'|'.join(COLOURS)})(?:\s+keys?)?\b"
    rf"|(?:coins?\s*)?[(\[]?\s*{_CELL.pattern}\s*[)\]]?"
    r"|(?P<everything>everything)\b"
    r"|(?:nothing|and|held|taken)\b"
    r")?[\s,;]*"
)


def read_layer(text: str, world: AnyWorld) -> Layer:
    """A coin goes by its row and column from 0. What the world does not have is refused."""
    layer, rest = BEGINNING, text.lower()
    while rest:
        part = _PART.match(rest)
        if not (part and part[0]):
            raise InputError(
                f"{quoted(rest)} is no part of a layer; name keys by colour and coins by row and column, like red,0,3"
            )
        if part["steps"]:
            layer = replace(layer, steps_left=int(part["steps"]))
        elif part["colour"]:
            layer = layer.with_key(part["colour"], held=True)
        elif part["row"]:
            layer = layer.with_coin((int(part["row"]), int(part["column"])), taken=True)
        elif part["everything"]:
            layer = replace(everything_in(world), steps_left=layer.steps_left)
        rest = rest[part.end() :]
    layer.check(world)
    return layer.fitted_to(world)


def layer_as_typed(layer: Layer, world: AnyWorld) -> str:
    parts = [*(f"{colour} key" for colour in layer.keys), *(f"coin ({row}, {column})" for row, column in layer.coins)]
    if world.horizon:
        parts.append(f"{layer.steps_in(world)} left")
    return ", ".join(parts) or "nothing"


def with_coins_moved(text: str, placing: Callable[[Position], Position]) -> str:
    """The words for a layer, as they are when the map has been turned or resized."""
    return _CELL.sub(lambda cell: "{}, {}".format(*placing((int(cell["row"]), int(cell["column"])))), text)
