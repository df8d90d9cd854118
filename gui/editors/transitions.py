"""The editable table of a table world. Its last row is empty, and typing there adds a transition."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, Qt, Slot
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QWidget

from ...model.basics.errors import InputError
from ...model.basics.numbers import parse_number, short
from ...model.files.table_cells import FIELDS, NAMES, number_from, text_of
from ...model.files.table_clips import Block, copied, pasted
from ...model.world import TableWorld, as_table_world, table_edits
from ...model.world.table_renaming import Named
from ...model.world.table_terms import name_among, symbol, term_in
from ..dialogs.renaming import ask_to_rename
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, column, label, row, set_role
from ..widgets.tables import EditableRows, Table
from ..worker import Worker, set_aside_from_collection

_COLUMNS = {
    "from": "The state. Type a new name to make a new one.",
    "action": "An action that it offers",
    "to": "The next state. One with no actions of its own is terminal.",
    "p": "The chance, or a parameter such as alpha or 1-alpha. Those of one state and action must sum to 1.",
    "reward": "What this outcome pays, or a parameter such as prize or -cost",
    "start": "The weight of starting in the first state. With none at all, any state will do.",
}
_WIDEST_NUMBERS = {"p": "0.000", "reward": "reward", "start": "0.000"}
_MOST_LETTERS = 11  # that a column widens for
_LACKS_LISTED = 3
_MANY_ROWS = 50_000


class Transitions(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._run: tuple[TableWorld, TableWorld] | None = None  # the table before the latest typing in rows, and after
        self._listed: TableWorld | None = None
        self._rows_set_aside = 0  # their id, which does not keep them alive
        self._sizer = Worker(self)
        rows = EditableRows(lambda line, place: True, self._type)
        rows.prompt = "new…"
        self.table = Table("Transitions", rows)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.enter_starts_next_row = True
        self.table.rows.tips = list(_COLUMNS.values())
        self.table.rows.fill(list(_COLUMNS), 0, lambda _: ())
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        # Or the heading would ask every row whether its whole column is selected, each time that it is painted.
        self.table.horizontalHeader().setSelectionModel(QItemSelectionModel(self.table.rows, self.table))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        commands = {"Copy": self.copy, "Paste": self.paste, "Rename…": self.rename, "Remove Rows": self._remove}
        for text, command in commands.items():
            action = QAction(text, self.table)
            action.triggered.connect(lambda _, command=command: command())
            self.table.addAction(action)
        self._fit_columns()
        self.add = Button("Add row", "Type a transition in the empty row at the end", self._add)
        self.remove = Button("Remove row", "Remove the selected transitions", self._remove)
        renaming = Button("Rename…", "Rename the selected state, action or parameter everywhere", self.rename)
        self.lacks = label(wrap=True)
        self.lacks.setAccessibleName("What the draft lacks")
        set_role(self.lacks, "warning")
        heading = row(label("Transitions", "heading"), STRETCH, self.add, self.remove, renaming, spacing=4)
        self.setLayout(column(heading, self.table, self.lacks, margins=(10, 8, 10, 4)))
        self.setMinimumWidth(26 * self.fontInfo().pixelSize())
        lab.document.changed.connect(self._follow_world)
        lab.document.replaced.connect(self.table.reset)
        lab.document.replaced.connect(self._prepare_for_many_rows)
        lab.styling.changed.connect(self._fill)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._enable_remove())

    @property
    def _world(self) -> TableWorld | None:
        return as_table_world(self._lab.document.world)

    @property
    def _selected(self) -> Block | None:
        """By its corners, since a list of its cells could be a million long."""
        if not (selection := self.table.selectionModel().selection()).isEmpty():
            cells = selection.first()
            return Block(range(cells.top(), cells.bottom() + 1), range(cells.left(), cells.right() + 1))
        here = self.table.currentIndex()
        return (
            Block(range(here.row(), here.row() + 1), range(here.column(), here.column() + 1))
            if here.isValid()
            else None
        )

    def copy(self) -> None:
        """The selection, or else the whole table."""
        if world := self._world:
            whole = Block(range(len(world.transitions)), range(len(_COLUMNS)))
            block = self._selected if self.table.hasFocus() else None
            QGuiApplication.clipboard().setText(copied(world, block or whole))

    def cut(self) -> None:
        self.copy()
        if self.table.hasFocus() and (block := self._selected) and block.has_whole_rows:
            self._remove()

    def paste(self) -> None:
        def with_cells(world: TableWorld) -> TableWorld:
            end = Block(range(len(world.transitions), len(world.transitions) + 1), range(1))
            after, notice = pasted(world, QGuiApplication.clipboard().text(), self._selected or end)
            self._lab.notify(f"{notice} {_new_parameters(world, after)}".strip())
            return after

        self._edit("paste", with_cells)

    def rename(self) -> None:
        """What the table has selected, or else the state that is pinned on the canvas."""
        pinned, named = self._lab.view.value.pinned, self._named_here()
        if isinstance(pinned, str) and not (named and self.isAncestorOf(self.window().focusWidget())):
            named = (Named.STATE, pinned)
        if named:
            ask_to_rename(self._lab, *named)
        else:
            self._lab.notify("First select a state, an action or a parameter in the table.")

    def _named_here(self) -> tuple[Named, str] | None:
        world, here = self._world, self.table.currentIndex()
        if not (world and 0 <= here.row() < len(world.transitions)):
            return None
        heading = list(_COLUMNS)[here.column()]
        typed = getattr(world.transitions[here.row()], FIELDS.get(heading, "source"))
        if heading in ("p", "reward"):
            name = (term := term_in(typed)) and name_among(term.name, world.parameters)
            return (Named.PARAMETER, name) if name else None
        return (Named.ACTION if heading == "action" else Named.STATE, typed) if typed.strip() else None

    @Slot()
    def _prepare_for_many_rows(self) -> None:
        """Each look through them for garbage would hold up the window, and so would sizing them at the first edit."""
        world = self._world
        if world and len(world.transitions) > _MANY_ROWS and id(world.transitions) != self._rows_set_aside:
            self._rows_set_aside = id(world.transitions)
            set_aside_from_collection()
            self._sizer.submit(lambda _: world.rows.text_bytes, lambda _: None)

    def _fit_columns(self) -> None:
        """Those of numbers are as narrow as they can be, but have room for the names of parameters."""
        world, width = self._world, self.table.fontMetrics().horizontalAdvance
        terms = {"p": world.rows.chances.terms, "reward": world.rows.rewards.terms} if world else {}
        for heading, widest in _WIDEST_NUMBERS.items():
            names = (term.typeset[:_MOST_LETTERS] for term in terms.get(heading, {}).values())
            self.table.fix_width(list(_COLUMNS).index(heading), max([widest, *names], key=width))

    @Slot()
    def _follow_world(self) -> None:
        before, now = self._listed, self._world
        if not (before.same_dynamics(now) if before and now else before is now):
            self._fill()

    @Slot()
    def _fill(self) -> None:
        world = self._listed = self._world
        entries, start = (world.transitions, world.start) if world else ((), {})
        lacks = world.lacks if world and world.draft else []

        def texts(line: int) -> list[str]:
            if line == len(entries):
                return [""] * len(_COLUMNS)
            entry = entries[line]
            numbers = (entry.p, entry.reward, start.get(entry.source, ""))
            shown = map(text_of, numbers)
            return [entry.source, entry.action, entry.to, *shown]

        self.table.rows.flag_rows({line for lack in lacks for line in lack.rows}, self._lab.styling.theme.warning)
        self.table.rows.fill(list(_COLUMNS), len(entries) + 1, texts)
        self._fit_columns()
        sentences = [f"{lack.sentence[0].upper()}{lack.sentence[1:]}." for lack in lacks[:_LACKS_LISTED]]
        if len(lacks) > _LACKS_LISTED:
            sentences.append(f"And {len(lacks) - _LACKS_LISTED:,} more.")
        self.lacks.setText("\n".join(sentences))
        self.lacks.setVisible(bool(lacks))
        self._enable_remove()

    def _enable_remove(self) -> None:
        count = len(world.transitions) if (world := self._world) else 0
        self.remove.setEnabled(0 < len(self._rows_to_remove) < count)

    @property
    def _rows_to_remove(self) -> range:
        world, block = self._world, self._selected
        return range(block.rows.start, min(block.rows.stop, len(world.transitions))) if world and block else range(0)

    def _type(self, line: int, place: int, text: str) -> bool:
        heading = list(_COLUMNS)[place]

        def typed(world: TableWorld) -> TableWorld:
            if heading in FIELDS:
                entry = text.strip() if heading in NAMES else number_from(heading, text.strip() or "0")
                return self._changed(world, line, **{FIELDS[heading]: entry})
            number = parse_number(text.strip() or "0")
            if line == len(world.transitions):
                raise InputError("this row needs a state to go from first")
            return table_edits.set_start_weight(world, world.transitions[line].source, float(number))

        return self._edit("edit transition", typed)

    def _changed(self, world: TableWorld, line: int, **changes: object) -> TableWorld:
        since = self._run[0] if self._run and self._run[1] == world else world
        self._run = (since, table_edits.change_entry(world, line, since, **changes))
        if notice := _new_parameters(world, self._run[1]):
            self._lab.notify(notice)
        return self._run[1]

    def _add(self) -> None:
        self.table.setCurrentIndex(self.table.rows.index(self.table.rows.rowCount() - 1, 0))
        self._lab.notify("Type along the empty row, with Tab between its cells.")
        self.table.setFocus()

    def _remove(self) -> None:
        if rows := self._rows_to_remove:
            self._edit("remove transition", lambda world: table_edits.remove_entry(world, rows.start, len(rows)))

    def _edit(self, name: str, change: Callable[[TableWorld], TableWorld]) -> bool:
        """False if it is refused, which the user is told."""
        if world := self._world:
            with self._lab.document.refusing():
                self._lab.document.edit(name, change(world))
                return True
        return False


def _new_parameters(before: TableWorld, after: TableWorld) -> str:
    made = [
        f"{symbol(name)} = {short(value, 6)}"
        for name, value in after.parameters.items()
        if name not in before.parameters
    ]
    return f"New among the parameters, with a slider: {', '.join(made)}." if made else ""
