"""The Learn tab: a learner and its settings in the first row, and under them whatever is being done with it."""

from typing import Any, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy

from ...model.view.settings import LearnMode, LearnSettings
from ...model.view.showing import Showing
from ...model.view.view import TabName
from ..lab import Lab
from ..widgets.basics import Choice, column, row
from ..widgets.binding import bind_choice
from .learn_driving import DrivingMode
from .learn_given import GivenMode
from .learn_study import StudyMode
from .learn_training import TrainingMode
from .learner_fields import LearnerFields
from .tab import Tab

Mode = TypeVar("Mode", bound=Tab[LearnSettings, Any])


class LearnTab(Tab[LearnSettings, None]):
    """Each mode is a tab of its own, of which this one shows the second row and the drawer."""

    name = TabName.LEARN
    keyboard_wanted = Signal()  # on the canvas

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.learner = LearnerFields(self.settings, lab.document)
        self._modes: dict[LearnMode, tuple[str, Tab[LearnSettings, Any]]] = {}
        self.training = self._add("train", "Train and watch", TrainingMode(lab))
        self.driving = self._add("drive", "Drive it", DrivingMode(lab))
        self.given = self._add("given", "Given episodes", GivenMode(lab))
        self.study = self._add("study", "Study a setting", StudyMode(lab))

        options = [(text, name) for name, (text, _) in self._modes.items()]
        choice = bind_choice(self.settings, "mode", Choice("Learning mode", options, "What to do with the learner"))
        choice.on_choice(self._make_ready)
        modes = [mode for _, mode in self._modes.values()]
        first_row = row(self.learner, choice)
        first_row.setStretch(0, 1)
        self.arrange(first_row, row(*(mode.rows[1] for mode in modes)), column(*(mode.drawer for mode in modes)))
        self.settings.watch(self._follow_mode, "mode")
        self._follow_mode()

    @property
    def mode(self) -> Tab[LearnSettings, Any]:
        return self._modes[self.settings.value.mode][1]

    def showing(self) -> Showing:
        return self.mode.showing()

    def toggle(self) -> None:
        self.mode.toggle()

    def step(self, forward: bool) -> None:
        self.mode.step(forward)

    def can_step(self, forward: bool) -> bool:
        return self.mode.can_step(forward)

    def restart(self) -> None:
        self.mode.restart()

    def steer(self, event: QKeyEvent) -> bool:
        return self.mode.steer(event)

    def _add(self, name: LearnMode, text: str, mode: Mode) -> Mode:
        self._modes[name] = text, mode
        mode.setParent(self)
        mode.hide()
        mode.rows[1].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        mode.showing_changed.connect(self.showing_changed)
        mode.drawer_wanted.connect(self.drawer_wanted)
        return mode

    def _make_ready(self, chosen: LearnMode) -> None:
        if chosen == "drive":  # or the arrow keys would choose another mode
            self.keyboard_wanted.emit()
        elif chosen == "given":
            self.drawer_wanted.emit()

    def _follow_mode(self) -> None:
        for _, mode in self._modes.values():
            mode.rows[1].setVisible(mode is self.mode)
            mode.drawer.setVisible(mode is self.mode)
            mode.entered_or_left()
        self.showing_changed.emit()
