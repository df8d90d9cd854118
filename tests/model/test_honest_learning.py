"""What is said and drawn of a learner must not mislead."""

import itertools

import numpy as np
import pytest
from gridworld_lab.model import learn, load, make
from gridworld_lab.model.learning.run import Run
from gridworld_lab.model.picture import pillow
from gridworld_lab.model.picture.colours import ZERO, Scale
from gridworld_lab.model.picture.graph import graph_of
from gridworld_lab.model.picture.medium import Medium
from gridworld_lab.model.picture.plane import Rect
from gridworld_lab.model.picture.shapes import Rectangle, Text
from gridworld_lab.model.view.saving import view_from_dict
from gridworld_lab.model.view.still import Still


def table(*transitions, **keys):
    rows = [dict(zip(("from", "action", "to", "reward"), row, strict=True)) for row in transitions]
    return make(transitions=rows, start={"a": 1}, gamma=1, **keys)


def still(world, **learn):
    return Still(world, view_from_dict({"tab": "learn", "learn": learn}))


# After one episode at α = 0.01, a run that has waited fewer than five times thinks waiting the cheaper.
WAITING = table(("a", "wait", "a", -1), ("a", "go", "end", -4.5), max_steps=100)
HASTY = {"algorithm": "q-learning", "alpha": 0.01, "epsilon": 0, "episodes": 1, "runs": 9}


def test_policies_that_loop_are_counted_and_the_median_is_shown():
    checked = learn(WAITING, **HASTY, checkpoints=1).checkpoints
    assert (checked.looping_runs.tolist(), checked.median_greedy_values.tolist()) == ([9], [-100])
    shown = still(WAITING, curves=[HASTY]).activity
    assert shown.story == "At α = 0.01 the median policy is worth −100 (optimum −4.5); 9 of 9 loop for ever."
    assert shown.plots[1].y_label == "median greedy value"
    assert "can loop for ever" in still(WAITING, curves=[HASTY | {"runs": 1}]).activity.story
    assert still(WAITING, curves=[HASTY | {"alpha": 1, "episodes": 9}]).activity.plots[1].y_label == "greedy value"


def test_on_the_cliff_sarsas_median_policy_takes_the_safe_path(command):
    learner = {"algorithm": "sarsa", "alpha": 0.5, "runs": 40}
    plot = still(load("cliff-walking"), curves=[learner]).activity.plots[1]
    assert plot.series[0].y[-1] == -17 and -100 < plot.y_range[0] < -17
    told = command("learn", "cliff-walking", "--algorithm", "sarsa", "--alpha", 0.5, "--runs", 40).out
    assert "of 40 runs it can loop for ever" in told and "The median is −17." in told


def test_a_driven_learner_lists_its_traces_and_is_read_once(monkeypatch):
    read, estimates = [], Run.estimates
    monkeypatch.setattr(Run, "estimates", lambda run: read.append(run) or estimates(run))
    learner = {"algorithm": "td-lambda", "lambda": 0.5}
    driven = still(make(["S..G"], gamma=0.5), mode="drive", learner=learner, driven=["right"] * 2, driven_steps=2)
    _, traces = driven.activity.tables
    assert [traces.row(index) for index in range(traces.length)] == [("(0, 1)", "1"), ("(0, 0)", "0.25")]
    assert len(read) == 1


@pytest.mark.parametrize("ends", [(1, 2), (-2, -1), (-1, 1)])
def test_where_there_is_no_estimate_there_is_no_tint(ends):
    assert Scale(*ends).shades(np.array([np.nan])).tolist() == [ZERO]


def test_an_actions_name_keeps_clear_of_the_chances():
    scene = still(load("you-are-the-predictor")).display.scene
    shapes = graph_of(scene, Rect(0, 0, 680, 600), Medium(pillow.FONT, type_size=18))
    labels = [shape.rect.inset(2) for shape in shapes if isinstance(shape, Rectangle)]
    overlaps = [one.overlap(other) for one, other in itertools.combinations(labels, 2)]
    assert len(labels) == 5 and not any(each.width * each.height for each in overlaps)


def test_an_action_with_no_estimate_has_only_its_name():
    scene = still(load("you-are-the-predictor"), mode="given", estimates_q=True, given=["A, go, 0, B"]).display.scene
    shapes = graph_of(scene, Rect(0, 0, 680, 600), Medium(pillow.FONT))
    assert "go" in [shape.text for shape in shapes if isinstance(shape, Text)]


@pytest.mark.parametrize("asked", [("learn",), ("tune", "--vary", "alpha=0.1")])
def test_a_prediction_tells_of_the_policy_that_the_world_has_chosen(command, asked):
    asked = (*asked, "--episodes", 2, "--algorithm")
    assert '--policy "Coin toss"' in command(*asked, "td0", "random-walk").err
    assert not command(*asked, "td0", "random-walk", "--policy", "optimal").err
    assert not command(*asked, "sarsa", "random-walk").err and not command(*asked, "td0", "pond").err


def test_the_middle_of_a_random_walk_is_worth_exactly_nothing():
    (estimates,) = still(load("random-walk-19"), mode="given", given=["10, 0"]).activity.tables
    assert estimates.row(0)[-1] == "0"


def test_a_study_owns_up_to_luck_and_to_a_changing_world(command):
    asked = ("tune", "pond", "--algorithm", "sarsa", "--episodes", 4, "--runs", 9, "--epsilon", 1)
    told = command(*asked, "--vary", "alpha=0.1,0.2", "--then", "pond", "--after", 2).out
    assert "but all the bands overlap." in told and "whose world changes after 2 episodes" in told
    asked = ("tune", "cliff-walking", "--algorithm", "sarsa", "--episodes", 50, "--runs", 9)
    assert "overlap" not in (told := command(*asked, "--vary", "epsilon=0,0.5").out) and "changes" not in told


def test_driven_sarsa_lambda_marks_no_trace_before_it_has_the_next_action():
    learner = {"algorithm": "sarsa-lambda", "lambda": 0.5}
    driven = still(make(["S...G"], gamma=0.5), mode="drive", learner=learner, driven=["right"] * 3, driven_steps=3)
    _, traces = driven.activity.tables
    assert [traces.row(index) for index in range(traces.length)] == [("(0, 1), right", "1"), ("(0, 0), right", "0.25")]
