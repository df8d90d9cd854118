"""Pieces of a map that can be moved, copied, flipped and turned; and the same for a whole world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np

from ..basics.arrays import Letters
from ..basics.errors import InputError
from .base import BaseWorld
from .cells import PLAIN, Cell, Cells, Teleport
from .edits import Edited, items_removed, set_pieces, teleports_removed, with_cells
from .geometry import DIRECTIONS, GLYPHS, Box, Position
from .grid import STANDS_ON, World
from .kinds import Kind
from .limits import check_size
from .parameters import Slip
from .policies import UNSET, OwnPolicy
from .policy_edits import with_policies_from, without_policies_in

Placing = Callable[[Position], Position]


class Turn(Enum):
    """Each is the matrix that it applies to (row, column)."""

    MIRROR = (1, 0, 0, -1)
    FLIP = (-1, 0, 0, 1)
    CLOCKWISE = (0, 1, -1, 0)
    ANTICLOCKWISE = (0, -1, 1, 0)

    def vector(self, way: Position) -> Position:
        a, b, c, d = self.value
        return a * way[0] + b * way[1], c * way[0] + d * way[1]

    @property
    def is_a_reflection(self) -> bool:
        return self in (Turn.MIRROR, Turn.FLIP)

    def suits(self, world: BaseWorld) -> bool:
        """Whether each of its moves turns into one of its moves, so that it stays the same problem."""
        return set(map(self.action, world.directions)) == set(world.directions)

    def placing(self, shape: Position) -> Placing:
        """Where each cell goes: it is turned about (0, 0), and then shifted back onto the grid."""
        far_row, far_column = self.vector((shape[0] - 1, shape[1] - 1))
        shift = _shifting(max(-far_row, 0), max(-far_column, 0))
        return lambda at: shift(self.vector(at))

    def array(self, grid: Letters) -> Letters:
        turned = {
            Turn.MIRROR: np.fliplr(grid),
            Turn.FLIP: np.flipud(grid),
            Turn.CLOCKWISE: np.rot90(grid, -1),
            Turn.ANTICLOCKWISE: np.rot90(grid),
        }
        return np.ascontiguousarray(turned[self])

    def slip(self, slip: Slip) -> Slip:
        return replace(slip, left=slip.right, right=slip.left) if self.is_a_reflection else slip

    def cell(self, cell: Cell) -> Cell:
        return replace(cell, wind=cell.wind and self.vector(cell.wind), slip=cell.slip and self.slip(cell.slip))

    def action(self, name: str) -> str:
        way = DIRECTIONS.get(name)
        return next((new for new, step in DIRECTIONS.items() if way and step == self.vector(way)), name)


@dataclass(frozen=True, eq=False)
class Clip:
    """A piece of a map as a small world. Teleports that lead out of it are kept apart, with their old targets."""

    piece: World
    outward: dict[Position, Teleport]

    @classmethod
    def of(cls, world: World, box: Box) -> "Clip":
        shift = _shifting(-box.top, -box.left)
        inside = {at: cell for at, cell in world.cells.items() if box.holds(at)}
        outward = {shift(at): c.teleport for at, c in inside.items() if c.teleport and not box.holds(c.teleport.to)}
        whole = World(
            grid=world.grid, cells=Cells(inside), boxes=world.boxes, targets=world.targets, policies=world.policies
        )

        def cut_out(cells: Letters, filler: int = 0) -> Letters:
            return cells[box.slices].copy()

        return cls(_placed(whole, cut_out(world.grid), shift, cut_out).world, outward)

    def turned(self, turn: Turn) -> "Clip":
        placing = turn.placing(self.piece.shape)
        return Clip(turned(self.piece, turn), {placing(at): teleport for at, teleport in self.outward.items()})

    def box_at(self, corner: Position) -> Box:
        return Box(*corner, corner[0] + self.piece.shape[0] - 1, corner[1] + self.piece.shape[1] - 1)


def paste(world: World, clip: Clip, corner: Position) -> Edited:
    """Lay a clip over the world. What sticks out over the edge is left off."""
    grid, settings, lost = _overlaid(world, clip, corner)
    edited = with_cells(world, grid, settings)
    return Edited(_with_pieces(edited.world, clip, corner), edited.notice or teleports_removed(world, lost))


def move(world: World, box: Box, corner: Position, turn: Turn | None = None) -> Edited:
    """Lift a box of cells, leaving floor, and put it down elsewhere. Teleports into it follow it."""
    clip = Clip.of(world, box).turned(turn) if turn else Clip.of(world, box)
    within = turn.placing(box.shape) if turn else _shifting(0, 0)
    lifted = world.grid.copy()
    lifted[box.slices] = Kind.FLOOR
    left = {at: PLAIN for at in world.cells if box.holds(at)}
    emptied = world.replace(grid=lifted, cells=world.cells.updated(left))
    grid, settings, lost = _overlaid(emptied, clip, corner)
    followers = {}
    for at, cell in world.cells.items():
        if cell.teleport and box.holds(cell.teleport.to) and at not in left and at not in settings:
            to = _shifting(*corner)(within(_shifting(-box.top, -box.left)(cell.teleport.to)))
            followers[at] = replace(cell, teleport=replace(cell.teleport, to=to) if world.contains(to) else None)
            if not world.contains(to):
                lost.append(at)
    for key in STANDS_ON:
        emptied = set_pieces(emptied, box, key, present=False).world
    edited = with_cells(without_policies_in(emptied, box), grid, settings | followers)
    return Edited(_with_pieces(edited.world, clip, corner), edited.notice or teleports_removed(world, lost))


def turned(world: World, turn: Turn) -> World:
    """The whole world, with its winds, slips and policies."""
    if not turn.suits(world):
        raise InputError("a world whose only moves are left and right cannot be given a quarter turn")
    rename = {glyph: GLYPHS[turn.action(name)] for name, glyph in GLYPHS.items()}

    def policy(own: OwnPolicy) -> OwnPolicy:
        chances = own.listed.renamed(turn.action)
        return OwnPolicy(own.name, tuple(row.translate(str.maketrans(rename)) for row in own.arrows), chances)

    cells = Cells({at: turn.cell(cell) for at, cell in world.cells.items()})
    world = world.replace(cells=cells, slip=turn.slip(world.slip), policies=tuple(map(policy, world.policies)))
    return _placed(world, turn.array(world.grid), turn.placing(world.shape), lambda a, _: turn.array(a)).world


def resize(world: World, shape: Position, anchor: tuple[float, float] = (0, 0)) -> Edited:
    """Crop, or add floor. The anchor is the point that stays: (0, 0) top left, (1, 1) bottom right."""
    check_size(*shape)
    down, across = offset_for(world.shape, shape, anchor)
    kept = Box(-down, -across, shape[0] - 1 - down, shape[1] - 1 - across).within(world.shape)
    assert kept

    def reframed(old: Letters, filler: int) -> Letters:
        new = np.full(shape, filler, old.dtype)
        new[kept.top + down : kept.bottom + down + 1, kept.left + across : kept.right + across + 1] = old[kept.slices]
        return new

    resized, notice = _placed(world, reframed(world.grid, Kind.FLOOR), _shifting(down, across), reframed)
    cropped = [at for at, cell in world.cells.items() if cell.item and not kept.holds(at)]
    return Edited(resized, f"{notice} {items_removed(world, cropped)}".strip())


def offset_for(old: Position, new: Position, anchor: tuple[float, float]) -> Position:
    return int((new[0] - old[0]) * anchor[0]), int((new[1] - old[1]) * anchor[1])


def _with_pieces(world: World, clip: Clip, corner: Position) -> World:
    """The clip's boxes, targets and own policies in place of those under it."""
    box = clip.box_at(corner)
    for key in STANDS_ON:
        placed = filter(world.contains, map(_shifting(*corner), getattr(clip.piece, key)))
        world = set_pieces(set_pieces(world, box, key, present=False).world, placed, key).world
    return with_policies_from(world, clip.piece, corner)


def _shifting(down: int, across: int) -> Placing:
    return lambda at: (at[0] + down, at[1] + across)


def _relocated(cells: Cells, placing: Placing, shape: Position) -> tuple[dict[Position, Cell], list[Position]]:
    """The entries that land on a grid of this shape, and the old places of those that lose their teleport."""
    frame = Box(0, 0, shape[0] - 1, shape[1] - 1)
    moved, lost = {}, []
    for at, cell in cells.items():
        if frame.holds(placing(at)):
            if cell.teleport:
                to = placing(cell.teleport.to)
                cell = replace(cell, teleport=replace(cell.teleport, to=to) if frame.holds(to) else None)
                if not cell.teleport:
                    lost.append(at)
            moved[placing(at)] = cell
    return moved, lost


def _placed(world: World, grid: Letters, placing: Placing, arrange: Callable[[Any, int], Letters]) -> Edited:
    """The world on a new grid, with everything that has a position moved to its new one."""
    rows, columns = grid.shape
    cells, lost = _relocated(world.cells, placing, (rows, columns))
    frame = Box(0, 0, rows - 1, columns - 1)

    def policy(own: OwnPolicy) -> OwnPolicy:
        arrows = []
        if own.arrows:
            # As an array of letters' codes, the arrows can be rearranged just as the grid was.
            codes = np.array(own.arrows).view(np.uint32).reshape(world.shape)
            arrows = arrange(codes, ord(UNSET)).view(f"U{columns}").ravel().tolist()
        return OwnPolicy(own.name, tuple(arrows), own.listed.moved(placing, frame))

    pieces = {key: tuple(filter(frame.holds, map(placing, getattr(world, key)))) for key in STANDS_ON}
    placed = world.replace(grid=grid, cells=Cells(cells), policies=tuple(map(policy, world.policies)), **pieces)
    return Edited(placed, teleports_removed(world, lost))


def _overlaid(world: World, clip: Clip, corner: Position) -> tuple[Letters, dict[Position, Cell], list[Position]]:
    box = clip.box_at(corner).within(world.shape)
    if box is None:
        return world.grid, {}, []
    shift, grid = _shifting(*corner), world.grid.copy()
    top, left = box.top - corner[0], box.left - corner[1]
    grid[box.slices] = clip.piece.grid[top : top + box.shape[0], left : left + box.shape[1]]
    cells, lost = _relocated(clip.piece.cells, shift, world.shape)
    for at, teleport in clip.outward.items():
        if box.holds(shift(at)) and world.contains(teleport.to):
            cells[shift(at)] = replace(cells.get(shift(at), PLAIN), teleport=teleport)
        elif box.holds(shift(at)):
            lost.append(at)
    return grid, {at: PLAIN for at in world.cells if box.holds(at)} | cells, [shift(at) for at in lost]
