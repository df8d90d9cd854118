"""Pure edits of a world's own policies. Each acts on the chosen one."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import count

from ..basics.errors import InputError
from .base import BaseWorld, SomeWorld
from .chance_rows import ACTIONS
from .chance_rows import Row as Row
from .chances import Chance, as_typed, exact
from .geometry import DIRECTIONS, GLYPHS, Box, Position
from .grid import World
from .policies import UNSET, OwnPolicy, PolicyChoice, StateKey


def unused_name(world: BaseWorld, wanted: str) -> str:
    names = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(name for name in names if not world.own_policy(name))


def add_policy(world: SomeWorld, own: OwnPolicy) -> SomeWorld:
    """Add a policy under a free name, and choose it."""
    own = replace(own, name=unused_name(world, own.name))
    return world.replace(policies=(*world.policies, own), policy=PolicyChoice(own.name))


def change_policy(world: SomeWorld, changed: OwnPolicy | None) -> SomeWorld:
    """Put `changed` in the place of the chosen own policy; `None` deletes that."""
    policies = (changed if own.name == world.policy.name else own for own in world.policies)
    choice = PolicyChoice(changed.name) if changed else PolicyChoice()
    return world.replace(policies=tuple(own for own in policies if own), policy=choice)


def with_rows(world: BaseWorld, own: OwnPolicy, rows: Iterable[tuple[StateKey, Row]]) -> OwnPolicy:
    """`own` with the chances of some states set; an empty row unsets one."""
    changes: dict[StateKey, Row] = {}
    arrows = list(own.arrows)
    for key, row in rows:
        taken = {action: chance for action, chance in row.items() if exact(chance)}
        # A sure action is kept as an arrow, where it has one.
        glyph = world.glyphs.get(next(iter(taken)), UNSET) if len(taken) == 1 else UNSET
        if glyph != UNSET:
            arrows = arrows or list(world.blank_arrows)
        changes[key] = taken if glyph == UNSET else {}
        if arrows and not isinstance(key, str):
            line, column = key
            arrows[line] = arrows[line][:column] + glyph + arrows[line][column + 1 :]
    return replace(own, arrows=tuple(arrows), chances=own.listed.updated(changes))


def set_rows(world: SomeWorld, rows: Iterable[tuple[StateKey, Row]]) -> SomeWorld:
    """Set chances in the chosen policy. If that is a built-in one, start a new one of the user's own."""
    if own := world.own_policy(world.policy.name):
        return change_policy(world, with_rows(world, own, rows))
    return add_policy(world, with_rows(world, OwnPolicy("My policy"), rows))


def without_policies_in(world: World, box: Box) -> World:
    """With no own policy's arrows or chances in these cells."""
    return world.replace(policies=tuple(_overlaid(world, own, OwnPolicy(own.name), box) for own in world.policies))


def with_policies_from(world: World, piece: World, corner: Position) -> World:
    """Lay each own policy of a piece over the world's one of that name, or over a new one."""
    box = Box(*corner, corner[0] + piece.shape[0] - 1, corner[1] + piece.shape[1] - 1)
    policies = {own.name: own for own in world.policies}
    for own in piece.policies:
        if own.name in policies or own.chances or "".join(own.arrows).strip(UNSET):
            policies[own.name] = _overlaid(world, policies.get(own.name, OwnPolicy(own.name)), own, box)
    return world.replace(policies=tuple(policies.values()))


def _overlaid(world: World, own: OwnPolicy, patch: OwnPolicy, box: Box) -> OwnPolicy:
    """`own`, with `patch` in the cells of the box. What sticks out over the edge is left off."""
    if (kept := box.within(world.shape)) is None:
        return own
    laid = patch.listed.moved(lambda at: (at[0] + box.top, at[1] + box.left), kept)
    chances = own.listed.overlaid(laid, kept)
    if not (own.arrows or patch.arrows):
        return replace(own, chances=chances)
    arrows = list(own.arrows or world.blank_arrows)
    for line in range(kept.top, kept.bottom + 1):
        glyphs = patch.arrows[line - box.top] if patch.arrows else UNSET * box.shape[1]
        inside = glyphs[kept.left - box.left : kept.right - box.left + 1]
        arrows[line] = arrows[line][: kept.left] + inside + arrows[line][kept.right + 1 :]
    return replace(own, arrows=tuple(arrows), chances=chances)


def row_of(own: OwnPolicy | None, key: StateKey) -> Row:
    """The chances that were set for one state."""
    if own is None:
        return {}
    if key in own.chances or isinstance(key, str) or not own.arrows:
        return own.chances.get(key, {})
    return {action: 1 for action, glyph in GLYPHS.items() if glyph == own.arrows[key[0]][key[1]]}


def idle_arrows(world: World) -> int:
    """How many cells of the chosen policy name a move that the world does not offer."""
    own, gone = world.own_policy(world.policy.name), DIRECTIONS.keys() - set(world.directions)
    if own is None:
        return 0
    painted, glyphs = "".join(own.arrows), {GLYPHS[name] for name in gone}
    overridden = sum(own.arrows[at[0]][at[1]] in glyphs for at in own.chances if own.arrows and not isinstance(at, str))
    listed = sum(any(exact(row[name]) for name in gone & row.keys()) for row in own.listed.typed.values())
    listed += int(own.listed.array[:, [ACTIONS.index(name) for name in gone]].any(axis=1).sum())
    return sum(map(painted.count, glyphs)) - overridden + listed


def shared(actions: Collection[str]) -> Row:
    return {action: as_typed(Fraction(1, len(actions))) for action in actions}


def rebalanced(row: Row, action: str, chance: Chance, keep: Collection[str] = ()) -> Row:
    """Set one chance and scale the others to fit, sparing those in `keep` if that can be done."""
    room = 1 - exact(chance)
    if room < 0 or (room and len(row) == 1):
        raise InputError(f"the chances must sum to 1, so this one cannot be {chance}")
    others = {name: exact(value) for name, value in row.items() if name != action}
    kept = {name: others[name] for name in keep if name in others}
    if sum(kept.values()) > room or (len(kept) == len(others) and sum(kept.values()) != room):
        kept = {}
    free = {name: value for name, value in others.items() if name not in kept}
    free = free if any(free.values()) else dict.fromkeys(free, Fraction(1))
    scale = (room - sum(kept.values())) / (sum(free.values()) or 1)
    return {**row, **{name: as_typed(value * scale) for name, value in free.items()}, action: chance}
