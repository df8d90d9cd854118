"""The crowd that a view's settings stand for, and the scene that it runs on."""

from dataclasses import replace

import numpy as np

from ..analysis.crowd import MOST_STEPS, Census, Crowd
from ..analysis.endings import Endings
from ..analysis.study import Study
from ..basics.notation import Notation
from ..basics.numbers import percent, short
from ..picture.crowd.moment import CrowdMoment, CrowdStep
from ..picture.scene import FILLS, Marks, Overlay, Playhead, Scene, shading_for
from ..sampling import Episode
from ..world import AnyWorld, as_grid
from ..world.cells import COLOURS
from ..world.layer import has_layers
from .episode_text import step_in_words
from .hiding import chances_as_revealed, unless_hidden
from .listing import Listing, Row, ending_row, share_row
from .settings import CrowdSettings
from .view import View

_HEADERS = ("", "agents", "sampled", "exact")
_ENDED = {"horizon": "out of time", "goal": "in a goal", "hole": "in a hole", "exit": "exited"}


def crowd_for(study: Study, settings: CrowdSettings) -> Crowd:
    return Crowd(study, settings.count, settings.seed, until_certain=settings.shows == "chance")


def step_on_show(view: View, before: Census, after: Census, followed: tuple[int, Episode] | None = None) -> CrowdStep:
    shows, chances = view.crowd.shows, None
    if shows != "agents":
        chances = (
            chances_as_revealed(view, before.problem, before.chances),
            chances_as_revealed(view, after.problem, after.chances),
        )
    return CrowdStep(before, after, shows != "chance", chances, None if shows == "chance" else followed)


def overlays_under_crowd(overlays: Overlay, world: AnyWorld, shows_chances: bool) -> Overlay:
    """The chances take the place of other numbers, and Q leaves agents no room.

    In a puzzle each agent has boxes of its own, so a cell has no one value or action.
    """
    if (grid := as_grid(world)) and grid.boxes:
        return overlays & Overlay.REWARDS
    if shows_chances:
        return overlays & ~FILLS
    return overlays & ~FILLS | Overlay.VALUES if Overlay.Q in overlays else overlays


def under_crowd(scene: Scene, moment: CrowdMoment) -> Scene:
    overlays, shading = overlays_under_crowd(scene.overlays, scene.world, moment.shows_chances), scene.shading
    if overlays & FILLS != scene.overlays & FILLS:
        shading = shading_for(scene.figures, overlays) if scene.figures and overlays & FILLS else None
    marks = Marks() if scene.grid and scene.grid.boxes else scene.marks
    if scene.panes:  # a crowd is on many layers at once, so it has the world to itself
        marks = replace(marks, lit=None)
    return replace(scene, crowd=moment, overlays=overlays, shading=shading, marks=marks, panes=None)


def followed_in(moment: CrowdMoment) -> int | None:
    """A state of the layer that goes with a crowd: the followed agent's, or else the one that most agents are on."""
    step, census = moment.step, moment.census
    is_secret = not step.shows_agents and step.chances and np.isnan(step.chances[1]).any()
    if census.t == 0 or is_secret or not has_layers(census.problem.world):
        return None
    return int(census.agents.states[step.followed[0]]) if step.followed else census.state_of_most


def tally_in_words(census: Census, exact: bool = False) -> str:
    """Such as "t = 4: 612 under way · 231 in a goal"; or with `exact`, the chances."""
    problem, endings = census.problem, census.endings
    words = _ENDED
    if problem.world.place_noun != "cell":
        words = words | {"exit": "ended"}
    elif problem.states.boxes(None):
        words = words | {"goal": "succeeded"}
    unfinished = "cut off at the step limit" if census.t == problem.mdp.max_steps else "under way"
    amounts = {unfinished: census.chance_under_way if exact else census.under_way}
    amounts |= {
        words[how]: endings.chance_of(how) if exact else endings.episodes_with(how) for how in problem.mdp.endings
    }
    parts = (f"{percent(amount) if exact else f'{amount:,}'} {what}" for what, amount in amounts.items() if amount)
    return f"t = {census.t:,}: {' · '.join(parts)}"


def _holdings_in_words(census: Census) -> str:
    """Such as ". Of all: 312 with the red key, 1.4 coins each"."""
    grid, states, held = as_grid(census.problem.world), census.problem.states, census.agents.states
    if not (grid and grid.has_items):
        return ""
    _, firsts, counts = np.unique(states.layer_numbers(held), return_index=True, return_counts=True)
    groups = list(zip(map(states.held, held[firsts].tolist()), counts.tolist(), strict=True))
    holders = {colour: sum(count for each, count in groups if colour in each.keys) for colour in COLOURS}
    parts = [f"{count:,} with the {colour} key" for colour, count in holders.items() if count]
    if coins := sum(len(each.coins) * count for each, count in groups):
        parts.append(f"{short(coins / len(held), 3)} {'coin' if coins == len(held) else 'coins'} each")
    return f". Of all: {', '.join(parts)}" if parts else ""


def tally_on_show(moment: CrowdMoment, view: View) -> str:
    census, shows_agents = moment.census, moment.step.shows_agents
    if view.hidden and not shows_agents:
        return f"t = {census.t:,}: the chances are hidden with the answers."
    words = tally_in_words(census, exact=not shows_agents) + (_holdings_in_words(census) if shows_agents else "")
    is_stopped = census.t == MOST_STEPS < moment.problem.mdp.max_steps
    return f"{words}. The window plays no further." if is_stopped else words


def endings_so_far(moment: CrowdMoment | None, view: View) -> Listing:
    if moment is None or (view.hidden and not moment.step.shows_agents):
        return Listing.of(_HEADERS, [])
    census = moment.census
    agents, exact = census.agents, unless_hidden(view, census)
    # Even which endings can have happened by now is an answer.
    endings = exact.endings if exact else Endings.of(census.problem, census.ending_tags, agents.states[agents.ended])
    count, name = len(agents.states), "cut off" if census.t == census.problem.mdp.max_steps else "under way"
    under_way = share_row(name, census.under_way, count, exact.chance_under_way if exact else None)

    def row(index: int) -> Row:
        return ending_row(endings, index - 1, count, is_exact_known=exact is not None) if index else under_way

    return Listing(_HEADERS, 1 + len(endings), row)


def followed_head(moment: CrowdMoment) -> Playhead | None:
    """Where the agent that is followed stands in its episode."""
    if moment.step.followed is None:
        return None
    _, episode = moment.step.followed
    return Playhead(moment.problem, episode, min(moment.census.t, len(episode)))


def followed_in_words(moment: CrowdMoment, notation: Notation) -> str:
    followed, head = moment.step.followed, followed_head(moment)
    if followed is None or head is None:
        return ""
    agent = f"Agent {followed[0] + 1:,}"
    if head.step:
        return f"{agent}, {step_in_words(head, notation)}"
    return f"{agent} starts at {head.problem.states.place_name(head.state)[:40]}."
