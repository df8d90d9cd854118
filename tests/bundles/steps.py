"""What a student does with a bundle. These tests need one built, and so are not part of the suite."""

import time

from gridworld_lab.model import load, make, save

from ..support.desktop import eventually

AWKWARD_NAME = "Cours d'été – Łódź"


def paint_and_save(desktop, start_editor, folder):
    """Open a file that is passed to the editor, make its middle cell water, and save it."""
    save(make(["S.G"]), path := folder / "leçon 1.json")
    editor = start_editor(path)
    window = desktop.focus("on 1.json.*Gridworld Lab")
    time.sleep(3)  # for its first values, which move the cells a little
    desktop.xdotool("mousemove", "--window", window, 590, 300, "key", "6", "click", 1)
    desktop.xdotool("key", "ctrl+s")
    eventually(lambda: load(path).map == ["SWG"])
    return editor


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
