"""The editable table of a table world. Its last row is empty, and typing there adds a transition."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QAbstractItemView, QWidget

from ...model.basics.errors import InputError
from ...model.basics.numbers import parse_number, short
from ...model.world import TableWorld, table_edits
from ...model.world.chances import as_typed, exact
from ...model.world.table_terms import term_in
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, column, label, row, set_role
from ..widgets.tables import EditableRows, Table

_COLUMNS = {
    "from": "The state. Type a new name to make a new one.",
    "action": "An action that it offers",
    "to": "The next state. One with no actions of its own is terminal.",
    "p": "The chance. Those of one state and action must sum to 1.",
    "reward": "What this outcome pays",
    "start": "The weight of starting in the first state. With none at all, any state will do.",
}
_NAME_FIELDS = {"from": "source", "action": "action", "to": "to"}
_LACKS_LISTED = 3


class Transitions(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._run: tuple[TableWorld, TableWorld] | None = None  # the table before the latest typing in rows, and after
        rows = EditableRows(lambda line, place: True, self._type)
        rows.prompt = "new…"
        self.table = Table("Transitions", rows)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.enter_starts_next_row = True
        self.table.rows.tips = list(_COLUMNS.values())
        self.table.rows.fill(list(_COLUMNS), 0, lambda _: ())
        for section, widest in ((3, "0.00"), (4, "reward"), (5, "0.000")):
            self.table.fix_width(section, widest)
        self.add = Button("Add row", "Type a transition in the empty row at the end", self._add)
        self.remove = Button("Remove row", "Remove the current transition", self._remove)
        self.lacks = label(wrap=True)
        self.lacks.setAccessibleName("What the draft lacks")
        set_role(self.lacks, "warning")
        heading = row(label("Transitions", "heading"), STRETCH, self.add, self.remove, spacing=4)
        self.setLayout(column(heading, self.table, self.lacks, margins=(10, 8, 10, 4)))
        self.setMinimumWidth(26 * self.fontInfo().pixelSize())
        lab.document.changed.connect(self._fill)
        lab.document.replaced.connect(self.table.reset)
        lab.styling.changed.connect(self._fill)
        self.table.selectionModel().currentRowChanged.connect(lambda _: self._enable_remove())

    @property
    def _world(self) -> TableWorld | None:
        world = self._lab.document.world
        return world if isinstance(world, TableWorld) else None

    @Slot()
    def _fill(self) -> None:
        world = self._world
        entries, start = (world.transitions, world.start) if world else ((), {})
        lacks = world.lacks if world and world.draft else []

        def texts(line: int) -> list[str]:
            if line == len(entries):
                return [""] * len(_COLUMNS)
            entry = entries[line]
            numbers = (entry.p, entry.reward, start.get(entry.source, ""))
            shown = map(_text_of, numbers)
            return [entry.source, entry.action, entry.to, *shown]

        self.table.rows.flag_rows({line for lack in lacks for line in lack.rows}, self._lab.styling.theme.warning)
        self.table.rows.fill(list(_COLUMNS), len(entries) + 1, texts)
        sentences = [f"{lack.sentence[0].upper()}{lack.sentence[1:]}." for lack in lacks[:_LACKS_LISTED]]
        if len(lacks) > _LACKS_LISTED:
            sentences.append(f"And {len(lacks) - _LACKS_LISTED:,} more.")
        self.lacks.setText("\n".join(sentences))
        self.lacks.setVisible(bool(lacks))
        self._enable_remove()

    def _enable_remove(self) -> None:
        count = len(world.transitions) if (world := self._world) else 0
        self.remove.setEnabled(count > 1 and 0 <= self.table.currentIndex().row() < count)

    def _type(self, line: int, place: int, text: str) -> bool:
        heading = list(_COLUMNS)[place]

        def typed(world: TableWorld) -> TableWorld:
            if heading in _NAME_FIELDS:
                return self._changed(world, line, **{_NAME_FIELDS[heading]: text.strip()})
            number = parse_number(text.strip() or "0")
            if heading == "p":
                exact(chance := as_typed(number))
                return self._changed(world, line, p=chance)
            if heading == "reward":
                return self._changed(world, line, reward=float(number))
            if line == len(world.transitions):
                raise InputError("this row needs a state to go from first")
            return table_edits.set_start_weight(world, world.transitions[line].source, float(number))

        return self._edit("edit transition", typed)

    def _changed(self, world: TableWorld, line: int, **changes: object) -> TableWorld:
        since = self._run[0] if self._run and self._run[1] == world else world
        self._run = (since, table_edits.change_entry(world, line, since, **changes))
        return self._run[1]

    def _add(self) -> None:
        self.table.setCurrentIndex(self.table.rows.index(self.table.rows.rowCount() - 1, 0))
        self._lab.notify("Type along the empty row, with Tab between its cells.")
        self.table.setFocus()

    def _remove(self) -> None:
        line = self.table.currentIndex().row()
        self._edit("remove transition", lambda world: table_edits.remove_entry(world, line))

    def _edit(self, name: str, change: Callable[[TableWorld], TableWorld]) -> bool:
        """False if it is refused, which the user is told."""
        if world := self._world:
            with self._lab.document.refusing():
                self._lab.document.edit(name, change(world))
                return True
        return False


def _text_of(number: float | str) -> str:
    if term := term_in(number):
        return term.typeset
    return number if isinstance(number, str) else short(number, 6)
