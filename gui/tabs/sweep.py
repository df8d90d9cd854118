"""The Sweep tab: how the optimum depends on one parameter."""

import numpy as np
from PySide6.QtCore import Qt, Slot

from ...model.analysis.comparison import differing
from ...model.analysis.figures import Figures
from ...model.analysis.study import Study
from ...model.analysis.sweep import Sweep, parameters, sweep, value_of, varied
from ...model.basics.numbers import counted, fixed, short
from ...model.basics.progress import Progress
from ...model.mdp import build
from ...model.mdp.movement import SLIP_WORDS
from ...model.picture.scene import Marks
from ...model.reports.experiments import changes_text
from ...model.solvers import solve_mdp
from ...model.world import AnyWorld
from ..charts.chart import Chart, Guide, Plot, Series
from ..jobs import Lane
from ..lab import Lab
from ..stage import Preview
from ..widgets.basics import Choice, column, label, row
from ..widgets.number_field import NumberField
from ..widgets.tables import Table
from .tab import MARGINS, Experiment

_MOST_GUIDES = 80


def title_of(parameter: str) -> str:
    group, _, name = parameter.partition(".")
    return {"gamma": "γ", "rewards": f"{name} reward", "slip": f"{SLIP_WORDS.get(name)} chance"}.get(
        group, "shaping bonus"
    )


class SweepPanel(Experiment):
    title = "Sweep"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Sweep", "Find every point where the optimal policy changes")
        self.result: Sweep | None = None
        self._at: float | None = None
        self.preview_lane = Lane(self, patience=0.25)
        self.preview_lane.failed.connect(self.say)
        self.parameter = Choice("Parameter", tip="What to vary").on_choice(lambda _: self._suggest_range())
        self.begin, self.end = NumberField("From", value=0, digits=6), NumberField("To", value=1, digits=6)
        self.values = Chart(
            lab, "Value of the start", "Press Sweep to vary one parameter over a range.", draggable=True
        )
        self.endings = Chart(lab, "Chance of each ending", draggable=True)
        for chart in (self.values, self.endings):
            chart.setCursor(Qt.CursorShape.SizeHorCursor)
            chart.pointed.connect(self._point)
            chart.nudged.connect(lambda side: self.step(side > 0))
        self.values.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.table = Table("Changes of policy")
        self.table.setFixedWidth(20 * self.fontInfo().pixelSize())
        self.table.rows.fill(("at", "change"), 0, lambda _: ())
        self.table.fix_width(0, "−0.0000000")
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
            self.message,
        )
        self.setLayout(column(controls, row(self.values, self.endings, self.table), margins=MARGINS))
        lab.document.changed.connect(self._offer_parameters)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        """Setting the swept γ or reward to a value of interest leaves the sweep true."""
        if self.result and not self.result.parameter.startswith("slip") and self.result.parameter in parameters(now):
            then, now = (varied(world, self.result.parameter, 0.5) for world in (then, now))
        return then.same_dynamics(now)

    def start(self, study: Study) -> None:
        settings = (study.world, self.parameter.value, self.begin.value, self.end.value)
        self.lane.submit(lambda progress: sweep(*settings, progress=progress), lambda result: self._take(study, result))

    def step(self, forward: bool) -> None:
        """To the next stretch over which one policy is optimal."""
        if self.result:
            stretches = self._stretches()
            now = -1 if self._at is None else sum(found.at < self._at for found in self.result.breakpoints)
            self._point(stretches[min(max(now + (1 if forward else -1), 0), len(stretches) - 1)])

    def restart(self) -> None:
        self.outdate()

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self.outdate()

    def clear(self) -> None:
        self.result = None
        self.table.hide()
        for chart in (self.values, self.endings):
            chart.show_plot(None)
        self.outdate()

    def outdate(self) -> None:
        self.preview_lane.cancel()
        if self._at is not None and self.current:
            self.lab.stage.show(None)
        self._at = None
        for chart in (self.values, self.endings):
            chart.show_cursor(None)

    @Slot()
    def _offer_parameters(self) -> None:
        self.outdate()
        self.parameter.offer((title_of(name), name) for name in parameters(self.lab.document.world))

    def _suggest_range(self) -> None:
        name, world = self.parameter.value, self.lab.document.world
        size = max(abs(value_of(world, name)), 1.0)
        low, high = (
            (0, 1) if name.startswith(("gamma", "slip")) else (-2 * size, 0 if value_of(world, name) < 0 else 2 * size)
        )
        self.begin.show_value(max(low, -1e12))
        self.end.show_value(min(high, 1e12))

    def _take(self, study: Study, result: Sweep) -> None:
        self.outdate()
        self.result, self.studied = result, study
        x, name = np.array([point.x for point in result.points]), title_of(result.parameter)
        guides = [Guide("", found.at, vertical=True, faint=True) for found in result.breakpoints[:_MOST_GUIDES]]
        values = Series("value of the start", x, np.array([point.start_value for point in result.points], np.float64))
        self.values.show_plot(Plot(name, "value of the start", [values], guides))
        chances = [point.fates.endings | {"never ends": point.fates.unfinished} for point in result.points]
        curves = {ending: np.array([point[ending] for point in chances]) for ending in chances[0]}
        series = [
            Series(ending, x, y, colour)
            for colour, (ending, y) in zip((2, 3, 0, 5), curves.items(), strict=True)
            if y.any()
        ]
        self.endings.show_plot(Plot(name, "chance of ending", series, guides, y_range=(0, 1), legend=True))
        found = result.breakpoints
        self.table.rows.fill(
            ("at", "change"), len(found), lambda index: (fixed(found[index].at, 6), changes_text(found[index]))
        )
        self.table.setVisible(bool(found))
        self.say(f"{counted(len(found), 'change')} of policy. Drag along a chart to see the policy there.")

    def _stretches(self) -> list[float]:
        assert self.result
        edges = np.array(
            [self.result.points[0].x, *(found.at for found in self.result.breakpoints), self.result.points[-1].x]
        )
        return [float(x) for x in (edges[:-1] + edges[1:]) / 2]

    @Slot(float)
    def _point(self, x: float) -> None:
        result, present = self.result, self.lab.live.current
        if not result or not present or self.outdated:
            return
        x = self._at = min(max(float(f"{x:.9g}"), result.points[0].x), result.points[-1].x)
        for chart in (self.values, self.endings):
            chart.show_cursor(x)

        def work(progress: Progress) -> Preview:
            problem = build(varied(present.world, result.parameter, x), progress)
            optimum = solve_mdp(problem.mdp, progress=progress)
            figures = Figures.exact(problem, optimum)
            lit = differing(Figures.exact(present.problem, present.optimum), figures)
            worth = short(optimum.start_value or 0.0)
            caption = f"At {title_of(result.parameter)} = {short(x, 6)} the start is worth {worth}."
            return Preview(
                figures, f"{caption} Lit states act otherwise than in your world, which is unchanged.", Marks(lit=lit)
            )

        self.preview_lane.submit(work, self.lab.stage.show)
