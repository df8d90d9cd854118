"""Which tool and which ink are in hand."""

from PySide6.QtCore import QObject, Signal

from ...model.world import Kind, Position, World
from ...model.world.clips import Clip
from ..lab import Lab
from .tools.arrows import Arrows
from .tools.base import Tool
from .tools.inks import Ink, kind_ink
from .tools.painting import Brush, Eraser, Fill, Painter, PickUp, Rectangle
from .tools.selecting import Select, Stamp


class Toolbox(QObject):
    changed = Signal()
    picked = Signal(object, object)  # a world, and the position of the cell whose paint is wanted

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._lab = lab
        self.ink: Ink = kind_ink(Kind.WALL)
        self.brush, self.select, self.arrows = Brush(lab, lambda: self.ink), Select(lab), Arrows(lab)
        self.pick_up = PickUp(lab, self._pick)
        shapes = (Rectangle(lab, lambda: self.ink), Fill(lab, lambda: self.ink))
        self.tools: tuple[Tool, ...] = (self.brush, *shapes, Eraser(lab), self.pick_up, self.select, self.arrows)
        self.tool: Tool = self.brush
        self._painter: Tool = self.brush  # the latest tool that takes ink

    @property
    def inking(self) -> bool:
        return isinstance(self.tool, Painter) and not isinstance(self.tool, Eraser)

    def use(self, tool: Tool) -> None:
        self.tool = tool
        if self.inking:
            self._painter = tool
        self.changed.emit()

    def dip(self, ink: Ink) -> None:
        """Take up an ink, and with it a tool that can use it."""
        self.ink = ink
        self.use(self._painter)

    def hold(self, clip: Clip) -> None:
        self.use(Stamp(self._lab, clip, lambda: self.use(self.select)))

    def _pick(self, world: World, at: Position) -> None:
        self.picked.emit(world, at)
