"""The names of a table's parameters, and the chances and rewards that are written with them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..basics.errors import InputError, located
from ..basics.numbers import MINUS, exact_text, parse_number, quoted, short
from .limits import check_reward

GROUP = "parameters."  # stands before a name where a sweep or a lesson asks for it
MAX_PARAMETERS = 100
_MOST_LETTERS = 40
_SPELT_OUT = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
)
_GREEK = dict(zip(_SPELT_OUT.split(), "αβγδεζηθικλμνξπρστφχψω", strict=True))
_LOOK_ALIKES = str.maketrans("µϵϕ", "μεφ")
_TERM = re.compile(r"(?P<lead>(?:1(?:\.0*)?\s*)?[-−–]\s*)?(?P<name>.+)")


class Term(NamedTuple):
    """`alpha`, `1-alpha` or `-cost`."""

    name: str
    lead: str = ""  # nothing, "1-" or "-"

    def __str__(self) -> str:
        return self.lead + self.name

    @property
    def typeset(self) -> str:
        """As a book has it: 1 − α."""
        return {"": "", "1-": f"1 {MINUS} ", "-": MINUS}[self.lead] + symbol(self.name)

    @property
    def complement(self) -> "Term":
        """Of a chance."""
        return Term(self.name, "" if self.lead else "1-")

    def at(self, value: float) -> float:
        """Worked out exactly, so that 1 − 0.7 is 0.3. Applied twice, it gives the value back."""
        if self.lead == "1-":
            return float(1 - Fraction(exact_text(value)))
        return 0.0 - value if self.lead else float(value)


@lru_cache(maxsize=4096)
def term_in(typed: float | str) -> Term | None:
    """`None` for a number, and for text that is neither."""
    match = _TERM.fullmatch(typed.strip()) if isinstance(typed, str) else None
    if not match or not _is_a_word(match["name"]) or _reads_as_a_number(match["name"]):
        return None
    lead = match["lead"] or ""
    return Term(match["name"], "1-" if lead.startswith("1") else lead and "-")


def symbol(name: str) -> str:
    """`alpha` and `α` are one name, and this is how it is shown."""
    return _GREEK.get(name, name).translate(_LOOK_ALIKES)


def name_among(name: str, names: Collection[str]) -> str | None:
    """The same name, as it is spelt there."""
    return name if name in names else next((other for other in names if symbol(other) == symbol(name)), None)


def value_of(term: Term, parameters: Mapping[str, float]) -> float:
    if (name := name_among(term.name, parameters)) is None:
        known = f"the table has {', '.join(list(parameters)[:8])}" if parameters else 'give its value in "parameters"'
        raise InputError(f"{quoted(term.name)} is not a number, and there is no such parameter; {known}")
    return term.at(parameters[name])


def in_words(term: Term, parameters: Mapping[str, float]) -> str:
    """As in "1 − α = 0.7"."""
    return f"{term.typeset} = {short(value_of(term, parameters), 12)}"


def advice_on_varying(chances: Sequence[float | str]) -> str:
    """For those of one action, as the end of a sentence. Only `1-alpha` makes up for a change of `alpha`."""
    terms = [term for term in map(term_in, chances) if term]
    shown = {term.typeset for term in terms}
    lone = next((term for term in terms if term.complement.typeset not in shown), None)
    if lone is None:
        return ""
    others = [chance for chance in chances if term_in(chance) != lone]
    if len(chances) == 2 and others:
        return f'; one chance cannot vary alone, so write "{lone.complement}" in place of {quoted(others[0])}'
    return f'; to vary "{lone.name}", give the action two outcomes, with "{lone}" and "{lone.complement}"'


def check_parameters(parameters: Mapping[str, float]) -> None:
    if len(parameters) > MAX_PARAMETERS:
        raise InputError(f"parameters: there are more than the limit of {MAX_PARAMETERS}")
    spellings: dict[str, str] = {}
    for name, value in parameters.items():
        with located("parameters"):
            check_name(name)
        if (twin := spellings.setdefault(symbol(name), name)) != name:
            raise InputError(f"parameters: {quoted(twin)} and {quoted(name)} are the same name")
        check_reward(GROUP + name, value)


def check_name(name: str) -> None:
    if _reads_as_a_number(name):
        raise InputError(f"the name {quoted(name)} reads as a number")
    if not _is_a_word(name):
        raise InputError(
            f"{quoted(name)} cannot be a name; begin with a letter, and use up to {_MOST_LETTERS} letters, digits and _"
        )


def _is_a_word(text: str) -> bool:
    has_only_letters_and_digits = text.isidentifier() or (text[:1].isalpha() and re.fullmatch(r"\w+", text))
    return bool(has_only_letters_and_digits) and len(text) <= _MOST_LETTERS


def _reads_as_a_number(text: str) -> bool:
    with suppress(InputError):
        parse_number(text)
        return True
    return text.lower() in ("inf", "infinity", "nan")
