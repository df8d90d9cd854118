"""Worlds in which the agent goes only right or left."""

import math

import numpy as np
import pytest
from gridworld_lab.model import change, check, load, solve, sweep
from gridworld_lab.model.analysis.describe import rules_in_words
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.basics.notation import PLAIN
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.lesson.vary import checked_choices, still_fitting
from gridworld_lab.model.picture.tile import half
from gridworld_lab.model.world.clips import Turn, turned
from gridworld_lab.model.world.policy_edits import idle_arrows


def corridor(**keys):
    """The goal on the left pays 1, and the one on the right 3."""
    cells = [{"at": [0, 5], "reward": 3}]
    return world_from_dict({"version": 1, "map": ["G.S..G"], "moves": 2, "gamma": 0.5, "cells": cells, **keys})


# By hand: from column c, left is worth 0.5 ** (c - 1), and right 3 * 0.5 ** (4 - c).
VALUES = [1, 0.75, 1.5, 3]
Q = [[0, 0], [0.375, 1], [0.75, 0.5], [1.5, 0.375], [3, 0.75], [0, 0]]


def test_the_discount_quiz_has_the_answers_of_cs188():
    quiz = load("discount-quiz")
    solution = solve(change(quiz, gamma=0.1))
    assert solution.actions == ("right", "left", "exit")
    assert [list(row) for row in solution.policy] == [["exit", "left", "left", "right", "exit"]]
    assert solution.values[0] == pytest.approx([10, 1, 0.1, 0.1, 1])
    tie = 1 / math.sqrt(10)
    assert solve(change(quiz, gamma=tie)).q[0, 3, :2] == pytest.approx([tie, tie])
    assert [found.at for found in sweep(quiz, "gamma", 0.1, 0.5).breakpoints] == pytest.approx([tie])


def test_a_q_table_is_marked_in_our_order_and_the_other_is_named():
    assert check(corridor(), np.array(Q)).passed
    swapped = check(corridor(), np.array(Q)[:, ::-1])
    assert not swapped.passed and "another order of actions: left,right" in swapped.remark
    assert check(corridor(), np.array(Q)[:, ::-1], actions=["left", "right"]).passed


def test_a_numbered_policy_that_counts_from_the_left_is_told_so():
    assert check(corridor(), np.array([0, 1, 0, 0, 0, 0]), kind="policy").passed
    swapped = check(corridor(), np.array([1, 0, 1, 1, 1, 1]), kind="policy")
    assert not swapped.passed and "another order of actions: left,right" in swapped.remark


@pytest.mark.parametrize("kind", ["values", "q", "policy"])
def test_our_own_exports_are_marked_right(command, tmp_path, kind):
    assert command("export", "discount-quiz", "--table", kind, "-o", tmp_path / "answer.csv").status == 0
    assert check(load("discount-quiz"), tmp_path / "answer.csv").passed


def test_gymnasium_has_two_actions():
    env = GridWorldEnv(corridor())
    env.reset(seed=0)
    assert env.action_space.n == 2 and [env.step(action)[0] for action in (0, 1, 1)] == [3, 2, 1]
    assert GridWorldEnv(corridor(), actions=["left", "right"]).P[1][0] == [(1.0, 0, 1.0, True)]


def test_the_map_can_be_flipped_but_takes_no_quarter_turn():
    assert solve(turned(corridor(), Turn.MIRROR)).values[0, 1:5] == pytest.approx(VALUES[::-1])
    with pytest.raises(InputError, match="left and right cannot be given a quarter turn"):
        turned(corridor(), Turn.CLOCKWISE)
    with pytest.raises(InputError, match=r'cannot take the turn "clockwise"; choose from none, mirror, flip, half$'):
        checked_choices({"turn": ["none", "clockwise"]}, corridor())
    assert still_fitting({"turn": ("clockwise", "half")}, corridor()) == {"turn": ("half",)}
    assert still_fitting({"turn": ("clockwise",)}, corridor()) == {}


def test_arrows_up_and_down_are_kept_but_not_followed():
    chances = [{"at": [0, 3], "actions": {"up": 0.5, "right": 0.5}}, {"at": [0, 4], "actions": {"right": 1}}]
    world = corridor(policy="Mine", policies=[{"name": "Mine", "arrows": [".←↑.↓."], "chances": chances}])
    # Column 2 tosses a coin: 0.5 × (0.5 × 1 + 0.5 × 1.5).
    assert solve(world, "Mine").values[0, 1:5] == pytest.approx([1, 0.625, 1.5, 3])
    assert idle_arrows(world) == 2 and idle_arrows(world.replace(moves=4)) == 0


def test_the_rules_in_words_name_two_moves():
    rules = " ".join(rules_in_words(corridor(slip={"forward": 0.8, "left": 0.1, "right": 0.1}), PLAIN))
    assert "tries to move right or left." in rules and "To veer is to make a quarter turn." in rules


def test_q_has_half_of_the_cell_for_each_move():
    for way, (low, high) in {(0, 1): (50, 98.4), (0, -1): (1.6, 50)}.items():
        xs, ys = zip(*half(way), strict=True)
        assert (min(xs), max(xs), min(ys), max(ys)) == pytest.approx((low, high, 1.6, 98.4))
