"""The Learn tab's first mode: watch one update at a time, or train at full speed."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer, Slot

from ...model.analysis.study import Study
from ...model.basics.errors import InputError
from ...model.basics.progress import Progress
from ...model.learning import Settings, Training, When
from ...model.policies.tables import as_own
from ...model.view.hiding import unless_hidden
from ...model.view.learning import Learned, tables_of, trained, update_in_words
from ...model.view.learning_curves import MOST_CURVES, Curves, curves_of, training_in_words
from ...model.view.learning_history import cleared, going_on, is_reached, is_repainted, with_change
from ...model.view.settings import LearnSettings
from ...model.view.showing import Findings, Showing
from ...model.view.view import TabName
from ...model.world import AnyWorld
from ...model.world.policy_edits import add_policy
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import Button, describe, row
from ..widgets.binding import bind_switch
from ..widgets.typed_field import commit_typing
from ..widgets.worked_line import WorkedLine
from .experiment import Experiment
from .learn_drawer import LearnerDrawer
from .learn_watching import Histories, Watching

_WATCHING_MS = 350  # between updates


class TrainingMode(Experiment[LearnSettings, Curves]):
    name = TabName.LEARN

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Train", "Run all the episodes at full speed")
        self._histories = Histories()
        self._trained: Learned | None = None  # what the latest training learned
        self._charted: Curves | None = None
        self._world, self._place = lab.document.world, lab.document.place  # before the next edit
        self._trained_for: AnyWorld | None = None  # the trainings hold in it, though they may have ended in another
        self.watching = Watching(self, lab, self.settings, self._histories)
        self._timer = QTimer(self, interval=_WATCHING_MS)
        self.worked = WorkedLine()  # the update's line of numbers, while the drawer is closed
        self.panes = LearnerDrawer(lab, self.settings)
        self.equation = self.panes.equation
        controls = row(*self._buttons(), self.job, spacing=4)
        controls.addWidget(self.message, 1)
        controls.addWidget(self.worked, 1)
        self.arrange(row(), controls, self.panes.layout)

        self._timer.timeout.connect(self._tick)
        self.watching.worker.failed.connect(self.say)
        self.watching.worker.busy_changed.connect(self.showing_changed)
        self.watching.changed.connect(self._show_learned)
        lab.document.changed.connect(self._follow_world)
        lab.document.arrived.connect(self._note_place)
        lab.solver.changed.connect(self.watching.follow)
        lab.stage.changed.connect(lambda: self.when_current(self._show_update))
        ViewPart(lab.view, "panels").watch(self.watching.follow, "drawer")
        self.settings.watch(
            self._follow_settings, "learner", "updates", "shows_trained", "earlier", "types_preferences"
        )
        self.settings.watch(self.refresh, "charts", "earlier")
        self._follow_settings()

    def _buttons(self) -> list[Button | int]:
        self.wipe = Button("Clear", "Take away the curves, and start afresh in the world as it is", self.forget)
        again = Button("Unlearn", "Start watching again from the beginning (Ctrl+R)", self.restart)
        again.with_icon(self.lab.styling, "restart")
        one = Button("One update", "Make one update, and show its equation (full stop)", lambda: self.step(True))
        episode = Button("Episode", pressed=self._finish_episode)
        describe(episode, "One episode", "Go on to the last update of the episode")
        self.watch = Button("Watch", "Make one update after another", self._set_watching).checkable()
        self.use = Button("Use policy", "Keep the learned policy in the world, and choose it", self._keep_policy)
        self.theta = Button("Type θ", "Type the starting preferences, and see the policy that they make")
        bind_switch(self.settings, "types_preferences", self.theta).clicked.connect(self._open_preferences)
        return [self.run, self.wipe, 6, again, one, episode, self.watch, 6, self.theta, self.use]

    @property
    def trainings(self) -> Sequence[Training]:
        return self._kept.trainings if self._kept else []

    @property
    def learned(self) -> Learned | None:
        settings = self.settings.value
        return self._trained if settings.shows_trained and not settings.updates else self.watching.learned

    @property
    def outdated(self) -> bool:
        return self._trained_for is not None and not self.still_holds(self._trained_for, self.lab.document.world)

    def still_holds(self, then: AnyWorld, now: AnyWorld) -> bool:
        predicted = any(training.settings.algorithm.predicts for training in self.trainings)
        return then.same_dynamics(now) and (then.same_policy(now) or not predicted)

    def showing(self) -> Showing:
        findings = Findings(trainings=self.trainings or None, are_outdated=self.outdated)
        is_awaited = self.watching.worker.busy or (self.worker.busy and self.settings.value.shows_trained)
        return Showing(self.learned.preview if self.learned else None, findings=findings, awaits_preview=is_awaited)

    def show_results(self, results: Curves | None) -> None:
        self._charted = results or unless_hidden(self.lab.view.value, self.watching.curves)
        self.panes.show_curves(self._charted)
        if results:
            self.say(training_in_words(results, self.settings.value, self.lab.view.value.notation))

    def entered_or_left(self) -> None:
        self._stop_watching()

    # Training

    def start(self, study: Study) -> None:
        before = replace(self.settings.value, curves=()) if self.outdated else self.settings.value
        try:
            settings = going_on(before)
        except InputError as error:
            self.lab.notify(f"It cannot go on: {error}. Press Clear to start afresh.")
            return
        goes_on = settings.curves != before.curves
        if len(settings.curves) == MOST_CURVES and not goes_on:
            self.lab.notify(f"The chart is full, with {MOST_CURVES} curves. Press Clear to train again.")
            return
        kept = [] if goes_on or self.outdated else self.trainings
        self._trained = None
        self.settings.change(learner=settings.learner, updates=0, shows_trained=True)
        self._train(study, [*(settings.curves if goes_on else ()), settings.learner], kept)

    def forget(self) -> None:
        self.settings.set(cleared(self.settings.value))
        super().forget()

    def drop_results(self) -> None:
        self._trained = self._trained_for = None
        super().drop_results()

    def restore(self) -> None:
        super().restore()
        self._stop_watching()
        self.watching.follow()
        if curves := self.settings.value.curves[:MOST_CURVES]:
            self.lab.solver.when_solved(lambda study: self._train(study, curves, []))

    def _train(self, study: Study, learners: Sequence[Settings], kept: Sequence[Training]) -> None:
        settings = self.settings.value

        def work(progress: Progress) -> Curves:
            return curves_of(self._histories.of(study, settings, progress), learners, progress)

        self.worker.submit(work, lambda new: self._take(study, new, kept))

    def _take(self, study: Study, new: Curves, kept: Sequence[Training]) -> None:
        # A training that is repeated keeps its place, and so every curve keeps its colour.
        by_settings = {training.settings: training for training in (*kept, *new.trainings)}
        self._trained, self._trained_for = trained(new.study, new.latest), study.world
        self.settings.change(curves=tuple(by_settings)[:MOST_CURVES])
        self.finish(study, replace(new, trainings=list(by_settings.values())[:MOST_CURVES]))
        self._show_learned()

    # Watching

    def step(self, forward: bool) -> None:
        self._stop_watching()
        if commit_typing():
            self.settings.set(self.settings.value.after(max(self.settings.value.updates + (1 if forward else -1), 0)))

    def can_step(self, forward: bool) -> bool:
        return forward or self.settings.value.updates > 0

    def restart(self) -> None:
        self.settings.set(self.settings.value.with_learner(self.settings.value.learner))

    def _finish_episode(self) -> None:
        self._stop_watching()
        if commit_typing():
            self.watching.finish_episode()

    def _set_watching(self) -> None:
        if self.watch.isChecked() and commit_typing():
            self._timer.start()
            self._tick()
        else:
            self._stop_watching()

    def _stop_watching(self) -> None:
        self._timer.stop()
        self.watch.setChecked(False)

    @Slot()
    def _tick(self) -> None:
        if self.lab.solver.current and not self.watching.worker.busy:
            self.settings.set(self.settings.value.after(self.settings.value.updates + 1))

    # A changing world

    @Slot()
    def _note_place(self) -> None:
        self._place = self.lab.document.place

    @Slot()
    def _follow_world(self) -> None:
        before, now, settings = self._world, self.lab.document.world, self.settings.value
        self._world = now
        is_here = self.is_current and settings.mode == "train" and self._place == self.lab.document.place
        if before.same_dynamics(now):
            if not before.same_policy(now):
                self.restart()
        elif not (is_here and is_repainted(before, now) and self._goes_on(before, now)):
            if self._trained_for is not None and settings.earlier:  # they could never be true of one world
                self.forget()
            self.settings.set(self.settings.value.afresh())

    def _goes_on(self, before: AnyWorld, now: AnyWorld) -> bool:
        """Note the change, if a learner has learned anything to go on with."""
        settings, learned = self.settings.value, self.watching.learned
        if settings.updates and learned and (so_far := learned.watched):
            changed = with_change(settings, before, now, so_far.changes, When(so_far.steps, in_steps=True))
            self.drop_results()  # the trainings never saw this change
            self.settings.set(replace(changed, curves=(), updates=min(changed.updates, so_far.updates)))
            return True
        if self._trained_for is None or not self._trained_for.same_dynamics(before) or self.worker.busy:
            return False
        if len({learner.duration.in_steps for learner in settings.curves}) != 1:
            return False
        end = max(learner.duration for learner in settings.curves)
        passed = sum(not is_reached(each.end, end) for each in settings.earlier)
        changed = with_change(settings, before, now, passed, end)
        if len(changed.earlier) < passed:  # there have been too many changes
            return False
        self._trained_for = now
        self.settings.set(changed)
        self.refresh()
        return True

    # What is on show

    def _follow_settings(self) -> None:
        if self.settings.value.updates == 0:
            self._stop_watching()
        self.theta.setVisible(self.settings.value.learner.algorithm.takes_preferences)
        self.watching.follow()

    def _open_preferences(self) -> None:
        if self.theta.isChecked():
            self.restart()
            self.drawer_wanted.emit()

    @Slot()
    def _show_learned(self) -> None:
        learned = self.watching.learned
        if learned and learned.watched and learned.watched.is_finished:
            self._stop_watching()
        if self._kept is None and self._charted is not self.watching.curves:
            self.show_results(None)
        self.when_current(self._show_update)
        self.showing_changed.emit()

    @Slot()
    def _show_update(self) -> None:
        learned, view = self.learned, self.lab.view.value
        # A kept policy is one's own, which is never hidden.
        on_show = unless_hidden(view, learned)
        self.use.setEnabled(on_show is not None and not on_show.settings.algorithm.predicts)
        lines = update_in_words(learned, view)
        self.panes.show_update(lines, tables_of(learned, view))
        is_in_strip = bool(lines) and not view.panels.drawer
        self.worked.say(lines[-1] if lines else "", self.equation.text())
        self.worked.setVisible(is_in_strip)
        self.message.setVisible(not is_in_strip)

    def _keep_policy(self) -> None:
        if learned := self.learned:
            figures = learned.preview.figures
            with self.lab.document.refusing():
                own = as_own(figures.problem, figures.table, learned.settings.label)
                self.lab.document.edit("keep learned policy", add_policy(self.lab.document.world, own))
