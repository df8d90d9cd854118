"""Worlds on which the usual solvers hang, lie or walk into walls. Each answer can be worked out by hand."""

import math

import numpy as np
import pytest
from gridworld_lab.model import AccuracyError, sample, solve
from gridworld_lab.model.basics.progress import Cancelled

from ..benchmarks.worlds import family
from ..support import oracle
from ..support.worlds import world
from .test_properties import check_optimum

INF, NONE = math.inf, math.nan
SIDEWAYS = {"forward": 0.8, "left": 0.1, "right": 0.1}
THIRDS = {"forward": "1/3", "left": "1/3", "right": "1/3"}
ANY_WAY = {"forward": 0.7, "left": 0.1, "right": 0.1, "back": 0.1}


def jump(column, to, reward):
    return {"at": [0, column], "teleport": {"to": [0, to], "reward": reward}}


ONE_ROW = {
    "free-loop": (world(["S.G"], gamma=1), [1, 1, 0]),
    "gamma-zero": (world(["S.G"], gamma=0), [0, 1, 0]),
    "one-paying-cell": (world(["S"], gamma=0.99, rewards={"step": 1}), [100]),
    "nearly-one": (world(["S."], gamma=0.999999, rewards={"step": -1}), [-1e6, -1e6]),
    "nearer-still": (world(["S."], gamma=0.999999999999, rewards={"step": -1}), [-1e12, -1e12]),
    "endless-reward": (world(["SWG"], gamma=1, rewards={"water": 1}), [INF, INF, 0]),
    "walled-in": (world([".#SG"], gamma=1, rewards={"step": -1}), [-INF, NONE, 1, 0]),
    "loop-that-loses": (
        world(["S.G"], gamma=1, rewards={"step": -2, "bump": -5}, cells=[{"at": [0, 0], "reward": 1}]),
        [-1, 1, 0],
    ),
    "better-to-wait": (world(["S.H"], gamma=1), [0, 0, 0]),
    "bait": (world(["S.#H"], gamma=1, cells=[jump(1, 3, -3) | {"reward": 1}]), [0, -3, NONE, 0]),
    "terminal-pays-on-leaving": (
        world(["S.G"], slip=SIDEWAYS, reward_on="leave"),
        [(0.72 / 0.82) ** 2, 0.72 / 0.82, 1],
    ),
    "cancelling-loop": (
        world(["S.."], gamma=1, cells=[jump(0, 1, 0.1), jump(1, 2, 0.2), jump(2, 0, -0.3)]),
        [2 / 15, 1 / 30, -1 / 6],
    ),
    "tiny-cost-for-ever": (world(["S"], gamma=1, rewards={"step": -1e-20}), [-INF]),
}


@pytest.mark.parametrize("name", ONE_ROW)
def test_values(name):
    case, expected = ONE_ROW[name]
    assert solve(case).values[0] == pytest.approx(expected, rel=1e-9, abs=1e-9, nan_ok=True)


def test_all_zero():
    assert solve(world(["S.", ".."])).values.tolist() == [[0, 0], [0, 0]]


def test_when_every_move_ties_the_policy_still_arrives():
    solution = solve(world(["S.G"], gamma=1))
    assert solution.policy.tolist() == [["right", "right", None]]
    assert solution.best_actions[0, 0] == ["up", "right", "down", "left"]


def test_narrow_bridge():
    bridge = world(["HHHHH", "HS.GH", "HHHHH"], gamma=1, slip=THIRDS, rewards={"hole": 0})
    assert solve(bridge).start_value == pytest.approx(0.125)


def test_left_is_a_quarter_turn_anticlockwise():
    assert solve(world(["G", "S"], slip={"left": 1})).policy.tolist() == [[None], ["right"]]


def test_weighted_starts():
    weighted = world(["S.GS"], gamma=0.5, cells=[{"at": [0, 0], "start_weight": 3}])
    assert solve(weighted).start_value == pytest.approx(0.625)


def test_with_nowhere_to_start_there_is_no_start_value():
    assert solve(world(["#G"])).start_value is None


def test_tiny_values_still_point_at_a_far_goal():
    solution = solve(world(["G" + "." * 298 + "S"], gamma=0.8))
    assert solution.best_actions[0, 1:].tolist() == [["left"]] * 299
    assert solution.policy[0].tolist() == [None] + ["left"] * 299
    assert solution.start_value == pytest.approx(0.8**298, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "keys", [{"gamma": 0.1, "rewards": {"hole": 0}}, {"gamma": 0.5, "rewards": {"step": -1, "hole": -9}}]
)
def test_values_that_no_longer_differ_still_lead_to_the_goal(keys):
    assert set(solve(world(["G" + "." * 998 + "H"], **keys)).policy[0, 1:-1]) == {"left"}


def test_of_two_equal_goals_the_nearer_is_taken():
    policy = solve(world(["G" + "." * 30 + "G"], gamma=1, slip=ANY_WAY)).policy[0]
    assert policy[1:-1].tolist() == ["left"] * 15 + ["right"] * 15


def test_paying_and_costing_loops_can_cancel_in_the_start_value():
    solution = solve(world(["S#S"], gamma=1, rewards={"step": 1}, cells=[{"at": [0, 2], "reward": -1}]))
    assert (solution.values[0, 0], solution.values[0, 2], solution.start_value) == (INF, -INF, 0)


def test_an_infinite_value_names_a_cell_on_its_loop():
    (remark,) = solve(world(["SWG"], gamma=1, rewards={"water": 2})).remarks
    assert "(0, 1) pays 2 a step for ever" in remark


def test_a_policy_that_takes_1e30_steps_to_finish():
    file = {"map": ["G" + "." * 36], "gamma": 1, "slip": ANY_WAY, "rewards": {"step": -1}}
    table = oracle.dynamics(file)
    exact = oracle.evaluate(table, 1, {state: {"right": 1} for state in table})
    values = solve(world(file.pop("map"), **file), lambda state: "right").values
    assert values[0] == pytest.approx([float(exact[0, column]) for column in range(37)], rel=1e-12)
    assert values[0, -1] < -1e30


def test_an_optimum_that_takes_1e16_steps_to_finish():
    grid = ["H" + "." * 15, "." * 16]
    check_optimum({"version": 1, "map": grid, "gamma": 1, "slip": ANY_WAY, "rewards": {"step": 0.01}})


def test_a_large_world_with_no_ending_costs_its_cheapest_loop():
    letters = np.random.default_rng(7).choice([".", "#", "W"], (300, 300), p=[0.8, 0.1, 0.1])
    solution = solve(world(["".join(row) for row in letters], gamma=1, slip=SIDEWAYS, rewards={"step": -0.04}))
    assert np.nanmax(solution.values) == -INF
    assert max(loop.rate for loop in solution.result.loops) == pytest.approx(-0.04)


def test_what_cannot_be_vouched_for_is_refused():
    with pytest.raises(AccuracyError, match="γ"):
        solve(world(["G" + "." * 500], gamma=1, slip=ANY_WAY, rewards={"step": -1}), lambda state: "right")


@pytest.mark.parametrize(("gamma", "policy"), [(0.99, "optimal"), (1, "optimal"), (1, "uniform")])
def test_a_solve_can_be_cancelled_at_any_point(gamma, policy):
    field = world(["." * 60] * 59 + ["." * 59 + "G"], gamma=gamma, slip=THIRDS, rewards={"step": -1})
    shares = []
    solve(field, policy, progress=shares.append)
    assert len(shares) > 1 and min(shares) >= 0 and max(shares) <= 1

    def cancel_late(share):
        if share >= shares[-1]:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve(field, policy, progress=cancel_late)


@pytest.mark.parametrize("gamma", [0.9, 0.999, 0.999999, 1])
def test_symmetry_ties_survive_on_a_large_world(gamma):
    field = world(["." * 70] * 69 + ["." * 69 + "G"], gamma=gamma, slip=SIDEWAYS, rewards={"step": -0.04})
    best = solve(field).best_actions
    assert all({"right", "down"} <= set(actions) for actions in np.diagonal(best)[:-1])


def test_on_a_large_lake_with_no_discount_the_arrows_still_lead_to_the_goal():
    """Loitering is free there, so most actions tie, and only the choice among them gets the agent anywhere."""
    lake = family("lake", 150, 1).replace(max_steps=100_000)
    assert sample(lake, episodes=20).outcomes["truncated"] == 0
