"""Every setting of the selected cells."""

from typing import Any

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from ...model.world import Cell, Position, Slip, Teleport
from ...model.world.cells import COLOURS, ITEMS, TAKES, Item
from ...model.world.edits import set_cells, shared_settings
from ...model.world.item_edits import put_item, remove_items
from ...model.world.limits import MAX_REWARD, MAX_SIDE
from ...model.world.parameters import ICE
from ..editors.direction_label import DirectionLabel
from ..editors.slip import SlipEditor
from ..lab import Lab
from ..widgets.basics import STRETCH, Button, Choice, column, describe, holding, label, leave_field, row
from ..widgets.number_field import NumberField

_REWARDS = (-MAX_REWARD, MAX_REWARD)
_COIN = Item("coin", 1)
_KEYS_AND_DOORS = [Item(kind, colour=colour) for kind in ("key", "door") for colour in COLOURS]


class CellSettings(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._cell = lab, Cell()
        self._typing = object()
        self.name = QLineEdit(maxLength=200)
        describe(self.name, "Cell name", "A name to show in the cell, such as A or A′")
        self.name.returnPressed.connect(lambda: leave_field(self))
        self.name.textEdited.connect(lambda text: self._set(self._typing, name=text or None))
        self.numbers = {
            "reward": self._number("reward", "Cell reward", "Replaces the reward of the cell's kind", _REWARDS),
            "exit": self._number(
                "exit", "Exit reward", "Offers the action exit, which pays this and ends the episode", _REWARDS
            ),
            "start_weight": self._number(
                "start_weight", "Start weight", "How likely this start is, beside the others", (0, 1e300)
            ),
        }
        self.wind_up, self.wind_right = (
            NumberField(
                f"Wind {way}",
                f"Cells {way}; negative for {other}",
                self._set_wind,
                bounds=(-MAX_SIDE, MAX_SIDE),
                whole=True,
                digits=3,
                cleared=self._set_wind,
            )
            for way, other in (("up", "down"), ("right", "left"))
        )
        self.target = Button("", "Click this, and then the cell that the teleport leads to", self._pick_target)
        self.target.setAccessibleName("Teleport target")
        self.teleport_reward = NumberField("Teleport reward", "", self._set_teleport_reward, bounds=_REWARDS, digits=4)
        self._unlink = Button("Remove teleport", "", lambda: self._set(teleport=None), role="").with_icon(
            lab.styling, "close"
        )
        options = [("Nothing", None), ("Coin", _COIN), *((str(item).capitalize(), item) for item in _KEYS_AND_DOORS)]
        self.item = Choice("Cell holds", options, "A coin, a key or a door").on_choice(self._set_item)
        self.item.setPlaceholderText("mixed")
        self.coin = NumberField(
            "Coin amount",
            "Paid once, on top of the move's reward. A negative one is a toll.",
            lambda amount: self._set_item(Item("coin", amount)),
            bounds=_REWARDS,
            digits=5,
        )
        self.icy = Button("Own slip", "Replaces the world's slip for moves made from here").checkable()
        self.icy.clicked.connect(lambda icy: self._set(slip=ICE if icy else None))
        self.slip = SlipEditor(lab.styling, self._set_slip, "Cell slip")

        self._rows = {
            "name": ("Name", row(self.name)),
            "reward": ("Reward", row(self.numbers["reward"], STRETCH)),
            "coin": ("Holds", row(self.item, self.coin, STRETCH)),
            "start_weight": ("Weight", row(self.numbers["start_weight"], STRETCH)),
            "exit": ("Exit pays", row(self.numbers["exit"], STRETCH)),
            "wind": (
                "Wind",
                row(self.wind_up, DirectionLabel(lab, "up"), self.wind_right, DirectionLabel(lab, "right"), STRETCH),
            ),
            "teleport": ("Teleport", row(self.target, self.teleport_reward, self._unlink, STRETCH, spacing=3)),
        }
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        self._widgets: dict[str, list[QWidget]] = {}
        for index, (setting, (text, layout)) in enumerate(self._rows.items()):
            self._widgets[setting] = [label(text), holding(layout)]
            for place, widget in enumerate(self._widgets[setting]):
                self._grid.addWidget(widget, index, place)
        self._widgets["slip"] = [self.icy]
        self._prompt = label(role="muted", wrap=True)
        self.setLayout(
            column(self._prompt, self._grid, row(self.icy, STRETCH, self.slip.presets), self.slip, STRETCH, spacing=4)
        )
        lab.stage.focused.connect(self.refresh)
        lab.document.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @Slot()
    def refresh(self) -> None:
        if not self.isVisible():
            return
        world, box = self._lab.document.grid, self._lab.stage.selection
        kinds, cell, mixed = shared_settings(world, box) if world and box else (set(), Cell(), set())
        taken = {setting for kind in kinds for setting in TAKES[kind]}
        self._cell = cell
        for setting, widgets in self._widgets.items():
            for widget in widgets:
                widget.setVisible(setting in taken)
        self._prompt.setText(
            "A wall has no settings." if kinds else "Select cells (press S) to set their reward, slip, wind and more."
        )
        self._prompt.setVisible(not taken)
        if self.name.text() != (cell.name or ""):
            self.name.setText(cell.name or "")
        for setting, field in self.numbers.items():
            field.show_value(getattr(cell, setting))
            field.setPlaceholderText(
                "mixed" if setting in mixed else {"exit": "no exit", "reward": "usual"}.get(setting, "1")
            )
        up, right = (-cell.wind[0], cell.wind[1]) if cell.wind else (None, None)  # rows count downwards
        for field, amount in ((self.wind_up, up), (self.wind_right, right)):
            field.show_value(amount)
            field.setPlaceholderText("…" if "wind" in mixed else "0")
        self.target.setText(
            f"to {world.labels.cell(cell.teleport.to, world.shape)}" if world and cell.teleport else "Choose target…"
        )
        self.teleport_reward.show_value(cell.teleport.reward if cell.teleport else None)
        self.teleport_reward.setVisible(cell.teleport is not None)
        self._unlink.setVisible(cell.teleport is not None or "teleport" in mixed)
        self._show_item(cell.holds, is_mixed=not mixed.isdisjoint(ITEMS))
        self.icy.setChecked(cell.slip is not None or "slip" in mixed)
        for widget in (self.slip, self.slip.presets):
            widget.setVisible(self.icy.isChecked())
        self.slip.show_slip(cell.slip or ICE)

    def _show_item(self, item: Item | None, is_mixed: bool) -> None:
        is_a_coin = item is not None and item.kind == "coin" and not is_mixed
        self.item.choose("mixed" if is_mixed else _COIN if is_a_coin else item)
        self.coin.show_value(item.amount if item and is_a_coin else None)
        self.coin.setVisible(is_a_coin)

    def _set_item(self, item: Item | None) -> None:
        document, box = self._lab.document, self._lab.stage.selection
        is_as_it_was = item is _COIN and self._cell.coin is not None  # choosing "Coin" again keeps its amount
        if (world := document.grid) and box and not is_as_it_was:
            with document.refusing():
                document.edit("set cell item", put_item(world, box, item) if item else remove_items(world, box))
        self.refresh()

    def _number(self, setting: str, name: str, tip: str, bounds: tuple[float, float]) -> NumberField:
        return NumberField(
            name,
            f"{tip}. Leave it empty for none.",
            lambda value: self._set(**{setting: value}),
            bounds=bounds,
            digits=7,
            cleared=lambda: self._set(**{setting: None}),
        )

    def _set(self, gesture: object = None, **setting: Any) -> None:
        world, box = self._lab.document.grid, self._lab.stage.selection
        if world and box:
            what = next(iter(setting)).replace("_", " ")
            with self._lab.document.refusing():
                self._lab.document.edit(f"set cell {what}", set_cells(world, box, **setting), gesture)
        self.refresh()

    def _set_slip(self, slip: Slip, gesture: object) -> None:
        self._set(gesture, slip=slip)

    def _set_wind(self, _: float = 0) -> None:
        wind = (-self.wind_up.count, self.wind_right.count)
        self._set(wind=wind if any(wind) else None)

    def _set_teleport_reward(self, reward: float) -> None:
        if self._cell.teleport:
            self._set(teleport=Teleport(self._cell.teleport.to, reward))

    def _pick_target(self) -> None:
        def picked(at: Position | str | None) -> None:
            if isinstance(at, tuple):
                self._set(teleport=Teleport(at, self._cell.teleport.reward if self._cell.teleport else 0))

        self._lab.stage.pick(picked)
        self._lab.notify("Click the cell that the teleport leads to.")
