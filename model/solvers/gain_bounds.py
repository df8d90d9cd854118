"""Whether any loop could earn more a step than a policy does, at γ = 1.

Take any numbers h, one for each state. Round a loop the changes of h cancel, so its mean reward is also the mean of
r + h(s′) − h(s). No loop can then earn more than the highest of those (Odoni, 1969), however wrong h is.
"""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from .backups import ROUNDING
from .chain import ChainValue
from .elimination import DoubleDouble
from .sparse_model import SparseModel

GAIN_ACCURACY = 1e-7  # as a share of the gain
BEST_LOOP_UNKNOWN = "The best way to go on for ever cannot be told from the next best. Lower γ a little."


def has_more_gain(value: ChainValue, other: ChainValue) -> Bools:
    """By state, and by more than could be error."""
    return value.gain.high - other.gain.high > GAIN_ACCURACY * (value.gain_scale + other.gain_scale)


def may_be_beaten(model: SparseModel, end_components: tuple[Ints, Bools], gain: Floats, h: DoubleDouble) -> Bools:
    """The states of the end components in which some loop may earn more than `gain`, which is by state."""
    component, inside = end_components
    allowed = (gain + GAIN_ACCURACY * np.abs(gain))[model.state_of_pair]
    advantage, scale = model.advantages(*h)
    # A restart takes no step, so it must add nothing to the steps around it.
    is_restart = model.state_of_pair == model.restart
    allowed[is_restart] = GAIN_ACCURACY * abs(gain[model.restart])

    def in_component_of(pairs: Bools) -> Bools:
        return np.isin(component, component[model.state_of_pair[pairs & inside]])

    by_rewards = in_component_of(model.reward > allowed)  # the bound for h = 0
    return by_rewards & in_component_of(advantage + ROUNDING * scale > allowed)
