"""Plays one episode, in time. Which episode, and which step of it, are the view's."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal, Slot

from ...model.analysis.study import Study
from ...model.mdp import Problem
from ...model.picture.scene import Playhead
from ...model.sampling import Episode
from ...model.view.episode import (
    MOST_PLAYED_STEPS,
    ONE_BY_ONE,
    at_step,
    at_the_start,
    click_after,
    click_before,
    episode_for,
    playhead_for,
    returns_in,
    standing_at,
    with_a_possible_start,
)
from ...model.view.settings import RolloutSettings
from ..clock import Clock
from ..view_state import ViewPart
from ..watching.followed import Followed
from ..worker import Worker
from .transport import steps_in

# Working out the returns is timed in steps too, but is never too fast to watch.
_FASTEST_WORKING = 4.0  # steps a second
_SLOW_RETURN, _RUN_OF_RETURNS = 2.5, 4.0  # how many steps' time one of the first takes, and all the rest together


class Player(QObject):
    loaded = Signal()  # another episode
    stepped = Signal()  # another step, beat or return, or playing has begun or stopped
    moved = Signal()  # `head`, by however little

    def __init__(self, parent: QObject, solver: Followed, settings: ViewPart[RolloutSettings]) -> None:
        super().__init__(parent)
        self._solver, self._settings = solver, settings
        self.playing = False
        self.head: Playhead | None = None
        self._played: Study | None = None  # what the episode is of, or the one to come
        self.worker = Worker(self)
        self.worker.failed.connect(self._clear)
        self._waited = 0.0  # steps' time, in a first beat or for the next return
        self._returns_wanted = 0  # a click has asked for so many, and they are running in
        self._just_driven = False
        self._clock = Clock(self)
        self._clock.ticked.connect(self._tick)
        solver.solved.connect(self._follow_world)
        solver.changed.connect(self._drop_if_unsolved)
        settings.watch(self.reload, "seed", "episode", "start", "layer", "driven")
        settings.watch(self._follow_step, "step", "choosing", "rewound", "returns")

    @property
    def at_end(self) -> bool:
        return self.head is None or self.head.at_end

    @property
    def moving(self) -> bool:
        return self._clock.is_running or self.worker.busy

    def reload(self) -> None:
        """Sample the episode that the settings call for."""
        if study := self._solver.current:
            self._played, settings = study, self._settings.value
            self.worker.submit(
                lambda _: episode_for(study, settings, MOST_PLAYED_STEPS),
                lambda episode: self._take(study.problem, episode),
            )

    def restore(self) -> None:
        """Stand still where the view says."""
        self._halt()
        self._just_driven = False
        self.reload()
        if study := self._solver.current:
            self._settings.set(with_a_possible_start(self._settings.value, study.problem))

    def drive(self, action: int) -> None:
        head, driven = self.head, self._settings.value.driven
        if driven is None or head is None or self.worker.busy or (self.at_end and head.episode.ending):
            return
        mdp = head.problem.mdp
        if mdp.offered[head.episode.states[head.step], action]:
            self._just_driven = True
            driven = (*driven[: head.step], mdp.actions[action])
            self._settings.set(replace(at_the_start(self._settings.value), driven=driven, step=head.step + 1))

    def set_playing(self, playing: bool) -> None:
        self._halt()
        self.playing = playing and self.head is not None and len(self.head.episode) > 0
        if self.playing and self.head:
            if self.head.phase == 1 and not self.can_step(forward=True):
                self._show(Playhead(self.head.problem, self.head.episode))
            self._clock.start()
        self.stepped.emit()

    def can_step(self, forward: bool) -> bool:
        head = self.head
        return bool(head and (click_after(head, two_beats=False) if forward else click_before(head)))

    def forward(self) -> None:
        head, is_running_in = self.head, bool(self._returns_wanted)
        self._halt()
        after = head and click_after(head, self._settings.value.two_beats)
        if head is None or after is None:
            self.stepped.emit()
            return
        if after.step > head.step:
            after = replace(after, phase=0.0)
        elif after.returns > head.returns + 1 and not is_running_in:  # another click cuts the run short
            self._returns_wanted, after = after.returns, replace(after, returns=head.returns + 1)
        self._show(after)
        self._clock.start()

    def back(self) -> None:
        self._stand(self.head and click_before(self.head))

    def go_to(self, step: int) -> None:
        self._stand(self.head and at_step(self.head, step))

    def go_to_row(self, t: int) -> None:
        """To just after step t. At the end the latest return has the stage, so there it must be that step's."""
        if head := self.head and at_step(self.head, t + 1):
            self._stand(replace(head, returns=min(head.returns, 1)) if head.at_end else head)

    def skip(self) -> None:
        """To the end of the episode, and from there to the last of its returns."""
        if head := self.head:
            end = at_step(head, len(head.episode))
            self._stand(replace(end, returns=returns_in(head.episode)) if head.at_end else end)

    def restart(self) -> None:
        """What has been seen is forgotten, so that the next class can be surprised."""
        self._stand(self.head and Playhead(self.head.problem, self.head.episode))

    def _stand(self, head: Playhead | None) -> None:
        self._halt()
        if head:
            self._show(head)
        self.stepped.emit()

    def _halt(self) -> None:
        self.playing, self._returns_wanted, self._waited = False, 0, 0.0

    def _take(self, problem: Problem, episode: Episode) -> None:
        head = playhead_for(problem, episode, self._settings.value)
        self._returns_wanted, self._waited = 0, 0.0
        if self._just_driven and head.step:  # the agent is seen to arrive, and a driver wants the return at once
            head, self._returns_wanted = replace(head, phase=0.0), returns_in(episode)
        self._just_driven = False
        self._show(head, is_new=True)
        if self.playing or head.phase < 1 or self._returns_wanted:
            self._clock.start()

    @Slot(float)
    def _tick(self, seconds: float) -> None:
        head = self.head
        steps = steps_in(seconds, self._settings.value.speed, self.playing)
        if head is None:
            self._clock.stop()
        elif head.at_end and head.phase == 1:
            self._show(self._worked_back(head, min(steps, seconds * _FASTEST_WORKING)))
        else:
            self._show(self._advanced(head, steps))
        if not self._clock.is_running:
            self.stepped.emit()

    def _advanced(self, head: Playhead, steps: float) -> Playhead:
        """Where so many steps' time takes the agent. A first beat is held for as long as a step takes."""
        while True:
            is_holding = head.choosing and self.playing
            left_of_beat = 1 - self._waited if is_holding else 1 - head.phase
            if steps < left_of_beat and is_holding:
                self._waited += steps
                return head
            if steps < left_of_beat:
                return replace(head, phase=head.phase + steps)
            steps -= left_of_beat
            head, self._waited = replace(head, phase=1.0), 0.0
            if head.at_end:
                return head
            if not self.playing:
                self._clock.stop()
                return head
            after = click_after(head, self._settings.value.two_beats)
            assert after
            head = after if after.choosing else replace(after, phase=0.0)

    def _worked_back(self, head: Playhead, steps: float) -> Playhead:
        """With the returns that so many steps' time adds: in play the first few slowly, and then the rest in a run."""
        wanted = returns_in(head.episode) if self.playing else self._returns_wanted
        if head.returns >= wanted:
            self._halt()
            self._clock.stop()
            return head
        self._waited += steps
        if self.playing and head.returns <= ONE_BY_ONE:
            more = int(self._waited >= _SLOW_RETURN)
            self._waited *= 1 - more
        else:
            each = min(_RUN_OF_RETURNS / wanted, 1.0) * (1 if self.playing else 0.5)
            more, self._waited = int(self._waited // each), self._waited % each
        return replace(head, returns=min(head.returns + more, wanted)) if more else head

    def _show(self, head: Playhead | None, is_new: bool = False) -> None:
        before, self.head = self.head, head
        if head is before and not is_new:
            return
        settings = self._settings.value
        if head and not self.worker.busy:  # or else the view's step is that of the episode to come
            self._settings.set(standing_at(head, settings))
        self.moved.emit()
        if is_new:
            self.loaded.emit()
        if is_new or (before and head and standing_at(before, settings) != standing_at(head, settings)):
            self.stepped.emit()

    def _follow_step(self) -> None:
        head, settings = self.head, self._settings.value
        if head and standing_at(head, settings) != settings and not self.worker.busy and self._solver.current:
            self._halt()
            self._show(playhead_for(head.problem, head.episode, settings))

    @Slot()
    def _follow_world(self) -> None:
        study, head, settings = self._solver.current, self.head, self._settings.value
        assert study
        if head and head.problem.mdp is study.problem.mdp and self._played and self._played.acts_like(study):
            self._show(replace(head, problem=study.problem), is_new=True)  # only names have changed
            return
        self.reload()
        settings = at_the_start(with_a_possible_start(settings, study.problem))
        self._settings.set(replace(settings, driven=None if settings.driven is None else ()))

    @Slot()
    def _drop_if_unsolved(self) -> None:
        if self._solver.study is None:
            self.worker.cancel()
            self._clear()

    @Slot()
    def _clear(self) -> None:
        self.playing = False
        self._show(None, is_new=True)
