"""The difference between two worlds, small enough to keep a thousand of for undo."""

import zlib
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..basics.arrays import Letters
from .base import BaseWorld, SomeWorld
from .cells import Cell, Cells
from .geometry import Position


@dataclass(frozen=True)
class _GridChange:
    shape: Position
    packed: bytes  # the new grid XOR the old, which is mostly zeros; or the new grid, if its shape is new

    @classmethod
    def between(cls, old: Letters, new: Letters) -> "_GridChange":
        difference = new ^ old if old.shape == new.shape else new
        return cls((new.shape[0], new.shape[1]), zlib.compress(difference.tobytes(), 1))

    def applied_to(self, old: Letters) -> Letters:
        difference = np.frombuffer(zlib.decompress(self.packed), np.uint8).reshape(self.shape)
        return difference ^ old if old.shape == self.shape else difference


@dataclass(frozen=True)
class _CellsChange:
    entries: dict[Position, Cell]

    @classmethod
    def between(cls, old: Cells, new: Cells) -> "_CellsChange":
        changed = [at for at, cell in new.items() if cell is not old.at(at)]
        return cls({at: new.at(at) for at in [*changed, *(set(old) - set(new))]})

    def applied_to(self, old: Cells) -> Cells:
        return old.updated(self.entries)


@dataclass(frozen=True)
class Patch:
    """What turns one world into another of the same kind."""

    changes: dict[str, Any]

    @classmethod
    def between(cls, old: BaseWorld, new: BaseWorld) -> "Patch":
        changes: dict[str, Any] = {}
        for name in (field.name for field in fields(new)):
            before, after = getattr(old, name), getattr(new, name)
            if before is after:
                continue
            if isinstance(after, np.ndarray):
                changes[name] = _GridChange.between(before, after)
            elif isinstance(after, Cells):
                changes[name] = _CellsChange.between(before, after)
            else:
                changes[name] = after
        return cls(changes)

    def applied_to(self, world: SomeWorld) -> SomeWorld:
        settings = dict(self.changes)
        for name, change in self.changes.items():
            if isinstance(change, _GridChange | _CellsChange):
                settings[name] = change.applied_to(getattr(world, name))
        return world.replace(**settings)
