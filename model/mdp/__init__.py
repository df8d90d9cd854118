"""Worlds as finite MDPs. This package alone knows the rules; everything past it sees only an `MDP`."""

from .finite import MDP, Outcome, Tag
from .problem import Problem, build
from .states import States

__all__ = ["MDP", "Outcome", "Problem", "States", "Tag", "build"]
