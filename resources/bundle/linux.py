"""An archive for 64-bit Linux, with glibc 2.36 or later."""

import shutil
import tarfile
from pathlib import Path

from .common import FILES, LINUX, PROJECT, WORK, fresh, run, write_script
from .icon import write_icon
from .kernels import precompile
from .licences import Licences
from .runtime import assemble

_SYSTEM_LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")
_LAUNCHER = """#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH="$here/runtime/xcb"
exec "$here/runtime/bin/python3" -I -B "$here/runtime/start.py" {option}"$@"
"""


def build() -> list[Path]:
    folder, licences = fresh(WORK / "linux") / "gridworld-lab", Licences()
    runtime = folder / "runtime"
    assemble(LINUX, runtime, licences)
    _strip(runtime)
    _copy_xcb(fresh(runtime / "xcb"), licences)
    licences.add("ICU, which comes with Qt", "", [Path("/usr/share/doc/libicu72/copyright")])
    precompile(LINUX, runtime, "bin/python3", run)
    licences.write(folder / "licences.txt", LINUX.site_packages(runtime) / "gridworld_lab/resources/licences.txt")
    write_script(folder / "gridworld-lab", _LAUNCHER.format(option=""))
    write_script(folder / "gridworld-lab-editor", _LAUNCHER.format(option="--editor "))
    write_script(folder / "add-to-menu", (FILES / "add-to-menu").read_text("utf-8"))
    write_icon(runtime / "icon.png")
    with tarfile.open(archive := LINUX.archive(".tar.xz"), "w:xz", preset=2) as packed:
        packed.add(folder, folder.name, filter=_without_owner)
    return [archive]


def _strip(runtime: Path) -> None:
    """These keep their debugging symbols. The interpreter has Python's library built in."""
    for library in runtime.glob("lib/libpython*"):
        library.unlink()
    binaries = [*runtime.glob("**/lib-dynload/*.so"), *runtime.rglob("libllvmlite.so"), runtime / "bin" / "python3"]
    run("strip", "--strip-unneeded", *(path.resolve() for path in binaries))


def _copy_xcb(folder: Path, licences: Licences) -> None:
    """Qt needs these on X11, and many desktops lack some. Graphics drivers and fonts must be the machine's own."""
    lines = (PROJECT / "resources" / "debian-packages.txt").read_text("utf-8").splitlines()
    for package, library in map(str.split, [*lines, "libxcb-util1 libxcb-util.so.1"]):
        if package.startswith(("libxcb-", "libxkbcommon")):
            shutil.copyfile(_SYSTEM_LIBRARIES / library, folder / library)
            licences.add(package, "", [Path("/usr/share/doc", package, "copyright")])


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
