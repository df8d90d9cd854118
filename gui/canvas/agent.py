"""The agent on the grid: its trail, its move beside the one it meant, and what befalls it."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEasingCurve, QPointF, QRectF

from ...model.basics.numbers import short
from ...model.mdp import Outcome, Tag
from ...model.mdp.finite import ENDS, SLIPPED
from ...model.mdp.movement import Movement, movement
from ...model.picture.scene import Playhead
from ...model.world import Position
from . import art, effects, pens
from .surface import Surface, draw_in

_TRAIL = 60  # steps
_TRAVEL = 0.62  # the share of a step that is spent moving; the rest shows what came of it
_EASE = QEasingCurve(QEasingCurve.Type.InOutQuad)


@dataclass
class _Pose:
    at: QPointF
    size: float = 1.0
    spin: float = 0.0
    gaze: Position = (0, 0)
    mood: str = "calm"


class AgentPainter:
    def __init__(self, surface: Surface, head: Playhead) -> None:
        self._surface, self._head = surface, head
        self._painter, self._theme, self._board = surface.painter, surface.theme, surface.board
        # Where cells hold numbers, the agent keeps to a lane of its own.
        self._lane = (
            (0.19, 0.8) if surface.text_size and not (surface.shows_q and surface.world.moves == 8) else (0.5, 0.5)
        )
        self._side = max(self._board.cell * (0.32 if surface.text_size else 0.66), 13)
        self._width = max(self._board.cell * 0.04, 1.5)

    def paint(self) -> None:
        head = self._head
        self._paint_trail()
        pose = _Pose(self._spot(self._cell(0)))
        if head.step:
            pose = self._paint_step(*self._move(head.step - 1))
        if head.choosing:
            pose = self._paint_choice()
        if pose.size > 0.01:
            side = self._side * pose.size
            self._painter.save()
            self._painter.translate(pose.at)
            self._painter.rotate(pose.spin)
            draw_in(
                self._painter, QRectF(-side / 2, -side / 2, side, side), art.agent, self._theme, pose.gaze, pose.mood
            )
            self._painter.restore()

    def _cell(self, step: int) -> Position:
        return self._head.problem.states.cell(int(self._head.episode.states[step]))

    def _spot(self, at: tuple[float, float]) -> QPointF:
        return self._board.point(at, *self._lane)

    def _move(self, step: int) -> tuple[Movement, Outcome]:
        episode = self._head.episode
        outcome = episode.outcome(step)
        return movement(self._head.problem, int(episode.states[step]), int(episode.actions[step]), outcome), outcome

    def _paint_trail(self) -> None:
        last, episode = self._head.step - (not self._head.choosing), self._head.episode
        for step in range(max(last - _TRAIL, 0), last):
            tags = int(episode.mdp.tags[episode.outcomes[step]])
            if not tags & (Tag.CLIFF | Tag.TELEPORT).value:
                colour = self._theme.slip if tags & SLIPPED.value else self._theme.accent
                pens.stroke(self._painter, colour, self._width, 0.6 - 0.5 * (last - step) / _TRAIL)
                self._painter.drawLine(self._spot(self._cell(step)), self._spot(self._cell(step + 1)))

    def _paint_step(self, move: Movement, outcome: Outcome) -> _Pose:
        head, tags, cell = self._head, outcome.tags, self._board.cell
        travel = _EASE.valueForProgress(min(head.phase / _TRAVEL, 1.0))
        after = max((head.phase - _TRAVEL) / (1 - _TRAVEL), 0.0)
        begin, end = self._spot(move.origin), self._spot(move.stop)
        if tags & (Tag.HOLE | Tag.CLIFF):
            end = self._board.point(move.stop, 0.5, 0.58)
        pose = _Pose(begin + (end - begin) * travel, gaze=move.intended)
        if head.choosing:
            return pose
        if tags & Tag.TELEPORT:
            pose.at, pose.size, pose.spin = begin if travel < 0.5 else end, abs(1 - 2 * travel), 720 * travel
            effects.ripples(self._painter, self._theme.portal, pose.at, self._side, travel)
        elif any(move.intended):
            self._paint_arrows(move, tags, begin, pose.at)
        if tags & Tag.BUMP:
            way = _heading(move.actual)
            pose.at += way * (cell * 0.12 * math.sin(math.pi * travel))
            if travel > 0.45:
                pose.mood = "hurt"
                effects.spark(self._painter, self._theme, end + way * self._side * 0.62, self._side, head.phase)
        if after:
            self._paint_arrival(tags, pose, after)
        if outcome.reward and 0.3 < head.phase < 1:
            at = self._spot(move.stop) + QPointF(self._side * 1.35, self._side * 0.3 * (0.8 - head.phase))
            self._painter.setOpacity(min(4 * (1 - head.phase), 1))
            back = self._theme.gain if outcome.reward > 0 else self._theme.loss
            pens.pill(self._painter, at, short(outcome.reward, 3, signed=True), max(cell * 0.15, 10), back, "#ffffff")
            self._painter.setOpacity(1)
        return pose

    def _paint_arrows(self, move: Movement, tags: Tag, begin: QPointF, now: QPointF) -> None:
        slipped = bool(tags & SLIPPED)
        colour = self._theme.slip if slipped else self._theme.accent
        if slipped or tags & Tag.WIND:
            meant = begin + _heading(move.intended) * max(self._board.cell * 0.62, 18)
            pens.arrow(self._painter, begin, meant, self._theme.accent, self._width * 1.1, dashes=(0.6, 1.9))
        pens.stroke(self._painter, colour, self._width * 1.5)
        self._painter.drawLine(begin, now)

    def _paint_arrival(self, tags: Tag, pose: _Pose, after: float) -> None:
        painter, theme, side = self._painter, self._theme, self._side
        if tags & Tag.WATER:
            effects.splash(painter, theme, pose.at, side, after)
        if tags & Tag.HOLE:
            pose.size, pose.spin, pose.mood = 1 - 0.35 * after, 380 * after, "hurt"
        elif tags & Tag.CLIFF:
            effects.spark(painter, theme, pose.at, side * 1.3, after)
            pose.size, pose.spin, pose.mood = abs(1 - 2 * after), 720 * after, "hurt"
            if after > 0.5:
                pose.at = self._spot(self._cell(self._head.step))
        elif tags & ENDS:
            pose.mood, pose.gaze = "glad", (0, 0)
            effects.confetti(painter, theme, pose.at, side, after)
            pose.at -= QPointF(0, side * 0.5 * math.sin(math.pi * after))

    def _paint_choice(self) -> _Pose:
        """The first beat of a step: where the chosen action may lead, and how likely each is."""
        head, theme, board = self._head, self._theme, self._board
        problem, mdp = head.problem, head.problem.mdp
        state, action = int(head.episode.states[head.step]), int(head.episode.actions[head.step])
        chances: dict[Position, float] = {}
        for outcome in mdp.outcomes(state, action):
            move = movement(problem, state, action, outcome)
            chances[move.stop] = chances.get(move.stop, 0.0) + outcome.chance
        begin = self._spot(move.origin)
        for stop, chance in chances.items():
            self._surface.stamp([stop], art.outline, theme.accent, 3 + 4 * chance)
            if stop != move.origin:
                pens.arrow(
                    self._painter,
                    begin,
                    begin + (self._spot(stop) - begin) * 0.8,
                    theme.accent,
                    self._width * (0.7 + chance),
                )
        for stop, chance in chances.items():
            at = (
                board.point(stop, 0.72, 0.78)
                if stop == move.origin
                else self._spot(stop) + QPointF(board.cell * 0.06, 0)
            )
            at = board.point(stop) if self._surface.shows_q else at
            pens.pill(self._painter, at, short(chance, 2), max(board.cell * 0.17, 10), theme.accent, theme.on_accent)
        return _Pose(begin, gaze=move.intended)


def _heading(way: Position) -> QPointF:
    down, across = (max(min(part, 9999), -9999) for part in way)
    return pens.unit(QPointF(across, down))
