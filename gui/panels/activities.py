"""The tabs under the canvas."""

from typing import TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QMenu, QTabWidget

from ..lab import Lab
from ..widgets.basics import describe
from .activity import Activity
from .chart import Chart
from .episodes import EpisodesPanel
from .iterate import IteratePanel
from .rollout import RolloutPanel

Panel = TypeVar("Panel", bound=Activity)


class Activities(QTabWidget):
    height_wanted = Signal(int)

    def __init__(self, lab: Lab) -> None:
        super().__init__(documentMode=True)
        self._lab = lab
        self.rollout, self.episodes, self.iterate = RolloutPanel(lab), EpisodesPanel(lab), IteratePanel(lab)
        self.panels: list[Activity] = [self.rollout, self.episodes, self.iterate]
        self.current: Activity = self.rollout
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

    def open(self, panel: Panel) -> Panel:
        self.setCurrentWidget(panel)
        return panel

    @Slot(int)
    def _switch(self, index: int) -> None:
        self.current.set_current(False)
        self._lab.stage.show(None)
        self.current = self.panels[index]
        self.current.set_current(True)
        self.height_wanted.emit(self.current.height_wanted)

    @Slot()
    def _list_charts(self) -> None:
        self.chart_menu.clear()
        for chart in self.findChildren(Chart):
            if chart.plot and chart.isVisible():
                self.chart_menu.addAction(f"{chart.accessibleName()}…", chart.export)
        if self.chart_menu.isEmpty():
            self.chart_menu.addAction("No chart is on show").setEnabled(False)
