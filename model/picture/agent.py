"""The agent on the grid: its trail, its move beside the one it meant, and what befalls it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ..basics.numbers import short
from ..mdp import Tag
from ..mdp.finite import ENDS, SLIPPED
from ..mdp.movement import Movement, movement
from ..world import Position
from . import art, effects
from .art import Mood
from .colours import WHITE
from .plane import Point, heading
from .scene import Playhead
from .shapes import Group, Line, Pen, Shape, Text, arrow
from .sheet import Sheet
from .tile import border

_TRAIL = 60  # steps
_TRAVEL = 0.62  # the share of a step that is spent moving; the rest shows what came of it


def agent_side(sheet: Sheet) -> float:
    return max(sheet.cell * (0.32 if sheet.text_size else 0.66), 13)


def agent_spot(sheet: Sheet, at: Position) -> Point:
    """Where cells hold numbers, the agent keeps to a lane of its own."""
    if sheet.text_size and not sheet.crowded:
        return sheet.placement.point(at, 0.19, 0.8)
    return sheet.placement.point(at)


def agent_at(sheet: Sheet, head: Playhead) -> list[Shape]:
    """The agent and all that goes with it, at one moment of an episode."""
    return list(_Moment(sheet, head).shapes())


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
        self._side, self._width = agent_side(sheet), max(sheet.cell * 0.04, 1.5)
        self._pose = _Pose(self._spot_after(0))

    def shapes(self) -> Iterator[Shape]:
        yield from self._trail()
        if self._head.choosing:
            yield from self._choice()
        elif self._head.step:
            yield from self._step()
        pose = self._pose
        if pose.size > 0.01:
            robot = art.agent(self._theme, pose.gaze, pose.mood)
            yield art.centred(robot, pose.at, self._side * pose.size, pose.spin)

    def _spot_after(self, steps: int) -> Point:
        return agent_spot(self._sheet, self._head.problem.states.cell(int(self._head.episode.states[steps])))

    def _trail(self) -> Iterator[Shape]:
        episode = self._head.episode
        done = self._head.step if self._head.choosing else self._head.step - 1
        for step in range(max(done - _TRAIL, 0), done):
            tags = int(episode.mdp.tags[episode.outcomes[step]])
            if not tags & (Tag.CLIFF | Tag.TELEPORT).value:
                colour = self._theme.slip if tags & SLIPPED.value else self._theme.accent
                fading = Pen(colour, self._width, 0.6 - 0.5 * (done - step) / _TRAIL)
                yield Line((self._spot_after(step), self._spot_after(step + 1)), fading)

    def _step(self) -> Iterator[Shape]:
        sheet, head, pose, step = self._sheet, self._head, self._pose, self._head.step - 1
        outcome = head.episode.outcome(step)
        move = movement(head.problem, int(head.episode.states[step]), int(head.episode.actions[step]), outcome)
        tags, travel = outcome.tags, _eased(min(head.phase / _TRAVEL, 1.0))
        begin, end = agent_spot(sheet, move.origin), agent_spot(sheet, move.stop)
        if tags & (Tag.HOLE | Tag.CLIFF):
            end = sheet.placement.point(move.stop, 0.5, 0.58)
        pose.at, pose.gaze = begin.towards(end, travel), move.intended
        if tags & Tag.TELEPORT:  # it spins away to nothing, and back again at the target
            pose.at = begin if travel < 0.5 else end
            pose.size, pose.spin = abs(1 - 2 * travel), 720 * travel
            yield from effects.ripples(self._theme.portal, pose.at, self._side, travel)
        elif any(move.intended):
            yield from self._meant_and_made(move, tags, begin)
        if tags & Tag.BUMP:
            way = heading(move.actual)
            pose.at += way * (sheet.cell * 0.12 * math.sin(math.pi * travel))
            if travel > 0.45:
                pose.mood = Mood.HURT
                yield from effects.spark(self._theme, end + way * (self._side * 0.62), self._side, head.phase)
        if head.phase > _TRAVEL:
            yield from self._arrival(tags, (head.phase - _TRAVEL) / (1 - _TRAVEL))
        if outcome.reward and 0.3 < head.phase < 1:
            yield self._rising_reward(outcome.reward, move.stop)

    def _meant_and_made(self, move: Movement, tags: Tag, begin: Point) -> Iterator[Shape]:
        theme = self._theme
        if tags & (SLIPPED | Tag.WIND):
            meant = begin + heading(move.intended) * max(self._sheet.cell * 0.62, 18)
            yield from arrow(begin, meant, Pen(theme.accent, self._width * 1.1, dashes=(0.6, 1.9)))
        yield Line((begin, self._pose.at), Pen(theme.slip if tags & SLIPPED else theme.accent, self._width * 1.5))

    def _arrival(self, tags: Tag, phase: float) -> Iterator[Shape]:
        theme, side, pose = self._theme, self._side, self._pose
        if tags & Tag.WATER:
            yield from effects.splash(theme, pose.at, side, phase)
        if tags & Tag.HOLE:
            pose.size, pose.spin, pose.mood = 1 - 0.35 * phase, 380 * phase, Mood.HURT
        elif tags & Tag.CLIFF:
            yield from effects.spark(theme, pose.at, side * 1.3, phase)
            pose.size, pose.spin, pose.mood = abs(1 - 2 * phase), 720 * phase, Mood.HURT
            if phase > 0.5:
                pose.at = self._spot_after(self._head.step)
        elif tags & ENDS:
            yield from effects.confetti(theme, pose.at, side, phase)
            pose.mood, pose.gaze = Mood.GLAD, (0, 0)
            pose.at -= Point(0, side * 0.5 * math.sin(math.pi * phase))

    def _rising_reward(self, reward: float, cell: Position) -> Shape:
        sheet, phase = self._sheet, self._head.phase
        at = agent_spot(sheet, cell) + Point(1.35, 0.3 * (0.8 - phase)) * self._side
        label = Text(at, short(reward, 3, signed=True), max(sheet.cell * 0.15, 10), WHITE)
        return Group(sheet.font.pill(label, self._theme.reward_colour(reward)), opacity=min(4 * (1 - phase), 1))

    def _choice(self) -> Iterator[Shape]:
        """The first beat of a step: where the chosen action may lead, and how likely each is."""
        sheet, head, theme = self._sheet, self._head, self._theme
        state, action = int(head.episode.states[head.step]), int(head.episode.actions[head.step])
        chances: dict[Position, float] = {}
        for outcome in head.problem.mdp.outcomes(state, action):
            move = movement(head.problem, state, action, outcome)
            chances[move.stop] = chances.get(move.stop, 0.0) + outcome.chance
        begin = agent_spot(sheet, move.origin)
        self._pose = _Pose(begin, gaze=move.intended)
        for stop, chance in chances.items():
            yield sheet.stamps([stop], border(theme.accent, 3 + 4 * chance))
            if stop != move.origin:
                pen = Pen(theme.accent, self._width * (0.7 + chance))
                yield from arrow(begin, begin.towards(agent_spot(sheet, stop), 0.8), pen)
        for stop, chance in chances.items():
            if sheet.shows_q:
                at = sheet.placement.point(stop)
            elif stop == move.origin:  # clear of the agent
                at = sheet.placement.point(stop, 0.72, 0.78)
            else:
                at = agent_spot(sheet, stop) + Point(sheet.cell * 0.06, 0)
            label = Text(at, short(chance, 2), max(sheet.cell * 0.17, 10), theme.on_accent)
            yield from sheet.font.pill(label, theme.accent)


def _eased(share: float) -> float:
    """Slow to start and slow to stop."""
    return 2 * share**2 if share < 0.5 else 1 - 2 * (1 - share) ** 2
