"""Why a state has its value. It follows the pointer, unless a cell is pinned or a backup is on show."""

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTabWidget, QTextBrowser, QWidget

from ...model.analysis.figures import Figures
from ...model.analysis.hints import state_hint
from ...model.basics.numbers import shared_decimals
from ...model.world import World
from ...model.world.kinds import UNOCCUPIED
from ...model.world.policies import StateKey
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, Line, column, describe, holding, label, row, scrolling
from .backup_diagram import BackupDiagram, backup_tree
from .cell_settings import CellSettings
from .equations import Writer, precise
from .q_bars import QBars


class Inspector(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._last: StateKey | None = None  # stays on show when the pointer leaves the canvas
        self._choice: tuple[int, int] | None = None  # a state, and the action that the user chose in it
        self._state: int | None = None
        self._decimals: tuple[Figures | None, int] = (None, 2)
        self.title, self.value = Line("strong"), label(role="strong")
        self.unpin = Button("Unpin", "Follow the pointer again (Esc)", lambda: lab.stage.select(None), role="")
        self.unpin.with_icon(lab.look, "pin")
        self.hint = label(role="muted", wrap=True)
        self.bars = QBars(lab.look)
        self.bars.chosen.connect(self._choose)
        self.equation, self.outcomes = QTextBrowser(), QTextBrowser()
        describe(self.equation, "Bellman equations", "The Bellman equations with this state's numbers")
        describe(self.outcomes, "Outcomes", "What the chosen action can lead to")
        self.diagram = BackupDiagram(lab.look)
        self.deeper = Button("Two levels", "Follow the chosen action one step further", self._schedule).checkable()
        self.settings = CellSettings(lab)
        self.tabs = QTabWidget(documentMode=True, usesScrollButtons=False)
        self.tabs.tabBar().setDrawBase(False)
        describe(self.tabs.tabBar(), "Inspector pages")
        self._diagram_page = holding(
            column(
                scrolling(self.diagram), row(label("Edges: chance, reward", "muted"), STRETCH, self.deeper), spacing=0
            )
        )
        self._settings_page = scrolling(self.settings)
        pages = {
            "Equation": self.equation,
            "Outcomes": self.outcomes,
            "Diagram": self._diagram_page,
            "Cell": self._settings_page,
        }
        for name, page in pages.items():
            self.tabs.addTab(page, name)
        self.value.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title.setMinimumHeight(self.unpin.sizeHint().height())
        header = row(self.title, self.value, self.unpin)
        self.setLayout(column(header, self.hint, self.bars, self.tabs, spacing=3, margins=(12, 5, 10, 4)))

        # At most once a frame or so, however fast things change.
        self._timer = QTimer(self, singleShot=True, interval=15)
        self._timer.timeout.connect(self._show)
        for signal in (lab.stage.changed, lab.stage.focused, lab.stage.moved, self.tabs.currentChanged):
            signal.connect(self._schedule)
        lab.document.replaced.connect(self._forget)
        self._drawn: tuple[object, ...] = ()

    @property
    def pending(self) -> bool:
        return self._timer.isActive()

    def show_settings(self) -> None:
        self.tabs.setCurrentWidget(self._settings_page)

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    @Slot()
    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    @Slot()
    def _forget(self) -> None:
        self._last = self._choice = None

    @Slot(int)
    def _choose(self, action: int) -> None:
        if self._state is not None:
            self._choice = (self._state, action)
            self._show()

    def _subject(self, figures: Figures | None) -> StateKey | None:
        stage, world = self._lab.stage, self._lab.document.world
        if figures and stage.preview and stage.preview.marks.current is not None:
            return figures.problem.states.key(stage.preview.marks.current)
        if stage.pinned is not None or self.tabs.currentWidget() is self._settings_page:
            return stage.pinned
        if stage.hovered is not None:
            self._last = stage.hovered
        elif stage.playhead and (stage.playhead.step or stage.playhead.choosing or self._last is None):
            self._last = None
            return stage.playhead.problem.states.key(stage.playhead.state)
        if (self._last is None or not world.contains(self._last)) and figures and len(figures.problem.mdp.starts):
            return figures.problem.states.key(int(figures.problem.mdp.starts[0]))
        return self._last if self._last is not None and world.contains(self._last) else None

    @Slot()
    def _show(self) -> None:
        stage, world, figures = self._lab.stage, self._lab.document.world, self._lab.stage.figures
        key = self._subject(figures)
        drawn = (stage.scene, key, stage.selection, self._choice, self.tabs.currentIndex(), self.deeper.isChecked())
        if drawn == self._drawn or not self.isVisible():
            return
        self._drawn = drawn
        self.tabs.setTabVisible(self.tabs.indexOf(self._settings_page), isinstance(world, World))
        self.unpin.setVisible(stage.pinned is not None)
        self._state = None
        title, hint = "Inspector", "Point at a state to see why it has its value."
        if key is not None:
            title, hint = self._describe(key, figures)
        self.title.say(title)
        editing = self.tabs.currentWidget() is self._settings_page
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint) and not editing)
        explained = figures is not None and self._state is not None and bool(figures.problem.mdp.acting[self._state])
        explained = (
            explained and figures is not None and not np.isnan(figures.q[self._state]).all()
        )  # some learners keep no Q
        # Two levels need the room, and the tree's first branch names the action.
        deep = self.tabs.currentWidget() is self._diagram_page and self.deeper.isChecked() and self.height() < 420
        self.bars.setVisible(explained and not editing and not deep)
        self.diagram.setVisible(explained)
        self.value.setText("")
        if figures and self._state is not None and not np.isnan(figures.values[self._state]):
            if self._decimals[0] is not figures:
                self._decimals = (figures, shared_decimals(figures.values, 4))
            self.value.setText(f"v{figures.mark} = {precise(figures.values[self._state], self._decimals[1])}")
        if figures and self._state is not None and explained:
            self._explain(figures, self._state, self._decimals[1])
        else:
            self.equation.clear()
            self.outcomes.clear()

    def _describe(self, key: StateKey, figures: Figures | None) -> tuple[str, str]:
        """A title and a hint. This also finds the state, if there is one to explain."""
        stage, live, world = self._lab.stage, self._lab.live, self._lab.document.grid
        title = str(key)
        if world and not isinstance(key, str):
            several = (
                stage.selection and stage.selection.shape != (1, 1) and self.tabs.currentWidget() is self._settings_page
            )
            if several and stage.selection:
                return "{} × {} cells".format(*stage.selection.shape), ""
            title = f"{world.kind(key).noun.capitalize()} {world.label(key)}"
            if world.kind(key) in UNOCCUPIED:
                return title, f"The agent is never on a {world.kind(key).noun}, so it has no value."
        if stage.hides(key):
            return title, "Hidden. Click it to reveal the answer."
        if figures is None or live.overdue:
            return title, "There are no values." if live.trouble else "Solving…"
        state = stage.scene.marks.current
        state = figures.problem.states.find(key, stage.near) if state is None else state
        if state is None or not figures.problem.mdp.exists[state]:
            return title, "The agent cannot be here with the boxes as they stand." if state is None else ""
        self._state = state
        if stage.preview and stage.preview.hint:
            return title, stage.preview.hint(state)
        if figures.problem.mdp.acting[state] and np.isnan(figures.q[state]).all():
            return title, "This learner keeps no Q. Its own update is written out in the Learn tab."
        return title, state_hint(live.study, state) if live.study and not stage.preview else ""

    def _explain(self, figures: Figures, state: int, decimals: int) -> None:
        offered = figures.problem.mdp.offered[state]
        action = int(np.argmax(figures.table[state] + 1e-6 * figures.best[state] + 1e-9 * offered))
        if self._choice and self._choice[0] == state and self._choice[1] in np.flatnonzero(offered):
            action = self._choice[1]
        self.bars.show_state(figures, state, action, decimals)
        page = self.tabs.currentWidget()
        if page is self._diagram_page:
            self.diagram.show_tree(backup_tree(figures, state, action, 1 + self.deeper.isChecked(), decimals))
        elif isinstance(page, QTextBrowser):
            writer, scrolled = (
                Writer(figures, self._lab.look.theme, decimals, state, action),
                page.verticalScrollBar().value(),
            )
            page.setHtml(writer.bellman() if page is self.equation else writer.dynamics())
            page.verticalScrollBar().setValue(scrolled)
