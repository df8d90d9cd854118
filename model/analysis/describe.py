"""A world's rules in words: all that a student needs, beside its picture, to work out its values."""

from fractions import Fraction

import numpy as np

from ..basics.arrays import Floats
from ..basics.notation import PLAIN, Notation
from ..basics.numbers import MINUS, counted, exact_text, quoted, short
from ..mdp import Problem
from ..mdp.movement import SLIP_WORDS
from ..policies.solution import Solution
from ..world import AnyWorld, Cell, Kind, PolicyChoice, PolicyKind, Position, Slip, TableWorld, Transition, World
from ..world.cells import MARKS
from ..world.chances import Chance, as_typed
from ..world.edits import mask_of
from ..world.kinds import CLIFFS, GROUND, KINDS, TERMINAL, UNOCCUPIED, WALKABLE, among, nouns
from ..world.table_rows import number_of
from ..world.table_terms import symbol, term_in

_SHAPING = {
    "closer": "Each move that lowers the distance to the nearest goal pays {bonus} more.",
    "potential": "Each move also pays γΦ(s′) − Φ(s), where Φ is −{bonus} × the goal's distance, or 0 at the end.",
}
_RANDOM_POLICIES: dict[PolicyKind | None, str] = {
    PolicyKind.UNIFORM: "The policy takes each action on offer with the same chance.",
    PolicyKind.EPSILON_GREEDY: "With chance {parameter} the policy takes any action on offer, all alike, "
    "and otherwise the optimal one that is drawn largest.",
    PolicyKind.SOFTMAX: "The policy takes each action with a chance in proportion to exp({q} / {parameter}).",
}
_PAID_ON = {
    "enter": "stopping on a cell, even the same one",
    "leave": "leaving a cell, or trying to (a terminal one is left by one last step)",
}


def rules_in_words(world: AnyWorld, notation: Notation = PLAIN, in_full: bool = False) -> list[str]:
    """`in_full` has each transition of a table, whose graph may have no room for them all."""
    rules = _grid_rules(world, notation) if isinstance(world, World) else _table_rules(world, in_full)
    return [f"The discount is γ = {_text(world.gamma)}.", *_about_the_horizon(world), *rules]


def _about_the_horizon(world: AnyWorld) -> list[str]:
    if world.horizon is None:
        return []
    steps = counted(world.horizon, "step")
    has_exits = isinstance(world, World) and world.cells.uses("exit")
    return [
        f"The episode ends after {steps} at the latest, and nothing is paid after that. "
        f"The agent knows how many steps are left.{' An exit takes one.' if has_exits else ''}"
    ]


def _about_items(world: World) -> list[str]:
    """Where each lies is among the rules of single cells."""
    uses, lines = world.cells.uses, []
    if uses("coin"):
        lines.append(
            "A coin pays its amount on top of the reward of the first move that stops on it, and is then gone."
            + (" So does a toll, whose amount is negative." if (world.cells.columns.coin < 0).any() else "")
        )
    if uses("key"):
        lines.append("A key is taken by stopping on it, and is kept.")
    if uses("door"):
        lines.append("A door is a wall until the agent holds a key of its colour, and is floor from then on.")
    if world.has(*CLIFFS) and (uses("coin") or uses("key")):
        lines.append("A fall from a cliff keeps what has been taken.")
    if world.boxes and world.has_items:
        lines.append("A box can be pushed onto a coin or a key, which stays under it, but not into a locked door.")
    return lines


def policy_in_words(solution: Solution, notation: Notation = PLAIN) -> list[str]:
    """What arrows cannot say exactly of a policy that is to be evaluated."""
    choice, problem, table = PolicyChoice.parse(solution.policy_name), solution.problem, solution.result.table
    if choice.kind in _RANDOM_POLICIES:
        return [_RANDOM_POLICIES[choice.kind].format(parameter=_text(choice.parameter or 0), q=notation.q("*"))]
    states_by_rule: dict[str, list[str]] = {}
    for state, name in _not_told_by_arrows(problem, table).items():
        chances = zip(problem.action_names(notation), table[state].tolist(), strict=True)
        rule = ", ".join(f"{action} {_chance_text(chance)}" for action, chance in chances if chance)
        states_by_rule.setdefault(rule, []).append(" ".join(name.split()))
    return [f"The policy's chances in {', '.join(states)}: {rule}." for rule, states in states_by_rule.items()]


def _not_told_by_arrows(problem: Problem, table: Floats) -> dict[int, str]:
    """With their names: the states where the policy mixes actions, or that have no arrow at the beginning."""
    states, is_mixed = problem.states, np.count_nonzero(table, axis=1) > 1
    if not (problem.world.remembers and isinstance(problem.world, World)):
        return {state: problem.mention(state) for state in np.flatnonzero(is_mixed).tolist()}
    choosing, places, layout = (
        np.flatnonzero(states.has_a_choice(problem.mdp)),
        states.places(),
        states.layout().ravel(),
    )
    _, firsts, of_its_place = np.unique(places[choosing], return_index=True, return_inverse=True)
    if np.array_equal(table[choosing], table[choosing[firsts]][of_its_place]):  # it goes by the cell alone
        one_a_cell = choosing[firsts].tolist()
        return {state: states.place_name(state) for state in one_a_cell if is_mixed[state] or layout[places[state]] < 0}
    drawn = layout[places[choosing]]
    differs = (drawn < 0) | (table[choosing] != table[drawn]).any(axis=1)
    return {state: states.name(state) for state in choosing[differs | is_mixed[choosing]].tolist()}


def _table_rules(world: TableWorld, in_full: bool) -> list[str]:
    starts = ", ".join(f"{quoted(state)} (weight {_text(weight)})" for state, weight in world.start.items())
    parameters = [f"{symbol(name)} = {_text(value)}" for name, value in world.parameters.items()]
    lead = "" if in_full else "Exactly: "
    return [
        "Each arrow shows its chance, unless that is 1, and its reward, unless that is 0.",
        *([f"The parameters are {', '.join(parameters)}."] if parameters else []),
        *(
            f"{lead}{quoted(entry.action)} in {quoted(entry.source)} leads to {quoted(entry.to)} "
            f"with chance {_as_written(entry.p)}, and pays {_as_written(entry.reward)}."
            for entry in world.transitions
            if in_full or _is_rounded_on_its_arrow(entry, world)
        ),
        f"An episode starts in {starts or 'any state that has an action'}.",
    ]


def _is_rounded_on_its_arrow(entry: Transition, world: TableWorld) -> bool:
    chance, reward = number_of("p", entry.p, world.parameters), number_of("reward", entry.reward, world.parameters)
    return float(f"{chance:.2g}") != chance or float(f"{reward:.3g}") != reward


def _as_written(number: float | str) -> str:
    return term.typeset if (term := term_in(number)) else _text(number)


def _chance_text(chance: float) -> str:
    """A third as 1/3."""
    fraction = Fraction(chance).limit_denominator(100)
    is_simple = abs(fraction - chance) < 1e-11
    return _text(as_typed(fraction)) if is_simple else short(chance, 6)


def _grid_rules(world: World, notation: Notation) -> list[str]:
    up, right, down, left = map(notation.direction, ("up", "right", "down", "left"))
    ways = f"{up}, {right}, {down} or {left}" + (", or diagonally" if world.moves == 8 else "")
    if world.moves == 2:
        ways = f"{right} or {left}"
    bump = f", and that pays {_text(world.rewards.bump)} more" if world.rewards.bump else ""
    bare = " that holds nothing" if world.has_items else ""
    starts = "S" if world.has(Kind.START) else f"any {nouns(GROUND, 'or')} cell{bare}, all alike"
    lines = [
        f"The agent tries to move {ways}. Chances: {_slip(world.slip)}.",
        f"A wall or the edge stops it{bump}.",
        f"Rewards are paid on {_PAID_ON[world.reward_on]}: {_rewards_by_kind(world)}.",
        f"An episode starts on {starts}.",
    ]
    lines[2:2] = _about_longer_moves(world)
    for kind in filter(world.has, CLIFFS):
        pays = _text(world.rewards.of_kind(kind))
        lines.append(f"Stopping on {KINDS[kind].words} pays only {pays}, and leads back to a start.")
    if world.boxes:
        lines.append(
            f"Walking into a box pushes it, if there is room. "
            f"The move that fills the last target (corner marks) pays {_text(world.rewards.goal)}, and ends it."
        )
    lines += _about_items(world)
    if world.shaping.kind in _SHAPING:
        lines.append(_SHAPING[world.shaping.kind].format(bonus=_text(world.shaping.bonus)))
        measure = "the fewest moves that it would take with no walls and no slip"
        lines.append(f"Distance is {'the number of rows and columns apart' if world.moves == 2 else measure}.")
    places_by_rule: dict[str, list[Position]] = {}
    for at, cell in sorted(world.cells.items()):
        for rule in _cell_rules(world, cell, notation):
            places_by_rule.setdefault(rule, []).append(at)
    return lines + [f"{_places(world, places)}: {rule}." for rule, places in places_by_rule.items()]


def _about_longer_moves(world: World) -> list[str]:
    """What goes without saying of a move to one of four neighbours."""
    has_wind, lines = world.cells.uses("wind"), []
    if world.moves == 8 or has_wind:
        lines.append("A slanting move slides along the edge, stops short at a wall, and can pass between two walls.")
    if has_wind:
        lines.append("A long move goes a cell at a time, diagonally first, and only the cell where it stops counts.")
    if world.moves != 4 and (world.slip.left or world.slip.right or world.cells.uses("slip")):
        lines.append("To veer is to make a quarter turn.")
    return lines


def _rewards_by_kind(world: World) -> str:
    phrases = []
    for kind, facts in KINDS.items():
        is_on_the_map = kind is Kind.FLOOR or world.has(kind)  # a start pays as floor does
        if is_on_the_map and facts.words and kind not in UNOCCUPIED:
            ending = ", and it ends the episode" if kind in TERMINAL else ""
            phrases.append(f"{facts.words} {_text(world.rewards.of_kind(kind))}{ending}")
    return "; ".join(phrases)


def _wind(wind: Position, notation: Notation) -> str:
    """Such as "2 up and 1 right". Rows count downwards."""
    down, right = wind
    cells_by_way = {"up": -down, "down": down, "right": right, "left": -right}
    return " and ".join(f"{cells} {notation.direction(way)}" for way, cells in cells_by_way.items() if cells > 0)


def _cell_rules(world: World, cell: Cell, notation: Notation) -> list[str]:
    rules = []
    if cell.reward is not None:
        rules.append(f"the reward is {_text(cell.reward)} instead")
    if cell.coin is not None:
        rules.append(f"a {'toll' if cell.coin < 0 else 'coin'} of {_text(cell.coin)}")
    elif item := cell.holds:
        rules.append(f"a {item} ({MARKS[item.colour]})")
    if cell.slip:
        rules.append(f"the chances from here are {_slip(cell.slip)}")
    if cell.wind and any(cell.wind):
        rules.append(f"wind adds {_wind(cell.wind, notation)} to a move from here")
    if cell.teleport:
        rules.append(f"any move leads to {world.label(cell.teleport.to)} and pays only {_text(cell.teleport.reward)}")
    if cell.exit is not None:
        rules.append(f"the extra action exit pays {_text(cell.exit)} and ends the episode")
    if cell.start_weight is not None:
        rules.append(f"this start has weight {_text(cell.start_weight)}")
    return rules


def _places(world: World, places: list[Position]) -> str:
    """Whole columns by their numbers, and the rest one by one."""
    listed = mask_of(world, places)
    lacks_none = (listed | ~among(world.grid, WALKABLE)).all(axis=0)
    whole = np.flatnonzero(lacks_none & (listed.sum(axis=0) > 2)).tolist()
    named = [f"column {world.labels.column(column)}" for column in whole]
    text = ", ".join(named + [" ".join(world.label(at).split()) for at in places if at[1] not in whole])
    return text[0].upper() + text[1:] if named else text


def _slip(slip: Slip) -> str:
    return ", ".join(f"{SLIP_WORDS[name]} {_text(chance)}" for name, chance in slip.typed.items() if chance)


def _text(number: Chance) -> str:
    return number if isinstance(number, str) else exact_text(number).replace("-", MINUS)
