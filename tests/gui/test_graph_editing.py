"""A table is arranged and edited on its graph, with the mouse and with the keyboard."""

import json
import math

import pytest
from gridworld_lab.gui.canvas import pens
from gridworld_lab.gui.export.worksheet import worksheet_pdf
from gridworld_lab.model.files.json_out import world_to_json
from gridworld_lab.model.picture.graph_parts import Part
from gridworld_lab.model.picture.plane import Point
from gridworld_lab.model.view.saving import view_from_dict
from gridworld_lab.model.world import Transition
from gridworld_lab.model.world.table_edits import change_entry, starter
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from ..support.graphs import table_of
from ..support.seeing import pdf_texts, study
from ..support.teacher import LEFT, PLAIN, type_letter

PLACED = starter().replace(positions={"a": (0.1, 0.3), "b": (0.6, 0.3), "end": (1, 0.8)})
EMPTY = Point(330, 470)


class Hand:
    def __init__(self, teacher):
        self.teacher, self.view = teacher, teacher.window.centre.graph

    @property
    def states(self):
        return self.view.graph.layout.states

    def rim(self, state):
        return self.states[state] + Point(0, self.view.graph.layout.radius + 3)

    def label(self, *part):
        return self.view.graph.labels.spots[Part(*part)].rect.centre

    def drag(self, begin, end, release=True):
        self.teacher.move(self.view, QPointF(*begin))
        QTest.mousePress(self.view, LEFT, PLAIN, QPointF(*begin).toPoint())
        for at in (begin.towards(end, 0.5), end):
            self.teacher.move(self.view, QPointF(*at), LEFT)
        if release:
            self.let_go(end)

    def let_go(self, at):
        QTest.mouseRelease(self.view, LEFT, PLAIN, QPointF(*at).toPoint())
        self.teacher.settle()

    def click(self, at):
        self.drag(at, at)

    def double_click(self, at):
        self.click(at)
        QTest.mouseDClick(self.view, LEFT, PLAIN, QPointF(*at).toPoint())

    def type(self, *fields):
        """With Tab between them."""
        for number, text in enumerate(fields):
            if number:
                self.teacher.press("Tab")
            for letter in text:
                type_letter(QApplication.focusWidget(), letter)

    def written(self):
        texts = []
        QApplication.processEvents()  # so that no other widget is waiting to paint
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pens, "write", lambda painter, at, text, *_: texts.append(text))
            self.view.repaint()
        return texts


@pytest.fixture
def hand(teacher):
    teacher.load(PLACED)
    teacher.window.centre.setFocus()
    return Hand(teacher)


def test_a_drag_moves_one_state_in_one_undo_step_and_solves_nothing(teacher, hand):
    teacher.load(starter())
    teacher.click("Play")
    teacher.click("Pause")
    before, optimum, episode = dict(hand.states), teacher.lab.solver.study.optimum, teacher.stage.playhead.episode
    hand.drag(before["b"], EMPTY, release=False)
    assert math.dist(hand.states["b"], EMPTY) < 1.5 and not teacher.document.modified
    hand.let_go(EMPTY)
    assert math.dist(hand.states["b"], EMPTY) < 1.5 and all(hand.states[name] == before[name] for name in ("a", "end"))
    assert teacher.lab.solver.current.optimum is optimum and teacher.stage.playhead.episode is episode
    assert teacher.stage.pinned is None and set(json.loads(world_to_json(teacher.world))["positions"]) == set(before)
    teacher.menu("Arrange States Automatically")
    assert hand.states == before
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert teacher.world == starter() and not teacher.document.modified


@pytest.mark.parametrize(
    ("tab", "settings"),
    [("learn", {"updates": 9}), ("iterate", {"sweep": 2}), ("crowd", {"step": 2, "furthest": 2})],
)
def test_a_tab_keeps_what_it_shows_while_a_state_is_moved(teacher, hand, tab, settings):
    teacher.lab.view.restore(view_from_dict({"tab": tab, tab: settings}))
    teacher.rest()
    view, written = teacher.lab.view.value, sorted(hand.written())
    hand.drag(hand.states["end"], EMPTY)
    QApplication.sendEvent(hand.view, QEvent(QEvent.Type.Leave))
    assert math.dist(hand.states["end"], EMPTY) < 1.5
    assert teacher.lab.view.value == view and sorted(hand.written()) == written


def test_escape_cancels_a_drag_and_a_click_only_pins(teacher, hand):
    before = hand.states["a"]
    hand.drag(before, EMPTY, release=False)
    teacher.press("Esc")
    hand.let_go(EMPTY)
    hand.drag(before, before + Point(2, 2))
    assert hand.states["a"] == before and teacher.stage.pinned == "a" and not teacher.document.modified


def test_a_transition_is_drawn_to_a_new_state_and_typed_on_the_spot(teacher, hand):
    teacher.move(hand.view, QPointF(*hand.rim("a")))
    assert "Drag to a state, or to empty space, to add an action." in hand.written()
    hand.drag(hand.rim("a"), EMPTY)
    hand.type("quit", "home", "", "-3")
    assert {"quit", "home", "−3"} <= set(hand.written()) and teacher.world == PLACED
    teacher.press("Return")
    assert teacher.world.transitions[2] == Transition("a", "quit", "home", 1, -3)
    assert math.dist(hand.states["home"], EMPTY) < 1.5 and teacher.lab.solver.current and hand.view.hasFocus()
    teacher.press("Ctrl+Z")
    assert teacher.world == PLACED


def test_a_loop_and_a_further_outcome_need_no_typing(teacher, hand):
    hand.drag(hand.rim("end"), hand.states["end"])
    teacher.press("Return")
    hand.drag(hand.view.graph.layout.dots[Part("end", "stay")], hand.states["a"])
    assert hand.view.editor.form.remark.text() == 'Chances: 0.5 to "end", 0.5 to "a".'
    hand.click(EMPTY)
    assert teacher.world.transitions[-2:] == (
        Transition("end", "stay", "end", 0.5),
        Transition("end", "stay", "a", 0.5),
    )


def test_what_is_wrong_is_said_and_escape_leaves_no_trace(teacher, hand):
    hand.drag(hand.rim("a"), hand.states["end"])
    hand.type("", "", "1.5")
    teacher.press("Return")
    assert "not a chance from 0 to 1" in hand.view.editor.form.remark.text()
    teacher.press("Esc")
    assert hand.view.editor.form is None and "move" not in hand.written() and not teacher.document.modified


def test_what_is_typed_counts_before_a_command(teacher, hand):
    hand.double_click(hand.label("b", "stop", 3))
    hand.type("7")
    teacher.menu("Q")
    assert teacher.world.transitions[3].reward == 7


def test_a_double_click_edits_a_label_or_renames(teacher, hand):
    hand.double_click(hand.label("a", "go", 0))
    hand.type("alpha")
    teacher.press("Return")
    assert [row.p for row in teacher.world.transitions[:2]] == ["alpha", "1-alpha"] and "1 − α" in hand.written()
    hand.double_click(hand.label("b", "go"))
    hand.type("back")
    teacher.press("Return")
    assert [row.action for row in teacher.world.transitions] == ["go", "go", "back", "stop"]
    where = hand.states["a"]
    hand.double_click(where)
    hand.type("b")
    assert hand.view.editor.form.remark.text() == 'Another state is already named "b".'
    hand.type("egin")
    teacher.press("Return")
    assert hand.states["begin"] == where and teacher.world.start == {"begin": 1} and teacher.stage.pinned == "begin"


def test_delete_removes_what_was_clicked_and_moves_no_state(teacher, hand):
    teacher.load(starter())
    before = dict(hand.states)
    hand.click(hand.label("a", "go", 1))
    teacher.press("Delete")
    assert teacher.world.transitions[0] == Transition("a", "go", "b", 1, 1)
    hand.click(before["end"])
    teacher.press("Delete")
    assert hand.states == {name: before[name] for name in "ab"}


def test_the_right_button_offers_the_same(teacher, hand):
    at = QPointF(*hand.label("b", "go")).toPoint()
    QApplication.sendEvent(hand.view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, hand.view.mapToGlobal(at)))
    menu = hand.view.findChild(QMenu)
    QTest.keyClick(menu, Qt.Key.Key_D)
    teacher.activate()
    assert [row.action for row in teacher.world.transitions] == ["go", "go", "stop"]


def test_the_keyboard_alone_moves_and_draws(teacher, hand):
    before = hand.states["b"]
    teacher.press("Right", "Right", "Shift+Down", "Shift+Down", "Shift+Left")
    assert math.dist(hand.states["b"], before + Point(-12, 24)) < 1.5 and teacher.document.history.count() == 1
    teacher.press("Ctrl+Shift+T")
    hand.type("rest", "b")
    teacher.press("Return")
    assert teacher.world.transitions[-1] == Transition("b", "rest", "b")


def test_a_draft_is_drawn_and_can_be_finished_there(teacher, hand):
    teacher.load(change_entry(PLACED, 0, p=0.2))
    hand.drag(hand.view.graph.layout.dots[Part("a", "go")], hand.states["end"])
    teacher.press("Return")
    assert teacher.world.transitions[2] == Transition("a", "go", "end", 0.3) and teacher.lab.solver.current


def test_nothing_is_edited_in_a_presentation(teacher, hand):
    teacher.menu("Present")
    hand.drag(hand.states["a"], EMPTY)
    hand.drag(hand.rim("a"), hand.states["b"])
    hand.double_click(hand.states["b"])
    teacher.press("Delete", "Shift+Up")
    assert teacher.world == PLACED and hand.view.editor.form is None and teacher.stage.pinned == "b"


def test_a_lesson_keeps_where_its_states_were_dragged_and_a_handout_cannot_be_edited(teacher, hand, tmp_path):
    path = tmp_path / "lesson.json"
    lesson = {"version": 1, "worlds": {"w": json.loads(world_to_json(PLACED))}, "slides": [{"world": "w"}]}
    for student, is_moved in (({}, True), ({"student": "s1"}, False)):
        path.write_text(json.dumps(lesson | student))
        teacher.load(str(path))
        hand.drag(hand.states["a"], hand.states["a"] + Point(0, 100))
        assert (teacher.document.lesson.worlds["w"].positions["a"][1] > 0.4) == is_moved == teacher.document.modified


def test_a_worksheet_lists_the_rows_if_its_graph_cannot_show_them_all(teacher):
    many = table_of([("a", f"bet {stake}", "end", 1, stake) for stake in range(1, 11)])
    pages = [" ".join(pdf_texts(worksheet_pdf(study(world), answers=False))) for world in (many, PLACED)]
    assert "with chance 1, and pays 10." in pages[0] and "and pays" not in pages[1]
