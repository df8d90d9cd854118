"""Many runs of a learner, summed up."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress
from .learner import Estimates, Learner, Settings, Task

_UPDATES_A_CHUNK = 500_000


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """The curves have one entry an episode, over all runs. `learned` is what the first run ended with."""

    settings: Settings
    mean_returns: Floats  # undiscounted
    return_variance: Floats
    mean_errors: Floats
    error_variance: Floats
    steps: int
    learned: Estimates

    def __repr__(self) -> str:
        return f"<Training with {self.settings}: {self.steps:,} steps, last mean return {self.mean_returns[-1]:.6g}>"


def train(task: Task, settings: Settings, progress: Progress) -> Training:
    settings = settings.for_task(task)
    # Welford's running mean and sum of squares, so that memory does not grow with the runs.
    mean, squares, steps = np.zeros((2, settings.episodes)), np.zeros((2, settings.episodes)), 0
    for run in range(settings.runs):
        learner = Learner(task, settings, run)
        while not learner.finished:
            progress((run + learner.episodes_done / settings.episodes) / settings.runs)
            learner.advance(_UPDATES_A_CHUNK)
        if run == 0:
            learned = learner.estimates()
        away = np.array([learner.totals, learner.errors]) - mean
        mean += away / (run + 1)
        squares += away**2 * (run / (run + 1))
        steps += learner.steps
    variance = squares / max(settings.runs - 1, 1)
    return Training(settings, mean[0], variance[0], mean[1], variance[1], steps, learned)
