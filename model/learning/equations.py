"""The pieces from which learners put an update into words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..basics.numbers import factor, short
from .updates import Update


class Terms(NamedTuple):
    """All that an equation can mention."""

    update: Update
    state: str  # the names of the update's state and action
    action: str
    gamma: float
    settings: Mapping[str, Any]

    @property
    def v_entry(self) -> str:
        """Such as V(0, 3), or V(home). The name of a cell has its own brackets."""
        return f"V{self.state}" if self.state.startswith("(") else f"V({self.state})"

    @property
    def q_entry(self) -> str:
        return f"Q({self.state}, {self.action})"

    @property
    def one_step_target(self) -> str:
        """The reward and the discounted estimate, in numbers."""
        return f"{short(self.update.reward)} + {short(self.gamma, 12)} · {factor(short(self.update.onward))}"

    def nudged(self, entry: str, target: str) -> str:
        """A `nudge` in numbers."""
        old, new, alpha = short(self.update.old), short(self.update.new), short(self.settings["alpha"])
        return f"{entry} ← {old} + {alpha} [{target} − {factor(old)}] = {new}"
