"""Gridworld Lab without its window. docs/python.md is the guide."""

from .errors import AccuracyError, InputError
from .files.opening import load, save
from .solution import Solution, solve
from .world import Cell, Kind, Rewards, Slip, TableWorld, Teleport, World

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
    "load",
    "save",
    "solve",
]
