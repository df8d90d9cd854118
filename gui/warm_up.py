"""Load, while the user looks at the first world, what would otherwise make its first use wait."""

import importlib

from ..model import learn, load, make, solve
from ..model.analysis.statistics import running_mean
from ..model.analysis.study import study
from ..model.basics.progress import Progress


def warm_up(progress: Progress) -> None:
    """For a worker thread. On a first run this also compiles, and later runs find that in the cache."""
    looping = make(["S.W.G", "#H#.."], gamma=1, slip={"forward": 0.8, "left": 0.2}, rewards={"water": 1})
    remembering = make(["S..G"], slip={"forward": 0.8, "left": 0.2}, cells=[{"at": [0, 1], "coin": 1}])
    for step in (
        lambda: solve(looping),
        lambda: study(remembering, progress),
        lambda: study(remembering.replace(horizon=3), progress),
        lambda: solve(make(["S.#.", "..#G"], gamma=1), "uniform", sweeps=2),
        lambda: solve(make(["S.#.", "..#G"], gamma=1)),
        lambda: importlib.import_module("pyqtgraph"),
        lambda: running_mean(learn(looping, episodes=2).mean_returns),
        lambda: importlib.import_module("scipy.ndimage"),
        lambda: study(load("maximisation-bias").replace(horizon=3), progress),
    ):
        progress(0.0)
        step()
