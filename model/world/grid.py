"""The gridworld."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal, Self

import numpy as np

from ..basics.arrays import Ints, Letters
from ..basics.errors import InputError, located
from ..basics.numbers import counted, quoted
from .base import BaseWorld
from .cells import Cell, Cells
from .chances import exact
from .geometry import GLYPHS, MOVES, Position
from .kinds import CLIFFS, GROUND, REWARD_NAMES, REWARDS, WALKABLE, Kind, effects_of
from .labels import Labels
from .letters import checked_grid, grid_from_rows, rows_from_grid
from .limits import MAX_BOXES
from .parameters import NO_SLIP, Rewards, Shaping, Slip
from .policies import UNSET, OwnPolicy, PolicyChoice, StateKey
from .sweepable import COINS, Parameter, Quantity

STANDS_ON = {"boxes": GROUND, "targets": WALKABLE}
_TIMINGS = ("enter", "leave")
_TYPES = {
    "slip": Slip,
    "rewards": Rewards,
    "cells": Cells,
    "labels": Labels,
    "shaping": Shaping,
    "boxes": tuple,
    "targets": tuple,
}
_ARROWS = "".join(GLYPHS.values()) + UNSET
_UNKNOWN_ARROW = re.compile(f"[^{_ARROWS}]")


@dataclass(frozen=True, kw_only=True, eq=False)
class World(BaseWorld):
    """An immutable gridworld. Every instance is valid: anything else raises `InputError`."""

    place_noun = "cell"

    grid: Letters  # rows × columns of `Kind`
    slip: Slip = NO_SLIP
    rewards: Rewards = field(default_factory=Rewards)
    reward_on: Literal["enter", "leave"] = "enter"
    moves: Literal[2, 4, 8] = 4
    cells: Cells = field(default_factory=Cells)
    labels: Labels = Labels.ROW_COLUMN
    shaping: Shaping = field(default_factory=Shaping)
    boxes: tuple[Position, ...] = ()
    targets: tuple[Position, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "grid", checked_grid(self.grid))
        if self.reward_on not in _TIMINGS:
            raise InputError(f'reward_on is {quoted(self.reward_on)}; it must be "enter" or "leave"')
        if self.moves not in MOVES:
            raise InputError(f"moves is {self.moves}; it must be 2, 4 or 8")
        for name, wanted in _TYPES.items():
            if not isinstance(getattr(self, name), wanted):
                raise InputError(f"{name} must be a {wanted.__name__}; `change` takes the plain values of a world file")
        self.cells.check(self.grid)
        if self.boxes or self.targets:
            self._check_puzzle()
        for own in self.policies:
            self._check_policy(own)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickling and deep copying skip `__post_init__`, and would leave the grid writable."""
        vars(self).update(state, grid=checked_grid(state["grid"]))

    @classmethod
    def from_map(cls, rows: Sequence[str], **settings: Any) -> "World":
        return cls(grid=grid_from_rows(rows), **settings)

    @property
    def map(self) -> list[str]:
        return rows_from_grid(self.grid)

    @property
    def shape(self) -> Position:
        return self.grid.shape[0], self.grid.shape[1]

    @cached_property
    def effects(self) -> Letters:
        """Rows × columns of `Effect`."""
        return effects_of(self.grid)

    @property
    def size_text(self) -> str:
        rows, columns = self.shape
        return f"{rows} × {columns}"

    @property
    def _state_space(self) -> object:
        return self.shape, self.boxes

    @property
    def has_items(self) -> bool:
        """Whether there is a coin, a key or a door."""
        return bool(self.cells.columns.has_item.any())

    @property
    def remembers(self) -> bool:
        return super().remembers or bool(self.boxes) or self.has_items

    @property
    def directions(self) -> tuple[str, ...]:
        return MOVES[self.moves]

    @property
    def glyphs(self) -> Mapping[str, str]:
        return GLYPHS

    @property
    def blank_arrows(self) -> tuple[str, ...]:
        rows, columns = self.shape
        return (UNSET * columns,) * rows

    @property
    def step_reward(self) -> float:
        return self.rewards.step

    def contains(self, at: StateKey) -> bool:
        return not isinstance(at, str) and 0 <= at[0] < self.shape[0] and 0 <= at[1] < self.shape[1]

    def kind(self, at: Position) -> Kind:
        return Kind(int(self.grid[at]))

    def has(self, *kinds: Kind) -> bool:
        """Whether some cell is of one of these kinds."""
        return any((self.grid == kind.value).any() for kind in kinds)

    def uses_reward(self, name: str) -> bool:
        """Whether this one of the `rewards` has been set, or belongs to a kind that is on the map."""
        payers = [kind for kind, paid in REWARD_NAMES.items() if paid == name]
        return self.rewards[name] != REWARDS[name].default or self.has(*payers)

    def reward(self, at: Position) -> float:
        """What this cell pays: its own reward, or that of its kind."""
        own = self.cells.at(at).reward
        return self.rewards.of_kind(self.kind(at)) if own is None else own

    def entries_of(self, laid_out: Any) -> list[Any] | None:
        rows, columns = self.shape
        has_the_rows = isinstance(laid_out, list | tuple) and len(laid_out) == rows
        if has_the_rows and all(isinstance(row, list | tuple) and len(row) == columns for row in laid_out):
            return [entry for row in laid_out for entry in row]
        return None

    @property
    def layout_in_words(self) -> str:
        return f"be {counted(self.shape[0], 'row')} of {self.shape[1]}, like the map"

    def label(self, at: StateKey) -> str:
        """The cell as the user's slides would call it, with its name if it has one."""
        if isinstance(at, str):  # a table's state, which a question or a view may still name
            return at
        label, name = self.labels.cell(at, self.shape), self.cells.at(at).name
        if not name:
            return label
        return f"{name} ({label})" if self.labels.numbers_states else f"{name} {label}"

    def place_names(self) -> dict[str, StateKey]:
        return {name: at for at, cell in self.cells.items() if cell.name for name in (cell.name, self.label(at))}

    @property
    def typed_names(self) -> list[str]:
        return [cell.name for cell in self.cells.values() if cell.name]

    def place_columns(self, places: Ints) -> dict[str, list[Any]]:
        rows, columns = (numbers.tolist() for numbers in divmod(places, self.shape[1]))
        labels = [self.label(at) for at in zip(rows, columns, strict=True)]
        return {"state": places.tolist(), "row": rows, "column": columns, "label": labels}

    def place_arrays(self, places: Ints) -> dict[str, Any]:
        return {"shape": self.shape, "cell": places}

    def by_place(self, laid_out: list[Any]) -> Any:
        return laid_out

    def spread_out(self, entries: Mapping[Any, Any]) -> Any:
        rows: list[list[Any]] = [[None] * self.shape[1] for _ in range(self.shape[0])]
        for (row, column), entry in entries.items():
            rows[row][column] = entry
        return rows

    def outlines(self) -> Iterator[object]:
        turned = (np.rot90(grid, quarters) for grid in (self.grid, self.grid.T) for quarters in range(4))
        return ((grid.shape, grid.tobytes()) for grid in turned)

    def without_slip(self) -> Self:
        cells = Cells({at: replace(cell, slip=None) for at, cell in self.cells.items()})
        return self.replace(slip=NO_SLIP, cells=cells)

    def other_timings(self) -> dict[str, Self]:
        if self.boxes or self.targets:
            return {}
        return {timing: self.replace(reward_on=timing) for timing in _TIMINGS if timing != self.reward_on}

    def in_miniature(self) -> Self:
        boxes, targets = (((0, 1),), ((0, 2),)) if self.boxes or self.targets else ((), ())
        grid = grid_from_rows(["S.."])
        cells = Cells({(0, 2): Cell(coin=self._coin_amount)})
        return self.replace(grid=grid, cells=cells, boxes=boxes, targets=targets, policies=(), policy=PolicyChoice())

    def sweepable(self) -> list[Parameter[Self]]:
        parameters = super().sweepable()
        for name, reward in self.rewards.items():
            parameters.append(Parameter(f"rewards.{name}", Quantity.REWARD, reward, partial(self._with_reward, name)))
        if (amount := self._coin_amount) is not None:
            parameters.append(Parameter(COINS, Quantity.REWARD, amount, self._with_coin_amount))
        # With no chance to move one way, some box may never be pushed, or some coin never taken.
        for name, typed in self.slip.typed.items():
            chance, world_with = float(exact(typed)), partial(self._with_slip, name)
            parameters.append(Parameter(f"slip.{name}", Quantity.CHANCE, chance, world_with, self.remembers))
        if self.shaping.kind != "none":
            parameters.append(Parameter("shaping.bonus", Quantity.REWARD, self.shaping.bonus, self._with_bonus))
        return parameters

    def _with_reward(self, name: str, amount: float) -> Self:
        return self.replace(rewards=self.rewards.with_amount(name, amount))

    @property
    def _coin_amount(self) -> float | None:
        """What each coin pays, if there are some and they all pay the same."""
        amounts = np.unique(self.cells.columns.coin[self.cells.columns.has["coin"]])
        return float(amounts[0]) if len(amounts) == 1 else None

    def _with_coin_amount(self, amount: float) -> Self:
        coins = {at: replace(cell, coin=amount) for at, cell in self.cells.items() if cell.coin is not None}
        return self.replace(cells=self.cells.updated(coins))

    def _with_slip(self, name: str, chance: float) -> Self:
        with located(f"slip.{name}"):
            return self.replace(slip=self.slip.with_chance(name, chance, in_proportion=True))

    def _with_bonus(self, bonus: float) -> Self:
        return self.replace(shaping=replace(self.shaping, bonus=bonus))

    def _check_puzzle(self) -> None:
        features = {
            "cliffs": self.has(*CLIFFS),
            "wind": self.cells.uses("wind"),
            "teleports": self.cells.uses("teleport"),
            "exits": self.cells.uses("exit"),
            "8 moves": self.moves == 8,
            'reward_on "leave"': self.reward_on == "leave",
            "shaping": self.shaping.kind != "none",
        }
        if used := [name for name, is_used in features.items() if is_used]:
            raise InputError(f"a world with boxes or targets cannot have {' or '.join(used)}")
        for key, places in (("boxes", self.boxes), ("targets", self.targets)):
            if len(places) > MAX_BOXES:
                raise InputError(f"{key} has {len(places):,} entries, past the limit of {MAX_BOXES}")
            for index, at in enumerate(places):
                if not self.contains(at):
                    raise InputError(f"{key}[{index}]: {list(at)} is off the grid")
                if self.kind(at) not in STANDS_ON[key]:
                    raise InputError(f"{key}[{index}]: {list(at)} is a {self.kind(at).noun} cell")
                if key == "boxes" and (item := self.cells.at(at).item):
                    raise InputError(f"{key}[{index}]: {list(at)} has a {item}")
                if at in places[:index]:
                    raise InputError(f"{key}[{index}]: {list(at)} is listed twice")

    def _check_policy(self, own: OwnPolicy) -> None:
        place = f"policy {quoted(own.name)}"
        rows, columns = self.shape
        if own.arrows and (len(own.arrows) != rows or any(len(row) != columns for row in own.arrows)):
            raise InputError(f"{place}: arrows must be {rows} rows of {columns}, like the map")
        for index, row in enumerate(own.arrows):
            if unknown := _UNKNOWN_ARROW.search(row):
                raise InputError(
                    f"{place}: arrows row {index}, column {unknown.start()}: unknown arrow "
                    f"{quoted(unknown.group())}; the arrows are {' '.join(_ARROWS)}"
                )
        for at, chances in own.listed.needing_a_check(self.shape).items():
            if not self.contains(at):
                raise InputError(f"{place}: {quoted(at)} is not a position on the {rows} × {columns} grid")
            if strangers := chances.keys() - GLYPHS.keys():
                raise InputError(f"{place} at {list(at)}: unknown action {quoted(min(strangers))}")
