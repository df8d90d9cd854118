"""Renaming a table's state, action or parameter everywhere at once."""

from PySide6.QtWidgets import QLineEdit

from ...model.basics.errors import InputError
from ...model.basics.numbers import quoted
from ...model.lesson.renaming import Renaming
from ...model.world import TableWorld, as_table_world
from ...model.world.table_renaming import Named, check_new_name
from ..lab import Lab
from ..widgets.basics import column, describe, label
from .base import Dialog


class RenameDialog(Dialog):
    def __init__(self, lab: Lab, table: TableWorld, kind: Named, old: str) -> None:
        super().__init__(lab, f"Rename {kind.capitalize()}", "Rename")
        self._table, self._kind, self._old = table, kind, old
        self.field = QLineEdit(old)
        describe(self.field, "New name")
        self.field.selectAll()
        self.field.textChanged.connect(self._check)
        self.trouble = label(role="warning", wrap=True)
        self.trouble.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        where = "in the table and on its slides" if lab.document.lesson else "wherever it stands"
        self.lay_out(column(label(f"Rename {quoted(old)} {where}:", wrap=True), self.field, self.trouble))
        self.setMinimumWidth(26 * self.fontInfo().pixelSize())

    @property
    def name(self) -> str:
        return self.field.text().strip()

    def _check(self) -> None:
        try:
            check_new_name(self._table, self._kind, self._old, self.name)
            self.trouble.clear()
        except InputError as error:
            self.trouble.setText(f"{str(error)[0].upper()}{str(error)[1:]}.")
        self.ok.setEnabled(not self.trouble.text())


def ask_to_rename(lab: Lab, kind: Named, old: str) -> None:
    if table := as_table_world(lab.document.world):
        dialog = RenameDialog(lab, table, kind, old)
        if dialog.run() and dialog.name != old:
            rename(lab, kind, old, dialog.name)


def rename(lab: Lab, kind: Named, old: str, new: str | None) -> None:
    """With no new name, a parameter is removed. What is on show stays so, under the new name."""
    if table := as_table_world(lab.document.world):
        with lab.document.refusing():
            renaming = Renaming(table, kind, old, new)
            view = renaming.view(lab.view.heading_for)
            lab.document.rearrange(f"{'rename' if new else 'remove'} {kind}", renaming)
            if lab.document.world is not table:
                lab.view.restore(view)
