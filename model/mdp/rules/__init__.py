"""Rules that remember something: where the boxes stand, what has been taken, how many steps are left.

A state is then a pair: the agent's place, and a memory, which is a row of whole numbers. `product.py` finds the pairs
that can be reached. `rule.py` says what a rule must do, and each of the other files has one.
"""

from ...world import AnyWorld, as_grid
from .boxes import BoxRule
from .clock import ClockRule
from .doors import DoorRule
from .items import ItemRule
from .rule import Rule


def rules_of(world: AnyWorld) -> list[Rule]:
    """In the order in which they revise an outcome: where the move stops is settled before what is taken there.

    A grid gets them all, even those that have nothing to do, so that the explorer is compiled once for all grids.
    """
    grid, clock = as_grid(world), ClockRule.of(world.horizon)
    return [DoorRule.of(grid), BoxRule.of(grid), ItemRule.of(grid), clock] if grid else [clock]
