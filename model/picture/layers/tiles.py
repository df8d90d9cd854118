"""Each cell's colour, and the drawing of its kind."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...basics.arrays import Letters
from ...world import Kind
from ...world.kinds import TERMINAL, among
from ..cell_figures import CellFigures
from ..colours import ZERO
from ..kinds import KIND_SHADES, SHADED_BY_VALUE, drawing_of, palette, shade_colours
from ..plane import Point, Rect
from ..scene import Scene, Shading
from ..shapes import Group, Pattern, Pen, Pixels, Raster, Rectangle, Shape, circle
from ..sheet import DRAWINGS_FROM, Sheet
from ..tile import grout, tile

_GROUT_FROM = 8
_MOST_BEACONS = 30


def colours(sheet: Sheet) -> Iterator[Shape]:
    """One image with a pixel for each cell, so that a million cells cost little more than ten."""
    theme, box, pixels = sheet.theme, sheet.box, _pixels(sheet.scene, sheet.figures)
    if sheet.medium.vector and sheet.cell >= DRAWINGS_FROM:
        shades, names = pixels.indices[box.slices], shade_colours(theme)
        for shade in np.unique(shades).tolist():
            yield sheet.stamps(sheet.cells(shades == shade), tile(theme, names[shade]))
        return
    span, (rows, columns) = sheet.placement.span(box), box.shape
    yield Raster(span, pixels, Rect(box.left, box.top, columns, rows))
    if sheet.cell >= _GROUT_FROM:
        yield Pattern(grout(theme, lined=theme.on_paper and sheet.cell >= DRAWINGS_FROM), sheet.cell, span)
    else:
        yield Rectangle(sheet.placement.bounds, pen=Pen(theme.line, 1))


def drawings(sheet: Sheet) -> Iterator[Shape]:
    if sheet.cell < DRAWINGS_FROM:
        yield from _beacons(sheet)
        return
    endings_have_values = sheet.world.reward_on == "leave" and sheet.has_numbers
    in_sight = sheet.kinds.tobytes()
    for kind in (kind for kind in Kind if kind.value in in_sight):
        drawing = drawing_of(kind, sheet.theme, sheet.shows_q)
        if endings_have_values and kind in TERMINAL:  # it makes room for the number below it
            drawing = (Group(drawing, Point(14, 0), scale=0.66),)
        if kind is Kind.WATER and sheet.scene.crowd:  # under a crowd, every number is low in its cell
            drawing = (Group(drawing, Point(15, 6), scale=0.7),)
        if drawing:
            cells = sheet.cells(sheet.kinds == kind.value)
            is_bare = kind is not Kind.WATER or not sheet.filled
            yield sheet.stamps(cells if is_bare else [at for at in cells if at not in sheet.filled], drawing)


@lru_cache(maxsize=2)  # the canvas, and the design that it is compared with
def _pixels(scene: Scene, figures: CellFigures | None) -> Pixels:
    assert scene.grid
    grid = scene.grid.grid
    # For a million cells, translating bytes and adding a product are many times quicker than indexing and `where`.
    shades = np.frombuffer(bytearray(grid.data).translate(KIND_SHADES.tobytes()), np.uint8).reshape(grid.shape)
    if scene.shading and figures:
        shades += among(grid, SHADED_BY_VALUE) * (_value_shades(scene.shading, figures) - shades)
    return Pixels(shades, palette(scene.theme))


@lru_cache(maxsize=2)  # a brush stroke repaints many times over the same values
def _value_shades(shading: Shading, figures: CellFigures) -> Letters:
    """By cell. Those of no state, numbered −1, take the last shade, which is that of zero."""
    return np.append(shading.shades, np.uint8(ZERO)).take(figures.layout)


def _beacons(sheet: Sheet) -> Iterator[Shape]:
    """Rings round the starts and goals, which would otherwise be lost among tiny cells."""
    radius = max(sheet.cell * 0.42, 4)
    for kind, colour in ((Kind.START, sheet.theme.start), (Kind.GOAL, sheet.theme.flag)):
        where = sheet.kinds == kind.value
        if np.count_nonzero(where) <= _MOST_BEACONS:
            for at in sheet.cells(where):
                yield circle(sheet.placement.point(at), radius, pen=Pen(colour, 2))
