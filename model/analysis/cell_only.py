"""A learner that sees only its cell: not what it has taken, the steps that are left, or the boxes.

All the states of one cell look alike to it, so one of them stands for the rest, and only that one's row of a table is
used. What it sees is no longer a Markov state, and nothing promises that it will learn.
"""

from dataclasses import replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError
from ..learning import Settings, Task
from ..mdp import Problem
from ..world import AnyWorld


def check_something_is_hidden(settings: Settings, worlds: list[AnyWorld]) -> None:
    if settings.cell_only and not any(world.remembers for world in worlds):
        raise InputError(
            "here the cell is the whole state; to see only its cell, a learner needs coins, keys, boxes or a horizon"
        )


def stand_ins(places: Ints, offered: Bools) -> Ints:
    """For each state, the first that is at its place and offers the same actions."""
    kinds = np.unique(np.packbits(offered, axis=1).view(f"V{-(-offered.shape[1] // 8)}"), return_inverse=True)[
        1
    ].ravel()
    _, firsts, which = np.unique(places * (kinds.max() + 1) + kinds, return_index=True, return_inverse=True)
    return np.asarray(firsts[which], np.int64)


def seeing_only(task: Task, seen_as: Ints) -> Task:
    """One estimate must do for all the states of a cell. Their mean is the best that it can be."""
    counted = ~np.isnan(task.truth)

    def mean_by_cell(figures: Floats) -> Floats:
        totals, counts = np.zeros(figures.shape), np.zeros(figures.shape)
        np.add.at(totals, seen_as, np.where(counted, figures, 0.0))
        np.add.at(counts, seen_as, counted)
        return totals / np.where(counts > 0, counts, np.nan)

    means = mean_by_cell(task.truth)
    variances = mean_by_cell((task.truth - means[seen_as]) ** 2)
    features = task.features
    if features is not None:  # a stand-in may belong to another of the run's worlds, with other dangers beside it
        features, present = features.copy(), counted.reshape(len(counted), -1).any(axis=1)
        features[seen_as[present]] = features[present]
    return task._replace(
        seen_as=seen_as, truth=means, least_squared_error=float(np.nansum(variances)), features=features
    )


def as_it_is_seen(problem: Problem, settings: Settings) -> Problem:
    """For showing what a learner has learned."""
    return replace(problem, states=problem.states.seen_by_place(problem.mdp)) if settings.cell_only else problem
