"""Our dynamics against Gymnasium's own transition tables."""

import random
from collections import Counter

import gymnasium
import pytest
from gridworld_lab.model import Slip, load
from gridworld_lab.model.mdp import build

from ..support.worlds import world


def assert_same_dynamics(mdp, table, actions):
    for state in mdp.acting.nonzero()[0]:
        for index, name in enumerate(actions):
            theirs, ours = Counter(), Counter()
            for chance, to, reward, ended in table[state][index]:
                theirs[to, reward, ended] += chance
            for chance, to, reward, _ in mdp.outcomes(state, mdp.actions.index(name)):
                to = mdp.starts[0] if to == mdp.restart else to
                ours[to, reward, not mdp.acting[to]] += chance
            assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("slippery", [False, True])
def test_frozen_lake_on_random_maps(slippery):
    rng = random.Random(1)
    for _ in range(40):
        rows, columns = rng.randint(1, 7), rng.randint(2, 7)
        letters = ["S", "G", *rng.choices("FFFH", k=rows * columns - 2)]
        rng.shuffle(letters)
        lake = ["".join(letters[row * columns : (row + 1) * columns]) for row in range(rows)]
        slip = {"forward": "1/3", "left": "1/3", "right": "1/3"} if slippery else {"forward": 1}
        mdp = build(world(lake, slip=slip, rewards={"hole": 0})).mdp
        theirs = gymnasium.make("FrozenLake-v1", desc=lake, is_slippery=slippery).unwrapped
        assert_same_dynamics(mdp, theirs.P, ("left", "down", "right", "up"))
        assert mdp.start.tolist() == theirs.initial_state_distrib.tolist()
        assert mdp.acting.tolist() == [letter in "SF" for letter in letters]


@pytest.mark.parametrize("slippery", [False, True])
def test_cliff_walking(slippery):
    cliff = load("cliff-walking")
    mdp = build(cliff.replace(slip=Slip("1/3", "1/3", "1/3")) if slippery else cliff).mdp
    theirs = gymnasium.make("CliffWalking-v1", is_slippery=slippery).unwrapped
    assert_same_dynamics(mdp, theirs.P, ("up", "right", "down", "left"))
