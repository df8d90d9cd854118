"""How soon the real window answers. It needs a display: `make bench` starts Xvfb."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle

import numpy as np
from gridworld_lab.gui.app import prepare
from gridworld_lab.gui.canvas.view import GridView
from gridworld_lab.gui.warm_up import warm_up
from gridworld_lab.model.basics.progress import unwatched
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ..support.teacher import LEFT, MIDDLE, Teacher
from .measure import line, ms, table
from .worlds import family

START = """
import os, sys, time
from gridworld_lab.gui.canvas.view import GridView
from gridworld_lab.main import main
paint, shown = GridView.paintEvent, []
def timed(view, event):
    paint(view, event)
    shown.append(time.time())
    if view.scene.figures:
        print(shown[0], shown[-1], flush=True)
        os._exit(0)
GridView.paintEvent = timed
main()
"""


class Stopwatch(Teacher):
    def __init__(self):
        self.painted, self.longest, paint = None, 0.0, GridView.paintEvent

        def noted(view, event):
            paint(view, event)
            self.painted = view.scene

        GridView.paintEvent = noted
        super().__init__()

    def turn(self, act=lambda: None):
        """One turn of the event loop, and the time for which it held the GUI thread."""
        began = time.perf_counter()
        act()
        QApplication.processEvents()
        taken = time.perf_counter() - began
        self.longest = max(self.longest, taken)
        return taken

    def until_values(self, act):
        """From an event until a picture of the new world's own values has been painted."""
        began = time.perf_counter()
        self.turn(act)
        while not (self.painted.figures and self.painted.figures.problem.world is self.world):
            self.turn()
            time.sleep(0.0001)
        taken = time.perf_counter() - began
        self.pause(0.03)
        return taken

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.turn()
            time.sleep(0.001)

    def stroke(self, measure, count):
        """Water along the middle row, a cell at a time."""
        rows, columns = self.world.shape
        dry = [
            (rows // 2, column)
            for column in range(0, columns, max(columns // 60, 1))
            if self.world.map[rows // 2][column] == "."
        ]
        self.press("6")
        QTest.mousePress(self.canvas, LEFT, pos=self.point(dry[0]))
        self.settle()
        times = [
            measure(lambda cell=cell: self.move(self.canvas, self.point(cell), LEFT)) for cell in dry[1 : count + 1]
        ]
        QTest.mouseRelease(self.canvas, LEFT)
        return np.median(times)

    def frames(self, act, count=20):
        times = []
        for _ in range(count):
            times.append(self.turn(act))
            self.pause(0.01)
        return np.median(times)


def open_window():
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
    if not QApplication.instance():
        prepare(QApplication([]))
        warm_up(unwatched)
    user = Stopwatch()
    gc.freeze()
    return user


def start_up(**variables):
    began, home = time.time(), tempfile.mkdtemp()
    variables = os.environ | {"XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home} | variables
    printed = subprocess.run([sys.executable, "-c", START], capture_output=True, text=True, env=variables, check=True)
    return [float(moment) - began for moment in printed.stdout.split()]


def main():
    table("Seconds from starting the program", "run", "to the window", "to first values")
    line("usual", *(f"{seconds:.2f}" for seconds in min(start_up() for _ in range(4))))
    line("very first, which compiles", *(f"{seconds:.2f}" for seconds in start_up(NUMBA_CACHE_DIR=tempfile.mkdtemp())))

    user = open_window()
    table("Median milliseconds from an event until new values are on screen, at γ = 0.99", "world", "brush", "slider")
    for name, side in [(name, side) for side in (8, 30, 100, 300) for name in ("rooms", "lake")]:
        user.load(family(name, side))
        keys, slider = cycle((Qt.Key.Key_Left, Qt.Key.Key_Right)), user.find("Discount slider")
        slides = [
            user.until_values(lambda keys=keys, slider=slider: QTest.keyClick(slider, next(keys))) for _ in range(14)
        ]
        user.canvas.setFocus()
        line(f"{name} {side}", ms(user.stroke(user.until_values, 15)), ms(np.median(slides)))

    table("Median milliseconds a frame", "rooms", "paint", "undo", "pan", "zoom", "playback", "longest hold")
    for side in (8, 30, 100, 300, 1000):
        user.load(family("rooms", side))
        user.longest, canvas, history = 0.0, user.canvas, user.document.history
        paint = user.stroke(user.turn, 20)
        undoing, zooms, offsets = (
            cycle((history.undo, history.redo)),
            cycle((1.1,) * 10 + (1 / 1.1,) * 10),
            cycle(range(0, 60, 3)),
        )
        undo = user.frames(lambda undoing=undoing: next(undoing)())
        while not user.lab.solver.current or user.player.worker.busy:
            user.pause(0.02)
        QTest.mousePress(canvas, MIDDLE, pos=QPoint(300, 200))
        pan = user.frames(lambda offsets=offsets: user.move(user.canvas, QPoint(303 + next(offsets), 200), MIDDLE))
        QTest.mouseRelease(canvas, MIDDLE)
        zoom = user.frames(lambda zooms=zooms: user.canvas.zoom(next(zooms), QPointF(400, 200)))
        user.tabs.rollout.settings.change(speed=15)
        user.player.set_playing(True)
        playback = user.frames(lambda: user.player._tick(1 / 60))
        user.player.set_playing(False)
        line(f"{side} × {side}", *map(ms, (paint, undo, pan, zoom, playback, user.longest)))
    user.close()
