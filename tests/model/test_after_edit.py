"""Sweeps that start from the values before an edit, against plain sweeps from zero."""

import numpy as np
import pytest
from gridworld_lab.model import change, load, make, paint, solve
from gridworld_lab.model.analysis.study import study, study_after_edit
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.solvers import solve_mdp
from gridworld_lab.model.world import PolicyChoice

from ..benchmarks.worlds import family

SIDE, GAMMA = 60, 0.95
STROKES = [
    ([(30, column) for column in range(20, 40)], "wall"),
    ([(45, 45), (45, 46)], "hole"),
    ([(10, column) for column in range(SIDE)], "wall"),  # which cuts the top rows off
    ([(10, 5), (10, 6), (10, 7)], "water"),
    ([(30, column) for column in range(20, 40)], "floor"),
    ([(20, 20)], "goal"),
]


def assert_is_the_optimum(result, world):
    plain = solve(world, sweeps=900).result
    np.testing.assert_allclose(result.values, plain.values, rtol=1e-9, atol=1e-10)
    assert result.error_bound < 1e-8 * np.nanmax(np.abs(plain.values))


@pytest.mark.parametrize("name", ["lake", "rooms"])
def test_each_stroke_ends_at_the_values_and_ties_of_a_fresh_solve(name):
    world = family(name, SIDE, GAMMA)
    latest = study(world, unwatched)
    for cells, kind in STROKES:
        world = paint(world, cells, kind)
        latest = study_after_edit(world, unwatched, latest)
        assert_is_the_optimum(latest.optimum, world)
        np.testing.assert_array_equal(latest.optimum.best, solve(world).result.best)


def test_a_stroke_far_from_the_goal_takes_few_backups(backups):
    world = family("lake", SIDE, GAMMA)
    earlier = study(world, unwatched)
    from_nothing = sum(backups)
    study_after_edit(paint(world, [(5, 5)], "wall"), unwatched, earlier)
    assert sum(backups) - from_nothing < from_nothing / 4


@pytest.mark.parametrize("keys", [{"gamma": 0.9}, {"rewards": {"goal": 3}}])
def test_after_any_other_edit_the_digits_are_those_of_a_fresh_solve(keys):
    world = family("rooms", SIDE, GAMMA)
    edited = change(paint(world, [(5, 5)], "hole"), **keys)
    after = study_after_edit(edited, unwatched, study(world, unwatched))
    np.testing.assert_array_equal(after.optimum.values, solve(edited).result.values)


@pytest.mark.parametrize("guess", [1e9, -1e9, np.nan])
def test_a_poor_guess_does_no_harm(guess):
    world = family("lake", SIDE, GAMMA)
    mdp = solve(world).problem.mdp
    assert_is_the_optimum(solve_mdp(mdp, guess=np.full(mdp.size, guess)), world)


def test_what_a_second_core_finds_out_of_reach_is_what_the_wall_cuts_off():
    world = change(family("lake", 80), map=["S" + "." * 79, "#" * 80, *["." * 80] * 77, "." * 79 + "G"])
    reach = study(world, unwatched).reach
    assert np.flatnonzero(reach.reachable).tolist() == list(range(80))
    assert np.flatnonzero(reach.hopeful).tolist() == list(range(160, 80 * 80 - 1))


@pytest.mark.parametrize("name", ["frozen-lake-8x8", "key-and-door", "deadline", "recycling-robot", "shaped"])
@pytest.mark.parametrize("policy", ["optimal", "softmax"])
def test_a_change_of_gamma_alone_gives_the_study_of_a_fresh_solve(name, policy):
    shaped = change(family("rooms", 8), shaping={"kind": "potential", "bonus": 2})
    world = (shaped if name == "shaped" else load(name)).replace(gamma=0.9, policy=PolicyChoice(policy))
    edited = world.replace(gamma=0.4, name="Another")
    after, fresh = study_after_edit(edited, unwatched, study(world, unwatched)), study(edited, unwatched)
    assert after.world is edited and after.problem.states.world is edited
    np.testing.assert_array_equal(after.figures.q, fresh.figures.q)
    np.testing.assert_array_equal(after.figures.table, fresh.figures.table)
    np.testing.assert_equal(vars(after.reach), vars(fresh.reach))


def test_a_loop_that_only_a_patient_agent_farms_is_found_after_a_change_of_gamma():
    # Water pays 1 for ever, which is worth 1 / (1 − γ), and the goal pays 5 once.
    impatient = study(make(["GSW"], gamma=0.5, rewards={"goal": 5, "water": 1, "bump": 0}), unwatched)
    patient = study_after_edit(impatient.world.replace(gamma=0.95), unwatched, impatient)
    assert patient.reach.farms and not impatient.reach.farms


def test_on_a_very_large_map_the_policy_visits_only_its_own_path():
    world = make(["S" + "." * 198 + "G", "#" * 200, *["." * 200] * 178], rewards={"step": -1})
    reach = study(world, unwatched).reach
    assert np.flatnonzero(reach.visited).tolist() == list(range(200))
    assert reach.finishing[:200].all() and not reach.finishing[400:].any()
