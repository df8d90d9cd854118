"""The tabs under the canvas."""

from typing import TypeVar

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabWidget

from ..charts.chart import Chart
from ..lab import Lab
from ..widgets.basics import describe
from .check import CheckPanel
from .compare import ComparePanel
from .episodes import EpisodesPanel
from .iterate import IteratePanel
from .learn import LearnPanel
from .rollout import RolloutPanel
from .sweep import SweepPanel
from .tab import Activity

Panel = TypeVar("Panel", bound=Activity)


class Activities(QTabWidget):
    height_wanted = Signal(int)

    def __init__(self, lab: Lab) -> None:
        super().__init__(documentMode=True)
        self._lab = lab
        self.rollout, self.episodes, self.iterate = RolloutPanel(lab), EpisodesPanel(lab), IteratePanel(lab)
        self.sweep, self.compare, self.learn, self.check = (
            SweepPanel(lab),
            ComparePanel(lab),
            LearnPanel(lab),
            CheckPanel(lab),
        )
        self.panels: list[Activity] = [
            self.rollout,
            self.episodes,
            self.iterate,
            self.sweep,
            self.compare,
            self.learn,
            self.check,
        ]
        self.current: Activity = self.rollout
        # At the bottom, the tabs stay under the pointer while their pages ask for different heights.
        self.setTabPosition(QTabWidget.TabPosition.South)
        self.tabBar().setDrawBase(False)
        describe(self.tabBar(), "Activities")
        self.tabBar().setToolTip("")
        for panel in self.panels:
            self.addTab(panel, panel.title)
        self.chart_menu = QMenu("&Chart", self)
        self.chart_menu.aboutToShow.connect(self._list_charts)
        self.currentChanged.connect(self._switch)
        self.episodes.replay_wanted.connect(lambda seed, number: self.open(self.rollout).replay(seed, number))
        self.rollout.set_current(True)
        self._size_for_current()

    def open(self, panel: Panel) -> Panel:
        self.setCurrentWidget(panel)
        return panel

    @Slot(int)
    def _switch(self, index: int) -> None:
        self.current.set_current(False)
        self._lab.stage.show(None)
        self.current = self.panels[index]
        self.current.set_current(True)
        self._size_for_current()
        self.height_wanted.emit(self.current.height_wanted)

    def _size_for_current(self) -> None:
        """A tab widget would otherwise be as large as its largest page needs."""
        for panel in self.panels:
            policy = QSizePolicy.Policy.Preferred if panel is self.current else QSizePolicy.Policy.Ignored
            panel.setSizePolicy(policy, policy)

    def minimumSizeHint(self) -> QSize:
        return self.current.minimumSizeHint() + QSize(
            0, self.tabBar().sizeHint().height() * self.tabBar().isVisibleTo(self)
        )

    @Slot()
    def _list_charts(self) -> None:
        self.chart_menu.clear()
        for chart in self.findChildren(Chart):
            if chart.plot and chart.isVisible():
                self.chart_menu.addAction(f"{chart.accessibleName()}…", chart.export)
        if self.chart_menu.isEmpty():
            self.chart_menu.addAction("No chart is on show").setEnabled(False)
