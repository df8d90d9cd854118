"""γ = 1, where what decides the answer happens once in 1e20 steps or less."""

from fractions import Fraction

import numpy as np
import pytest
from gridworld_lab.model import AccuracyError, change, evaluate, make, solve
from gridworld_lab.model.solvers import optimal_policy, policy_iteration

from ..support import oracle
from ..support.worlds import random_file
from .test_properties import check_optimum


def table_world(rows):
    keys = ("from", "action", "to", "p", "reward")
    return make(transitions=[dict(zip(keys, row, strict=True)) for row in rows], gamma=1, start={"s0": 1})


def lock(length, resets=True, name="s"):
    """One try in ten goes a step on. The others go back a step, or to the beginning. It is sure to open in the end."""
    states = ["s0", *(f"{name}{number}" for number in range(1, length + 1))]
    return [
        (states[at], f"try {name}", to, chance, 0)
        for at in range(length)
        for to, chance in ((states[at + 1], 0.1), (states[0 if resets else max(at - 1, 0)], 0.9))
    ]


@pytest.mark.parametrize("resets", [True, False])
@pytest.mark.parametrize("length", [10, 20, 40, 100])
def test_trying_a_lock_for_ever_beats_a_consolation(length, resets):
    endings = [("s0", "quit", "end", 1, 0.5), (f"s{length}", "take", "end", 1, 1)]
    solution = solve(table_world(lock(length, resets) + endings))
    assert solution.start_value == pytest.approx(1, abs=1e-8)
    assert solution.policy[0] == "try s"


@pytest.mark.parametrize("way_back", [[], [("s40", "back", "s0", 1, 0)]])
def test_the_better_loop_is_found_behind_a_lock(way_back):
    solution = solve(table_world([*lock(40), ("s0", "rest", "s0", 1, 0.5), ("s40", "rest", "s40", 1, 1), *way_back]))
    assert [loop.rate for loop in solution.result.loops] == [1]
    assert solution.policy[0] == "try s"


def test_the_way_up_is_not_mistaken_for_the_way_out_of_a_dip():
    endings = [("s0", "quit", "end", 1, 0.5), ("s20", "take", "end", 1, 0.2), ("t30", "take", "end", 1, 0.7)]
    steps_back = [(f"s{at}", "back", f"s{at - 1}", 1, 0) for at in range(1, 8)]
    solution = solve(table_world(lock(20) + lock(30, name="t") + endings + steps_back))
    assert solution.start_value == pytest.approx(0.7, abs=1e-8)


def test_a_lock_beyond_the_range_of_floats_is_refused():
    with pytest.raises(AccuracyError, match="too rare"):
        solve(table_world([*lock(400), ("s0", "quit", "end", 1, 0.5), ("s400", "take", "end", 1, 1)]))


def walled_field(seed, side, step, moves):
    letters = np.random.default_rng(seed).choice([".", "#", "C"], (side, side), p=[0.9, 0.1, 0])
    letters[0, 0] = "S"
    slip, rewards = {"forward": 0.8, "left": 0.1, "right": 0.1}, {"step": step, "bump": -1}
    return make(["".join(row) for row in letters], gamma=1, moves=moves, slip=slip, rewards=rewards)


@pytest.mark.parametrize("step", [0.01, -0.01])
@pytest.mark.parametrize(("seed", "side", "moves"), [(10, 55, 8), (4, 48, 4), (8, 48, 4)])
def test_keeping_clear_of_the_walls_for_ever_earns_the_step_reward(seed, side, moves, step):
    # No policy earns more than the step reward, and a far-sighted one bumps so seldom that it earns nearly that.
    world = walled_field(seed, side, step, moves)
    solution = solve(world)
    far_sighted = solve(change(world, gamma=0.99999))
    assert np.nanmax(far_sighted.values) * 1e-5 == pytest.approx(step, rel=1e-3)
    for earned in (solution, evaluate(world, np.maximum(solution.result.action, 0))):
        assert earned.start_value == step * np.inf
        assert max(loop.rate for loop in earned.result.loops) == pytest.approx(step, rel=1e-3)


def test_a_stall_does_not_pass_for_the_best_loop(monkeypatch):
    monkeypatch.setattr(policy_iteration, "has_more_gain", lambda *_: np.False_)  # so that no fall is noticed
    assert solve(walled_field(10, 55, 0.01, 8)).start_value == np.inf


def test_best_loops_alone_give_the_exact_optimum(monkeypatch):
    """On small worlds policy iteration does not fail, so here it is made to."""
    solve_from_a_good_start, narrowed = optimal_policy._solve_from_a_good_start, []

    def failing_at_first(mdp, model, *rest):
        if not narrowed or narrowed[-1] is not mdp:
            narrowed.append(mdp)
            raise AccuracyError("at first")
        return solve_from_a_good_start(mdp, model, *rest)

    monkeypatch.setattr(optimal_policy, "_solve_from_a_good_start", failing_at_first)
    checked = 0
    for seed in range(200):
        file = random_file(seed, 4) | {"gamma": 1}
        exact = oracle.optimal(oracle.dynamics(file), oracle.discount(file))
        if any(abs(value) > Fraction(10**40) for value in exact.values()):
            check_optimum(file)
            checked += 1
    assert checked > 30


@pytest.mark.parametrize("goes_on", [False, True])
def test_the_policy_takes_the_better_of_two_locks(goes_on):
    prizes = [(last, "take", last if goes_on else "end", 1, prize) for last, prize in (("s40", 0.6), ("t40", 1))]
    assert solve(table_world(lock(40) + lock(40, name="t") + prizes)).policy[0] == "try t"


@pytest.mark.parametrize("length", [5, 12, 40])
@pytest.mark.parametrize("prize", [1, -1])
def test_a_reward_adds_up_for_ever_however_seldom_it_comes(length, prize):
    rows = [*lock(length), (f"s{length}", "take", "s0", 1, prize)]
    solution = solve(table_world(rows))
    # It takes 10 + 100 + … steps to open, and one more to take the prize.
    assert [loop.rate for loop in solution.result.loops] == [
        pytest.approx(prize / sum(10**power for power in range(length + 1)), rel=1e-9, abs=0)
    ]
    assert solution.start_value == prize * np.inf
    assert solve(table_world([*rows, ("s0", "quit", "end", 1, 0.5)])).start_value == (np.inf if prize > 0 else 0.5)


@pytest.mark.parametrize("cells", [[], [{"at": [0, 12], "coin": 1}]])
def test_an_agent_that_cannot_stop_bumps_for_ever_unless_it_has_a_free_loop(cells):
    slip = {"forward": 0.98, "left": 0.01, "right": 0.01}
    room = make(["S" + "." * 24] + ["." * 25] * 24, gamma=1, slip=slip, rewards={"bump": -1}, cells=cells)
    assert np.nanmax(solve(room).values) == -np.inf
    dry_patch = [{"at": [20, column], "slip": {"forward": 1}} for column in (3, 4)]
    assert not np.isinf(solve(change(room, cells=cells + dry_patch)).values).any()
