"""The Python API and the Gymnasium environment."""

import io
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gridworld_lab.model import InputError, change, evaluate, load, make, paint, rollout, sample, save, solve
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
            if load(name).place_noun == "state"
            else Image.open(io.BytesIO(bundle["image/png"])).width > 60 * min(load(name).shape[1], 3)
        )
    assert load("pond")._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")
    assert "&lt;b&gt;" in make(transitions=[{"from": "<b>", "action": "a", "to": "x"}])._repr_mimebundle_()["text/html"]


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
    env = GridWorldEnv(change(load("discount-quiz"), moves=4), render_mode="ansi")
    assert env.actions[-1] == "exit" and env.reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 1, 1, 0]
    assert env.P[2][4] == env.P[2][0] and env.step(4)[:4] == (2, 0, False, False) and env.render() == "..@..\n"
    env.step(3)
    assert env.step(3)[4]["action_mask"].all() and env.step(4)[:3] == (0, 10, True)
    assert GridWorldEnv("discount-quiz").reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 0]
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


def test_a_policy_in_frozen_lakes_order_is_evaluated_as_such():
    policy = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]  # as in every FrozenLake tutorial
    assert evaluate(load("frozen-lake-4x4"), policy, actions=LAKE_ORDER).start_value == pytest.approx(0.54202593)
