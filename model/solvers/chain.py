"""The value of a Markov chain with rewards, γ = 1 included.

As γ rises to 1, the discounted value is gain / (1 − γ) + bias + something that vanishes (Puterman, Markov
Decision Processes, chapter 8). The gain is the long-run reward a step. Where it is 0 the limit is the bias;
elsewhere it is ±∞. For γ < 1 the gain here is 0 and the bias is the value.

Gain is earned in the recurrent classes: the sets of states that the chain never leaves. Each is given a reference
state, at which the chain is stopped. The stopped chain always ends, so elimination can sum anything along it.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.jit import kernel
from ..basics.progress import Progress
from .elimination import TOO_RARE, DoubleDouble, Factorisation
from .graph import Predecessors, can_end, strong_components
from .result import Loop
from .sparse_model import SparseModel

ZERO_GAIN = 1e-12  # a gain below this share of its scale is rounding
_LEAST_GAIN = 1e-300  # anything less may have underflowed
_TRANSIENT = -1  # in place of the number of a recurrent class


@dataclass(frozen=True, eq=False)
class ChainValue:
    """By state. A scale is the same sum over absolute values; rounding error is a share of it."""

    gain: DoubleDouble
    gain_scale: Floats
    bias: DoubleDouble
    bias_scale: Floats
    recurrent_class: Ints
    class_gains: Floats  # by recurrent class

    @property
    def finite(self) -> Bools:
        return np.asarray(self.gain.high == 0)

    @property
    def recurrent(self) -> Bools:
        return np.asarray(self.recurrent_class != _TRANSIENT)

    def at(self, states: Ints) -> "ChainValue":
        """With the gain and bias of each state taken from another."""
        gain, bias = self.gain.at(states), self.bias.at(states)
        return replace(
            self, gain=gain, gain_scale=self.gain_scale[states], bias=bias, bias_scale=self.bias_scale[states]
        )

    def loops(self) -> tuple[Loop, ...]:
        """The recurrent classes that pay or cost for ever."""
        class_of = self.recurrent_class[:-1]  # `restart` is no state of the MDP
        states = np.flatnonzero(class_of != _TRANSIENT)
        states = states[self.class_gains[class_of[states]] != 0]
        if len(states) == 0:
            return ()
        states = states[np.argsort(class_of[states], kind="stable")]
        class_begins = np.flatnonzero(np.diff(class_of[states])) + 1
        groups = np.split(states, class_begins)
        return tuple(Loop(group, float(self.class_gains[class_of[group[0]]])) for group in groups)


def net_gain(gain: Floats, scale: Floats) -> Floats:
    """The gain, or 0 where what is paid and what is lost cancel."""
    return np.where(np.abs(gain) > ZERO_GAIN * scale, gain, 0.0)


def chain_value(chain: SparseModel, progress: Progress) -> tuple[ChainValue, Factorisation]:
    """The factorisation can sum other things along the chain. It is large, so it should not be kept."""
    stopped = _StoppedChain(chain, progress)
    factorisation = stopped.factorisation
    terms = _terms_of(stopped)

    # A state's gain is that of the recurrent class that it ends up in, on average.
    gain_scale = factorisation.expected_sum(stopped.at_references(np.abs(terms.class_gains)))
    gains_at_references = stopped.at_references(terms.class_gains)
    if terms.class_gains.any():
        can_reach_a_gain = Predecessors(chain, chain.offered).reaching(gains_at_references != 0)
        if (gain_scale[can_reach_a_gain] < _LEAST_GAIN).any():
            raise AccuracyError(TOO_RARE)
    gain = factorisation.precise_expected_sum(gains_at_references)
    is_real = net_gain(gain.high, gain_scale) != 0  # rounding must not pass for a gain worth having
    value = ChainValue(
        gain=DoubleDouble(gain.high * is_real, gain.low * is_real),
        gain_scale=gain_scale,
        bias=factorisation.precise_expected_sum(terms.bias),
        bias_scale=factorisation.expected_sum(terms.bias_scale),
        recurrent_class=stopped.recurrent_class,
        class_gains=terms.class_gains,
    )
    return value, factorisation


class _StoppedChain:
    """A chain that stops at the reference state of each recurrent class."""

    def __init__(self, chain: SparseModel, progress: Progress) -> None:
        self.chain = chain
        self.recurrent_class, self.references = _recurrent_classes(chain)
        self.recurrent = self.recurrent_class != _TRANSIENT
        self._is_reference = np.bincount(self.references, minlength=chain.size) > 0
        self.factorisation = Factorisation(chain, self._is_reference, progress)

    def at_references(self, amounts: Floats | float, elsewhere: Floats | float = 0.0) -> Floats:
        """By state: each class's amount at its reference state."""
        by_state = np.zeros(self.chain.size) + elsewhere
        by_state[self.references] = amounts
        return by_state

    def sum_over_a_return(self, rewards: Floats) -> Floats:
        """For each class, the expected sum of `rewards` from its reference state until the chain is back there."""
        on_the_way = self.factorisation.expected_sum(rewards * ~self._is_reference * self.recurrent, self.recurrent)
        return rewards[self.references] + self.chain.expected(on_the_way)[self.references]


class _Terms(NamedTuple):
    class_gains: Floats
    bias: Floats  # by state: what is summed along the stopped chain to get the bias
    bias_scale: Floats  # and to get its scale


def _terms_of(stopped: _StoppedChain) -> _Terms:
    """The bias is the sum of reward − gain up to a reference state, plus the bias of that state."""
    chain, recurrent, expected_sum = stopped.chain, stopped.recurrent, stopped.factorisation.expected_sum
    class_count = len(stopped.references)
    if not chain.reward[recurrent].any():
        bias, scale = stopped.at_references(0, chain.reward), stopped.at_references(0, np.abs(chain.reward))
        return _Terms(np.zeros(class_count), bias, scale)

    duration = chain.acting.astype(np.float64)
    duration[chain.restart] = 0.0
    return_time = stopped.sum_over_a_return(duration)
    class_gains = stopped.sum_over_a_return(chain.reward) / return_time
    largest_reward = np.zeros(class_count)
    np.maximum.at(largest_reward, stopped.recurrent_class[recurrent], np.abs(chain.reward[recurrent]))
    # A reward that comes once in 1e40 steps adds up for ever all the same. Only rewards of both signs can cancel.
    class_scales = stopped.sum_over_a_return(np.abs(chain.reward)) / return_time
    if (class_scales[largest_reward > 0] < _LEAST_GAIN).any():
        raise AccuracyError(TOO_RARE)
    excess = chain.reward - duration * expected_sum(stopped.at_references(class_gains))
    excess_scale = np.maximum(np.abs(chain.reward), np.abs(excess))

    def mean_sum_to_reference(rewards: Floats) -> Floats:
        """For each class, the average over time of the sum that is still to come before its reference state."""
        still_to_come = expected_sum(stopped.at_references(0, rewards), wanted=recurrent)
        return stopped.sum_over_a_return(duration * still_to_come) / return_time

    # The bias averages to 0 over time in a recurrent class, which settles that of its reference state.
    reference_bias = -mean_sum_to_reference(excess)
    reference_scale = largest_reward + mean_sum_to_reference(excess_scale)
    return _Terms(
        class_gains=_equal_if_close(net_gain(class_gains, class_scales)),
        bias=stopped.at_references(reference_bias, excess),
        bias_scale=stopped.at_references(reference_scale, excess_scale),
    )


def _recurrent_classes(chain: SparseModel) -> tuple[Ints, Ints]:
    """Each state's recurrent class, and each class's reference state. A discount acts as a chance of ending."""
    recurrent_class, no_references = np.full(chain.size, _TRANSIENT), np.zeros(0, np.int64)
    if chain.is_discounted:
        return recurrent_class, no_references
    endless = ~can_end(chain, chain.offered)
    if not endless.any():
        return recurrent_class, no_references
    component, leaving = strong_components(chain, endless)
    recurrent = np.flatnonzero(endless & ~np.isin(component, component[leaving]))
    _, first_members, numbers = np.unique(component[recurrent], return_index=True, return_inverse=True)
    recurrent_class[recurrent] = numbers
    references = recurrent[first_members]
    _move_to_busy_states(chain.first_outcome, chain.target, chain.chance, references, np.zeros(chain.size, np.bool_))
    return recurrent_class, references


def _equal_if_close(gains: Floats) -> Floats:
    """Make gains that differ only by rounding the same, so that no class is preferred for its rounding."""
    order = np.argsort(gains)
    ascending = gains[order]
    begins_a_group = np.append(True, np.diff(ascending) > 1e-13 * np.abs(ascending[1:]))
    group = np.cumsum(begins_a_group) - 1
    equalised = np.empty_like(gains)
    equalised[order] = ascending[begins_a_group][group]
    return equalised


@kernel
def _move_to_busy_states(first_outcome: Ints, target: Ints, chance: Floats, references: Ints, seen: Bools) -> None:
    """Move each reference along likeliest outcomes: one that is seldom visited would magnify rounding."""
    for index in range(len(references)):
        state = references[index]
        while not seen[state]:
            seen[state] = True
            likeliest = first_outcome[state]
            for outcome in range(first_outcome[state], first_outcome[state + 1]):
                if chance[outcome] > chance[likeliest]:
                    likeliest = outcome
            state = target[likeliest]
        references[index] = state
