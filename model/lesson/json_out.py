"""Lesson files out: worlds as their own files have them, and a line for each key of a slide."""

from typing import Any

from ..basics.disk import MAX_FILE_BYTES
from ..files.json_out import file_bytes, most_bytes, world_to_dict
from ..questions.registry import question_to_dict
from ..view.saving import view_to_dict
from ..world import World
from .checks import check_slides
from .lesson import Lesson
from .parameters import WHOLE, Parameters
from .schema import VERSION
from .slide import Slide, Step

_MOST_SLIDE_BYTES = 10_000


def lesson_to_json(lesson: Lesson) -> bytes:
    return file_bytes(lesson_to_dict(lesson, streamed=True), "lesson")


def check_lesson_can_be_saved(lesson: Lesson, checked: Lesson | None = None) -> None:
    """And opened again. Writing a large one out takes seconds, so a generous estimate of its size comes first."""
    check_slides(lesson, checked)
    designs = [slide.view.compare.design_a for slide in lesson.slides]
    worlds = [*lesson.worlds.values(), *(design for design in designs if design)]
    captions = sum(1 + len(slide.steps or ()) for slide in lesson.slides)
    size = 2 * sum(map(most_bytes, worlds)) + _MOST_SLIDE_BYTES * captions + 6 * len(lesson.name + lesson.notes)
    if size > MAX_FILE_BYTES:
        lesson_to_json(lesson)


def lesson_to_dict(lesson: Lesson, streamed: bool = False) -> dict[str, Any]:
    return {
        **_unless_empty({"$schema": lesson.schema}),
        "version": VERSION,
        "name": lesson.name,
        **_unless_empty({"notes": lesson.notes, "student": lesson.student, "student_name": lesson.student_name}),
        **_unless_empty({"practice": lesson.practice, "vary": lesson.vary}),
        "worlds": {name: world_to_dict(world, streamed) for name, world in lesson.worlds.items()},
        "slides": [_slide(slide) for slide in lesson.slides],
    }


def _slide(slide: Slide) -> dict[str, Any]:
    shown = {"caption": slide.caption, "set": _parameters(slide.parameters), "view": view_to_dict(slide.view)}
    steps = {} if slide.steps is None else {"steps": [_step(step) for step in slide.steps]}
    question = {"question": question_to_dict(slide.question)} if slide.question else {}
    answer = {} if slide.answer is None else {"answer": slide.answer}
    return {"world": slide.world, **_unless_empty(shown), **steps, **question, **answer}


def _step(step: Step) -> dict[str, Any]:
    keys = {"caption": step.caption, "set": _parameters(step.parameters), "view": step.view, "jump": step.jump}
    return _unless_empty(keys)


def _parameters(parameters: Parameters) -> dict[str, Any]:
    """Those that are set whole are written as a world file has them."""
    whole = {name: value for name, value in parameters.items() if name in WHOLE}
    written = world_to_dict(World.from_map(["S"], **whole)) if whole else {}
    return {name: written.get(name) if name in whole else value for name, value in sorted(parameters.items())}


def _unless_empty(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}
