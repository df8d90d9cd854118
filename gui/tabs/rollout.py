"""The Rollout tab: one episode, step by step."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent

from ...model.basics.arrays import Floats
from ...model.basics.notation import Notation
from ...model.mdp import Tag
from ...model.mdp.finite import SLIPPED
from ...model.sampling.episodes import MAX_SEED
from ...model.view.episode import Known, at_the_start, start_state
from ...model.view.episode_text import (
    NO_START,
    Telling,
)
from ...model.view.settings import RolloutSettings
from ...model.view.showing import Showing
from ...model.view.view import TabName, View
from ...model.world.layer import BEGINNING, has_layers
from ...model.world.policies import StateKey
from ..lab import Lab
from ..widgets.basics import Button, Line, Slider, column, label, row, set_role
from ..widgets.binding import bind_switch
from ..widgets.number_field import NumberField
from ..widgets.shedding import Shedding
from ..widgets.typed_field import commit_typing
from .player import Player
from .rollout_table import StepTable
from .steering import ActionButtons, direction_of, steered_action
from .tab import Tab
from .transport import Story, Transport


class RolloutTab(Tab[RolloutSettings, Floats]):
    """Its results are the optimal values, which a driver's return is held against."""

    name = TabName.ROLLOUT
    pick_wanted = Signal(object)  # what is to get the next click on the canvas, or `None` for nothing
    keyboard_wanted = Signal()  # on the canvas

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        player = self.player = Player(self, lab.followed, self.settings)
        self._is_picking = False
        self._make_controls()
        self.timeline = Slider("Timeline", 0, "Drag to any step that has been seen")
        self.timeline.valueChanged.connect(player.go_to)
        self.story, self.note = Story(), Line()
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.pad = ActionButtons()
        self.pad.chosen.connect(player.drive)
        self.table = StepTable()
        for chosen in (self.table.clicked, self.table.activated):
            chosen.connect(lambda index: player.go_to_row(index.row()))
        self._lay_out()
        player.loaded.connect(self._show_episode)
        player.stepped.connect(self._show_step)
        player.moved.connect(self.showing_changed)
        lab.solver.changed.connect(self._follow_study)
        lab.document.replaced.connect(self._start_over)
        self.settings.watch(self._show_settings, "seed", "driven", "two_beats", "see_ahead")
        lab.view.changed.connect(self._follow_notation)

    def showing(self) -> Showing:
        return Showing(playhead=self.player.head)

    def show_results(self, results: Floats | None) -> None:
        self._show_step()

    def entered_or_left(self) -> None:
        self.player.set_playing(False)
        if self._is_picking:
            self._is_picking = False
            self.pick_wanted.emit(None)
            self.lab.notify("")
            self._show_episode()

    def restore(self) -> None:
        self.player.restore()

    def toggle(self) -> None:
        if commit_typing():
            self.player.set_playing(not self.player.playing)

    def step(self, forward: bool) -> None:
        if forward:
            self.player.forward()
        else:
            self.player.back()

    def can_step(self, forward: bool) -> bool:
        return self.player.can_step(forward)

    def restart(self) -> None:
        self.player.restart()

    def new_episode(self) -> None:
        self._begin(seed=(self.settings.value.seed + 1) % MAX_SEED, episode=0)
        self.player.playing = not self.is_driven

    def replay(self, seed: int, episode: int) -> None:
        """Play an episode of the Episodes tab's sample."""
        self._rewind(seed=seed, episode=episode, start=None, layer=BEGINNING, driven=None)
        self.player.reload()
        self.player.playing = True

    @property
    def is_driven(self) -> bool:
        return self.settings.value.driven is not None

    def steer(self, event: QKeyEvent) -> bool:
        head, direction = self.player.head, direction_of(event)
        if not self.is_driven or head is None or direction is None:
            return False
        if (action := steered_action(head.problem, head.state, direction)) is not None:
            self.player.drive(action)
        return True

    def _make_controls(self) -> None:
        styling, player, settings = self.lab.styling, self.player, self.settings
        self.transport = Transport(
            self, "episode", player.skip, "To the end of the episode, and then to all its returns"
        )
        self.seed = NumberField(
            "Seed",
            "The same seed gives the same episode",
            lambda seed: self._begin(seed=int(seed), episode=0),
            value=settings.value.seed,
            bounds=(0, MAX_SEED),
            whole=True,
            digits=3,
        )
        self.new = Button("New episode", "Play an episode with the next seed (N)", self.new_episode)
        self.new.with_icon(styling, "dice")
        self.origin = Button("From…", "Choose the cell where the episode starts", self._choose_start).checkable()
        self.beats = Button("Two beats", "Show what each action may lead to, before it does")
        bind_switch(settings, "two_beats", self.beats)
        self.ahead = Button("See ahead", "Show the whole episode and its returns in the table, before they happen")
        bind_switch(settings, "see_ahead", self.ahead)
        self.drive = Button("Drive", "Choose the actions yourself, with the arrow keys (D)", self._switch_driving)
        self.drive.checkable()
        for button, icon in ((self.origin, "pin"), (self.beats, "beats"), (self.ahead, "ahead"), (self.drive, "keys")):
            button.with_icon(styling, icon, beside_text=True)

    def _lay_out(self) -> None:
        speed, seed = label("Speed", "muted"), label("Seed", "muted")
        self.timeline.setMinimumWidth(70)
        transport = self.transport
        switches = (self.origin, self.beats, self.ahead, self.drive)
        controls = row(
            *transport.buttons,
            self.timeline,
            4,
            speed,
            transport.speed,
            4,
            seed,
            self.seed,
            self.new,
            *switches,
            spacing=4,
        )
        controls.setStretchFactor(self.timeline, 1)
        words = row(self.pad, self.story, self.note, spacing=16)
        words.setStretchFactor(self.story, 0)
        self.arrange(controls, words, column(self.table))
        spare = ((self.origin, self.drive), (speed, seed), (self.ahead,), (self.seed, transport.speed), (self.beats,))
        Shedding(self.rows[0], *spare)

    def _begin(self, **changes: Any) -> None:
        """Stand at the beginning of that episode. A driver keeps the wheel."""
        self.player.playing = False
        self._rewind(**changes, driven=() if self.is_driven else None)

    def _rewind(self, **changes: Any) -> None:
        self.settings.set(replace(at_the_start(self.settings.value), **changes))

    def _choose_start(self) -> None:
        self._is_picking = self.origin.isChecked()
        if self._is_picking:
            self._begin()  # so that the layer on show is the chosen one
            self.pick_wanted.emit(self._start_at)
            self.lab.notify("Click where the episode should start.")
        else:
            self.pick_wanted.emit(None)
            self._start_at(None)

    def _start_at(self, key: StateKey | None) -> None:
        self._is_picking = False
        study, layer = self.lab.solver.study, self.lab.view.value.layer
        if key is not None and study and start_state(study.problem, key, layer) is None:
            with_that = f" with {layer.in_words(study.world)}" if has_layers(study.world) else ""
            self.lab.notify(f"An episode cannot start there{with_that}.")
            key = None
        self._begin(start=key, layer=BEGINNING if key is None else layer)
        self.origin.setChecked(key is not None)

    def _switch_driving(self) -> None:
        self.player.playing = False
        self._rewind(driven=() if self.drive.isChecked() else None)
        self.keyboard_wanted.emit()

    @Slot()
    def _start_over(self) -> None:
        self._is_picking = False
        self._rewind(episode=0, start=None, layer=BEGINNING, driven=None)

    @Slot()
    def _follow_study(self) -> None:
        study = self.lab.solver.study
        self.keep(study.optimum.values if study else None)

    @Slot(object)
    def _follow_notation(self, before: View) -> None:
        if before.notation != self._notation:
            self._show_step()

    @property
    def _notation(self) -> Notation:
        return self.lab.view.value.notation

    def _show_settings(self) -> None:
        self.seed.show_number(self.settings.value.seed)
        self.drive.setChecked(self.is_driven)
        self._show_step()

    @Slot()
    def _show_episode(self) -> None:
        head, has_start = self.player.head, self.settings.value.start is not None
        self.table.fit_states(head)
        self.origin.setChecked(has_start or self._is_picking)
        if head and has_start:
            self.origin.setText(f"From {head.problem.states.place_name(int(head.episode.states[0]))[:10]}")
        else:
            self.origin.setText("From…")

    @Slot()
    def _show_step(self) -> None:
        player, head = self.player, self.player.head
        self.transport.show_standing(player.playing, can_restart=bool(head and (head.has_begun or head.rewound)))
        self.ahead.setEnabled(not self.is_withholding)
        known = Known.at(head, self.settings.value.see_ahead, self.is_withholding) if head else Known(0, 0)
        self.table.list_steps(head, known, self._notation)
        self.timeline.show_range(known.steps, head.step if head else 0)
        self.pad.setVisible(self.is_driven and head is not None and not (head.at_end and head.episode.ending))
        if head and self.is_driven:
            self.pad.offer(head.problem, head.state_after(head.step), self._notation)
        if head is None:
            study = self.lab.solver.study
            self.story.say(NO_START if study and not len(study.problem.mdp.starts) else "")
            self.note.say("")
            return
        is_of_a_step = head.step and not head.choosing and head.working_on is None
        tags = head.episode.outcome(head.step - 1).tags if is_of_a_step else Tag(0)
        telling = Telling(head, self.lab.view.value, player.playing)
        self.story.say(telling.story)
        set_role(self.story, "slip" if tags & SLIPPED else "strong")
        self.note.say(telling.note(self.lab.followed.study))
