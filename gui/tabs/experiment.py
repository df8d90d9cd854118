"""A tab whose results come from long work, and go out of date when the world changes."""

from PySide6.QtCore import Slot

from ...model.analysis.study import Study
from ...model.view.hiding import WITHHELD
from ...model.world import AnyWorld
from ..charts.chart import Chart
from ..lab import Lab
from ..widgets.basics import Button, Line, set_role
from ..widgets.job_bar import JobBar
from ..widgets.typed_field import commit_typing
from ..worker import Worker
from .tab import Results, Settings, Tab


class Experiment(Tab[Settings, Results]):
    def __init__(self, lab: Lab, run_text: str, run_tip: str) -> None:
        super().__init__(lab)
        self.worker = Worker(self)
        self.job = JobBar(self.worker)
        self.run = Button(run_text, f"{run_tip} (Space)", self.toggle, role="primary")
        self.message = Line("muted")
        self.studied: Study | None = None  # what the results are of
        self._said = ""
        self.worker.failed.connect(self._fail)
        self.worker.busy_changed.connect(self._show_standing)
        lab.solver.changed.connect(self._follow_edit)
        lab.document.changed.connect(self._follow_edit)
        lab.document.replaced.connect(self.forget)

    @property
    def outdated(self) -> bool:
        return self.studied is not None and not self.still_holds(self.studied.world, self.lab.document.world)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        return then.same_dynamics(now) and then.same_policy(now)

    def toggle(self) -> None:
        if commit_typing():
            self.drawer_wanted.emit()
            self.start_when_solved()

    def start_when_solved(self) -> None:
        self.lab.solver.when_solved(self.start)

    @property
    def what_has_changed(self) -> str:
        return "the world"

    def start(self, study: Study) -> None:
        """Hand the work to `worker`, and its results to `finish`."""

    def finish(self, study: Study, results: Results) -> None:
        self.studied = study
        self.keep(results)

    def refresh(self) -> None:
        self._said = ""
        for chart in self.drawer.findChildren(Chart):
            chart.show_prompt(not self.is_withholding)
        super().refresh()
        self._show_standing()

    def say(self, sentence: str) -> None:
        self._said = sentence
        self._show_standing()

    @Slot()
    def forget(self) -> None:
        """Take the results away, from the view too."""
        self.drop_results()

    def restore(self) -> None:
        """A tab that can, then works out again the results that the view had."""
        self.drop_results()

    def drop_results(self) -> None:
        self.worker.cancel()
        self.studied = None
        self.keep(None)

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self.forget()
        self.say(reason[0].upper() + reason[1:].rstrip(".") + ".")

    @Slot()
    def _follow_edit(self) -> None:
        if self.studied:  # its results may be on the canvas, whichever tab is current
            self._show_standing()
        else:
            self.when_current(self._show_standing)

    @Slot()
    def _show_standing(self) -> None:
        outdated = self.outdated
        if outdated:
            self.message.say(f"Outdated: {self.what_has_changed} has changed since. Press {self.run.text()} again.")
        else:
            self.message.say(WITHHELD if self.is_withholding else self._said)
        set_role(self.message, "warning" if outdated else "muted")
        self.run.setEnabled(not self.lab.solver.trouble)
        if self.studied or self.is_current:
            self.showing_changed.emit()  # what is outdated leaves the canvas
