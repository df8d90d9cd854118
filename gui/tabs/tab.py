"""What the tabs under the canvas have in common.

Each has a strip of two rows, which is always in sight, and a drawer under it for its tables and charts.
A tab changes its own part of the view and nothing else. What it wants on the canvas, it returns from `showing`.
"""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from ...model.view.hiding import unless_hidden
from ...model.view.showing import Showing
from ...model.view.view import TabName, View
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import STRETCH, Button, column, row

Settings = TypeVar("Settings")
Results = TypeVar("Results")
_PANES = "panes"


class Tab(QWidget, Generic[Settings, Results]):
    """It hands what it has worked out to `keep`, and draws only what comes back to `show_results`.

    So no tab can give away a hidden answer.
    """

    name: ClassVar[TabName]
    showing_changed = Signal()
    drawer_wanted = Signal()  # the user has asked for something that only the drawer shows

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.settings: ViewPart[Settings] = ViewPart(lab.view, self.name)
        self._kept: Results | None = None
        self._put_off: list[Callable[[], object]] = []
        self.rows, self.drawer = (QWidget(), QWidget()), QWidget()
        self.is_drawer_beside = False
        self._whole = column(*self.rows, STRETCH, spacing=2, margins=(10, 6, 10, 2))
        lab.view.changed.connect(self._follow_view)
        lab.view.restored.connect(self.restore)

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def is_current(self) -> bool:
        return self.lab.view.value.tab is self.name

    @property
    def results(self) -> Results | None:
        return unless_hidden(self.lab.view.value, self._kept)

    @property
    def is_withholding(self) -> bool:
        return self._kept is not None and self.results is None

    def arrange(self, first_row: QLayout, second_row: QLayout, drawer: QLayout) -> None:
        for holder, layout in zip((*self.rows, self.drawer), (first_row, second_row, drawer), strict=True):
            holder.setLayout(layout)
        self.setLayout(self._whole)
        self.move_drawer(None)

    def move_drawer(self, beside_the_world: QLayout | None) -> None:
        """Or back under the strip. Beside the world, its tables and charts stand one above another."""
        self.is_drawer_beside = beside_the_world is not None
        if beside_the_world is None:
            self._whole.insertWidget(len(self.rows), self.drawer, 1000)
        else:
            beside_the_world.addWidget(self.drawer)
        direction = QBoxLayout.Direction.TopToBottom if self.is_drawer_beside else QBoxLayout.Direction.LeftToRight
        for layout in self.drawer.findChildren(QBoxLayout, _PANES):
            layout.setDirection(direction)

    def when_current(self, show: Callable[[], object]) -> None:
        """Now, or else once, when the tab is next entered. So tabs that are out of sight do not slow an edit."""
        if self.is_current:
            show()
        elif show not in self._put_off:
            self._put_off.append(show)

    def keep(self, results: Results | None) -> None:
        self._kept = results
        self.refresh()

    def refresh(self) -> None:
        self.show_results(self.results)
        self.showing_changed.emit()

    def show_results(self, results: Results | None) -> None:
        """Fill the tab's charts and tables, or empty them."""

    def showing(self) -> Showing:
        """What the canvas should show while this tab is current. Hidden answers are taken out of it later."""
        return Showing()

    def entered_or_left(self) -> None:
        """`is_current` has changed."""

    def restore(self) -> None:
        """A whole view has been put back, perhaps one that was saved with another world."""

    @Slot()
    def toggle(self) -> None:
        """What Space does."""

    def step(self, forward: bool) -> None:
        """What the step keys, and a clicker, do."""

    def can_step(self, forward: bool) -> bool:
        """Whether `step` would show anything new."""
        return False

    def restart(self) -> None:
        """What Ctrl+R does."""

    def steer(self, event: QKeyEvent) -> bool:
        """Is offered the canvas's keys first. True if it takes this one."""
        return False

    @Slot(object)
    def _follow_view(self, before: View) -> None:
        if (before.tab is self.name) != self.is_current:
            self.entered_or_left()
        while self._put_off and self.is_current:
            self._put_off.pop(0)()
        if before.hidden != self.lab.view.value.hidden or before.notation != self.lab.view.value.notation:
            self.refresh()


def panes(*widgets: QWidget, spacing: int = 6) -> QBoxLayout:
    """The tables and charts of a drawer, which share it equally."""
    layout = row(*widgets, spacing=spacing)
    layout.setObjectName(_PANES)
    for index in range(layout.count()):
        layout.setStretch(index, 1)
    return layout


class PlayButton(Button):
    def __init__(self, tab: Tab[Settings, Results], tip: str) -> None:
        super().__init__("Pause", f"{tip} (Space)", tab.toggle, role="primary")
        self._styling = tab.lab.styling
        self.with_icon(self._styling, "pause", beside_text=True)
        self.setMinimumWidth(self.sizeHint().width() + 14)
        self.show_playing(False)

    def show_playing(self, playing: bool) -> None:
        if (text := "Pause" if playing else "Play") != self.text():
            self.setText(text)
            self.setAccessibleName(text)
            self._styling.give_icon(self, text.lower())
