"""Questions, sweeps, comparisons, policies and Gymnasium on worlds that remember. The numbers are worked by hand."""

import numpy as np
import pytest
from gridworld_lab.model import compare, evaluate, make, solve, sweep
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.basics.notation import PLAIN
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.json_out import world_to_dict
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.lesson.captions import with_parameters_only
from gridworld_lab.model.lesson.json_in import lesson_from_dict
from gridworld_lab.model.lesson.json_out import lesson_to_dict
from gridworld_lab.model.lesson.parameters import with_parameters
from gridworld_lab.model.lesson.vary import with_choices
from gridworld_lab.model.lesson.withholding import telling_slides
from gridworld_lab.model.mdp import build
from gridworld_lab.model.policies.tables import as_own
from gridworld_lab.model.questions.registry import question_from_dict, question_to_dict
from gridworld_lab.model.view.comparing import comparison_rows, headers_of, verdict_on
from gridworld_lab.model.view.variation import endings_plot
from gymnasium.utils.env_checker import check_env

# The near goal pays 1 and is two steps away. The far one pays 8 and is three.
RACE = make(["G.S..G"], gamma=0.5, horizon=3, cells=[{"at": [0, 5], "reward": 8}])
# The key is a step to the left, and then the goal is four to the right.
LOCKED = make(
    [".S..G"], gamma=0.5, rewards={"goal": 16}, cells=[{"at": [0, 0], "key": "red"}, {"at": [0, 3], "door": "red"}]
)
ERRAND = make([".S.G"], gamma=0.5, cells=[{"at": [0, 0], "coin": 1}])
DICE = make(
    gamma=1,
    horizon=2,
    parameters={"stay": 0.5},
    transitions=[
        {"from": "in", "action": "quit", "to": "out", "reward": 10},
        {"from": "in", "action": "roll", "to": "in", "p": "stay", "reward": 6},
        {"from": "in", "action": "roll", "to": "out", "p": "1-stay", "reward": 6},
    ],
)


class Asked:
    def __init__(self, world, **keys):
        self.problem, self.question = build(world), question_from_dict(keys)
        self.question.check(self.problem)
        assert question_from_dict(question_to_dict(self.question)) == self.question
        self.wording = self.question.wording(self.problem, PLAIN)
        self.key = self.question.key(self.problem, unwatched)

    def mark(self, answer):
        return self.question.mark(self.problem, answer, PLAIN, unwatched)


def test_a_question_says_which_layer_it_is_about():
    asked = Asked(LOCKED, ask="values")
    assert "can be and has a choice, with nothing taken." in asked.wording
    assert asked.key == [[None, 1, 0.5, None, None]]
    assert asked.mark([[2, 1, 0.5, 16, 0]]).share == 1
    assert "doors are open" in asked.mark([[2, 4, 8, 16, 0]]).remark

    asked = Asked(LOCKED, ask="values", layer={"keys": ["red"]})
    assert "with red key held." in asked.wording
    assert asked.key == [[2, 4, 8, 16, 0]]
    assert asked.mark(asked.key).share == 1
    assert asked.mark([[2, 1, 0.5, 16, 0]]).wrong == {(0, 1), (0, 2)}


def test_questions_about_the_steps_that_are_left():
    assert Asked(RACE, ask="policy", at=[[0, 2]]).key[0][2] == "right"
    late = Asked(RACE, ask="policy", at=[[0, 2]], layer={"steps_left": 2})
    assert (late.key[0][2], late.mark([[None, None, "right", None, None, None]]).share) == ("left", 0)
    q = Asked(RACE, ask="q", at=[0, 2], action="right", layer={"steps_left": 3})
    assert (q.key, "right at (0, 2), with 3 steps left, and" in q.wording) == (2, True)
    q = Asked(RACE, ask="q", at=[0, 2], action="right", layer={"steps_left": 2})
    assert q.key == 0
    assert "with one step more (3 left, and not 2)" in q.mark(2).remark
    assert Asked(DICE, ask="values").key == {"in": 11, "out": 0}
    assert 'at "in", with 1 step left' in Asked(DICE, ask="values", at=["in"], layer={"steps_left": 1}).wording


def test_a_door_changes_a_chance_and_a_coin_pays_once_in_a_return():
    move = {"ask": "chance", "at": [0, 2], "action": "right", "to": [0, 3]}
    assert (Asked(LOCKED, **move).key, Asked(LOCKED, **move, layer={"keys": ["red"]}).key) == (0, 1)
    steps = [{"action": action, "to": [0, to]} for action, to in (("left", 0), ("right", 1), ("left", 0))]
    episode = {"start": [0, 1], "steps": steps}
    asked = Asked(ERRAND, ask="return", episode=episode)
    assert (asked.key, "[" in asked.wording) == (1, False)
    asked = Asked(ERRAND, ask="update", algorithm="td0", alpha=0.5, episodes=[episode])
    assert asked.key == [0.5, 0, 0]  # the start with the coin is another state
    assert "V((0, 1) [nothing taken]), V((0, 0) [coin (0, 0)]) and V((0, 1) [coin (0, 0)])" in asked.wording


@pytest.mark.parametrize(
    ("world", "keys", "reason"),
    [
        (LOCKED, {"ask": "q", "at": [0, 3], "action": "up"}, r"never stand at \[0, 3\] with nothing taken"),
        (LOCKED, {"ask": "values", "layer": {"keys": ["blue"]}}, "layer: this world has no blue key"),
        (RACE, {"ask": "values", "layer": {"steps_left": 4}}, "the horizon is 3"),
        (RACE, {"ask": "policy", "layer": {"steps_left": 0}}, "the episode is over"),
        (
            LOCKED.replace(horizon=5),
            {"ask": "values", "layer": {"keys": ["red"]}},
            "nowhere with red key held, 5 steps",
        ),
        (RACE, {"ask": "return", "episode": {"start": [0, 2], "steps": [{"action": "up", "to": [0, 2]}] * 4}}, "over"),
    ],
)
def test_what_cannot_be_asked_is_refused(world, keys, reason):
    with pytest.raises(InputError, match=reason):
        Asked(world, **keys)


def test_an_own_policy_is_stated_behind_the_door_too():
    world = make(**world_to_dict(LOCKED) | {"policies": [{"name": "Mine", "arrows": ["→→←→."]}]})
    assert "right at (0, 0), (0, 1), (0, 3); left at (0, 2)" in Asked(world, ask="values", policy="Mine").wording


def test_a_design_must_meet_its_aim_within_the_horizon():
    far = Asked(RACE, ask="design", aim="ends", at=[[0, 5]], set={"horizon": [1, 9]})
    assert (far.key, far.mark({"set": {"horizon": 2}}).share) == ({"set": {"horizon": 3}}, 0)
    assert "whole number" in far.mark({"set": {"horizon": 3.5}}).remark
    idle = Asked(RACE, ask="design", aim="never-finishes", set={"horizon": [1, 9]})
    assert ("runs out of steps" in idle.wording, idle.key) == (True, {"set": {"horizon": 1}})
    # It arrives with its last step, and has none left for the exit.
    leaving = make(["S.G"], horizon=2, reward_on="leave", rewards={"step": 0.1, "bump": -1, "goal": 5}, moves=2)
    ends = Asked(leaving, ask="design", aim="ends", at=[[0, 2]], set={"horizon": [1, 3]})
    assert [ends.mark({"set": {"horizon": steps}}).share for steps in (2, 3)] == [0, 1]
    on_an_exit = make(["S."], horizon=1, cells=[{"at": [0, 1], "reward": 1, "exit": 9}])
    assert Asked(on_an_exit, ask="design", aim="ends", at=[[0, 1]], set={"gamma": [0, 1]}).key is None
    pit = make(["SH"], horizon=1, reward_on="leave", rewards={"bump": -1})
    avoids = Asked(pit, ask="design", aim="avoids", kinds=["hole"], set={"rewards.bump": [-1, 1]})
    assert [avoids.mark({"set": {"rewards.bump": bump}}).share for bump in (-1, 1)] == [0, 1]
    assert Asked(DICE, ask="design", aim="ends", at=["out"], set={"parameters.stay": [0, 1]}).key


def test_a_design_may_not_paint_over_an_item():
    asked = Asked(LOCKED, ask="design", aim="never-finishes", paint=["wall"])
    assert "it has a key" in asked.mark({"paint": [{"at": [0, 0], "kind": "wall"}]}).remark


def test_a_sweep_of_the_horizon():
    found = sweep(RACE, "horizon", 1, 6)
    at_the_start = [
        (at, change.after) for at, changes in found.breakpoints for change in changes if change.at == (0, 2)
    ]
    assert at_the_start[-1] == (3, "right")
    assert [(point.x, point.start_value) for point in found.points[:4]] == [(1, 0), (2, 0.5), (3, 2), (4, 2)]
    assert [series.name for series in endings_plot(found).series] == ["goal", "horizon"]
    with pytest.raises(InputError, match="whole number"):
        sweep(RACE, "horizon", 1, 2.5)
    with pytest.raises(InputError, match="no horizon to vary"):
        sweep(ERRAND, "horizon", 1, 5)


def test_sweeps_find_changes_on_every_layer():
    # From the start the goal is worth 1/2 at once, or c + 1/8 by the coin. From beside it, 1 or c/2 + 1/16.
    found = sweep(ERRAND, "coins", 0, 3).breakpoints
    assert [each.at for each in found] == pytest.approx([3 / 8, 15 / 8])
    # With two steps left 6 + 10 p meets 10. With p = 0 the last step is never reached.
    (found,) = sweep(DICE, "parameters.stay", 0, 1).breakpoints
    assert (found.at, found.changes[0].state) == (pytest.approx(0.4), "in [2 steps left]")
    # Only a slip leads to the coin, so without one there are fewer states.
    slippery = make(["S.G", "#.#"], moves=2, cells=[{"at": [1, 1], "coin": 5}])
    assert sweep(slippery, "slip.forward", 0, 1).points[-1].start_value == pytest.approx(0.9)


def test_a_world_is_compared_with_itself_without_a_horizon_or_a_coin():
    found = compare(RACE.replace(horizon=None), RACE.replace(horizon=2))
    states = found.b.study.problem.states
    assert "(0, 2) [2 steps left]" in map(states.name, np.flatnonzero(found.differing))
    assert np.flatnonzero(found.differing_in_a).tolist() == [2]
    assert "of which 1 with 2 steps left" in verdict_on(found)
    a, b = (dict(zip(headers_of(found), row, strict=True)) for row in comparison_rows(found, PLAIN))
    assert (a["horizon"], a["steps"], b["steps"]) == ("0%", "3", "2")

    found = compare(make([".S.G"], gamma=0.5), ERRAND)
    assert list(map(found.b.study.problem.states.name, np.flatnonzero(found.differing))) == ["(0, 1) [nothing taken]"]


def test_the_best_neighbour_is_never_the_cell_itself_however_the_clock_runs():
    world = make(["S."], gamma=1, horizon=3, rewards={"step": -1}, cells=[{"at": [0, 0], "reward": 1}])
    solution = solve(world, "best-neighbour")
    assert (solution.policy.tolist(), solution.start_value) == ([["right", "left"]], -1 + 1 - 1)


def test_policies_by_place_hold_on_every_layer():
    assert evaluate(ERRAND, [1, 1, 1, 0]).start_value == evaluate(ERRAND, [["right"] * 4]).start_value == 0.5
    # Softmax at 2 steps: q(quit) = 10, q(roll) = 11. At 1 step: 10 and 6.
    last, first = 10 - 4 / (1 + np.exp(4)), 1 / (1 + np.exp(-1))
    assert solve(DICE, "softmax").values[0] == pytest.approx((1 - first) * 10 + first * (6 + last / 2))
    by_place = evaluate(ERRAND, [["up", "left", "right", None]])
    assert as_own(by_place.problem, by_place.result.table, "Mine").arrows == ("↑←→.",)
    optimum = solve(ERRAND)
    with pytest.raises(InputError, match="goes by the agent's cell"):
        as_own(optimum.problem, optimum.result.table, "Mine")


@pytest.mark.parametrize("world", [RACE, LOCKED, ERRAND.replace(horizon=4, reward_on="leave"), DICE])
def test_gymnasium_accepts_it(world):
    check_env(GridWorldEnv(world), skip_render_check=True)


def test_the_environment_says_what_is_held_and_ends_at_the_horizon():
    env = GridWorldEnv(LOCKED.replace(horizon=2), render_mode="ansi")
    first, info = env.reset(seed=0)
    assert (info["place"], info["keys"], info["steps_left"], env.render()) == ((0, 1), (), 2, "k@.DG\n")
    second, _, is_over, _, info = env.step(3)
    assert (is_over, info["keys"], info["steps_left"], env.render()[:5]) == (False, ("red",), 1, "@S..G")
    last, _, is_over, is_cut_off, info = env.step(1)
    assert (is_over, is_cut_off, info["place"], last != first) == (True, False, (0, 1), True)
    assert env.P[second][1] == [(1, last, 0, True)]
    assert env.describe(last) == {"place": (0, 1), "keys": ("red",), "steps_left": 0}


def lesson_with(worlds, slides, **keys):
    worlds = {name: world_to_dict(world) for name, world in worlds.items()}
    return lesson_from_dict({"version": 1, "worlds": worlds, "slides": slides, **keys})


def test_a_lesson_varies_and_sets_the_horizon():
    timed = ERRAND.replace(horizon=4)
    slides = [{"world": "w", "set": {"horizon": 2}, "steps": [{"set": {"horizon": None}}]}]
    lesson = lesson_with({"w": timed}, slides, vary={"w": {"horizon": [3, 5], "coins": [1, 2]}})
    assert lesson_to_dict(lesson)["slides"] == slides
    assert with_parameters(timed, lesson.slides[0].steps[0].parameters) == ERRAND
    variant = with_choices(timed, {"horizon": 5.0, "coins": 2})
    assert (world_to_dict(variant)["horizon"], variant.cells[0, 0].coin) == (5, 2)
    assert with_parameters_only("{horizon} steps, {coins} a coin", variant) == "5 steps, 2 a coin"
    with pytest.raises(InputError, match="whole number"):
        lesson_with({"w": timed}, slides, vary={"w": {"horizon": [2.5]}})


@pytest.mark.parametrize("world", [RACE, DICE])
def test_another_horizon_or_layer_would_give_the_answer_away(world):
    slides = [
        {"world": "asked", "question": {"ask": "values"}},
        {"world": "longer", "view": {"layers": [{"steps_left": 2}]}},
        {"world": "endless"},
        {"world": "other"},
    ]
    worlds = {"asked": world, "longer": world.replace(horizon=9), "endless": world.replace(horizon=None)}
    lesson = lesson_with(worlds | {"other": LOCKED}, slides)
    assert telling_slides(lesson.slides, lesson.worlds) == {0, 1, 2}
