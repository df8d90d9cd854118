"""Paint, tune, roll out, save and reopen."""

import json
import threading

import pytest
from gridworld_lab.gui import live_solver as solver
from gridworld_lab.model import Slip, load, make
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..support import oracle
from ..support.teacher import LEFT, MIDDLE, PLAIN, RIGHT, wait_until
from ..support.worlds import world


def new_world(teacher, rows, columns):
    def fill_in(dialog):
        teacher.type("Rows", rows, dialog)
        teacher.type("Columns", columns, dialog)
        teacher.click("Create", dialog)

    teacher.expect(fill_in, *["Don't Save"] * teacher.document.modified)
    teacher.press("Ctrl+N")


def wheel(widget, at, modifiers=PLAIN):
    at, none = QPointF(at), Qt.MouseButton.NoButton
    event = QWheelEvent(at, at, QPoint(), QPoint(0, 120), none, modifiers, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, event)


def test_the_main_job(teacher, tmp_path):
    assert teacher.numbers()[0][0] == 3.15
    new_world(teacher, 3, 4)
    teacher.press("5")
    teacher.drag((1, 1), (1, 2))
    teacher.press("4")
    teacher.drag((0, 3))
    teacher.click(" Water")
    teacher.drag((2, 1))
    teacher.choose("Slip preset", "Sideways 20%")
    teacher.type("Step reward", "-0,04")
    teacher.type("Discount γ", "0.95")
    file = {"map": ["S..H", ".##.", ".W.G"], "slip": {"forward": 0.8, "left": 0.1, "right": 0.1}}
    file |= {"gamma": 0.95, "rewards": {"step": -0.04}}
    exact, shown = oracle.optimal(oracle.dynamics(file), oracle.discount(file)), teacher.numbers()
    for row, column in [(0, 0), (0, 2), (1, 3), (2, 1), (2, 2)]:
        assert shown[row][column] == pytest.approx(float(exact[row, column]), abs=0.0051)

    QTest.keyClick(teacher.find("Speed"), Qt.Key.Key_End)
    teacher.press("Space")
    teacher.rest()
    assert teacher.player.at_end and teacher.player.head.step > 0
    assert teacher.window.isWindowModified()

    teacher.expect(tmp_path / "my lesson")
    teacher.press("Ctrl+S")
    saved = teacher.world
    assert json.loads((tmp_path / "my lesson.json").read_bytes())["map"] == file["map"]
    assert not teacher.window.isWindowModified()
    assert teacher.window.windowTitle() == "my lesson.json[*] — Gridworld Lab"
    new_world(teacher, 2, 2)
    teacher.expect(tmp_path / "my lesson.json")
    teacher.press("Ctrl+O")
    assert teacher.world == saved and teacher.numbers() == shown


def test_values_follow_a_brush_that_is_still_down(teacher):
    teacher.load(world(["S....G"], gamma=0.5))
    teacher.press("5")
    teacher.drag((0, 3), (0, 2), release=False)
    assert teacher.values[0, 0] == 0 and teacher.world.map == ["S.##.G"]
    QTest.mouseRelease(teacher.canvas, LEFT)
    teacher.press("Ctrl+Z")
    assert teacher.world.map == ["S....G"] and teacher.values[0, 0] == 0.5**4
    teacher.press("Ctrl+Shift+Z")
    teacher.drag((0, 2), (0, 3), button=RIGHT)
    assert teacher.world.map == ["S....G"]


def test_values_follow_a_slider_that_is_still_held_and_its_drag_is_one_step(teacher):
    teacher.load(world(["S.G"], gamma=1))
    slider, seen = teacher.find("Discount slider"), []
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() - 7, 9))
    for x in (80, 60, 40):
        teacher.move(slider, QPoint(x, 9), LEFT)
        teacher.settle()
        seen.append(teacher.world.gamma)
        assert teacher.values[0, 0] == pytest.approx(teacher.world.gamma)
    QTest.mouseRelease(slider, LEFT, pos=QPoint(40, 9))
    assert 1 > seen[0] > seen[1] > seen[2]
    teacher.press("Ctrl+Z")
    assert teacher.world.gamma == 1 and not teacher.document.modified


def test_solving_is_never_on_the_gui_thread(teacher, monkeypatch):
    threads, study = [], solver.study_after_edit
    monkeypatch.setattr(
        solver, "study_after_edit", lambda *args: threads.append(threading.current_thread()) or study(*args)
    )
    teacher.press("5")
    teacher.drag((2, 2))
    assert threads and threading.main_thread() not in threads


def test_slip_fields_keep_fractions_and_rebalance(teacher):
    teacher.choose("Slip preset", "None")
    teacher.type("Slip veer left", "1/3")
    teacher.type("Slip veer right", "1/3")
    assert teacher.world.slip == Slip("1/3", "1/3", "1/3")
    assert teacher.find("Slip preset").currentText() == "FrozenLake thirds"
    teacher.type("Slip intended", "80%")
    assert teacher.world.slip == Slip(0.8, 0.1, 0.1)
    teacher.choose("Slip preset", "70%, rest spread")
    assert teacher.world.slip == Slip(0.7, 0.1, 0.1, 0.1)


@pytest.mark.parametrize("text", ["1.5", "abc", "", "1/0", "nan"])
def test_a_bad_number_changes_nothing(teacher, text):
    teacher.type("Discount γ", text, then=Qt.Key.Key_Return)
    assert teacher.find("Discount γ").property("role") == "wrong"
    teacher.press("Escape")
    assert teacher.find("Discount γ").text() == "0.95" and not teacher.document.modified


def test_shortcuts_are_not_typed_into_a_field_that_is_done_with(teacher):
    teacher.type("Step reward", -1, then=None)
    teacher.press("Return", "4")
    teacher.type("Goal reward", 3, then=None)
    teacher.click(" Water")
    teacher.press("5")
    assert (teacher.world.rewards.step, teacher.world.rewards.goal, teacher.window.toolbox.ink.name) == (-1, 3, "wall")


def test_save_takes_what_is_still_being_typed(teacher, tmp_path):
    teacher.type("Discount γ", "0.999", then=None)
    teacher.expect(tmp_path / "typed.json")
    teacher.press("Ctrl+S")
    assert load(tmp_path / "typed.json").gamma == 0.999


def test_the_wheel_passes_over_fields_without_the_focus(teacher):
    for name in ("Discount γ", "Discount slider", "Slip preset"):
        wheel(teacher.find(name), QPoint(5, 5))
    assert not teacher.document.modified


def test_zoom_keeps_the_cell_under_the_pointer_and_the_middle_button_pans(teacher):
    canvas, fitted, at = teacher.canvas, teacher.canvas.board, teacher.point((1, 6))
    for _ in range(3):
        wheel(canvas, at, Qt.KeyboardModifier.ControlModifier)
    assert canvas.board.cell > 1.8 * fitted.cell and (teacher.point((1, 6)) - at).manhattanLength() < 8
    at = teacher.point((1, 6))
    QTest.mousePress(canvas, MIDDLE, pos=at)
    teacher.move(canvas, at + QPoint(-40, 25), MIDDLE)
    QTest.mouseRelease(canvas, MIDDLE, pos=at)
    assert teacher.point((1, 6)) == at + QPoint(-40, 25) and not teacher.document.modified
    teacher.press("Ctrl+0")
    assert canvas.board == fitted


def test_overlays(teacher):
    teacher.load(world(["S.G"], gamma=0.5))
    assert teacher.drawn() == {(0, 0): ["0.50"], (0, 1): ["1.00"]}
    teacher.click("Q")
    assert teacher.drawn()[0, 0] == ["0.25", "0.50", "0.25", "0.25"]
    teacher.click("Q")
    assert teacher.drawn() == {}
    pictures = [teacher.canvas.grab().toImage()]
    for key in "PW":
        teacher.press(key)
        assert teacher.canvas.grab().toImage() not in pictures
        pictures.append(teacher.canvas.grab().toImage())


def test_unsaved_changes_are_asked_about(teacher, tmp_path):
    teacher.press("5")
    teacher.drag((2, 2))
    painted = teacher.world
    teacher.expect("Cancel")
    assert not teacher.window.close()
    (tmp_path / "other.json").write_text('{"version": 1, "map": ["SG"]}')
    teacher.expect("Cancel")
    teacher.drop(tmp_path / "other.json")
    assert teacher.world == painted
    teacher.expect("Save", tmp_path / "kept.json")
    teacher.drop(tmp_path / "other.json")
    assert teacher.world.map == ["SG"] and load(tmp_path / "kept.json") == painted

    recent = teacher.window.filing.recent_menu
    recent.aboutToShow.emit()
    assert [action.text().split(" — ")[0] for action in recent.actions()] == ["other.json", "kept.json"]
    recent.actions()[1].trigger()
    teacher.settle()
    assert teacher.world == painted


def test_a_failed_load_or_save_explains_itself_and_changes_nothing(teacher, tmp_path):
    teacher.press("5")
    teacher.drag((2, 2))
    painted = teacher.world
    (tmp_path / "bad.json").write_text('{"version": 1, "map": ["S.", ".X"]}')
    teacher.expect("OK")
    teacher.drop(tmp_path / "bad.json")
    assert 'row 1, column 1: unknown letter "X"' in teacher.said[-1]
    (tmp_path / "stick").mkdir()
    teacher.expect(tmp_path / "stick" / "world.json")
    teacher.press("Ctrl+S")
    (tmp_path / "stick").rename(tmp_path / "unplugged")
    teacher.drag((2, 1))
    teacher.expect("OK")
    teacher.press("Ctrl+S")
    assert "was not saved" in teacher.said[-1] and teacher.document.modified
    assert load(tmp_path / "unplugged" / "world.json") == painted


def test_a_long_solve_says_so_and_can_be_cancelled(teacher, monkeypatch):
    def endless(world, progress, earlier):
        while True:
            progress(0.5)

    teacher.press("5")
    with monkeypatch.context() as patch:
        patch.setattr(solver, "study_after_edit", endless)
        QTest.mouseClick(teacher.canvas, LEFT, pos=teacher.point((2, 2)))
        wait_until(lambda: teacher.window.status.job.isVisible() and teacher.stage.scene.faded)
        assert teacher.window.status.standing.text() == "Solving…"
        teacher.click("Cancel")
    assert teacher.drawn() == {} and "cancelled" in teacher.banner
    teacher.menu("Solve Again")
    assert teacher.numbers()[0][0] == 3.15


def test_very_large_and_very_small_numbers_stay_readable(teacher):
    teacher.load(make(["S.G"], gamma=0.5, rewards={"goal": 2e-12, "hole": -1e12}))
    assert teacher.numbers() == [[1e-12, 2e-12, None]]
    assert teacher.find("Hole reward").text() == "−1e12"


def test_one_key_leads_to_the_discount(teacher):
    teacher.canvas.setFocus()
    teacher.press("G", "0", ".", "5", "Return")
    assert teacher.world.gamma == 0.5
