"""Choose what an exported picture shows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel

from ...model.picture.colours import BLACK_AND_WHITE, DARK, PAPER
from ...model.picture.scene import FILLS, Overlay, Playhead, Scene
from ...model.picture.side_by_side import pointing_at
from ...model.view.display import blank
from ..export.pictures import Picture
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, column, describe, row
from .base import Dialog


class PictureDialog(Dialog):
    def __init__(self, lab: Lab, still: bool) -> None:
        super().__init__(lab, "Export Picture" if still else "Export Animation", "Export…")
        # An animation is of the world itself, whatever a tab is showing in its place.
        display = self._display = lab.stage.still if still else lab.stage.display.of_the_world_itself()
        self._pinned = lab.stage.pinned
        self._head = lab.stage.playhead if still else None
        fills = {"Nothing": Overlay(0), "Values": Overlay.VALUES, "Q": Overlay.Q}
        fills |= {"Visits": Overlay.VISITS} if display.has_visits else {}
        fills |= {"Loss": Overlay.LOSS} if lab.solver.study and lab.solver.study.loss else {}
        self.solved = Choice("Solved or blank", [("Solved", True), ("Blank", False)])
        self.numbers = Choice("Numbers", fills.items())
        self.numbers.choose(display.overlays & FILLS if display.overlays & FILLS in fills.values() else Overlay.VALUES)
        self.colours = Choice("Colours", [("Colour", PAPER), ("Black and white", BLACK_AND_WHITE), ("Dark", DARK)])
        self.arrows, self.rewards, self.agent = (
            QCheckBox("Policy arrows"),
            QCheckBox("Every reward"),
            QCheckBox("The agent and its trail"),
        )
        self.arrows.setChecked(Overlay.POLICY in display.overlays)
        self.rewards.setChecked(Overlay.REWARDS in display.overlays)
        self.agent.setChecked(bool(self._head and self._head.step))
        self.agent.setEnabled(self._head is not None)
        form = QFormLayout()
        for text, choice in (("World", self.solved), ("Numbers", self.numbers), ("Print", self.colours)):
            form.addRow(text, choice.on_choice(lambda _: self._refresh()))
        for box in (self.arrows, self.rewards, self.agent):
            describe(box, box.text())
            box.toggled.connect(self._refresh)
            form.addRow(box)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(480, 360)
        describe(self.preview, "Preview")
        self.lay_out(row(column(form, STRETCH), self.preview, spacing=16))
        self._refresh()

    @property
    def scene(self) -> Scene:
        overlays: Overlay = self.numbers.value
        for box, overlay in ((self.arrows, Overlay.POLICY), (self.rewards, Overlay.REWARDS)):
            overlays |= overlay if box.isChecked() else Overlay(0)
        scene = replace(self._display.with_overlays(overlays).scene, theme=self.colours.value)
        scene = pointing_at(scene, self._pinned)
        return scene if self.solved.value else blank(scene)

    @property
    def playhead(self) -> Playhead | None:
        return self._head if self.agent.isChecked() else None

    def _refresh(self) -> None:
        for widget in (self.numbers, self.arrows):
            widget.setEnabled(self.solved.value)
        if self.scene.shows_chances:  # they take the place of other numbers
            self.numbers.setEnabled(False)
        ratio, picture = self.devicePixelRatioF(), Picture(self.scene, self.playhead, longest_side=1000)
        image = picture.image(1).scaled(
            self.preview.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))
