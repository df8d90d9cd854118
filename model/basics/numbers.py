"""Numbers as people type and read them."""

import math
import re
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .errors import InputError

MINUS = "−"
DECIMALS = 2  # that a value is usually given to, and so what marking asks of an answer
_MOST_DECIMALS = 14  # any more would show rounding, where rewards cancel
# The exponent is kept short because Fraction would write 1e999999999 out in full.
_DECIMAL = r"[+-]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})(?:e[+-]?\d{1,3})?"
_TYPED = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?", re.IGNORECASE)
# In 1,500 the comma may mark thousands or decimals.
_AMBIGUOUS_COMMA = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")


def parse_number(text: str) -> Fraction:
    """The exact value of `0.9`, `0,9`, `1/3`, `20%` or `1e-3`."""
    if _AMBIGUOUS_COMMA.fullmatch(text):
        raise InputError(
            f"{quoted(text)} could be {text.replace(',', '')} or {text.replace(',', '.')}; type one of those"
        )
    tidy = re.sub(r"\s*([/%])\s*", r"\1", text.strip()).replace(MINUS, "-").replace(",", ".")
    match = _TYPED.fullmatch(tidy)
    if not match:
        raise InputError(f"{quoted(text)} is not a number; write it like 0.25 or 1/4")
    numerator, denominator, percent_sign = match.groups()
    divisor = Fraction(100) if percent_sign else Fraction(denominator or 1)
    if divisor == 0:
        raise InputError(f"{quoted(text)} divides by zero")
    number = Fraction(numerator) / divisor
    if abs(number) > 1e300:
        raise InputError(f"{quoted(text)} is too large")
    return number


def strict(numbers: ArrayLike | None) -> Any:
    """Numbers as strict JSON has them: `None` for NaN, and "inf" and "-inf" as strings."""
    array = np.asarray(numbers, np.float64)
    if np.isfinite(array).all():
        return array.tolist()
    plain = array.astype(object)
    plain[np.isnan(array)], plain[array == np.inf], plain[array == -np.inf] = None, "inf", "-inf"
    return plain.tolist()


def quoted(text: object) -> str:
    """A piece of the user's input, short enough for a message."""
    shown = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text)[:41])
    return f'"{shown if len(shown) <= 40 else shown[:39] + "…"}"'


def exact_text(number: float) -> str:
    """The shortest text that reads back as this very number."""
    plain = repr(float(number) + 0.0).removesuffix(".0")  # adding 0 turns −0 into 0
    scientific = np.format_float_scientific(number, trim="-")
    if len(scientific) + 1 < len(plain):
        return scientific.replace("+0", "").replace("+", "")
    return plain


def short(number: float, digits: int = 4, *, signed: bool = False) -> str:
    """A number to `digits` significant digits, with no trailing zeros; whole numbers stay whole."""
    if math.isinf(number):
        return "∞" if number > 0 else MINUS + "∞"
    sign = "+" if signed and number != 0 else ""
    fills_the_digits = 10**digits - 1 <= abs(number) < 1e7
    style = ".0f" if fills_the_digits else f".{digits}g"
    return _typeset(format(number + 0.0, sign + style))


def fixed(number: float, decimals: int) -> str:
    """A number to so many decimals, never "-0.00"; very large and very small ones in scientific notation."""
    if math.isnan(number):
        return ""
    if abs(number) >= 1e7:
        return short(number, 3)
    if decimals > 7:
        return short(round(number, decimals), 15)
    return _typeset(f"{number:z.{decimals}f}")


def precise(number: float, decimals: int) -> str:
    """To the shared decimals, unless that would show a small number as 0. NaN is a hidden answer."""
    if math.isnan(number):
        return "?"
    # Anything smaller still is within the solver's rounding of 0.
    small = 1e-9 < abs(number) * 10.0**decimals < 5
    return short(number, 2) if small else fixed(number, decimals)


def decimals_apart(one: float, other: float, least: int, most: int) -> int:
    """The fewest decimals, from `least` to `most`, at which two numbers read differently. If none do, `least`."""
    return next((count for count in range(least, most + 1) if fixed(one, count) != fixed(other, count)), least)


def shared_decimals(values: Floats, digits: int = 3) -> int:
    """The decimals that show the largest finite of `values` to about `digits` digits."""
    largest = float(np.max(np.abs(values), where=np.isfinite(values), initial=0.0))
    if largest == 0:
        return digits - 1
    # 0.9995 is shown as 1.00, and so counts as 1.
    exponent = math.floor(math.log10(largest) + 3e-4)
    return min(max(digits - 1 - exponent, 0), _MOST_DECIMALS)


def counted(count: int, noun: str) -> str:
    """As in "1 step" and "2,000 steps"."""
    plural = "" if count == 1 else "s"
    return f"{count:,} {noun}{plural}"


def factor(text: str) -> str:
    """A number as it stands after · or −: in brackets if it is negative."""
    return f"({text})" if text.startswith(MINUS) else text


def percent(chance: float) -> str:
    """Never 0% or 100% unless it is so."""
    if 1e-12 < chance < 5e-5:
        return "<0.01%"
    if 1e-12 < 1 - chance < 5e-5:
        return ">99.99%"
    return f"{chance:.2%}".replace(".00%", "%")


def subscript(text: object) -> str:
    """As in G₁₂ and maxₐ."""
    return str(text).translate(str.maketrans("0123456789a", "₀₁₂₃₄₅₆₇₈₉ₐ"))


def _typeset(text: str) -> str:
    """With a true minus sign and a bare exponent: -1e+07 becomes −1e7."""
    bare = re.sub(r"e\+?(-?)0*", r"e\1", text) if "e" in text else text
    return bare.replace("-", MINUS)
