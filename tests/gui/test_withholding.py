"""A handout gives away no answer, whatever is tried, and its worlds are never solved at all."""

import sys

import pytest
from gridworld_lab.gui.export.artist import QtArtist
from gridworld_lab.model import solvers
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.export.formats import Pages
from gridworld_lab.model.export.slides.handout import Handout
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from ..support.assignments import YARD, open_assignment
from ..support.screen import numbers_in, texts_on_screen
from ..support.seeing import pdf_texts
from ..support.teacher import LEFT, wait_until

ANSWERS = (6.93, 6.237, 5.6133, 2.25)
POND = {**YARD, "map": ["S.G"], "gamma": 0.5, "notes": ""}
WORLDS = {"twin": YARD, "mirrored": {**YARD, "map": ["G..S", "..#."], "gamma": 0.8}, "pond": POND}
TELLING = {"tab": "iterate", "key": True, "pinned": [0, 0], "overlays": ["q", "policy"], "panels": {"notes": True}}
SLIDES = [
    {
        "world": "yard",
        "caption": "γ is {gamma}: {v(start)} {q(0, 0, right)} {best(0, 0)} {p(0, 0, right, 0, 1)} {total}",
        "view": TELLING,
        "steps": [{"caption": "It is 6.237."}, {"caption": "Or 5.6133."}],
        "question": {"ask": "values"},
    },
    {"world": "twin", "view": {"tab": "episodes", "overlays": ["visits"]}},
    {"world": "mirrored"},
    {"world": "pond", "view": {"tab": "compare", "compare": {"design_a": YARD}}},
    {"world": "coin", "question": {"ask": "policy"}},
    {"world": "yard", "question": {"ask": "chance", "at": [0, 0], "action": "right", "to": [0, 1]}},
]
ELSEWHERE = {"New", "Open", "Save As", "Quit", "Export Lesson", "Manual", "Shortcuts", "About Gridworld Lab"}


@pytest.fixture
def solved(monkeypatch):
    """Every MDP that is solved, under whatever name a module has the solver."""
    calls, solve = [], solvers.solve_mdp

    def spy(mdp, *arguments, **named):
        calls.append(mdp)
        return solve(mdp, *arguments, **named)

    for name, module in list(sys.modules.items()):
        if name.startswith("gridworld_lab") and getattr(module, "solve_mdp", None) is solve:
            monkeypatch.setattr(module, "solve_mdp", spy)
    return calls


def answers_among(texts):
    numbers = [found for text in texts for found in numbers_in(text)]
    return [number for number, half in numbers if any(abs(number - answer) <= half for answer in ANSWERS)]


def test_nothing_that_a_student_tries_solves_edits_or_tells(teacher, tmp_path, solved):
    open_assignment(teacher, tmp_path / "own.json", {"world": "yard"})  # what the window had on show before
    teacher.press("Ctrl+6")
    assert solved and answers_among(texts_on_screen(teacher))
    solved.clear()
    open_assignment(teacher, tmp_path / "s1.json", *SLIDES, worlds=WORLDS, student="s1")
    window, lesson, commands = teacher.window, teacher.document.lesson, teacher.window.commands
    assert window.caption.text == "γ is 0.9: ? ? ? ? ?"
    everything = [action for actions in commands.under.values() for action in actions]
    turning = {"Next", "Previous", "Next Slide", "Previous Slide"}
    for slide in range(len(SLIDES)):
        assert teacher.document.place == (slide, 0)
        for action in everything:
            if action.objectName() not in ELSEWHERE | turning | {"Present", "Light", "Dark", "System"}:
                action.trigger()
        for key in range(Qt.Key.Key_Space, Qt.Key.Key_Z + 1):
            QTest.keyClick(window.centre, Qt.Key(key))
        for widget in (window.caption, window.centre.focusProxy()):
            QTest.mouseClick(widget, LEFT)
        teacher.press("Esc")
        assert answers_among(texts_on_screen(teacher)) == []
        buttons = [button.text() for button in window.findChildren(QAbstractButton) if button.isVisible()]
        assert "Show key" not in buttons and not window.tabs.isVisible() and not window.inspector.isVisible()
        teacher.press("PgDown")
    teacher.press("F5", *"IJOEPCAB")
    assert answers_among(texts_on_screen(teacher)) == [] and not window.parameters.isVisible()
    teacher.press("F5", "Ctrl+C", "Ctrl+Shift+C")
    assert "S..G" not in QApplication.clipboard().text()
    wait_until(lambda: window.lesson_panel.strip.thumbnails.of(lesson, 0))
    now = teacher.document.lesson
    assert now.worlds == lesson.worlds and [slide.view for slide in now.slides] == [s.view for s in lesson.slides]
    offered = {action.objectName() for action in everything if action.isVisible()}
    harmless = {"Save", "Undo", "Redo", "Zoom In", "Zoom Out", "Fit", "Present", "System", "Light", "Dark"}
    assert offered == ELSEWHERE | turning | harmless | {"Plot Against the State"}
    for pages in Pages:
        handout = Handout(now, pages)
        pdf = handout.pdf(QtArtist(), unwatched)
        texts = [text for page in range(len(handout.places())) for text in pdf_texts(pdf, page)]
        assert len(handout.places()) == len(SLIDES) and any("Give an optimal action" in text for text in texts)
        assert answers_among(texts) == []
    assert solved == []


def test_a_worked_example_is_solved_but_cannot_be_edited_and_the_editor_comes_back(teacher, tmp_path, solved):
    open_assignment(teacher, tmp_path / "s1.json", {"world": "pond"}, {"ask": "values"}, worlds=WORLDS, student="s1")
    assert teacher.numbers()[0][:2] == [3.85, 7.7] and teacher.window.tabs.isVisible()
    teacher.document.set("change γ", gamma=0.1)
    teacher.press("5", "K", "PgDown", "PgUp")
    teacher.drag((0, 1))
    assert not teacher.document.modified and teacher.world.gamma == 0.5 and {mdp.size for mdp in solved} == {3}
    teacher.load("pond")
    teacher.press("5")
    teacher.drag((0, 1))
    assert teacher.world.map[0][1] == "#" and teacher.window.parameters.isVisible()


def test_the_same_world_is_solved_on_one_of_the_teachers_slides_and_not_on_the_next(teacher, tmp_path):
    open_assignment(teacher, tmp_path / "own.json", {"world": "yard"}, {"ask": "values"})
    teacher.press("PgDown")
    assert answers_among(texts_on_screen(teacher)) == []
    teacher.press("PgUp")
    assert teacher.numbers()[0][0] == 6.24
