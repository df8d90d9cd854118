"""Finds the arrays in a file. It knows nothing of worlds: a `Finds` says which arrays make sense."""

from .block import Block
from .finds import Finds
from .formats import search

__all__ = ["Block", "Finds", "search"]
