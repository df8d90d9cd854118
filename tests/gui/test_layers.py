"""The layer bar and layers side by side. The numbers are the oracle's, or are worked out in the test."""

import csv
from functools import cache

import pytest
from gridworld_lab.gui.canvas import pens
from gridworld_lab.gui.canvas import view as canvas_view
from gridworld_lab.model.analysis.sweep import Breakpoint, Sweep
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.picture.side_by_side import pane_scenes
from gridworld_lab.model.view.crowd import tally_on_show
from gridworld_lab.model.view.variation import values_plot
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from ..support import oracle
from ..support.remembering import as_table, explored, rules_of
from ..support.seeing import pdf_texts
from ..support.teacher import LEFT, number, rows_of

# The key is one step to the left, and the goal four more to the right.
HALL = {
    "version": 1,
    "map": [".S..G"],
    "moves": 2,
    "gamma": 0.5,
    "rewards": {"goal": 64},
    "cells": [{"at": [0, 0], "key": "red"}, {"at": [0, 3], "door": "red"}],
}
YARD = {
    "version": 1,
    "map": [".W.#.", "S....", "CC.#G"],
    "gamma": 0.9,
    "horizon": 9,
    "rewards": {"goal": 8, "cliff": -1, "water": -0.5},
    "slip": {"forward": 0.8, "left": 0.1, "right": 0.1},
    "cells": [
        {"at": [0, 0], "key": "blue"},
        {"at": [0, 1], "coin": 2},
        {"at": [1, 3], "door": "blue"},
        {"at": [2, 2], "wind": [-1, 0], "exit": 1},
        {"at": [0, 4], "teleport": {"to": [1, 0], "reward": 1}},
    ],
}
COIN = (0, 1)
CAREER = {
    "version": 1,
    "gamma": 1,
    "horizon": 5,
    "start": {"poor": 1},
    "transitions": [
        {"from": "poor", "action": "work", "to": "poor", "reward": 1},
        {"from": "poor", "action": "study", "to": "rich"},
        {"from": "rich", "action": "work", "to": "rich", "reward": 3},
    ],
}


@cache
def _yard_values():
    rules = rules_of(YARD)
    before_any_item = map(rules.first, [(0, 2), (1, 0), (1, 1), (1, 2), (2, 2)])
    return oracle.optimal(as_table(explored(rules, before_any_item)), oracle.frac(YARD["gamma"]))


def in_the_yard(left, keys=(), coins=()):
    """{cell: value} on one layer."""
    layer = (left, set(keys), set(coins))
    return {state.at: float(v) for state, v in _yard_values().items() if (state.left, state.keys, state.coins) == layer}


def load(teacher, file):
    teacher.load(world_from_dict(file))


def bar(teacher):
    return teacher.find("Layer on show").text()


def titles(teacher):
    return [pane.title for pane in pane_scenes(teacher.stage.scene)]


def on_canvas(teacher, monkeypatch):
    """For each pane, {cell: the number that is written there}."""
    canvas, write = teacher.canvas, pens.write
    panes = [{} for _ in canvas.offsets]

    def spy(painter, at, text, *style, **named):
        for numbers, offset in zip(panes, canvas.offsets, strict=True):
            is_in_a_cell = painter.transform().isIdentity() and canvas.board.bounds.contains(at - offset)
            if is_in_a_cell and text.lstrip("−").replace(".", "").isdigit():
                numbers[tuple(int(part) for part in canvas.board.locate(at - offset))] = number(text)
        write(painter, at, text, *style, **named)

    QApplication.processEvents()
    with monkeypatch.context() as patch:
        patch.setattr(pens, "write", spy)
        canvas._picture = None
        canvas.repaint()
    return panes


def pane_with_the_agent(teacher, monkeypatch):
    drawn = []
    with monkeypatch.context() as patch:
        patch.setattr(canvas_view, "agent_at", lambda sheet, _: drawn.append(sheet.scene.title) or [])
        teacher.canvas.repaint()
    (title,) = drawn
    return title


def in_pane(teacher, pane, cell):
    return (QPointF(teacher.point(cell)) + teacher.canvas.offsets[pane]).toPoint()


def to_two_decimals(values):
    return pytest.approx(values, abs=0.00501)


def test_the_bar_is_there_only_for_a_world_that_has_layers(teacher):
    with pytest.raises(AssertionError):
        bar(teacher)
    load(teacher, HALL)
    assert bar(teacher) == "Nothing taken"


def test_switches_keys_and_typing_choose_the_layer_whose_values_are_drawn(teacher, monkeypatch):
    load(teacher, YARD)
    teacher.click("Hold the blue key")
    teacher.type("Number of steps left", 5)
    assert on_canvas(teacher, monkeypatch) == [to_two_decimals(in_the_yard(5, ["blue"]))]
    teacher.click("Take the coin at (0, 1)")
    teacher.press("[", "[", "]")
    assert bar(teacher) == "Blue key held, coin (0, 1) taken, 4 steps left"
    expected = in_the_yard(4, ["blue"], [COIN])
    assert on_canvas(teacher, monkeypatch) == [to_two_decimals(expected)]
    teacher.hover((1, 2))
    assert number(teacher.window.inspector.value.text().split()[-1]) == to_two_decimals(expected[1, 2])


def test_many_coins_are_ticked_in_a_list_by_their_boxes_or_their_words(teacher):
    load(
        teacher, {"version": 1, "map": ["S.....", "......"], "cells": [{"at": [0, n], "coin": n} for n in range(1, 6)]}
    )
    button = teacher.find("Coins taken")
    button.menu().popup(teacher.window.pos())
    said = []
    for line, across in ((0, 60), (2, 8), (0, 8), (2, 60)):
        at = QPoint(across, button.list.visualItemRect(button.list.item(line)).center().y())
        QTest.mouseClick(button.list.viewport(), LEFT, pos=at)
        said.append(bar(teacher))
    button.menu().close()
    assert said == ["Coin (0, 1) taken", "Coins (0, 1) and (0, 3) taken", "Coin (0, 3) taken", "Nothing taken"]


def test_a_layer_that_cannot_occur_says_why_and_leads_to_one_that_can(teacher, monkeypatch):
    load(teacher, YARD)
    teacher.click("Hold the blue key")
    teacher.type("Number of steps left", 9)
    assert bar(teacher) == "That cannot be had so soon" and on_canvas(teacher, monkeypatch) == [{}]
    teacher.click("Nearest")
    assert on_canvas(teacher, monkeypatch) == [to_two_decimals(in_the_yard(8, ["blue"]))]


def test_the_canvas_follows_a_driven_agent_and_then_goes_back(teacher, monkeypatch):
    load(teacher, HALL)
    teacher.press("D", "Left")
    teacher.rest()
    assert bar(teacher) == "Red key held"
    assert on_canvas(teacher, monkeypatch) == [{(0, 0): 8, (0, 1): 16, (0, 2): 32, (0, 3): 64}]
    teacher.click("Follow")
    assert on_canvas(teacher, monkeypatch) == [{(0, 1): 4, (0, 2): 2}]


def test_time_runs_down_as_an_episode_is_played(teacher, monkeypatch):
    load(teacher, YARD)
    for left in (8, 7, 6):
        teacher.press(".")
        teacher.rest()
        head = teacher.player.head
        held = head.problem.states.held(head.state)
        assert on_canvas(teacher, monkeypatch) == [to_two_decimals(in_the_yard(left, held.keys, held.coins))]
    teacher.press("Ctrl+R")
    assert bar(teacher) == "Nothing taken, 9 steps left"


def test_side_by_side_each_pane_has_its_values_and_the_inspector_follows_the_pointer(teacher, monkeypatch):
    load(teacher, HALL)
    teacher.press("\\")
    assert on_canvas(teacher, monkeypatch) == [{(0, 1): 4, (0, 2): 2}, {(0, 0): 8, (0, 1): 16, (0, 2): 32, (0, 3): 64}]
    assert teacher.stage.scene.panes.differing == 2
    teacher.move(teacher.canvas, in_pane(teacher, 1, (0, 2)))
    teacher.settle()
    assert number(teacher.window.inspector.value.text().split()[-1]) == 32
    QTest.mouseClick(teacher.canvas, LEFT, pos=in_pane(teacher, 1, (0, 2)))
    teacher.press("\\")
    assert bar(teacher) == "Red key held"


def test_the_agent_waits_in_the_pane_of_what_it_holds_and_crosses_over(teacher, monkeypatch):
    load(teacher, HALL)
    teacher.press("\\", "F6")
    assert bar(teacher) == "Red key held" and pane_with_the_agent(teacher, monkeypatch) == "Nothing taken"
    teacher.press("F6", ".")
    teacher.rest()
    assert pane_with_the_agent(teacher, monkeypatch) == "Red key held"


def test_a_learner_is_in_one_pane(teacher):
    load(teacher, HALL)
    teacher.tab("Learn")
    teacher.press("\\", ".")
    assert [pane.marks.learner.agent is not None for pane in pane_scenes(teacher.stage.scene)] == [True, False]


def test_panes_come_and_go_and_closing_them_untouched_goes_back(teacher):
    load(teacher, YARD)
    teacher.press("\\")
    assert "9 steps" not in bar(teacher)  # no key is held so soon
    teacher.press("\\")
    assert bar(teacher) == "Nothing taken, 9 steps left"
    teacher.press("\\")
    teacher.click("Add a layer")
    teacher.click("Add a layer")
    assert len(set(titles(teacher))) == 4 and not teacher.find("Add a layer").isEnabled()
    *others, _ = titles(teacher)
    teacher.click("Remove this layer")
    assert titles(teacher) == others


def test_a_tables_panes_open_where_its_best_action_changes(teacher):
    load(teacher, CAREER)
    teacher.press("\\")
    assert titles(teacher) == ["5 steps left", "1 step left"]
    panes = pane_scenes(teacher.stage.scene)
    assert [pane.figures.values[pane.layout].tolist() for pane in panes] == [[12, 15], [1, 3]]


def test_undo_gives_back_the_layers_that_an_edit_took(teacher):
    load(teacher, HALL)
    teacher.press("\\", "E")
    teacher.drag((0, 0))
    assert teacher.stage.scene.panes is None
    teacher.press("Ctrl+Z")
    assert titles(teacher) == ["Nothing taken", "Red key held"]


@pytest.mark.parametrize(("key", "moved"), [("X", "(0, 3)"), ("Y", "(1, 0)"), ("Z", "(0, 1)")])
def test_the_coin_shown_as_taken_turns_with_the_map_and_comes_back_at_undo(teacher, key, moved):
    """A mirror puts each coin where the other was."""
    load(teacher, {"version": 1, "map": [".S..", "...G"], "cells": [{"at": [0, n], "coin": n + 1} for n in (0, 3)]})
    teacher.click("Take the coin at (0, 0)")
    for keys, at in ((key, moved), ("Ctrl+Z", "(0, 0)"), ("Ctrl+Y", moved), ("Ctrl+Z", "(0, 0)")):
        teacher.press(keys)
        assert bar(teacher) == f"Coin {at} taken"


def test_a_shorter_horizon_leaves_a_layer_that_can_occur(teacher, monkeypatch):
    load(teacher, YARD)
    teacher.click("Hold the blue key")
    teacher.type("Number of steps left", 6)
    teacher.type("Horizon in steps", 4)
    assert bar(teacher).startswith("Blue key held") and on_canvas(teacher, monkeypatch)[0]
    teacher.press("Ctrl+Z")
    assert on_canvas(teacher, monkeypatch) == [to_two_decimals(in_the_yard(6, ["blue"]))]


def test_a_choice_made_after_an_edit_outlasts_undo(teacher):
    load(teacher, YARD)
    teacher.press("[")
    teacher.type("Horizon in steps", 5)
    teacher.type("Number of steps left", 2)
    teacher.press("Ctrl+Z")
    assert bar(teacher) == "Nothing taken, 2 steps left"


def test_no_item_covers_what_a_learner_that_sees_only_its_cell_has_learned(teacher, monkeypatch):
    load(teacher, HALL)
    teacher.tab("Learn")
    teacher.click("Cell only")
    teacher.type("Learning initial", 5)
    teacher.type("Learning alpha", 0.5)
    teacher.press(".")  # one of two actions is updated, so the best is as it began
    assert on_canvas(teacher, monkeypatch) == [{(0, column): 5 for column in range(4)}]
    assert teacher.window.inspector.layer.text() == "The same on every layer"


def test_check_marks_one_grid_for_the_layer_on_show(teacher, monkeypatch):
    load(teacher, HALL)
    teacher.click("Hold the red key")
    teacher.tab("Check")
    QApplication.clipboard().setText("8 16 30 64 0")
    teacher.click("Paste")
    tab = teacher.tabs.check
    assert tab.marks[0].mistakes == 1 and tab.message.text() == "1 wrong. One grid is for red key held."
    assert on_canvas(teacher, monkeypatch) == [{(0, 0): 8, (0, 1): 16, (0, 2): 30, (0, 3): 64}]
    teacher.click("Hold the red key")
    assert on_canvas(teacher, monkeypatch) == [{}]
    teacher.click("Mark")
    assert tab.marks[0].mistakes == 2


def test_exports_are_of_the_layer_on_show(teacher, tmp_path):
    load(teacher, YARD)
    teacher.click("Hold the blue key")
    teacher.type("Number of steps left", 5)
    expected = in_the_yard(5, ["blue"])
    teacher.expect(tmp_path / "values.csv")
    teacher.menu("Values as CSV")
    rows = csv.DictReader((tmp_path / "values.csv").read_text("utf-8-sig").splitlines())
    values = {(int(row["row"]), int(row["column"])): float(row["value"]) for row in rows}
    assert {at: values[at] for at in expected} == pytest.approx(expected)
    teacher.expect(tmp_path / "key.pdf")
    teacher.menu("Answer Key")
    teacher.expect("Export…", tmp_path / "picture.pdf")
    teacher.menu("Picture")
    for name in ("key.pdf", "picture.pdf"):
        texts = pdf_texts((tmp_path / name).read_bytes())
        assert "Blue key held, 5 steps left" in texts
        assert {f"{value:.2f}" for value in expected.values()} <= set(texts)


def test_a_tables_answer_key_names_the_actions_of_the_layer_on_show(teacher, tmp_path):
    load(teacher, CAREER)
    teacher.type("Number of steps left", 1)
    teacher.expect(tmp_path / "key.pdf")
    teacher.menu("Answer Key")
    page = " ".join(pdf_texts((tmp_path / "key.pdf").read_bytes()))
    assert "poor: work; rich: work" in page and "from the start, with 5 steps left? 12" in page


def test_the_chance_of_running_out_of_time_comes_before_its_many_cells(teacher):
    load(teacher, YARD)
    teacher.tab("Episodes")
    teacher.press("Space")
    names, counts, *_ = zip(*rows_of(teacher.tabs.episodes.table), strict=True)
    cells = [index for index, name in enumerate(names) if name.startswith("horizon (")]
    assert names.index("any horizon") < cells[0] and len(set(names)) == len(names)
    assert sum(number(counts[index]) for index in cells) == number(counts[names.index("any horizon")])


def test_the_bar_fits_a_small_window(teacher):
    load(teacher, YARD)
    teacher.window.resize(1000, 640)
    teacher.press("\\")
    teacher.settle()
    buttons = teacher.find("Side by side").parent().findChildren(QToolButton)
    assert all(button.width() >= button.sizeHint().width() for button in buttons if button.isVisible())


def test_of_very_many_changes_of_policy_the_chart_marks_the_last_too():
    changes = [*(step / 1000 for step in range(200)), 0.5, 0.99]
    marked = [
        guide.at for guide in values_plot(Sweep("gamma", [Breakpoint(at, []) for at in changes], [])).drawn_guides
    ]
    assert len(marked) < len(changes) and set(marked) <= set(changes)
    assert all(min(abs(at - mark) for mark in marked) < 0.02 for at in changes)


def test_a_crowds_line_says_what_all_its_agents_hold(teacher):
    load(teacher, HALL)
    teacher.tab("Crowd")
    teacher.type("Agents", 20)
    teacher.press(".")
    teacher.rest()
    assert tally_on_show(teacher.stage.crowd, teacher.lab.view.value).endswith("way. Of all: 20 with the red key")
    assert bar(teacher) == "Most agents: red key held" and not teacher.find("Side by side").isEnabled()
