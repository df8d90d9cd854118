"""An MDP reduced to what its values depend on, in a form that solvers can cut down and rearrange."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Bools, Floats, Ints
from ..basics.jit import kernel
from ..basics.numbers import exact_text
from ..mdp import MDP, Tag

# Unsigned, which spares compiled code a test for negative indices.
Indices = NDArray[np.uint32]
SMALL = 2500  # states; up to here, extra care costs no time that anyone notices


@dataclass(frozen=True, eq=False)
class System:
    """States, each with a run of state-action pairs, each with a run of outcomes.

    The last two states are the MDP's `end` and `restart`. A move from `restart` takes no time, so it is not
    discounted. A pair with no outcomes is not offered, and a state that offers none is worth 0.
    """

    pairs: Indices  # state s has pairs[s] up to pairs[s + 1]
    first: Indices  # pair p has outcomes first[p] up to first[p + 1]
    target: Indices
    chance: Floats
    reward: Floats  # the expected reward of each pair
    gamma: float

    @classmethod
    def of(cls, mdp: MDP) -> "System":
        """The MDP's pairs keep their numbers, and `restart` has one more."""
        target, chance = mdp.target, mdp.chance
        if np.bitwise_or.reduce(mdp.tags, initial=0) & Tag.CLIFF.value:
            target = np.concatenate([target, mdp.starts], dtype=np.int32)
            chance = np.concatenate([chance, mdp.start[mdp.starts]])
        count = len(mdp.first) - 1
        reward = np.zeros(count + 1)
        _expected_rewards(mdp.first.view(np.uint32), mdp.chance, mdp.reward, reward)
        return cls(
            pairs=np.concatenate(
                [np.arange(0, count + 1, len(mdp.actions), dtype=np.uint32), np.array([count, count + 1], np.uint32)]
            ),
            first=np.append(mdp.first, np.int32(len(target))).view(np.uint32),
            target=target.view(np.uint32),
            chance=chance,
            reward=reward,
            gamma=mdp.gamma,
        )

    @property
    def size(self) -> int:
        return len(self.pairs) - 1

    @property
    def end(self) -> int:
        return self.size - 2

    @cached_property
    def leak(self) -> float:
        """1 − γ, for γ as it was typed: near 1, the float's own rounding would be a large part of that."""
        return float(1 - Fraction(exact_text(self.gamma)))

    @property
    def links(self) -> tuple[Indices, Indices, Indices]:
        return self.pairs, self.first, self.target

    @cached_property
    def offered(self) -> Bools:
        return self.first[1:] > self.first[:-1]

    @cached_property
    def acting(self) -> Bools:
        bounds = self.first[self.pairs]
        return bounds[1:] > bounds[:-1]

    @cached_property
    def owner(self) -> Ints:
        """Each pair's state."""
        return np.repeat(np.arange(self.size), np.diff(self.pairs))

    def expected(self, values: Floats) -> Floats:
        """For each pair, the mean of `values` over its targets."""
        means = np.empty(len(self.reward))
        _expected(self.first, self.target, self.chance, values, means)
        return means

    def best_pairs(self, score: Floats) -> Ints:
        """Each state's first pair of the highest score; −1 if all its scores are −∞."""
        choice = np.empty(self.size, np.int64)
        _best_pairs(self.pairs, score, choice)
        return choice

    def highest(self, score: Floats) -> Floats:
        """Each state's highest score; −∞ if it has no pairs."""
        return np.append(score, -np.inf)[self.best_pairs(score)]

    def chosen(self, choice: Ints) -> Bools:
        """Which pairs are in `choice`."""
        return np.bincount(choice[choice >= 0], minlength=len(self.reward)) > 0

    def select(self, kept: Ints, owner: Ints | None = None) -> "System":
        """Only these pairs, in this order, each with its own or a new state; `owner` must ascend."""
        owner = self.owner[kept] if owner is None else owner
        begin = self.first[kept].astype(np.int64)
        counts = self.first[kept + 1] - begin
        first = _bounds(counts)
        outcomes = np.repeat(begin - first[:-1], counts) + np.arange(first[-1])
        pairs = _bounds(np.bincount(owner, minlength=self.size))
        return System(pairs, first, self.target[outcomes], self.chance[outcomes], self.reward[kept], self.gamma)

    def following(self, choice: Ints) -> "System":
        """The Markov chain of one pair for each state."""
        return self.select(choice[choice >= 0]).mixed(np.ones(np.count_nonzero(choice >= 0)))

    def mixed(self, weights: Floats) -> "System":
        """The Markov chain of a policy that gives each pair this weight. Its pair s is state s's."""
        chance = self.chance * np.repeat(weights, np.diff(self.first))
        first, target = self.first[self.pairs], self.target
        if not (possible := chance > 0).all():
            first, target, chance = _bounds(possible)[first], target[possible], chance[possible]
        reward = np.zeros(self.size)
        _expected_rewards(self.pairs, weights, self.reward, reward)
        pairs = np.arange(self.size + 1, dtype=np.uint32)
        return replace(self, pairs=pairs, first=first, target=target, chance=chance, reward=reward)

    def gaps(self, reward: Floats, high: Floats, low: Floats) -> tuple[Floats, Floats]:
        """For each pair, Q − V for values `high + low`, and the sum of the sizes of its terms.

        Values enter only as differences, so a gap is right to the last digits of that sum, however large the
        values are. A pair that is not offered has a gap of −∞.
        """
        gap, size = np.empty(len(reward)), np.empty(len(reward))
        _gaps(*self.links, self.chance, reward, self.gamma, self.leak, high, low, gap, size)
        return gap, size


def _bounds(counts: Ints | Bools) -> Indices:
    bounds = np.zeros(len(counts) + 1, np.uint32)
    np.cumsum(counts, dtype=np.uint32, out=bounds[1:])
    return bounds


@kernel
def _expected_rewards(first: Indices, chance: Floats, reward: Floats, mean: Floats) -> None:
    for run in range(len(first) - 1):
        total = size = 0.0
        for index in range(first[run], first[run + 1]):
            total += chance[index] * reward[index]
            size += abs(chance[index] * reward[index])
        # What is left of 0.1 + 0.2 − 0.3 is rounding, and at γ = 1 a loop would add it up for ever.
        mean[run] = total if abs(total) > 1e-15 * size else 0.0


@kernel
def _expected(first: Indices, target: Indices, chance: Floats, values: Floats, mean: Floats) -> None:
    for pair in range(len(mean)):
        total = 0.0
        for outcome in range(first[pair], first[pair + 1]):
            total += chance[outcome] * values[target[outcome]]
        mean[pair] = total


@kernel
def _best_pairs(pairs: Indices, score: Floats, choice: Ints) -> None:
    for state in range(len(choice)):
        choice[state], best = -1, -np.inf
        for pair in range(pairs[state], pairs[state + 1]):
            if score[pair] > best:
                choice[state], best = pair, score[pair]


@kernel
def _gaps(
    pairs: Indices,
    first: Indices,
    target: Indices,
    chance: Floats,
    reward: Floats,
    gamma: float,
    leak: float,
    high: Floats,
    low: Floats,
    gap: Floats,
    size: Floats,
) -> None:
    for state in range(len(high)):
        kept, lost = (1.0, 0.0) if state == len(high) - 1 else (gamma, leak * high[state])
        for pair in range(pairs[state], pairs[state + 1]):
            rise = spread = 0.0
            for outcome in range(first[pair], first[pair + 1]):
                to = target[outcome]
                term = chance[outcome] * ((high[to] - high[state]) + (low[to] - low[state]))
                rise += term
                spread += abs(term)
            gap[pair] = reward[pair] + kept * rise - lost if first[pair] < first[pair + 1] else -np.inf
            size[pair] = abs(reward[pair]) + kept * spread + abs(lost)
