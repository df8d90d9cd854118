"""What a setting is, and those that learners share. A learner declares any others in its own module."""

from numbers import Integral
from typing import NamedTuple

from ..basics.errors import InputError
from ..sampling.episodes import MAX_SEED

USUAL_ALPHA = 0.1
LONG_RUN = 3000  # episodes


class Setting(NamedTuple):
    name: str  # in Python, in JSON, and after `--`
    symbol: str  # in the window
    meaning: str
    default: float | None  # an `int` makes it a whole number; `None` leaves it to the learner
    bounds: tuple[float, float]
    digits: int = 4  # the width of its field
    usual: float | None = None  # what `None` stands for, unless the learner chooses otherwise

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def symbol_for(self, learns_q: bool) -> str:
        """A learner that keeps no Q starts from V₀."""
        return self.symbol if learns_q else self.symbol.replace("Q", "V")

    def check(self, value: float) -> None:
        low, high = self.bounds
        if self.whole and not isinstance(value, Integral):
            raise InputError(f"{self.name} is {value}; it must be a whole number")
        if not low <= value <= high:
            style = "," if self.whole else "g"
            shown = value if self.whole else f"{value:g}"
            raise InputError(f"{self.name} is {shown}; it must be from {low:{style}} to {high:{style}}")


ALPHA = Setting("alpha", "α", "the step size; each learner has a default of its own", None, (0, 1))
EPSILON = Setting("epsilon", "ε", "the chance of acting at random", 0.1, (0, 1))
DECAY = Setting(
    "decay", "decay", "what ε, or an entropy bonus, is multiplied by after each episode", 1.0, (0, 1), digits=5
)
BETA = Setting("beta", "β", "the step size of the baseline or the critic: by default 0.1", None, (0, 1), usual=0.1)
INITIAL = Setting(
    "initial",
    "Q₀",
    "the starting Q, or value: by default 0, but optimistic in some worlds if the step size is left out too",
    None,
    (-1e12, 1e12),
    usual=0.0,
)
N = Setting("n", "n", "how many steps of reward a return looks ahead", 4, (1, 10_000), digits=3)
LAMBDA = Setting("lambda", "λ", "how slowly eligibility traces fade", 0.8, (0, 1))
PLANNING = Setting("planning", "planning", "updates from the model after each real step", 5, (0, 10_000), digits=3)
EPISODES = Setting("episodes", "episodes", "how many in each run", 500, (1, 1_000_000), digits=5)
TIMESTEPS = Setting(
    "timesteps", "steps", "if not 0, how many time steps each run lasts, in place of its episodes", 0, (0, 10**9), 5
)
RUNS = Setting("runs", "runs", "how many to average over", 1, (1, 10_000), digits=4)
SEED = Setting("seed", "seed", "the same seed gives the same result", 0, (0, MAX_SEED), digits=2)

MANY_EPISODES = EPISODES._replace(default=LONG_RUN)  # to find a good policy
MORE_EPISODES = EPISODES._replace(default=5000)  # and longer still from noisy returns, or a model of one outcome
MOST_EPISODES = EPISODES._replace(default=10_000)  # for small steps, which average much noise away
CHOSEN_DECAY = DECAY._replace(default=None, usual=1.0)  # for a learner that may let its exploring fade by itself

STEP_SIZES = (ALPHA, BETA)
OF_EVERY_TRAINING = (INITIAL, EPISODES, TIMESTEPS, RUNS, SEED)
COMMON = (ALPHA, EPSILON, DECAY, *OF_EVERY_TRAINING)  # a learner ignores those that it has no use for
