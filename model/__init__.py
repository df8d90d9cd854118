"""Gridworld Lab without its window. docs/python.md is the guide."""

from .analysis.sweep import sweep
from .api import (
    change,
    check,
    compare,
    estimate,
    evaluate,
    learn,
    make,
    paint,
    rollout,
    sample,
    save_trajectories,
    show,
    solve,
    state_distribution,
    tune,
)
from .basics.errors import AccuracyError, InputError
from .files.gym_tables import from_gymnasium
from .files.opening import load, save
from .notebook import show_in_notebooks
from .policies.solution import Solution
from .world import Cell, Kind, Rewards, Slip, TableWorld, Teleport, World

show_in_notebooks()

__all__ = [
    "AccuracyError",
    "Cell",
    "InputError",
    "Kind",
    "Rewards",
    "Slip",
    "Solution",
    "TableWorld",
    "Teleport",
    "World",
    "change",
    "check",
    "compare",
    "estimate",
    "evaluate",
    "from_gymnasium",
    "learn",
    "load",
    "make",
    "paint",
    "rollout",
    "sample",
    "save",
    "save_trajectories",
    "show",
    "solve",
    "state_distribution",
    "sweep",
    "tune",
]
