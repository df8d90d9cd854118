"""Choose what an exported picture shows."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel

from ...model.picture.colours import BLACK_AND_WHITE, DARK, PAPER
from ...model.picture.scene import FILLS, Overlay, Scene
from ..export.pictures import Picture, blank
from ..lab import Lab
from ..widgets.basics import STRETCH, Choice, column, describe, row
from .base import Dialog


class PictureDialog(Dialog):
    def __init__(self, lab: Lab, title: str, still: bool = True) -> None:
        super().__init__(lab, title, "Export…")
        stage, self._still = lab.stage, still
        fills = {"Nothing": Overlay(0), "Values": Overlay.VALUES, "Q": Overlay.Q}
        fills |= {"Visits": Overlay.VISITS} if stage.visits is not None else {}
        fills |= {"Loss": Overlay.LOSS} if lab.live.study and lab.live.study.loss else {}
        self.solved = Choice("Solved or blank", [("Solved", True), ("Blank", False)])
        self.numbers = Choice("Numbers", fills.items())
        self.numbers.choose(
            stage.overlays_on_show & FILLS if stage.overlays_on_show & FILLS in fills.values() else Overlay.VALUES
        )
        self.colours = Choice("Colours", [("Colour", PAPER), ("Black and white", BLACK_AND_WHITE), ("Dark", DARK)])
        self.arrows, self.rewards, self.agent = (
            QCheckBox("Policy arrows"),
            QCheckBox("Every reward"),
            QCheckBox("The agent and its trail"),
        )
        self.arrows.setChecked(Overlay.POLICY in stage.overlays_on_show)
        self.rewards.setChecked(Overlay.REWARDS in stage.overlays_on_show)
        self.agent.setChecked(bool(still and stage.playhead and stage.playhead.step))
        self.agent.setEnabled(still and stage.playhead is not None)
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
        # An animation is of the world itself, whatever a tab is showing in its place.
        scene = replace(
            self.lab.stage.compose(overlays, self.lab.stage.preview if self._still else None), theme=self.colours.value
        )
        return scene if self.solved.value else blank(scene)

    @property
    def picture(self) -> Picture:
        return Picture(self.scene, self.lab.stage.playhead if self.agent.isChecked() else None)

    def _refresh(self) -> None:
        for widget in (self.numbers, self.arrows):
            widget.setEnabled(self.solved.value)
        ratio, picture = self.devicePixelRatioF(), replace(self.picture, longest_side=1000)
        image = picture.image(1).scaled(
            self.preview.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))
