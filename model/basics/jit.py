"""Compiled inner loops.

Importing numba takes longer than showing the window, so a module that uses `kernel` is imported only inside the
functions that call it. Kernels that call each other share a file, unless `kernel_cache` lists theirs as shared.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from .kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Once it has seen an array this large freed, Linux's allocator keeps that much memory for reuse. Otherwise each solve
# gets its arrays afresh from the system, which takes a quarter of its time.
np.empty(30_000_000, np.uint8)


def _compile(function: Function, **options: Any) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    compiled._cache = KernelCache(function)  # numba has no public way to choose a function's cache
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use, free of the GIL, and cached on disk where that is possible."""
    return _compile(function)


def fused_kernel(function: Function) -> Function:
    """A `kernel` that meets no NaN, and may multiply and add in one instruction."""
    return _compile(function, fastmath={"contract", "nnan", "nsz"})


def borrowing_kernel(function: Function) -> Function:
    """A `kernel` that makes no array, and so need not count references to those that it is lent."""
    return _compile(function, _nrt=False)


def borrowing_helper(function: Function) -> Function:
    """A part of a `borrowing_kernel`, which is written into it and cached with it. Python cannot call it."""
    options = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(function, error_model="numpy", **options))
