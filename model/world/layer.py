"""A layer: all the states in which the agent has taken the same things, and has as many steps left."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import index

from ..basics.errors import InputError
from ..basics.numbers import counted, quoted
from . import AnyWorld, as_grid
from .cells import COLOURS, Item
from .geometry import Position, positions

_MOST_NAMED_COINS = 3


@dataclass(frozen=True)
class Layer:
    """It goes by meaning and not by number, so it outlasts an edit and can be saved. `Layer()` is the beginning."""

    keys: tuple[str, ...] = ()  # the colours that are held
    coins: tuple[Position, ...] = ()  # where those lay that have been taken
    steps_left: int | None = None  # `None` for all of them

    def __post_init__(self) -> None:
        for colour in self.keys:
            if colour not in COLOURS:
                raise InputError(f"there is no {quoted(colour)} key; the colours are {', '.join(COLOURS)}")
        if self.steps_left is not None and self.steps_left < 0:
            raise InputError(f"the steps left are {self.steps_left}; they must be 0 or more")
        # In one order, so that layers which mean the same are equal.
        object.__setattr__(self, "keys", tuple(colour for colour in COLOURS if colour in self.keys))
        object.__setattr__(self, "coins", tuple(sorted(set(self.coins))))

    @classmethod
    def of(cls, keys: Iterable[str] | str, coins: Iterable[Position], steps_left: int | None) -> "Layer":
        """From whatever a caller in Python gives."""
        try:
            places = tuple((index(row), index(column)) for row, column in coins)
            colours = (keys,) if isinstance(keys, str) else tuple(keys)
            steps = None if steps_left is None else index(steps_left)
        except (TypeError, ValueError):
            raise InputError('a layer is like keys=["red"], coins=[(0, 3)], steps_left=4') from None
        return cls(colours, places, steps)

    @property
    def holds_something(self) -> bool:
        return bool(self.keys or self.coins)

    def has_used(self, item: Item, at: Position) -> bool:
        """Whether the coin or key of this cell is taken, or its door open."""
        return item.colour in self.keys or at in self.coins

    @property
    def at_any_time(self) -> "Layer":
        """What is held, for comparing layers by that alone."""
        return replace(self, steps_left=None)

    def steps_in(self, world: AnyWorld) -> int | None:
        """How many are left; `None` if the world has no horizon."""
        return world.horizon if self.steps_left is None else self.steps_left

    def with_key(self, colour: str, held: bool) -> "Layer":
        return replace(self, keys=(*self.keys, colour) if held else tuple(set(self.keys) - {colour}))

    def with_coin(self, at: Position, taken: bool) -> "Layer":
        return replace(self, coins=(*self.coins, at) if taken else tuple(set(self.coins) - {at}))

    def fitted_to(self, world: AnyWorld) -> "Layer":
        """Without the keys, coins and steps that the world does not have."""
        if self == BEGINNING:
            return self
        there, steps = everything_in(world), self.steps_left
        return Layer(
            tuple(set(self.keys) & set(there.keys)),
            tuple(set(self.coins) & set(there.coins)),
            steps if steps is not None and world.horizon and steps < world.horizon else None,
        )

    def check(self, world: AnyWorld) -> None:
        """Refuse what `fitted_to` would drop."""
        there = everything_in(world)
        if missing := [colour for colour in self.keys if colour not in there.keys]:
            raise InputError(f"this world has no {missing[0]} key")
        if bare := [at for at in self.coins if at not in there.coins]:
            raise InputError(f"this world has no coin at row {bare[0][0]}, column {bare[0][1]}")
        if self.steps_left is not None and world.horizon is None:
            raise InputError("this world has no horizon, so it does not count the steps left")
        if self.steps_left is not None and world.horizon and self.steps_left > world.horizon:
            raise InputError(f"{self.steps_left:,} steps cannot be left, since the horizon is {world.horizon:,}")

    def in_words(self, world: AnyWorld) -> str:
        """Such as "red key held, coin (0, 3) taken, 4 steps left". Empty for a world that has only one layer."""
        parts = [self.held_in_words(world)]
        if (steps := self.steps_in(world)) is not None:
            parts.append(f"{counted(steps, 'step')} left")
        return ", ".join(filter(None, parts))

    def title(self, world: AnyWorld) -> str:
        words = self.in_words(world)
        return words[:1].upper() + words[1:]

    def held_in_words(self, world: AnyWorld) -> str:
        there, parts = everything_in(world), []
        if self.keys:
            parts.append(f"{_listed(self.keys)} {'key' if len(self.keys) == 1 else 'keys'} held")
        if 0 < len(self.coins) <= _MOST_NAMED_COINS and (names := _own_names(self.coins, there.coins, world)):
            parts.append(f"{_listed(names)} taken")
        elif len(self.coins) > 1 and self.coins == there.coins:
            parts.append("both coins taken" if len(self.coins) == 2 else f"all {len(self.coins):,} coins taken")
        elif len(self.coins) > _MOST_NAMED_COINS:
            parts.append(f"{len(self.coins):,} of {len(there.coins):,} coins taken")
        elif self.coins:
            noun = "coin" if len(self.coins) == 1 else "coins"
            parts.append(f"{noun} {_listed(map(world.label, self.coins))} taken")
        return ", ".join(parts) or ("nothing taken" if there.holds_something else "")


BEGINNING = Layer()


def everything_in(world: AnyWorld) -> Layer:
    """The layer with every key and coin of the world taken."""
    if (grid := as_grid(world)) is None:
        return BEGINNING
    entries = grid.cells.columns
    keys = tuple(COLOURS[colour] for colour in set(entries.colour[entries.has["key"]].tolist()))
    return Layer(keys, tuple(positions(entries.at[entries.has["coin"]])))


def has_layers(world: AnyWorld) -> bool:
    """Whether there is more than one to choose from."""
    grid = as_grid(world)
    return world.horizon is not None or (grid is not None and (grid.cells.uses("key") or grid.cells.uses("coin")))


def _own_names(coins: tuple[Position, ...], among: tuple[Position, ...], world: AnyWorld) -> list[str]:
    """Such as "milk" and "jam". It is empty unless each has a name that no other coin has."""
    grid = as_grid(world)
    names = [grid.cells.at(at).name or "" for at in coins if grid and at in among]
    if grid is None or len(names) < len(coins) or not all(names):
        return []
    in_use = [grid.cells.at(at).name for at in among]
    return names if all(in_use.count(name) == 1 for name in names) else []


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
