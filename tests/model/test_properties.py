"""Seeded random worlds against an exact method, and against their own symmetries."""

import random
from fractions import Fraction

import numpy as np
import pytest
from gridworld_lab.model import load, save, solve
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.mdp import build

from ..support import oracle
from ..support.worlds import random_file

SEEDS = range(250)
# Worlds with loops that cancel, or ties at exactly 0, where rounding could decide the policy.
DELICATE = (2006, 3486, 4799, 8969, 11699, 14462, 26693, 28927, 39773, 41348, 101561)


def assert_matches(solution, file, table, exact_values):
    gamma = oracle.discount(file)
    values = {state: oracle.limit(value) for state, value in exact_values.items()}
    rewards = [abs(reward) for actions in table.values() for o in actions.values() for *_, reward in o]
    tolerance = 1e-8 * max([1, *rewards, *(abs(v) for v in values.values() if np.isfinite(v))])
    assert np.count_nonzero(~np.isnan(solution.values)) == len(values)
    for state, qs in oracle.q_values(table, gamma, exact_values).items():
        assert solution.values[state] == pytest.approx(values[state], abs=tolerance)
        q = dict(zip(solution.actions, solution.q[state], strict=True))
        assert {a: x for a, x in q.items() if not np.isnan(x)} == pytest.approx(
            {action: oracle.limit(x) for action, x in qs.items()}, abs=tolerance
        )
        if qs:
            assert_ties(solution.best_actions[state], qs, tolerance)
    starts = oracle.start_chances(file)
    start_value = oracle.limit(sum(p * exact_values[s] for s, p in starts.items())) if starts else None
    assert solution.start_value == pytest.approx(start_value, abs=tolerance)
    return values, tolerance


def assert_ties(best_actions, qs, tolerance):
    top = max(qs.values())
    for action, q in qs.items():
        share = abs(top - q) / max(abs(top), abs(q), Fraction(1, 10**30))
        if share < 0.9e-9:
            assert action in best_actions
        elif share > 1.1e-9 and top - q > tolerance * 1e-4:
            assert action not in best_actions


def check_optimum(file):
    table, gamma = oracle.dynamics(file), oracle.discount(file)
    solution = solve(world_from_dict(file))
    values, tolerance = assert_matches(solution, file, table, oracle.optimal(table, gamma))
    earned = oracle.evaluate(table, gamma, {state: {solution.policy[state]: 1} for state in table})
    assert {state: oracle.limit(value) for state, value in earned.items()} == pytest.approx(values, abs=tolerance)
    assert all(solution.policy[state] in solution.best_actions[state] for state in table if table[state])


def check_given_policy(file, seed):
    table, rng, world = oracle.dynamics(file), random.Random(seed), world_from_dict(file)
    actions = build(world).mdp.actions
    given, policy = np.zeros((*world.shape, len(actions))), {}
    for state, offered in table.items():
        picks = rng.choices(list(offered), k=rng.choice([1, 1, 4])) if offered else []
        policy[state] = {action: Fraction(picks.count(action), len(picks)) for action in picks}
        given[state] = [policy[state].get(action, 0) for action in actions]
    assert_matches(solve(world, given), file, table, oracle.evaluate(table, oracle.discount(file), policy))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_optimum_is_exact_and_its_policy_earns_it(seed):
    check_optimum(random_file(seed))


@pytest.mark.parametrize("seed", DELICATE)
def test_delicate_optima(seed):
    file = random_file(seed, 4 + seed % 3)
    check_optimum(file | {"gamma": 1} if seed % 2 else file)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_policy_is_evaluated_exactly(seed):
    check_given_policy(random_file(seed), seed)


def test_rows_sum_to_one():
    for seed in SEEDS:
        mdp = build(world_from_dict(random_file(seed, 7))).mdp
        pair = np.repeat(np.arange(mdp.offered.size), np.diff(mdp.first))
        sums = np.bincount(pair, mdp.chance, mdp.offered.size)
        assert sums == pytest.approx(mdp.offered.ravel() * 1.0, abs=1e-15)
        assert (mdp.chance > 0).all()


def test_sweeps_give_the_value_with_so_many_steps_to_go():
    for seed in range(60):
        file = random_file(seed)
        table, gamma = oracle.dynamics(file), oracle.frac(file["gamma"])
        values = dict.fromkeys(table, 0)
        for _ in range(sweeps := 1 + seed % 5):
            q = oracle.q_values(table, gamma, values)
            values = {state: max(qs.values(), default=0) for state, qs in q.items()}
        solution = solve(world_from_dict(file), sweeps=sweeps)
        for state, qs in q.items():
            assert solution.values[state] == pytest.approx(float(values[state]), abs=1e-10)
            for action, expected in qs.items():
                assert solution.q[state][solution.actions.index(action)] == pytest.approx(float(expected), abs=1e-10)


def transformed(file, mirror):
    """The file mirrored left to right, or else turned a quarter clockwise."""
    rows, columns = len(file["map"]), len(file["map"][0])
    vector = (lambda r, c: [r, -c]) if mirror else (lambda r, c: [c, -r])
    place = (lambda r, c: [r, columns - 1 - c]) if mirror else (lambda r, c: [c, rows - 1 - r])
    swaps = {"left": "right", "right": "left"} if mirror else {}
    changes = {
        "at": lambda at: place(*at),
        "wind": lambda wind: vector(*wind),
        "teleport": lambda teleport: teleport | {"to": place(*teleport["to"])},
        "slip": lambda slip: {swaps.get(name, name): chance for name, chance in slip.items()},
    }
    arrange = np.fliplr if mirror else lambda grid: np.rot90(grid, -1)
    cells = [{key: changes.get(key, lambda same: same)(value) for key, value in c.items()} for c in file["cells"]]
    grid = ["".join(row) for row in arrange(np.array([list(row) for row in file["map"]]))]
    steps = {name: [int(step.imag), int(step.real)] for name, step in oracle.MOVES.items()}
    renamed = {old: new for old in steps for new in steps if steps[new] == vector(*steps[old])} | {"exit": "exit"}
    return file | {"map": grid, "slip": changes["slip"](file["slip"]), "cells": cells}, arrange, renamed


@pytest.mark.parametrize("mirror", [False, True])
def test_turning_or_mirroring_a_world_does_the_same_to_its_answer(mirror):
    for seed in range(120):
        file = random_file(seed, 8)
        other, arrange, renamed = transformed(file, mirror)
        before, after = solve(world_from_dict(file)), solve(world_from_dict(other))
        assert after.values == pytest.approx(arrange(before.values), rel=1e-8, abs=1e-7, nan_ok=True)
        for old, new in zip(arrange(before.best_actions).flat, after.best_actions.flat, strict=True):
            assert {renamed[action] for action in old or ()} == set(new or ()), seed


def test_load_after_save_is_the_same_world(tmp_path):
    for seed in range(100):
        world = world_from_dict(random_file(seed, 6))
        save(world, tmp_path / "world.json")
        assert load(tmp_path / "world.json") == world
