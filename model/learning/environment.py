"""What a learner's kernel acts in: the loop over episodes, and the loop over an episode's steps.

    while next_episode(env):
        while running(env):
            taken = step(env, action)

So that training can be cancelled or the world changed, `running` now and then raises `Pause`, and the kernel is called
again. It then comes back to the same step of the same episode. So whatever a learner carries from one step to the next
belongs in its memory, and what it does at the start of an episode goes under `if env.now.t == 0`.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..sampling.compiled import helper
from ..sampling.draws import ACTION, random_stream, uniform
from ..sampling.dynamics import Dynamics, draw_outcome, draw_start, ends_episode, is_terminal

Record: TypeAlias = Any  # of numpy. A kernel reads and writes its fields as attributes; Python, by name in brackets.

NOW = np.dtype(
    [
        ("episode", np.int64),
        ("t", np.int64),  # the steps taken in this episode
        ("state", np.int64),  # as the learner sees it
        ("true_state", np.int64),
        ("total_reward", np.float64),  # of this episode
        ("discounted_return", np.float64),  # of this episode
        ("discount", np.float64),  # γᵗ
        ("cut_off_at", np.int64),  # the t at which this episode is over, even if it has not ended
        ("first_episode", np.int64),  # the number among the seed's episodes at which this run begins
        ("stream", np.uint64),  # of this episode's random draws
        ("own_draws", np.int64),  # how often the learner has asked for a `random_number`
        ("steps", np.int64),  # of the episodes that are over
        ("earlier_reward", np.float64),  # of the episodes that are over
        ("work_left", np.int64),  # steps and updates until the next pause
        ("pause_at_step", np.int64),  # counted through all episodes
        ("stop_at_episode", np.int64),
        ("marks_passed", np.int64),  # of `Curves.marks`
        ("next_mark", np.int64),
        ("squared_error", np.float64),  # of the whole table, kept up with each change
        ("peak_squared_error", np.float64),  # since it was last summed afresh
        ("has_driver", np.bool_),
        ("in_episode", np.bool_),
        ("terminal", np.bool_),
        ("began_with_mistake", np.bool_),
        ("stranded", np.bool_),  # a change of the world has left the agent where it cannot go on
    ],
    align=True,
)
KEPT_STEP = np.dtype([("state", np.int32), ("action", np.int32), ("reward", np.float64), ("G", np.float64)], align=True)
EPISODE_FIELDS = ("total_reward", "discounted_return", "length", "began_with_mistake", "squared_error")
EPISODE = np.dtype([(name, np.float64) for name in EPISODE_FIELDS])
_LEAST_DISCOUNT = 1e-200  # processors are very slow with the smallest numbers, so below this it is 0


class Pause(Exception):
    """Raised between two steps. Call the kernel again to go on."""


class TrajectoryFull(Exception):
    """Raised before a step that there is no room to keep. Call the kernel again with a longer trajectory."""


class SeenEnough(Exception):
    """Raised before the first step or update after the last update that the watcher has asked for.

    Also when the learner asks for an action that its driver has yet to choose.
    """


class Diverged(Exception):
    """Raised in place of a change to the table that is on its way to infinity. The run cannot go on."""


class Curves(NamedTuple):
    episodes: Record  # an array of `EPISODE`
    marks: Ints  # rising counts of steps; the last is never reached
    cumulative_rewards: Floats  # all the reward so far, at each of them


class Environment(NamedTuple):
    """One run of a learner: its world, where it has got to, and what is measured of it."""

    mdp: Dynamics
    policy: Floats  # the one to predict, flattened
    seed: int
    now: Record  # of `NOW`
    trajectory: Record  # an array of `KEPT_STEP`
    table: Floats  # the learner's V or Q
    truth: Floats  # of the same shape
    mistakes: Bools  # see `Task`
    curves: Curves
    watched: bool  # whether someone is stepping through the updates
    shown: Record  # of `updates.SHOWN`
    driven: Ints  # the actions of its driver if it has one, through all the episodes
    seen_as: Ints  # see `Task`; empty for a learner that sees the whole state


class Step(NamedTuple):
    t: int
    state: int
    action: int
    reward: float
    next_state: int  # no table has a row for it if `terminal`
    terminal: bool  # false for an episode that is only cut off: what would have followed still counts


@helper
def next_episode(env: Environment) -> bool:
    """Loop for each episode: record the one that is over, and put the agent at the start of the next."""
    now = env.now
    if now.in_episode:
        if not _is_over(env):
            return True  # after a pause
        _record_episode(env)
    if now.episode == now.stop_at_episode:
        return False
    stop_if_seen_enough(env)
    now.stream = random_stream(env.seed, now.first_episode + now.episode)
    now.true_state = draw_start(env.mdp, now.stream, 0)
    now.state, now.terminal = _seen(env, now.true_state), is_terminal(env.mdp, now.true_state)
    now.t, now.cut_off_at, now.in_episode = 0, env.mdp.max_steps, True
    now.total_reward, now.discounted_return, now.discount = 0.0, 0.0, 1.0
    now.began_with_mistake = False
    return True


@helper
def running(env: Environment) -> bool:
    """Loop for each step of the episode, until the state is terminal or the episode is cut off."""
    if _is_over(env):
        return False
    stop_if_seen_enough(env)
    now = env.now
    if now.work_left > 0 and now.steps + now.t != now.pause_at_step:
        return True
    if not now.stranded:
        raise Pause
    now.cut_off_at, now.stranded = now.t, False
    return False


@helper
def step(env: Environment, action: int) -> Step:
    """Take the action, and observe R and S′."""
    now = env.now
    t, state = now.t, now.state
    if t == 0:
        now.began_with_mistake = env.mistakes[now.true_state, action]
    now.true_state, reward, tags, _ = draw_outcome(env.mdp, now.stream, t, now.true_state, action)
    next_state, terminal = _seen(env, now.true_state), ends_episode(tags)
    now.t, now.state, now.terminal = t + 1, next_state, terminal
    _count_reward(env, reward)
    now.work_left -= 1
    return Step(t, state, action, reward, next_state, terminal)


@helper
def step_and_keep(env: Environment, action: int) -> None:
    """Take the action, and keep the step in `env.trajectory` for learning from the whole episode."""
    if env.now.t == len(env.trajectory):
        raise TrajectoryFull
    taken = step(env, action)
    kept = env.trajectory[taken.t]
    kept.state, kept.action, kept.reward = taken.state, action, taken.reward


@helper
def work_out_returns(env: Environment, after_last_step: float) -> None:
    """G ← R + γ G, backwards through the kept steps."""
    following = after_last_step
    for t in range(env.now.t - 1, -1, -1):
        kept = env.trajectory[t]
        following = kept.reward + env.mdp.gamma * following
        kept.G = following


@helper
def random_number(env: Environment) -> float:
    """From 0 up to 1, for a learner's own choices, such as what to plan from. The world's draws stay as they were."""
    env.now.own_draws += 1
    return uniform(~env.now.stream, env.now.own_draws, ACTION)


@helper
def is_driven(env: Environment) -> bool:
    """Whether the next action is a driver's. Once an episode is cut off, the driver chooses no more in it."""
    return bool(env.watched and env.now.has_driver and not _is_over(env))


@helper
def drivers_choice(env: Environment) -> int:
    steps = env.now.steps + env.now.t
    if steps == len(env.driven):
        raise SeenEnough
    return int(env.driven[steps])


@helper
def stop_if_seen_enough(env: Environment) -> None:
    """So a watcher finds the agent, its trajectory and its memory as the latest update left them."""
    if env.watched and env.shown.updates_left == 0:
        raise SeenEnough


@helper
def _seen(env: Environment, state: int) -> int:
    return int(env.seen_as[state]) if len(env.seen_as) else state


@helper
def _is_over(env: Environment) -> bool:
    return bool(env.now.terminal or env.now.t == env.now.cut_off_at)


@helper
def _count_reward(env: Environment, reward: float) -> None:
    now = env.now
    now.total_reward += reward
    now.discounted_return += now.discount * reward
    now.discount = now.discount * env.mdp.gamma if now.discount > _LEAST_DISCOUNT else 0.0
    if now.steps + now.t == now.next_mark:
        env.curves.cumulative_rewards[now.marks_passed] = now.earlier_reward + now.total_reward
        now.marks_passed += 1
        now.next_mark = env.curves.marks[now.marks_passed]


@helper
def _record_episode(env: Environment) -> None:
    now = env.now
    now.peak_squared_error = max(now.peak_squared_error, now.squared_error)
    if not now.squared_error >= 1e-4 * now.peak_squared_error:  # so far below its peak, it is mostly rounding
        now.squared_error = now.peak_squared_error = _sum_of_squared_errors(env)
    recorded = env.curves.episodes[now.episode]
    recorded.total_reward, recorded.discounted_return = now.total_reward, now.discounted_return
    recorded.length, recorded.squared_error = now.t, now.squared_error
    recorded.began_with_mistake = now.began_with_mistake
    now.earlier_reward += now.total_reward
    now.steps += now.t
    now.episode += 1
    now.in_episode = False


@helper
def _sum_of_squared_errors(env: Environment) -> float:
    total = 0.0
    for index in range(env.table.size):
        if not np.isnan(env.truth.flat[index]):
            total += float(env.table.flat[index] - env.truth.flat[index]) ** 2
    return total
