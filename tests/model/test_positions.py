"""Where a table's states stand is kept in its file, and is no part of its dynamics."""

import json

import pytest
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.files.json_in import world_from_dict, world_from_json
from gridworld_lab.model.files.json_out import world_to_json
from gridworld_lab.model.world.table_edits import change_entry, remove_entry, starter

PLACED = starter().replace(positions={"a": (0, 0.25), "end": (1, 0.5)})


def test_positions_are_saved_only_where_there_are_some():
    assert b"positions" not in world_to_json(starter())
    assert json.loads(world_to_json(PLACED))["positions"] == {"a": [0, 0.25], "end": [1, 0.5]}
    assert world_from_json(world_to_json(PLACED)) == PLACED != starter()
    assert PLACED.same_dynamics(starter())


def test_a_position_follows_its_state():
    assert change_entry(PLACED, 3, to="out").positions == {"a": (0, 0.25), "out": (1, 0.5)}
    assert remove_entry(PLACED, 3).positions == {"a": (0, 0.25)}


@pytest.mark.parametrize(
    ("positions", "said"),
    [
        ({"c": [0, 0]}, "positions: no transition mentions the state .c."),
        ({"a": [0, 1.5]}, "positions: x and y of .a. must each be from 0 to 1"),
        ({"a": [0, float("nan")]}, "from 0 to 1"),
        ({"a": [0]}, r"positions.a: it needs two numbers, \[x, y\]"),
        ({"a": [0, "1"]}, r"positions.a\[1\]: should be a number"),
    ],
)
def test_a_bad_position_is_refused(positions, said):
    with pytest.raises(InputError, match=said):
        world_from_dict(json.loads(world_to_json(starter())) | {"positions": positions})
