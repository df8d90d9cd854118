"""Compiled inner loops.

Importing numba takes longer than showing the window, so a module that uses `kernel` is imported only
inside the functions that call it. Numba's cache misses an edit to a kernel that is called from another
file, so kernels that call each other share one.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, free of the GIL, and cached where a cache folder can be written."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # numba's way to say that no folder is writable
        return cast(Function, numba.njit(function, nogil=True, error_model="numpy"))
