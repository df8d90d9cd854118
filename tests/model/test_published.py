"""The gallery's textbook worlds against their published figures; each case in the data file credits its source."""

import json
from pathlib import Path

import numpy as np
import pytest
from gridworld_lab.model import load, solve
from gridworld_lab.model.files.gallery import gallery

CASES = json.loads((Path(__file__).parents[1] / "data" / "published.json").read_bytes())
CHECKS = [pytest.param(case["name"], check, id=case["name"]) for case in CASES for check in case["checks"]]


def assert_published(check, values, start_value, policy):
    if "values" in check:
        expected = np.array(check["values"], float)
        assert np.array(values, float) == pytest.approx(expected, abs=check["tolerance"], nan_ok=True)
    if "start_value" in check:
        assert start_value == pytest.approx(check["start_value"], abs=check["tolerance"])
    if "policy" in check:
        assert policy == check["policy"]


@pytest.mark.parametrize(("name", "check"), CHECKS)
def test_from_python(name, check):
    options, world = check["options"], load(name)
    world = world.replace(gamma=options.get("gamma", world.gamma))
    solution = solve(world, options.get("policy", "optimal"), sweeps=options.get("sweeps"))
    assert_published(check, solution.values, solution.start_value, solution.policy.tolist())


@pytest.mark.parametrize(("name", "check"), CHECKS)
def test_from_the_command_line(name, check, command):
    options = [word for option, value in check["options"].items() for word in (f"--{option}", value)]
    printed = command("solve", name, *options, "--json").json
    assert_published(check, printed["values"], printed["start_value"], printed["policy"])


@pytest.mark.parametrize("name", gallery())
def test_every_built_in_world_says_what_to_try(name):
    world = load(name)
    assert world.name and "\n\nTry: " in world.notes
    assert np.isfinite(solve(world).start_value)


def test_beside_the_cliff_edge_the_agent_goes_the_long_way_round():
    policy = solve(load("cliff-edge")).policy
    assert policy[2:].tolist() == [["up", "left", "left", "down"], ["up", "left", "left", "left"]]


def test_three_starts_are_weighed():
    solution = solve(load("three-starts"))
    values = solution.values
    assert solution.start_value == pytest.approx(0.5 * values[0, 0] + 0.25 * values[0, 4] + 0.25 * values[4, 0])


def test_the_far_prize_wins_once_gamma_to_the_sixth_passes_a_tenth():
    border = 0.1 ** (1 / 6)
    taken = [solve(load("near-and-far").replace(gamma=border + nudge)).policy[1, 2] for nudge in (-1e-4, 1e-4)]
    assert taken == ["left", "right"]


def test_the_best_neighbour_is_not_the_best_action():
    world = load("tempting-neighbour")
    tempted, best = solve(world, "best-neighbour"), solve(world)
    assert (tempted.policy[3, 0], best.policy[3, 0]) == ("right", "up")
    assert tempted.start_value < best.start_value - 1
