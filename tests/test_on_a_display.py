"""The program itself, on a real X server and Qt's xcb platform."""

import sys

import pytest
from gridworld_lab.model import load, save

from .support.desktop import Desktop, eventually
from .support.processes import environment
from .support.worlds import world

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path / "home")
    yield desktop
    desktop.close()


def test_a_killed_editor_gives_its_work_back(desktop, tmp_path):
    save(world(["S.G"]), path := tmp_path / "lesson.json")
    editor = desktop.start(path)
    window = desktop.focus("lesson.json.*Gridworld Lab")
    desktop.xdotool("key", "6", "mousemove", "--window", window, 590, 300, "click", 1)
    eventually(lambda: list(tmp_path.rglob("recovery/*.json")))
    editor.kill()
    editor.wait()
    assert load(path).map == ["S.G"]

    editor = desktop.start()
    desktop.focus("^Gridworld Lab$")
    desktop.xdotool("key", "Return")
    desktop.focus(r"lesson.json\*")
    desktop.xdotool("key", "ctrl+s", "ctrl+q")
    assert editor.wait(30) == 0
    assert load(path).map == ["SWG"] and not list(tmp_path.rglob("recovery/*"))


@pytest.mark.parametrize("copy", ["ctrl+c", "ctrl+shift+c"])
def test_with_no_console_it_opens_a_file_and_quits_cleanly(desktop, tmp_path, copy):
    """Windows gives such a program no standard streams at all."""
    save(world(["S.G"]), path := tmp_path / "lesson.json")
    script = "import sys; sys.stdout = sys.stderr = None; from gridworld_lab.main import editor; editor()"
    editor = desktop.launch([sys.executable, "-c", script, path], env=environment(**desktop.variables))
    window = desktop.focus("lesson.json.*Gridworld Lab")
    desktop.xdotool("key", "6", "mousemove", "--window", window, 590, 300, "click", 1)
    desktop.xdotool("key", copy, "ctrl+s", "ctrl+q")
    assert editor.wait(30) == 0
    assert load(path).map == ["SWG"] and not list(tmp_path.rglob("recovery/*"))
