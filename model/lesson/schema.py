"""The shape of a lesson file. Its worlds, views and parameters are checked by their own readers."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, StrictBool, TypeAdapter
from typing_extensions import TypedDict

from ..files import schema as of_worlds
from ..files.schema import EditorKeys, closed
from ..questions.registry import question_schema
from ..view.saving import view_schema
from ..world import Shaping, World
from .lesson import MOST_SLIDES, MOST_WORLDS
from .parameters import WHOLE
from .slide import MOST_LETTERS, MOST_STEPS

VERSION = 1

_Object = dict[str, Any]


class _ShownKeys(TypedDict, total=False):
    caption: Annotated[str, Field(json_schema_extra={"maxLength": MOST_LETTERS})]
    view: _Object
    set: _Object


@closed
class StepKeys(_ShownKeys, total=False):
    jump: StrictBool


@closed
class SlideKeys(_ShownKeys):
    world: str
    question: NotRequired[_Object]
    answer: NotRequired[Any]
    steps: NotRequired[Annotated[list[StepKeys], Field(max_length=MOST_STEPS, fail_fast=True)]]


@closed
class LessonFile(EditorKeys):
    version: Literal[1]
    name: NotRequired[str]
    notes: NotRequired[str]
    student: NotRequired[str]
    student_name: NotRequired[str]
    practice: NotRequired[StrictBool]
    vary: NotRequired[dict[str, dict[str, list[Any]]]]
    worlds: dict[str, _Object]
    slides: Annotated[list[SlideKeys], Field(max_length=MOST_SLIDES, fail_fast=True, json_schema_extra={"minItems": 1})]


LESSON_FILE: TypeAdapter[Any] = TypeAdapter(LessonFile)
SHAPES = (LessonFile, SlideKeys, StepKeys)  # from the outside in


def json_schema() -> dict[str, Any]:
    """Whole in itself, with the keys of views and worlds."""
    lesson, view, world = LESSON_FILE.json_schema(), view_schema(), of_worlds.json_schema()
    shapes = lesson.pop("$defs") | view.pop("$defs") | world["$defs"]
    shapes |= {"View": view, "World": {"anyOf": world["anyOf"]}, "Parameters": _parameters(shapes["GridFile"])}
    lesson["properties"]["worlds"] |= {"additionalProperties": _named("World"), "maxProperties": MOST_WORLDS}
    shapes["CompareSettings"]["properties"]["design_a"] = {"anyOf": [_named("World"), {"type": "null"}]}
    for shown in ("SlideKeys", "StepKeys"):
        shapes[shown]["properties"] |= {"view": _named("View"), "set": _named("Parameters")}
    question = question_schema()
    shapes |= question.pop("$defs")
    shapes["SlideKeys"]["properties"]["question"] = question
    return {"$schema": world["$schema"], **lesson, "title": "A Gridworld Lab lesson file", "$defs": shapes}


def _parameters(grid_file: dict[str, Any]) -> dict[str, Any]:
    with_all = World.from_map(["S"], shaping=Shaping("closer"))
    numbers = {each.name: {"type": "number"} for each in with_all.sweepable()}
    as_in_a_world = {name: grid_file["properties"][name] for name in ("gamma", *WHOLE)}
    as_in_a_world["horizon"] = {"anyOf": [as_in_a_world["horizon"], {"type": "null"}]}
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": numbers | as_in_a_world,
        "patternProperties": {r"^parameters\.": {"type": "number"}},
    }


def _named(shape: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{shape}"}
