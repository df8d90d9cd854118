"""The value of a Markov chain with rewards, γ = 1 included.

As γ rises to 1, the discounted value is gain / (1 − γ) + bias + something that vanishes (Puterman, Markov
Decision Processes, chapter 8). The gain is the long-run reward a step. Where it is 0 the limit is the bias;
elsewhere it is ±∞. For γ < 1 the gain here is 0 and the bias is the value.
"""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import AccuracyError
from ..basics.jit import kernel
from ..basics.progress import Progress
from .elimination import TOO_RARE, Eliminated, Precise
from .graph import Backlinks, components
from .result import Loop
from .system import System

ZERO_RATE = 1e-12  # of a loop's largest reward
ROUNDING = 4 * float(np.finfo(float).eps)  # of the size of a sum's terms


@dataclass(frozen=True, eq=False)
class ChainValue:
    gain: Precise
    gain_size: Floats  # the gain if no loop's rate were negative
    bias: Precise
    bias_size: Floats  # the expected sum of the sizes of all terms in the bias; rounding is a share of it
    loop: Ints  # which closed set of states each state belongs to, or −1
    rates: Floats  # each closed set's gain
    eliminated: Eliminated

    @property
    def finite(self) -> Bools:
        return np.asarray(self.gain.high == 0)

    def loops(self) -> tuple[Loop, ...]:
        """The closed sets that pay or cost for ever. `restart` is no state of the MDP, and is left out."""
        states = np.flatnonzero(np.append(self.rates, 0.0)[self.loop[:-1]])
        states = states[np.argsort(self.loop[states], kind="stable")]
        groups = np.split(states, np.flatnonzero(np.diff(self.loop[states])) + 1) if len(states) else []
        return tuple(Loop(group, float(self.rates[self.loop[group[0]]])) for group in groups)


def net_gain(gain: Floats, size: Floats) -> Floats:
    """The gain, or 0 where paying and costing loops cancel."""
    return np.where(np.abs(gain) > ZERO_RATE * size, gain, 0.0)


def chain_value(chain: System, order: Ints, progress: Progress) -> ChainValue:
    loop, roots = _closed_sets(chain)
    pinned = np.bincount(roots, minlength=chain.size) > 0
    eliminated = Eliminated(chain, order, pinned, progress)
    duration = chain.acting * 1.0
    duration[-1] = 0.0

    def round_trip(payments: Floats) -> Floats:
        """The expected sum from each root until it is reached again."""
        return payments[roots] + chain.expected(eliminated.total(payments * ~pinned * (loop >= 0)))[roots]

    def at_roots(amounts: Floats | float, elsewhere: Floats | float = 0.0) -> Floats:
        payments = np.zeros(chain.size) + elsewhere
        payments[roots] = amounts
        return payments

    rates: Floats = np.zeros(len(roots))
    offsets = root_sizes = rates
    payments, sizes = chain.reward, np.abs(chain.reward)
    if chain.reward[loop >= 0].any():
        trip = round_trip(duration)
        true_rates = round_trip(chain.reward) / trip
        largest = np.zeros(len(roots))
        np.maximum.at(largest, loop[loop >= 0], np.abs(chain.reward[loop >= 0]))
        rates = _equalled(net_gain(true_rates, largest))
        payments = chain.reward - duration * eliminated.total(at_roots(true_rates))
        sizes = np.maximum(sizes, np.abs(payments))
        # A loop's bias averages to 0 over time.
        offsets = -round_trip(duration * eliminated.total(at_roots(0, payments))) / trip
        root_sizes = largest + round_trip(duration * eliminated.total(at_roots(0, sizes))) / trip

    gain_size = eliminated.total(at_roots(np.abs(rates)))
    if rates.any():
        doomed = Backlinks(chain, chain.offered).reaching(at_roots(rates) != 0)
        if (gain_size[doomed] < 1e-300).any():
            raise AccuracyError(TOO_RARE)
    gain = eliminated.precise_total(at_roots(rates))
    left_over = net_gain(gain.high, gain_size) != 0  # rounding must not pass for a gain worth having
    return ChainValue(
        gain=Precise(gain.high * left_over, gain.low * left_over),
        gain_size=gain_size,
        bias=eliminated.precise_total(at_roots(offsets, payments)),
        bias_size=eliminated.total(at_roots(root_sizes, sizes)),
        loop=loop,
        rates=rates,
        eliminated=eliminated,
    )


def _closed_sets(chain: System) -> tuple[Ints, Ints]:
    """Number the sets that the chain never leaves, and pick a root in each."""
    loop = np.full(chain.size, -1)
    if chain.leak:
        return loop, loop[:0]
    endless = ~Backlinks(chain, chain.offered).reaching(~chain.acting)
    if not endless.any():
        return loop, loop[:0]
    component, leaving = components(chain, endless)
    members = np.flatnonzero(endless & ~np.isin(component, component[leaving]))
    _, firsts, loop[members] = np.unique(component[members], return_index=True, return_inverse=True)
    roots = members[firsts]
    _drift(chain.first, chain.target, chain.chance, roots, np.zeros(chain.size, np.bool_))
    return loop, roots


def _equalled(rates: Floats) -> Floats:
    """Make rates that differ only by rounding the same, so that no loop is preferred for its rounding."""
    order = np.argsort(rates)
    rising = rates[order]
    distinct = np.append(True, np.diff(rising) > 1e-13 * np.abs(rising[1:]))
    equalled = np.empty_like(rates)
    equalled[order] = rising[distinct][np.cumsum(distinct) - 1]
    return equalled


@kernel
def _drift(first: Ints, target: Ints, chance: Floats, roots: Ints, seen: Bools) -> None:
    """Move each root along likeliest outcomes: one that is seldom visited would magnify rounding."""
    for index in range(len(roots)):
        state = roots[index]
        while not seen[state]:
            seen[state] = True
            likeliest = first[state]
            for outcome in range(first[state], first[state + 1]):
                if chance[outcome] > chance[likeliest]:
                    likeliest = outcome
            state = target[likeliest]
        roots[index] = state
