"""The learners' inner loops. Each makes so many updates and stops, so one step and full speed are the same code.

The algorithms are those of Sutton and Barto, Reinforcement Learning, 2nd ed., sections 5.1, 6.1, 6.4, 6.5
and 13.3. An episode that is cut off is not terminal: what would have followed is taken from the estimates.
"""

import math

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.jit import kernel
from ..mdp.finite import ENDS
from ..sampling.draws import ACTION, OUTCOME, START, TIE, draw, pick, pick_start, stream

_ENDS = ENDS.value
Rules = tuple[Ints, Ints, Floats, Floats, Ints, Ints, Floats]

# Where a learner has got to, and its latest update.
EPISODE, STEP, STATE, CHOSEN, STEPS, WAITING, LAST_STATE, LAST_ACTION, LAST_NEXT, LAST_STEP, LAST_EPISODE = range(11)
TOTAL, SQUARES, PEAK, LAST_REWARD, LAST_OLD, LAST_ONWARD, LAST_NEW = range(7)


@kernel
def _explore(q: Floats, row: int, actions: int, epsilon: float, source: np.uint64, step: int) -> int:
    """An ε-greedy pair, with ties broken at random. A pair that is not offered has a Q of −∞."""
    least = -1e308 if draw(source, step, ACTION) < epsilon else _highest(q, row, actions)
    count = 0
    for pair in range(row, row + actions):
        count += q[pair] >= least
    skip = int(draw(source, step, TIE) * count) if count > 1 else 0
    chosen = row
    for pair in range(row, row + actions):
        skip -= q[pair] >= least
        chosen += skip >= 0
    return chosen


@kernel
def _highest(q: Floats, row: int, actions: int) -> float:
    best = q[row]
    for pair in range(row + 1, row + actions):
        best = max(best, q[pair])
    return float(best)


@kernel
def _move(estimates: Floats, truth: Floats, index: int, aim: float, alpha: float) -> float:
    """Move an estimate towards `aim`; return the change in its squared error, which counts where it is not NaN."""
    old = estimates[index]
    estimates[index] = old + alpha * (aim - old)
    change = (estimates[index] - truth[index]) ** 2 - (old - truth[index]) ** 2
    return float(change) if change == change else 0.0


@kernel
def _checked_squares(estimates: Floats, truth: Floats, running: float, sums: Floats) -> float:
    """The sum of the squared errors. Once the running sum is far below its peak it is mostly rounding, so recount."""
    sums[PEAK] = max(sums[PEAK], running)
    if running >= 1e-4 * sums[PEAK]:
        return running
    total = 0.0
    for index in range(len(estimates)):
        if truth[index] == truth[index]:
            total += (estimates[index] - truth[index]) ** 2
    sums[PEAK] = total
    return total


@kernel
def temporal_difference(
    rules: Rules,
    gamma: float,
    max_steps: int,
    policy: Floats,  # to predict its values; empty to learn Q
    off_policy: bool,
    alpha: float,
    first_epsilon: float,
    decay: float,
    seed: int,
    run: int,
    estimates: Floats,
    truth: Floats,
    totals: Floats,
    squares: Floats,
    at: Ints,
    sums: Floats,
    size: int,
    updates: int,
) -> None:
    """TD(0), SARSA and Q-learning."""
    first, target, chance, reward, tags, starts, cumulative = rules
    actions, predicting = (len(first) - 1) // size, len(policy) > 0
    episode, step, state, pair, total, square = at[EPISODE], at[STEP], at[STATE], at[CHOSEN], sums[TOTAL], sums[SQUARES]
    while updates > 0 and episode < len(totals):
        source, epsilon = stream(seed, (run << 32) + episode), first_epsilon * decay**episode
        if state < 0:
            state, pair, step, total = pick_start(starts, cumulative, draw(source, 0, START)), -1, 0, 0.0
        over = first[state * actions] == first[(state + 1) * actions]
        while updates > 0 and not over:
            row = state * actions
            if predicting:
                pair = pick(policy, row, row + actions, draw(source, step, ACTION))
            elif pair < 0:
                pair = _explore(estimates, row, actions, epsilon, source, step)
            outcome = pick(chance, first[pair], first[pair + 1], draw(source, step, OUTCOME))
            ended, to, next_pair = tags[outcome] & _ENDS != 0, target[outcome], -1
            if to > size:
                to = pick_start(starts, cumulative, draw(source, step + 1, START))
            if ended:
                onward = 0.0
            elif predicting:
                onward = estimates[to]
            elif off_policy:
                onward = _highest(estimates, to * actions, actions)
            else:
                next_pair = _explore(estimates, to * actions, actions, epsilon, source, step + 1)
                onward = estimates[next_pair]
            index = state if predicting else pair
            old = estimates[index]
            square += _move(estimates, truth, index, reward[outcome] + gamma * onward, alpha)
            updates, over = updates - 1, ended or step + 1 == max_steps
            if updates == 0 or over:
                at[LAST_STATE], at[LAST_ACTION], at[LAST_NEXT] = state, pair - row, -1 if ended else to
                at[LAST_STEP], at[LAST_EPISODE] = step, episode
                sums[LAST_REWARD], sums[LAST_OLD] = reward[outcome], old
                sums[LAST_ONWARD], sums[LAST_NEW] = onward, estimates[index]
            step, state, pair, total = step + 1, to, next_pair, total + reward[outcome]
        if over:
            square = _checked_squares(estimates, truth, square, sums)
            totals[episode], squares[episode] = total, square
            at[STEPS] += step
            episode, state = episode + 1, -1
    at[EPISODE], at[STEP], at[STATE], at[CHOSEN], sums[TOTAL], sums[SQUARES] = episode, step, state, pair, total, square


@kernel
def softmax_policy(first: Ints, weights: Floats, which: Ints, features: Floats, state: int, chances: Floats) -> None:
    """Feature k of a state has the value `features[state, k]` and the weights `weights[which[state, k]]`."""
    actions, top, total = len(chances), -math.inf, 0.0
    for action in range(actions):
        chances[action] = 0.0 if first[state * actions + action] < first[state * actions + action + 1] else -math.inf
        for k in range(features.shape[1]):
            chances[action] += weights[which[state, k], action] * features[state, k]
        top = max(top, chances[action])
    for action in range(actions):
        chances[action] = math.exp(chances[action] - top)
        total += chances[action]
    for action in range(actions):
        chances[action] /= total


@kernel
def softmax_table(first: Ints, weights: Floats, which: Ints, features: Floats, states: Ints, table: Floats) -> None:
    for state in states:
        softmax_policy(first, weights, which, features, state, table[state])


@kernel
def whole_episodes(
    rules: Rules,
    gamma: float,
    max_steps: int,
    policy: Floats,  # to predict its values; empty to learn `weights`
    alpha: float,
    seed: int,
    run: int,
    values: Floats,
    truth: Floats,
    weights: Floats,
    which: Ints,
    features: Floats,
    chances: Floats,
    pairs: Ints,  # of the episode in hand
    returns: Floats,
    totals: Floats,
    squares: Floats,
    at: Ints,
    sums: Floats,
    updates: int,
) -> int:
    """Every-visit Monte Carlo prediction, and REINFORCE, which also keeps such values for episodes that are cut off.

    Returns 0; or, if an episode outgrows `pairs`, the updates that are left to make once there is more room.
    """
    first, target, chance, reward, tags, starts, cumulative = rules
    actions, predicting = len(chances), len(policy) > 0
    while updates > 0 and at[EPISODE] < len(totals):
        if at[WAITING] == 0:
            source, step, total = stream(seed, (run << 32) + at[EPISODE]), 0, 0.0
            state = pick_start(starts, cumulative, draw(source, 0, START))
            ended = first[state * actions] == first[(state + 1) * actions]
            while not ended and step < max_steps:
                if step == len(pairs):
                    return updates
                row, luck = state * actions, draw(source, step, ACTION)
                if not predicting:
                    softmax_policy(first, weights, which, features, state, chances)
                pairs[step] = (
                    pick(policy, row, row + actions, luck) if predicting else row + pick(chances, 0, actions, luck)
                )
                outcome = pick(chance, first[pairs[step]], first[pairs[step] + 1], draw(source, step, OUTCOME))
                returns[step], total, ended = reward[outcome], total + reward[outcome], tags[outcome] & _ENDS != 0
                step, state = step + 1, target[outcome]
                if state > len(values):
                    state = pick_start(starts, cumulative, draw(source, step, START))
            later = 0.0 if ended else values[state]
            for back in range(step - 1, -1, -1):
                later = returns[back] = returns[back] + gamma * later
            totals[at[EPISODE]], at[STEP], at[WAITING] = total, 0, step
            at[STEPS] += step
        while updates > 0 and at[WAITING] > 0:
            step = at[STEP]
            state, action = pairs[step] // actions, pairs[step] % actions
            sums[LAST_OLD] = values[state]
            sums[SQUARES] += _move(values, truth, state, returns[step], alpha if predicting else 0.1)
            sums[LAST_NEW] = values[state]
            if not predicting:
                softmax_policy(first, weights, which, features, state, chances)
                sums[LAST_OLD], stride = chances[action], alpha * gamma**step * returns[step]
                for other in range(actions):
                    for k in range(features.shape[1]):
                        weights[which[state, k], other] += (
                            stride * ((other == action) - chances[other]) * features[state, k]
                        )
            at[LAST_STATE], at[LAST_ACTION], at[LAST_NEXT] = state, action, -1
            at[LAST_STEP], at[LAST_EPISODE], sums[LAST_REWARD] = step, at[EPISODE], returns[step]
            at[STEP], at[WAITING], updates = step + 1, at[WAITING] - 1, updates - 1
        if at[WAITING] == 0:
            sums[SQUARES] = _checked_squares(values, truth, sums[SQUARES], sums)
            squares[at[EPISODE]] = sums[SQUARES]
            at[EPISODE] += 1
    return 0
