"""Fits the blocks that were read to a world: which entry is for which state and action."""

from .columns import Reading
from .fitter import Fitter, WrongShape

__all__ = ["Fitter", "Reading", "WrongShape"]
