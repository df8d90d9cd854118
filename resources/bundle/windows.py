"""A zip that runs from anywhere, and an installer for one user, for 64-bit Windows 10 or later."""

import io
import shutil
import zipfile
from importlib.resources import files
from pathlib import Path

from . import wine
from .common import FILES, NAME, VERSION, WINDOWS, WORK, fresh, remove, run
from .icon import write_icon
from .kernels import precompile
from .licences import Licences
from .runtime import assemble


def build() -> list[Path]:
    folder, licences = fresh(WORK / "windows") / NAME, Licences()
    runtime = folder / "runtime"
    assemble(WINDOWS, runtime, licences)
    tidy_libraries(runtime)
    precompile(WINDOWS, runtime, "python.exe", wine.run)
    licences.write(folder / "licences.txt", WINDOWS.site_packages(runtime) / "gridworld_lab/resources/licences.txt")
    icon = write_icon(runtime / "icon.ico")
    _write_console_launcher(folder / "gridworld-lab.exe")
    _make_with_nsis("launcher.nsi", folder / f"{NAME}.exe", ICON=icon)
    archive = shutil.make_archive(str(WINDOWS.archive("")), "zip", folder.parent, folder.name)
    installer = _make_with_nsis("installer.nsi", WINDOWS.archive("-setup.exe"), ICON=icon, FOLDER=folder)
    return [Path(archive), installer]


def tidy_libraries(runtime: Path) -> None:
    """Python's own modules find their libraries beside them, with no activated conda environment."""
    for library in runtime.glob("Library/bin/*.dll"):
        if not (runtime / library.name).exists():
            library.rename(runtime / "DLLs" / library.name)
    # Windows 10 has the first. Python does without the second, which Wine 8 cannot run.
    for path in [*runtime.glob("api-ms-*.dll"), runtime / "DLLs" / "_wmi.pyd", runtime / "Library", runtime / "lib"]:
        remove(path)


def _write_console_launcher(path: Path) -> None:
    """As pip makes them: a small program, the interpreter's path, and a zip with the script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", (FILES / "start.py").read_bytes())
    interpreter = b"#!<launcher_dir>\\runtime\\python.exe -I -B\n"
    path.write_bytes((files("distlib") / "t64.exe").read_bytes() + interpreter + script.getvalue())


def _make_with_nsis(script: str, output: Path, **names: Path) -> Path:
    defined = {"NAME": NAME, "VERSION": VERSION, "OUTPUT": output, **names}
    run("makensis", "-V2", "-WX", *(f"-D{name}={value}" for name, value in defined.items()), FILES / script)
    return output
