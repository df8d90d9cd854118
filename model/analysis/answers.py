"""Fit what was read from an answer file to a world: which entry is for which state and action.

Where an answer labels its rows, the labels decide. One whose labels are not this world's does not fit.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InputError, located
from ..files.disk import PathLike, read_bytes
from ..files.sheet import Sheet, kind_named
from ..files.sheets import read_sheets
from ..mdp import Problem
from ..numbers import quoted
from ..policies import checked_table
from ..world import EXIT, Labels, World
from .names import action_named, action_order, actions_in, places_named

_LABEL_HEADERS = {"state", "s", "index", "cell", "label", "name", "row", "column", "col", "x", "y"}
_ASIDES = {"note", "notes", "remark", "remarks", "comment", "comments"}


@dataclass(frozen=True, eq=False)
class Answer:
    """A sheet whose first axis is over places; a second one, if any, is over the answer's own actions."""

    sheet: Sheet
    actions: tuple[str, ...]  # what the columns of a table, or the numbers of a policy, stand for
    named: bool = False  # whether the file itself names its actions
    transposed: bool = False  # it only fits with rows and columns swapped


def read_answers(problem: Problem, data: bytes | str, order: tuple[str, ...]) -> list[Answer]:
    most_entries = problem.states.layout().size * (len(order) + 2) * 2
    return [answer for readings in read_sheets(data, most_entries) for answer in fit(problem, readings, order)]


def fit(problem: Problem, readings: list[Sheet], order: tuple[str, ...]) -> list[Answer]:
    """The reading that has this world's shape and makes the most sense. A table can hold several answers."""
    fits = []
    for sheet in readings:
        for parts in _arrangements(problem, sheet):
            answers = [answer for part in parts if (answer := _shaped(problem, part, order))]
            fits += [answers] if len(answers) == len(parts) else []
    if not fits:
        raise InputError(_misfit(problem, readings, order))
    best = min(fits, key=lambda answers: sum(2 * len(_nonsense(problem, a)) + a.transposed for a in answers))
    for answer in best:
        # One odd entry is a mistake. Many are a table that has been misread.
        if len(odd := _nonsense(problem, answer)) > 0.3 * _needed(problem, answer).numbers.size:
            raise InputError(f"{quoted(odd[0])} is not a number, nor one of this world's states or actions")
    return best


def by_state(problem: Problem, by_place: NDArray[Any]) -> NDArray[Any]:
    return by_place[problem.states.places()]


def in_action_order(problem: Problem, answer: Answer, figures: Floats, missing: float) -> Floats:
    """A table of the answer's, with its columns in the MDP's order."""
    padded = np.column_stack([figures, np.full(len(figures), missing)])
    given = list(answer.actions[: figures.shape[1]])
    return padded[:, [given.index(name) if name in given else -1 for name in problem.mdp.actions]]


def policy_weights(problem: Problem, answer: Answer) -> Floats:
    """Places × actions: the answer as a policy. Several arrows in one cell share it alike."""
    sheet, actions = answer.sheet, problem.mdp.actions
    if sheet.numbers.ndim == 2:
        return in_action_order(problem, answer, np.nan_to_num(sheet.numbers, posinf=0, neginf=0), 0.0)
    weights = in_action_order(problem, answer, 1.0 * (sheet.numbers[:, None] == np.arange(len(answer.actions))), 0)
    for word in set(sheet.words[np.isnan(sheet.numbers)]):
        if named := actions_in(problem, word):
            weights[sheet.words == word] = [(action in named) / len(named) for action in actions]
    return weights


def read_policy(problem: Problem, path: PathLike, actions: Sequence[str] | None = None) -> Floats:
    """The policy in a file, as a table."""
    order = action_order(problem, actions)
    with located(str(path)):
        answers = [a for a in read_answers(problem, read_bytes(path), order) if a.sheet.kind in (None, "policy")]
        if not answers or answers[-1].transposed:
            raise InputError("its rows and columns are swapped" if answers else "it holds no policy")
        return checked_table(problem, by_state(problem, policy_weights(problem, answers[-1])))


def _misfit(problem: Problem, readings: list[Sheet], order: tuple[str, ...]) -> str:
    if not readings:
        return "the answer's rows are not all of one length"
    if names := readings[0].names:
        odd = next((name for name in names if not places_named(problem, [name])), None)
        if odd is not None:
            return f"{quoted(odd)} is not a state of this world"
    layout, found = problem.states.layout(), max((sheet.shape for sheet in readings), key=math.prod)
    return (
        f"the answer is {' × '.join(map(str, found))}, but this world needs {' × '.join(map(str, layout.shape))} "
        f"values or actions, or {layout.size} × {len(order)} for Q or chances; any labels must be its states"
    )


def _needed(problem: Problem, answer: Answer) -> Sheet:
    """The entries of the states that have a choice to make."""
    layout = problem.states.layout().ravel()
    choosing = problem.mdp.offered[:, 0] if isinstance(problem.world, World) else problem.mdp.acting
    return answer.sheet[(layout >= 0) & choosing[layout]]


def _nonsense(problem: Problem, answer: Answer) -> list[str]:
    """The entries that are neither numbers nor actions, where the world needs one."""
    needed = _needed(problem, answer)
    words = needed.words[np.isnan(needed.numbers)].tolist()
    odd = {word for word in set(words) if word.lower() not in ("", "nan") and not actions_in(problem, word)}
    return [word for word in words if word in odd]


def _shaped(problem: Problem, sheet: Sheet, order: tuple[str, ...]) -> Answer | None:
    """A sheet of nothing but entries, if it has one, or one for each action, for every place."""
    layout, entries = problem.states.layout(), sheet.indices()
    named = [action_named(problem, name) for name in sheet.columns or ()]
    is_named = len(named) > 1 and None not in named and len(set(named)) == len(named)
    actions = tuple(name for name in named if name) if is_named else order
    widths = {len(actions), len(actions) - (EXIT in actions and not is_named)}
    # A list may leave out the walls, or the terminal states too.
    present = (layout.ravel() >= 0) & np.array([problem.mdp.exists, problem.mdp.acting])[:, layout.ravel()]
    lists = {int(listed.sum()): np.where(listed, listed.cumsum() - 1, -1) for listed in present[::-1]}
    lists[layout.size] = np.arange(layout.size)

    def answer(rows: NDArray[Any], transposed: bool = False) -> Answer:
        blank = np.full((1, *rows.shape[1:]), -1)
        return Answer(sheet.gathered(np.concatenate([rows, blank])[lists[len(rows)]]), actions, is_named, transposed)

    if not is_named:
        if sheet.shape == layout.shape or (entries.ndim <= 2 and max(sheet.shape) == entries.size in lists):
            return answer(entries.ravel())
        if sheet.shape == layout.shape[::-1]:
            return answer(entries.ravel(), transposed=True)
    for table in (entries, np.moveaxis(entries, 0, -1)) if entries.ndim > 1 else ():
        if table.shape[-1] in widths and (
            table.shape[:-1] == layout.shape or (table.ndim == 2 and len(table) in lists)
        ):
            return answer(table.reshape(-1, table.shape[-1]))
    return None


def _arrangements(problem: Problem, sheet: Sheet) -> Iterator[list[Sheet]]:
    """The ways to part a sheet's entries from its labels, likeliest first."""
    if sheet.names and all(action_named(problem, name) for name in sheet.names) and sheet.numbers.ndim > 1:
        sheet = replace(sheet.gathered(np.moveaxis(sheet.indices(), 0, -1)), names=sheet.columns, columns=sheet.names)
    if sheet.names:
        if places := places_named(problem, sheet.names):
            yield [_placed(problem, sheet, places)]
        return
    headers = [name.strip().lower() for name in sheet.columns or ()]
    if sheet.numbers.ndim != 2 or not sheet.numbers.size or len(headers) not in (0, sheet.shape[1]):
        yield [sheet]
    elif _LABEL_HEADERS & set(headers) and len(set(headers)) == len(headers):
        yield from _by_headers(problem, sheet, headers)
    else:
        yield [replace(sheet, kind=kind_named(headers[0]) or sheet.kind) if len(headers) == 1 else sheet]
        first, body = sheet.words[:, 0], replace(sheet[:, 1:], columns=sheet.columns and sheet.columns[1:])
        counting = np.isnan(sheet.numbers[:, 0]).all() or (np.abs(np.diff(sheet.numbers[:, 0])) == 1).all()
        if counting and body.shape == problem.states.layout().shape:  # a grid, with its rows numbered
            yield [body]
        elif body.numbers.size and (places := places_named(problem, first.tolist())):
            # With no header, a few small numbers are too likely to be states by chance.
            enough = np.isnan(sheet.numbers[:, 0]).all() or 2 * len(places) > np.count_nonzero(
                problem.states.layout() >= 0
            )
            yield from [_parts(problem, _placed(problem, body, places))] * bool(enough)


def _by_headers(problem: Problem, sheet: Sheet, headers: list[str]) -> Iterator[list[Sheet]]:
    world, headers = problem.world, ["column" if name == "col" else name for name in headers]
    columns = dict(zip(headers, sheet.words.T, strict=True))
    labels: Labels | None
    if "row" in columns and "column" in columns:
        keys, labels = columns["row"] + "," + columns["column"], Labels.ROW_COLUMN
    elif "x" in columns and "y" in columns and isinstance(world, World):
        if world.labels not in (Labels.XY_TOP, Labels.XY_BOTTOM):
            raise InputError("it goes by x and y, but this world's labels do not say where those start")
        keys, labels = columns["x"] + "," + columns["y"], world.labels
    else:
        keys, labels = columns[next(name for name in headers if name in _LABEL_HEADERS)], None
    kept = [index for index, name in enumerate(headers) if name and name not in _LABEL_HEADERS | _ASIDES]
    body = replace(sheet[:, kept], columns=tuple((sheet.columns or ())[index] for index in kept))
    if len(set(keys)) < len(keys) and "action" in columns and len(kept) == 2:  # a row for each state and action
        figure = next(index for index in kept if headers[index] != "action")
        (states, row), (actions, column) = (
            np.unique(words, return_inverse=True) for words in (keys, columns["action"])
        )
        entries = np.full((len(states), len(actions)), -1)
        entries[row, column] = sheet.indices()[:, figure]
        kind = "q" if kind_named(headers[figure]) in ("q", "values") else "policy"
        keys, body = states, replace(sheet.gathered(entries), columns=tuple(actions), kind=kind)
    if isinstance(world, World) and labels is None and headers[0] in ("row", "y") and body.shape == world.shape:
        yield [body]  # a grid, with its rows numbered
    elif kept and (places := places_named(problem, keys.tolist(), labels)):
        yield _parts(problem, _placed(problem, body, places))


def _parts(problem: Problem, body: Sheet) -> list[Sheet]:
    """One sheet for each thing that the columns hold, such as values beside a policy."""
    names = body.columns or ()
    # "V" is a value, although v can also be an arrow.
    kinds = [
        kind_named(name) if name.lower() in ("v", "u") or not action_named(problem, name) else None for name in names
    ]
    single = [index for index, kind in enumerate(kinds) if kind in ("values", "policy")]
    if not single or (len(single) < len(names) and len(names) - len(single) < 2) or kinds.count("values") > 1:
        return [body]
    rest = [index for index in range(len(names)) if index not in single]
    parts = [replace(body[:, index], columns=None, kind=kinds[index]) for index in single]
    return parts + [replace(body[:, rest], columns=tuple(names[index] for index in rest))] * bool(rest)


def _placed(problem: Problem, sheet: Sheet, places: list[int]) -> Sheet:
    """One row for every place, from rows for these places."""
    entries = np.full((problem.states.layout().size, *sheet.shape[1:]), -1)
    entries[places] = sheet.indices()
    return sheet.gathered(entries)
