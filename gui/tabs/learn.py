"""The Learn tab: watch one update at a time, or train at full speed."""

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QLabel

from ...model.analysis.fates import fates_within_limit
from ...model.analysis.figures import Figures
from ...model.analysis.learning_tasks import equation, task_for
from ...model.analysis.statistics import thinned_band
from ...model.analysis.study import Study
from ...model.basics.numbers import short
from ...model.basics.progress import Progress, part
from ...model.learning import (
    DEFAULT_ALGORITHM,
    Estimates,
    Learner,
    Settings,
    Training,
    Update,
    algorithm_named,
    all_algorithms,
    all_settings,
    train,
)
from ...model.picture.scene import Marks
from ...model.policies.tables import as_own
from ...model.world import AnyWorld
from ...model.world.policy_edits import add_policy
from ..charts.chart import Chart, Guide, Plot, Series
from ..jobs import Lane
from ..lab import Lab
from ..stage import Preview
from ..widgets.basics import Button, Choice, column, label, row
from ..widgets.number_field import NumberField
from ..widgets.typed_field import commit_typing
from .tab import MARGINS, Experiment

_FIRST_RUNS = 20  # enough for a confidence band
_COLOURS, _MOST_CURVES = 6, 12  # each colour is used solid, and then dashed


class LearnPanel(Experiment):
    title = "Learn"
    height_wanted = 290

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Train", "Run all the episodes at full speed")
        self.trainings: list[Training] = []
        self._watched: tuple[Study, Learner] | None = None
        self._learned: tuple[str, Preview] | None = None
        self.watch_lane = Lane(self, patience=60)
        self.watch_lane.failed.connect(self.say)
        self._timer = QTimer(self, interval=350)
        self._timer.timeout.connect(self._watch_one)
        predicting = ", ".join(algorithm.label for algorithm in all_algorithms() if algorithm.predicts)
        self.algorithm = Choice(
            "Learner",
            [(algorithm.label, algorithm) for algorithm in all_algorithms()],
            f"These predict the chosen policy's values: {predicting}. The others learn a policy.",
        )
        self.algorithm.choose(algorithm_named(DEFAULT_ALGORITHM))
        self.algorithm.on_choice(lambda _: self._change_settings())
        settings = row(self.algorithm, spacing=4)
        self.fields: dict[str, NumberField] = {}
        self._field_labels: dict[str, QLabel] = {}
        for setting in all_settings():
            field = self.fields[setting.name] = NumberField(
                f"Learning {setting.name}",
                setting.meaning[0].upper() + setting.meaning[1:],
                lambda _: self._change_settings(),
                value=_FIRST_RUNS if setting.name == "runs" else setting.default,
                bounds=setting.bounds,
                whole=setting.whole,
                digits=setting.digits,
                cleared=self._change_settings if setting.default is None else None,
            )
            if setting.default is None:
                field.setPlaceholderText("auto")
            self._field_labels[setting.name] = label(setting.symbol, "muted")
            settings.addLayout(row(4, self._field_labels[setting.name], field, spacing=3))
        settings.addStretch(1)
        self.again = Button("Unlearn", "Start watching again from the beginning (Ctrl+R)", self.restart).with_icon(
            lab.look, "restart"
        )
        self.one = Button("One update", "Make one update, and show its equation (full stop)", lambda: self.step(True))
        self.watch = Button("Watch", "Make one update after another", self._set_watching).checkable()
        self.keep = Button("Use policy", "Keep the learned policy in the world, and choose it", self._keep_policy)
        self.wipe = Button("Clear", "Take away the curves", self._forget)
        self.equation = label(role="strong", wrap=True)
        self.equation.hide()
        self.returns = Chart(lab, "Learning curves", "Press Train. Each algorithm that you train stays on the chart.")
        self.errors = Chart(lab, "Error by episode")
        controls = row(
            self.run, self.wipe, 8, self.again, self.one, self.watch, 8, self.keep, self.job, self.message, spacing=4
        )
        self.setLayout(
            column(settings, controls, self.equation, row(self.returns, self.errors), spacing=4, margins=MARGINS)
        )
        lab.document.changed.connect(self._follow_world)
        self._change_settings()

    @property
    def settings(self) -> Settings:
        algorithm, values = self.algorithm.value, {}
        for setting in algorithm.accepted_settings:
            if (field := self.fields[setting.name]).text():
                values[setting.name] = field.count if setting.whole else field.value
        return Settings(algorithm, **values)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        predicted = any(training.settings.algorithm.predicts for training in self.trainings)
        return then.same_dynamics(now) and (then.same_policy(now) or not predicted)

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self._stop_watching()
        self._present(self._learned)

    def start(self, study: Study) -> None:
        settings = self.settings
        if len(self._comparable_with(study)) == _MOST_CURVES:
            self.lab.notify(f"The chart is full, with {_MOST_CURVES} curves. Press Clear to train again.")
            return
        self.restart()

        def work(progress: Progress) -> tuple[Training, float]:
            training = train(task_for(study, settings.algorithm), settings, part(progress, 0, 0.95))
            return training, fates_within_limit(study.problem.mdp, study.optimum.table, part(progress, 0.95, 1)).total

        self.lane.submit(work, lambda found: self._take(study, *found))

    def step(self, forward: bool) -> None:
        self._stop_watching()
        if forward and commit_typing():
            self._watch_one()

    def restart(self) -> None:
        self._stop_watching()
        self.watch_lane.cancel()
        self._watched = None
        self.equation.hide()
        self._present(None)

    def clear(self) -> None:
        self.trainings = []
        for chart in (self.returns, self.errors):
            chart.show_plot(None)
        self.restart()

    def _change_settings(self) -> None:
        algorithm = self.algorithm.value
        accepted = {setting.name for setting in algorithm.accepted_settings}
        for name, field in self.fields.items():
            field.setEnabled(algorithm.uses(name))
            field.setVisible(name in accepted)
            self._field_labels[name].setVisible(name in accepted)
        self.restart()

    @Slot()
    def _follow_world(self) -> None:
        if self._learned or self._watched:
            self.restart()

    def _set_watching(self) -> None:
        if self.watch.isChecked() and commit_typing():
            self._timer.start()
            self._watch_one()
        else:
            self._stop_watching()

    def _stop_watching(self) -> None:
        self._timer.stop()
        self.watch.setChecked(False)

    @Slot()
    def _watch_one(self) -> None:
        study, watched, settings = self.lab.live.current, self._watched, self.settings
        if study is None or self.watch_lane.busy:
            return

        def work(progress: Progress) -> tuple[Learner, Update | None, Estimates]:
            learner = watched[1] if watched else Learner(task_for(study, settings.algorithm), settings)
            learner.advance(1, progress)
            return learner, learner.latest(), learner.estimates()

        self.watch_lane.submit(work, lambda found: self._show_update(study, *found))

    def _show_update(self, study: Study, learner: Learner, update: Update | None, estimates: Estimates) -> None:
        self._watched = (study, learner)
        if learner.finished:
            self._stop_watching()
        if update:
            self.equation.setText("\n".join(equation(study.problem, learner.settings, update)))
            self.equation.show()
            marks = Marks(current=update.state, read=frozenset({update.next_state} - {None}))  # type: ignore[arg-type]
            self._show_estimates(
                study,
                learner.settings,
                estimates,
                f"in episode {update.episode + 1:,}, step {update.step + 1:,}",
                marks,
            )

    def _show_estimates(self, study: Study, settings: Settings, estimates: Estimates, when: str, marks: Marks) -> None:
        name = settings.algorithm.label
        figures = Figures(study.problem, *estimates, "", settings.algorithm.learns_q, None)
        self._present(
            (name, Preview(figures, f"These are the estimates of {name} {when}, not the exact values.", marks))
        )

    def _present(self, learned: tuple[str, Preview] | None) -> None:
        self._learned = learned
        self.keep.setEnabled(learned is not None and not self.algorithm.value.predicts)
        if self.current:
            self.lab.stage.show(learned[1] if learned else None)

    def _keep_policy(self) -> None:
        if self._learned:
            name, figures = self._learned[0], self._learned[1].figures
            with self.lab.document.refusing():
                own = as_own(figures.problem, figures.table, name)
                self.lab.document.edit("keep learned policy", add_policy(self.lab.document.world, own))

    def _comparable_with(self, study: Study) -> list[Training]:
        return self.trainings if self.studied and self.still_holds(self.studied.world, study.world) else []

    def _take(self, study: Study, training: Training, optimum: float) -> None:
        # A training that is repeated keeps its place, and so every curve keeps its colour.
        by_settings = {other.settings: other for other in self._comparable_with(study)}
        self.trainings = list((by_settings | {training.settings: training}).values())
        self.studied, settings = study, training.settings
        returns, errors = [], []
        for number, (name, shown) in enumerate(zip(_names(self.trainings), self.trainings, strict=True)):
            runs = shown.settings.runs
            x, mean, margin = thinned_band(shown.mean_returns, shown.return_variance, runs)
            returns.append(Series(name, x, mean, number % _COLOURS, margin, dashed=number >= _COLOURS))
            x, mean, margin = thinned_band(shown.mean_errors, shown.error_variance, runs)
            errors.append(Series(name, x, mean, number % _COLOURS, margin, dashed=number >= _COLOURS))
        # The first episodes can be so bad that they would flatten all the rest.
        low = min(optimum, *(float(np.quantile(series.y, 0.06)) for series in returns))
        high = max(optimum, *(float(series.y.max()) for series in returns))
        guide, span = Guide(f"optimum {short(optimum)}", optimum), (high - low) or 1.0
        self.returns.show_plot(
            Plot(
                "episode",
                "total reward",
                returns,
                [guide],
                y_range=(low - 0.25 * span, high + 0.2 * span),
                legend=True,
            )
        )
        exact = "Q" if all(other.settings.algorithm.learns_q for other in self.trainings) else "Q or v"
        self.errors.show_plot(Plot("episode", f"RMS error in {exact}", errors))
        last = training.mean_returns[-max(settings.episodes // 5, 1) :]
        stuck = training.steps > 0.5 * settings.runs * settings.episodes * study.problem.mdp.max_steps
        earned = f"At α = {settings.alpha:g} the last {len(last):,} earned {short(float(last.mean()), 3)} each"
        self.say(f"{earned}; most episodes were cut off." if stuck and study.reach.hopeful.any() else f"{earned}.")
        if study.world.same_dynamics(self.lab.document.world):
            self._show_estimates(study, settings, training.learned, "after its first run", Marks())


def _names(trainings: list[Training]) -> list[str]:
    """Each algorithm's name, with the settings that tell it from another training of the same."""
    names = []
    for training in trainings:
        algorithm, values = training.settings.algorithm, training.settings.values
        alike = [other.settings.values for other in trainings if other.settings.algorithm is algorithm]
        apart = [
            f"{setting.symbol} {values[setting.name]:g}"
            for setting in algorithm.accepted_settings
            if any(other[setting.name] != values[setting.name] for other in alike)
        ]
        names.append(", ".join([algorithm.label, *apart]))
    return names
