"""No state of the machine may stop the program with a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from .support.processes import MAIN, environment, run

# The smallest piece of work that needs a kernel. It prints how often one was taken from the cache.
BUILD = """
from gridworld_lab.model import make
from gridworld_lab.model.mdp import build, grid_rules
assert build(make(["S.G"])).mdp.reward.max() == 1
print(sum(grid_rules.write_outcomes.stats.cache_hits.values()))
"""
needs_a_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


def cache_hits(folder, before=""):
    ran = run("-c", before + BUILD, program=[sys.executable], NUMBA_CACHE_DIR=str(folder))
    assert ran.returncode == 0 and not ran.stderr, ran.stderr
    return int(ran.stdout)


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    assert cache_hits(tmp_path) == 0
    files = list(tmp_path.rglob("*.nbc"))
    for number, file in enumerate(sorted(files, key=lambda file: file.stat().st_size)):
        code = file.read_bytes()
        file.write_bytes(code[:5000] + bytes(4096) + code[9096:] if number == len(files) - 1 else b"")
    assert len(files) > 1 and [cache_hits(tmp_path), cache_hits(tmp_path)] == [0, 1]


def test_a_cache_that_cannot_be_written_and_a_students_own_settings(tmp_path):
    """Numba's probe by `tempfile` is what hangs on Windows, so it must never run."""
    full_disk = """
import os, tempfile, numba
def full(*_, **__): raise OSError(28, "No space left on device")
os.fsync, tempfile.TemporaryFile = full, lambda **_: os._exit(3)
before = dict(os.environ), numba.config.CACHE_DIR
import gridworld_lab.model.basics.jit
assert before == (dict(os.environ), numba.config.CACHE_DIR)
"""
    assert cache_hits(tmp_path, full_disk) == 0 and not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_another_programs_choice_of_qt_does_not_break_the_charts():
    ran = run(
        "-c",
        "import gridworld_lab.gui.charts.plotting as p; print(p.pg.Qt.QT_LIB)",
        program=[sys.executable],
        PYQTGRAPH_QT_LIB="PyQt5",
    )
    assert ran.stdout == "PySide6\n", ran.stderr


@needs_a_full_device
@pytest.mark.parametrize("arguments", [["list"], ["list", "--json"], ["solve", "--help"]])
def test_output_to_a_full_disk_is_a_message_and_status_2(arguments):
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*MAIN, *arguments], stdout=full, stderr=subprocess.PIPE, text=True, env=environment())
        assert ran.returncode == 2 and ran.stderr == f"gridworld-lab: the output cannot be written: {os.strerror(28)}\n"
        assert subprocess.run([*MAIN, *arguments], stdout=full, stderr=full, env=environment()).returncode == 2
