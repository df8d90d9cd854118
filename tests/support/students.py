"""Simulated students. They solve a world's file with the oracle's rules and plain loops, well or with a known mistake,
and write the result as numpy, pandas and people do. They share no code with the product."""

import io
import json
import random
import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

from . import oracle

OURS, LAKE = ("up", "right", "down", "left"), ("left", "down", "right", "up")
ARROWS = dict(zip(OURS, "↑→↓←", strict=True))


def homework(seed):
    """A world as a teacher would set it."""
    rng = random.Random(seed)
    rows, columns = rng.randint(2, 6), rng.randint(3, 6)
    letters = rng.choices(".#HW", [10, 1.5, 1, 0.5], k=rows * columns)
    start, goal, *floor = rng.sample(range(rows * columns), 4)
    for place, letter in zip((start, goal, *floor), "SG..", strict=True):
        letters[place] = letter
    unit = rng.choice([1, 1, 1, 1, 10, 100, 0.001])
    rewards = {"step": rng.choice([0, -0.04, -0.1, -1]), "goal": rng.choice([1, 10]), "hole": rng.choice([0, -1, -10])}
    slips = [
        {"forward": 1},
        {"forward": 0.8, "left": 0.1, "right": 0.1},
        dict.fromkeys(["forward", "left", "right"], "1/3"),
    ]
    return {
        "version": 1,
        "map": ["".join(letters[row * columns : (row + 1) * columns]) for row in range(rows)],
        "gamma": rng.choice([0.7, 0.8, 0.9, 0.9, 0.95, 0.99]),
        "slip": rng.choice(slips),
        "rewards": {name: round(reward * unit, 9) for name, reward in (rewards | {"water": -2}).items()},
        "reward_on": rng.choice(["enter", "enter", "leave"]),
    }


class Work(NamedTuple):
    """Rows × columns, with NaN in the walls."""

    values: np.ndarray
    q: np.ndarray  # with a last axis over `OURS`; NaN in terminal cells too


def value_iteration(file, theta=1e-12, in_place=False, sweeps=None, uniform=False, twice=False):
    file = {"reward_on": "enter"} | file
    table, gamma = oracle.dynamics(file), file["gamma"]
    cells = {cell: index for index, cell in enumerate(table)}
    chance, reward = np.zeros((len(cells), 4, len(cells))), np.zeros((len(cells), 4))
    for cell, actions in table.items():
        for number, action in enumerate(OURS if actions else ()):
            for p, to, r in actions.get(action) or actions["exit"]:
                ends = to is not None and file["map"][to[0]][to[1]] in "GH"
                again = file["rewards"]["goal" if file["map"][to[0]][to[1]] == "G" else "hole"] if twice and ends else 0
                reward[cells[cell], number] += float(p) * (
                    float(r) + again * (gamma if file["reward_on"] == "enter" else 1)
                )
                if to is not None:
                    chance[cells[cell], number, cells[to]] += float(p)
    values, q, combine = np.zeros(len(cells)), np.zeros(reward.shape), np.mean if uniform else np.max
    for _ in range(sweeps or 6000):
        before = values.copy()
        for states in range(len(cells)) if in_place else [slice(None)]:
            q[states] = reward[states] + gamma * chance[states] @ values
            values[states] = combine(q[states], axis=-1)
        if not sweeps and np.abs(values - before).max() < theta:
            break
    else:
        if not sweeps:
            return None
    shape = len(file["map"]), len(file["map"][0])
    work = Work(np.full(shape, np.nan), np.full((*shape, 4), np.nan))
    for cell, index in cells.items():
        work.values[cell] = values[index]
        work.q[cell] = q[index] if "up" in table[cell] else np.nan
    return work


def mistaken_work(file, rng):
    """For each mistake, the words that must name it, and what the student gets."""
    gamma = rng.choice([other for other in (0.5, 0.6, 0.75, 0.85, 0.9, 0.97) if other != file["gamma"]])
    sweeps, exact = rng.randint(2, 8), value_iteration(file)
    timing = "leave" if file["reward_on"] == "enter" else "enter"
    return {
        "no discount": value_iteration(file | {"gamma": 1}),
        f"γ = {gamma}": value_iteration(file | {"gamma": gamma}),
        "no slip": value_iteration(file | {"slip": {"forward": 1}}),
        "uniform policy": value_iteration(file, uniform=True),
        "other reward timing": value_iteration(file | {"reward_on": timing}),
        "counted twice": value_iteration(file, twice=True),
        "stopped too early": value_iteration(file, sweeps=sweeps, in_place=rng.random() < 0.5),
        "upside down": Work(*(figures[::-1] for figures in exact)),
        "mirrored": Work(*(figures[:, ::-1] for figures in exact)),
        "transposed": Work(*(figures.swapaxes(0, 1) for figures in exact)),
    }


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def printed(array):
    return np.array2string(array, threshold=sys.maxsize)


def rows_of(array, gap, form=str):
    return "\n".join(gap.join(map(form, row)) for row in array.tolist())


def by_cell(array):
    return {cell: array[cell].tolist() for cell in np.ndindex(array.shape[:2])}


LOG = "".join(f"Iteration {number}: delta = {10.0**-number:g}\n" for number in range(1, 6))

# Each takes rows × columns of numbers or of words.
GRID_FORMS = {
    "print": printed,
    "print, flat": lambda grid: printed(grid.ravel()),
    "repr": lambda grid: f"Out[3]: {grid!r}",
    "print of each row": lambda grid: "\n".join(map(str, grid.tolist())),
    "among a log": lambda grid: f"Homework 2\n{LOG}Result\n{printed(grid)}\nDone in 0.12 s\n",
    "spaces among a log": lambda grid: f"{LOG}\n{rows_of(grid, '  ')}\nConverged after 57 iterations\n",
    "savetxt": lambda grid: written(
        lambda file: np.savetxt(file, grid, "%s" if grid.dtype.kind == "U" else "%.18e", encoding="utf-8")
    ),
    "savetxt, flat": lambda grid: written(lambda file: np.savetxt(file, grid.ravel(), "%s", encoding="utf-8")),
    "csv": lambda grid: rows_of(grid, ","),
    "csv from Windows": lambda grid: (
        rows_of(grid, ";", lambda x: str(x).replace(".", ",")).replace("\n", "\r\n").encode("utf-16")
    ),
    "markdown": lambda grid: "\n".join(f"| {row} |" for row in rows_of(grid, " | ").splitlines()),
    "npy": lambda grid: written(lambda file: np.save(file, grid)),
    "npz": lambda grid: written(lambda file: np.savez(file, grid.ravel())),
    "json": lambda grid: json.dumps({"result": grid.tolist(), "deltas": [1, 0.1], "gamma": 0.9}),
    "dict by cell": lambda grid: str(by_cell(grid)),
    "dict by state": lambda grid: str(dict(enumerate(grid.ravel()))),
    "lines by state": lambda grid: "\n".join(f"State {s}: {x}" for s, x in enumerate(grid.ravel().tolist())),
    "DataFrame.to_csv": lambda grid: pd.DataFrame(grid).to_csv(),
    "DataFrame.to_csv, no index": lambda grid: pd.DataFrame(grid).to_csv(index=False),
    "DataFrame.to_json": lambda grid: pd.DataFrame(grid).to_json(),
    "DataFrame.to_excel": lambda grid: written(pd.DataFrame(grid).to_excel),
    "DataFrame.to_string": lambda grid: pd.DataFrame(grid).to_string(float_format=str),
    "Series.to_csv": lambda grid: pd.Series(grid.ravel()).to_csv(),
    "Series.to_csv by cell": lambda grid: pd.Series(by_cell(grid)).to_csv(),
    "Series.to_json": lambda grid: pd.Series(grid.ravel()).to_json(),
    "Series.to_excel": lambda grid: written(pd.Series(grid.ravel()).to_excel),
    "records": lambda grid: pd.DataFrame(
        [(*at, x) for at, x in by_cell(grid).items()], columns=["row", "col", "x0"]
    ).to_json(orient="records"),
    "array in Python": lambda grid: grid,
    "Series in Python": lambda grid: pd.Series(grid.ravel()),
}
# These lose a transposed grid's shape, or say nothing of which key is the row.
SHAPELESS = {"dict by cell", "Series.to_csv by cell", "records", "DataFrame.to_json"}


def frame(q, order, named=True):
    return pd.DataFrame(q.reshape(-1, 4), columns=order if named else None)


def by_pair(q, actions):
    return {
        (s, action): x
        for s, row in enumerate(q.reshape(-1, 4).tolist())
        for action, x in zip(actions, row, strict=True)
    }


# Each takes rows × columns × actions, and the actions' order.
Q_FORMS = {
    "print": lambda q, order: printed(q.reshape(-1, 4)),
    "print, three axes": lambda q, order: f"Q table:\n{printed(q)}",
    "savetxt": lambda q, order: written(lambda file: np.savetxt(file, q.reshape(-1, 4))),
    "npy": lambda q, order: written(lambda file: np.save(file, q)),
    "npz": lambda q, order: written(lambda file: np.savez_compressed(file, Q=q.reshape(-1, 4), returns=np.ones(9))),
    "list of arrays": lambda q, order: str(list(q.reshape(-1, 4))),
    "dict of arrays": lambda q, order: f"defaultdict(<function <lambda> at 0x7f>, {dict(enumerate(q.reshape(-1, 4)))})",
    "dict by pair": lambda q, order: str(by_pair(q, range(4))),
    "dict by pair, named": lambda q, order: str(by_pair(q, order)),
    "dict by cell and action": lambda q, order: str(
        {(at, a): x for at, row in by_cell(q).items() for a, x in zip(order, row, strict=True)}
    ),
    "dict of dicts": lambda q, order: json.dumps(frame(q, order).to_dict("index")),
    "lines by pair": lambda q, order: "\n".join(f"Q({s}, {a}) = {x}" for (s, a), x in by_pair(q, order).items()),
    "lines by state": lambda q, order: "\n".join(
        f"State {s}: {row}" for s, row in enumerate(q.reshape(-1, 4).tolist())
    ),
    "DataFrame.to_csv": lambda q, order: frame(q, order).to_csv(),
    "DataFrame.to_csv, numbered": lambda q, order: frame(q, order, named=False).to_csv(),
    "DataFrame.to_json": lambda q, order: frame(q, order).to_json(),
    "DataFrame.to_json, numbered": lambda q, order: frame(q, order, named=False).to_json(),
    "DataFrame.to_excel": lambda q, order: written(frame(q, order).to_excel),
    "Series.to_csv by pair": lambda q, order: pd.Series(by_pair(q, order)).to_csv(),
    "Series.to_json by pair": lambda q, order: pd.Series(by_pair(q, range(4))).to_json(),
    "dict in Python": lambda q, order: by_pair(q, range(4)),
    "DataFrame in Python": lambda q, order: frame(q, order),
}
