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
        "a lake with 25% holes": change(family("lake", side), map=scattered(side, {"H": 0.25})),
    }


def random_table(size, gamma, seed=7):
    """Two actions, each with three random successors. At γ = 1 every step costs, and one in fifty ends the episode."""
    rng, count = np.random.default_rng(seed), size * 2 * 3
    targets = np.where(rng.random(count) < (0.02 if gamma == 1 else 0), size, rng.integers(0, size, count))
    rewards = rng.uniform(-1, 0 if gamma == 1 else 1, count).round(3)
    rows = [
        {"from": f"s{row // 6}", "action": "ab"[row // 3 % 2], "to": f"s{target}", "p": "1/3", "reward": reward}
        for row, (target, reward) in enumerate(zip(targets.tolist(), rewards.tolist(), strict=True))
    ]
    return (
        make(transitions=rows, gamma=gamma, start={"s0": 1}),
        targets.reshape(size, 2, 3),
        rewards.reshape(size, 2, 3),
    )


def remembering():
    """Worlds whose states are more than places."""
    room = ["S.......", "........", "...#....", "........", "....#...", "........", "..#.....", "........"]
    field = make(scattered(10, {}), gamma=0.99, slip=SIDEWAYS, rewards=COSTS)
    coins = [{"at": [1 + number, (3 * number + 2) % 10], "coin": 1} for number in range(8)]
    return {
        "two boxes, 8 × 8": make(
            room, boxes=[[2, 2], [5, 4]], targets=[[1, 6], [6, 6]], gamma=0.99, rewards={"step": -1}
        ),
        "eight coins, 10 × 10": change(field, cells=coins),
        "a horizon of 100, 30 × 30": change(family("rooms", 30), horizon=100),
    }


def lingering():
    """Worlds in which the uniform policy takes very long to end an episode, if it ever does."""
    shapes, large, windy = odd_shapes(100), odd_shapes(300), odd_shapes(50)["wind"]
    field = shapes["open field"]
    headwind = [{"at": [row, column], "wind": [0, -1]} for row in range(99) for column in range(2, 97)]
    gusts = [{"at": list(at), "wind": list(cell.wind)} for at, cell in windy.cells.items()]
    return {
        "a trapped start": make(["SG#S"]),
        "maze 100": family("maze", 100),
        **{f"{name} 100": shapes[name] for name in ("open field", "no goal", "cliffs, many starts")},
        "a teleport 100": change(field, cells=[{"at": [95, 93], "teleport": {"to": [1, 2]}}]),
        "a headwind 100": change(field, cells=headwind),
        "three coins and wind 50": change(windy, cells=gusts + [{"at": [12 * k, 4 * k], "coin": 1} for k in (1, 2, 3)]),
        **{f"{name} 300": large[name] for name in ("wind", "open field")},
    }
