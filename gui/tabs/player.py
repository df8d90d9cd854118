"""Plays one episode on the stage, in time."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from ...model.analysis.study import Study
from ...model.mdp import Problem
from ...model.picture.scene import Playhead
from ...model.sampling import Episode, sample_episode
from ...model.world.policies import StateKey
from ..jobs import Lane
from ..lab import Lab

MOST_PLAYED_STEPS = 100_000
_FRAME_MS = 16
_SLOWEST_SINGLE_STEP = 2.0  # steps a second


class Player(QObject):
    loaded = Signal()  # another episode
    stepped = Signal()  # another step or beat, or playing has begun or stopped

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self.seed, self.number = 1, 0
        self.start: StateKey | None = None
        self.speed = 2.0  # steps a second
        self.two_beats = self.playing = self.on_stage = False
        self.driven: list[int] | None = None  # the actions so far, while the user is driving
        self.head: Playhead | None = None
        self.lane = Lane(self)
        self.lane.failed.connect(self._clear)
        self._held = self._ticked = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        lab.live.solved.connect(self._follow_world)
        lab.live.changed.connect(self._drop_if_unsolved)
        lab.document.replaced.connect(self._start_over)

    @property
    def at_end(self) -> bool:
        return self.head is None or self.head.step == len(self.head.episode)

    @property
    def moving(self) -> bool:
        return self._timer.isActive() or self.lane.busy

    def reload(self, step: int = 0) -> None:
        """Sample the episode that the settings call for, and go to the beginning of that step."""
        study = self._lab.live.current
        if study is None:
            return
        start = None if self.start is None else study.problem.states.find(self.start)
        if start is None or not study.problem.mdp.acting[start]:
            self.start = None
        if self.driven is not None:
            self.driven = self.driven[:step]
        sample = self.sampler(study)
        self.lane.submit(
            lambda _: sample(most_steps=MOST_PLAYED_STEPS), lambda episode: self._take(study.problem, episode, step)
        )

    def sampler(self, study: Study) -> Callable[..., Episode]:
        """Samples the episode that the settings call for, on any thread."""
        mdp, table = study.problem.mdp, study.figures.table
        start = None if self.start is None else study.problem.states.find(self.start)
        start = start if start is not None and mdp.acting[start] else None
        driven = None if self.driven is None else tuple(self.driven)
        return partial(sample_episode, mdp, table, self.seed, self.number, start, driven)

    def drive(self, action: int) -> None:
        head = self.head
        if self.driven is None or head is None or self.lane.busy or (self.at_end and head.episode.ending):
            return
        if head.problem.mdp.offered[head.episode.states[head.step], action]:
            self.driven = [*self.driven[: head.step], action]
            self.reload(len(self.driven))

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
        if self.head:
            self.go_to(self.head.step - (not self.head.choosing))

    def go_to(self, step: int) -> None:
        self.playing = False
        if self.head:
            self._show(Playhead(self.head.problem, self.head.episode, min(max(step, 0), len(self.head.episode))))
        self.stepped.emit()

    def set_on_stage(self, shown: bool) -> None:
        self.on_stage = shown
        if not shown:
            self.set_playing(False)
        self._lab.stage.play(self.head if shown else None)

    def _take(self, problem: Problem, episode: Episode, step: int) -> None:
        self.head = None
        self._show(Playhead(problem, episode, step, 0.0 if step else 1.0), new=True)
        self._animate()

    def _next(self, head: Playhead) -> Playhead:
        if head.step == len(head.episode):
            return head
        if self.two_beats and not head.choosing:
            return replace(head, choosing=True)
        return replace(head, step=head.step + 1, phase=0.0, choosing=False)

    def _animate(self) -> None:
        if not self._timer.isActive():
            self._ticked = time.monotonic()
            self._timer.start()

    @Slot()
    def _tick(self) -> None:
        head, now = self.head, time.monotonic()
        speed = self.speed if self.playing else max(self.speed, _SLOWEST_SINGLE_STEP)
        budget, self._ticked = min(now - self._ticked, 0.1) * speed, now
        while head:
            # The first beat is held for as long as a step takes.
            left = 1 - self._held if head.choosing and self.playing else 1 - head.phase
            if budget < left:
                self._held += budget * head.choosing
                head = head if head.choosing else replace(head, phase=head.phase + budget)
                break
            budget, head, self._held = budget - left, replace(head, phase=1.0), 0.0
            if not self.playing or head.step == len(head.episode):
                self.playing = False
                self._timer.stop()
                break
            head = self._next(head)
        if head is None:
            self._timer.stop()
        self._show(head)
        if not self._timer.isActive():
            self.stepped.emit()

    def _show(self, head: Playhead | None, new: bool = False) -> None:
        before, self.head = self.head, head
        if self.on_stage:
            self._lab.stage.play(head)
        if new:
            self.loaded.emit()
        if new or (before and head and (before.step, before.choosing) != (head.step, head.choosing)):
            self.stepped.emit()

    @Slot()
    def _follow_world(self) -> None:
        study, head = self._lab.live.current, self.head
        assert study
        if head and head.problem.mdp is study.problem.mdp and head.problem.world.same_policy(study.world):
            self._show(replace(head, problem=study.problem), new=True)  # only names have changed
        else:
            self.reload()

    @Slot()
    def _drop_if_unsolved(self) -> None:
        if self._lab.live.study is None:
            self.lane.cancel()
            self._clear()

    @Slot()
    def _clear(self) -> None:
        self.playing = False
        self._show(None, new=True)

    @Slot()
    def _start_over(self) -> None:
        self.start, self.number = None, 0
