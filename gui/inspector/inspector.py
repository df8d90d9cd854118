"""Why a state has its value. It follows the pointer, unless a cell is pinned or a backup is on show."""

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QTextBrowser, QWidget

from ...model.analysis.bellman import Backup
from ...model.analysis.figures import Figures
from ...model.picture.side_by_side import pane_scenes
from ...model.view.explaining import place_title, state_at
from ...model.view.layering import absence_at
from ...model.view.settings import ChosenAction, InspectorPage, InspectorSettings
from ...model.world.kinds import UNOCCUPIED
from ...model.world.layer import Layer
from ...model.world.policies import StateKey
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import Button, Line, column, describe, label, plain_tip, row, scrolling
from .cell_settings import CellSettings
from .diagram_page import DiagramPage
from .equations import dynamics_html, equations_html
from .export_button import ExportButton
from .q_bars import QBars


class Inspector(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._state: int | None = None
        self.title, self.value = Line("strong"), label(role="strong")
        self.unpin = Button("Unpin", "Follow the pointer again (Esc)", lambda: lab.stage.select(None), role="")
        self.unpin.with_icon(lab.styling, "pin")
        self.hint = label(role="muted", wrap=True)
        self.layer = Line("muted")
        self._instead: Layer | None = None  # one on which the agent can be at the place
        self.elsewhere = Button("Show a layer where it can be", pressed=self._show_elsewhere)
        self.elsewhere.hide()
        self.bars = QBars(lab.styling)
        self.bars.chosen.connect(self._choose)
        self.equation, self.outcomes = QTextBrowser(), QTextBrowser()
        describe(self.equation, "Bellman equations", "The Bellman equations with this state's numbers")
        describe(self.outcomes, "Outcomes", "What the chosen action can lead to")
        self._diagram_page = DiagramPage(lab, large=False)
        self.diagram = self._diagram_page.diagram
        self.export = ExportButton(lab)
        self._view: ViewPart[InspectorSettings] = ViewPart(lab.view, "inspector")
        self.settings = CellSettings(lab)
        self.tabs = QTabWidget(documentMode=True, usesScrollButtons=False)
        self.tabs.tabBar().setDrawBase(False)
        describe(self.tabs.tabBar(), "Inspector pages")
        self._settings_page = scrolling(self.settings)
        self._pages: dict[InspectorPage, QWidget] = {
            "equation": self.equation,
            "outcomes": self.outcomes,
            "diagram": self._diagram_page,
            "cell": self._settings_page,
        }
        for name, page in self._pages.items():
            self.tabs.addTab(page, name.capitalize())
        self.tabs.currentChanged.connect(lambda index: self._view.change(page=list(self._pages)[index]))
        self._view.watch(lambda: self.tabs.setCurrentWidget(self._pages[self._view.value.page]), "page")
        self.value.setTextFormat(Qt.TextFormat.RichText)
        self.value.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title.setMinimumHeight(max(self.unpin.sizeHint().height(), self.export.sizeHint().height()))
        header = row(self.title, self.value, self.unpin, self.export)
        parts = (header, self.layer, self.hint, self.elsewhere, self.bars, self.tabs)
        self.setLayout(column(*parts, spacing=3, margins=(12, 5, 10, 4)))
        lab.pointer.changed.connect(self._show)
        self._drawn: tuple[object, ...] = ()

    @property
    def pending(self) -> bool:
        return self._lab.pointer.pending

    def show_settings(self) -> None:
        self._view.change(page="cell")

    def showEvent(self, event: QShowEvent) -> None:
        self._lab.pointer.schedule()

    @Slot(int)
    def _choose(self, action: int) -> None:
        problem = self._lab.stage.scene.problem
        if problem and self._state is not None:
            self._view.change(choice=ChosenAction(problem.states.key(self._state), problem.mdp.actions[action]))
            self._show()

    @Slot()
    def _show(self) -> None:
        if not self.isVisible():
            return
        stage, figures = self._lab.stage, self._lab.stage.scene.figures
        key = self._lab.pointer.key()
        if self._view.value.page == "cell" and stage.scene.marks.current is None:
            key = stage.pinned  # only a selected cell can be edited
        drawn = (stage.inspected, key, stage.selection, self._view.value)
        if drawn == self._drawn:
            return
        self._drawn = drawn
        self.tabs.setTabVisible(self.tabs.indexOf(self._settings_page), self._lab.document.grid is not None)
        self.unpin.setVisible(stage.pinned is not None)
        self._state = self._instead = None
        title, hint = "Inspector", "Point at a state to see why it has its value."
        if self._lab.pointer.waits_for_a_click:
            hint = "This slide has its values off. Click a state to see its value all the same."
        if key is not None:
            title, hint = self._describe(key, figures)
        self.title.say(title)
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint) and self._view.value.page != "cell")
        self._show_layer()
        self._show_figures(figures, self._state)

    def _show_layer(self) -> None:
        scene, is_editing = self._lab.stage.inspected, self._view.value.page == "cell"
        words = scene.layer.title(scene.world)
        self.layer.say("The same on every layer" if words and not scene.figures_go_by_layer else words)
        self.layer.setVisible(bool(self.layer.text()) and self._state is not None and not is_editing)
        self.elsewhere.setVisible(self._instead is not None and not is_editing)
        if self._instead:
            self.elsewhere.setToolTip(plain_tip(self._instead.title(scene.world)))

    def _show_elsewhere(self) -> None:
        """The place is pinned, so that it stays in the inspector."""
        stage, key, instead = self._lab.stage, self._lab.pointer.key(), self._instead
        if instead:
            self._lab.layers.show(
                instead, pane_scenes(stage.scene).index(stage.inspected) if stage.inspected.is_a_pane else None
            )
            stage.select(key)

    def _show_figures(self, figures: Figures | None, state: int | None) -> None:
        page = self._view.value.page
        value_text, can_explain = "", False
        if figures and state is not None:
            if not np.isnan(figures.values[state]):
                notation = self._lab.view.value.notation
                value = notation.figure(figures.values[state], figures.decimals)
                value_text = f"{notation.v(figures.subscript).html} = {value}"
            can_explain = bool(figures.problem.mdp.acting[state]) and figures.has_q(state)
        self.value.setText(value_text)
        # The diagram needs the room, and has every Q in it.
        is_cramped = (
            page == "diagram" and not self._view.value.large and self.height() < 40 * self.fontInfo().pixelSize()
        )
        self.bars.setVisible(can_explain and page != "cell" and not is_cramped)
        self.export.setVisible(can_explain and page != "cell")
        if can_explain:
            self._explain(self._lab.pointer.backup())
        else:
            self.equation.clear()
            self.outcomes.clear()

    def _describe(self, key: StateKey, figures: Figures | None) -> tuple[str, str]:
        """A title and a hint. This also finds the state, if there is one to explain."""
        stage, solver, world = self._lab.stage, self._lab.solver, self._lab.document.grid
        title = place_title(world, key)
        if world and not isinstance(key, str):
            if stage.selection and stage.selection.shape != (1, 1) and self._view.value.page == "cell":
                return "{} × {} cells".format(*stage.selection.shape), ""
            if world.kind(key) in UNOCCUPIED:
                return title, f"The agent is never on a {world.kind(key).noun}, so it has no value."
        state = state_at(stage.inspected, key)
        if figures and state is None and not solver.overdue:
            reason, self._instead = absence_at(stage.inspected, key)
            return title, reason
        if stage.hides(key):
            return title, "Hidden. Click it to reveal the answer."
        if figures is None or state is None or solver.overdue:
            return title, "There are no values." if solver.trouble else "Solving…"
        self._state = state
        hint = stage.display.hint(state)
        if not hint and figures.problem.mdp.acting[state] and not figures.has_q(state):
            hint = "This learner keeps no Q. Its own update is written out in the Learn tab."
        return title, hint

    def _explain(self, backup: Backup) -> None:
        page = self.tabs.currentWidget()
        self.bars.show_backup(backup)
        if isinstance(page, QTextBrowser):
            write = equations_html if page is self.equation else dynamics_html
            scrolled = page.verticalScrollBar().value()
            page.setHtml(write(backup, self._lab.styling.theme))
            page.verticalScrollBar().setValue(scrolled)
