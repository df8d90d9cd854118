"""What a solver returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Bools, Floats, Ints

TIE = 1e-9  # two Qs tie if they differ by no more than this share of the larger one


@dataclass(frozen=True, eq=False)
class Loop:
    """A recurrent class: states that the policy never leaves once it is among them. And what it earns there."""

    states: Ints
    rate: float  # the average reward a step; not 0, so at γ = 1 these states are worth ±∞


@dataclass(frozen=True, eq=False)
class Result:
    """The values of one policy on one MDP, by state."""

    values: Floats  # NaN where `MDP.exists` is false
    q: Floats  # states × actions; NaN where the action is not offered
    best: Bools  # states × actions: those with the highest Q, ties included
    action: Ints  # the action that is followed (of a stochastic policy, the likeliest); −1 where none is offered
    start_value: float | None
    error_bound: float  # no finite value is further than this from the truth
    given: Floats | None = None  # the policy that was evaluated; `None` for an optimal one
    loops: tuple[Loop, ...] = ()  # the causes of infinite values

    @cached_property
    def table(self) -> Floats:
        """π(a|s), states × actions; rows of zeros where no action is offered."""
        if self.given is not None:
            return self.given
        return np.asarray(self.action[:, None] == np.arange(self.q.shape[1]), np.float64)
