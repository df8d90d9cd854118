"""The table of an episode, with a row for each step that the class has seen."""

from PySide6.QtWidgets import QHeaderView

from ...model.basics.notation import Notation
from ...model.picture.scene import Playhead
from ...model.view.episode import Known
from ...model.view.episode_table import COLUMNS, StepRows, row_in_hand
from ..widgets.tables import Table


class StepTable(Table):
    def __init__(self) -> None:
        super().__init__("Steps of the episode")
        self._listed: object = None  # what it was last filled with
        self.rows.tips = list(COLUMNS.values())
        self.rows.fill(list(COLUMNS), 0, lambda index: ())
        self.fix_width(0, "00000")

    def list_steps(self, head: Playhead | None, known: Known, notation: Notation) -> None:
        listed = head and (head.problem, head.episode, known, notation)
        if listed != self._listed:
            self._listed = listed
            rows = head and StepRows(head, known, notation)
            self.rows.fill(list(COLUMNS), rows.count if rows else 0, rows.texts if rows else lambda _: ())
        if head:
            self._point_at(head)

    def fit_states(self, head: Playhead | None) -> None:
        """States that are told apart by more than their places need room."""
        if head and head.problem.world.remembers:
            # The last state to be found is among those that hold the most.
            self.fix_width(1, head.problem.brief_name(head.problem.mdp.size - 1)[:32] + "00")
        else:
            self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

    def _point_at(self, head: Playhead) -> None:
        still_to_come = head.step + 1 if head.at_end else head.step
        if self.rows.faint_from != still_to_come:
            self.rows.faint_from = still_to_come
            self.viewport().update()
        t = row_in_hand(head)
        if t >= 0:
            self.selectRow(t)
        else:
            self.clearSelection()
        for in_sight in (min(t + 1, self.rows.rowCount() - 1), max(t, 0)):  # G(t) is read beside G(t+1)
            self.scrollTo(self.rows.index(in_sight, 0))
