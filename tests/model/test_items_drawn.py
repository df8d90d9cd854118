"""Coins, keys and doors in pictures, in text and in speech."""

import numpy as np
import pytest
from gridworld_lab.model import make, rollout, solve
from gridworld_lab.model.picture import grid, items, pillow
from gridworld_lab.model.picture.agent import agent_at
from gridworld_lab.model.picture.colours import BLACK_AND_WHITE, PAPER
from gridworld_lab.model.picture.notebook import Camera, image_of
from gridworld_lab.model.picture.scene import Overlay, Playhead, Scene
from gridworld_lab.model.picture.shapes import Text
from gridworld_lab.model.reports.solving import solution_text
from gridworld_lab.model.view.spoken import spoken
from gridworld_lab.model.world.cells import COLOURS, Item
from gridworld_lab.model.world.layer import Layer
from PIL import Image

from ..support.seeing import scene_of, sheet_of, stamped, texts, ungrouped, written

CELLS = [{"at": [0, 1], "key": "blue"}, {"at": [0, 2], "door": "blue"}, {"at": [0, 3], "coin": 5}]
HALL = make(["S...G"], cells=CELLS, gamma=0.5, rewards={"step": -1})


def lettering(scene, at):
    return [shape.text for shape in ungrouped(stamped(grid.cells(sheet_of(scene)), at)) if isinstance(shape, Text)]


def test_items_follow_the_layer():
    first = scene_of(HALL, Overlay.VALUES)
    assert lettering(first, (0, 3)) == ["+5"] and (0, 2) not in written(first)
    assert spoken(first, (0, 2)) == "Floor (0, 2), locked blue door"
    walled = scene_of(make(["S....", "#####"], cells=CELLS), Overlay.VALUES)
    assert spoken(walled, (0, 4)) == "Floor (0, 4), out of reach on this layer"
    assert spoken(walled, (1, 0)) == "Wall (1, 0)"
    later = first.on_layer(Layer(("blue",), ((0, 3),)))
    assert lettering(later, (0, 3)) == [] and written(later)[0, 3] == ["1.00"]
    assert spoken(later, (0, 2)).startswith("Floor (0, 2), open blue door, state value")
    assert "coin of 5 taken" in spoken(later, (0, 3))


@pytest.mark.parametrize("kind", ["key", "door"])
def test_colours_differ_in_black_and_white(kind):
    prints = set()
    for colour in COLOURS:
        image = Image.new("RGB", (100, 100), "white")
        pillow.draw(image, items.whole(BLACK_AND_WHITE, pillow.FONT, Item(kind, colour=colour)))
        assert np.ptp(np.array(image), axis=2).max() == 0
        prints.add(image.tobytes())
    assert len(prints) == 4


def test_the_agent_carries_its_key_and_shows_the_coin():
    scene, episode = scene_of(HALL, Overlay.VALUES), rollout(HALL)

    def over(step):
        return list(ungrouped(agent_at(sheet_of(scene), Playhead(scene.problem, episode, step))))

    blade = items.key(PAPER, "blue")[0]
    assert [blade in over(step) for step in range(4)] == [False, True, True, True]
    assert sorted(text.text for text in texts(over(3))) == ["+4", "+5"]  # the move's reward, and the coin's part of it


def test_gymnasium_sees_the_coin_go():
    problem, states = scene_of(HALL, Overlay(0)).problem, rollout(HALL).states
    camera = Camera(problem)
    coin = (3 * 64 + 32, 46)
    assert [camera.picture(int(states[t])).getpixel(coin)[2] < 128 for t in (0, 4)] == [True, False]


@pytest.mark.parametrize("doors", [1, 300])
def test_items_show_on_tiny_cells(doors):
    cells = [{"at": [row, 150], "door": "red"} for row in range(20, 20 + doors)]
    pixels = np.array(image_of(make(["." * 320] * 320, cells=cells))).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 100)
    assert abs(columns.mean() - 301) < 2 and abs(rows.mean() - (40 + doors)) < 3


def test_a_notebook_s_own_numbers_share_a_cell_with_an_item():
    alone, shared = (np.array(image_of(HALL, values)) for values in (None, np.zeros((1, 5))))
    middle = np.s_[20:44, 3 * 64 + 20 : 3 * 64 + 44]
    assert np.ptp(alone[middle], axis=2).max() > 100 and np.ptp(shared[middle][:16], axis=2).max() < 40
    assert lettering(Scene(HALL, PAPER), (0, 3)) == ["+5"]


def test_the_terminal_names_the_items():
    assert ["0", "→", "blue-key", "blue-door", "coin+5", "G"] in map(str.split, solution_text(solve(HALL)).splitlines())


@pytest.mark.parametrize(
    ("taken", "title"),
    [([1], "Milk taken"), ([1, 2], "Milk and jam taken"), ([1, 3], "Coins milk (0, 1) and (0, 3) taken")],
)
def test_a_layer_goes_by_the_names_of_its_coins(taken, title):
    coins = [{"at": [0, 1], "name": "milk"}, {"at": [0, 2], "name": "jam"}, {"at": [0, 3]}]
    shop = make(["S...G"], cells=[each | {"coin": 1} for each in coins])
    assert Layer(coins=tuple((0, column) for column in taken)).title(shop) == title
