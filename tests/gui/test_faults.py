"""Nothing that goes wrong may lose work or leave the window unusable."""

import os
import sys
import time
import tracemalloc

import pytest
from gridworld_lab.gui import live_solver as solver
from gridworld_lab.gui.app import guard
from gridworld_lab.model import Kind, load, save
from gridworld_lab.model.world.edits import paint
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLineEdit, QScrollBar, QWidget

from ..support.processes import run
from ..support.random_class import RandomExaminer, RandomStudent
from ..support.random_user import RandomCollector, RandomLecturer, RandomUser, wander
from ..support.teacher import LEFT, Teacher, wait_until
from ..support.worlds import world


@pytest.mark.parametrize("seed", [11, 12])
def test_a_random_user(application, home, qtbot, seed):
    user = RandomUser(seed)
    wander(user, 500)  # which checks the screen against a fresh solve, and that all of it can be undone
    assert user.window.isVisible()
    user.close()


@pytest.mark.parametrize("kind", [RandomLecturer, RandomCollector])
def test_a_random_user_gives_lessons_or_collects_items(application, home, qtbot, kind):
    user = kind(3)
    wander(user, 200)
    user.close()


@pytest.mark.parametrize("kind", [RandomExaminer, RandomStudent])
def test_a_random_user_asks_or_answers_questions(application, home, qtbot, kind):
    user = kind(1)
    wander(user, 150)
    user.close()


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("on_worker", [False, True])
def test_an_unexpected_exception_keeps_the_work_and_the_window(teacher, home, monkeypatch, capsys, on_worker):
    teacher.press("5")
    teacher.drag((2, 2))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    guard(teacher.window)
    teacher.expect("OK")
    with monkeypatch.context() as patch:
        patch.setattr(solver, "study_after_edit", lambda *_: 1 / 0)
        teacher.lab.solver.solve() if on_worker else QTimer.singleShot(0, lambda: 1 / 0)
        # As the program runs. In PySide6 6.8 and 6.9, `processEvents` would raise a slot's exception itself.
        loop, timer = QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: teacher.said and not QApplication.activeModalWidget() and loop.quit())
        timer.start()
        QTimer.singleShot(60_000, loop, loop.quit)
        loop.exec()
    assert "ZeroDivisionError" in teacher.said[0] and load(next(home.rglob("recovery/*.json"))) == teacher.world
    teacher.activate()
    teacher.press("Ctrl+Z")
    assert teacher.numbers()[0][0] == 3.15


def test_damaged_settings_and_recovery_files(application, home, qtbot):
    (home / "gridworld-lab" / "recovery").mkdir(parents=True)
    (home / "gridworld-lab" / "settings.ini").write_bytes(b"\xff\x00[General\nappearance=@Size(1 2)\nrecent=a,b\n\x01")
    (home / "gridworld-lab" / "recovery" / "old.json").write_text('{"version": 1, "ma')
    teacher = Teacher()
    teacher.expect("OK")
    teacher.window.recovery.offer()
    assert "damaged" in teacher.said[0] and (home / "gridworld-lab" / "recovery" / "old.damaged").exists()
    assert teacher.numbers()[0][0] == 3.15
    teacher.close()


def test_restored_work_stays_unsaved_only_until_another_world_is_opened(teacher, home):
    (folder := home / "gridworld-lab" / "recovery").mkdir(parents=True)
    save(load("maze"), folder / "old.json")
    teacher.expect("Later", "Restore")
    for _ in range(2):
        teacher.window.recovery.offer()
    assert teacher.world == load("maze") and teacher.document.modified and not (folder / "old.json").exists()
    teacher.load("pond")
    assert not teacher.document.modified


@pytest.mark.qt_log_ignore("unexpected locking error", extend=True)  # Qt on Windows remarks on it too
def test_an_unwritable_home(application, home, qtbot, tmp_path):
    home.write_text("a file, where a folder should be")
    teacher = Teacher()
    teacher.press("5")
    teacher.drag((2, 2))
    wait_until(lambda: "cannot be copied for recovery" in teacher.banner)
    teacher.expect(tmp_path / "safe.json")
    teacher.press("Ctrl+S")
    assert load(tmp_path / "safe.json") == teacher.world
    teacher.close()


def test_a_full_disk_while_closing_keeps_the_window_open(teacher, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    teacher.press("5")
    teacher.drag((2, 2))
    monkeypatch.setattr(os, "fsync", full)
    teacher.expect("Save", tmp_path / "w.json", "OK")
    assert not teacher.window.close() and "No space left" in teacher.said[-1] and teacher.document.modified


def test_closing_during_a_long_job(teacher):
    """The fixture then checks that no thread is left."""
    teacher.tab("Learn")
    teacher.type("Learning episodes", 1_000_000)
    teacher.type("Learning runs", 10_000)
    QTest.mouseClick(teacher.find("Train"), LEFT)
    time.sleep(0.05)
    assert teacher.tabs.learn.training.worker.busy and teacher.window.close()


def test_a_kill_in_the_middle_of_a_save(tmp_path):
    save(load("maze"), tmp_path / "w.json")
    script = "import os, gridworld_lab.model as m; os.fsync = lambda _: os._exit(9); m.save(m.load('pond'), 'w.json')"
    assert run("-c", script, program=[sys.executable], cwd=tmp_path).returncode == 9
    assert load(tmp_path / "w.json") == load("maze")


def test_a_thousand_undo_steps_hold_no_copies(teacher):
    teacher.load(world(["." * 300] * 300))
    teacher.lab.solver.worker.close()
    tracemalloc.start()
    for step in range(1000):
        teacher.document.edit("paint", paint(teacher.world, [divmod(step * 89, 300)], Kind.WALL))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 100 * 300 * 300


@pytest.mark.parametrize("name", ["pond", "windy-kings-moves", "recycling-robot"])
def test_every_control_has_a_name_and_a_tip_and_the_window_fits_a_small_screen(teacher, name):
    teacher.load(name)
    for panel in teacher.tabs.pages:
        teacher.tab(panel.title)
        least = teacher.window.minimumSizeHint()
        assert least.width() <= 1366 and least.height() <= 700, panel.title
        for widget in teacher.window.findChildren(QWidget):
            control = isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit)
            if control and widget.isVisible() and not isinstance(widget, QScrollBar):
                assert widget.accessibleName() and widget.toolTip(), widget
