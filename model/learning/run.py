"""One run of one learner: the arrays that its kernel works on, and the calling of that kernel."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..basics.arrays import Floats, Ints, normalised
from ..basics.progress import Progress
from ..mdp import MDP
from ..sampling.dynamics import dynamics_of
from ..sampling.episodes import MAX_KEPT_STEPS, check_can_keep, check_can_start
from .algorithm import Change, Estimates, Task, When
from .environment import (
    EPISODE,
    EPISODE_FIELDS,
    KEPT_STEP,
    NOW,
    Curves,
    Diverged,
    Environment,
    Pause,
    Record,
    SeenEnough,
    TrajectoryFull,
)
from .insides import Insides, Moment, trimmed
from .setting import EPISODES, Setting
from .settings import Settings
from .updates import NO_NEXT_STATE, SHOWN, TOLD_BY_KERNELS, Update

_WORK_BETWEEN_PAUSES = 2_000_000  # steps, updates and changes to the table
_FIRST_TRAJECTORY_ROOM = 1000  # it grows when an episode needs more
_EPISODES_BETWEEN_RUNS = 2**32  # so that no two runs of a seed share random draws
_NEVER = 2**62
_MARKS = 1000  # along a run, at which its cumulative reward is noted


class Run:
    """It can `begin` again as another run of the same training, which costs far less than making a new one."""

    def __init__(self, task: Task, settings: Settings, number: int = 0, most_updates: int | None = None) -> None:
        """`settings` has its step size. With `most_updates` the run is watched, and goes no further than that."""
        for each in (task, *(change.task for change in task.changes)):
            check_can_start(each.mdp, settings.seed)
        self._first_task, self._algorithm, self._most_updates = task, settings.algorithm, most_updates
        self._values, self._settings, self._duration = settings.values, _as_record(settings), settings.duration
        self._initial_table, marks = _initial_table(task, settings), marks_for(settings.timesteps)
        self._now = np.zeros(1, NOW)
        self._first_env = Environment(
            **self._world_of(task),
            seed=settings.seed,
            now=self._now[0],
            trajectory=np.empty(_FIRST_TRAJECTORY_ROOM, KEPT_STEP),
            table=self._initial_table.copy(),
            curves=Curves(np.zeros(most_episodes(settings), EPISODE), marks, np.zeros(len(marks))),
            watched=most_updates is not None,
            shown=np.zeros(1, SHOWN)[0],
            driven=np.array(() if task.driven is None else task.driven, np.int64),
            seen_as=np.array((), np.int64) if task.seen_as is None else np.append(task.seen_as, task.mdp.end),
        )
        self._env = self._first_env
        self._sum_errors_afresh()
        self._now["next_mark"], self._now["has_driver"] = marks[0], task.driven is not None
        self._now_at_first = self._now.tobytes()
        self.begin(number)

    def begin(self, number: int) -> None:
        """Forget everything, and take the random draws of the run with this number."""
        self.task = self._first_task  # the one in force
        self.finished = self.diverged = False
        self.changed_at: list[tuple[int, int]] = []  # the episodes and the steps before each change so far
        self._memory = self._algorithm.memory(self._own_copy(self.task), self._values)
        self._env = env = self._first_env
        self._now.view(np.uint8).data[:] = self._now_at_first
        env.table[...] = self._initial_table
        env.now["first_episode"] = number * _EPISODES_BETWEEN_RUNS
        env.shown["updates_left"] = self._most_updates or 0

    def play(self, progress: Progress, until: When | None = None) -> None:
        """To its end, or `until` a point from which it can be played on. `progress` is told of the whole run."""
        while not self.finished and not (until and self.has_come(until)):
            change = self._next_change()
            if change and self.has_come(change.when):
                self._go_on_in(change)
                continue
            progress(self._count_for(self._duration) / self._duration.after)
            self._plan_the_pause(self._duration, until, change and change.when)
            env = self._env
            try:
                self._algorithm.learn(env, env.table, self._settings, self._memory)
            except Pause:
                pass
            except TrajectoryFull:
                self._lengthen_trajectory()
            except Diverged:
                self.diverged = True
            except SeenEnough:
                return
            self.finished = self.diverged or self.has_come(self._duration) or self.episodes == len(env.curves.episodes)

    def _count_for(self, when: When) -> int:
        return self.steps if when.in_steps else self.episodes

    def has_come(self, when: When) -> bool:
        return self._count_for(when) >= when.after

    def _plan_the_pause(self, *points: When | None) -> None:
        step, episode, now = _NEVER, len(self._env.curves.episodes), self._env.now
        for when in points:
            if when and when.in_steps:
                step = min(step, when.after)
            elif when:
                episode = min(episode, when.after)
        now["pause_at_step"], now["stop_at_episode"] = step, episode
        now["work_left"] = 0 if now["stranded"] else _WORK_BETWEEN_PAUSES  # `running` looks into it at a pause

    def _lengthen_trajectory(self) -> None:
        kept = self._env.trajectory
        check_can_keep(len(kept) + 1)
        longer = np.empty(min(8 * len(kept), MAX_KEPT_STEPS, self.task.mdp.max_steps), KEPT_STEP)
        longer.view(np.uint8)[: kept.nbytes] = kept.view(np.uint8)  # as bytes: numpy is slow to copy records
        self._env = self._env._replace(trajectory=longer)
        self._first_env = self._first_env._replace(trajectory=longer)

    def _world_of(self, task: Task) -> dict[str, Any]:
        """The fields of the `Environment` that a change replaces."""
        dynamics = dynamics_of(task.mdp)
        if self._duration.in_steps:  # so that even the shortest run has an episode to report
            dynamics = dynamics._replace(max_steps=min(dynamics.max_steps, self._duration.after))
        truth, mistakes = np.ascontiguousarray(task.truth), np.ascontiguousarray(task.mistakes)
        return {"mdp": dynamics, "policy": task.policy.ravel(), "truth": truth, "mistakes": mistakes}

    def _own_copy(self, task: Task) -> Task:
        """A memory may hold on to the features. Where a change will write over them, they must be this run's own."""
        self._features = task.features
        if task.features is None or not task.changes:
            return task
        self._features = task.features.copy()
        return task._replace(features=self._features)

    def _next_change(self) -> Change | None:
        changes, made = self._first_task.changes, len(self.changed_at)
        return changes[made] if made < len(changes) else None

    def _go_on_in(self, change: Change) -> None:
        self.changed_at.append((self.episodes, self.steps))
        self.task = change.task
        self._env = env = self._env._replace(**self._world_of(change.task))
        if self._features is not None and change.task.features is not None:
            self._features[...] = change.task.features
        before, after = change.heirs.T if self.task.seen_as is None else self.task.seen_as[change.heirs.T]
        still_offered = np.isfinite(env.table[before]) & np.isfinite(env.table[after])
        for table in (env.table, *self._algorithm.more_tables(self._memory)):
            table[after] = np.where(still_offered, table[before], table[after])
        self._sum_errors_afresh()
        now = env.now
        if now["t"] == 0:  # the episode begins again, from the new world's start
            now["in_episode"] = False
        elif now["in_episode"] and change.reachable[now["true_state"]] and now["t"] < env.mdp.max_steps:
            now["cut_off_at"], now["stranded"] = env.mdp.max_steps, False
        else:
            now["stranded"] = now["in_episode"]

    def _sum_errors_afresh(self) -> None:
        env = self._env
        env.now["squared_error"] = env.now["peak_squared_error"] = np.nansum((env.table - env.truth) ** 2)

    @property
    def episodes(self) -> int:
        """Those that are over."""
        return int(self._env.now["episode"])

    @property
    def steps(self) -> int:
        """In all its episodes so far."""
        now = self._env.now
        return int(now["steps"] + now["t"] if now["in_episode"] else now["steps"])

    @property
    def agent(self) -> int | None:
        """The state that it is in; `None` once it has left the world by an exit."""
        state = int(self._env.now["true_state"])
        return state if state < self._reported_mdp.size else None

    @property
    def by_episode(self) -> Floats:
        """A row for each episode that is over, with the fields of `EPISODE`. It lasts until the run begins again."""
        return self.room_for_episodes[: self.episodes]

    @property
    def room_for_episodes(self) -> Floats:
        """With the rows of the episodes to come."""
        recorded: Floats = self._env.curves.episodes.view(np.float64)
        return recorded.reshape(-1, len(EPISODE_FIELDS))

    @property
    def cumulative_rewards(self) -> Floats:
        """At the marks that it has passed. It lasts until the run begins again."""
        return self._env.curves.cumulative_rewards[: self._env.now["marks_passed"]]

    @property
    def updates_made(self) -> int:
        """By a watched run."""
        return (self._most_updates or 0) - int(self._env.shown["updates_left"])

    def latest_update(self) -> Update | None:
        """Of a watched run. There is none to show of a state or an action that only an earlier world had."""
        moment, mdp = self._moment(), self._reported_mdp
        if moment is None or moment.update.state >= mdp.size or moment.update.action >= len(mdp.actions):
            return None
        update = moment.update._replace(details=self._algorithm.details(moment))
        return update if (update.next_state or 0) < mdp.size else update._replace(next_state=None)

    def insides(self) -> Insides:
        """Of a watched run. There are none before its first update."""
        moment = self._moment()
        insides = Insides() if moment is None else self._algorithm.insides(moment)
        return insides.within(self._reported_mdp) if self._first_task.changes else insides

    def _moment(self) -> Moment | None:
        env = self._env
        if env.shown["updates_left"] == self._most_updates:
            return None
        update = Update(*(env.shown[name].item() for name in TOLD_BY_KERNELS))
        if update.next_state == NO_NEXT_STATE:
            update = update._replace(next_state=None)
        mdp, trajectory = self.task.mdp, env.trajectory[: env.now["t"]]
        return Moment(mdp, self._features, self._values, env.table, self._memory, update, trajectory, self.steps)

    @property
    def _reported_mdp(self) -> MDP:
        return self._first_task.last_mdp or self._first_task.mdp

    def estimates(self) -> Estimates:
        """A copy, for the states of the last world. The policy of a Q table is greedy, with ties shared."""
        mdp = self._reported_mdp
        table = trimmed(self._by_state(self._env.table), mdp)
        if self._algorithm.learns_q:
            q, best = np.where(mdp.offered, table, np.nan), mdp.offered & _is_highest(table)
        else:
            q, best = np.full(mdp.offered.shape, np.nan), np.zeros(mdp.offered.shape, np.bool_)
        values = np.where(mdp.acting, _state_values(table), 0.0)
        return Estimates(np.where(mdp.exists, values, np.nan), q, best, trimmed(self.policy(), mdp) * mdp.offered)

    def policy(self) -> Floats:
        """How it would act in the task in force, if it did not explore."""
        if self._algorithm.policy:
            return self._by_state(self._algorithm.policy(self.task, self._memory))
        if self._algorithm.learns_q:
            return normalised(self.task.mdp.offered & _is_highest(self._by_state(self._env.table)))
        return self.task.policy

    def start_estimate(self) -> float:
        """What it takes the start to be worth."""
        mdp = self.task.mdp
        values = np.where(mdp.acting[mdp.starts], _state_values(self._by_state(self._env.table)[mdp.starts]), 0.0)
        return float((mdp.start[mdp.starts] * values).sum())

    def _by_state(self, table: Floats) -> Floats:
        """Each state has the row of the one that it is seen as."""
        return table if self.task.seen_as is None else table[self.task.seen_as]


def most_episodes(settings: Settings) -> int:
    return min(settings.timesteps, int(EPISODES.bounds[1])) or settings.episodes


@lru_cache(maxsize=16)
def marks_for(timesteps: int) -> Ints:
    """The counts of steps at which cumulative reward is noted. Where a run's length is not known, they spread out."""
    spread = timesteps * np.arange(1, _MARKS + 1) / _MARKS if timesteps else np.geomspace(1, 1e12, _MARKS)
    return np.append(np.unique(np.ceil(spread).astype(np.int64)), _NEVER)


def _state_values(table: Floats) -> Floats:
    return table if table.ndim == 1 else np.asarray(table.max(axis=1))


def _is_highest(q: Floats) -> Any:
    return q == q.max(axis=1, keepdims=True)


def _initial_table(task: Task, settings: Settings) -> Floats:
    initial = float(settings.values["initial"])
    if settings.algorithm.learns_q:
        return np.where(task.mdp.offered, initial, -np.inf)
    return np.where(task.mdp.acting, initial, 0.0)


def _as_record(settings: Settings) -> Record:
    """The settings that the kernel reads."""
    used, values = settings.algorithm.settings, settings.values
    return np.array([(*(values[setting.name] for setting in used), 0)], _record_type(used))[0]


@cache
def _record_type(used: tuple[Setting, ...]) -> np.dtype[Any]:
    """One for all runs, because numba is slow to recognise a type that it has not been handed before."""
    fields = [(setting.name, np.int64 if setting.whole else np.float64) for setting in used]
    # Without a last field of its own, numba warns whenever one learner's settings begin with all of another's.
    return np.dtype([*fields, ("end", np.int64)], align=True)
