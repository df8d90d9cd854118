"""Immutable worlds and the pure edits that make one from another."""

from .cells import Cell, Cells, Teleport
from .geometry import DIRECTIONS, EXIT, FROZEN_LAKE_ORDER, GLYPHS, Position
from .grid import World
from .kinds import Kind
from .labels import Labels
from .parameters import Rewards, Shaping, Slip
from .policies import OwnPolicy, PolicyChoice, PolicyKind
from .table import TableWorld
from .table_rows import Transition

AnyWorld = World | TableWorld

__all__ = [
    "DIRECTIONS",
    "EXIT",
    "FROZEN_LAKE_ORDER",
    "GLYPHS",
    "AnyWorld",
    "Cell",
    "Cells",
    "Kind",
    "Labels",
    "OwnPolicy",
    "PolicyChoice",
    "PolicyKind",
    "Position",
    "Rewards",
    "Shaping",
    "Slip",
    "TableWorld",
    "Teleport",
    "Transition",
    "World",
    "as_grid",
    "as_table_world",
]


def as_grid(world: AnyWorld) -> World | None:
    """The world if it has a map, for what only a map allows: painting it, turning it, drawing it as cells."""
    return world if isinstance(world, World) else None


def as_table_world(world: AnyWorld) -> TableWorld | None:
    """The world if it is a table, for what only a table allows."""
    return world if isinstance(world, TableWorld) else None
