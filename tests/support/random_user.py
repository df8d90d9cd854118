"""A seeded random user, who sends real events to the real window while its jobs run.

For a long run: python -m tests.support.random_user EVENTS [SEED [lessons | items]]
"""

import contextlib
import gc
import os
import random
import sys
import tempfile

import numpy as np
from gridworld_lab.gui.app import prepare
from gridworld_lab.gui.charts.chart import Chart
from gridworld_lab.gui.dialogs.base import Dialog
from gridworld_lab.gui.dialogs.examples import Examples
from gridworld_lab.gui.widgets.typed_field import commit_typing
from gridworld_lab.gui.worker import Worker
from gridworld_lab.model import solve
from gridworld_lab.model.basics.errors import LabError
from gridworld_lab.model.lesson.json_out import lesson_to_json
from gridworld_lab.model.lesson.opening import open_any, open_any_content
from gridworld_lab.model.world import PolicyChoice
from PySide6.QtCore import QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTableView,
)

from .teacher import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, Teacher, wait_until

KEYS = [
    *"123456789BRFEISAVPQWTLHXYZCNDJM.,",
    *["Space", "Up", "Down", "Left", "Right", "Shift+Right", "Alt+Down", "Return", "Escape", "Delete", "Tab"],
    *[f"Ctrl+{key}" for key in "ZZZZYCXVAR0=-1234567"],
    *["Ctrl+Shift+R", "Ctrl+Shift+C", "Ctrl+T"],
]
RARE_KEYS = ["Ctrl+E", "Ctrl+E", "Ctrl+N", "F5"]
LESSON_KEYS = ["K", "K", "Shift+K", "Shift+K", "U", "U", "Ctrl+D", "Ctrl+Z", "Ctrl+Y", "F5", "H", "J"]
LESSON_COMMANDS = [
    *["Delete Slide", "Delete Slide", "Move Slide Up", "Keep Edits", "Edit Only This Slide", "With Inspector"],
    *["Play the Episode by Clicks", "Reach This Step in One Click", "Delete This Step", "The Usual Steps"],
]
CAPTIONS = [
    "{v(start)}",
    "{q(0, 1, right)}",
    "{G(0)} {length}",
    "{mean}{error}",
    "{switch(1)}{earned(1)}",
    "<b>{steps}",
]
REMEMBERING = [*["key-and-door", "shopping-trip", "deadline"] * 3, "recycling-robot", "gamblers-problem"]
TEXTS = ["0", "1", "1", "0.5", "0,9", "1/3", "-1", "3", "7", "12", "0.999", "-0.04", "1e12", "1e-9", "", "x", "<b>"]


class RandomUser(Teacher):
    def __init__(self, seed):
        super().__init__()
        self.rng, self.first_world = random.Random(seed), self.world
        self.first_lesson, self._source = None, self.document.source
        self.document.replaced.connect(self._remember)

    def _remember(self):
        """Another slide's world also replaces the one on show, but not the document."""
        if self.document.history.count() == 0 and self.document.source is not self._source:
            self.first_world, self.first_lesson, self._source = self.world, self.document.lesson, self.document.source

    def _answer(self):
        """A button's menu holds up its click until it is closed."""
        if menu := QApplication.activePopupWidget():
            menu.close()
        super()._answer()

    def _work(self, dialog):
        """Change a thing or two in a dialog and take it, but write no files."""
        if isinstance(dialog, Examples):
            dialog.list.setCurrentRow(self.rng.randrange(dialog.list.count()))
        if isinstance(dialog, Dialog) and "Export" not in dialog.windowTitle():
            for _ in range(3):
                self.rng.choice([self._type, self._choose])(dialog)
            QTest.mouseClick(dialog.ok, LEFT)
        elif hasattr(dialog, "buttons"):
            self.said.append(dialog.text())
            next((button for button in dialog.buttons() if "Don't" in button.text()), dialog.buttons()[-1]).click()
        if dialog.isVisible():
            dialog.reject()

    def act(self):
        acts = {self._stroke: 25, self._key: 30, self._click: 14, self._type: 8, self._choose: 6, self._slide: 5}
        acts |= {self._switch_tab: 5, self._wheel: 2, self._point_in_panel: 4, self._resize: 0.3, self._horizon: 1}
        self.rng.choices(list(acts), list(acts.values()))[0](self.window)
        QApplication.processEvents()
        if self.rng.random() < 0.2:
            QTest.qWait(self.rng.choice([2, 5, 20]))
        if not QApplication.activeWindow() or self.rng.random() < 0.3:
            self.window.activateWindow()

    def check_at_rest(self):
        """What is on screen equals a fresh solve."""
        self.tabs.open(self.tabs.rollout)
        for worker in self.tabs.findChildren(Worker):
            worker.cancel()
        if self.lab.solver.trouble:
            self.lab.solver.solve()
        self.settle()
        wait_until(lambda: not QApplication.activeModalWidget())
        self.settle()
        self.check_commands()
        if self.document.withholds:  # a question's slide shows no solution to compare with
            return
        try:
            fresh = solve(self.world, self.world.policy)
        except LabError:
            assert self.stage.scene.figures is None
            return
        scene = self.stage.display.with_answers().scene
        assert scene.world is self.world and not scene.faded
        np.testing.assert_array_equal(scene.figures.values, fresh.result.values)
        np.testing.assert_array_equal(scene.figures.table, fresh.result.table)
        assert self.window.parameters.gamma.value == self.world.gamma or self.window.parameters.gamma.isModified()

    def check_commands(self):
        """Every command has been ticked, enabled or disabled as things stand."""

        def standing():
            return {(name, each.isEnabled(), each.isChecked()) for name, each in self.window.commands.by_name.items()}

        before = standing()
        self.window.commands.refresh()
        assert before == standing(), before - standing()

    def check_undo(self):
        """Undoing everything gives the first world or lesson, and redoing it the last, which can be saved whole."""
        history, last, lesson = self.document.history, self.world, self.document.lesson
        index = history.index()
        history.setIndex(0)
        assert self.document.lesson == self.first_lesson and (self.first_lesson or self.world == self.first_world)
        history.setIndex(index)
        assert self.document.lesson == lesson and (lesson or self.world == last)
        if lesson:
            assert lesson_to_json(open_any_content(lesson_to_json(lesson).decode()).lesson) == lesson_to_json(lesson)

    def _any(self, kind, within):
        usable = [widget for widget in within.findChildren(kind) if widget.isVisible() and widget.isEnabled()]
        return self.rng.choice(usable) if usable else None

    def _somewhere(self, widget):
        return QPoint(self.rng.randrange(max(widget.width(), 1)), self.rng.randrange(max(widget.height(), 1)))

    def _stroke(self, window):
        view = window.centre.focusProxy()
        button, modifiers = self.rng.choice([LEFT] * 6 + [RIGHT, MIDDLE]), self.rng.choice([PLAIN] * 5 + [SHIFT])
        view.setFocus()
        if window.toolbox.tool is window.toolbox.inspect and self.rng.random() < 0.6:
            QTest.keyClick(view, self.rng.choice("123456123456789"))
        QTest.mousePress(view, button, modifiers, at := self._somewhere(view))
        for _ in range(self.rng.randrange(4)):
            at += QPoint(self.rng.randint(-120, 120), self.rng.randint(-120, 120))
            self.move(view, at, button, modifiers)
            if self.rng.random() < 0.05:
                self._key(window)  # with the button still down
            QApplication.processEvents()
        QTest.mouseRelease(view, button, modifiers, at)

    def _key(self, window):
        self._press(self.rng.choice(RARE_KEYS if self.rng.random() < 0.03 else KEYS))

    def _press(self, text):
        keys = QKeySequence(text)[0]
        QTest.keyClick(QApplication.focusWidget() or self.window, keys.key(), keys.keyboardModifiers())

    def _click(self, window):
        if button := self._any(QAbstractButton, window):
            QTest.mouseClick(button, LEFT)

    def _type(self, window):
        if field := self._any(QLineEdit, window):
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.rng.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Tab)

    def _choose(self, window):
        if box := self._any(QComboBox, window):
            QTest.keyClick(box, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Home]))

    def _slide(self, window):
        if slider := self._any(QSlider, window):
            share = (slider.value() - slider.minimum()) / max(slider.maximum() - slider.minimum(), 1)
            QTest.mousePress(slider, LEFT, pos=QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2))
            for _ in range(3):
                self.move(slider, self._somewhere(slider), LEFT)
                QApplication.processEvents()
            QTest.mouseRelease(slider, LEFT)

    def _horizon(self, window):
        control = window.parameters.horizon
        if control.isVisible() and control.isEnabled():
            self.rng.choice([self._click, self._click, self._type, self._slide])(control)

    def _switch_tab(self, window):
        if bar := self._any(QTabBar, window):
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(self.rng.randrange(bar.count())).center())

    def _wheel(self, window):
        at, turn = QPointF(self._somewhere(self.canvas)), QPoint(0, self.rng.choice([-360, 120, 360]))
        modifiers = self.rng.choice([PLAIN, Qt.KeyboardModifier.ControlModifier])
        event = QWheelEvent(
            at, at, QPoint(), turn, Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.canvas, event)

    def _point_in_panel(self, window):
        widget = self._any(self.rng.choice([QTableView, Chart]), window)
        if widget := widget.view if isinstance(widget, Chart) else widget:
            QTest.mouseClick(widget.viewport(), LEFT, pos=self._somewhere(widget.viewport()))
            QTest.keyClick(widget, self.rng.choice([Qt.Key.Key_0, Qt.Key.Key_1, Qt.Key.Key_F2]))

    def _resize(self, window):
        window.resize(self.rng.randint(900, 1600), self.rng.randint(560, 900))


class RandomLecturer(RandomUser):
    """Also makes, edits, gives and undoes lessons."""

    def _work(self, dialog):
        if hasattr(dialog, "buttons") and "Save" not in dialog.text():
            self.rng.choice(dialog.buttons()).click()
        else:
            super()._work(dialog)

    def act(self):
        acts = {self._lesson_key: 12, self._turn: 14, self._lesson_command: 6, self._caption: 3, self._drag_slide: 2}
        if self.rng.random() < 0.55:
            super().act()
        else:
            self.rng.choices(list(acts), list(acts.values()))[0]()
            QApplication.processEvents()
        lesson, state = self.document.lesson, self.document.state
        if lesson and not state.is_trial:
            kept = lesson.world_at(state.place)
            assert self.world.replace(policy=PolicyChoice()) == kept.replace(policy=PolicyChoice())

    def _lesson_key(self):
        self.window.centre.setFocus()
        self._press(self.rng.choice(LESSON_KEYS))

    def _turn(self):
        self.window.centre.setFocus()
        commit_typing()  # as turning would
        before = self.document.lesson
        self._press(self.rng.choice(["PgDown", "PgDown", "PgUp", "Ctrl+PgDown", "Ctrl+PgUp"]))
        assert self.document.lesson is before, self.document.history.undoText()

    def _lesson_command(self):
        self.window.commands[self.rng.choice(LESSON_COMMANDS)].trigger()

    def _caption(self):
        self.window.caption.edit(the_answer=self.rng.random() < 0.4)
        if isinstance(field := QApplication.focusWidget(), QPlainTextEdit):
            QTest.keyClicks(field, self.rng.choice(CAPTIONS))

    def _drag_slide(self):
        strip = self.window.lesson_panel.strip.viewport()
        if strip.isVisible():
            QTest.mousePress(strip, LEFT, pos=self._somewhere(strip))
            self.move(strip, at := self._somewhere(strip), LEFT)
            QTest.mouseRelease(strip, LEFT, pos=at)


class RandomCollector(RandomUser):
    """Keeps to worlds that remember and to tables, and goes from layer to layer."""

    def act(self):
        is_lost = not self.world.remembers and self.document.grid is not None
        if self.rng.random() < (0.1 if is_lost else 0.004):
            commit_typing()
            self.document.replace(open_any(self.rng.choice(REMEMBERING)))
        acts = {super().act: 75, self._layer_key: 12, self._in_layer_bar: 13}
        self.rng.choices(list(acts), list(acts.values()))[0]()
        QApplication.processEvents()

    def _layer_key(self):
        self._press(self.rng.choice(["[", "[", "]", "\\", "F6", "Ctrl+L", "Ctrl+F2"]))

    def _in_layer_bar(self):
        self.rng.choice([self._click, self._click, self._type, self._slide])(self.window.centre.layer_bar)


def wander(user, events):
    for done in range(1, events + 1):
        user.act()
        if done % 250 == 0 or done == events:
            user.check_at_rest()
            user.check_undo()


def main(events, seed, kind):
    import resource  # which Windows lacks

    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    prepare(QApplication([]))
    faults, report = [], sys.excepthook
    sys.excepthook = lambda *fault: (faults.append(fault[1]), report(*fault))
    qInstallMessageHandler(lambda _, __, text: "does not support" in text or (faults.append(text), print(text)))
    user = kind(seed)
    for done in range(1000, events + 1, 1000):
        wander(user, 1000)
        gc.collect()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{done} events, {len(faults)} faults, peak {peak} MB, {len(QApplication.allWidgets())} widgets", flush=True
        )
    with contextlib.suppress(RuntimeError):
        user.close()
    os._exit(bool(faults))


if __name__ == "__main__":
    kind_of_user = {"lessons": RandomLecturer, "items": RandomCollector}.get(sys.argv[-1], RandomUser)
    main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0, kind_of_user)
