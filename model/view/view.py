"""Every choice of what to show, as one immutable value."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from ..basics.notation import PLAIN, Notation
from ..picture.scene import FILLS, Overlay
from ..picture.state_plot.numbering import DrawnAs
from ..world import AnyWorld, PolicyChoice
from ..world.geometry import Box
from ..world.layer import BEGINNING, Layer
from ..world.policies import StateKey
from .as_json import AS_OVERLAY_NAMES, AS_POLICY_NAME
from .settings import (
    CheckSettings,
    CompareSettings,
    CrowdSettings,
    EpisodesSettings,
    InspectorSettings,
    IterateSettings,
    LearnSettings,
    PanelSettings,
    RolloutSettings,
    Saved,
    VarySettings,
)

MOST_LAYERS = 4  # that stand side by side


class TabName(StrEnum):
    ROLLOUT = "rollout"
    CROWD = "crowd"
    EPISODES = "episodes"
    ITERATE = "iterate"
    VARY = "vary"
    COMPARE = "compare"
    LEARN = "learn"
    CHECK = "check"


@dataclass(frozen=True)
class View(Saved):
    tab: TabName = TabName.ROLLOUT
    overlays: Annotated[Overlay, AS_OVERLAY_NAMES] = Overlay.VALUES | Overlay.POLICY
    policy: Annotated[PolicyChoice, AS_POLICY_NAME] | None = None  # `None` leaves it to the world
    pinned: StateKey | None = None  # what the inspector explains
    selection: Box | None = None
    hidden: bool = False  # the answers, while a class predicts them
    revealed: frozenset[StateKey] = frozenset()  # those that have been shown since
    notation: Notation = PLAIN
    panels: PanelSettings = field(default_factory=PanelSettings)
    inspector: InspectorSettings = field(default_factory=InspectorSettings)
    rollout: RolloutSettings = field(default_factory=RolloutSettings)
    crowd: CrowdSettings = field(default_factory=CrowdSettings)
    episodes: EpisodesSettings = field(default_factory=EpisodesSettings)
    iterate: IterateSettings = field(default_factory=IterateSettings)
    vary: VarySettings = field(default_factory=VarySettings)
    compare: CompareSettings = field(default_factory=CompareSettings)
    learn: LearnSettings = field(default_factory=LearnSettings)
    check: CheckSettings = field(default_factory=CheckSettings)
    key: bool = False  # a question's right answer stands in its blanks
    layers: Annotated[tuple[Layer, ...], Field(min_length=1, max_length=MOST_LAYERS)] = (BEGINNING,)  # side by side
    current_layer: Annotated[int, Field(ge=0, lt=MOST_LAYERS)] = 0  # which of them the inspector explains
    follows_agent: bool = True  # during an episode, the layer on show is the agent's
    drawn_as: DrawnAs | None = None  # for a table of numbered states; `None` for whichever suits it

    @property
    def experiments(self) -> tuple[object, ...]:
        """What decides the results that take long work."""
        learn = self.learn
        return (self.episodes.sampled, self.vary.swept, learn.curves, learn.shows_trained, learn.earlier, learn.studied)

    @property
    def layer(self) -> Layer:
        return self.layers[self.layer_index]

    @property
    def layer_index(self) -> int:
        return min(self.current_layer, len(self.layers) - 1)

    def with_layer(self, layer: Layer) -> "View":
        """In place of the current one."""
        index = self.layer_index
        return replace(self, layers=(*self.layers[:index], layer, *self.layers[index + 1 :]))

    def with_layers(self, layers: Iterable[Layer], current: Layer) -> "View":
        layers = tuple(layers)
        return replace(self, layers=layers, current_layer=layers.index(current) if current in layers else 0)

    def hides(self, key: StateKey) -> bool:
        return self.hidden and key not in self.revealed

    def with_overlay(self, overlay: Overlay, shown: bool) -> "View":
        """Only one thing at a time can fill the cells: an overlay, or the chances under a crowd."""
        others = self.overlays & ~(FILLS if overlay & FILLS else overlay)
        if not shown:
            return replace(self, overlays=others)
        ousts_chances = overlay & FILLS and self.tab is TabName.CROWD
        crowd = replace(self.crowd, shows="agents") if ousts_chances else self.crowd
        return replace(self, overlays=others | overlay, crowd=crowd)

    def with_answers_hidden(self, hidden: bool) -> "View":
        return replace(self, hidden=hidden, revealed=frozenset())

    def for_an_unsolved_world(self) -> "View":
        """Without all that shows a solution, or would set off work on one."""
        panels = PanelSettings(paints=self.panels.paints, parameters=self.panels.parameters)
        return View(policy=self.policy, key=self.key, notation=self.notation, drawn_as=self.drawn_as, panels=panels)

    def revealing(self, key: StateKey) -> "View":
        return replace(self, revealed=self.revealed | {key}) if self.hides(key) else self

    def selecting(self, pinned: StateKey | None, selection: Box | None = None) -> "View":
        """Pin the inspector to a state. On a grid, that also selects its cell or a box around it."""
        if selection is None and isinstance(pinned, tuple):
            selection = Box.between(pinned, pinned)
        return replace(self, pinned=pinned, selection=selection)

    def fitted_to(self, world: AnyWorld) -> "View":
        """With the world's chosen policy, and with nothing selected or held that the world does not have."""
        view = self if self.policy == world.policy else replace(self, policy=world.policy)
        layers = tuple(layer.fitted_to(world) for layer in self.layers)
        if layers != self.layers:  # those that have become the same need not stand side by side
            view = view.with_layers(dict.fromkeys(layers), layers[self.layer_index])
        pointed_at: list[StateKey] = [] if self.pinned is None else [self.pinned]
        if box := self.selection:
            pointed_at += [(box.top, box.left), (box.bottom, box.right)]
        return view if all(world.contains(key) for key in pointed_at) else view.selecting(None)
