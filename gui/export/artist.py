"""Draws the exports that are pictures, for the window and for `gridworld-lab export`."""

import os
import sys
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QGuiApplication, QPainter

from ...model.analysis.study import Study
from ...model.basics.notation import Notation
from ...model.basics.progress import Progress
from ...model.picture.colours import Theme
from ...model.picture.plane import Rect
from ...model.picture.plate import Plate
from ...model.picture.scene import Playhead, Scene
from ...model.picture.shapes import Shape
from ...model.sampling import Episode
from ...model.view.view import View
from ...model.world.layer import Layer
from ..canvas.backend import draw
from ..canvas.pens import FONT
from .animations import crowd_gif, rollout_gif, value_iteration_gif
from .pages import pages_to_bytes
from .pictures import Picture
from .plates import PlatePicture
from .worksheet import worksheet_pdf


class QtArtist:
    font = FONT

    def __init__(self) -> None:
        if QGuiApplication.instance() is None:
            if sys.platform == "linux":  # elsewhere there always is a window system, and it has the fonts
                os.environ["QT_QPA_PLATFORM"] = "offscreen"
            QGuiApplication([])

    def picture(self, scene: Scene, playhead: Playhead | None, ending: str) -> bytes:
        return Picture(scene, playhead).file(ending)

    def plate(self, plate: Plate, theme: Theme, ending: str, title: str) -> bytes:
        return PlatePicture(plate, theme).file(ending, title)

    def pages(self, pages: Iterable[Iterable[Shape]], page: Rect, ending: str, title: str) -> bytes:
        paints = (partial(_paint, shapes) for shapes in pages)
        return pages_to_bytes(ending, QSizeF(page.width, page.height), paints, title)

    def rollout_gif(self, scene: Scene, study: Study, episode: Episode, progress: Progress) -> bytes:
        return rollout_gif(scene, study, episode, progress)

    def crowd_gif(self, scene: Scene, study: Study, view: View, progress: Progress) -> bytes:
        return crowd_gif(scene, study, view, progress)

    def value_iteration_gif(self, scene: Scene, study: Study, progress: Progress) -> bytes:
        return value_iteration_gif(scene, study, progress)

    def worksheet(self, study: Study, with_answers: bool, notation: Notation, layer: Layer) -> bytes:
        return worksheet_pdf(study, with_answers, notation, layer)


def _paint(shapes: Iterable[Shape], painter: QPainter, vector: bool) -> None:
    draw(painter, shapes, vector)
