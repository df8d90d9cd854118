"""Painting coins, keys and doors, and setting a horizon."""

from gridworld_lab.model import make
from gridworld_lab.model.world.cells import Item

from ..support.teacher import RIGHT


def test_a_key_a_door_and_a_toll(teacher):
    teacher.load(make(["S..#G"], gamma=0.5, rewards={"goal": 16}))
    teacher.press("9", "9")
    teacher.drag((0, 3))
    assert teacher.banner.startswith("The blue door at (0, 3) has no key")
    teacher.press("8")
    teacher.drag((0, 1))
    assert teacher.numbers() == [[2, None, None, None, None]]
    teacher.press("7")
    teacher.type("Coin brush reward", -2)
    teacher.drag((0, 2))
    assert teacher.numbers()[0][0] == 1
    teacher.drag((0, 2), button=RIGHT)
    assert teacher.numbers()[0][0] == 2
    teacher.press("Ctrl+Z", "8")
    teacher.click("Green")
    teacher.drag((0, 2))
    assert teacher.banner == "Removed the coin of −2 at (0, 2)." and teacher.world.cells[0, 2].key == "green"
    teacher.press("I")
    teacher.drag((0, 3))
    assert teacher.window.toolbox.ink.details == (Item("door", colour="blue"),)


def test_the_cell_settings_have_its_item(teacher):
    teacher.load(make(["S..G"]))
    teacher.press("C")
    teacher.drag((0, 1))
    teacher.choose("Cell holds", "Coin")
    teacher.type("Coin amount", 3)
    teacher.choose("Cell holds", "Coin")
    assert teacher.world.cells[0, 1].coin == 3
    teacher.choose("Cell holds", "Yellow door")
    assert teacher.world.cells[0, 1].holds == Item("door", colour="yellow")
    teacher.choose("Cell holds", "Nothing")
    assert not teacher.world.has_items


def test_a_horizon_is_switched_typed_and_undone(teacher):
    teacher.load(make(["S..G"], gamma=0.5, rewards={"goal": 4}, max_steps=20))
    teacher.type("Horizon in steps", 2)
    assert teacher.numbers() == [[0, 2, 4, None]] and teacher.find("Horizon on").isChecked()
    teacher.click("Horizon on")
    assert teacher.numbers() == [[1, 2, 4, None]] and teacher.find("Horizon in steps").text() == ""
    teacher.click("Horizon on")
    teacher.find("Horizon slider").setFocus()
    teacher.press("Right")
    assert teacher.world.horizon == 3
    teacher.type("Horizon in steps", 30)
    assert teacher.world.max_steps == 30 and "step limit is now 30" in teacher.banner
    teacher.press("Ctrl+Z")
    assert (teacher.world.horizon, teacher.world.max_steps) == (3, 20)


def test_too_many_coins_are_kept_and_undo_brings_the_values_back(teacher):
    teacher.load(make(["S" + "." * 9, *["." * 10] * 5, "." * 9 + "G"]))
    before = teacher.numbers()
    teacher.press("7", "R")
    teacher.drag((1, 0), (5, 9))
    assert "sets of its 50 items" in teacher.banner and len(teacher.world.cells) == 50
    assert teacher.window.status.start.text().startswith("Take away a coin")
    teacher.press("Ctrl+Z")
    assert teacher.numbers() == before
