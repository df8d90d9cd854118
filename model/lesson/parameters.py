"""The parameters by which a slide may differ from its world."""

from collections.abc import Mapping
from typing import Any

from ..analysis.sweep import title_of, varied
from ..basics.numbers import short
from ..world import AnyWorld
from ..world.sweepable import COINS, Parameter
from ..world.table_terms import GROUP

Parameters = Mapping[str, Any]  # by their keys in a world file, such as "gamma" or "rewards.step"

# These are set whole. One chance of a slip would leave open how the others make room for it.
WHOLE = ("slip", "shaping", "reward_on", "horizon", "max_steps")


def settable(world: AnyWorld) -> list[Parameter[AnyWorld]]:
    """What the coins pay is left out: it is painted, and so belongs to the map."""
    return [each for each in world.sweepable() if each.name != COINS]


def parameters_of(world: AnyWorld) -> dict[str, Any]:
    numbers = {each.name: each.value for each in settable(world) if each.name.partition(".")[0] not in WHOLE}
    return numbers | {name: getattr(world, name) for name in WHOLE if hasattr(world, name)}


def with_parameters(world: AnyWorld, parameters: Parameters) -> AnyWorld:
    present = parameters_of(world)
    for name, value in parameters.items():
        if name not in present or value != present[name]:
            is_whole = name in WHOLE and name in present
            world = world.replace(**{name: value}) if is_whole else varied(world, name, value)
    return world


def differences(world: AnyWorld, other: AnyWorld) -> dict[str, Any]:
    """The parameters that the other world has otherwise."""
    own = parameters_of(world)
    return {name: value for name, value in parameters_of(other).items() if name in own and value != own[name]}


def carried_over(live: AnyWorld, before: AnyWorld, after: AnyWorld) -> AnyWorld:
    """A step from one world to the other, made on the live one, which may have been edited since."""
    if live is before:
        return after
    world = with_parameters(live, differences(before, after))
    return world if before.policy == after.policy else world.replace(policy=after.policy)


def short_title_of(name: str) -> str:
    """Also of those that are set whole, which `sweep.title_of` does not know. A slip's chance is just its key."""
    if name.startswith(GROUP):
        return title_of(name)
    group, _, member = name.partition(".")
    titles = {"gamma": "γ", "rewards": f"{member} reward", "reward_on": "reward timing", "max_steps": "step limit"}
    return titles.get(group, member or group)


def in_words(parameters: Parameters) -> str:
    return ", ".join(
        short_title_of(name) if name in WHOLE else f"{short_title_of(name)} = {short(value, 6)}"
        for name, value in parameters.items()
    )
