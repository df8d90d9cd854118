"""The settings of single cells."""

import math
from collections.abc import Collection, ItemsView, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, Letters
from ..basics.errors import InputError
from ..basics.numbers import quoted, short
from .geometry import Position
from .kinds import GROUND, KINDS, UNOCCUPIED, WALKABLE, Effect, Kind, among
from .limits import MAX_COINS, MAX_SIDE, check_entries, check_reward
from .parameters import Slip

ITEMS = ("coin", "key", "door")  # the settings that put something on a cell, which has room for one
COLOURS = ("red", "blue", "green", "yellow")  # of keys and doors
MARKS = dict(zip(COLOURS, ("triangle", "square", "circle", "star"), strict=True))  # which tell them apart in print


class Item(NamedTuple):
    """A coin with its amount, or a key or door with its colour."""

    kind: str  # one of `ITEMS`
    amount: float = 0
    colour: str = ""

    @classmethod
    def of(cls, kind: str, value: object) -> "Item":
        """From its setting in a cell, such as "key" and "red"."""
        if kind != "coin":
            _check_colour(kind, value)
            return cls(kind, colour=str(value))
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InputError(f"coin is {quoted(value)}; it must be a number")
        check_reward("coin", float(value))
        return cls(kind, float(value))

    @property
    def letter(self) -> str:
        """For a map in plain text."""
        return {"coin": "c", "key": "k", "door": "D"}[self.kind]

    def __str__(self) -> str:
        return f"{self.colour} {self.kind}" if self.colour else f"coin of {short(self.amount)}"


@dataclass(frozen=True, slots=True)
class Teleport:
    to: Position
    reward: float = 0

    def __post_init__(self) -> None:
        check_reward("teleport.reward", self.reward)


@dataclass(frozen=True, slots=True)
class Cell:
    """What is special about one cell. `None` leaves a setting to the world."""

    name: str | None = None
    reward: float | None = None
    slip: Slip | None = None
    wind: Position | None = None
    teleport: Teleport | None = None
    exit: float | None = None
    start_weight: float | None = None
    coin: float | None = None  # paid the first time that the agent stops here
    key: str | None = None  # a colour
    door: str | None = None  # a wall until a key of this colour is held

    def __post_init__(self) -> None:
        if self.reward is not None:
            check_reward("reward", self.reward)
        if self.exit is not None:
            check_reward("exit", self.exit)
        if self.start_weight is not None and not 0 < self.start_weight < math.inf:
            raise InputError(f"start_weight is {self.start_weight:g}; it must be a number above 0")
        if self.coin is not None:
            check_reward("coin", self.coin)
        for name, colour in (("key", self.key), ("door", self.door)):
            if colour is not None:
                _check_colour(name, colour)
        if len(items := [name for name in ITEMS if getattr(self, name) is not None]) > 1:
            raise InputError(f"a cell holds one coin, key or door, and this has a {' and a '.join(items)}")

    @property
    def item(self) -> str | None:
        """Which of `ITEMS` is on the cell."""
        return next((name for name in ITEMS if getattr(self, name) is not None), None)

    @property
    def holds(self) -> Item | None:
        if self.coin is not None:
            return Item("coin", self.coin)
        if self.key:
            return Item("key", colour=self.key)
        return Item("door", colour=self.door) if self.door else None

    def fitted_to(self, kind: Kind) -> "Cell":
        """This cell without the settings that `kind` does not take."""
        return replace(self, **{name: None for name in SETTINGS if name not in TAKES[kind]})


PLAIN = Cell()
SETTINGS = tuple(field.name for field in fields(Cell))


def _settings_taken(kind: Kind) -> tuple[str, ...]:
    if KINDS[kind].effect is Effect.BLOCKS:
        return ()
    taken = ["name", "reward"]
    if kind in WALKABLE:  # these are about the moves from a cell
        taken += ["slip", "wind", "teleport", "exit"]
    if kind is Kind.START:
        taken += ["start_weight"]
    if kind in GROUND:
        taken += ["coin", "key"]
    if kind is Kind.FLOOR:
        taken += ["door"]
    return tuple(taken)


TAKES = {kind: _settings_taken(kind) for kind in Kind}


@dataclass(frozen=True)
class CellColumns:
    """The entries as arrays, one row an entry, with zeros where `has` says that a setting is absent."""

    at: Ints
    has: dict[str, Bools]
    reward: Floats
    slip: Floats
    wind: Ints
    teleport_to: Ints
    teleport_reward: Floats
    exit: Floats
    start_weight: Floats
    coin: Floats
    colour: Ints  # of a key or door: its index in `COLOURS`

    @property
    def has_item(self) -> Bools:
        return self.has["coin"] | self.has["key"] | self.has["door"]


class Cells(Mapping[Position, Cell]):
    """An immutable map from position to settings. Worlds share one until a setting changes."""

    def __init__(self, entries: Mapping[Position, Cell] | None = None) -> None:
        check_entries("cells", len(entries or {}))
        self._entries = {at: cell for at, cell in (entries or {}).items() if cell != PLAIN}

    def __getitem__(self, at: Position) -> Cell:
        return self._entries[at]

    def __iter__(self) -> Iterator[Position]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        return self is other or self._entries == (other._entries if isinstance(other, Cells) else other)

    def __repr__(self) -> str:
        return f"Cells({self._entries})"

    def items(self) -> ItemsView[Position, Cell]:
        return self._entries.items()

    def at(self, position: Position) -> Cell:
        return self._entries.get(position, PLAIN)

    def updated(self, changes: Mapping[Position, Cell]) -> "Cells":
        """These entries with some replaced; `PLAIN` removes one."""
        changes = {at: cell for at, cell in changes.items() if cell != self.at(at)}
        if not changes:
            return self
        result = Cells()
        result._entries = self._entries | changes
        for at, cell in changes.items():
            if cell == PLAIN:
                del result._entries[at]
        check_entries("cells", len(result))
        return result

    def uses(self, setting: str) -> bool:
        return bool(self.columns.has[setting].any())

    @cached_property
    def columns(self) -> CellColumns:
        cells = list(self._entries.values())
        no_teleport = Teleport((0, 0))
        teleports = [cell.teleport or no_teleport for cell in cells]
        return CellColumns(
            at=_pairs(list(self._entries)),
            has={name: np.array([getattr(cell, name) is not None for cell in cells], np.bool_) for name in SETTINGS},
            reward=np.array([cell.reward or 0 for cell in cells], np.float64),
            slip=np.array([c.slip.chances if c.slip else (0.0,) * 5 for c in cells]).reshape(-1, 5),
            wind=_pairs([cell.wind or (0, 0) for cell in cells]),
            teleport_to=_pairs([teleport.to for teleport in teleports]),
            teleport_reward=np.array([teleport.reward for teleport in teleports], np.float64),
            exit=np.array([cell.exit or 0 for cell in cells], np.float64),
            start_weight=np.array([cell.start_weight or 0 for cell in cells], np.float64),
            coin=np.array([cell.coin or 0 for cell in cells], np.float64),
            colour=np.array([COLOURS.index(cell.key or cell.door or COLOURS[0]) for cell in cells], np.int64),
        )

    def check(self, grid: Letters) -> None:
        """Refuse entries that do not fit this grid."""
        if not self:
            return
        columns = self.columns
        off_grid = f"off the {grid.shape[0]} × {grid.shape[1]} grid"
        self._refuse(_outside(columns.at, grid), f"the position is {off_grid}")
        kinds = grid[tuple(columns.at.T)]
        for kind, taken in TAKES.items():
            for name in SETTINGS:
                if name not in taken:
                    self._refuse((kinds == kind) & columns.has[name], f"a {kind.noun} cell takes no {name}")
        self._refuse(_outside(columns.teleport_to, grid), f"the teleport's target is {off_grid}")
        self._refuse(self.stranded(grid), "the teleport's target is a wall or a cliff")
        self._refuse(self.aimed_at_items(grid.shape[1]), "the teleport's target has a coin, a key or a door")
        if (coins := int(np.count_nonzero(columns.has["coin"]))) > MAX_COINS:
            raise InputError(f"cells: there are {coins:,} coins, past the limit of {MAX_COINS:,}")

    def untouched(self, keys: Collection[str], coins: Collection[Position]) -> Bools:
        """Which entries have a coin or key still to take, or a locked door, for an agent that has taken these."""
        columns, cell_number = self.columns, np.array([MAX_SIDE, 1])
        is_taken = np.isin(columns.at @ cell_number, _pairs(list(coins)) @ cell_number)
        is_held = np.isin(columns.colour, [COLOURS.index(colour) for colour in keys])
        return columns.has_item & ~np.where(columns.has["coin"], is_taken, is_held)

    def aimed_at_items(self, width: int) -> Bools:
        """Which entries teleport onto a coin, a key or a door, on a grid of so many columns."""
        columns, cell_number = self.columns, np.array([width, 1])
        items = columns.at[columns.has_item] @ cell_number
        return columns.has["teleport"] & np.isin(columns.teleport_to @ cell_number, items)

    def stranded(self, grid: Letters) -> Bools:
        """Which entries teleport to a cell that cannot be occupied."""
        return self.columns.has["teleport"] & among(grid[tuple(self.columns.teleport_to.T)], UNOCCUPIED)

    def _refuse(self, faulty: Bools, cause: str) -> None:
        if faulty.any():
            raise InputError(f"cells, at {list(list(self)[int(faulty.argmax())])}: {cause}")


def _check_colour(setting: str, colour: object) -> None:
    if colour not in COLOURS:
        raise InputError(f"{setting} is {quoted(colour)}; it must be one of the colours {', '.join(COLOURS)}")


def _pairs(pairs: list[Position]) -> Ints:
    # Anything further than the largest grid acts the same, and this way fits an array.
    reach = 2 * MAX_SIDE
    return np.array(pairs).clip(-reach, reach).astype(np.int64).reshape(-1, 2)


def _outside(positions: Ints, grid: Letters) -> Bools:
    return np.asarray(((positions < 0) | (positions >= grid.shape)).any(axis=1))
