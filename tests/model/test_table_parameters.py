"""Named parameters in a table, with values worked by hand or taken from Sutton and Barto."""

import json
from pathlib import Path

import numpy as np
import pytest
from gridworld_lab.model import load, make, solve, sweep
from gridworld_lab.model.analysis.describe import rules_in_words
from gridworld_lab.model.analysis.sweep import varied
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.files.json_out import most_bytes, world_to_dict, world_to_json
from gridworld_lab.model.lesson.json_in import lesson_from_dict
from gridworld_lab.model.lesson.lesson import Place
from gridworld_lab.model.mdp import build
from gridworld_lab.model.world.table_edits import set_parameter

BRIDGE_FILE = Path(__file__).parents[1] / "data" / "version-1-parameters.json"
BRIDGE = load(BRIDGE_FILE)


def coin(heads="alpha", tails="1-alpha", reward=1, **parameters):
    rows = [
        {"from": "a", "action": "toss", "to": "won", "p": heads, "reward": reward},
        {"from": "a", "action": "toss", "to": "lost", "p": tails},
    ]
    return make(transitions=rows, parameters=parameters)


@pytest.mark.parametrize("tails", ["1-alpha", "1 - alpha", "1−α", " 1.0 – α "])
def test_one_minus_a_parameter_is_exact_however_it_is_typed_and_is_saved_so(tails):
    world = coin(tails=tails, alpha=0.7)
    assert build(world).mdp.chance.tolist() == [0.7, 0.3]
    assert world_to_dict(world)["transitions"][1]["p"] == tails


@pytest.mark.parametrize("alpha", [0, 1])
def test_a_parameter_may_make_an_outcome_impossible(alpha):
    world = coin(alpha=alpha)
    assert build(world).mdp.chance.tolist() == [1] and solve(world).values.tolist() == [alpha, 0, 0]


def test_rounded_chances_beside_a_parameter_are_scaled_exactly():
    assert build(coin(tails=0.666, alpha=0.333)).mdp.chance.tolist() == [1 / 3, 2 / 3]
    assert build(coin(0.499, 0.499)).mdp.chance.tolist() == [0.5, 0.5]


def test_a_reward_may_be_a_parameter_or_its_negative():
    # v = 0.7 · 10 + 0.3 · (−2 + v)
    assert solve(BRIDGE).values[0] == pytest.approx(6.4 / 0.7)
    assert json.loads(world_to_json(BRIDGE)) == json.loads(BRIDGE_FILE.read_bytes())
    assert len(world_to_json(BRIDGE)) < most_bytes(BRIDGE)
    assert "parameters" not in world_to_dict(coin(0.5, 0.5))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tails": "1-beta", "alpha": 0.5}, r'transitions\[1\].p: "beta" .* no such parameter; the table has alpha'),
        ({"reward": "prize", "alpha": 0.5}, r'transitions\[0\].reward: "prize" .* no such parameter'),
        ({"alpha": 1.5}, r"transitions\[0\].p: α = 1.5, which is not a chance"),
        ({"tails": "alpha", "alpha": 0.3}, r'from "a" by "toss": the chances sum to 0.6, not 1'),
        ({"tails": "alpha/2", "alpha": 0.3}, r"transitions\[1\].p: .* like alpha or 1-alpha"),
        ({"tails": "-alpha", "alpha": 0}, r'transitions\[1\].p: "-alpha" cannot be a chance'),
        ({"reward": "3", "alpha": 0}, r"transitions\[0\].reward: should be a number"),
        ({"alpha": 0.5, "1e3": 1}, '"1e3" reads as a number'),
        ({"alpha": 0.5, "inf": 1}, '"inf" reads as a number'),
        ({"alpha": 0.5, "a-b": 1}, '"a-b" cannot be a name'),
        ({"alpha": 0.5, "α": 1}, "are the same name"),
        ({"alpha": float("nan")}, "parameters.alpha is NaN"),
    ],
)
def test_what_is_wrong_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        coin(**keys)


@pytest.mark.parametrize(("tails", "others"), [("beta", {"beta": 0.75}), (0.75, {})])
def test_a_chance_that_cannot_vary_alone_is_told_the_way_out(tails, others):
    world, way_out = (
        coin(tails=tails, alpha=0.25, **others),
        f'cannot vary alone, so write "1-alpha" in place of "{tails}"',
    )
    with pytest.raises(InputError, match=way_out):
        varied(world, "parameters.alpha", 0.5)
    assert set_parameter(world, "alpha", 0.5).lacks[0].sentence.endswith(way_out)


def test_a_draft_sums_its_parameters_too():
    keys = world_to_dict(BRIDGE) | {"draft": True}
    del keys["transitions"][1]
    assert (
        world_from_dict(keys)
        .lacks[0]
        .sentence.endswith('0.3 is missing; to vary "alpha", give the action two outcomes, with "alpha" and "1-alpha"')
    )
    assert not varied(world_from_dict(keys), "parameters.alpha", 1).draft


def test_a_sweep_finds_where_crossing_is_worth_the_toll():
    # Crossing is worth 10 − toll · (1 − α) / α, and leaving is worth the toll: they are equal at toll = 10 α.
    for name, low, high, at in (("alpha", 0, 1, 0.2), ("toll", 0, 20, 7)):
        (change,) = sweep(BRIDGE, f"parameters.{name}", low, high).breakpoints
        assert change.at == pytest.approx(at, abs=1e-8)
    with pytest.raises(InputError, match=r"with alpha = 2: .* not a chance"):
        sweep(BRIDGE, "parameters.alpha", 0, 2)


def test_a_lesson_sets_and_varies_parameters_and_refuses_what_the_table_would():
    def lesson(own, choices):
        slides = [{"world": "w", "set": {"parameters.alpha": own}}]
        vary = {"w": {"parameters.alpha": choices, "parameters.toll": [-5, 5]}}
        return lesson_from_dict({"version": 1, "worlds": {"w": world_to_dict(BRIDGE)}, "slides": slides, "vary": vary})

    assert lesson(0.25, [0, 1]).world_at(Place()).parameters == {"alpha": 0.25, "toll": 2}
    for own, choices in ((1.25, [0]), (0.25, [0.5, -1])):
        with pytest.raises(InputError, match="not a chance"):
            lesson(own, choices)


def test_the_rules_name_the_parameters_and_give_their_values():
    rules = rules_in_words(BRIDGE, in_full=True)
    assert "The parameters are α = 0.7, toll = 2." in rules
    assert '"cross" in "bank" leads to "bank" with chance 1 − α, and pays −toll.' in rules


def test_worlds_with_the_same_rows_share_what_follows_from_them():
    assert BRIDGE.replace(notes="a").numbers is BRIDGE.replace(notes="b").numbers
    assert varied(BRIDGE, "parameters.toll", 1).states is BRIDGE.states
    assert BRIDGE.transitions == tuple(BRIDGE.transitions) and isinstance(BRIDGE.transitions, tuple)


def test_the_gamblers_problem_has_the_books_values_and_ties():
    world = load("gamblers-problem")
    solution = solve(world)
    assert [solution.values[world.states[state]] for state in ("25", "50", "75")] == pytest.approx([0.16, 0.4, 0.64])
    # Figure 4.3 stakes everything at 50, and 1 at 51, where staking 49 is as good.
    for state, stakes in (("50", [50]), ("51", [1, 49])):
        assert (np.flatnonzero(solution.result.best[world.states[state]]) + 1).tolist() == stakes


def test_with_a_favourable_coin_the_gambler_stakes_one_and_has_the_classical_chance_of_ruin():
    world = load("gamblers-problem")
    values = solve(varied(world, "parameters.p", 0.55)).values[:99]
    assert values == pytest.approx((1 - (9 / 11) ** np.arange(1, 100)) / (1 - (9 / 11) ** 100), abs=1e-8)
    (change,) = sweep(world, "parameters.p", 0.25, 0.55).breakpoints
    assert change.at == pytest.approx(0.5, abs=2e-8)
