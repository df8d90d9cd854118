"""What a world checks, and what it says of itself."""

import copy
import pickle

import numpy as np
import pytest
from gridworld_lab.model import InputError, Kind, Rewards, World, load, make
from gridworld_lab.model.analysis.describe import rules_in_words
from gridworld_lab.model.world.kinds import KINDS

START_AND_GOAL = [[Kind.START, Kind.GOAL]]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (["SG"], "must be an array"),
        (np.array([["S", "G"]]), "must be an array"),
        (np.array(START_AND_GOAL, float), "must be an array"),
        (np.array(START_AND_GOAL[0]), "must be rows × columns"),
        (np.array([START_AND_GOAL]), "must be rows × columns"),
        (np.zeros((0, 3), np.uint8), "map is 0 × 3"),
        (np.array([[Kind.START, ord("?")]], np.uint8), "row 0, column 1: 63 is no"),
        (np.array([[Kind.START + 256]]), "339 is no"),
    ],
)
def test_a_bad_grid_is_refused_however_the_world_is_made(grid, message):
    with pytest.raises(InputError, match=message):
        World(grid=grid)
    with pytest.raises(InputError, match=message):
        make(["SG"]).replace(grid=grid)


def test_nobody_can_write_to_a_worlds_grid():
    mine = np.array(START_AND_GOAL, np.uint8)
    world = World(grid=mine[:, ::-1])
    mine[0, 0] = Kind.WALL
    for same in (world, copy.deepcopy(world), pickle.loads(pickle.dumps(world))):
        assert same == world and same.map == ["GS"]
        with pytest.raises(ValueError, match="WRITEABLE"):
            same.grid.flags.writeable = True
    assert world.replace(gamma=0.5).grid is world.grid


def test_rewards_have_defaults_and_cannot_be_misspelt_or_changed():
    rewards = Rewards(goal=5)
    assert dict(rewards) == {"step": 0, "goal": 5, "hole": -1, "water": -10, "cliff": -100, "bump": 0}
    with pytest.raises(InputError, match='no reward "gaol"'):
        Rewards(gaol=5)
    with pytest.raises(AttributeError):
        rewards.goal = 6


def test_every_kind_is_in_the_table():
    assert list(KINDS) == list(Kind)


def test_size_and_places():
    assert [(world.size_text, world.place_noun) for world in (make(["S..", "..G"]), load("recycling-robot"))] == [
        ("2 × 3", "cell"),
        ("2 states", "state"),
    ]


@pytest.mark.parametrize(
    ("labels", "label"),
    [("row-column", "(0, 2)"), ("xy-top", "(3, 1)"), ("xy-bottom", "(3, 2)"), ("state-0", "2"), ("state-1", "3")],
)
def test_the_label_of_the_top_right_cell(labels, label):
    assert make(["S..", "..G"], labels=labels).label((0, 2)) == label


@pytest.mark.parametrize(("wind", "words"), [([-2, 0], "2 up"), ([0, 1], "1 right"), ([1, -3], "1 down and 3 left")])
def test_wind_is_described_the_way_that_it_blows(wind, words):
    rules = rules_in_words(make(["S.G"], cells=[{"at": [0, 1], "wind": wind}]))
    assert rules[-1] == f"(0, 1): wind adds {words} to a move from here."


def test_the_rules_give_each_kind_its_own_reward():
    rewards = {"step": -1, "goal": 2, "hole": -3, "water": -4, "cliff": -5, "bump": -6}
    assert rules_in_words(make(["SGHWC#"], rewards=rewards, gamma=0.5)) == [
        "The discount is γ = 0.5.",
        "The agent tries to move up, right, down or left. Chances: intended 1.",
        "A wall or the edge stops it, and that pays −6 more.",
        "Rewards are paid on stopping on a cell, even the same one: floor −1; a goal (flag) 2, and it ends the "
        "episode; a hole (pit) −3, and it ends the episode; water (waves) −4.",
        "An episode starts on S.",
        "Stopping on a cliff (rocks) pays only −5, and leads back to a start.",
    ]
