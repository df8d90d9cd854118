"""Plays one episode, in time. Which episode, and which step of it, are the view's."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from ...model.mdp import Problem
from ...model.picture.scene import Playhead
from ...model.sampling import Episode
from ...model.view.episode import episode_for, start_state
from ...model.view.settings import RolloutSettings
from ..live_solver import LiveSolver
from ..view_state import ViewPart
from ..worker import Worker

MOST_PLAYED_STEPS = 100_000
_FRAME_MS = 16
_LONGEST_FRAME = 0.1  # seconds; after a longer hold-up the agent does not jump ahead
_SLOWEST_SINGLE_STEP = 2.0  # steps a second


class Player(QObject):
    loaded = Signal()  # another episode
    stepped = Signal()  # another step or beat, or playing has begun or stopped
    moved = Signal()  # `head`, by however little

    def __init__(self, parent: QObject, solver: LiveSolver, settings: ViewPart[RolloutSettings]) -> None:
        super().__init__(parent)
        self._solver, self._settings = solver, settings
        self.playing = False
        self.head: Playhead | None = None
        self.worker = Worker(self)
        self.worker.failed.connect(self._clear)
        self._first_beat_done = 0.0  # a share of its time
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        solver.solved.connect(self._follow_world)
        solver.changed.connect(self._drop_if_unsolved)
        settings.watch(self.reload, "seed", "episode", "start", "driven")
        settings.watch(self._follow_step, "step")

    @property
    def at_end(self) -> bool:
        return self.head is None or self.head.step == len(self.head.episode)

    @property
    def moving(self) -> bool:
        return self._timer.isActive() or self.worker.busy

    def reload(self) -> None:
        """Sample the episode that the settings call for."""
        if study := self._solver.current:
            settings = self._settings.value
            self.worker.submit(
                lambda _: episode_for(study, settings, MOST_PLAYED_STEPS),
                lambda episode: self._take(study.problem, episode),
            )

    def restore(self) -> None:
        """Stand still where the view says."""
        self.playing = False
        study, start = self._solver.current, self._settings.value.start
        self.reload()
        if study and start_state(study.problem, start) is None:
            self._settings.change(start=None)

    def drive(self, action: int) -> None:
        head, driven = self.head, self._settings.value.driven
        if driven is None or head is None or self.worker.busy or (self.at_end and head.episode.ending):
            return
        mdp = head.problem.mdp
        if mdp.offered[head.episode.states[head.step], action]:
            self._settings.change(
                driven=(*driven[: head.step], mdp.actions[action]), step=head.step + 1, choosing=False
            )

    def set_playing(self, playing: bool) -> None:
        self.playing = playing and self.head is not None and len(self.head.episode) > 0
        if self.playing and self.head:
            if self.at_end and self.head.phase == 1:
                self._show(replace(self.head, step=0))
            self._animate()
        self.stepped.emit()

    def forward(self) -> None:
        self.playing = False
        if self.head:
            self._show(self._next(replace(self.head, phase=1.0)))
            self._animate()

    def back(self) -> None:
        """From a first beat, to before its action was chosen."""
        if self.head:
            self.go_to(self.head.step if self.head.choosing else self.head.step - 1)

    def go_to(self, step: int) -> None:
        self.playing = False
        if self.head:
            self._show(Playhead(self.head.problem, self.head.episode, min(max(step, 0), len(self.head.episode))))
        self.stepped.emit()

    def _take(self, problem: Problem, episode: Episode) -> None:
        step = min(self._settings.value.step, len(episode))
        choosing = self._settings.value.choosing and step < len(episode)
        phase = 0.0 if step and not choosing else 1.0  # the agent is seen to arrive
        self._show(Playhead(problem, episode, step, phase, choosing), is_new=True)
        self._animate()

    def _next(self, head: Playhead) -> Playhead:
        if head.step == len(head.episode):
            return head
        if self._settings.value.two_beats and not head.choosing:
            return replace(head, choosing=True)
        return replace(head, step=head.step + 1, phase=0.0, choosing=False)

    def _animate(self) -> None:
        if not self._timer.isActive():
            self._last_tick = time.monotonic()
            self._timer.start()

    @Slot()
    def _tick(self) -> None:
        now, speed = time.monotonic(), self._settings.value.speed
        seconds, self._last_tick = min(now - self._last_tick, _LONGEST_FRAME), now
        if self.head is None:
            self._timer.stop()
        else:
            steps = seconds * (speed if self.playing else max(speed, _SLOWEST_SINGLE_STEP))
            self._show(self._advanced(self.head, steps))
        if not self._timer.isActive():
            self.stepped.emit()

    def _advanced(self, head: Playhead, steps: float) -> Playhead:
        """Where so many steps' time takes the agent. A first beat is held for as long as a step takes."""
        while True:
            is_holding = head.choosing and self.playing
            left_of_beat = 1 - self._first_beat_done if is_holding else 1 - head.phase
            if steps < left_of_beat and is_holding:
                self._first_beat_done += steps
                return head
            if steps < left_of_beat:
                return replace(head, phase=head.phase + steps)
            steps -= left_of_beat
            head, self._first_beat_done = replace(head, phase=1.0), 0.0
            if not self.playing or head.step == len(head.episode):
                self.playing = False
                self._timer.stop()
                return head
            head = self._next(head)

    def _show(self, head: Playhead | None, is_new: bool = False) -> None:
        before, self.head = self.head, head
        if head and not self.worker.busy:  # or else the view's step is that of the episode to come
            self._settings.change(step=head.step, choosing=head.choosing)
        self.moved.emit()
        if is_new:
            self.loaded.emit()
        if is_new or (before and head and (before.step, before.choosing) != (head.step, head.choosing)):
            self.stepped.emit()

    def _follow_step(self) -> None:
        head, settings = self.head, self._settings.value
        if head and head.step != settings.step and not self.worker.busy and self._solver.current:
            self.playing = False
            step = min(settings.step, len(head.episode))
            self._show(
                Playhead(head.problem, head.episode, step, choosing=settings.choosing and step < len(head.episode))
            )

    @Slot()
    def _follow_world(self) -> None:
        study, head, settings = self._solver.current, self.head, self._settings.value
        assert study
        if head and head.problem.mdp is study.problem.mdp and head.problem.world.same_policy(study.world):
            self._show(replace(head, problem=study.problem), is_new=True)  # only names have changed
            return
        self.reload()
        self._settings.change(
            step=0,
            choosing=False,
            start=None if start_state(study.problem, settings.start) is None else settings.start,
            driven=None if settings.driven is None else (),
        )

    @Slot()
    def _drop_if_unsolved(self) -> None:
        if self._solver.study is None:
            self.worker.cancel()
            self._clear()

    @Slot()
    def _clear(self) -> None:
        self.playing = False
        self._show(None, is_new=True)
