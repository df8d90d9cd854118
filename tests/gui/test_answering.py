"""A student fills in the blanks of each form, by mouse and by keyboard, and hands the file in."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..support.assignments import YARD, YARD_VALUES, answer_on_show, feedback, open_assignment, write
from ..support.screen import texts_on_screen
from ..support.teacher import LEFT, RIGHT

VALUES, POLICY, Q = {"ask": "values", "points": 6}, {"ask": "policy"}, {"ask": "q", "at": [0, 0], "action": "right"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "s1.json"


def saved_answers(path):
    return [slide.get("answer") for slide in json.loads(path.read_text())["slides"]]


def test_numbers_are_typed_in_cells_shown_as_typed_and_saved_in_the_same_file(teacher, path):
    open_assignment(teacher, path, VALUES, student="s1", student_name="Ada")
    assert "For Ada (s1)" in texts_on_screen(teacher)
    teacher.drag((0, 0))
    write(teacher, "1/4", "0,50")
    write(teacher, "−2", then="Down")
    write(teacher, "-inf", then="Left")  # past the wall
    assert [teacher.drawn()[0, column][-1] for column in range(3)] == ["1/4", "0,50", "−2"]
    assert "4 of 6 answered" in texts_on_screen(teacher) and teacher.window.isWindowModified()
    write(teacher, "3", then="Ctrl+S")
    assert saved_answers(path) == [[[0.25, 0.5, -2, None], [3, None, "-inf", None]]]
    assert not teacher.window.isWindowModified() and feedback(teacher) == ""
    teacher.press("Delete")
    assert answer_on_show(teacher)[1][0] is None
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert answer_on_show(teacher) == [[0.25, 0.5, -2, None], [None, None, "-inf", None]]


def test_a_refused_entry_says_why_and_holds_the_slide(teacher, path):
    open_assignment(teacher, path, VALUES, Q, student="s1")
    write(teacher, "1/0", then="PgDown")
    assert feedback(teacher) == '(0, 0): "1/0" divides by zero.' and teacher.document.place.slide == 0
    write(teacher, "2", then="PgDown")
    write(teacher, "0.5", then=None)
    teacher.expect("Cancel")
    teacher.press("Ctrl+Q")
    assert teacher.said[0].startswith("Save the changes to s1.json?")
    assert saved_answers(teacher.window.recovery.write_now()) == [[[2, None, None, None], [None] * 4], 0.5]
    assert "1 of 2 questions answered" in texts_on_screen(teacher)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("1\t2,5\t3\t\n4\t#\t\t6\n", [[1, 2.5, 3, None], [4, None, None, 6]]),
        ("[[1, 2, 3, null], [4, null, 5, 6]]", [[1, 2, 3, None], [4, None, 5, 6]]),
        ("8\n9", [[None, None, 8, None], [None, None, 9, None]]),
        ("1\t2\t3", None),
        ("1\nabc", None),
    ],
)
def test_a_block_is_pasted_whole_or_not_at_all(teacher, path, text, answer):
    open_assignment(teacher, path, VALUES, student="s1")
    teacher.drag((0, 2))
    QApplication.clipboard().setText(text)
    teacher.press("Ctrl+V")
    assert answer_on_show(teacher) == answer and bool(feedback(teacher)) == (answer is None)


def test_arrows_by_drag_click_and_keys(teacher, path):
    kings = {**YARD, "moves": 8, "cells": [{"at": [0, 1], "exit": 1}]}
    open_assignment(teacher, path, POLICY, {"world": "kings", "question": POLICY}, worlds={"kings": kings}, student="s")
    teacher.drag((1, 0), (0, 0), (0, 3))
    teacher.drag((0.6, 3))
    assert answer_on_show(teacher) == [["right", "right", "right", None], ["up", None, None, "up"]]
    teacher.drag((0.6, 3))  # the same side again
    teacher.drag((0, 0), button=RIGHT)
    assert answer_on_show(teacher) == [[None, "right", "right", None], ["up", None, None, None]]
    teacher.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert answer_on_show(teacher) is None
    teacher.press("PgDown", "Return", "Right", "X", "X", "Shift+Down", "9")
    assert answer_on_show(teacher) == [["right", "exit", None, None], [None, None, "up-right", None]]


def test_a_table_is_answered_in_a_list_or_on_its_graph(teacher, path):
    open_assignment(teacher, path, *({"world": "coin", "question": each} for each in (VALUES, POLICY)), student="s1")
    teacher.type("toss", "9/4")
    teacher.press("PgDown")
    graph = teacher.window.centre.graph
    QTest.mouseClick(graph, LEFT, pos=QPoint(*map(round, graph.graph.layout.dots["toss", "leave", None])))
    teacher.settle()
    assert teacher.find("toss").currentText() == "leave"
    teacher.choose("toss", "play")
    teacher.press("Ctrl+S")
    assert saved_answers(path) == [{"toss": 2.25, "done": None}, {"toss": "play", "done": None}]


def test_cells_that_are_too_small_are_typed_in_a_list(teacher, path):
    wide = {**YARD, "map": ["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]}
    open_assignment(teacher, path, VALUES, worlds={"yard": wide}, student="s1")
    teacher.window.grab()
    teacher.settle()
    teacher.drag((1, 9))  # the last of the first page
    write(teacher, "1", "2")
    assert answer_on_show(teacher)[1][9:11] == [1, 2] and teacher.find("(1, 10)").text() == "2"


def test_a_design_keeps_to_its_ranges_and_budget(teacher, path):
    design = {"ask": "design", "aim": "never-finishes", "set": {"rewards.step": [-1, 2]}, "paint": ["wall"]}
    open_assignment(teacher, path, design, student="s1")
    teacher.drag((0, 0))
    assert feedback(teacher) == "(0, 0) cannot be painted: it is a start."
    teacher.drag((0, 1))
    teacher.drag((0, 2))
    assert feedback(teacher).startswith("You may paint 1 cell.") and "0 of 1 left" in texts_on_screen(teacher)
    teacher.type("step reward", "3")
    assert feedback(teacher) == "Choose step reward from −1 to 2."
    teacher.type("step reward", "1.5")
    assert answer_on_show(teacher) == {"set": {"rewards.step": 1.5}, "paint": [{"at": [0, 1], "kind": "wall"}]}
    assert teacher.stage.scene.world.map[0] == "S#.G" and teacher.world.map[0] == "S..G"
    assert "floor 1.5" in teacher.window.rules.rules.toPlainText()


def test_practice_marks_at_once_and_keeps_the_numbers_to_itself(teacher, path):
    open_assignment(teacher, path, VALUES, student="s1", practice=True)
    write(teacher, "6.24")
    assert feedback(teacher) == "Right so far." and not teacher.stage.scene.asked.wrong
    write(teacher, "5")
    assert feedback(teacher) == "Look again at (0, 1)." and teacher.stage.scene.asked.wrong == {(0, 1)}
    assert not any("6.93" in text for text in texts_on_screen(teacher))
    teacher.drag((0, 0))
    write(teacher, *["7.7"] * 6)
    assert "discount" in feedback(teacher)
    teacher.drag((0, 0))
    write(teacher, *(str(value) for row in YARD_VALUES for value in row if value))
    assert feedback(teacher) == "That is right."
    assert "1 of 1 question answered · 6 of 6 points" in texts_on_screen(teacher)


def test_the_teacher_reveals_the_key_by_a_click_and_can_still_edit(teacher, path):
    open_assignment(teacher, path, VALUES, Q)
    teacher.press("PgDown")
    assert teacher.drawn()[0, 0][-1] == "6.237" and teacher.lab.solver.study is None
    teacher.type(teacher.window.parameters.gamma.accessibleName(), "0.5")
    assert teacher.drawn()[0, 0][-1] == "1.925"
    teacher.drag((0, 1))
    teacher.press("8", "Delete")
    assert feedback(teacher).startswith("The key is on show.") and answer_on_show(teacher) is None
    teacher.click("Show key")
    teacher.drag((0, 2))
    write(teacher, "7.7", then="Esc")
    write(teacher, "7.7")
    assert feedback(teacher) == "Right so far."
    teacher.press("Esc", "5")
    teacher.drag((0, 2))
    assert teacher.world.map[0] == "S.#G" and "0 of 5 answered" in texts_on_screen(teacher)
    teacher.press("PgDown")
    assert teacher.document.place.slide == 1 and not teacher.lab.answering.shows_key


def test_a_presentation_takes_answers_and_a_clicker(teacher, path):
    open_assignment(teacher, path, POLICY, VALUES, student="s1")
    teacher.press("F5", "Return", "Right", "Esc", "Right")
    write(teacher, "0.5", then="PgUp")
    assert [slide.answer[0][0] for slide in teacher.document.lesson.slides] == ["right", 0.5]
    QTest.keyClick(teacher.canvas, Qt.Key.Key_Escape)
    assert not teacher.window.presentation.active


def test_an_answer_in_a_built_in_assignment_is_asked_about(teacher):
    teacher.load("lesson-assignment")
    while not teacher.lab.answering.form:
        teacher.press("Ctrl+PgDown")
    teacher.press("Return")
    write(teacher, "8")
    teacher.expect("Cancel")
    assert not teacher.window.filing.may_discard() and teacher.said[0].startswith("Save the changes")


def test_whoever_practises_is_shown_no_key_by_turning_the_page(teacher, path):
    open_assignment(teacher, path, Q, Q, practice=True)
    teacher.press("PgDown")
    assert teacher.document.place == (1, 0) and "This is the key" not in feedback(teacher)
    teacher.press("PgUp")
    assert teacher.document.place == (0, 0)
    teacher.press("F5", "PgDown")
    assert "This is the key" in feedback(teacher)
