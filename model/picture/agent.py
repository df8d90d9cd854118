"""The agent on the grid: its move beside the one it meant, and what befalls it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..basics.numbers import short
from ..mdp import Tag
from ..mdp.finite import ENDS, SLIPPED
from ..mdp.movement import movement
from ..world import Position
from . import art, carrying, effects
from .art import Mood
from .colours import WHITE
from .plane import Point, heading
from .scene import Playhead
from .shapes import LEFT, Group, Pen, Shape, Text
from .sheet import Sheet
from .stride import Between, Stride
from .tile import border
from .trail import returns_on_the_grid, trail

_SMALLEST = 13  # pixels
_MARGIN = 8  # pixels beyond the edge of the grid that every picture has room for


def agent_side(sheet: Sheet) -> float:
    """Half a cell, less among Q-values, and more where there is no number to share it with."""
    share = 0.5
    if not sheet.text_size:
        share = 0.62
    elif sheet.shows_q:
        share = 0.36 if sheet.crowded else 0.44
    return max(sheet.cell * share, _SMALLEST)


def agent_spot(sheet: Sheet, at: Between) -> Point:
    """A little above the middle, if the cell's number needs the room below."""
    return sheet.placement.point(at, 0.5, 0.44 if sheet.text_size and not sheet.shows_q else 0.5)


def agent_at(sheet: Sheet, head: Playhead) -> list[Shape]:
    """The agent and all that goes with it, at one moment of an episode. It goes over the cells of `making_room`."""
    return list(_Moment(sheet, head).shapes())


def making_room(sheet: Sheet, head: Playhead) -> Sheet:
    """With the figures of the agent's cells stepped aside, and without a box that is on the move."""
    if _waits_in_the_corner(sheet, head):
        return sheet
    stride = Stride.of(head)
    if stride is None:
        return replace(sheet, aside={head.problem.states.cell(head.state): 1.0})
    lifted = frozenset(at for ends in stride.pushed for at in ends if head.phase < 1)
    return replace(sheet, aside=stride.presence, lifted=lifted)


def _waits_in_the_corner(sheet: Sheet, head: Playhead) -> bool:
    """Until an episode begins, the values are what there is to see."""
    return not head.has_begun and sheet.text_size > 0 and not sheet.crowded


@dataclass
class _Pose:
    at: Point
    size: float = 1.0
    spin: float = 0.0
    gaze: Position = (0, 0)
    mood: Mood = Mood.CALM


class _Moment:
    """Each part gives the shapes that go under the agent, and may change its pose."""

    def __init__(self, sheet: Sheet, head: Playhead) -> None:
        self._sheet, self._head, self._theme = sheet, head, sheet.theme
        self._side, self._width = agent_side(sheet), max(sheet.cell * 0.05, 1.5)
        self._cell = head.problem.states.cell(head.state)
        self._pose = _Pose(agent_spot(sheet, self._cell))

    def shapes(self) -> Iterator[Shape]:
        sheet, head, pose = self._sheet, self._head, self._pose
        labels: list[Shape] = []
        if stride := Stride.of(head):
            yield from self._step(stride)
            labels += self._reward(stride)
        elif head.choosing:
            chances = self._chances()
            yield from trail(sheet, head, None)
            yield from self._choice(chances)
            labels += self._chance_labels(chances)
        elif _waits_in_the_corner(sheet, head):
            pose.at = sheet.placement.point(self._cell, 0.2, 0.8)
            self._side = max(sheet.cell * 0.32, _SMALLEST)
        if pose.size > 0.01:
            robot = art.agent(self._theme, pose.gaze, pose.mood)
            yield art.centred(robot, pose.at, self._side * pose.size, pose.spin)
            yield from carrying.carried(sheet, head, pose.at, self._side * pose.size)
        yield from labels
        yield from returns_on_the_grid(sheet, head)

    def _step(self, stride: Stride) -> Iterator[Shape]:
        sheet, head, pose, move = self._sheet, self._head, self._pose, stride.move
        tags, travel = stride.outcome.tags, stride.travel
        pose.at, pose.gaze = agent_spot(sheet, stride.at), move.intended
        tip = move.origin if tags & Tag.TELEPORT else stride.on_the_way(move.origin, move.stop)
        yield from trail(sheet, head, sheet.placement.point(tip))
        if tags & Tag.TELEPORT:  # it spins away to nothing, and back again at the target
            pose.size, pose.spin = abs(1 - 2 * travel), 720 * travel
            yield from effects.ripples(self._theme.portal, pose.at, self._side, travel)
        elif tags & (SLIPPED | Tag.WIND) and head.working_on is None:
            yield from self._meant_and_made(stride)
        if head.phase < 1:
            for begin, end in stride.pushed:
                crate = art.crate(self._theme, on_target=travel == 1 and end in sheet.world.targets)
                yield art.centred(crate, sheet.placement.point(stride.on_the_way(begin, end)), sheet.cell)
        if tags & Tag.BUMP:
            way = heading(move.actual)
            pose.at += way * (sheet.cell * 0.2 * math.sin(math.pi * travel))
            if travel > 0.45:
                pose.mood = Mood.HURT
                wall = sheet.placement.point(move.stop) + way * max(sheet.cell * 0.6, self._side * 0.6)
                yield from effects.spark(self._theme, wall, self._side * 0.66, head.phase)
        if stride.arrival:
            yield from self._arrival(tags, stride.arrival)

    def _meant_and_made(self, stride: Stride) -> Iterator[Shape]:
        """A dashed arrow for the move that was tried, and a solid one for the move that came of it."""
        move, theme = stride.move, self._theme
        yield from self._arrow_out(
            move.origin, heading(move.intended), Pen(theme.accent, self._width, dashes=(0.3, 1.7))
        )
        if move.stop != move.origin and heading(move.actual) != heading(move.intended):
            colour = theme.slip if stride.outcome.tags & SLIPPED else theme.wave
            yield from self._arrow_out(move.origin, heading(move.actual), Pen(colour, self._width))

    def _arrow_out(self, origin: Position, way: Point, pen: Pen) -> Iterator[Shape]:
        """Across the edge of a cell, between its number and the next, and edged to stand out from the policy's."""
        middle, reach = self._sheet.placement.point(origin), max(self._sheet.cell, 26)
        edge = way * (reach * 0.5 / (max(abs(way.x), abs(way.y)) or 1))
        before, beyond = (0.26, 0.05) if self._sheet.shows_q else (0.15, 0.22)  # Q-values stand close to the edge
        begin, end = middle + edge - way * (reach * before), middle + edge + way * (reach * beyond)
        back = self._sheet.placement.bounds.inset(-_MARGIN).nearest(end) - end
        yield from effects.edged_arrow(begin + back, end + back, pen, self._theme.window)

    def _arrival(self, tags: Tag, phase: float) -> Iterator[Shape]:
        theme, side, pose = self._theme, self._side, self._pose
        if tags & Tag.WATER:
            yield from effects.splash(theme, pose.at, side, phase)
        if tags & Tag.HOLE:
            pose.size, pose.spin, pose.mood = 1 - 0.3 * phase, 380 * phase, Mood.HURT
            if self._sheet.world.reward_on != "leave":  # or else the hole is drawn higher, over its value
                pose.at = pose.at.towards(self._sheet.placement.point(self._cell, 0.5, 0.56), phase)
        elif tags & Tag.CLIFF:
            yield from effects.spark(theme, pose.at, side * 1.3, phase)
            pose.size, pose.spin, pose.mood = abs(1 - 2 * phase), 720 * phase, Mood.HURT
        elif tags & Tag.HORIZON:
            yield from effects.hourglass(theme, pose.at + Point(0.62, 0.2) * side, side * 0.5, phase)
            pose.gaze = (0, 1)
        elif tags & ENDS:
            yield from effects.confetti(theme, pose.at, side * 0.8, phase)
            pose.mood, pose.gaze = Mood.GLAD, (0, 0)
            pose.at -= Point(0, side * 0.5 * math.sin(math.pi * phase))

    def _reward(self, stride: Stride) -> Iterator[Shape]:
        """It rises from the agent's shoulder and stays, unless the cell's own badge says the same."""
        sheet, phase, reward = self._sheet, self._head.phase, stride.outcome.reward
        is_painted = sheet.world.cells.at(stride.move.stop).reward == reward
        opacity = min(4 * (1 - phase), 1) if is_painted or stride.outcome.tags & ENDS & ~Tag.HORIZON else 1
        if reward and phase > 0.4 and opacity and self._head.working_on is None:
            shoulder = Point(0.25, -0.3 - 0.4 * phase)
            if sheet.shows_q:  # clear of the number above
                shoulder += Point(0.3, -0.3)
            at = agent_spot(sheet, stride.move.stop) + shoulder * self._side
            label = Text(at, short(reward, 3, signed=True), max(sheet.cell * 0.16, 10), WHITE, align=LEFT)
            yield Group(sheet.font.pill(label, self._theme.reward_colour(reward)), opacity=opacity)

    def _chances(self) -> dict[Position, float]:
        """The first beat of a step: where the chosen action may lead, and how likely each is."""
        problem, state, action = self._head.problem, self._head.state, int(self._head.episode.actions[self._head.step])
        chances: dict[Position, float] = {}
        for outcome in problem.mdp.outcomes(state, action):
            move = movement(problem, state, action, outcome)
            chances[move.stop] = chances.get(move.stop, 0.0) + outcome.chance
            self._pose.gaze = move.intended
        return chances

    def _choice(self, chances: dict[Position, float]) -> Iterator[Shape]:
        sheet, theme, (row, column) = self._sheet, self._theme, self._cell
        for stop, chance in chances.items():
            yield sheet.stamps([stop], border(theme.accent, 3 + 4 * chance))
        for stop, chance in chances.items():
            if stop != self._cell:
                pen = Pen(theme.accent, self._width * (0.7 + 0.6 * chance))
                yield from self._arrow_out(self._cell, heading((stop[0] - row, stop[1] - column)), pen)

    def _chance_labels(self, chances: dict[Position, float]) -> Iterator[Shape]:
        sheet, theme = self._sheet, self._theme
        for stop, chance in chances.items():
            if stop == self._cell:  # clear of the agent
                at = sheet.placement.point(stop, 0.2, 0.14)
            elif sheet.text_size and not sheet.shows_q:
                at = sheet.placement.point(stop, 0.22, 0.82)
            else:
                at = sheet.placement.point(stop)
            label = Text(at, short(chance, 2), max(sheet.cell * 0.17, 10), theme.on_accent)
            yield from sheet.font.pill(label, theme.accent)
