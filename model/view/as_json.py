"""How those fields of a `View` that JSON has no type for are written. Each is an annotation for pydantic."""

import json
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..files.json_in import in_brief, world_from_dict
from ..files.json_out import world_to_json
from ..files.schema import as_whole
from ..learning import DEFAULT_ALGORITHM, Preference, Settings, algorithm_named
from ..learning.registry import all_algorithms, all_settings
from ..picture.scene import FILLS, Overlay
from ..world import PolicyChoice


def _converted(
    shape: core_schema.CoreSchema,
    read: Callable[[Any], Any],
    write: Callable[[Any], Any],
    published: Callable[[], dict[str, Any]] = dict,
) -> Any:
    """`published` adds to the JSON Schema what `read` enforces."""
    writer = core_schema.plain_serializer_function_ser_schema(write)
    return GetPydanticSchema(
        lambda *_: core_schema.no_info_after_validator_function(read, shape, serialization=writer),
        lambda schema, plain: plain(schema) | published(),
    )


def _name_of(member: Enum) -> str:
    return member.name.lower().replace("_", "-")


def _member_named(choices: type[Enum], name: str) -> Any:
    members = {_name_of(member): member for member in choices}
    if name not in members:
        raise InputError(f"there is no {quoted(name)}; choose from {', '.join(members)}")
    return members[name]


def by_name(choices: type[Enum]) -> Any:
    return _converted(core_schema.str_schema(), partial(_member_named, choices), _name_of, partial(_one_of, choices))


def _one_of(choices: type[Enum]) -> dict[str, Any]:
    return {"enum": list(map(_name_of, choices))}


def _read_overlays(names: list[str]) -> Overlay:
    overlays = Overlay(0)
    for name in names:
        overlays |= _member_named(Overlay, name)
    if len(overlays & FILLS) > 1:
        raise InputError(f"only one of {', '.join(map(_name_of, overlays & FILLS))} can fill the cells")
    return overlays


def _read_learner(keys: dict[str, Any]) -> Settings:
    numbers = dict(keys)
    algorithm = algorithm_named(numbers.pop("algorithm", DEFAULT_ALGORITHM))
    preferences = _read_preferences(numbers.pop("preferences", []))
    cell_only = numbers.pop("cell_only", False)
    for name, number in numbers.items():
        if isinstance(number, bool) or not (
            number is None or (isinstance(number, int | float) and abs(number) < 1e300)
        ):
            raise InputError(f"{quoted(name)} is {in_brief(number)}; it must be a number")
    whole = {setting.name for setting in algorithm.accepted_settings if setting.whole}
    numbers |= {name: as_whole(numbers[name]) for name in whole & numbers.keys()}
    return Settings(algorithm, **numbers).preferring(preferences).seeing_only_its_cell(cell_only)


def _read_preferences(listed: Any) -> list[Preference]:
    if not isinstance(listed, list):
        raise InputError(f'"preferences" is {in_brief(listed)}; it must be a list')
    preferences = []
    for keys in listed:
        match keys:
            case {"at": str() | [int(), int()] as at, "action": str(action), "theta": int() | float() as theta, **rest}:
                if not rest and not isinstance(theta, bool):
                    preferences.append(Preference(at if isinstance(at, str) else (at[0], at[1]), action, theta))
                    continue
        example = '{"at": [0, 0], "action": "up", "theta": 1}'
        raise InputError(f'"preferences" has {in_brief(keys)}; each must be like {example}')
    return preferences


def _write_learner(settings: Settings) -> dict[str, Any]:
    keys = {"algorithm": settings.algorithm.name, **settings.values}
    if settings.preferences:
        keys["preferences"] = [each._asdict() for each in settings.preferences]
    if settings.cell_only:
        keys["cell_only"] = True
    return keys


def _learner_keys() -> dict[str, Any]:
    keys: dict[str, Any] = {"algorithm": {"enum": [algorithm.name for algorithm in all_algorithms()]}}
    for setting in all_settings():
        low, high = setting.bounds
        keys[setting.name] = {
            "type": ["integer" if setting.whole else "number", "null"],
            "minimum": low,
            "maximum": high,
        }
    parts = {"at": {"type": ["array", "string"]}, "action": {"type": "string"}, "theta": {"type": "number"}}
    preference = {"properties": parts, "required": list(parts), "additionalProperties": False}
    keys["preferences"] = {"type": "array", "items": preference}
    keys["cell_only"] = {"type": "boolean"}
    return {"properties": keys, "additionalProperties": False}


AS_LEARNER = _converted(core_schema.dict_schema(core_schema.str_schema()), _read_learner, _write_learner, _learner_keys)
AS_OVERLAY_NAMES = _converted(
    core_schema.list_schema(core_schema.str_schema()),
    _read_overlays,
    lambda overlays: list(map(_name_of, overlays)),
    lambda: {"items": _one_of(Overlay)},
)
AS_POLICY_NAME = _converted(core_schema.str_schema(), PolicyChoice.parse, str)
AS_WORLD_FILE = _converted(core_schema.dict_schema(), world_from_dict, lambda world: json.loads(world_to_json(world)))
