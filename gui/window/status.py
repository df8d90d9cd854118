"""The status bar: the world's size, the value of the start, and whether the values are up to date."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStatusBar

from ...model.basics.numbers import counted, short
from ...model.world import World
from ..lab import Lab
from ..widgets.basics import Line, label
from ..widgets.job_bar import JobBar


class Status(QStatusBar):
    def __init__(self, lab: Lab) -> None:
        super().__init__(sizeGripEnabled=False)
        self._lab = lab
        self.size_label, self.start, self.standing = label(role="muted"), Line(), label(role="muted")
        self.job = JobBar(lab.live.lane, lab.live.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.size_label.setContentsMargins(0, 0, 14, 0)
        self.addWidget(self.size_label)
        self.addWidget(self.start, 1)
        self.addPermanentWidget(self.standing)
        self.addPermanentWidget(self.job)
        self.job.hide()
        self.start.setMinimumHeight(self.job.sizeHint().height())  # or the bar would grow under a drag
        lab.stage.changed.connect(self._show)

    @Slot()
    def _show(self) -> None:
        live, world = self._lab.live, self._lab.document.world
        study = live.study
        size = ["{} × {}".format(*world.shape)] if isinstance(world, World) else []
        states = [counted(int(study.problem.mdp.exists.sum()), "state")] if study else []
        self.size_label.setText(", ".join(size + states))
        value = study.solution.start_value if study else None
        text = "" if value is None else f"Value of the start {short(value, 6)}"
        if study and study.loss and study.optimum.start_value is not None:
            text += f" under this policy; {short(study.optimum.start_value, 6)} at best"
        self.start.say("" if self._lab.stage.revealed is not None or live.overdue else text)
        self.standing.setText(
            "No values" if live.trouble else "Solving…" if live.overdue or not study else "Up to date"
        )
