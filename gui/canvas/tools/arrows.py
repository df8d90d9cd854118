"""Paint a policy of your own."""

import math
from itertools import pairwise

from ....model.world import DIRECTIONS, EXIT, Position, World
from ....model.world.geometry import line
from ....model.world.kinds import WALKABLE
from ....model.world.policy_edits import Row, row_of, set_rows, shared
from .. import art
from ..surface import Surface
from .base import Pointer, Tool

_NAMES = {step: name for name, step in DIRECTIONS.items()}


class Arrows(Tool):
    title, icon, key = "Policy Arrows", "arrows", "A"
    tip = (
        "Paint a policy of your own: drag along a route, or click the side of a cell (its middle for exit). "
        "Shift adds a second arrow; the right button clears."
    )
    _last: Position = (0, 0)

    def press(self, world: World, pointer: Pointer) -> None:
        self._last = pointer.cell
        actions = {aimed_action(world, pointer)}
        if pointer.shift:
            actions ^= row_of(world.own_policy(world.policy.name), pointer.cell).keys() & {*world.directions, EXIT}
        self._set(world, {pointer.cell: {} if pointer.erasing else shared(sorted(actions))})

    def drag(self, world: World, pointer: Pointer) -> None:
        if route := route_to(world, self._last, pointer):
            self._last = pointer.cell
            steps: dict[Position, Row] = {at: {action: 1} for at, action in actions_along(world, route).items()}
            self._set(world, {cell: {} for cell in route} if pointer.erasing else steps)

    def preview(self, surface: Surface, pointer: Pointer) -> None:
        if surface.world.kind(pointer.cell) in WALKABLE:
            way = DIRECTIONS.get(aimed_action(surface.world, pointer), (0, 0))
            surface.stamp([pointer.cell], art.moves, ((way, 0.0, False),), "centre", False)

    def _set(self, world: World, rows: dict[Position, Row]) -> None:
        rows = {at: row for at, row in rows.items() if world.kind(at) in WALKABLE}
        if any(rows.values()) or world.policy.kind is None:
            self.edit("paint policy", set_rows(world, rows.items()))


def aimed_action(world: World, pointer: Pointer) -> str:
    down, across = pointer.offset
    if math.hypot(down, across) < 0.22 and world.cells.at(pointer.cell).exit is not None:
        return EXIT
    ways = [(name, DIRECTIONS[name]) for name in world.directions]
    return max(ways, key=lambda way: (way[1][0] * down + way[1][1] * across) / math.hypot(*way[1]))[0]


def route_to(world: World, last: Position, pointer: Pointer) -> list[Position]:
    """The cells of a drag since the last one, move by move; none if it has not come to another yet."""
    # A drag that clips a cell's corner is on its way to the next one.
    if pointer.cell == last or not pointer.inside or min(map(abs, pointer.offset)) > 0.33:
        return []
    route = line(last, pointer.cell)
    if world.moves < 8:
        return list(dict.fromkeys(cell for a, b in pairwise(route) for cell in (a, (a[0], b[1]), b)))
    return route


def actions_along(world: World, route: list[Position]) -> dict[Position, str]:
    """With two moves, a step up or down leaves its cell as it is."""
    steps = {a: _NAMES[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(route)}
    return {at: action for at, action in steps.items() if action in world.directions}
