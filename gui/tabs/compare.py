"""The Compare tab: design A, pinned, beside design B, which is being edited."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal, Slot

from ...model.analysis.comparison import Comparison, Design, compare_studies
from ...model.analysis.study import Study
from ...model.basics.numbers import counted, percent, short
from ...model.picture.scene import Scene
from ..editors.shaping import ShapingControl
from ..jobs import Lane
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, column, label, row
from ..widgets.job_bar import JobBar
from ..widgets.tables import Table
from ..widgets.typed_field import commit_typing
from .tab import MARGINS, Activity

_HEADERS = ("", "start value", "goal", "hole", "exit", "never ends", "water", "steps")


class ComparePanel(Activity):
    title = "Compare"
    height_wanted = 180
    pinned_changed = Signal(object)  # the scene of A, or `None` while it is not on show

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.pinned: Study | None = None
        self.comparison: Comparison | None = None
        self.lane = Lane(self, patience=0.25)
        self.lane.failed.connect(self._fail)
        self.pin = Button("Pin as A", "Keep the present design to compare with (Space)", self.toggle, role="primary")
        self.unpin = Button("Unpin", "Forget design A", lambda: self._set_pinned(None))
        self.shaping = ShapingControl(lab)
        self.table = Table("Exact figures of A and B")
        self.table.rows.tips = [
            "",
            "The expected discounted return",
            *["The exact chance, with no step limit"] * 5,
            "The expected length",
        ]
        self.verdict = label(wrap=True)
        controls = row(self.pin, self.unpin, JobBar(self.lane), STRETCH, self.shaping)
        self.setLayout(column(controls, self.verdict, self.table, STRETCH, margins=MARGINS))
        self._shown: tuple[object, ...] = ()
        lab.live.changed.connect(self._compare)
        lab.stage.changed.connect(self._show_pinned)
        self._show()

    def toggle(self) -> None:
        if commit_typing():
            self.lab.live.when_solved(self._set_pinned)

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self._compare()

    def _set_pinned(self, study: Study | None) -> None:
        self.pinned, self.comparison = study, None
        self._compare()

    @Slot()
    def _compare(self) -> None:
        pinned, study, last = self.pinned, self.lab.live.study, self.comparison
        if not (self.current and pinned and study) or self.lab.live.overdue:
            self.lane.cancel()
            self._take(None)
        elif not (last and last.b.study is study):
            first = last.a if last else pinned
            self.lane.submit(lambda progress: compare_studies(first, study, progress), self._take)

    def _take(self, comparison: Comparison | None) -> None:
        self.comparison = comparison
        self.lab.stage.light(comparison.differing if comparison else None, self)
        self._show()
        self._show_pinned()

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self._take(None)
        self.verdict.setText(reason)

    @Slot()
    def _show_pinned(self) -> None:
        stage, pinned = self.lab.stage, self.pinned if self.current else None
        lit = self.comparison.differing if self.comparison else None
        shown = (pinned, stage.overlays, self.lab.look.theme, stage.revealed, self.comparison, pinned and stage.figures)
        if shown != self._shown:
            self._shown = shown
            scene = Scene.of(pinned, self.lab.look.theme, stage.overlays, lit, stage.revealed) if pinned else None
            stage.share_scale(scene.shading if scene else None)
            own, shared = scene.shading if scene else None, stage.scene.shading
            if scene and own and shared and own.title[0] == shared.title[0]:
                scene = replace(scene, shading=replace(own, scale=shared.scale))
            self.pinned_changed.emit(scene)

    def _show(self) -> None:
        found = self.comparison
        self.unpin.setEnabled(self.pinned is not None)
        self.table.setVisible(found is not None)
        if found is None:
            self.verdict.setText(
                "" if self.pinned else "Pin the present design as A. Then keep editing, and see B beside it."
            )
            return
        self.table.show_texts(_HEADERS, [_figures("A", found.a), _figures("B", found.b)])
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + 2 * self.table.rowHeight(0) + 6)
        if found.differing is None:
            verdict = "A and B have different states, so their policies cannot be laid over each other."
        elif count := int(np.count_nonzero(found.differing)):
            verdict = f"The policies differ in {counted(count, 'lit state')}."
        else:
            verdict = "The policies are the same."
        for name, design in (("A", found.a), ("B", found.b)):
            if design.study.reach.farms:
                verdict += f" {name} farms a reward on the loop that is drawn, and never finishes."
        self.verdict.setText(verdict)


def _figures(name: str, design: Design) -> list[str]:
    fates, value = design.fates, design.study.solution.start_value
    chances = (*fates.endings.values(), fates.unfinished, fates.water)
    return [name, "" if value is None else short(value), *(percent(chance) for chance in chances), short(fates.steps)]
