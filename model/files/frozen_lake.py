"""The arguments of Gymnasium's FrozenLake, where a map was pasted with the call that makes it."""

import re
from fractions import Fraction

from ..basics.errors import InputError, located
from ..basics.numbers import parse_number, quoted
from ..world import Rewards, Slip, World
from ..world.chances import as_typed
from ..world.edits import Edited
from ..world.parameters import NO_SLIP

ARGUMENTS = ("is_slippery", "success_rate", "reward_schedule", "max_episode_steps")
_SWITCH = {"true": True, "1": True, "false": False, "0": False}

Arguments = dict[str, str]  # each as it was written


def as_frozen_lake(world: World, arguments: Arguments) -> Edited:
    """The world with the slip, rewards and step limit that FrozenLake would have."""
    slippery, success, schedule, limit = map(arguments.get, ARGUMENTS)
    if slippery is not None and slippery.lower() not in _SWITCH:
        raise InputError(f"is_slippery: {quoted(slippery)} must be written out as True or False")
    slip, slip_words = NO_SLIP, "none, as is_slippery is False"
    if slippery is None or _SWITCH[slippery.lower()]:
        with located("success_rate"):
            forward = parse_number(success) if success else Fraction(1, 3)
            slip = Slip(as_typed(forward), as_typed((1 - forward) / 2), as_typed((1 - forward) / 2))
        slip_words = f"{slip.forward} as intended" if success else "thirds"
    with located("reward_schedule"):
        amounts = [float(parse_number(part)) for part in (schedule or "1,0,0").strip("()[], \n").split(",")]
        if len(amounts) != 3:
            raise InputError("it needs three numbers, for the goal, a hole and a frozen cell")
        rewards = Rewards(goal=amounts[0], hole=amounts[1], step=amounts[2])
    world = world.replace(slip=slip, rewards=rewards)
    with located("max_episode_steps"):
        if limit not in (None, "None", "-1"):
            world = world.replace(max_steps=int(parse_number(str(limit).replace("_", ""))))
    paid = f"goal {rewards.goal:g}, hole {rewards.hole:g}" + (f", step {rewards.step:g}" if rewards.step else "")
    return Edited(world, f"It has FrozenLake's slip ({slip_words}) and rewards ({paid}).")


def mentioned_arguments(text: str) -> Arguments:
    """Where there is no call to read: the arguments in a title, in variables or in a dictionary."""
    arguments = {}
    for name in ARGUMENTS:
        if name not in text:
            continue
        found = re.findall(rf"""\b{name}["']?\s*[=:]\s*(\([^()]*\)|\[[^\[\]]*\]|[^,;)}}#\n]+)""", text)
        values = list(dict.fromkeys(value.strip() for value in found if value.strip() != name))
        if len(values) > 1:
            raise InputError(f"{name} is given as both {quoted(values[0])} and {quoted(values[1])}; keep only one")
        if found:
            arguments[name] = values[0] if values else name
    return arguments
