"""A world's rules in words: all that a student needs, beside its picture, to work out its values."""

from ..basics.numbers import MINUS, exact_text
from ..mdp.movement import SLIP_WORDS
from ..world import AnyWorld, Cell, Kind, Position, Slip, World
from ..world.chances import Chance
from ..world.edits import mask_of
from ..world.kinds import WALKABLE, among

_SHAPING = {
    "closer": "Each move that lowers the distance to the nearest goal pays {bonus} more.",
    "potential": "Each move also pays γΦ(s′) − Φ(s), where Φ is −{bonus} × the goal's distance, or 0 at the end.",
}
_KINDS = {
    Kind.GOAL: "a goal (flag) {goal}, and it ends the episode",
    Kind.HOLE: "a hole (pit) {hole}, and it ends the episode",
    Kind.WATER: "water (waves) {water}",
}


def rules_in_words(world: AnyWorld) -> list[str]:
    lines = [f"The discount is γ = {_text(world.gamma)}."]
    if not isinstance(world, World):
        starts = ", ".join(f"{state} (weight {_text(weight)})" for state, weight in world.start.items())
        return [
            *lines,
            "Each arrow shows its chance and its reward.",
            f"An episode starts in {starts or 'any state that has an action'}.",
        ]
    pays = {name: _text(reward) for name, reward in vars(world.rewards).items()}
    ways = "up, right, down or left" + (", or diagonally" if world.moves == 8 else "")
    kinds = "; ".join(
        [f"floor {pays['step']}", *(text.format(**pays) for kind, text in _KINDS.items() if world.has(kind))]
    )
    timing = (
        "stopping on a cell, even the same one" if world.reward_on == "enter" else "leaving a cell, a terminal one too"
    )
    lines += [
        f"The agent tries to move {ways}. Chances: {_slip(world.slip)}.",
        "A wall or the edge stops it" + (f", and that pays {pays['bump']} more." if world.rewards.bump else "."),
        f"Rewards are paid on {timing}: {kinds}.",
        "An episode starts on S."
        if world.has(Kind.START)
        else "An episode starts on any floor or water cell, all alike.",
    ]
    if world.has(Kind.CLIFF):
        lines.append(f"Stopping on a cliff (rocks) pays only {pays['cliff']}, and leads back to a start.")
    if world.boxes:
        lines.append(
            f"Walking into a box pushes it, if there is room. "
            f"The move that fills the last target (corner marks) pays {pays['goal']}, and ends it."
        )
    if world.shaping.kind in _SHAPING:
        lines.append(_SHAPING[world.shaping.kind].format(bonus=_text(world.shaping.bonus)))
        lines.append("Distance is the fewest moves that it would take with no walls and no slip.")
    special: dict[str, list[Position]] = {}
    for at, cell in sorted(world.cells.items()):
        for rule in _cell_rules(world, cell):
            special.setdefault(rule, []).append(at)
    return lines + [f"{_places(world, places)}: {rule}." for rule, places in special.items()]


def _cell_rules(world: World, cell: Cell) -> list[str]:
    rules = []
    if cell.reward is not None:
        rules.append(f"the reward is {_text(cell.reward)} instead")
    if cell.slip:
        rules.append(f"the chances from here are {_slip(cell.slip)}")
    if cell.wind and any(cell.wind):
        pushes = zip(cell.wind, (("down", "up"), ("right", "left")), strict=True)
        rules.append(
            "wind adds " + " and ".join(f"{abs(n)} {ways[n < 0]}" for n, ways in pushes if n) + " to a move from here"
        )
    if cell.teleport:
        rules.append(f"any move leads to {world.label(cell.teleport.to)} and pays only {_text(cell.teleport.reward)}")
    if cell.exit is not None:
        rules.append(f"the extra action exit pays {_text(cell.exit)} and ends the episode")
    if cell.start_weight is not None:
        rules.append(f"this start has weight {_text(cell.start_weight)}")
    return rules


def _places(world: World, places: list[Position]) -> str:
    """Whole columns by their numbers, and the rest one by one."""
    rows, columns = world.shape
    able = among(world.grid, WALKABLE)
    listed = mask_of(world, places)
    whole = [c for c in range(columns) if rows > 2 and listed[:, c].sum() > 2 and (listed[:, c] >= able[:, c]).all()]
    named = [f"column {world.labels.column(column)}" for column in whole]
    text = ", ".join(named + [" ".join(world.label(at).split()) for at in places if at[1] not in whole])
    return text[0].upper() + text[1:] if named else text


def _slip(slip: Slip) -> str:
    return ", ".join(f"{SLIP_WORDS[name]} {_text(chance)}" for name, chance in slip.typed.items() if chance)


def _text(number: Chance) -> str:
    return number if isinstance(number, str) else exact_text(number).replace("-", MINUS)
