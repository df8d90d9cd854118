"""A slide as it is when its map is turned, mirrored or resized: every place and action that it names goes along."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from ..analysis.written.rewriting import Relabelling
from ..basics.notation import COMPASS
from ..files.json_in import world_from_dict
from ..files.json_out import world_to_dict
from ..questions.places import Moving
from ..view.saving import view_from_dict, view_to_dict
from ..view.view import View
from ..world import AnyWorld, TableWorld, World, as_grid, as_table_world
from ..world.clips import Turn, turned
from ..world.geometry import Box, Position
from ..world.layer import everything_in
from ..world.layer_words import with_coins_moved
from .arguments import FROM_COMPASS, KEYWORDS, LAYER_MARK, WHOLE_NUMBER, keyword_in, longest_among, spelt_for
from .captions import with_arguments
from .lesson import Lesson
from .parameters import Parameters
from .slide import Slide, Step


class Rearranging:
    """The cells of a map go to other places."""

    def __init__(self, before: AnyWorld, after: AnyWorld, moving: Moving) -> None:
        self._before, self.world, self._moving = before, after, moving
        self._placing, self._action = moving.placing, moving.action
        self._table_actions = table.actions if (table := as_table_world(before)) else {}

    def lesson(self, lesson: Lesson, slides: Collection[int]) -> Lesson:
        moved = (self.slide(slide) if number in slides else slide for number, slide in enumerate(lesson.slides))
        return replace(lesson, slides=tuple(moved))

    def view(self, view: View) -> View:
        return view_from_dict(self._view(view_to_dict(view)))

    def slide(self, slide: Slide) -> Slide:
        return replace(
            slide,
            caption=self._caption(slide.caption),
            view=self.view(slide.view),
            parameters=self._parameters(slide.parameters),
            steps=slide.steps and tuple(map(self._step, slide.steps)),
            question=slide.question and slide.question.moved(self._moving),
        )

    @property
    def coins(self) -> dict[Position, Position]:
        """Where each coin goes."""
        return {at: self._placing(at) for at in everything_in(self._before).coins}

    def _step(self, step: Step) -> Step:
        return Step(self._view(step.view), self._caption(step.caption), self._parameters(step.parameters), step.jump)

    def _caption(self, caption: str) -> str:
        return with_arguments(caption, self._arguments)

    def _parameters(self, parameters: Parameters) -> Parameters:
        return parameters

    def _view(self, keys: dict[str, Any]) -> dict[str, Any]:
        """As the file has it, since a step has only some of its keys."""
        place, action = self._place, self._action
        branches = _each(_each(lambda part: action(part) if isinstance(part, str) else part))
        layer = _within(coins=_each(place))
        rollout = _within(start=place, layer=layer, driven=_each(action))
        inspector = _within(choice=_within(at=place, action=action), opened=branches, folded=branches)
        learner = _within(preferences=_each(_within(at=place, action=action)))
        earlier, studied = _each(_within(world=self._design)), _within(learner=learner, beside=_each(learner))
        driven, given = _each(lambda name: name and action(name)), _each(self._given)
        learn = _within(
            learner=learner, curves=_each(learner), earlier=earlier, studied=studied, driven=driven, given=given
        )
        return _within(
            learn=learn,
            pinned=place,
            selection=self._box,
            layers=_each(layer),
            revealed=_each(place),
            rollout=rollout,
            inspector=inspector,
            compare=_within(design_a=self._design),
        )(keys)

    def _place(self, place: Any) -> Any:
        return self._moving.place(place) if isinstance(place, str) else list(self._placing((place[0], place[1])))

    def _box(self, sides: Any) -> list[int]:
        box = Box(**sides) if isinstance(sides, dict) else Box(*sides)
        return list(Box.between(self._placing(box.corner), self._placing((box.bottom, box.right))))

    def _design(self, keys: dict[str, Any]) -> dict[str, Any]:
        return keys

    def _given(self, line: str) -> str:
        before, after = as_grid(self._before), as_grid(self.world)
        return Relabelling(before, after, self._placing, self._as_typed).line(line) if before and after else line

    def _arguments(self, text: str) -> str:
        """Those of a live figure, which are a place, then an action, then a place; and perhaps a layer."""
        if self._names_a_layer(text):
            places, _, layer = text.rpartition(LAYER_MARK)
            return f"{self._arguments(places)} {LAYER_MARK}{with_coins_moved(layer, self._placing)}"
        words = text.split(",")
        arguments: list[str] = []
        while words:
            arguments.append(self._action_in(words) if len(arguments) == 1 else self._place_in(words))
        return ",".join(arguments)

    def _names_a_layer(self, text: str) -> bool:
        """The mark may also be part of a name."""
        if LAYER_MARK not in text:
            return False
        marked = [name for name in (*self._before.place_names(), *self._table_actions) if LAYER_MARK in name]
        for name in sorted(marked, key=len, reverse=True):
            text = text.replace(name, "")
        return LAYER_MARK in text

    def _action_in(self, words: list[str]) -> str:
        name = longest_among(words, self._table_actions)
        return self._action(name) if name else self._as_typed(words.pop(0).strip())

    def _as_typed(self, name: str) -> str:
        """An action that goes by the compass still does, unless it has been given another name."""
        if name not in FROM_COMPASS:
            return self._action(name)
        action = self._action(FROM_COMPASS[name])
        return COMPASS.get(action, action)

    def _place_in(self, words: list[str]) -> str:
        names = self._before.place_names()
        if name := longest_among(words, names):
            if isinstance(at := names[name], str):
                return str(self._moving.place(at))
            return self._label(self._placing(at)) if name == self._before.label(at) else name
        if keyword := keyword_in(words[0], self._before):
            del words[0]
            return spelt_for(keyword, self.world)
        if len(words) > 1 and all(map(WHOLE_NUMBER.fullmatch, words[:2])):
            return ",".join(map(str, self._placing((int(words.pop(0)), int(words.pop(0))))))
        return words.pop(0).strip()

    def _label(self, at: Position) -> str:
        return self.world.label(at) if self.world.contains(at) else ",".join(map(str, at))


class Shifting(Rearranging):
    """As when rows or columns are added before the first. What is cropped away is then named off the map."""

    def __init__(self, before: World, after: World, down: int, across: int) -> None:
        super().__init__(before, after, Moving(lambda at: (at[0] + down, at[1] + across)))


class Turning(Rearranging):
    def __init__(self, world: World, turn: Turn) -> None:
        super().__init__(world, turned(world, turn), Moving(turn.placing(world.shape), turn))
        self._turn = turn

    def _parameters(self, parameters: Parameters) -> Parameters:
        return {name: self._turn.slip(value) if name == "slip" else value for name, value in parameters.items()}

    def _design(self, keys: dict[str, Any]) -> dict[str, Any]:
        design = as_grid(world_from_dict(keys))
        return world_to_dict(turned(design, self._turn)) if design else keys


def keeping_keywords(before: AnyWorld, after: AnyWorld) -> tuple[Rearranging, ...]:
    """What must follow an edit that names a place "start" or the like, lest a caption's word come to mean it."""
    old, new = _typed_names(before), _typed_names(after)
    takes_one = any(keyword in new and keyword not in old for keyword in KEYWORDS)
    return (Rearranging(before, after, Moving(lambda at: at)),) if takes_one else ()


def _typed_names(world: AnyWorld) -> Collection[str]:
    return world.states if isinstance(world, TableWorld) else world.place_names()


def following(lesson: Lesson, slides: Collection[int], moves: Iterable[Rearranging]) -> Lesson:
    """With those slides naming the same cells as before their map was rearranged."""
    for move in moves:
        lesson = move.lesson(lesson, slides)
    return lesson


def _each(change: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    return lambda items: list(map(change, items))


def _within(**changes: Callable[[Any], Any]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    """Changes those keys of an object, where it has them."""
    return lambda keys: keys | {key: changes[key](keys[key]) for key in changes if keys.get(key) is not None}
