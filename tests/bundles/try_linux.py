"""The Linux archive, as a user who cannot write to it, with an empty environment."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from gridworld_lab.model.basics.version import VERSION

from ..support.desktop import Desktop
from ..support.processes import ROOT
from .steps import AWKWARD_NAME, paint_and_save

NOBODY = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}  # root can write anywhere


@pytest.fixture(scope="module")
def bundle():
    folder = Path(tempfile.mkdtemp(suffix=AWKWARD_NAME))
    subprocess.run(["tar", "-xf", ROOT / f"dist/gridworld-lab-{VERSION}-linux.tar.xz", "-C", folder], check=True)
    subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
    yield folder / "gridworld-lab"
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    shutil.rmtree(folder)


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def command(bundle, home, *arguments):
    words = [bundle / "gridworld-lab", *arguments]
    return subprocess.run(words, env={"HOME": str(home)}, cwd=home, capture_output=True, check=True, **NOBODY).stdout


def test_the_commands_work_and_compile_nothing(bundle, home):
    assert command(bundle, home, "--version").decode() == f"Gridworld Lab {VERSION}\n"
    solved = json.loads(command(bundle, home, "solve", "four-by-three-3rd", "--json"))
    assert round(solved["start_value"], 3) == 0.705  # Russell and Norvig, 3rd ed., figure 17.3
    command(bundle, home, "learn", "pond", "--algorithm", "sarsa")
    command(bundle, home, "sweep", "pond", "--parameter", "gamma", "--from", "0.5", "--to", "0.6")
    for name in ("a.png", "a.svg", "a.pdf", "a.gif", "a.csv", "a.npz"):
        command(bundle, home, "export", "pond", "-o", name)
    command(bundle, home, "check", "pond", "a.csv")
    (home / "wrong.txt").write_text("0.1 0.2 0.3 0.4\n0.5 # 0.6 0.7\n0.1 0.2 0.3 0.9\n")
    with pytest.raises(subprocess.CalledProcessError, match="status 1"):
        command(bundle, home, "check", "book-grid", "wrong.txt")
    assert not list(home.rglob("*.nbc"))


def test_the_editor_opens_paints_saves_and_quits(bundle, home):
    desktop = Desktop(home)
    variables = {"HOME": str(home), "DISPLAY": desktop.variables["DISPLAY"]}

    def start(path):
        path.chmod(0o666)
        return desktop.launch([bundle / "gridworld-lab-editor", path], env=variables, **NOBODY)

    try:
        editor = paint_and_save(desktop, start, home)
        assert "runtime/xcb/libxcb-cursor" in Path(f"/proc/{editor.pid}/maps").read_text()
        desktop.xdotool("key", "ctrl+q")
        assert editor.wait(30) == 0
    finally:
        desktop.close()
    assert not list(home.rglob("recovery/*")) and not list(home.rglob("*.nbc"))


def test_it_has_its_licences_and_no_path_of_the_machine_that_built_it(bundle):
    licences = (bundle / "licences.txt").read_text("utf-8")
    assert all(name in licences for name in ("python 3.12", "numpy", "llvmlite", "ICU", "libxcb-cursor0", "GNU LESSER"))
    assert subprocess.run(["grep", "-rlF", str(ROOT), bundle], capture_output=True, text=True).stdout == ""
