"""Random world files that use every feature of the format."""

import random

SLIPS = [
    {"forward": 1},
    {"forward": 1},
    {"forward": 0.8, "left": 0.1, "right": 0.1},
    {"forward": "1/3", "left": "1/3", "right": "1/3"},
    {"forward": 0.333, "left": 0.333, "right": 0.333},
    {"forward": 0.7, "left": 0.1, "right": 0.1, "back": 0.1},
    {"forward": 0.5, "left": 0.3, "stay": 0.2},
    {"forward": 0.999, "back": 0.001},
    {"left": 0.5, "right": 0.5},
]
# Many zeros and simple numbers, so that loops cancel and actions tie.
REWARDS = [0, 0, 0, 0, 1, -1, -1, 2, -2, 0.1, 0.2, -0.3, -0.04, 10, -10]
GAMMAS = [0, 0.1, 0.5, 0.9, 0.99, 0.999999, 1, 1, 1, 1]


def random_file(seed, largest=4):
    rng = random.Random(seed)
    rows, columns = rng.randint(1, largest), rng.randint(1, largest)
    grid = ["".join(rng.choices(".SGH#WC", [9, 1.5, 1, 1, 2, 1, 0.7], k=columns)) for _ in range(rows)]
    places = [(r, c) for r in range(rows) for c in range(columns)]
    targets = [[r, c] for r, c in places if grid[r][c] not in "#C"]
    richness = rng.choice([0, 0.1, 0.3])
    cells = []
    for r, c in places:
        if grid[r][c] == "#":
            continue
        options = {"reward": rng.choice(REWARDS), "name": rng.choice(["A′", "<b>", '"=1"'])}
        if grid[r][c] in ".SW":
            options |= {
                "slip": rng.choice(SLIPS),
                "wind": [rng.randint(-2, 2), rng.randint(-2, 2)],
                "teleport": {"to": rng.choice(targets), "reward": rng.choice(REWARDS)},
                "exit": rng.choice(REWARDS),
            }
        if grid[r][c] == "S":
            options["start_weight"] = rng.choice([0.5, 2, 3])
        if entry := {key: value for key, value in options.items() if rng.random() < richness}:
            cells.append({"at": [r, c], **entry})
    names = ["step", "goal", "hole", "water", "cliff", "bump"]
    return {
        "version": 1,
        "map": grid,
        "gamma": rng.choice(GAMMAS),
        "slip": rng.choice(SLIPS),
        "rewards": {name: rng.choice(REWARDS) for name in names if rng.random() < 0.5},
        "reward_on": rng.choice(["enter", "leave"]),
        "moves": rng.choice([4, 4, 8]),
        "max_steps": rng.choice([5, 50, 1000]),
        "cells": cells,
    }


def world(rows, **keys):
    from gridworld_lab.model.files.json_in import world_from_dict

    return world_from_dict({"version": 1, "map": rows, **keys})
