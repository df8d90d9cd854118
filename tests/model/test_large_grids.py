"""Grids that are large enough for bold sweeps: their values by the Bellman equation in numpy, and the work taken."""

import numpy as np
import pytest
from gridworld_lab.model import change, make, solve
from gridworld_lab.model.solvers import elimination

from ..benchmarks.worlds import family, odd_shapes, scattered

SIDE = 100


def shapes():
    odd = odd_shapes(SIDE)
    one_start = change(odd["open field"], map=scattered(SIDE, {"C": 0.05}))
    return odd | {"rooms": family("rooms", SIDE), "lake": family("lake", SIDE), "cliffs, one start": one_start}


def q_values(mdp, values):
    ahead = mdp.reward + mdp.gamma * mdp.extended(np.nan_to_num(values))[mdp.target]
    pair_of_outcome = np.repeat(np.arange(mdp.offered.size), np.diff(mdp.first))
    return np.bincount(pair_of_outcome, mdp.chance * ahead, mdp.offered.size).reshape(mdp.offered.shape)


def bellman_residual(mdp, values, choose=np.max):
    return np.abs(choose(q_values(mdp, values), axis=1) - values)[mdp.acting].max()


@pytest.mark.parametrize("gamma", [0.999, 0.9999])
@pytest.mark.parametrize(
    ("shape", "most_sweeps"),
    [
        ("rooms", 70),  # whose pockets linger
        ("one long corridor", 20),  # in which an overshoot would be handed on
        ("no goal", 130),
        ("cliffs, many starts", 250),
        ("cliffs, one start", 250),
        ("lake", 400),
        ("king's moves", 50),
    ],
)
def test_few_sweeps_reach_the_optimum_with_no_elimination(monkeypatch, backups, shape, most_sweeps, gamma):
    monkeypatch.delattr(elimination.Factorisation, "__init__")
    solution = solve(shapes()[shape].replace(gamma=gamma))
    mdp, values = solution.problem.mdp, solution.result.values
    assert bellman_residual(mdp, values) / (1 - gamma) < 1e-8 * max(1, np.nanmax(np.abs(values)))
    assert sum(backups) < most_sweeps * SIDE**2


@pytest.fixture
def eliminations(monkeypatch):
    made, factorise = [], elimination.Factorisation.__init__
    monkeypatch.setattr(elimination.Factorisation, "__init__", lambda *given: made.append(factorise(*given)))
    return made


def test_news_of_the_best_loop_crosses_the_map_in_few_rounds(eliminations):
    # Sutton and Barto's Figure 3.2, but large. The way round through A pays 10 in five steps, and through B 5 in three.
    portals = [
        {"at": [0, 1], "teleport": {"to": [4, 1], "reward": 10}},
        {"at": [0, 50], "teleport": {"to": [2, 50], "reward": 5}},
    ]
    solution = solve(make(["." * SIDE] * SIDE, cells=portals, gamma=1, rewards={"step": 0, "bump": -1}))
    assert (solution.values == np.inf).all()
    assert [loop.rate for loop in solution.result.loops] == [pytest.approx(2)]
    assert len(eliminations) <= 5


def test_tiny_chances_of_crossing_a_lake_keep_their_digits_and_take_few_rounds(eliminations):
    solution = solve(change(family("lake", SIDE, 1), map=scattered(SIDE, {"H": 0.3})))
    mdp, values = solution.problem.mdp, solution.result.values
    chances = np.zeros(mdp.size)  # of reaching the goal within so many steps, which rise to the values
    for _ in range(4000):
        chances = np.where(mdp.acting, q_values(mdp, chances).max(axis=1), 0)
    assert 0 < chances[mdp.starts[0]] < 1e-20
    assert values[mdp.acting] == pytest.approx(chances[mdp.acting], rel=1e-8, abs=0)
    assert len(eliminations) <= 10


def test_a_bonus_that_is_farmed_everywhere_takes_few_rounds(eliminations):
    solution = solve(change(family("rooms", SIDE, 0.999), shaping={"kind": "closer", "bonus": 0.2}))
    assert bellman_residual(solution.problem.mdp, solution.result.values) < 1e-10
    assert len(eliminations) <= 8


@pytest.mark.parametrize("shape", ["rooms", "king's moves", "no goal"])
def test_the_uniform_policy_takes_few_sweeps(monkeypatch, backups, shape):
    monkeypatch.delattr(elimination.Factorisation, "__init__")
    solution = solve(shapes()[shape], "uniform")
    mdp, values = solution.problem.mdp, solution.result.values
    assert bellman_residual(mdp, values, np.mean) / (1 - 0.99) < 1e-8 * np.nanmax(np.abs(values))
    assert sum(backups) < 200 * SIDE**2


@pytest.mark.parametrize(("length", "forward", "gamma"), [(6000, 0.55, 0.95), (12000, 0.8, 0.95)])
def test_values_that_underflow_far_from_the_goal_are_no_reason_to_refuse(length, forward, gamma):
    back = round(1 - forward, 2)
    rows = [
        {"from": f"s{state}", "action": action, "to": f"s{max(to, 0)}", "p": chance, "reward": int(to == length)}
        for state in range(length)
        for action, step in (("left", -1), ("right", 1))
        for to, chance in ((state + step, forward), (state - step, back))
    ]
    world = make(transitions=rows, gamma=gamma)
    solution, last = solve(world), [world.states[f"s{length - away}"] for away in range(1, 501)]
    # Each step further away multiplies the value by the x for which x = γ (forward + back · x²).
    factor = np.roots([gamma * back, -1, gamma * forward]).min()
    assert solution.values[last] == pytest.approx(factor ** np.arange(1, 501) / gamma, rel=1e-8, abs=0)
    assert set(solution.policy[last]) == {"right"}
    acting = solution.problem.mdp.acting
    assert solution.result.best[acting, solution.result.action[acting]].all()
