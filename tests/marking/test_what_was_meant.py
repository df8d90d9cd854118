"""Headings, coordinates and blanks, on worlds that are small enough to work by hand."""

import pytest
from gridworld_lab.model import check, make

from .answers import all_marks

CORRIDOR = make(["S..G"], gamma=0.5)  # its values are 0.25, 0.5 and 1


@pytest.mark.parametrize("start", ["Initial values", "V_init"])
def test_the_initial_values_are_passed_over_for_the_infinite_horizon_ones(start):
    text = f"{start}\n0 0 0 0\n\nInfinite-horizon values\n0.25 0.5 1 0\n"
    assert all_marks(CORRIDOR, text) == [("values", "right")]


@pytest.mark.parametrize("heading", ["Infinite-horizon values", "Values for the finite MDP", "Values by definition"])
@pytest.mark.parametrize("first, second", [("0.25 0.5 1 0", "0.3 0.6 1 0"), ("0 0.5 1 0", "0.25 0.5 1 0")])
def test_a_word_that_only_contains_init_rules_no_values_out(heading, first, second):
    assert all_marks(CORRIDOR, f"Values\n{first}\n\n{heading}\n{second}\n") == [("", "unreadable")]


@pytest.mark.parametrize("labels, top, bottom", [("xy-top", 0, 1), ("xy-bottom", 1, 0)])
def test_y_counts_from_where_the_world_says(labels, top, bottom):
    world = make(["..G", "S.."], gamma=0.5, labels=labels)
    rows = "x,y,value\n0,{0},0.5\n1,{0},1\n0,{1},0.25\n1,{1},0.5\n2,{1},1\n"
    assert all_marks(world, rows.format(top, bottom)) == [("values", "right")]


def test_a_cell_with_no_arrow_is_wrong_even_where_any_arrow_would_do():
    mark = check(CORRIDOR, ["right", None, "right", None])
    assert mark.verdict == "wrong" and mark.remark.startswith("At (0, 1) the best is right.")
    walled_in = make([".#S.G"], gamma=0.5)
    assert check(walled_in, ["up", None, "right", "right", None]).passed
    assert check(walled_in, [None, None, "right", "right", None]).wrong.nonzero()[0].tolist() == [0]
