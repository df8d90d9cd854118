"""What each choice of a layer does to the view. The bar, the menu and the inspector all choose through this."""

from dataclasses import replace

from PySide6.QtCore import QObject, Slot

from ...model.picture.scene import Scene
from ...model.view.layering import one_more, with_time_for_it, worth_comparing
from ...model.view.view import MOST_LAYERS, View
from ...model.world.layer import Layer, has_layers
from ..document import Document
from ..stage import Stage
from ..view_state import ViewState


class LayerChoice(QObject):
    def __init__(self, parent: QObject, document: Document, view: ViewState, stage: Stage) -> None:
        super().__init__(parent)
        self._document, self._view, self._stage = document, view, stage
        self._left_at: int | None = None  # the agent's state when a choice took the view off it
        self._suggested: tuple[View, Layer] | None = None  # the panes as they opened, and the one layer before them
        stage.moved.connect(self._follow_again)
        for signal in (document.replaced, view.restored):
            signal.connect(self._forget_suggestion)

    @property
    def is_offered(self) -> bool:
        return has_layers(self._document.world) and not self._document.withholds

    @property
    def can_choose(self) -> bool:
        """A backup or an update that is being made keeps its own layer in sight."""
        stage = self._stage
        return self.is_offered and (
            self.agents_state is not None or stage.display.followed_state(stage.showing) is None
        )

    @property
    def can_stand_side_by_side(self) -> bool:
        showing = self._stage.showing
        return self.is_offered and not (showing.crowd or showing.design_a)

    @property
    def is_side_by_side(self) -> bool:
        return len(self._view.value.layers) > 1 and self.can_stand_side_by_side

    @property
    def can_add(self) -> bool:
        return self.is_side_by_side and len(self._view.value.layers) < MOST_LAYERS

    @property
    def agents_state(self) -> int | None:
        return self._stage.display.agents_state(self._stage.showing)

    @property
    def shown(self) -> Layer:
        return self._scene.layer

    def show(self, layer: Layer, pane: int | None = None) -> None:
        """Choosing in the middle of an episode leaves the agent, until its next step."""
        view, state = self._on_pane(pane), self.agents_state
        if state is not None and view.follows_agent:
            self._left_at, view = state, replace(view, follows_agent=False)
        self._view.set(view.with_layer(layer.fitted_to(self._document.world)))

    def hold(self, layer: Layer) -> None:
        """For a change of what is held, which may take more steps than have been used."""
        problem = self._scene.problem
        self.show(with_time_for_it(layer, problem.states) if problem else layer)

    def add_steps(self, more: int) -> None:
        if (steps := self.shown.steps_in(self._document.world)) is not None:
            self.show(replace(self.shown, steps_left=max(steps + more, 1)))

    def set_following(self, follows: bool) -> None:
        self._left_at = None
        self._view.change(follows_agent=follows)

    def set_side_by_side(self, is_wanted: bool) -> None:
        view = self._on_pane(None)
        if is_wanted:
            layers = worth_comparing(self._scene.on_layer(view.layer), view.pinned)
            self._view.set(view.with_layers(layers or [view.layer], view.layer))
            self._suggested = (self._view.value, view.layer)
        else:
            layer = self._layer_to_keep(view).fitted_to(self._document.world)
            self._view.set(view.with_layers([layer], layer))

    def add_pane(self) -> None:
        view = self._view.value
        layers = (*view.layers, one_more(self._scene, view.pinned, view.layers).fitted_to(self._document.world))
        self._view.change(layers=layers, current_layer=len(layers) - 1)

    def remove_pane(self) -> None:
        layers, index = self._view.value.layers, self._scene.pane_index
        self._view.change(layers=layers[:index] + layers[index + 1 :], current_layer=max(index - 1, 0))

    def next_pane(self) -> None:
        self._stage.choose_pane((self._view.value.layer_index + 1) % len(self._view.value.layers))

    @property
    def _scene(self) -> Scene:
        return self._stage.scene

    def _layer_to_keep(self, view: View) -> Layer:
        """Panes may open on other layers than the user's. Unless one has been chosen since, closing them goes back."""
        if self._suggested:
            (opened, before), now = self._suggested, self._view.value
            if (now.layers, now.layer_index) == (opened.layers, opened.layer_index):
                return before
        return view.layer

    def _on_pane(self, pane: int | None) -> View:
        """By default the one that the bar speaks of, which is the agent's while it is followed."""
        view, panes = self._view.value, self._scene.panes
        return replace(view, current_layer=panes.current if pane is None else pane) if panes else view

    @Slot()
    def _follow_again(self) -> None:
        if self._left_at is not None and self.agents_state != self._left_at:
            self.set_following(True)

    @Slot()
    def _forget_suggestion(self) -> None:
        self._suggested = None
