"""The boxes and targets of a puzzle, and its dead ends."""

from .. import art
from ..surface import Surface


def paint(surface: Surface) -> None:
    scene, world = surface.scene, surface.world
    if not (world.boxes or world.targets):
        return
    boxes = (
        scene.problem.states.boxes(scene.near)
        if scene.problem and scene.problem.world.same_states(world)
        else world.boxes
    )
    surface.stamp(world.targets, art.target)
    for placed in (False, True):
        surface.stamp([at for at in boxes if (at in world.targets) == placed], art.crate, placed)
    if scene.marks.dead is not None:
        surface.stamp(surface.cells((surface.states >= 0) & scene.marks.dead[surface.states]), art.dead_end)
