"""Chances, kept as they were typed: `"1/3"` stays `"1/3"`."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from ..basics.errors import InputError
from ..basics.numbers import exact_text, parse_number, quoted

Chance = float | str

# Thirds typed as 0.333 sum to 0.999.
_SUM_TOLERANCE = Fraction(2, 1000)


@lru_cache(maxsize=4096)
def exact(chance: Chance) -> Fraction:
    """The fraction that was meant: 0.1 is a tenth, not the float nearest to it."""
    if not isinstance(chance, str) and not 0 <= chance <= 1 + _SUM_TOLERANCE:
        shown = "NaN" if chance != chance else chance  # only NaN differs from itself
        raise InputError(f"{shown} is not a chance from 0 to 1")
    value = parse_number(chance) if isinstance(chance, str) else Fraction(exact_text(chance))
    if not 0 <= value <= 1 + _SUM_TOLERANCE:
        raise InputError(f"{quoted(chance)} is not a chance from 0 to 1")
    return value


def as_typed(value: Fraction) -> Chance:
    """A short decimal where there is one, else a simple fraction, else the nearest float."""
    is_a_short_decimal = 10**6 % value.denominator == 0
    if not is_a_short_decimal and value.denominator < 1000:
        return str(value)
    return float(value)


def sums_to_one(total: Fraction) -> bool:
    return abs(total - 1) <= _SUM_TOLERANCE


def scaled_to_one(place: str, chances: Mapping[str, Chance]) -> dict[str, Fraction]:
    """The chances for use. They must sum to 1, give or take rounding as people type it."""
    values = {}
    for name, chance in chances.items():
        try:
            values[name] = exact(chance)
        except InputError as error:
            raise InputError(f"{place}.{name}: {error}") from None
    total = sum(values.values(), Fraction())
    if not sums_to_one(total):
        raise InputError(f"{place}: the chances sum to {float(total):.6g}, not 1")
    return {name: value / total for name, value in values.items()}


def scaled_floats(place: str, chances: Mapping[str, Chance]) -> Mapping[str, float]:
    """As `scaled_to_one`, but as floats, and quick enough for a row of chances in each of very many states."""
    numbers = {name: chance for name, chance in chances.items() if isinstance(chance, float) and 0 <= chance <= 1}
    if len(numbers) == len(chances) and abs((total := math.fsum(numbers.values())) - 1) < 1e-3:
        return {name: number / total for name, number in numbers.items()}
    try:
        return _scaled_floats(tuple(chances.items()))
    except InputError:
        return {name: float(value) for name, value in scaled_to_one(place, chances).items()}  # to name the place


@lru_cache(maxsize=4096)
def _scaled_floats(chances: tuple[tuple[str, Chance], ...]) -> Mapping[str, float]:
    return {name: float(value) for name, value in scaled_to_one("", dict(chances)).items()}
