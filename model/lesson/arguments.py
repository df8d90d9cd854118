"""The places, actions and numbers between a live figure's brackets."""

import re
from collections.abc import Container

from ..basics.errors import InputError
from ..basics.notation import COMPASS
from ..basics.numbers import quoted
from ..mdp.finite import ENDING_TAGS
from ..world import AnyWorld
from ..world.layer import Layer, has_layers
from ..world.layer_words import read_layer
from ..world.policies import StateKey
from .sources import Sources, Unquotable

LAYER_MARK = "|"  # as in v(0, 2 | red key, 3 left)
KEYWORDS = ("start", "never", *ENDING_TAGS)
KEYWORD_MARK = "@"  # as in v(@start), where a place is named "start" too
WHOLE_NUMBER = re.compile(r"\s*[0-9]{1,9}\s*")
FROM_COMPASS = {point: direction for direction, point in COMPASS.items()}


def keyword_in(word: str, world: AnyWorld) -> str | None:
    """The one that it stands for. The name of a place comes first."""
    keyword = word.strip().lstrip(KEYWORD_MARK)
    return keyword if keyword in KEYWORDS and word.strip() not in world.place_names() else None


def spelt_for(keyword: str, world: AnyWorld) -> str:
    """So that it is not taken for one of that world's places."""
    names = world.place_names()
    while keyword in names:
        keyword = KEYWORD_MARK + keyword
    return keyword


class Arguments:
    """They are taken from left to right. A name may itself hold commas, so the longest that fits is taken."""

    def __init__(self, text: str, sources: Sources) -> None:
        self._sources, self._layer = sources, None
        if LAYER_MARK in text and has_layers(sources.display.world):
            text, self._layer = _with_its_layer(text, sources.display.world)
        self._words = text.split(",") if text.strip() else []

    @property
    def names_a_layer(self) -> bool:
        return self._layer is not None

    def finish(self) -> None:
        if self._layer:
            raise Unquotable("(takes no layer)")
        if self._words:
            raise Unquotable(f"({quoted(','.join(self._words).strip())} is too much)")

    def number(self) -> int:
        if not (self._words and WHOLE_NUMBER.fullmatch(self._words[0])):
            raise Unquotable("(needs a whole number)")
        return int(self._words.pop(0))

    def keyword(self, *keywords: str) -> str | None:
        """One of these, if it is next and no place has that name."""
        if (keyword := self._next_keyword()) not in keywords:
            return None
        del self._words[0]
        return keyword

    def place(self) -> StateKey:
        world, problem = self._sources.world, self._sources.problem
        if self.keyword("start"):
            starts = {problem.states.key(state) for state in problem.mdp.starts[:2].tolist()}
            if len(starts) != 1:
                raise Unquotable("(several starts)" if starts else "(no start)")
            return starts.pop()
        names = world.place_names()
        if (name := longest_among(self._words, names)) is not None:
            return names[name]
        if len(self._words) > 1 and all(map(WHOLE_NUMBER.fullmatch, self._words[:2])):
            cell = (self.number(), self.number())
            if world.contains(cell):
                return cell
        raise Unquotable(f"(no such {world.place_noun})")

    def state(self) -> int:
        """On the layer that is named, or else on the canvas's, boxes and all; but `start` is as episodes begin."""
        problem, is_start = self._sources.problem, self._next_keyword() == "start"
        if self._layer:
            near, self._layer = problem.states.near(self._layer), None
        else:
            near = None if is_start else self._near_on_show()
        state = problem.states.find(self.place(), near)
        if state is None or not problem.mdp.exists[state]:
            raise Unquotable("(not a state)")
        return state

    def action(self, state: int) -> int:
        mdp = self._sources.problem.mdp
        name = longest_among(self._words, {*mdp.actions, *FROM_COMPASS}) or ""
        name = name if name in mdp.actions else FROM_COMPASS.get(name, "")
        if name not in mdp.actions or not mdp.offered[state, mdp.actions.index(name)]:
            raise Unquotable("(no such action)")
        return mdp.actions.index(name)

    def _next_keyword(self) -> str | None:
        return keyword_in(self._words[0], self._sources.world) if self._words else None

    def _near_on_show(self) -> int | None:
        scene, problem = self._sources.display.scene, self._sources.problem
        is_the_same = scene.problem and scene.problem.mdp is problem.mdp
        return scene.near if is_the_same else problem.states.near(scene.layer)


def longest_among(words: list[str], names: Container[str]) -> str | None:
    """Take the words of one name, which may itself hold commas."""
    for count in range(len(words), 0, -1):
        if (name := ",".join(words[:count]).strip()) in names:
            del words[:count]
            return name
    return None


def _with_its_layer(text: str, world: AnyWorld) -> tuple[str, Layer | None]:
    """What follows the last mark is a layer, unless the mark is part of the name of a table's state."""
    before, _, after = text.rpartition(LAYER_MARK)
    try:
        return before, read_layer(after, world)
    except InputError:
        if world.place_noun == "cell":
            raise Unquotable("(no such layer)") from None
        return text, None
