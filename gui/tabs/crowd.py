"""The Crowd tab: many episodes at once, step by step, beside the exact chance of being in each cell."""

from PySide6.QtCore import Qt, Signal, Slot

from ...model.analysis.crowd import MOST_AGENTS, MOST_STEPS
from ...model.picture.crowd.moment import CrowdMoment
from ...model.sampling.episodes import MAX_SEED
from ...model.view.crowd import endings_so_far, followed_head, followed_in_words, tally_on_show
from ...model.view.episode import Known
from ...model.view.episode_table import RETURN_COLUMNS
from ...model.view.episode_text import NO_START
from ...model.view.settings import CrowdSettings
from ...model.view.showing import Showing
from ...model.view.view import TabName
from ..lab import Lab
from ..widgets.basics import Button, Choice, Line, Slider, label, row
from ..widgets.binding import bind_choice
from ..widgets.job_bar import JobBar
from ..widgets.number_field import NumberField
from ..widgets.shedding import Shedding
from ..widgets.typed_field import commit_typing
from .crowd_player import CrowdPlayer
from .endings_table import EndingsTable
from .rollout_table import StepTable
from .tab import Tab, panes
from .transport import Story, Transport

_SHOWS = [("Agents", "agents"), ("Agents and chance", "both"), ("Exact chance", "chance")]


class CrowdTab(Tab[CrowdSettings, None]):
    name = TabName.CROWD
    replay_wanted = Signal(object, int)  # a seed, and an episode's number

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        player = self.player = CrowdPlayer(self, lab, self.settings)
        self.transport = Transport(self, "crowd", lambda: player.go_to(MOST_STEPS), "To the end of every episode")
        self.timeline = Slider("Timeline", 0, "Drag to any step that has been seen")
        self.timeline.valueChanged.connect(player.go_to)
        self._make_controls()
        self.tally, self.story = Story(), Line("muted")
        self.story.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table, self.steps = EndingsTable("Endings so far"), StepTable()
        for section in RETURN_COLUMNS:
            self.steps.hideColumn(section)
        self.hint = label("Click an agent, and its steps are listed here.", "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()
        player.stepped.connect(lambda: self.when_current(self._show_step))
        player.moved.connect(self.showing_changed)
        lab.document.replaced.connect(lambda: player.restart(followed=None))
        self.settings.watch(self._show_settings, "count", "seed", "followed", "shows")
        self._show_settings()

    def showing(self) -> Showing:
        return Showing(crowd=self.player.moment)

    def show_results(self, results: None) -> None:
        self._show_step()

    def restore(self) -> None:
        self.player.stand_still()

    def toggle(self) -> None:
        if commit_typing():
            self.player.set_playing(not self.player.playing)

    def step(self, forward: bool) -> None:
        if forward:
            self.player.forward()
        else:
            self.player.go_to(self.settings.value.step - 1)

    def can_step(self, forward: bool) -> bool:
        return self.player.can_step(forward)

    def restart(self) -> None:
        self.player.restart()

    def new_crowd(self) -> None:
        self.player.restart(seed=(self.settings.value.seed + 1) % MAX_SEED)
        self.player.set_playing(True)

    @Slot(int)
    def follow_or_let_go(self, number: int) -> None:
        self.settings.change(followed=None if number == self.settings.value.followed else number)

    def _make_controls(self) -> None:
        styling, player = self.lab.styling, self.player
        self.count = NumberField(
            "Agents", "How many, up to 1,000", self._release, bounds=(1, MOST_AGENTS), whole=True, digits=4
        )
        self.seed = NumberField(
            "Crowd seed",
            "The same seed gives the same episodes, here and in the other tabs",
            lambda seed: player.restart(seed=int(seed)),
            bounds=(0, MAX_SEED),
            whole=True,
            digits=3,
        )
        self.new = Button("New crowd", "Release a crowd with the next seed", self.new_crowd).with_icon(styling, "dice")
        self.shows = Choice("Shown", _SHOWS, "The agents, the exact chance of being in each cell at time t, or both")
        bind_choice(self.settings, "shows", self.shows)
        self.followed = NumberField(
            "Follow",
            "The number of the agent to follow, which is that of its episode. Or click one.",
            lambda number: self._follow(int(number) - 1),
            bounds=(1, MOST_AGENTS),
            whole=True,
            digits=4,
            cleared=lambda: self.settings.change(followed=None),
        )
        self.open = Button("Open in Rollout", "Play the followed agent's episode alone", self._replay)

    def _lay_out(self) -> None:
        transport = self.transport
        speed, agents, seed, follow = (label(text, "muted") for text in ("Speed", "Agents", "Seed", "Follow"))
        self.timeline.setMinimumWidth(70)
        fields = (agents, self.count, seed, self.seed, self.new, self.shows)
        controls = row(*transport.buttons, self.timeline, 4, speed, transport.speed, 4, *fields, spacing=4)
        controls.setStretchFactor(self.timeline, 1)
        job = JobBar(self.player.worker, self.player.cancel)
        words = row(self.tally, job, self.story, 8, follow, self.followed, self.open)
        words.setStretchFactor(self.tally, 0)
        self.tally.setMinimumWidth(300)
        self.story.setMinimumWidth(150)
        drawer = panes(self.table, self.steps, self.hint, spacing=12)
        self.arrange(controls, words, drawer)
        Shedding(self.rows[0], (speed, seed), (self.seed,), (agents,), (transport.speed,), (self.count,))
        Shedding(self.rows[1], (follow, self.followed))

    def _release(self, count: float) -> None:
        followed = self.settings.value.followed
        self.player.restart(count=int(count), followed=followed if followed is not None and followed < count else None)

    def _follow(self, number: int) -> None:
        count = self.settings.value.count
        if number < count:
            self.settings.change(followed=number)
        else:
            self.lab.notify(f"There is no agent {number + 1:,}: this crowd has {count:,}.")
            self._show_settings()

    def _replay(self) -> None:
        settings = self.settings.value
        if settings.followed is not None:
            self.replay_wanted.emit(settings.seed, settings.followed)

    def _show_settings(self) -> None:
        settings = self.settings.value
        self.count.show_number(settings.count)
        self.seed.show_number(settings.seed)
        self.followed.show_number(None if settings.followed is None else settings.followed + 1)
        self.followed.setEnabled(settings.shows != "chance")
        self._show_step()

    @Slot()
    def _show_step(self) -> None:
        moment, settings, study = self.player.moment, self.settings.value, self.lab.solver.study
        self.transport.show_standing(self.player.playing, can_restart=settings.furthest > 0)
        self.timeline.show_range(settings.furthest, settings.step)
        self._show_followed(moment)
        view, has_no_start = self.lab.view.value, study and not len(study.problem.mdp.starts)
        if moment:
            self.tally.say(tally_on_show(moment, view))
        else:
            self.tally.say(NO_START if has_no_start else "")
        self.table.show_endings(endings_so_far(moment, view))

    def _show_followed(self, moment: CrowdMoment | None) -> None:
        head, notation = followed_head(moment) if moment else None, self.lab.view.value.notation
        for widget in (self.open, self.steps):
            widget.setVisible(head is not None)
        self.hint.setVisible(head is None and self.settings.value.shows != "chance")
        if moment is None or head is None:
            self.story.say("Click an agent to follow it." if moment and moment.step.shows_agents else "")
            return
        self.story.say(followed_in_words(moment, notation))
        self.steps.fit_states(head)
        self.steps.list_steps(head, Known(head.step, 0), notation)
