"""A learner that is dropped in as one module reaches Python, the command line and the window."""

import sys

import pytest
from gridworld_lab.model import InputError, learn, make, save
from gridworld_lab.model.learning import algorithms, all_algorithms

from ..support.processes import run

MODULE = """
import numpy as np

from ...sampling.compiled import kernel
from ..algorithm import Algorithm, Target
from ..environment import next_episode, random_number, running, step
from ..policies import follow_policy
from ..setting import ALPHA, Setting
from ..updates import begin_update, show_change, show_step, write


@kernel
def forgetful(env, v, settings, traces):
    while next_episode(env):
        if env.now.t == 0:
            traces[:] = 0
        while running(env):
            state = env.now.state
            taken = step(env, follow_policy(env))
            if random_number(env) < settings.forget:
                continue
            begin_update(env)
            onward = 0.0 if taken.terminal else v[taken.next_state]
            old, target = v[state], taken.reward + env.mdp.gamma * onward
            traces[state] += 1
            for other in range(len(v)):
                write(env, v, other, v[other] + settings.alpha * (target - old) * traces[other])
                traces[other] *= env.mdp.gamma * settings["lambda"]
            show_change(env, old, target, v[state])
            show_step(env, taken, onward)


FORGETFUL = Algorithm(
    name="forgetful",
    label="Forgetful traces",
    section=(99, 1),
    target=Target.POLICY_VALUES,
    settings=(
        ALPHA,
        Setting("lambda", "λ", "how slowly traces fade", 0.9, (0, 1)),
        Setting("forget", "f", "the chance of learning nothing from a step", 0.0, (0, 1)),
    ),
    learn=forgetful,
    equation=lambda terms: ("V ← V + α δ z", f"{terms.v_entry} at λ = {terms.settings['lambda']}"),
    memory=lambda task, settings: np.zeros(task.mdp.size),
)
"""
CORRIDOR = make(["S.G"], gamma=0.5, rewards={"step": 0, "goal": 8})


@pytest.fixture
def dropped_in(tmp_path, monkeypatch):
    (tmp_path / "forgetful.py").write_text(MODULE, "utf-8")
    monkeypatch.setattr(algorithms, "__path__", [*algorithms.__path__, str(tmp_path)])
    all_algorithms.cache_clear()
    yield
    all_algorithms.cache_clear()
    sys.modules.pop(f"{algorithms.__name__}.forgetful", None)


def test_in_python(dropped_in):
    """The last step has δ = 8, when the traces are γ λ and 1."""
    assert learn(CORRIDOR, "forgetful", episodes=1, alpha=0.5, lambda_=0.5).learned.values[:2].tolist() == [1, 4]
    with pytest.raises(InputError, match=r"no setting .forget. for sarsa"):
        learn(CORRIDOR, "sarsa", forget=0.5)


def test_its_own_random_numbers_are_uniform(dropped_in):
    """An update leaves no error, so the mean error is 8 times the share of runs that forgot."""
    one_step = make(["SG"], rewards={"step": 0, "goal": 8})
    training = learn(one_step, "forgetful", episodes=1, alpha=1, forget=0.25, runs=1000)
    assert training.mean_errors[0] / 8 == pytest.approx(0.25, abs=0.05)


def test_on_the_command_line(dropped_in, command, tmp_path):
    save(CORRIDOR, file := tmp_path / "corridor.json")
    assert "traces fade" in " ".join(command("learn", "--help").out.split())
    found = command("learn", file, "--algorithm", "forgetful", "--alpha", 1, "--lambda", 1, "--json").json
    assert (found["algorithm"], found["lambda"], found["forget"], found["mean_errors"][0]) == ("forgetful", 1, 0, 0)
    assert command("learn", file, "--algorithm", "sarsa", "--forget", 1).status == 2


def test_in_the_window(dropped_in, teacher):
    teacher.tab("Learn")
    panel = teacher.tabs.learn.training
    assert teacher.find("Learning epsilon").isEnabled()
    with pytest.raises(AssertionError, match="nothing on screen"):
        teacher.find("Learning forget")
    teacher.choose("Learner", "Forgetful traces")
    assert teacher.find("Learning forget").isEnabled()
    with pytest.raises(AssertionError, match="nothing on screen"):
        teacher.find("Learning epsilon")
    teacher.type("Learning lambda", 0.25)
    teacher.click("One update")
    assert panel.equation.text().startswith("V ← V + α δ z\n") and panel.equation.text().endswith("λ = 0.25")


def test_listing_the_learners_does_not_import_numba():
    script = (
        "import sys, gridworld_lab.gui.tabs.learn, gridworld_lab.model.learning as learning\n"
        "assert learning.all_algorithms() and learning.all_settings() and 'numba' not in sys.modules"
    )
    ran = run("-c", script, program=[sys.executable])
    assert ran.returncode == 0, ran.stderr
