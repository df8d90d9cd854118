"""The panels that a slide can bring onto the projector, each as a plate for a column of the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...analysis.backup_tree import backup_tree
from ...analysis.bellman import Backup
from ...analysis.describe import rules_in_words
from ...basics.errors import InputError
from ...picture.backup_diagram import backup_diagram
from ...picture.equation import equation_plate
from ...picture.medium import Font, Medium
from ...picture.paragraphs import Paragraph
from ...picture.plane import Point, Rect
from ...picture.plate import TYPE, Plate, lettered, width_of
from ...picture.shapes import Group, Shape
from ...view.explaining import backup_on_show, key_on_show, place_title, state_at
from ...view.layering import absence_at
from ...view.listing import Listing
from ...view.q_bars import Bars
from ...view.still import Still
from ...world.kinds import UNOCCUPIED
from .tables import ROW_HEIGHT, table_plate

_TYPE, _SMALLEST_TYPE, _TITLE_TYPE = 18, 12, 21
_GAP = 10.0


def stacked(plates: Sequence[Plate], width: float, gap: float = _GAP) -> Plate:
    shapes: list[Shape] = []
    top = 0.0
    for plate in plates:
        shapes.append(Group(plate.shapes, Point((width - plate.width) / 2, top)))
        top += plate.height + gap
    return Plate(shapes, width, max(top - gap, 1.0))


def scaled(plate: Plate, scale: float) -> Plate:
    return Plate([Group(plate.shapes, scale=scale)], plate.width * scale, plate.height * scale)


@dataclass(frozen=True)
class Panels:
    still: Still
    font: Font
    width: float
    height: float

    def words(self) -> Plate:
        """The world's notes, and its parameters."""
        still, sections = self.still, []
        if still.view.panels.notes and (still.world.name or still.world.notes):
            sections.append((still.world.name or "Notes", still.world.notes))
        if still.view.panels.parameters:
            rules = rules_in_words(still.display.scene.world, still.view.notation)
            sections.append(("The rules", "\n".join(rules[:40])))
        letters, plates = sum(len(text[:2000]) + 100 for _, text in sections), []
        for title, text in sections:
            room = self.height * (len(text[:2000]) + 100) / letters - 2 * _TITLE_TYPE - _GAP
            plates += [self._title(title), self._text(text[:4000]).within(room, _SMALLEST_TYPE).plate]
        return stacked(plates, self.width)

    def inspector(self) -> Plate:
        return stacked(list(self._inspected()), self.width)

    def diagram(self) -> Plate:
        """The backup diagram, as large as it goes."""
        still = self.still
        try:
            tree = backup_tree(backup_on_show(still.display.scene, still.view), still.view.inspector.unfolding)
        except InputError as error:
            return self._text(f"{str(error)[0].upper()}{str(error)[1:]}.").plate
        plate = backup_diagram(tree, still.theme, self.font)
        return scaled(plate, min(self.width / plate.width, self.height / plate.height, 1.6))

    def _inspected(self) -> Iterator[Plate]:
        still, scene = self.still, self.still.display.scene
        if (key := key_on_show(scene, still.view.pinned)) is None:
            return
        title, state = place_title(scene.grid, key), state_at(scene, key)
        if still.view.hides(key):
            yield from (self._title(title), self._text("Its value is hidden.").plate)
            return
        yield self._title(title, state)
        if layer := scene.layer.title(scene.world):
            yield self._text(layer, _TYPE - 3).plate
        is_ground = scene.grid is None or isinstance(key, str) or scene.grid.kind(key) not in UNOCCUPIED
        if hint := still.display.hint(state) if state is not None else is_ground and absence_at(scene, key).reason:
            yield self._text(hint, _TYPE - 3).plate
        try:
            backup = backup_on_show(scene, still.view)
        except InputError:  # its title and its hint say all that there is
            return
        bars, medium = Bars(backup), Medium(self.font, _TYPE - 1)
        area = Rect(0, 0, self.width, (ROW_HEIGHT if len(bars.shown) <= 5 else 21) * len(bars.shown))
        ground = "#eeeeee" if still.theme.black_and_white else still.theme.control
        yield Plate(list(bars.shapes(area, still.theme, medium, ground)), area.width, area.height)
        yield from self._page(backup, self.height - area.height - 3 * _TITLE_TYPE)

    def _page(self, backup: Backup, height: float) -> Iterator[Plate]:
        settings, theme = self.still.view.inspector, self.still.theme
        if settings.page == "outcomes":
            for table in backup.dynamics():
                rows = [*table.rows, *([("sum", "", table.total)] if table.total else [])]
                yield table_plate(Listing.of(table.headers, rows), self.width, height, theme, self.font)
            yield self._text(" = ".join(backup.mean_reward())).plate
        elif settings.page == "diagram" and not settings.large:
            yield Panels(self.still, self.font, self.width, height).diagram()
        elif settings.page != "diagram":
            plate = equation_plate(backup, theme, self.font)
            yield scaled(plate, min(self.width / plate.width, _TYPE / TYPE))

    def _title(self, title: str, state: int | None = None) -> Plate:
        """With that state's value at the right."""
        figures, notation, theme = self.still.display.scene.figures, self.still.view.notation, self.still.theme
        shapes: list[Shape] = []
        room, scale = self.width, _TITLE_TYPE / TYPE
        if figures and state is not None and not np.isnan(figures.values[state]):
            value = (notation.v(figures.subscript), f" = {notation.figure(figures.values[state], figures.decimals)}")
            room -= scale * width_of(value, self.font, bold=True)
            letters = list(lettered(value, Point(), theme.text, self.font, bold=True))
            shapes.append(Group(letters, Point(room, 0.65 * _TITLE_TYPE), scale))
        name = Paragraph(title[:200], self.font, room - _GAP, _TITLE_TYPE, theme.text, bold=True, most_lines=1)
        return Plate([*name.shapes(Point()), *shapes], self.width, name.height)

    def _text(self, text: str, size: int = _TYPE) -> Paragraph:
        return Paragraph(text, self.font, self.width, size, self.still.theme.text)
