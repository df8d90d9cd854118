"""How learners choose their actions, unless a driver does."""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..mdp import MDP
from ..sampling.compiled import helper, kernel
from ..sampling.draws import ACTION, TIE, pick, uniform
from ..sampling.dynamics import Dynamics, draw_action, dynamics_of, is_offered, is_terminal
from .environment import Environment, Record, drivers_choice, is_driven

_ANY_OFFERED = -1e308  # only an action that is not offered, with its Q of −∞, is below this


@helper
def follow_policy(env: Environment) -> int:
    """The action of the policy that is being predicted, which sees the whole state even if the learner does not."""
    if is_driven(env):
        return drivers_choice(env)
    return draw_action(env.mdp, env.now.stream, env.now.t, env.policy, env.now.true_state)


@helper
def decayed_epsilon(env: Environment, settings: Record) -> float:
    return float(settings.epsilon * settings.decay**env.now.episode)


@helper
def max_q(q: Floats, state: int) -> float:
    row = np.uint64(state)  # unsigned indices need no test for negative ones
    best = q[row, 0]
    for action in range(1, q.shape[1]):
        best = max(best, q[row, action])
    return float(best)


@helper
def expected_q(q: Floats, state: int, epsilon: float) -> float:
    """Σ π(a | s) Q(s, a) for the ε-greedy policy: with chance ε the mean of all the actions, and otherwise the best."""
    total, offered = 0.0, 0
    for action in range(q.shape[1]):
        if q[state, action] >= _ANY_OFFERED:
            total, offered = total + q[state, action], offered + 1
    return epsilon * total / offered + (1 - epsilon) * max_q(q, state)


@helper
def _two_best(q: Floats, state: int) -> tuple[int, float, float]:
    """A greedy action, its Q, and the highest Q of the others."""
    row = np.uint64(state)
    greedy, best, second_best = 0, q[row, 0], -math.inf
    for action in range(1, q.shape[1]):
        value = q[row, action]
        greedy = action if value > best else greedy
        best, second_best = max(best, value), max(second_best, min(value, best))
    return greedy, best, second_best


@helper
def epsilon_greedy(env: Environment, q: Floats, state: int, epsilon: float) -> int:
    """With chance ε any action, and otherwise a greedy one. Ties break at random."""
    if is_driven(env):
        return drivers_choice(env)
    stream, t, row = env.now.stream, env.now.t, np.uint64(state)
    good_enough = _ANY_OFFERED
    if uniform(stream, t, ACTION) >= epsilon:
        greedy, good_enough, second_best = _two_best(q, state)
        if second_best < good_enough:
            return greedy
    # Both loops count instead of branching, because the processor could not predict the branches.
    candidates = 0
    for action in range(q.shape[1]):
        candidates += q[row, action] >= good_enough
    to_pass_over = int(uniform(stream, t, TIE) * candidates) if candidates > 1 else 0
    chosen = 0
    for action in range(q.shape[1]):
        to_pass_over -= q[row, action] >= good_enough
        chosen += to_pass_over >= 0
    return chosen


class Softmax(NamedTuple):
    """π(a | s, θ) ∝ exp h(s, a, θ), where the preference h is linear in the state's features (section 13.1)."""

    theta: Floats  # a row for each feature, and a column for each action
    active: Ints  # for each state, its features that are 1; the others are 0
    chances: Floats  # π(· | s) for the state that was last asked about


def softmax_table(mdp: MDP, policy: Softmax) -> Floats:
    """States × actions."""
    table = np.zeros(mdp.offered.shape)
    _fill_table(dynamics_of(mdp), policy, table)
    return table


@kernel
def _fill_table(mdp: Dynamics, policy: Softmax, table: Floats) -> None:
    for state in range(mdp.state_count):
        if not is_terminal(mdp, state):
            work_out_chances(mdp, policy, state)
            for action in range(mdp.action_count):
                table[state, action] = policy.chances[action]


@helper
def work_out_chances(mdp: Dynamics, policy: Softmax, state: int) -> None:
    """Put π(· | state) in `policy.chances`."""
    chances, highest, total = policy.chances, -math.inf, 0.0
    for action in range(mdp.action_count):
        preference = 0.0 if is_offered(mdp, state, action) else -math.inf
        for k in range(policy.active.shape[1]):
            preference += policy.theta[policy.active[state, k], action]
        chances[action], highest = preference, max(highest, preference)
    for action in range(mdp.action_count):
        chances[action] = math.exp(chances[action] - highest)  # less the highest, so that it cannot overflow
        total += chances[action]
    for action in range(mdp.action_count):
        chances[action] /= total


@helper
def chance_of(mdp: Dynamics, policy: Softmax, state: int, action: int) -> float:
    work_out_chances(mdp, policy, state)
    return float(policy.chances[action])


@helper
def follow_softmax(env: Environment, policy: Softmax, state: int) -> int:
    work_out_chances(env.mdp, policy, state)
    if is_driven(env):
        return drivers_choice(env)
    return pick(policy.chances, 0, env.mdp.action_count, uniform(env.now.stream, env.now.t, ACTION))


@helper
def ascend_gradient(mdp: Dynamics, policy: Softmax, state: int, action: int, amount: float) -> None:
    """θ ← θ + amount ∇ ln π(action | state, θ), with the gradient of equation 13.9."""
    work_out_chances(mdp, policy, state)
    for other in range(mdp.action_count):
        slope = (other == action) - policy.chances[other]
        for k in range(policy.active.shape[1]):
            policy.theta[policy.active[state, k], other] += amount * slope
