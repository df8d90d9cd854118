"""A table MDP from a CSV file or a workbook with the columns from, action, to, p and reward; and to such a file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from ..basics.errors import InputError, located
from ..basics.numbers import counted, parse_number, quoted
from ..world import AnyWorld, TableWorld, Transition, as_table_world
from ..world.limits import MAX_ENTRIES, check_entries
from ..world.table_terms import name_among, term_in
from .archives import reading_workbook, sheets_of
from .map_sheets import refuse_unworked_formulas
from .map_symbols import is_known, number_of
from .table_cells import (
    COLUMNS,
    NAMES,
    cells_of,
    column_headed,
    is_blank,
    is_in_percent,
    number_from,
    plain_number,
    split,
    unguarded,
)
from .table_margins import named_numbers
from .table_targets import Targets
from .tables import to_csv

Cells = Sequence[str]

SEPARATORS = "\t;,|"
ROWS_LOOKED_AT, _LETTERS_LOOKED_AT = 30, 20_000  # for a heading, which may have a title above it
_ADD_A_HEADING = "head the columns from, action, to, p and reward"
_SETTINGS = ("gamma", "horizon")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+%?")
_THOUSANDS_POINT = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")


class ImportedTable(NamedTuple):
    world: TableWorld
    notice: str


def import_table(text: str) -> ImportedTable | None:
    """`None` if it is no table of transitions, and so may be a map."""
    text = text.removeprefix("\ufeff")
    for separator in SEPARATORS:
        if _may_be_a_table(list(islice(split(text[:_LETTERS_LOOKED_AT], separator), ROWS_LOOKED_AT))):
            return _table_in(split(text, separator), has_decimal_commas=separator == ";")
    return None


def import_table_workbook(data: bytes) -> ImportedTable | None:
    """From the first sheet that has one."""
    with reading_workbook(data) as book:
        for name, rows in sheets_of(book, most_rows=ROWS_LOOKED_AT).items():
            if _may_be_a_table(rows):
                with located(f"sheet {quoted(name)}"):
                    refuse_unworked_formulas(book[name])
                    found = _table_in(sheets_of(book)[name], has_decimal_commas=False)
                if found:
                    return found._replace(notice=f"{found.notice} It is from the sheet {quoted(name)}.")
    return None


def transitions_csv(world: AnyWorld) -> bytes:
    """What else decides the values stands in further columns, where the table has any of it."""
    if (table := as_table_world(world)) is None:
        raise InputError("only a table MDP has rows of transitions; the .npz export has a map's")
    table.refuse_draft()
    if spaced := [name for name in (*table.states, *table.actions) if name != name.strip()]:
        raise InputError(f"the spaces round the name {quoted(spaced[0])} would be lost; rename it first")
    rows = [cells_of(entry) for entry in table.transitions]
    weights = dict(table.start)
    start: list[Any] = [weights.pop(entry.source, None) for entry in table.transitions]
    for state, weight in weights.items():  # a terminal state has no row of its own
        rows.append([cells_of(Transition(state, "", ""))[0], "", "", "", ""])
        start.append(weight)
    further: dict[str, list[Any]] = {
        "start": start if table.start else [],
        "gamma": [table.gamma] if table.gamma != TableWorld.gamma else [],
        "horizon": [table.horizon] if table.horizon else [],
        "parameter": list(table.parameters),
        "value": list(table.parameters.values()),
    }
    further = {name: [cell and plain_number(cell) for cell in cells] for name, cells in further.items() if cells}
    lines = ([*(row or [None] * len(COLUMNS)), *rest] for row, *rest in zip_longest(rows, *further.values()))
    return to_csv([*COLUMNS, *further], lines)


def is_a_heading(cells: Cells) -> bool:
    """Single letters may be a row of a map, so they count only if all three names are there."""
    known = {column: cell for cell in cells if (column := column_headed(cell)) in COLUMNS}
    names = known.keys() & NAMES
    has_words = sum(len(cell) > 1 for cell in known.values()) > 1
    return len(names) == len(NAMES) or (len(names) == 2 and len(known) > 2 and has_words)


def columns_under(heading: Cells) -> dict[str, int]:
    """Where each column that we know of stands."""
    places: dict[str, int] = {}
    for place, text in enumerate(heading):
        if column_headed(text) not in COLUMNS and any(map(_is_a_number, heading[place + 1 : place + 2])):
            continue  # it heads no column, but names the number beside it
        if (column := column_headed(text)) and places.setdefault(column, place) != place:
            raise InputError(
                f'the headings {quoted(heading[places[column]])} and {quoted(text)} could both mean "{column}"; '
                f"{_ADD_A_HEADING}"
            )
    return places


def refuse_missing(missing: Iterable[str], unknown: Mapping[str, int], rows: Iterable[Cells]) -> None:
    """Of the columns that are missing, one that has no default, or that an unknown one might be."""
    first_rows = list(islice(rows, ROWS_LOOKED_AT))

    def has_numbers(place: int) -> bool:
        return any(_is_a_number(cells[place]) for cells in first_rows if place < len(cells))

    for column in missing:
        rivals = [text for text, place in unknown.items() if column in NAMES or has_numbers(place)]
        if rivals or column in ("from", "to"):
            doubt = f", and {quoted(rivals[0])} is not a heading that is known" if rivals else ""
            raise InputError(f'there is no column "{column}"{doubt}; {_ADD_A_HEADING}')


def _may_be_a_table(rows: Sequence[Cells]) -> bool:
    rows = [row for row in rows if any(row)]
    return any(map(is_a_heading, rows)) or (bool(rows) and all(map(_may_be_a_transition, rows[:-1] or rows)))


def _may_be_a_transition(cells: Cells) -> bool:
    """With no heading to go by: three names, and then numbers. No kind of cell stands for the action."""
    cells = _trimmed(cells)
    if len(cells) not in (4, 5) or not all(cells[:3]):
        return False
    is_of_a_map = is_known(cells[1].lower(), {}) and len(cells[1]) == 1
    has_a_word = any(not is_known(cell.lower(), {}) for cell in cells[:3])
    return has_a_word and not is_of_a_map and number_of(cells[1]) is None and all(map(_is_a_number, cells[3:]))


def _table_in(sheet: Iterable[Cells], has_decimal_commas: bool) -> ImportedTable | None:
    filled = ((number, cells) for number, cells in enumerate(sheet, 1) if any(cells))
    rows = dict(islice(filled, MAX_ENTRIES + 2 * ROWS_LOOKED_AT))
    if next(filled, None):
        raise InputError(f"it has more rows than the limit of {MAX_ENTRIES:,}")
    top = next((number for number in islice(rows, ROWS_LOOKED_AT) if is_a_heading(rows[number])), None)
    if top is not None:
        below = {number: cells for number, cells in rows.items() if number > top}
        above = [cells for number, cells in islice(rows.items(), ROWS_LOOKED_AT) if number < top]
        return _Sheet(rows[top], below, has_decimal_commas, above).imported()
    try:
        if all(len(_trimmed(cells)) < len(COLUMNS) for cells in rows.values()):
            raise InputError(f"its fourth column could be the chance or the reward; {_ADD_A_HEADING}")
        world, notice = _Sheet(COLUMNS, rows, has_decimal_commas).imported()
    except InputError:
        if all(len(cell) < 2 or is_known(cell.lower(), {}) for cells in rows.values() for cell in cells[1:2]):
            return None  # a map with symbols of its own
        raise
    return ImportedTable(world, f"{notice} It has no heading, so its columns were taken for {', '.join(COLUMNS)}.")


class _Sheet:
    """The rows under a heading, by their numbers as a spreadsheet shows them."""

    def __init__(
        self, heading: Cells, rows: dict[int, Cells], has_decimal_commas: bool, above: Sequence[Cells] = ()
    ) -> None:
        self._heading, self._rows, self._places = heading, rows, columns_under(heading)
        self._has_decimal_commas, self._above = has_decimal_commas, above
        self._notices: list[str] = []
        if "parameter" not in self._places:
            self._places.pop("value", None)

    def imported(self) -> ImportedTable:
        self._check_columns()
        settings, numbered = self._settings, self._transitions()
        if not numbered:
            raise InputError("there are no transitions under its heading")
        check_entries("the table", len(numbered))
        numbers, transitions = list(numbered), tuple(numbered.values())
        try:
            world = TableWorld(transitions=transitions, draft=True, **settings)
        except InputError as error:
            by_row = re.sub(r"^transitions\[(\d+)\]\.", lambda match: f"row {numbers[int(match[1])]}, ", str(error))
            raise InputError(by_row) from None
        if world.draft:
            rows, sentence = world.lacks[0]
            listed = ", ".join(str(numbers[row]) for row in rows[:6]) + ", …" * (len(rows) > 6)
            cause = "".join(f'; there is no column "{each}"' for each in ("action", "p") if each not in self._places)
            raise InputError(f"row{'s' * (len(rows) > 1)} {listed}: {sentence}{cause}")
        # A misspelt name makes a terminal state, which would otherwise pass unseen.
        if terminal := list(islice(world.states, len(world.rows.sources.entries), None)):
            self._notices.insert(
                0, f"Episodes end in {', '.join(map(quoted, terminal[:5]))}{', …' * (len(terminal) > 5)}."
            )
        size = f"Imported {counted(len(transitions), 'transition')} between {world.size_text}"
        horizon = f" and a horizon of {world.horizon:,}" if world.horizon else ""
        return ImportedTable(
            world, " ".join([f"{size}, with γ = {world.gamma:g}{horizon}.", *dict.fromkeys(self._notices)])
        )

    def _check_columns(self) -> None:
        """A column that is missing has a default, unless one that we do not know might be it."""
        for number, cells in self._rows.items():
            if any(cells[len(self._heading) :]):
                raise InputError(
                    f"row {number} has more cells than there are columns; put a name or a number with a comma in quotes"
                )
        missing = [column for column in COLUMNS if column not in self._places]
        unknown = {text: place for place, text in enumerate(self._heading) if place not in self._places.values()}
        unknown.pop("", None)  # such as the index that pandas writes
        refuse_missing(missing, unknown, self._rows.values())
        defaults = {"action": 'Every action is "go".', "p": "Every chance is 1.", "reward": "Every reward is 0."}
        self._notices += [defaults[column] for column in missing]
        if unused := [text for text in unknown if not (_is_a_number(text) or column_headed(text))]:
            self._notices.append(f"Left out the column{'s' * (len(unused) > 1)} {', '.join(map(quoted, unused))}.")

    def _column(self, column: str) -> list[str]:
        place = self._places.get(column)
        return [cells[place] if place is not None and place < len(cells) else "" for cells in self._rows.values()]

    def _transitions(self) -> dict[int, Transition]:
        chance, reward = (cache(partial(self._number, column)) for column in ("p", "reward"))
        transitions: dict[int, Transition] = {}
        last_source, last_action = "", "" if "action" in self._places else "go"
        columns = zip(self._rows, *map(self._column, (*COLUMNS, "start")), strict=True)
        reached, ends = set(self._column("to")), dict(zip(self._rows, self._column("done"), strict=True))
        with located(lambda: f"row {number}"):
            for number, source, action, to, p, paid, start in columns:
                if not (action or to or p or paid) and (start or not source):
                    continue  # it has only a start weight or a parameter
                if source in reached and is_blank(action, to, p, paid):
                    continue  # it only lists a terminal state
                if "action" not in self._places or not (source or action):
                    action = last_action
                if not source and last_source:  # as under merged cells
                    source = last_source
                    self._notices[:] = dict.fromkeys([*self._notices, "A blank state or action repeats the one above."])
                if not (source and action and to):
                    raise InputError(f"it needs {' and '.join(Transition(source, action, to).blanks)}")
                last_source, last_action = source, action
                names = unguarded(source), unguarded(action), unguarded(to)
                transitions[number] = Transition(*names, chance(p), reward(paid))
            targets = Targets(entry.source for entry in transitions.values())
            for number, entry in transitions.items():
                if (to := targets.of(entry.to, ends[number])) != entry.to:
                    transitions[number] = replace(entry, to=to)
        return transitions

    def _number(self, column: str, cell: str) -> float | str:
        if column == "p" and _is_a_number(cell) and "%" not in cell and is_in_percent(self._heading[self._places["p"]]):
            cell += "%"
        with located(column):
            number = number_from(column, self._with_a_point(cell))
            if (term := term_in(number)) and not name_among(term.name, self._settings["parameters"]):
                raise InputError(f'{quoted(cell)} is not a number; list a parameter in columns "parameter" and "value"')
        return number

    def _with_a_point(self, cell: str) -> str:
        """Between semicolons, 1,500 is one and a half, and 1.500 may be fifteen hundred."""
        if self._has_decimal_commas and _DECIMAL_COMMA.fullmatch(cell):
            return cell.replace(",", ".")
        if self._has_decimal_commas and _THOUSANDS_POINT.fullmatch(cell) and self._uses_decimal_commas:
            raise InputError(f"{quoted(cell)} could be {cell.replace('.', '')} or {cell.replace('.', ',')}; type one")
        return cell

    @cached_property
    def _uses_decimal_commas(self) -> bool:
        return any(map(_DECIMAL_COMMA.fullmatch, self._column("p") + self._column("reward")))

    @cached_property
    def _settings(self) -> dict[str, Any]:
        weights = self._numbers_in("start", by=self._column("from"))
        listed = self._numbers_in("value", by=self._column("parameter"))
        if lacking := [name for name in self._column("parameter") if name and name not in listed]:
            raise InputError(f'the parameter {quoted(lacking[0])} has no number in a column "value"')
        settings: dict[str, Any] = {
            "start": {unguarded(state): weight for state, weight in weights.items() if weight},
            "parameters": {},
        }
        for name, amount in (*listed.items(), *self._in_the_margins().items()):
            if setting := self._setting_called(name):
                settings[setting] = amount
            elif not name_among(name, settings["parameters"]):
                settings["parameters"][name] = amount
        for column in _SETTINGS:
            settings |= self._numbers_in(column, by=[column] * len(self._rows))
        if settings.get("horizon", 0) % 1:
            raise InputError("the horizon should be a whole number")
        return settings | ({"horizon": int(settings["horizon"])} if "horizon" in settings else {})

    @cached_property
    def _named_in_rows(self) -> set[str]:
        return {term.name for cell in {*self._column("p"), *self._column("reward")} if (term := term_in(cell))}

    def _setting_called(self, name: str) -> str | None:
        """A "discount" that is a reward in some row is a parameter like any other."""
        column = column_headed(name)
        return column if column in _SETTINGS and not name_among(name, self._named_in_rows) else None

    def _in_the_margins(self) -> dict[str, float]:
        """The discount, the horizon and the parameters that the rows name."""
        last = max(place for column, place in self._places.items() if column in COLUMNS)
        beside = [cells[last + 1 :] for cells in (self._heading, *islice(self._rows.values(), ROWS_LOOKED_AT))]
        return named_numbers(
            [*self._above, *beside], lambda name: self._setting_called(name) or name_among(name, self._named_in_rows)
        )

    def _numbers_in(self, column: str, by: list[str]) -> dict[str, float]:
        """Each under the name that its row has. It may be repeated, but not contradicted."""
        found: dict[str, float] = {}
        with located(lambda: f"row {number}: {column}"):
            for number, name, cell in zip(self._rows, by, self._column(column), strict=True):  # noqa: B007
                if cell:
                    amount = float(parse_number(self._with_a_point(cell)))
                    if not name:
                        raise InputError("nothing in its row says whose number this is")
                    if found.setdefault(name, amount) != amount:
                        raise InputError(f"an earlier row gives {quoted(name)} another number")
        return found


def _trimmed(cells: Cells) -> Cells:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]


def _is_a_number(cell: str) -> bool:
    with suppress(InputError):
        parse_number(cell.replace(",", "."))
        return True
    return False
