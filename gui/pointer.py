"""Which state is being explained, for the inspector, the large diagram and their exports."""

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from ..model.analysis.bellman import Backup
from ..model.view.explaining import backup_on_show, key_on_show
from ..model.world.layer import has_layers
from ..model.world.policies import StateKey
from .document import Document
from .stage import Stage
from .view_state import ViewState


class Pointer(QObject):
    changed = Signal()  # perhaps; at most once a frame or so, however fast things change

    def __init__(self, parent: QObject, document: Document, view: ViewState, stage: Stage) -> None:
        super().__init__(parent)
        self._document, self._view, self._stage = document, view, stage
        self._last: StateKey | None = None  # stays on show when the pointer leaves the canvas
        self._timer = QTimer(self, singleShot=True, interval=15)
        self._timer.timeout.connect(self.changed)
        for signal in (stage.changed, stage.focused, stage.moved, view.changed):
            signal.connect(self.schedule)
        document.replaced.connect(self._forget)

    @property
    def pending(self) -> bool:
        return self._timer.isActive()

    @property
    def waits_for_a_click(self) -> bool:
        """On a slide with its values off, only a state that has been asked for is explained."""
        display, view = self._stage.display, self._view.value
        is_asked_for = view.pinned is not None or view.panels.inspector or view.inspector.large
        return display.keeps_values_back and not (display.is_preview or is_asked_for)

    def key(self) -> StateKey | None:
        stage = self._stage
        if self.waits_for_a_click:
            return None
        return key_on_show(stage.inspected, self._pointed_at() if stage.pinned is None else stage.pinned)

    def backup(self) -> Backup:
        """An `InputError` says why there is none."""
        return backup_on_show(self._stage.inspected, self._view.value, self.key())

    @Slot()
    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _pointed_at(self) -> StateKey | None:
        """What is under the pointer, or else where the agent is in an episode, or else what was last pointed at."""
        hovered, head = self._stage.hovered, self._stage.playhead
        if hovered is not None:
            self._last = hovered
        elif head and (head.step or head.choosing or self._last is None):
            self._last = None
            return head.problem.states.key(head.state_in_hand if has_layers(head.problem.world) else head.state)
        return self._last if self._last is not None and self._document.world.contains(self._last) else None

    @Slot()
    def _forget(self) -> None:
        self._last = None
