"""The textbook's algorithms, their replay, and comparisons, on tables small enough to work by hand."""

from itertools import count

import numpy as np
import pytest
from gridworld_lab.model import compare, make
from gridworld_lab.model.basics.progress import Cancelled, unwatched
from gridworld_lab.model.mdp import build
from gridworld_lab.model.solvers import solve_mdp
from gridworld_lab.model.solvers.replay import Replay
from gridworld_lab.model.solvers.stepping import Method, Pass, Stepper


def table(*rows):
    keys = ("from", "action", "to", "reward")
    return make(transitions=[dict(zip(keys, row, strict=True)) for row in rows], gamma=0.5)


def stepper_for(world, method, in_place=False, policy=(1, 0)):
    """Every state that acts starts with the same `policy`."""
    mdp = build(world).mdp
    return Stepper(mdp, method, in_place, np.outer(mdp.acting, policy).astype(float), solve_mdp(mdp).values)


# Going on from far is worth γ · 8 = 4, which beats quitting for 1.
ROAD = table(("near", "quit", "end", 0), ("near", "go", "end", 8), ("far", "quit", "end", 1), ("far", "go", "near", 0))


@pytest.mark.parametrize(
    ("method", "in_place", "first", "second"),
    [
        (Method.VALUE_ITERATION, False, [8, 1], [8, 4]),
        (Method.VALUE_ITERATION, True, [8, 4], [8, 4]),
        (Method.POLICY_EVALUATION, False, [4, 0.5], [4, 1.5]),
        (Method.POLICY_EVALUATION, True, [4, 1.5], [4, 1.5]),
    ],
)
def test_only_a_sweep_in_place_reads_its_own_new_values(method, in_place, first, second):
    stepper = stepper_for(ROAD, method, in_place, policy=(0.5, 0.5))
    frames = [stepper.frame(*position, unwatched) for position in ((1, 1), (1, 2), (2, 2), (3, 2))]
    assert [frame.values[stepper.states].tolist() for frame in frames] == [[first[0], 0], first, second, second]
    assert [frame.finished for frame in frames] == [False, False, in_place, True]


def test_policy_iteration_improves_one_state_a_round_along_the_road():
    stepper = stepper_for(ROAD, Method.POLICY_ITERATION)
    frames = [stepper.frame(number, 2, unwatched) for number in (5, 10, 15)]
    assert {frame.kind for frame in frames} == {Pass.IMPROVE}
    assert [frame.values[stepper.states].tolist() for frame in frames] == [[0, 1], [8, 1], [8, 4]]
    assert [frame.table[stepper.states, 1].tolist() for frame in frames] == [[1, 0], [1, 1], [1, 1]]
    assert [frame.finished for frame in frames] == [False, False, True]
    assert frames[-1].errors[::5] == (8, 8, 3, 0)
    before_far_is_improved = stepper.frame(10, 1, unwatched)
    assert before_far_is_improved.table[stepper.states, 1].tolist() == [1, 0]


def test_policy_iteration_keeps_an_action_that_ties():
    fork = table(("s", "left", "end", 1), ("s", "right", "end", 1))
    stepper = stepper_for(fork, Method.POLICY_ITERATION, policy=(0, 1))
    frame = stepper.frame(5, 1, unwatched)
    assert frame.table[stepper.states].tolist() == [[0, 1]] and frame.finished


def squares(done, square, progress):
    """Each square from the one before, in rounds of three passes."""
    assert done % 3 == 0
    for number in count(done + 1):
        progress(0.5)
        square += 2 * number - 1
        yield square


def test_a_replay_with_little_room_answers_in_any_order():
    replay, numbers = Replay(0, squares, passes_a_round=3, capacity=4), [40, 39, 2, 41, 0, 17, 18, 100, 1, 99]
    assert [replay.after(number, unwatched) for number in numbers] == [number**2 for number in numbers]


@pytest.mark.parametrize("reports", range(1, 8))
def test_a_replay_goes_on_after_it_is_cancelled(reports):
    replay, made = Replay(0, squares, passes_a_round=3, capacity=100), count(1)

    def impatient(share):
        if next(made) >= reports:
            raise Cancelled

    with pytest.raises(Cancelled):
        replay.after(10, impatient)
    assert replay.after(10, unwatched) == 100


def test_a_tie_in_only_one_design_does_not_hide_a_difference():
    def between_two_goals(left_reward):
        return make(["GSG"], cells=[{"at": [0, 0], "reward": left_reward}])

    tied, left_is_better, right_is_better = (between_two_goals(reward) for reward in (1, 2, 0))
    assert compare(left_is_better, right_is_better).differing.tolist() == [False, True, False]
    # The tied design goes one way, so it differs from just the design that goes the other.
    assert sum(compare(tied, other).differing.sum() for other in (left_is_better, right_is_better)) == 1
