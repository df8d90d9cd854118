"""The horizon: a deadline that the agent knows of."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QWidget

from ...model.world.limits import MAX_STEPS
from ..lab import Lab
from ..widgets.basics import Slider, describe, row
from ..widgets.number_field import NumberField

# One step at a time where that changes the policy most.
HORIZONS = [*range(1, 31), 35, 40, 45, 50, 60, 70, 80, 90, 100]
_TIP = (
    "The episode ends after this many steps, and the agent knows how many are left. "
    "Values and the policy depend on it, as they do not on the step limit."
)


class HorizonControl(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._document, self._gesture = lab, lab.document, object()
        self._latest = 10  # which the switch brings back
        self.switch = QCheckBox("Horizon")
        self.switch.setProperty("role", "heading")
        describe(self.switch, "Horizon on", _TIP)
        self.switch.clicked.connect(lambda is_on: self._set(self._latest if is_on else None))
        self.slider = Slider("Horizon slider", len(HORIZONS) - 1, _TIP)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._document.end_gesture)
        self.steps = NumberField(
            "Horizon in steps",
            _TIP,
            lambda steps: self._set(int(steps)),
            bounds=(1, MAX_STEPS),
            whole=True,
            digits=8,
            cleared=lambda: self._set(None),
        )
        self.steps.setPlaceholderText("none")
        self.setLayout(row(self.switch, self.slider, self.steps, spacing=8))
        self._document.changed.connect(self._show)
        self._show()

    @Slot(int)
    def _slide(self, index: int) -> None:
        self._set(HORIZONS[index], self._gesture if self.slider.isSliderDown() else None)

    def _set(self, horizon: int | None, gesture: object = None) -> None:
        limit = self._document.world.max_steps
        self._document.set("change horizon", gesture, horizon=horizon, max_steps=max(limit, horizon or 1))
        if self._document.world.max_steps > limit:
            self._lab.notify(
                f"The step limit is now {horizon:,} too, so that no episode is cut off before the horizon."
            )
        self._show()

    @Slot()
    def _show(self) -> None:
        horizon = self._document.world.horizon
        self._latest = horizon or self._latest
        self.switch.setChecked(horizon is not None)
        self.steps.show_value(horizon)
        # With no horizon it rests at the far end, which is the nearest that it has to for ever.
        wanted = horizon or HORIZONS[-1]
        self.slider.show_value(min(range(len(HORIZONS)), key=lambda index: abs(HORIZONS[index] - wanted)))
