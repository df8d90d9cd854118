"""What is right, what is wrong, and the cause that is named."""

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, check, load, make, save, solve

from ..support.students import LAKE, OURS, value_iteration
from .answers import BOOK, RIGHT, all_marks, marked


def test_large_rewards_do_not_excuse_small_mistakes():
    costly = make(["S...G"], gamma=1, rewards={"goal": 1000, "step": -0.01})
    assert check(costly, [999.97, 999.98, 999.99, 1000, 0]) and not check(costly, [1000.01, 1000, 1000, 1000, 0])


def test_ties_are_right_only_if_the_whole_policy_finishes(tmp_path):
    corridor = make(["S.", ".G"], gamma=1)
    assert marked(tmp_path, "↓ ←\n→ G", corridor).passed
    assert "not together" in marked(tmp_path, "↓ ←\n↑ G", corridor).remark


def test_well_known_mistakes_are_named():
    lake, pond = load("frozen-lake-4x4"), load("pond")
    values, q = np.nan_to_num(solve(pond).values), solve(lake).q
    cases = [
        (lake, q[..., [0, 2, 3, 1]].reshape(16, 4), "order of actions: up,down,left,right"),
        (lake, np.nan_to_num(q)[..., [0, 2, 3, 1]].argmax(axis=2), "order of actions"),
        (lake, solve(change(lake, gamma=0.937)).values, "for γ = 0.937."),
        (lake, solve(change(lake, gamma=0.9)).values.round(2), "for γ = 0.9."),
        (lake, solve(change(lake, slip={"forward": 1})).policy, "with no slip"),
        (lake, solve(lake).values.T, "transposed"),
        (pond, values.T, "transposed"),
        (pond, values[::-1], "upside down"),
        (BOOK, solve(load("four-by-three-4th")).values, "paid on entering"),
        (load("four-by-three-4th"), solve(BOOK).values, "paid on leaving"),
        (lake, solve(lake, sweeps=40).values, "after 40 sweeps"),
        (lake, solve(lake, sweeps=25).q, "after 25 sweeps"),
    ]
    for world, answer, cause in cases:
        mark = check(world, answer)
        assert not mark.passed and cause in mark.remark


def test_wrong_cells_are_found_and_a_tolerance_can_be_set(tmp_path):
    mark = marked(tmp_path, RIGHT["csv"].replace("0.655", "0.665"))
    assert mark.wrong.nonzero()[0].tolist() == [9] and "(2, 1) with 0.665 for 0.6553" in mark.remark
    assert marked(tmp_path, RIGHT["csv"].replace("0.655", "0.665"), tolerance=0.01).passed
    assert not marked(tmp_path, RIGHT["json"], tolerance=1e-4).passed
    assert not check(load("frozen-lake-8x8"), np.zeros(64), kind="values").passed
    assert marked(tmp_path, RIGHT["arrows"].replace("↑←←←", "↑←↑←")).wrong.nonzero()[0].tolist() == [10]


def test_the_textbooks_own_figures_are_right():
    """Sutton and Barto, Figures 3.2 and 4.1, with their one decimal."""
    teleports = [
        [3.3, 8.8, 4.4, 5.3, 1.5],
        [1.5, 3.0, 2.3, 1.9, 0.5],
        [0.1, 0.7, 0.7, 0.4, -0.4],
        [-1.0, -0.4, -0.4, -0.6, -1.2],
        [-1.9, -1.3, -1.2, -1.4, -2.0],
    ]
    assert check(load("teleport-grid"), teleports, policy="uniform")
    teleports[0][1] = 8.9
    assert check(load("teleport-grid"), teleports, policy="uniform").wrong.nonzero()[0].tolist() == [1]
    corners = {
        2: [[0, -1.7, -2, -2], [-1.7, -2, -2, -2], [-2, -2, -2, -1.7], [-2, -2, -1.7, 0]],
        3: [[0, -2.4, -2.9, -3], [-2.4, -2.9, -3, -2.9], [-2.9, -3, -2.9, -2.4], [-3, -2.9, -2.4, 0]],
        10: [[0, -6.1, -8.4, -9], [-6.1, -7.7, -8.4, -8.4], [-8.4, -8.4, -7.7, -6.1], [-9, -8.4, -6.1, 0]],
    }
    for sweeps, values in corners.items():
        assert check(load("two-corners"), values, policy="uniform", sweeps=sweeps)
        mark = check(load("two-corners"), values, policy="uniform", sweeps=4)
        assert mark.verdict == "wrong" and f"after {sweeps} sweeps" in mark.remark


def test_whole_numbers_that_hide_a_missing_discount_are_wrong():
    world = make(["S...", ".#.H", "...G"], gamma=0.99, rewards={"step": -1, "goal": 10, "hole": -10})
    mark = check(world, [[6, 7, 8, 7], [7, 0, 9, 0], [8, 9, 10, 0]])
    assert mark.verdict == "wrong" and "no discount" in mark.remark
    large = make(["S..G"], gamma=0.99, rewards={"step": -1, "goal": 30})  # 27.41, 28.7 and 30
    assert check(large, [27.4, 28.7, 30, 0]) and not check(large, [28, 29, 30, 0])


def test_one_far_cell_excuses_no_other():
    file = {"map": ["S...#W", ".H..##", "...G.."], "gamma": 0.99, "slip": {"forward": 0.8, "left": 0.1, "right": 0.1}}
    mark = check(make(**file), value_iteration(file | {"slip": {"forward": 1}}).values)
    assert mark.verdict == "wrong" and "no slip" in mark.remark


def test_value_iteration_is_right_at_the_usual_theta_and_wrong_at_ten_times_that():
    lake = {"map": ["S...", ".H.H", "...H", "H..G"], "gamma": 0.99, "rewards": {"hole": 0}}
    lake["slip"] = dict.fromkeys(["forward", "left", "right"], "1/3")
    for in_place in (False, True):
        assert check(make(**lake), value_iteration(lake, 1e-4, in_place).values.round(2))
        assert "stopped too early" in check(make(**lake), value_iteration(lake, 1e-3, in_place).values).remark


def test_tiny_rewards_need_more_decimals():
    tiny = make(["S..G"], gamma=0.9, rewards={"goal": 0.001})
    assert check(tiny, [0.00081, 0.0009, 0.001, 0]) and not check(tiny, [0.001, 0.001, 0.001, 0])
    assert not check(tiny, [0, 0, 0, 0], kind="values")


def test_sweeps_mark_values_q_and_arrows():
    corridor = make(["S...G"], gamma=0.5)
    assert check(corridor, [0, 0, 0.5, 1, 0], sweeps=2)
    assert check(corridor, [[0] * 4, [0] * 4, [0, 0.5, 0, 0], [0.5, 1, 0.5, 0], [0] * 4], sweeps=2)
    assert check(corridor, ["left", "up", "right", "right", None], sweeps=2)
    assert not check(corridor, ["left", "up", "left", "right", None], sweeps=2)
    assert "until nothing changes" in check(corridor, [0.125, 0.25, 0.5, 1, 0], sweeps=2).remark
    middle = make(["S.G.."], gamma=0.5, rewards={"step": -0.5, "goal": 8})
    assert "1 sweep in place" in check(middle, [-0.5, 8, 0, 8, 3.5], sweeps=1).remark


def test_a_q_table_by_its_greedy_policy(command, tmp_path):
    corridor, learned = make(["S.G"], gamma=0.5), "up,right,down,left\n0.1,0.3,0,0\n0,0.9,0.2,0\n0,0,0,0\n"
    assert all_marks(corridor, learned) == [("q", "wrong")]
    assert all_marks(corridor, learned, kind="policy") == [("policy", "right")]
    assert all_marks(corridor, learned.replace("0.3", "0.1"), kind="policy") == [("policy", "wrong")]
    save(corridor, tmp_path / "w.json")
    (tmp_path / "q.csv").write_text(learned)
    assert command("solve", tmp_path / "w.json", "--policy", tmp_path / "q.csv", "--json").json["start_value"] == 0.5
    assert command("rollout", tmp_path / "w.json", "--policy", tmp_path / "q.csv", "--json").json["mean_steps"] == 2


def test_what_a_policy_earns():
    """The long way round takes four moves for two."""
    field, long_way = make(["S.G", "..."], gamma=0.98), [["down", "right", None], ["right", "right", "up"]]
    mark = check(field, long_way)
    assert (mark.verdict, mark.earns, mark.optimum) == ("wrong", pytest.approx(0.98**3), pytest.approx(0.98))
    assert "earns 0.9412, and the optimum is 0.98" in mark.remark
    assert check(field, long_way, earns=0.95) and not check(field, long_way, earns=0.97)
    costly = change(field, gamma=1, rewards={"step": -1, "goal": -40})  # −43 for −41
    assert check(costly, long_way, earns=0.95) and not check(costly, long_way, earns=0.96)
    assert check(costly, [["up", "right", None], ["right", "right", "up"]], earns=0.5).earns == -np.inf
    with pytest.raises(InputError, match="share"):
        check(field, long_way, earns=95)


def test_a_large_world_is_judged_and_diagnosed_like_a_small_one():
    """In an open field, a cell that is d moves from the goal is worth γ to the power of d − 1."""
    side = 200
    field = make(["G" + "." * (side - 1)] + ["." * side] * (side - 1), gamma=0.99)
    moves = np.add.outer(np.arange(side), np.arange(side)) - 1.0
    assert check(field, (0.99**moves).round(2))
    assert (
        "γ = 0.95." in check(field, 0.95**moves).remark
        and "no discount" in check(field, np.ones_like(moves), kind="values").remark
    )
    assert "after 30 sweeps" in check(field, np.where(moves < 30, 0.99**moves, 0)).remark
    assert check(field, 0.99**moves + (moves == 1)).mistakes == 3


def test_causes_that_only_nearly_fit_are_not_named(tmp_path):
    grid = load("book-grid")
    assert marked(tmp_path, "0.64 0.74 0.85 0\n0.57 0 0.57 0\n0.49 0.43 0.48 0.28", grid).remark.startswith(
        "Only the terminal"
    )
    assert check(grid, np.zeros((3, 4))).remark.startswith("The worst")
    assert (
        check(grid, solve(grid).values, sweeps=3).remark == "It is right for sweeps that go on until nothing changes."
    )
    assert "γ = 0.925." in check(grid, solve(change(grid, gamma=0.925)).values.round(2)).remark


def test_a_q_table_as_a_policy_is_read_in_the_order_that_fits_it(command, tmp_path):
    cliff = {"map": ["....", "SCCG"], "gamma": 1, "rewards": {"step": -1, "goal": -1}}
    save(make(**cliff), tmp_path / "w.json")
    for order in (OURS, LAKE):
        np.save(tmp_path / "q.npy", np.nan_to_num(value_iteration(cliff).q)[..., [*map(OURS.index, order)]])
        ran = command("solve", tmp_path / "w.json", "--policy", tmp_path / "q.npy", "--json")
        assert ran.json["start_value"] == -5 and ",".join(order) in ran.err


def test_chances_with_a_slip_in_them_are_no_q_table(command, tmp_path):
    save(make(["S..G"]), tmp_path / "w.json")
    (tmp_path / "p.csv").write_text("up,right,down,left\n0,1,0,0\n0.5,0.4,0,0\n0,1,0,0\n0,0,0,0")
    assert (
        "at (0, 1) has chances that sum to 0.9"
        in command("solve", tmp_path / "w.json", "--policy", tmp_path / "p.csv").err
    )
