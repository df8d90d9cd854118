"""A state with many actions does not crowd its graph."""

from gridworld_lab.model import load
from gridworld_lab.model.picture.graph_parts import parts_of


def test_many_actions_that_are_alike_share_a_dot():
    dots = parts_of(load("maximisation-bias"), "A").dots
    assert [(dot.state, len(dot.actions)) for dot in dots] == [("B", 10), ("A", 1), ("A", 1)]
