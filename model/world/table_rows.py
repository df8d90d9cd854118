"""The rows of a table, and all that follows from them alone. Worlds with the same rows share that work."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from json.encoder import encode_basestring_ascii
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from .chances import Chance, exact, sums_to_one
from .limits import MAX_REWARD, check_reward
from .table_terms import Term, in_words, symbol, term_in, value_of

Entry = TypeVar("Entry", bound=Hashable)

_ROUNDING = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, slots=True)
class Transition:
    source: str
    action: str
    to: str
    p: Chance = 1  # or a parameter: "alpha", "1-alpha"
    reward: float | str = 0  # or a parameter: "prize", "-cost"

    @property
    def blanks(self) -> list[str]:
        """The names that have yet to be typed."""
        names = {"a state to go from": self.source, "an action": self.action, "a state to go to": self.to}
        return [what for what, name in names.items() if not name.strip()]


class Column(Generic[Entry]):
    """Its different entries, in the order in which they first come, and which of them each row has."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        numbering: dict[Entry, int] = defaultdict(count().__next__)
        self.codes: Ints = np.fromiter(map(numbering.__getitem__, entries), np.int32)
        self.entries = list(numbering)

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())

    @cached_property
    def text_bytes(self) -> int:
        """The most that the text among its rows can take in a JSON file."""
        lengths = [len(encode_basestring_ascii(entry)) if isinstance(entry, str) else 0 for entry in self.entries]
        return int(np.array(lengths)[self.codes].sum())

    def numbered_by(self, numbers: Mapping[Entry, int]) -> Ints:
        """For each row. An entry that has no number gets −1."""
        return np.array([numbers.get(entry, -1) for entry in self.entries], np.int32)[self.codes]


class NumberColumn(Column[float | str]):
    """The chances or the rewards. Each different entry is read and checked once."""

    def __init__(self, key: str, entries: Iterable[float | str]) -> None:
        super().__init__(entries)
        self._key = key
        texts = {code: entry for code, entry in enumerate(self.entries) if isinstance(entry, str)}
        self.terms: dict[int, Term] = {code: term for code, text in texts.items() if (term := term_in(text))}
        self.fixed = np.array([0 if isinstance(entry, str) else entry for entry in self.entries], np.float64)
        low, high = (0, 1) if key == "p" else (-MAX_REWARD, MAX_REWARD)
        doubtful = np.flatnonzero(~((low <= self.fixed) & (self.fixed <= high))).tolist()
        with located(lambda: self._place(code)):
            for code in sorted([*texts, *doubtful]):
                self.fixed[code] = number_in(key, self.entries[code])

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Of the parameters that it names."""
        return frozenset(symbol(term.name) for term in self.terms.values())

    @cached_property
    def is_a_term(self) -> Bools:
        """For each row."""
        return np.isin(self.codes, list(self.terms))

    def numbers(self, parameters: Mapping[str, float]) -> Floats:
        """One for each different entry."""
        numbers = self.fixed.copy()
        with located(lambda: self._place(code)):
            for code, term in self.terms.items():
                numbers[code] = value_of(term, parameters)
                if self._key == "p" and not 0 <= numbers[code] <= 1:
                    raise InputError(f"{in_words(term, parameters)}, which is not a chance from 0 to 1")
        return numbers

    def exact(self, code: int, numbers: Floats) -> Fraction:
        """The chance that was meant, given the `numbers` of all the entries."""
        return exact(float(numbers[code]) if code in self.terms else self.entries[code])

    def _place(self, code: int) -> str:
        return f"transitions[{self.first_row(code)}].{self._key}"


def number_in(key: str, entry: float | str) -> float:
    """Check one "p" or "reward". A parameter's number is not known yet, and is 0 for now."""
    term = term_in(entry)
    if term and term.lead == ("-" if key == "p" else "1-"):
        forms = f'"{term.name}" or "{"1-" if key == "p" else "-"}{term.name}"'
        raise InputError(f"{quoted(entry)} cannot be a {'chance' if key == 'p' else 'reward'}; write {forms}")
    if term:
        return 0.0
    if key == "p":
        if isinstance(entry, str) and any(map(str.isalpha, entry.lower().replace("e", ""))):
            raise InputError(f"{quoted(entry)} is not a number; write it like 0.25 or 1/4, or like alpha or 1-alpha")
        return float(exact(entry))
    if isinstance(entry, str):
        raise InputError(f"should be a number, or a parameter such as cost or -cost, not the text {quoted(entry)}")
    check_reward("the reward", entry)
    return entry


def number_of(key: str, entry: float | str, parameters: Mapping[str, float]) -> float:
    """What one "p" or "reward" comes to."""
    return value_of(term, parameters) if (term := term_in(entry)) else number_in(key, entry)


class Names(tuple[str, ...]):
    """A tuple that is hashed only once, so that a cache finds a long one at once."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


class Numbers(NamedTuple):
    """The rows' numbers, for some values of the parameters."""

    chance: Floats  # those of one state and action are scaled to sum to 1
    reward: Floats
    unbalanced: list[int]  # the pairs whose chances are too far from 1 for that


class Transitions(tuple[Transition, ...]):
    """A tuple that keeps what has been worked out from it. A pair is a state and an action that it offers."""

    _latest: tuple[dict[str, float], Numbers] | None = None

    @cached_property
    def sources(self) -> Column[str]:
        return Column(self._each("source"))

    @cached_property
    def targets(self) -> Column[str]:
        return Column(self._each("to"))

    @cached_property
    def choices(self) -> Column[str]:
        return Column(self._each("action"))

    @cached_property
    def chances(self) -> NumberColumn:
        return NumberColumn("p", self._each("p"))

    @cached_property
    def rewards(self) -> NumberColumn:
        return NumberColumn("reward", self._each("reward"))

    @cached_property
    def states(self) -> dict[str, int]:
        """Each state's index: those with actions in the order listed, then the terminal ones."""
        names = dict.fromkeys(filter(str.strip, self.sources.entries + self.targets.entries))
        return dict(zip(names, count()))

    @cached_property
    def actions(self) -> dict[str, int]:
        return dict(zip(self.choices.entries, count()))

    @cached_property
    def source_states(self) -> Ints:
        return self.sources.numbered_by(self.states)

    @cached_property
    def target_states(self) -> Ints:
        return self.targets.numbered_by(self.states)

    @cached_property
    def state_names(self) -> Names:
        return Names(self.states)

    @cached_property
    def unnamed(self) -> list[int]:
        """The rows that lack a name."""
        has_no_action = np.array([not name.strip() for name in self.actions])[self.choices.codes]
        return list(np.flatnonzero((self.source_states < 0) | has_no_action | (self.target_states < 0)).tolist())

    @cached_property
    def by_pair(self) -> Ints:
        """The rows' numbers, sorted by state and then by action."""
        return np.argsort(self._pair_keys, kind="stable")

    @cached_property
    def pair_bounds(self) -> Ints:
        """Where each pair begins in `by_pair`, and where the last one ends."""
        return np.flatnonzero(np.diff(self._pair_keys[self.by_pair], prepend=-1, append=-1))

    def rows_of(self, pair: int) -> Ints:
        return self.by_pair[self.pair_bounds[pair] : self.pair_bounds[pair + 1]]

    def between(self, source: str, action: str, to: str) -> list[Transition]:
        is_of_the_pair = (self.source_states == self.states[source]) & (self.choices.codes == self.actions[action])
        return [self[row] for row in np.flatnonzero(is_of_the_pair).tolist() if self[row].to == to]

    @cached_property
    def with_every_term(self) -> "Transitions":
        """A few rows that use the parameters in the same ways as these do, and so refuse the same values."""
        pairs = np.flatnonzero(self._is_open).tolist()
        one_of_each = dict(zip(self._patterns(pairs), pairs, strict=True))
        rows = [self[row] for pair in one_of_each.values() for row in self.rows_of(pair).tolist()]
        taken = {entry.source for entry in rows}
        spare = next(name for name in map(str, count()) if name not in taken)
        terms = dict.fromkeys(self.rewards.terms.values())
        paying = [Transition(spare, str(term), spare, 1, str(term)) for term in terms]
        return Transitions([*rows, *paying, Transition(spare, "go on", spare)])

    @cached_property
    def outline(self) -> frozenset[tuple[str, str, str]]:
        return frozenset(self._each("source", "action", "to"))

    @property
    def text_bytes(self) -> int:
        return sum(each.text_bytes for each in (self.sources, self.choices, self.targets, self.chances, self.rewards))

    def with_changes(self, index: int, changes: Mapping[str, Any]) -> "Transitions":
        """With some fields of one row changed. The other columns are not read again."""
        changed = Transitions((*self[:index], replace(self[index], **changes), *self[index + 1 :]))
        columns = {"source": "sources", "action": "choices", "to": "targets", "p": "chances", "reward": "rewards"}
        vars(changed).update({name: getattr(self, name) for field, name in columns.items() if field not in changes})
        return changed

    def numbers(self, parameters: Mapping[str, float]) -> Numbers:
        """The latest are kept, since most edits of a world change neither its rows nor its parameters."""
        if (latest := self._latest) and latest[0] == parameters:
            return latest[1]
        chance, unbalanced = self._fixed_chances
        if self.chances.terms:
            typed = self.chances.numbers(parameters)
            open_chance, also_unbalanced = self._scaled(typed, self._is_open)
            chance = np.where(self._is_in_an_open_pair, open_chance, chance)
            unbalanced = unbalanced + also_unbalanced
        numbers = Numbers(chance, self.rewards.numbers(parameters)[self.rewards.codes], unbalanced)
        self._latest = (dict(parameters), numbers)
        return numbers

    def _each(self, *fields: str) -> Iterable[Any]:
        return map(attrgetter(*fields), self)

    @cached_property
    def _pair_keys(self) -> Ints:
        return self.sources.codes.astype(np.int64) * len(self.actions) + self.choices.codes

    @cached_property
    def _is_open(self) -> Bools:
        """For each pair, whether a parameter is among its chances."""
        return np.logical_or.reduceat(self.chances.is_a_term[self.by_pair], self.pair_bounds[:-1])

    @cached_property
    def _is_in_an_open_pair(self) -> Bools:
        rows = np.empty(len(self), np.bool_)
        rows[self.by_pair] = self._is_open.repeat(np.diff(self.pair_bounds))
        return rows

    @cached_property
    def _fixed_chances(self) -> tuple[Floats, list[int]]:
        return self._scaled(self.chances.fixed, ~self._is_open)

    def _patterns(self, pairs: list[int]) -> list[tuple[int, ...]]:
        """For each pair, the codes of its chances. Most tables have few different ones."""
        if not pairs:
            return []
        codes, bounds = self.chances.codes[self.by_pair].tolist(), self.pair_bounds.tolist()
        return [tuple(codes[bounds[pair] : bounds[pair + 1]]) for pair in pairs]

    def _scaled(self, typed: Floats, is_wanted: Bools) -> tuple[Floats, list[int]]:
        """Floats show at once which pairs sum to 1 as they are. The others are summed and scaled in fractions."""
        chance = typed[self.chances.codes]
        totals = np.add.reduceat(chance[self.by_pair], self.pair_bounds[:-1])
        pairs = np.flatnonzero(is_wanted & (np.abs(totals - 1) > _ROUNDING * np.diff(self.pair_bounds))).tolist()
        unbalanced, scaled = [], dict[tuple[int, ...], list[float] | None]()
        for pair, pattern in zip(pairs, self._patterns(pairs), strict=True):
            if pattern not in scaled:
                fractions = [self.chances.exact(code, typed) for code in pattern]
                total = sum(fractions, Fraction())
                scaled[pattern] = [float(each / total) for each in fractions] if sums_to_one(total) else None
            if (chances := scaled[pattern]) is None:
                unbalanced.append(pair)
            else:
                chance[self.rows_of(pair)] = chances
        return chance, unbalanced
