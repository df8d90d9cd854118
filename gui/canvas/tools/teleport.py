"""Teleports, dragged from source to target."""

from collections.abc import Callable

from ....model.world import Teleport, World
from ....model.world.edits import set_cells
from ....model.world.kinds import UNOCCUPIED, WALKABLE
from ...lab import Lab
from .. import art
from ..surface import Surface
from .base import Pointer, Tool


class TeleportTool(Tool):
    def __init__(self, lab: Lab, reward: Callable[[], float]) -> None:
        super().__init__(lab)
        self._reward = reward

    def press(self, world: World, pointer: Pointer) -> None:
        if pointer.erasing:
            self.drag(world, pointer)
        elif world.kind(pointer.cell) not in WALKABLE:
            self.lab.notify(f"A teleport cannot start on a {world.kind(pointer.cell).noun}.")

    def drag(self, world: World, pointer: Pointer) -> None:
        assert self.before
        if pointer.erasing:
            self.edit("remove teleport", set_cells(world, [pointer.cell], teleport=None))
        elif pointer.cell == self.anchor or world.kind(pointer.cell) in UNOCCUPIED:
            self.edit("", self.before)
        else:
            teleport = Teleport(pointer.cell, self._reward())
            self.edit("add teleport", set_cells(self.before, [self.anchor], teleport=teleport))

    def release(self) -> None:
        if self.before and self.before == self.lab.document.world and self.before.kind(self.anchor) in WALKABLE:
            self.lab.notify(
                "Drag from the teleport's source to its target: not a wall, a cliff, a coin, a key or a door."
            )

    def preview(self, surface: Surface, pointer: Pointer) -> None:
        surface.stamp([pointer.cell], art.portal)
