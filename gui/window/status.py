"""The status bar: the tabs' titles, the world's size, the value of the start, and whether that is up to date."""

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStatusBar, QWidget

from ...model.basics.notation import Notation
from ...model.basics.numbers import counted
from ...model.view.settings import PanelSettings
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import Button, Line, label
from ..widgets.binding import bind_switch
from ..widgets.job_bar import JobBar


class Status(QStatusBar):
    def __init__(self, lab: Lab, tab_titles: QWidget, panels: ViewPart[PanelSettings]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._lab, self._tab_titles = lab, tab_titles
        self.size_label, self.start, self.standing = label(role="muted"), Line(), label(role="muted")
        self.job = JobBar(lab.solver.worker, lab.solver.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.size_label.setContentsMargins(20, 0, 14, 0)
        self.drawer = Button("Tables and charts", "Open or close the drawer (J)", role="")
        bind_switch(panels, "drawer", self.drawer.with_icon(lab.styling, "drawer", beside_text=True))
        self.addWidget(tab_titles)
        self.addWidget(self.drawer)
        self.addWidget(self.size_label)
        self.addWidget(self.start, 1)
        self.addPermanentWidget(self.standing)
        self.addPermanentWidget(self.job)
        self.job.hide()
        self.start.setMinimumHeight(self.job.sizeHint().height())  # or the bar would grow under a drag
        lab.stage.changed.connect(self._show)

    @Slot()
    def _show(self) -> None:
        solver, display, grid = self._lab.solver, self._lab.stage.display, self._lab.document.grid
        sizes = [grid.size_text] if grid else []
        if solver.study:
            sizes.append(counted(int(np.count_nonzero(solver.study.problem.mdp.exists)), "state"))
        self.size_label.setText(", ".join(sizes))
        text = solver.trouble.partition(". ")[2]  # what to do about it, which the banner may have no room for
        if display.start_value is not None and not solver.overdue:
            text = _start_in_words(display.start_value, display.best_start_value, display.view.notation)
        self.start.say(text)
        withholds = self._lab.document.withholds
        for widget in (self._tab_titles, self.drawer):
            widget.setVisible(not withholds)
        if withholds:
            self.standing.setText("")
        elif solver.trouble:
            self.standing.setText("No values")
        else:
            self.standing.setText("Solving…" if solver.overdue or solver.study is None else "Up to date")


def _start_in_words(value: float, best: float | None, notation: Notation) -> str:
    if best is None:
        return f"Value of the start {notation.value(value, 6)}"
    notation = notation.telling_apart(value, best)
    return f"Value of the start {notation.value(value, 6)} under this policy; {notation.value(best, 6)} at best"
