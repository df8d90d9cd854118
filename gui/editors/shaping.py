"""Choose a world's reward shaping."""

from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from ...model.world.limits import MAX_REWARD
from ..lab import Lab
from ..widgets.basics import Choice, row
from ..widgets.number_field import NumberField


class ShapingControl(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.kind = Choice(
            "Shaping",
            [("No shaping", "none"), ("Bonus for closer", "closer"), ("Potential-based", "potential")],
            "A naive bonus pays for each move towards the nearest goal, and can change the optimal policy. "
            "A potential-based one pays γΦ(s′) − Φ(s), with Φ = −bonus · distance, and for γ < 1 cannot.",
        ).on_choice(lambda kind: self._change(kind=kind))
        bounds = (-MAX_REWARD, MAX_REWARD)
        self.bonus = NumberField("Shaping bonus", "", lambda bonus: self._change(bonus=bonus), bounds=bounds)
        self.setLayout(row(self.kind, self.bonus))
        lab.document.changed.connect(self._show)

    def _change(self, **changes: object) -> None:
        if world := self._lab.document.grid:
            self._lab.document.attempt("change shaping", shaping=replace(world.shaping, **changes))  # type: ignore[arg-type]

    @Slot()
    def _show(self) -> None:
        world = self._lab.document.grid
        self.kind.setVisible(world is not None)
        self.bonus.setVisible(bool(world and world.shaping.kind != "none"))
        if world:
            self.kind.choose(world.shaping.kind)
            self.bonus.show_value(world.shaping.bonus)
