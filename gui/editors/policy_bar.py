"""Choose the policy that everything follows, and look after one's own."""

from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QComboBox, QInputDialog, QWidget

from ...model.basics.errors import InputError
from ...model.picture.scene import Overlay
from ...model.policies.tables import as_on_layer, as_own
from ...model.world import OwnPolicy, PolicyChoice, PolicyKind
from ...model.world.policy_edits import add_policy, change_policy
from ..canvas.toolbox import Toolbox
from ..dialogs.policy_table import PolicyTable
from ..lab import Lab
from ..widgets.basics import Choice, ask, label, row
from ..widgets.number_field import NumberField

TITLES = {
    PolicyKind.OPTIMAL: "Optimal",
    PolicyKind.UNIFORM: "Uniform",
    PolicyKind.EPSILON_GREEDY: "ε-greedy",
    PolicyKind.SOFTMAX: "Softmax",
    PolicyKind.BEST_NEIGHBOUR: "Best neighbour",
}
_NEW, _WATCHED = object(), object()


class PolicyBar(QWidget):
    def __init__(self, lab: Lab, toolbox: Toolbox, labelled: bool = True) -> None:
        super().__init__()
        self._lab, self._document, self._toolbox = lab, lab.document, toolbox
        self.table: PolicyTable | None = None
        self.choice = Choice("Chosen policy", tip="The policy that values, arrows, rollouts and statistics follow")
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.setMinimumContentsLength(11)
        self.choice.on_choice(self._choose)
        self._symbol = label()
        self.parameter = NumberField("Policy parameter", "", self._tune, digits=4)
        self.setLayout(row(label("Policy" if labelled else "", "muted"), self.choice, self._symbol, self.parameter))
        lab.document.changed.connect(self._show)
        lab.stage.changed.connect(self._follow_file)
        self._show()

    def new_policy(self) -> None:
        with self._document.refusing():
            self._document.edit("add policy", add_policy(self._document.world, OwnPolicy("My policy")))
        self._lab.view.set(self._lab.view.value.with_overlay(Overlay.POLICY, True))
        if self._document.grid and not self._toolbox.is_locked:
            self._toolbox.use(self._toolbox.arrows)
            self._lab.notify("Drag along a route, or click the side of a cell. Cells with no arrow act at random.")
        else:
            self.show_table()

    def copy_policy(self) -> None:
        """Keep the policy on show, whatever it comes from, as one's own."""
        if figures := self._lab.stage.scene.figures:
            with self._document.refusing():
                table = as_on_layer(figures.problem, figures.table, self._lab.stage.scene.near)
                own = as_own(figures.problem, table, "Copied policy")
                self._document.edit("copy policy", add_policy(self._document.world, own))
                if (table != figures.table).any():
                    self._lab.notify("Your own policy goes by place alone, so it does on every layer what was on show.")

    def rename_policy(self) -> None:
        world = self._document.world
        if own := world.own_policy(world.policy.name):
            name, accepted = QInputDialog.getText(self, "Rename Policy", "Name", text=own.name)
            try:
                if accepted:
                    self._document.edit("rename policy", change_policy(world, replace(own, name=name.strip())))
            except InputError as error:
                ask(self, "The policy cannot have that name.", str(error))

    def delete_policy(self) -> None:
        self._document.edit("delete policy", change_policy(self._document.world, None))

    def show_table(self) -> None:
        self.table = self.table or PolicyTable(self._lab)
        self.table.show()
        self.table.raise_()

    def _choose(self, name: object) -> None:
        if name is _WATCHED:
            return
        if self._lab.stage.shows_watched_file:
            self._lab.watcher.stop()
        if name is _NEW:
            self.new_policy()
        elif name != self._document.world.policy.name:
            self._document.set("choose policy", policy=PolicyChoice(str(name)))

    def _tune(self, parameter: float) -> None:
        self._document.set("tune policy", policy=replace(self._document.world.policy, parameter=parameter))

    @Slot()
    def _follow_file(self) -> None:
        if self._lab.stage.shows_watched_file != (self.choice.value is _WATCHED):
            self._show()

    @Slot()
    def _show(self) -> None:
        world = self._document.world
        built_in = [(title, str(kind)) for kind, title in TITLES.items()]
        watched = [("Watched file", _WATCHED)] if self._lab.stage.shows_watched_file else []
        self.choice.offer([*watched, *built_in, *((own.name, own.name) for own in world.policies), ("Your own…", _NEW)])
        self.choice.choose(_WATCHED if watched else world.policy.name)
        self.parameter.show_value(world.policy.parameter)
        soft = world.policy.kind is PolicyKind.SOFTMAX
        self._symbol.setText("τ" if soft else "ε")
        self.parameter.setToolTip(
            "The temperature: higher is more random" if soft else "The chance of acting at random"
        )
        for widget in (self._symbol, self.parameter):
            widget.setVisible(world.policy.parameter is not None and not watched)
