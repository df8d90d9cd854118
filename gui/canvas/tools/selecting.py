"""Select and move cells, and put down a copy."""

from collections.abc import Callable

from ....model.picture.scene import Scene
from ....model.world import World
from ....model.world.clips import Clip, move, paste
from ....model.world.geometry import Box, Position
from ...lab import Lab
from .. import pens
from ..board import Board
from ..render import paint_cells
from ..surface import Surface
from .base import Pointer, Tool


class Select(Tool):
    title, icon, key = "Select", "select", "S"
    tip = "Click a cell to pin the inspector to it, or drag out a selection. Drag a selection to move it."
    _lifted: Box | None = None

    def press(self, world: World, pointer: Pointer) -> None:
        stage = self.lab.stage
        self._lifted, self._moved = None, False
        if pointer.erasing:
            stage.select(None)
        elif pointer.shift and isinstance(stage.pinned, tuple):
            self.anchor = stage.pinned
            self.drag(world, pointer)
        elif stage.selection and stage.selection.holds(pointer.cell):
            self._lifted = stage.selection
        else:
            stage.select(pointer.cell)

    def drag(self, world: World, pointer: Pointer) -> None:
        box = self._lifted
        if pointer.erasing or not self.before or (box and pointer.cell == self.anchor and not self._moved):
            return
        self._moved = True
        if box is None:
            self.lab.stage.select(self.anchor, Box.between(self.anchor, pointer.cell))
            return
        wanted = (box.top + pointer.cell[0] - self.anchor[0], box.left + pointer.cell[1] - self.anchor[1])
        corner = kept_on_grid(wanted, box.shape, world.shape)
        self.edit("move cells", move(self.before, box, corner))
        self.lab.stage.select(corner, Box(*corner, corner[0] + box.shape[0] - 1, corner[1] + box.shape[1] - 1))

    def release(self) -> None:
        if self._lifted and not self._moved:
            self.lab.stage.select(self.anchor)


def kept_on_grid(corner: Position, size: Position, shape: Position) -> Position:
    """The nearest corner at which nothing sticks out, if there is one."""
    return max(min(corner[0], shape[0] - size[0]), 0), max(min(corner[1], shape[1] - size[1]), 0)


class Stamp(Tool):
    """A pasted clip, which follows the pointer until a click puts it down."""

    def __init__(self, lab: Lab, clip: Clip, done: Callable[[], None]) -> None:
        super().__init__(lab)
        self.clip, self._done = clip, done

    def press(self, world: World, pointer: Pointer) -> None:
        if not pointer.erasing:
            self.edit("paste", paste(world, self.clip, pointer.cell))
            self.lab.stage.select(pointer.cell, self.clip.box_at(pointer.cell).within(world.shape))

    def release(self) -> None:
        self._done()

    def preview(self, surface: Surface, pointer: Pointer) -> None:
        painter, board, corner = surface.painter, surface.board, surface.board.rect(pointer.cell).topLeft()
        over = Board(self.clip.piece.shape, board.cell, corner.x(), corner.y())
        painter.save()
        painter.setClipRect(board.bounds.intersected(painter.clipBoundingRect()))
        painter.setOpacity(0.85)
        paint_cells(painter, Scene(self.clip.piece, surface.theme), over, board.span(surface.box))
        pens.stroke(painter, surface.theme.accent, 2, dashes=(3, 2))
        painter.drawRect(over.bounds)
        painter.restore()
