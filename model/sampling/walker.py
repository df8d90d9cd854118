"""The one loop that plays episodes, for a batch and for a single traced episode alike."""

from ..basics.arrays import Floats, Ints
from ..basics.jit import kernel
from ..mdp.finite import ENDS, Tag
from .draws import ACTION, OUTCOME, START, draw, pick, pick_start, stream

_ENDS, _EXIT = ENDS.value, Tag.EXIT.value


@kernel
def play(
    first: Ints,
    target: Ints,
    chance: Floats,
    reward: Floats,
    tags: Ints,
    starts: Ints,
    cumulative: Floats,
    table: Floats,  # flat
    gamma: float,
    max_steps: int,
    seed: int,
    first_episode: int,
    start: int,  # or −1 to draw one
    forced: Ints,  # the actions to take in place of the policy's, as far as they go
    totals: Floats,
    returns: Floats,
    lengths: Ints,
    met: Ints,  # each episode's tags together
    visits: Ints,
    trace: Ints,  # for each step, as far as there is room: the state, the action and the outcome
    index: int,
    state: int,  # or −1 between episodes
    discount: float,
    budget: int,
) -> tuple[int, int, float]:
    """Play on for about `budget` steps; return the `index`, `state` and `discount` to go on from."""
    size = len(visits)
    actions = len(table) // size
    while index < len(totals):
        source = stream(seed, first_episode + index)
        step, total, earned, seen = lengths[index], totals[index], returns[index], met[index]
        if state < 0:
            state, discount = (start if start >= 0 else pick_start(starts, cumulative, draw(source, 0, START)), 1.0)
            visits[state] += 1
            if first[state * actions] == first[(state + 1) * actions]:
                seen = _EXIT
        while not seen & _ENDS and step < max_steps and budget > 0:
            row = state * actions
            pair = (
                row + forced[step]
                if step < len(forced)
                else pick(table, row, row + actions, draw(source, step, ACTION))
            )
            outcome = pick(chance, first[pair], first[pair + 1], draw(source, step, OUTCOME))
            if step < len(trace):
                trace[step, 0], trace[step, 1], trace[step, 2] = state, pair - row, outcome
            total, earned, seen = (total + reward[outcome], earned + discount * reward[outcome], seen | tags[outcome])
            discount = discount * gamma if discount > 1e-290 else 0.0  # smaller floats are slow
            step, state, budget = step + 1, target[outcome], budget - 1
            if state > size:
                state = pick_start(starts, cumulative, draw(source, step, START))
            if state < size:
                visits[state] += 1
        lengths[index], totals[index], returns[index], met[index] = step, total, earned, seen
        if step < len(trace):
            trace[step, 0] = state
        if not seen & _ENDS and step < max_steps:
            break
        index, state = index + 1, -1
    return index, state, discount
