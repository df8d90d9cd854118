"""Makes docs/pictures from the real window: python -m tests.pictures."""

import os
import tempfile
from dataclasses import replace

import numpy as np
from gridworld_lab.gui.app import prepare
from PIL import Image
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QApplication

from .support.processes import ROOT
from .support.teacher import Teacher

FOLDER = ROOT / "docs" / "pictures"


def photograph(teacher, name):
    teacher.rest()
    teacher.window.grab().save(str(FOLDER / f"{name}.png"))


class Film:
    """Frames of the window, with the pointer drawn in."""

    def __init__(self, teacher):
        self.teacher, self.frames, self.times = teacher, [], []
        self.pointer = QPoint(700, 560)

    def shoot(self, milliseconds):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # or a line that has grown is cut short
        image = self.teacher.window.grab().toImage()
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor("white"), 2))
            painter.setBrush(QColor("black"))
            painter.drawPolygon([self.pointer + QPoint(x, y) for x, y in ((0, 0), (0, 26), (7, 20), (19, 19))])
        frame = Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")
        self.frames.append(frame.resize((1024, 576), Image.Resampling.LANCZOS))
        self.times.append(milliseconds)

    def glide(self, widget, to, frames=6):
        begin, end = self.pointer, widget.mapTo(self.teacher.window, to)
        for frame in range(1, frames + 1):
            self.pointer = begin + (end - begin) * (frame / frames)
            self.shoot(40)

    def click(self, name):
        button = self.teacher.find(name)
        self.glide(button, button.rect().center())
        self.teacher.click(name)
        self.shoot(300)

    def paint(self, paint, *cells):
        self.click(paint)
        for cell in cells:
            self.glide(self.teacher.canvas, self.teacher.point(cell), 4)
            self.teacher.drag(cell)
            self.teacher.rest()
            self.shoot(600)

    def save(self, path):
        """With one palette, so that each frame holds only what has changed."""
        samples = self.frames[:: len(self.frames) // 12]
        sheet = Image.fromarray(np.concatenate([np.asarray(frame) for frame in samples]))
        palette = sheet.quantize(255, Image.Quantize.FASTOCTREE, kmeans=2)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.times, loop=0)


def tour(teacher):
    teacher.menu("Light")
    film, titles = Film(teacher), teacher.tabs.titles
    film.shoot(1000)
    film.paint("Wall", (2, 6), (2, 7))
    film.paint("Hole", (4, 3))
    QApplication.sendEvent(teacher.canvas, QEvent(QEvent.Type.Leave))
    teacher.press("Esc")
    film.glide(titles, titles.tabRect(1).center())
    teacher.tab("Crowd")
    teacher.type("Agents", 1000)
    film.click("Play")
    player = teacher.tabs.crowd.player
    player.set_playing(False)
    for _ in range(22):
        player.go_to(player.moment.step.after.t + 1)
        teacher.settle()
        for phase in (0.2, 0.4, 0.6, 0.8, 1):
            player.moment = replace(player.moment, phase=phase)
            player.moved.emit()
            film.shoot(60)
    film.shoot(2000)
    film.save(FOLDER / "tour.gif")
    teacher.load("pond")
    teacher.tab("Rollout")


def editor(teacher):
    teacher.window.resize(1440, 860)
    teacher.press("J")
    for _ in range(7):
        teacher.press(".")
        teacher.rest()
    photograph(teacher, "editor")


def learning(teacher):
    teacher.load("cliff-walking")
    teacher.tab("Learn")
    teacher.type("Learning alpha", 0.5)
    teacher.type("Learning runs", 100)
    for algorithm in ("Q-learning", "SARSA"):
        teacher.choose("Learner", algorithm)
        teacher.press("Space")
    photograph(teacher, "learning")


def layers(teacher):
    teacher.load("key-and-door")
    teacher.tab("Rollout")
    teacher.press("J", "\\")
    photograph(teacher, "layers")
    teacher.press("\\", "J")


def dark(teacher):
    teacher.menu("Dark")
    teacher.load("book-grid")
    teacher.tab("Episodes")
    teacher.press("Space", "Q")
    teacher.drag((1, 2))
    photograph(teacher, "dark")


def main():
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
    prepare(QApplication([]))
    teacher = Teacher()
    for scene in (tour, editor, learning, layers, dark):
        scene(teacher)
    teacher.close()


if __name__ == "__main__":
    main()
