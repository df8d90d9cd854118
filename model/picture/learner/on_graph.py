"""A learner on a table's transition graph. What belongs to an action is drawn along its line and round its dot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...basics.numbers import short
from .. import art
from ..colours import Theme
from ..graph_figures import GraphFigures
from ..graph_labels import Chip
from ..graph_layout import GraphLayout
from ..graph_parts import Dot, Part
from ..medium import Medium
from ..plane import Rect
from ..shapes import Line, Pen, Shape
from . import looks
from .at_work import AtWork

_MOST_NUMBERED, _LONGEST_RIBBON = 16, 2000  # steps of a window


@dataclass(frozen=True)
class LearnerOnGraph:
    work: AtWork
    figures: GraphFigures
    layout: GraphLayout
    medium: Medium

    @property
    def reserved(self) -> list[Rect]:
        """The room for its key."""
        area, height = self.layout.area, min(looks.KEY_HEIGHT * self.medium.type_size, self.layout.margin)
        return [Rect(area.left, area.top, area.width, height)] if self.work.has_key else []

    def under(self) -> Iterator[Shape]:
        """The states and their lines."""
        insides, theme, layout = self.work.insides, self._theme, self.layout
        if window := insides.window:
            pairs = [(int(state), int(action)) for state, action in window.pairs[:_LONGEST_RIBBON]]
            targets = [*(state for state, _ in pairs[1:]), window.then if len(pairs) == len(window.pairs) else None]
            steps = dict.fromkeys(zip(pairs, targets, strict=False))
            for step in dict.fromkeys(self._step(pair, target) for pair, target in steps):
                yield from self._route(step, looks.window_pen(theme, 16))
        if model := insides.model:
            for dot in layout.parts.dots:
                for pair in filter(None, (self.figures.pair(dot.state, action) for action in dot.actions)):
                    if (remembered := int(model.next_states[pair])) >= 0:
                        pen = looks.model_pen(theme, 7)._replace(opacity=0.35)
                        yield from self._route(self._step(pair, remembered), pen)
        for part, (_, share) in self._amounts.items():
            if part.action is None:  # a halo, since the state's own circle would cover a disc
                radius = layout.radius + 2 + 0.6 * layout.radius * abs(share) ** 0.5
                yield from looks.amount_disc(theme, layout.states[part.state], radius, float(np.sign(share)))
            else:
                yield from looks.amount_disc(theme, layout.dots[part], 0.75 * layout.radius, share)

    def over(self) -> Iterator[Shape]:
        work, theme, layout = self.work, self._theme, self.layout
        if work.updated and work.has_arrow and (spoke := layout.route(*self.figures.names(*work.updated))):
            yield from looks.update_arrow(theme, spoke[0], spoke[-1], 4, work.is_planned)
        if work.agent is not None and (state := self.figures.name(work.agent)) and state in layout.states:
            yield art.centred(art.agent(theme), layout.agent_spot(state), layout.agent_side)
        for room in self.reserved:
            yield from looks.key(work, theme, room.inset(2), self.medium)

    def chips_of_state(self, state: str) -> list[Chip]:
        return self._amount_chips(Part(state))

    def chips_of_action(self, dot: Dot) -> list[Chip]:
        """Its places in the window, its amount, and its estimate in each table."""
        theme, size = self._theme, 0.9 * self.medium.type_size
        steps = ",".join(self._step_numbers.get(dot.part, ()))
        chips = [Chip(steps, size, theme.window, theme.accent)] if steps else []
        chips += self._amount_chips(dot.part)
        pair = self.figures.pair(dot.state, self.figures.speaker(dot))
        for number, table in enumerate((self.work.insides.tables or {}).values()):
            if pair and np.isfinite(table[pair]):
                chips.append(Chip(short(float(table[pair]), 2), size, theme.window, looks.table_colour(theme, number)))
        return chips

    @property
    def _theme(self) -> Theme:
        return self.figures.scene.theme

    def _step(self, pair: tuple[int, int], target: int | None) -> tuple[str, str, str | None]:
        return *self.figures.names(*pair), None if target is None else self.figures.name(target)

    def _route(self, step: tuple[str, str, str | None], pen: Pen) -> Iterator[Shape]:
        if route := self.layout.route(*step):
            yield Line(route, pen)

    def _amount_chips(self, part: Part) -> list[Chip]:
        if part not in self._amounts:
            return []
        (number, share), theme = self._amounts[part], self._theme
        return [Chip(short(number, 3), 0.9 * self.medium.type_size, theme.window, looks.amount_colour(theme, share))]

    @cached_property
    def _step_numbers(self) -> dict[Part, list[str]]:
        numbers: dict[Part, list[str]] = {}
        for pair, text in looks.step_numbers(self.work, _MOST_NUMBERED).items():
            if dot := self.layout.dot_of(*self.figures.names(*pair)):
                numbers.setdefault(dot.part, []).append(text)
        return numbers

    @cached_property
    def _amounts(self) -> dict[Part, tuple[float, float]]:
        """Each one's number, and its share of the largest."""
        amounts, figures, parts = self.work.insides.amounts, self.figures, self.layout.parts
        if amounts is None:
            return {}
        entries: dict[Part, int | tuple[int, int] | None]
        if amounts.numbers.ndim == 2:
            entries = {dot.part: figures.pair(dot.state, figures.speaker(dot)) for dot in parts.dots}
        else:
            entries = {Part(state): figures.state(state) for state in parts.states}
        return {
            part: (float(amounts.numbers[entry]), share)
            for part, entry in entries.items()
            if entry is not None and (share := float(self.work.shares[entry]))
        }
