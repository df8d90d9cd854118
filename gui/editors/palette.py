"""The paints. Rare ones stay folded away until a world uses them."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ...model.world import Position, Slip, World
from ...model.world.cells import ITEMS, Item
from ...model.world.kinds import KINDS
from ...model.world.limits import MAX_REWARD, MAX_SIDE
from ...model.world.parameters import ICE
from ..canvas.surface import picture
from ..canvas.toolbox import Toolbox
from ..canvas.tools.inks import Ink, item_ink, kind_ink, piece_ink, setting_ink
from ..canvas.tools.teleport import TeleportTool
from ..lab import Lab
from ..view_state import ViewPart
from ..widgets.basics import STRETCH, Button, column, holding, label, row
from ..widgets.fold import Fold
from ..widgets.number_field import NumberField
from .direction_label import DirectionLabel
from .key_colour import KeyColour

_COMMON_PAINTS = [kind.noun for kind, facts in KINDS.items() if not facts.is_rare]
_RARE_KINDS = [kind for kind, facts in KINDS.items() if facts.is_rare]
_SHORTCUTS = dict(zip([*_COMMON_PAINTS, *ITEMS], "123456789", strict=False))
_SETTINGS = {
    "ice": "Cells with a slip of their own: FrozenLake thirds, or one that you pick up",
    "wind": "Adds a push to every move from a cell",
    "teleport": "Drag from a source to its target",
    "exit": "Offers the action exit, which pays this and ends the episode",
    "reward": "Replaces the reward of a cell's kind",
    "coin": "Pays this once, the first time that the agent stops on it. A negative one is a toll.",
    "key": "Is kept once taken, and opens the doors of its colour. Choose it again for the next colour.",
    "door": "A wall until the agent holds a key of its colour. Choose it again for the next colour.",
    "box": "A box for the agent to push, as in Sokoban",
    "target": "The episode ends when every target has a box",
}
_COLOURED = ("key", "door")
_REWARDS = (-MAX_REWARD, MAX_REWARD)


class _Swatch(Button):
    def __init__(self, action: QAction) -> None:
        super().__init__(action.text(), role="")
        self.setDefaultAction(action)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.set_large(False)

    def set_large(self, is_large: bool) -> None:
        """Only a large one has room to name its key."""
        self._is_large, side = is_large, 26 if is_large else 20
        self.setIconSize(QSize(side, side))
        self.setFixedHeight(side + 6)
        self.setMinimumWidth(side + 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._is_large:
            return
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -8, 0), right.value, self.defaultAction().shortcut().toString())


class Palette(QWidget):
    def __init__(self, lab: Lab, toolbox: Toolbox) -> None:
        super().__init__()
        self._lab, self._toolbox = lab, toolbox
        self._slip: Slip = ICE
        self._teleport = TeleportTool(lab, lambda: self.amounts["teleport"].value)
        self.amounts = {
            name: self._field(name, f"{name.capitalize()} brush reward", value, _REWARDS)
            for name, value in (("teleport", 0), ("exit", 1), ("reward", 1), ("coin", 1))
        }
        self.colours = KeyColour(lambda: self.take(self._chosen_paint()))
        reach = (-MAX_SIDE, MAX_SIDE)
        self.wind_up = self._field("wind", "Wind brush: cells up (negative for down)", 1, reach)
        self.wind_right = self._field("wind", "Wind brush: cells right (negative for left)", 0, reach)
        self._inks: dict[str, Callable[[], Ink]] = {kind.noun: self._fixed(kind_ink(kind)) for kind in KINDS}
        self._inks |= {
            "ice": lambda: setting_ink("ice", "slip", self._slip),
            "wind": lambda: setting_ink("wind", "wind", (-self.wind_up.count, self.wind_right.count)),
            "teleport": lambda: setting_ink("teleport", "teleport", None),
            "box": lambda: piece_ink("box", "boxes"),
            "target": lambda: piece_ink("target", "targets"),
            "exit": lambda: setting_ink("exit", "exit", self.amounts["exit"].value),
            "reward": lambda: setting_ink("reward", "reward", self.amounts["reward"].value),
            "coin": lambda: item_ink(Item("coin", self.amounts["coin"].value)),
            "key": lambda: item_ink(Item("key", colour=self.colours.colour)),
            "door": lambda: item_ink(Item("door", colour=self.colours.colour)),
        }
        tips = {kind.noun: facts.tip for kind, facts in KINDS.items()} | _SETTINGS
        self.paints = {name: self._action(name, tip) for name, tip in tips.items()}
        self.swatches = {name: _Swatch(action) for name, action in self.paints.items()}
        self._options = self._options_by_paint()
        self.more = Fold(
            lab.styling,
            "More paints",
            "Cliffs, ice, wind, teleports, exits, coins, keys, doors and boxes",
            self._rare_paints(),
        )
        self._common = QGridLayout()
        self._common.setSpacing(1)
        self._arrange_common_paints()
        heading = label("Paint", "heading")
        self.setLayout(column(heading, 4, self._common, self.more, spacing=1, margins=(10, 10, 8, 4)))

        self.more.button.toggled.connect(self._arrange_common_paints)
        ViewPart(lab.view, "panels").watch(self._arrange_common_paints, "drawer")
        toolbox.changed.connect(self._show_choice)
        toolbox.picked.connect(self._pick_up)
        lab.styling.changed.connect(self._show_choice)
        lab.document.replaced.connect(self._follow_world)
        self._follow_world()
        self._show_choice()

    def take(self, name: str) -> None:
        if name == "teleport":
            self._toolbox.use(self._teleport)
        else:
            self._toolbox.dip(self._inks[name]())

    @Slot()
    def _arrange_common_paints(self) -> None:
        """Above an open drawer, the rare paints have room only if these stand in pairs."""
        in_pairs = self.more.button.isChecked() and self._lab.view.value.panels.drawer
        for index, name in enumerate(_COMMON_PAINTS):
            swatch = self.swatches[name]
            swatch.set_large(not in_pairs)
            self._common.removeWidget(swatch)
            self._common.addWidget(swatch, *divmod(index, 2 if in_pairs else 1))

    def _options_by_paint(self) -> dict[str, QWidget]:
        """What goes with each paint. Only that of the one in hand is on show, under them all."""
        up, right = DirectionLabel(self._lab, "up"), DirectionLabel(self._lab, "right")
        options = {
            name: holding(row(STRETCH, label(f"{name.capitalize()} pays", "muted"), amount))
            for name, amount in self.amounts.items()
        }
        options["wind"] = holding(row(STRETCH, up, self.wind_up, right, self.wind_right, spacing=3))
        return options | dict.fromkeys(_COLOURED, self.colours)

    def _rare_paints(self) -> QWidget:
        surfaces = [*(kind.noun for kind in _RARE_KINDS), "ice"]
        pairs = [surfaces[first : first + 2] for first in range(0, len(surfaces), 2)]
        pairs += [["wind", "exit"], ["teleport"], ["reward", "coin"], ["key", "door"], ["box", "target"]]
        grid = QGridLayout()
        grid.setSpacing(1)
        for line, names in enumerate(pairs):
            for side, name in enumerate(names):
                grid.addWidget(self.swatches[name], line, side, 1, 2 // len(names))
        return holding(column(grid, *dict.fromkeys(self._options.values()), spacing=1))

    @staticmethod
    def _fixed(ink: Ink) -> Callable[[], Ink]:
        return lambda: ink

    def _field(self, paint: str, name: str, value: int, bounds: tuple[float, float]) -> NumberField:
        windy = paint == "wind"
        return NumberField(
            name, "", lambda _: self.take(paint), value=value, bounds=bounds, whole=windy, digits=2 if windy else 4
        )

    def _action(self, name: str, tip: str) -> QAction:
        action = QAction(name.capitalize(), self, checkable=True, toolTip=tip, iconText=f" {name.capitalize()}")
        if name in _SHORTCUTS:
            action.setShortcut(_SHORTCUTS[name])
        action.triggered.connect(lambda: self._choose(name))
        return action

    def _choose(self, name: str) -> None:
        if name in _COLOURED and name == self._chosen_paint():
            self.colours.go_to_next()
        self.take(name)

    def _chosen_paint(self) -> str:
        if self._toolbox.tool is self._teleport:
            return "teleport"
        return self._toolbox.ink.name if self._toolbox.inking else ""

    @Slot()
    def _show_choice(self) -> None:
        chosen = self._chosen_paint()
        for name, action in self.paints.items():
            ink = self._inks[name]()
            action.setIcon(
                QIcon(QPixmap.fromImage(picture(78, 1.0, ink.drawing, self._lab.styling.theme, *ink.details)))
            )
            action.setChecked(name == chosen)
        for options in self._options.values():
            options.setVisible(options is self._options.get(chosen))
        if chosen in _COLOURED:
            self.colours.show_for(chosen, self._lab.styling.theme)
        if chosen in self.paints and chosen not in _COMMON_PAINTS:
            self.more.set_open(True)

    @Slot(object, object)
    def _pick_up(self, world: World, at: Position) -> None:
        cell, name = world.cells.at(at), world.kind(at).noun
        amounts = {
            "reward": cell.reward,
            "exit": cell.exit,
            "teleport": cell.teleport.reward if cell.teleport else None,
            "coin": cell.coin,
        }
        if cell.slip:
            self._slip, name = cell.slip, "ice"
        if cell.wind:
            name = "wind"
            self.wind_up.show_value(-cell.wind[0])
            self.wind_right.show_value(cell.wind[1])
        for setting, amount in amounts.items():
            if amount is not None:
                name = setting
                self.amounts[setting].show_value(amount)
        if (item := cell.holds) and item.colour:
            name, self.colours.colour = item.kind, item.colour
        if at in world.boxes:
            name = "box"
        elif at in world.targets:
            name = "target"
        self.take(name)

    @Slot()
    def _follow_world(self) -> None:
        world = self._lab.document.grid
        rare = ("slip", "wind", "teleport", "exit", *ITEMS)
        self.more.set_open(bool(world and (world.has(*_RARE_KINDS) or world.boxes or any(map(world.cells.uses, rare)))))
