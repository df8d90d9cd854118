"""A runtime is a Python from conda-forge with the project and its wheels. It works from any folder."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from .common import FILES, LINUX, PROJECT, PYTHON, WORK, System, fresh, remove, run
from .licences import Licences
from .trimming import trim

# They come with conda's Python, and the program has no use for them.
_LEFT_OUT = ("pip", "setuptools", "wheel", "packaging", "tk", "tzdata", "ca-certificates", "ncurses", "readline")
_LEFT_OUT_PREFIXES = ("ld_impl", "libsqlite", "libgomp", "_openmp", "vcomp", "icu", "zstd")
_SOURCES = ("gui", "model", "resources", "docs", "main.py", "pyproject.toml", "README.md", "CHANGELOG.md")


def assemble(system: System, runtime: Path, licences: Licences) -> None:
    copy_python(system, runtime, licences)
    install_wheels(system, runtime, str(project_wheel(system)))
    licences.add_wheels(system.site_packages(runtime))
    trim(system, runtime)
    shutil.copyfile(FILES / "start.py", runtime / "start.py")
    compile_sources(system, runtime)


def compile_sources(system: System, runtime: Path) -> None:
    """Unchecked, because unpacking changes the sources' times, and a read-only folder cannot take new files."""
    compiler = conda_environment(LINUX) / "bin" / "python"
    options = ("-q", "-j0", "-x", "/tests/", "--invalidation-mode", "unchecked-hash", "-s", runtime)
    run(compiler, "-m", "compileall", *options, runtime / system.standard_library)


def conda_environment(system: System) -> Path:
    folder = WORK / f"python-{system.conda_platform}"
    if not (folder / "conda-meta").exists():
        if shutil.which("micromamba") is None:
            sys.exit("A bundle's Python comes from conda-forge. Install micromamba, and then make again.")
        channel = ("--channel", "conda-forge", "--override-channels", "--platform", system.conda_platform)
        variables = os.environ | {"MAMBA_ROOT_PREFIX": str(WORK / "conda")}
        run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, *channel, f"python={PYTHON}", env=variables)
    return folder


def copy_python(system: System, runtime: Path, licences: Licences) -> None:
    """From the packages as they were downloaded: installing writes this folder's path in, and breaks signatures."""
    for record in sorted(conda_environment(system).glob("conda-meta/*.json")):
        package: dict[str, Any] = json.loads(record.read_bytes())
        if package["name"] in _LEFT_OUT or package["name"].startswith(_LEFT_OUT_PREFIXES):
            continue
        original = Path(package["extracted_package_dir"])
        for entry in json.loads((original / "info" / "paths.json").read_bytes())["paths"]:
            (copy := runtime / entry["_path"]).parent.mkdir(parents=True, exist_ok=True)
            remove(copy)
            shutil.copy(original / entry["_path"], copy, follow_symlinks=False)
        licences.add(f"{package['name']} {package['version']}", package["license"], original.glob("info/licenses/**/*"))


def project_wheel(system: System) -> Path:
    """Built from a copy, so that nothing stale from an earlier build gets in."""
    folder = fresh(WORK / f"wheel-{system.name}")
    with tempfile.TemporaryDirectory() as copy:
        for name in _SOURCES:
            if (PROJECT / name).is_dir():
                shutil.copytree(PROJECT / name, Path(copy, name), ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copyfile(PROJECT / name, Path(copy, name))
        _pip("wheel", "--no-deps", "--wheel-dir", folder, copy)
    return next(folder.glob("*.whl"))


def install_wheels(system: System, runtime: Path, *requirements: str) -> None:
    platforms = [word for platform in system.wheel_platforms for word in ("--platform", platform)]
    options = ("--only-binary", ":all:", "--python-version", PYTHON, "--no-compile", "--no-warn-conflicts")
    _pip(
        "install", *platforms, *options, "--target", system.site_packages(runtime), *requirements, *system.requirements
    )


def _pip(*words: object) -> None:
    run(sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *words)
