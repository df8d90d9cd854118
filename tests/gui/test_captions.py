"""A slide's caption in the real window."""

import json

import pytest
from gridworld_lab.gui.lesson import caption as caption_module
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..support.teacher import LEFT

CORRIDOR = {"version": 1, "map": ["S..G"], "gamma": 0.5, "slip": {"forward": 1}, "rewards": {"step": -1, "goal": 10}}
QUESTION = {
    "caption": "What is <b>it</b> worth at γ = {gamma}? {v(0, 1):0}",
    "view": {"hidden": True, "pinned": [0, 1]},
    "steps": [{"view": {"hidden": False}, "caption": "It takes {steps} steps. " + "And more words. " * 9}],
}


@pytest.fixture
def lesson(teacher, tmp_path):
    def opened(*slides):
        file = {"version": 1, "worlds": {"w": CORRIDOR}, "slides": [{"world": "w", **slide} for slide in slides]}
        (tmp_path / "lesson.json").write_text(json.dumps(file))
        teacher.load(str(tmp_path / "lesson.json"))
        return teacher

    return opened


def drawn(t):
    t.settle()
    QApplication.processEvents()
    return t.window.caption.typeset.toPlainText().splitlines()


def layout_of(t):
    font = QTextCursor(t.window.caption.typeset).charFormat().font()
    return t.canvas.mapToGlobal(QPoint()), t.canvas.size(), font.pixelSize()


def is_whole(caption):
    size = caption.typeset.size()
    return size.height() <= caption.height() and size.width() <= caption.width()


def test_a_step_reveals_the_figures_and_the_world_stays_put(lesson):
    t = lesson(QUESTION)
    assert drawn(t) == ["What is <b>it</b> worth at γ = 0.5? ?"]
    before = layout_of(t)
    t.press("PgDown")
    question, answer = drawn(t)
    assert question.endswith("? 4") and answer.startswith("It takes 3 steps.")
    assert layout_of(t) == before and is_whole(t.window.caption)
    assert "{" not in t.window.lesson_panel.strip.model().index(0).data()


def test_figures_follow_an_edit_and_a_sample_goes_out_of_date(lesson):
    view = {"tab": "episodes", "episodes": {"sampled": {"count": 5, "seed": 1}}}
    t = lesson({"caption": "{v(0, 1):0} {total} {mean}", "view": view})
    assert drawn(t) == ["4 8 1"]
    t.type("Goal reward", 20)
    assert drawn(t) == ["9 18 (outdated)"]


def test_a_tabs_figures_follow_the_clicker(lesson):
    t = lesson({"caption": "{sweep}: {v(0, 0):1}", "view": {"tab": "iterate"}})
    for expected in ("0: 0.0", "1: −1.0", "2: −1.5"):
        assert drawn(t) == [expected]
        t.press("PgDown")


def test_a_presentation_has_larger_type_and_no_room_for_no_caption(lesson):
    t = lesson({"caption": "Why?"}, {}, {"caption": "W\n" * 150 + "W" * 300})
    caption = t.window.caption
    drawn(t)
    small = caption.typeset.size().height()
    t.press("F5")
    assert drawn(t) and caption.typeset.size().height() > small
    QTest.mouseClick(caption, LEFT)
    assert not caption.editor.isVisible()
    t.press("PgDown")
    assert not drawn(t) and not caption.isVisible()
    t.press("PgDown")
    assert "".join(drawn(t)).count("W") == 450 and is_whole(caption) and caption.height() < t.window.height() / 3
    t.press("Esc")


def test_typing_counts_at_once_and_is_one_undo_step(lesson):
    t = lesson({})
    assert drawn(t) == [caption_module.PROMPT]
    QTest.mouseClick(t.window.caption, LEFT)
    QTest.keyClicks(QApplication.focusWidget(), "Keep {gamma} h")
    assert t.document.lesson.slides[0].caption == "Keep {gamma} h"
    t.press("Esc")
    assert drawn(t) == ["Keep 0.5 h"] and t.canvas.hasFocus() and not t.window.caption.editor.isVisible()
    t.press("Ctrl+Z")
    assert drawn(t) == [caption_module.PROMPT]


def test_a_steps_line_is_edited_at_that_step(lesson):
    t = lesson(QUESTION)
    t.press("Shift+F2")
    assert t.find("Caption text").toPlainText() == QUESTION["caption"]
    assert not t.window.caption.editor.answer.isVisible()
    t.press("Return", "PgDown", "Shift+F2")
    t.type("Line of this step", "So {total}.", then=Qt.Key.Key_Return)
    assert drawn(t)[1] == "So 8." and t.document.lesson.slides[0].caption == QUESTION["caption"]


def test_too_long_a_paste_is_refused_whole_and_aloud(lesson):
    t = lesson({"caption": "Mine"})
    t.press("Shift+F2", "Home")
    QApplication.clipboard().setText("x" * 597)
    t.press("Ctrl+V")
    assert t.find("Caption text").toPlainText() == t.document.lesson.slides[0].caption == "Mine"
    editor = t.window.caption.editor
    editor._figures.changed.emit()  # as when a figure is worked out in the background
    assert "601 letters" in editor.note.text()
    t.press("Delete")
    assert "601 letters" not in editor.note.text()


def test_the_menu_inserts_a_figure_and_hides_its_value(lesson):
    t = lesson(QUESTION | {"caption": ""})
    menu = t.window.caption.editor.menu
    for value in ("?", "right"):
        t.press("Shift+F2")
        menu.popup(QPoint())
        (best,) = (action for action in menu.actions() if action.text() == f"Best action there\t{value}")
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(best).center())
        t.activate()
        t.press("Esc", "PgDown")
    assert t.document.lesson.slides[0].caption == "{best(0, 1)}" * 2


def test_a_screen_reader_hears_what_is_new(lesson, monkeypatch):
    heard = []
    monkeypatch.setattr(caption_module, "QAccessibleAnnouncementEvent", lambda _, sentence: sentence)
    monkeypatch.setattr(caption_module.QAccessible, "updateAccessibility", lambda event: heard.append(event))
    steps = [{"caption": "{steps} steps."}]
    t = lesson({"caption": "How long?", "steps": steps}, {"caption": "It is {v(0, 1)}", "view": {"hidden": True}})
    for _ in range(2):
        t.press("PgDown")
        drawn(t)
    assert [each for each in heard if isinstance(each, str)] == ["How long?", "3 steps.", "It is ?"]
