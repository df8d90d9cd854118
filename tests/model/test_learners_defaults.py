"""With no settings given, every learner learns the first world. With a step size, each is the book's."""

import numpy as np
import pytest
from gridworld_lab.model import evaluate, learn, load, make, solve, tune
from gridworld_lab.model.learning import all_algorithms
from gridworld_lab.model.view.tuning import tuning_plot

POND = load("pond")
# Other rewards, γ and slip than any that is built in.
MARSH = make(
    ["S...H..", ".##....", "...W.#.", "H..W..G"],
    gamma=0.9,
    slip={"forward": 0.7, "left": 0.15, "right": 0.15},
    rewards={"step": -1, "goal": 100, "hole": -50, "water": -5},
)


@pytest.mark.parametrize("algorithm", all_algorithms(), ids=lambda algorithm: algorithm.name)
def test_default_settings_learn_the_first_world(algorithm):
    """A policy is worth 90% of the optimum, in the mean and in most runs. A prediction is within a few percent."""
    checked = learn(POND, algorithm.name, runs=8, checkpoints=1).checkpoints
    best = solve(POND).start_value
    if algorithm.predicts:
        typical_error = np.hypot(checked.mean_start_estimates[0] - best, np.sqrt(checked.start_estimate_variance[0]))
        assert typical_error < 0.05 * best
    else:
        assert min(checked.mean_greedy_values[0], checked.median_greedy_values[0]) > 0.9 * best


@pytest.mark.parametrize(
    "name", ["reinforce", "reinforce-baseline", "reinforce-linear", "monte-carlo-control", "prioritized-sweeping"]
)
@pytest.mark.parametrize("world", [MARSH, load("dyna-maze")], ids=["marsh", "dyna-maze"])
def test_default_settings_learn_other_worlds(name, world):
    assert evaluate(world, learn(world, name).learned.table).start_value > 0.85 * solve(world).start_value


def test_what_is_given_does_not_fade():
    assert learn(POND, "reinforce", episodes=3000).settings.values["decay"] < 1
    assert learn(POND, "reinforce", episodes=3000, entropy=0.2).settings.values["decay"] == 1
    assert learn(POND, "monte-carlo-control", episodes=3000, epsilon=0.2).settings.values["decay"] == 1


def test_a_study_of_greedy_values_goes_by_the_median_where_some_runs_loop():
    cliff, given = load("cliff-walking"), {"episodes": 300, "runs": 21}
    tuned = tune(cliff, "sarsa", alpha=[0.5], measure="greedy", last=1, **given)
    checked = learn(cliff, "sarsa", alpha=0.5, checkpoints=1, **given).checkpoints
    assert 0 < checked.looping_runs[0] < 10 and tuned.means[0, 0] < -40
    assert tuned.scores[0, 0] == checked.median_greedy_values[0] == pytest.approx(-17)  # along the top row
    assert tuning_plot(tuned).series[0].y == pytest.approx([-17])
    assert tune(POND, "sarsa", alpha=[0.5], measure="greedy", episodes=10, runs=3).medians is None


@pytest.mark.parametrize("algorithm", all_algorithms(), ids=lambda algorithm: algorithm.name)
def test_with_a_step_size_given_nothing_else_is_chosen(algorithm):
    for step_size in {"alpha", "beta"} & {setting.name for setting in algorithm.settings}:
        values = learn(POND, algorithm.name, **{step_size: 0.01}, episodes=1).settings.values
        assert (values["initial"], values.get("entropy", 0)) == (0, 0)
        assert values["decay"] == 1


def test_optimism_is_only_for_a_long_run_in_a_risky_world_and_is_named():
    def in_words(world, **given):
        return learn(load(world), **given).settings.step_size_in_words

    assert in_words("pond") == "α = 0.02 from estimates of 5"
    assert in_words("pond", alpha=0.02) == "α = 0.02"
    for world, given in [("pond", {"episodes": 500}), ("cliff-walking", {}), ("frozen-lake-4x4", {})]:
        assert in_words(world, **given) == "α = 0.1"


def test_a_step_size_that_is_varied_counts_as_given():
    tuned = tune(POND, "reinforce", alpha=[0.01, 0.02], episodes=20, measure="steps")
    assert tuned.means.ravel()[1] == pytest.approx(
        learn(POND, "reinforce", alpha=0.02, episodes=20).mean_lengths.mean()
    )
