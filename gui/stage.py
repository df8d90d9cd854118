"""Keeps the `Display` up to date for the canvas and the panels, and knows where the pointer is."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QKeyEvent

from ..model.analysis.study import Study
from ..model.picture.crowd.moment import CrowdMoment
from ..model.picture.scene import Playhead, Scene
from ..model.picture.side_by_side import pane_scenes
from ..model.view.display import Display, ShadingCache
from ..model.view.showing import Showing
from ..model.view.view import View
from ..model.view.watched import TABS_THAT_FOLLOW
from ..model.world.geometry import Box
from ..model.world.policies import StateKey
from .assignment.answering import Answering
from .document import Document
from .live_solver import LiveSolver
from .styling import Styling
from .view_state import ViewState
from .watching.watcher import Watcher

Picker = Callable[[StateKey | None], None]  # takes the next click, or `None` for Escape


class Stage(QObject):
    changed = Signal()  # the display
    moved = Signal()  # only the agent, or the crowd
    presented = Signal()  # anything that the current tab asks for
    agent_clicked = Signal(int)  # one of the crowd, by its number
    wanted = Signal()  # the canvas should take the keyboard
    focused = Signal()  # the hovered, pinned or selected cells

    def __init__(
        self,
        parent: QObject,
        document: Document,
        solver: LiveSolver,
        styling: Styling,
        view: ViewState,
        answering: Answering,
    ) -> None:
        super().__init__(parent)
        self._document, self._solver, self._styling, self._view = document, solver, styling, view
        self._answering = answering
        self.hovered: StateKey | None = None
        self._pointed_pane: int | None = None
        self.picker: Picker | None = None
        self.driver: Callable[[QKeyEvent], bool] | None = None  # is offered the canvas's keys first
        self._showing = Showing()
        self._shadings = ShadingCache()
        self._watcher: Watcher | None = None
        self._display: Display | None = None
        self._near: int | None = None  # the state that was followed when the display was made
        document.replaced.connect(self._start_over)
        document.changed.connect(self._follow_world)
        document.lesson_changed.connect(self._follow_lesson)
        solver.changed.connect(self._redraw)
        answering.changed.connect(self._redraw)
        styling.changed.connect(self._redraw)
        view.changed.connect(self._follow_view)

    @property
    def display(self) -> Display:
        if self._display is None and (unsolved := self._answering.scene):
            view, theme = self._view.value.with_answers_hidden(False), self._styling.theme
            self._display, self._near = Display(self._document.world, None, view, theme=theme, unsolved=unsolved), None
        elif self._display is None:
            solver, world, theme = self._solver, self._document.world, self._styling.theme
            self._display = Display(
                world,
                self.study,
                self._view.value,
                replace(self._showing, preview=self._watched.preview) if self._watched else self._showing,
                theme,
                solver.overdue,
                solver.hints,
                self._shadings,
                is_a_slide=self._document.lesson is not None,
            )
            self._near = self._display.followed_state(self._showing)
        return self._display

    @property
    def study(self) -> Study | None:
        """Of the policy on show."""
        watched = self._watched
        return watched.version.study if watched and watched.version else self._solver.study

    @property
    def shows_watched_file(self) -> bool:
        return self._watched is not None

    @property
    def scene(self) -> Scene:
        return self.display.scene

    @property
    def showing(self) -> Showing:
        return self._showing

    @property
    def playhead(self) -> Playhead | None:
        return self._showing.playhead

    @property
    def crowd(self) -> CrowdMoment | None:
        return self._showing.crowd

    @property
    def still(self) -> Display:
        """For a picture. `display` is kept while the crowd moves, and so has an earlier moment of it."""
        return self.display.with_crowd(self.crowd)

    @property
    def near(self) -> int | None:
        """The state that the agent is in, or that is being backed up."""
        return self.display.state_in_focus(self._showing)

    @property
    def pinned(self) -> StateKey | None:
        return self._view.value.pinned

    @property
    def selection(self) -> Box | None:
        return self._view.value.selection

    @property
    def revealed(self) -> frozenset[StateKey] | None:
        return self.scene.revealed

    def hides(self, key: StateKey) -> bool:
        return self._view.value.hides(key)

    def lay_over(self, watcher: Watcher) -> None:
        """Its figures take the place of the exact ones, in the tabs that follow its policy."""
        self._watcher = watcher
        watcher.changed.connect(self._redraw)

    def present(self, showing: Showing) -> None:
        """Show what the current tab asks for."""
        showing = Showing() if self._document.withholds else showing
        before, self._showing = self._showing, showing.fitted_to(self._document.world)
        if not self._showing.differs_only_in_what_moves(before):
            self._redraw()
        elif self._layer_has_changed():
            self._change_layers()
        if self._showing.playhead is not before.playhead or self._showing.crowd is not before.crowd:
            self.moved.emit()
        self.presented.emit()

    def pick(self, picker: Picker | None) -> None:
        self.picker = picker
        if picker:
            self.wanted.emit()

    def click(self, key: StateKey | None) -> bool:
        """Offer a click to whatever is waiting for one, or reveal a hidden answer. True if it was taken."""
        if picker := self.picker:
            self.picker = None
            self._document.noticed.emit("")  # the prompt has been answered
            picker(key)
            return True
        if key is not None:
            self._view.set(self._view.value.revealing(key))
        return False

    def click_agent(self, number: int | None) -> bool:
        """Offer the agent under a click, if there is one, to the tab whose crowd it is in. True if it was taken."""
        if number is None or self.picker:
            return False
        self.agent_clicked.emit(number)
        return True

    def hover(self, key: StateKey | None, pane: int | None = None) -> None:
        pane = self._pointed_pane if key is None else pane  # what was last pointed at stays in the inspector
        if (key, pane) != (self.hovered, self._pointed_pane):
            self.hovered, self._pointed_pane = key, pane
            self.focused.emit()

    def choose_pane(self, pane: int) -> None:
        self._view.change(current_layer=pane)

    @property
    def inspected(self) -> Scene:
        """Of the layers side by side, the one that was pointed at; unless something is pinned or followed."""
        scene, pane = self.scene, self._pointed_pane
        is_pointing = self.pinned is None and (self.hovered is not None or self._near is None)
        if not (scene.panes and is_pointing and scene.marks.current is None) or pane is None:
            return scene
        return pane_scenes(scene)[min(pane, len(scene.panes.layers) - 1)]

    def select(self, pinned: StateKey | None, selection: Box | None = None) -> None:
        self._view.set(self._view.value.selecting(pinned, selection))

    @property
    def _watched(self) -> Watcher | None:
        watcher = self._watcher
        if not (watcher and watcher.version and self._solver.study and self._view.value.tab in TABS_THAT_FOLLOW):
            return None
        return watcher if watcher.version.study.world.same_states(self._document.world) else None

    def _layer_has_changed(self) -> bool:
        """The agent has taken something, used up a step or pushed a box; or has begun or ceased to be followed."""
        problem = self._display and self._display.scene.problem
        if not (self._display and problem and problem.world.remembers):
            return False
        followed = self._display.followed_state(self._showing)
        return (followed is None) != (self._near is None) or not problem.states.alike(self._near, followed)

    def _change_layers(self) -> None:
        if self._display:
            self._display = self._display.on_other_layers(self._view.value, self._showing)
            self._near = self._display.followed_state(self._showing)
        self.changed.emit()

    @Slot(object)
    def _follow_view(self, before: View) -> None:
        now = self._view.value
        drawn = attrgetter(
            "tab", "overlays", "hidden", "revealed", "notation", "drawn_as", "crowd.shows", "panels.remarks"
        )
        layers = attrgetter("layers", "layer_index", "follows_agent")
        if drawn(now) != drawn(before):
            self._redraw()
        elif layers(now) != layers(before):
            self._pointed_pane = None
            self._change_layers()
        if (now.pinned, now.selection) != (before.pinned, before.selection):
            self.focused.emit()

    @Slot()
    def _follow_lesson(self) -> None:
        if self._display and self._display.is_a_slide != (self._document.lesson is not None):
            self._redraw()

    @Slot()
    def _start_over(self) -> None:
        self._showing, self._display = Showing(), None
        self.hovered = self.picker = None
        self.focused.emit()

    @Slot()
    def _follow_world(self) -> None:
        world = self._document.world
        self._showing = self._showing.fitted_to(world)
        if self.hovered is not None and not world.contains(self.hovered):
            self.hover(None)
        self._redraw()

    @Slot()
    def _redraw(self) -> None:
        self._display = None
        self.changed.emit()
