"""The colour that keys and doors are painted in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QWidget

from ...model.picture.colours import Theme
from ...model.world.cells import COLOURS, Item
from ..canvas import art
from ..canvas.surface import picture
from ..widgets.basics import STRETCH, Button, row


class KeyColour(QWidget):
    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__()
        self.colour, self._chosen = COLOURS[0], chosen
        self._buttons = {
            colour: Button(colour.capitalize(), f"Paint {colour} keys and doors", partial(self._choose, colour), "")
            for colour in COLOURS
        }
        for button in self._buttons.values():
            button.checkable().setIconSize(QSize(20, 20))
            button.setFixedHeight(26)
        self.setLayout(row(STRETCH, *self._buttons.values(), STRETCH, spacing=3))

    def go_to_next(self) -> None:
        self.colour = COLOURS[(COLOURS.index(self.colour) + 1) % len(COLOURS)]

    def show_for(self, kind: str, theme: Theme) -> None:
        """As keys, or as doors."""
        for colour, button in self._buttons.items():
            button.setIcon(QIcon(QPixmap.fromImage(picture(78, 1.0, art.item, theme, Item(kind, colour=colour)))))
            button.setChecked(colour == self.colour)

    def _choose(self, colour: str) -> None:
        self.colour = colour
        self._chosen()
