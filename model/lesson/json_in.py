"""Lesson files in: JSON to a lesson, or to a message that names the place and the cause.

Slides and steps are counted from 1 in messages, as the window counts them.
"""

from dataclasses import fields
from typing import Any

from pydantic import ValidationError

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..files.json_in import (
    cause_of,
    check_version,
    did_you_mean,
    first_problem,
    in_brief,
    parse_json,
    path_of,
    world_from_dict,
)
from ..questions.registry import question_from_dict
from ..view.saving import view_from_dict
from ..view.view import View
from ..world import AnyWorld
from ..world.sweepable import HORIZON
from .checks import check_slides
from .lesson import Lesson, check_size, check_world_name
from .parameters import WHOLE, parameters_of, settable, with_parameters
from .schema import LESSON_FILE, SHAPES, VERSION
from .slide import Slide, Step
from .vary import checked_choices

_HOMES = dict.fromkeys((each.name for each in fields(View)), "view") | dict.fromkeys(("gamma", *WHOLE), "set")


def lesson_from_json(data: bytes | str) -> Lesson:
    return lesson_from_dict(parse_json(data))


def lesson_from_dict(content: Any) -> Lesson:
    if not isinstance(content, dict):
        raise InputError('a lesson file is one JSON object, with at least "version", "worlds" and "slides"')
    check_version(content, VERSION)
    try:
        keys = LESSON_FILE.validate_python(content)
    except ValidationError as error:
        raise InputError(_explain(error)) from None
    check_size(len(keys["worlds"]), [len(slide.get("steps", ())) for slide in keys["slides"]])
    worlds: dict[str, AnyWorld] = {}
    for name, world in keys["worlds"].items():
        with located(f"world {quoted(name)}"):
            worlds[name] = world_from_dict(world)
    slides = []
    for number, slide in enumerate(keys["slides"], 1):
        with located(f"slide {number}"):
            check_world_name(slide["world"], worlds)
            slides.append(_slide(slide, worlds[slide["world"]]))
    vary = {}
    for name, choices in keys.get("vary", {}).items():
        with located("vary"):
            check_world_name(name, worlds)
        with located(f"vary: world {quoted(name)}"):
            vary[name] = checked_choices(choices, worlds[name])
    plain = {key: keys[key] for key in ("name", "notes", "practice", "student", "student_name") if key in keys}
    lesson = Lesson(worlds, tuple(slides), schema=keys.get("$schema", ""), vary=vary, **plain)
    check_slides(lesson)
    return lesson


def _slide(keys: dict[str, Any], world: AnyWorld) -> Slide:
    view = view_from_dict(keys.get("view", {}))
    if "set" in keys or "steps" in keys:
        world = world.in_miniature()
    parameters, world = _parameters(keys.get("set", {}), world)
    steps: list[Step] = []
    for number, step in enumerate(keys.get("steps", ()), 1):
        with located(f"step {number}"):
            view_from_dict(changes := step.get("view", {}))  # a step keeps its keys, which are only checked here
            own, world = _parameters(step.get("set", {}), world)
            steps.append(Step(changes, step.get("caption", ""), own, step.get("jump", False)))
    with located("question"):
        question = question_from_dict(keys["question"]) if "question" in keys else None
    own_steps = tuple(steps) if "steps" in keys else None
    return Slide(keys["world"], keys.get("caption", ""), view, parameters, own_steps, question, keys.get("answer"))


def _parameters(keys: dict[str, Any], world: AnyWorld) -> tuple[dict[str, Any], AnyWorld]:
    """And the world that has them. One number of a slip or of shaping is kept as the whole of it, as it then stands."""
    parameters = {}
    with located("set"):
        if sum(name.startswith("slip.") for name in keys) > 1:
            raise InputError('each chance of a slip would move the others; give the whole "slip", as a world has it')
        # "shaping.bonus" may count on the "shaping" beside it, and the keys of a JSON object have no order.
        for name in sorted(keys, key=lambda name: (name not in WHOLE, name)):
            world, group = with_parameters(world, {name: _value(name, keys[name], world)}), name.partition(".")[0]
            kept_as = group if group in WHOLE else name
            parameters[kept_as] = parameters_of(world)[kept_as]
    return parameters, world


def _value(name: str, value: Any, world: AnyWorld) -> Any:
    names = dict.fromkeys([*(each.name for each in settable(world)), *(each for each in WHOLE if hasattr(world, each))])
    if name not in names:
        hint = did_you_mean(name, names) or f"; choose from {', '.join(names)}"
        raise InputError(f"its world has no parameter {quoted(name)}{hint}")
    if name == HORIZON and value is None:
        return None
    if name in WHOLE:  # read as a world file has it
        return getattr(world_from_dict({"version": 1, "map": ["S"], name: value}), name)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise InputError(f"{name} should be a number, not {in_brief(value)}")
    return value


def _explain(error: ValidationError) -> str:
    problem = first_problem(error)
    path, places = list(problem["loc"]), []
    for key, noun in (("slides", "slide"), ("steps", "step")):
        if path[:1] == [key] and len(path) > 1 and isinstance(path[1], int):
            places.append(f"{noun} {path[1] + 1}")
            path = path[2:]
    if path[:1] == ["worlds"] and len(path) > 1 and not places:
        return f"world {quoted(path[1])}: should be the keys of a world file in {{ }}, not {in_brief(problem['input'])}"
    keys, cause = cause_of({**problem, "loc": tuple(path)}, SHAPES[len(places)].__annotations__)
    if problem["type"] == "extra_forbidden" and places and path[-1] in _HOMES:
        cause = f'"{path[-1]}" belongs inside "{_HOMES[str(path[-1])]}"'
    return ": ".join(filter(None, [*places, path_of(keys), cause]))
