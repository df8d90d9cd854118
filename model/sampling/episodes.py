"""Seeded episodes: many at once, or one step by step."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError
from ..basics.progress import Progress, unwatched
from ..mdp import MDP, Outcome, Tag
from ..mdp.finite import ENDING_TAGS, ENDS
from .dynamics import Dynamics, dynamics_of
from .walker import NO_STATE, Bookmark, Plan, Tally, Trace, play

MAX_EPISODES = 10_000_000
MAX_SEED = 2**63 - 1
MAX_KEPT_STEPS = 50_000_000  # of one episode that is kept step by step; a longer one is refused, never cut short
_USUAL_LENGTH = 1000
TRUNCATED = "truncated"
_STEPS_A_CHUNK = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """One entry an episode, but for `visits`."""

    totals: Floats
    returns: Floats  # discounted
    lengths: Ints
    met: Ints  # the tags of all its outcomes together
    last_states: Ints  # after an exit, the state that was left
    visits: Ints  # how often each state was occupied, over all episodes
    endings: Mapping[str, Tag]  # the MDP's

    @property
    def mean_return(self) -> float:
        return float(self.returns.mean())

    @property
    def standard_error(self) -> float | None:
        """Of `mean_return`; `None` after a single episode."""
        count = len(self.returns)
        return float(self.returns.std(ddof=1)) / math.sqrt(count) if count > 1 else None

    @property
    def mean_steps(self) -> float:
        return float(self.lengths.mean())

    @property
    def outcomes(self) -> dict[str, int]:
        """How many episodes ended in each way."""
        ended = {name: self.count(tag) for name, tag in self.endings.items()}
        return ended | {TRUNCATED: len(self.met) - self.count(ENDS)}

    @property
    def ended(self) -> Bools:
        """The episodes that were not cut off."""
        return np.asarray(self.met & ENDS.value != 0)

    def __repr__(self) -> str:
        return f"<Batch of {len(self.returns):,} episodes: mean return {self.mean_return:.6g}, {self.outcomes}>"

    def count(self, tags: Tag) -> int:
        """The number of episodes that met any of these tags."""
        return int(np.count_nonzero(self.met & tags.value))


@dataclass(frozen=True, eq=False)
class Episode:
    """Step t goes from `states[t]` by `actions[t]` to `states[t + 1]`, which after an exit is `mdp.end`."""

    mdp: MDP = field(repr=False)
    states: Ints
    actions: Ints
    outcomes: Ints  # indices into the MDP's arrays
    ending: str | None  # "goal", "hole", "exit", "horizon" or `TRUNCATED`; `None` if it can go on

    def __len__(self) -> int:
        return len(self.actions)

    def outcome(self, step: int) -> Outcome:
        return self.mdp.outcome(int(self.outcomes[step]))

    @cached_property
    def rewards(self) -> Floats:
        return self.mdp.reward[self.outcomes]

    @cached_property
    def discounted_rewards(self) -> Floats:
        return np.asarray(self.rewards * self.mdp.gamma ** np.arange(len(self)))

    @cached_property
    def totals(self) -> Floats:
        """The plain sum of the first t rewards, for t from 0."""
        return _running_sums(self.rewards)

    @cached_property
    def returns(self) -> Floats:
        """The discounted sum of the first t rewards, for t from 0."""
        return _running_sums(self.discounted_rewards)

    @cached_property
    def returns_to_go(self) -> Floats:
        """G_t = R_{t+1} + γ G_{t+1}, for t from 0; the last is 0."""
        gamma = self.mdp.gamma
        last_reward_first = self.rewards[::-1].data  # as Python's floats, one at a time
        backwards = accumulate(last_reward_first, lambda later, reward: reward + gamma * later, initial=0.0)
        return np.fromiter(backwards, np.float64, len(self) + 1)[::-1]


@dataclass(frozen=True, eq=False)
class Episodes(Sequence[Episode]):
    """Those of the batch with this seed, step by step. Each is played when it is asked for, and is not kept."""

    mdp: MDP
    table: Floats
    episodes: int
    seed: int
    most_steps: int | None = None

    def __post_init__(self) -> None:
        check_episodes(self.episodes, MAX_EPISODES)
        check_can_start(self.mdp, self.seed)

    def __len__(self) -> int:
        return self.episodes

    def __getitem__(self, index: int) -> Episode:  # type: ignore[override]
        return sample_episode(self.mdp, self.table, self.seed, range(self.episodes)[index], most_steps=self.most_steps)


def sample_batch(mdp: MDP, table: Floats, episodes: int, seed: int, progress: Progress = unwatched) -> Batch:
    check_episodes(episodes, MAX_EPISODES)
    check_can_start(mdp, seed)
    plan = Plan(table.ravel(), seed, 0, episodes, NO_STATE, forced_actions=np.empty(0, np.int64))
    return Batch(**_play(dynamics_of(mdp), plan, _empty_trace(0), progress)._asdict(), endings=mdp.endings)


def sample_episode(
    mdp: MDP,
    table: Floats,
    seed: int,
    number: int = 0,
    start: int | None = None,
    actions: Sequence[int] | None = None,
    most_steps: int | None = None,
) -> Episode:
    """Episode `number` of the batch with this seed; or, with `actions`, what comes of taking those.

    With `most_steps`, only its beginning, which has no `ending` if it goes on.
    """
    check_can_start(mdp, seed)
    limit = min(mdp.max_steps, MAX_KEPT_STEPS + 1, most_steps or mdp.max_steps)
    if actions is not None:
        limit = min(limit, len(actions))
    dynamics = dynamics_of(mdp)._replace(max_steps=limit)
    forced_actions = np.array(actions or (), np.int64)
    plan = Plan(table.ravel(), seed, number, 1, NO_STATE if start is None else start, forced_actions)

    trace = _empty_trace(min(limit, _USUAL_LENGTH) + 1)
    tally = _play(dynamics, plan, trace, unwatched)
    length = int(tally.lengths[0])
    check_can_keep(length)
    if length >= len(trace.states):  # the same draws give the same episode, now with room for all of it
        trace = _empty_trace(length + 1)
        _play(dynamics, plan, trace, unwatched)
    ending = _ending(tally, mdp.max_steps)
    return Episode(mdp, trace.states[: length + 1], trace.actions[:length], trace.outcomes[:length], ending)


def check_can_keep(steps: int) -> None:
    if steps > MAX_KEPT_STEPS:
        raise InputError(
            f"an episode runs past the limit of {MAX_KEPT_STEPS:,} steps that can be kept; lower max_steps"
        )


def check_episodes(episodes: int, most: int) -> None:
    if not 1 <= episodes <= most:
        raise InputError(f"episodes is {episodes}; it must be from 1 to {most:,}")


def check_can_start(mdp: MDP, seed: int) -> None:
    if not len(mdp.starts):
        raise InputError("there is nowhere to start: the map has no start, floor or water cell")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"seed is {seed}; it must be from 0 to {MAX_SEED}")


def _empty_trace(room: int) -> Trace:
    return Trace(*np.empty((3, room), np.int64))


def _play(dynamics: Dynamics, plan: Plan, trace: Trace, progress: Progress) -> Tally:
    """In chunks, between which the work can be cancelled."""
    tally = Tally(
        totals=np.zeros(plan.episodes),
        returns=np.zeros(plan.episodes),
        lengths=np.zeros(plan.episodes, np.int64),
        met=np.zeros(plan.episodes, np.int64),
        last_states=np.zeros(plan.episodes, np.int64),
        visits=np.zeros(dynamics.state_count, np.int64),
    )
    bookmark = Bookmark(episode=0, state=NO_STATE, discount=1.0)
    while bookmark.episode < plan.episodes:
        progress(bookmark.episode / plan.episodes)
        bookmark = play(dynamics, plan, tally, trace, bookmark, _STEPS_A_CHUNK)
    return tally


def _ending(one_episode: Tally, max_steps: int) -> str | None:
    for name, tag in ENDING_TAGS.items():
        if one_episode.met[0] & tag.value:
            return name
    return TRUNCATED if one_episode.lengths[0] == max_steps else None


def _running_sums(terms: Floats) -> Floats:
    sums, rounding_error = np.zeros(len(terms) + 1), 1e-13 * np.abs(terms).cumsum()
    terms.cumsum(out=sums[1:])
    sums[1:][np.abs(sums[1:]) <= rounding_error] = 0.0  # 0.1 + 0.2 − 0.3 is to read as 0
    return sums
