"""The Python API, the Gymnasium environment, and marking."""

import io
import json
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gridworld_lab.model import InputError, change, check, evaluate, load, make, paint, rollout, sample, save, solve
from gridworld_lab.model.files.gallery import gallery
from gridworld_lab.model.gym_env import GridWorldEnv
from gymnasium.utils.env_checker import check_env
from PIL import Image

from ..support.processes import run

LAKE_ORDER = ("left", "down", "right", "up")
HOMEWORK = Path(__file__).parents[1] / "data" / "frozen_lake_homework.py"


def test_build_change_evaluate_and_sample():
    corridor = change(paint(make(["S..."]), [(0, 3)], "goal"), gamma=0.5, rewards={"goal": 8})
    assert solve(corridor).start_value == 2
    for policy in (
        lambda state: "right",
        lambda state: 1,
        lambda state: [0, 1, 0, 0],
        lambda state: {"right": 1},
        [[1] * 4],
    ):
        assert evaluate(corridor, policy).start_value == 2
    assert sample(corridor, episodes=3).returns.tolist() == [2, 2, 2]
    assert rollout(corridor).states.tolist() == [0, 1, 2, 3]
    with pytest.raises(InputError, match=r"at \(0, 0\) has chances that sum to 2"):
        evaluate(corridor, lambda state: [1, 1, 0, 0])


def test_worlds_and_solutions_show_in_jupyter():
    for name in gallery():
        bundle = solve(load(name))._repr_mimebundle_()
        assert (
            "<table>" in bundle["text/html"]
            if name == "recycling-robot"
            else Image.open(io.BytesIO(bundle["image/png"])).width > 200
        )
    assert load("pond")._repr_png_().startswith(b"\x89PNG")
    assert "&lt;b&gt;" in make(transitions=[{"from": "<b>", "action": "a", "to": "x"}])._repr_html_()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", ["pond", "cliff-walking", "book-grid", "discount-quiz", "windy-kings-moves", "one-box", "recycling-robot"]
)
def test_the_environment_passes_gymnasiums_checker(name):
    check_env(gymnasium.make("GridworldLab-v0", world=name).unwrapped)


def test_p_equals_frozen_lakes():
    theirs, ours = gymnasium.make("FrozenLake8x8-v1").unwrapped, GridWorldEnv("frozen-lake-8x8", actions=LAKE_ORDER)
    assert (ours.desc == theirs.desc).all() and (ours.nrow, ours.action_space) == (theirs.nrow, theirs.action_space)
    for state in theirs.P:
        for action in range(4):
            assert np.array(sorted(ours.P[state][action], key=lambda o: o[1])) == pytest.approx(
                np.array(sorted(theirs.P[state][action], key=lambda o: o[1]), float)
            )


def test_steps_follow_p_and_truncation_is_no_termination():
    env = GridWorldEnv(make(["S..", "C.G"], slip={"forward": 0.6, "left": 0.1, "right": 0.3}, max_steps=1))
    env.reset(seed=0)
    steps = [(env.reset(), env.step(1))[1] for _ in range(5000)]
    assert {step[2:4] for step in steps} == {(False, True)}
    for state, reward, chance in [(1, 0, 0.6), (0, 0, 0.1), (0, -100, 0.3)]:
        assert np.mean([step[:2] == (state, reward) for step in steps]) == pytest.approx(chance, abs=0.025)
        assert (pytest.approx(chance), state, reward, False) in env.P[0][1]


def test_exits_and_masks():
    env = GridWorldEnv("discount-quiz", render_mode="ansi")
    assert env.actions[-1] == "exit" and env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 1, 1, 0]
    assert env.step(4)[:4] == (2, 0, False, False) and env.render() == "..@..\n"
    env.step(3)
    assert env.step(3)[4]["action_mask"].all() and env.step(4)[:3] == (0, 10, True)
    leaving = GridWorldEnv("book-grid")
    assert leaving.action_space.n == 4 and leaving.P[3][2] == [(1, 3, 1, True)]


def test_frozen_lake_homework_runs_with_only_its_make_line_changed(command, tmp_path):
    painted = make(["S..#", ".H..", "...G"], slip={"forward": 0.8, "left": 0.1, "right": 0.1}, rewards={"hole": 0})
    save(painted, tmp_path / "painted.json")
    ours = f'gym.make("gridworld_lab.model.gym_env:GridworldLab-v0", world="painted.json", actions={LAKE_ORDER})'
    (tmp_path / "homework.py").write_text(HOMEWORK.read_text().replace('gym.make("FrozenLake-v1")', ours))
    ran = run("homework.py", program=[sys.executable], cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    answers = [tmp_path / name for name in ("values.txt", "q.npy", "policy.csv", "learned_policy.txt")]
    marked = command("check", tmp_path / "painted.json", *answers, "--actions", ",".join(LAKE_ORDER), "--json")
    assert marked.status == 0 and [mark["kind"] for mark in marked.json["marks"]] == ["values", "q", "policy", "policy"]


def test_the_exported_script_makes_the_world(command, tmp_path):
    command("export", "teleport-grid", "-o", tmp_path / "env.py")
    names = {}
    exec((tmp_path / "env.py").read_text("utf-8"), names)
    assert names["env"].unwrapped.world.same_dynamics(load("teleport-grid"))


# Russell and Norvig's values and policy for the 4 × 3 world.
BOOK = load("four-by-three-3rd")
RIGHT = {
    "csv": "0.812,0.868,0.918,1\n0.762,,0.660,-1\n0.705,0.655,0.611,0.388\n",
    "decimal commas": "0,812;0,868;0,918;1\r\n0,762;#;0,66;−1\r\n0,705;0,655;0,611;0,388",
    "spaced decimal commas": "0,81 0,87 0,92 1\n0,76 0 0,66 -1\n0,71 0,66 0,61 0,39",
    "one column of decimal commas": "0,812\n0,868\n0,918\n1\n0,762\n0\n0,66\n-1\n0,705\n0,655\n0,611\n0,388",
    "pandas": ",0,1,2,3\n0,0.812,0.868,0.918,1\n1,0.762,,0.66,-1\n2,0.705,0.655,0.611,0.388",
    "headers and a title": "Homework 2\n\na,b,c,d\n0.812,0.868,0.918,1\n0.762,nan,0.66,-1\n0.705,0.655,0.611,0.388",
    "long": "state,value\n0,.812\n1,.868\n2,.918\n4,.762\n6,.66\n8,.705\n9,.655\n10,.611\n11,.388",
    "remarks": "s,V,Notes\n0,.812,top\n1,.868,\n2,.918,\n4,.762,\n6,.66,?\n8,.705,\n9,.655,\n10,.611,\n11,.388,",
    "print-out": "V = [[ 0.812  0.868  0.918  1.   ]\n [ 0.762  0.     0.66  -1.   ]\n [ 0.705  0.655  0.611  0.388]]",
    "repr": "array([8.12e-01, 8.68e-01, 9.18e-01, 1.00e+00, 7.62e-01, nan, 6.60e-01,\n"
    " -1.00e+00, 7.05e-01, 6.55e-01, 6.11e-01, 3.88e-01], dtype=float32)",
    "json": '{"values": [[0.81, 0.87, 0.92, 1], [0.76, null, 0.66, -1], [0.71, 0.66, 0.61, 0.39]]}',
    "labelled lines": "V(1,3) = .812\nV(2,3) = .868\nV(3,3) = .918\nV(1,2) = .762\nV(3,2) = .66\n"
    "V(1,1) = .705\nV(2,1) = .655\nV(3,1) = .611\nV(4,1) = .388",
    "x and y": "value,x,y\n.812,1,3\n.868,2,3\n.918,3,3\n.762,1,2\n.66,3,2\n.705,1,1\n.655,2,1\n.611,3,1\n.388,4,1",
    "python dict": "{0: .812, 1: .868, 2: .918, 4: np.float64(0.762), 6: .66, 8: .705, 9: .655, 10: .611, 11: .388}",
    "backwards": "11,.388\n10,.611\n9,.655\n8,.705\n6,.66\n4,.762\n2,.918\n1,.868\n0,.812",
    "a gap for the wall": "0.81 0.87 0.92 1\n0.76      0.66 -1\n0.71 0.66 0.61 0.39",
    "arrows": "→→→G\n↑#↑H\n↑←←←",
    "ascii arrows": "> > > .\n^ # ^ .\n^ < < <",
    "words": "Right,Right,Right,\nUp,,Up,\nUp,Left,Left,Left",
    "letters, flat": "R R R - U - U - U L L L",
    "compass": "[['E' 'E' 'E' 'x']\n ['N' '#' 'N' 'x']\n ['N' 'W' 'W' 'W']]",
    "numbers": "[1 1 1 0 0 0 0 0 0 3 3 3]",
}


def marked(tmp_path, text, world=BOOK, **options):
    (tmp_path / "answer.txt").write_bytes(text if isinstance(text, bytes) else text.encode("utf-8-sig"))
    return check(world, tmp_path / "answer.txt", **options)


@pytest.mark.parametrize("form", RIGHT)
def test_a_right_answer_in_any_form(tmp_path, form):
    mark = marked(tmp_path, RIGHT[form])
    assert mark.passed and mark.checked >= 9, mark.remark


def test_wrong_cells_are_found_and_the_tolerance_follows_the_decimals(tmp_path):
    mark = marked(tmp_path, RIGHT["csv"].replace("0.655", "0.657"))
    assert mark.wrong.nonzero()[0].tolist() == [9] and "(2, 1) with 0.657 for 0.6553" in mark.remark
    assert marked(tmp_path, RIGHT["csv"].replace("0.655", "0.657"), tolerance=0.01).passed
    assert not marked(tmp_path, RIGHT["json"], tolerance=1e-4).passed
    assert not check(load("frozen-lake-8x8"), np.zeros(64), kind="values").passed
    assert marked(tmp_path, RIGHT["arrows"].replace("↑←←←", "↑←↑←")).wrong.nonzero()[0].tolist() == [10]


@pytest.mark.parametrize(
    "form", ["{},{}\n{},{}", "{}: {}\n{}: {}", "V({}) = {}\nV({}) = {}", '{{"{}": "{}", "{}": "{}"}}']
)
@pytest.mark.parametrize(("high", "low"), [(6.13, 5.52), ("search", "recharge")])
def test_labels_decide_which_state_a_row_is_for(tmp_path, form, high, low):
    robot = load("recycling-robot")
    assert marked(tmp_path, form.format("Low", low, "High", high), robot)
    assert marked(tmp_path, form.format("low", high, "high", low), robot).verdict == "wrong"
    assert marked(tmp_path, form.format("full", high, "flat", low), robot).verdict == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        "state,value,action\n0,0.5,left\n1,1,right",
        "state,action,V\n0,right,99\n1,right,99",
        "state,V,left,down,right,up\n0,0.5,9,9,9,9\n1,1,9,9,9,9",
        '{"values": [0.5, 1, 0], "optimal_policy": [3, 3, 3]}',
        "Values:\n[[0.5 1.  0. ]]\nPolicy:\n[[3 3 3]]",
    ],
)
def test_every_part_of_an_answer_is_marked(tmp_path, command, text):
    save(make(["S.G"], gamma=0.5), tmp_path / "w.json")
    (tmp_path / "a.txt").write_text(text)
    marks = command("check", tmp_path / "w.json", tmp_path / "a.txt", "--json").json["marks"]
    assert sorted(mark["verdict"] for mark in marks) == ["right", "wrong"]


def test_a_row_for_each_state_and_action(tmp_path):
    rows = "state,action,q\nhigh,search,6.13\nhigh,wait,5.62\nlow,search,4.59\nlow,wait,5.07\nlow,recharge,5.52"
    assert marked(tmp_path, rows, load("recycling-robot")).kind == "q"
    assert marked(tmp_path, rows, load("recycling-robot"))


def test_large_rewards_do_not_excuse_small_mistakes():
    costly = make(["S...G"], gamma=1, rewards={"goal": 1000, "step": -0.01})
    assert check(costly, [999.97, 999.98, 999.99, 1000, 0]) and not check(costly, [1000.01, 1000, 1000, 1000, 0])


def test_a_policy_in_frozen_lakes_order_is_evaluated_as_such():
    policy = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]  # as in every FrozenLake tutorial
    assert evaluate(load("frozen-lake-4x4"), policy, actions=LAKE_ORDER).start_value == pytest.approx(0.54202593)


def test_ties_are_right_only_if_the_whole_policy_finishes(tmp_path):
    corridor = make(["S.", ".G"], gamma=1)
    assert marked(tmp_path, "↓ ←\n→ G", corridor).passed
    assert "not together" in marked(tmp_path, "↓ ←\n↑ G", corridor).remark


def test_well_known_mistakes_are_named():
    lake, pond = load("frozen-lake-4x4"), load("pond")
    values, q = np.nan_to_num(solve(pond).values), solve(lake).q
    cases = [
        (lake, q[..., [3, 2, 1, 0]].reshape(16, 4), "order of actions: left,down,right,up"),
        (lake, np.nan_to_num(q)[..., [3, 2, 1, 0]].argmax(axis=2), "order of actions"),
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


def test_what_we_export_is_right(command, tmp_path):
    for name in ("pond", "discount-quiz", "book-grid", "recycling-robot", "one-box", "windy-kings-moves"):
        for table in ("values", "q", "policy"):
            command("export", name, "-o", tmp_path / f"{table}.csv", "--table", table)
        (tmp_path / "all.json").write_text(command("solve", name, "--json").out)
        ran = command("check", name, tmp_path / "*.*", "--json")
        assert ran.status == 0 and len(ran.json["marks"]) == 6, (name, ran.out)


def test_many_files_give_one_csv_and_an_unreadable_one_stops_nothing(command, tmp_path):
    (tmp_path / "a.csv").write_text(RIGHT["csv"])
    (tmp_path / "b.csv").write_text("1,2\n3,4")
    np.save(tmp_path / "c.npy", np.array([{"a": 1}], object), allow_pickle=True)
    (tmp_path / "d.json").write_text(json.dumps([[0.5] * 4] * 3))
    files = [tmp_path / name for name in ("a.csv", "b.csv", "c.npy", "missing.csv", "d.json")]
    ran = command("check", "four-by-three-3rd", *files, "-o", tmp_path / "marks.csv")
    rows = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert ran.status == 1 and [row.split(",")[2] for row in rows[1:]] == ["right", *["unreadable"] * 3, "wrong"]
    assert "needs 3 × 4" in rows[2] and "Python objects" in rows[3]
    assert [command("check", "four-by-three-3rd", file).status for file in files] == [0, 2, 2, 2, 1]


def test_an_array_header_that_claims_too_much(tmp_path):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)})
    assert "cannot hold" in marked(tmp_path, file.getvalue()).remark
