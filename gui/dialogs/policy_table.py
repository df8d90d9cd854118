"""The whole table π(a|s), to read or to type into."""

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QDialog

from ...model.analysis.figures import Figures
from ...model.basics.arrays import Ints
from ...model.basics.errors import InputError
from ...model.basics.notation import PLAIN
from ...model.basics.numbers import parse_number, short
from ...model.policies.tables import as_on_layer, as_own
from ...model.world.chances import Chance, as_typed
from ...model.world.layer import BEGINNING
from ...model.world.policy_edits import Row, add_policy, rebalanced, row_of, set_rows, shared
from ..lab import Lab
from ..widgets.basics import column, label, set_role
from ..widgets.tables import EditableRows, Table

_TITLE = "Policy table π(a | s)"
_SHARED_COMMANDS = ("Save", "Save As", "Undo", "Redo", "Quit")
_HELP = "Type a chance, such as 0.5 or 1/3. The rest of its row makes room, sparing what you have just typed."


class PolicyTable(QDialog):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab.window)
        self._lab = lab
        self._figures: Figures | None = None
        self._notation, self._layer = PLAIN, BEGINNING
        self._states: Ints = np.zeros(0, np.int64)
        self._typed: tuple[int, list[str]] = (-1, [])  # the latest row, and its actions that were typed
        self.setWindowTitle(_TITLE)
        self.table = Table("Policy table", EditableRows(self._can_type, self._type))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.setTabKeyNavigation(True)
        self.table.selectionModel().currentRowChanged.connect(lambda index: self._point(index.row()))
        self.message = label(_HELP, "muted", wrap=True)
        self.setLayout(column(self.message, self.table, margins=(12, 12, 12, 12)))
        # This is a window of its own, which the main one's shortcuts do not reach.
        self.addActions([action for action in lab.window.actions() if action.objectName() in _SHARED_COMMANDS])
        self.resize(460, 440)
        lab.stage.changed.connect(self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    @Slot()
    def _fill(self) -> None:
        figures, notation = self._lab.stage.display.chosen_policy, self._lab.view.value.notation
        layer = self._lab.stage.scene.layer
        if not self.isVisible() or (figures, notation, layer) == (self._figures, self._notation, self._layer):
            return
        self._figures, self._notation, self._layer = figures, notation, layer
        words = "" if self._own else layer.in_words(self._lab.document.world)
        self.setWindowTitle(f"{_TITLE}, with {words}" if words else _TITLE)
        self._say(_HELP if figures else "There is no policy on show.", "muted")
        if figures is None:
            self.table.rows.fill((), 0, self._texts)
            return
        states = figures.problem.states
        # One's own policy is the same on every layer, so it has a row for every place.
        layout = (
            states.one_at_each_place(figures.problem.mdp) if self._own else states.layout(states.near(layer))
        ).ravel()
        self._states = layout[(layout >= 0) & figures.problem.mdp.acting[layout]]
        self.table.rows.fill(("state", *figures.problem.action_names(notation)), len(self._states), self._texts)

    @property
    def _own(self) -> bool:
        return self._lab.document.world.policy.kind is None

    def _row(self, line: int) -> Row:
        """The chances of a line's offered actions: as they were typed, where that is known."""
        assert self._figures
        problem, state, world = self._figures.problem, int(self._states[line]), self._lab.document.world
        offered = [name for name, on in zip(problem.mdp.actions, problem.mdp.offered[state], strict=True) if on]
        typed = row_of(world.own_policy(world.policy.name), problem.states.key(state))
        if typed and typed.keys() <= set(offered):
            return {name: typed.get(name, 0) for name in offered}
        table = dict(zip(problem.mdp.actions, self._figures.table[state].tolist(), strict=True))
        even = len({table[name] for name in offered}) == 1
        return shared(offered) if even else {name: float(f"{table[name]:.12g}") for name in offered}

    def _texts(self, line: int) -> list[str]:
        assert self._figures
        problem, chances = self._figures.problem, self._row(line)
        texts = (_text(chances[name]) if name in chances else "" for name in problem.mdp.actions)
        return [problem.states.place_name(int(self._states[line])), *texts]

    def _can_type(self, line: int, place: int) -> bool:
        return bool(place and self._figures and self._figures.problem.mdp.offered[self._states[line], place - 1])

    def _type(self, line: int, place: int, text: str) -> bool:
        figures, world = self._figures, self._lab.document.world
        if figures is None or line >= len(self._states):
            return False
        action = figures.problem.mdp.actions[place - 1]
        spared = self._typed[1] if self._typed[0] == line else []
        try:
            number = parse_number(text)
            chances = rebalanced(self._row(line), action, as_typed(number), spared)
            if not self._own:
                table = as_on_layer(figures.problem, figures.table, figures.problem.states.near(self._layer))
                world = add_policy(world, as_own(figures.problem, table, "My policy"))
            key = figures.problem.states.key(int(self._states[line]))
            self._lab.document.edit("type policy", set_rows(world, [(key, chances)]))
        except InputError as error:
            state = figures.problem.states.place_name(int(self._states[line]))
            self._say(f"{state}, {figures.problem.action_names(self._notation)[place - 1]}: {error}.", "warning")
            return False
        self._typed = (line, [*spared, action])
        self._say(_HELP, "muted")
        return True

    def _say(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)

    def _point(self, line: int) -> None:
        if self._figures and 0 <= line < len(self._states):
            key = self._figures.problem.states.key(int(self._states[line]))
            if self._lab.document.world.contains(key):
                self._lab.stage.select(key)


def _text(chance: Chance) -> str:
    return chance if isinstance(chance, str) else short(chance)
