"""The only threading. Work takes immutable inputs, and its result comes back on the GUI thread."""

import gc
import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer, Signal, Slot

from ..model.basics.errors import LabError
from ..model.basics.progress import Cancelled, Progress

Outcome = TypeVar("Outcome")
_MS_BETWEEN_STAGES = 300
_SECONDS_IDLE = 0.2  # that a thread waits for another job, so that a drag need not start one for each


@dataclass(eq=False)
class _Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    cancelled: bool = False
    share: float = 0.0
    stages: list[Any] = field(default_factory=list)  # the latest, until it has been shown


class Worker(QObject):
    """Runs one job at a time on a thread of its own, and the latest request wins.

    A job that is overtaken is stopped, unless it is younger than `patience` seconds. So during a drag, quick
    jobs still finish and show, where stopping each for the next would show nothing.
    """

    busy_changed = Signal(bool)
    failed = Signal(str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject, patience: float = 0.0) -> None:
        super().__init__(parent)
        self._patience = patience
        self._lock = threading.Condition()
        self._is_working = False
        self._waiting: _Job | None = None
        self._open: list[_Job] = []  # asked for, and not yet heard of; only the GUI thread touches this
        self._thread: threading.Thread | None = None
        self._closed = False
        self._last_took = math.inf
        self._stage_timer = QTimer(self, interval=_MS_BETWEEN_STAGES)
        self._stage_timer.timeout.connect(self._deliver_stage)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._open)

    @property
    def share(self) -> float:
        return self._open[0].share if self._open else 0.0

    def submit(self, work: Callable[[Progress], Outcome], done: Callable[[Outcome], None]) -> None:
        self._start(_Job(work, done))

    def submit_in_stages(self, work: Callable[[Progress], Iterable[Outcome]], show: Callable[[Outcome], None]) -> None:
        """For work that gives ever more of its outcome. `show` gets the latest now and then, and always the last."""

        def to_the_last(progress: Progress) -> Outcome:
            for stage in work(progress):
                job.stages[:] = [stage]
                progress(job.share)
            return stage

        job = _Job(to_the_last, show)
        self._stage_timer.start()
        self._start(job)

    def _start(self, job: _Job) -> None:
        if self._closed:
            return
        was_busy = self.busy
        with self._lock:
            # Only a patient worker still wants to hear of the job that is running.
            running = [other for other in self._open if other is not self._waiting]
            self._open = [*running, job] if self._patience else [job]
            self._waiting = job
            self._lock.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="gridworld-worker", daemon=True)
                self._thread.start()
        if not was_busy:
            self.busy_changed.emit(True)

    def wait_if_quick(self, seconds: float) -> None:
        """If the last job was done in this time, wait as long for this one, and hand over its result at once."""
        if self._last_took < seconds:
            with self._lock:
                self._lock.wait_for(lambda: not (self._waiting or self._is_working), seconds)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def wait(self) -> None:
        """Until all work has been delivered. The window is painted meanwhile, and keys and clicks wait their turn."""
        loop = QEventLoop()
        self.busy_changed.connect(loop.quit)
        while self.busy:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.busy_changed.disconnect(loop.quit)

    @Slot()
    def cancel(self) -> None:
        with self._lock:
            self._waiting = None
        dropped, self._open = self._open, []
        for job in dropped:
            job.cancelled = True
        if dropped:
            self.busy_changed.emit(False)

    def close(self, wait: float = 0.5) -> None:
        """Stop for good. A thread that is still compiling is left to die with the program."""
        self.cancel()
        with self._lock:
            self._closed, thread = True, self._thread
            self._lock.notify_all()
        if thread:
            thread.join(wait)

    def _run(self) -> None:
        while job := self._next_job():
            self._do(job)

    def _next_job(self) -> _Job | None:
        with self._lock:
            self._is_working = False
            self._lock.notify_all()
            self._lock.wait_for(lambda: self._waiting or self._closed, _SECONDS_IDLE)
            job, self._waiting = self._waiting, None
            self._is_working = job is not None
            if job is None:
                self._thread = None
            return job

    def _do(self, job: _Job) -> None:
        outcome = error = None
        began = time.perf_counter()
        try:
            outcome = job.work(self._progress_of(job))
        except Exception as raised:
            error = raised
        self._last_took = time.perf_counter() - began
        with self._lock:
            if not self._closed:
                self._finished.emit(job, outcome, error)

    def _progress_of(self, job: _Job) -> Progress:
        deadline = time.monotonic() + self._patience

        def progress(share: float) -> None:
            job.share = share
            if job.cancelled or self._closed or (self._waiting is not None and time.monotonic() >= deadline):
                raise Cancelled

        return progress

    @Slot()
    def _deliver_stage(self) -> None:
        if not self._open:
            self._stage_timer.stop()
        elif (job := self._open[-1]).stages:
            job.done(job.stages.pop())

    @Slot(object, object, object)
    def _deliver(self, job: _Job, outcome: Any, error: Exception | None) -> None:
        if job not in self._open:
            return
        self._open.remove(job)
        latest = not self._open
        try:
            if error is None:
                job.done(outcome)
            elif latest and isinstance(error, LabError):
                self.failed.emit(str(error))
            elif latest and isinstance(error, MemoryError):
                self.failed.emit("There is not enough memory for this. Try a smaller world.")
            elif not isinstance(error, Cancelled | LabError | MemoryError):
                self.failed.emit("This could not be worked out, because of a fault in Gridworld Lab.")
                raise error
        finally:
            if not self._open:
                self.busy_changed.emit(False)


def set_aside_from_collection() -> None:
    """All that is alive is passed over from now on. What was set aside before is first collected, so none piles up."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class Collector(QObject):
    """Collects garbage on the GUI thread alone: on a worker, that could destroy Qt objects."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._ticks = 0
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._collect)
        timer.start()

    @Slot()
    def _collect(self) -> None:
        self._ticks += 1
        if self._ticks % 240 == 0:  # once a minute
            gc.collect(generation=2)
        elif self._ticks % 8 == 0:
            gc.collect(generation=1)
        else:
            gc.collect(generation=0)
