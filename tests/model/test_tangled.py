"""Models that elimination would fill in, against dense linear algebra and plain value iteration."""

import numpy as np
import pytest
from gridworld_lab.model import make, solve
from gridworld_lab.model.mdp import MDP, Tag
from gridworld_lab.model.policies.tables import uniform
from gridworld_lab.model.solvers import elimination, iteration, optimal_policy, solve_mdp
from gridworld_lab.model.solvers.graph import strong_components
from gridworld_lab.model.solvers.sparse_model import SparseModel
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..benchmarks.worlds import THIRDS as ICE
from ..benchmarks.worlds import scattered
from ..support import oracle
from ..support.worlds import random_file, world

SIZE, ACTIONS = 700, 2


def random_table(gamma, chances, ending, highest_reward, seed=0):
    rng, outcomes = np.random.default_rng(seed), SIZE * ACTIONS * len(chances)
    ends = rng.random(outcomes) < ending
    return MDP(
        actions=("a", "b"),
        first=np.arange(0, outcomes + 1, len(chances), dtype=np.int32),
        target=np.where(ends, SIZE, rng.integers(0, SIZE, outcomes)).astype(np.int32),
        chance=np.tile(np.array(chances, float), SIZE * ACTIONS),
        reward=rng.uniform(-1, highest_reward, outcomes),
        tags=np.where(ends, Tag.EXIT, 0).astype(np.uint16),
        start=np.eye(SIZE)[0],
        exists=np.ones(SIZE, bool),
        gamma=float(gamma),
        max_steps=1000,
    )


def dense(mdp):
    pair = np.repeat(np.arange(SIZE * ACTIONS), np.diff(mdp.first))
    moves = np.zeros((SIZE * ACTIONS, SIZE + 1))
    np.add.at(moves, (pair, mdp.target), mdp.chance)
    return moves[:, :SIZE].reshape(SIZE, ACTIONS, SIZE), np.bincount(pair, mdp.chance * mdp.reward).reshape(SIZE, -1)


THIRDS, NEARLY_SURE = [1 / 3] * 3, [0.998, 0.001, 0.001]
TABLES = {
    "never ends": (0.999, THIRDS, 0, 1),
    "seldom ends": (0.999, THIRDS, 0.002, 1),
    "undiscounted": (1, THIRDS, 0.02, 0),
    "undiscounted and long": (1, THIRDS, 0.001, 0),
    "nearly deterministic": (0.999, NEARLY_SURE, 0, 1),
    "deterministic": (0.999, [1], 0, 1),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("is_optimal", [True, False], ids=["optimal", "uniform"])
def test_a_random_table_has_the_values_of_a_dense_solve(name, is_optimal):
    mdp = random_table(*TABLES[name])
    result, (moves, rewards) = solve_mdp(mdp, None if is_optimal else uniform(mdp)), dense(mdp)
    chain = np.einsum("sa,sat->st", result.table, moves)
    earned = np.linalg.solve(np.eye(SIZE) - mdp.gamma * chain, (result.table * rewards).sum(axis=1))
    assert np.abs(result.values - earned).max() <= result.error_bound + 1e-11 * np.abs(earned).max()
    assert result.error_bound < 1e-8 * np.abs(earned).max()
    if is_optimal:
        assert (rewards + mdp.gamma * moves @ earned - earned[:, None]).max() < 1e-9


def test_a_loop_that_pays_in_a_random_table_has_its_stationary_rate():
    mdp = random_table(1, THIRDS, 0, 2)
    moves, rewards = dense(mdp)
    stationary = np.linalg.matrix_power(moves.mean(axis=1), 256)[0]
    result = solve_mdp(mdp, uniform(mdp))
    assert np.isposinf(result.values).all()
    assert result.loops[0].rate == pytest.approx(stationary @ rewards.mean(axis=1), rel=1e-11)


def test_a_state_that_is_worth_nothing_is_exactly_zero_in_a_random_table():
    mdp = random_table(0.9, THIRDS, 0, 1)
    mdp.target[:6], mdp.reward[:6] = 0, 0
    result = solve_mdp(mdp)
    assert result.values[0] == 0 and result.best[0].all()


def test_elimination_takes_over_where_iteration_fails(monkeypatch):
    mdp = random_table(0.99999, NEARLY_SURE, 0, 1)
    monkeypatch.setattr(elimination, "_QUICK_WORK", 0)
    iterated = solve_mdp(mdp).values
    monkeypatch.setattr(iteration, "_LONGEST_STAY", 0)
    np.testing.assert_allclose(solve_mdp(mdp).values, iterated, rtol=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_iterating_every_component_agrees_with_exact_fractions(monkeypatch, seed):
    monkeypatch.setattr(elimination, "_QUICK_WORK", 2)
    monkeypatch.setattr(elimination, "_FLAT_WORK", -1)  # so, of two states or more
    file = random_file(seed) | {"gamma": [1, 0.999999][seed % 2]}
    table = oracle.dynamics(file)
    evenly = {state: {action: oracle.frac(1) / len(actions) for action in actions} for state, actions in table.items()}
    values = solve(world(file["map"], **file), "uniform").values
    for cell, exact in oracle.evaluate(table, oracle.discount(file), evenly).items():
        assert values[cell] == pytest.approx(oracle.limit(exact), rel=1e-9, abs=1e-9)


def test_a_large_grid_with_no_discount_has_the_values_of_plain_sweeps():
    rows = ["S" + "." * 59] + ["." * 25 + "#W" * 5 + "." * 25] * 58 + ["." * 59 + "G"]
    field = make(rows, gamma=1, slip={"forward": 0.8, "left": 0.1, "right": 0.1}, rewards={"step": -1})
    solution, swept = solve(field), solve(field, sweeps=2000)
    assert np.nanmax(np.abs(solution.values - swept.values)) <= solution.result.error_bound + 1e-11 < 1e-6
    np.testing.assert_allclose(solve(field, solution.result.table).values, swept.values, atol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_strong_components_are_scipys_and_lead_only_to_lower_numbers(seed):
    mdp = random_table(1, [1], 0.1, 0, seed)
    allowed = np.append(np.random.default_rng(seed).random(SIZE * ACTIONS) < 0.7, False)
    component, leaving = strong_components(SparseModel.of(mdp), allowed)
    source, target = np.flatnonzero(allowed) // ACTIONS, mdp.target[allowed[:-1]]
    count, expected = connected_components(csr_array((target + 1, (source, target)), (SIZE + 2,) * 2), True, "strong")
    assert len(set(zip(component, expected, strict=True))) == len(set(component)) == count
    assert (component[source] >= component[target]).all()
    assert (leaving[allowed] == (expected[source] != expected[target])).all()


@pytest.mark.parametrize("shape", ["open", "guarded", "two lakes"])
def test_a_lake_that_is_nearly_all_plateaus_is_squeezed_between_its_bounds(monkeypatch, shape):
    rows = scattered(90, {"H": 0.07}, seed=0)
    corner = ["...", "H.H", "H.G"] if shape == "guarded" else ["...", "...", "..G"]
    rows[-3:] = [row[:-3] + end for row, end in zip(rows[-3:], corner, strict=True)]
    if shape == "two lakes":  # one of which has a goal that is not sure to be reached
        guarded = [*rows[:-3], *(row[:-3] + end for row, end in zip(rows[-3:], ["...", "H.H", "HGH"], strict=True))]
        rows = [*rows, "#" * 90, *(row.replace("S", ".") for row in guarded)]
    lake, squeezed = make(rows, gamma=1, slip=ICE, rewards={"hole": 0}), []
    squeeze = optimal_policy._squeezed
    monkeypatch.setattr(optimal_policy, "_squeezed", lambda *given: squeezed.append(squeeze(*given)) or squeezed[-1])
    quick = solve(lake)
    assert squeezed[0] is not None

    monkeypatch.setattr(optimal_policy, "_squeezed", lambda *_: None)
    eliminated, earned = solve(lake), solve(lake, quick.result.table)
    for values in (quick.values, earned.values):
        assert np.nanmax(np.abs(values - eliminated.values)) <= quick.result.error_bound + 1e-15 < 1e-8
    assert quick.result.best[quick.result.table > 0].all()
