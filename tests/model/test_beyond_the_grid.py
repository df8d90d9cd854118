"""Box puzzles and table MDPs."""

import random

import gymnasium
import numpy as np
import pytest
from gridworld_lab.model import InputError, check, from_gymnasium, learn, load, make, paint, sample, save, solve
from gridworld_lab.model.files.opening import open_content
from gridworld_lab.model.mdp import product

COSTS = {"gamma": 1, "rewards": {"step": -1, "goal": -1}}


def search(grid, boxes, targets):
    """The fewest moves, and the number of states, by breadth-first search."""
    free = {(r, c) for r, row in enumerate(grid) for c, letter in enumerate(row) if letter != "#"}
    start = next(((r, c) for r, c in free if grid[r][c] == "S")), frozenset(boxes)
    moves, queue, fewest = {start: 0}, [start], np.inf
    for state in queue:
        (r, c), boxes = state
        if set(targets) <= boxes:
            fewest = min(fewest, moves[state])
            continue
        for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            to, beyond = (r + down, c + across), (r + 2 * down, c + 2 * across)
            if to in free and (to not in boxes or beyond in free - boxes):
                after = to, boxes - {to} | {beyond} if to in boxes else boxes
                if after not in moves:
                    moves[after] = moves[state] + 1
                    queue.append(after)
    return fewest, len(moves)


def test_puzzles_agree_with_breadth_first_search():
    solvable = 0
    for seed in range(80):
        rng = random.Random(seed)
        rows, columns, count = rng.randint(3, 5), rng.randint(4, 5), rng.choice([1, 1, 2])
        cells = [(r, c) for r in range(rows) for c in range(columns)]
        start, *others = rng.sample(cells, len(cells))
        walls, boxes, targets = others[: rng.randint(0, 2)], others[2 : 2 + count], rng.sample(others[3:], count)
        grid = [
            "".join("S" if (r, c) == start else "#" if (r, c) in walls else "." for c in range(columns))
            for r in range(rows)
        ]
        solution, (fewest, states) = (
            solve(make(grid, boxes=boxes, targets=targets, **COSTS)),
            search(grid, boxes, targets),
        )
        assert (solution.start_value, solution.problem.mdp.size) == (pytest.approx(-fewest), states)
        solvable += fewest < np.inf
    assert solvable > 10


@pytest.mark.parametrize("name", ["one-box", "two-boxes"])
def test_the_gallerys_puzzles(command, name):
    puzzle = load(name)
    fewest, states = search(puzzle.map, puzzle.boxes, puzzle.targets)
    printed = command("solve", name, "--json").json
    assert (printed["start_value"], printed["states"]) == (-fewest, states)
    assert sample(puzzle, episodes=2).lengths.tolist() == [fewest] * 2


def test_slip_applies_and_the_last_move_pays_the_goal():
    puzzle = make(["S.."], boxes=[[0, 1]], targets=[[0, 2]], slip={"forward": 0.5, "stay": 0.5}, rewards={"goal": 4})
    assert solve(puzzle).start_value == pytest.approx(2 / (1 - 0.45))
    assert learn(puzzle, episodes=5000, alpha=0.01).learned.values[0] == pytest.approx(2 / 0.55, abs=0.1)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"moves": 8}, "cannot have 8 moves"),
        ({"cells": [{"at": [0, 0], "wind": [0, 1]}]}, "cannot have wind"),
        ({"map": ["S.C"], "targets": []}, "cannot have cliffs"),
        ({"reward_on": "leave"}, 'cannot have reward_on "leave"'),
        ({"boxes": [[0, 0]]}, r"boxes\[0\]: \[0, 0\] is a start cell"),
        ({"targets": [[0, 2], [0, 2]]}, "listed twice"),
        ({"boxes": [[1, 0]]}, "off the grid"),
    ],
)
def test_what_makes_no_sense_beside_boxes_is_refused_by_name(keys, message):
    with pytest.raises(InputError, match=message):
        make(**{"map": ["S.."], "boxes": [[0, 1]], "targets": [[0, 2]]} | keys)


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(product, "MAX_PRODUCT_STATES", 70_000)
    with pytest.raises(InputError, match="limit of 70,000 states"):
        solve(make(["S" + "." * 19] + ["." * 20] * 19, boxes=[[5, 5], [7, 7], [9, 9]], targets=[[3, 3]]))


def test_a_wall_takes_the_box_under_it():
    assert paint(load("one-box"), [(1, 1)], "wall").boxes == ()


LEVELS = """My collection
Author: nobody

; Corridor
  #####
  #@$.#
  #####

####
# .#
#  ####
#$ *  #
#@    #
#######
Title: Ragged

5#|#+$-#|#3-#|5#
"""


def test_sokoban_text(command, tmp_path):
    (tmp_path / "set.sok").write_bytes(LEVELS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert open_content(LEVELS).levels == ("Corridor", "Ragged", "")
    assert load(tmp_path / "set.sok").map == ["#####", "#S..#", "#####"]
    for level in (1, 2, 3):
        puzzle = load(tmp_path / "set.sok", level=level)
        printed = command("solve", tmp_path / "set.sok", "--level", level, "--json").json
        assert float(printed["start_value"]) == -search(puzzle.map, puzzle.boxes, puzzle.targets)[0]
    assert "level 1 of 3" in command("solve", tmp_path / "set.sok").err
    assert "no level 4" in command("solve", tmp_path / "set.sok", "--level", 4).err
    with pytest.raises(InputError, match="line 1: a level needs one player"):
        open_content("######\n#@@$.#\n######")


def test_the_recycling_robot(command):
    printed = command("solve", "recycling-robot", "--json").json
    assert printed["values"] == pytest.approx({"high": 6.134969, "low": 5.521472}, abs=1e-6)
    assert printed["policy"] == {"high": "search", "low": "recharge"} and printed["q"]["recharge"]["high"] is None


def test_table_refusals_and_a_terminal_state(tmp_path):
    step = {"from": "a", "action": "go", "to": "b", "reward": 3}
    save(make(transitions=[step], start={"a": 1, "b": 1}), tmp_path / "t.json")
    assert solve(load(tmp_path / "t.json")).start_value == 1.5
    assert sample(load(tmp_path / "t.json"), episodes=100).outcomes["exit"] == 100
    for keys, message in [
        ({"transitions": [step | {"p": 0.5}]}, 'from "a" by "go": the chances sum to 0.5'),
        ({"transitions": [step], "start": {"c": 1}}, 'mentions the state "c"'),
        ({"transitions": [step], "slip": {}}, '"slip" needs a "map"'),
        ({"transitions": []}, "empty"),
    ]:
        with pytest.raises(InputError, match=message):
            make(**keys)


def test_taxi():
    env = gymnasium.make(next(name for name in gymnasium.registry if name.startswith("Taxi-")))
    table, values = env.unwrapped.P, np.zeros(500)
    for _ in range(40):
        values = np.array(
            [
                max(sum(p * (r + values[t] * (not done)) for p, t, r, done in o) for o in table[s].values())
                for s in table
            ]
        )
    solution = solve(from_gymnasium(env, gamma=1))
    assert solution.values[:500] == pytest.approx(values) and check(solution.world, values)
    assert solution.start_value == pytest.approx(env.unwrapped.initial_state_distrib @ values) == pytest.approx(7.93)
