"""The Learn tab's mode for episodes that are typed or recorded, and for what each method makes of them."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit

from ...model.analysis.study import Study
from ...model.analysis.written.text import write_episodes
from ...model.view.driving import driven_episodes
from ...model.view.episode import episode_for
from ...model.view.given_episodes import (
    MOST_RECORDED_STEPS,
    Estimated,
    estimated,
    estimator_names,
    estimator_on_show,
    sampled_lines,
)
from ...model.view.listing import Listing, Row
from ...model.view.settings import LearnSettings
from ...model.view.showing import Preview, Showing
from ...model.view.view import TabName
from ..lab import Lab
from ..widgets.basics import Button, Choice, Line, column, describe, label, leave_field, row, set_role
from ..widgets.binding import bind_choice
from ..widgets.tables import Table
from ..worker import Worker
from .tab import Tab, panes

_MEASURED_ROWS = 30
_NOTHING = Listing.of((), ())
_HOW_TO_TYPE = """One to a line: state, reward, state, reward…
A, 0, B, 0
B, 1 ×6
With actions: (0, 1), right, −1, (0, 2), …
To begin with an estimate: V(B) = 8"""


class _Lines(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText=_HOW_TO_TYPE, tabChangesFocus=True)
        self.setObjectName("episodes")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAcceptDrops(False)
        self.setMinimumHeight(60)
        describe(self, "Given episodes", _HOW_TO_TYPE)

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(self.toPlainText().split("\n")) if self.toPlainText() else ()

    def put(self, lines: tuple[str, ...]) -> None:
        """As an edit, so that Undo in this field brings back what it had."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        self.blockSignals(True)
        cursor.insertText("\n".join(lines))
        self.blockSignals(False)
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock)
        self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            leave_field(self)
        else:
            super().keyPressEvent(event)


class _Estimates(Table):
    """Each column is as wide as its heading and its first rows, and they share the room that is left."""

    def __init__(self) -> None:
        super().__init__("Estimates from the given episodes")
        self._listing = _NOTHING
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def show_listing(self, listing: Listing) -> None:
        """Where room is short, the headings take two lines."""
        self._listing, headers = listing, listing.headers
        if sum(self._widths(headers)) > self.viewport().width():
            headers = [heading.replace(" ", "\n") for heading in headers]
        self.rows.fill(headers, listing.length, listing.row)
        self.updateGeometries()
        widths = self._widths(headers)
        spare = max(self.viewport().width() - sum(widths), 0)
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width + spare // len(widths))

    def _widths(self, headers: Row) -> list[int]:
        rows = [headers, *map(self._listing.row, range(min(self._listing.length, _MEASURED_ROWS)))]
        return [
            max(self.fontMetrics().size(0, text).width() for text in texts) + 10 for texts in zip(*rows, strict=True)
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.show_listing(self._listing)


class GivenMode(Tab[LearnSettings, None]):
    name = TabName.LEARN

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._found: Estimated | None = None
        self._preview: Preview | None = None
        self._samples = 0  # how many have been drawn, so that each is a new one
        self.worker, self._recorder = Worker(self, patience=0.5), Worker(self)
        self.worker.failed.connect(self._fail)
        self._recorder.failed.connect(lab.notify)
        self._make_controls()
        lab.solver.changed.connect(self._work_out)
        lab.document.replaced.connect(self._start_over)
        lab.stage.changed.connect(lambda: self.when_current(self._show_table))
        self.settings.watch(self._follow_text, "given")
        self.settings.watch(self._work_out, "given", "learner", "estimates_q")
        self.settings.watch(self._show_estimator, "estimator")

    def _make_controls(self) -> None:
        sample = Button("Sample", "Add an episode of the chosen policy (Space)", self.toggle, role="primary")
        self.rollout = Button("From Rollout", "Add the episode of the Rollout tab", self._add_rollout)
        self.driven = Button("From driving", "Add the episodes that you have driven in this tab", self._add_driven)
        self.wipe = Button("Clear", "Take away the episodes", self.restart)
        of = Choice("Estimates of", [("V", False), ("Q", True)], "State values, or action values")
        self.estimator = Choice("Estimates on the world").on_choice(lambda name: self.settings.change(estimator=name))
        self.estimator.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.message, self.text, self.table = Line("muted"), _Lines(), _Estimates()
        self.text.textChanged.connect(lambda: self.settings.change(given=self.text.lines))
        self.table.clicked.connect(lambda index: self._choose_column(index.column()))
        self.table.horizontalHeader().sectionClicked.connect(self._choose_column)
        choices = (label("Show", "muted"), bind_choice(self.settings, "estimates_q", of), self.estimator)
        controls = row(sample, self.rollout, self.driven, self.wipe, 8, *choices, 8, self.message, spacing=4)
        drawer = panes(self.text, self.table)
        drawer.setStretch(0, 2)
        drawer.setStretch(1, 5)
        self.arrange(row(), controls, column(drawer))

    @property
    def is_current(self) -> bool:
        return super().is_current and self.settings.value.mode == "given"

    def showing(self) -> Showing:
        return Showing(self._preview, awaits_preview=self.worker.busy)

    def entered_or_left(self) -> None:
        self._work_out()

    def toggle(self) -> None:
        seed, number = self.settings.value.learner.seed, self._samples
        if not self._recorder.busy:
            self._samples += 1
            self._add(lambda study: sampled_lines(study, seed, number))

    def restart(self) -> None:
        self._recorder.cancel()
        self._samples = 0
        self.settings.change(given=())

    def _add_rollout(self) -> None:
        settings = self.lab.view.value.rollout
        self._add(lambda study: write_episodes(study.problem, [episode_for(study, settings, MOST_RECORDED_STEPS)]))

    def _add_driven(self) -> None:
        settings = self.settings.value
        self._add(lambda study: write_episodes(study.problem, driven_episodes(study, settings)))

    def _add(self, record: Callable[[Study], list[str]]) -> None:
        self.drawer_wanted.emit()
        self.lab.solver.when_solved(lambda study: self._recorder.submit(lambda _: record(study), self._append))

    def _append(self, lines: list[str]) -> None:
        if not lines:
            self.lab.notify("That episode has no steps.")
            return
        typed = "\n".join(self.settings.value.given).rstrip()
        self.settings.change(given=(*(typed.split("\n") if typed else ()), *lines))

    def _choose_column(self, column: int) -> None:
        estimators = list(estimator_names(self.settings.value.estimates_q))
        if 1 <= column <= len(estimators):
            self.settings.change(estimator=estimators[column - 1])

    def _follow_text(self) -> None:
        if self.text.lines != self.settings.value.given:
            self.text.put(self.settings.value.given)

    @Slot()
    def _start_over(self) -> None:
        self.restart()
        self._take(None)

    @Slot()
    def _work_out(self) -> None:
        solver, settings = self.lab.solver, self.settings.value
        self.driven.setEnabled(settings.driven_steps > 0)
        self.wipe.setEnabled(bool(settings.given))
        if self.is_current and (study := solver.current):
            self.worker.submit(lambda progress: estimated(study, settings, progress), self._take)
            self.showing_changed.emit()
        elif not (self.is_current and solver.study):
            self.worker.cancel()
            self._take(None)

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self._take(None)
        self.message.say(reason[0].upper() + reason[1:].rstrip(".") + ".")
        set_role(self.message, "warning")

    def _take(self, found: Estimated | None) -> None:
        if found or self._found:
            self._found = found
            self._show_estimator()
            self._show_table()

    def _show_estimator(self) -> None:
        settings, found = self.settings.value, self._found
        estimator = estimator_on_show(settings)
        self.estimator.offer((text, name) for name, text in estimator_names(settings.estimates_q).items())
        self.estimator.choose(estimator)
        self._preview = found.preview(estimator) if found and estimator in found.estimates else None
        self.showing_changed.emit()

    @Slot()
    def _show_table(self) -> None:
        found, view = self._found, self.lab.view.value
        if found is None:
            self.table.show_listing(_NOTHING)
            self.message.say("")
            return
        self.table.show_listing(found.listing(view))
        self.message.say(found.in_words(view) or "Type episodes in the drawer (J), or add some.")
        set_role(self.message, "warning" if found.trouble else "muted")
