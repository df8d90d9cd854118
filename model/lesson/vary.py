"""The choices from which each student's worlds are made: a lesson's `vary`."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from ..analysis.sweep import parameters, varied
from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..files.json_in import did_you_mean, in_brief
from ..world import AnyWorld, Slip, as_grid
from ..world.clips import Turn, turned

Choice = float | str  # a parameter's value, or the name of a turn
Chosen = Mapping[str, Choice]  # one for each name that a world varies
Choices = Mapping[str, tuple[Choice, ...]]  # by the names that `sweep` takes, and "turn"
Vary = Mapping[str, Choices]  # by world

MOST_CHOICES = 1000  # for one parameter, or for the chances of a slip together
TURN = "turn"


class Orientation(NamedTuple):
    title: str
    turns: tuple[Turn, ...]


ORIENTATIONS = {
    "none": Orientation("as drawn", ()),
    "mirror": Orientation("mirrored left to right", (Turn.MIRROR,)),
    "flip": Orientation("flipped top to bottom", (Turn.FLIP,)),
    "half": Orientation("half a turn", (Turn.MIRROR, Turn.FLIP)),
    "clockwise": Orientation("turned clockwise", (Turn.CLOCKWISE,)),
    "anticlockwise": Orientation("turned anticlockwise", (Turn.ANTICLOCKWISE,)),
    "clockwise-mirror": Orientation("clockwise, then mirrored", (Turn.CLOCKWISE, Turn.MIRROR)),
    "anticlockwise-mirror": Orientation("anticlockwise, then mirrored", (Turn.ANTICLOCKWISE, Turn.MIRROR)),
}


def names_to_vary(world: AnyWorld) -> list[str]:
    return [*parameters(world), *([TURN] if world.directions else [])]


def orientations_for(world: AnyWorld) -> list[str]:
    """A world with two moves takes no quarter turn."""
    return [name for name, each in ORIENTATIONS.items() if all(turn.suits(world) for turn in each.turns)]


def is_of_slip(name: str) -> bool:
    return name.startswith("slip.")


def turns_in(chosen: Chosen) -> tuple[Turn, ...]:
    return ORIENTATIONS[str(chosen.get(TURN, "none"))].turns


def slip_with(slip: Slip, chosen: Chosen) -> Slip:
    chances = {name.removeprefix("slip."): value for name, value in chosen.items() if is_of_slip(name)}
    return slip.with_chances(chances) if chances else slip


def with_choices(world: AnyWorld, chosen: Chosen) -> AnyWorld:
    """The parameters are set first, so a mirrored map also mirrors the slip that was chosen."""
    for name, value in chosen.items():
        if not (isinstance(value, str) or is_of_slip(name)):
            world = varied(world, name, value)
    if (grid := as_grid(world)) is None:
        return world
    grid = grid.replace(slip=slip_with(grid.slip, chosen))
    for turn in turns_in(chosen):
        grid = turned(grid, turn)
    return grid


def checked_choices(choices: Mapping[str, Sequence[Any]], world: AnyWorld) -> Choices:
    """Raise unless the world can take every combination of them."""
    small, names = world.in_miniature(), names_to_vary(world)
    for name, values in choices.items():
        if name not in names:
            hint = did_you_mean(name, names) or f"; choose from {', '.join(names)}"
            raise InputError(
                "a table has no map to turn" if name == TURN else f"it has no parameter {quoted(name)}{hint}"
            )
        if not 1 <= len(values) <= MOST_CHOICES:
            raise InputError(f"{name}: list from 1 to {MOST_CHOICES:,} choices, not {len(values):,}")
        for value in values:
            _check_choice(small, name, value)
    chances = {name: values for name, values in choices.items() if is_of_slip(name)}
    if len(chances) > 1:
        if (count := prod(map(len, chances.values()))) > MOST_CHOICES:
            raise InputError(f"the chances of the slip make {count:,} slips, past the limit of {MOST_CHOICES:,}")
        for extreme in (min, max):
            with_choices(small, {name: extreme(values) for name, values in chances.items()})
    return {name: tuple(values) for name, values in choices.items()}


def _check_choice(world: AnyWorld, name: str, value: Any) -> None:
    if name == TURN:
        if not isinstance(value, str) or value not in ORIENTATIONS:
            raise InputError(f"there is no turn {in_brief(value)}; choose from {', '.join(ORIENTATIONS)}")
        if value not in (suitable := orientations_for(world)):
            raise InputError(
                f"a world with two moves cannot take the turn {quoted(value)}; choose from {', '.join(suitable)}"
            )
    elif isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise InputError(f"{name}: each choice should be a number, not {in_brief(value)}")
    else:
        varied(world, name, value)


def still_fitting(choices: Choices, world: AnyWorld) -> Choices:
    """After an edit, which may have taken a parameter away, as turning shaping off does, or the quarter turns."""
    names, suitable = names_to_vary(world), orientations_for(world)
    if TURN in choices:
        choices = {**choices, TURN: tuple(turn for turn in choices[TURN] if turn in suitable)}
    return {name: values for name, values in choices.items() if name in names and values}
