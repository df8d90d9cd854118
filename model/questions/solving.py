"""What the questions about values share: whose values they are, and after how many sweeps."""

from dataclasses import replace
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field

from ..basics.arrays import Bools, Ints
from ..basics.notation import Notation
from ..basics.numbers import counted, exact_text, short
from ..basics.progress import Progress
from ..mdp import Problem
from ..policies.solution import Solution, policy_phrase, policy_table, solve_problem
from ..policies.tables import NEEDS_OPTIMUM, uniform
from ..solvers import Result
from ..world import PolicyChoice, PolicyKind
from ..world.policies import StateKey
from .places import place_name

MOST_SWEEPS = 100_000
OPTIMAL = str(PolicyKind.OPTIMAL)
_MOST_LISTED = 40  # places of a policy, in the wording

Sweeps = Annotated[int, Field(ge=0, le=MOST_SWEEPS)]

# A handout asks several questions of one world. A result does not refer to its problem, so both can be freed.
_results: WeakKeyDictionary[Problem, dict[tuple[str, int | None], Result]] = WeakKeyDictionary()


def solved(problem: Problem, policy: str, sweeps: int | None, progress: Progress) -> Solution:
    known = _results.setdefault(problem, {})
    if (policy, sweeps) not in known:
        optimum = _optimum_for(problem, PolicyChoice.parse(policy).kind, progress)
        known[policy, sweeps] = solve_problem(problem, policy, sweeps, progress, optimum).result
    return Solution(problem, known[policy, sweeps], str(PolicyChoice.parse(policy)), sweeps)


def _optimum_for(problem: Problem, kind: PolicyKind | None, progress: Progress) -> Result | None:
    """With ties broken as the wording says. A student cannot know the solver's way, which looks at whole routes."""
    if kind is PolicyKind.OPTIMAL or kind not in NEEDS_OPTIMUM:
        return None
    optimum = solved(problem, OPTIMAL, None, progress).result
    is_as_infinite = np.isinf(optimum.q) & (optimum.q == optimum.values[:, None])
    preferred = problem.mdp.offered if kind is PolicyKind.BEST_NEIGHBOUR else optimum.best | is_as_infinite
    return replace(optimum, action=np.where(problem.mdp.acting, preferred.argmax(axis=1), -1))


def check_policy(problem: Problem, policy: str) -> None:
    if PolicyChoice.parse(policy).kind not in NEEDS_OPTIMUM:
        policy_table(problem, policy)


def mark_of(policy: str, sweeps: int | None) -> str:
    """What follows v or q."""
    if sweeps is not None:
        return str(sweeps)
    return "*" if policy == OPTIMAL else "π"


def after_sweeps(policy: str, sweeps: int) -> str:
    method = "value iteration" if policy == OPTIMAL else "policy evaluation"
    return f"after {counted(sweeps, 'synchronous sweep')} of {method}, starting from 0 everywhere"


def about_infinity(problem: Problem, sweeps: int | None) -> str:
    may_be_infinite = problem.mdp.gamma == 1 and sweeps is None and problem.world.horizon is None
    return " Write inf or -inf for a sum that has no bound." if may_be_infinite else ""


def policy_sentence(problem: Problem, policy: str, notation: Notation) -> str:
    """What the policy does, with a space before it; nothing for the optimal one."""
    choice = PolicyChoice.parse(policy)
    parameter = exact_text(choice.parameter or 0)
    ties = f"Where several tie, it takes the first in this order: {', '.join(problem.action_names(notation))}."
    match choice.kind:
        case PolicyKind.OPTIMAL:
            return ""
        case PolicyKind.UNIFORM:
            return " The policy π takes each action on offer with the same chance."
        case PolicyKind.EPSILON_GREEDY:
            return (
                f" With chance {parameter} the policy π draws from all the actions on offer, each alike, and otherwise "
                f"it takes the one with the highest {notation.q('*')}. {ties}"
            )
        case PolicyKind.SOFTMAX:
            return f" The policy π takes actions with chances in proportion to exp({notation.q('*')} / {parameter})."
        case PolicyKind.BEST_NEIGHBOUR:
            outcome = "intended" if problem.world.directions else "likeliest"
            ends = "ends the episode" + (" other than by the horizon" if problem.world.horizon else "")
            return (
                f" The policy π takes the action whose {outcome} outcome has the highest optimal value. An outcome "
                f"that {ends}, or is a fall, counts as its reward, and one that stays put comes last. {ties}"
            )
    return f" π is the {policy_phrase(policy)}{_own_actions(problem, policy, notation)}."


def sure_moves(problem: Problem, policy: str) -> tuple[tuple[StateKey, str], ...]:
    """The arrows of one of the world's own policies. They are part of the task, and no answer."""
    if PolicyChoice.parse(policy).kind is not None:
        return ()
    table, mdp = policy_table(problem, policy), problem.mdp
    states = _in_each_place(problem, problem.states.has_a_choice(mdp))
    sure = states[table[states].max(axis=1) == 1]
    return tuple((problem.states.key(state), mdp.actions[table[state].argmax()]) for state in sure.tolist())


def is_too_long_to_list(problem: Problem, policy: str) -> bool:
    """Whether it is one of the world's own, which the wording leaves to the picture."""
    is_drawn = PolicyChoice.parse(policy).kind is None and bool(problem.world.directions)
    return is_drawn and len(_in_each_place(problem, problem.mdp.offered.sum(axis=1) > 1)) > _MOST_LISTED


def _in_each_place(problem: Problem, suitable: Bools) -> Ints:
    """An own policy also has its say on a coin's cell and behind a door, where the first layer has no state."""
    states = problem.states.one_at_each_place(problem.mdp).ravel()
    return np.asarray(states[(states >= 0) & suitable[states]])


def _own_actions(problem: Problem, policy: str, notation: Notation) -> str:
    table, names = policy_table(problem, policy), problem.action_names(notation)
    states = _in_each_place(problem, problem.mdp.offered.sum(axis=1) > 1)
    if not len(states):
        return ""
    lead = ": "
    if is_too_long_to_list(problem, policy):
        lead = f", which the arrows show; a {problem.world.place_noun} without one takes each action alike"
        is_uneven = (table[states].max(axis=1) < 1) & (table[states] != uniform(problem.mdp)[states]).any(axis=1)
        states = states[is_uneven]
        lead += ", but for these: " if len(states) else ""
    places_by_choice: dict[str, list[str]] = {}
    for state in states.tolist():
        taken = np.flatnonzero(table[state])
        shares = [names[action] + (f" {short(table[state, action])}" if len(taken) > 1 else "") for action in taken]
        places_by_choice.setdefault(" / ".join(shares), []).append(place_name(problem, state))
    return lead + "; ".join(f"{choice} at {', '.join(places)}" for choice, places in places_by_choice.items())
