"""Compiles the kernels into a bundle, so that its very first start is as quick as any other."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from .common import FILES, System, fresh


def precompile(system: System, runtime: Path, python: str, run: Callable[..., None]) -> None:
    """`python` is the interpreter inside the runtime, and `run` can run a program of that system."""
    with tempfile.TemporaryDirectory() as folder:
        # Kernels keep the path of their source, which should not tell whose machine this is.
        copy, cache = Path(folder, "runtime"), Path(folder, "kernels")
        shutil.copytree(runtime, copy, symlinks=True)
        run(copy / python, "-I", "-B", FILES / "exercise.py", cache)
        shipped = fresh(system.site_packages(runtime) / "gridworld_lab" / "resources" / "kernels")
        for kernel in cache.rglob("*.nbc"):
            shutil.copyfile(kernel, shipped / kernel.name)
