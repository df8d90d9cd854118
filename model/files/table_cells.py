"""The columns of a table of transitions as a spreadsheet has them: their headings, and the text of their cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..basics.errors import InputError
from ..basics.numbers import exact_text, parse_number, quoted, short
from ..world import Transition
from ..world.chances import as_typed, exact
from ..world.table_rows import number_in
from ..world.table_terms import term_in
from .tables import as_cell

COLUMNS = ("from", "action", "to", "p", "reward")
NAMES = COLUMNS[:3]
FIELDS = dict(zip(COLUMNS, ("source", "action", "to", "p", "reward"), strict=True))  # of a `Transition`

# Without spaces, marks or capitals.
_HEADINGS = {
    "from": "from state s st source src fromstate statefrom currentstate current origin sourcestate startstate",
    "action": "action a at act actions move choice decision",
    "to": "to next nextstate statenext s' s2 sprime snext nexts st+1 state' tostate stateto target targetstate dest "
    "destination successor newstate endstate",
    "p": "p pr prob probs probability probabilities chance transitionprobability transitionprob t percent percentage",
    "reward": "reward rewards r rt+1 payoff pay expectedreward immediatereward",
    "done": "done terminated terminal isterminal",
    "start": "start startweight",
    "gamma": "gamma γ discount discountfactor",
    "horizon": "horizon",
    "parameter": "parameter parameters",
    "value": "value",
}
_COLUMN_OF = {word: column for column, words in _HEADINGS.items() for word in words.split()}
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,12}(\.[0-9]{1,20})?")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}( [\d:]+)?|\d\d?[-. ]+[A-Z][a-zä]{2}|[A-Z][a-zä]{2}[- ]\d\d")
_RULE = re.compile(r":?-{3,}:?")  # under the heading of a table in Markdown
_DASHES = ("-", "–", "—")  # which stand for nothing
_CURRENCY = re.compile(r"\s*[$£€¥₹]\s*")
# Thousands that cannot be taken for decimals.
_GROUPED = re.compile(
    r"[-+−]?[1-9]\d{0,2}(?P<mark>[\s'’]|,(?=\d{3}[,.])|\.(?=\d{3}[,.]))\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?"
)
_GUARDED = re.compile(r"'+\s*[-=+@]")


def column_headed(text: str) -> str | None:
    """As "p" for "Probability" and for "P(s′ | s, a)"."""
    word = text.casefold().partition("(")[0].translate(str.maketrans("′’", "''"))
    return _COLUMN_OF.get(re.sub(r"[^\w'+]|_", "", word) or ("p" if text == "%" else ""))


def is_in_percent(heading: str) -> bool:
    return "%" in heading or "percent" in heading.lower()


def split(text: str, separator: str) -> Iterator[list[str]]:
    """The cells of each row, without the spaces round them."""
    text = unicodedata.normalize("NFC", text)  # or one name could be spelt in two ways that look the same
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            yield [] if separator == "|" and all(map(_RULE.fullmatch, filter(None, cells))) else cells
    except csv.Error:
        raise InputError(f"line {reader.line_num}: a quotation mark before it is not closed") from None


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it as a formula."""
    return cell[1:] if cell.startswith("'") and _GUARDED.match(cell) else cell


def number_from(column: str, cell: str) -> float | str:
    """A "p" or a "reward": a number, or a parameter as it was typed. A blank one is the default."""
    text = unguarded(cell.strip())
    if column == "reward":
        text = _without_its_format(text)
    if not text:
        return 1 if column == "p" else 0
    number: float | str
    if term_in(text):
        number = text
    elif _PLAIN_NUMBER.fullmatch(text) and (column == "reward" or len(text) < 16):
        number = float(text)
    elif _DATE.fullmatch(text):
        raise InputError(f"{quoted(text)} is a date, which a spreadsheet makes of a fraction; type =1/3 there, not 1/3")
    elif any(map(str.isalpha, text.lower().replace("e", ""))):
        forms = "0.25 or 1/4, or like alpha or 1-alpha" if column == "p" else "2.5, or like cost or -cost"
        raise InputError(f"{quoted(text)} is not a number; write it like {forms}")
    else:
        number = _as_a_chance(parse_number(text)) if column == "p" else float(parse_number(text))
    number_in(column, number)
    return number


def _without_its_format(amount: str) -> str:
    """A spreadsheet saves money as it shows it: −1200 as ($1,200.00), and 0 as a dash."""
    plain = _CURRENCY.sub("", amount, count=1)
    if plain in _DASHES:
        return ""
    if plain.startswith("(") and plain.endswith(")"):
        plain = "-" + plain[1:-1].strip()
    if grouped := _GROUPED.fullmatch(plain):
        return plain.replace(grouped["mark"], "")
    return plain if plain.lstrip("+-−")[:1].isdigit() else amount


def is_blank(*cells: str) -> bool:
    return all(not cell or cell in _DASHES for cell in cells)


def text_of(number: float | str) -> str:
    """A "p" or a "reward", as it is shown for editing."""
    if term := term_in(number):
        return term.typeset
    return number if isinstance(number, str) else short(number, 6)


def _as_a_chance(number: Fraction) -> float | str:
    """A spreadsheet writes a third to 15 digits."""
    simple = number.limit_denominator(999)
    return as_typed(simple if abs(simple - number) <= number * 5e-15 else number)


def cells_of(entry: Transition) -> list[str | float]:
    """A fraction is written out, or a spreadsheet would take it for a date. It is read back as the fraction."""
    names = (f"'{name}" if _GUARDED.match(name) else name for name in (entry.source, entry.action, entry.to))
    chance = entry.p if term_in(entry.p) or not isinstance(entry.p, str) else float(exact(entry.p))
    return [*names, *map(plain_number, (chance, entry.reward))]


def plain_number(number: float | str) -> float | str:
    return int(number) if not isinstance(number, str) and number % 1 == 0 else number


def as_copied(rows: Sequence[Sequence[str | float]]) -> str:
    """As a spreadsheet puts cells on the clipboard."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([as_cell(cell) if isinstance(cell, str) else exact_text(cell) for cell in row] for row in rows)
    return text.getvalue()
