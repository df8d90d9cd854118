"""Answers in text: JSON, printed lists and dictionaries, and tables, with anything else around them."""

import csv
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

from ...basics.disk import without_fences
from ...basics.errors import InputError
from ...files.json_in import parse_json
from .finds import Finds
from .literals import literals_in
from .nested import blocks_of, search_nested
from .rows import LINE_START, LINES_BETWEEN_PAUSES, TAKEN, Row, RowSearch

_PLAIN_SIGNS = {"\r\n": "\n", "\r": "\n", "−": "-", "\xa0": " ", "\u202f": " ", "│": "|", "┃": "|", "║": "|"}
_PLAIN_SIGNS |= dict.fromkeys("\ufeff\ufe0f\u200b\x1a", "")  # invisible ones
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# A quoted CSV cell with a line break in it, such as a value above its arrow.
_CELL_OF_TWO_LINES = re.compile(r'"(?<![^,;\t\n]")([^"\n]*)\n([^"]{0,200})"(?![^,;\t\n])')
# A line that is drawn across a table, in plain text or in LaTeX.
_RULE = re.compile(r"(?=.*[-=_─━═]{3})[- |+:=_\u2500-\u257f]+|\\(?:hline|[a-z]+rule|begin|end)\b.*")
_LOG_LEVEL = re.compile(r"(?m)^(?:DEBUG|INFO|WARNING):[\w.]*:")
_LABELLED = re.compile(r"(.{1,80}?)\s*(?::|=>|=|->)\s*(.+)")
_BEFORE_ARROW = re.compile(r"(?<=\d) +(?=[↑→↓←↗↘↙↖^v<>(]|(?:[UDLR]|up|down|left|right)\b)")
_AROUND_A_LITERAL = re.compile(r"(?:np\.|numpy\.)?(?:array|tensor|matrix)\(|defaultdict\(.*|Out\[\d+\]|>>>|[\s:=,()]+$")
# Digits, punctuation, a capitalised word, or a letter that stands for no action or cell.
_SIGN_OF_PROSE = re.compile(r"[\d,:]|[A-Z][a-z]{2}|[abcijkmpqyz]")
_LINES_ABOVE = 3  # in which a literal's heading is looked for


class _Printed(NamedTuple):
    """A list or dictionary that is printed in a text."""

    lines: range
    before: str  # on its first line, such as `V =`
    content: Any


def search_text(text: str, finds: Finds) -> None:
    for sign, plain in _PLAIN_SIGNS.items():
        text = text.replace(sign, plain)
    text = _TERMINAL_COLOUR.sub("", without_fences(text))
    try:
        content = parse_json(text)
    except InputError:
        content = None
    if isinstance(content, dict | list):
        # pandas writes a dictionary of dictionaries, with no spaces.
        is_from_pandas = text.startswith('{"') and '":{"' in text[:100]
        search_nested(content, finds, pandas=is_from_pandas)
        return
    text = _LOG_LEVEL.sub("", text)
    text = _CELL_OF_TWO_LINES.sub(r'"\1 \2"', text)
    lines = text.split("\n")
    taken = _search_literals(text, lines, finds)
    _search_tables(["" if _RULE.fullmatch(line) else line for line in map(_trimmed, lines)], taken, finds)


def _trimmed(line: str) -> str:
    return line.removesuffix("\\\\").strip(" ")  # LaTeX ends a row so; a tab may stand after a blank cell


def _search_literals(text: str, lines: list[str], finds: Finds) -> list[range]:
    """Offer the lists and dictionaries, and return the lines of those that were taken."""
    taken = []
    earlier_end = 0
    found = _printed_in(text, lines, finds)
    literals_on = Counter(line for printed in found for line in {printed.lines.start, printed.lines.stop - 1})
    for group in _groups(found):
        span = range(group[0].lines.start, group[-1].lines.stop)
        above = [line.strip() for line in lines[max(earlier_end, span.start - _LINES_ABOVE) : span.start]]
        above = [line for line in above if line]
        heading = above[-1][:LINE_START] if above else ""
        earlier_end = span.stop
        if len(group) > 1 and _offer_as_rows(group, heading, span, finds):
            taken.append(span)
            continue
        for printed in group:
            is_alone = literals_on[printed.lines.start] == literals_on[printed.lines.stop - 1] == 1
            own_heading = f"{heading}\n{printed.before}".strip()
            if search_nested(printed.content, finds, own_heading, printed.lines if is_alone else None):
                taken.append(printed.lines)
            heading = ""
    return taken


def _printed_in(text: str, lines: list[str], finds: Finds) -> list[_Printed]:
    if "[" not in text and "{" not in text:
        return []
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    found = []
    earlier_end = 0
    try:
        for begin, end, content in literals_in(text):
            first = bisect_right(line_starts, begin) - 1
            last = bisect_right(line_starts, end - 1) - 1
            before_from = max(line_starts[first], earlier_end, begin - LINE_START)
            before = _AROUND_A_LITERAL.sub("", text[before_from:begin])
            found.append(_Printed(range(first, last + 1), before.strip(" :=,()"), content))
            earlier_end = end
    except InputError as error:
        finds.complain(str(error))
    return found


def _groups(found: list[_Printed]) -> Iterator[list[_Printed]]:
    """Literals on lines that follow each other may be the rows of one table."""
    group: list[_Printed] = []
    for printed in found:
        if group and not (printed.lines.start == group[-1].lines.stop and _are_alike(printed, group[-1])):
            yield group
            group = []
        group.append(printed)
    if group:
        yield group


def _are_alike(one: _Printed, other: _Printed) -> bool:
    if isinstance(one.content, dict) or isinstance(other.content, dict):
        return isinstance(one.content, dict) and isinstance(other.content, dict)
    return len(one.content) == len(other.content) and bool(one.before) == bool(other.before)


def _offer_as_rows(group: list[_Printed], heading: str, lines: range, finds: Finds) -> bool:
    labelled = {printed.before: printed.content for printed in group if printed.before}
    if labelled and (len(labelled) < len(group) or not all(map(finds.knows, labelled))):
        return False
    try:
        blocks = blocks_of(labelled or [printed.content for printed in group])
    except InputError:
        return False
    return finds.offer([replace(block, heading=heading) for block in blocks], lines)


def _search_tables(lines: list[str], taken: list[range], finds: Finds) -> None:
    """Try each way of cutting lines into cells, on the lines that no earlier way has taken."""
    for cut, spaced in _CUTS:
        for span in taken:
            lines[span.start : span.stop] = [TAKEN] * len(span)
        rows: list[Row | None] = []
        for number, line in enumerate(lines):
            if number % LINES_BETWEEN_PAUSES == 0:
                finds.pause()
            rows.append(None if line == TAKEN else cut(line))
        taken = list(RowSearch(rows, lines, finds, spaced=spaced).search()) if any(rows) else []


def _at(mark: str) -> Callable[[str], Row | None]:
    """The function that cuts a line at this mark, as CSV does."""

    def cut(line: str) -> Row | None:
        if mark not in line:
            return None
        try:
            cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True)) if '"' in line else line.split(mark)
        except csv.Error:
            return None
        return tuple(map(str.strip, cells))

    return cut


def _after_a_label(line: str) -> Row | None:
    """`V(3) = 0.5`, or `state 3: up=0.1, right=0.5`."""
    has_a_sign = ":" in line or "=" in line or "->" in line  # quicker to see than the pattern
    match = _LABELLED.fullmatch(line) if has_a_sign else None
    if not match:
        return None
    return match[1], *filter(None, re.split(r",?\s+|[:=]", match[2]))


def _at_spaces(line: str) -> Row:
    if "][" in line:  # a cell in each pair of brackets, as in [0.5][0.6]
        line = line.replace("[", " ").replace("]", " ")
    return tuple(line.split())


def _at_wide_spaces(line: str) -> Row | None:
    """Aligned columns, whose cells may hold single spaces."""
    return tuple(re.split(r" {2,}", line)) if "  " in line else None


def _into_values_with_arrows(line: str) -> Row:
    return tuple(_BEFORE_ARROW.sub("", line).split())


def _into_letters(line: str) -> Row | None:
    """`→→↓` or `RRD`, but no prose, whose letters would pass for actions."""
    return None if _SIGN_OF_PROSE.search(line) else tuple(line.replace(" ", ""))


# The ways to cut a line, likeliest first, each with whether it cuts at spaces.
_CUTS: list[tuple[Callable[[str], Row | None], bool]] = [
    *((_at(mark), False) for mark in "\t;|&,"),
    (_after_a_label, False),
    (_at_spaces, True),
    (_at_wide_spaces, True),
    (_into_values_with_arrows, True),
    (_into_letters, True),
]
