"""Seeded families of worlds. The solver was tuned on lake, rooms and maze with other random layouts."""

import numpy as np
from gridworld_lab.model import change, make
from gridworld_lab.model.world.generators import maze

SIDEWAYS = {"forward": 0.8, "left": 0.1, "right": 0.1}
THIRDS = {"forward": "1/3", "left": "1/3", "right": "1/3"}
COSTS = {"step": -0.04, "goal": 10, "hole": -50, "water": -1}
FAMILIES = ("lake", "rooms", "maze")


def scattered(side, shares, seed=7):
    letters = np.random.default_rng(seed).choice(
        [*shares, "."], (side, side), p=[*shares.values(), 1 - sum(shares.values())]
    )
    letters[-2:, -2:], letters[0, 0] = ".", "S"
    letters[-1, -1] = "G"
    return ["".join(row) for row in letters]


def family(name, side, gamma=0.99):
    if name == "lake":
        return make(scattered(side, {"H": 0.05}), gamma=gamma, slip=THIRDS, rewards={"hole": 0})
    rows = maze(side, side, 7).map if name == "maze" else scattered(side, {"#": 0.15, "W": 0.05, "H": 0.005})
    return make(rows, gamma=gamma, slip=SIDEWAYS, rewards=COSTS)


def odd_shapes(side):
    """Worlds of about side × side cells that nothing was tuned on."""
    field = make(scattered(side, {}), gamma=0.99, slip=SIDEWAYS, rewards=COSTS)
    snake = [
        ["." * side, "#" * (side - 1) + ".", "." * side, "." + "#" * (side - 1)][row % 4] for row in range(side | 1)
    ]
    gusts = [{"at": [row, column], "wind": [-1, 0]} for row in range(side) for column in range(3, side - 3, 4)]
    return {
        "open field": field,
        "one long corridor": change(field, map=["S" + snake[0][1:], *snake[1:-1], snake[-1][:-1] + "G"]),
        "no goal": change(field, map=[row.replace("G", ".") for row in scattered(side, {"#": 0.1, "W": 0.1})]),
        "wind": change(field, cells=gusts),
        "cliffs, many starts": change(field, map=scattered(side, {"C": 0.05, "S": 0.2})),
        "king's moves": change(family("rooms", side), moves=8),
    }
