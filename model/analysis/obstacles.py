"""Sentences on what keeps the agent from a goal: a door that never opens, or too little time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..basics.errors import InputError
from ..basics.numbers import counted
from ..mdp import Problem, build
from ..world import Cells, Position, World, as_grid
from ..world.cells import COLOURS, Item
from ..world.geometry import positions
from .reach import fewest_steps_to_win


def door_hints(problem: Problem, world: World) -> Iterator[str]:
    entries = world.cells.columns
    for number, colour in enumerate(COLOURS):
        keys, doors = (
            positions(entries.at[entries.has[kind] & (entries.colour == number)]) for kind in ("key", "door")
        )
        if doors and not keys:
            yield f"The {colour} door at {world.label(doors[0])} has no key, so it is a wall. Paint a {colour} key."
        elif keys and not doors:
            yield f"The {colour} key at {world.label(keys[0])} opens nothing. Paint a {colour} door."
        elif keys and not _has_a_state_in(problem, keys) and (cause := _why_out_of_reach(world, keys, colour)):
            yield f"The {colour} key at {world.label(keys[0])} {cause}, so the door stays locked."


def goal_out_of_reach(problem: Problem, start: int) -> str:
    """How the sentence "No goal can be reached from this start" goes on, if the horizon may be to blame."""
    horizon = problem.world.horizon
    if horizon is None:
        return ""
    within = f" within the horizon of {counted(horizon, 'step')}"
    timeless = _at_leisure(world) if (world := as_grid(problem.world)) else None
    state = timeless.states.find(problem.states.key(start)) if timeless else None
    if timeless is None or state is None:
        return within
    steps = fewest_steps_to_win(timeless.mdp, state)
    return "" if steps is None else f"{within}: it takes at least {steps:,}"


def _why_out_of_reach(world: World, keys: list[Position], colour: str) -> str:
    """Empty if it is only for want of time, which may be the very point of the world."""
    if world.horizon and ((timeless := _at_leisure(world)) is None or _has_a_state_in(timeless, keys)):
        return ""
    opened = _at_leisure(world, without=Item("door", colour=colour))
    return "lies behind its own door" if opened and _has_a_state_in(opened, keys) else "cannot be reached"


def _at_leisure(world: World, without: Item | None = None) -> Problem | None:
    """With no horizon, and no coins, which bar no way and only multiply the states. `None` if it is too large."""
    cells = {
        at: replace(cell, coin=None, door=None if cell.holds == without else cell.door)
        for at, cell in world.cells.items()
    }
    try:
        return build(world.replace(horizon=None, cells=Cells(cells)))
    except InputError:
        return None


def _has_a_state_in(problem: Problem, cells: list[Position]) -> bool:
    """A world with keys has only the states that can be reached."""
    return bool(np.isin(problem.states.places(), list(map(problem.states.place, cells))).any())
