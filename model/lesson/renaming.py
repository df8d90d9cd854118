"""A lesson as it is when a table's state, action or parameter is renamed: all that names it goes along."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from ..analysis.written.rewriting import with_names
from ..basics.errors import InputError
from ..basics.numbers import short
from ..files.json_in import world_from_dict
from ..files.json_out import world_to_dict
from ..questions.places import Moving
from ..world import AnyWorld, TableWorld, as_table_world
from ..world.table_renaming import Named, names_of, renamed, without_parameter
from ..world.table_terms import GROUP
from .captions import with_figure_renamed
from .edits import with_own_world
from .lesson import Lesson
from .parameters import Parameters
from .slide import Slide
from .turning import Rearranging, keeping_keywords


class Renaming(Rearranging):
    """With no new name, a parameter is removed."""

    def __init__(self, table: TableWorld, kind: Named, old: str, new: str | None) -> None:
        self._table, self._kind, self._old, self._new = table, kind, old, new
        moving = Moving(
            lambda at: at,
            states={old: new} if new and kind is Named.STATE else {},
            actions={old: new} if new and kind is Named.ACTION else {},
            parameters={GROUP + old: new and GROUP + new} if kind is Named.PARAMETER else {},
        )
        super().__init__(table, self._changed(table), moving)

    def lesson(self, lesson: Lesson, slides: Collection[int]) -> Lesson:
        """A slide's own parameters are set on the lesson's world, which must therefore take the new name with it."""
        first = min(slides)
        if self._kind is Named.PARAMETER and len(slides) < len(lesson.slides_of(lesson.slides[first].world)):
            lesson = with_own_world(lesson, first, self.world)
        lesson, name = super().lesson(lesson, slides), lesson.slides[first].world
        table = as_table_world(lesson.worlds[name])
        if self._kind is not Named.PARAMETER or not (table and self._old in table.parameters):
            return lesson
        vary = {**lesson.vary, name: self._moving.by_parameter(lesson.vary.get(name, {}))}
        worlds = {**lesson.worlds, name: self._changed(table)}
        return replace(lesson, worlds=worlds, vary={world: choices for world, choices in vary.items() if choices})

    def slide(self, slide: Slide) -> Slide:
        return replace(super().slide(slide), answer=self._answer(slide))

    def _changed(self, table: TableWorld) -> TableWorld:
        if self._new is None:
            return without_parameter(table, self._old)
        return renamed(table, self._kind, self._old, self._new)

    def _caption(self, caption: str) -> str:
        if self._kind is not Named.PARAMETER:
            return super()._caption(caption)
        number = short(self._table.parameters[self._old], 12)
        return with_figure_renamed(caption, GROUP + self._old, self._moving.parameters[GROUP + self._old], number)

    def _parameters(self, parameters: Parameters) -> Parameters:
        return self._moving.by_parameter(parameters)

    def _view(self, keys: dict[str, Any]) -> dict[str, Any]:
        keys = super()._view(keys)
        if "vary" in keys:
            keys["vary"] = self._swept(keys["vary"])
        return keys

    def _given(self, line: str) -> str:
        return with_names(line, self._moving.states, self._moving.actions)

    def _swept(self, keys: dict[str, Any]) -> dict[str, Any]:
        """The Vary tab's settings, which go back to γ if their parameter is removed."""
        for old, new in self._moving.parameters.items():
            if keys.get("parameter") == old:
                keys = keys | ({"parameter": new} if new else {"parameter": "gamma", "begin": 0, "end": 1})
            if (keys.get("swept") or {}).get("parameter") == old:
                keys = keys | ({"swept": keys["swept"] | {"parameter": new}} if new else {"swept": None, "at": None})
        return keys

    def _design(self, keys: dict[str, Any]) -> dict[str, Any]:
        table = as_table_world(world_from_dict(keys))
        names = names_of(table, self._kind) if table else ()
        return world_to_dict(self._changed(table)) if table and self._old in names and self._new not in names else keys

    def _answer(self, slide: Slide) -> Any:
        answer, moving = slide.answer, self._moving
        if not (slide.question and isinstance(answer, dict)):
            return answer
        if slide.question.ask == "design":
            return (
                answer | {"set": moving.by_parameter(answer["set"])}
                if isinstance(answer.get("set"), Mapping)
                else answer
            )
        return {moving.place(at): moving.action(each) if isinstance(each, str) else each for at, each in answer.items()}


def implied_by(before: AnyWorld, after: AnyWorld) -> tuple[Rearranging, ...]:
    """What a lesson must follow in an ordinary edit, such as typing over a name in the only row that has it."""
    then, now = as_table_world(before), as_table_world(after)
    if then and now and then.rows is not now.rows:
        for kind in (Named.STATE, Named.ACTION):
            old, new = set(names_of(then, kind)), set(names_of(now, kind))
            if len(old - new) == len(new - old) == 1:
                with suppress(InputError):  # a draft's name may be blank
                    renaming = Renaming(then, kind, (old - new).pop(), (new - old).pop())
                    if cast(TableWorld, renaming.world).transitions == now.transitions:
                        return (renaming,)
    return keeping_keywords(before, after)
