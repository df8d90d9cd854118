"""The switches for what the agent holds: one for each key, and for each coin while they are few."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QIcon, QMouseEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from ...model.basics.numbers import short
from ...model.picture import items
from ...model.picture.colours import Theme
from ...model.picture.shapes import Drawing
from ...model.world import Position, World
from ...model.world.layer import BEGINNING, Layer, everything_in
from ..canvas.backend import sprite
from ..canvas.pens import FONT
from ..widgets.basics import Button, column, describe, holding, menu_text, row

_MOST_SWITCHES = 4  # with more keys and coins together, the coins go into a list
_ICON_SIDE = 64


class ItemSwitches(QWidget):
    def __init__(self, choose: Callable[[Layer], object]) -> None:
        super().__init__()
        self._choose, self._layer = choose, BEGINNING
        self._made_for: tuple[object, ...] = ()
        self._switches: dict[str | Position, Button] = {}
        self._coins = CoinList(lambda coins: choose(replace(self._layer, coins=coins)))
        self._row = row(self._coins, spacing=2)
        self.setLayout(self._row)

    @property
    def buttons(self) -> list[Button]:
        return [*self._switches.values(), self._coins]

    def show_layer(self, layer: Layer, world: World | None, theme: Theme) -> None:
        self._layer = layer
        made_for = (world and (world.cells, world.labels, world.shape), theme)
        if made_for != self._made_for:
            self._made_for = made_for
            self._make(world, theme)
        for item, switch in self._switches.items():
            switch.setChecked(item in layer.keys or item in layer.coins)
        self._coins.show_taken(layer.coins)
        side = round(1.5 * self.fontInfo().pixelSize())
        for button in self.buttons:
            button.setIconSize(QSize(side, side))

    def _make(self, world: World | None, theme: Theme) -> None:
        for switch in self._switches.values():
            switch.hide()
            switch.deleteLater()
        self._switches = {}
        there = everything_in(world) if world else BEGINNING
        is_roomy = len(there.keys) <= 2
        for colour in there.keys:
            self._add(colour, colour if is_roomy else "", f"Hold the {colour} key", items.key(theme, colour))
        are_few = len(there.coins) == 1 or len(there.keys) + len(there.coins) <= _MOST_SWITCHES
        self._coins.setVisible(not are_few)
        if world and are_few:
            for at in there.coins:
                drawing = items.coin(theme, FONT, world.cells[at].coin or 0)
                self._add(at, world.label(at), f"Take the coin at {world.label(at)}", drawing)
        elif world:
            self._coins.offer(world, there.coins, _icon(items.coin(theme, FONT, 1)))

    def _add(self, item: str | Position, text: str, name: str, drawing: Drawing) -> None:
        switch = self._switches[item] = Button(menu_text(text), pressed=partial(self._switch, item)).checkable()
        describe(switch, name)
        switch.setIcon(_icon(drawing))
        if text:
            switch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._row.insertWidget(self._row.count() - 1, switch)

    def _switch(self, item: str | Position) -> None:
        layer, is_on = self._layer, self._switches[item].isChecked()
        self._choose(layer.with_key(item, is_on) if isinstance(item, str) else layer.with_coin(item, is_on))


class _TickList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setSpacing(3)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click on an entry's words ticks it too. Qt answers only one on its little box."""
        entry = self.itemAt(event.position().toPoint())
        before = entry.checkState() if entry else None
        super().mouseReleaseEvent(event)
        if entry and entry.checkState() == before and event.button() == Qt.MouseButton.LeftButton:
            entry.setCheckState(Qt.CheckState.Unchecked if before == Qt.CheckState.Checked else Qt.CheckState.Checked)


class CoinList(Button):
    """It opens a list to tick, which stays open from one tick to the next."""

    def __init__(self, choose: Callable[[tuple[Position, ...]], object]) -> None:
        super().__init__("Coins taken", "Choose the coins that have been taken")
        self._choose = choose
        self._coins: tuple[Position, ...] = ()
        self._taken: tuple[Position, ...] = ()
        self.list = _TickList()
        describe(self.list, "Coins")
        self.list.itemChanged.connect(self._tick)
        ends = row(Button("None", "", lambda: choose(())), Button("All", "", lambda: choose(self._coins)), None)
        menu = QMenu(self)
        page = QWidgetAction(menu)
        page.setDefaultWidget(holding(column(self.list, ends, margins=(6, 6, 6, 6))))
        menu.addAction(page)
        menu.aboutToShow.connect(self.list.setFocus)
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def offer(self, world: World, coins: tuple[Position, ...], icon: QIcon) -> None:
        self._coins = coins
        self.setIcon(icon)
        self.list.clear()
        self.list.addItems([f"{world.label(at)}, worth {short(world.cells[at].coin or 0)}" for at in coins])
        self._show_ticks()

    def show_taken(self, taken: tuple[Position, ...]) -> None:
        if taken != self._taken:
            self._taken = taken
            self._show_ticks()

    def _show_ticks(self) -> None:
        taken = set(self._taken)
        self.setText(f"{len(taken):,} of {len(self._coins):,} ▾")
        self.list.blockSignals(True)
        for line, at in enumerate(self._coins):
            self.list.item(line).setCheckState(Qt.CheckState.Checked if at in taken else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)

    @Slot(QListWidgetItem)
    def _tick(self, entry: QListWidgetItem) -> None:
        is_taken = entry.checkState() == Qt.CheckState.Checked
        self._choose(Layer(coins=self._taken).with_coin(self._coins[self.list.row(entry)], is_taken).coins)


def _icon(drawing: Drawing) -> QIcon:
    return QIcon(QPixmap.fromImage(sprite(drawing, _ICON_SIDE, 1)))
