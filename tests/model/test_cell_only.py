"""Learners in worlds that remember, and those that see only their cell."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, estimate, evaluate, learn, make, solve, tune
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.learning import Settings, algorithm_named, all_algorithms
from gridworld_lab.model.lesson.json_in import lesson_from_json
from gridworld_lab.model.mdp import build
from gridworld_lab.model.policies.tables import as_own
from gridworld_lab.model.view.driving import drive_for
from gridworld_lab.model.view.learning import tables_of, update_in_words, watched
from gridworld_lab.model.view.learning_history import History
from gridworld_lab.model.view.saving import view_from_dict, view_to_dict
from gridworld_lab.model.view.settings import LearnSettings
from gridworld_lab.model.view.view import View

from .test_world_files import DATA

# Left for the key, and back through the start to the door. A sure policy of the cell can do only one of the two.
KEY_AND_DOOR = [{"at": [0, 0], "key": "red"}, {"at": [0, 2], "door": "red"}]
ERRAND = make([".S.G"], moves=2, gamma=0.5, rewards={"goal": 8}, cells=KEY_AND_DOOR, max_steps=50)
# A step costs 1, and there are two. The goal is too far.
DEADLINE = make(["S..G"], moves=2, gamma=1, rewards={"step": -1}, horizon=2)
EVERYTHING = make(
    ["S..H", "....", "C..G"],
    gamma=0.9,
    slip={"forward": 0.8, "left": 0.1, "right": 0.1},
    cells=[{"at": [0, 1], "key": "blue"}, {"at": [1, 2], "door": "blue"}, {"at": [1, 0], "coin": 2}],
    horizon=8,
)
every_learner = pytest.mark.parametrize("algorithm", all_algorithms(), ids=lambda algorithm: algorithm.name)


def cell_only(name, **given):
    return Settings(algorithm_named(name), **given).seeing_only_its_cell(True)


def plain_q_learning_by_cell(rng, episodes):
    """The steps of each episode of the errand."""
    q, lengths = [[0.0, 0.0] for _ in range(4)], []
    for _ in range(episodes):
        cell, has_key, steps = 1, False, 0
        while cell != 3 and steps < 50:
            is_greedy = rng.random() >= 0.3 and q[cell][0] != q[cell][1]
            action = q[cell].index(max(q[cell])) if is_greedy else rng.randrange(2)
            then = max(cell + (1, -1)[action], 0)
            then = cell if then == 2 and not has_key else then
            target = 8 if then == 3 else 0.5 * max(q[then])
            q[cell][action] += 0.5 * (target - q[cell][action])
            cell, has_key, steps = then, has_key or then == 0, steps + 1
        lengths.append(steps)
    return lengths


def test_it_agrees_with_a_plain_loop():
    rng = random.Random(0)
    plain = [np.mean(plain_q_learning_by_cell(rng, 20)) for _ in range(400)]
    given = {"alpha": 0.5, "epsilon": 0.3, "episodes": 20, "runs": 2000}
    expected = pytest.approx(np.mean(plain), abs=4 * np.std(plain) / np.sqrt(len(plain)))
    assert learn(ERRAND, cell_only=True, **given).mean_lengths.mean() == expected
    assert learn(ERRAND, **given).mean_lengths.mean() != expected


def test_no_sure_policy_of_the_cell_does_the_errand():
    given = {"alpha": 0.1, "epsilon": 0.5, "episodes": 300, "runs": 5, "checkpoints": 1}
    seeing, blind = (learn(ERRAND, cell_only=hides, **given).checkpoints for hides in (False, True))
    assert (seeing.mean_greedy_values, seeing.true_values) == (pytest.approx([1]), pytest.approx([1]))
    assert (blind.mean_greedy_values, blind.true_values) == (pytest.approx([0]), pytest.approx([1]))


def test_a_policy_gradient_does_it_by_chance():
    """By hand, for a policy that goes right with chance p at the start, and always elsewhere."""
    p = np.linspace(0, 1, 1001)
    best = (p * (1 - p) / ((1 - p / 2) * (1 - (1 - p) / 4))).max()
    table = learn(ERRAND, "reinforce-baseline", cell_only=True, alpha=0.02, episodes=50_000).learned.table
    assert 0.9 * best < evaluate(ERRAND, table).start_value <= best


@every_learner
def test_every_learner_has_one_row_a_cell(algorithm):
    problem = build(EVERYTHING)
    acting, places = problem.mdp.acting, problem.states.places()
    training = learn(EVERYTHING, algorithm.name, cell_only=True, episodes=60, checkpoints=1)
    learned = training.learned
    assert all(len(set(learned.values[acting & (places == place)])) <= 1 for place in set(places))
    assert len(set(learned.values[acting])) > 2
    assert training.checkpoints.mean_greedy_values[0] == pytest.approx(evaluate(EVERYTHING, learned.table).start_value)
    assert training.checkpoints.true_values[0] == pytest.approx(solve(EVERYTHING).start_value)


@every_learner
@pytest.mark.parametrize("hides", [False, True])
def test_every_learner_can_be_watched_and_driven(algorithm, hides):
    solved, settings = study(EVERYTHING, unwatched), Settings(algorithm).seeing_only_its_cell(hides)
    driven = LearnSettings(settings, driven=("right", "left", "down", "up") * 2, driven_steps=8)
    stepped = (watched(History((solved,)), settings, updates, unwatched) for updates in (1, 5, 30))
    for learned in (*stepped, drive_for(solved, driven, unwatched).learned):
        rows = [each.row(index) for each in tables_of(learned, View()) for index in range(each.length)]
        said = f"{update_in_words(learned, View())[-1:]} {rows}"
        assert "nan" not in said and (learned.update is None or ("left]" not in said) == hides)


@every_learner
def test_nothing_follows_the_horizon(algorithm):
    """Whatever it does in the last step is worth −1, however hopeful its first estimates are."""
    given = {"alpha": 0.2, "epsilon": 1, "initial": 5, "episodes": 1500}
    given |= {"dyna-q-plus": {"kappa": 0}, "linear-q": {"alpha": 0.1}}.get(algorithm.name, {})
    world = change(DEADLINE, horizon=1)
    training = learn(world, algorithm.name, policy="uniform", **given)
    assert training.learned.values[0] == pytest.approx(-1, abs=1e-3) and set(training.mean_lengths) == {1}
    blind = learn(world, algorithm.name, policy="uniform", cell_only=True, **given)
    assert blind.learned.values[0] == pytest.approx(-1, abs=1e-3)


def test_a_prediction_by_cell_mixes_the_moments_and_its_error_says_so():
    """Always left: the start is worth −2 and then −1. Each is seen once an episode, so the mean is ½ from both."""
    training = learn(DEADLINE, "monte-carlo", policy=[["left"] * 3 + [None]], cell_only=True, episodes=10)
    assert training.learned.values[0] == pytest.approx(-1.5) and training.mean_errors[-1] == pytest.approx(0.5)


def test_the_policy_that_is_predicted_still_sees_the_key():
    training = learn(ERRAND, "first-visit-monte-carlo", cell_only=True, episodes=5)
    assert set(training.mean_lengths) == {4} and training.learned.values[0] == 1


def test_driving_by_hand():
    """Only the last step pays. In the next episode, the door's Q is read from the start with the key in hand."""
    actions = ("left", "right", "right", "right", None, "left", "right", "right")
    settings = LearnSettings(cell_only("q-learning", alpha=1), driven=actions, driven_steps=len(actions))
    learned = drive_for(study(ERRAND, unwatched), settings, unwatched).learned
    assert update_in_words(learned, View())[1] == "Q((0, 1), right) ← 0 + 1 [0 + 0.5 · 8 − 0] = 4"
    figures = learned.preview.figures
    for near in range(figures.problem.mdp.size):
        assert figures.values[figures.problem.states.layout(near)].tolist() == [[0, 4, 8, 0]]


@pytest.mark.parametrize("hides", [False, True])
def test_it_keeps_what_it_knew_when_the_first_coin_is_painted(hides):
    plain = make(["S.G", "..."], gamma=0.5, rewards={"goal": 8})
    with_coin = change(plain, cells=[{"at": [1, 0], "coin": -1}])
    for before, after in ((plain, with_coin), (with_coin, plain)):
        # One episode would not be enough to bring the goal's reward back to the start.
        training = learn(before, "td0", alpha=1, episodes=6, changes={5: after}, cell_only=hides)
        assert training.learned.values[0] == 4


@pytest.mark.parametrize("hides", [False, True])
@pytest.mark.parametrize("name", ["q-learning", "dyna-q", "prioritized-sweeping", "linear-q", "actor-critic"])
def test_values_are_exact_in_a_changing_world_with_a_horizon(name, hides):
    walled = change(EVERYTHING, map=["S..H", ".#..", "C..G"])
    training = learn(EVERYTHING, name, timesteps=1000, changes={503: walled}, cell_only=hides, checkpoints=2)
    checked = training.checkpoints
    assert checked.true_values == pytest.approx([solve(EVERYTHING).start_value, solve(walled).start_value])
    assert checked.mean_greedy_values[1] == pytest.approx(evaluate(walled, training.learned.table).start_value)


def test_a_study_and_given_episodes():
    given = {"alpha": [0.1], "epsilon": 0.5, "episodes": 300, "measure": "greedy", "last": 1}
    assert [tune(ERRAND, cell_only=hides, **given).means[0, 0] for hides in (False, True)] == pytest.approx([1, 0])
    td = estimate(DEADLINE, ["V((0, 0) [1 step left]) = 4", "(0, 0), -1, (0, 0), -1, (0, 0)"], alpha=1)["td"]
    assert td == {"(0, 0) [2 steps left]": 3, "(0, 0) [1 step left]": -1}


def test_only_a_policy_of_the_cell_can_be_kept():
    problem, given = build(ERRAND), {"alpha": 0.1, "epsilon": 0.5, "episodes": 300}
    assert as_own(problem, learn(ERRAND, cell_only=True, **given).learned.table, "mine").arrows[0][:3] == "→→→"
    with pytest.raises(InputError, match="also goes by what the world remembers"):
        as_own(problem, learn(ERRAND, **given).learned.table, "mine")


def test_a_lesson_file_has_it():
    lesson = lesson_from_json((DATA / "version-1-cell-only-lesson.json").read_text("utf-8"))
    assert lesson.slides[0].view.learn.learner == cell_only("sarsa", episodes=20)


def test_it_is_refused_where_there_is_nothing_to_hide():
    with pytest.raises(InputError, match="the cell is the whole state"):
        learn(make(["SG"]), cell_only=True)
    with pytest.raises(InputError, match="true or false"):
        learn(ERRAND, cell_only="no")


def test_a_view_has_the_key_only_if_it_is_used():
    view = replace(View(), learn=LearnSettings(cell_only("sarsa")))
    assert view_from_dict(view_to_dict(view)) == view
    seeing = replace(View(), learn=LearnSettings(Settings(algorithm_named("sarsa"))))
    assert "cell_only" not in json.dumps(view_to_dict(seeing))
