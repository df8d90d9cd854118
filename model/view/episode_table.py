"""The table of an episode, with a row for each step that the class has seen."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import starmap

import numpy as np

from ..basics.arrays import Floats
from ..basics.notation import Notation
from ..basics.numbers import precise, shared_decimals
from ..mdp.movement import action_sign
from ..picture.scene import Playhead
from ..sampling import TRUNCATED, Episode
from .episode import Known
from .listing import Listing, Row

COLUMNS = {
    "t": "The time step",
    "state": "Where the agent is",
    "action": "What it tries",
    "reward": "R(t+1): what this step pays",
    "γᵗ·reward": "That reward, discounted to the start",
    "sum": "The plain sum of the rewards so far",
    "discounted sum": "The sum of the discounted rewards so far",
    "return Gₜ": "All that follows this step, known only at the end: G(t) = R(t+1) + γ G(t+1)",
}
RETURN_COLUMNS = (4, 6, 7)  # those that work the return out


def row_in_hand(head: Playhead) -> int:
    """That of the latest step, or of the return that is being worked out; −1 at the start."""
    return head.step - 1 if head.working_on is None else head.working_on


def steps_listing(head: Playhead, known: Known, notation: Notation, without: Sequence[int] = ()) -> Listing:
    def kept(row: Row) -> Row:
        return [text for column, text in enumerate(row) if column not in without]

    rows, current = StepRows(head, known, notation), row_in_hand(head)
    return Listing(kept(list(COLUMNS)), rows.count, lambda t: kept(rows.texts(t)), current if current >= 0 else None)


class StepRows:
    """The texts under `COLUMNS`, made a row at a time, since an episode can be long."""

    def __init__(self, head: Playhead, known: Known, notation: Notation) -> None:
        episode = self._episode = head.episode
        self._problem, self._notation = head.problem, notation
        self.count = known.steps + (known.steps == len(episode) and episode.ending is not None)
        self._first_return = len(episode) - known.returns
        self._known_steps = known.steps

    @cached_property
    def _columns(self) -> "list[_Column]":
        return _columns_of(self._episode)

    @cached_property
    def _decimals(self) -> list[int]:
        """From the known rows alone, or the decimals would tell of what is to come."""
        *so_far, to_go = self._columns
        return [*(column.decimals(self._known_steps) for column in so_far), to_go.decimals(len(self._episode))]

    def texts(self, t: int) -> list[str]:
        episode, problem = self._episode, self._problem
        state = problem.brief_name(int(episode.states[t]))
        if t == len(episode):
            ending = "cut off" if episode.ending == TRUNCATED else episode.ending or ""
            return [str(t), state.removeprefix("the "), ending, "", "", "", "", "0"]
        action = action_sign(problem, problem.mdp.actions[episode.actions[t]], self._notation)
        *paid, so_far, to_go = (
            (column.numbers[t], decimals) for column, decimals in zip(self._columns, self._decimals, strict=True)
        )
        known_return = self._notation.figure(*to_go) if t >= self._first_return else "?"
        return [str(t), state, action, *starmap(precise, paid), self._notation.figure(*so_far), known_return]


class _Column:
    """Numbers, one a step. It is ready to say at once how many decimals the first so many need."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers
        inexact = [~np.isclose(numbers, numbers.round(decimals), rtol=1e-12, atol=1e-12) for decimals in range(3)]
        self._needed = np.maximum.accumulate(np.sum(inexact, axis=0))
        self._largest = np.maximum.accumulate(np.abs(numbers))

    def decimals(self, count: int) -> int:
        """As few as show them all exactly, and three at most."""
        needed = int(self._needed[count - 1]) if count else 0
        return needed if needed < 3 else min(shared_decimals(self._largest[count - 1 : count], 4), 3)


@lru_cache(maxsize=1)
def _columns_of(episode: Episode) -> list[_Column]:
    sums = (episode.totals[1:], episode.returns[1:])
    return [_Column(each) for each in (episode.rewards, episode.discounted_rewards, *sums, episode.returns_to_go)]
