"""The mistakes about what a world remembers: its coins, its doors and its horizon."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..basics.errors import InputError
from ..basics.progress import Progress
from ..mdp import Problem, Tag, build
from ..world import AnyWorld, World, as_grid
from ..world.cells import Cell
from ..world.layer import Layer

ANOTHER_HORIZON = "horizon off by one"
MOST_OUTCOMES = 2_000_000  # of a world that is built and solved again for each mistake


class Forgetting(NamedTuple):
    label: str
    phrase: str  # completes "It is right …"
    problem: Problem


def rebuilt(problem: Problem, world: AnyWorld, progress: Progress, layer: Layer | None = None) -> Problem:
    """That of a changed world, with its grids for the same layer as far as it has that."""
    return build(world, progress).seen_from((layer or problem.states.first_layer).fitted_to(world))


def forgettings(problem: Problem, progress: Progress) -> Iterator[Forgetting]:
    if not problem.world.remembers or len(problem.mdp.chance) > MOST_OUTCOMES:
        return
    for mistakes in (_of_coins, _of_doors, _of_the_horizon):
        with suppress(InputError):  # the changed world may be past a limit
            yield from mistakes(problem, progress)


def _of_coins(problem: Problem, progress: Progress) -> Iterator[Forgetting]:
    grid = as_grid(problem.world)
    if grid is None or not grid.cells.uses("coin"):
        return
    bare = rebuilt(problem, _with_each(grid, "coin", lambda cell: replace(cell, coin=None)), progress)
    amounts = np.zeros(grid.shape)
    amounts[tuple(grid.cells.columns.at.T)] = grid.cells.columns.coin
    on_arrival = bare.mdp.extended(amounts.ravel()[bare.states.places()], start_value=0.0)[bare.mdp.target]
    on_arrival[bare.mdp.tags & Tag.CLIFF.value != 0] = 0
    on_top = replace(bare, mdp=replace(bare.mdp, reward=bare.mdp.reward + on_arrival))
    painted = _with_each(grid, "coin", lambda cell: replace(cell, coin=None, reward=cell.coin))
    for farmed in (on_top, rebuilt(problem, painted, progress)):
        yield Forgetting("coin paid every time", "if a coin pays every time, but it pays only once", farmed)
    yield Forgetting("coins ignored", "if coins pay nothing", bare)


def _of_doors(problem: Problem, progress: Progress) -> Iterator[Forgetting]:
    grid = as_grid(problem.world)
    if grid is None or not grid.cells.uses("door"):
        return
    always_open = _with_each(grid, "door", lambda cell: replace(cell, door=None))
    yield Forgetting("doors ignored", "if doors are open without a key", rebuilt(problem, always_open, progress))
    no_keys = _with_each(grid, "key", lambda cell: replace(cell, key=None))
    yield Forgetting("doors always shut", "if doors stay shut, even with a key", rebuilt(problem, no_keys, progress))


def _of_the_horizon(problem: Problem, progress: Progress) -> Iterator[Forgetting]:
    world, layer = problem.world, problem.states.first_layer
    if world.horizon is None:
        return
    yield Forgetting("horizon ignored", "with no horizon", rebuilt(problem, world.replace(horizon=None), progress))
    steps = layer.steps_left or world.horizon
    for more, phrase in ((-1, "with one step fewer"), (1, "with one step more")):
        if steps + more > 0:
            changed = world.replace(horizon=world.horizon + more)
            other = rebuilt(problem, changed, progress, replace(layer, steps_left=steps + more))
            yield Forgetting(ANOTHER_HORIZON, f"{phrase} ({steps + more:,} left, and not {steps:,})", other)


def _with_each(world: World, item: str, changed: Callable[[Cell], Cell]) -> World:
    changes = {at: changed(cell) for at, cell in world.cells.items() if cell.item == item}
    return world.replace(cells=world.cells.updated(changes))
