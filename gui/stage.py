"""What is on show, as opposed to what is in the world: overlays, the focus, and what the tabs put on the canvas."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QKeyEvent

from ..model.analysis.figures import Figures
from ..model.analysis.study import Study
from ..model.basics.arrays import Bools, Floats
from ..model.picture.colours import Scale
from ..model.picture.scene import FILLS, Marks, Overlay, Playhead, Scene, Shading, shading_for
from ..model.world.geometry import Box
from ..model.world.policies import StateKey
from .document import Document
from .live import Live
from .look import Look


@dataclass(frozen=True, eq=False)
class Preview:
    """Figures that a tab shows in place of the live ones."""

    figures: Figures
    caption: str
    marks: Marks = field(default_factory=Marks)
    overlays: Overlay | None = None  # those that suit the figures, in place of the user's
    hint: Callable[[int], str] | None = None  # what the inspector says of a state


class Stage(QObject):
    changed = Signal()  # the scene
    moved = Signal()  # only the agent
    wanted = Signal()  # the canvas should take the keyboard
    focused = Signal()  # the hovered, pinned or selected cells

    def __init__(self, parent: QObject, document: Document, live: Live, look: Look) -> None:
        super().__init__(parent)
        self._document, self._live, self._look = document, live, look
        self.overlays = Overlay.VALUES | Overlay.POLICY
        self.preview: Preview | None = None
        self.visits: Floats | None = None  # the mean for an episode, by state
        self.revealed: frozenset[StateKey] | None = None  # `None` unless answers are hidden
        self.playhead: Playhead | None = None
        self.hovered: StateKey | None = None
        self.pinned: StateKey | None = None
        self.selection: Box | None = None
        self.picker: Callable[[StateKey | None], None] | None = None  # takes the next click, or `None` for Escape
        self.driver: Callable[[QKeyEvent], bool] | None = None  # is offered the canvas's keys first
        self._lit: tuple[Bools | None, object] = (None, None)
        self._beside: Shading | None = None
        self._scene: Scene | None = None
        self._shading: tuple[tuple[object, ...], Shading | None] = ((), None)
        document.replaced.connect(self._start_over)
        document.changed.connect(self._follow_world)
        live.changed.connect(self._redraw)
        look.changed.connect(self._redraw)

    @property
    def figures(self) -> Figures | None:
        study = self._live.study
        return self.preview.figures if self.preview else study.figures if study else None

    @property
    def overlays_on_show(self) -> Overlay:
        if self.preview and self.preview.overlays is not None:
            return self.preview.overlays | self.overlays & Overlay.REWARDS
        return self.overlays

    @property
    def scene(self) -> Scene:
        self._scene = self._scene or self.compose(self.overlays_on_show, self.preview)
        return self._scene

    @property
    def near(self) -> int | None:
        """The state whose boxes the canvas shows, in a world that has boxes."""
        if self.preview:
            return self.preview.marks.current
        head, figures = self.playhead, self.figures
        return head.state if head and figures and head.problem.mdp is figures.problem.mdp else None

    def hides(self, key: StateKey) -> bool:
        return self.revealed is not None and key not in self.revealed

    def set_overlay(self, overlay: Overlay, shown: bool) -> None:
        """Only one overlay at a time can fill the cells."""
        others = self.overlays & ~(FILLS if shown and overlay & FILLS else overlay)
        self.overlays = others | overlay if shown else others
        self._redraw()

    def show(self, preview: Preview | None) -> None:
        if preview is not self.preview:
            self.preview = preview
            self._redraw()

    def light(self, states: Bools | None, owner: object) -> None:
        """Point out some states of the live study. Only who lit them can put them out."""
        if states is not None or owner is self._lit[1]:
            self._lit = (states, None if states is None else owner)
            self._redraw()

    def share_scale(self, other: Shading | None) -> None:
        """Widen the colour scale to that of another picture, so that one colour means one number in both."""
        if other or self._beside:
            self._beside = other
            self._redraw()

    def set_visits(self, visits: Floats | None) -> None:
        self.visits = visits
        self._redraw()

    def hide_answers(self, hidden: bool) -> None:
        self.revealed = frozenset() if hidden else None
        self._redraw()

    def pick(self, picker: Callable[[StateKey | None], None]) -> None:
        self.picker = picker
        self.wanted.emit()

    def click(self, key: StateKey | None) -> bool:
        """Offer a click to whatever is waiting for one, or reveal a hidden answer. True if it was taken."""
        if picker := self.picker:
            self.picker = None
            self._document.noticed.emit("")  # the prompt has been answered
            picker(key)
            return True
        if key is not None and self.revealed is not None and key not in self.revealed:
            self.revealed |= {key}
            self._redraw()
        return False

    def play(self, playhead: Playhead | None) -> None:
        self.playhead = playhead
        if (
            self._scene
            and self._scene.figures
            and not self._scene.figures.problem.states.alike(self._scene.near, self.near)
        ):
            self._redraw()
        self.moved.emit()

    def hover(self, key: StateKey | None) -> None:
        if key != self.hovered:
            self.hovered = key
            self.focused.emit()

    def select(self, pinned: StateKey | None, selection: Box | None = None) -> None:
        """Pin the inspector to a state. On a grid, that also selects its cell or a box around it."""
        self.pinned = pinned
        self.selection = selection or (Box.between(pinned, pinned) if isinstance(pinned, tuple) else None)
        self.focused.emit()

    @Slot()
    def _start_over(self) -> None:
        self.preview = self.visits = self.playhead = self.hovered = self.picker = None
        self.revealed = None if self.revealed is None else frozenset()
        self.select(None)

    @Slot()
    def _follow_world(self) -> None:
        world = self._document.world
        if self.preview and not self.preview.figures.problem.world.same_states(world):
            self.preview = None
        if self.playhead and not self.playhead.problem.world.same_states(world):
            self.playhead = None
        if self.hovered is not None and not world.contains(self.hovered):
            self.hover(None)
        grid = self._document.grid
        kept = self.selection and grid and self.selection.within(grid.shape)
        if self.pinned is not None and (not world.contains(self.pinned) or kept != self.selection):
            self.select(None)
        self._redraw()

    @Slot()
    def _redraw(self) -> None:
        self._scene = None
        self.changed.emit()

    def _lit_for(self, study: Study | None) -> Bools | None:
        lit = self._lit[0]
        return lit if study and lit is not None and len(lit) == study.problem.mdp.size else None

    def compose(self, overlays: Overlay, preview: Preview | None) -> Scene:
        study = self._live.study
        figures = preview.figures if preview else study.figures if study else None
        loss = study.loss if study and not preview else None
        if preview and overlays & (Overlay.VISITS | Overlay.LOSS):  # those belong to the live policy
            overlays = overlays & ~FILLS | Overlay.VALUES
        marks = preview.marks if preview else Marks.of(study, overlays, self._lit_for(study))
        inputs = (figures, overlays & FILLS, self.visits, loss, self._beside)
        if list(map(id, inputs)) != list(map(id, self._shading[0])):
            shading, other = shading_for(figures, overlays, self.visits, loss) if figures else None, self._beside
            if shading and other and shading.title[0] == other.title[0]:
                ends = np.array([shading.scale.low, shading.scale.high, other.scale.low, other.scale.high])
                shading = replace(shading, scale=Scale.of(ends))
            self._shading = (inputs, shading)
        return Scene(
            preview.figures.problem.world if preview else self._document.world,
            self._look.theme,
            overlays,
            figures,
            self._shading[1],
            marks if self.revealed is None else Marks(current=marks.current, read=marks.read),
            self.near if preview is self.preview else None,
            self._live.overdue,
            self.revealed,
        )
