"""Runs the test suite on Windows' Python and wheels: python -m tests.bundles.suite_under_wine [pytest's options]"""

import sys
import tomllib

from resources.bundle import wine
from resources.bundle.common import PROJECT, WINDOWS, WORK, fresh
from resources.bundle.licences import Licences
from resources.bundle.runtime import compile_sources, copy_python, install_wheels
from resources.bundle.windows import tidy_libraries

RUNTIME = WORK / "windows-tests"
NOT_FOR_TESTS = ("mypy", "ruff", "scipy-stubs", "types-")
# What an editable install does: the checkout is the package.
FINDER = """import sys, types
sys.modules["gridworld_lab"] = types.ModuleType("gridworld_lab")
sys.modules["gridworld_lab"].__path__ = [{project!r}]
"""


def prepare():
    """The bundle's Python and wheels, untrimmed, with what the tests need besides."""
    ready, settings = RUNTIME / "pyproject.toml", (PROJECT / "pyproject.toml").read_text("utf-8")
    if ready.exists() and ready.read_text("utf-8") == settings:
        return
    project = tomllib.loads(settings)["project"]
    tools = [name for name in project["optional-dependencies"]["dev"] if not name.startswith(NOT_FOR_TESTS)]
    copy_python(WINDOWS, fresh(RUNTIME), Licences())
    tidy_libraries(RUNTIME)
    install_wheels(WINDOWS, RUNTIME, *project["dependencies"], *tools, "pip", "tzdata")
    (WINDOWS.site_packages(RUNTIME) / "sitecustomize.py").write_text(FINDER.format(project=wine.windows_path(PROJECT)))
    compile_sources(WINDOWS, RUNTIME)
    ready.write_text(settings, "utf-8")


if __name__ == "__main__":
    prepare()
    fonts = wine.windows_path(PROJECT.parents[-1] / "usr/share/fonts/truetype/dejavu")
    # Wine passes on Qt's variables only under its own prefix. Offscreen, Qt has no fonts unless it is shown some.
    wine.run(RUNTIME / "python.exe", "-m", "pytest", *sys.argv[1:], cwd=PROJECT, WINEQT_QPA_FONTDIR=fonts)
