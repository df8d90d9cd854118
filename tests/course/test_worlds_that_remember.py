"""What the notes of the gallery's worlds that remember claim, against the oracle and by hand."""

from fractions import Fraction

import pytest
from gridworld_lab.model import load, solve
from gridworld_lab.model.files.json_out import world_to_dict

from .layers import ExactLayers, state

MILK, JAM, TEA = (0, 2), (0, 0), (4, 4)


def exact(name, **changes):
    return ExactLayers(world_to_dict(load(name)) | changes)


@pytest.mark.parametrize("name", ["key-and-door", "shopping-trip", "deadline"])
def test_every_layer_has_the_oracles_values_and_actions(name):
    oracles, solution = exact(name), solve(load(name))
    for each, value in oracles.v.items():
        layer = solution.on_layer(keys=each.keys, coins=each.coins, steps_left=each.left)
        assert layer.values[each.at] == pytest.approx(float(value), abs=1e-9)
        assert layer.policy[each.at] in oracles.best(each)


def test_the_key_turns_the_arrow_at_the_start():
    errand = exact("key-and-door")
    assert (errand.best(state((2, 2))), errand.best(state((2, 2), ["red"]))) == ({"left"}, {"right"})
    assert errand.v[errand.start] == 10 * Fraction(9, 10) ** 13


def test_the_shopper_leaves_the_crossing_another_way_with_each_cart():
    shop = exact("shopping-trip")
    visits = [(each.coins, shop.best(each)) for each in shop.route() if each.at == (2, 2)]
    assert visits == [(set(), {"up"}), ({MILK}, {"left"}), ({MILK, JAM}, {"right"}), ({MILK, JAM, TEA}, {"down"})]


@pytest.mark.parametrize("left", range(1, 11))
def test_the_deadline_makes_the_agent_gamble_with_four_to_seven_steps_left(left):
    hurried, crossing = exact("deadline", horizon=left), Fraction(4, 5) ** 3
    chances = (hurried.chance("goal"), hurried.chance("hole"))
    if left >= 8:
        assert (hurried.best(hurried.start), chances) == ({"up"}, (1, 0))
    elif left >= 4:
        assert (hurried.best(hurried.start), chances) == ({"right"}, (crossing, 1 - crossing))
    else:
        assert chances == (0, 0) and (left == 1 or "right" not in hurried.best(hurried.start))
