"""What the layers of a grid's picture work from: the scene, and the part of the grid that is in sight."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..basics.arrays import Bools, Ints, Letters
from ..basics.numbers import fixed
from ..world import Position, World
from ..world.cells import Item
from ..world.geometry import Box, positions
from ..world.kinds import WALKABLE, among
from ..world.layer import has_layers
from .cell_figures import CellFigures, figures_in_scene
from .colours import Theme
from .medium import Font, Medium
from .placement import Placement
from .plane import Rect
from .scene import Overlay, Scene
from .shapes import Drawing, Stamps

# As cells shrink, names go first, then numbers, then arrows and drawings, and the grid becomes one image.
NAMES_FROM = 34
Q_FROM = 24
DRAWINGS_FROM = 13
SMALLEST_TEXT = 8
_AMPLE_TEXT = 13
FADED = 0.3  # the opacity of figures that are being worked out again

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Sheet:
    scene: Scene
    world: World
    figures: CellFigures | None
    placement: Placement
    box: Box  # the cells in sight
    medium: Medium
    aside: Mapping[Position, float] = field(default_factory=dict)  # how far, up to 1, figures make way for the agent
    lifted: frozenset[Position] = frozenset()  # the cells at either end of a box's glide

    @classmethod
    def of(cls, scene: Scene, placement: Placement, area: Rect, medium: Medium) -> "Sheet | None":
        """`None` if no cell is in the area."""
        world, box = scene.grid, placement.visible(area)
        if world is None or box is None:
            return None
        return cls(scene, world, figures_in_scene(scene), placement, box, medium)

    @property
    def theme(self) -> Theme:
        return self.scene.theme

    @property
    def font(self) -> Font:
        return self.medium.font

    @property
    def cell(self) -> float:
        return self.placement.cell

    @property
    def kinds(self) -> Letters:
        return self.world.grid[self.box.slices]

    @cached_property
    def states(self) -> Ints:
        """For each cell in sight, the state whose figures it shows, or −1."""
        if self.figures is None:
            return np.full(self.box.shape, -1)
        states = self.figures.layout[self.box.slices]
        # A cell that has just been painted has no figures yet.
        unchanged = self.figures.grid[self.box.slices] == self.kinds
        if self.scene.figures_go_by_layer and self.world.has_items:  # nobody stands on an item without taking it
            at = self.world.cells.columns.at[self.untouched_entries]
            unchanged[tuple((at - self.box.corner).T)] = False
        return np.where(unchanged & (states >= 0) & self.figures.exists[states], states, -1)

    @cached_property
    def vacant(self) -> Bools:
        """The cells in sight that the agent could stand on, but not on this layer."""
        scene, problem = self.scene, self.scene.problem
        if not (self.figures and problem and has_layers(problem.world)) or scene.shows_chances or scene.asked:
            return np.zeros(self.box.shape, np.bool_)
        has_no_state = problem.states.layout(scene.near)[self.box.slices] < 0
        return np.asarray(
            has_no_state & among(self.kinds, WALKABLE) & (self.figures.grid[self.box.slices] == self.kinds)
        )

    def where(self, by_state: Bools) -> Bools:
        """The cells in sight that show one of these states."""
        return (self.states >= 0) & by_state[self.states]

    @property
    def shows_q(self) -> bool:
        return Overlay.Q in self.scene.overlays and self.scene.shading is not None and self.cell >= Q_FROM

    @property
    def crowded(self) -> bool:
        """Eight Q-values leave no corner of a cell free."""
        return self.shows_q and self.world.moves == 8

    @property
    def figures_opacity(self) -> float:
        return FADED if self.scene.faded else 1.0

    @cached_property
    def text_size(self) -> int:
        """One size for all numbers, so that the widest fits; 0 if that is too small to read."""
        shading = self.scene.shading
        if shading is None:
            return 0
        ends = (shading.sign * shading.scale.low, shading.sign * shading.scale.high)
        widest = max(self.font.width(fixed(end, self.scene.decimals), False) for end in ends)

        def fitting(height: float, width: float) -> float:
            """The largest size at which the numbers take no more than these shares of a cell."""
            return self.cell * min(height, width / widest)

        if self.shows_q:
            # Clear of an outline round the cell, unless that would make them small.
            size = max(fitting(0.15, 0.29), min(fitting(0.15, 0.3 if self.crowded else 0.34), _AMPLE_TEXT))
        else:  # rather crowd the cell than show nothing
            size = max(fitting(0.25, 0.58), min(fitting(0.27, 0.68), SMALLEST_TEXT))
        return int(size) if size >= SMALLEST_TEXT else 0

    @property
    def has_numbers(self) -> bool:
        """Printed ones, or ones still to be written. Drawings then keep clear of their place."""
        return self.scene.to_fill_in or self.scene.crowd is not None or self.text_size > 0

    def cells(self, where: Bools) -> list[Position]:
        """The positions of a mask over the cells in sight."""
        rows, columns = np.divmod(np.flatnonzero(where), where.shape[1])
        return list(zip((rows + self.box.top).tolist(), (columns + self.box.left).tolist(), strict=True))

    def cells_with(self, setting: str) -> list[Position]:
        """The cells in sight that have this setting."""
        columns = self.world.cells.columns
        return positions(columns.at[columns.has[setting] & self.entries_in_sight]) if self.world.cells else []

    @cached_property
    def entries_in_sight(self) -> Bools:
        """Of the world's `cells`."""
        at = self.world.cells.columns.at
        return np.asarray(((at >= self.box.corner) & (at <= (self.box.bottom, self.box.right))).all(axis=1))

    @cached_property
    def untouched_entries(self) -> Bools:
        """Those of them with a coin or key still to take, or a locked door, on the layer on show."""
        return self.world.cells.untouched(self.scene.layer.keys, self.scene.layer.coins) & self.entries_in_sight

    @cached_property
    def items(self) -> dict[Position, Item]:
        """The coins, keys and doors in sight."""
        cells = self.world.cells
        places = positions(cells.columns.at[cells.columns.has_item & self.entries_in_sight])
        return {at: item for at in places if (item := cells[at].holds)}

    @cached_property
    def untouched(self) -> frozenset[Position]:
        """The cells of `untouched_entries`. A crowd draws its own."""
        cells = self.world.cells
        if self.scene.crowd or not self.world.has_items:
            return frozenset()
        return frozenset(positions(cells.columns.at[self.untouched_entries]))

    @cached_property
    def filled(self) -> frozenset[Position]:
        """Those of them that show nothing else. Only figures that do not go by layer share a cell with such an item."""
        top, left = self.box.corner
        return frozenset(at for at in self.untouched if self.states[at[0] - top, at[1] - left] < 0)

    def stamps(self, cells: Iterable[Position], drawing: Drawing) -> Stamps:
        """The same drawing in each of these cells."""
        x, y, side = self.placement.x, self.placement.y, self.cell
        return Stamps(drawing, side, [(x + column * side, y + row * side) for row, column in cells])


def grouped(pairs: Iterable[tuple[Position, Key]]) -> dict[Key, list[Position]]:
    """The cells that have each key, so that those which look alike can be stamped together."""
    groups: dict[Key, list[Position]] = {}
    for at, key in pairs:
        groups.setdefault(key, []).append(at)
    return groups
