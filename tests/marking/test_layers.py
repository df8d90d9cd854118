"""Marking on worlds that remember. The students here solve with the oracle, or by hand."""

import io
import json
import random

import numpy as np
import pandas as pd
import pytest
from gridworld_lab.model import check, evaluate, show, solve
from gridworld_lab.model.basics.notation import PLAIN
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.files.tables import SOLUTION_TABLES, mdp_npz
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.reports.solving import solution_report

from ..support import oracle, remembering
from ..support.worlds import remembering_file

COIN, KEY, DOOR = {"at": [0, 2], "coin": 0.5}, {"at": [2, 0], "key": "red"}, {"at": [1, 3], "door": "red"}
VAULT = {
    "version": 1,
    "map": ["S..#.", ".....", "..H#G"],
    "gamma": 0.9,
    "slip": {"forward": 0.8, "left": 0.1, "right": 0.1},
    "rewards": {"step": -0.04, "goal": 10},
    "cells": [COIN, KEY, DOOR],
}
DEADLINE = {**VAULT, "cells": [], "horizon": 6}


def solved_by_a_student(file, **layer):
    """Values, and lists of the best actions, for every cell that is no wall: even those that cannot be reached."""
    rules, gamma = remembering.rules_of(file), oracle.discount(file)
    firsts = {at: rules.first(at)._replace(**layer) for at, letter in rules.letters.items() if letter not in "#C"}
    table = remembering.as_table(remembering.explored(rules, firsts.values()))
    exact = oracle.optimal(table, gamma)
    q = oracle.q_values(table, gamma, exact)
    shape = len(file["map"]), len(file["map"][0])
    values, best = np.zeros(shape), np.full(shape, None, object)
    for at, state in firsts.items():
        values[at], best[at] = oracle.limit(exact[state]), [a for a, x in q[state].items() if x == exact[state]]
    return values, best


def arrows_of(best):
    return [[actions[-1] if actions else "-" for actions in row] for row in best]


def marked(file, answer, **rules):
    return check(world_from_dict(file), answer, **rules)


def as_a_file(tmp_path, text):
    (tmp_path / "answer.txt").write_text(text, "utf-8")
    return tmp_path / "answer.txt"


@pytest.fixture(scope="module")
def in_the_vault():
    return solved_by_a_student(VAULT)[0]


@pytest.mark.parametrize("stand_in", [None, np.nan, 0, 99])
def test_what_stands_where_the_agent_cannot_yet_be_costs_nothing(in_the_vault, stand_in):
    values = in_the_vault.round(2)
    if stand_in is not None:
        values[0, 2] = values[2, 0] = values[1, 3] = values[:, 4] = stand_in
    mark = marked(VAULT, values)
    assert (mark.verdict, mark.checked) == ("right", 6)
    values[1, 1] += 0.2
    assert marked(VAULT, values).mistakes == 1


def test_words_may_stand_where_the_items_are(in_the_vault, tmp_path):
    words = in_the_vault.round(2).astype(str)
    words[0, 2], words[2, 0], words[1, 3] = "coin", "K", "door"
    assert marked(VAULT, as_a_file(tmp_path, "\n".join(map(" ".join, words)))).verdict == "right"
    rows = "".join(f"{cell},{value}\n" for cell, value in enumerate(in_the_vault.flat))
    assert marked(VAULT, as_a_file(tmp_path, f"key,value\n{rows}")).verdict == "right"


@pytest.mark.parametrize("left_out", ["#", "#GH", "#+", "#GH+"])
def test_a_list_may_leave_out_what_the_map_says_and_keep_what_cannot_be_reached(in_the_vault, left_out):
    letters = np.array([list(row) for row in VAULT["map"]])
    letters[1, 3] = "+"
    assert marked(VAULT, in_the_vault[~np.isin(letters, list(left_out))]).verdict == "right"


def check_a_right_student(seed):
    file = remembering_file(seed)
    if "map" not in file or "boxes" in file or solve(world_from_dict(file)).best_actions.any() is None:
        return
    values, best = solved_by_a_student(file)
    assert marked(file, values, kind="values").passed
    if file["gamma"] < 1 or "horizon" in file:  # otherwise ties may go round for ever
        rng = random.Random(seed)
        arrows = [[rng.choice(actions) if actions else "-" for actions in row] for row in best]
        assert marked(file, arrows, kind="policy").passed


def test_right_grids_pass_on_random_worlds():
    for seed in range(25):
        check_a_right_student(seed)


@pytest.mark.parametrize(
    ("file", "theirs", "cause"),
    [
        (VAULT, {"cells": [{"at": [0, 2], "reward": 0.46}, KEY, DOOR]}, "if a coin pays every time"),
        (VAULT, {"cells": [{"at": [0, 2], "reward": 0.5}, KEY, DOOR]}, "if a coin pays every time"),
        (VAULT, {"cells": [KEY, DOOR]}, "if coins pay nothing"),
        (VAULT, {"cells": [COIN]}, "if doors are open without a key"),
        (VAULT, {"cells": [COIN], "map": ["S..#.", "...#.", "..H#G"]}, "if doors stay shut"),
        (VAULT, {"slip": {"forward": 1}}, "with no slip"),
        (VAULT, {"gamma": 0.8}, "for γ = 0.8"),
        (DEADLINE, {"horizon": None}, "with no horizon"),
        (DEADLINE, {"horizon": 5}, "with one step fewer (5 left, and not 6)"),
        (DEADLINE, {"horizon": 7}, "with one step more (7 left, and not 6)"),
        (DEADLINE, {"horizon": 3}, "after 3 sweeps"),
        (DEADLINE, {"rewards": {"step": -0.04, "goal": 20, "hole": -2}}, "counted twice"),
    ],
)
def test_the_classic_mistakes_are_named(file, theirs, cause):
    mark = marked(file, solved_by_a_student(file | theirs)[0].round(3))
    assert mark.verdict == "wrong"
    assert cause in mark.remark
    assert mark.remark.count("It ") == 1


def test_a_policy_is_judged_for_the_beginning_and_not_by_running_it_on_every_layer():
    # With three steps left the far goal is best. With fewer, only the near one can be had.
    file = {"version": 1, "map": ["G.S..G"], "gamma": 0.9, "horizon": 3, "cells": [{"at": [0, 5], "reward": 5}]}
    arrows = [["-", "left", "right", "right", "right", "-"]]
    assert marked(file, arrows).verdict == "right"
    mark = marked(file, [["-", "right", "right", "right", "right", "-"]])
    assert mark.verdict == "wrong"
    assert "with no horizon" in mark.remark or "one step more" in mark.remark
    assert "only the actions with 3 steps left" in marked(file, arrows, earns=0.9).remark
    # To take the coin and come back, the agent must cross the start the other way.
    file = {"version": 1, "map": [".S.G"], "cells": [{"at": [0, 0], "coin": 5}]}
    assert marked(file, [["-", "left", "left", "-"]]).verdict == "right"


def q_by_value_iteration(env):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(150):
        v = q.max(axis=1)
        for state, actions in env.P.items():
            q[state] = [sum(p * (r + 0.9 * v[to] * (not end)) for p, to, r, end in ways) for ways in actions.values()]
        if np.abs(q.max(axis=1) - v).max() < 1e-6:
            break
    return q


@pytest.mark.parametrize("file", [VAULT, DEADLINE, {**DEADLINE, "reward_on": "leave"}])
def test_answers_by_the_numbers_of_the_environment(file, tmp_path):
    env = GridWorldEnv(file)
    q = q_by_value_iteration(env)
    values, policy = q.max(axis=1), q.argmax(axis=1)
    for answer in (q, values, policy, dict(enumerate(values)), as_a_file(tmp_path, pd.DataFrame(q).to_csv())):
        mark = marked(file, answer)
        assert mark.verdict == "right", mark
        assert mark.checked > 20
    assert marked(file, policy, earns=1).passed
    assert evaluate(env.world, dict(enumerate(policy))).start_value == pytest.approx(values[0], abs=1e-4)
    late = max(state for state in env.P if np.ptp(q[state]) > 0.1)
    values[late] += 1
    assert np.flatnonzero(marked(file, values).wrong).tolist() == [late]


def test_a_learner_that_has_seen_few_states_is_shown_in_those_states():
    env = GridWorldEnv(DEADLINE)
    seen = {state: [1.0, 2, 3, 4 + state] for state in range(0, 30, 3)}
    solution = evaluate(env.world, seen, actions=env.actions)
    assert solution.result.table[[0, 3], 3].tolist() == [1, 1]
    assert solution.result.table[1, 3] == 0.25
    assert show(env.world, q=seen).png


def test_a_grid_for_each_layer_is_marked_by_that_of_the_beginning(in_the_vault, tmp_path):
    by_steps_left = np.array([solved_by_a_student(DEADLINE, left=left)[0] for left in range(7)])
    for stack in (by_steps_left, by_steps_left[::-1], np.moveaxis(by_steps_left, 0, -1)):
        mark = marked(DEADLINE, stack)
        assert (mark.verdict, mark.remark) == ("right", "Of its layers, only that with 6 steps left is marked.")
        assert not marked(DEADLINE, 2 * stack).passed
    for heading in ("{left} steps left", "t = {left}", "t = {time}"):
        for order in (range(7), range(6, -1, -1)):
            log = "".join(f"{heading.format(left=k, time=6 - k)}\n{by_steps_left[k].round(3)}\n" for k in order)
            assert marked(DEADLINE, as_a_file(tmp_path, log)).verdict == "right", (heading, order)

    with_the_key = solved_by_a_student(VAULT, keys=frozenset(["red"]))[0]
    by_key = {(r, c, k): grid[r, c] for k, grid in enumerate([in_the_vault, with_the_key]) for r, c in np.ndindex(3, 5)}
    assert marked(VAULT, by_key).verdict == "right"
    # Four layers look like four actions, so they are not called right, and above all not wrong.
    mark = marked(VAULT, as_a_file(tmp_path, json.dumps([in_the_vault.tolist(), *[with_the_key.tolist()] * 3])))
    assert mark.verdict == "unreadable"
    assert "hand in only the one with nothing taken" in mark.remark


def test_a_grid_may_be_for_another_layer(in_the_vault):
    with_the_key = solved_by_a_student(VAULT, keys=frozenset(["red"]))[0]
    assert marked(VAULT, with_the_key, layer={"keys": ["red"]}).passed
    assert not marked(VAULT, in_the_vault, layer={"keys": ["red"]}).passed


def check_our_own_files(seed, folder):
    world = world_from_dict(remembering_file(seed, 4))
    solution = solve(world)
    if not solution.problem.states.has_a_choice(solution.problem.mdp)[solution.problem.states.in_layout()].any():
        return
    files = {f"{kind}.csv": written(solution) for kind, written in SOLUTION_TABLES.items()}
    report = solution_report(solution, PLAIN)
    files |= {"solve.json": json.dumps(report.data()).encode(), "solve.txt": report.text().encode()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
        assert check(world, folder / name).passed, (seed, name, check(world, folder / name))
    if world.gamma < 0.95 or world.horizon:
        arrays = np.load(io.BytesIO(mdp_npz(solution.problem)))
        values = np.zeros(len(arrays["R"]))
        for _ in range(300):
            q = arrays["R"] + world.gamma * np.einsum("sat,t->sa", arrays["P"], values)
            values = q.max(axis=1)
        for kind, answer in (("values", values), ("q", q), ("policy", q.argmax(axis=1))):
            assert check(world, answer, kind=kind).passed, (seed, kind, check(world, answer, kind=kind))


def test_our_own_files_and_arrays_pass(tmp_path):
    for seed in range(12):
        check_our_own_files(seed, tmp_path)


def test_the_values_of_another_policy_are_diagnosed_too():
    def uniform_values(file):
        rules = remembering.rules_of(file)
        firsts = {at: rules.first(at) for at, letter in rules.letters.items() if letter != "#"}
        table = remembering.as_table(remembering.explored(rules, firsts.values()))
        exact = oracle.evaluate(table, 0.9, {state: dict.fromkeys(table[state], 0.25) for state in table})
        return [[float(exact[firsts[r, c]]) if (r, c) in firsts else 0 for c in range(5)] for r in range(3)]

    assert marked(VAULT, uniform_values(VAULT), policy="uniform").passed
    assert "doors are open" in marked(VAULT, uniform_values(VAULT | {"cells": [COIN]}), policy="uniform").remark
