"""The Vary tab: how the optimum depends on one parameter."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtWidgets import QLayout

from ...model.analysis.study import Study
from ...model.analysis.sweep import Sweep, parameter_of, parameters, sweep_in_stages, title_of, varied
from ...model.view.settings import Swept, VarySettings
from ...model.view.showing import Findings, Preview, Showing
from ...model.view.variation import (
    changes_listing,
    endings_plot,
    preview_at,
    sweep_in_words,
    values_plot,
)
from ...model.view.view import TabName
from ...model.world import AnyWorld
from ...model.world.sweepable import HORIZON, Quantity
from ..charts.chart import Chart
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, label, row
from ..widgets.binding import bind_choice, bind_number
from ..widgets.number_field import NumberField
from ..widgets.tables import Table
from ..worker import Worker
from .experiment import Experiment
from .tab import panes

_MS_BETWEEN_CHARTS = 80


class VaryTab(Experiment[VarySettings, Sweep]):
    name = TabName.VARY

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Vary", "Find every point where the optimal policy changes")
        self._preview: Preview | None = None
        self._is_refining = False  # the results are a later stage of those on show
        self.preview_worker = Worker(self, patience=0.25)
        self.preview_worker.failed.connect(self.say)
        self.parameter = Choice("Parameter", tip="What to vary")
        bind_choice(self.settings, "parameter", self.parameter).on_choice(lambda _: self._suggest_range())
        self.begin = bind_number(self.settings, "begin", NumberField("From", digits=6))
        self.end = bind_number(self.settings, "end", NumberField("To", digits=6))
        self.values = Chart(lab, "Value of the start", "Press Vary to try one parameter over a range.", draggable=True)
        self.endings = Chart(lab, "Chance of each ending", draggable=True)
        for chart in (self.values, self.endings):
            chart.setCursor(Qt.CursorShape.SizeHorCursor)
            chart.pointed.connect(self._point)
            chart.nudged.connect(lambda side: self.step(side > 0))
        self.values.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.preview_worker.busy_changed.connect(self.showing_changed)
        self.table = Table("Changes of policy")
        self.table.rows.fill(("at", "change"), 0, lambda _: ())
        self.table.hide()
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: self._point(self._stretches()[index.row() + 1]))
        controls = row(
            self.run,
            self.parameter,
            label("from", "muted"),
            self.begin,
            label("to", "muted"),
            self.end,
            self.job,
            STRETCH,
        )
        drawer = panes(self.values, self.endings, self.table)
        self.arrange(controls, row(self.message), drawer)
        lab.document.changed.connect(self._follow_world)
        self.settings.watch(self._preview_point, "at")
        self.worker.busy_changed.connect(self._say_how_far)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        """Setting the swept γ or reward to a value of interest leaves the sweep true."""
        if then is now:
            return True
        name = swept.parameter if (swept := self.settings.value.swept) else ""
        is_in_both = name in parameters(then) and name in parameters(now)
        if is_in_both and parameter_of(now, name).quantity is not Quantity.CHANCE:
            then, now = (varied(world, name, 1) for world in (then, now))
        return then.same_dynamics(now)

    def toggle(self) -> None:
        self.restart()
        super().toggle()

    def start(self, study: Study) -> None:
        settings = self.settings.value
        self._sweep(study, Swept(settings.parameter, settings.begin, settings.end))

    def forget(self) -> None:
        self.settings.change(swept=None, at=None)
        super().forget()

    def restore(self) -> None:
        super().restore()
        self._offer_parameters()
        study, swept = self.lab.solver.current, self.settings.value.swept
        if study and swept and swept.parameter in parameters(study.world):
            self._sweep(study, swept)
        else:
            self.forget()

    def _sweep(self, study: Study, swept: Swept) -> None:
        is_first = True

        def take(found: Sweep) -> None:
            nonlocal is_first
            self._is_refining, is_first = not is_first, False
            self.settings.change(swept=swept)
            self.finish(study, found)
            self._is_refining = False
            if self.outdated:
                self.worker.cancel()

        if self._kept and not self._kept.is_finished:  # or it would seem to be going on
            self.forget()
        for place, chart in enumerate((self.values, self.endings), 1):  # one by one, so as not to hold the window
            QTimer.singleShot(place * _MS_BETWEEN_CHARTS, chart, chart.make_ready)
        self.worker.submit_in_stages(
            partial(sweep_in_stages, study.world, swept.parameter, swept.begin, swept.end), take
        )

    def showing(self) -> Showing:
        found = self._kept
        findings = Findings(sweep=found if found and found.is_finished else None, are_outdated=self.outdated)
        is_busy = self.preview_worker.busy or (self.worker.busy and found is None)
        is_awaited = self.settings.value.at is not None and is_busy
        return Showing(self._preview, findings=findings, awaits_preview=is_awaited)

    def step(self, forward: bool) -> None:
        """To the next stretch over which one policy is optimal."""
        if self.can_step(forward):
            self._point(self._stretches()[self._stretch_on_show() + (1 if forward else -1)])

    def can_step(self, forward: bool) -> bool:
        if self.results is None or self.outdated:
            return False
        return self._stretch_on_show() < len(self.results.breakpoints) if forward else self._stretch_on_show() > 0

    def restart(self) -> None:
        self.settings.change(at=None)

    def entered_or_left(self) -> None:
        self._preview_point()

    def show_results(self, results: Sweep | None) -> None:
        changes = changes_listing(results, self.lab.view.value.notation)
        self.table.rows.fill(changes.headers, changes.length, changes.row, grows=self._is_refining)
        self.table.fix_width(0, "−0.0000000")  # in the present type, which a presentation enlarges
        self._show_table()
        self.values.show_plot(values_plot(results) if results else None)
        self.endings.show_plot(endings_plot(results) if results else None)
        self._say_how_far()
        if self._is_refining:  # a preview that is under way is still wanted
            self._show_cursors()
        else:
            self._preview_point()

    @Slot()
    def _say_how_far(self) -> None:
        if self.results:
            self.say(f"{sweep_in_words(self.results, self.worker.busy)} Drag along a chart to see the policy there.")

    def move_drawer(self, beside_the_world: QLayout | None) -> None:
        super().move_drawer(beside_the_world)
        self._show_table()

    def _show_table(self) -> None:
        """Beside the world, the two charts need all the height."""
        self.table.setVisible(self.table.rows.rowCount() > 0 and not self.is_drawer_beside)

    @Slot()
    def _follow_world(self) -> None:
        self.restart()
        self._offer_parameters()

    def _offer_parameters(self) -> None:
        offered = parameters(self.lab.document.world)
        self.parameter.offer((title_of(name), name) for name in offered)
        if self.settings.value.parameter not in offered:
            self.settings.change(parameter=offered[0])
            self._suggest_range()

    def _suggest_range(self) -> None:
        begin, end = parameter_of(self.lab.document.world, self.settings.value.parameter).usual_range
        self.settings.change(begin=begin, end=end)

    def _stretches(self) -> list[float]:
        """The middle of each."""
        assert self.results
        points, changes = self.results.points, self.results.breakpoints
        end = points[-1].x if self.results.searched_to is None else self.results.searched_to
        edges = np.array([points[0].x, *(change.at for change in changes), end])
        middles = (edges[:-1] + edges[1:]) / 2
        return [float(x) for x in (np.floor(middles) if self.results.parameter == HORIZON else middles)]

    def _stretch_on_show(self) -> int:
        """Its number, or −1 while the canvas has the world itself."""
        assert self.results
        at = self.settings.value.at
        return -1 if at is None else sum(change.at <= at for change in self.results.breakpoints)

    @Slot(float)
    def _point(self, x: float) -> None:
        if self.results and not self.outdated:
            points, x = self.results.points, round(x) if self.results.parameter == HORIZON else x
            self.settings.change(at=min(max(float(f"{x:.9g}"), points[0].x), points[-1].x))

    def _show_cursors(self) -> None:
        for chart in (self.values, self.endings):
            chart.show_cursor(self.settings.value.at)

    def _preview_point(self) -> None:
        at, swept, present = self.settings.value.at, self.settings.value.swept, self.lab.solver.current
        self._show_cursors()
        if at is None or swept is None or present is None or self.studied is None or not self.is_current:
            self.preview_worker.cancel()
            self._take_preview(None)
        else:
            notation = self.lab.view.value.notation
            self.preview_worker.submit(
                lambda progress: preview_at(present, swept.parameter, at, notation, progress), self._take_preview
            )

    def _take_preview(self, preview: Preview | None) -> None:
        self._preview = preview
        self.showing_changed.emit()
