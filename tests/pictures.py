"""Makes docs/pictures from the real window: python -m tests.pictures."""

import os
import tempfile

from gridworld_lab.gui.app import prepare
from PySide6.QtWidgets import QApplication

from .support.processes import ROOT, run
from .support.teacher import Teacher

FOLDER = ROOT / "docs" / "pictures"


def photograph(teacher, name):
    teacher.rest()
    teacher.window.grab().save(str(FOLDER / f"{name}.png"))


def editor(teacher):
    teacher.menu("Light")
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


def dark(teacher):
    teacher.menu("Dark")
    teacher.load("book-grid")
    teacher.tab("Episodes")
    teacher.press("Space", "Q", "S")
    teacher.drag((1, 2))
    photograph(teacher, "dark")


def main():
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
    prepare(QApplication([]))
    teacher = Teacher()
    teacher.window.resize(1440, 860)
    for scene in (editor, learning, dark):
        scene(teacher)
    teacher.close()
    run("export", "book-grid", "--animate", "value-iteration", "-o", FOLDER / "value-iteration.gif").check_returncode()


if __name__ == "__main__":
    main()
