"""The Learn tab shows all that matters to what is being done, and nothing that does not."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..support.teacher import rows_of
from .test_learn_tab import TWO_WAYS, learning, paint_wall


def settings_on_show(teacher):
    return [symbol.text() for symbol in teacher.tabs.learn.learner.symbols.values() if symbol.isVisible()]


def test_a_driven_learner_has_its_tables_in_the_drawer(teacher):
    learning(teacher, ["S..G"], "TD(λ)", **{"lambda": 0.5})
    teacher.choose("Learning mode", "Drive it")
    teacher.press("J", "Right", "Right")
    assert rows_of(teacher.find("Inside the learner")) == [["(0, 1)", "1"], ["(0, 0)", "0.25"]]
    teacher.press("H")
    assert not any(rows_of(table) for table in teacher.tabs.learn.driving.insides)


@pytest.mark.parametrize(("mode", "key"), [("Train and watch", "."), ("Drive it", "Right")])
def test_a_long_update_is_whole_while_the_drawer_is_closed(teacher, mode, key):
    learning(teacher, ["S.G"], "Actor–critic", initial=0.123)
    teacher.choose("Learning mode", mode)
    teacher.press(key)
    teacher.rest()
    worked = teacher.tabs.learn.mode.worked
    assert worked.isVisible() and "goes from" in worked.text() and " ".join(worked.lines_shown()) == worked.text()


def test_a_driven_step_is_told_beside_its_update(teacher):
    learning(teacher, ["S.G"], "Actor–critic")
    teacher.choose("Learning mode", "Drive it")
    teacher.press("Right")
    teacher.rest()
    story = teacher.tabs.learn.driving.story
    assert 0 < story.fontMetrics().horizontalAdvance(story.text()) < story.width()


def test_settings_go_by_what_is_learned_and_one_that_is_varied_has_no_field(teacher):
    learning(teacher, ["S.G"], "Q-learning")
    assert "Q₀" in settings_on_show(teacher)
    teacher.choose("Learner", "n-step TD")
    assert settings_on_show(teacher)[:3] == ["α", "n", "V₀"]
    teacher.choose("Learning mode", "Study a setting")
    teacher.choose("Setting to vary", "Vary V₀")
    teacher.choose("Second setting", "for each n")
    assert settings_on_show(teacher)[:2] == ["α", "episodes"]


def test_clear_takes_back_the_episodes_that_going_on_added(teacher):
    learning(teacher, TWO_WAYS, episodes=30, runs=1)
    teacher.click("Train")
    paint_wall(teacher, (0, 1))
    teacher.click("Train")
    assert teacher.find("Learning episodes").text() == "60"
    teacher.click("Clear")
    assert teacher.find("Learning episodes").text() == "30"


def test_preferences_are_typed_down_a_column_and_along_a_row(teacher):
    teacher.tab("Learn")
    teacher.choose("Learner", "REINFORCE")
    teacher.click("Type θ")
    teacher.rest()
    teacher.click_row(teacher.find("Starting preferences"), 0, 2)
    for digit, then in zip(
        "1234", (Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Return), strict=True
    ):
        QTest.keyClicks(QApplication.focusWidget(), digit)
        QTest.keyClick(QApplication.focusWidget(), then)
        teacher.rest()
    typed = {((0, 0), "right", 1), ((0, 1), "right", 2), ((0, 1), "down", 3), ((0, 2), "up", 4)}
    assert set(teacher.lab.view.value.learn.learner.preferences) == typed
