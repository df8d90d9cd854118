"""The tabs under the canvas. It passes on to the stage what the current one wants shown."""

from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabWidget

from ...model.view.view import View
from ..charts.chart import Chart
from ..lab import Lab
from ..widgets.basics import describe
from .check import CheckTab
from .compare import CompareTab
from .episodes import EpisodesTab
from .iterate import IterateTab
from .learn import LearnTab
from .rollout import RolloutTab
from .sweep import SweepTab
from .tab import Tab

SomeTab = TypeVar("SomeTab", bound=Tab[Any, Any])


class TabBar(QTabWidget):
    height_wanted = Signal(int)

    def __init__(self, lab: Lab) -> None:
        super().__init__(documentMode=True)
        self._lab = lab
        self.pages: list[Tab[Any, Any]] = []
        self.rollout = self._add(RolloutTab(lab))
        self.episodes = self._add(EpisodesTab(lab))
        self.iterate = self._add(IterateTab(lab))
        self.sweep = self._add(SweepTab(lab))
        self.compare = self._add(CompareTab(lab))
        self.learn = self._add(LearnTab(lab))
        self.check = self._add(CheckTab(lab))
        # At the bottom, the tabs stay under the pointer while their pages ask for different heights.
        self.setTabPosition(QTabWidget.TabPosition.South)
        self.tabBar().setDrawBase(False)
        describe(self.tabBar(), "Activities")
        self.tabBar().setToolTip("")
        self.chart_menu = QMenu("&Chart", self)
        self.chart_menu.aboutToShow.connect(self._list_charts)
        self._size_for_current()

        for page in self.pages:
            page.showing_changed.connect(self._present)
        self.currentChanged.connect(lambda index: self.open(self.pages[index]))
        lab.view.changed.connect(self._follow_view)
        self.episodes.replay_wanted.connect(lambda seed, number: self.open(self.rollout).replay(seed, number))
        self.rollout.pick_wanted.connect(lab.stage.pick)
        self.rollout.keyboard_wanted.connect(lab.stage.wanted)
        lab.stage.driver = lambda event: self.current.steer(event)

    @property
    def current(self) -> Tab[Any, Any]:
        return next(page for page in self.pages if page.is_current)

    def open(self, page: SomeTab) -> SomeTab:
        self._lab.view.change(tab=page.name)
        return page

    def minimumSizeHint(self) -> QSize:
        bar_height = self.tabBar().sizeHint().height() if self.tabBar().isVisibleTo(self) else 0
        return self.currentWidget().minimumSizeHint() + QSize(0, bar_height)

    def _add(self, page: SomeTab) -> SomeTab:
        self.pages.append(page)
        self.addTab(page, page.title)
        return page

    @Slot()
    def _present(self) -> None:
        """The Visits overlay draws the Episodes tab's sample, whichever tab is current."""
        self._lab.stage.present(replace(self.current.showing(), visits=self.episodes.showing().visits))

    @Slot(object)
    def _follow_view(self, before: View) -> None:
        if before.tab is not self._lab.view.value.tab:
            self.setCurrentWidget(self.current)
            self._present()
            self._size_for_current()
            self.height_wanted.emit(self.current.height_wanted)

    def _size_for_current(self) -> None:
        """A tab widget would otherwise be as large as its largest page needs."""
        for page in self.pages:
            policy = QSizePolicy.Policy.Preferred if page.is_current else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)

    @Slot()
    def _list_charts(self) -> None:
        self.chart_menu.clear()
        for chart in self.findChildren(Chart):
            if chart.plot and chart.isVisible():
                self.chart_menu.addAction(f"{chart.accessibleName()}…", chart.export)
        if self.chart_menu.isEmpty():
            self.chart_menu.addAction("No chart is on show").setEnabled(False)
