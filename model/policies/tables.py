"""Policies as tables π(a|s), states × actions, with rows of zeros where no action is offered."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, normalised
from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..mdp import MDP, Problem, Tag
from ..mdp.finite import ENDS, SLIPPED
from ..solvers import Result
from ..world import GLYPHS, OwnPolicy, PolicyChoice, PolicyKind
from ..world.chance_rows import ACTIONS, ChanceRows
from ..world.chances import scaled_floats
from ..world.layer import has_layers
from ..world.limits import check_entries
from ..world.policies import UNSET

_HUGE = 1e300
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly
NEEDS_OPTIMUM = (PolicyKind.OPTIMAL, PolicyKind.EPSILON_GREEDY, PolicyKind.SOFTMAX, PolicyKind.BEST_NEIGHBOUR)


def from_optimum(problem: Problem, choice: PolicyChoice, optimum: Result) -> Floats:
    """The table of a policy in `NEEDS_OPTIMUM`."""
    mdp = problem.mdp
    if choice.kind is PolicyKind.BEST_NEIGHBOUR:
        return best_neighbour(problem, optimum)
    if choice.parameter is None:
        return optimum.table
    if choice.kind is PolicyKind.SOFTMAX:
        return softmax(mdp, optimum, choice.parameter)
    return (1 - choice.parameter) * optimum.table + choice.parameter * uniform(mdp)


def uniform(mdp: MDP) -> Floats:
    return normalised(mdp.offered)


def softmax(mdp: MDP, optimum: Result, temperature: float) -> Floats:
    """Chances in proportion to exp(q* / temperature). Where the best Q is infinite, the best share alike."""
    q = np.where(mdp.offered, optimum.q, -np.inf)
    top = q.max(axis=1, keepdims=True)
    with np.errstate(over="ignore"):
        weights = np.exp((q - np.where(np.isfinite(top), top, 0)) / temperature)
    return normalised(np.where(np.isfinite(top), weights, optimum.best))


def best_neighbour(problem: Problem, optimum: Result) -> Floats:
    """Head for the neighbour of the highest optimal value, blind to slip and to what the move itself pays.

    An ending or a cliff counts as its reward, but not the horizon. Of equal neighbours, the optimal action's is taken.
    """
    mdp = problem.mdp
    worth = mdp.extended(optimum.values, optimum.start_value or 0.0)[mdp.target]
    worth = np.where(mdp.tags & (ENDS & ~Tag.HORIZON | Tag.CLIFF).value, mdp.reward, worth)
    aim = _aims(mdp)
    places = np.append(problem.states.places(), (-1, -1))  # an exit and a fall have none
    stays = (places[mdp.target[aim]] == places[np.nonzero(mdp.offered)[0]]) & (mdp.tags[aim] & Tag.CLIFF.value == 0)
    # Any neighbour, even one worth −∞, beats staying put, and that beats an action that is not offered.
    score = np.full(mdp.offered.shape, -np.inf)
    score[mdp.offered] = np.where(stays, -10 * _HUGE, worth[aim].clip(-_HUGE, _HUGE))
    top = score.max(axis=1, keepdims=True)
    highest = mdp.offered & np.isclose(score, top, rtol=1e-9, atol=0)
    action = np.where(highest, optimum.table, -1.0).argmax(axis=1)
    return normalised(mdp.offered & (action[:, None] == np.arange(len(mdp.actions))))


def _aims(mdp: MDP) -> Ints:
    """For each offered state-action pair, the outcome that it aims at: its likeliest that is no slip."""
    pair = np.repeat(np.arange(mdp.offered.size), np.diff(mdp.first))
    is_intended = (mdp.tags & SLIPPED.value) == 0
    rank = np.where(is_intended, 1 + mdp.chance, mdp.chance)
    best_first = np.lexsort((-rank, pair))
    return best_first[mdp.first[:-1][mdp.offered.ravel()]]


def own_table(problem: Problem, own: OwnPolicy) -> Floats:
    mdp = problem.mdp
    places = problem.states.places()
    weights = np.zeros((problem.states.layout().size, len(mdp.actions)))
    if own.arrows:
        painted = np.frombuffer("".join(own.arrows).encode("utf-32-le"), "<u4")
        weights[:] = painted[:, None] == [ord(GLYPHS[action]) for action in mdp.actions]
    if len(cells := own.listed.cells):
        columns = [ACTIONS.index(action) for action in mdp.actions]
        weights.reshape(*problem.states.layout().shape, -1)[tuple(cells.T)] = own.listed.array[:, columns]
    if typed := own.listed.typed:
        scaled = (scaled_floats("policy", chances) for chances in typed.values())
        rows = [[chances.get(action, 0.0) for action in mdp.actions] for chances in scaled]
        weights[list(map(problem.states.place, typed))] = rows
    weights = weights[places] * mdp.offered
    return normalised(np.where(weights.any(axis=1, keepdims=True), weights, mdp.offered))


def checked_table(problem: Problem, table: Floats) -> Floats:
    """A table from outside, once it is found to give chances that sum to 1 for the actions on offer."""
    mdp = problem.mdp
    table = np.where(mdp.acting[:, None], table, 0.0)
    # A goal that only offers its exit leaves nothing to choose, whatever the table says there.
    forced = mdp.offered.sum(axis=1) == 1
    table[forced] = mdp.offered[forced]

    def refuse(faulty: Bools, cause: str) -> None:
        if faulty.any():
            raise InputError(f"the policy at {problem.states.name(int(faulty.argmax()))} {cause}")

    refuse(np.asarray(~(table >= 0).all(axis=1)), "has a chance that is negative or not a number")
    for action, name in enumerate(mdp.actions):
        refuse((table[:, action] > 0) & ~mdp.offered[:, action], f"takes {quoted(name)}, which is not offered")
    sums = table.sum(axis=1)
    refuse(mdp.acting & (sums == 0), "has no action")
    off = mdp.acting & (np.abs(sums - 1) > 0.002 + 1e-12)
    refuse(off, f"has chances that sum to {sums[off.argmax()]:.6g}, not 1")
    return normalised(table)


def as_on_layer(problem: Problem, table: Floats, near: int | None) -> Floats:
    """The policy that does on every layer what this does on one. Elsewhere, it does as on the first layer found."""
    mdp, states = problem.mdp, problem.states
    if not has_layers(problem.world) or states.boxes(None):
        return table
    layout = states.layout(near)
    deciding = np.where((layout >= 0) & mdp.acting[layout], layout, states.one_at_each_place(mdp))
    return np.asarray(table[deciding.ravel()[states.places()]] * mdp.acting[:, None])


def as_own(problem: Problem, table: Floats, name: str) -> OwnPolicy:
    """A table as a policy that a world can keep."""
    mdp, world = problem.mdp, problem.world
    states = problem.states.one_at_each_place(mdp).ravel()
    deciding = states[problem.states.places()[mdp.acting]]
    if world.remembers and not np.array_equal(table[mdp.acting], table[deciding]):
        more = "the boxes" if problem.states.boxes(None) else "what the world remembers"
        raise InputError(
            f"a world's own policy goes by the agent's {world.place_noun}, and this one also goes by {more}"
        )
    listed, arrows = (states >= 0) & mdp.acting[states], []
    table = table.take(states, axis=0)  # by place
    if blank := world.blank_arrows:
        # An arrow stands for a sure action, and a blank for the uniform policy. The rest need their chances listed.
        places, actions = np.divmod(np.flatnonzero(table == 1), len(mdp.actions))
        glyphs = np.array([world.glyphs[action] for action in mdp.actions])
        painted = np.full(len(table), UNSET)
        painted[places] = np.where(listed[places], glyphs[actions], UNSET)
        arrows = painted.view(f"U{len(blank[0])}").tolist()  # joins the letters of each row
        differs = table != uniform(mdp).take(states, axis=0)
        listed = listed & (painted == UNSET) & np.einsum("sa->s", differs)  # `any` is slow along short rows
    check_entries("the policy", int(np.count_nonzero(listed)))
    rows = _to_twelve_digits(table.compress(listed, axis=0))
    if blank:
        array = np.zeros((len(rows), len(ACTIONS)))
        array[:, [ACTIONS.index(action) for action in mdp.actions]] = rows
        return OwnPolicy(name, tuple(arrows), ChanceRows.of_cells(np.argwhere(listed.reshape(len(blank), -1)), array))
    chances = {
        problem.states.key(state): {action: chance for action, chance in zip(mdp.actions, row, strict=True) if chance}
        for state, row in zip(states[listed].tolist(), rows.tolist(), strict=True)
    }
    return OwnPolicy(name, chances=chances)


def _to_twelve_digits(chances: Floats) -> Floats:
    """So that 0.925 is not saved as 0.9249999999999999. Those too small for an exact power of ten stay as they are."""
    decimals = 11 + np.ceil(-np.log10(np.maximum(chances, 1e-11))).astype(np.int8)
    scale = _POWERS_OF_TEN.take(decimals, mode="clip")
    return np.where(chances >= 1e-11, np.rint(chances * scale) / scale, chances)


def greedy(mdp: MDP, q: Floats) -> Floats:
    """Of the actions on offer, those with the highest Q share alike. A state with no Q at all gets no action."""
    known = mdp.offered & ~np.isnan(q)
    return normalised(known & (q == np.where(known, q, -np.inf).max(axis=1, keepdims=True)))


def is_q_table(rows: Floats) -> bool:
    """As opposed to chances, even faulty ones: those mostly sum to about 1, or are the same in every state."""
    rows = rows[~np.isnan(rows).all(axis=1)]
    with np.errstate(invalid="ignore"):
        are_chances = ~(rows < 0).any(axis=1) & (np.abs(np.nansum(rows, axis=1) - 1) < 0.03)
    is_all_alike = bool((np.nan_to_num(rows) == np.nan_to_num(rows[:1])).all() and np.nan_to_num(rows).any())
    return 2 * int(are_chances.sum()) < len(rows) and not is_all_alike


def with_stand_ins(mdp: MDP, chances: Floats) -> Floats:
    """In our arrays and environment, an action that is not offered does what the first offered one does."""
    unoffered = ~mdp.offered & (chances > 0)
    moved = np.where(unoffered, 0.0, chances)
    moved[np.arange(mdp.size), mdp.stand_in] += np.where(unoffered, chances, 0.0).sum(axis=1) * mdp.acting
    return moved
