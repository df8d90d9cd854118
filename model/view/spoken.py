"""A cell or state in words, for a screen reader. It tells what the picture shows, and no more."""

import numpy as np

from ..basics.numbers import fixed, short
from ..picture.scene import Overlay, Scene
from ..world import Position, World
from ..world.cells import Item
from ..world.kinds import WALKABLE
from ..world.layer import has_layers
from ..world.policies import StateKey


def spoken(scene: Scene, key: StateKey) -> str:
    parts = _cell_in_words(scene.grid, key) if scene.grid and not isinstance(key, str) else [str(key)]
    if scene.grid and not isinstance(key, str) and (item := scene.grid.cells.at(key).holds):
        parts.append(_item_in_words(item, is_taken=scene.layer.has_used(item, key)))
    state = scene.problem.states.find(key, scene.near) if scene.problem else None
    if state is not None and scene.problem and scene.problem.mdp.acting[state]:
        if scene.grid and key in scene.problem.states.boxes(state):
            parts.append("box")
        is_hidden = scene.revealed is not None and key not in scene.revealed
        parts += ["hidden"] if is_hidden else _figures_in_words(scene, state)
    elif state is None and scene.problem and has_layers(scene.world) and _is_free(scene, key):
        parts.append("out of reach on this layer")
    return ", ".join(parts)


def _is_free(scene: Scene, key: StateKey) -> bool:
    """A wall, a locked door or a coin that is still there needs no more words."""
    if scene.grid is None or isinstance(key, str):
        return True
    item = scene.grid.cells.at(key).holds
    return scene.grid.kind(key) in WALKABLE and (item is None or scene.layer.has_used(item, key))


def _cell_in_words(world: World, at: Position) -> list[str]:
    cell = world.cells.at(at)
    parts = [f"{world.kind(at).noun.capitalize()} {world.label(at)}"]
    if cell.reward is not None:
        parts.append(f"reward {short(cell.reward)}")
    if cell.exit is not None:
        parts.append(f"exit paying {short(cell.exit)}")
    if cell.teleport:
        parts.append(f"teleport to {world.label(cell.teleport.to)}")
    features = {"wind": cell.wind, "its own slip": cell.slip, "target": at in world.targets}
    return parts + [name for name, is_there in features.items() if is_there]


def _item_in_words(item: Item, is_taken: bool) -> str:
    if item.kind == "door":
        return f"{'open' if is_taken else 'locked'} {item}"
    return f"{item} taken" if is_taken else str(item)


def _figures_in_words(scene: Scene, state: int) -> list[str]:
    figures, shading = scene.figures, scene.shading
    assert figures
    names, parts = figures.problem.action_names(scene.notation), []
    if shading and Overlay.Q in scene.overlays:
        known = np.flatnonzero(~np.isnan(figures.q[state]))
        qs = figures.q[state].tolist()
        decimals = scene.q_decimals(qs, figures.best[state].tolist())
        parts += [f"{names[action]} {fixed(qs[action], decimals[action])}" for action in known]
    elif shading and not np.isnan(shading.numbers[state]):
        parts.append(
            f"{shading.measure.name.lower().replace('_', ' ')} {fixed(shading.numbers[state], scene.decimals)}"
        )
    taken = np.flatnonzero(figures.table[state])
    if Overlay.POLICY in scene.overlays and len(taken):
        parts.append("policy " + " or ".join(names[action] for action in taken))
    return parts
