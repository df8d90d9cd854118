"""The editable table of a table world."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QAbstractItemView, QWidget

from ...model.numbers import parse_number, short
from ...model.world import TableWorld, table_edits
from ...model.world.chances import as_typed
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, column, label, row
from ..widgets.tables import EditableRows, Table

_COLUMNS = {
    "from": "The state. Type a new name to make a new one.",
    "action": "An action that it offers",
    "to": "The next state. One with no actions of its own is terminal.",
    "p": "The chance; the action's other outcomes make room",
    "reward": "What this outcome pays",
    "start": "The weight of starting in the first state. With none at all, any state will do.",
}


class Transitions(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._typed: tuple[int, ...] = ()  # the rows whose chances were typed last
        self.table = Table("Transitions", EditableRows(lambda line, place: True, self._type))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.rows.tips = list(_COLUMNS.values())
        self.table.rows.fill(list(_COLUMNS), 0, lambda _: ())
        for section, widest in ((3, "0.00"), (4, "reward"), (5, "0.000")):
            self.table.fix_width(section, widest)
        self.add = Button("Add row", "Add a transition at the end", self._add)
        self.remove = Button("Remove row", "Remove the current transition", self._remove)
        heading = row(label("Transitions", "heading"), STRETCH, self.add, self.remove, spacing=4)
        self.setLayout(column(heading, self.table, margins=(10, 8, 10, 4)))
        self.setMinimumWidth(28 * self.fontInfo().pixelSize())
        lab.document.changed.connect(self._fill)

    @property
    def _line(self) -> int:
        line = self.table.currentIndex().row()
        return line if line >= 0 else self.table.rows.rowCount() - 1

    @Slot()
    def _fill(self) -> None:
        world = self._lab.document.world
        entries, start = (world.transitions, world.start) if isinstance(world, TableWorld) else ((), {})

        def texts(line: int) -> list[str]:
            entry = entries[line]
            numbers = (entry.p, entry.reward, start.get(entry.source, ""))
            shown = (number if isinstance(number, str) else short(number, 6) for number in numbers)
            return [entry.source, entry.action, entry.to, *shown]

        self.table.rows.fill(list(_COLUMNS), len(entries), texts)
        self.remove.setEnabled(len(entries) > 1)

    def _type(self, line: int, place: int, text: str) -> None:
        def typed(world: TableWorld) -> TableWorld:
            if place < 3:
                return table_edits.change_entry(world, line, **{("source", "action", "to")[place]: text.strip()})
            number = parse_number(text.strip() or "0")
            if place == 3:
                spared, self._typed = self._typed, (*self._typed[-8:], line)
                changed = table_edits.set_chance(world, line, as_typed(number), spared)
                if len(changed.transitions) > len(world.transitions):
                    self._lab.notify("A new row has the rest of this action's chance: say where that leads.")
                return changed
            if place == 4:
                return table_edits.change_entry(world, line, reward=float(number))
            return table_edits.set_start_weight(world, world.transitions[line].source, float(number))

        self._edit("edit transition", typed)

    def _add(self) -> None:
        self._edit("add transition", table_edits.add_entry)
        self.table.setCurrentIndex(self.table.rows.index(self.table.rows.rowCount() - 1, 0))
        self._lab.notify("Type along the new row, with Tab between its cells.")
        self.table.setFocus()

    def _remove(self) -> None:
        line, self._typed = self._line, ()
        self._edit("remove transition", lambda world: table_edits.remove_entry(world, line))

    def _edit(self, name: str, change: Callable[[TableWorld], TableWorld]) -> None:
        if isinstance(world := self._lab.document.world, TableWorld):
            with self._lab.document.refusing():
                self._lab.document.edit(name, change(world))
