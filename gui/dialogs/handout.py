"""Choose how a lesson is exported."""

from PySide6.QtWidgets import QFormLayout

from ...model.basics.numbers import counted
from ...model.export.formats import Pages
from ...model.export.slides.handout import Handout
from ...model.lesson.lesson import Lesson
from ...model.picture.colours import BLACK_AND_WHITE, DARK, PAPER
from ..lab import Lab
from ..widgets.basics import Choice, column, label
from .base import Dialog

_FORMATS = {"One PDF": ".pdf", "Numbered PNG pictures": ".png", "Numbered SVG drawings": ".svg"}
_PAGES = {
    Pages.FIRST: ("Each slide as it opens", "Hidden answers stay hidden."),
    Pages.LAST: ("Each slide after its last step", "The answers that steps reveal are shown."),
    Pages.STEPS: ("A page for each step", "The answers come in page by page."),
}


class HandoutDialog(Dialog):
    def __init__(self, lab: Lab, lesson: Lesson) -> None:
        super().__init__(lab, "Export Lesson", "Export…")
        self._lesson = lesson
        self.format = Choice("Format", _FORMATS.items())
        self.pages = Choice("Pages", [(text, pages.value) for pages, (text, _) in _PAGES.items()])
        self.colours = Choice("Colours", [("Colour", PAPER), ("Black and white", BLACK_AND_WHITE), ("Dark", DARK)])
        self.summary = label(role="muted", wrap=True)
        self.summary.setMinimumWidth(380)
        form = QFormLayout()
        for text, choice in (("Format", self.format), ("Pages", self.pages), ("Print", self.colours)):
            form.addRow(text, choice.on_choice(lambda _: self._refresh()))
        self.lay_out(column(form, self.summary, spacing=10))
        self._refresh()

    @property
    def handout(self) -> Handout:
        return Handout(self._lesson, Pages(self.pages.value), self.colours.value)

    def _refresh(self) -> None:
        handout = self.handout
        count = counted(len(handout.places()), "page" if self.format.value == ".pdf" else "picture")
        trial = " Edits that are only being tried are left out." if self.lab.document.state.is_trial else ""
        self.summary.setText(f"{count}. {_PAGES[handout.choice][1]}{trial}")
