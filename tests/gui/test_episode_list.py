"""The Episodes tab's list, and its endings by cell."""

import pytest
from gridworld_lab.model import make
from gridworld_lab.model.view import sample
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ..support.teacher import LEFT, number, rows_of, wait_until

# Always right, and sliding back one time in four: the far goal is reached 9 times in 13.
FORK = make(
    ["GS.G"],
    gamma=0.5,
    slip={"forward": 0.75, "back": 0.25},
    cells=[{"at": [0, 3], "reward": 64}],
    rewards={"goal": 1},
)


@pytest.fixture
def tab(teacher):
    teacher.load(FORK)
    teacher.tab("Episodes")
    teacher.type("Episodes", 200)
    teacher.click("Run")
    return teacher.tabs.episodes


def test_a_near_and_a_far_goal_are_told_apart(tab):
    figures = {name: rest for name, *rest in rows_of(tab.table)}
    for name, exact in (("goal (0, 0)", "30.77%"), ("goal (0, 3)", "69.23%")):
        listed = sum(ending == name for *_, ending in rows_of(tab.list))
        assert (int(figures[name][0]), number(figures[name][1]), figures[name][2]) == (listed, listed / 2, exact)
    assert figures["any goal"] == ["200", "100%", "100%"]


def test_each_row_has_the_return_of_its_ending_and_its_length(tab):
    rows = rows_of(tab.list)
    assert [int(row[0]) for row in rows] == list(range(1, 201))
    for _, earned, steps, ending in rows:
        prize = 64 if ending == "goal (0, 3)" else 1
        assert number(earned) == pytest.approx(prize * 0.5 ** (int(steps) - 1), rel=1e-3)


def test_a_heading_sorts_and_a_click_replays_that_episode(teacher, tab):
    header = tab.list.horizontalHeader()
    for descending in (False, True):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 8))
        teacher.settle()
        returns = [number(row[1]) for row in rows_of(tab.list)]
        assert returns == sorted(returns, reverse=descending)
    QTest.keyClick(tab.list, Qt.Key.Key_Right)
    teacher.settle()
    assert tab.list.rows.headers[2] == "steps ↑"
    episode, _, steps, _ = rows_of(tab.list)[199]
    teacher.click_row(tab.list, 199)
    assert teacher.tabs.current is teacher.tabs.rollout and teacher.lab.view.value.rollout.episode == int(episode) - 1
    assert len(teacher.player.head.episode) == int(steps) > 4


def test_hidden_answers_leave_the_list_empty(teacher, tab):
    teacher.press("H")
    assert rows_of(tab.list) == [] and not tab.table.isVisible()


TRAPPED = make(["SG#S"], gamma=0.5, rewards={"step": -1, "goal": -1}, max_steps=10**9)


def test_the_exact_figures_come_before_a_sample_that_would_take_hours(teacher, tab):
    """From one start the goal is a step away, and from the other there is no way out."""
    teacher.load(TRAPPED)
    teacher.tab("Episodes")
    QTest.mouseClick(tab.run, LEFT)
    wait_until(lambda: tab.table.isVisible() and tab.job.isVisible())
    exact = [["return", "", "", "−1.5"], ["steps", "", "", "5e8"], ["goal (0, 1)", "", "", "50%"]]
    assert rows_of(tab.table) == [*exact, ["cut off", "", "", "50%"]]
    assert tab.message.text().startswith("Expected return −1.5, within 1,000,000,000 steps. The episodes are still")
    assert tab.bars.plot is None and not tab.list.isVisible()
    QTest.mouseClick(tab.job.cancel, LEFT)
    teacher.settle()
    assert tab.table.isVisible() and tab.message.text().endswith("The sampling was cancelled.")
    teacher.press("H")
    assert not tab.table.isVisible() and "1.5" not in tab.message.text()


def test_a_long_sample_then_takes_its_place_beside_them(teacher, tab, monkeypatch):
    before = rows_of(tab.table)
    monkeypatch.setattr(sample, "_STEPS_IN_A_MOMENT", 0)
    teacher.click("Run")
    assert rows_of(tab.table) == before and tab.bars.isVisible() and tab.settings.value.sampled.count == 200
