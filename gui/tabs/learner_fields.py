"""The choice of a learner, and a field for each of its settings. All of them come from the registry."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from ...model.learning import Algorithm, Setting, all_algorithms, all_settings
from ...model.learning.setting import DECAY, INITIAL, OF_EVERY_TRAINING, SEED, TIMESTEPS
from ...model.view.learner_choice import by_purpose, for_another, matters, symbol_of
from ...model.view.settings import LearnSettings
from ..document import Document
from ..view_state import ViewPart
from ..widgets.basics import STRETCH, Button, Choice, holding, label, row
from ..widgets.number_field import NumberField

_MOST_FIELDS = 7
_RARE = (TIMESTEPS, DECAY, INITIAL, SEED)  # while they have their defaults, these fold away in turn to make room


class LearnerFields(QWidget):
    def __init__(self, view: ViewPart[LearnSettings], document: Document) -> None:
        super().__init__()
        self._view, self._document = view, document
        self.algorithm = _learner_choice().on_choice(self._choose)
        self.fields: dict[str, NumberField] = {}
        self.symbols: dict[Setting, QLabel] = {}
        self._labelled: dict[str, QWidget] = {}
        for setting in sorted(all_settings(), key=lambda setting: (setting in OF_EVERY_TRAINING, setting is DECAY)):
            field = self.fields[setting.name] = self._field_for(setting)
            symbol = self.symbols[setting] = label(setting.symbol, "muted")
            self._labelled[setting.name] = holding(row(4, symbol, field, spacing=3))
        self.more = Button("More", "Show the settings that are folded away", self._show, role="fold").checkable()
        hint = "The learner sees only where it is: not what it has taken, the steps left or the boxes"
        self.cell_only = Button("Cell only", hint, self._set_cell_only).checkable()
        self.setLayout(row(self.algorithm, self.cell_only, *self._labelled.values(), self.more, STRETCH, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # it never widens the window
        view.watch(self._show, "learner", "mode", "varied", "estimates_q")
        document.changed.connect(self._follow_world)
        self._show()

    def _field_for(self, setting: Setting) -> NumberField:
        take = partial(self._set, setting.name)
        learners_own = (own for algorithm in all_algorithms() for own in algorithm.accepted_settings)
        can_be_left_open = any(own.name == setting.name and own.default is None for own in learners_own)
        field = NumberField(
            f"Learning {setting.name}",
            setting.meaning[0].upper() + setting.meaning[1:],
            take,
            bounds=setting.bounds,
            whole=setting.whole,
            digits=setting.digits,
            cleared=take if can_be_left_open else None,
        )
        field.setPlaceholderText("auto" if can_be_left_open else "")
        return field

    def _choose(self, algorithm: Algorithm) -> None:
        self._view.set(self._view.value.with_learner(for_another(self._view.value.learner, algorithm)))

    def _set(self, name: str, number: float | None = None) -> None:
        self._view.set(self._view.value.with_learner(self._view.value.learner.changed(**{name: number})))

    def _set_cell_only(self) -> None:
        learner = self._view.value.learner.seeing_only_its_cell(self.cell_only.isChecked())
        self._view.set(self._view.value.with_learner(learner))

    @property
    def _offers_cell_only(self) -> bool:
        return self._document.world.remembers and self._view.value.mode != "given"

    @Slot()
    def _follow_world(self) -> None:
        if self.cell_only.isHidden() == self._offers_cell_only:
            self._show()

    def _show(self) -> None:
        learner, most_fields = self._view.value.learner, _MOST_FIELDS - self._offers_cell_only
        self.cell_only.setVisible(self._offers_cell_only)
        self.cell_only.setChecked(learner.cell_only)
        self.algorithm.choose(learner.algorithm)
        self.algorithm.setVisible(self._view.value.mode != "given")  # there all the methods stand side by side
        used = {name for name in self.fields if matters(name, self._view.value)}
        used -= {"episodes"} if learner.timesteps else set()
        defaults = {setting.name: setting.default for setting in learner.algorithm.accepted_settings}
        rare = [each.name for each in _RARE if each.name in used and learner.values[each.name] == defaults[each.name]]
        folded = rare[: max(len(used) - most_fields, TIMESTEPS.name in rare)]
        shown = used - set(folded)
        takes_turns = self.more.isChecked() and len(used) > most_fields + 1  # there is no room for all at once
        if self.more.isChecked():
            shown = {*folded, *used & {each.name for each in OF_EVERY_TRAINING}} if takes_turns else used
        self.more.setText("Back" if self.more.isChecked() else "More")
        self.more.setVisible(bool(folded) or takes_turns)
        for setting, symbol in self.symbols.items():
            symbol.setText(symbol_of(setting, self._view.value))
        for name, field in self.fields.items():
            field.show_number(learner.values.get(name))
            self._labelled[name].setVisible(name in shown)


def _learner_choice() -> Choice:
    """With a heading, which cannot be chosen, over each group."""
    options: list[tuple[str, Algorithm | None]] = []
    for purpose, algorithms in by_purpose().items():
        options += [(purpose, None), *((algorithm.label, algorithm) for algorithm in algorithms)]
    choice = Choice("Learner", options, "Those that predict learn the chosen policy's values. The rest learn a policy.")
    choice.setMaxVisibleItems(len(options))
    items = choice.model()
    assert isinstance(items, QStandardItemModel)
    for index, (_, algorithm) in enumerate(options):
        if algorithm is None:
            heading, font = items.item(index), items.item(index).font()
            font.setBold(True)
            heading.setFont(font)
            heading.setEnabled(False)
    return choice
