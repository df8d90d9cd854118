"""The Check tab: mark students' answers, with the wrong cells lit."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from ...model.analysis.marking import Mark, Marker
from ...model.analysis.study import Study
from ...model.files.gym_tables import FROZEN_LAKE_ORDER
from ...model.progress import Progress
from ...model.reports.experiments import MARK_COLUMNS, mark_row, marks_csv
from ..dialogs.files import ask_to_open, save_export
from ..lab import Lab
from ..widgets.basics import Button, Choice, column, label, row
from ..widgets.number_field import NumberField, commit_typing
from ..widgets.tables import Table
from .activity import MARGINS, Experiment

_ORDERS = {
    "up, right, down, left": None,
    "left, down, right, up": FROZEN_LAKE_ORDER,
    "up, down, left, right": ("up", "down", "left", "right"),
}


class CheckPanel(Experiment):
    title = "Check"
    height_wanted = 210

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Mark", "Mark the same answers again")
        self.marks: list[Mark] = []
        self._answers: list[Callable[[Marker], list[Mark]]] = []
        self.files = Button("Answers…", "Choose files of values, Q tables or policies", self._choose, role="primary")
        self.paste = Button("Paste", "Mark the answer that is on the clipboard", self._paste)
        self.run.setProperty("role", "plain")
        self.order = Choice(
            "Order of actions",
            _ORDERS.items(),
            "What an answer's action numbers or columns stand for. FrozenLake has left, down, right, up.",
        )
        self.order.on_choice(lambda _: self.toggle())
        self.tolerance = NumberField(
            "Tolerance",
            "How far off a number may be. Left empty, it allows for the decimals that were given.",
            lambda _: self.toggle(),
            bounds=(0, 1e300),
            cleared=self.toggle,
            digits=7,
        )
        self.tolerance.setPlaceholderText("tolerance")
        self.export = Button("Export marks", "Save the marks as CSV", self._export).with_icon(lab.look, "export")
        self.table = Table("Marks")
        self.table.rows.fill(MARK_COLUMNS[:-1], 0, lambda _: ())
        for section, widest in ((1, "values "), (2, "unreadable"), (3, "states right"), (4, "0000")):
            self.table.fix_width(section, widest)
        self.table.selectionModel().currentRowChanged.connect(lambda _: self._show_mark())
        self.remark = label(wrap=True)
        body = row(self.table, self.remark, spacing=12)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        controls = row(
            self.files, self.paste, self.order, self.tolerance, self.run, self.export, self.job, self.message
        )
        self.setLayout(column(controls, body, margins=MARGINS))
        self.clear()

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self._show_mark()

    def mark_files(self, paths: list[Path]) -> None:
        def marking(path: Path) -> Callable[[Marker], list[Mark]]:
            return lambda marker: marker.mark_file(path)

        if paths:
            self._answers = [marking(path) for path in paths]
            self.toggle()

    def start(self, study: Study) -> None:
        answers, grid = self._answers, self.lab.document.grid
        order = (*self.order.value, *study.problem.mdp.actions[4:]) if self.order.value and grid else None
        tolerance = self.tolerance.value if self.tolerance.text() else None

        def work(progress: Progress) -> list[Mark]:
            marker, marks = Marker(study.solution, order, tolerance), []
            for index, answer in enumerate(answers):
                progress(index / len(answers))
                marks += answer(marker)
            return marks

        if answers:
            self.lane.submit(work, lambda marks: self._take(study, marks))

    def step(self, forward: bool) -> None:
        self.table.selectRow(max(self.table.currentIndex().row() + (1 if forward else -1), 0))

    def clear(self) -> None:
        self.marks = []
        self.table.rows.fill(MARK_COLUMNS[:-1], 0, lambda _: ())
        self._show_mark()

    def outdate(self) -> None:
        self.lab.stage.light(None, self)

    def _choose(self) -> None:
        if commit_typing():
            self.mark_files(
                ask_to_open(self.lab, "Answers to Mark", ["Answers (*.csv *.tsv *.txt *.json *.npy)"], many=True)
            )

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._answers = [lambda marker: marker.mark("pasted", text)]
        self.toggle()

    def _export(self) -> None:
        save_export(self.lab, "Marks", {".csv": "CSV table"}, lambda _: marks_csv(self.marks))

    def _take(self, study: Study, marks: list[Mark]) -> None:
        self.marks, self.studied = marks, study
        rows = [[Path(mark.name).name, *map(str, mark_row(mark)[1:-1])] for mark in marks]
        self.table.show_texts(MARK_COLUMNS[:-1], rows)
        self.table.selectRow(0)
        self.say(f"{sum(mark.passed for mark in marks):,} of {len(marks):,} right.")
        self._show_mark()

    def _show_mark(self) -> None:
        index = self.table.currentIndex().row()
        mark = self.marks[index] if 0 <= index < len(self.marks) else None
        self.export.setEnabled(bool(self.marks))
        prompt = "Choose, drop or paste answers. They are marked against the policy that is chosen in the toolbar."
        lit = " The wrong states are lit." if mark is not None and mark.mistakes else ""
        self.remark.setText(prompt if mark is None else (mark.remark or "All right.") + lit)
        self.lab.stage.light(mark.wrong if mark is not None and self.current and not self.outdated else None, self)
