"""Which states of two worlds on one map stand for each other, when the worlds remember different things."""

import numpy as np

from ..basics.arrays import Ints
from ..world.layer import everything_in
from .finite import Tag
from .problem import Problem


def counterparts(problem: Problem, other: Problem) -> Ints:
    """For each state, the other world's that is shown beside it, or −1.

    That has the same place and boxes, and the same layer as far as the other world has those items and steps.
    """
    if _are_numbered_alike(problem, other):
        return np.arange(problem.mdp.size)
    ours, theirs = problem.states, other.states
    memory_with = {(theirs.layer(state), theirs.boxes(state)): memory for memory, state in _examples(other)}
    their_memory = np.full(ours.memories().max() + 1, -1)
    for memory, state in _examples(problem):
        their_memory[memory] = memory_with.get((ours.layer(state).fitted_to(other.world), ours.boxes(state)), -1)

    # A memory and a place as one number, which can be searched for.
    place_count = theirs.layout().size
    wanted = their_memory[ours.memories()] * place_count + ours.places()
    there = theirs.memories().astype(np.int64) * place_count + theirs.places()
    in_order = np.argsort(there)
    nearest = in_order[np.searchsorted(there, wanted, sorter=in_order).clip(max=len(there) - 1)]
    return np.where(there[nearest] == wanted, nearest, -1)


def _are_numbered_alike(problem: Problem, other: Problem) -> bool:
    """As when only γ or a reward differs. To know it saves going through a million states."""
    one, two = problem.world, other.world
    if not (one.remembers or two.remembers):
        return True
    return (
        (one.horizon, everything_in(one)) == (two.horizon, everything_in(two))
        and np.array_equal(problem.states.places(), other.states.places())
        and np.array_equal(problem.mdp.target, other.mdp.target)
        and np.array_equal(problem.mdp.tags, other.mdp.tags)
        and all(problem.states.held(state) == other.states.held(state) for state in _after_a_key(problem))
    )


def _after_a_key(problem: Problem) -> list[int]:
    """For each cell with a key, a state in which that has just been taken. Two keys may have changed places."""
    states = problem.mdp.target[problem.mdp.tags & Tag.KEY.value != 0]
    _, firsts = np.unique(problem.states.places()[states], return_index=True)
    return list(states[firsts].tolist())


def _examples(problem: Problem) -> list[tuple[int, int]]:
    """Each memory, with a state that has it."""
    memories, states = np.unique(problem.states.memories(), return_index=True)
    return list(zip(memories.tolist(), states.tolist(), strict=True))
