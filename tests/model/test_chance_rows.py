"""An own policy's rows, of which those of plain numbers are kept in an array. A plain dict says what is right."""

import json
import random

import numpy as np
import pytest
from gridworld_lab.model import solve
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.files.json_in import world_from_json
from gridworld_lab.model.files.json_out import most_bytes, world_to_dict, world_to_json
from gridworld_lab.model.policies.tables import as_own, own_table
from gridworld_lab.model.world import OwnPolicy
from gridworld_lab.model.world.chance_rows import ChanceRows
from gridworld_lab.model.world.clips import Clip, Turn, paste, resize, turned
from gridworld_lab.model.world.geometry import Box
from gridworld_lab.model.world.policy_edits import add_policy, set_rows

from ..support.worlds import world

ROWS = [{"up": 0.25, "left": 0.75}, {"right": 0.5, "down": 0.5}, {"up": "1/3", "down": "2/3"}, {"left": 1}, {}]
LEANING, THIRDS = ROWS[0], ROWS[2]


@pytest.mark.parametrize("seed", range(5))
def test_edits_agree_with_a_dict(seed):
    choose, cells = random.Random(seed), [(row, column) for row in range(4) for column in range(3)]
    plain = {at: choose.choice(ROWS[:-1]) for at in choose.sample(cells, 9)}
    rows = ChanceRows.of(plain)
    for _ in range(15):
        changes = {at: choose.choice(ROWS) for at in choose.sample(cells, 2)}
        before, rows = (rows, plain), rows.updated(changes)
        plain = {at: row for at, row in (plain | changes).items() if row}
        assert list(rows.rows()) == sorted(plain.items()) and dict(rows) == plain and len(rows) == len(plain)
        assert [at in rows for at in cells] == [at in plain for at in cells]
        assert rows == ChanceRows.of(plain) and (rows == before[0]) == (plain == before[1])


def test_rows_in_the_array_differ_by_place_and_by_chance():
    rows = ChanceRows.of({(0, 0): LEANING})
    assert rows != ChanceRows.of({(0, 1): LEANING}) and rows != ChanceRows.of({(0, 0): ROWS[1]})


def test_rows_go_with_their_cells():
    grid = add_policy(world(["S..", "..G"]), OwnPolicy("Mine", chances={(0, 0): LEANING, (1, 1): THIRDS}))
    assert dict(turned(grid, Turn.CLOCKWISE).policies[0].chances) == {
        (0, 1): {"right": 0.25, "up": 0.75},
        (1, 0): {"right": "1/3", "left": "2/3"},
    }
    assert dict(resize(grid, (2, 2), (1, 1)).world.policies[0].chances) == {(1, 0): THIRDS}
    pasted = paste(grid, Clip.of(grid, Box(0, 0, 0, 1)), (1, 0)).world
    assert dict(pasted.policies[0].chances) == {(0, 0): LEANING, (1, 0): LEANING}


@pytest.mark.parametrize(
    ("chances", "message"),
    [
        ({(0, 1): {"up": 0.5, "down": 0.497}}, r"at \(0, 1\): the chances sum to 0.997"),
        ({(0, 1): {}}, "sum to 0, not 1"),
        ({(0, 1): {"up": 1.5, "down": -0.5}}, "1.5 is not a chance"),
        ({(0, 1): {"up": 0.5, "jump": 0.5}}, 'unknown action "jump"'),
        ({(0, 3): LEANING}, "not a position on the 2 × 3 grid"),
        ({(1, -1): LEANING}, "not a position on the 2 × 3 grid"),
    ],
)
def test_a_faulty_row_is_named(chances, message):
    with pytest.raises(InputError, match=message):
        add_policy(world(["S..", "..G"]), OwnPolicy("Mine", chances={(0, 0): LEANING} | chances))


@pytest.mark.parametrize("policy", ["softmax:0.02", "softmax:1", "epsilon-greedy:0.1"])
def test_a_copy_is_the_policy_to_twelve_digits_and_outlives_a_stroke_and_its_file(policy):
    grid = world(["S..#.", ".H...", "...WG"], gamma=0.9, rewards={"step": -0.1, "hole": -3})
    solution = solve(grid, policy)
    problem, table = solution.problem, solution.result.table
    own = as_own(problem, table, "Copy")
    assert own_table(problem, own) == pytest.approx(table, rel=2e-11, abs=1e-15)
    assert all(p < 1e-11 or p == float(f"{p:.12g}") for row in own.chances.values() for p in row.values())

    painted = set_rows(add_policy(grid, own), [((0, 1), {"left": 1}), ((2, 0), THIRDS)])
    assert np.shares_memory(painted.policies[0].listed._array, own.listed._array)  # so a stroke costs little
    expected = table.copy()
    expected[1], expected[10] = (0, 0, 0, 1), (1 / 3, 0, 2 / 3, 0)
    saved = world_to_json(painted)
    opened = world_from_json(saved)
    assert opened == painted and world_to_json(opened) == saved and len(saved) < most_bytes(painted)
    assert json.loads(saved)["policies"] == world_to_dict(painted)["policies"]
    assert own_table(problem, opened.policies[0]) == pytest.approx(expected, rel=2e-11, abs=1e-15)
