"""The bar above a world that has layers: it says which is on show, and lets the user choose another."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...model.view.layering import absence_of_layer
from ...model.world import as_grid
from ...model.world.limits import MAX_STEPS
from ..lab import Lab
from ..widgets.basics import Button, Line, Slider, describe, holding, label, row, set_role
from ..widgets.number_field import NumberField
from ..widgets.shedding import Shedding
from .items import ItemSwitches


class LayerBar(QWidget):
    def __init__(self, lab: Lab, is_painting: Callable[[], bool]) -> None:
        super().__init__()
        self._lab, self._is_painting = lab, is_painting
        choice = self._choice = lab.layers
        self.setObjectName("layers")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.line = Line("strong")
        self.line.setAccessibleName("Layer on show")
        self.line.setMinimumWidth(150)
        self.nearest = Button("Nearest", pressed=self._show_nearest)
        self.items = ItemSwitches(choice.hold)
        self.slider = Slider("Steps left", 1, "How many steps the agent has left ([ and ])")
        self.slider.setMinimum(1)
        self.slider.setMinimumWidth(90)
        self.slider.setMaximumWidth(150)
        self.slider.valueChanged.connect(self._show_steps)
        self.steps = NumberField(
            "Number of steps left", "", self._show_steps, value=1, bounds=(1, MAX_STEPS), whole=True, digits=3
        )
        steps_label = label("Steps left", "muted")
        self._time = holding(row(steps_label, self.slider, self.steps, spacing=4))
        self.follow = Button("Follow", "During an episode, show the agent's layer").checkable()
        self.follow.clicked.connect(choice.set_following)
        self.side_by_side = Button("Side by side", "Compare layers: the same cell, and another best action (\\)")
        self.side_by_side.checkable().clicked.connect(choice.set_side_by_side)
        self.add, self.remove = Button("", pressed=choice.add_pane), Button("", pressed=choice.remove_pane)
        describe(self.add, "Add a layer")
        describe(self.remove, "Remove this layer")
        self.add.with_icon(lab.styling, "plus")
        self.remove.with_icon(lab.styling, "minus")
        self.follow.with_icon(lab.styling, "follow", beside_text=True)
        self.side_by_side.with_icon(lab.styling, "side-by-side", beside_text=True)
        choosers = (self.nearest, self.items, 4, self._time, 4)
        switches = (self.follow, self.side_by_side, self.add, self.remove)
        layout = row(self.line, *choosers, *switches, spacing=4, margins=(12, 0, 8, 2))
        layout.setStretch(0, 1)
        layout.insertStretch(1)  # for when the words have had to go
        self.setLayout(layout)
        Shedding(self, (self.follow,), (steps_label,), (self.side_by_side,), (self.slider,), (self.line,))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()
        for signal in (lab.stage.changed, lab.document.lesson_changed):
            signal.connect(self.refresh)

    @Slot()
    def refresh(self) -> None:
        """It waits for the end of a stroke to come or go, or the cells would move under the brush."""
        if not self._is_painting():
            self.setVisible(self._choice.is_offered)
        if self._choice.is_offered:
            self._show_words()
            self._show_controls()

    def _show_words(self) -> None:
        stage, scene = self._lab.stage, self._lab.stage.scene
        words, absence = scene.layer.title(scene.world), absence_of_layer(scene)
        is_followed = stage.display.followed_state(stage.showing) is not None
        if absence:
            words = absence.reason  # the switches beside it say which layer, and there is no room for both
            nearest = absence.instead.in_words(scene.world) if absence.instead else ""
            describe(self.nearest, "Nearest", f"Show the nearest layer that can occur: {nearest}")
        elif is_followed and stage.crowd and not stage.crowd.step.followed and scene.grid and scene.grid.has_items:
            words = f"Most agents: {scene.layer.in_words(scene.world)}"
        self.line.say(words)
        set_role(self.line, "warning" if absence else "notice" if is_followed else "strong")
        self.nearest.setVisible(absence is not None)

    def _show_controls(self) -> None:
        choice, world = self._choice, self._lab.document.world
        self.items.show_layer(choice.shown, as_grid(world), self._lab.styling.theme)
        self._time.setVisible(world.horizon is not None)
        if world.horizon is not None:
            steps = choice.shown.fitted_to(world).steps_in(world) or 0
            self.slider.show_range(world.horizon, steps)
            self.slider.setPageStep(max(world.horizon // 10, 1))
            self.steps.show_number(steps)
        for control in (self.items, self._time):
            control.setEnabled(choice.can_choose)
        self.follow.setChecked(self._lab.view.value.follows_agent)
        self.side_by_side.setEnabled(choice.can_stand_side_by_side)
        self.side_by_side.setChecked(choice.is_side_by_side)
        self.add.setEnabled(choice.can_add)
        for button in (self.add, self.remove):
            button.setVisible(choice.is_side_by_side)

    def _show_steps(self, steps: float) -> None:
        self._choice.show(replace(self._choice.shown, steps_left=int(steps)))
        self.refresh()  # more than the horizon may have been typed

    def _show_nearest(self) -> None:
        absence = absence_of_layer(self._lab.stage.scene)
        if absence and absence.instead:
            self._choice.show(absence.instead)
