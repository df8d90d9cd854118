"""The Iterate tab: value iteration, policy evaluation and policy iteration, one backup at a time."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer, Slot

from ...model.analysis.explain import read_states
from ...model.analysis.figures import Figures
from ...model.analysis.study import Study
from ...model.basics.numbers import short
from ...model.picture.scene import Marks
from ...model.policies.tables import uniform
from ...model.solvers.stepping import SWEEPS_A_ROUND, Frame, Method, Pass, Stepper
from ..charts.chart import Chart, Guide, Plot, Series
from ..jobs import Lane
from ..lab import Lab
from ..stage import Preview
from ..widgets.basics import STRETCH, Button, Choice, Slider, column, label, row
from ..widgets.job_bar import JobBar
from .tab import MARGINS, Activity, PlayButton

_RATES = (1, 2, 4, 8, 15, 30)  # steps a second


class IteratePanel(Activity):
    title = "Iterate"
    height_wanted = 200

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.frame: Frame | None = None
        self._study: Study | None = None
        self._stepper: Stepper | None = None
        self._other_order: Series | None = None  # its errors stay on the chart, to compare with
        self._position = (0, 1)  # a pass, and the backups that are done in it
        self.lane = Lane(self, patience=1)
        self.lane.failed.connect(self._fail)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.method = Choice("Algorithm", [(method.value, method) for method in Method]).on_choice(
            lambda _: self._rebuild()
        )
        self.order = Choice(
            "Order of backups",
            [("Synchronous", False), ("In place", True)],
            "Synchronous backups read the last sweep's values. In place, each reads the newest.",
        )
        self.order.on_choice(lambda _: self._change_order())
        self.unit = Choice("Step size", [("By sweep", False), ("By cell", True)], "How far each step goes")
        self.unit.on_choice(lambda _: self._show())
        self.greedy = Button("Greedy", "Draw the policy that is greedy for these values", self._show).checkable()
        look = lab.look
        self.first = Button("Start again", "Back to zero values (Ctrl+R)", self.restart).with_icon(look, "restart")
        self.back = Button("Undo backup", "One step back (comma)", lambda: self.step(False)).with_icon(look, "back")
        self.play = PlayButton(self, "Play or pause the algorithm")
        self.forward = Button("Back up", "One step forward (full stop)", lambda: self.step(True)).with_icon(
            look, "forward"
        )
        self.speed = Slider("Iteration speed", len(_RATES) - 1, "How many steps a second")
        self.speed.setValue(2)
        self.speed.setFixedWidth(70)
        self.speed.valueChanged.connect(lambda index: self._timer.setInterval(1000 // _RATES[index]))
        self.story, self.detail = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.chart = Chart(lab, "Error by sweep")
        controls = row(
            self.first,
            self.back,
            self.play,
            self.forward,
            6,
            label("Speed", "muted"),
            self.speed,
            JobBar(self.lane),
            STRETCH,
            spacing=4,
        )
        left = column(
            row(self.method, self.order, self.unit, self.greedy, STRETCH), controls, 2, self.story, self.detail, STRETCH
        )
        whole = row(left, self.chart, spacing=12, margins=MARGINS)
        whole.setStretch(0, 1)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        lab.live.solved.connect(self._follow_world)
        lab.live.changed.connect(self._drop_if_unsolved)
        lab.document.replaced.connect(self._suit_world)
        self._suit_world()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self._pause()
        if current:
            self._follow_world()

    def toggle(self) -> None:
        if self.playing:
            self._pause()
        elif self._stepper:
            if self.frame and self.frame.finished:
                self.restart()
            self._timer.start(1000 // _RATES[self.speed.value()])
            self.play.show_playing(True)

    def step(self, forward: bool) -> None:
        self._pause()
        self._move(forward)

    def restart(self) -> None:
        self._pause()
        self._go((0, 1))

    def _pause(self) -> None:
        self._timer.stop()
        self.play.show_playing(False)

    @Slot()
    def _tick(self) -> None:
        if self.frame and self.frame.finished:
            self._pause()
        elif not self.lane.busy:
            self._move(True)

    def _move(self, forward: bool) -> None:
        if not (stepper := self._stepper) or (forward and self.frame and self.frame.finished):
            return
        (number, cells), by_cell = self._position, self.unit.value
        if forward:
            number, cells = (number + 1, 0) if cells == stepper.length(number) else (number, cells)
            self._go((number, cells + 1 if by_cell else stepper.length(number)))
        elif by_cell and cells > 1:
            self._go((number, cells - 1))
        elif number:
            self._go((number - 1, stepper.length(number - 1)))

    def _go(self, position: tuple[int, int]) -> None:
        if stepper := self._stepper:
            self._position = position
            self.lane.submit(lambda progress: stepper.frame(*position, progress), self._take)

    def _take(self, frame: Frame) -> None:
        self.frame = frame
        self._show()

    @Slot()
    def _suit_world(self) -> None:
        chosen = self.lab.document.world.policy.name != "optimal"
        self.method.choose(Method.POLICY_EVALUATION if chosen else Method.VALUE_ITERATION)

    @Slot()
    def _follow_world(self) -> None:
        study, old = self.lab.live.current, self._study
        if not (self.current and study):
            return
        if old and old.problem.mdp is study.problem.mdp and old.world.same_policy(study.world):
            self._study = study
            self._show()
        else:
            self._rebuild()

    def _change_order(self) -> None:
        self._rebuild(self.chart.plot.series[0] if self.chart.plot and self.frame and self.frame.number else None)

    def _rebuild(self, other_order: Series | None = None) -> None:
        self._other_order = other_order
        self.chart.show_plot(None)
        self._study = study = self.lab.live.current
        if study is None:
            return
        mdp, method = study.problem.mdp, self.method.value
        evaluating = method is Method.POLICY_EVALUATION
        table = study.figures.table if evaluating or study.loss else uniform(mdp)
        truth = study.figures.values if evaluating else study.optimum.values
        self.lane.cancel()
        self._stepper, self.frame = Stepper(mdp, method, self.order.value, table, truth), None
        self.restart()

    @Slot()
    def _drop_if_unsolved(self) -> None:
        if self.lab.live.study is None:
            self._fail("")

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self.lane.cancel()
        self._pause()
        self._study = self._stepper = self.frame = None
        self.story.setText(reason)
        self.detail.setText("")
        self.chart.show_plot(None)
        if self.current:
            self.lab.stage.show(None)

    def _show(self) -> None:
        frame, study, stepper = self.frame, self._study, self._stepper
        if not (frame and study and stepper and self.current):
            return
        problem, method = study.problem, stepper.method
        figures, marks = Figures.of_frame(problem, frame, method), Marks()
        state = frame.state if self.unit.value or frame.cells < stepper.length(frame.number) else None
        if state is not None:
            looked_at = problem.mdp.offered[state] & (
                figures.maximises or frame.kind is Pass.IMPROVE or frame.table[state] > 0
            )
            marks = Marks(
                current=state, read=frozenset(read_states(problem.mdp, state, np.flatnonzero(looked_at).tolist()))
            )
        self.greedy.setVisible(method is Method.POLICY_EVALUATION)
        if self.greedy.isChecked() and method is Method.POLICY_EVALUATION:
            marks = replace(marks, greedy=frame.greedy)
        stage = _stage_name(frame, method)
        self.lab.stage.show(
            Preview(figures, f"{method.value}, {stage}. The exact values return when you leave this tab.", marks)
        )
        where = (
            ""
            if state is None
            else f", {problem.states.name(state)[:30]}: state {frame.cells:,} of {len(stepper.states):,}"
        )
        self.story.setText(f"{stage[0].upper()}{stage[1:]}{where}")
        self.detail.setText(_verdict(frame, study, method))
        self.forward.setEnabled(not frame.finished)
        for button in (self.first, self.back):
            button.setEnabled(frame.number > 0)
        errors = np.array(frame.errors)
        if self.chart.plot is None or not np.array_equal(self.chart.plot.series[0].y, errors):
            passes = np.arange(len(errors), dtype=np.float64)
            series = [Series(self.order.currentText(), passes, errors, int(self.order.value), dots=len(errors) < 40)]
            series += [self._other_order] if self._other_order else []
            improved = [Guide("", n, True, True) for n in range(len(errors)) if stepper.kind(n) is Pass.IMPROVE]
            axis = "pass; the policy improves at each line" if method is Method.POLICY_ITERATION else "sweep"
            errors, last = np.concatenate([curve.y for curve in series]), max(curve.x[-1] for curve in series)
            log = bool(errors.min() > 0 and errors.max() > 30 * errors.min())
            self.chart.show_plot(
                Plot(
                    axis,
                    "largest error",
                    series,
                    improved[:50],
                    log_y=log,
                    x_range=(0, max(last, 5)),
                    legend=len(series) > 1,
                )
            )


def _stage_name(frame: Frame, method: Method) -> str:
    if frame.number == 0:
        return "before the first sweep"
    if method is not Method.POLICY_ITERATION:
        return f"sweep {frame.number}"
    done, within = divmod(frame.number - 1, SWEEPS_A_ROUND + 2)
    return f"round {done + 1}: " + (f"evaluation sweep {within + 1}" if frame.kind is Pass.SWEEP else frame.kind.value)


def _verdict(frame: Frame, study: Study, method: Method) -> str:
    if frame.number == 0:
        begins = "the chosen policy" if study.loss else "the uniform policy"
        return {
            Method.VALUE_ITERATION: "Every value starts at 0. Each backup takes the best action's Q.",
            Method.POLICY_EVALUATION: "Every value starts at 0. Each backup averages Q over the chosen policy.",
            Method.POLICY_ITERATION: f"It starts from {begins}, evaluates it, makes it greedy, and repeats.",
        }[method]
    error = frame.errors[-1]
    if not frame.finished:
        endless = " Some exact values are infinite, so sweeps never settle." * bool(study.solution.remarks)
        return f"The largest error after the last whole pass is {short(error, 3)}.{endless}"
    if error > 1e-5 * max(np.nanmax(np.abs(frame.values), initial=1.0, where=np.isfinite(frame.values)), 1):
        return f"It has settled, yet a value is off by {short(error, 3)}: at γ = 1 it can stop at a wrong answer."
    return (
        "No action changed, so the policy is optimal."
        if method is Method.POLICY_ITERATION
        else "The values have settled."
    )
