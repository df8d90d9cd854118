"""What a layer draws on: a painter, the scene, and the part of the grid that is in sight."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from ...model.basics.arrays import Bools, Ints, Letters
from ...model.basics.numbers import fixed
from ...model.picture.colours import Theme
from ...model.picture.scene import Overlay, Scene
from ...model.world import Position, World
from ...model.world.geometry import Box, positions
from . import pens
from .board import Board

Drawing = Callable[..., None]  # takes a painter, a theme and hashable details, and fills a square of 100

# As cells shrink, numbers go first, then arrows and shapes, and the grid becomes one image.
SMALLEST_TEXT = 8
SHAPES_FROM = 13
LABELS_FROM = 34


@dataclass(frozen=True, eq=False)
class Surface:
    painter: QPainter
    scene: Scene
    world: World
    board: Board
    box: Box  # in sight
    vector: bool = False

    @property
    def theme(self) -> Theme:
        return self.scene.theme

    @property
    def kinds(self) -> Letters:
        return self.world.grid[self.box.slices]

    @cached_property
    def states(self) -> Ints:
        """For each cell in sight, the state whose figures it shows, or −1."""
        if self.scene.figures is None:
            return np.full(self.box.shape, -1)
        states, solved = self.scene.layout[self.box.slices], self.scene.figures.problem.world
        assert isinstance(solved, World)
        # A cell that has just been painted has no figures yet.
        same = solved.grid[self.box.slices] == self.kinds
        return np.where(same & (states >= 0) & self.scene.figures.problem.mdp.exists[states], states, -1)

    @cached_property
    def text_size(self) -> int:
        """One size for all numbers, so that the widest fits; 0 if that is too small to read."""
        shading = self.scene.shading
        if shading is None:
            return 0
        ends = (shading.sign * shading.scale.low, shading.sign * shading.scale.high)
        widest = max(pens.text_width(fixed(end, shading.decimals)) for end in ends)
        tallest, room = (0.15, 0.34 if self.world.moves == 4 else 0.3) if self.shows_q else (0.25, 0.58)
        size = self.board.cell * min(tallest, room / widest)
        if size < SMALLEST_TEXT and not self.shows_q:  # rather crowd the cell than show nothing
            size = min(SMALLEST_TEXT, self.board.cell * min(0.27, 0.68 / widest))
        return int(size) if size >= SMALLEST_TEXT else 0

    @property
    def shows_q(self) -> bool:
        return Overlay.Q in self.scene.overlays and self.scene.shading is not None and self.board.cell >= 24

    def cells(self, where: Bools) -> list[Position]:
        """The positions of a mask over the cells in sight."""
        return positions(np.column_stack(np.divmod(np.flatnonzero(where), where.shape[1])) + self.box.corner)

    def entries(self, setting: str) -> list[Position]:
        """The cells in sight that have this setting."""
        columns = self.world.cells.columns
        at = columns.at[columns.has[setting]]
        inside = ((at >= self.box.corner) & (at <= (self.box.bottom, self.box.right))).all(axis=1)
        return positions(at[inside])

    def stamp(self, cells: Iterable[Position], drawing: Drawing, *details: Hashable) -> None:
        """Put the same drawing in many cells. On a screen it is drawn once, and copied."""
        board, painter = self.board, self.painter
        if self.vector or board.cell > 200:
            for at in cells:
                draw_in(painter, board.rect(at), drawing, self.theme, *details)
            return
        image = None
        for row, column in cells:
            image = image or picture(board.cell, painter.device().devicePixelRatioF(), drawing, self.theme, *details)
            painter.drawImage(QPointF(board.x + column * board.cell, board.y + row * board.cell), image)


def draw_in(painter: QPainter, square: QRectF, drawing: Drawing, theme: Theme, *details: Hashable) -> None:
    painter.save()
    painter.translate(square.topLeft())
    painter.scale(square.width() / 100, square.height() / 100)
    drawing(painter, theme, *details)
    painter.restore()


def blank_image(width: float, height: float, ratio: float) -> QImage:
    size = max(round(width * ratio), 1), max(round(height * ratio), 1)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


@lru_cache(maxsize=512)
def picture(side: float, ratio: float, drawing: Drawing, theme: Theme, *details: Hashable) -> QImage:
    image = blank_image(side, side, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_in(painter, QRectF(0, 0, side, side), drawing, theme, *details)
    return image
