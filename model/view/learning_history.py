"""A world that is painted on while a learner is in it. The view keeps what the world was, and until when."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis.changing_world import changing_task
from ..analysis.study import Study
from ..learning import Settings, Task, When
from ..world import AnyWorld, as_grid
from .settings import MOST_EARLIER_WORLDS, EarlierWorld, LearnSettings


class History(NamedTuple):
    """The worlds of a run, solved. Each but the last ends at its own `When`."""

    studies: tuple[Study, ...]
    ends: tuple[When, ...] = ()

    @classmethod
    def of(cls, study: Study, earlier: Sequence[EarlierWorld], solve: Callable[[AnyWorld], Study]) -> "History":
        """Worlds with other states, as before a resize, are no part of it."""
        kept = [each for each in earlier if each.world.same_states(study.world)]
        return cls((*(solve(each.world) for each in kept), study), tuple(each.end for each in kept))

    @property
    def last(self) -> Study:
        return self.studies[-1]

    def up_to(self, changes: int) -> "History":
        return History(self.studies[: changes + 1], self.ends[:changes])

    def within(self, duration: When) -> "History":
        """Without the changes that come only once a run is over."""
        return self.up_to(next((n for n, end in enumerate(self.ends) if is_reached(end, duration)), len(self.ends)))

    def task(self, settings: Settings) -> Task:
        return changing_task(self.studies, self.ends, settings)


def is_reached(when: When, point: When) -> bool:
    """Whether `when` is known to be at that point, or beyond it."""
    return when.in_steps == point.in_steps and when.after >= point.after


def is_repainted(before: AnyWorld, now: AnyWorld) -> bool:
    """Whether the place has changed, and the rules have not. A learner goes on after that; with another γ it cannot."""
    if not before.same_states(now) or before.same_dynamics(now):
        return False
    if grid := as_grid(now):
        rules = ("gamma", "slip", "rewards", "reward_on", "moves", "shaping", "max_steps", "horizon")
        return all(getattr(before, rule) == getattr(grid, rule) for rule in rules)
    return (before.gamma, before.horizon) == (now.gamma, now.horizon)


def with_change(settings: LearnSettings, before: AnyWorld, now: AnyWorld, passed: int, at: When) -> LearnSettings:
    """The world changes `at` a point, by which the learner has left `passed` earlier worlds behind.

    Strokes with no learning between them are one change, and taking them all back leaves none.
    """
    kept, later = settings.earlier[:passed], settings.earlier[passed:]
    left = later[0].world if later else before
    if kept and kept[-1].end == at:
        kept, left = kept[:-1], kept[-1].world
    if left.same_dynamics(now):
        return replace(settings, earlier=kept)
    if len(kept) == MOST_EARLIER_WORLDS:
        return settings.afresh()
    ended = EarlierWorld(left, at.after, "steps" if at.in_steps else "episodes")
    return replace(settings, earlier=(*kept, ended))


def cleared(settings: LearnSettings) -> LearnSettings:
    """With no curves and no changes. Runs that were lengthened to go on after a change are as short as at first."""
    learner, ends = settings.learner, [each.end for each in settings.earlier]
    if ends and settings.curves:
        first = ends[0]
        multiples = [first._replace(after=first.after * times) for times in range(1, len(ends) + 2)]
        if ends == multiples[:-1] and learner.duration in multiples:
            learner = _lasting(learner, first)
    return replace(settings.afresh(), learner=learner, curves=())


def _lasting(learner: Settings, duration: When) -> Settings:
    return learner.changed(**{"timesteps" if duration.in_steps else "episodes": duration.after})


def going_on(settings: LearnSettings) -> LearnSettings:
    """Trainings that ended at the latest change go on beyond it, for as long as the first world lasted."""
    if not settings.earlier:
        return settings
    first, latest = settings.earlier[0].end, settings.earlier[-1].end
    chosen = settings.learner.duration
    if is_reached(latest, chosen):
        further = latest.after + (first.after if first.in_steps == latest.in_steps else latest.after)
    else:
        further = chosen.after if chosen.in_steps == latest.in_steps else 2 * latest.after

    def lengthened(learner: Settings) -> Settings:
        if not is_reached(latest, learner.duration):
            return learner
        return _lasting(learner, When(further, latest.in_steps))

    curves = tuple(dict.fromkeys(map(lengthened, settings.curves)))
    return replace(settings, learner=lengthened(settings.learner), curves=curves)
