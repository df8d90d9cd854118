"""An MDP as a list of state-action pairs, which solvers can cut down and rearrange.

A "pair" in this package is always a state-action pair, known by its place in that list. A deterministic policy is
an array that gives each state one of its pairs, or `NO_PAIR`.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from ..basics.numbers import exact_text
from ..mdp import MDP

# Unsigned, which spares compiled code a test for negative indices.
Indices = NDArray[np.uint32]
NO_PAIR = -1
_SMALL = 2500  # states


class Graph(NamedTuple):
    """What can lead where: the arrays of a `SparseModel` for a kernel that needs no numbers."""

    first_pair: Indices
    first_outcome: Indices
    target: Indices


class Dynamics(NamedTuple):
    """A whole `SparseModel`, in a form that a kernel can take."""

    first_pair: Indices
    first_outcome: Indices
    target: Indices
    chance: Floats
    reward: Floats
    gamma: float


@dataclass(frozen=True, eq=False)
class SparseModel:
    """States, each with a run of state-action pairs, each with a run of outcomes.

    The last two states are the MDP's `end` and `restart`. A move from `restart` takes no time, so it is not
    discounted. A pair with no outcomes is not offered, and a state that offers none is terminal and worth 0.
    """

    first_pair: Indices  # state s has the pairs from first_pair[s] up to first_pair[s + 1]
    first_outcome: Indices  # pair p has the outcomes from first_outcome[p] up to first_outcome[p + 1]
    target: Indices  # each outcome's next state
    chance: Floats  # each outcome's probability
    reward: Floats  # each pair's expected reward, r(s, a)
    gamma: float

    @classmethod
    def of(cls, mdp: MDP) -> "SparseModel":
        """The MDP's pairs keep their numbers. One more, the last, leads from `restart` to the starts."""
        target, chance = mdp.target, mdp.chance
        if target.max(initial=0) == mdp.restart:
            target = np.concatenate([target, mdp.starts], dtype=np.int32)
            chance = np.concatenate([chance, mdp.start[mdp.starts]])
        pair_count = len(mdp.first) - 1
        reward = np.zeros(pair_count + 1)
        _expected_rewards(mdp.first.view(np.uint32), mdp.chance, mdp.reward, reward)
        up_to_end = np.arange(0, pair_count + 1, len(mdp.actions), dtype=np.uint32)
        of_restart = np.array([pair_count, pair_count + 1], np.uint32)
        return cls(
            first_pair=np.concatenate([up_to_end, of_restart]),
            first_outcome=np.append(mdp.first, np.int32(len(target))).view(np.uint32),
            target=target.view(np.uint32),
            chance=chance,
            reward=reward,
            gamma=mdp.gamma,
        )

    @property
    def size(self) -> int:
        return len(self.first_pair) - 1

    @property
    def pair_count(self) -> int:
        return len(self.reward)

    @property
    def end(self) -> int:
        return self.size - 2

    @property
    def restart(self) -> int:
        return self.size - 1

    @property
    def is_small(self) -> bool:
        """Whether extra care costs no time that anyone notices."""
        return self.size <= _SMALL

    @cached_property
    def one_minus_gamma(self) -> float:
        """For γ as it was typed: near 1, the float's own rounding would be a large part of the difference."""
        return float(1 - Fraction(exact_text(self.gamma)))

    @property
    def is_discounted(self) -> bool:
        return self.one_minus_gamma != 0

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.first_pair, self.first_outcome, self.target)

    @cached_property
    def dynamics(self) -> Dynamics:
        return Dynamics(*self.graph, self.chance, self.reward, self.gamma)

    @cached_property
    def offered(self) -> Bools:
        """By pair."""
        return self.first_outcome[1:] > self.first_outcome[:-1]

    @cached_property
    def acting(self) -> Bools:
        """The states that offer some action."""
        bounds = self.first_outcome[self.first_pair]
        return bounds[1:] > bounds[:-1]

    @property
    def terminal(self) -> Bools:
        return ~self.acting

    @cached_property
    def most_pairs(self) -> int:
        """Of any one state."""
        return int(np.diff(self.first_pair).max())

    @cached_property
    def is_chain(self) -> bool:
        """Whether each state has one pair, which shares its number."""
        return self.pair_count == self.size and self.most_pairs == 1

    @cached_property
    def is_symmetric_walk(self) -> bool:
        """Whether it is a chain in which each move is as likely as its reverse, as under a grid's uniform policy.

        Then x · Py = y · Px for any x and y. Two arbitrary ones would tell if that were not so.
        """
        if not self.is_chain:
            return False
        x, y = np.random.default_rng(0).random((2, self.size)) * self.acting
        return bool(abs((x * self.expected(y) - y * self.expected(x)).sum()) < 1e-9)

    @cached_property
    def longest_episode(self) -> int | None:
        """In steps, if every outcome leads to a later state, as under a horizon. Otherwise `None`."""
        steps = _longest_episode(self.graph, np.zeros(self.size, np.int32))
        return None if steps < 0 else steps

    @cached_property
    def state_of_pair(self) -> Ints:
        return np.repeat(np.arange(self.size), np.diff(self.first_pair))

    def expected(self, values: Floats) -> Floats:
        """For each pair, Σ p(s′ | s, a) · values[s′]."""
        means = np.empty(self.pair_count)
        _expected(self.first_outcome, self.target, self.chance, values, means)
        return means

    def chance_of_entering(self, states: Bools) -> Floats:
        """For each pair, the chance that the next state is one of these."""
        return self.expected(states.astype(np.float64))

    def best_pairs(self, score: Floats) -> Ints:
        """Each state's first pair of the highest score; `NO_PAIR` if all its scores are −∞."""
        policy = np.empty(self.size, np.int64)
        _best_pairs(self.first_pair, score, policy)
        return policy

    def first_among(self, pairs: Bools) -> Ints:
        """Each state's first of these pairs; `NO_PAIR` if it has none of them."""
        return self.best_pairs(np.where(pairs, 0.0, -np.inf))

    def highest(self, score: Floats) -> Floats:
        """Each state's highest score; −∞ if it has no pairs."""
        return by_state(score, self.best_pairs(score), -np.inf)

    def pairs_taken(self, policy: Ints) -> Bools:
        return np.bincount(policy[policy != NO_PAIR], minlength=self.pair_count) > 0

    def states_with(self, pairs: Bools) -> Bools:
        """The states that have at least one of these pairs."""
        return np.bincount(self.state_of_pair[pairs], minlength=self.size) > 0

    def outcomes_of(self, pairs: Ints) -> Indices:
        """Those of each pair in turn."""
        outcomes = np.empty((self.first_outcome[pairs + 1] - self.first_outcome[pairs]).sum(), np.uint32)
        _list_outcomes(self.first_outcome, pairs.astype(np.int64, copy=False), outcomes)
        return outcomes

    def restricted_to(self, kept: Ints, states: Ints | None = None) -> "SparseModel":
        """Only these pairs, numbered afresh. Each stays with its state, or goes to that in `states`, which ascend."""
        if states is None:
            states = self.state_of_pair[kept]
        new_first, outcomes = (
            _run_bounds(self.first_outcome[kept + 1] - self.first_outcome[kept]),
            self.outcomes_of(kept),
        )
        first_pair = _run_bounds(np.bincount(states, minlength=self.size))
        target, chance = self.target[outcomes], self.chance[outcomes]
        return SparseModel(first_pair, new_first, target, chance, self.reward[kept], self.gamma)

    def chain_of(self, policy: Ints) -> "SparseModel":
        """The Markov chain of a deterministic policy."""
        taken = policy[policy != NO_PAIR]
        return self.restricted_to(taken).chain_of_stochastic(np.ones(len(taken)))

    def chain_of_stochastic(self, pair_chances: Floats) -> "SparseModel":
        """The Markov chain of the policy π(a|s). A chain has one pair for each state, so the two share a number."""
        chance = self.chance * np.repeat(pair_chances, np.diff(self.first_outcome))
        first, target = self.first_outcome[self.first_pair], self.target
        possible = chance > 0
        if not possible.all():
            first, target, chance = _run_bounds(possible)[first], target[possible], chance[possible]
        reward = np.zeros(self.size)
        _expected_rewards(self.first_pair, pair_chances, self.reward, reward)
        first_pair = np.arange(self.size + 1, dtype=np.uint32)
        return SparseModel(first_pair, first, target, chance, reward, self.gamma)

    def with_rewards(self, reward: Floats) -> "SparseModel":
        return replace(self, reward=reward)

    def advantages(self, high: Floats, low: Floats, reward: Floats | None = None) -> tuple[Floats, Floats]:
        """For each pair, Q − V for the values `high + low`; and its scale, the sum of its terms' absolute values.

        Values enter only as differences, so an advantage is right to the last digits of its scale, however large
        the values are. It is −∞ for a pair that is not offered. `reward` stands in for the model's own.
        """
        dynamics = self.dynamics if reward is None else Dynamics(*self.graph, self.chance, reward, self.gamma)
        advantage, scale = np.empty(self.pair_count), np.empty(self.pair_count)
        _advantages(dynamics, self.one_minus_gamma, (high, low), advantage, scale)
        return advantage, scale


def by_state(by_pair: NDArray[Any], policy: Ints, without_pair: float) -> NDArray[Any]:
    """For each state, the entry of the pair that the policy takes there; `without_pair` where it takes none."""
    return np.asarray(np.append(by_pair, without_pair)[policy])  # `NO_PAIR` indexes the last entry


def as_table(mdp: MDP, by_pair: NDArray[Any]) -> NDArray[Any]:
    """An array over the pairs of `SparseModel.of(mdp)` as states × actions, without the pair of `restart`."""
    return by_pair[:-1].reshape(mdp.offered.shape)


def actions_of(mdp: MDP, policy: Ints) -> Ints:
    """The action that a policy on `SparseModel.of(mdp)` takes in each state of the MDP; −1 if none is offered."""
    return np.where(mdp.acting, policy[: mdp.size] % len(mdp.actions), -1)


def _run_bounds(lengths: Ints | Bools) -> Indices:
    """Where runs of these lengths begin when laid end to end, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=bounds[1:])
    return bounds


@kernel
def _list_outcomes(first_outcome: Indices, pairs: Ints, outcomes: Indices) -> None:
    count = 0
    for pair in pairs:
        for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
            outcomes[count] = outcome
            count += 1


@kernel
def _expected_rewards(bounds: Indices, chance: Floats, reward: Floats, mean: Floats) -> None:
    for run in range(len(bounds) - 1):
        total = scale = 0.0
        for index in range(bounds[run], bounds[run + 1]):
            total += chance[index] * reward[index]
            scale += abs(chance[index] * reward[index])
        # What is left of 0.1 + 0.2 − 0.3 is rounding, and at γ = 1 a loop would add it up for ever.
        mean[run] = total if abs(total) > 1e-15 * scale else 0.0


@kernel
def _expected(first_outcome: Indices, target: Indices, chance: Floats, values: Floats, mean: Floats) -> None:
    for pair in range(len(mean)):
        total = 0.0
        for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
            total += chance[outcome] * values[target[outcome]]
        mean[pair] = total


@kernel
def _longest_episode(graph: Graph, steps_to_go: Ints) -> int:
    first_pair, first_outcome, target = graph
    longest = 0
    for state in range(len(steps_to_go) - 1, -1, -1):
        for outcome in range(first_outcome[first_pair[state]], first_outcome[first_pair[state + 1]]):
            if target[outcome] <= state:
                return -1
            steps_to_go[state] = max(steps_to_go[state], steps_to_go[target[outcome]] + 1)
        longest = max(longest, steps_to_go[state])
    return longest


@kernel
def _best_pairs(first_pair: Indices, score: Floats, policy: Ints) -> None:
    for state in range(len(policy)):
        policy[state], best = NO_PAIR, -np.inf
        for pair in range(first_pair[state], first_pair[state + 1]):
            if score[pair] > best:
                policy[state], best = pair, score[pair]


@kernel
def _advantages(
    dynamics: Dynamics, one_minus_gamma: float, values: tuple[Floats, Floats], advantage: Floats, scale: Floats
) -> None:
    """Q − V = r + γ Σ p · (V(s′) − V(s)) − (1 − γ) V(s)."""
    first_pair, first_outcome, target, chance, reward, gamma = dynamics
    high, low = values
    restart = len(high) - 1
    for state in range(len(high)):
        discount, discounted_away = (1.0, 0.0) if state == restart else (gamma, one_minus_gamma * high[state])
        for pair in range(first_pair[state], first_pair[state + 1]):
            rise = rise_scale = 0.0
            for outcome in range(first_outcome[pair], first_outcome[pair + 1]):
                after = target[outcome]
                term = chance[outcome] * ((high[after] - high[state]) + (low[after] - low[state]))
                rise += term
                rise_scale += abs(term)
            offered = first_outcome[pair] < first_outcome[pair + 1]
            advantage[pair] = reward[pair] + discount * rise - discounted_away if offered else -np.inf
            scale[pair] = abs(reward[pair]) + discount * rise_scale + abs(discounted_away)
