"""Run the product in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
MAIN = [sys.executable, str(ROOT / "main.py")]


def environment(**extra):
    """With no display, unless one is given."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return {name: value for name, value in os.environ.items() if name not in hidden} | extra


def run(*arguments, program=MAIN, cwd=None, **extra):
    words = [str(word) for word in (*program, *arguments)]
    return subprocess.run(
        words, capture_output=True, encoding="utf-8", errors="replace", cwd=cwd, env=environment(**extra), timeout=300
    )
