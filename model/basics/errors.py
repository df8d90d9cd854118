"""The failures that are part of the product: each has a message meant for the user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class LabError(Exception):
    """Something that cannot be done, with a sentence that says why."""


class InputError(LabError, ValueError):
    """Bad input. The message names the place and the cause."""


class AccuracyError(LabError):
    """A solver cannot vouch for its answer, and gives none."""


@contextmanager
def located(place: str | Callable[[], str]) -> Iterator[None]:
    """Put `place` in front of the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place if isinstance(place, str) else place()}: {error}",)
        raise
