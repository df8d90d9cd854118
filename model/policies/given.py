"""Policies that a program hands in, as an array or as a function of the state."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..mdp import Problem
from ..world import EXIT
from .tables import checked_table, greedy, is_q_table, with_stand_ins


def given_table(problem: Problem, policy: ArrayLike | Callable[[int], Any], actions: Sequence[str]) -> Floats:
    """States × the MDP's actions, from numbers that go by `actions`. A table may leave out a last `exit`."""
    mdp, ours = problem.mdp, [actions.index(name) for name in problem.mdp.actions]
    widths = {len(actions), len(actions) - 1} if actions[-1] == EXIT else {len(actions)}
    rows = np.zeros((mdp.size, len(actions)))
    if callable(policy):
        by_name = False
        for state in np.flatnonzero(mdp.acting).tolist():
            answer = policy(state)
            chances = _row(actions, widths, answer, problem.states.name(state))
            rows[state, : len(chances)] = chances
            by_name = by_name or isinstance(answer, str | dict)
    else:
        given = _as_array(policy)
        listed, is_table = _listed(problem, given, actions, widths)
        by_name = _may_hold_names(given) and any(isinstance(entry, str) for entry in given.flat)
        rows[: len(listed), : listed.shape[1]] = listed
        if is_table and is_q_table(np.where(mdp.offered, rows[:, ours], np.nan)[problem.states.has_a_choice(mdp)]):
            rows[:, listed.shape[1] :] = np.nan
            return checked_table(problem, greedy(mdp, rows[:, ours]))
    # A name that is not offered is a mistake, but our environment lets a program take any number.
    return checked_table(problem, rows[:, ours] if by_name else with_stand_ins(mdp, rows[:, ours]))


def refuse_ambiguous_numbers(problem: Problem, policy: Mapping[Any, Any], has_action_order: bool) -> None:
    """A table may name its states or actions by numbers, which need not be those that the environment gives them."""
    mdp = problem.mdp
    numbers = {key for key in policy if isinstance(key, Integral)}
    acting = np.flatnonzero(mdp.acting).tolist()
    if numbers.issuperset(acting):
        keys = [problem.states.key(state) for state in acting]
        if {str(number) for number in numbers}.issuperset(keys) and keys != list(map(str, acting)):
            raise InputError(
                "the policy's keys could be the states' names or the environment's numbers for them, which differ; "
                f'write names as text, such as "{keys[0]}", or give a list in the order of the numbers'
            )
    in_order = tuple(map(str, range(len(mdp.actions))))
    is_shuffled = mdp.actions != in_order and set(mdp.actions) == set(in_order)
    if is_shuffled and not has_action_order and not all(isinstance(entry, str | Mapping) for entry in policy.values()):
        raise InputError(
            "the policy's actions could be names or the environment's numbers for them, which differ; "
            f"write names as text, or give actions={list(mdp.actions)} for the environment's order"
        )


def _as_array(policy: ArrayLike) -> np.ndarray[Any, Any]:
    try:
        return np.asarray(policy)
    except ValueError:
        raise InputError("the policy's rows are not all of one length") from None


def _may_hold_names(given: np.ndarray[Any, Any]) -> bool:
    return given.dtype.type in (np.str_, np.object_)


def _listed(
    problem: Problem, given: np.ndarray[Any, Any], actions: Sequence[str], widths: set[int]
) -> tuple[Any, bool]:
    """A row for each of the first states, and whether `given` had a number for each action."""
    mdp, layout = problem.mdp, problem.states.layout()
    # A table's terminal states come last, and may be left out. Our arrays may have one state more.
    last_acting = int(np.flatnonzero(mdp.acting).max(initial=-1))
    lengths = [mdp.size, last_acting + 1]
    if mdp.has_exits:
        lengths.append(mdp.size + 1)
    # Where a state is more than a place, a list that is as long as either goes by state, as our arrays do.
    by_state = [(length,) for length in lengths if (length,) != layout.shape]
    shapes = [layout.shape, (layout.size,), *by_state]
    is_table = (
        not _may_hold_names(given) and given.ndim > 1 and given.shape[-1] in widths and given.shape[:-1] in shapes
    )
    if is_table:
        listed = given.reshape(-1, given.shape[-1])
    elif given.shape in shapes:
        numbers = {name: index for index, name in enumerate(actions)}
        for name, glyph in problem.world.glyphs.items():
            if name in numbers:
                numbers |= dict.fromkeys((glyph, name.upper(), name.capitalize()), numbers[name])
        taken = np.array([numbers.get(action, action) for action in given.ravel().tolist()], object)
        listed = taken[:, None] == np.arange(len(actions))
    else:
        raise InputError(
            f"a policy for this world is {layout.shape} actions, or {mdp.size, len(actions)} chances; not {given.shape}"
        )
    is_by_place = (given.shape[:-1] if is_table else given.shape) not in by_state
    return listed[problem.states.places()] if is_by_place else listed[: mdp.size], is_table


def _row(actions: Sequence[str], widths: set[int], answer: Any, state_name: str) -> Floats:
    """What a policy function returned for one state: an action's name or index, or each action's chance."""
    if isinstance(answer, dict) and answer.keys() <= set(actions):
        answer = [answer.get(action, 0.0) for action in actions]
    elif isinstance(answer, str) and answer in actions:
        answer = actions.index(answer)
    row = np.squeeze(answer.tolist() if hasattr(answer, "tolist") else answer)  # a tensor, gradient and all
    is_whole = np.issubdtype(row.dtype, np.integer)
    is_numeric = is_whole or np.issubdtype(row.dtype, np.floating) or row.dtype == np.bool_
    if is_whole and row.ndim == 0 and 0 <= row < len(actions):
        return np.asarray(np.eye(len(actions))[row])
    if is_numeric and row.size in widths:
        return np.asarray(row, np.float64).ravel()
    raise InputError(
        f"the policy at {state_name} gave {quoted(answer)}; it must give one of {', '.join(actions)}, "
        f"its index, or {len(actions)} chances"
    )
