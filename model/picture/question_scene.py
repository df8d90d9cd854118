"""The picture of a question: the unsolved world, its blanks, and an answer filled in. It solves nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..basics.notation import PLAIN, Notation
from ..basics.numbers import fixed, shared_decimals
from ..mdp import Problem, build
from ..questions.entries import Blank, Entries, as_written, entries_of, with_choices
from ..questions.forms import Answer, ArrowsInPlaces, Choices, NumbersInPlaces
from ..questions.question import Question
from ..world import as_grid
from ..world.policies import StateKey
from .asked import Asked
from .colours import Theme
from .scene import Overlay, Scene

_LEAST_KEY_DECIMALS = 2


@dataclass(frozen=True)
class Filling:
    """What is written in the blanks."""

    answer: Answer = None
    wrong: frozenset[StateKey] = frozenset()  # a verdict's places
    is_key: bool = False  # its numbers are rounded, and a student's are not
    typed: Mapping[Blank, str] = field(default_factory=dict)  # the student's own way of writing some of them


EMPTY = Filling()


def question_scene(
    problem: Problem, question: Question | None, theme: Theme, notation: Notation = PLAIN, filling: Filling = EMPTY
) -> Scene:
    """With no question, the world alone. `fitted.world_in` draws it, as it does any scene."""
    asked, world = Asked(problem), problem.world
    if question:
        problem = question.about(problem)
        form = question.form(problem, notation)
        entries = entries_of(filling.answer, form, world)
        asked = Asked(problem, question.pointers(problem), wrong=filling.wrong)
        if isinstance(form, NumbersInPlaces):
            written = written_numbers(entries, filling)
            asked = replace(asked, numbers={place: written.get(place, "") for place in form.places})
        elif isinstance(form, ArrowsInPlaces):
            asked = replace(asked, actions={place: str(entries.get(place, "")) for place in form.actions})
        elif isinstance(form, Choices) and entries:
            world, painted = (
                with_choices(world, entries, form),
                frozenset(at for at in entries if isinstance(at, tuple)),
            )
            # A graph's arrows have the chances and rewards on them. A grid is drawn from the world alone.
            asked = replace(asked, problem=problem if as_grid(world) else build(world), painted=painted)
    scene = Scene(world, theme, Overlay.REWARDS, to_fill_in=bool(asked.numbers), notation=notation, asked=asked)
    return scene.on_layer(problem.states.first_layer)


def written_numbers(entries: Entries, filling: Filling, in_full: bool = False) -> dict[Blank, str]:
    numbers = {blank: entry for blank, entry in entries.items() if not isinstance(entry, str)}
    if not filling.is_key:
        return {blank: filling.typed.get(blank) or as_written(number, in_full) for blank, number in numbers.items()}
    decimals = max(shared_decimals(np.array([*numbers.values()]), 4), _LEAST_KEY_DECIMALS)
    texts = {blank: fixed(number, decimals) for blank, number in numbers.items()}
    return {blank: text.rstrip("0").rstrip(".") if "e" not in text else text for blank, text in texts.items()}
