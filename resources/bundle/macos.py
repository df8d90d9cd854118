"""An application for macOS 14 or later on Arm. Its kernels cannot be compiled here, so its first start does that."""

import plistlib
from pathlib import Path

from .common import MACOS, NAME, VERSION, WORK, fresh, run, write_script
from .icon import write_icon
from .licences import Licences
from .macho import check_binaries
from .runtime import assemble

_LAUNCHER = """#!/bin/sh
runtime="$(dirname "$0")/../Resources/runtime"
exec "$runtime/bin/python3" -I -B "$runtime/start.py" {option}"$@"
"""
_PROPERTIES = {
    "CFBundleName": NAME,
    "CFBundleIdentifier": "local.gridworld-lab",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "gridworld-lab-editor",
    "CFBundleIconFile": "icon.icns",
    "CFBundleVersion": VERSION,
    "CFBundleShortVersionString": VERSION,
    "LSMinimumSystemVersion": "14.0",
    "LSArchitecturePriority": ["arm64"],  # or a program that starts as a script would ask for Rosetta
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "World or map",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.data"],
        }
    ],
}


def build() -> list[Path]:
    application, licences = fresh(WORK / "macos") / f"{NAME}.app", Licences()
    contents = application / "Contents"
    runtime = contents / "Resources" / "runtime"
    assemble(MACOS, runtime, licences)
    licences.write(
        runtime.with_name("licences.txt"), MACOS.site_packages(runtime) / "gridworld_lab/resources/licences.txt"
    )
    write_script(contents / "MacOS" / "gridworld-lab", _LAUNCHER.format(option=""))
    write_script(contents / "MacOS" / "gridworld-lab-editor", _LAUNCHER.format(option="--editor "))
    write_icon(runtime.with_name("icon.icns"))
    (contents / "Info.plist").write_bytes(plistlib.dumps(_PROPERTIES))
    check_binaries(runtime)
    (archive := MACOS.archive(".zip")).unlink(missing_ok=True)
    run("env", "--chdir", application.parent, "zip", "-qry", archive, application.name)  # Python's zip loses links
    return [archive]
