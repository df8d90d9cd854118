"""What each command prints: readable text, or one strict JSON object."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Report:
    """Each form is made only if it is asked for: on a large world that takes a while."""

    text: Callable[[], str]
    data: Callable[[], dict[str, Any]]
    passed: bool = True
    interrupted: bool = False  # it has only what was done before Ctrl+C

    def json(self) -> str:
        return json.dumps(self.data(), allow_nan=False)


def aligned(rows: Sequence[Sequence[str]], left: int = 0) -> str:
    """A table with its first `left` columns set to the left, and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if index < left else '>'}{width}}}" for index, width in enumerate(widths))
    return "\n".join(layout.format(*row).rstrip() for row in rows)


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
