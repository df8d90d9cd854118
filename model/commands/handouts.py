"""`export`, for a lesson."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from ..basics.disk import write_atomically
from ..basics.errors import InputError
from ..basics.numbers import counted
from ..basics.progress import Progress
from ..export.formats import PICTURE, Pages
from ..export.slides.handout import Handout
from ..export.subject import Artist
from ..lesson.json_out import lesson_to_json
from ..lesson.opening import open_lesson
from ..picture.colours import BLACK_AND_WHITE, PAPER
from ..reports import Report
from .options import notation_of, refuse_to_overwrite

_NOTATION_FIELDS = {"decimals": "decimals", "compass": "compass", "notation": "book"}  # by their options
_FOR_PAGES = ("pages", "black_and_white", *_NOTATION_FIELDS)
_FOR_ANY = ("world", "output", "json")


def export_lesson(options: Namespace, find_artist: Callable[[], Artist], progress: Progress) -> Report:
    output = Path(options.output)
    given = [*options.given, *(name for name, value in vars(options).items() if value is True)]
    _check(output, given)
    refuse_to_overwrite(options)
    lesson = open_lesson(options.world).lesson
    if output.suffix.lower() == ".json":
        data = lesson_to_json(lesson)
        write_atomically(output, data)
        return Report(lambda: f"Wrote {output}", lambda: {"file": str(output), "bytes": len(data)})

    notation = {
        field: getattr(notation_of(options), field) for name, field in _NOTATION_FIELDS.items() if name in given
    }
    theme = BLACK_AND_WHITE if options.black_and_white else PAPER
    handout = Handout(lesson, Pages(options.pages or Pages.FIRST), theme, notation)
    handout.refuse_to_replace(options.world, output)
    files = handout.write(output, find_artist(), progress)
    names, pages = list(map(str, files)), len(handout.places())
    text = f"Wrote {names[0]} to {names[-1]}" if len(names) > 1 else f"Wrote {names[0]}, with {counted(pages, 'page')}"
    size = sum(map(len, files.values()))
    return Report(lambda: text, lambda: {"file": names[0], "files": names, "pages": pages, "bytes": size})


def _check(output: Path, given: list[str]) -> None:
    ending = output.suffix.lower()
    if ending not in (*PICTURE, ".json"):
        raise InputError(f"{output}: a lesson is exported as .pdf, as numbered .png or .svg pictures, or as .json")
    for name in given:
        option = "--" + name.replace("_", "-")
        if name not in (*_FOR_ANY, *_FOR_PAGES):
            raise InputError(f"{option} is for a world; each slide of a lesson says what it shows")
        if name in _FOR_PAGES and ending == ".json":
            raise InputError(f"{option} is for pages and pictures; a .json is a copy of the whole lesson")
