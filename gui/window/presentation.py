"""Presentation mode: the world and the playback controls in large type, driven by a clicker or by touch."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QTableView, QWidget

from ..canvas.render import TYPE_SIZE
from ..charts.chart import Chart
from .layout import WindowLayout
from .presenter_bar import PANELS, PresenterBar

Key = Qt.Key
KEYS = {
    "Page Down, Right or Down": "Step forward",
    "Page Up, Left or Up": "Step back",
    "Space, B or full stop": "Play or pause (a clicker's blank-screen key)",
    **{key: f"Bring in {content}" for _, key, content in PANELS.values()},
    "C": "Bring in the next chart",
    "A": "Policy arrows",
    "[, ] and \\": "Fewer and more steps left, and layers side by side",
    "Esc or F5": "Leave",
}
_FORWARD = (Key.Key_PageDown, Key.Key_Right, Key.Key_Down)
_BACK = (Key.Key_PageUp, Key.Key_Left, Key.Key_Up)
_CLICKER_KEYS = (Key.Key_PageDown, Key.Key_PageUp)


class Presentation(QObject):
    def __init__(self, window: WindowLayout) -> None:
        super().__init__(window)
        self._window, self._panels = window, window.tabs.panels
        self._state = Qt.WindowState.WindowNoState
        self.bar = PresenterBar(window, self.toggle)
        window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self.bar)
        self.bar.hide()
        self._panels.watch(self._follow_panels, "paints", "remarks")

    @property
    def active(self) -> bool:
        return self._window.panels.is_presenting

    def toggle(self) -> None:
        window, application, starting = self._window, QApplication.instance(), not self.active
        assert application
        if starting:
            self._state = window.windowState()
            application.installEventFilter(self)
        else:
            application.removeEventFilter(self)
            self._panels.change(paints=False)  # so that the next presentation starts locked
        for widget in (window.menuBar(), window.tools, window.status):
            widget.setVisible(not starting)
        self.bar.setVisible(starting)
        window.lab.document.present(starting)
        scale = min(max(window.screen().size().width() / 950, 1.0), 2.6) if starting else 1.0
        window.lab.styling.set_scale(scale)
        window.centre.set_type_size(TYPE_SIZE * scale)
        # A least size of its own keeps panels from pushing the window past the edge of a small screen.
        window.setMinimumSize(QSize(1, 1) if starting else QSize(0, 0))
        window.setWindowState(Qt.WindowState.WindowFullScreen if starting else self._state)
        window.panels.present(starting)
        self._follow_panels()
        window.centre.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key_press = isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease
        if not (is_key_press and isinstance(event, QKeyEvent) and isinstance(watched, QWidget)):
            return False
        key, acts = Key(event.key()), self._acts()
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if watched.window() is not self._window or key not in acts or has_control or self._keeps(watched, key):
            return False
        if event.type() == QEvent.Type.KeyPress:
            acts[key]()
        event.accept()
        return True

    def _acts(self) -> dict[Key, Callable[[], object]]:
        tab = self._window.tabs.current
        step = self._window.clicker.step if self._window.lab.document.lesson else tab.step
        going: dict[Key, Callable[[], object]] = {
            **dict.fromkeys(_FORWARD, partial(step, True)),
            **dict.fromkeys(_BACK, partial(step, False)),
            Key.Key_Escape: self._escape,
        }
        if (document := self._window.lab.document).withholds:
            panels = () if document.is_a_handout else ("paints", "parameters")
            return going | {Key(ord(PANELS[name][1])): partial(self._bring_in, name) for name in panels}
        return {
            **going,
            **dict.fromkeys((Key.Key_B, Key.Key_Period), tab.toggle),
            **{Key(ord(key)): partial(self._bring_in, name) for name, (_, key, _) in PANELS.items()},
            Key.Key_C: self._bring_in_chart,
            Key.Key_A: self._window.commands["Policy"].trigger,
        }

    def _keeps(self, widget: QWidget, key: Key) -> bool:
        """Fields keep their typing, and sliders and a driver their arrows, but a clicker always works."""
        window, tabs = self._window, self._window.tabs
        if key in _CLICKER_KEYS:
            return False
        if window.lab.answering.cursor is not None and widget is window.canvas:  # it is being answered by keys
            return True
        if key in (*_FORWARD, *_BACK):
            is_steering = (tabs.rollout.is_current and tabs.rollout.is_driven) or tabs.learn.driving.is_current
            return is_steering or widget not in (window.canvas, window.centre.graph, window.centre.plot)
        is_editing_a_table = isinstance(widget, QTableView) and window.transitions.isAncestorOf(widget)
        return isinstance(widget, QLineEdit | QPlainTextEdit) or (is_editing_a_table and key != Key.Key_Escape)

    def _follow_panels(self) -> None:
        """With the menus hidden, a slip of the hand must not edit the world. Bringing in the paints allows it."""
        window, commands, panels = self._window, self._window.commands, self._panels.value
        is_locked = self.active and not panels.paints
        editing = [action for menu in ("Edit", "World") for action in commands.under[menu]]
        editing += [
            commands[name] for name in ("Update Slide", "Duplicate Slide", "Delete Slide", "Add Slide", "Add Step")
        ]
        harmless = (commands["Undo"], commands["Redo"], commands["Copy as Image"])
        commands.lock([action for action in editing if is_locked and action not in harmless], by=self)
        window.toolbox.lock(is_locked)
        window.banner.show_remarks(not self.active or panels.remarks)

    def _escape(self) -> None:
        toolbox = self._window.toolbox
        if self._window.lab.stage.click(None):  # something was waiting for a click
            return
        if toolbox.tool is toolbox.inspect:
            self.toggle()
        else:
            toolbox.put_down()

    def _bring_in(self, panel: str) -> None:
        self._panels.change(**{panel: not getattr(self._panels.value, panel)})

    def _bring_in_chart(self) -> None:
        """Each tab that has a chart in turn, and then the rollout again. With none, sample some episodes."""
        tabs = self._window.tabs
        charted = [page for page in tabs.pages if any(chart.plot for chart in page.drawer.findChildren(Chart))]
        later = [page for page in charted if tabs.indexOf(page) > tabs.currentIndex()]
        if tabs.current in charted and not self._panels.value.drawer:
            self._panels.change(drawer=True)
        elif tabs.current is tabs.rollout and (not charted or tabs.episodes.outdated):
            tabs.open(tabs.episodes).toggle()
        else:
            tabs.open(later[0] if later else tabs.rollout)
            self._panels.change(drawer=bool(later))
