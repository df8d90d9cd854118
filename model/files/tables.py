"""Results as CSV, and an MDP as arrays.

A CSV takes its names from the notation, but keeps every digit: it is there to be computed with, and to be marked.
"""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..basics.notation import PLAIN, Book, Notation
from ..mdp import Problem
from ..policies.solution import Solution
from ..world.layer import BEGINNING

_MOST_DENSE = 4_000_000
_MOST_SPARSE = 60_000_000


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = csv_text(chain([header], rows))
    return csv_mark([text]) + text.encode(errors="replace")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. NaN is left blank."""
    file = io.StringIO()
    csv.writer(file).writerows(map(as_cell, row) for row in rows)
    return file.getvalue()


def csv_mark(texts: Iterable[str]) -> bytes:
    """What a file that holds these begins with. Excel reads UTF-8 only with its mark."""
    return b"" if all(map(str.isascii, texts)) else codecs.BOM_UTF8


def as_cell(item: object) -> object:
    if isinstance(item, str):
        could_be_run = item.lstrip().startswith(("=", "+", "-", "@")) or item.startswith(("\t", "\r"))
        return f"'{item}" if could_be_run else item
    return None if isinstance(item, float) and math.isnan(item) else item


def _by_state(solution: Solution, header: Sequence[str], *columns: Any) -> bytes:
    problem = solution.problem
    layout = problem.states.layout(problem.states.near(solution.layer)).ravel()
    places = np.flatnonzero((layout >= 0) & problem.mdp.exists[layout])
    states = layout[places]
    figures = [column[states].tolist() for column in columns]
    labels = dict(problem.world.place_columns(places))
    if solution.layer != BEGINNING:  # or the table would be taken for that of the beginning
        labels["layer"] = [solution.layer.in_words(problem.world)] * len(places)
    return to_csv([*labels, *header], zip(*labels.values(), *figures, strict=True))


def values_csv(solution: Solution, notation: Notation = PLAIN) -> bytes:
    header = "utility" if notation.book is Book.RUSSELL_NORVIG else "value"
    return _by_state(solution, [header], solution.result.values)


def q_csv(solution: Solution, notation: Notation = PLAIN) -> bytes:
    return _by_state(solution, solution.problem.action_names(notation), *solution.result.q.T)


def policy_csv(solution: Solution, notation: Notation = PLAIN) -> bytes:
    """One action a state; or, of a stochastic policy, each action's chance."""
    result, actions = solution.result, solution.problem.action_names(notation)
    is_stochastic = ((result.table > 0) & (result.table < 1)).any()
    if is_stochastic:
        return _by_state(solution, actions, *result.table.T)
    return _by_state(solution, ["action"], np.array([*actions, ""], object)[result.action])


SOLUTION_TABLES = {"values": values_csv, "q": q_csv, "policy": policy_csv}


def mdp_npz(problem: Problem) -> bytes:
    """docs/exports.md lists the arrays."""
    mdp, actions = problem.mdp, len(problem.mdp.actions)
    size = mdp.size + 1 if mdp.has_exits else mdp.size  # exits lead to one more state

    def padded(by_state: Any, filler: object) -> Any:
        return np.concatenate([by_state, np.full((size - mdp.size, *by_state.shape[1:]), filler, by_state.dtype)])

    # Each pair's outcomes: its own, or if it is not offered, those of the state's stand-in.
    taken = np.where(mdp.offered, np.arange(actions), mdp.stand_in[:, None]) + actions * np.arange(mdp.size)[:, None]
    begins, counts = mdp.first[taken.ravel()], np.diff(mdp.first)[taken.ravel()]
    if counts.sum(dtype=np.int64) > _MOST_SPARSE:
        raise InputError("the arrays would be too large; let the states share their actions' names")
    pair = np.repeat(np.arange(len(counts)), counts)
    outcome = np.arange(len(pair)) + np.repeat(begins - (counts.cumsum() - counts), counts)
    target, chance, reward = mdp.target[outcome], mdp.chance[outcome], mdp.reward[outcome]

    # A fall becomes an outcome for each start, and a terminal state leads to itself.
    falls, count = target == mdp.restart, len(mdp.starts)
    if np.count_nonzero(falls) * count > _MOST_SPARSE:
        raise InputError("with so many cliffs and starts the arrays would be too large; paint fewer starts")
    absorbing = np.flatnonzero(~padded(mdp.acting, False).repeat(actions))
    pairs = np.concatenate([pair[~falls], pair[falls].repeat(count), absorbing])
    targets = np.concatenate([target[~falls], np.tile(mdp.starts, np.count_nonzero(falls)), absorbing // actions])
    spread = np.outer(chance[falls], mdp.start[mdp.starts]).ravel()
    chances = np.concatenate([chance[~falls], spread, np.ones(len(absorbing))])
    arrays: dict[str, Any] = {
        "actions": np.array(mdp.actions),
        "gamma": mdp.gamma,
        "R": np.bincount(pair, chance * reward, size * actions).reshape(size, actions),
        "offered": padded(mdp.offered, False),
        "start": padded(mdp.start, 0),
    }
    arrays |= problem.world.place_arrays(padded(problem.states.places(), -1))
    arrays |= {name: padded(by_state, 0) for name, by_state in problem.states.memory_arrays().items()}
    file = io.BytesIO()
    np.savez(file, **arrays, **_transitions(pairs, targets, chances, size, actions))
    return file.getvalue()


def _transitions(pairs: Any, targets: Any, chances: Floats, size: int, actions: int) -> dict[str, Any]:
    from scipy.sparse import csr_array

    matrix = csr_array((chances, (pairs, targets)), (size * actions, size))
    if size * actions * size <= _MOST_DENSE:
        return {"P": matrix.toarray().reshape(size, actions, size)}
    return {"P_data": matrix.data, "P_indices": matrix.indices, "P_indptr": matrix.indptr}
