"""Seeded worlds. Wherever there is a start and a goal, there is a way from one to the other."""

import random
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..basics.arrays import Letters
from .edits import blank
from .grid import World
from .kinds import Kind
from .limits import check_size
from .parameters import ICE, SLIP_PRESETS, Rewards

_SIDEWAYS = SLIP_PRESETS["Sideways 20%"]


def lake(rows: int, columns: int, seed: int = 0, holes: float = 0.2) -> World:
    """Holes at random, but for one route that is kept clear."""
    grid, rng = blank(rows, columns).grid.copy(), np.random.default_rng(seed)
    grid[rng.random(grid.shape) < holes] = Kind.HOLE
    # The route's steps, each down or right, in a random order.
    goes_down = rng.permutation(np.arange(rows + columns - 2) < rows - 1)
    downs = np.append(0, goes_down.cumsum())
    grid[downs, np.arange(len(downs)) - downs] = Kind.FLOOR
    return World(name="Lake", grid=_with_ends(grid), gamma=0.99, slip=ICE, rewards=Rewards(hole=0))


def maze(rows: int, columns: int, seed: int = 0) -> World:
    """Exactly one route between any two junctions, by depth-first search."""
    check_size(rows, columns)
    rng, width = random.Random(seed), columns + 4
    # Flat, with a border of floor, which the search takes for already visited.
    padded = np.pad(np.full((rows, columns), Kind.WALL, np.uint8), 2, constant_values=Kind.FLOOR)
    cells, path = bytearray(padded.tobytes()), [2 * width + 2]
    cells[path[0]] = Kind.FLOOR
    while path:
        here = path[-1]
        if fresh := [step for step in (1, -1, width, -width) if cells[here + 2 * step] == Kind.WALL.value]:
            step = rng.choice(fresh)
            cells[here + step] = cells[here + 2 * step] = Kind.FLOOR.value
            path.append(here + 2 * step)
        else:
            path.pop()
    grid = np.frombuffer(cells, np.uint8).reshape(padded.shape)[2:-2, 2:-2].copy()
    grid[(rows - 1) // 2 * 2 :, (columns - 1) // 2 * 2 :] = Kind.FLOOR  # on an even side the corner is off the lattice
    return World(name="Maze", grid=_with_ends(grid), gamma=1, rewards=Rewards(step=-1, goal=-1))


def rooms(rows: int, columns: int, seed: int = 0) -> World:
    """Rooms of about five by five, with a door in every wall."""
    grid, rng = blank(rows, columns).grid.copy(), np.random.default_rng(seed)

    def walls(length: int) -> list[int]:
        """Where they stand along one side, with the edges first and last."""
        is_long = length > 8
        count = 1 if length <= 4 else max(2, round((length + 1) / 6))  # of rooms
        even = np.linspace(-1, length, count + 1)[1:-1].round().astype(int)
        nudges = rng.integers(-1, 2, len(even))
        return [-1, *(even + nudges if is_long else even).tolist(), length]

    across, down = walls(rows), walls(columns)
    for lines, others, view in ((across, down, grid), (down, across, grid.T)):
        for wall in lines[1:-1]:
            view[wall] = Kind.WALL
            view[wall, [rng.integers(low + 1, high) for low, high in pairwise(others)]] = Kind.FLOOR
    return World(name="Rooms", grid=_with_ends(grid), gamma=0.99, slip=_SIDEWAYS, rewards=Rewards(step=-0.04, goal=10))


def _with_ends(grid: Letters) -> Letters:
    grid[-1, -1], grid[0, 0] = Kind.GOAL, Kind.START
    return grid


GENERATORS: dict[str, Callable[[int, int, int], World]] = {
    "Start and goal": lambda rows, columns, seed: blank(rows, columns),
    "Empty": lambda rows, columns, seed: World.from_map(["." * columns] * rows),
    "Lake": lake,
    "Maze": maze,
    "Rooms": rooms,
}
