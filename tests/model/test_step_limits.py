"""The exact figures of episodes that are cut off, at limits too large to step through."""

import numpy as np
import pytest
from gridworld_lab.model import make
from gridworld_lab.model.analysis import occupancy
from gridworld_lab.model.analysis.fates import fates_within_limit
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.mdp import build
from gridworld_lab.model.policies.solution import policy_table

from ..support import oracle
from ..support.worlds import random_file, world


def figures(of_world, policy="uniform"):
    problem = build(of_world)
    return fates_within_limit(problem.mdp, policy_table(problem, policy), unwatched)


@pytest.fixture(params=["squaring", "stepping", "modes"])
def any_way(request, monkeypatch):
    if request.param != "squaring":
        monkeypatch.setattr(occupancy, "_MOST_TO_SQUARE", 0)
        monkeypatch.setattr(occupancy, "_FEW_STEPS", 10 if request.param == "modes" else np.inf)
    if request.param == "modes":  # before the chances can settle
        monkeypatch.setattr(occupancy, "_FIRST_STRETCH", 6)


@pytest.mark.parametrize("limit", [10**6 + 1, 10**9])
def test_a_trapped_start_pays_for_every_step(any_way, limit):
    """One start steps into the goal or bumps, with chances ¼ and ¾. The other is walled in for ever."""
    found = figures(make(["SG#S"], gamma=0.5, rewards={"step": -1, "goal": -1}, max_steps=limit))
    assert (found.endings["goal"], found.unfinished) == pytest.approx((0.5, 0.5), abs=1e-12)
    assert (found.steps, found.total) == pytest.approx(((4 + limit) / 2, -(4 + limit) / 2), rel=1e-12)
    assert found.discounted == pytest.approx(-(1 / (1 - 0.5 * 0.75) + 2) / 2, rel=1e-12)


@pytest.mark.parametrize(("limit", "total"), [(10**9 - 1, 0), (10**9, 5)])
def test_a_cycle_is_cut_off_where_it_then_is(any_way, limit, total):
    jumps = [{"at": [0, c], "teleport": {"to": [0, (c + 1) % 3], "reward": pay}} for c, pay in enumerate([5, -1, -4])]
    assert figures(make(["S.."], cells=jumps, max_steps=limit)).total == pytest.approx(total, abs=1e-5)


def test_a_rare_way_out_is_geometric(any_way):
    slow = make(["SG"], moves=2, slip={"forward": "1/1000000000", "stay": "999999999/1000000000"}, max_steps=10**9)
    assert figures(slow).endings["goal"] == pytest.approx(1 - np.exp(10**9 * np.log1p(-0.5e-9)), rel=1e-10)


def corridor(length, last, **keys):
    return make(["S" + "." * (length - 1) + last], moves=2, gamma=0.999, rewards={"step": -1, "goal": -1}, **keys)


@pytest.fixture
def few_steps(monkeypatch):
    """No squaring, and a failure rather than a wait."""
    monkeypatch.setattr(occupancy, "_MOST_TO_SQUARE", 0)
    stepping = occupancy._by_stepping

    def counting(walk, here, steps, progress):
        assert steps < 5000
        return stepping(walk, here, steps, progress)

    monkeypatch.setattr(occupancy, "_by_stepping", counting)


@pytest.mark.parametrize(("reward_on", "exits"), [("enter", 0), ("leave", 1)])
def test_a_random_walk_down_a_corridor_takes_n_times_n_plus_one_steps(few_steps, reward_on, exits):
    found = figures(corridor(900, "G", reward_on=reward_on, max_steps=10**9))
    assert (found.steps, found.endings["goal"]) == pytest.approx((900 * 901 + exits, 1), rel=1e-11)
    assert found.unfinished == 0


@pytest.mark.parametrize("limit", [20_000, 10**6 + 1])
def test_the_same_walk_cut_off_follows_the_series_of_cosines(few_steps, limit):
    """With a wall behind it, the walk's modes are cos θ(x + ½), each shrinking by cos θ a step (Feller, XIV.5)."""
    angles = np.pi * (2 * np.arange(900) + 1) / 1801
    modes, rates = np.cos(np.outer(angles, np.arange(900) + 0.5)), np.cos(angles)
    weights = modes[:, 0] * modes.sum(axis=1) / (modes**2).sum(axis=1)
    steps, discounted = (weights @ ((1 - each**limit) / (1 - each)) for each in (rates, 0.999 * rates))
    found = figures(corridor(900, "G", max_steps=limit))
    expected = (weights @ rates**limit, steps, -discounted)
    assert (found.unfinished, found.steps, found.discounted) == pytest.approx(expected, rel=1e-9)


def test_modes_that_run_out_are_found_again_before_a_large_matrix_is_squared(monkeypatch):
    """From x, a fair walk with a wall behind it takes n(n + 1) − x(x + 1) steps to reach n. Any x is as likely."""
    monkeypatch.delattr(occupancy, "_by_squaring")
    length = 3000
    rows = [
        {"from": f"s{at}", "action": "go", "to": f"s{max(at + way, 0)}", "p": 0.5}
        for at in range(length)
        for way in (1, -1)
    ]
    steps = np.mean([length * (length + 1) - at * (at + 1) for at in range(length)])
    assert figures(make(transitions=rows, max_steps=10**9)).steps == pytest.approx(steps, rel=1e-10)


def test_a_closed_corridor_loses_none_of_a_billion_steps(few_steps):
    found = figures(corridor(900, "W", max_steps=10**9))
    assert (found.steps, found.unfinished, found.water) == pytest.approx((10**9, 1, 1), rel=1e-12)


def test_a_walk_that_keeps_falling_and_seldom_ends_is_not_stepped_through(few_steps, monkeypatch):
    falling = make(["S" + "." * 9 + "G", "C" * 11], gamma=0.9999, max_steps=100_001)
    found = figures(falling)
    monkeypatch.undo()
    squared = figures(falling)
    assert 0.01 < found.unfinished < 0.99
    for name in ("unfinished", "steps", "total", "discounted"):
        assert getattr(found, name) == pytest.approx(getattr(squared, name), rel=1e-10)


@pytest.mark.parametrize("trapped", [False, True])
def test_a_walk_on_patchy_ice_takes_as_long_as_its_crossings_add_up_to(few_steps, trapped):
    """With a chance p of moving at all, a cell is left for each side with p / 2.

    By detailed balance, crossing from cell x to the next takes 2 Σ 1 / p steps, over the cells up to x.
    """
    sticky = [{"at": [0, x], "slip": {"forward": 0.25, "stay": 0.75}} for x in range(100, 300)]
    row = "S" + "." * 599 + "G" + "#S." * trapped
    found = figures(make([row], moves=2, cells=sticky, max_steps=10**9))
    steps = 2 * np.cumsum([4 if 100 <= x < 300 else 1 for x in range(600)]).sum()
    expected = ((steps + 10**9) / 2, 0.5, 0.5) if trapped else (steps, 1, 0)
    assert (found.steps, found.endings["goal"], found.unfinished) == pytest.approx(expected, rel=1e-11, abs=1e-11)


@pytest.mark.parametrize("limit", [30_001, 10**7, 10**9])
@pytest.mark.parametrize("last_row", ["." * 23 + "G", "." * 4 + "C" * 19 + "G", "." * 23 + "W"])
def test_wind_and_cliffs_are_summed_as_squaring_sums_them(few_steps, monkeypatch, last_row, limit):
    rows = ["S" + "." * 20 + "#S.", "." * 22 + "##", *["." * 24] * 15, last_row]
    wind = [{"at": [row, column], "wind": [-1, 0]} for row in range(17) for column in (8, 9, 15)]
    windy = make(rows, cells=wind, gamma=0.9999, rewards={"step": -1}, max_steps=limit)
    found = figures(windy)
    monkeypatch.undo()
    monkeypatch.setattr(occupancy, "_FIRST_STRETCH", limit)
    squared = figures(windy)
    for name in ("endings", "unfinished", "water", "steps", "total", "discounted"):
        assert getattr(found, name) == pytest.approx(getattr(squared, name), rel=1e-9, abs=1e-11)


def test_a_rare_escape_against_the_wind_keeps_its_digits(few_steps, monkeypatch):
    wind = [{"at": [row, column], "wind": [0, -1]} for row in range(11) for column in range(2, 22)]
    headwind = make(["S" + "." * 35, *["." * 36] * 10, "." * 35 + "G"], cells=wind, max_steps=10**9)
    found = figures(headwind)
    monkeypatch.undo()
    monkeypatch.setattr(occupancy, "_FIRST_STRETCH", 10**9)
    assert 0 < found.endings["goal"] == pytest.approx(figures(headwind).endings["goal"], abs=1e-12)


def by_dense_powers(file):
    """The chance of being cut off, and the total reward, which an extra column of the oracle's matrix gathers."""
    table, starts = oracle.dynamics(file), oracle.start_chances(file)
    number = {cell: index for index, cell in enumerate([*table, None])}
    moves = np.zeros((len(number) + 1,) * 2)
    moves[-1, -1] = 1
    for cell, actions in table.items():
        for chance, to, reward in (outcome for outcomes in actions.values() for outcome in outcomes):
            moves[number[cell], number[to]] += chance / len(actions)
            moves[number[cell], -1] += chance * reward / len(actions)
    power = np.linalg.matrix_power(moves, file["max_steps"])
    ends = sum(chance * power[number[cell]] for cell, chance in starts.items())
    return sum(ends[number[cell]] for cell, actions in table.items() if actions), ends[-1]


@pytest.mark.parametrize("limit", [6000, 6001, 100_001])
def test_chances_that_swing_between_black_and_white_squares_are_not_stepped_through(few_steps, limit):
    """Only a bump changes the colour on which the walk is at even steps, and a corridor has two places to bump."""
    jump = {"at": [0, 190], "teleport": {"to": [0, 1], "reward": 1000}}
    file = random_file(0) | {"map": ["." * 100 + "S" + "." * 99], "moves": 2, "cells": [jump], "max_steps": limit}
    file |= {"slip": {"forward": 1}, "rewards": file["rewards"] | {"step": -0.01}}
    found = figures(world(file["map"], **file))
    assert (found.unfinished, found.total) == pytest.approx(by_dense_powers(file), rel=1e-10)


@pytest.mark.parametrize(("limit", "total"), [(10**9 - 1, 499_999_999), (10**9 - 2, 499_999_999), (10**9, 500_000_000)])
def test_a_swing_that_never_fades_keeps_its_beat(few_steps, limit, total):
    """Round a ring of even length, every second step is from an odd state."""
    rows = [
        {"from": f"s{at}", "action": "go", "to": f"s{(at + way) % 200}", "p": 0.5, "reward": at % 2}
        for at in range(200)
        for way in (1, -1)
    ]
    found = figures(make(transitions=rows, start={"s0": 1}, max_steps=limit))
    assert found.total == pytest.approx(total, abs=1e-2)


@pytest.mark.parametrize("limit", [20_000, 20_001, 20_002])
def test_a_cycle_beside_a_slow_walk_is_not_smoothed_away(monkeypatch, limit):
    monkeypatch.setattr(occupancy, "_MOST_TO_SQUARE", 0)
    jumps = [{"at": [0, c], "teleport": {"to": [0, (c + 1) % 3], "reward": pay}} for c, pay in enumerate([5, -1, -4])]
    found = figures(make(["S..#S" + "." * 300], moves=2, cells=jumps, max_steps=limit))
    assert found.total == pytest.approx([0, 5, 4][limit % 3] / 2, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_the_total_is_that_of_the_oracles_sweeps(any_way, seed):
    file = random_file(seed, largest=3) | {"max_steps": 1700 + seed}
    table, starts = oracle.dynamics(file), oracle.start_chances(file)
    number = {cell: index for index, cell in enumerate([*table, None])}
    moves, rewards = np.zeros((len(number),) * 2), np.zeros(len(number))
    for cell, actions in table.items():
        for chance, to, reward in (outcome for outcomes in actions.values() for outcome in outcomes):
            moves[number[cell], number[to]] += chance / len(actions)
            rewards[number[cell]] += chance * reward / len(actions)
    totals = returns = np.zeros(len(number))
    for _ in range(file["max_steps"]):
        totals, returns = rewards + moves @ totals, rewards + file["gamma"] * moves @ returns
    found = figures(world(file["map"], **file))
    expected = [sum(chance * sums[number[cell]] for cell, chance in starts.items()) for sums in (totals, returns)]
    assert [found.total, found.discounted] == pytest.approx(expected, rel=1e-9, abs=1e-9)
