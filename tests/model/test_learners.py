"""Each learner's update worked by hand, its equation as the user reads it, and the curves of a training."""

import math

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, learn, load, make
from gridworld_lab.model.analysis.learning_tasks import equation, task_for
from gridworld_lab.model.analysis.statistics import thinned_band
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.progress import Cancelled, unwatched
from gridworld_lab.model.learning import Learner, Settings, algorithm_named, all_algorithms, run

EVERY_LEARNER = pytest.mark.parametrize("name", [algorithm.name for algorithm in all_algorithms()])


def table(*steps):
    transitions = [dict(zip(("from", "action", "to", "reward"), step, strict=True)) for step in steps]
    return make(transitions=transitions, gamma=0.5, start={"a": 1})


CHAIN = table(("a", "go", "b", 1), ("b", "go", "end", 8))
FORK = table(("a", "go", "b", 1), ("b", "good", "end", 8), ("b", "bad", "end", -8))


class Watched:
    """The first updates of a learner, their equations, and the estimates after each."""

    def __init__(self, world, name, count, **settings):
        solved, algorithm = study(world, unwatched), algorithm_named(name)
        learner = Learner(task_for(solved, algorithm), Settings(algorithm, **settings))
        self.updates, self.estimates = [], []
        for _ in range(count):
            learner.advance(1)
            self.updates.append(learner.latest())
            self.estimates.append(learner.estimates())
        self.finished = learner.finished
        self.actions = [solved.problem.mdp.actions[update.action] for update in self.updates]
        self.said = [equation(solved.problem, learner.settings, update) for update in self.updates]


def test_td0_by_hand():
    seen = Watched(CHAIN, "td0", 4, alpha=0.25, initial=4, episodes=2)
    assert [after.values[:2].tolist() for after in seen.estimates] == [
        [3.75, 4],
        [3.75, 5],
        [3.6875, 5],
        [3.6875, 5.75],
    ]
    assert seen.said[:2] == [
        ("V(s) ← V(s) + α [r + γ V(s′) − V(s)]", "V(a) ← 4 + 0.25 [1 + 0.5 · 4 − 4] = 3.75"),
        ("V(s) ← V(s) + α [r + γ V(s′) − V(s)]", "V(b) ← 4 + 0.25 [8 + 0.5 · 0 − 4] = 5"),
    ]
    where = [(update.episode, update.step, update.state, update.next_state) for update in seen.updates]
    assert where == [(0, 0, 0, 1), (0, 1, 1, None), (1, 0, 0, 1), (1, 1, 1, None)] and seen.finished


def test_monte_carlo_by_hand():
    """G₁ = 8, and G₀ = 1 + 0.5 · 8."""
    seen = Watched(CHAIN, "monte-carlo", 2, alpha=0.25, initial=-4)
    assert [after.values[:2].tolist() for after in seen.estimates] == [[-1.75, -4], [-1.75, -1]]
    assert seen.said == [
        ("V(s) ← V(s) + α [G₀ − V(s)]", "V(a) ← −4 + 0.25 [5 − (−4)] = −1.75"),
        ("V(s) ← V(s) + α [G₁ − V(s)]", "V(b) ← −4 + 0.25 [8 − (−4)] = −1"),
    ]


def test_monte_carlo_counts_every_visit_and_estimates_what_was_cut_off():
    """G₁ = 1 + 0.5 · 10 = 6 and G₀ = 4, so V goes from 10 to 7 to 6.5."""
    loop = change(table(("a", "go", "a", 1)), max_steps=2)
    assert learn(loop, "monte-carlo", episodes=1, alpha=0.5, initial=10).learned.values[0] == 6.5


@pytest.mark.parametrize(
    ("name", "in_symbols", "onward_after"),
    [
        (
            "q-learning",
            "Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]",
            {("good", "good"): 6, ("good", "bad"): 6, ("bad", "good"): 4, ("bad", "bad"): 4},
        ),
        (
            "sarsa",
            "Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]",
            {("good", "good"): 6, ("good", "bad"): 4, ("bad", "good"): 4, ("bad", "bad"): -2},
        ),
    ],
)
def test_control_by_hand(name, in_symbols, onward_after):
    """The first episode takes Q(a) from 4 to 3.5, and Q(b, good) to 6 or Q(b, bad) to −2.

    In the second, Q-learning reads b's best action, and SARSA the one that it goes on to take.
    """
    rest_of_the_equation = {6: "6 − 3.5] = 3.75", 4: "4 − 3.5] = 3.25", -2: "(−2) − 3.5] = 1.75"}
    met = set()
    for seed in range(24):
        seen = Watched(FORK, name, 4, alpha=0.5, initial=4, epsilon=1, seed=seed)
        choices = (seen.actions[1], seen.actions[3])
        onward = onward_after[choices]
        assert seen.said[0] == (in_symbols, "Q(a, go) ← 4 + 0.5 [1 + 0.5 · 4 − 4] = 3.5")
        assert seen.said[2] == (in_symbols, f"Q(a, go) ← 3.5 + 0.5 [1 + 0.5 · {rest_of_the_equation[onward]}")
        assert seen.estimates[2].values[0] == {6: 3.75, 4: 3.25, -2: 1.75}[onward]
        met.add(choices)
    assert met == onward_after.keys()


def test_sarsa_takes_the_action_that_it_chose_before_the_update():
    """Choosing afterwards would never repeat the first action, which the update has just made the worse."""
    loop = table(("a", "left", "a", -1), ("a", "right", "a", -1))
    repeats = {len(set(Watched(loop, "sarsa", 2, epsilon=0, seed=seed).actions)) == 1 for seed in range(12)}
    assert repeats == {True, False}


def logistic(x):
    return 1 / (1 + math.exp(-x))


def test_reinforce_by_hand():
    """At t = 1, α γᵗ G is ±1 and the gradient is (½, −½) for the action taken: either way, good gains 1 on bad."""
    said = {}
    for seed in range(8):
        seen = Watched(FORK, "reinforce", 2, alpha=0.25, seed=seed)
        assert seen.estimates[0].table[1].tolist() == [0, 0.5, 0.5]
        assert seen.estimates[1].table[1] == pytest.approx([0, logistic(1), logistic(-1)])
        said[seen.actions[1]] = seen.said[1]
    in_symbols = "θ ← θ + α γᵗ G₁ ∇ ln π(a | s)"
    assert said == {
        "good": (in_symbols, "θ ← θ + 0.25 · 0.5 · 8 ∇ = θ + 1 ∇, so π(good | b) goes from 0.5 to 0.7311"),
        "bad": (in_symbols, "θ ← θ + 0.25 · 0.5 · (−8) ∇ = θ − 1 ∇, so π(bad | b) goes from 0.5 to 0.2689"),
    }


def test_linear_reinforce_by_hand():
    """A table is one column, so b shares three of a's four features: all but its row.

    An update at a with α G = ±2 gives good a lead of 2 x(a) · x(s) in every state s, visited or not.
    """
    steps = [
        (state, action, to, reward) for state, to in ("aa", "bb", "cc") for action, reward in (("good", 8), ("bad", -8))
    ]
    world = table(*steps, ("c", "stop", "end", 0))
    seen = Watched(change(world, max_steps=1), "reinforce-linear", 1, alpha=0.25)
    assert seen.estimates[0].table[:2, 0] == pytest.approx([logistic(2 * 4), logistic(2 * 3)])
    assert seen.said[0][0] == "θ ← θ + α γᵗ G₀ ∇ ln π(a | s)"
    assert seen.said[0][1].endswith(("π(good | a) goes from 0.5 to 0.9997", "π(bad | a) goes from 0.5 to 0.0003354"))


def test_epsilon_decays_after_each_episode():
    """With ε = 1 and then 0, the first episode is a toss of a coin and the second is greedy."""
    training = learn(FORK, epsilon=1, decay=0, episodes=2, runs=400)
    assert training.mean_returns[0] == pytest.approx(1, abs=1.5) and training.mean_returns[1] == 9


def test_a_single_run_has_a_variance_of_plain_zero():
    variance = learn(load("cliff-walking"), episodes=3).return_variance
    assert str(variance.tolist()) == "[0.0, 0.0, 0.0]"


def test_the_variance_of_a_learning_curve():
    """A run earns 9 or −7. With α = 1 its errors in V(a) = 1 and V(b) = 0 are then ±4 and ±8."""
    training = learn(FORK, "monte-carlo", policy="uniform", alpha=1, episodes=3, runs=10)
    good = (training.mean_returns + 7) / 16
    assert ((good > 0) & (good < 1)).all()
    assert training.return_variance == pytest.approx(16**2 * good * (1 - good) * 10 / 9)
    assert training.mean_errors == pytest.approx([math.sqrt(40)] * 3)
    assert training.error_variance == pytest.approx([0] * 3)


def test_a_long_curve_is_averaged_in_blocks_with_students_interval():
    band = thinned_band(10 * np.arange(250.0), np.full(250, 20.0), runs=5)
    assert (band.x[:2].tolist(), band.mean[:2].tolist()) == ([1.5, 3.5], [5, 25])
    assert band.margin == pytest.approx([2.776 * 2] * 125, abs=1e-3)


@EVERY_LEARNER
def test_pauses_change_nothing(name, monkeypatch):
    cliff = change(load("cliff-walking"), max_steps=1200, gamma=0.9)
    whole = learn(cliff, name, policy="uniform", episodes=5)
    monkeypatch.setattr(run, "_WORK_BETWEEN_PAUSES", 3)
    paused = learn(cliff, name, policy="uniform", episodes=5)
    np.testing.assert_equal((paused.mean_errors, *paused.learned), (whole.mean_errors, *whole.learned))


@EVERY_LEARNER
def test_training_can_be_cancelled_in_the_middle_of_an_episode(name, monkeypatch):
    monkeypatch.setattr(run, "_WORK_BETWEEN_PAUSES", 10)
    shares = []

    def progress(share):
        shares.append(share)
        if len(shares) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        learn(make(["S"], max_steps=500), name, episodes=1, progress=progress)
    assert shares == [0, 0, 0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 1.5}, "alpha is 1.5; it must be from 0 to 1"),
        ({"epsilon": math.nan}, "epsilon is nan; it must be from 0 to 1"),
        ({"runs": 0}, "runs is 0; it must be from 1 to 10,000"),
        ({"episodes": 2.5}, "episodes is 2.5; it must be a whole number"),
        ({"beta": 1}, "there is no setting .beta. for q-learning; choose from alpha, epsilon"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        learn(CHAIN, **settings)
