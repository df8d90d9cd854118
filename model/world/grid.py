"""The gridworld."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..basics.arrays import Letters
from ..basics.errors import InputError
from ..basics.numbers import quoted
from .base import BaseWorld
from .cells import Cells
from .geometry import GLYPHS, Position
from .kinds import WALKABLE, Kind, grid_from_rows, rows_from_grid
from .labels import Labels
from .limits import MAX_BOXES, check_size
from .parameters import NO_SLIP, Rewards, Shaping, Slip
from .policies import UNSET, OwnPolicy, StateKey

REWARD_NAMES = {
    Kind.FLOOR: "step",
    Kind.START: "step",
    Kind.GOAL: "goal",
    Kind.HOLE: "hole",
    Kind.WATER: "water",
    Kind.CLIFF: "cliff",
}
STANDS_ON = {"boxes": (Kind.FLOOR, Kind.WATER), "targets": WALKABLE}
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
    moves: Literal[4, 8] = 4
    cells: Cells = field(default_factory=Cells)
    labels: Labels = Labels.ROW_COLUMN
    shaping: Shaping = field(default_factory=Shaping)
    boxes: tuple[Position, ...] = ()
    targets: tuple[Position, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_size(*self.shape)
        self.grid.flags.writeable = False
        if self.reward_on not in ("enter", "leave"):
            raise InputError(f'reward_on is {quoted(self.reward_on)}; it must be "enter" or "leave"')
        if self.moves not in (4, 8):
            raise InputError(f"moves is {self.moves}; it must be 4 or 8")
        for name, kind in (("slip", Slip), ("rewards", Rewards), ("cells", Cells), ("shaping", Shaping)):
            if not isinstance(getattr(self, name), kind):
                raise InputError(f"{name} must be a {kind.__name__}; `change` takes the plain values of a world file")
        self.cells.check(self.grid)
        if self.boxes or self.targets:
            self._check_puzzle()
        for own in self.policies:
            self._check_policy(own)

    @classmethod
    def from_map(cls, rows: Sequence[str], **settings: Any) -> "World":
        return cls(grid=grid_from_rows(rows), **settings)

    @property
    def map(self) -> list[str]:
        return rows_from_grid(self.grid)

    @property
    def shape(self) -> Position:
        return self.grid.shape[0], self.grid.shape[1]

    @property
    def size_text(self) -> str:
        rows, columns = self.shape
        return f"{rows} × {columns}"

    def same_states(self, other: BaseWorld) -> bool:
        return isinstance(other, World) and (other.shape, other.boxes) == (self.shape, self.boxes)

    def contains(self, at: StateKey) -> bool:
        return not isinstance(at, str) and 0 <= at[0] < self.shape[0] and 0 <= at[1] < self.shape[1]

    def kind(self, at: Position) -> Kind:
        return Kind(int(self.grid[at]))

    def has(self, kind: Kind) -> bool:
        return bool((self.grid == kind.value).any())

    def reward(self, at: Position) -> float:
        """What this cell pays: its own reward, or that of its kind."""
        own, name = self.cells.at(at).reward, REWARD_NAMES.get(self.kind(at))
        return own if own is not None else getattr(self.rewards, name) if name else 0.0

    def label(self, at: Position) -> str:
        """The cell as the user's slides would call it, with its name if it has one."""
        label, name = self.labels.cell(at, self.shape), self.cells.at(at).name
        if not name:
            return label
        return f"{name} ({label})" if self.labels.numbers_states else f"{name} {label}"

    def _repr_png_(self) -> bytes:
        from ..picture.notebook import png_of

        return png_of(self)

    def _check_puzzle(self) -> None:
        features = {
            "cliffs": self.has(Kind.CLIFF),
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
                if at in places[:index]:
                    raise InputError(f"{key}[{index}]: {list(at)} is listed twice")

    def _check_policy(self, own: OwnPolicy) -> None:
        place = f"policy {quoted(own.name)}"
        rows, columns = self.shape
        if own.arrows and (len(own.arrows), *{len(row) for row in own.arrows}) != self.shape:
            raise InputError(f"{place}: arrows must be {rows} rows of {columns}, like the map")
        for index, row in enumerate(own.arrows):
            if unknown := _UNKNOWN_ARROW.search(row):
                raise InputError(
                    f"{place}: arrows row {index}, column {unknown.start()}: unknown arrow "
                    f"{quoted(unknown.group())}; the arrows are {' '.join(_ARROWS)}"
                )
        for at, chances in own.chances.items():
            if not self.contains(at):
                raise InputError(f"{place}: {quoted(at)} is not a position on the {rows} × {columns} grid")
            if strangers := chances.keys() - GLYPHS.keys():
                raise InputError(f"{place} at {list(at)}: unknown action {quoted(min(strangers))}")
