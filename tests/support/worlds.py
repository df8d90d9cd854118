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


def remembering_file(seed, largest=3):
    """With items, a horizon or both; some are box puzzles, and some are tables."""
    rng = random.Random(f"remembering {seed}")
    if seed % 10 == 9:
        return _random_table(rng) | {"horizon": rng.randint(1, 5)}
    file = random_file(rng.random(), largest)
    while sum(map("".join(file["map"]).count, ".SW")) < 3:
        file = random_file(rng.random(), largest + 1)
    if seed % 10 == 8:
        file = _with_boxes(file, rng)
    else:
        file["moves"] = rng.choice([2, 4, 4, 8])
        file["shaping"] = {"kind": rng.choice(["none", "none", "closer", "potential"]), "bonus": rng.choice([1, 0.5])}
    cells = {tuple(entry["at"]): entry for entry in file["cells"]}
    taken = [entry["teleport"]["to"] for entry in cells.values() if "teleport" in entry] + file.get("boxes", [])
    free = [(r, c) for r, row in enumerate(file["map"]) for c, x in enumerate(row) if x in ".W" and [r, c] not in taken]
    if "S" not in "".join(file["map"]):
        free = free[1:]  # somewhere to start
    items = rng.choice([["coin"], ["coin", "coin"], ["key", "door"], ["door", "key", "coin"], ["key", "door"] * 2, []])
    for item, at in zip(items, rng.sample(free, len(free)), strict=False):
        if item != "door" or file["map"][at[0]][at[1]] == ".":
            value = rng.choice(REWARDS) if item == "coin" else rng.choice(["red", "red", "red", "blue"])
            cells[at] = cells.get(at, {"at": list(at)}) | {item: value}
    has_horizon = rng.random() < 0.5 or not (items and free)
    return file | {"cells": list(cells.values())} | ({"horizon": rng.randint(1, 5)} if has_horizon else {})


def _with_boxes(file, rng):
    grid = ["".join(rng.choices(".SGH#W", [14, 1, 0.5, 0.5, 1, 1], k=4)) for _ in range(rng.randint(1, 2))]
    grid[0] = "S.." + grid[0][3]
    floor = [[r, c] for r, row in enumerate(grid) for c, letter in enumerate(row) if letter == "."]
    box, target = rng.sample(floor, 2)
    return file | {"map": grid, "boxes": [box], "targets": [target], "moves": 4, "reward_on": "enter", "cells": []}


def _random_table(rng):
    names = ["a", "b", "c", "d", "out"][rng.randint(0, 3) :]
    transitions = [
        {"from": state, "action": action, "to": to, "p": p, "reward": rng.choice(REWARDS)}
        for state in names[:-1]
        for action in rng.sample(["wait", "work", "gamble"], rng.randint(1, 3))
        for chances in [rng.choice([[1], [0.5, 0.5], ["1/3", "2/3"]])]
        for to, p in zip(rng.sample(names, len(chances)), chances, strict=True)
    ]
    start = rng.choice([{}, {"start": {names[0]: 1}}, {"start": {transitions[0]["to"]: 1, names[0]: 3}}])
    return {"version": 1, "transitions": transitions, "gamma": rng.choice(GAMMAS), **start}


def world(rows, **keys):
    from gridworld_lab.model.files.json_in import world_from_dict

    return world_from_dict({"version": 1, "map": rows, **keys})
