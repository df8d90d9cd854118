"""What the readers report to."""

from collections.abc import Sequence
from typing import Protocol

from .block import Block


class Finds(Protocol):
    """A text can often be cut into arrays in several ways: is `0,5` one number or two? So a reader offers each way,
    likeliest first, and the caller, who knows the world, says when one is beyond doubt."""

    def knows(self, word: str) -> bool:
        """Whether the word is an entry or a state's label, and so no prose."""

    def offer(self, blocks: Sequence[Block], lines: range | None = None) -> bool:
        """Take these readings of one part of the file. True if the part need not be read in any other way."""

    def complain(self, cause: str) -> None:
        """Note why a part could not be cut into an array at all."""

    def pause(self) -> None:
        """Give the user the chance to cancel."""
