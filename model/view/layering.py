"""Choosing layers: those that are worth comparing, and what to say where a layer has no state."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.figures import Figures
from ..mdp import States
from ..mdp.states import NO_LAYER
from ..picture.scene import Scene
from ..world.layer import BEGINNING, Layer, everything_in, has_layers
from ..world.policies import StateKey
from .view import MOST_LAYERS, View

_MOST_ITEMS_TRIED, _MOST_PLACES_TRIED = 12, 20


class Absence(NamedTuple):
    """Why there is no state, and the nearest layer on which there is one."""

    reason: str
    instead: Layer | None = None


def with_time_for_it(layer: Layer, states: States) -> Layer:
    """Taking something takes steps. If a layer has too many left for what it holds, one that has not."""
    return layer if states.near(layer) != NO_LAYER else states.roomiest_layer(layer) or layer


def after_edits(view: View, chosen: View, states: States) -> View:
    """With the layers of `chosen`, as near as the edited world has them. So what one edit takes, Undo gives back."""
    layers = [with_time_for_it(layer.fitted_to(states.world), states) for layer in chosen.layers]
    distinct = tuple(dict.fromkeys(layers))
    is_same_panes = len(distinct) == len(view.layers)
    return view.with_layers(distinct, distinct[view.layer_index] if is_same_panes else layers[chosen.layer_index])


def absence_of_layer(scene: Scene) -> Absence | None:
    if scene.can_occur or scene.problem is None:
        return None
    states = scene.problem.states
    if states.roomiest_layer(scene.layer) is None:
        return Absence("The agent never has just that", states.nearest_layer(scene.layer))
    nearest = states.nearest_layer(scene.layer) or BEGINNING
    is_too_soon = (nearest.steps_in(scene.world) or 0) < (scene.layer.steps_in(scene.world) or 0)
    reason = "That cannot be had so soon" if is_too_soon else "Every such episode is over by then"
    return Absence(reason, nearest)


def absence_at(scene: Scene, key: StateKey) -> Absence:
    """For a place that has no state in the scene."""
    world, layer, problem = scene.world, scene.layer, scene.problem
    if problem is None or not world.remembers:
        return Absence("")
    instead = problem.states.nearest_layer(layer, key)
    if instead is None:
        return Absence("The agent can never get here, so it has no value.")
    if instead == layer or not has_layers(world):
        return Absence("The agent cannot be here with the boxes as they stand.")
    if instead.at_any_time == layer.at_any_time:
        return Absence(f"The agent cannot be here with {layer.in_words(world)}.", instead)
    instead = _with_room_to_act(instead, key, problem.states)
    item = scene.grid.cells.at(key).holds if scene.grid and not isinstance(key, str) else None
    if item is None or isinstance(key, str) or layer.has_used(item, key):
        return Absence(f"The agent cannot be here with {layer.held_in_words(world)}.", instead)
    if item.kind == "door":
        return Absence(f"This door is a wall until the {item.colour} key is held.", instead)
    return Absence(f"Whoever stops here takes the {item.kind}, so the agent is never here without it.", instead)


def _with_room_to_act(layer: Layer, key: StateKey, states: States) -> Layer:
    """The moment at which the agent can first be at a place with something may be that of hardly any other cell."""
    roomiest = states.roomiest_layer(layer)
    is_later = roomiest and (roomiest.steps_in(states.world) or 0) < (layer.steps_in(states.world) or 0)
    return roomiest if roomiest and is_later and states.find(key, states.near(roomiest)) is not None else layer


def worth_comparing(scene: Scene, pinned: StateKey | None) -> list[Layer]:
    """At least two, if the world has them. They are chosen from the figures on show, so they tell no hidden answer."""
    return _without_and_with(scene) or _when_the_action_changes(scene, pinned)


def one_more(scene: Scene, pinned: StateKey | None, layers: tuple[Layer, ...]) -> Layer:
    """To stand beside these."""
    last, states = layers[-1], scene.problem.states if scene.problem else None
    others = [with_time_for_it(layer, states) if states else layer for layer in _one_item_more(last, scene)]
    possible = [layer for layer in others if states is None or states.near(layer) != NO_LAYER]
    candidates = [*possible, *_when_the_action_changes(replace(scene, layer=last), pinned)]
    if steps := last.steps_in(scene.world):
        candidates.append(replace(last, steps_left=max(steps // 2, 1)))
    return next((layer for layer in candidates if layer not in layers), last)


def _one_item_more(layer: Layer, scene: Scene) -> list[Layer]:
    there = everything_in(scene.world)
    layers = [layer.with_key(colour, held=True) for colour in there.keys if colour not in layer.keys]
    layers += [layer.with_coin(at, taken=True) for at in there.coins if at not in layer.coins]
    return layers[:_MOST_ITEMS_TRIED]


def _without_and_with(scene: Scene) -> list[Layer]:
    """Two layers that differ in one key or coin, and have the same steps left."""
    layer, states = scene.layer, scene.problem.states if scene.problem else None
    pairs = [(layer.with_key(colour, held=False), layer) for colour in layer.keys]
    pairs += [(layer.with_coin(at, taken=False), layer) for at in layer.coins[:_MOST_ITEMS_TRIED]]
    pairs += [(layer, more) for more in _one_item_more(layer, scene)]
    for without, with_it in pairs:
        if states is None:
            return [without, with_it]
        timed = with_time_for_it(with_it, states)
        pair = [replace(without, steps_left=timed.steps_left), timed]
        if all(states.near(each) != NO_LAYER for each in pair):
            return pair
    return list(pairs[0]) if pairs else []


def _when_the_action_changes(scene: Scene, pinned: StateKey | None) -> list[Layer]:
    """In the pinned place, or else at a start or near one. Failing those, all the steps left and a third of them."""
    figures, layer, horizon = scene.figures, scene.layer, scene.world.horizon
    if horizon is None:
        return []
    if figures and scene.revealed is None:
        states = figures.problem.states
        first_found = map(states.key, range(min(figures.problem.mdp.size, _MOST_PLACES_TRIED)))  # the starts lead
        for key in dict.fromkeys([*([] if pinned is None else [pinned]), *first_found]):
            if len(turns := _turning_points(figures, key, layer)) > 1:
                return list(map(states.layer, turns))
    return [layer.at_any_time, replace(layer, steps_left=max(horizon // 3, min(horizon - 1, 1)))]


def _turning_points(figures: Figures, key: StateKey, layer: Layer) -> list[int]:
    """The first state at a place, and each later one where nothing that has been best since the last is best still."""
    states = figures.problem.states.through_time(key, layer)
    states = states[figures.best[states].any(axis=1)]
    turns: list[int] = []
    while len(states) and len(turns) < MOST_LAYERS:
        turns.append(int(states[0]))
        is_still_best = np.logical_and.accumulate(figures.best[states]).any(axis=1)
        states = states[~is_still_best]
    return turns
