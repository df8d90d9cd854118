"""What the tabs under the canvas have in common."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from ...model.analysis.study import Study
from ...model.world import AnyWorld
from ..jobs import Lane
from ..lab import Lab
from ..widgets.basics import Button, Line, set_role
from ..widgets.job_bar import JobBar
from ..widgets.typed_field import commit_typing

MARGINS = (10, 8, 10, 2)


class Activity(QWidget):
    """Only the current tab may put anything on the stage."""

    title = ""
    height_wanted = 260

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.current = False

    def set_current(self, current: bool) -> None:
        self.current = current

    @Slot()
    def toggle(self) -> None:
        """What Space does."""

    def step(self, forward: bool) -> None:
        """What the step keys, and a clicker, do."""

    def restart(self) -> None:
        pass


class PlayButton(Button):
    def __init__(self, activity: Activity, tip: str) -> None:
        super().__init__("Pause", f"{tip} (Space)", activity.toggle, role="primary")
        self._look = activity.lab.look
        self.with_icon(self._look, "pause", beside_text=True)
        self.setMinimumWidth(self.sizeHint().width() + 14)
        self.show_playing(False)

    def show_playing(self, playing: bool) -> None:
        if (text := "Pause" if playing else "Play") != self.text():
            self.setText(text)
            self.setAccessibleName(text)
            self._look.give_icon(self, text.lower())


class Experiment(Activity):
    """A tab whose results come from long work, and go out of date when the world changes."""

    def __init__(self, lab: Lab, run_text: str, run_tip: str) -> None:
        super().__init__(lab)
        self.lane = Lane(self)
        self.job = JobBar(self.lane)
        self.run = Button(run_text, f"{run_tip} (Space)", self.toggle, role="primary")
        self.message = Line("muted")
        self.studied: Study | None = None  # what the results on show are of
        self._said = ""
        self.lane.failed.connect(self._fail)
        self.lane.busy_changed.connect(self._show_standing)
        lab.live.changed.connect(self._show_standing)
        lab.document.changed.connect(self._show_standing)
        lab.document.replaced.connect(self._forget)

    @property
    def outdated(self) -> bool:
        return self.studied is not None and not self.still_holds(self.studied.world, self.lab.document.world)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        return then.same_dynamics(now) and then.same_policy(now)

    def toggle(self) -> None:
        if commit_typing():
            self.lab.live.when_solved(self.start)

    def start(self, study: Study) -> None:
        """Hand the work to `lane`."""

    def clear(self) -> None:
        """Take away all results."""

    def outdate(self) -> None:
        """Take off the canvas what no longer belongs to its world."""

    def say(self, sentence: str) -> None:
        self._said = sentence
        self._show_standing()

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self._forget()
        self.say(reason[0].upper() + reason[1:].rstrip(".") + ".")

    @Slot()
    def _forget(self) -> None:
        self.lane.cancel()
        self.studied = None
        self.clear()
        self.say("")

    @Slot()
    def _show_standing(self) -> None:
        outdated = self.outdated
        self.message.say(
            f"Outdated: the world has changed since. Press {self.run.text()} again." if outdated else self._said
        )
        set_role(self.message, "warning" if outdated else "muted")
        self.run.setEnabled(not self.lab.live.trouble)
        if outdated:
            self.outdate()
