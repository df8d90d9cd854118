"""What we hand to other programs gives them our numbers, and what they hand to us is read as they meant it."""

import io

import gymnasium
import numpy as np
import pytest
from gridworld_lab.model import (
    InputError,
    Kind,
    change,
    evaluate,
    from_gymnasium,
    learn,
    load,
    make,
    paint,
    rollout,
    sample,
    solve,
)
from gridworld_lab.model.files.tables import mdp_npz
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.mdp import build
from gridworld_lab.model.sampling import episodes

from ..support import oracle
from ..support.worlds import random_file

NAME = "gridworld_lab.model.gym_env:GridworldLab-v0"
LAKE_ORDER = ("left", "down", "right", "up")
LAKE_POLICY = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]  # as in every FrozenLake tutorial
ENDLESS = make(["S."], rewards={"step": 1}, gamma=0.5, max_steps=1_200_000)


def values_with_no_mask(world):
    """By plain value iteration, from the arrays and from the environment's table."""
    arrays, table = np.load(io.BytesIO(mdp_npz(build(world)))), GridWorldEnv(world).P
    chance, reward, from_arrays, from_table = arrays["P"], arrays["R"], np.zeros(len(arrays["R"])), np.zeros(len(table))
    for _ in range(45):
        from_arrays = (reward + world.gamma * chance @ from_arrays).max(axis=1)
        from_table = np.array(
            [
                max(
                    sum(p * (r + world.gamma * from_table[to] * (not ended)) for p, to, r, ended in steps)
                    for steps in choices.values()
                )
                for choices in table.values()
            ]
        )
    return from_arrays, from_table


@pytest.mark.parametrize("seed", range(30))
def test_a_solver_that_tries_every_action_gets_the_exact_values(seed):
    file = random_file(seed) | {"gamma": 0.5}
    file["rewards"]["step"] = -1  # so that staying put for free would tempt
    if oracle.start_chances(file):
        exact = oracle.optimal(oracle.dynamics(file), oracle.discount(file))
        for values in values_with_no_mask(make(**file)):
            assert {(r, c): values[r * len(file["map"][0]) + c] for r, c in exact} == pytest.approx(
                {at: float(v) for at, v in exact.items()}
            )


def test_the_same_holds_for_a_table_whose_states_offer_different_actions():
    costs = [
        {"from": "a", "action": "walk", "to": "b", "reward": -1},
        {"from": "b", "action": "ride", "to": "c", "reward": -2},
    ]
    table = make(transitions=costs, gamma=0.5)
    for values in values_with_no_mask(table):
        assert values.tolist() == [-2, -2, 0]
    assert evaluate(table, [0, 0, 0]).values.tolist() == [-2, -2, 0]  # what argmax makes of that
    with pytest.raises(InputError, match="not offered"):
        evaluate(load("recycling-robot"), ["recharge", "recharge"])


def steps_until_truncated(env):
    env.reset(seed=0)
    return next((step for step in range(1, 1200) if env.step(0)[3]), None)


@pytest.mark.parametrize(("limit", "expected"), [(None, 100), (500, 500), (7, 7), (-1, None)])
def test_max_episode_steps_rules_and_the_worlds_limit_is_the_default(limit, expected):
    gymnasium.make(NAME, world=make(["S."], max_steps=3))  # an earlier world must not count
    env = gymnasium.make(NAME, world=make(["S."], max_steps=100), max_episode_steps=limit)
    assert steps_until_truncated(env) == env.spec.max_episode_steps == expected
    assert steps_until_truncated(gymnasium.make(env.spec)) == expected


def test_a_vector_of_environments_has_the_worlds_limit():
    gymnasium.make(NAME, world=make(["S."], max_steps=3))
    envs = gymnasium.make_vec(NAME, 2, world=make(["S."], max_steps=5))
    envs.reset(seed=0)
    assert [envs.step(np.zeros(2, int))[3].all() for _ in range(5)] == [False] * 4 + [True]


def test_from_gymnasium_keeps_the_limit_of_its_source():
    assert from_gymnasium(gymnasium.make("FrozenLake-v1")).max_steps == 100
    assert from_gymnasium(gymnasium.make("FrozenLake-v1", max_episode_steps=5000)).max_steps == 5000


def test_rows_as_a_world_and_a_kind_as_a_paint():
    assert gymnasium.make(NAME, world=["S.", ".G"]).unwrapped.world == make(["S.", ".G"])
    lake = gymnasium.make("FrozenLake-v1").unwrapped
    assert solve(GridWorldEnv(lake.desc).world).start_value == pytest.approx(solve(from_gymnasium(lake)).start_value)
    assert paint(make(["S."]), [(0, 1)], Kind.GOAL).map == ["SG"]
    for misuse in (
        lambda: GridWorldEnv(7),
        lambda: GridWorldEnv([[0, 1]]),
        lambda: load(["S.G"]),
        lambda: solve(["S.G"]),
    ):
        with pytest.raises(InputError):
            misuse()


@pytest.mark.parametrize(
    "policy",
    [
        LAKE_POLICY,
        dict(enumerate(LAKE_POLICY)),
        {divmod(state, 4): LAKE_ORDER[action] for state, action in enumerate(LAKE_POLICY)},
        {
            (state, action): 3.0 * (action == best) - state
            for state, best in enumerate(LAKE_POLICY)
            for action in range(4)
        },
        3 * np.eye(4)[LAKE_POLICY] - np.arange(16)[:, None],
    ],
    ids=["list", "dictionary", "cells and words", "Q by pair", "Q table"],
)
def test_every_function_takes_a_frozen_lake_policy(policy):
    lake, names = load("frozen-lake-4x4"), [LAKE_ORDER[action] for action in LAKE_POLICY]
    assert evaluate(lake, policy, actions=LAKE_ORDER).start_value == pytest.approx(0.542026)
    assert sample(lake, policy, actions=LAKE_ORDER, episodes=4000).outcomes["goal"] / 4000 == pytest.approx(
        0.74, abs=0.03
    )
    assert rollout(lake, policy, actions=LAKE_ORDER).states.tolist() == rollout(lake, names).states.tolist()
    learned = learn(lake, "td0", policy=policy, actions=LAKE_ORDER, episodes=5000, alpha=0.02).learned
    assert learned.values[0] == pytest.approx(0.542, abs=0.06)


@pytest.mark.parametrize("algorithm", ["q-learning", "td0", "monte-carlo", "reinforce"])
def test_a_learner_plays_each_episode_to_the_worlds_own_limit(algorithm):
    training = learn(ENDLESS, algorithm, episodes=2)
    assert training.steps == 2_400_000 and training.mean_returns.tolist() == [1_200_000] * 2


def test_a_trajectory_is_whole_or_is_refused(monkeypatch):
    assert len(rollout(ENDLESS)) == 1_200_000 and rollout(ENDLESS).ending == "truncated"
    monkeypatch.setattr(episodes, "MAX_KEPT_STEPS", 5000)
    with pytest.raises(InputError, match="limit of 5,000 steps"):
        rollout(ENDLESS)


@pytest.mark.parametrize("algorithm", ["q-learning", "td0", "monte-carlo"])
def test_the_error_of_a_learner_is_that_of_its_estimates_however_far_off_it_began(algorithm):
    world = change(load("frozen-lake-4x4"), gamma=0.5)
    training, exact = (
        learn(world, algorithm, policy="uniform", initial=1e9, episodes=20_000, alpha=0.5, epsilon=1),
        solve(world),
    )
    if algorithm == "q-learning":
        errors = training.learned.q - exact.q.reshape(16, 4)
    else:
        errors = (training.learned.values - solve(world, "uniform").values.ravel())[~np.isnan(exact.q[..., 0]).ravel()]
    assert training.mean_errors[-1] == pytest.approx(np.sqrt(np.nanmean(errors**2)), rel=1e-6)
