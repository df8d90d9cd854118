"""Coins, keys, doors, boxes and the clock, in worlds small enough to work by hand."""

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, load, make, rollout, sample, solve
from gridworld_lab.model.files.tables import values_csv
from gridworld_lab.model.files.trajectories import trajectories_csv
from gridworld_lab.model.mdp import Tag, build


def names_of(problem):
    return [problem.states.name(state) for state in range(problem.mdp.size)]


def outcomes_of(problem, state, action):
    outcomes = problem.mdp.outcomes(names_of(problem).index(state), problem.mdp.actions.index(action))
    return [(problem.states.name(each.target), each.chance, each.reward, each.tags) for each in outcomes]


def test_a_coin_is_paid_once():
    world = make([".S.G"], gamma=0.5, rewards={"goal": 8}, cells=[{"at": [0, 0], "coin": 4}])
    # Left for the coin, and then three moves to the goal: 4 + 8 / 2³.
    assert solve(world).start_value == pytest.approx(5)
    without, with_it = [f"(0, {c}) [nothing taken]" for c in (1, 2, 3)], [f"(0, {c}) [coin (0, 0)]" for c in range(4)]
    assert set(names_of(build(world))) == {*without, *with_it}


def test_more_coins_than_one_number_has_bits_are_each_paid_once():
    coins = [{"at": [0, column], "coin": column} for column in range(1, 71)]
    assert solve(make(["S" + "." * 70], gamma=1, cells=coins)).start_value == pytest.approx(70 * 71 / 2)


def test_a_fall_keeps_the_coin_and_draws_a_start():
    problem = build(make(["C.SS"], cells=[{"at": [0, 3], "start_weight": 3}, {"at": [0, 1], "coin": 1}]))
    assert outcomes_of(problem, "(0, 1) [coin (0, 1)]", "left") == [
        ("(0, 2) [coin (0, 1)]", 0.25, -100, Tag.CLIFF),
        ("(0, 3) [coin (0, 1)]", 0.75, -100, Tag.CLIFF),
    ]


def test_a_door_opens_only_to_its_own_key():
    def steps_to_the_goal(key):
        cells = [{"at": [0, 0], "key": key}, {"at": [0, 2], "door": "blue"}]
        return -solve(make([".S.G"], gamma=1, rewards={"step": -1, "goal": -1}, cells=cells)).start_value

    assert (steps_to_the_goal("blue"), steps_to_the_goal("red")) == (4, np.inf)


def test_wind_stops_the_agent_before_a_locked_door_and_carries_it_through_an_open_one():
    cells = [{"at": [0, 0], "key": "red"}, {"at": [0, 1], "wind": [0, 3]}, {"at": [0, 3], "door": "red"}]
    problem = build(make([".S....", "......"], rewards={"bump": -5}, cells=cells))
    assert outcomes_of(problem, "(0, 1) [nothing taken]", "right") == [
        ("(0, 2) [nothing taken]", 1, -5, Tag.WIND | Tag.BUMP)
    ]
    assert outcomes_of(problem, "(0, 1) [red key]", "right") == [("(0, 5) [red key]", 1, 0, Tag.WIND)]


@pytest.mark.parametrize(("key", "value"), [("green", 10), ("red", 0)])
def test_a_box_goes_only_through_an_open_door(key, value):
    cells = [{"at": [0, 0], "key": key}, {"at": [0, 3], "door": "green"}]
    world = make([".S..."], boxes=[[0, 2]], targets=[[0, 4]], gamma=1, rewards={"goal": 10}, cells=cells)
    assert solve(world).start_value == value


WITH_EVERYTHING = {
    "map": ["S.C.", "S.W.", ".H.G"],
    "moves": 8,
    "reward_on": "leave",
    "slip": {"forward": 0.7, "left": 0.2, "stay": 0.1},
    "rewards": {"step": -0.1, "cliff": 2},
    "cells": [{"at": [1, 1], "wind": [0, 1]}, {"at": [2, 0], "exit": 0.5}, {"at": [0, 3], "teleport": {"to": [0, 0]}}],
}


ITEMS = [{"at": [0, 1], "coin": 3}, {"at": [1, 2], "key": "red"}, {"at": [1, 3], "door": "red"}]
WORLDS = {
    "grid": make(**WITH_EVERYTHING),
    "items": make(**WITH_EVERYTHING | {"cells": WITH_EVERYTHING["cells"] + ITEMS}),
    "boxes": load("one-box"),
    "table": load("recycling-robot"),
}


@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize("steps", [1, 4])
@pytest.mark.parametrize("policy", ["optimal", "uniform"])
def test_a_horizon_gives_the_values_of_so_many_sweeps(name, steps, policy):
    with_a_horizon, swept = (
        solve(change(WORLDS[name], horizon=steps), policy),
        solve(WORLDS[name], policy, sweeps=steps),
    )
    np.testing.assert_allclose(with_a_horizon.values, swept.values, atol=1e-12)
    np.testing.assert_allclose(with_a_horizon.q, swept.q, atol=1e-12)


def test_the_horizon_is_an_ending_unless_the_last_step_has_another():
    def outcomes(horizon):
        return sample(make(["S..G"], horizon=horizon, max_steps=horizon), episodes=5).outcomes

    assert outcomes(2) == {"goal": 0, "hole": 0, "exit": 0, "horizon": 5, "truncated": 0}
    assert outcomes(3) == {"goal": 5, "hole": 0, "exit": 0, "horizon": 0, "truncated": 0}


@pytest.mark.parametrize(("steps", "value"), [(2, 10), (3, 13)])
def test_each_rule_keeps_its_own_memory(steps, value):
    """Pushing the box home takes one move, or three by way of the coin."""
    puzzle = {"boxes": [[0, 2]], "targets": [[0, 3]], "cells": [{"at": [0, 0], "coin": 3}]}
    solution = solve(make([".S.."], gamma=1, rewards={"goal": 10}, horizon=steps, **puzzle))
    assert solution.start_value == pytest.approx(value)
    assert solution.problem.states.name(0) == f"(0, 1) [box (0, 2); nothing taken; {steps} steps left]"


def test_too_many_states_are_refused_with_their_count():
    coins = [{"at": [row, column], "coin": 1} for row in range(1, 6) for column in range(4)]
    with pytest.raises(InputError, match=r"104,857,600 states \(100 places × 1,048,576 sets of its 20 items\)"):
        solve(make(["S" + "." * 9] + ["." * 10] * 9, cells=coins))


def test_two_moves_are_right_and_left_and_can_still_veer():
    world = make(["S.", "G."], moves=2, slip={"forward": 0.75, "right": 0.25})
    assert solve(world).actions == ("right", "left")
    assert outcomes_of(build(world), "(0, 0)", "right") == [
        ("(0, 1)", 0.75, 0, Tag(0)),
        ("(1, 0)", 0.25, 1, Tag.VEER_RIGHT | Tag.GOAL),
    ]


def test_a_box_that_cannot_move_is_a_bump_from_where_the_agent_stands():
    mdp = build(make(["SW", ".."], boxes=[[0, 1]], rewards={"step": -1, "bump": -0.5})).mdp
    assert mdp.outcomes(0, mdp.actions.index("right")) == [(1, 0, -1.5, Tag.BUMP)]


def test_every_state_of_a_puzzle_has_a_name_of_its_own():
    problem = build(load("two-boxes"))
    assert len({problem.states.name(state) for state in range(problem.mdp.size)}) == problem.mdp.size


def test_a_step_names_the_boxes_and_a_row_for_a_cell_does_not():
    world = make(["S..."], boxes=[[0, 1]], targets=[[0, 3]])
    problem = build(world)
    steps = b"".join(trajectories_csv(problem, [rollout(world)])).decode().splitlines()
    assert steps[1].startswith('0,0,"(0, 0) [box (0, 1)]",right,forward,"(0, 1) [box (0, 2)]"')
    assert values_csv(solve(world)).decode().splitlines()[1].startswith('0,0,0,"(0, 0)",')
    assert problem.states.name(0) == "(0, 0) [box (0, 1)]"
    assert problem.renamed(change(world, labels="state-1")).states.name(0) == "1 [box 2]"
