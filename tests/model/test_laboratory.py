"""Sweeps, comparisons, shaping and learners."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from gridworld_lab.model import change, compare, learn, load, make, solve, sweep
from gridworld_lab.model.analysis import breakpoints
from gridworld_lab.model.analysis.learning_tasks import task_for
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.analysis.sweep import breakpoints_between, sweep_in_stages
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.learning import Learner, Settings, algorithm_named, all_algorithms
from gridworld_lab.model.mdp import problem
from gridworld_lab.model.view.variation import values_plot

from ..support import oracle
from ..support.worlds import random_file, world

SIDEWAYS = {"forward": 0.8, "left": 0.1, "right": 0.1}


def test_the_discount_quiz_changes_twice(command):
    found = command("sweep", "discount-quiz", "--parameter", "gamma", "--from", 0, "--to", 1, "--json").json
    assert [point["at"] for point in found["breakpoints"]] == pytest.approx([0.1**0.5, 0.1**0.25], abs=1e-8)
    assert found["breakpoints"][0]["changes"] == [
        {"state": "d (0, 3)", "at": [0, 3], "before": "right", "after": "left"}
    ]


def test_the_four_by_three_world_changes_eight_times(command):
    ran = command("sweep", "four-by-three-3rd", "--parameter", "rewards.step", "--from", -2, "--to", "-1e-3", "--json")
    found = [point["at"] for point in ran.json["breakpoints"]]
    assert len(found) == 8 and found == sorted(found) and found[4] == pytest.approx(-0.084989, abs=1e-6)


@pytest.mark.parametrize("gap", [1e-2, 1e-3, 2e-4])
def test_a_change_and_a_change_back_close_together(gap):
    """One route is ahead by −(γ − a)(γ − b), and so only between a and b."""
    a, b = 0.6137, 0.6137 + gap
    steps = [("s", "long", "t", -a * b), ("t", "go", "u", a + b), ("u", "go", "end", -1), ("s", "short", "end", 0)]
    table = make(transitions=[dict(zip(("from", "action", "to", "reward"), step, strict=True)) for step in steps])
    assert [found.at for found in sweep(table, "gamma", 0, 1).breakpoints] == pytest.approx([a, b], abs=1e-6)


def test_a_change_is_placed_where_the_qs_cross_however_wide_their_tie():
    """The routes pay 400,000 + x / 2 and 400,000.1, and so tie over a thousandth."""
    steps = [("s", "wait", "t", 400_000), ("t", "go", "end", "x"), ("s", "leave", "end", 400_000.1)]
    rows = [dict(zip(("from", "action", "to", "reward"), step, strict=True)) for step in steps]
    (found,) = sweep(make(transitions=rows, parameters={"x": 0}, gamma=0.5), "parameters.x", -1, 1.3).breakpoints
    assert found.at == pytest.approx(0.2, abs=1e-7)


@pytest.mark.parametrize(("far", "size"), [(20, 1), (24, 1), (24, 3000)])
def test_a_change_far_from_any_reward_is_placed_where_the_qs_cross(far, size):
    """Every step costs 1, but for a bonus of 4 after `far` steps one way, and of 8 a step later the other way.

    So the Qs cross at γ = ½, and hardly differ on either side. Idle states make the world a large one.
    """

    def road(name, length, bonus):
        stops = ["s", *(f"{name}{step}" for step in range(length + 1))]
        steps = [(here, name, there, -1) for here, there in pairwise(stops)]
        return [*steps[:-1], (stops[-2], name, "idle0", bonus - 1)]

    idle = [(f"idle{number}", "a", f"idle{(number + 1) % size}", -1) for number in range(size)]
    steps = [*road("a", far, 4), *road("b", far + 1, 8), *idle]
    rows = [dict(zip(("from", "action", "to", "reward"), step, strict=True)) for step in steps]
    (found,) = breakpoints_between(make(transitions=rows), "gamma", 0.01, 0.9, unwatched)
    assert found.at == pytest.approx(0.5, abs=5e-7)


def test_two_changes_a_hundred_thousandth_apart():
    cells = [{"at": [0, 0], "exit": 0.5}, {"at": [0, 3], "exit": 0.50001}]
    found = sweep(world([".G#.G"], cells=cells), "rewards.goal", 0, 1).breakpoints
    assert [point.at for point in found] == pytest.approx([0.5, 0.50001], abs=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_breakpoints_against_exact_arithmetic(seed):
    """The policy just after each breakpoint is optimal until just before the next, and not beyond."""
    file = random_file(seed + 500) | {"gamma": 0.9}
    parameter, low, high = [("gamma", 0.05, 0.99), ("rewards.step", -3, 3)][seed % 2]

    def loss(policy_at, x):
        varied = [
            file | ({"gamma": v} if seed % 2 == 0 else {"rewards": file["rewards"] | {"step": v}})
            for v in (policy_at, x)
        ]
        policy, table, gamma = (
            solve(world_from_dict(varied[0])).policy,
            oracle.dynamics(varied[1]),
            oracle.discount(varied[1]),
        )
        best, earned = oracle.optimal(table, gamma), oracle.evaluate(table, gamma, {s: {policy[s]: 1} for s in table})
        return max((best[state] - earned[state] for state in table), default=0)

    edges = [low, *(found.at for found in sweep(world_from_dict(file), parameter, low, high).breakpoints), high]
    for begin, end in pairwise(edges):
        middle = (begin + end) / 2
        assert all(loss(middle, x) < Fraction(1, 10**8) for x in np.linspace(begin + 1e-6, end - 1e-6, 4).tolist())
        assert end == high or loss(middle, end + 1e-6) > 0


QUIZ_CHANGES = [10**-0.5, 10**-0.25]  # where 10γ³ = γ and 10γ⁴ = 1


def test_every_stage_of_a_sweep_is_true_as_far_as_it_goes():
    stages = list(sweep_in_stages(load("discount-quiz"), "gamma", 0.1, 0.9, unwatched))
    assert [point.x for point in stages[1].points] == pytest.approx([0.1, 0.5, 0.9])
    assert [stage.is_finished for stage in stages] == [False] * (len(stages) - 1) + [True]
    for stage in stages[:-1]:
        passed = [at for at in QUIZ_CHANGES if at < stage.searched_to - 1e-6]
        found = [change.at for change in stage.breakpoints]
        assert len(found) >= len(passed) and found == pytest.approx(QUIZ_CHANGES[: len(found)], abs=1e-7)
        assert set(map(id, stage.points)) <= set(map(id, stages[-1].points))
    assert {len(stage.breakpoints) for stage in stages} == {0, 1, 2}


def slippery_room():
    rows = ["S.....H.", "..#.....", "....W...", ".H....#.", "...#....", ".....H..", ".W......", "......#G"]
    return world(rows, gamma=0.95, slip={"forward": 0.8, "left": 0.1, "right": 0.1}, rewards={"step": -0.04})


@pytest.mark.parametrize(("shaping", "builds"), [("none", range(1, 2)), ("potential", range(41, 200))])
def test_a_sweep_of_gamma_builds_its_world_again_only_if_gamma_is_in_the_rewards(monkeypatch, shaping, builds):
    """A coin of 1 now and the goal's 8 three steps later, or the goal after one step: 1 + 8γ³ = 8γ."""
    built, grid_mdp = [], problem.grid_mdp
    monkeypatch.setattr(problem, "grid_mdp", lambda world: built.append(1) or grid_mdp(world))
    shop = make([".S.G"], moves=2, cells=[{"at": [0, 0], "coin": 1}], rewards={"goal": 8}, shaping={"kind": shaping})
    found = breakpoints_between(shop, "gamma", 0.05, 0.99, unwatched)
    at_the_start = [each.at for each in found if any(change.at == (0, 1) for change in each.changes)]
    assert at_the_start == pytest.approx(np.sort(np.roots([8, 0, -8, 1]))[1:], abs=1e-7)
    assert len(built) in builds


def test_a_change_costs_only_a_few_solutions(monkeypatch):
    solved, solve_mdp = [], breakpoints.solve_mdp
    monkeypatch.setattr(breakpoints, "solve_mdp", lambda mdp, **_: solved.append(1) or solve_mdp(mdp))
    found = sweep(slippery_room(), "slip.forward", 0, 1)
    assert len(found.breakpoints) > 40 and len(solved) < 81 + 7 * len(found.breakpoints)
    # So many are all in the chart's CSV, and fewer are drawn, from the first to the last.
    plot = values_plot(found)
    drawn = [guide.at for guide in plot.drawn_guides]
    assert plot.csv().count(b"the policy changes") == len(found.breakpoints) > len(drawn)
    assert all(min(abs(change.at - at) for at in drawn) < 0.02 for change in found.breakpoints)


def test_an_interrupted_sweep_prints_what_it_has_found(command, monkeypatch):
    solve_mdp = breakpoints.solve_mdp

    def until_a_half(mdp, **_):
        if mdp.gamma > 0.51:
            raise KeyboardInterrupt
        return solve_mdp(mdp)

    monkeypatch.setattr(breakpoints, "solve_mdp", until_a_half)
    arguments = "sweep", "discount-quiz", "--parameter", "gamma", "--from", 0.1, "--to", 0.9
    status, text, _ = command(*arguments)
    assert status == 130 and "0.316228" in text and "0.562341" not in text and "Stopped at about 0.5." in text
    assert command(*arguments, "--json").json["searched_to"] == pytest.approx(0.5)


def test_sweeping_the_forward_chance_shares_the_rest_left_and_right():
    # Crossing pays 10 with chance p, and otherwise falls for −10; the exit pays 6. They are equal at p = 0.8.
    bridge = world(["H#", "SG", "H#"], gamma=0, rewards={"goal": 10, "hole": -10}, cells=[{"at": [1, 0], "exit": 6}])
    (found,) = sweep(bridge, "slip.forward", 0.5, 1).breakpoints
    assert found.at == pytest.approx(0.8, abs=1e-8)


def test_a_naive_bonus_is_farmed_and_a_potential_is_not():
    plain = change(load("shaping-trap"), shaping={"kind": "none"})
    naive, potential = compare(plain, load("shaping-trap")), compare(plain, load("shaping-potential"))
    assert naive.differing.any() and naive.b.study.reach.farms
    assert (naive.a.fates.endings["goal"], naive.a.fates.steps, naive.b.fates.unfinished) == (1, 6, 1)
    assert not potential.differing.any() and not potential.b.study.reach.farms


def test_a_potential_only_shifts_values():
    for seed in range(80):
        file = random_file(seed, 5) | {"gamma": 0.9}
        plain, shaped = (
            solve(world_from_dict(file | {"shaping": {"kind": kind, "bonus": 0.7}})) for kind in ("none", "potential")
        )
        goals = np.argwhere(np.array([list(row) for row in file["map"]]) == "G")
        for state in plain.problem.mdp.acting.nonzero()[0] if len(goals) else ():
            away = np.abs(goals - divmod(state, plain.world.shape[1]))
            distance = (away.sum(axis=1) if file["moves"] == 4 else away.max(axis=1)).min()
            assert shaped.result.q[state] == pytest.approx(
                plain.result.q[state] + 0.7 * distance, abs=1e-9, nan_ok=True
            )


def test_on_the_cliff_q_learning_finds_the_edge_but_earns_less_than_sarsa(command):
    """Sutton and Barto, Example 6.6."""
    options = ("--alpha", 0.5, "--epsilon", 0.1, "--episodes", 500, "--runs", 100, "--json")
    earned = {
        name: command("learn", "cliff-walking", "--algorithm", name, *options).json for name in ("q-learning", "sarsa")
    }
    assert np.mean(earned["q-learning"]["mean_returns"][400:]) == pytest.approx(-50, abs=4)
    assert np.mean(earned["sarsa"]["mean_returns"][400:]) == pytest.approx(-27, abs=3)
    cliff = load("cliff-walking")
    assert solve(cliff, learn(cliff, alpha=0.5).learned.table).start_value == -13


SMALL = {"map": ["S..", ".HG"], "slip": SIDEWAYS, "gamma": 0.9}


@pytest.mark.parametrize("max_steps", [1000, 3])
@pytest.mark.parametrize("algorithm", ["td0", "monte-carlo"])
def test_prediction_approaches_the_exact_values_even_when_cut_off(algorithm, max_steps):
    table = oracle.dynamics(SMALL)
    exact = oracle.evaluate(table, Fraction(9, 10), {s: dict.fromkeys(table[s], Fraction(1, 4)) for s in table})
    small = make(**SMALL | {"map": ["...", ".HG"]}, max_steps=max_steps)
    values = learn(small, algorithm, policy="uniform", episodes=200_000, alpha=0.001).learned.values.reshape(2, 3)
    assert {state: values[state] for state in exact} == pytest.approx({s: float(v) for s, v in exact.items()}, abs=0.05)


@pytest.mark.parametrize(
    ("algorithm", "settings"), [("q-learning", {"epsilon": 1}), ("sarsa", {"epsilon": 0.5, "decay": 0.99998})]
)
def test_control_approaches_the_exact_q(algorithm, settings):
    table, gamma = oracle.dynamics(SMALL), Fraction(9, 10)
    exact = oracle.q_values(table, gamma, oracle.optimal(table, gamma))
    training = learn(make(**SMALL), algorithm, episodes=300_000, alpha=0.003, **settings)
    assert training.learned.q[0] == pytest.approx([float(q) for q in exact[0, 0].values()], abs=0.06)
    errors = [training.learned.q[3 * r + c] - [float(q) for q in qs.values()] for (r, c), qs in exact.items() if qs]
    assert training.mean_errors[-1] == pytest.approx(np.sqrt(np.mean(np.square(errors))), abs=1e-6)


@pytest.mark.parametrize("algorithm", ["reinforce", "reinforce-linear"])
def test_reinforce_approaches_the_optimum(algorithm):
    best = float(oracle.optimal(oracle.dynamics(SMALL), Fraction(9, 10))[0, 0])
    learned = learn(make(**SMALL), algorithm, episodes=100_000, alpha=0.02).learned
    assert solve(make(**SMALL), learned.table).start_value == pytest.approx(best, abs=0.02)


def test_a_cut_off_episode_is_not_terminal():
    treadmill = make(["S"], gamma=0.5, rewards={"step": 1}, max_steps=1)
    assert learn(treadmill, "q-learning", alpha=0.5, epsilon=1).learned.values[0] == pytest.approx(2)


def test_ties_break_at_random():
    q_learning = algorithm_named("q-learning")
    task = task_for(study(make(["...", ".S.", "..."]), unwatched), q_learning)
    firsts = []
    for seed in range(400):
        (learner := Learner(task, Settings(q_learning, epsilon=0, seed=seed))).advance(1)
        firsts.append(learner.latest().action)
    assert np.bincount(firsts) == pytest.approx([100] * 4, abs=35)


@pytest.mark.parametrize("algorithm", all_algorithms(), ids=lambda algorithm: algorithm.name)
def test_one_update_at_a_time_is_the_same_as_full_speed(algorithm):
    cliff = change(load("cliff-walking"), max_steps=30, slip=SIDEWAYS, gamma=0.9)
    learner = Learner(task_for(study(cliff, unwatched), algorithm), Settings(algorithm, episodes=20, seed=4, decay=0.9))
    while not learner.finished:
        learner.advance(1)
    fast = learn(cliff, algorithm.name, episodes=20, seed=4, decay=0.9)
    assert (learner.run.by_episode[:, 0] == fast.mean_returns).all() and learner.run.steps == fast.steps
    np.testing.assert_array_equal(learner.estimates().values, fast.learned.values)
    np.testing.assert_array_equal(learner.estimates().table, fast.learned.table)
