"""The phrases that several kinds of question share."""

from collections.abc import Sequence

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.numbers import DECIMALS
from ..marking.tolerance import TINY_VALUE
from ..mdp import Problem
from ..world.layer import BEGINNING, everything_in
from .places import place_name


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def in_places(problem: Problem, chosen: Ints | None) -> str:
    if chosen is None:
        is_in_all = not everything_in(problem.world).holds_something and problem.states.first_layer == BEGINNING
        where = "has a choice" if is_in_all else "can be and has a choice"
        return f"in every {problem.world.place_noun} where the agent {where}{as_they_start(problem)}"
    return f"at {listed([place_name(problem, state) for state in chosen])}{as_they_start(problem)}"


def as_they_start(problem: Problem) -> str:
    return f", with {words}" if (words := problem.layer_in_words) else ""


def precision(rewards: Floats) -> str:
    """It goes by the rewards, since to go by the answer would give some of it away."""
    may_be_tiny = ((rewards != 0) & (np.abs(rewards) < TINY_VALUE)).any()
    for_tiny_ones = f", or 3 significant digits for a number within {TINY_VALUE} of 0" if may_be_tiny else ""
    return f"Give {DECIMALS} decimals{for_tiny_ones}."
