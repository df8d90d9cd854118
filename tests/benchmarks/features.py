"""Every other feature on a usual input and on one ten times as wide: in Python, as a command, and in the window."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from gridworld_lab import model as lab
from gridworld_lab.gui.export.worksheet import worksheet_pdf
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.tables import SOLUTION_TABLES, mdp_npz
from gridworld_lab.model.world.edits import flood
from gridworld_lab.model.world.generators import GENERATORS
from PySide6.QtWidgets import QApplication

from ..support.processes import MAIN
from .measure import best_of, line, ms, table
from .window import open_window
from .worlds import family

SIDES = (10, 100)


def puzzle(side):
    """An open room with two boxes: thousands of states, and hundreds of thousands."""
    side = 5 if side == SIDES[0] else 10
    rows = ["S" + "." * (side - 1)] + ["." * side] * (side - 1 - (side > 5))
    return lab.make(rows, boxes=[[1, 1], [2, 2]], targets=[[3, 3], [3, 1]], gamma=1, rewards={"step": -1, "goal": -1})


class Case:
    def __init__(self, side, user):
        self.side, self.user, self.folder = side, user, Path(tempfile.mkdtemp())
        self.world, self.boxes = family("rooms", side, 0.95), puzzle(side)
        self.solution = lab.solve(self.world)
        self.file, self.map, self.answer, self.level = (
            self.folder / name for name in ("w.json", "m.csv", "a.csv", "b.json")
        )
        lab.save(self.world, self.file)
        lab.save(self.boxes, self.level)
        self.map.write_text("\n".join(",".join(row) for row in self.world.map))
        np.savetxt(self.answer, self.solution.values, delimiter=",")

    def features(self):
        """Each with a function, arguments for the command line, and a function that works the window."""
        user, world, file, tabs = self.user, self.world, self.file, self.user.tabs

        def export(ending, item, *dialogs):
            def through_window():
                (path := self.folder / f"window{ending}").unlink(missing_ok=True)
                user.expect(*dialogs, path)
                user.menu(item)

            return ["export", file, "-o", self.folder / f"out{ending}"], through_window

        def pin_and_compare():
            tabs.compare.unpin.click()
            tabs.open(tabs.compare).toggle()

        def sweep_in_window():
            tabs.vary.settings.change(begin=0.9499, end=0.95)
            tabs.open(tabs.vary).toggle()

        narrow = ["--parameter", "gamma", "--from", 0.9499, "--to", 0.95]
        return {
            "open and solve": (lambda: lab.solve(lab.load(file)), ["solve", file, "--json"], lambda: user.drop(file)),
            "import and solve": (
                lambda: lab.solve(lab.load(self.map)),
                ["solve", self.map],
                lambda: user.drop(self.map),
            ),
            "save": (lambda: lab.save(world, file), *export(".json", "World as JSON")),
            "values as CSV": (lambda: SOLUTION_TABLES["values"](self.solution), *export(".csv", "Values as CSV")),
            "arrays": (lambda: mdp_npz(self.solution.problem), *export(".npz", "MDP as NumPy Arrays")),
            **{
                ending[1:].upper(): (None, *export(ending, "Picture", "Export…")) for ending in (".png", ".svg", ".pdf")
            },
            "GIF of a rollout": (None, *export(".gif", "Animation of the Rollout", "Export…")),
            "worksheet": (self.side <= 20 and (lambda: worksheet_pdf(study(world, unwatched), True)), None, None),
            "fill": (
                lambda: flood(world, (0, 1)),
                None,
                lambda: (user.press("6", "F"), user.drag((0, 1)), user.press("Ctrl+Z")),
            ),
            "generate a maze": (lambda: GENERATORS["Maze"](self.side, self.side, 1), None, None),
            "10,000 episodes": (
                lambda: lab.sample(world, episodes=10_000),
                ["rollout", file, "--episodes", 10_000],
                lambda: tabs.open(tabs.episodes).toggle(),
            ),
            "sweep γ from 0.9499 to 0.95": (
                lambda: lab.sweep(world, "gamma", 0.9499, 0.95),
                ["sweep", file, *narrow],
                sweep_in_window,
            ),
            "compare": (lambda: lab.compare(world, world), None, pin_and_compare),
            "check": (
                lambda: lab.check(world, self.answer),
                ["check", file, self.answer],
                lambda: tabs.open(tabs.check).mark_files([self.answer]),
            ),
            "box puzzle": (lambda: lab.solve(self.boxes), ["solve", self.level], lambda: user.drop(self.level)),
        }

    def measure(self, function, arguments, through_window):
        def in_window():
            self.user.tabs.setCurrentIndex(0)
            self.user.load(self.world)
            began = time.perf_counter()
            through_window()
            self.user.settle()
            QApplication.processEvents()
            return time.perf_counter() - began

        def command():
            subprocess.run(
                [*MAIN, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
            )

        times = (
            function and best_of(function, 3, 1)[0],
            arguments and best_of(command, 1)[0],
            through_window and min(in_window(), in_window()),
        )
        return [ms(seconds) if seconds else "" for seconds in times]


def main():
    user = open_window()
    small, large = (Case(side, user) for side in SIDES)
    routes = [f"{route} {side}" for side in SIDES for route in ("Python", "command", "window")]
    table("Milliseconds, on rooms of 10 × 10 and of 100 × 100", "feature", *routes)
    for (name, one), other in zip(small.features().items(), large.features().values(), strict=True):
        line(name, *small.measure(*one), *large.measure(*other))
    user.close()
    sys.stdout.flush()
