"""Brush, rectangle, fill and eraser."""

from collections.abc import Callable

from PySide6.QtGui import QPainter

from ....model.picture.colours import Theme
from ....model.world import Position, World
from ....model.world.edits import Region, flood
from ....model.world.geometry import Box, line
from ...lab import Lab
from ..surface import Drawing, Surface
from .base import Pointer, Tool
from .inks import ERASER, Ink


class Painter(Tool):
    def __init__(self, lab: Lab, ink: Callable[[], Ink]) -> None:
        super().__init__(lab)
        self.ink = ink

    def put(self, world: World, region: Region, pointer: Pointer) -> None:
        ink = self.ink()
        if pointer.erasing or ink is ERASER:
            self.edit("erase", ink.remove(world, region))
        else:
            self.edit(f"paint {ink.name}", ink.apply(world, region))

    def preview(self, surface: Surface, pointer: Pointer) -> None:
        # Small and in a corner, because hovering is also how a cell's number is read.
        surface.stamp([pointer.cell], _dab, self.ink().drawing, self.ink().details)


def _dab(painter: QPainter, theme: Theme, drawing: Drawing, details: tuple[object, ...]) -> None:
    painter.translate(65, 65)
    painter.scale(0.3, 0.3)
    drawing(painter, theme, *details)


class Brush(Painter):
    title, icon, key = "Brush", "brush", "B"
    tip = "Paint by clicking and dragging. Shift draws a straight line; the right button erases."
    _last: Position | None = None

    def press(self, world: World, pointer: Pointer) -> None:
        self._last = pointer.cell
        self.put(world, [pointer.cell], pointer)

    def drag(self, world: World, pointer: Pointer) -> None:
        if pointer.shift and self.before:
            self.put(self.before, line(self.anchor, pointer.cell), pointer)
        elif pointer.inside or self._last:  # a stroke goes up to the edge, but does not run along it
            self.put(world, line(self._last or pointer.cell, pointer.cell), pointer)
        self._last = pointer.cell if pointer.inside or pointer.shift else None


class Eraser(Brush):
    title, icon, key = "Eraser", "eraser", "E"
    tip = "Make cells plain floor, with no settings"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, lambda: ERASER)


class Rectangle(Painter):
    title, icon, key = "Rectangle", "rectangle", "R"
    tip = "Drag out a filled rectangle. With Shift, only its border."

    def drag(self, world: World, pointer: Pointer) -> None:
        assert self.before
        box = Box.between(self.anchor, pointer.cell)
        corners = [box.corner, (box.top, box.right), (box.bottom, box.right), (box.bottom, box.left)]
        border = (cell for index in range(4) for cell in line(corners[index - 1], corners[index]))
        self.put(self.before, border if pointer.shift else box, pointer)


class Fill(Painter):
    title, icon, key = "Fill", "fill", "F"
    tip = "Paint all the joined cells of one kind"

    def press(self, world: World, pointer: Pointer) -> None:
        self.put(world, flood(world, pointer.cell), pointer)


class PickUp(Tool):
    title, icon, key = "Pick Up", "pick", "I"
    tip = "Take the paint of the cell that you click (or Alt-click with any tool)"

    def __init__(self, lab: Lab, picked: Callable[[World, Position], None]) -> None:
        super().__init__(lab)
        self._picked = picked

    def press(self, world: World, pointer: Pointer) -> None:
        self._picked(world, pointer.cell)
