"""What a document's undo history keeps."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QUndoCommand

from ..model.files.json_out import most_bytes, world_to_json
from ..model.lesson.json_out import lesson_to_json
from ..model.lesson.lesson import Lesson, Place
from ..model.lesson.turning import Rearranging
from ..model.world import AnyWorld, Position
from ..model.world.patch import Patch

_QUICK_BYTES = 300_000  # of entries, which take some 20 ms to write


class State(NamedTuple):
    world: AnyWorld  # the one on show
    lesson: Lesson | None = None
    place: Place = Place()
    # The lesson before the latest run of edits to its world. They can still be made one slide's own.
    settled: Lesson | None = None
    is_trial: bool = False  # the world has edits that the lesson has not taken
    moves: tuple[Rearranging, ...] = ()  # of the map, in those edits or that run of them

    def settling(self) -> "State":
        """The run of edits is over. Those that are being tried go on."""
        return self._replace(settled=self.lesson, moves=self.moves if self.is_trial else ())

    @property
    def withholds(self) -> bool:
        return self.lesson is not None and self.lesson.withholds(self.place.slide)

    @property
    def is_quick_to_save(self) -> bool:
        worlds = self.lesson.worlds.values() if self.lesson else [self.world]
        return sum(map(most_bytes, worlds)) < _QUICK_BYTES

    def saved(self) -> bytes:
        """The content of its file."""
        return lesson_to_json(self.lesson) if self.lesson else world_to_json(self.world)


class Change:
    """Two states. Of a lone world, only the differences are kept once no gesture can add to it."""

    def __init__(self, before: State, after: State, gesture: object, coins: Mapping[Position, Position]) -> None:
        self.gesture = gesture
        self._coins = coins  # where each goes, if the whole map moves
        self.states: tuple[State, State] | None = (before, after)
        self._patches: tuple[Patch, ...] = ()

    def seal(self) -> None:
        self.gesture = None
        if self.states and not any(state.lesson for state in self.states):
            before, after = (state.world for state in self.states)
            self.states, self._patches = None, (Patch.between(after, before), Patch.between(before, after))

    def moves_of_coins(self, forward: bool) -> Mapping[Position, Position]:
        return self._coins if forward else {after: before for before, after in self._coins.items()}

    def applied_to(self, state: State, forward: bool) -> State:
        if self.states:
            before, after = self.states
            return after if forward else before
        undo, redo = self._patches
        return State((redo if forward else undo).applied_to(state.world))


class UndoStep(QUndoCommand):
    def __init__(self, label: str, change: Change, replay: Callable[[Change, bool], None]) -> None:
        """`replay` is also told whether to go forward."""
        super().__init__(label)
        self._change, self._replay = change, replay

    def undo(self) -> None:
        self._change.seal()
        self._replay(self._change, False)

    def redo(self) -> None:
        self._replay(self._change, True)
