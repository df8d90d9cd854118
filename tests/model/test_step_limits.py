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


@pytest.fixture(params=["squaring", "stepping"])
def either_way(request, monkeypatch):
    if request.param == "stepping":
        monkeypatch.setattr(occupancy, "_MOST_TO_SQUARE", 0)


@pytest.mark.parametrize("limit", [10**6 + 1, 10**9])
def test_a_trapped_start_pays_for_every_step(either_way, limit):
    """One start steps into the goal or bumps, with chances ¼ and ¾. The other is walled in for ever."""
    found = figures(make(["SG#S"], gamma=0.5, rewards={"step": -1, "goal": -1}, max_steps=limit))
    assert (found.endings["goal"], found.unfinished) == pytest.approx((0.5, 0.5), abs=1e-12)
    assert (found.steps, found.total) == pytest.approx(((4 + limit) / 2, -(4 + limit) / 2), rel=1e-12)
    assert found.discounted == pytest.approx(-(1 / (1 - 0.5 * 0.75) + 2) / 2, rel=1e-12)


@pytest.mark.parametrize(("limit", "total"), [(10**9 - 1, 0), (10**9, 5)])
def test_a_cycle_is_cut_off_where_it_then_is(either_way, limit, total):
    jumps = [{"at": [0, c], "teleport": {"to": [0, (c + 1) % 3], "reward": pay}} for c, pay in enumerate([5, -1, -4])]
    assert figures(make(["S.."], cells=jumps, max_steps=limit)).total == pytest.approx(total, abs=1e-5)


def test_a_rare_way_out_is_geometric():
    slow = make(["SG"], moves=2, slip={"forward": "1/1000000000", "stay": "999999999/1000000000"}, max_steps=10**9)
    assert figures(slow).endings["goal"] == pytest.approx(1 - np.exp(10**9 * np.log1p(-0.5e-9)), rel=1e-10)


@pytest.mark.parametrize("seed", range(25))
def test_the_total_is_that_of_the_oracles_sweeps(either_way, seed):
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
