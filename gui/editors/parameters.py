"""The world's slip, rewards, discount and horizon."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QGridLayout, QWidget

from ...model.basics.numbers import counted
from ...model.mdp import Tag
from ...model.mdp.movement import slip_of
from ...model.world.kinds import KINDS, REWARDS
from ...model.world.limits import MAX_REWARD, MAX_STEPS
from ...model.world.policy_edits import idle_arrows
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, Slider, column, holding, label, row
from ..widgets.fold import Fold
from ..widgets.number_field import NumberField
from .horizon import HorizonControl
from .shaping import ShapingControl
from .slip import SlipEditor
from .table_parameters import TableParameters

_RARE_REWARDS = [facts.reward.name for facts in KINDS.values() if facts.is_rare and facts.reward]
_COMMON_REWARDS = [name for name in REWARDS if name not in _RARE_REWARDS]
# Finer near 1, where a small change reaches much further into the future.
GAMMAS = [step / 100 for step in range(100)] + [0.995, 0.999, 1.0]


class Parameters(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        document = self._document = lab.document
        self._gesture = object()
        self.slip = SlipEditor(lab.styling, lambda slip, gesture: document.set("change slip", gesture, slip=slip))
        self.slip.slider.sliderReleased.connect(document.end_gesture)
        self.timing = Choice(
            "Reward timing",
            [("Paid on entering", "enter"), ("Paid on leaving", "leave")],
            "Sutton and Barto and Gymnasium pay a cell's reward on entering it. "
            "Russell and Norvig's 3rd edition and CS188 pay it on leaving.",
        ).on_choice(lambda timing: document.attempt("change reward timing", reward_on=timing))
        self.rewards = {name: self._reward_field(name) for name in _COMMON_REWARDS + _RARE_REWARDS}
        self._reward_labels = {name: label(name.capitalize()) for name in self.rewards}
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(2, 1)
        for index, (name, field) in enumerate(self.rewards.items()):
            line, side = divmod(index, 2)
            grid.addWidget(self._reward_labels[name], line, 3 * side)  # a label, its field and a gap to each side
            grid.addWidget(field, line, 3 * side + 1)

        tip = "How much a reward is worth for each step that it is delayed"
        self.gamma = NumberField(
            "Discount γ", tip, lambda gamma: document.set("change γ", gamma=gamma), bounds=(0, 1), step=0.01, digits=8
        )
        self.gamma_slider = Slider("Discount slider", len(GAMMAS) - 1, tip)
        self.gamma_slider.valueChanged.connect(self._slide_gamma)
        self.gamma_slider.sliderReleased.connect(document.end_gesture)

        self.moves = Choice(
            "Moves",
            [("Left and right", 2), ("4 moves", 4), ("8, like a king", 8)],
            "The directions that the agent can choose",
        )
        self.moves.on_choice(self._change_moves)
        self.max_steps = NumberField(
            "Step limit",
            "Where a rollout is cut off. Unlike the horizon, it is unknown to the agent, and changes no value.",
            lambda steps: document.set("change step limit", max_steps=steps),
            bounds=(1, MAX_STEPS),
            whole=True,
            digits=6,
        )
        self.horizon = HorizonControl(lab)
        self.shaping = ShapingControl(lab)
        limit = row(self.moves, STRETCH, label("Step limit"), self.max_steps)
        rare = holding(column(limit, row(self.shaping, STRETCH), spacing=4))
        self.more = Fold(lab.styling, "More settings", "Moves, the step limit and shaping", rare)
        self._grid_only = holding(
            column(
                row(label("Slip", "heading"), STRETCH, self.slip.presets),
                self.slip,
                4,
                row(label("Rewards", "heading"), STRETCH, self.timing),
                grid,
                4,
                spacing=4,
            )
        )
        self._table_only = TableParameters(lab)
        discount = row(label("Discount γ", "heading"), self.gamma_slider, self.gamma, spacing=8)
        self.setLayout(
            column(
                self._grid_only,
                self._table_only,
                discount,
                self.horizon,
                self.more,
                STRETCH,
                spacing=3,
                margins=(12, 8, 12, 2),
            )
        )
        document.changed.connect(self._show)
        document.replaced.connect(self._fold)
        lab.stage.moved.connect(self._light_slip)
        self._show()
        self._fold()

    def _change_moves(self, moves: int) -> None:
        self._document.attempt("change moves", moves=moves)
        if (world := self._document.grid) and world.moves == moves and (idle := idle_arrows(world)):
            self._lab.notify(
                f"In {counted(idle, 'cell')} your policy has an arrow that is no longer a move. "
                "Such arrows are kept, and count again when the move returns."
            )

    def _reward_field(self, name: str) -> NumberField:
        def accept(reward: float) -> None:
            if world := self._document.grid:
                self._document.set(f"change {name} reward", rewards=world.rewards.with_amount(name, reward))

        bounds = (-MAX_REWARD, MAX_REWARD)
        return NumberField(f"{name.capitalize()} reward", REWARDS[name].tip, accept, bounds=bounds, digits=8)

    @Slot(int)
    def _slide_gamma(self, index: int) -> None:
        self._document.set("change γ", self._gesture if self.gamma_slider.isSliderDown() else None, gamma=GAMMAS[index])

    @Slot()
    def _show(self) -> None:
        world, grid = self._document.world, self._document.grid
        self.gamma.show_value(world.gamma)
        self.gamma_slider.show_value(min(range(len(GAMMAS)), key=lambda index: abs(GAMMAS[index] - world.gamma)))
        self.max_steps.show_value(world.max_steps)
        self._grid_only.setVisible(grid is not None)
        self._table_only.setVisible(grid is None)
        self.moves.setVisible(grid is not None)
        if grid:
            self.slip.show_slip(grid.slip)
            self.timing.choose(grid.reward_on)
            self.moves.choose(grid.moves)
            for name, field in self.rewards.items():
                field.show_value(grid.rewards[name])
            for name in _RARE_REWARDS:
                is_used = grid.uses_reward(name)
                self.rewards[name].setVisible(is_used)
                self._reward_labels[name].setVisible(is_used)

    @Slot()
    def _fold(self) -> None:
        world = self._document.grid
        self.more.set_open(bool(world and (world.moves != 4 or world.shaping.kind != "none")))

    @Slot()
    def _light_slip(self) -> None:
        head, tags = self._lab.stage.playhead, Tag(0)
        if head and head.step and not head.choosing and (world := self._document.grid):
            origin = head.problem.states.key(int(head.episode.states[head.step - 1]))
            if not isinstance(origin, str) and not world.cells.at(origin).slip:  # ice has chances of its own
                tags = head.episode.outcome(head.step - 1).tags
        self.slip.light("" if slip_of(tags) == "forward" else slip_of(tags))
