"""Fit what was read from an answer file to a world: which entry is for which state and action."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import InputError, located
from ..files.disk import PathLike, read_bytes
from ..files.sheets import Sheet, read_sheets
from ..mdp import Problem
from ..numbers import quoted
from ..policies import checked_table
from ..world import EXIT, GLYPHS, TableWorld

_SPELLINGS = {
    "up": "u ^ ⬆ ▲ ⇧ n north",
    "right": "r > ➡ ▶ ► ⇨ e east ->",
    "down": "d v ⬇ ▼ ⇩ s south",
    "left": "l < ⬅ ◀ ◄ ⇦ w west <-",
    "up-right": "ur ne northeast",
    "down-right": "dr se southeast",
    "down-left": "dl sw southwest",
    "up-left": "ul nw northwest",
    EXIT: "×",
}
_INDEX_HEADERS = {"", "state", "s", "index", "cell", "label", "name", "row", "column", "col"}
_KIND_HEADERS = {"value": "values", "values": "values", "v": "values", "action": "policy", "policy": "policy"}


@dataclass(frozen=True, eq=False)
class Answer:
    """A sheet whose first axis is over places; a second one, if any, is over the answer's own actions."""

    sheet: Sheet
    actions: tuple[str, ...]  # what the columns of a table, or the numbers of a policy, stand for
    named: bool = False  # whether the file itself names its actions
    transposed: bool = False  # it only fits with rows and columns swapped


def action_order(problem: Problem, names: Sequence[str] | None) -> tuple[str, ...]:
    """The user's action order, checked, with `exit` last if they left it out."""
    actions = problem.mdp.actions
    if names is None:
        return actions
    order = tuple(_action(problem, name) or name for name in names)
    order += (EXIT,) if EXIT in actions and EXIT not in order else ()
    if sorted(order) != sorted(actions):
        raise InputError(f"the action order must name each of {', '.join(actions)} once, not {quoted(','.join(names))}")
    return order


def fit(problem: Problem, readings: list[Sheet], order: tuple[str, ...]) -> Answer:
    """The reading that has this world's shape and makes the most sense."""
    answers = [answer for sheet in readings for answer in _fits(problem, sheet, order)]
    if not answers:
        shape = " × ".join(map(str, problem.states.layout().shape))
        found = " × ".join(map(str, max((sheet.shape for sheet in readings), key=math.prod, default=())))
        raise InputError(
            (f"the answer is {found}" if found else "the answer's rows are not all of one length")
            + f", but this world needs {shape} values or actions, "
            f"or {problem.states.layout().size} × {len(order)} for Q or chances"
        )
    return min(answers, key=lambda answer: (_nonsense(problem, answer), answer.transposed))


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
        return in_action_order(problem, answer, np.nan_to_num(sheet.numbers), 0.0)
    weights = in_action_order(problem, answer, 1.0 * (sheet.numbers[:, None] == np.arange(len(answer.actions))), 0)
    for word in set(sheet.words[np.isnan(sheet.numbers)]):
        if named := _actions_in(problem, word):
            weights[sheet.words == word] = [(action in named) / len(named) for action in actions]
    return weights


def read_policy(problem: Problem, path: PathLike, actions: Sequence[str] | None = None) -> Floats:
    """The policy in a file, as a table."""
    order = action_order(problem, actions)
    with located(str(path)):
        parts = [part for part in read_sheets(read_bytes(path)) if not part or part[0].kind in (None, "policy")]
        if not parts:
            raise InputError("it holds no policy")
        answer = fit(problem, parts[-1], order)
        if answer.transposed:
            raise InputError("its rows and columns are swapped")
        return checked_table(problem, by_state(problem, policy_weights(problem, answer)))


def _action(problem: Problem, word: str) -> str | None:
    if word in problem.mdp.actions:
        return word
    plain = re.sub(r"^(?:q|pi|π|p)[ _(]+|\)$|\ufe0f", "", word.strip().lower())
    plain = re.sub(r"(?<=[a-z])[ _]?(?=left|right)", "-", plain)
    for name in problem.mdp.actions:
        spellings = [] if isinstance(problem.world, TableWorld) else [GLYPHS[name], *_SPELLINGS[name].split()]
        if plain == name.lower() or plain in spellings:
            return name
    return None


def _actions_in(problem: Problem, word: str) -> set[str]:
    for pieces in ([word], re.split(r"\s*(?:[/|,+]|\bor\b|\s)\s*", word), list(word) if len(word) <= 9 else []):
        named = [_action(problem, piece) for piece in pieces if piece]
        if named and None not in named:
            return {name for name in named if name}
    return set()


def _nonsense(problem: Problem, answer: Answer) -> int:
    """How many different entries are neither numbers nor actions, where the world needs one."""
    layout = problem.states.layout().ravel()
    needed = answer.sheet[(layout >= 0) & problem.mdp.acting[layout]]
    return sum(not _actions_in(problem, word) for word in set(needed.words[np.isnan(needed.numbers)]) - {""})


def _fits(problem: Problem, sheet: Sheet, order: tuple[str, ...]) -> Iterator[Answer]:
    layout = problem.states.layout()
    sheet = _keyed_by_state(problem, sheet)
    for body in _bodies(problem, sheet):
        named = [_action(problem, name) for name in body.columns or ()]
        is_named = len(named) > 1 and None not in named and len(set(named)) == len(named)
        actions = tuple(name for name in named if name) if is_named else order
        widths = {len(actions), len(actions) - (EXIT in actions and not is_named)}
        shape = body.shape
        if not is_named:
            if shape == layout.shape or (len(shape) <= 2 and max(shape) == body.numbers.size == layout.size):
                yield Answer(_reshaped(body, np.arange(layout.size)), actions)
            elif shape == layout.shape[::-1]:
                yield Answer(_reshaped(body, np.arange(layout.size)), actions, transposed=True)
        if len(shape) > 1 and shape[-1] in widths and shape[:-1] in (layout.shape, (layout.size,)):
            yield Answer(_reshaped(body, np.arange(body.numbers.size).reshape(layout.size, -1)), actions, is_named)
        elif len(shape) > 1 and shape[0] in widths and shape[1:] in (layout.shape, (layout.size,)):
            yield Answer(_reshaped(body, np.arange(body.numbers.size).reshape(-1, layout.size).T), actions, is_named)


def _reshaped(sheet: Sheet, entries: Ints) -> Sheet:
    return sheet[np.unravel_index(entries, sheet.shape)]


def _keyed_by_state(problem: Problem, sheet: Sheet) -> Sheet:
    """Put JSON keys in the world's order: keys that are actions last, and states by place."""
    if sheet.names and all(_action(problem, name) for name in sheet.names) and sheet.numbers.ndim > 1:
        entries = np.moveaxis(np.arange(sheet.numbers.size).reshape(sheet.shape), 0, -1)
        sheet = replace(_reshaped(sheet, entries), names=sheet.columns, columns=sheet.names)
    if not sheet.names:
        return sheet
    return _placed(problem, sheet, [_place(problem, name) for name in sheet.names]) or sheet


def _place(problem: Problem, name: str) -> int:
    numbers = [int(number) for number in re.findall(r"(\d{1,9})(?:\.0+\b)?", name)]
    if isinstance(problem.world, TableWorld) and name in problem.world.states:
        return problem.states.place(name)
    if len(numbers) == 2:
        return problem.states.place((numbers[0], numbers[1]))
    return numbers[0] if len(numbers) == 1 and numbers[0] < problem.states.layout().size else -1


def _placed(problem: Problem, sheet: Sheet, places: list[int]) -> Sheet | None:
    """One row for every place, from rows for these places."""
    if not places or min(places) < 0 or len(set(places)) < len(places):
        return None
    rows = np.full(problem.states.layout().size, -1)
    rows[places] = np.arange(len(places))
    full = replace(sheet[rows], names=None)
    full.numbers[rows < 0], full.words[rows < 0] = np.nan, ""
    return full


def _bodies(problem: Problem, sheet: Sheet) -> Iterator[Sheet]:
    """The sheet as it is, and without columns that only say which row is which."""
    if sheet.numbers.ndim != 2 or not sheet.numbers.size or len(sheet.columns or sheet.words[0]) != sheet.shape[1]:
        yield sheet
        return
    headers = [name.strip().lower() for name in sheet.columns or ()]
    if (order := sorted(range(len(headers)), key=lambda index: headers[index] not in _INDEX_HEADERS - {""})) != sorted(order) and headers[0]:
        headers = [headers[index] for index in order]
        sheet = replace(sheet[:, order], columns=tuple((sheet.columns or ())[index] for index in order))
    labels = next((index for index, name in enumerate(headers) if name not in _INDEX_HEADERS), 0)
    if labels:
        body = replace(sheet[:, labels:], columns=(sheet.columns or ())[labels:])
        body = replace(body, kind=_KIND_HEADERS.get(headers[labels], body.kind))
        if headers[labels] in _KIND_HEADERS:
            body = replace(body[:, :1], columns=None)
        keys = sheet.words[:, 0]
        if {"row", "column"} <= set(headers):
            keys = sheet.words[:, headers.index("row")] + "," + sheet.words[:, headers.index("column")]
        if headers[0] and (placed := _placed(problem, body, [_place(problem, key) for key in keys])):
            yield placed
        yield body
    yield replace(sheet, kind=_KIND_HEADERS.get(headers[0], sheet.kind) if len(headers) == 1 else sheet.kind)
    first = sheet.numbers[:, 0]
    if not labels and (np.isnan(first).all() or (np.abs(np.diff(first)) == 1).all()):
        yield replace(sheet[:, 1:], columns=sheet.columns and sheet.columns[1:])
