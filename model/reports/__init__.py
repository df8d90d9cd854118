"""What each command prints: readable text, or one strict JSON object."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic_core import to_json

from ..basics.arrays import Floats, distinct
from ..basics.numbers import strict

_NUMBERS_A_PART = 10_000
_FEW = 500


@dataclass(frozen=True)
class Report:
    """Each form is made only if it is asked for: on a large world that takes a while."""

    text: Callable[[], str]
    data: Callable[[], dict[str, Any]]
    passed: bool = True
    interrupted: bool = False  # it has only what was done before Ctrl+C

    def json(self) -> Iterator[str]:
        """In parts, since it may run to a hundred megabytes."""
        yield "{"
        for number, (name, value) in enumerate(self.data().items()):
            yield f"{', ' if number else ''}{json.dumps(name)}: "
            yield from _curve(value) if isinstance(value, np.ndarray) else [json.dumps(value, allow_nan=False)]
        yield "}"


def _curve(numbers: Floats) -> Iterator[str]:
    """`json` would take longer over a million of them than the training did."""
    yield "["
    for begin in range(0, len(numbers), _NUMBERS_A_PART):
        yield (", " if begin else "") + _listed(numbers[begin : begin + _NUMBERS_A_PART])
    yield "]"


def _listed(numbers: Floats) -> str:
    """The curves of a single run repeat a few numbers, and each of those is worded once."""
    least, most = numbers.min(), numbers.max()
    if least == most:  # as its variances are
        text = json.dumps(strict(least))
        return text + f", {text}" * (len(numbers) - 1)
    if least > -_FEW and most < _FEW and (numbers == np.rint(numbers)).all():  # these need no sorting
        different, which = np.arange(least, most + 1), (numbers - least).astype(np.intp)
    elif len(set(numbers[:_FEW].tolist())) < _FEW / 2:
        different, which = distinct(numbers)
    else:
        return _worded(numbers).replace(b",", b", ").decode()
    padded = np.array([word + b", " for word in _worded(different).split(b",")])  # with zeros, to one length
    listed: bytes = padded.take(which).tobytes()
    return listed.translate(None, b"\0").removesuffix(b", ").decode()


def _worded(numbers: Floats) -> bytes:
    return to_json(strict(numbers))[1:-1]


def aligned(rows: Sequence[Sequence[str]], left: int = 0) -> str:
    """A table with its first `left` columns set to the left, and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if index < left else '>'}{width}}}" for index, width in enumerate(widths))
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
