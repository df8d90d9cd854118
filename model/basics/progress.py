"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

# Called between bounded chunks of work with the share done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Raised by a `Progress` callback to stop the work that called it."""


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody is waiting to cancel."""


def part(progress: Progress, begin: float, end: float) -> Progress:
    """The `Progress` of one stage, which takes the whole from `begin` to `end`."""
    return lambda share: progress(begin + share * (end - begin))
