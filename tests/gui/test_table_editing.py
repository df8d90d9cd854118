"""Parameters, the clipboard and renaming in the table of transitions."""

import json

import pytest
from gridworld_lab.model import load
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..model.test_table_parameters import BRIDGE
from ..model.test_table_renaming import WORLD


@pytest.fixture
def table(teacher):
    teacher.load(BRIDGE)
    return teacher.window.transitions.table


def type_in(teacher, table, row, column, text):
    teacher.click_row(table, row, column)
    QTest.keyClicks(table, text[0])
    QTest.keyClicks(QApplication.focusWidget(), text[1:])
    teacher.press("Return")


def renaming_to(teacher, name):
    def work(dialog):
        teacher.type("New name", name, dialog, then=None)
        teacher.click("Rename", dialog)

    teacher.expect(work)


def test_a_typed_name_gets_a_slider_whose_drag_is_one_undo_step(teacher, table):
    teacher.tab("Outcomes")
    type_in(teacher, table, 0, 4, "prize")
    assert teacher.find("Parameter prize").text() == "10" and table.rows.texts(1)[3:5] == ["1 − α", "−toll"]
    assert "1 − α = 0.3" in teacher.window.inspector.outcomes.toPlainText()
    teacher.type("Parameter prize", 20)
    assert teacher.values[0] == pytest.approx(20 - 2 * 0.3 / 0.7)

    slider = teacher.find("Slider of α")
    handle = QPoint(round(7 + 0.7 * (slider.width() - 14)), slider.height() // 2)
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=handle)
    for x in (slider.width() // 2, 0):
        teacher.move(slider, QPoint(x, handle.y()), Qt.MouseButton.LeftButton)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(0, handle.y()))
    teacher.settle()
    assert teacher.find("Parameter α").text() == "0" and teacher.values[0] == 2
    teacher.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert teacher.world == BRIDGE


def test_a_parameter_is_renamed_removed_and_varied(teacher, table):
    renaming_to(teacher, "luck")
    teacher.click("Rename α")
    assert table.rows.texts(1)[3] == "1 − luck"
    teacher.click("Remove toll")
    assert table.rows.texts(1)[4] == "−2" and teacher.world.parameters == {"luck": 0.7}
    teacher.tab("Vary")
    teacher.choose("Parameter", "luck")
    teacher.click("Vary")
    assert float(teacher.tabs.vary.table.rows.texts(0)[0]) == 0.2


def test_rows_are_pasted_copied_and_cut(teacher, table):
    QGuiApplication.clipboard().setText("town\tshop\thome\t1\t5\n")
    teacher.click_row(table, 3, 0)
    teacher.press("Ctrl+V")
    assert teacher.values[0] == pytest.approx(15 - 2 * 0.3 / 0.7)
    teacher.press("Ctrl+A", "Ctrl+C")
    assert QGuiApplication.clipboard().text().splitlines()[:2] == [
        "from\taction\tto\tp\treward\tstart",
        "bank\tcross\ttown\talpha\t10\t1",
    ]
    teacher.press("Ctrl+X")  # a table keeps at least one row
    teacher.press("Ctrl+Z")
    assert teacher.world == BRIDGE


def test_a_dropped_csv_opens_and_is_never_saved_over(teacher, tmp_path):
    path = tmp_path / "coin.csv"
    path.write_text("State;Action;Next state;Probability;Reward\na;toss;b;0,25;8\na;toss;c;0,75;0\n")
    teacher.drop(path)
    assert teacher.values.tolist() == [2, 0, 0] and teacher.document.path is None


def test_a_state_is_renamed_on_every_slide_in_one_undo_step(teacher, tmp_path):
    path = tmp_path / "lesson.json"
    slides = [{"world": "w", "view": {"pinned": "home"}}, {"world": "w", "caption": "{v(home)}"}]
    path.write_text(json.dumps({"version": 1, "worlds": {"w": WORLD}, "slides": slides}))
    teacher.drop(path)
    before = teacher.document.lesson

    def try_a_name_that_is_taken(dialog):
        teacher.type("New name", "1", dialog, then=None)
        assert dialog.trouble.text() == 'Another state is already named "1".' and not dialog.ok.isEnabled()
        teacher.type("New name", "<b>flat", dialog, then=Qt.Key.Key_Return)

    teacher.expect(try_a_name_that_is_taken)
    teacher.menu("Rename")
    assert teacher.lab.view.value.pinned == "<b>flat" and teacher.document.lesson.slides[1].caption == "{v(<b>flat)}"
    teacher.press("Ctrl+Z")
    assert teacher.document.lesson == before and teacher.lab.view.value.pinned == "home"


def test_an_action_is_renamed_from_its_cell(teacher):
    teacher.load("recycling-robot")
    teacher.click_row(teacher.window.transitions.table, 2, 1)
    renaming_to(teacher, "rest")
    teacher.click("Rename…")
    assert list(teacher.world.actions) == ["search", "rest", "recharge"]
    teacher.press("Ctrl+Z")
    assert teacher.world == load("recycling-robot")


def test_a_state_typed_as_start_does_not_take_over_a_caption(teacher, tmp_path):
    path = tmp_path / "lesson.json"
    path.write_text(
        json.dumps({"version": 1, "worlds": {"w": WORLD}, "slides": [{"world": "w", "caption": "{v(start)}"}]})
    )
    teacher.drop(path)
    teacher.press("E")
    type_in(teacher, teacher.window.transitions.table, 2, 2, "start")
    assert "start" in teacher.world.states and teacher.document.lesson.slides[0].caption == "{v(@start)}"
    teacher.press("Ctrl+Z")
    assert teacher.document.lesson.slides[0].caption == "{v(start)}"


def test_slides_follow_a_name_that_is_typed_over_where_it_alone_stands(teacher, tmp_path):
    path, question = tmp_path / "lesson.json", {"ask": "q", "at": "1", "action": "back"}
    slides = [{"world": "w", "caption": "{q(1,back)}"}, {"world": "w", "question": question}]
    path.write_text(json.dumps({"version": 1, "worlds": {"w": WORLD}, "slides": slides}))
    teacher.drop(path)
    before = teacher.document.lesson
    teacher.press("E")
    type_in(teacher, teacher.window.transitions.table, 2, 1, "return")
    first, second = teacher.document.lesson.slides
    assert first.caption == "{q(1,return)}" and second.question.action == "return"
    teacher.press("Ctrl+Z")
    assert teacher.document.lesson == before
