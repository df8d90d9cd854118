"""What a module of `algorithms` declares, so that the window, the command line and Python can offer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from ..basics.arrays import Bools, Floats, Ints
from ..basics.numbers import counted
from ..mdp import MDP
from .environment import Environment, Record
from .equations import Terms
from .insides import Insides, Moment
from .setting import COMMON, OF_EVERY_TRAINING, USUAL_ALPHA, Setting


class Target(Enum):
    """What a learner's table estimates, and so what its error is measured against."""

    OPTIMAL_Q = auto()  # q*: the table is states × actions, with −∞ for an action that is not offered
    POLICY_VALUES = auto()  # the values of a given policy
    OPTIMAL_VALUES = auto()  # v*, for a learner that keeps its policy apart from its values


class When(NamedTuple):
    """A point in a run: after so many episodes, or so many time steps through all its episodes."""

    after: int
    in_steps: bool = False

    def __str__(self) -> str:
        return counted(self.after, "time step" if self.in_steps else "episode")


class Task(NamedTuple):
    """What all the runs of a training share."""

    mdp: MDP
    policy: Floats  # the one to predict
    features: Ints | None  # states × a few: the numbers of those that are 1, for a learner that uses them
    truth: Floats  # the exact figures of the `Target`; NaN for those that do not count
    mistakes: Bools  # states × actions: those that are offered, and are not optimal
    preferences: Floats | None = None  # states × actions: the θ to start from, if any were given
    start_value: float = float("nan")  # the exact value that the `Target` gives the start
    # If the world changes, all its tasks number their states and actions alike, so that the table and the memory go on
    # as they are. Those of `last_mdp` come first, and estimates are reported for them.
    changes: tuple["Change", ...] = ()
    last_mdp: MDP | None = None
    driven: Ints | None = None  # a driver's actions, which a watched run takes in place of its own
    # For a learner that cannot tell some states apart: by state, the one that it takes it for. `truth` is then the mean
    # of those that look alike, and even a table that had it would be wrong by their spread.
    seen_as: Ints | None = None
    least_squared_error: float = 0.0


class Change(NamedTuple):
    """A run goes on in another task, as soon as `when` has come and the changes before this one are made."""

    when: When
    task: Task
    reachable: Bools  # by state; an episode is cut off if the change finds the agent anywhere else
    heirs: Ints  # rows of two states: one that now offers other actions is a new state, which inherits its estimates


class Estimates(NamedTuple):
    values: Floats
    q: Floats  # all NaN unless the learner keeps one
    best: Bools
    table: Floats  # the policy


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    name: str  # in Python, and after `--algorithm`
    label: str  # in the window and in reports
    section: tuple[int, int]  # of Sutton and Barto, 2nd ed.; learners are listed in this order
    target: Target
    settings: tuple[Setting, ...]  # those that `learn` reads
    learn: Callable[[Environment, Floats, Record, Any], None]  # the kernel, of (env, table, settings, memory)
    equation: Callable[[Terms], tuple[str, str]]  # an update in symbols, and in its own numbers

    # What the learner keeps besides its table, such as traces or a model: arrays, made afresh for each run.
    memory: Callable[[Task, Mapping[str, Any]], Any] = lambda task, settings: ()
    # The arrays in the memory that go entry by entry with the table, and so are inherited with it (see `Change`).
    more_tables: Callable[[Any], tuple[Any, ...]] = lambda memory: ()
    # The policy that is in the memory. Without this it is greedy in Q, or the one that is predicted.
    policy: Callable[[Task, Any], Floats] | None = None
    # What to draw of it while it is watched, besides its estimates.
    insides: Callable[[Moment], Insides] = lambda moment: Insides()
    # The numbers that its equation needs and an `Update` has no name for. They become the update's `details`.
    details: Callable[[Moment], tuple[float, ...]] = lambda moment: ()
    # A learner may do without an α. Its kernel then reads α as NaN.
    default_alpha: Callable[[Task], float | None] = lambda task: USUAL_ALPHA
    without_alpha: str = "α = 1/N"  # what it does then, in words
    # What it chooses in place of that α, or of a setting's `usual` value, if it is given no step size.
    other_defaults: Callable[[Task, When], Mapping[str, float]] = lambda task, duration: {}
    uses_features: bool = False  # those of `features.active_features`

    def __repr__(self) -> str:
        return f"<Algorithm {self.name}>"

    @property
    def learns_q(self) -> bool:
        return self.target is Target.OPTIMAL_Q

    @property
    def predicts(self) -> bool:
        return self.target is Target.POLICY_VALUES

    @property
    def accepted_settings(self) -> tuple[Setting, ...]:
        """The common ones, then its own."""
        return tuple({setting.name: setting for setting in (*COMMON, *self.settings)}.values())

    @property
    def takes_preferences(self) -> bool:
        """Whether its policy is a softmax over a table, whose starting θ may be given."""
        return self.policy is not None and self.target is Target.OPTIMAL_VALUES and not self.uses_features

    def uses(self, name: str) -> bool:
        """Whether this setting makes a difference to it."""
        return any(setting.name == name for setting in (*self.settings, *OF_EVERY_TRAINING))
