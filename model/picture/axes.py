"""How far an axis reaches, and where its ticks stand. No two ticks of an axis have the same label."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats
from ..basics.numbers import short

_ROUNDING = 1e-9  # numbers that differ by a smaller share than this are one number, worked out in two ways
_MOST_TICKS = 9
_MOST_DIGITS = 17  # enough to tell any two floats apart


@dataclass(frozen=True)
class Axis:
    """A number's position is the number itself, or on a logarithmic axis its power of ten."""

    logarithmic: bool = False
    whole: bool = False  # it counts something, so there is no tick between whole numbers

    def positions(self, numbers: Floats) -> Floats:
        """NaN for those that have no place on it."""
        with np.errstate(divide="ignore", invalid="ignore"):
            placed = np.log10(numbers) if self.logarithmic else np.asarray(numbers, np.float64)
        return np.where(np.isfinite(placed), placed, np.nan)

    def reach(self, positions: Floats) -> tuple[float, float]:
        """From the lowest to the highest. A flat line gets room on both sides."""
        known = positions[np.isfinite(positions)]
        if not known.size:
            return 0.0, 1.0
        low, high = float(known.min()), float(known.max())
        if high - low > _ROUNDING * max(-low, high, 1.0 if self.logarithmic else 0.0):
            return low, high
        room = 1.0 if self.logarithmic else max(abs(low) / 10, float(self.whole)) or 1.0
        return low - room, high + room

    def ticks(self, low: float, high: float, most: int) -> dict[float, str]:
        """The labels of up to `most` ticks, by position."""
        most = min(max(most, 3), _MOST_TICKS)
        if not self.logarithmic:
            numbers = _round_numbers(low, high, most, self.whole)
        elif high - low < 1:
            numbers = _round_numbers(10.0**low, 10.0**high, most - 1, self.whole)
        else:
            numbers = _powers(low, high, most, self.whole)
        return dict(zip(self.positions(np.array(numbers)).tolist(), _labels(numbers), strict=True))


def _round_numbers(low: float, high: float, most: int, whole: bool) -> list[float]:
    """The multiples of the smallest round step that has no more than `most` of them, but at least two."""
    if not 1e-300 < high - low < math.inf:
        return []
    finer: list[float] = []
    for step in _round_steps(max((high - low) / most / 3, float(whole))):
        multiples = sorted({count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)})
        if len(multiples) <= most:
            return multiples if len(multiples) > 1 else finer[::2] or multiples
        finer = multiples
    return []


def _round_steps(near: float) -> Iterator[float]:
    """1, 2, 5, 10, 20 and so on, times the power of ten that is just below."""
    power = 10.0 ** math.floor(math.log10(near))
    return (step * power for step in (1, 2, 5, 10, 20, 50, 100))


def _powers(low: float, high: float, most: int, whole: bool) -> list[float]:
    """Powers of ten: with 2 and 5 times each if there is room, and only some if there is not."""
    low, high = max(low, 0 if whole else -300), min(high, 300)
    if 3 * (high - low) <= max(most - 1, 3) or math.floor(high) <= math.ceil(low):
        powers = range(math.floor(low), math.floor(high) + 1)
        between = [times * 10.0**power for power in powers for times in (1, 2, 5)]
        return [number for number in between if low <= math.log10(number) <= high][:: 1 if most > 3 else 2]
    every = math.ceil((high - low) / most)
    return [10.0**power for power in range(math.ceil(low), math.floor(high) + 1) if power % every == 0]


def _labels(numbers: list[float]) -> list[str]:
    """With the fewest digits that write every one of these round numbers in full."""

    def is_enough(digits: int) -> bool:
        return all(math.isclose(float(f"{number:.{digits}g}"), number, rel_tol=1e-15) for number in numbers)

    digits = next(filter(is_enough, range(4, _MOST_DIGITS)), _MOST_DIGITS)
    return [short(number, digits) for number in numbers]
