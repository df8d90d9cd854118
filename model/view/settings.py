"""Each tab's part of a `View`. The bounds in the annotations are checked when a saved view is read."""

from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, Field, PlainSerializer

from ..analysis.backup_tree import Branch, Unfolding
from ..analysis.crowd import MOST_AGENTS, MOST_STEPS
from ..analysis.written.estimates import Estimator
from ..learning import DEFAULT_ALGORITHM, Settings, When, algorithm_named
from ..learning.tuning import MOST_CURVES
from ..sampling.episodes import MAX_SEED
from ..solvers.stepping import Method
from ..world import AnyWorld
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .as_json import AS_LEARNER, AS_WORLD_FILE, by_name

MOST_EPISODES = 1_000_000
MOST_SWEEPS = 1_000_000
MOST_EARLIER_WORLDS = 50

Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]
EpisodeCount = Annotated[int, Field(ge=1, le=MOST_EPISODES)]
StepsPerSecond = Annotated[float, Field(ge=0.1, le=1000)]
# In order, so that one view always gives one file.
Branches = Annotated[frozenset[Branch], PlainSerializer(lambda branches: sorted(branches, key=str))]
CrowdStepCount = Annotated[int, Field(ge=0, le=MOST_STEPS)]
EpisodeColumn = Literal["number", "return", "steps", "ending"]
LearnMode = Literal["train", "drive", "given", "study"]
LearnChart = Literal["steps", "total", "return", "greedy", "error", "cumulative", "estimates", "mistakes"]
InspectorPage = Literal["equation", "outcomes", "diagram", "cell"]


class Saved:
    """A dataclass whose fields are its JSON keys."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class RolloutSettings(Saved):
    seed: Seed = 1
    episode: Count = 0  # which of the episodes that this seed gives
    start: StateKey | None = None  # in place of the world's starts
    driven: tuple[str, ...] | None = None  # the actions so far, while the user chooses them
    step: Count = 0
    speed: StepsPerSecond = 2.0
    two_beats: bool = False  # each step first shows what its action may lead to
    choosing: bool = False  # that first beat is on show
    rewound: Count = 0  # how many steps beyond `step` have been seen already
    returns: Count = 0  # how many of the returns G_t have been worked out, from the last one backwards
    see_ahead: bool = False  # the table and the timeline have the whole episode from the start
    layer: Layer = BEGINNING  # what the agent holds at `start`, and how many steps it has left


@dataclass(frozen=True)
class CrowdSettings(Saved):
    count: Annotated[int, Field(ge=1, le=MOST_AGENTS)] = 500
    seed: Seed = 1
    step: CrowdStepCount = 0
    furthest: CrowdStepCount = 0  # the timeline reaches only to the last step that has been seen
    speed: StepsPerSecond = 1.5
    followed: Annotated[int, Field(ge=0, lt=MOST_AGENTS)] | None = None  # an agent, by the number of its episode
    shows: Literal["agents", "both", "chance"] = "both"


# Results follow from the world and their settings. So a view keeps those, beside what has been typed since.


@dataclass(frozen=True)
class Sampled(Saved):
    count: EpisodeCount
    seed: Seed


@dataclass(frozen=True)
class EpisodesSettings(Saved):
    count: EpisodeCount = 10_000
    seed: Seed = 1
    discounted: bool = True
    sampled: Sampled | None = None  # what is on the charts
    shows: Literal["histogram", "mean", "list"] = "histogram"  # beside the figures; the list too, if there is room
    sorted_by: EpisodeColumn = "number"
    descending: bool = False


@dataclass(frozen=True)
class IterateSettings(Saved):
    method: Annotated[Method, by_name(Method)] = Method.VALUE_ITERATION
    in_place: bool = False
    by_cell: bool = False
    greedy: bool = False
    speed: StepsPerSecond = 4.0
    sweep: Annotated[int, Field(ge=0, le=MOST_SWEEPS)] = 0
    backups: Annotated[int, Field(ge=1)] | None = None  # those done in that sweep; `None` for all of them
    other_order_sweeps: Annotated[int, Field(ge=0, le=MOST_SWEEPS)] = 0  # they stay on the chart, to compare with


@dataclass(frozen=True)
class Swept(Saved):
    parameter: str
    begin: float
    end: float


@dataclass(frozen=True)
class VarySettings(Saved):
    parameter: str = "gamma"
    begin: float = 0.0
    end: float = 1.0
    swept: Swept | None = None  # what is on the charts
    at: float | None = None  # the value whose policy is on the canvas


@dataclass(frozen=True)
class CompareSettings(Saved):
    design_a: Annotated[AnyWorld, AS_WORLD_FILE] | None = None


def _first_learner() -> Settings:
    return Settings(algorithm_named(DEFAULT_ALGORITHM), runs=20)  # enough runs for a confidence band


@dataclass(frozen=True)
class EarlierWorld(Saved):
    """What the world was, until a learner had spent so many episodes or time steps in all."""

    world: Annotated[AnyWorld, AS_WORLD_FILE]
    until: Annotated[int, Field(ge=1, le=1_000_000_000)]
    unit: Literal["episodes", "steps"] = "episodes"

    @property
    def end(self) -> When:
        return When(self.until, in_steps=self.unit == "steps")


@dataclass(frozen=True)
class VariedSettings(Saved):
    """What a study of a learner's settings varies. Where there are no values, it takes the usual ones."""

    setting: str = "alpha"
    values: tuple[float, ...] = ()
    family: str | None = None  # a second setting, with a curve for each of its values
    family_values: tuple[float, ...] = ()
    measure: Literal["error", "total", "return", "steps", "greedy", "cumulative"] | None = None
    last: Annotated[int, Field(ge=1)] | None = None  # the episodes that count; `None` for all


@dataclass(frozen=True)
class Studied(Saved):
    learner: Annotated[Settings, AS_LEARNER]
    varied: VariedSettings = field(default_factory=VariedSettings)
    # Learners that were studied before in the same way, and stay on the chart. A family has the chart to itself.
    beside: Annotated[tuple[Annotated[Settings, AS_LEARNER], ...], Field(max_length=MOST_CURVES - 1)] = ()


EarlierWorlds = Annotated[tuple[EarlierWorld, ...], Field(max_length=MOST_EARLIER_WORLDS)]


@dataclass(frozen=True)
class LearnSettings(Saved):
    learner: Annotated[Settings, AS_LEARNER] = field(default_factory=_first_learner)
    updates: Count = 0  # how many of its first run have been watched
    curves: tuple[Annotated[Settings, AS_LEARNER], ...] = ()  # the trainings on the chart
    shows_trained: bool = False  # whether the canvas has what the last of them learned
    mode: LearnMode = "train"
    driven: tuple[str | None, ...] = ()  # the driver's actions; `None` begins the next episode
    driven_steps: Count = 0  # how many of those are on show
    driven_update: Annotated[int, Field(ge=1)] | None = None  # of those that the latest made; `None` for the last
    given: tuple[str, ...] = ()  # episodes as they are typed, one to a line
    estimator: Estimator = "batch-td"  # whose estimates from them are on the canvas
    estimates_q: bool = False
    charts: Annotated[tuple[LearnChart, ...], Field(max_length=2)] = ()  # with none, those that suit the learners
    earlier: EarlierWorlds = ()  # every run begins in these
    types_preferences: bool = False
    varied: VariedSettings = field(default_factory=VariedSettings)
    studied: Studied | None = None  # what is on the study's chart

    @property
    def shows_estimates(self) -> bool:
        """Whether the canvas has a learner's figures, in place of the exact ones."""
        if self.mode != "train":
            return self.mode != "study"
        return self.updates > 0 or (self.shows_trained and bool(self.curves)) or self.shows_preferences

    @property
    def shows_preferences(self) -> bool:
        return self.types_preferences and self.learner.algorithm.takes_preferences

    def after(self, updates: int) -> "LearnSettings":
        return replace(self, updates=updates, shows_trained=False)

    def with_learner(self, learner: Settings) -> "LearnSettings":
        """It has learned nothing yet. It goes through the same changes of the world as the trainings on the chart."""
        return replace(self.after(0), learner=learner, earlier=self.earlier if self.curves else ())

    def afresh(self) -> "LearnSettings":
        return replace(self.after(0), earlier=())


@dataclass(frozen=True)
class CheckSettings(Saved):
    """The answers themselves are students' own, and no part of a view."""

    kind: Literal["values", "q", "policy"] | None = None
    actions: tuple[str, ...] | None = None
    sweeps: Annotated[int, Field(ge=0, le=MOST_SWEEPS)] | None = None
    earns: Annotated[float, Field(ge=0, le=1)] | None = None
    tolerance: Annotated[float, Field(ge=0)] | None = None


@dataclass(frozen=True)
class ChosenAction(Saved):
    at: StateKey
    action: str


@dataclass(frozen=True)
class InspectorSettings(Saved):
    page: InspectorPage = "equation"
    choice: ChosenAction | None = None  # to explain, in place of the policy's action
    large: bool = False  # the backup diagram stands beside the world
    two_levels: bool = False
    all_actions: bool = False
    opened: Branches = frozenset()
    folded: Branches = frozenset()

    @property
    def unfolding(self) -> Unfolding:
        return Unfolding(self.two_levels, self.all_actions, self.opened, self.folded)

    def with_branch(self, branch: Branch, is_open: bool) -> "InspectorSettings":
        if is_open:
            return replace(self, opened=self.opened | {branch}, folded=self.folded - {branch})
        return replace(self, opened=self.opened - {branch}, folded=self.folded | {branch})


@dataclass(frozen=True)
class PanelSettings(Saved):
    drawer: bool = False  # the tabs' tables and charts
    # A presentation has only the world, until these are brought in.
    paints: bool = False
    notes: bool = False
    parameters: bool = False
    inspector: bool = False
    remarks: bool = False
