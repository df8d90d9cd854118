"""Keeps compiled kernels on disk. No state of this cache can stop the program: at worst a kernel is compiled again.

Numba's own cache raises on a damaged file or a full disk, hangs on Windows in a read-only install folder, and misses
an edit to a kernel that is called from another file. So our kernels, and only they, use this one.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import AppDirs

from .disk import write_atomically

_MODEL = Path(__file__).parents[1]
_LEARNING = _MODEL / "learning"
_SHIPPED = _MODEL.parent / "resources" / "kernels"  # in a bundle, which comes compiled
# Kernels anywhere are compiled with the options, the kernels and the constants of these.
_SHARED_SOURCES = (
    "basics/jit.py",
    "sampling/draws.py",
    "sampling/dynamics.py",
    "learning/environment.py",
    "learning/updates.py",
    "learning/policies.py",
    "mdp/finite.py",
    "world/kinds.py",
)


def cache_folder() -> Path:
    """The user's own, or under NUMBA_CACHE_DIR. Each installed copy has a folder in it."""
    chosen = numba.config.CACHE_DIR
    root = Path(chosen, "gridworld-lab") if chosen else Path(AppDirs("gridworld-lab", appauthor=False).user_cache_dir)
    return root / _short_hash(str(_MODEL))


class KernelCache(NullCache):  # type: ignore[misc]
    """A file for each signature: a checksum of the source and the code together, and then the code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._source = Path(inspect.getfile(function))
        self._name = f"{self._source.stem}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only numba's runtime. Refreshing the context would load all of its compiler, and scipy.
        rtsys.initialize(context)
        for folder in (_SHIPPED, None):
            with contextlib.suppress(Exception):
                data = ((folder or cache_folder()) / self._file_name(signature, context.codegen())).read_bytes()
                checksum, code = data[: hashlib.sha256().digest_size], data[hashlib.sha256().digest_size :]
                if checksum == self._checksum(code):  # damaged machine code would crash rather than raise
                    return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            if not compiled.library.has_dynamic_globals:  # those are addresses in this process
                file, code = cache_folder() / self._file_name(signature, compiled.codegen), dumps(compiled._reduce())
                file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file, self._checksum(code) + code)

    def _file_name(self, signature: Any, codegen: Any) -> str:
        machine = (sys.implementation.cache_tag, numba.__version__, codegen.magic_tuple())
        return f"{self._name}-{_short_hash(f'{signature} {machine}')}.nbc"

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(_sources_hash(self._source) + code).digest()


@cache
def _sources_hash(source: Path) -> bytes:
    files = [source, *(_MODEL / name for name in _SHARED_SOURCES)]
    if _LEARNING in source.parents:  # a learner may use the helpers of any module there
        files += [file for file in sorted(_LEARNING.glob("*.py")) if b"@helper" in file.read_bytes()]
    if source.name == "explorer.py":  # the rules are compiled into it
        files += [source.with_name("grid_rules.py"), *sorted(source.with_name("rules").glob("*.py"))]
    if source.name == "fast_sweeps.py":
        files += [source.with_name("sweep_layout.py"), source.with_name("four_at_once.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
