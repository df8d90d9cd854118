"""The numbers of a world that a sweep can vary."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

Varied = TypeVar("Varied", covariant=True)

HORIZON, COINS = "horizon", "coins"  # the names of two parameters
MOST_HORIZONS = 1000  # in one sweep, which solves for each


class Quantity(Enum):
    DISCOUNT = auto()
    REWARD = auto()
    CHANCE = auto()
    STEPS = auto()  # a whole number


@dataclass(frozen=True)
class Parameter(Generic[Varied]):
    """One number of one world."""

    name: str  # its key in a world file, such as "rewards.step"
    quantity: Quantity
    value: float
    world_with: Callable[[float], Varied]  # the same world with another value
    can_cut_off_states: bool = False  # at an end of its range, fewer states may be reachable and so be built

    @property
    def usual_range(self) -> tuple[float, float]:
        """A range worth trying. A cost stays a cost."""
        if self.quantity is Quantity.STEPS:
            return 1.0, float(min(max(2 * self.value, 10), MOST_HORIZONS))
        if self.quantity is not Quantity.REWARD:
            return 0.0, 1.0
        reach = min(2 * max(abs(float(self.value)), 1.0), 1e12)
        return -reach, 0.0 if self.value < 0 else reach
