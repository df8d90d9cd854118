"""The live figures that suit what is on show, for a menu to offer."""

from typing import NamedTuple

from ..basics.numbers import subscript
from ..view.view import TabName
from ..world import AnyWorld
from ..world.layer import has_layers
from ..world.layer_words import layer_as_typed
from ..world.policies import StateKey
from .arguments import KEYWORDS, LAYER_MARK, spelt_for
from .parameters import short_title_of
from .sources import Sources

_MOST_LISTED = 12  # actions, parameters or curves
_OF_THE_WORLD = {
    "Value of the start": "v({start})",
    "Optimal value of the start": "v*({start})",
    "Chance of reaching a goal": "chance({goal})",
    "Chance of falling in a hole": "chance({hole})",
    "Chance of being cut off": "chance({never})",
    "Expected steps": "steps",
    "Expected total reward": "total",
    "Number of states": "states",
}
_OF_A_TAB = {
    TabName.ROLLOUT: {f"This episode's return, G{subscript(0)}": "G(0)", "This episode's length": "length"},
    TabName.EPISODES: {"Sampled mean": "mean"},
    TabName.ITERATE: {"Number of the sweep": "sweep", "Largest error": "error"},
    TabName.VARY: {"First change of policy": "switch(1)"},
}


class Offers(NamedTuple):
    """Each has what stands between a figure's braces, by its title."""

    pinned: dict[str, str]
    world: dict[str, str]
    tab: dict[str, str]
    parameters: dict[str, str]


def offers_for(sources: Sources) -> Offers:
    view, parameters = sources.view, sources.display.world.sweepable()
    of_the_tab = _OF_A_TAB.get(view.tab, {})
    if view.tab is TabName.LEARN:
        curves = enumerate(view.learn.curves[:_MOST_LISTED], 1)
        of_the_tab = {f"Earned by curve {n}, {curve.label}": f"earned({n})" for n, curve in curves}
    return Offers(
        {} if view.pinned is None else _of_a_place(sources, view.pinned),
        _of_the_world(sources.display.world),
        of_the_tab,
        {_title_of(each.name): each.name for each in parameters[: 2 * _MOST_LISTED]},
    )


def _of_the_world(world: AnyWorld) -> dict[str, str]:
    offers = _OF_THE_WORLD | ({"Chance of running out of time": "chance({horizon})"} if world.horizon else {})
    spellings = {keyword: spelt_for(keyword, world) for keyword in KEYWORDS}
    return {title: figure.format_map(spellings) for title, figure in offers.items()}


def _of_a_place(sources: Sources, key: StateKey) -> dict[str, str]:
    place, study = key if isinstance(key, str) else f"{key[0]}, {key[1]}", sources.latest
    layer = sources.display.scene.layer
    state = study.problem.states.find(key, study.problem.states.near(layer)) if study else None
    if study is None or state is None:
        return {}
    name = study.problem.states.place_name(state)[:30]
    offers = {f"Value of {name}": f"v({place})", f"Optimal value of {name}": f"v*({place})"}
    mdp, names = study.problem.mdp, study.problem.action_names(sources.view.notation)
    if not study.problem.states.has_a_choice(mdp)[state]:
        return offers | {"Chance of ending there": f"chance({place})"}
    if has_layers(study.world):
        words = layer_as_typed(layer, study.world)
        offers[f"Value of {name}, always with {layer.in_words(study.world)}"] = f"v({place} {LAYER_MARK} {words})"
    actions = mdp.offered[state].nonzero()[0][:_MOST_LISTED]
    offers["Best action there"] = f"best({place})"
    offers |= {f"Q of {names[action]}": f"q({place}, {mdp.actions[action]})" for action in actions}
    if study.loss:  # the optimal policy's chances are told by its best action
        offers |= {f"Chance of choosing {names[action]}": f"pi({place}, {mdp.actions[action]})" for action in actions}
    return offers


def _title_of(parameter: str) -> str:
    return parameter.replace(".", ": ") if parameter.startswith(("slip.", "shaping.")) else short_title_of(parameter)
