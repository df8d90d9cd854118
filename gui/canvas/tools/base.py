"""What all tools have in common."""

from dataclasses import dataclass

from ....model.world import Position, World
from ....model.world.edits import Edited
from ...lab import Lab
from ..surface import Surface


@dataclass(frozen=True)
class Pointer:
    cell: Position  # the nearest on the grid
    inside: bool = True
    offset: tuple[float, float] = (0.0, 0.0)  # down and across from the cell's centre, in cells
    shift: bool = False
    erasing: bool = False


class Tool:
    """A gesture is a press, any number of drags, and a release. It makes one undo step."""

    title = ""
    icon = ""
    key = ""
    tip = ""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.before: World | None = None  # the world when the gesture began; `None` between gestures
        self.anchor: Position = (0, 0)
        self._gesture = object()

    def begin(self, world: World, pointer: Pointer) -> None:
        self.before, self.anchor, self._gesture = world, pointer.cell, object()
        self.press(world, pointer)

    def finish(self) -> None:
        if self.before is not None:
            self.release()
            self.before = None
            self.lab.document.end_gesture()

    def cancel(self) -> None:
        if self.before is not None:
            self.edit("", self.before)
            self.before = None
            self.lab.document.end_gesture()

    def edit(self, label: str, result: World | Edited) -> None:
        self.lab.document.edit(label, result, self._gesture)

    def press(self, world: World, pointer: Pointer) -> None:
        self.drag(world, pointer)

    def drag(self, world: World, pointer: Pointer) -> None:
        pass

    def release(self) -> None:
        pass

    def preview(self, surface: Surface, pointer: Pointer) -> None:
        """Show what a press here would do."""
