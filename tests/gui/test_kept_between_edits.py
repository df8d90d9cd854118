"""What the window keeps or puts off, so that an edit is quick, is never seen out of date."""

import pytest
from gridworld_lab.gui.editors.slip import _Compass
from gridworld_lab.model import make
from gridworld_lab.model.world import Labels
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ..support.screen import painted_texts
from ..support.teacher import rows_of


def is_as_if_painted_afresh(canvas):
    shown = canvas.grab().toImage()
    canvas._picture = None
    return shown == canvas.grab().toImage()


@pytest.mark.parametrize(
    "command", ["Zoom In", "Rotate Right", "Dark", "Fold Panels Away", Labels.XY_BOTTOM.description]
)
def test_the_labels_of_the_grid_follow(teacher, command):
    teacher.load(make(["S....", ".#..G"]))
    before = teacher.canvas.grab().toImage()
    teacher.menu(command)
    assert teacher.canvas.grab().toImage() != before
    assert is_as_if_painted_afresh(teacher.canvas)


def test_a_stroke_keeps_the_labels_and_leaves_nothing_of_the_last_values(teacher):
    teacher.load(make(["S..G"], gamma=0.5))
    teacher.canvas.grab()
    teacher.press("2")
    with painted_texts() as texts:
        teacher.drag((0, 1))
        teacher.canvas.grab()
    assert teacher.world.map != ("S..G",) and "3" not in texts
    assert is_as_if_painted_afresh(teacher.canvas)


def test_the_crowd_tab_catches_up_when_it_is_entered(teacher):
    teacher.load(make(["S...G"]))
    teacher.tab("Crowd")
    teacher.press(".", ".")
    teacher.rest()
    assert teacher.tabs.crowd.timeline.maximum() == 2
    teacher.tab("Rollout")
    teacher.type("Discount γ", 0.5)
    teacher.tab("Crowd")
    assert teacher.tabs.crowd.timeline.maximum() == 0


def test_the_check_tab_catches_up_when_it_is_entered(teacher):
    teacher.tab("Check")
    assert teacher.tabs.check.order.isEnabled()
    teacher.tab("Rollout")
    teacher.load("recycling-robot")
    teacher.tab("Check")
    assert not teacher.tabs.check.order.isEnabled()


def test_a_run_button_out_of_sight_learns_that_there_are_no_values(teacher):
    teacher.lab.solver.cancel()
    teacher.tab("Episodes")
    assert not teacher.tabs.episodes.run.isEnabled()
    teacher.tab("Rollout")
    teacher.menu("Solve Again")
    teacher.tab("Episodes")
    assert teacher.tabs.episodes.run.isEnabled()


def test_the_table_of_transitions_follows_from_table_to_grid_to_table(teacher):
    def table_paying(reward):
        return make(transitions=[{"from": "a", "action": "go", "to": "b", "reward": reward}])

    for reward in (3, 3, 4):
        teacher.load(table_paying(reward))
        teacher.type("World notes", "x", then=None)
        assert rows_of(teacher.window.transitions.table)[0][:5] == ["a", "go", "b", "1", str(reward)]
        teacher.load(make(["SG"]))
    assert not any(any(row) for row in rows_of(teacher.window.transitions.table))


def test_the_compass_is_painted_again_only_for_another_slip(teacher, monkeypatch):
    updates = []
    monkeypatch.setattr(teacher.window.parameters.findChild(_Compass), "update", lambda: updates.append(1))
    QTest.keyClick(teacher.find("Discount slider"), Qt.Key.Key_Left)
    assert not updates
    QTest.keyClick(teacher.find("Slip slider"), Qt.Key.Key_Left)
    assert updates


def test_delete_is_offered_only_with_a_selection(teacher):
    delete = teacher.window.commands["Delete"]
    assert not delete.isEnabled()
    teacher.press("Right")
    assert delete.isEnabled()
    teacher.press("Esc")
    assert not delete.isEnabled()
