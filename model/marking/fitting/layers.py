"""Answers that have a grid for each layer of a world that remembers, such as `V[steps_left, row, column]`.

Each program numbers its layers in its own way, so only the beginning can be found with any confidence.
"""

from collections.abc import Iterator

from ...mdp import Problem
from ...world import EXIT
from ...world.layer import has_layers
from .places import PlacedRows


def first_layers(problem: Problem, placed: PlacedRows, layers: list[int]) -> Iterator[PlacedRows]:
    """`layers` are the columns that may each be one. Programs count what is taken from 0, and steps either way."""
    if not has_layers(problem.world) or len(layers) < 2:
        return
    actions, beginning = problem.mdp.actions, problem.layer_in_words
    guess = f"it may have a grid for each layer; hand in only the one with {beginning}"
    could_be_actions = len(layers) == len(actions) or (actions[-1] == EXIT and len(layers) == len(actions) - 1)
    placing = placed.placing._replace(guess=guess, note=f"Of its layers, only that with {beginning} is marked.")
    for layer in (layers[0], layers[-1]) if problem.world.horizon else layers[:1]:
        yield PlacedRows(placed.cells[:, [layer]], None, placing, objection=guess if could_be_actions else "")
