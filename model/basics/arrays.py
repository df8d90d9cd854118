"""Short names for the array types in signatures, and the helpers that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Letters = NDArray[np.uint8]


def normalised(weights: Floats | Bools) -> Floats:
    """Each row scaled to sum to 1. A row of zeros stays one."""
    sums = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(sums > 0, sums, 1), np.float64)


def distinct(numbers: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The different ones among numbers of 64 bits, and which of those each is. 0.0 and −0.0 are told apart."""
    different, which = np.unique(numbers.view(np.int64), return_inverse=True)
    return different.view(numbers.dtype), which
