"""A command never goes ahead without what was typed, and never replaces what it read."""

from gridworld_lab.model import load, save
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ..model.test_table_edits import DICE
from ..support.teacher import wait_until
from .test_no_lost_work import type_into


def open_dice(teacher, folder):
    save(DICE, folder / "dice.json")
    teacher.load(str(folder / "dice.json"))
    return folder / "dice.json"


def test_a_name_that_is_mistyped_and_corrected_keeps_the_policy(teacher, tmp_path):
    open_dice(teacher, tmp_path)
    type_into(teacher, 0, 1, "roll\n")
    type_into(teacher, 0, 1, "stop\n")
    assert teacher.world.policies[0].chances == {"in": {"stop": 0.25, "roll": 0.75}}


def test_save_works_from_the_policy_table(teacher, tmp_path):
    path = open_dice(teacher, tmp_path)
    teacher.choose("Chosen policy", "Mine")
    teacher.menu("Policy Table")
    dialog = teacher.window.policy_bar.table
    wait_until(dialog.isActiveWindow)
    type_into(teacher, 0, 1, "0.4\n", dialog.table)
    QTest.keyClick(dialog.table, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    teacher.settle()
    assert load(path).policies[0].chances["in"]["quit"] == 0.4


def test_a_button_waits_for_a_field_that_has_refused_its_text(teacher):
    teacher.tab("Episodes")
    teacher.type("Episodes", "5k", then=None)
    teacher.click("Run")
    assert teacher.tabs.episodes.results is None and teacher.find("Episodes").text() == "5k"


def test_marks_never_replace_an_answer(teacher, tmp_path):
    (answer := tmp_path / "student.csv").write_text("state,value\nin,12\nout,0\n")
    open_dice(teacher, tmp_path)
    teacher.tab("Check")
    teacher.expect(answer)
    teacher.click("Answers…")
    teacher.expect(answer, "Yes", "OK")
    teacher.click("Export marks")
    assert answer.read_text().startswith("state,value") and "student.csv is one of the files" in teacher.said[-1]
