"""The Learn tab's mode in which the user chooses the actions, and the learner learns from what comes of them."""

from collections import deque
from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtGui import QKeyEvent

from ...model.mdp import MDP, Tag
from ...model.mdp.finite import SLIPPED
from ...model.picture.scene import Playhead
from ...model.view.driving import Drive, drive_for, moves_alike
from ...model.view.episode_text import NO_START
from ...model.view.learning import tables_of, update_in_words
from ...model.view.listing import Listing
from ...model.view.settings import LearnSettings
from ...model.view.showing import Showing
from ...model.view.view import TabName
from ..clock import Clock
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import Button, Line, Slider, column, label, row, set_role
from ..widgets.job_bar import JobBar
from ..widgets.tables import Table
from ..widgets.worked_line import WorkedLine
from ..worker import Worker
from .learn_drawer import InsidesTables
from .steering import ActionButtons, direction_of, steered_action
from .tab import Tab, panes

_STEP_SECONDS = 0.25
_MOST_WAITING_KEYS = 8  # a key that is held down must not drive on for long after it is let go


class DrivingMode(Tab[LearnSettings, None]):
    name = TabName.LEARN

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.drive: Drive | None = None
        self._head: Playhead | None = None  # the drive's, on its way
        self._driven_in: MDP | None = None
        self._waiting: deque[str] = deque()  # the directions of keys that came before the last step was worked out
        self._trouble = ""
        self.worker = Worker(self, patience=60)
        self.worker.failed.connect(self._fail)
        self.clock = Clock(self)
        self.clock.ticked.connect(self._move_on)
        self._make_controls()
        lab.solver.solved.connect(self._follow_world)
        lab.solver.changed.connect(self._drop_if_unsolved)
        lab.document.replaced.connect(self._forget)
        lab.stage.changed.connect(lambda: self.when_current(self._show_standing))
        ViewPart(lab.view, "panels").watch(self._show_standing, "drawer")
        self.settings.watch(self._work_out, "learner", "driven", "driven_steps", "driven_update")

    def _make_controls(self) -> None:
        styling = self.lab.styling
        self.first = Button("Unlearn", "Back to before the first step (Ctrl+R)", self.restart)
        self.back = Button("Take back", "Take back a step, and what was learned (comma)", lambda: self.step(False))
        self.forward = Button("Step again", "Take that step again (full stop)", lambda: self.step(True))
        for button, icon in ((self.first, "restart"), (self.back, "back"), (self.forward, "forward")):
            button.with_icon(styling, icon)
        self.pad = ActionButtons()
        self.pad.chosen.connect(self._take)
        self.next = Button("Next episode", "Begin the next episode (any arrow key)", self.toggle, role="primary")
        self.which = Slider("Update of this step", 1, "This step has made several updates. Drag to see each.")
        self.which.setMinimum(1)
        self.which.setFixedWidth(70)
        self.which.valueChanged.connect(lambda update: self.settings.change(driven_update=update))
        self.story, self.note, self.worked = Line(), label(role="muted"), WorkedLine()
        self.equation = label(role="strong", wrap=True)
        self.table = Table("Driven steps of this episode")
        self.insides = InsidesTables()
        buttons = (self.first, self.back, self.forward, 6, self.pad, self.next, JobBar(self.worker), 6)
        controls = row(*buttons, self.story, 8, self.note, self.which, self.worked, spacing=4)
        controls.setStretchFactor(self.worked, 0)
        self.arrange(row(), controls, column(self.equation, panes(self.table, *self.insides), spacing=4))
        self._show_standing()

    @property
    def is_current(self) -> bool:
        return super().is_current and self.settings.value.mode == "drive"

    def showing(self) -> Showing:
        preview = self.drive.learned.preview if self.drive else None
        return Showing(preview, self._head, awaits_preview=self.worker.busy)

    def entered_or_left(self) -> None:
        self._waiting.clear()
        self._work_out()

    def restore(self) -> None:
        self.entered_or_left()

    def toggle(self) -> None:
        if self.drive and self.drive.is_over:
            self._go_on_with(None)

    def step(self, forward: bool) -> None:
        if self.can_step(forward):
            self._stand_after(self._steps + (1 if forward else -1))

    def can_step(self, forward: bool) -> bool:
        return self._steps < len(self.settings.value.driven) if forward else self._steps > 0

    def restart(self) -> None:
        self._stand_after(0)

    def steer(self, event: QKeyEvent) -> bool:
        if (direction := direction_of(event)) is None:
            return False
        if len(self._waiting) < _MOST_WAITING_KEYS and (self.drive or self.worker.busy):
            self._waiting.append(direction)
        self._obey_keys()
        return True

    @property
    def _steps(self) -> int:
        """Fewer than the view asks for, if the rest cannot be taken in this world."""
        settings = self.settings.value
        if self.drive and not self.worker.busy:
            return self.drive.steps
        return min(settings.driven_steps, len(settings.driven))

    def _stand_after(self, steps: int) -> None:
        self._waiting.clear()
        self.settings.change(driven_steps=steps, driven_update=None)

    def _obey_keys(self) -> None:
        while self._waiting and self.drive and not self.worker.busy:
            head, direction = self.drive.head, self._waiting.popleft()
            if self.drive.is_over:
                self._go_on_with(None)
            elif (action := steered_action(head.problem, head.state, direction)) is not None:
                self._take(action)

    @Slot(int)
    def _take(self, action: int) -> None:
        if self.drive:
            self._go_on_with(self.drive.head.problem.mdp.actions[action])

    def _go_on_with(self, action: str | None) -> None:
        """Steps that were taken back are dropped, unless this is the first of them again."""
        if self.worker.busy:
            return
        driven, steps = self.settings.value.driven, self._steps
        if driven[steps : steps + 1] != (action,):
            driven = (*driven[:steps], action)
        self.settings.change(driven=driven, driven_steps=steps + 1, driven_update=None)

    def _work_out(self) -> None:
        study, settings = self.lab.solver.current, self.settings.value
        if not self.is_current:
            self._drop()
        elif study and not len(study.problem.mdp.starts):
            self._fail(NO_START)
        elif study:
            self.worker.submit(lambda progress: drive_for(study, settings, progress), self._show_drive)
            self.showing_changed.emit()

    def _show_drive(self, drive: Drive) -> None:
        has_moved = self.drive is not None and drive.steps == self.drive.steps + 1 and drive.head.step > 0
        self.drive, self._trouble = drive, ""
        self._head = replace(drive.head, phase=0.0 if has_moved else 1.0)
        if has_moved:
            self.clock.start()
        self._show_standing()
        self.showing_changed.emit()
        self._obey_keys()

    @Slot(float)
    def _move_on(self, seconds: float) -> None:
        if self._head is None or self._head.phase == 1:
            self.clock.stop()
            return
        self._head = replace(self._head, phase=min(self._head.phase + seconds / _STEP_SECONDS, 1.0))
        self.showing_changed.emit()

    @Slot()
    def _follow_world(self) -> None:
        """With other rewards or another γ it learns from the same steps again. Other moves would make other steps."""
        study = self.lab.solver.current
        assert study
        before, self._driven_in = self._driven_in, study.problem.mdp
        if before and self.settings.value.driven and not moves_alike(before, study.problem.mdp):
            self._forget()
        self._work_out()

    @Slot()
    def _forget(self) -> None:
        self._drop()
        self.settings.change(driven=(), driven_steps=0, driven_update=None)

    @Slot()
    def _drop_if_unsolved(self) -> None:
        if self.lab.solver.study is None:
            self._drop()

    @Slot(str)
    def _fail(self, reason: str) -> None:
        self._drop(reason[0].upper() + reason[1:].rstrip(".") + ".")

    def _drop(self, trouble: str = "") -> None:
        self.worker.cancel()
        self._waiting.clear()
        had_a_drive, self.drive, self._head, self._trouble = self.drive is not None, None, None, trouble
        if had_a_drive or self.is_current:
            self._show_standing()
            self.showing_changed.emit()

    @Slot()
    def _show_standing(self) -> None:
        drive, view = self.drive, self.lab.view.value
        self.first.setEnabled(self.can_step(False))
        self.back.setEnabled(self.can_step(False))
        self.forward.setEnabled(self.can_step(True))
        self.pad.setVisible(drive is not None and not drive.is_over)
        self.next.setVisible(drive is not None and drive.is_over)
        self.which.setVisible(drive is not None and drive.updates > 1)
        self.story.say(drive.story(view.notation) if drive else self._trouble)
        self.note.setText(drive.note if drive else "")
        learned = drive.learned if drive else None
        lines = update_in_words(learned, view)
        self.insides.show_listings(tables_of(learned, view))
        self.equation.setText("\n".join(lines) or "\n")  # two lines high in any case, so that the table stays put
        self.worked.say(lines[-1] if lines else "", "\n".join(lines))
        self.worked.setVisible(not view.panels.drawer)
        steps = drive.steps_so_far(view.notation) if drive else Listing.of((), ())
        self.table.rows.fill(steps.headers, steps.length, steps.row)
        self.table.scrollToBottom()
        if drive:
            head = drive.head
            self.pad.offer(head.problem, head.state, view.notation)
            self.which.show_range(max(drive.updates, 1), drive.update)
            tags = head.episode.outcome(head.step - 1).tags if head.step else Tag(0)
            set_role(self.story, "slip" if tags & SLIPPED else "")
