"""Runs Windows programs under Wine 8, in a prefix of their own. That needs a display, such as Xvfb's."""

import os
import subprocess
import sys
from pathlib import Path

from .common import FILES, WORK
from .common import run as run_here

PREFIX = WORK / "wine"
_READY = PREFIX / "ready"
_COLOURS_CLASS = r"HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId\Windows.UI.ViewManagement.UISettings"


def variables() -> dict[str, str]:
    """No offers to download Mono or Gecko; no debugger for a crash to wait in; and the C library that numpy needs."""
    overrides = "mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b"
    return {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def run(*words: object, cwd: Path | None = None, **extra: str) -> None:
    set_up()
    _run(*words, cwd=cwd, **extra)


def set_up() -> None:
    if _READY.exists():
        return
    PREFIX.mkdir(parents=True, exist_ok=True)
    _run("wineboot", "--init")
    _run("winecfg", "-v", "win10")
    system = PREFIX / "drive_c" / "windows" / "system32"
    compiler = ("x86_64-w64-mingw32-gcc", "-shared", "-o")
    run_here(*compiler, system / "bcryptprimitives.dll", FILES / "wine_random.c", "-lbcrypt")
    run_here(*compiler, system / "wine_colours.dll", FILES / "wine_colours.c")
    _run("reg", "add", _COLOURS_CLASS, "/v", "DllPath", "/d", r"C:\windows\system32\wine_colours.dll", "/f")
    _READY.touch()


def _run(*words: object, cwd: Path | None = None, **extra: str) -> None:
    """Through pipes: Windows' Python cannot write to a Unix file or terminal."""
    command = ["wine", *(windows_path(word) if isinstance(word, Path) else str(word) for word in words)]
    environment, pipe = os.environ | variables() | extra, subprocess.PIPE
    with subprocess.Popen(command, cwd=cwd, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as wine:
        assert wine.stdout
        while output := os.read(wine.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    if wine.returncode:
        raise SystemExit(f"{' '.join(command)} ended with status {wine.returncode}")
