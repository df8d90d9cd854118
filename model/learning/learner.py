"""One run of one learner, which can be advanced by any number of updates."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, normalised
from ..basics.errors import InputError
from ..mdp import MDP
from ..sampling.episodes import (
    MAX_KEPT_STEPS,
    check_can_keep,
    check_can_start,
    check_episodes,
    sample_batch,
    sampling_arrays,
)

MAX_EPISODES, MAX_RUNS = 1_000_000, 10_000
USUAL_ALPHA = 0.1
_FIRST_STRIDE = {False: 0.3, True: 0.05}  # features are shared, so their updates add up faster
_FIRST_ROOM = 1000  # for the steps of an episode; it grows when one needs more


class Algorithm(StrEnum):
    Q_LEARNING = "q-learning"
    SARSA = "sarsa"
    TD = "td0"
    MONTE_CARLO = "monte-carlo"
    REINFORCE = "reinforce"
    REINFORCE_LINEAR = "reinforce-linear"

    @property
    def label(self) -> str:
        names = ("Q-learning", "SARSA", "TD(0)", "Monte Carlo", "REINFORCE", "REINFORCE, linear")
        return dict(zip(Algorithm, names, strict=True))[self]

    @property
    def learns_q(self) -> bool:
        return self in (Algorithm.Q_LEARNING, Algorithm.SARSA)

    @property
    def predicts(self) -> bool:
        return self in (Algorithm.TD, Algorithm.MONTE_CARLO)


@dataclass(frozen=True)
class Settings:
    algorithm: Algorithm = Algorithm.Q_LEARNING
    episodes: int = 500
    runs: int = 1
    alpha: float | None = None  # `None` leaves it to `for_task`
    epsilon: float = 0.1
    decay: float = 1.0  # ε is multiplied by this after each episode
    initial: float = 0.0  # the starting Q, or value
    seed: int = 0

    def __post_init__(self) -> None:
        check_episodes(self.episodes, MAX_EPISODES)
        if not abs(self.initial) <= 1e12:
            raise InputError(f"initial is {self.initial:g}, past the limit of 1e12 in size")
        if not 1 <= self.runs <= MAX_RUNS:
            raise InputError(f"runs is {self.runs}; it must be from 1 to {MAX_RUNS:,}")
        for name in ("alpha", "epsilon", "decay"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise InputError(f"{name} is {getattr(self, name):g}; it must be from 0 to 1")

    def for_task(self, task: "Task") -> "Settings":
        """With a step size. That of REINFORCE must suit the returns, or one early episode settles the policy."""
        if self.alpha is not None or self.algorithm.learns_q or self.algorithm.predicts:
            return replace(self, alpha=USUAL_ALPHA if self.alpha is None else self.alpha)
        mdp = replace(task.mdp, max_steps=min(task.mdp.max_steps, 2000))
        at_random = sample_batch(mdp, normalised(mdp.offered), 200, 0)
        horizon = np.minimum(at_random.lengths, 1 / max(1 - mdp.gamma**2, 1e-9))
        stride = float(np.sqrt(np.mean(at_random.returns**2 * horizon)))  # of an episode's updates, at α = 1
        aim = _FIRST_STRIDE[self.algorithm is Algorithm.REINFORCE_LINEAR]
        return replace(self, alpha=float(f"{min(aim / (stride or 1), USUAL_ALPHA):.0e}"))


class Task(NamedTuple):
    """What all the runs of a training share."""

    mdp: MDP
    policy: Floats  # the one to predict
    features: Floats | None  # for the linear softmax
    truth: Floats  # the exact Q, or values, to measure the error against; NaN for those that do not count


class Update(NamedTuple):
    """For Monte Carlo and REINFORCE, `reward` is the return. For REINFORCE, `old` and `new` are π(a|s)."""

    episode: int
    step: int
    state: int
    action: int
    next_state: int | None
    reward: float
    old: float
    onward: float
    new: float


class Estimates(NamedTuple):
    values: Floats
    q: Floats  # all NaN unless the learner keeps one
    best: Bools
    table: Floats


class Learner:
    def __init__(self, task: Task, settings: Settings, run: int = 0) -> None:
        from . import kernels

        mdp, algorithm = task.mdp, settings.algorithm
        check_can_start(mdp, settings.seed)
        self.settings, self._task, self._run = settings.for_task(task), task, run
        self._rules = sampling_arrays(mdp)
        self._policy = task.policy.ravel() if algorithm.predicts else np.zeros(0)
        unused = -np.inf if algorithm.learns_q else 0.0
        self._estimates = np.where(
            mdp.offered if algorithm.learns_q else mdp.acting, float(settings.initial), unused
        ).ravel()
        self._truth = task.truth.ravel()
        self.totals, self._squares = np.zeros(settings.episodes), np.zeros(settings.episodes)
        self._at, self._sums = np.zeros(11, np.int64), np.zeros(7)
        self._at[[kernels.STATE, kernels.LAST_STATE]] = -1
        self._sums[[kernels.SQUARES, kernels.PEAK]] = np.nansum((self._estimates - self._truth) ** 2)
        if not (algorithm.learns_q or algorithm is Algorithm.TD):
            # A table is the special case of one feature for each state.
            self._features = np.ones((mdp.size, 1)) if task.features is None else task.features
            width = self._features.shape[1]
            self._which = (
                np.arange(mdp.size)[:, None] if task.features is None else np.tile(np.arange(width), (mdp.size, 1))
            )
            self._weights = np.zeros((self._which.max() + 1, len(mdp.actions)))
            self._make_room(_FIRST_ROOM)

    @property
    def episodes_done(self) -> int:
        return int(self._at[0])

    @property
    def finished(self) -> bool:
        return self.episodes_done == self.settings.episodes

    @property
    def steps(self) -> int:
        from .kernels import STEPS

        return int(self._at[STEPS])

    @property
    def errors(self) -> Floats:
        """The root of the mean squared error after each episode."""
        return np.asarray(np.sqrt(np.maximum(self._squares, 0) / max(np.count_nonzero(~np.isnan(self._truth)), 1)))

    def advance(self, updates: int) -> None:
        from .kernels import temporal_difference, whole_episodes

        settings, mdp = self.settings, self._task.mdp
        alpha, luck = float(settings.alpha or 0), (settings.seed, self._run)
        learned, records = (self._estimates, self._truth), (self.totals, self._squares, self._at, self._sums)
        arguments: list[Any] = [self._rules, mdp.gamma, mdp.max_steps]
        if settings.algorithm.learns_q or settings.algorithm is Algorithm.TD:
            acting = (self._policy, settings.algorithm is Algorithm.Q_LEARNING)
            rates = (alpha, float(settings.epsilon), float(settings.decay))
            arguments += [*acting, *rates, *luck, *learned, *records, mdp.size, updates]
            temporal_difference(*arguments)
        else:
            softmax = (self._weights, self._which, self._features, np.empty(len(mdp.actions)))
            arguments += [self._policy, alpha, *luck, *learned, *softmax]
            while True:
                with_room: list[Any] = [*arguments, *self._episode, *records, updates]
                if not (updates := whole_episodes(*with_room)):
                    break
                check_can_keep(len(self._episode[0]) + 1)
                self._make_room(min(8 * len(self._episode[0]), MAX_KEPT_STEPS))

    def _make_room(self, steps: int) -> None:
        """For the state-action pairs and the returns of an episode."""
        room = min(steps, self._task.mdp.max_steps)
        self._episode = (np.empty(room, np.int64), np.empty(room))

    def latest(self) -> Update | None:
        from . import kernels

        state, action, to, step, episode = self._at[kernels.LAST_STATE :].tolist()
        if state < 0:
            return None
        update = Update(
            episode, step, state, action, None if to < 0 else to, *self._sums[kernels.LAST_REWARD :].tolist()
        )
        algorithm = self.settings.algorithm
        return (
            update if algorithm.learns_q or algorithm.predicts else update._replace(new=self._softmax()[state, action])
        )

    def estimates(self) -> Estimates:
        """A copy. The policy of a Q table is greedy, with ties shared."""
        mdp, algorithm = self._task.mdp, self.settings.algorithm
        if algorithm.learns_q:
            q = self._estimates.reshape(mdp.offered.shape)
            values, best = np.where(mdp.acting, q.max(axis=1), 0.0), mdp.offered & (q == q.max(axis=1, keepdims=True))
            table = normalised(best)
            return Estimates(np.where(mdp.exists, values, np.nan), np.where(mdp.offered, q, np.nan), best, table)
        table, no_q = self._task.policy if algorithm.predicts else self._softmax(), np.full(mdp.offered.shape, np.nan)
        return Estimates(np.where(mdp.exists, self._estimates, np.nan), no_q, np.zeros(no_q.shape, np.bool_), table)

    def _softmax(self) -> Floats:
        from .kernels import softmax_table

        mdp = self._task.mdp
        table = np.zeros(mdp.offered.shape)
        softmax_table(mdp.first, self._weights, self._which, self._features, np.flatnonzero(mdp.acting), table)
        return table
