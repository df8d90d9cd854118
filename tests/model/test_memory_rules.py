"""The explorer of product states, under the box rule and under two rules that only this file has."""

from typing import NamedTuple

import numpy as np
import pytest
from gridworld_lab.model import change, load, make, rollout, solve
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.tables import trajectories_csv, values_csv
from gridworld_lab.model.mdp import Problem, Tag, build
from gridworld_lab.model.mdp.from_grid import grid_mdp
from gridworld_lab.model.mdp.memory_rules import BoxRule, Landing
from gridworld_lab.model.mdp.product import product
from gridworld_lab.model.mdp.states import GridStates
from gridworld_lab.model.policies.solution import solve_problem


class Tip(NamedTuple):
    """Pays the first time that the agent stops on a place."""

    initial: np.ndarray
    place: int
    amount: float

    def allows_start(self, places):
        return places != self.place

    def describe(self, memory, name_of):
        return "tipped" if memory[0] else "not tipped"

    def is_over(self, memory):
        return False

    def revise(self, memory, move, landing):
        if landing.place != self.place or memory[0]:
            return landing
        memory[0] = 1
        return Landing(landing.place, landing.reward + self.amount, landing.tags)


class Countdown(NamedTuple):
    initial: np.ndarray

    def allows_start(self, places):
        return np.ones(len(places), bool)

    def describe(self, memory, name_of):
        return f"{memory[0]} left"

    def is_over(self, memory):
        return memory[0] == 0

    def revise(self, memory, move, landing):
        memory[0] -= 1
        return landing


def tip(place, amount):
    return Tip(np.zeros(1, np.int32), place, float(amount))


def countdown(steps):
    return Countdown(np.array([steps], np.int32))


def under(plain, *rules):
    return Problem(plain.world, *product(plain.mdp, plain.states, list(rules), unwatched))


def test_a_tip_is_paid_once():
    problem = under(build(make([".S.G"], gamma=0.5, rewards={"goal": 8})), tip(0, 4))
    # Left for the tip, and then three moves to the goal: 4 + 8 / 2³.
    assert solve_problem(problem).start_value == pytest.approx(5)
    names = {problem.states.name(state) for state in range(problem.mdp.size)}
    assert names == {f"(0, {c}) [not tipped]" for c in (1, 2, 3)} | {f"(0, {c}) [tipped]" for c in range(4)}


def test_a_fall_keeps_the_memory_and_draws_a_start():
    world = make(["C.SS"], cells=[{"at": [0, 3], "start_weight": 3}])
    problem = under(build(world), tip(1, 1))
    on_the_tip = [problem.states.name(state) for state in range(problem.mdp.size)].index("(0, 1) [tipped]")
    falls = problem.mdp.outcomes(on_the_tip, problem.mdp.actions.index("left"))
    assert [(problem.states.name(fall.target), fall.chance, fall.reward, fall.tags) for fall in falls] == [
        ("(0, 2) [tipped]", 0.25, -100, Tag.CLIFF),
        ("(0, 3) [tipped]", 0.75, -100, Tag.CLIFF),
    ]


WITH_EVERYTHING = {
    "map": ["S.C.", "S.W.", ".H.G"],
    "moves": 8,
    "reward_on": "leave",
    "slip": {"forward": 0.7, "left": 0.2, "stay": 0.1},
    "rewards": {"step": -0.1, "cliff": 2},
    "cells": [{"at": [1, 1], "wind": [0, 1]}, {"at": [2, 0], "exit": 0.5}, {"at": [0, 3], "teleport": {"to": [0, 0]}}],
}


@pytest.mark.parametrize("world", [make(**WITH_EVERYTHING), load("recycling-robot")], ids=["grid", "table"])
@pytest.mark.parametrize("steps", [1, 4])
def test_a_countdown_gives_the_values_of_so_many_sweeps(world, steps):
    counted_down = solve_problem(under(build(world), countdown(steps)))
    assert counted_down.start_value == pytest.approx(solve(world, sweeps=steps).start_value)


@pytest.mark.parametrize(("steps", "value"), [(2, 10), (3, 13)])
def test_three_rules_each_keep_their_own_memory(steps, value):
    """Pushing the box home takes one move, or three by way of the tip."""
    world = make([".S.."], boxes=[[0, 2]], targets=[[0, 3]], gamma=1, rewards={"goal": 10})
    plain = Problem(world, grid_mdp(world), GridStates(world))
    problem = under(plain, countdown(steps), BoxRule.of(world), tip(0, 3))
    assert solve_problem(problem).start_value == pytest.approx(value)
    assert problem.states.name(0) == f"(0, 1) [{steps} left; box (0, 2); not tipped]"
    assert problem.states.boxes(None) == ((0, 2),)


def test_a_box_that_cannot_move_is_a_bump_from_where_the_agent_stands():
    mdp = build(make(["SW", ".."], boxes=[[0, 1]], rewards={"step": -1, "bump": -0.5})).mdp
    assert mdp.outcomes(0, mdp.actions.index("right")) == [(1, 0, -1.5, Tag.BUMP)]


def test_every_state_of_a_puzzle_has_a_name_of_its_own():
    problem = build(load("two-boxes"))
    assert len({problem.states.name(state) for state in range(problem.mdp.size)}) == problem.mdp.size


def test_a_step_names_the_boxes_and_a_row_for_a_cell_does_not():
    world = make(["S..."], boxes=[[0, 1]], targets=[[0, 3]])
    problem = build(world)
    steps = trajectories_csv(problem, [rollout(world)]).decode().splitlines()
    assert steps[1].startswith('0,0,"(0, 0) [box (0, 1)]",right,forward,"(0, 1) [box (0, 2)]"')
    assert values_csv(solve(world)).decode().splitlines()[1].startswith('0,0,0,"(0, 0)",')
    assert problem.states.name(0) == "(0, 0) [box (0, 1)]"
    assert problem.renamed(change(world, labels="state-1")).states.name(0) == "1 [box 2]"
