"""The states and actions that the words in an answer stand for."""

import re
from collections.abc import Sequence

from ..errors import InputError
from ..mdp import Problem
from ..numbers import quoted
from ..world import EXIT, GLYPHS, Labels, TableWorld, World

_SPELLINGS = {
    "up": "u ^ ⬆ ▲ ⇧ n north",
    "right": "r > ➡ ▶ ► ⇨ e east ->",
    "down": "d v ⬇ ▼ ⇩ s south",
    "left": "l < ⬅ ◀ ◄ ⇦ w west <-",
    "up-right": "ur ne northeast",
    "down-right": "dr se southeast",
    "down-left": "dl sw southwest",
    "up-left": "ul nw northwest",
    EXIT: "×",
}
_WRAPPED = re.compile(r"(?:[vuqπp]\*?|pi|value|policy)\s*[(\[](.*)[)\]]|state\s+(.*)", re.IGNORECASE)


def action_named(problem: Problem, word: str) -> str | None:
    if word in problem.mdp.actions:
        return word
    plain = re.sub(r"^(?:q|pi|π|p)[ _(]+|\)$|\ufe0f", "", word[:200].strip().lower())
    for name in problem.mdp.actions:
        spellings = [] if isinstance(problem.world, TableWorld) else [GLYPHS[name], *_SPELLINGS[name].split()]
        if plain in (name.lower(), *spellings) or re.sub(r"(?<=[a-z])[ _]?(?=left|right)", "-", plain) == name:
            return name
    return None


def actions_in(problem: Problem, word: str) -> set[str]:
    """Several where they tie, as in "↑→" or "up/left"."""
    for pieces in ([word], re.split(r"[/|,+\s]+(?:or\s+)?", word[:200]), list(word) if len(word) <= 9 else []):
        named = [action_named(problem, piece) for piece in pieces if piece]
        if named and None not in named:
            return {name for name in named if name}
    return set()


def action_order(problem: Problem, names: Sequence[str] | None) -> tuple[str, ...]:
    """The user's action order, checked, with `exit` last if they left it out."""
    actions = problem.mdp.actions
    if names is None:
        return actions
    order = tuple(action_named(problem, name) or name for name in names)
    order += (EXIT,) if EXIT in actions and EXIT not in order else ()
    if sorted(order) != sorted(actions):
        raise InputError(f"the action order must name each of {', '.join(actions)} once, not {quoted(','.join(names))}")
    return order


def places_named(problem: Problem, names: Sequence[str], labels: Labels | None = None) -> list[int] | None:
    """The place of each name, if each has one of its own.

    Without `labels`, numbers are read as the world shows them; but as a file has them if one is 0, which they
    could not then be.
    """
    world = problem.world
    bare = [
        next(filter(None, match.groups()), "") if (match := _WRAPPED.fullmatch(name.strip())) else name
        for name in names
    ]
    if isinstance(world, TableWorld):
        folded = {name.lower(): index for name, index in world.states.items()}
        places = [
            world.states.get(name, folded.get(word.strip(" '\"").lower(), -1))
            for name, word in zip(names, bare, strict=True)
        ]
    else:
        numbers = [[int(n) for n in re.findall(r"(\d{1,9})(?:\.0+\b)?", name[:100])] for name in bare]
        from_zero = any(0 in pair for pair in numbers)
        places = [_cell(world, pair, labels or (Labels.ROW_COLUMN if from_zero else world.labels)) for pair in numbers]
    return places if places and min(places) >= 0 and len(set(places)) == len(places) else None


def _cell(world: World, numbers: list[int], labels: Labels) -> int:
    rows, columns = world.shape
    if len(numbers) == 1:
        place = numbers[0] - (labels is Labels.STATE_1)
        return place if place < rows * columns else -1
    if len(numbers) != 2:
        return -1
    x, y = numbers
    at = {Labels.XY_TOP: (y - 1, x - 1), Labels.XY_BOTTOM: (rows - y, x - 1)}.get(labels, (x, y))
    return at[0] * columns + at[1] if world.contains(at) else -1
