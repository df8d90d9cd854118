"""Edits on a graph keep an action's chances summing to 1."""

from dataclasses import replace

import pytest
from gridworld_lab.model import load
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.world import OwnPolicy, Transition
from gridworld_lab.model.world import graph_edits as edits
from gridworld_lab.model.world.table_edits import change_entry, starter

from ..support.graphs import student, table_of


def chances(world, state, action):
    return [(row.to, row.p) for row in world.transitions if (row.source, row.action) == (state, action)]


def with_outcome(world, state, action, to, p=None):
    p = edits.usual_chance(world, state, action) if p is None else p
    return edits.add_transition(world, Transition(state, action, to, p))


def test_a_further_outcome_takes_an_equal_share_or_what_is_typed():
    assert chances(with_outcome(starter(), "a", "go", "c"), "a", "go") == [("b", "1/3"), ("a", "1/3"), ("c", "1/3")]
    typed = with_outcome(starter(), "a", "go", "c", 0.2)
    assert chances(typed, "a", "go") == [("b", 0.4), ("a", 0.4), ("c", 0.2)] and not typed.draft
    assert typed.transitions[2].to == "c"


def test_in_a_draft_it_takes_what_is_missing():
    mended = with_outcome(change_entry(starter(), 0, p=0.3), "a", "go", "end")
    assert chances(mended, "a", "go") == [("b", 0.3), ("a", 0.5), ("end", 0.2)] and not mended.draft


def test_parameters_are_never_replaced_by_a_default():
    robot = with_outcome(load("recycling-robot"), "high", "search", "lost")
    assert chances(robot, "high", "search") == [("high", "alpha"), ("low", "1-alpha"), ("lost", 0)] and not robot.draft


def test_a_named_chance_leaves_its_opposite_to_the_other_outcome():
    world = with_outcome(starter(), "b", "stop", "b", "slip")
    assert chances(world, "b", "stop") == [("end", "1-slip"), ("b", "slip")] and not world.draft


def test_typing_each_chance_in_turn_gives_what_was_typed():
    world = student()
    for row, p in ((7, 0.7), (8, 0.1)):
        world = edits.change_transition(world, row, replace(world.transitions[row], p=p))
        assert not world.draft
    assert chances(world, "Class 3", "Pub") == [("Class 1", 0.7), ("Class 2", 0.1), ("Class 3", 0.2)]


def test_the_other_outcomes_share_the_chance_of_one_that_is_removed():
    assert chances(edits.remove_transition(student(), 9), "Class 3", "Pub") == [("Class 1", "1/3"), ("Class 2", "2/3")]
    world = edits.remove_state(student().replace(positions={"Class 1": (0, 0), "Sleep": (1, 1)}), "Class 1")
    assert chances(world, "Class 3", "Pub") == [("Class 2", 0.5), ("Class 3", 0.5)]
    assert (world.start, world.positions, world.draft) == ({}, {"Sleep": (1, 1)}, False)


def test_an_own_policy_follows_an_action_that_is_renamed_and_forgets_one_that_is_removed():
    world = starter().replace(policies=(OwnPolicy("Mine", (), {"a": {"go": 1}, "b": {"go": 1}}),))
    assert edits.rename_action_here(world, "a", "go", "try").policies[0].chances == {"a": {"try": 1}, "b": {"go": 1}}
    assert edits.remove_action(world, "b", "go").policies[0].chances == {"a": {"go": 1}}


def test_two_actions_are_not_merged_and_a_table_is_not_emptied():
    with pytest.raises(InputError, match='"b" already has an action named "stop"'):
        edits.rename_action_here(starter(), "b", "go", "stop")
    with pytest.raises(InputError, match="at least one transition"):
        edits.remove_state(table_of([("a", "go", "b", 1, 0)]), "b")


def test_new_names_are_free():
    assert (edits.new_state_name(starter()), edits.new_state_name(student())) == ("c", "s1")
    assert [edits.new_action_name(starter(), "a", to) for to in "ab"] == ["stay", "move"]
