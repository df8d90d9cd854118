"""The Check tab: mark students' answers, and show each on the world with its wrong cells lit."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView

from ...model.analysis.marked import state_remark, students_figures
from ...model.analysis.study import Study
from ...model.basics.errors import InputError
from ...model.basics.notation import Notation
from ...model.basics.numbers import counted
from ...model.basics.progress import Progress, part
from ...model.export.formats import CSV
from ...model.marking import AnswerKind, HandIn, Mark, Marker, Rules, hand_ins
from ...model.picture.scene import Marks, Overlay
from ...model.policies.solution import Solution, solve_problem
from ...model.reports.marks import holds_marks, marks_csv, marks_table, short_names
from ...model.view.settings import MOST_SWEEPS, CheckSettings
from ...model.view.showing import Preview, Showing
from ...model.view.view import TabName
from ...model.world import FROZEN_LAKE_ORDER, AnyWorld
from ...model.world.geometry import LEFT_FIRST, MOVES
from ...model.world.layer import BEGINNING, Layer
from ..dialogs.files import ask_for_folder, ask_to_open, save_export
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import Button, Choice, label, row
from ..widgets.binding import bind_choice, bind_number
from ..widgets.number_field import NumberField
from ..widgets.tables import Table
from ..widgets.typed_field import commit_typing
from .experiment import Experiment

_COLUMNS = ("answer", "kind", "verdict", "states right", "of")
_WIDEST = {"kind": "values  ", "verdict": "unreadable ", "states right": "states right", "of": "000000"}
_KINDS = {"Any answer": None, "Values": "values", "Q tables": "q", "Policies": "policy"}
_ORDERS = (("up", "right", "down", "left"), FROZEN_LAKE_ORDER, ("up", "down", "left", "right"))
_SHOWN_AS = {
    AnswerKind.VALUES: ("values", Overlay.VALUES),
    AnswerKind.Q: ("Q table", Overlay.Q),
    AnswerKind.POLICY: ("policy", Overlay.POLICY),
}
_PROMPT = (
    "Choose, drop or paste answers: files, a folder, or a zip from Moodle or Canvas. "
    "They are marked against the policy that is chosen in the toolbar."
)


class _Marked(NamedTuple):
    key: Solution  # what the marks were made against
    marks: list[Mark]
    answer_files: list[str]
    layer: Layer  # that an answer of one grid was taken to be for


class CheckTab(Experiment[CheckSettings, _Marked]):
    name = TabName.CHECK

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Mark", "Mark the same answers again")
        self._marked_by: tuple[Rules, int | None] | None = None
        self._preview: Preview | None = None
        self._row = 0  # whose answer is on show
        self._fetch: Callable[[Progress], list[HandIn]] | None = None
        self.files = Button("Answers…", "Choose files of answers, or a zip of them", self._choose_files, role="primary")
        self.folder = Button("Folder…", "Mark every answer in a folder", self._choose_folder)
        self.paste = Button("Paste", "Mark the answer that is on the clipboard", self._paste)
        self.run.setProperty("role", "plain")
        self.export = Button("Export marks", "Save the marks as CSV", self._export).with_icon(lab.styling, "export")

        self.kind = Choice("What to mark", _KINDS.items(), "With Policies, a Q table counts as its greedy policy")
        self.order = Choice(
            "Order of actions",
            _orders(lab.document.world, lab.view.value.notation),
            "What action numbers or columns stand for. The usual orders are ours and FrozenLake's.",
        )
        bind_choice(self.settings, "kind", self.kind)
        self.order.on_choice(lambda order: self.settings.change(actions=order))
        self.settings.watch(self._offer_orders, "actions")
        self.sweeps = self._option("sweeps", "all", "Mark against so many synchronous sweeps from zero", MOST_SWEEPS)
        self.earns = self._option(
            "earns", "best", "Pass a policy that earns this share of the optimum, such as 0.95", 1
        )
        self.tolerance = self._option("tolerance", "usual", "How far off a number may be", 1e300)
        self.settings.watch(self._mark_again, "kind", "actions", "sweeps", "earns", "tolerance")
        ViewPart[Notation](lab.view, "notation").watch(self._rename_actions, "compass")

        self.table = Table("Marks")
        self.table.selectionModel().currentRowChanged.connect(lambda _: self._show_mark())
        self.remark = label(wrap=True)
        body = row(self.table, self.remark, spacing=12)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        actions = row(self.files, self.folder, self.paste, self.run, self.export, self.job, self.message)
        options = row(self.kind, self.order)
        for field in (self.sweeps, self.earns, self.tolerance):
            options.addSpacing(6)
            options.addWidget(label(field.accessibleName(), "muted"))
            options.addWidget(field)
        options.addStretch(1)
        self.arrange(actions, options, body)
        lab.document.changed.connect(lambda: self.when_current(self._show_mark))
        for signal in (lab.document.changed, lab.document.replaced):
            signal.connect(self._offer_orders)
        self.worker.busy_changed.connect(lambda _: self._show_mark())
        self.show_results(None)

    @property
    def marks(self) -> list[Mark]:
        return self.results.marks if self.results else []

    @property
    def outdated(self) -> bool:
        """Also if marking by other rules was cancelled."""
        is_by_other_rules = self.studied is not None and not self.worker.busy and self._marked_by != self._rules()
        return super().outdated or is_by_other_rules

    def showing(self) -> Showing:
        return Showing(self._preview)

    def mark_files(self, paths: list[Path]) -> None:
        if paths:
            self._mark(partial(hand_ins, paths))

    def start(self, study: Study) -> None:
        self._mark_for(study, self.lab.view.value.layer)

    def _mark_for(self, study: Study, layer: Layer) -> None:
        fetch, (rules, sweeps) = self._fetch, self._rules()
        if fetch is None:
            return

        def work(progress: Progress) -> _Marked:
            key = study.solution
            if sweeps is not None:
                key = solve_problem(study.problem, study.world.policy, sweeps, part(progress, 0, 0.1), study.optimum)
            study.problem.check_occurs(layer)
            files = fetch(progress)
            marker = Marker(replace(key, problem=key.problem.seen_from(layer)), rules, part(progress, 0.1, 1))
            answer_files = [file.name for file in files if not _is_earlier_marks(file)]
            return _Marked(key, marker.mark_all(files), answer_files, layer)

        def take(marked: _Marked) -> None:
            self._marked_by = (rules, sweeps)
            self.finish(study, marked)

        self.worker.submit(work, take)

    def step(self, forward: bool) -> None:
        self.table.selectRow(max(self.table.currentIndex().row() + (1 if forward else -1), 0))

    def show_results(self, results: _Marked | None) -> None:
        chosen = self._row  # filling the table moves its selection
        headers, rows = marks_table(self.marks, _COLUMNS)
        self.table.show_texts(headers, rows)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for header, widest in _WIDEST.items():
            self.table.fix_width(headers.index(header), widest)
        self.table.selectRow(min(chosen, len(rows) - 1))
        verdicts = Counter(mark.verdict for mark in self.marks)
        tally = ", ".join(f"{verdicts[name]:,} {name}" for name in ("right", "wrong", "unreadable") if verdicts[name])
        if results and results.layer != BEGINNING:
            tally += f". One grid is for {results.layer.in_words(results.key.world)}."
        self.say(tally)
        self._show_mark()

    @Slot()
    def _offer_orders(self) -> None:
        """One that was chosen for other moves does not count."""
        orders, chosen = _orders(self.lab.document.world, self.lab.view.value.notation), self.settings.value.actions
        self.order.offer(orders)
        self.order.choose(chosen if len(chosen or ()) == len(orders[-1][1] or ()) else None)

    def _rename_actions(self) -> None:
        self._offer_orders()
        if self.studied and self.results and not super().outdated:  # the remarks name actions too
            self._mark_for(self.studied, self.results.layer)

    def _option(self, name: str, default: str, tip: str, most: float) -> NumberField:
        field = NumberField(name.capitalize(), tip, bounds=(0, most), whole=name == "sweeps")
        field.setPlaceholderText(default)
        return bind_number(self.settings, name, field, may_be_empty=True)

    def _rules(self) -> tuple[Rules, int | None]:
        """With the number of sweeps."""
        settings, grid = self.settings.value, self.lab.document.grid
        actions = None
        if settings.actions and grid and len(settings.actions) == min(grid.moves, 4):
            actions = (*settings.actions, *grid.directions[4:])
        kind = AnswerKind.POLICY if settings.earns else settings.kind
        names = Notation(compass=self.lab.view.value.notation.compass)
        return Rules(actions, settings.tolerance, kind, settings.earns or None, names), settings.sweeps

    def _mark_again(self) -> None:
        if self._fetch:
            self.toggle()

    def _mark(self, fetch: Callable[[Progress], list[HandIn]]) -> None:
        self._fetch = fetch
        self._row = 0
        self.forget()
        self.toggle()

    def _choose_files(self) -> None:
        if commit_typing():
            filters = ["Answers (*.csv *.tsv *.txt *.json *.npy *.npz *.xlsx *.zip)"]
            self.mark_files(ask_to_open(self.lab, "Answers to Mark", filters, many=True))

    def _choose_folder(self) -> None:
        if commit_typing():
            self.mark_files(ask_for_folder(self.lab, "Folder of Answers"))

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._mark(lambda _: [HandIn("pasted", lambda: text)])

    def _export(self) -> None:
        if commit_typing() and self.results and self._are_marks_current:
            marks = self.marks
            save_export(self.lab, "Marks", CSV, lambda _: marks_csv(marks), self.results.answer_files)

    @property
    def _are_marks_current(self) -> bool:
        return bool(self.marks) and not (self.outdated or self.worker.busy)

    def _show_mark(self) -> None:
        index = self.table.currentIndex().row()
        mark = self.marks[index] if 0 <= index < len(self.marks) else None
        self.export.setEnabled(self._are_marks_current)
        self.order.setEnabled(self.lab.document.grid is not None)
        self.table.setEnabled(not self.outdated)
        if mark is not None:
            self._row = index
        if mark is None:
            self.remark.setText("" if self.is_withholding else _PROMPT)
        elif mark.attempt is None:
            self.remark.setText(f"This was not marked: {mark.remark}.")
        else:
            self.remark.setText(f"{mark.verdict.capitalize()}. {mark.remark}")
        self._preview = None
        if self.results and mark is not None and not self.outdated:
            self._preview = _preview(self.results.key, mark, self.lab.view.value.notation)
        self.showing_changed.emit()


def _orders(world: AnyWorld, notation: Notation) -> list[tuple[str, tuple[str, ...] | None]]:
    """Two moves have one usual order. If both were right, so would be a policy that is wrong everywhere."""

    def words(order: tuple[str, ...]) -> str:
        return ", ".join(map(notation.direction, order))

    if world.directions == MOVES[2]:
        return [(words(MOVES[2]), None), (words(LEFT_FIRST), LEFT_FIRST)]
    return [("Either usual order", None), *((words(order), order) for order in _ORDERS)]


def _is_earlier_marks(file: HandIn) -> bool:
    """They may lie in the folder that is marked, and may be replaced."""
    with suppress(InputError):
        return file.path.suffix.lower() == ".csv" and holds_marks(file.read())
    return False


def _preview(key: Solution, mark: Mark, notation: Notation) -> Preview | None:
    if (figures := students_figures(key, mark)) is None:
        return None
    noun, overlay = _SHOWN_AS[AnswerKind(mark.kind)]
    lit = f", with {counted(mark.mistakes, 'wrong state')} lit" if mark.mistakes else ""
    caption = f"{mark.student or short_names([mark])[0]}: the {noun} as handed in{lit}."
    return Preview(figures, caption, Marks(lit=mark.wrong), overlay, partial(state_remark, key, mark, notation))
