"""Keeps the document's world solved, unless a question is asked about it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from ..model.analysis.hints import Hint, world_hints
from ..model.analysis.study import Study, study_after_edit
from ..model.basics.errors import LabError
from ..model.basics.progress import Progress
from ..model.world import AnyWorld
from .document import Document
from .worker import Worker


class _Solved(NamedTuple):
    study: Study
    hints: list[Hint]


def _solved(world: AnyWorld, progress: Progress, earlier: Study | None) -> _Solved:
    found = study_after_edit(world, progress, earlier)
    return _Solved(found, world_hints(found))


class LiveSolver(QObject):
    changed = Signal()
    solved = Signal()  # `current` has just become the study of the document's world
    _submitted = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.study: Study | None = None  # the latest, which may be of an earlier world
        self.hints: list[Hint] = []
        self.trouble = ""  # why there are no values
        self.overdue = False  # whether the values have been out of date for long enough to say so
        self._waiting: list[Callable[[Study], object]] = []
        self.worker = Worker(self, patience=0.25)
        self._prepared: list[_Solved] = []
        self._preparer = Worker(self, patience=5)
        self.worker.failed.connect(self._give_up)
        self._patience = QTimer(self, singleShot=True, interval=200)
        self._patience.timeout.connect(self._become_overdue)
        # Queued, so that the rest of the window follows an edit while it is being solved, but nothing is painted yet.
        self._submitted.connect(self._wait_a_frame, Qt.ConnectionType.QueuedConnection)
        document.replaced.connect(self._forget)
        document.changed.connect(self.solve)

    @property
    def current(self) -> Study | None:
        """The study of the world as it now stands."""
        return self.study if self.study and self.study.world is self._document.world else None

    def when_solved(self, act: Callable[[Study], object]) -> None:
        """Act on the current study: now, or as soon as there is one."""
        if study := self.current:
            act(study)
        elif not (self.trouble or self._document.withholds):
            self._waiting.append(act)

    def expect(self, worlds: Sequence[AnyWorld]) -> None:
        """Solve these meanwhile, so that a lesson's next slide is there at once."""
        known = [_Solved(self.study, self.hints)] if self.study else []
        known += [solved for solved in self._prepared if any(solved.study.world is world for world in worlds)]
        self._prepared = known

        def work(progress: Progress) -> list[_Solved]:
            found = list(known)
            for world in worlds:
                if not any(solved.study.world is world for solved in found):
                    with suppress(LabError):  # that is said when its slide is shown
                        found.append(_solved(world, progress, None))
            return found

        def take(found: list[_Solved]) -> None:
            self._prepared = found

        self._preparer.submit(work, take)

    def _prepared_for(self, world: AnyWorld) -> _Solved | None:
        return next((solved for solved in self._prepared if solved.study.world is world), None)

    @Slot()
    def solve(self) -> None:
        if self._document.withholds:
            self._preparer.cancel()
            self.worker.cancel()
            self._give_up("")
            return
        world, earlier = self._document.world, self.study
        if earlier and not earlier.world.same_states(world):
            self._forget()

        ready = self._prepared_for(world)
        self.worker.submit(lambda progress: ready or _solved(world, progress, earlier), self._take)
        self._submitted.emit()
        if not self._patience.isActive() and not self.overdue:
            self._patience.start()
        if self.trouble:
            self.trouble = ""
            self.changed.emit()

    @Slot()
    def cancel(self) -> None:
        self.worker.cancel()
        self._give_up("Solving was cancelled. Change the world, or choose Run > Solve Again.")

    @Slot()
    def _wait_a_frame(self) -> None:
        """If the values can be there in that time, painting the world with its old ones would only delay them."""
        self.worker.wait_if_quick(1 / 50)

    def _take(self, solved: _Solved) -> None:
        if not solved.study.world.same_states(self._document.world):
            return
        self.study, self.hints, self.overdue = solved.study, solved.hints, False
        if self.current:
            self._patience.stop()
        else:
            self._patience.start()
        self.changed.emit()
        if self.current:
            self.solved.emit()
            while self._waiting:
                self._waiting.pop(0)(solved.study)

    @Slot()
    def _forget(self) -> None:
        self.worker.cancel()
        self.study, self.hints = None, []
        self.changed.emit()

    @Slot(str)
    def _give_up(self, reason: str) -> None:
        self._patience.stop()
        self._waiting.clear()
        self.study, self.hints, self.trouble, self.overdue = None, [], reason, False
        self.changed.emit()

    @Slot()
    def _become_overdue(self) -> None:
        self.overdue = True
        self.changed.emit()
