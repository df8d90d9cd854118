"""The Rollout tab: one episode, step by step."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent

from ...model.basics.numbers import factor, shared_decimals, short, subscript
from ...model.mdp import Tag
from ...model.mdp.finite import SLIPPED
from ...model.mdp.movement import narrate
from ...model.picture.scene import Playhead
from ...model.sampling import TRUNCATED, Episode
from ...model.sampling.episodes import MAX_SEED
from ...model.world import EXIT, GLYPHS, World
from ...model.world.policies import StateKey
from ..canvas.canvas import ARROW_KEYS
from ..inspector.equations import precise
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, Line, Slider, column, holding, label, row, set_role
from ..widgets.number_field import NumberField
from ..widgets.tables import Table
from ..widgets.typed_field import commit_typing
from .player import MOST_PLAYED_STEPS, Player
from .tab import MARGINS, Activity, PlayButton

SPEEDS = (0.5, 0.75, 1, 1.5, 2, 3, 5, 8, 15, 30, 100)  # steps a second
COLUMNS = {
    "t": "The time step",
    "state": "Where the agent is",
    "action": "What it tries",
    "reward": "R(t+1): what this step pays",
    "γᵗ·r": "That reward, discounted to the start",
    "total": "The plain sum of the rewards so far",
    "return": "The discounted return so far",
    "Gₜ": "The return from here on: G(t) = R(t+1) + γ G(t+1)",
}
_DRIVING_KEYS = ARROW_KEYS | {
    Qt.Key.Key_Home: "up-left",
    Qt.Key.Key_PageUp: "up-right",
    Qt.Key.Key_End: "down-left",
    Qt.Key.Key_PageDown: "down-right",
    Qt.Key.Key_Return: EXIT,
    Qt.Key.Key_Enter: EXIT,
}


class RolloutPanel(Activity):
    title = "Rollout"
    height_wanted = 200

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        look = lab.look
        player = self.player = Player(self, lab)
        self.first = Button("Restart", "Back to the beginning (Ctrl+R)", self.restart).with_icon(look, "restart")
        self.back = Button("Step back", "One step back (comma)", player.back).with_icon(look, "back")
        self.play = PlayButton(self, "Play or pause the episode")
        self.forward = Button("Step", "One step forward (full stop)", player.forward).with_icon(look, "forward")
        self.speed = Slider("Speed", len(SPEEDS) - 1, "How many steps a second")
        self.speed.setValue(SPEEDS.index(player.speed))
        self.speed.setFixedWidth(70)
        self.speed.valueChanged.connect(self._set_speed)
        self.seed = NumberField(
            "Seed",
            "The same seed gives the same episode",
            lambda _: self._reseed(self.seed.count),
            value=player.seed,
            bounds=(0, MAX_SEED),
            whole=True,
            digits=3,
        )
        self.new = Button("New episode", "Play an episode with the next seed (N)", self.new_episode).with_icon(
            look, "dice"
        )
        self.origin = Button("From…", "Choose the cell where the episode starts", self._choose_start).checkable()
        self.beats = Button(
            "Two beats", "Show what each action may lead to, before it does", self._set_beats
        ).checkable()
        self.drive = Button(
            "Drive", "Choose the actions yourself, with the arrow keys (D)", self._set_driving
        ).checkable()
        for button, icon in ((self.origin, "pin"), (self.beats, "beats"), (self.drive, "keys")):
            button.with_icon(look, icon, beside_text=True)
        self.timeline = Slider("Timeline", 0, "Drag to any step")
        self.timeline.valueChanged.connect(player.go_to)
        self.story, self.sums, self.verdict = label(role="strong", wrap=True), Line(), Line("muted")
        self.story.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.table = Table("Steps of the episode")
        self.table.rows.tips = list(COLUMNS.values())
        self.table.rows.fill(list(COLUMNS), 0, lambda index: ())
        self._filled: object = None
        self.table.fix_width(0, "00")
        self.table.clicked.connect(lambda index: player.go_to(index.row() + 1))
        self.table.activated.connect(lambda index: player.go_to(index.row() + 1))

        self.extras = holding(
            row(label("Seed", "muted"), self.seed, self.new, STRETCH, self.origin, self.beats, self.drive, spacing=4)
        )
        controls = row(
            self.first, self.back, self.play, self.forward, 6, label("Speed", "muted"), self.speed, 6, spacing=4
        )
        controls.addWidget(self.extras, 1000)
        controls.addStretch(1)  # for when the extras are hidden
        words = column(self.timeline, self.story, self.sums, self.verdict, spacing=2)
        words.setStretch(1, 1)
        body = row(words, self.table, spacing=12)
        body.setStretch(0, 4)
        body.setStretch(1, 5)
        self.setLayout(column(controls, body, margins=MARGINS))
        player.loaded.connect(self._show_episode)
        player.stepped.connect(self._show_step)
        lab.stage.changed.connect(self._show_step)
        lab.document.replaced.connect(self._stop_driving)

    def set_current(self, current: bool) -> None:
        super().set_current(current)
        self.player.set_on_stage(current)
        self.lab.stage.driver = self._steer if current else None

    def toggle(self) -> None:
        if commit_typing():
            self.player.set_playing(not self.player.playing)

    def step(self, forward: bool) -> None:
        self.player.forward() if forward else self.player.back()

    def restart(self) -> None:
        self.player.go_to(0)

    def new_episode(self) -> None:
        self.replay((self.player.seed + 1) % MAX_SEED, 0, self.player.start, play=self.player.driven is None)

    def replay(self, seed: int, number: int, start: StateKey | None = None, play: bool = True) -> None:
        player = self.player
        player.seed, player.number, player.start, player.playing = seed, number, start, play
        if play:
            self._stop_driving()
        self.seed.show_value(seed)
        player.reload()

    def _reseed(self, seed: int) -> None:
        self.replay(seed, 0, self.player.start, play=False)

    def _set_speed(self, index: int) -> None:
        self.player.speed = SPEEDS[index]

    def _set_beats(self) -> None:
        self.player.two_beats = self.beats.isChecked()
        self._show_step()

    def _choose_start(self) -> None:
        def picked(key: StateKey | None) -> None:
            self.replay(self.player.seed, self.player.number, key, play=False)
            if key is not None and self.player.start is None:
                self.lab.notify("An episode cannot start there.")
            self.origin.setChecked(self.player.start is not None)

        if self.origin.isChecked():
            self.lab.stage.pick(picked)
            self.lab.notify("Click where the episode should start.")
        else:
            self.lab.stage.picker = None
            picked(None)

    def _set_driving(self) -> None:
        self.player.driven, self.player.playing = [] if self.drive.isChecked() else None, False
        self.player.reload()
        self.lab.stage.wanted.emit()

    @Slot()
    def _stop_driving(self) -> None:
        self.drive.setChecked(False)
        self.player.driven = None

    def _steer(self, event: QKeyEvent) -> bool:
        head = self.player.head
        if self.player.driven is None or head is None or event.key() not in _DRIVING_KEYS:
            return False
        mdp, name = head.problem.mdp, _DRIVING_KEYS[Qt.Key(event.key())]
        offered = np.flatnonzero(mdp.offered[head.state]).tolist()
        if self.lab.document.grid is None:  # the arrows, clockwise, are a state's first actions
            self._drive_by(dict(zip(_DRIVING_KEYS.values(), offered, strict=False)).get(name))
        else:
            self._drive_by(
                offered[0] if len(offered) == 1 else mdp.actions.index(name) if name in mdp.actions else None
            )
        return True

    def _drive_by(self, action: int | None) -> None:
        if action is not None:
            self.player.drive(action)

    @Slot()
    def _show_episode(self) -> None:
        head, start = self.player.head, self.player.start
        length = len(head.episode) if head else 0
        self._filled = None
        self.timeline.blockSignals(True)
        self.timeline.setMaximum(length)
        self.timeline.blockSignals(False)
        self.origin.setChecked(start is not None or self.lab.stage.picker is not None)
        self._fill_table()
        self.origin.setText(
            f"From {head.problem.states.name(int(head.episode.states[0]))[:10]}"
            if head and start is not None
            else "From…"
        )

    @Slot()
    def _show_step(self) -> None:
        player, head = self.player, self.player.head
        self.play.show_playing(player.playing)
        self.play.setEnabled(bool(head and len(head.episode)))
        self.forward.setEnabled(not player.at_end)
        for button in (self.first, self.back):
            button.setEnabled(bool(head and (head.step or head.choosing)))
        self._fill_table()
        if head is None:
            study = self.lab.live.study
            self.story.setText("There is nowhere to start." if study and not len(study.problem.mdp.starts) else "")
            self.sums.say("")
            self.verdict.say("")
            return
        episode, step = head.episode, head.step
        self.timeline.show_value(step)
        tags = episode.outcome(step - 1).tags if step and not head.choosing else Tag(0)
        self.story.setText(self._story(head))
        set_role(self.story, "slip" if tags & SLIPPED else "strong")
        paid = f"reward {short(episode.rewards[step - 1])} · " if step else ""
        self.sums.say(f"{paid}total {short(episode.totals[step])} · discounted return {short(episode.returns[step])}")
        self.verdict.say(self._verdict(head))
        if self.table.rows.faint_from != step + player.at_end:
            self.table.rows.faint_from = step + player.at_end
            self.table.viewport().update()
        self.table.selectRow(step - 1) if step else self.table.clearSelection()
        self.table.scrollTo(self.table.rows.index(min(step, self.table.rows.rowCount() - 1), 0))

    @property
    def _secret(self) -> bool:
        """Whether what is still to come must not be given away."""
        return (self.lab.stage.revealed is not None or self.player.two_beats) and not self.player.at_end

    def _fill_table(self) -> None:
        head, secret = self.player.head, self._secret
        count = 0 if head is None else head.step if secret else len(head.episode) + 1
        if (head and head.episode, count, secret) != self._filled:
            self._filled = (head and head.episode, count, secret)
            self.table.rows.fill(list(COLUMNS), count, _table_rows(head, secret) if head else lambda _: ())

    def _story(self, head: Playhead) -> str:
        problem, episode, step = head.problem, head.episode, head.step
        if head.choosing:
            name = problem.mdp.actions[episode.actions[step]]
            return f"t = {step}: chooses {name if name == EXIT else GLYPHS.get(name, name)}. What may come of it?"
        if step:
            story = f"t = {step - 1}: {narrate(problem, int(episode.actions[step - 1]), episode.outcome(step - 1))}."
            return f"{story} {_ending(episode)}".strip() if step == len(episode) else story
        if self.player.driven is None:
            which = f"Episode {self.player.number + 1:,} of this seed" if self.player.number else "The episode"
            return f"{which} starts at {problem.states.name(head.state)[:40]}."
        if self.lab.document.grid is None:
            return "Drive with the arrow keys."
        diagonals = " Home, End, Page Up and Page Down go diagonally." * ("up-left" in problem.mdp.actions)
        return f"Drive with the arrow keys.{diagonals}{' Enter exits.' * (EXIT in problem.mdp.actions)}"

    def _verdict(self, head: Playhead) -> str:
        episode, study, t = head.episode, self.lab.live.study, head.step - 1
        if self.player.driven is not None and study and study.problem.mdp is head.problem.mdp:
            if self.lab.document.grid is None and not episode.ending:
                offered = np.array(head.problem.mdp.actions)[head.problem.mdp.offered[head.state]]
                return "   ".join(f"{key} {name}" for key, name in zip("↑→↓←", offered, strict=False))
            best = "?" if self.lab.stage.revealed is not None else short(study.optimum.values[episode.states[0]])
            return f"Your return {short(episode.returns[head.step])} · the optimal policy expects {best}"
        if t < 0 or self._secret or _goes_on(episode):
            return ""
        g, now, later = episode.returns_to_go, subscript(t), subscript(t + 1)
        terms = f"{short(episode.rewards[t])} + {short(episode.mdp.gamma, 12)} · {factor(short(g[t + 1]))}"
        return f"G{now} = R{later} + γG{later} = {terms} = {short(g[t])}"


def _goes_on(episode: Episode) -> bool:
    """Whether the window has only its beginning, so that its returns are unknown."""
    return episode.ending is None and len(episode) == MOST_PLAYED_STEPS


def _ending(episode: Episode) -> str:
    if _goes_on(episode):
        return "The window plays no further, though the episode goes on."
    return "Cut off at the step limit, which is not an ending." if episode.ending == TRUNCATED else ""


def _table_rows(head: Playhead, secret: bool) -> Callable[[int], list[str]]:
    problem, episode = head.problem, head.episode
    columns = (
        episode.rewards,
        episode.discounted_rewards,
        episode.totals[1:],
        episode.returns[1:],
        episode.returns_to_go,
    )
    decimals = [
        next(
            (d for d in range(3) if np.allclose(figures, figures.round(d), 1e-12, 1e-12)),
            min(shared_decimals(figures, 4), 3),
        )
        for figures in columns
    ]
    glyphs = GLYPHS | {EXIT: EXIT} if isinstance(problem.world, World) else {}

    def texts(t: int) -> list[str]:
        state = problem.target_name(int(episode.states[t]))
        if t == len(episode):
            end = "cut off" if episode.ending == TRUNCATED else episode.ending or ""
            return [str(t), state.removeprefix("the "), end, "", "", "", "", "0" if episode.ending else ""]
        action = problem.mdp.actions[episode.actions[t]]
        figures = [precise(column[t], places) for column, places in zip(columns, decimals, strict=True)]
        return [
            str(t),
            state,
            glyphs.get(action, action),
            *figures[:-1],
            "?" if secret or _goes_on(episode) else figures[-1],
        ]

    return texts
