"""Lessons, layers, studies, sweeps and policies, on a usual input and on one ten times as long or as wide."""

import contextlib
import io
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from gridworld_lab import model as lab
from gridworld_lab.main import main as command
from gridworld_lab.model.lesson.json_out import lesson_to_json
from gridworld_lab.model.lesson.opening import built_in_lesson, open_lesson
from gridworld_lab.model.mdp import build
from gridworld_lab.model.policies.solution import policy_table
from gridworld_lab.model.policies.tables import as_own
from PySide6.QtWidgets import QApplication

from .measure import line, ms, table
from .window import open_window
from .worlds import family, random_table

VIEWS = (
    {},
    {"overlays": ["q"], "pinned": [0, 0]},
    {"policy": "uniform", "overlays": ["visits"]},
    {"tab": "iterate", "iterate": {"sweep": 10}},
    {"tab": "rollout", "rollout": {"step": 5}},
    {"tab": "crowd", "crowd": {"step": 10}},
    {"tab": "episodes", "episodes": {"sampled": {"count": 1000, "seed": 1}}},
    {"hidden": True},
)


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


class Bench:
    def __init__(self, folder):
        self.user, self.folder = open_window(), folder

    def in_window(self, *acts):
        """The mean of the acts, each until all that follows from it is on screen."""

        def settled(act):
            act()
            self.user.settle()
            QApplication.processEvents()

        return sum(seconds(lambda act=act: settled(act)) for act in acts) / len(acts)

    def keys(self, *keys):
        self.user.window.centre.setFocus()
        return self.in_window(*(lambda key=key: self.user.press(key) for key in keys))

    def export(self, file, ending):
        """The command's work, without its start-up."""
        with contextlib.redirect_stdout(io.StringIO()):
            return seconds(lambda: command(["export", str(file), "-o", str(self.folder / f"out{ending}")]))

    def lesson(self, content):
        (file := self.folder / "lesson.json").write_text(json.dumps(content))
        yield "read it", seconds(lambda: open_lesson(file))
        yield "open it in the window", self.in_window(lambda: self.user.load(str(file)))
        yield "turn to the next slide", self.keys(*["Ctrl+PgDown"] * 7)
        yield "copy a slide, or undo that", self.keys("Ctrl+D", "Ctrl+Z")
        yield "export it as a PDF", self.export(file, ".pdf")

    def long_lesson(self, times):
        content = json.loads(lesson_to_json(built_in_lesson("lesson-planning")))
        return self.lesson(content | {"slides": content["slides"] * times})

    def wide_lesson(self, side):
        slides = [{"world": "rooms", "caption": "It is worth {v(start)}.", "view": view} for view in VIEWS]
        return self.lesson({"version": 1, "worlds": {"rooms": self.as_json(family("rooms", side))}, "slides": slides})

    def as_json(self, world):
        lab.save(world, self.folder / "world.json")
        return json.loads((self.folder / "world.json").read_text())

    def layers(self, side, horizon=None):
        rooms = family("rooms", side, 0.95)
        floor = [[row, rooms.map[row].rindex(".")] for row in (1, side // 2, side - 3)]
        world = lab.change(rooms, cells=[{"at": at, "coin": 1} for at in floor], horizon=horizon)
        yield "open and solve", self.in_window(lambda: self.user.load(world))
        if horizon:
            yield "one step fewer left", self.keys(*"[[[")
        yield "side by side", self.keys("\\")
        assert len(self.user.lab.view.value.layers) == 2
        yield "choose the other pane", self.keys("F6", "F6")
        yield "point at a cell", self.in_window(*(lambda row=row: self.user.hover((row, 1)) for row in range(3)))
        yield "a step of an episode", self.keys(*"...")
        slides = [{"world": "w", "view": {"layers": [{}, *({"coins": [at]} for at in floor)]}}]
        content = {"version": 1, "worlds": {"w": self.as_json(world)}, "slides": slides}
        (file := self.folder / "layers.json").write_text(json.dumps(content))
        yield "four panes as a PDF", self.export(file, ".pdf")

    def study(self, side):
        world, alphas = family("rooms", side, 0.95), [0.1, 0.3, 0.5, 0.7, 0.9]
        for learner in ("q-learning", "sarsa-lambda", "dyna-q"):
            yield learner, seconds(lambda name=learner: lab.tune(world, name, alpha=alphas, episodes=100, runs=10))
        self.user.load(world)
        self.user.tab("Learn")
        self.user.choose("Learning mode", "Study a setting")
        yield "the window's first study", self.in_window(lambda: self.user.click("Study"))
        self.user.tab("Rollout")

    def sweeps(self, side):
        """Their changes grow in number with the states, and each takes some solutions."""
        world = family("rooms", side)
        yield "γ from 0.9 to 0.93", seconds(lambda: lab.sweep(world, "gamma", 0.9, 0.93))
        yield "the forward chance from 0.8 to 0.81", seconds(lambda: lab.sweep(world, "slip.forward", 0.8, 0.81))

    def policies(self, side):
        rooms, guesses = family("rooms", side), np.random.default_rng(0).integers(0, 4, (side, side))
        yield "mark a random policy", seconds(lambda: lab.check(rooms, guesses))
        problem = build(random_table(side**2 // 3, 0.99)[0])
        own = as_own(problem, policy_table(problem, "softmax:0.5"), "mine")
        yield "solve a table's own policy", seconds(lambda: lab.solve(problem.world.replace(policies=(own,)), "mine"))

    def families(self):
        """Each with a function of the size, and its usual and larger sizes."""
        return {
            "a lesson, and ten times its slides": (self.long_lesson, (1, 10)),
            "a lesson on rooms 10 and 100": (self.wide_lesson, (10, 100)),
            "three coins on rooms 10 and 100": (self.layers, (10, 100)),
            "the same on rooms 10 and 32, with a horizon of 100": (lambda side: self.layers(side, 100), (10, 32)),
            "a study of five values of α on rooms 10 and 100": (self.study, (10, 100)),
            "sweeps on rooms 10 and 100": (self.sweeps, (10, 100)),
            "policies on rooms 34 and 340, and on a table of a third as many states": (self.policies, (34, 340)),
        }


def main():
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for title, (measures, sizes) in bench.families().items():
            table(f"Milliseconds: {title}", "work", "usual", "larger")
            _, usual, larger = (dict(measures(size)) for size in (sizes[0], *sizes))  # the first warms up
            for work in usual:
                line(work, ms(usual[work]), ms(larger[work]))
        bench.user.close()
