"""A question on paper: its words, its world's picture and rules, and room to write. Nothing here is solved."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...analysis.describe import rules_in_words
from ...assignment.keys import Task
from ...lesson.captions import with_parameters_only
from ...picture import grid
from ...picture.colours import BLACK_AND_WHITE as INK
from ...picture.fitted import Focus, scale_in, world_in
from ...picture.graph_parts import is_drawn_whole
from ...picture.medium import Font, Medium
from ...picture.plane import Point, Rect, points
from ...picture.plate import Plate
from ...picture.question_scene import question_scene
from ...picture.scene import Overlay, Scene
from ...picture.shapes import LEFT, RIGHT, Line, Pen, Text
from ...questions.entries import blanks_of
from ...questions.forms import ArrowsInPlaces, Choices, NumbersInPlaces
from ...questions.labels import points_in_words
from .flow import CONTENT, SMALL_TYPE, TYPE, Block, gap, lines, rule, side_by_side, stacked

_CELL_TO_WRITE_IN, _CELL_TO_LOOK_AT = 66, 52
_LEAST_TO_WRITE_IN, _LEAST_TO_LOOK_AT = 40, 14
_TALLEST_PICTURE, _GRAPH_HEIGHT = 560, 380
_NARROWEST_RULES, _SPACING = 300, 22
_MOST_LISTED, _MOST_RULES = 60, 120
_MOST_STATES_TO_WRITE_IN = 4  # with more, the circles are too small for a pen
_ROOM_TO_WORK = 110
_BLANK, _BLANK_HEIGHT = 110, 38
_IN_THE_FILE = "This question is too large for paper. Please answer it in your file, in Gridworld Lab."


@dataclass(frozen=True)
class Printed:
    task: Task
    font: Font

    @cached_property
    def block(self) -> Block:
        task, font = self.task, self.font
        caption = with_parameters_only(task.caption, task.world)
        words = [*lines(caption, font, bold=True), *lines(task.question.wording(task.problem, task.notation), font)]
        rows = [rule(), self._heading(), *words, gap(8)]
        if not self.fits:
            return Block([*rows, *lines(_IN_THE_FILE, font)], _ROOM_TO_WORK)
        body = self._body()
        return Block([*rows, *body.rows], body.room)

    @property
    def fits(self) -> bool:
        if table := self._scene.table:
            return is_drawn_whole(table)
        can_be_read = self._cell >= _LEAST_TO_LOOK_AT and len(self._rules) <= _MOST_RULES
        return can_be_read and (self._has_blanks_in_picture or len(blanks_of(self.task.form)) <= _MOST_LISTED)

    @cached_property
    def _scene(self) -> Scene:
        """The rules say what each kind of cell pays. A badge in every cell would only crowd the pen."""
        scene = question_scene(self.task.problem, self.task.question, INK, self.task.notation)
        return replace(scene, overlays=Overlay(0), drawn_as="graph")

    @cached_property
    def _rules(self) -> list[str]:
        return rules_in_words(self.task.world, self.task.notation, in_full=True)

    @cached_property
    def _cell(self) -> int:
        wanted = _CELL_TO_WRITE_IN if isinstance(self.task.form, NumbersInPlaces) else _CELL_TO_LOOK_AT
        return int(min(wanted, scale_in(self._scene, Rect(0, 0, CONTENT.width, _TALLEST_PICTURE), SMALL_TYPE)))

    @property
    def _has_blanks_in_picture(self) -> bool:
        form = self.task.form
        if table := self._scene.table:
            return isinstance(form, NumbersInPlaces) and len(table.states) <= _MOST_STATES_TO_WRITE_IN
        least = _LEAST_TO_WRITE_IN if isinstance(form, NumbersInPlaces) else 2 * _LEAST_TO_LOOK_AT
        return isinstance(form, NumbersInPlaces | ArrowsInPlaces) and self._cell >= least

    def _heading(self) -> Plate:
        title = Text(Point(0, 12), f"Question {self.task.number}", 17, INK.text, True, LEFT)
        worth = Text(Point(CONTENT.width, 12), points_in_words(self.task.question.points), TYPE, INK.text, align=RIGHT)
        return Plate([title, worth], CONTENT.width, 28)

    def _body(self) -> Block:
        """The rest stands beside the picture where it can, and then so does some of the room to work."""
        picture = self._picture()
        if (width := CONTENT.width - picture.width - _SPACING) >= _NARROWEST_RULES:
            beside = stacked([gap(10), *self._after_picture(width)])
            if beside.height <= _TALLEST_PICTURE:
                room = _ROOM_TO_WORK - max(picture.height - beside.height, 0)
                return Block(side_by_side([picture, beside], _SPACING), max(room, _SPACING))
        return Block([picture, gap(6), *self._after_picture(CONTENT.width)], _ROOM_TO_WORK)

    def _after_picture(self, width: float) -> list[Plate]:
        return [
            *self._rules_in(width),
            *self._blanks(width),
            gap(8),
            *lines("Working:", self.font, SMALL_TYPE, width=width),
        ]

    def _rules_in(self, width: float) -> list[Plate]:
        return [row for text in self._rules for row in (*lines(text, self.font, SMALL_TYPE, width=width), gap(3))]

    def _picture(self) -> Plate:
        scene, area = self._scene, Rect(0, 0, CONTENT.width, _GRAPH_HEIGHT)
        if scene.grid is not None:
            (rows, columns), around = scene.grid.shape, grid.margins(scene, SMALL_TYPE, scene.has_legend)
            width, height = around.left + around.right + 1, around.top + around.bottom + 1
            area = Rect(0, 0, width + columns * self._cell, height + rows * self._cell)
        return Plate(list(world_in(scene, area, Medium(self.font, SMALL_TYPE, True), Focus())), area.width, area.height)

    def _blanks(self, width: float) -> list[Plate]:
        form = self.task.form
        listed = () if self._has_blanks_in_picture else blanks_of(form)
        rows = side_by_side((self._blank(self.task.label(blank), width) for blank in listed), _SPACING, width)
        if isinstance(form, Choices) and form.paints:
            rows += [
                gap(8),
                *lines("Mark on the map each cell that you paint, and say as what.", self.font, width=width),
            ]
        return rows

    def _blank(self, label: str, width: float) -> Plate:
        label = self.font.shortened(label, TYPE, width - _BLANK - 2 * TYPE) + " ="
        left, y = TYPE * self.font.width(label, False) + 8, _BLANK_HEIGHT - 12
        line = Line(points((left, y + 8), (left + _BLANK, y + 8)), Pen(INK.text, 1))
        return Plate([Text(Point(0, y), label, TYPE, INK.text, align=LEFT), line], left + _BLANK, _BLANK_HEIGHT)
