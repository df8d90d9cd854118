"""The product of an MDP with what some rules remember. Only the states that can be reached are built."""

import math
from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..basics.arrays import Ints
from ..basics.errors import InputError
from ..basics.progress import Progress, part
from ..world.limits import MAX_PRODUCT_OUTCOMES, MAX_PRODUCT_STATES
from .explorer import END, NO_ROOM, Found, Memoryless, explore
from .finite import MDP, OutcomeArrays
from .product_states import ProductStates
from .rules import rules_of
from .rules.items import ItemRule
from .rules.rule import Rule, combined
from .states import States


def product(base: MDP, places: States, progress: Progress) -> tuple[MDP, States]:
    """`base` is the MDP of the world with nothing remembered, and `places` are its states."""
    world, rules = places.world, rules_of(places.world)
    starts = base.starts
    for rule in rules:
        starts = starts[rule.allows_start(starts)]
    timeless = world.replace(horizon=None) if world.horizon else world
    if timeless.remembers and not len(starts):
        raise InputError("This world leaves the agent nowhere to start. Paint a start.")
    memoryless = Memoryless(
        outcomes=base.arrays,
        actions=len(base.actions),
        end=base.end,
        restart=base.restart,
        starts=starts,
        start_chances=base.start[starts] / base.start[starts].sum(),
        roots=starts,
        most_outcomes=_most_outcomes(base, len(starts)),
    )
    if world.horizon:
        # Only the starts are occupied with all the steps left, but every place that has a value without a horizon
        # is to have one with it.
        with_a_value: Ints = np.flatnonzero(base.exists)
        if timeless.remembers:
            with_a_value = _places_with_nothing_taken(base, memoryless, rules_of(timeless), part(progress, 0, 0.1))
        memoryless = memoryless._replace(roots=np.append(starts, np.setdiff1d(with_a_value, starts)))

    found, out = _explored(base, memoryless, rules, part(progress, 0.1, 1))
    size = len(found.place)
    if base.has_exits:
        out.target[out.target == END] = size
    start = np.zeros(size)
    start[: len(starts)] = memoryless.start_chances
    mdp = replace(base, **out._asdict(), start=start, exists=np.ones(size, np.bool_), horizon=world.horizon)
    return mdp, ProductStates(places, rules, found.place, found.memory, found.memories)


def _places_with_nothing_taken(base: MDP, memoryless: Memoryless, rules: list[Rule], progress: Progress) -> Ints:
    """Nothing is ever put back, so the search need not go on from a coin or a key."""
    rules = [rule._replace(stops_at_first=True) if isinstance(rule, ItemRule) else rule for rule in rules]
    found, _ = _explored(base, memoryless, rules, progress)
    return np.asarray(found.place[found.memory == 0])


def _explored(base: MDP, memoryless: Memoryless, rules: list[Rule], progress: Progress) -> tuple[Found, OutcomeArrays]:
    all_rules, actions = combined(rules), memoryless.actions
    most_states = int(np.count_nonzero(base.exists)) * math.prod(rule.variety().memories for rule in rules)
    # A small product should not pay for the tables of a large one, so room is made in steps.
    for room in (most_states,) if most_states <= 60_000 else (60_000, min(most_states, MAX_PRODUCT_STATES)):
        progress(room / MAX_PRODUCT_STATES / 2)
        found = Found.with_room(room, len(all_rules.initial))
        out = OutcomeArrays.with_room(room * actions, min(room * memoryless.most_outcomes, MAX_PRODUCT_OUTCOMES))
        size = explore(memoryless, all_rules, all_rules.initial.copy(), found, out)
        if size >= 0:
            return found._replace(place=found.place[:size], memory=found.memory[:size]), out.trimmed(size * actions)
    if size == NO_ROOM:
        raise _too_large(base, rules, f"more than the limit of {MAX_PRODUCT_STATES:,} states can be reached")
    raise _too_large(base, rules, f"they have more than the limit of {MAX_PRODUCT_OUTCOMES:,} outcomes")


def _too_large(base: MDP, rules: list[Rule], fault: str) -> InputError:
    places = int(np.count_nonzero(base.exists))
    varieties = [variety for rule in rules if (variety := rule.variety()).memories > 1]
    factors = " × ".join([f"{places:,} places", *(f"{_large(each.memories)} {each.of_what}" for each in varieties)])
    count = places * math.prod(each.memories for each in varieties)
    advice = ", or ".join([*(each.advice for each in varieties), "make the world smaller"]).capitalize()
    return InputError(f"This world has up to {_large(count)} states ({factors}), and {fault}. {advice}.")


def _large(count: int) -> str:
    """A float could not hold the number of sets of a thousand coins."""
    return f"{count:,}" if count < 10**15 else f"{Decimal(count):.1e}"


def _most_outcomes(base: MDP, starts: int) -> int:
    """Of any one state, once each fall has become an outcome for each start."""
    bounds = base.first[:: len(base.actions)]
    outcomes = np.diff(bounds)
    falls = np.diff(np.searchsorted(np.flatnonzero(base.target == base.restart), bounds))
    return int((outcomes + falls * (starts - 1)).max())
