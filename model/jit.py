"""Compiled inner loops.

Importing numba takes longer than showing the window, so a module that uses `kernel` is imported only
inside the functions that call it. Numba's cache misses an edit to a kernel that is called from another
file, so kernels that call each other share one; only those of `sampling.draws` are called from outside.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: Any) -> Function:
    jit = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, jit(cache=True))
    except RuntimeError:  # numba's way to say that no cache folder can be written
        return cast(Function, jit())


def kernel(function: Function) -> Function:
    """Compile on first use, free of the GIL, and cached on disk where that is possible."""
    return _compile(function)


def fused_kernel(function: Function) -> Function:
    """A `kernel` that meets no NaN, and may multiply and add in one instruction."""
    return _compile(function, fastmath={"contract", "nnan", "nsz"})


def inlined_kernel(function: Function) -> Function:
    """A `kernel` that is written into its callers, which spares the counting of references to its arrays."""
    return _compile(function, inline="always")
