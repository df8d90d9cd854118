"""What an import has to ask: what a map's symbols stand for, or which of several levels is wanted."""

from PySide6.QtWidgets import QFormLayout

from ...model.files.map_symbols import Legend
from ...model.world import Kind
from ..lab import Lab
from ..widgets.basics import Choice, column, label
from .base import Dialog


class LegendDialog(Dialog):
    def __init__(self, lab: Lab, symbols: tuple[str, ...]) -> None:
        super().__init__(lab, "Legend", "Import")
        self.choices = {
            symbol: Choice(f"Meaning of {symbol}", [(k.noun.capitalize(), k) for k in Kind]) for symbol in symbols
        }
        form = QFormLayout()
        for symbol, choice in self.choices.items():
            choice.setPlaceholderText("Choose…")
            choice.choose(None)
            choice.currentIndexChanged.connect(self._check)
            form.addRow(label(symbol.upper()), choice)
        self.lay_out(
            column(label("This map has symbols of its own. Say what each stands for.", wrap=True), form, spacing=10)
        )
        self._check()

    @property
    def legend(self) -> Legend:
        return {symbol: choice.value for symbol, choice in self.choices.items()}

    def _check(self) -> None:
        self.ok.setEnabled(None not in self.legend.values())


class LevelDialog(Dialog):
    def __init__(self, lab: Lab, titles: tuple[str, ...]) -> None:
        super().__init__(lab, "Which level?", "Import")
        options = [(f"{number}. {title[:50]}".rstrip(". "), number) for number, title in enumerate(titles, 1)]
        self.choice = Choice("Level", options)
        self.lay_out(column(label(f"This file has {len(titles):,} box puzzles."), self.choice, spacing=10))

    @property
    def level(self) -> int:
        return int(self.choice.value)
