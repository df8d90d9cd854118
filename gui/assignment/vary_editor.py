"""Edit a lesson's `vary`, and see how many variants it gives."""

from contextlib import nullcontext
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QStackedWidget, QWidget

from ...model.analysis.sweep import title_of
from ...model.assignment.advice import about_slides
from ...model.assignment.variants import Variants, count_in_words
from ...model.basics.errors import InputError, located
from ...model.basics.numbers import short
from ...model.lesson.edits import with_vary
from ...model.lesson.lesson import Lesson
from ...model.lesson.typed_choices import choices_text, parse_choices
from ...model.lesson.vary import ORIENTATIONS, TURN, Choices, names_to_vary, orientations_for
from ...model.world import AnyWorld
from ..widgets.basics import Choice, column, describe, label, row, set_role

_HOW = "List each parameter's choices, as in “0.8, 0.9” or “0.5 to 0.9 by 0.05”."
_MOST_REMARKS = 2


class VaryEditor(QWidget):
    changed = Signal()

    def __init__(self, lesson: Lesson, world: str) -> None:
        super().__init__()
        self.lesson = lesson
        self.count: int | None = None  # of variants; `None` while something typed is refused
        self._pages: dict[str, _Page] = {}
        self._stack = QStackedWidget()
        shown = list(dict.fromkeys(slide.world for slide in lesson.slides))
        self._world = Choice("World", [(name[:60], name) for name in shown]).on_choice(self._show)
        self._world.choose(world)
        self._summary, self._remarks = label(role="strong", wrap=True), label(role="muted", wrap=True)
        top = [row(label("World"), self._world, None)] if len(shown) > 1 else []
        self.setLayout(column(*top, label(_HOW, "muted", wrap=True), self._stack, 6, self._summary, self._remarks))
        self._show(world)

    def _show(self, name: str) -> None:
        if name not in self._pages:
            page = self._pages[name] = _Page(self.lesson.worlds[name], self.lesson.vary.get(name, {}))
            page.changed.connect(self._refresh)
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self._pages[name])
        self._refresh()

    def _refresh(self) -> None:
        try:
            for name, page in self._pages.items():
                is_elsewhere = page is not self._stack.currentWidget()
                with located(name) if is_elsewhere else nullcontext():
                    self.lesson = with_vary(self.lesson, name, page.choices())
        except InputError as error:
            self.count = None
            self._summary.setText(str(error))
        else:
            self.count = Variants(self.lesson).count
            self._summary.setText(f"This gives {count_in_words(self.count)}.")
        set_role(self._summary, "warning" if self.count is None else "strong")
        self._remarks.setText("\n".join(list(about_slides(self.lesson))[:_MOST_REMARKS]))
        self._remarks.setVisible(bool(self._remarks.text()))
        self.changed.emit()


class _Page(QWidget):
    """The choices of one world."""

    changed = Signal()

    def __init__(self, world: AnyWorld, choices: Choices) -> None:
        super().__init__()
        self._given, self._values = choices, {each.name: each.value for each in world.sweepable()}
        self._fields: dict[str, QLineEdit] = {}
        self._turns: dict[str, QCheckBox] = {}
        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._more = Choice("Another parameter").on_choice(self._add_chosen)
        self._form.addRow("", self._more)
        for name in self._values:
            if name in choices or _is_usual(name, world):
                self._add(name)
        if TURN in names_to_vary(world):
            self._form.addRow("map", self._turn_boxes(world))
        self.setLayout(self._form)

    def choices(self) -> Choices:
        """What the file has stays in its order, so that to open the editor changes nothing."""
        typed: Choices = {name: self._typed(name) for name in self._fields}
        order = dict.fromkeys([*self._given.get(TURN, ()), *ORIENTATIONS])
        turns = tuple(turn for turn in order if turn in self._turns and self._turns[str(turn)].isChecked())
        if turns != ("none",) or self._given.get(TURN) == turns:
            typed = {**typed, TURN: turns}
        return {name: values for name, values in typed.items() if values}

    def _typed(self, name: str) -> tuple[Any, ...]:
        text, given = self._fields[name].text(), self._given.get(name, ())
        with located(title_of(name)):
            return given if text == choices_text(given) else parse_choices(text)

    def _add(self, name: str) -> None:
        field = QLineEdit(choices_text(self._given.get(name, ())), maxLength=100_000)
        field.setPlaceholderText(f"{short(self._values[name], 6)} for everyone")
        field.setCursorPosition(0)
        describe(field, f"Choices of {title_of(name)}")
        field.textEdited.connect(self.changed)
        self._form.insertRow(len(self._fields), title_of(name), field)
        self._fields[name] = field
        others = [(title_of(other), other) for other in self._values if other not in self._fields]
        self._more.offer([("Another parameter…", None), *others])
        self._form.setRowVisible(self._more, bool(others))

    def _add_chosen(self, name: str | None) -> None:
        if name:
            self._add(name)
            self._fields[name].setFocus()

    def _turn_boxes(self, world: AnyWorld) -> QGridLayout:
        boxes = QGridLayout()
        boxes.setHorizontalSpacing(14)
        for number, turn in enumerate(orientations_for(world)):
            box = self._turns[turn] = QCheckBox(ORIENTATIONS[turn].title)
            box.setChecked(turn in self._given.get(TURN, ("none",)))
            box.toggled.connect(self.changed)
            boxes.addWidget(box, number % 4, number // 4)
        return boxes


def _is_usual(name: str, world: AnyWorld) -> bool:
    group, _, member = name.partition(".")
    if group == "rewards":
        return member == "step" or world.uses_reward(member)
    return group != "slip" or member == "forward"
