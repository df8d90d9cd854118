"""A table's named parameters, each with a slider and a field."""

import math
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QGridLayout, QWidget

from ...model.world import as_table_world
from ...model.world.limits import MAX_REWARD
from ...model.world.sweepable import Quantity
from ...model.world.table_edits import set_parameter
from ...model.world.table_renaming import Named
from ...model.world.table_terms import symbol
from ..dialogs.renaming import ask_to_rename, rename
from ..lab import Lab
from ..widgets.basics import Button, Slider, column, label
from ..widgets.number_field import NumberField

_NOTCHES = 100
_WIDEST_NAME = 6  # times the height of the type


class _Control:
    """The widgets of one parameter."""

    def __init__(self, lab: Lab, name: str, quantity: Quantity) -> None:
        self._document, self._name, self._is_a_chance = lab.document, name, quantity is Quantity.CHANCE
        self._gesture = object()
        self._ends, self._slid_to = (0.0, 1.0), math.nan
        shown = symbol(name)
        self.title = Button(f"Rename {shown}", pressed=partial(ask_to_rename, lab, Named.PARAMETER, name), role="")
        room = _WIDEST_NAME * lab.window.fontInfo().pixelSize()
        self.title.setText(lab.window.fontMetrics().elidedText(shown, Qt.TextElideMode.ElideMiddle, room))
        self.slider = Slider(f"Slider of {shown}", _NOTCHES)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(lab.document.end_gesture)
        bounds, step = ((0, 1), 0.01) if self._is_a_chance else ((-MAX_REWARD, MAX_REWARD), None)
        self.field = NumberField(f"Parameter {shown}", accept=self._set, bounds=bounds, step=step, digits=6)
        tip = f"Remove {shown}. Its rows keep the numbers that they have now."
        self.remove = Button(f"Remove {shown}", tip, partial(rename, lab, Named.PARAMETER, name, None), role="")
        self.remove.with_icon(lab.styling, "close")
        self.widgets = (self.title, self.slider, self.field, self.remove)

    def show_value(self, value: float) -> None:
        if not self._is_a_chance and value != self._slid_to:  # its ends stay put while the slider is used
            reach = _round_above(2 * abs(value))
            self._ends = (-reach, reach)
        low, high = self._ends
        self.slider.show_value(round(_NOTCHES * (value - low) / (high - low)))
        self.field.show_number(value)

    def _slide(self, notch: int) -> None:
        low, high = self._ends
        self._slid_to = float(f"{(low * (_NOTCHES - notch) + high * notch) / _NOTCHES:.6g}")
        self._set(self._slid_to, self._gesture if self.slider.isSliderDown() else None)

    def _set(self, value: float, gesture: object = None) -> None:
        if table := as_table_world(self._document.world):
            with self._document.refusing():
                self._document.edit(f"change {symbol(self._name)}", set_parameter(table, self._name, value), gesture)


def _round_above(size: float) -> float:
    """1, 5, 10, 50 and so on, so that each notch is a round number."""
    size = max(size, 1e-9) if size else 1
    power = 10.0 ** math.ceil(math.log10(size))
    return min(power / 2 if size <= power / 2 else power, MAX_REWARD)


class TableParameters(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._controls: dict[tuple[str, Quantity], _Control] = {}
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(1)
        self._grid.setHorizontalSpacing(4)
        self._grid.setColumnStretch(1, 1)
        self._hint = label("Type a name such as alpha as a chance or a reward, and it gets a slider.", "muted", True)
        self.setLayout(column(label("Parameters", "heading"), self._hint, self._grid, 4, spacing=3))
        lab.document.changed.connect(self._show)
        self._show()

    @Slot()
    def _show(self) -> None:
        table = as_table_world(self._lab.document.world)
        values = {(name, table.quantity_of(name)): value for name, value in table.parameters.items()} if table else {}
        if list(values) != list(self._controls):
            self._lay_out(list(values))
        for key, control in self._controls.items():
            control.show_value(values[key])
        self._hint.setVisible(not values)

    def _lay_out(self, keys: list[tuple[str, Quantity]]) -> None:
        for old in (widget for control in self._controls.values() for widget in control.widgets):
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._controls = {key: _Control(self._lab, *key) for key in keys}
        before: QWidget = self
        for line, control in enumerate(self._controls.values()):
            for place, widget in enumerate(control.widgets):
                self._grid.addWidget(widget, line, place)
                self.setTabOrder(before, widget)
                before = widget
