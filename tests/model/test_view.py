"""A view is saved and read back whole, and hides what it should."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, load, make
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.notation import Book, Notation
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.learning import Settings, algorithm_named
from gridworld_lab.model.picture.scene import Overlay
from gridworld_lab.model.solvers.stepping import Method
from gridworld_lab.model.view import settings
from gridworld_lab.model.view.display import Display
from gridworld_lab.model.view.episode import episode_for
from gridworld_lab.model.view.saving import view_from_dict, view_to_dict
from gridworld_lab.model.view.showing import Showing
from gridworld_lab.model.view.view import TabName, View
from gridworld_lab.model.world import PolicyChoice
from gridworld_lab.model.world.geometry import Box
from gridworld_lab.model.world.layer import Layer

SARSA = Settings(algorithm_named("sarsa"), alpha=0.5, episodes=30)
NOTHING_AT_ITS_DEFAULT = View(
    TabName.VARY,
    Overlay.Q | Overlay.REWARDS,
    PolicyChoice.parse("softmax:0.5"),
    (1, 2),
    Box(0, 1, 1, 2),
    True,
    frozenset({(0, 0), (2, 1), "high"}),
    Notation(1, True, Book.CS188),
    settings.PanelSettings(*[True] * 6),
    settings.InspectorSettings(
        "diagram",
        settings.ChosenAction((0, 1), "up"),
        True,
        True,
        True,
        frozenset({("up",), ("up", 0, "left")}),
        frozenset({("down",)}),
    ),
    settings.RolloutSettings(7, 3, (0, 1), ("up", "left"), 2, 8.0, True, True, 1, 3, True, Layer(steps_left=2)),
    settings.CrowdSettings(40, 5, 3, 6, 8.0, 17, "agents"),
    settings.EpisodesSettings(50, 4, False, settings.Sampled(20, 3), "mean", "steps", True),
    settings.IterateSettings(Method.POLICY_ITERATION, True, True, True, 15.0, 4, 2, other_order_sweeps=4),
    settings.VarySettings("rewards.step", -2.0, -1.0, settings.Swept("gamma", 0.1, 0.9), 0.5),
    settings.CompareSettings(load("pond")),
    settings.LearnSettings(
        *(SARSA, 9, (SARSA,), True, "study", ("up", None), 1, 2, ("A, 0",), "td", True),
        *(("steps",), (settings.EarlierWorld(load("pond"), 7, "steps"),), True),
        *(settings.VariedSettings("epsilon", (0.1,), "alpha", (0.5,), "steps", 3), settings.Studied(SARSA)),
    ),
    settings.CheckSettings("q", ("left", "down", "right", "up"), 3, 0.9, 0.01),
    True,
    (Layer(), Layer(("red",), ((0, 1),), 3)),
    1,
    follows_agent=False,
    drawn_as="plot",
)


def corridor(**keys):
    """The values are 0.5³, 0.5², 0.5 and 1, from left to right."""
    return make(["S...G"], gamma=0.5, slip={"forward": 1}, rewards={"step": 0, "goal": 1}, **keys)


def display_of(world, view, showing=None):
    return Display(world, study(world, unwatched), view, showing or Showing())


def test_every_field_survives_json():
    content = json.loads(json.dumps(view_to_dict(NOTHING_AT_ITS_DEFAULT)))
    assert view_from_dict(content) == NOTHING_AT_ITS_DEFAULT
    assert list(content) == [field.name for field in fields(View)]
    for name in ("notation", "inspector", *TabName):
        assert list(content[name]) == [field.name for field in fields(getattr(View(), name))]
    assert content["overlays"] == ["q", "rewards"] and content["iterate"]["method"] == "policy-iteration"


def test_the_first_view_is_an_empty_object():
    assert view_to_dict(View()) == {} and view_from_dict({}) == View()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"tabs": "sweep"}, 'view: unknown key "tabs"; did you mean "tab"?'),
        ({"overlays": ["value"]}, 'view.overlays: there is no "value"; choose from values, policy'),
        ({"overlays": ["values", "q"]}, "only one of values, q can fill the cells"),
        ({"rollout": {"seed": -1}}, "view.rollout.seed: should be greater than or equal to 0"),
        ({"vary": {"at": float("nan")}}, "view.vary.at: should be a finite number"),
        ({"learn": {"learner": {"algorithm": "sarsa", "alpha": 2}}}, "view.learn.learner: alpha is 2"),
        ({"learn": {"learner": {"alpha": "big"}}}, "it must be a number"),
        ({"compare": {"design_a": {"version": 1}}}, 'view.compare.design_a: the key "map" is missing'),
        ([], "view: should be"),
    ],
)
def test_a_damaged_view_is_told_its_place_and_cause(content, message):
    with pytest.raises(InputError) as refusal:
        view_from_dict(content)
    assert message in str(refusal.value)


def test_one_overlay_at_a_time_fills_the_cells():
    view = View().with_overlay(Overlay.REWARDS, True).with_overlay(Overlay.Q, True)
    assert view.overlays == Overlay.Q | Overlay.POLICY | Overlay.REWARDS
    assert view.with_overlay(Overlay.POLICY, False).overlays == Overlay.Q | Overlay.REWARDS


def test_a_revealed_state_does_not_tell_its_neighbours():
    view = View(hidden=True, revealed=frozenset({(0, 1)}))
    scene = display_of(corridor(), view).scene
    np.testing.assert_array_equal(scene.figures.values, [np.nan, 0.25, np.nan, np.nan, 0])
    # Up and down bump, and so read only the state itself. Right is the value itself. Left reads a hidden state.
    np.testing.assert_array_equal(scene.figures.q[1, :4], [0.125, 0.25, 0.125, np.nan])
    assert np.isnan(scene.figures.onward[2])
    assert np.flatnonzero(scene.figures.table.any(axis=1)).tolist() == [1]
    assert scene.shading.scale.high == 0.25

    both = display_of(corridor(), view.revealing((0, 0))).scene
    np.testing.assert_array_equal(both.figures.q[1, :4], [0.125, 0.25, 0.125, 0.0625])
    with_q = display_of(corridor(), replace(view, overlays=Overlay.Q)).scene
    np.testing.assert_array_equal(with_q.figures.q[1, :4], [0.125, 0.25, 0.125, 0.0625])


def test_a_fall_does_not_tell_the_value_of_the_start():
    world = make(["S.G", "CCC"], gamma=0.5, slip={"forward": 1}, rewards={"step": 0, "goal": 1, "cliff": 0})
    figures = display_of(world, View(hidden=True, revealed=frozenset({(0, 1)}))).scene.figures
    assert figures.q[1, 1] == 1 and np.isnan(figures.q[1, 2]) and np.isnan(figures.onward[-1])


def test_two_designs_share_a_scale_only_for_the_same_measure():
    a, b = corridor(), change(corridor(), rewards={"step": 0, "goal": 8})
    showing = Showing(design_a=study(a, unwatched), visits=np.array([100.0, 100, 100, 100, 1]))
    values = display_of(b, View(), showing)
    assert (values.scene.shading.scale.low, values.scene.shading.scale.high) == (0.125, 8)
    assert values.beside.shading.scale == values.scene.shading.scale
    visits = display_of(b, View(overlays=Overlay.VISITS), showing)
    assert (visits.scene.shading.scale.high, visits.beside.shading.scale.high) == (100, 1)


@pytest.mark.parametrize(("second", "states"), [("fly", [0, 1]), ("exit", [0, 1, 2, 1])])
def test_a_saved_drive_takes_no_action_that_is_not_offered(second, states):
    """It stops at one that the world does not know. Where one is not offered, the policy acts."""
    world = corridor(cells=[{"at": [0, 3], "exit": 1}])
    episode = episode_for(study(world, unwatched), settings.RolloutSettings(driven=("right", second, "left")))
    assert episode.states.tolist() == states and episode.actions.max() < 4
