"""Takes out of a runtime what the program never loads. `files/exercise.py` then shows that it still works."""

import re
from pathlib import Path

from .common import System, remove

_OF_THE_RUNTIME = (
    "include share man etc libs Tools Scripts Library/include Library/lib Library/share lib/pkgconfig lib/cmake "
    "compiler_compat"
)
_OF_THE_STANDARD_LIBRARY = "test idlelib tkinter turtle* ensurepip lib2to3 pydoc_data sqlite3 venv config-*"
_OF_SCIPY = "cluster datasets differentiate fftpack integrate interpolate io odr signal stats"
_OF_SITE_PACKAGES = (
    "bin *.whl */direct_url.json pyqtgraph/examples pyqtgraph/icons/peegee numba/cuda pydantic/v1 PIL/_avif* "
    "pillow.libs/libavif*"
)
_OF_PYTHONS_MODULES = "_tkinter* _sqlite3* _curses* readline* _test* _ctypes_test* _msi* xx* _ssl* libssl*"
# These need libraries that are not in the bundle.
_INCOMPLETE = "omppool* tbbpool* *pyside6qml* *virtualkeyboardplugin* *qpdf*"
_FOR_OTHER_SCREENS = "libqvnc* libqeglfs* qdirect2d* wayland-graphics-integration-server"
_OTHER_PICTURE_FORMATS = "*qtiff.* *qwebp.* *qtga.* *qwbmp.*"
_ANYWHERE = "__pycache__ tests *.pdb *.a *.lib *.pyi *.pxd *.pyx"
_OF_PYSIDE = "qml translations metatypes libexec include typesystems glue scripts doc resources *.app opengl32sw.dll"

# pyqtgraph imports the OpenGL and test modules.
_QT_MODULES = "Core Gui Widgets Svg OpenGL OpenGLWidgets Test DBus XcbQpa WaylandClient WlShellIntegration"
_QT_PLUGINS = ("platform", "styles", "imageformats", "iconengines", "wayland")
_QT_MODULE = re.compile(r"(?:lib)?Qt6?(\w+)")


def trim(system: System, runtime: Path) -> None:
    site_packages = system.site_packages(runtime)
    _remove_all(runtime, _OF_THE_RUNTIME)
    _remove_all(runtime / system.standard_library, _OF_THE_STANDARD_LIBRARY)
    for modules in (runtime / "DLLs", runtime / system.standard_library / "lib-dynload"):
        _remove_all(modules, _OF_PYTHONS_MODULES)
    _remove_all(site_packages, _OF_SITE_PACKAGES)
    _remove_all(site_packages / "scipy", _OF_SCIPY)
    for patterns in (_ANYWHERE, _INCOMPLETE, _FOR_OTHER_SCREENS, _OTHER_PICTURE_FORMATS):
        _remove_all(runtime, " ".join(f"**/{pattern}" for pattern in patterns.split()))
    _trim_qt(site_packages / "PySide6")
    for program in runtime.glob("bin/*"):
        if not re.fullmatch(r"python[\d.]*", program.name):
            remove(program)
    for link in [path for path in runtime.rglob("*") if path.is_symlink() and not path.exists()]:
        remove(link)


def _trim_qt(pyside: Path) -> None:
    for folder in (pyside, pyside / "Qt"):
        _remove_all(folder, _OF_PYSIDE)
    for path in [*pyside.iterdir(), *pyside.glob("Qt/lib/*")]:
        module = _QT_MODULE.match(path.name)
        is_tool = path.parent == pyside and path.is_file() and path.suffix in ("", ".exe")
        if is_tool or (module and module[1] not in _QT_MODULES.split()):
            remove(path)
    for plugins in pyside.glob("**/plugins"):
        for kind in plugins.iterdir():
            if not kind.name.startswith(_QT_PLUGINS):
                remove(kind)


def _remove_all(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            remove(path)
