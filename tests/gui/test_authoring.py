"""Tools, cell settings, imports, exports and recovery."""

import json
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from gridworld_lab.model import Cell, Slip, Teleport, load, save
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from ..model.test_published import CASES
from ..support.teacher import LEFT, RIGHT, SHIFT, Teacher, wait_until
from ..support.worlds import world
from .test_editor import new_world
from .test_gallery import assert_shows

CHECKS = {case["name"]: case["checks"] for case in CASES}


def test_rebuild_teleport_grid(teacher):
    new_world(teacher, 5, 5)
    teacher.press("Ctrl+A", "Delete", "Escape")
    teacher.type("Bump reward", -1)
    teacher.click("More paints")
    teacher.click(" Teleport")
    for reward, source, target in [(10, (0, 1), (4, 1)), (5, (0, 3), (2, 3))]:
        teacher.type("Teleport brush reward", reward)
        teacher.drag(source, (1, 2), target)
    assert_shows(teacher, CHECKS["teleport-grid"][1])
    teacher.choose("Chosen policy", "Uniform")
    assert_shows(teacher, CHECKS["teleport-grid"][0])


def test_rebuild_windy_gridworld(teacher):
    new_world(teacher, 7, 10)
    teacher.press("Ctrl+A", "Delete", "Escape")
    for key, cell in [("2", (3, 0)), ("3", (3, 7))]:
        teacher.press(key)
        teacher.drag(cell)
    teacher.click("More paints")
    teacher.click(" Wind")
    teacher.press("R")
    teacher.drag((0, 3), (6, 8))
    teacher.type("Wind brush: cells up (negative for down)", 2)
    teacher.drag((0, 6), (6, 7))
    for name, value in [("Step reward", -1), ("Goal reward", -1), ("Discount γ", 1)]:
        teacher.type(name, value)
    assert teacher.world.same_dynamics(load("windy-gridworld"))
    assert_shows(teacher, CHECKS["windy-gridworld"][0])


def test_rebuild_discount_quiz(teacher):
    new_world(teacher, 1, 5)
    teacher.press("Ctrl+A", "Delete", "Escape", "2")
    teacher.drag((0, 2))
    teacher.press("C")
    for cell, name, reward in [((0, 0), "a", 10), ((0, 4), "e", 1)]:
        teacher.drag(cell)
        teacher.type("Cell name", name)
        teacher.type("Exit reward", reward)
    for gamma, check in zip((1, 0.1), CHECKS["discount-quiz"], strict=True):
        teacher.type("Discount γ", gamma)
        assert_shows(teacher, check)
    assert teacher.world.label((0, 4)) == "e (0, 4)"


def test_every_other_key_can_be_set(teacher):
    teacher.load(world(["SS.", "#.G"]))
    teacher.press("C")
    teacher.drag((0, 0), (1, 1))
    teacher.type("Cell reward", 2)
    teacher.type("Start weight", 3)
    teacher.type("Wind right", -1)
    teacher.click("Own slip")
    teacher.type("Cell slip stay", "1/3")
    teacher.click("Teleport target")
    teacher.drag((0, 2))
    teacher.type("Teleport reward", 4)
    expected = {"reward": 2, "wind": (0, -1), "slip": Slip(0, "1/3", "1/3", 0, "1/3"), "teleport": Teleport((0, 2), 4)}
    start = Cell(**expected, start_weight=3)
    assert dict(teacher.world.cells) == {(0, 0): start, (0, 1): start, (1, 1): Cell(**expected)}
    teacher.type("Cell reward", "")
    assert not teacher.world.cells.uses("reward")

    teacher.type("World name", "<i>Mine")
    teacher.type("World notes", "Try it")
    teacher.choose("Reward timing", "Paid on leaving")
    teacher.click("More settings")
    teacher.choose("Moves", "8, like a king")
    teacher.type("Step limit", 50)
    got = teacher.world
    assert (got.name, got.notes, got.reward_on, got.moves, got.max_steps) == ("<i>Mine", "Try it", "leave", 8, 50)


def test_each_tool_is_one_undo_step(teacher):
    teacher.load(world(["....."] * 4))
    maps = [teacher.world.map]

    def step(keys, expected, *cells, **how):
        teacher.press(*keys)
        teacher.drag(*cells, **how)
        assert teacher.world.map == expected.split()
        maps.append(teacher.world.map)

    step("B", "#.... .#... ..#.. ...#.", (0, 0), (0, 4), (3, 3), modifiers=SHIFT)
    step("6F", "#WWWW .#WWW ..#WW ...#W", (0, 4))
    step("4R", "#WWWW .#WWW HH#WW HH.#W", (2, 0), (0, 4), (3, 1))
    step("E", "#.... .#WWW HH#WW HH.#W", (0, 1), (0, 4))
    teacher.press("I")
    teacher.drag((1, 2))
    step("", "#...W .#WWW HH#WW HH.#W", (0, 4))
    teacher.press("S")
    teacher.drag((2, 0), (3, 1))
    step("", "#.HHW .#HHW ..#WW ...#W", (2, 0), (2, 3), (0, 2))
    for expected in reversed(maps[:-1]):
        teacher.press("Ctrl+Z")
        assert teacher.world.map == expected


def test_escape_takes_back_a_stroke(teacher):
    before = teacher.world
    teacher.drag((2, 0), (2, 2), release=False)
    teacher.press("Escape")
    QTest.mouseRelease(teacher.canvas, LEFT)
    assert teacher.world == before and not teacher.document.history.canUndo() and not teacher.document.modified


def test_cut_turn_and_paste(teacher):
    teacher.load(world(["SW..", "....", "...G"], cells=[{"at": [0, 0], "wind": [0, 1], "teleport": {"to": [0, 1]}}]))
    teacher.press("S")
    teacher.drag((0, 0), (0, 1))
    teacher.press("Ctrl+X")
    assert QGuiApplication.clipboard().text() == "SW" and not teacher.world.cells
    teacher.press("Ctrl+V", "Z")
    teacher.hover((1, 1))
    teacher.drag((1, 1))
    assert teacher.world.map == ["....", ".S..", ".W.G"]
    assert dict(teacher.world.cells) == {(1, 1): Cell(wind=(1, 0), teleport=Teleport((2, 1)))}
    teacher.press("Y")
    assert teacher.world.map == ["....", ".W..", ".S.G"]
    teacher.press("Escape", "X")
    assert teacher.world.map == ["....", "..W.", "G.S."]


def test_a_wall_on_a_teleports_target_removes_it_and_says_so(teacher):
    teacher.load("teleport-grid")
    teacher.press("5")
    teacher.drag((4, 1))
    assert teacher.world.cells[0, 1].teleport is None and "Removed the teleport from A (0, 1)" in teacher.banner
    teacher.press("Ctrl+Z")
    assert teacher.world == load("teleport-grid")
    teacher.click(" Teleport")
    teacher.drag((0, 3), button=RIGHT)
    assert teacher.world.cells[0, 3] == Cell(name="B")


def test_resize_and_generate(teacher):
    def resize(dialog):
        teacher.type("Rows", 2, dialog)
        teacher.type("Columns", 3, dialog)
        teacher.click("Keep the bottom right", dialog)
        teacher.click("Resize", dialog)

    def generate(dialog):
        teacher.choose("Kind of world", "Maze", dialog)
        teacher.click("Another", dialog)
        teacher.click("Create", dialog)

    teacher.expect(resize)
    teacher.press("Ctrl+Shift+R")
    assert teacher.world.map == ["...", "H.G"]
    teacher.expect(generate, "Don't Save")
    teacher.press("Ctrl+N")
    assert "#" in "".join(teacher.world.map) and -48 < teacher.values[0, 0] <= -12


def test_hints(teacher):
    teacher.load(world(["S.G", "###", "..."]))
    assert teacher.banner == "3 cells cannot be reached from a start: (2, 0), (2, 1), (2, 2)"
    teacher.press("5")
    teacher.drag((0, 1))
    assert teacher.banner == "No goal can be reached from the start at (0, 0)."


def test_a_pasted_frozen_lake_says_what_it_assumed(teacher):
    QGuiApplication.clipboard().setText('desc = ["SFFF", "FHFH", "FFFH", "HFFG"]')
    teacher.press("Ctrl+V")
    teacher.type("Discount γ", 0.99)
    assert_shows(teacher, CHECKS["frozen-lake-4x4"][0])
    assert "FrozenLake's slip" in teacher.banner


def test_bare_numbers_need_a_legend_and_save_keeps_off_the_import(teacher, tmp_path):
    def explain(dialog):
        assert not dialog.ok.isEnabled()
        for symbol, kind in enumerate(["Floor", "Wall", "Goal"]):
            teacher.choose(f"Meaning of {symbol}", kind, dialog)
        teacher.click("Import", dialog)

    (tmp_path / "map.json").write_text("[[0, 1], [0, 2]]")
    teacher.expect(explain)
    teacher.drop(tmp_path / "map.json")
    teacher.settle()
    assert teacher.world.map == [".#", ".G"]
    teacher.expect(tmp_path / "map.json", "Yes", "OK")
    teacher.press("Ctrl+S")
    assert "was imported" in teacher.said[-1] and (tmp_path / "map.json").read_text() == "[[0, 1], [0, 2]]"


def test_a_file_changed_by_another_program_is_noticed(teacher, tmp_path):
    path = tmp_path / "world.json"
    teacher.expect(path)
    teacher.press("Ctrl+S")
    save(load("maze"), path)
    teacher.drag((2, 2))
    teacher.expect("Cancel")
    teacher.press("Ctrl+S")
    assert "changed by another program" in teacher.said[-1] and load(path) == load("maze")
    teacher.expect("Overwrite")
    teacher.press("Ctrl+S", "Ctrl+S")
    assert load(path) == teacher.world


def test_a_living_windows_copy_is_not_offered_to_another(teacher, home):
    teacher.press("5")
    teacher.drag((2, 2))
    wait_until(lambda: list(home.rglob("recovery/*.json")))
    second = Teacher()
    second.window.recovery.offer()
    second.close()
    assert teacher.said == second.said == []
    (copy,) = home.rglob("recovery/*.json")
    assert load(copy) == teacher.world
    teacher.activate()
    teacher.press("Ctrl+Z")
    wait_until(lambda: not copy.exists())


@pytest.mark.parametrize("ending", [".png", ".svg", ".pdf"])
def test_export_a_picture(teacher, tmp_path, ending):
    teacher.load(world(["S.G"], gamma=0.5, name="<b>&", cells=[{"at": [0, 1], "name": "<i"}]))

    def choose(dialog):
        teacher.choose("Colours", "Black and white", dialog)
        teacher.click("Export…", dialog)

    path = tmp_path / f"figure{ending}"
    teacher.expect(choose, path)
    teacher.menu("Picture")
    if ending == ".png":
        assert np.ptp(np.array(Image.open(path).convert("RGB")), axis=2).max() < 40
    elif ending == ".svg":
        assert {"0.50", "1.00", "<i", "<b>&"} <= {node.text for node in ElementTree.parse(path).iter()}
    else:
        assert path.read_bytes().startswith(b"%PDF")


def test_other_exports(teacher, tmp_path):
    teacher.load(world(["S.G"], gamma=0.5))
    for item, name, *dialogs in [
        ("Values as CSV", "v.csv"),
        ("Trajectory as CSV", "t.csv"),
        ("MDP as NumPy Arrays", "m.npz"),
        ("World as JSON", "w.json"),
        ("Animation of the Rollout", "r.gif", "Export…"),
        ("Animation of Value Iteration", "i.gif", "Export…"),
    ]:
        teacher.expect(*dialogs, tmp_path / name)
        teacher.menu(item)
    assert (tmp_path / "v.csv").read_text().splitlines()[1] == '0,0,0,"(0, 0)",0.5'
    assert (tmp_path / "t.csv").read_text().splitlines()[2].endswith(",goal")
    assert np.load(tmp_path / "m.npz")["P"].shape == (3, 4, 3)
    assert json.loads((tmp_path / "w.json").read_bytes())["map"] == ["S.G"]
    assert Image.open(tmp_path / "r.gif").n_frames > 10 and Image.open(tmp_path / "i.gif").n_frames == 3
    teacher.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().image().width() > 500

    teacher.tab("Iterate")
    teacher.press(".", "J")
    for name in ("error.csv", "error.svg"):
        teacher.expect(tmp_path / name)
        teacher.click("Export Error by sweep")
    assert (tmp_path / "error.csv").read_text().splitlines()[1:] == [
        "Synchronous,0.0,1.0,,",
        "Synchronous,1.0,0.5,,",
    ]
    assert "sweep " in {node.text for node in ElementTree.parse(tmp_path / "error.svg").iter()}


def test_the_main_job_by_keyboard_alone(teacher, tmp_path):
    teacher.load(world(["...", "..."]))
    teacher.press("Right", "2", "Return", "Right", "4", "Return", "Down", "Right", "3", "Return")
    teacher.press("Left", "6", "Alt+Left")
    assert teacher.world.map == ["SH.", "WWG"]
    for _ in range(80):
        if QGuiApplication.focusObject() is not teacher.find("Water reward"):
            teacher.press("Tab")
    QTest.keyClicks(teacher.find("Water reward"), "0")
    QTest.keyClick(teacher.find("Water reward"), Qt.Key.Key_Return)
    teacher.expect(tmp_path / "keys.json")
    teacher.press("Ctrl+S")
    assert teacher.numbers()[0][0] == 0.81 and load(tmp_path / "keys.json") == teacher.world
