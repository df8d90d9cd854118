"""Say what is missing before Qt would abort over it. This module loads no Qt."""

import ctypes
import os
import sys

from ..model.basics.errors import LabError
from ..model.files.gallery import RESOURCES


def check_display() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise LabError("the editor needs a display, and there is none; the commands in --help work without one")
    check_libraries(x11=platform == "xcb")


def check_libraries(x11: bool) -> None:
    if sys.platform != "linux":
        return
    missing = []
    for line in (RESOURCES / "debian-packages.txt").read_text().splitlines():
        package, library = line.split()
        try:
            if x11 or not ("xcb" in package or "x11" in package):
                ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        raise LabError(f"Qt needs system libraries. On Debian or Ubuntu:\n  sudo apt-get install {' '.join(missing)}")
