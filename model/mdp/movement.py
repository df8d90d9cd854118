"""What one outcome looks like on the grid, and how to say it. For display: values never depend on this."""

from typing import NamedTuple

from ..basics.notation import PLAIN, Notation
from ..basics.numbers import quoted, short
from ..world import DIRECTIONS, GLYPHS, Position, World, as_grid
from ..world.cells import COLOURS
from ..world.geometry import veered
from .finite import SLIP_TAGS, Outcome, Tag
from .problem import Problem

SLIP_WORDS = {"forward": "intended", "left": "veer left", "right": "veer right", "back": "back", "stay": "stay"}
_NAME_OF = {step: name for name, step in DIRECTIONS.items()}
_EVENTS = {
    Tag.WIND: "blown by the wind",
    Tag.BUMP: "bumped",
    Tag.PUSH: "pushed a box",
    Tag.WATER: "splashed into water",
    Tag.COIN: "took a coin of {item}",
    Tag.KEY: "took the {item} key",
    Tag.CLIFF: "fell off the cliff and went back to a start",
    Tag.GOAL: "reached the goal",
    Tag.HOLE: "fell into a hole",
    Tag.HORIZON: "ran out of time",
}


class Movement(NamedTuple):
    origin: Position
    intended: Position  # a direction; (0, 0) for an exit
    actual: Position  # the direction after slip and wind
    stop: Position  # the cell where the move ends, which may be a cliff


def slip_of(tags: Tag) -> str:
    return next((name for name, tag in SLIP_TAGS.items() if tag & tags), "forward")


def movement(problem: Problem, state: int, action: int, outcome: Outcome) -> Movement:
    from .grid_rules import walk
    from .rules.doors import effects_with

    world, origin = problem.world, problem.states.cell(state)
    assert isinstance(world, World)
    intended = DIRECTIONS.get(problem.mdp.actions[action], (0, 0))
    if outcome.target == problem.mdp.end:
        return Movement(origin, intended, intended, origin)
    (down, across), wind = veered(intended, slip_of(outcome.tags)), world.cells.at(origin).wind or (0, 0)
    actual = (down + wind[0], across + wind[1])
    if outcome.tags & Tag.CLIFF:
        keys = sum(1 << COLOURS.index(colour) for colour in problem.states.held(state).keys)
        effects = effects_with(world, keys) if world.has_items else world.effects
        # Not compiled, so that the caller never waits for the compiler.
        return Movement(origin, intended, actual, walk.py_func(effects, *origin, *actual)[:2])  # type: ignore[attr-defined]
    return Movement(origin, intended, actual, problem.states.cell(outcome.target))


def action_sign(problem: Problem, name: str, notation: Notation) -> str:
    """An arrow for a move on a grid, unless compass names are asked for."""
    if name not in problem.world.glyphs or name not in DIRECTIONS:
        return name
    return notation.direction(name) if notation.compass else GLYPHS[name]


def narrate(problem: Problem, action: int, outcome: Outcome, notation: Notation = PLAIN) -> str:
    """Such as "tried ↓, slid → (veer left, chance 0.1), bumped"."""
    name, tags, chance = problem.mdp.actions[action], outcome.tags, short(outcome.chance, 3)
    if name not in problem.world.glyphs:
        story = f"chose {quoted(name)}, and went to {problem.mention_place(outcome.target)} (chance {chance})"
        return f"{story}, and {_EVENTS[Tag.HORIZON]}" if tags & Tag.HORIZON else story
    if name not in DIRECTIONS:
        return "took the exit"
    if tags & Tag.TELEPORT:
        went = f"was teleported to {problem.mention_place(outcome.target)}"
    elif tags & Tag.STAY:
        went = f"stalled (stay, chance {chance})"
    else:
        way = _NAME_OF[veered(DIRECTIONS[name], slip_of(tags))]
        went = _way_taken(action_sign(problem, way, notation), tags, chance)
    events = [words.format(item=_item_taken(problem, outcome)) for tag, words in _EVENTS.items() if tag & tags]
    if tags & Tag.PUSH and tags & Tag.GOAL:
        events[-1] = "solved the puzzle"
    return ", ".join(filter(None, [f"tried {action_sign(problem, name, notation)}", went, *events]))


def _item_taken(problem: Problem, outcome: Outcome) -> str:
    """A coin's amount, or a key's colour."""
    grid = as_grid(problem.world)
    if not (grid and outcome.tags & (Tag.COIN | Tag.KEY)):
        return ""
    cell = grid.cells.at(problem.states.cell(outcome.target))
    return cell.key or short(cell.coin or 0)


def _way_taken(way: str, tags: Tag, chance: str) -> str:
    slip = slip_of(tags)
    if slip != "forward":
        return f"slid {way} ({SLIP_WORDS[slip]}, chance {chance})"
    return "" if tags & Tag.BUMP else f"went {way}"
