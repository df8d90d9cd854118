"""Remembers the passes of an algorithm, so that they can be looked at in any order."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from ..basics.progress import Progress, unwatched

State = TypeVar("State")
# Given a pass's number and the state after it, yields the state after each later pass.
Resume = Callable[[int, State, Progress], Iterator[State]]


class Replay(Generic[State]):
    """Keeps about `capacity` states, and works out any other again from the checkpoint before it.

    A checkpoint is the state at the top of the algorithm's main loop, which comes round every `passes_a_round`.
    """

    def __init__(self, beginning: State, resume: Resume[State], passes_a_round: int, capacity: int) -> None:
        self._resume, self._passes_a_round, self._capacity = resume, passes_a_round, capacity
        self._kept = {0: beginning}
        self._paused: Iterator[State] | None = None  # the run that gave the latest new state
        self._position = 0  # the number of that run's latest pass
        self._progress: Progress = unwatched

    def after(self, number: int, progress: Progress) -> State:
        """The state after pass `number`; after pass 0, the beginning."""
        if number in self._kept:
            return self._kept[number]
        # A run that is cancelled cannot go on, so it counts as paused again only once it has got there.
        run, self._paused, self._progress = self._paused, None, progress
        checkpoint = max(kept for kept in self._checkpoints() if kept < number)
        if run is None or not checkpoint <= self._position < number:
            run, self._position = self._resume(checkpoint, self._kept[checkpoint], self._report), checkpoint
        passes = range(self._position + 1, number + 1)
        for done, position in enumerate(passes):
            progress(done / len(passes))
            self._kept[position], self._position = next(run), position
            if len(self._kept) > self._capacity:
                self._forget_some()
        self._paused = run
        return self._kept[number]

    def _report(self, share: float) -> None:
        """A run outlives the request that began it, and reports to whoever is waiting now."""
        self._progress(share)

    def _checkpoints(self) -> list[int]:
        return sorted(number for number in self._kept if number % self._passes_a_round == 0)

    def _forget_some(self) -> None:
        """Keep every second checkpoint, the furthest one, and the latest two states."""
        checkpoints = self._checkpoints()
        wanted = {*checkpoints[::2], checkpoints[-1], self._position - 1, self._position}
        self._kept = {number: state for number, state in self._kept.items() if number in wanted}
