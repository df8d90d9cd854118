"""Everything that a picture shows, as immutable data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from functools import cached_property

import numpy as np

from ..analysis.figures import Figures
from ..analysis.study import Loss, Study
from ..basics.arrays import Bools, Floats, Ints, Letters
from ..basics.notation import PLAIN, Notation, Symbol
from ..basics.numbers import decimals_apart, shared_decimals
from ..mdp import Problem
from ..mdp.states import NO_LAYER
from ..sampling import Episode
from ..world import AnyWorld, PolicyKind, Position, TableWorld, World, as_grid, as_table_world
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .asked import Asked
from .colours import Scale, Theme
from .crowd.moment import CrowdMoment
from .learner.at_work import AtWork
from .state_plot.numbering import DrawnAs


class Overlay(Flag):
    VALUES = auto()
    POLICY = auto()
    Q = auto()
    REWARDS = auto()
    VISITS = auto()
    LOSS = auto()


_MOST_EXTRA_DECIMALS = 3  # a cell has no room for more, which the inspector has
_RANDOM = (PolicyKind.UNIFORM, PolicyKind.EPSILON_GREEDY, PolicyKind.SOFTMAX)
FILLS = Overlay.VALUES | Overlay.Q | Overlay.VISITS | Overlay.LOSS


class Measure(Enum):
    """What the numbers on a colour scale are."""

    STATE_VALUE = auto()
    ACTION_VALUE = auto()
    VISITS = auto()
    LOSS = auto()


@dataclass(frozen=True, eq=False)
class Shading:
    """The numbers that fill the cells, by state."""

    title: str  # empty for values and Q, which go by their symbols
    measure: Measure
    numbers: Floats
    scale: Scale
    decimals: int

    @property
    def sign(self) -> int:
        return _sign_of(self.measure)

    @cached_property
    def shades(self) -> Letters:
        return self.scale.shades(self.sign * self.numbers)

    def sharing_scale_with(self, other: "Shading | None") -> "Shading":
        """On a scale wide enough for both, if both measure the same thing."""
        if other is None or other.measure is not self.measure:
            return self
        ends = np.array([self.scale.low, self.scale.high, other.scale.low, other.scale.high])
        return replace(self, scale=Scale.of(ends))


def _sign_of(measure: Measure) -> int:
    """More loss is worse, so it takes the colour of negative values."""
    return -1 if measure is Measure.LOSS else 1


def shading_for(
    figures: Figures, overlays: Overlay, visits: Floats | None = None, loss: Loss | None = None
) -> Shading | None:
    mdp, values = figures.problem.mdp, figures.values
    if Overlay.Q in overlays:
        return shading_of("", Measure.ACTION_VALUE, values, figures.q[mdp.offered])
    if Overlay.VISITS in overlays and visits is not None and len(visits) == mdp.size:
        return shading_of("visits", Measure.VISITS, visits, visits[mdp.acting])
    if Overlay.LOSS in overlays and loss:
        return shading_of("loss", Measure.LOSS, loss.by_state, loss.by_state[mdp.acting])
    if overlays & FILLS:
        return shading_of("", Measure.STATE_VALUE, values, values[mdp.acting])
    return None


def shading_of(title: str, measure: Measure, numbers: Floats, on_show: Floats) -> Shading:
    """With the scale and the decimals that suit the numbers `on_show`. Hidden ones are NaN, and do not count."""
    scale = Scale.of(_sign_of(measure) * on_show)
    # The first few nearly always settle it, which saves a pass over a million states.
    whole = _all_whole(on_show[:50]) and _all_whole(on_show)
    decimals = 0 if whole else shared_decimals(np.array([scale.low, scale.high]))
    return Shading(title, measure, numbers, scale, decimals)


def _all_whole(numbers: Floats) -> bool:
    return np.allclose(numbers, numbers.round(), rtol=1e-12, atol=0, equal_nan=True)


@dataclass(frozen=True, eq=False)
class Marks:
    """States to point out."""

    mistakes: Bools | None = None  # states × actions
    lit: Bools | None = None
    current: int | None = None  # being backed up
    read: frozenset[int] = frozenset()  # by that backup
    loop: Ints | None = None
    greedy: Floats | None = None  # a policy to draw in place of the figures' own
    dead: Bools | None = None  # dead ends of a box puzzle
    learner: AtWork | None = None  # while one is watched
    earlier: Mapping[int, Floats] = field(default_factory=dict)  # the values after some earlier sweeps, for a plot

    @classmethod
    def of(cls, study: Study | None, overlays: Overlay, lit: Bools | None = None) -> "Marks":
        if study is None:
            return cls()
        reach, problem = study.reach, study.problem
        dead = problem.mdp.acting & ~reach.hopeful if problem.states.boxes(None) else None
        # A policy that is random by design errs nearly everywhere, and marks would only be clutter.
        # With no numbers on show, they would tell a class what it has yet to find.
        is_telling = study.world.policy.kind not in _RANDOM and Overlay.POLICY in overlays and overlays & FILLS
        marked = study.loss and (Overlay.LOSS in overlays or is_telling)
        return cls(
            study.loss.mistakes if study.loss and marked else None,
            lit,
            loop=reach.loop if reach.farms else None,
            dead=dead,
        )


@dataclass(frozen=True, eq=False)
class Playhead:
    """A moment of an episode: `phase` of the way through step number `step`, counted from 1."""

    problem: Problem
    episode: Episode
    step: int = 0
    phase: float = 1.0
    choosing: bool = False  # the next action is chosen, and what may come of it is on show
    rewound: int = 0  # how many steps beyond this one have been seen already
    returns: int = 0  # how many of the returns G_t have been worked out, from the last one backwards

    @property
    def has_begun(self) -> bool:
        return self.step > 0 or self.choosing

    @property
    def at_end(self) -> bool:
        return self.step == len(self.episode)

    @property
    def working_on(self) -> int | None:
        """The t whose return has just been worked out."""
        return self.step - self.returns if self.at_end and self.returns else None

    @property
    def state(self) -> int:
        """Where the step leads, once it is half done."""
        return self.state_after(self.step - (self.phase < 0.5))

    @property
    def state_in_hand(self) -> int:
        """The agent's, or the one whose return is being worked out."""
        return self.state if self.working_on is None else self.state_after(self.working_on)

    def state_after(self, steps: int) -> int:
        """After an exit, the state that was left."""
        state = int(self.episode.states[steps])
        return state if state < self.problem.mdp.size else int(self.episode.states[steps - 1])


@dataclass(frozen=True)
class Panes:
    """Layers that stand side by side."""

    layers: tuple[Layer, ...]  # as they were chosen
    current: (
        int  # the pane that the controls change. It shows the scene's own layer, which may have followed the agent.
    )
    differing: int | None = None  # how many places are lit because their best action differs
    pinned: StateKey | None = None  # for an exported picture to mark in each


@dataclass(frozen=True, eq=False)
class Scene:
    world: AnyWorld
    theme: Theme
    overlays: Overlay = Overlay(0)  # noqa: RUF009 - a flag is immutable
    figures: Figures | None = None
    shading: Shading | None = None
    marks: Marks = field(default_factory=Marks)
    near: int | None = None  # see `States.layout`
    layer: Layer = BEGINNING  # that of `near`. It says what has been taken even where there are no figures.
    faded: bool = False  # the figures are being worked out again
    revealed: frozenset[StateKey] | None = None  # with a set, the figures of other states are hidden
    boxes: tuple[Position, ...] | None = None  # where a puzzle's boxes stand, if there are no figures to say
    to_fill_in: bool = False  # students will write the numbers, so their room is kept clear
    notation: Notation = PLAIN
    crowd: CrowdMoment | None = None  # the cells make room for it; it moves, so it is drawn apart from them
    asked: Asked | None = None  # a question's blanks, which stand in place of figures
    drawn_as: DrawnAs | None = None  # for a table of numbered states; `None` for whichever suits it
    panes: Panes | None = None
    is_a_pane: bool = False  # then the legend is drawn apart, once for all
    title: str = ""  # stands over the world

    @classmethod
    def of(
        cls,
        study: Study,
        theme: Theme,
        overlays: Overlay,
        lit: Bools | None = None,
        revealed: frozenset[StateKey] | None = None,
    ) -> "Scene":
        shading = shading_for(study.figures, overlays, loss=study.loss)
        return cls(
            study.world,
            theme,
            overlays,
            study.figures,
            shading,
            Marks.of(study, overlays, lit) if revealed is None else Marks(),
            revealed=revealed,
        )

    def on_layer(self, layer: Layer) -> "Scene":
        return replace(self, layer=layer, near=self.problem.states.near(layer) if self.problem else None)

    def on_layer_of(self, state: int) -> "Scene":
        """With the boxes as they stand in that state, too."""
        return replace(self, layer=self.problem.states.layer(state), near=state) if self.problem else self

    @property
    def pane_index(self) -> int:
        return self.panes.current if self.panes else 0

    @property
    def can_occur(self) -> bool:
        """Whether the agent is ever on this layer."""
        return self.near != NO_LAYER

    @property
    def figures_go_by_layer(self) -> bool:
        """Those of a learner that sees only its cell do not, and nor do a notebook's own."""
        return self.problem is not None and not self.problem.states.is_seen_by_place

    @property
    def shows_chances(self) -> bool:
        return self.crowd is not None and self.crowd.shows_chances

    @property
    def has_legend(self) -> bool:
        return (self.shading is not None or self.shows_chances) and not self.is_a_pane

    @property
    def grid(self) -> World | None:
        return as_grid(self.world)

    @property
    def table(self) -> TableWorld | None:
        return as_table_world(self.world)

    @property
    def problem(self) -> Problem | None:
        return self.figures.problem if self.figures else None

    @property
    def drawn_problem(self) -> Problem | None:
        """A question's picture has one, though it has no figures."""
        return self.asked.problem if self.asked else self.problem

    @property
    def decimals(self) -> int:
        """Of the numbers that fill the cells. The notation chooses those of values, and not of counts or chances."""
        assert self.shading
        is_value = self.shading.measure in (Measure.STATE_VALUE, Measure.ACTION_VALUE, Measure.LOSS)
        return self.notation.decimals_or(self.shading.decimals) if is_value else self.shading.decimals

    @property
    def legend_title(self) -> Symbol:
        assert self.shading
        mark = self.figures.subscript if self.figures else ""
        symbols = {Measure.STATE_VALUE: self.notation.v(mark), Measure.ACTION_VALUE: self.notation.q(mark)}
        return symbols.get(self.shading.measure, Symbol(self.shading.title))

    def q_decimals(self, qs: Sequence[float], best: Sequence[bool]) -> list[int]:
        """For each Q of one state. Those that the chosen decimals would show as a tie with the best get more."""
        decimals = self.decimals
        if self.notation.decimals is None:
            return [decimals] * len(qs)
        winner = min((q for q, is_best in zip(qs, best, strict=True) if is_best), default=math.nan)
        alike = [round(q, decimals) == round(winner, decimals) for q in qs]
        rivals = [q for q, is_alike, is_best in zip(qs, alike, best, strict=True) if is_alike and not is_best]
        more = decimals_apart(winner, max(rivals), decimals, decimals + _MOST_EXTRA_DECIMALS) if rivals else decimals
        return [more if is_alike else decimals for is_alike in alike]

    @cached_property
    def layout(self) -> Ints:
        assert self.problem
        return shown_states(self.problem, self.near, self.revealed)


def shown_states(problem: Problem, near: int | None, revealed: frozenset[StateKey] | None) -> Ints:
    """The state at each place whose figures may be shown, or −1."""
    layout = problem.states.layout(near)
    if revealed is None:
        return layout
    shown = np.full(layout.shape, -1)
    places = [place for key in revealed if (place := problem.states.place(key)) >= 0]
    shown.flat[places] = layout.flat[places]
    return shown
