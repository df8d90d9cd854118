"""How those fields of a `View` that JSON has no type for are written. Each is an annotation for pydantic."""

import json
from collections.abc import Callable
from enum import Enum
from typing import Any

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..files.json_in import world_from_dict
from ..files.json_out import world_to_json
from ..learning import DEFAULT_ALGORITHM, Settings, algorithm_named
from ..picture.scene import FILLS, Overlay
from ..world import PolicyChoice


def _converted(shape: core_schema.CoreSchema, read: Callable[[Any], Any], write: Callable[[Any], Any]) -> Any:
    writer = core_schema.plain_serializer_function_ser_schema(write)
    return GetPydanticSchema(lambda *_: core_schema.no_info_after_validator_function(read, shape, serialization=writer))


def _name_of(member: Enum) -> str:
    return member.name.lower().replace("_", "-")


def _member_named(choices: type[Enum], name: str) -> Any:
    members = {_name_of(member): member for member in choices}
    if name not in members:
        raise InputError(f"there is no {quoted(name)}; choose from {', '.join(members)}")
    return members[name]


def by_name(choices: type[Enum]) -> Any:
    return _converted(core_schema.str_schema(), lambda name: _member_named(choices, name), _name_of)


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
    for name, number in numbers.items():
        if not isinstance(number, int | float | None):
            raise InputError(f"{name} is {quoted(number)}; it must be a number")
    return Settings(algorithm, **numbers)


def _write_learner(settings: Settings) -> dict[str, Any]:
    return {"algorithm": settings.algorithm.name, **settings.values}


AS_LEARNER = _converted(core_schema.dict_schema(core_schema.str_schema()), _read_learner, _write_learner)
AS_OVERLAY_NAMES = _converted(
    core_schema.list_schema(core_schema.str_schema()), _read_overlays, lambda overlays: list(map(_name_of, overlays))
)
AS_POLICY_NAME = _converted(core_schema.str_schema(), PolicyChoice.parse, str)
AS_WORLD_FILE = _converted(core_schema.dict_schema(), world_from_dict, lambda world: json.loads(world_to_json(world)))
