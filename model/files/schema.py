"""The shape of a world file: its keys and their types. The worlds themselves check what the values mean."""

from functools import cache
from typing import Annotated, Any, Literal, NotRequired

from pydantic import BeforeValidator, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, TypeAdapter, with_config
from pydantic_core import SchemaValidator, core_schema
from typing_extensions import TypedDict

from ..world import Labels
from ..world.kinds import REWARDS
from ..world.limits import MAX_ENTRIES, MAX_POLICIES, MAX_REWARD, MAX_SIDE, MAX_STEPS

VERSION = 1

closed = with_config(ConfigDict(extra="forbid", defer_build=True))


def _published(**bounds: Any) -> Any:
    """Bounds for the JSON Schema alone: the worlds enforce them, with better messages."""
    return Field(json_schema_extra=bounds)


def as_whole(value: object) -> object:
    """Some programs write 3 as 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_position(value: object) -> object:
    """Every other pair in a file is [row, column], and is explained as one."""
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("it needs two numbers, [x, y]")
    return value


_Reward = Annotated[StrictFloat, _published(minimum=-MAX_REWARD, maximum=MAX_REWARD)]
_Weight = Annotated[StrictFloat, _published(exclusiveMinimum=0)]
_Chance = StrictFloat | str
_Whole = Annotated[StrictInt, BeforeValidator(as_whole)]
_Word = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_Colour = Annotated[Literal["red", "blue", "green", "yellow"], _Word]
_Pair = tuple[_Whole, _Whole]
_Share = Annotated[StrictFloat, _published(minimum=0, maximum=1)]
_Position = Annotated[tuple[_Share, _Share], BeforeValidator(_as_position)]
_Entries = Field(max_length=MAX_ENTRIES, fail_fast=True)
_Rows = Annotated[list[str], Field(fail_fast=True), _published(maxItems=MAX_SIDE)]


@closed
class SlipKeys(TypedDict, total=False):
    forward: _Chance
    left: _Chance
    right: _Chance
    back: _Chance
    stay: _Chance


# One key for each reward in the table of kinds. A type checker can only follow keys that are written out.
RewardKeys = TypedDict("RewardKeys", dict.fromkeys(REWARDS, _Reward), total=False)  # type: ignore[misc]
closed(RewardKeys)


@closed
class ShapingKeys(TypedDict):
    kind: Literal["none", "closer", "potential"]
    bonus: NotRequired[_Reward]


@closed
class TeleportKeys(TypedDict):
    to: _Pair
    reward: NotRequired[_Reward]


@closed
class CellKeys(TypedDict):
    at: _Pair
    name: NotRequired[str]
    reward: NotRequired[_Reward]
    slip: NotRequired[SlipKeys]
    wind: NotRequired[_Pair]
    teleport: NotRequired[TeleportKeys]
    exit: NotRequired[_Reward]
    start_weight: NotRequired[_Weight]
    coin: NotRequired[_Reward]
    key: NotRequired[_Colour]
    door: NotRequired[_Colour]


@closed
class ChoiceKeys(TypedDict):
    at: _Pair | str
    actions: dict[str, _Chance]


@closed
class PolicyKeys(TypedDict):
    name: str
    arrows: NotRequired[_Rows]
    chances: NotRequired[Annotated[list[ChoiceKeys], _Entries]]


TransitionKeys = TypedDict(
    "TransitionKeys",
    {"from": str, "action": str, "to": str, "p": NotRequired[_Chance], "reward": NotRequired[_Reward | str]},
)
closed(TransitionKeys)


EditorKeys = TypedDict("EditorKeys", {"$schema": NotRequired[str]})


class _CommonKeys(EditorKeys):
    version: Literal[1]
    name: NotRequired[str]
    notes: NotRequired[str]
    gamma: NotRequired[Annotated[StrictFloat, _published(minimum=0, maximum=1)]]
    horizon: NotRequired[Annotated[_Whole, _published(minimum=1, maximum=MAX_STEPS)] | None]
    max_steps: NotRequired[Annotated[_Whole, _published(minimum=1, maximum=MAX_STEPS)]]
    policy: NotRequired[str]
    policies: NotRequired[Annotated[list[PolicyKeys], Field(max_length=MAX_POLICIES, fail_fast=True)]]


@closed
class GridFile(_CommonKeys):
    map: _Rows
    slip: NotRequired[SlipKeys]
    rewards: NotRequired[RewardKeys]
    reward_on: NotRequired[Annotated[Literal["enter", "leave"], _Word]]
    moves: NotRequired[Literal[2, 4, 8]]
    labels: NotRequired[Labels]
    shaping: NotRequired[ShapingKeys]
    boxes: NotRequired[Annotated[list[_Pair], _Entries]]
    targets: NotRequired[Annotated[list[_Pair], _Entries]]
    cells: NotRequired[Annotated[list[CellKeys], _Entries]]


@closed
class TableFile(_CommonKeys):
    transitions: Annotated[list[TransitionKeys], _Entries]
    parameters: NotRequired[dict[str, _Reward]]
    start: NotRequired[dict[str, _Weight]]
    draft: NotRequired[StrictBool]
    positions: NotRequired[dict[str, _Position]]


GRID_FILE: TypeAdapter[Any] = TypeAdapter(GridFile)
TABLE_FILE: TypeAdapter[Any] = TypeAdapter(TableFile)


def json_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Gridworld Lab world file",
        **TypeAdapter(GridFile | TableFile).json_schema(),
    }


@cache
def strict_reader(adapter: TypeAdapter[Any]) -> SchemaValidator:
    return SchemaValidator(_with_strict_scalars(adapter.core_schema))


def _with_strict_scalars(shape: Any) -> Any:
    """So that "yes" is not true, nor "3" a number. Pydantic's own strict mode would also refuse a list for a tuple."""
    if isinstance(shape, list):
        return list(map(_with_strict_scalars, shape))
    if not isinstance(shape, dict):
        return shape
    if shape.get("type") == "int":
        return core_schema.no_info_before_validator_function(as_whole, {**shape, "strict": True})
    if shape.get("type") in ("bool", "float"):
        return {**shape, "strict": True}
    return {key: _with_strict_scalars(part) for key, part in shape.items()}
