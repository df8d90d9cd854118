"""Sweep, Compare, Learn and Check; box puzzles and table worlds; presenting and help."""

import socket
import time
from types import SimpleNamespace

import numpy as np
import pytest
from gridworld_lab.gui.dialogs.help import Shortcuts, Tour
from gridworld_lab.model import learn, load
from gridworld_lab.model.analysis import breakpoints
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..model.test_beyond_the_grid import LEVELS
from ..support.teacher import LEFT, number, rows_of, wait_until
from ..support.worlds import world


def lit(teacher):
    return np.flatnonzero(teacher.stage.scene.marks.lit).tolist()


def test_sweep_and_drag_along_the_chart(teacher):
    teacher.load("discount-quiz")
    teacher.tab("Vary")
    teacher.click("Vary")
    panel = teacher.tabs.vary
    assert rows_of(panel.table) == [["0.316228", "d (0, 3) right → left"], ["0.562341", "e (0, 4) exit → left"]]
    view = panel.values.view
    QTest.qWait(20)  # for the axes to take their room
    at = [view.getViewBox().mapViewToScene(QPointF(x, 5)).toPoint() for x in (0.45, 0.1)]
    QTest.mousePress(view.viewport(), LEFT, pos=at[0])
    teacher.settle()
    assert lit(teacher) == [4]
    teacher.move(view.viewport(), at[1], LEFT)
    QTest.mouseRelease(view.viewport(), LEFT, pos=at[1])
    teacher.settle()
    assert lit(teacher) == [3, 4] and teacher.numbers()[0][1] == pytest.approx(1, abs=0.15)
    assert not teacher.document.modified
    teacher.tab("Rollout")
    assert teacher.numbers() == [[10] * 5]


@pytest.fixture
def search(teacher, monkeypatch):
    """A sweep of the discount quiz, whose search is held up at γ = `search.limit`."""
    search, solve_mdp = SimpleNamespace(limit=0.4), breakpoints.solve_mdp

    def held_up(mdp, progress, **_):
        while mdp.gamma > search.limit + 0.001:
            progress(0)
            time.sleep(0.002)
        return solve_mdp(mdp)

    monkeypatch.setattr(breakpoints, "solve_mdp", held_up)
    teacher.load("discount-quiz")
    teacher.tab("Vary")
    QTest.mouseClick(teacher.tabs.vary.run, LEFT)
    wait_until(lambda: "Searching… 1 change of policy so far, up to about 0.4." in teacher.tabs.vary.message.text())
    return search


def test_a_sweep_is_shown_and_can_be_used_while_it_goes_on(teacher, search):
    panel = teacher.tabs.vary
    assert rows_of(panel.table) == [["0.316228", "d (0, 3) right → left"]]
    guides = {guide.name: guide.at for guide in panel.values.plot.drawn_guides}
    assert guides == pytest.approx({"the policy changes": 10**-0.5, "searched to here": 0.4})
    assert panel.showing().findings.sweep is None  # so no caption says that there is no second change
    view = panel.values.view
    QTest.qWait(20)  # for the axes to take their room
    QTest.mouseClick(view.viewport(), LEFT, pos=view.getViewBox().mapViewToScene(QPointF(0.45, 5)).toPoint())
    wait_until(lambda: panel.showing().preview)
    panel.table.selectRow(0)
    assert lit(teacher) == [4]
    search.limit = 1
    teacher.settle()
    assert panel.message.text().startswith("2 changes of policy.") and len(rows_of(panel.table)) == 2
    assert {guide.name for guide in panel.values.plot.drawn_guides} == {"the policy changes"}
    assert lit(teacher) == [4] and panel.table.currentIndex().row() == 0


def test_a_cancelled_sweep_keeps_what_it_found_and_says_where_it_stopped(teacher, search):
    panel = teacher.tabs.vary
    wait_until(panel.job.isVisible)
    teacher.click("Cancel", panel)
    assert panel.message.text().startswith("Stopped at about 0.4, after 1 change of policy.")
    assert len(rows_of(panel.table)) == 1


def test_a_sweep_stops_once_the_world_has_changed(teacher, search):
    teacher.document.set("edit", rewards=load("pond").rewards)
    search.limit = 0.6
    teacher.settle()
    assert teacher.tabs.vary.message.text().startswith("Outdated")


def test_compare_a_naive_bonus_with_a_potential(teacher):
    teacher.load(world(["S..G"], gamma=0.9))
    teacher.tab("Compare")
    teacher.click("Pin as A")
    panel = teacher.tabs.compare
    teacher.choose("Shaping", "Bonus for closer")
    assert rows_of(panel.table)[0] == ["A", "0.81", "100%", "0%", "0%", "0%", "0%", "3"]
    assert rows_of(panel.table)[1][2:] == ["0%", "0%", "0%", "100%", "0%", "∞"]
    assert "B farms a reward" in panel.verdict.text() and lit(teacher) == [2]
    assert teacher.stage.scene.marks.loop.tolist() == [1, 2] and teacher.window.centre.pinned.isVisible()
    teacher.choose("Shaping", "Potential-based")
    assert panel.verdict.text() == "The policies are the same."
    teacher.click("Unpin")
    assert not teacher.window.centre.pinned.isVisible()


def test_watch_an_update_train_and_use_the_policy(teacher):
    teacher.load("cliff-walking")
    teacher.tab("Learn")
    panel = teacher.tabs.learn.training
    teacher.type("Learning alpha", 0.5)
    teacher.type("Learning initial", 2)
    teacher.click("One update")
    assert panel.equation.text().split("←")[-1] in (
        " 2 + 0.5 [−1 + 1 · 2 − 2] = 1.5",
        " 2 + 0.5 [−100 + 1 · 2 − 2] = −48",
    )
    teacher.type("Learning initial", 0)
    teacher.choose("Learner", "SARSA")
    teacher.click("Train")
    teacher.choose("Learner", "Q-learning")
    teacher.click("Train")
    sarsa, q_learning = panel.panes.charts[0].plot.series
    assert (sarsa.name, q_learning.name, panel.panes.charts[0].plot.guides[0].at) == ("SARSA", "Q-learning", -13)
    assert sarsa.y[-25:].mean() > q_learning.y[-25:].mean() + 10 and (sarsa.margin > 0).all()
    assert (panel.trainings[1].mean_returns == learn(teacher.world, alpha=0.5, runs=20).mean_returns).all()
    teacher.click("Use policy")
    assert teacher.find("Chosen policy").currentText() == "Q-learning" and teacher.numbers()[3][0] == -13


def test_training_can_be_cancelled(teacher):
    teacher.tab("Learn")
    teacher.type("Learning episodes", 1_000_000)
    teacher.type("Learning runs", 10_000)
    QTest.mouseClick(teacher.find("Train"), LEFT)
    wait_until(teacher.tabs.learn.training.job.isVisible)
    teacher.click("Cancel")
    assert not teacher.tabs.learn.training.trainings


def test_a_worksheet_and_its_key(teacher, tmp_path):
    for item in ("Worksheet", "Answer Key"):
        teacher.expect(tmp_path / f"{item}.pdf")
        teacher.menu(item)
    sheet, key = ((tmp_path / f"{item}.pdf").read_bytes() for item in ("Worksheet", "Answer Key"))
    assert sheet.count(b"/Type /Page\n") == key.count(b"/Type /Page\n") == 1 and len(key) > len(sheet)


def test_paint_a_box_puzzle_and_drive_it(teacher):
    teacher.load(world(["S...", "...."], gamma=1, rewards={"step": -1, "goal": -1}))
    teacher.click("More paints")
    for paint, cell in ((" Box", (0, 1)), (" Target", (0, 2))):
        teacher.click(paint)
        teacher.drag(cell)
    assert teacher.numbers() == [[-1, None, -5, -6], [-2, -3, -4, -5]]
    assert "15 states, of which 7 are dead ends" in teacher.banner
    teacher.press("D", "Down", "Right", "Right", "Up", "Left")
    teacher.rest()
    assert [teacher.drawn()[0, column][0] for column in (1, 2, 3)] == ["−∞"] * 3
    assert teacher.stage.scene.marks.dead[teacher.player.head.state]
    teacher.click("More settings")
    teacher.choose("Moves", "8, like a king")
    assert "cannot have 8 moves" in teacher.banner and teacher.find("Moves").currentText() == "4 moves"


def test_open_one_of_several_levels(teacher, tmp_path):
    def choose(dialog):
        teacher.choose("Level", "2. Ragged", dialog)
        teacher.click("Import", dialog)

    (tmp_path / "set.sok").write_text(LEVELS)
    teacher.expect(choose)
    teacher.drop(tmp_path / "set.sok")
    teacher.settle()
    assert teacher.world == load(tmp_path / "set.sok", level=2)


def test_every_panel_works_on_a_two_state_mdp(teacher):
    teacher.load("recycling-robot")
    graph, inspector = teacher.window.centre.graph, teacher.window.inspector
    QTest.mouseClick(graph, LEFT, pos=QPointF(*graph.graph.layout.states["low"]).toPoint())
    teacher.settle()
    assert (inspector.title.text(), inspector.value.text()) == ("low", "v* = 5.521")
    assert list(inspector.bars.texts) == ["search", "wait", "recharge"]
    teacher.press(".")
    assert teacher.tabs.rollout.story.text().startswith('t = 0: chose "search"')
    teacher.tab("Episodes")
    teacher.click("Run")
    assert rows_of(teacher.tabs.episodes.table)[0][3] == "6.135"
    teacher.tab("Iterate")
    teacher.press(".", ".")
    assert teacher.stage.scene.figures.values.tolist() == pytest.approx([1 + 0.9 * (0.3 + 0.07), 0.9])
    teacher.tab("Learn")
    teacher.click("Train")
    teacher.click("Use policy")
    assert number(inspector.value.text().split()[-1]) == 5.521
    teacher.choose("Chosen policy", "Optimal")

    table = teacher.window.transitions.table
    teacher.click_row(table, 0, 3)
    QTest.keyClick(table, Qt.Key.Key_1)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    teacher.settle()
    assert [row[3] for row in rows_of(table)[:2]] == ["1", "1 − α"] and "0.7 too much" in teacher.banner
    teacher.click("Remove row")  # Enter has moved on to the second
    assert teacher.values.tolist() == pytest.approx([10, 9])
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert teacher.world.transitions == load("recycling-robot").transitions


def test_help_is_built_in_and_nothing_uses_the_network(teacher, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("a socket was opened"))
    teacher.press("F1")
    titles = []
    while tour := teacher.window.findChild(Tour):
        titles.append(tour.title.text())
        teacher.click("Done" if len(titles) == 6 else "Next")
    assert titles[:2] == ["The world", "Paint"] and len(titles) == 6
    teacher.menu("Shortcuts")
    assert "Ctrl+S  \nSave" in teacher.window.findChild(Shortcuts).page.toPlainText()
