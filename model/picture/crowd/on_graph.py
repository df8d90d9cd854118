"""A crowd on a transition graph. Agents stand round their state, and travel by way of their action's dot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...analysis.crowd import Census
from ...basics.arrays import Floats, Ints
from ..colours import Theme
from ..graph_labels import Chip
from ..graph_layout import GraphLayout
from ..graph_states import Circles
from ..medium import Medium
from ..plane import Point, Rect
from ..shapes import Fill, Line, Pen, Shape, circle
from . import dots
from .chance import WASH, ChanceScale, chance_text
from .moment import CrowdMoment, CrowdStep

_NOWHERE = (math.nan, math.nan)  # of a state or action that the graph leaves out
_DEEPEST_RING = 0.55  # in radii of a state


@dataclass(frozen=True)
class CrowdOnGraph:
    moment: CrowdMoment
    layout: GraphLayout
    theme: Theme
    medium: Medium

    def shapes(self, circles: Circles) -> Iterator[Shape]:
        moment, layout, theme = self.moment, self.layout, self.theme
        yield from self._chances(circles)
        if moment.step.shows_agents:
            spots = _spots(layout, moment)
            yield from self._followed_route()
            yield from dots.dots(moment, spots, _dot_radius(layout, len(spots)), theme)
            yield from dots.followed_agent(moment, spots, max(layout.radius * 0.5, 15), theme)

    @cached_property
    def counts(self) -> dict[str, list[Chip]]:
        """By state, how many agents have ended there."""
        moment, size = self.moment, 1.1 * self.medium.type_size
        return {
            str(moment.problem.states.key(state)): [Chip(f"{count:,}", size, *dots.count_colours(self.theme, tag))]
            for state, tag, count in (dots.counts_of_ended(moment.census) if moment.step.shows_agents else ())
        }

    @property
    def reserved(self) -> tuple[Rect, ...]:
        return _legend_room(self.layout, self.medium.type_size) if self.moment.shows_chances else ()

    def _followed_route(self) -> Iterator[Shape]:
        """The action that it has just chosen."""
        step = self.moment.step
        if step.followed and step.moving[number := step.followed[0]]:
            state = str(step.problem.states.key(int(step.before.agents.states[number])))
            if route := self.layout.route(state, step.problem.mdp.actions[step.after.agents.actions[number]]):
                yield Line(route, Pen(self.theme.lit, 6, 0.45))

    def _chances(self, circles: Circles) -> Iterator[Shape]:
        moment, layout, size = self.moment, self.layout, self.medium.type_size
        if moment.step.chances is None or moment.chances is None:
            return
        scale = ChanceScale.of(moment.step, self.theme)
        before, after = map(scale.opacities, moment.step.chances)
        opacities = before + (after - before) * moment.flowed
        for state, at in layout.states.items():
            if (place := moment.problem.states.place(state)) >= 0:
                yield circle(at, layout.radius - 1, Fill(WASH(self.theme), float(opacities[place])))
            yield from circles.writing(state, chance_text(moment.chances[place]) or "0%" if place >= 0 else "")
        for room in self.reserved:
            bar = Rect(room.left + 2, room.top + 2.1 * size, 0.9 * size, max(room.height - 2.8 * size, size))
            yield from scale.legend(bar, size)


def agent_under(layout: GraphLayout, moment: CrowdMoment, point: Point) -> int | None:
    if not moment.step.shows_agents:
        return None
    spots = _spots(layout, moment)
    return dots.nearest(spots, point, _dot_radius(layout, len(spots)) + 3)


@lru_cache(maxsize=2)
def _legend_room(layout: GraphLayout, size: float) -> tuple[Rect, ...]:
    """For the legend of the chances. If it would cover a state it is left out, for each has its number."""
    area, width, tallest = layout.area, 5.6 * size, min(layout.area.height / 3, 14 * size)
    rooms = [
        Rect(left, area.top + 4 + share * (area.height - height - 2 * size - 4), width, height)
        for height in (tallest, min(tallest, 7 * size))
        for share in (1, 0, 0.5)
        for left in (area.right - width, area.left + 8)
    ]
    marks = [(at, layout.radius + 4) for at in layout.states.values()] + [(at, size) for at in layout.dots.values()]
    return tuple(room for room in rooms if all(math.dist(room.nearest(at), at) > reach for at, reach in marks))[:1]


def _dot_radius(layout: GraphLayout, count: int) -> float:
    return max(layout.radius * min(max(0.9 / math.sqrt(count), 0.055), 0.13), 2.2)


def _spots(layout: GraphLayout, moment: CrowdMoment) -> Floats:
    """On the parabola that passes through the action's dot half way."""
    step, gone = moment.step, dots.travelled(moment)[:, None]
    begin, end = _standing(layout, step.before), _standing(layout, step.after)
    # One that comes from out of sight, or goes there, is seen only at the end that is in sight.
    begin, end = (
        np.where(np.isnan(begin) & (gone > 0.5), end, begin),
        np.where(np.isnan(end) & (gone <= 0.5), begin, end),
    )
    bulge = np.nan_to_num(_action_dots(layout, step) - (begin + end) / 2) * step.moving[:, None]
    return np.asarray(begin + (end - begin) * gone + bulge * 4 * gone * (1 - gone))


@lru_cache(maxsize=2)
def _standing(layout: GraphLayout, census: Census) -> Floats:
    piles, count = dots.piles_of(census), len(census.places)
    dot = _dot_radius(layout, count)
    inner = layout.radius + dot + 3
    area_each = min((1.25 * dot) ** 2, ((inner + _DEEPEST_RING * layout.radius) ** 2 - inner**2) / count)
    occupied, which = np.unique(census.agents.states, return_inverse=True)
    middles = np.array([layout.states.get(name, _NOWHERE) for name in _names(census, occupied)])[which]
    return np.asarray(middles + piles.ways * np.sqrt(inner**2 + area_each * piles.ranks)[:, None])


@lru_cache(maxsize=1)
def _action_dots(layout: GraphLayout, step: CrowdStep) -> Floats:
    """With each agent a little off its dot, so that they pass as a swarm and not in single file."""
    actions = step.problem.mdp.actions
    pairs, which = np.unique(step.before.agents.states * len(actions) + step.after.agents.actions, return_inverse=True)
    taken = zip(_names(step.before, pairs // len(actions)), (pairs % len(actions)).tolist(), strict=True)
    found = (layout.dot_of(state, actions[action]) for state, action in taken)
    piles = dots.piles_of(step.before)
    aside = piles.ways * (0.3 * layout.radius * np.sqrt(piles.ranks / len(piles.ranks)))[:, None]
    return np.asarray(np.array([layout.dots[dot.part] if dot else _NOWHERE for dot in found])[which] + aside)


def _names(census: Census, states: Ints) -> list[str]:
    return [str(census.problem.states.key(state)) for state in states.tolist()]
