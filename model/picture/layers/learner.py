"""A learner on a grid.

What belongs to an action lies in its lane: across the cell's edge, and to the left of the middle. So the way there and
the way back keep apart, and both keep clear of the cell's number and of the policy's arrow.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...analysis.figures import Figures
from ...basics.arrays import Bools, Floats, Ints
from ...basics.numbers import fixed, short
from ...learning.insides import Amounts, Model, Window
from ...world import DIRECTIONS, Position
from .. import art
from ..learner import looks
from ..learner.at_work import AtWork
from ..plane import Point, heading
from ..shapes import LEFT, MIDDLE, RIGHT, Drawing, Group, Line, Pen, Shape, Stamps, Text, arrow, circle
from ..sheet import DRAWINGS_FROM, SMALLEST_TEXT, Sheet, grouped
from .marks import rings

_MOST_NUMBERED, _LONGEST_RIBBON = 16, 2000  # steps of a window
_SIZES = 12  # amounts are rounded to so many, so that they can be stamped
_SMALLEST_AGENT = 13  # pixels
_STAYS = (0, 0)


def under_the_figures(sheet: Sheet) -> Iterator[Shape]:
    if (work := sheet.scene.marks.learner) and sheet.scene.figures:
        yield from _OnGrid(sheet, sheet.scene.figures, work).under()


def over_the_figures(sheet: Sheet) -> Iterator[Shape]:
    if (work := sheet.scene.marks.learner) and sheet.scene.figures:
        yield from _OnGrid(sheet, sheet.scene.figures, work).over()


@dataclass(frozen=True)
class _OnGrid:
    sheet: Sheet
    figures: Figures
    work: AtWork

    def under(self) -> Iterator[Shape]:
        insides = self.work.insides
        if insides.window:
            yield from self._ribbon(insides.window)
        if self.sheet.cell < DRAWINGS_FROM:
            yield from self._tints()
        elif insides.amounts and insides.amounts.numbers.ndim == 1:
            for share, cells in self._by_size(self.work.shares).items():
                yield self.sheet.stamps(cells, looks.amount_disc(self.sheet.theme, MIDDLE, 44, share))

    def over(self) -> Iterator[Shape]:
        insides = self.work.insides
        if self.sheet.cell >= DRAWINGS_FROM:
            if insides.model:
                yield from self._model(insides.model)
            if insides.amounts and insides.amounts.numbers.ndim == 2:
                yield from self._amounts_of_pairs()
            elif insides.amounts:
                yield from self._amount_labels(insides.amounts)
            for number, table in enumerate((insides.tables or {}).values()):
                yield from self._table(number, table)
            yield from self._update()
            yield from self._step_numbers()
        yield from self._agent()

    @cached_property
    def _states(self) -> Ints:
        """For each cell in sight, or −1. The learner is followed even through cells whose figures are hidden."""
        return self.figures.problem.states.layout(self.sheet.scene.near)[self.sheet.box.slices]

    @cached_property
    def _ways(self) -> list[Position]:
        return [DIRECTIONS.get(action, _STAYS) for action in self.figures.problem.mdp.actions]

    def _in_sight(self, by_state: Bools) -> tuple[list[Position], Ints]:
        """The cells that show one of these states, and the state of each."""
        where = (self._states >= 0) & by_state[self._states]
        return self.sheet.cells(where), self._states[where]

    def _cell(self, state: int) -> Position:
        return self.figures.problem.states.cell(state)

    def _in_cell(self, state: int, spot: Point) -> Point:
        """From a point of a cell's drawing to the picture."""
        return self.sheet.placement.point(self._cell(state), *(spot * 0.01))

    def _by_size(self, shares: Floats) -> dict[float, list[Position]]:
        cells, states = self._in_sight(shares != 0)
        rounded = np.sign(shares[states]) * (np.ceil(np.sqrt(np.abs(shares[states])) * _SIZES) / _SIZES) ** 2
        return grouped(zip(cells, rounded.tolist(), strict=True))

    def _tints(self) -> Iterator[Shape]:
        """Cells that are too small for marks."""
        theme, insides = self.sheet.theme, self.work.insides
        if insides.amounts:
            marked, colour = self.work.shares != 0, looks.amount_colour(theme, 1.0)
        elif insides.model:
            marked, colour = insides.model.next_states >= 0, theme.wave
        else:
            return
        by_state = marked.reshape(len(marked), -1).any(axis=1)
        yield Group(list(rings(self.sheet, (self._states >= 0) & by_state[self._states], colour, 2)), opacity=0.35)

    def _ribbon(self, window: Window) -> Iterator[Shape]:
        sheet, visited = self.sheet, [state for state, _ in window.pairs[:_LONGEST_RIBBON]]
        if window.then is not None and 0 <= window.then < self.figures.problem.mdp.size:
            visited += [window.then] if len(window.pairs) <= _LONGEST_RIBBON else []
        cells = [self._cell(state) for state in visited]
        runs = [[cell] for cell in cells[:1]]
        for before, cell in pairwise(cells):
            if max(abs(cell[0] - before[0]), abs(cell[1] - before[1])) > 3:  # a fall or a teleport, and not a wind
                runs.append([cell])
            elif cell != before:
                runs[-1].append(cell)
        pen = looks.window_pen(sheet.theme, max(sheet.cell * 0.42, 3))
        for run in dict.fromkeys(map(tuple, runs)):
            spots = tuple(map(sheet.placement.point, run))
            yield Line(spots if len(spots) > 1 else (spots[0], spots[0] + Point(0.1, 0)), pen)

    def _step_numbers(self) -> Iterator[Shape]:
        sheet, size = self.sheet, self.sheet.cell * 0.18
        if size >= SMALLEST_TEXT - 1:
            for (state, action), text in looks.step_numbers(self.work, _MOST_NUMBERED).items():
                at = self._in_cell(state, _lane(self._ways[action]))
                colour = sheet.theme.lit if (state, action) == self.work.updated else sheet.theme.accent
                yield from sheet.font.pill(Text(at, text, size, sheet.theme.window), colour)

    def _model(self, model: Model) -> Iterator[Shape]:
        """Each arrow points the way that the move is remembered to have gone, which after a slip is not its own."""
        size, pen = self.figures.problem.mdp.size, looks.model_pen(self.sheet.theme, 2.6)
        for action, way in enumerate(self._ways):
            cells, states = self._in_sight(model.next_states[:, action] >= 0)
            targets = model.next_states[states, action].tolist()
            went = [
                _way_between(cell, self._cell(target)) if target < size else way
                for cell, target in zip(cells, targets, strict=True)
            ]
            for actual, alike in grouped(zip(cells, went, strict=True)).items():
                yield from self._across_edges(alike, _move(way, actual, pen))

    def _amounts_of_pairs(self) -> Iterator[Shape]:
        is_dense = np.count_nonzero(self.work.shares) > 2 * np.count_nonzero(self.work.shares.any(axis=1))
        longest = 32 if is_dense else 44
        theme = self.sheet.theme
        for action, way in enumerate(self._ways):
            for share, cells in self._by_size(self.work.shares[:, action]).items():
                if way == _STAYS:
                    yield self.sheet.stamps(cells, looks.amount_disc(theme, _lane(way), 13, share))
                    continue
                # At the edge of the world there are labels and the key, so an arrow keeps within its cell.
                by_room = grouped((at, self.sheet.world.contains((at[0] + way[0], at[1] + way[1]))) for at in cells)
                for has_room, alike in by_room.items():
                    middle, length = (_lane(way), longest) if has_room else (_lane(way, ahead=37), 30)
                    yield from self._across_edges(
                        alike, looks.amount_arrow(theme, middle, heading(way) * length, share)
                    )

    def _amount_labels(self, amounts: Amounts) -> Iterator[Shape]:
        sheet, size = self.sheet, self.sheet.cell * 0.15
        if size >= SMALLEST_TEXT:
            for at, state in zip(*self._in_sight(self.work.shares != 0), strict=True):
                number, spot = float(amounts.numbers[state]), sheet.placement.point(at, 0.96, 0.85)
                label = Text(spot, short(number, 2 if abs(number) < 100 else 4), size, sheet.theme.window, align=RIGHT)
                yield from sheet.font.pill(label, looks.amount_colour(sheet.theme, number))

    def _table(self, number: int, table: Floats) -> Iterator[Shape]:
        """Its best actions and their value, wherever it prefers any. The two tables take opposite sides."""
        sheet, colour, offered = self.sheet, looks.table_colour(self.sheet.theme, number), np.isfinite(table)
        highest = np.where(offered, table, -np.inf).max(axis=1)
        best = offered & (table == highest[:, None])
        prefers = (offered & ~best).any(axis=1)
        for action, way in enumerate(self._ways):
            if way != _STAYS:
                middle, half = _lane(way, 34, 17 - 34 * (number % 2)), heading(way) * 11
                cells, _ = self._in_sight(prefers & best[:, action] & (best.sum(axis=1) <= 2))
                yield sheet.stamps(cells, arrow(middle - half, middle + half, Pen(colour, 3.8)))
        size = sheet.cell * 0.14
        if size >= SMALLEST_TEXT and sheet.text_size and not sheet.shows_q and number < 2:
            across, align = ((0.07, LEFT), (0.93, RIGHT))[number]
            for at, state in zip(*self._in_sight(prefers), strict=True):
                text = fixed(highest[state], sheet.scene.decimals)
                fitting = min(size, 0.36 * sheet.cell / sheet.font.width(text, True))
                yield Text(sheet.placement.point(at, across, 0.72), text, fitting, colour, True, align)

    def _update(self) -> Iterator[Shape]:
        work, sheet = self.work, self.sheet
        if work.updated is None or not work.has_arrow or work.updated in looks.step_numbers(work, _MOST_NUMBERED):
            return
        state, way = work.updated[0], self._ways[work.updated[1]]
        if way != _STAYS:
            begin, end = (self._in_cell(state, _lane(way) + heading(way) * along) for along in (-28, 7))
            yield from looks.update_arrow(sheet.theme, begin, end, max(sheet.cell * 0.055, 1.5), work.is_planned)

    def _agent(self) -> Iterator[Shape]:
        """In a corner, if the cell has a number to read."""
        sheet = self.sheet
        if (state := self.work.agent) is not None:
            spot, share = (Point(20, 80), 0.34) if sheet.text_size else (MIDDLE, 0.62)
            side = max(sheet.cell * share, _SMALLEST_AGENT)
            yield art.centred(art.agent(sheet.theme), self._in_cell(state, spot), side)

    def _across_edges(self, cells: list[Position], drawing: Drawing) -> Iterator[Shape]:
        """A stamp is cut off at its square, so this one has a square of twice the side."""
        cell, corner = self.sheet.cell, self.sheet.placement.point
        halved = (Group(drawing, MIDDLE * 0.5, 0.5),)
        yield Stamps(halved, 2 * cell, [corner(at, -0.5, -0.5) for at in cells])


def _lane(way: Position, ahead: float = 50, aside: float = 24) -> Point:
    """The middle of an action's lane, in a cell's drawing."""
    if way == _STAYS:
        return Point(80, 80)
    down, across = way
    return MIDDLE + Point(across, down) * ahead + heading(way).leftwards * (aside / 2 if down and across else aside)


def _way_between(cell: Position, target: Position) -> Position:
    return (target[0] > cell[0]) - (target[0] < cell[0]), (target[1] > cell[1]) - (target[1] < cell[1])


def _move(way: Position, actual: Position, pen: Pen) -> Drawing:
    """An arrow over the edge, an arrow that turns, or a line that is stopped short."""
    middle, ahead = _lane(way), heading(way)
    if way == _STAYS:
        return (circle(middle, 6, pen=pen),)
    if actual == way:
        return arrow(middle - ahead * 14, middle + ahead * 14, pen)
    turn = middle - ahead * 8
    stem = Line((middle - ahead * 19, turn), pen)
    if actual == _STAYS:
        return stem, Line((turn + ahead.leftwards * 5, turn - ahead.leftwards * 5), pen)
    return stem, *arrow(turn, turn + heading(actual) * 16, pen)
