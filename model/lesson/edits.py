"""Changes to a lesson. Each returns a new one, with the place that should then be on show."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from ..basics.errors import InputError
from ..basics.notation import PLAIN
from ..questions.forms import Answer
from ..view.changing import changed, changes_between
from ..view.settings import CheckSettings
from ..view.view import View
from ..world import AnyWorld, PolicyChoice
from .lesson import Lesson, Place
from .parameters import Parameters, differences, parameters_of, with_parameters
from .slide import Slide, Step
from .vary import Choices, checked_choices, still_fitting


class Changed(NamedTuple):
    lesson: Lesson
    place: Place


class OnShow(NamedTuple):
    world: AnyWorld
    view: View


def begun(shown: OnShow) -> Changed:
    name = _name_for(shown.world, ())
    return Changed(Lesson({name: shown.world}, (Slide(name, view=_kept_view(shown, shown.world)),)), Place())


def with_slide(lesson: Lesson, after: int, shown: OnShow) -> Changed:
    """What is on show shares that slide's world if only its parameters differ, and otherwise gets its own."""
    name = lesson.slides[after].world
    if is_repainted(lesson.worlds[name], shown.world):
        source, name = name, next((key for key, world in lesson.worlds.items() if world == shown.world), "")
        if not name:
            name = _name_for(shown.world, lesson.worlds)
            lesson = _with_copy(lesson, source, name, shown.world)
    else:
        lesson = _with_all_but_parameters(lesson, Place(after), shown.world)
    world = lesson.worlds[name]
    slide = Slide(name, view=_kept_view(shown, world), parameters=differences(world, shown.world))
    return _inserted(lesson, after + 1, slide)


def is_repainted(world: AnyWorld, shown: AnyWorld) -> bool:
    """Whether they differ in more than parameters, words and policies."""
    if not world.same_states(shown):
        return True
    try:
        return not with_parameters(world, parameters_of(shown)).same_dynamics(shown)
    except InputError:
        return True


def duplicated(lesson: Lesson, slide: int) -> Changed:
    return _inserted(lesson, slide + 1, lesson.slides[slide])


def without_slide(lesson: Lesson, slide: int) -> Changed:
    slides = lesson.slides[:slide] + lesson.slides[slide + 1 :]
    shorter = _without_world_if_unused(replace(lesson, slides=slides), lesson.slides[slide].world)
    return Changed(shorter, Place(min(slide, len(slides) - 1)))


def moved(lesson: Lesson, slide: int, to: int) -> Changed:
    slides = list(lesson.slides)
    slides.insert(to, slides.pop(slide))
    return Changed(replace(lesson, slides=tuple(slides)), Place(to))


def updated(lesson: Lesson, place: Place, shown: OnShow) -> Changed:
    """With the view on show at that place. On the way to a step, it becomes a step of its own."""
    slide, stop = lesson.slides[place.slide], lesson.stop_at(place)
    view = _kept_view(shown, lesson.worlds[slide.world])
    if stop.is_on_the_way:
        return with_step(lesson, place, shown)
    if place.stop == 0:
        return Changed(_with(lesson, place.slide, view=view), place)
    before = slide.stops[slide.stop_after(stop.steps_done - 1)].view
    return _with_step_changed(lesson, place, view=changes_between(before, view))


def with_step(lesson: Lesson, place: Place, shown: OnShow) -> Changed:
    """What is on show becomes the next click. The first that is recorded replaces a slide's usual steps."""
    stop = lesson.stop_at(place)
    lesson = _with_all_but_parameters(lesson, place, shown.world)  # first, since steps may name a renamed policy
    slide = lesson.slides[place.slide]
    steps = list(slide.own_steps[: stop.steps_done] if slide.steps is None else slide.steps)
    before = Place(place.slide, slide.stop_after(stop.steps_done))
    view = _kept_view(shown, lesson.worlds[slide.world])
    parameters = differences(lesson.world_at(before), shown.world)
    steps.insert(stop.steps_done, Step(changes_between(lesson.stop_at(before).view, view), parameters=parameters))
    lesson = _with(lesson, place.slide, steps=tuple(steps))
    return Changed(lesson, Place(place.slide, lesson.slides[place.slide].stop_after(stop.steps_done + 1)))


def without_step(lesson: Lesson, place: Place) -> Changed:
    """The one that is on show, or that the clicks are on their way to."""
    steps, number = list(lesson.slides[place.slide].own_steps), step_at(lesson, place)
    del steps[number]
    lesson = _with(lesson, place.slide, steps=tuple(steps))
    return Changed(lesson, Place(place.slide, lesson.slides[place.slide].stop_after(number)))


def step_at(lesson: Lesson, place: Place) -> int:
    """Its number from 0, or −1 as the slide opens."""
    stop = lesson.stop_at(place)
    return stop.steps_done if stop.is_on_the_way else stop.steps_done - 1


def with_steps(lesson: Lesson, slide: int, steps: tuple[Step, ...] | None) -> Changed:
    return Changed(_with(lesson, slide, steps=steps), Place(slide))


def with_jump(lesson: Lesson, place: Place, jump: bool) -> Changed:
    return _with_step_changed(lesson, place, jump=jump)


def with_caption(lesson: Lesson, place: Place, caption: str) -> Changed:
    return Changed(_with(lesson, place.slide, caption=caption), place)


def with_answer(lesson: Lesson, slide: int, answer: Answer) -> Lesson:
    return _with(lesson, slide, answer=answer)


def with_step_caption(lesson: Lesson, place: Place, caption: str) -> Changed:
    return _with_step_changed(lesson, place, caption=caption)


def with_world_edited(lesson: Lesson, place: Place, edited: AnyWorld) -> Lesson:
    """An edit of what a place shows. A parameter that is the slide's own stays so, and the rest is its world's."""
    slide, own = lesson.slides[place.slide], lesson.stop_at(place).parameters
    changes = differences(lesson.world_at(place), edited)
    lesson = _with_all_but_parameters(lesson, place, edited)
    shared = {name: value for name, value in changes.items() if name not in own}
    if shared:
        lesson = _with_world(lesson, slide.world, with_parameters(lesson.worlds[slide.world], shared))
    return _with_own(lesson, place, {name: value for name, value in changes.items() if name in own})


def for_this_slide_only(lesson: Lesson, place: Place, edited: AnyWorld) -> Changed:
    """The same edit, which leaves the other slides of that world as they are."""
    name = lesson.slides[place.slide].world
    if is_repainted(lesson.worlds[name], edited):
        lesson = with_own_world(lesson, place.slide, edited)
        return Changed(_without_world_if_unused(with_world_edited(lesson, place, edited), name), place)
    changes = differences(lesson.world_at(place), edited)
    return Changed(_with_own(_with_all_but_parameters(lesson, place, edited), place, changes), place)


def with_own_world(lesson: Lesson, slide: int, named_like: AnyWorld) -> Lesson:
    """That slide gets a copy of its world."""
    name, own_name = lesson.slides[slide].world, _name_for(named_like, lesson.worlds)
    return _with(_with_copy(lesson, name, own_name, lesson.worlds[name]), slide, world=own_name)


def without_own_parameters(lesson: Lesson, place: Place) -> Changed:
    steps = lesson.slides[place.slide].steps
    steps = steps and tuple(replace(step, parameters={}) for step in steps)
    return Changed(_with(lesson, place.slide, parameters={}, steps=steps), Place(place.slide))


def with_vary(lesson: Lesson, world: str, choices: Choices) -> Lesson:
    return _with_choices(lesson, world, checked_choices(choices, lesson.worlds[world]))


def differs_from(lesson: Lesson, place: Place, shown: OnShow) -> bool:
    """Whether updating the slide would change it."""
    world, kept = lesson.worlds[lesson.slides[place.slide].world], lesson.stop_at(place).view
    if kept.notation == PLAIN:  # which leaves it to the user
        kept = replace(kept, notation=shown.view.notation)
    return _kept_view(shown, world) != _kept_view(OnShow(lesson.world_at(place), kept), world)


def _kept_view(shown: OnShow, world: AnyWorld) -> View:
    """Without what belongs to editing. Its policy is named only where it is not its world's."""
    view = shown.view.selecting(shown.view.pinned)
    return replace(
        view,
        policy=None if shown.world.policy == world.policy else shown.world.policy,
        selection=None,
        panels=replace(view.panels, paints=False),
        check=CheckSettings(),
    )


def _with_all_but_parameters(lesson: Lesson, place: Place, edited: AnyWorld) -> Lesson:
    """The world of that slide takes the map, words and policies of the edited one."""
    name = lesson.slides[place.slide].world
    old = lesson.worlds[name]
    policies = {own.name for own in edited.policies}
    if gone := [own.name for own in old.policies if own.name not in policies]:
        # Only the chosen policy can be renamed or deleted, and what is chosen then takes its place.
        lesson = _with_views(lesson, name, lambda view: _with_policy(view, gone, edited.policy))
    policy = edited.policy if old.policy.name in gone else old.policy
    new = with_parameters(edited, differences(edited, old)).replace(policy=policy)
    return lesson if new == old else _with_world(lesson, name, new)


def _with_policy(view: View, gone: list[str], policy: PolicyChoice) -> View:
    return replace(view, policy=policy) if view.policy and view.policy.name in gone else view


def _with_views(lesson: Lesson, world: str, change: Callable[[View], View]) -> Lesson:
    for number in lesson.slides_of(world):
        slide = lesson.slides[number]
        view, steps = slide.view, []
        for step in slide.steps or ():
            before, view = view, changed(view, step.view)
            steps.append(replace(step, view=changes_between(change(before), change(view))))
        lesson = _with(lesson, number, view=change(slide.view), steps=slide.steps and tuple(steps))
    return lesson


def _with_own(lesson: Lesson, place: Place, parameters: Parameters) -> Lesson:
    """Each goes to the latest step that sets it, or else to the slide."""
    for name, value in parameters.items():
        slide = lesson.slides[place.slide]
        steps = list(slide.own_steps)
        done = range(lesson.stop_at(place).steps_done)
        if setting_it := [number for number in done if name in steps[number].parameters]:
            step = steps[setting_it[-1]]
            steps[setting_it[-1]] = replace(step, parameters={**step.parameters, name: value})
            lesson = _with(lesson, place.slide, steps=tuple(steps))
        else:
            lesson = _with(lesson, place.slide, parameters={**slide.parameters, name: value})
    return lesson


def _with_step_changed(lesson: Lesson, place: Place, **changes: Any) -> Changed:
    steps, number = list(lesson.slides[place.slide].own_steps), step_at(lesson, place)
    steps[number] = replace(steps[number], **changes)
    lesson = _with(lesson, place.slide, steps=tuple(steps))
    return Changed(lesson, Place(place.slide, lesson.slides[place.slide].stop_after(number + 1)))


def _with(lesson: Lesson, slide: int, **changes: Any) -> Lesson:
    slides = list(lesson.slides)
    slides[slide] = replace(slides[slide], **changes)
    return replace(lesson, slides=tuple(slides))


def _with_world(lesson: Lesson, name: str, world: AnyWorld) -> Lesson:
    lesson = replace(lesson, worlds={**lesson.worlds, name: world})
    return _with_choices(lesson, name, still_fitting(lesson.vary[name], world)) if name in lesson.vary else lesson


def _with_copy(lesson: Lesson, source: str, name: str, world: AnyWorld) -> Lesson:
    """A world that is made from another varies as that one does."""
    return _with_world(_with_choices(lesson, name, lesson.vary.get(source, {})), name, world)


def _with_choices(lesson: Lesson, world: str, choices: Choices) -> Lesson:
    return replace(lesson, vary={name: each for name, each in {**lesson.vary, world: choices}.items() if each})


def _without_world_if_unused(lesson: Lesson, name: str) -> Lesson:
    if lesson.slides_of(name):
        return lesson
    lesson = _with_choices(lesson, name, {})
    return replace(lesson, worlds={key: world for key, world in lesson.worlds.items() if key != name})


def _inserted(lesson: Lesson, at: int, slide: Slide) -> Changed:
    return Changed(replace(lesson, slides=(*lesson.slides[:at], slide, *lesson.slides[at:])), Place(at))


def _name_for(world: AnyWorld, taken: Container[str]) -> str:
    stem = "-".join(re.findall(r"\w+", world.name[:40].lower())) or "world"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
