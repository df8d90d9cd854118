"""Getting on with any terminal."""

import argparse
import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..basics.errors import InputError
from ..basics.progress import Progress, unwatched

_PLAIN = dict(zip("↑→↓←−×…′", "^>v<-x~'", strict=True))
_PLAIN |= {"↗": "NE", "↘": "SE", "↙": "SW", "↖": "NW"}
_PLAIN |= {"γ": "gamma", "ε": "epsilon", "α": "alpha", "π": "pi", "∞": "inf", "±": "+/-"}


def prepare_streams() -> None:
    """Make it safe to print anything, anywhere, with nothing lost."""

    def stand_in(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        signs = error.object[error.start : error.end]
        return "".join(
            _PLAIN.get(sign) or sign.encode("ascii", "backslashreplace").decode() for sign in signs
        ), error.end

    codecs.register_error("stand-in", stand_in)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started with no console
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115 - open until the end
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe or a file an old code page, which cannot hold every student's name.
            may_choose = not stream.isatty() and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if may_choose else None, errors="stand-in")


def say(text: str | Iterable[str]) -> None:
    """Print a command's result, whole or in parts, if it has one."""
    with _until_the_reader_stops():
        sys.stdout.writelines([text] if isinstance(text, str) else text)
        print(end="\n" if text else "", flush=True)


def pour(parts: Iterable[bytes]) -> None:
    """Print a file byte for byte, as it is made."""
    with _until_the_reader_stops():
        sys.stdout.buffer.writelines(parts)
        sys.stdout.flush()


@contextmanager
def _until_the_reader_stops() -> Iterator[None]:
    """A reader such as `head` may stop early, and that changes no exit status."""
    try:
        yield
    except OSError as error:
        _give_up_on(sys.stdout)
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL
            raise InputError(f"the output cannot be written: {error.strerror}") from None


def tell(remark: str) -> None:
    """Print a remark or an error. If that fails, there is nowhere left to say so."""
    try:
        print(remark, file=sys.stderr, flush=True)
    except OSError:
        _give_up_on(sys.stderr)


def _give_up_on(stream: TextIO) -> None:
    """Or Python would try to write the rest as it exits, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        say(self.format_help().rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for a person who has waited a second; nothing for a program."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from tqdm import tqdm

    with tqdm(total=1.0, delay=1, leave=False, bar_format="{percentage:3.0f}% {bar} {elapsed}") as bar:

        def show(share: float) -> None:
            bar.update(max(min(share, 1.0) - bar.n, 0.0))

        yield show


def joined_negatives(arguments: list[str]) -> list[str]:
    """`--from -1e-3` as `--from=-1e-3`, which argparse would otherwise take for two options."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-[\d.]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
