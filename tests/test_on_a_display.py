"""The program itself, on a real X server and Qt's xcb platform."""

import os
import subprocess
import sys
import time

import pytest
from gridworld_lab.model import load, save

from .support.processes import MAIN, environment, run
from .support.worlds import world

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return found


class Desktop:
    def __init__(self, home):
        reader, writer = os.pipe()
        screen = ["-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
        self.processes = [subprocess.Popen(["Xvfb", "-displayfd", str(writer), *screen], pass_fds=[writer])]
        os.close(writer)
        with os.fdopen(reader) as numbers:
            self.variables = {"DISPLAY": f":{numbers.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        self.variables |= {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}

    def start(self, *arguments):
        self.processes.append(subprocess.Popen([*MAIN, *map(str, arguments)], env=environment(**self.variables)))
        return self.processes[-1]

    def xdotool(self, *arguments):
        return run(*arguments, program=["xdotool"], **self.variables).stdout.split()

    def focus(self, title):
        window = eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", title))[-1]
        self.xdotool("windowfocus", "--sync", window)
        time.sleep(0.3)
        return window


@pytest.fixture
def desktop(tmp_path):
    desktop = Desktop(tmp_path / "home")
    yield desktop
    for process in reversed(desktop.processes):
        process.kill() if process is not desktop.processes[0] else process.terminate()
        process.wait()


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
