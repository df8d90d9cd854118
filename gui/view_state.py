"""Holds the `View`. Widgets change it here, and follow it from here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal, Slot

from ..model.view.layering import after_edits
from ..model.view.view import View
from ..model.world import Position
from ..model.world.layer import BEGINNING
from .document import Document
from .live_solver import LiveSolver

Settings = TypeVar("Settings")


class ViewState(QObject):
    changed = Signal(object)  # the view as it was before
    restored = Signal()  # a whole view has been put back, and its world is solved

    def __init__(self, parent: QObject, document: Document, solver: LiveSolver) -> None:
        super().__init__(parent)
        self._document, self._solver = document, solver
        self.value = View().fitted_to(document.world)
        self._awaited: View | None = None
        self._before_edits: View | None = None  # until layers are chosen again
        solver.solved.connect(self._follow_states)
        solver.changed.connect(self._put_back_if_unsolvable)
        document.replaced.connect(self._start_over)
        document.changed.connect(self._follow_world)
        document.coins_moved.connect(self._follow_coins)

    def set(self, view: View) -> None:
        if view.layers != self.value.layers:
            self._before_edits = None
        self._take(view)

    def _take(self, view: View) -> None:
        if view != self.value:
            before, self.value = self.value, view
            self.changed.emit(before)

    def change(self, **fields: Any) -> None:
        self.set(replace(self.value, **fields))

    @property
    def heading_for(self) -> View:
        """The view, or the one that will be put back as soon as the world is solved."""
        return self._awaited or self.value

    def restore(self, view: View) -> None:
        """Show the present world as a saved view has it. Its policy is chosen like any other, and can be undone."""
        if view.policy:
            self._document.attempt("choose policy", policy=view.policy)
        self._awaited = view
        # Tabs start again when a world is solved, so the step and the sweep wait until then.
        if not (self._solver.trouble or self._solver.current):
            self.change(hidden=view.hidden, revealed=view.revealed, overlays=view.overlays, panels=view.panels)
        self._solver.when_solved(self._put_back)
        self._put_back_if_unsolvable()

    def step_to(self, view: View) -> None:
        """To a view that differs in little. Experiments are run again only if they must be."""
        if self._awaited or self._solver.current is None or view.experiments != self.value.experiments:
            self.restore(view)
        else:
            self._before_edits = None
            self.set(view.fitted_to(self._document.world))

    def _put_back(self, _: object = None) -> None:
        view, self._awaited = self._awaited, None
        if view:
            self._before_edits = None
            self.set(view.fitted_to(self._document.world))
            self.restored.emit()

    @Slot()
    def _put_back_if_unsolvable(self) -> None:
        if self._solver.trouble or self._document.withholds:
            self._put_back()

    @Slot()
    def _start_over(self) -> None:
        self._awaited = self._before_edits = None
        view = self.value.selecting(None).with_layers([BEGINNING], BEGINNING)
        self.set(view.with_answers_hidden(view.hidden))

    @Slot()
    def _follow_world(self) -> None:
        self._before_edits = self._before_edits or self.value
        self._take(self.value.fitted_to(self._document.world))
        self._follow_states()  # a small world is solved already

    @Slot(object)
    def _follow_coins(self, moves: Mapping[Position, Position]) -> None:
        """Those that were shown as taken go along with the map, and come back with it at Undo."""
        if chosen := self._before_edits:
            layers = tuple(
                replace(layer, coins=tuple(moves[at] for at in layer.coins if at in moves)) for layer in chosen.layers
            )
            self._before_edits = replace(chosen, layers=layers)
            index = self.value.current_layer if len(layers) == len(self.value.layers) else chosen.current_layer
            self._take(replace(self.value, layers=layers, current_layer=index).fitted_to(self._document.world))
            self._follow_states()

    @Slot()
    def _follow_states(self) -> None:
        """Only once an edit is solved is it known which layers can occur."""
        study, chosen = self._solver.current, self._before_edits
        if study and chosen and chosen.layers != (BEGINNING,) and not self._awaited:
            self._take(after_edits(self.value, chosen, study.problem.states))


class ViewPart(Generic[Settings]):
    """One field of the view, such as a tab's settings: all that its owner may change."""

    def __init__(self, state: ViewState, name: str) -> None:
        self._state, self._name = state, name
        self._seen = self.value
        self._watchers: list[tuple[tuple[str, ...], Callable[[], object]]] = []
        state.changed.connect(lambda _: self._tell_watchers())

    @property
    def value(self) -> Settings:
        settings: Settings = getattr(self._state.value, self._name)
        return settings

    def change(self, **fields: Any) -> None:
        self.set(replace(self.value, **fields))  # type: ignore[type-var]

    def set(self, settings: Settings) -> None:
        self._state.change(**{self._name: settings})

    def watch(self, follow: Callable[[], object], *fields: str) -> None:
        """Call `follow` when any of these fields has changed, whoever changed it."""
        self._watchers.append((fields, follow))

    def _tell_watchers(self) -> None:
        before, self._seen = self._seen, self.value
        now = self._seen
        if now is not before:
            for fields, follow in self._watchers:
                if any(getattr(before, name) != getattr(now, name) for name in fields):
                    follow()
