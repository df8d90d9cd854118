"""What the agent carries: its keys, and for a moment the coin that it has just taken."""

from collections.abc import Iterator, Sequence

from ..mdp import Tag
from . import art, items
from .colours import Theme
from .plane import Point
from .scene import Playhead
from .shapes import MIDDLE, SIDE, Drawing, Shape
from .sheet import Sheet
from .stride import eased

# In the agent's own square: the middle of each key that hangs from it, and its turn.
_HOOKS = ((Point(-4, 72), -45), (Point(104, 72), -45), (Point(-4, 30), -45), (Point(104, 30), -45))
_KEY_SIDE = 62
_COIN_ALOFT = Point(-0.55, -0.62)  # from the agent's middle, in its sides


def keys_on_agent(theme: Theme, colours: Sequence[str]) -> Drawing:
    """To lay over `art.agent`."""
    hung = zip(colours, _HOOKS, strict=False)
    return tuple(art.centred(items.key(theme, colour), hook, _KEY_SIDE, turn) for colour, (hook, turn) in hung)


def carried(sheet: Sheet, head: Playhead, at: Point, side: float) -> Iterator[Shape]:
    """By an agent of this side, whose middle is `at`. What it picks up flies to it from the middle of the cell."""
    states, theme = head.problem.states, sheet.theme
    keys, cell = states.held(head.state).keys, states.cell(head.state)
    has_arrived = head.step > 0 and not head.choosing and head.phase >= 0.5
    has_taken = has_arrived and head.episode.outcome(head.step - 1).tags & (Tag.COIN | Tag.KEY)
    item = sheet.world.cells.at(cell).holds if has_taken else None
    lay, flown = sheet.placement.point(cell), eased(max(2 * head.phase - 1, 0))
    for colour, (hook, turn) in zip(keys, _HOOKS, strict=False):
        spot, size = at + (hook - MIDDLE) * (side / SIDE), side * _KEY_SIDE / SIDE
        if item and item.colour == colour:
            spot, size = lay.towards(spot, flown), size + (0.86 * sheet.cell - size) * (1 - flown)
        yield art.centred(items.key(theme, colour), spot, size, turn)
    if item and item.kind == "coin" and head.working_on is None:
        size = max(sheet.cell * (0.6 - 0.24 * flown), 20)
        yield art.centred(items.coin(theme, sheet.font, item.amount), lay.towards(at + _COIN_ALOFT * side, flown), size)
