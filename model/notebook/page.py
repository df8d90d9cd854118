"""Lays out a picture for a notebook: a title, worlds and charts side by side, and notes under them."""

import io
from collections.abc import Sequence

from PIL import Image

from ..picture import grid, pillow
from ..picture.colours import PAPER
from ..picture.fitted import grid_at, table_in
from ..picture.medium import Medium
from ..picture.paragraphs import Paragraph
from ..picture.placement import Placement
from ..picture.plane import Point, Rect
from ..picture.plate import Plate
from ..picture.scene import Overlay, Playhead, Scene
from ..picture.shapes import Group, Shape
from ..picture.sheet import DRAWINGS_FROM, Q_FROM
from ..picture.side_by_side import titled
from ..picture.state_plot.numbering import is_plotted
from ..view.plot import Plot
from ..view.plot_picture import plot_in
from .picture import Picture

_MEDIUM = Medium(pillow.FONT, 13, is_clickable=False)
_GAP, _NARROWEST, _WIDEST_ROW = 12, 420, 1100
_CHART, _GRAPH = Rect(0, 0, 500, 320), Rect(0, 0, 720, 420)
_CELL, _CELL_FOR_Q = 64, 88
_SIDE, _SIDE_FOR_Q, _LONGEST_SIDE = 720, 1060, 2000  # of a grid; it grows to the last only to keep its arrows


def picture_of(title: str, plates: Sequence[Plate], notes: Sequence[str] = ()) -> Picture:
    """Plates that are too wide to stand side by side go one under another."""
    body = _in_rows(plates)
    width = max(body.width, _NARROWEST)
    heading = Paragraph(title, pillow.FONT, width, 16, PAPER.text, bold=True, most_lines=2)
    footing = Paragraph(" ".join(notes), pillow.FONT, width, 13, PAPER.text, most_lines=12)
    body_top = _GAP + heading.height + _GAP / 2
    notes_top = body_top + body.height + _GAP / 2
    image = Image.new("RGB", (round(width) + 2 * _GAP, round(notes_top + footing.height) + _GAP), PAPER.canvas)
    pillow.draw(image, heading.shapes(Point(_GAP, _GAP)))
    pillow.draw(image, [Group(body.shapes, Point(_GAP, round(body_top)))])
    pillow.draw(image, footing.shapes(Point(_GAP, notes_top)))
    file = io.BytesIO()
    image.save(file, "PNG")
    return Picture(file.getvalue(), title, tuple(notes))


def world_plate(scene: Scene, head: Playhead | None = None) -> Plate:
    """With its labels and its legend."""
    scene = titled(scene)
    if scene.grid is None:
        return _graph_plate(scene, head)
    (rows, columns), cell = scene.grid.shape, _cell_side(scene)
    margins = grid.margins(scene, _MEDIUM.type_size, scene.has_legend)
    least_height = 11 * _MEDIUM.type_size if scene.has_legend else 0
    width = margins.left + columns * cell + margins.right
    height = max(margins.top + rows * cell + margins.bottom, least_height)
    top = margins.top + (height - margins.top - margins.bottom - rows * cell) / 2
    placement = Placement((rows, columns), cell, round(margins.left), round(top))
    return Plate(list(grid_at(scene, placement, Rect(0, 0, width, height), _MEDIUM, head)), width, height)


def chart_plate(plot: Plot) -> Plate:
    return Plate(list(plot_in(plot, _CHART, PAPER, _MEDIUM)), _CHART.width, _CHART.height)


def left_out(scene: Scene) -> list[str]:
    """Sentences on what the picture of a world cannot show."""
    if scene.grid is None:
        return []
    cell, notes = _cell_side(scene), []
    if Overlay.Q in scene.overlays and cell < Q_FROM:
        notes.append("The cells are too small for Q, so each has the colour of the value that its Q gives.")
    if Overlay.POLICY in scene.overlays and cell < DRAWINGS_FROM:
        notes.append("The cells are too small for arrows.")
    if scene.grid.boxes:
        notes.append("The boxes are shown as they start.")
    return notes


def _cell_side(scene: Scene) -> int:
    assert scene.grid
    cells = max(scene.grid.shape)
    cell = min(_SIDE_FOR_Q // cells, _CELL_FOR_Q) if Overlay.Q in scene.overlays else min(_SIDE // cells, _CELL)
    if Overlay.POLICY in scene.overlays and cells * DRAWINGS_FROM <= _LONGEST_SIDE:
        return max(cell, DRAWINGS_FROM)
    return max(cell, 1)


def _graph_plate(scene: Scene, head: Playhead | None) -> Plate:
    shapes, whole = list(table_in(scene, _GRAPH, _MEDIUM, head)), _GRAPH
    if scene.shading and not is_plotted(scene.world):  # a plot has its axes, and chances bring their own legend
        whole = _GRAPH._replace(width=_GRAPH.width + grid.margins(scene, _MEDIUM.type_size).right)
        shapes += grid.legend(scene, _GRAPH, whole, _MEDIUM)
    return Plate(shapes, whole.width, whole.height)


def _in_rows(plates: Sequence[Plate]) -> Plate:
    shapes: list[Shape] = []
    x = y = width = height = 0.0
    for plate in plates:
        if x and x + plate.width > _WIDEST_ROW:
            x, y = 0.0, height + _GAP
        shapes.append(Group(plate.shapes, Point(round(x), round(y))))
        width, height = max(width, x + plate.width), max(height, y + plate.height)
        x += plate.width + _GAP
    return Plate(shapes, width, height)
