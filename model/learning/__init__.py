"""Learners that see only sampled steps of a finite MDP."""

from .learner import Algorithm, Learner, Settings, Task, Update
from .training import Training, train

__all__ = ["Algorithm", "Learner", "Settings", "Task", "Training", "Update", "train"]
