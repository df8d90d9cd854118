"""The five slip chances, for a world or for some cells."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from ...model.mdp.movement import SLIP_WORDS
from ...model.world import Slip
from ...model.world.geometry import veered
from ...model.world.parameters import NO_SLIP, SLIP_PRESETS, SLIPS
from ..canvas import art, pens
from ..canvas.surface import draw_in
from ..styling import Styling
from ..widgets.basics import Choice, Slider, column, describe, label, row, set_role
from ..widgets.number_field import NumberField

_TIPS = {
    "forward": "The chance that a move goes where it was meant to",
    "left": "The chance that it goes a quarter turn anticlockwise from that",
    "right": "The chance that it goes a quarter turn clockwise from that",
    "back": "The chance that it goes the opposite way",
    "stay": "The chance that the agent does not move",
}


class _Compass(QWidget):
    """The agent trying to go up, with an arrow for each slip, sized by its chance."""

    def __init__(self, styling: Styling) -> None:
        super().__init__()
        self._styling = styling
        self.slip, self.lit = NO_SLIP, ""
        self.setFixedSize(76, 76)
        describe(self, "Where a move upwards can end")

    def _colour(self, slip: str, chance: float) -> str:
        theme = self._styling.theme
        if not chance:
            return theme.line
        if slip == self.lit:
            return theme.slip
        return theme.accent if slip == "forward" else theme.muted

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, centre = self._styling.theme, QPointF(38, 40)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, chance in zip(SLIPS, self.slip.chances, strict=True):
                colour, size = self._colour(name, chance), math.sqrt(chance)
                down, across = veered((-1, 0), name)
                way = QPointF(across, down)
                if name != "stay":
                    pens.arrow(painter, centre + way * 16, centre + way * (27 + 12 * size), colour, 1.6 + 3 * size)
                elif chance:
                    pens.stroke(painter, colour, 1 + 3 * size)
                    painter.drawEllipse(centre, 13.5, 13.5)
            draw_in(painter, QRectF(28, 30, 20, 20), art.agent, theme, (-1, 0))


class SlipEditor(QWidget):
    """`changed` gets each new slip, and a token that is the same throughout one drag."""

    def __init__(self, styling: Styling, changed: Callable[[Slip, object], object], name: str = "Slip") -> None:
        super().__init__()
        self._changed = changed
        self._slip = self._dragged_from = NO_SLIP
        self._gesture: object = None
        self.presets = Choice(f"{name} preset", SLIP_PRESETS.items(), "Common ways to slip")
        self.presets.setPlaceholderText("Custom")
        self.presets.on_choice(lambda slip: changed(slip, None))
        self.fields = {slip: self._field(slip, name) for slip in SLIPS}
        self.slider = Slider(f"{name} slider", 100, _TIPS["forward"])
        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.valueChanged.connect(self._slide)
        self._compass = _Compass(styling)

        grid = QGridLayout()
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(0)
        for index, slip in enumerate(SLIPS[1:]):
            line, place = divmod(index, 2)
            grid.addWidget(label(SLIP_WORDS[slip], "muted"), 2 * line, place, Qt.AlignmentFlag.AlignHCenter)
            grid.addWidget(self.fields[slip], 2 * line + 1, place, Qt.AlignmentFlag.AlignHCenter)
        intended = row(label("Intended"), self.slider, self.fields["forward"], spacing=8)
        self.setLayout(column(intended, row(self._compass, grid), spacing=3))

    def show_slip(self, slip: Slip) -> None:
        if slip != self._slip:
            self._compass.update()
        self._slip = self._compass.slip = slip
        for name, chance in slip.typed.items():
            self.fields[name].show_value(chance)
        self.slider.show_value(round(100 * slip.chances[0]))
        self.presets.choose(next((preset for preset in SLIP_PRESETS.values() if preset.chances == slip.chances), None))

    def light(self, slip: str) -> None:
        """Point out the chance that caused a slip; "" for none."""
        if slip != self._compass.lit:
            self._compass.lit = slip
            self._compass.update()
            for name, field in self.fields.items():
                set_role(field, "lit" if name == slip else "")

    def _field(self, slip: str, owner: str) -> NumberField:
        def accept(_: float) -> None:
            self._changed(self._slip.with_chance(slip, self.fields[slip].chance), None)

        tip = f"{_TIPS[slip]}. Fractions such as 1/3 are exact, and the other chances rebalance."
        return NumberField(f"{owner} {SLIP_WORDS[slip]}", tip, accept, bounds=(0, 1), step=0.05, digits=6)

    def _begin_drag(self) -> None:
        # Scaling from where the drag began keeps the proportions, even through 1.
        self._dragged_from, self._gesture = self._slip, object()

    def _slide(self, hundredths: int) -> None:
        held = self.slider.isSliderDown()
        slip = (self._dragged_from if held else self._slip).with_chance("forward", hundredths / 100)
        self._changed(slip, self._gesture if held else None)
