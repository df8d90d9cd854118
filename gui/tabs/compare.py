"""The Compare tab: design A, pinned, beside design B, which is being edited."""

from PySide6.QtCore import Slot

from ...model.analysis.comparison import Comparison, compare_studies
from ...model.analysis.study import Study, study
from ...model.basics.progress import Progress, part
from ...model.view.comparing import comparison_rows, headers_of, verdict_on
from ...model.view.hiding import WITHHELD
from ...model.view.settings import CompareSettings
from ...model.view.showing import Showing
from ...model.view.view import TabName
from ..editors.shaping import ShapingControl
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, Line, column, row
from ..widgets.job_bar import JobBar
from ..widgets.tables import Table
from ..widgets.typed_field import commit_typing
from ..worker import Worker
from .tab import Tab

_PROMPT = "Pin the present design as A. Then keep editing, and see B beside it."
_TIPS = {
    "": "",
    "start value": "The expected discounted return",
    "horizon": "The exact chance of running out of steps",
    "steps": "The expected length",
}


class CompareTab(Tab[CompareSettings, Comparison]):
    name = TabName.COMPARE

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._study_of_a: Study | None = None
        self._comparison: Comparison | None = None
        self.worker = Worker(self, patience=0.25)
        self.worker.failed.connect(self._fail)
        self.pin = Button("Pin as A", "Keep the present design to compare with (Space)", self.toggle, role="primary")
        self.unpin = Button("Unpin", "Forget design A", lambda: self.settings.change(design_a=None))
        self.shaping = ShapingControl(lab)
        self.table = Table("Exact figures of A and B")
        self.verdict = Line()
        controls = row(self.pin, self.unpin, JobBar(self.worker), STRETCH, self.shaping)
        self.arrange(controls, row(self.verdict), column(self.table, STRETCH))
        lab.solver.changed.connect(lambda: self.when_current(self._compare))
        self.settings.watch(self._follow_design_a, "design_a")
        self.show_results(None)

    def toggle(self) -> None:
        if commit_typing():
            self.drawer_wanted.emit()
            self.lab.solver.when_solved(lambda study: self.settings.change(design_a=study.world))

    def entered_or_left(self) -> None:
        self._compare()

    def showing(self) -> Showing:
        if (found := self._comparison) is None:
            return Showing(design_a=self._study_of_a)
        return Showing(design_a=self._study_of_a, lit=found.differing, lit_in_a=found.differing_in_a)

    def show_results(self, results: Comparison | None) -> None:
        is_pinned = self.settings.value.design_a is not None
        self.unpin.setEnabled(is_pinned)
        self.table.setVisible(results is not None)
        if results:
            headers = headers_of(results)
            self.table.rows.tips = [_TIPS.get(header, "The exact chance, with no step limit") for header in headers]
            self.table.show_texts(headers, comparison_rows(results, self.lab.view.value.notation))
            header_height = self.table.horizontalHeader().sizeHint().height()
            self.table.setFixedHeight(header_height + 2 * self.table.rowHeight(0) + 6)
            self.verdict.say(verdict_on(results))
        elif self.is_withholding:
            self.verdict.say(WITHHELD)
        else:
            self.verdict.say("" if is_pinned else _PROMPT)

    def _follow_design_a(self) -> None:
        """What has just been pinned is solved already. A restored design is solved with the comparison."""
        current = self.lab.solver.current
        self._study_of_a = current if current and current.world is self.settings.value.design_a else None
        self.worker.cancel()
        self._take(None)
        self._compare()

    @Slot()
    def _compare(self) -> None:
        world_a, study_b, last = self.settings.value.design_a, self.lab.solver.study, self._comparison
        if not self.is_current or world_a is None or study_b is None or self.lab.solver.overdue:
            self.worker.cancel()
            self._take(None)
            return
        if last and last.b.study is study_b:
            return
        known_of_a = last.a if last else self._study_of_a

        def work(progress: Progress) -> Comparison:
            return compare_studies(known_of_a or study(world_a, part(progress, 0, 0.5)), study_b, progress)

        self.worker.submit(work, self._take)

    def _take(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        if comparison:
            self._study_of_a = comparison.a.study
        self.keep(comparison)

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self._take(None)
        self.verdict.say(reason)
