"""A slide, its steps, and the stops that a clicker makes in them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..analysis import crowd
from ..basics.errors import InputError, located
from ..questions.forms import Answer
from ..questions.question import Question
from ..view.changing import changed, changes_between
from ..view.settings import MOST_SWEEPS
from ..view.view import TabName, View
from .clicks import between
from .parameters import Parameters

MOST_LETTERS = 600  # of a caption: more cannot be read from the back row
MOST_STEPS = 100
_USUAL_SWEEPS, _USUAL_CROWD_STEPS = 3, 5


@dataclass(frozen=True)
class Step:
    """What changes at a click. It holds only that, so it follows when its slide is updated."""

    view: dict[str, Any] = field(default_factory=dict)  # keys of a saved view
    caption: str = ""  # stands under the slide's own, until a later step has one
    parameters: Parameters = field(default_factory=dict)
    jump: bool = False  # past the sweeps or moves that lead up to it

    def __post_init__(self) -> None:
        _check_caption(self.caption)


@dataclass(frozen=True)
class Stop:
    """All that a slide shows between two clicks."""

    view: View
    parameters: Parameters
    caption: str  # the slide's
    answer: str = ""  # that of the latest step that has one
    steps_done: int = 0
    is_on_the_way: bool = False  # to the next step


@dataclass(frozen=True)
class Slide:
    world: str  # its name in the lesson
    caption: str = ""
    view: View = field(default_factory=View)
    parameters: Parameters = field(default_factory=dict)
    steps: tuple[Step, ...] | None = None  # `None` for the usual ones
    question: Question | None = None
    answer: Answer = None  # a student's

    def __post_init__(self) -> None:
        _check_caption(self.caption)
        if len(self.steps or ()) > MOST_STEPS:
            raise InputError(f"a slide has at most {MOST_STEPS} steps")

    @cached_property
    def own_steps(self) -> tuple[Step, ...]:
        if self.steps is None and self.question:
            return () if self.view.key else (Step({"key": True}),)
        return _usual_steps(self.view) if self.steps is None else self.steps

    @cached_property
    def opening(self) -> Stop:
        """The first of the stops, which are laid out only when a slide is gone through."""
        return Stop(self.view, self.parameters, self.caption)

    @cached_property
    def stops(self) -> tuple[Stop, ...]:
        stops = [self.opening]
        for number, step in enumerate(self.own_steps):
            before = stops[-1]
            with located(f"step {number + 1}"):
                view = changed(before.view, step.view)
            if not step.jump and not step.parameters and view.policy == before.view.policy:
                stops += [replace(before, view=each, is_on_the_way=True) for each in between(before.view, view)]
            parameters = {**before.parameters, **step.parameters}
            stops.append(Stop(view, parameters, self.caption, step.caption or before.answer, number + 1))
        return tuple(stops)

    def stop_after(self, steps: int) -> int:
        """The number of the stop at which so many steps are done."""
        return next(number for number, stop in enumerate(self.stops) if stop.steps_done == steps)


def _usual_steps(view: View) -> tuple[Step, ...]:
    """Hidden answers are revealed, the pinned one first. An algorithm or a crowd then goes a little way on."""
    views = [view]
    if view.hidden:
        if view.pinned is not None and view.hides(view.pinned):
            views.append(view.revealing(view.pinned))
        views.append(view.with_answers_hidden(False))
    now = views[-1]
    if (
        view.tab is TabName.ITERATE
        and (sweep := min(now.iterate.sweep + _USUAL_SWEEPS, MOST_SWEEPS)) > now.iterate.sweep
    ):
        views.append(replace(now, iterate=replace(now.iterate, sweep=sweep, backups=None)))
    if (
        view.tab is TabName.CROWD
        and (step := min(now.crowd.step + _USUAL_CROWD_STEPS, crowd.MOST_STEPS)) > now.crowd.step
    ):
        views.append(replace(now, crowd=replace(now.crowd, step=step, furthest=step)))
    return tuple(Step(changes_between(before, after)) for before, after in pairwise(views))


def _check_caption(caption: str) -> None:
    if len(caption) > MOST_LETTERS:
        raise InputError(f"the caption has {len(caption):,} letters, past the limit of {MOST_LETTERS}")
