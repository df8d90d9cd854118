"""What the fields of every kind of question have in common."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QLayout, QWidget

from ....model.mdp import Problem
from ....model.picture.asked import Asked
from ....model.picture.scene import Playhead, Scene
from ....model.questions.question import Pointers
from ....model.view.view import TabName, View
from ....model.world.policies import StateKey
from ...lab import Lab
from ...widgets.basics import Choice, label
from ...widgets.number_field import NumberField

Keys = dict[str, Any]  # of a question, as its file has them


class InSight(NamedTuple):
    """What was on show when the dialog was opened. A new question begins from it."""

    problem: Problem
    view: View
    playhead: Playhead | None

    @property
    def acting_place(self) -> StateKey:
        """The pinned place if the agent acts there, and otherwise a start."""
        mdp, states, pinned = self.problem.mdp, self.problem.states, self.view.pinned
        state = None if pinned is None else states.find(pinned)
        if state is None or not mdp.acting[state]:
            state = int(((mdp.start + 1 + 2 * states.in_layout()) * mdp.acting).argmax())
        return states.key(state)

    @property
    def selected(self) -> list[StateKey]:
        """Those in which the agent decides."""
        states, box = self.problem.states, self.view.selection
        if box is None:
            pinned = [] if self.view.pinned is None else [states.place(self.view.pinned)]
            found = states.layout().ravel()[[place for place in pinned if place >= 0]]
        else:
            found = states.layout()[box.slices].ravel()
        return [states.key(state) for state in found[(found >= 0) & states.has_a_choice(self.problem.mdp)[found]]]

    @property
    def has_an_episode(self) -> bool:
        """Whether Rollout has shown some steps in this very world, from the first layer as a question's episode is."""
        head = self.playhead
        if head is None or self.view.tab is not TabName.ROLLOUT:
            return False
        is_from_the_beginning = head.problem.states.alike(int(head.episode.states[0]), None)
        return head.step > 0 and is_from_the_beginning and head.problem.world.same_dynamics(self.problem.world)

    def actions_at(self, place: StateKey) -> list[str]:
        mdp, state = self.problem.mdp, self.problem.states.find(place)
        return (
            []
            if state is None
            else [name for name, offered in zip(mdp.actions, mdp.offered[state], strict=True) if offered]
        )


class Fields(QWidget):
    """Each control changes its own key, so a key that has none stays as the question had it."""

    changed = Signal()

    def __init__(self, lab: Lab, in_sight: InSight, keys: Keys | None) -> None:
        super().__init__()
        self.lab, self.in_sight, self.problem = lab, in_sight, in_sight.problem
        self.form = form_of_fields()
        self.setLayout(self.form)
        self.keys = keys or self.suggested()
        self.lay_out()
        self.show_keys()

    def suggested(self) -> Keys:
        return {}

    def lay_out(self) -> None:
        """Make the controls."""

    def show_keys(self) -> None:
        """Bring up to date those controls that depend on others, or on the picture."""

    @property
    def hint(self) -> str:
        """What a click on the picture does."""
        return ""

    @property
    def awaited(self) -> str:
        """What has still to happen before there is a question."""
        return ""

    def pick(self, place: StateKey) -> None:
        """A click on the picture."""

    def content(self) -> Keys:
        return {key: value for key, value in self.keys.items() if value is not None}

    def change(self, **keys: Any) -> None:
        self.keys |= keys
        self.show_keys()
        self.changed.emit()

    @property
    def places(self) -> list[StateKey]:
        """Those of the key `at`, whether it has one or several."""
        at = self.keys.get("at") or []
        is_one = isinstance(at, str) or (bool(at) and isinstance(at[0], int))
        return [place_from(each) for each in ([at] if is_one else at)]

    def toggle(self, place: StateKey) -> None:
        places = self.places
        self.change(at=[as_json(each) for each in sorted({*places} ^ {place}, key=self.problem.states.place)])

    def pointed_out_in(self, scene: Scene) -> Scene:
        """A question that does not fit has no picture of its own, yet its places must be seen to be mended."""
        places = tuple(filter(self.problem.world.contains, self.places))
        return replace(scene, asked=Asked(self.problem, Pointers(places=places)))

    def name_of(self, place: StateKey) -> str:
        state = self.problem.states.find(place)
        return str(place) if state is None else self.problem.states.place_name(state)

    def add_row(self, title: str, field: QWidget | QLayout) -> None:
        self.form.addRow(self.title(title), field)

    def choice(self, key: str, name: str, options: Iterable[tuple[str, Any]], usual: Any = None) -> Choice:
        made = Choice(name, options).on_choice(lambda value: self.change(**{key: value}))
        made.choose(self.keys.get(key, usual))
        return made

    def bound(self, key: str, field: NumberField, usual: float | None = None) -> NumberField:
        """With no usual value, it may be left empty."""
        field.show_value(self.keys.get(key, usual))
        cleared = (lambda: self.change(**{key: None})) if usual is None else None
        field.on_edit(lambda value: self.change(**{key: value}), cleared)
        return field

    def in_tab_order(self) -> list[QWidget]:
        return list(_controls_of(self.form))

    @staticmethod
    def title(text: str) -> QLabel:
        """All are as wide, so that the fields line up from one form to the next."""
        made = label(text, "muted")
        made.setMinimumWidth(made.fontMetrics().horizontalAdvance("Least chance") + 4)
        return made


def form_of_fields() -> QFormLayout:
    form = QFormLayout(verticalSpacing=8, horizontalSpacing=8)
    form.setContentsMargins(0, 0, 0, 0)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
    return form


def as_a_sentence(cause: str) -> str:
    """A symbol such as γ or t keeps its case."""
    is_a_word = cause[:2].isalpha() or cause.startswith("a ")
    return f"{cause[:1].upper() if is_a_word else cause[:1]}{cause[1:].rstrip('.')}."


def as_json(place: StateKey) -> Any:
    return place if isinstance(place, str) else list(place)


def place_from(written: Any) -> StateKey:
    return written if isinstance(written, str) else (written[0], written[1])


def _controls_of(layout: QLayout) -> Iterable[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        widget = item.widget()
        if inner := item.layout() or (widget and widget.layout()):
            yield from _controls_of(inner)
        elif widget and widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            yield widget
