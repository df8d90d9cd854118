"""Episodes as CSV, with a row for each step.

There may be millions of rows, so they are made a block at a time, and none is kept once it is written. Most cells
repeat, so each different one in a block is worded once.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Floats, Ints, distinct
from ..basics.notation import PLAIN, Notation
from ..basics.progress import Progress, unwatched
from ..mdp import Problem
from ..mdp.movement import slip_of
from ..sampling import Episode
from .tables import csv_mark, csv_text

_HEADER = "episode,t,state,action,slip,next_state,reward,total,discounted_return,return_to_go,ending\r\n"
_ROWS_A_BLOCK = 10_000


class _Steps(NamedTuple):
    """Columns, with an entry for each step."""

    episode: Ints
    t: Ints
    outcome: Ints  # which tells the state, the action and the reward too
    next_state: Ints
    total: Floats
    discounted_return: Floats
    return_to_go: Floats
    line_end: NDArray[np.object_]  # with the ending, on an episode's last step


def trajectories_csv(
    problem: Problem, episodes: Sequence[Episode], progress: Progress = unwatched, notation: Notation = PLAIN
) -> Iterator[bytes]:
    """The parts of the file, each made when it is asked for."""
    mdp, actions = problem.mdp, problem.action_names(notation)
    targets = mdp.size + 1  # the states, and the end
    name = lru_cache(_ROWS_A_BLOCK)(problem.target_name)

    @lru_cache(_ROWS_A_BLOCK)
    def transition(number: int) -> str:
        index, next_state = divmod(number, targets)
        state, action = divmod(bisect_right(mdp.first, index) - 1, len(actions))
        outcome = mdp.outcome(index)
        cells = name(state), actions[action], slip_of(outcome.tags), name(next_state), outcome.reward
        return csv_text([cells]).removesuffix("\r\n")

    yield csv_mark([*actions, *problem.world.typed_names]) + _HEADER.encode()
    for steps in _blocks(episodes, progress):
        cells = [
            _worded(steps.episode),
            _worded(steps.t),
            _worded(steps.outcome * targets + steps.next_state, transition),
            _worded(steps.total),
            _worded(steps.discounted_return),
            _worded(steps.return_to_go),
            steps.line_end,
        ]
        yield "".join(np.column_stack(cells).ravel().tolist()).encode(errors="replace")


def _worded(column: NDArray[Any], word: Callable[[Any], str] = repr) -> NDArray[np.object_]:
    """Each entry as text, with its comma."""
    different, which = distinct(column)
    return np.array([word(entry) + "," for entry in different.tolist()], object)[which]


def _blocks(episodes: Sequence[Episode], progress: Progress) -> Iterator[_Steps]:
    """A long episode is cut up, and short ones are put together."""
    gathered: list[_Steps] = []
    rows = 0
    for number, episode in enumerate(episodes):
        progress(number / len(episodes))
        for begin in range(0, len(episode), _ROWS_A_BLOCK):
            end = min(begin + _ROWS_A_BLOCK, len(episode))
            gathered.append(_steps_of(episode, number, begin, end))
            rows += end - begin
            if rows >= _ROWS_A_BLOCK:
                yield _joined(gathered)
                progress((number + end / len(episode)) / len(episodes))
                gathered, rows = [], 0
    if gathered:
        yield _joined(gathered)


def _steps_of(episode: Episode, number: int, begin: int, end: int) -> _Steps:
    before, after = slice(begin, end), slice(begin + 1, end + 1)
    line_end = np.array(["\r\n"], object).repeat(end - begin)
    if end == len(episode) and episode.ending:
        line_end[-1] = f"{episode.ending}\r\n"
    return _Steps(
        np.full(end - begin, number),
        np.arange(begin, end),
        episode.outcomes[before],
        episode.states[after],
        episode.totals[after],
        episode.returns[after],
        episode.returns_to_go[before],
        line_end,
    )


def _joined(parts: Sequence[_Steps]) -> _Steps:
    return _Steps(*map(np.concatenate, zip(*parts, strict=True)))
