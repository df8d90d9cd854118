"""The backup that a `Display` explains. What it hides stays hidden there."""

from ..analysis.bellman import Backup, likeliest_action
from ..analysis.figures import Figures
from ..basics.errors import InputError
from ..picture.scene import Scene
from ..world import World
from ..world.policies import StateKey
from .view import View


def key_on_show(scene: Scene, pointed_at: StateKey | None) -> StateKey | None:
    """First a backup that an algorithm is making, then the place that is pinned or pointed at, and else a start."""
    problem = scene.problem
    if problem and scene.marks.current is not None:
        return problem.states.key(scene.marks.current)
    if pointed_at is None and problem and len(problem.mdp.starts):
        return problem.states.key(int(problem.mdp.starts[0]))
    return pointed_at


def place_title(world: World | None, key: StateKey) -> str:
    if world and not isinstance(key, str):
        return f"{world.kind(key).noun.capitalize()} {world.label(key)}"
    return str(key)


def state_at(scene: Scene, key: StateKey) -> int | None:
    """Of the states at a place, the one whose figures are on show."""
    if scene.problem is None:
        return None
    state = scene.problem.states.find(key, scene.near) if scene.marks.current is None else scene.marks.current
    return state if state is not None and scene.problem.mdp.exists[state] else None


def backup_on_show(scene: Scene, view: View, pointed_at: StateKey | None = None) -> Backup:
    figures, key = scene.figures, key_on_show(scene, pointed_at if view.pinned is None else view.pinned)
    if figures is None or key is None:
        raise InputError("there are no values yet" if figures is None else "no state is chosen")
    state = state_at(scene, key)
    if state is None:
        with_that = f" with {words}" if (words := scene.layer.in_words(scene.world)) else ""
        raise InputError(f"the agent is never there{with_that}, so there is no backup")
    name = figures.problem.states.name(state)
    if not figures.problem.mdp.acting[state]:
        raise InputError(f"an episode takes no action in {name}, so there is no backup")
    if not figures.has_q(state):
        raise InputError(f"the figures on show have no Q for {name}")
    return Backup(figures, state, _action(figures, state, view), view.notation, figures.decimals)


def _action(figures: Figures, state: int, view: View) -> int:
    """The one that was chosen in this place, or else the policy's."""
    mdp, choice = figures.problem.mdp, view.inspector.choice
    if choice and choice.at == figures.problem.states.key(state) and choice.action in mdp.actions:
        action = mdp.actions.index(choice.action)
        if mdp.offered[state, action]:
            return action
    return likeliest_action(figures, state)
